#include "commands/session/gene_file.h"

#include <string.h>

#include "data/builtin/unasked.h"

OwGeneList *ow_call_gene_file(const OwCall *call, GError **error)
{
    const char *file = ow_call_text(call, "file");
    g_autofree char *path = ow_call_path(call, file);
    g_autoptr(OwGeneList) table = ow_gene_list_read(path, ow_call_text(call, "column"), call->job, error);
    const OwSource *network = ow_dataset_part(call->state->scene->data, OW_PART_NETWORK);
    if (!table || !network || !network->unasked)
        return g_steal_pointer(&table);
    g_autoptr(OwNames) names = ow_names_new(NULL, NULL);
    for (unsigned i = 0; i < table->genes->len; i++) {
        const char *name = g_array_index(table->genes, OwListedGene, i).name;
        ow_names_add(names, name, strlen(name));
    }
    if (table->genes->len > 0 &&
        (ow_names_look_rodent(names) || g_str_has_prefix(ow_names_text(names, 0), "ENSMUSG")))
        return ow_fail_null(
            error,
            "%s: these look like mouse genes (such as %s), and the built-in network is human; "
            "load a network of that species, or load builtin:network to match them by name",
            file, ow_names_text(names, 0));
    return g_steal_pointer(&table);
}
