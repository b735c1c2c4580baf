/* What follows from a protocol alone. */
#include "eval/evaluation.h"
#include "models/baselines.h"

char *ow_protocol_digest(const OwProtocol *protocol, const OwScene *scene)
{
    g_autoptr(GChecksum) selection = g_checksum_new(G_CHECKSUM_MD5);
    const OwSparse *links = scene->links[protocol->task];
    if (protocol->groups)
        g_checksum_update(selection, (const guchar *)protocol->groups->of_sample,
                          (gssize)(links->rows * sizeof(uint32_t)));
    if (protocol->only)
        g_checksum_update(selection, (const guchar *)protocol->only,
                          ow_holds_seeds(protocol) ? protocol->seeds.seed_count : links->columns);
    g_autofree char *seeds = ow_queries_digest(&protocol->seeds, 1);
    return g_strdup_printf("%d %s %s %s %d %d %d %s", protocol->task,
                           ow_has_folds(protocol) ? protocol->split->digest : "", seeds,
                           protocol->seeds.group ? protocol->seeds.group : "", protocol->hold,
                           protocol->estimate, protocol->auc_only, g_checksum_get_string(selection));
}

bool ow_protocol_suits(const OwProtocol *protocol, const OwModel *model, GError **error)
{
    const OwQuery *query = &protocol->seeds;
    if (!ow_holds_seeds(protocol))
        return model->tasks[protocol->task] ||
               ow_fail(error, "%s is no model for %s", model->name, ow_task_name(protocol->task));
    if (model == ow_degree_model())
        return true;
    bool takes = model->takes & query->kind;
    for (uint32_t i = 0; model != ow_multiplex_models && i < query->seed_count; i++)
        takes = takes && query->seeds[i].layer == OW_GENE;
    return takes || ow_fail(error, "%s cannot start from these seeds; pick another model", model->name);
}
