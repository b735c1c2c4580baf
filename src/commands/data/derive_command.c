/* The command derive, which fetch runs too. */
#include "commands/data/data_commands.h"

bool ow_run_derive(OwCall *call, GError **error)
{
    const OwDataset *present = (call->next ? call->next : call->state)->scene->data;
    g_autoptr(OwSource) derivation = ow_source_new("derive", NULL);
    derivation->derives = true;
    derivation->format = g_strdup("similarity layers");
    derivation->command = g_strdupv((char *[]){derivation->name, NULL});
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_extend(sources, present->sources, NULL, NULL);
    g_ptr_array_add(sources, derivation);
    g_autoptr(OwDataset) data =
        ow_state_dataset(call->next ? call->next : call->state, sources, call->job, error);
    if (!data)
        return false;
    if (!ow_dataset_has_edges_from(data, derivation)) {
        ow_dataset_tell(data, present, call->job);
        return ow_fail(error,
                       "nothing to derive from; load diseases with their phenotypes, miRNAs or lncRNAs, "
                       "and hp.obo or doid.obo");
    }
    ow_state_set_data(ow_call_change(call), data, call->job);
    return true;
}
