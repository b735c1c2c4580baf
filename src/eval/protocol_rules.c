/* What follows from a protocol alone. */
#include "eval/evaluation.h"
#include "models/adjustments.h"

void ow_key_add_protocol(OwCacheKey *key, const OwProtocol *protocol, const OwScene *scene)
{
    const OwSparse *links = scene->links[protocol->task];
    unsigned choices[] = {protocol->task, protocol->hold, protocol->estimate, protocol->auc_only,
                          protocol->by_drivers};
    OW_KEY_ADD(key, choices);
    if (ow_has_folds(protocol))
        OW_KEY_ADD(key, protocol->split->key);
    OW_KEY_ADD_ARRAY(key, protocol->groups ? protocol->groups->of_sample : NULL, links->rows);
    OW_KEY_ADD_ARRAY(key, protocol->only,
                     ow_holds_seeds(protocol) ? protocol->seeds.seed_count : links->columns);
    ow_key_add_queries(key, &protocol->seeds, 1);
    ow_key_add_text(key, protocol->seeds.group ? protocol->seeds.group : "");
}

bool ow_protocol_weighs(const OwProtocol *protocol, const OwRun *run)
{
    return protocol->weigh && run->model->diffusion &&
           (protocol->by_drivers || run->params.value[OW_EVIDENCE] > 0);
}

bool ow_protocol_suits(const OwProtocol *protocol, const OwModel *model, GError **error)
{
    const OwQuery *query = &protocol->seeds;
    if (!ow_holds_seeds(protocol))
        return model->tasks[protocol->task] ||
               ow_fail(error, "%s is no model for %s", model->name, ow_task_name(protocol->task));
    if (model->ignores_seeds)
        return true;
    bool takes = model->takes & query->kind;
    for (uint32_t i = 0; !model->walks_projects && i < query->seed_count; i++)
        takes = takes && query->seeds[i].layer == OW_GENE;
    return takes || ow_fail(error, "%s cannot start from these seeds; pick another model", model->name);
}
