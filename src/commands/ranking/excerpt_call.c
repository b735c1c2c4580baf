#include "commands/ranking/excerpt_call.h"

#include "base/text.h"
#include "present/network/excerpt_files.h"

enum { SPARE_SEEDS = 5 };

static OwExcerpt *with_signs(OwExcerpt *excerpt, const OwState *state)
{
    g_autofree int8_t *signs = ow_state_seed_signs(state, OW_GENE);
    for (uint32_t i = 0; signs && i < excerpt->node_count; i++)
        if (excerpt->nodes[i].layer == OW_GENE)
            excerpt->nodes[i].sign = signs[excerpt->nodes[i].node];
    return excerpt;
}

OwExcerpt *ow_state_excerpt(const OwState *state, const OwExcerptRequest *request, OwJob *job, GError **error)
{
    g_auto(OwQuery) query = {0};
    g_autoptr(OwRanking) ranking = ow_state_ranking(state, job, error);
    if (!ranking || !ow_state_query(state, job, &query, error))
        return NULL;
    return with_signs(ow_excerpt_new(state->scene, &query, ranking, request), state);
}

OwExcerpt *ow_state_neighborhood(const OwState *state, OwMergedNode centre, size_t most, OwJob *job,
                                 GError **error)
{
    g_auto(OwQuery) query = {0};
    g_autoptr(OwRanking) ranking = ow_state_ranking(state, job, NULL);
    if (!ow_job_check(job, error))
        return NULL;
    bool seeded = ranking && ow_state_query(state, job, &query, NULL);
    return with_signs(ow_excerpt_around(state->scene, seeded ? &query : NULL, ranking, centre, most), state);
}

static OwExcerpt *around_gene(const OwCall *call, const char *name, size_t most, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (ow_call_text(call, "seeds") || ow_call_text(call, "layer"))
        return ow_fail_null(error, "gene= shows a gene's neighbours, so it takes neither seeds= nor layer=");
    uint32_t gene = ow_dataset_find(scene->data, OW_GENE, name, error);
    if (gene == OW_NONE)
        return NULL;
    if (ow_sparse_degree(ow_scene_merged(scene), gene) == 0)
        return ow_fail_null(error, "%s has no edge in the networks in use; load one that has it", name);
    return ow_state_neighborhood(call->state, (OwMergedNode){OW_GENE, gene}, most, call->job, error);
}

OwExcerpt *ow_call_excerpt(const OwCall *call, size_t top, GError **error)
{
    OwExcerptRequest request = {.top = top, .all_seeds = ow_call_text(call, "seeds") != NULL};
    if (!ow_call_count(call, "top", 1, OW_EXCERPT_MOST, &request.top, error))
        return NULL;
    if (ow_call_text(call, "gene"))
        return around_gene(call, ow_call_text(call, "gene"), request.top, error);
    request.seeds = MIN(request.top + SPARE_SEEDS, OW_EXCERPT_MOST);
    if (!ow_call_count(call, "seeds", 0, OW_EXCERPT_MOST, &request.seeds, error))
        return NULL;
    g_autoptr(OwRanking) ranking = ow_state_ranking(call->state, call->job, error);
    if (!ranking || !ow_call_layer(call, ranking, &request.layer, error))
        return NULL;
    return ow_state_excerpt(call->state, &request, call->job, error);
}

bool ow_call_save_graph(const OwCall *call, OwExcerpt *excerpt, const OwTable *nodes, GError **error)
{
    ow_excerpt_arrange(excerpt, NULL);
    if (!ow_save_excerpt(call->output, excerpt, nodes, error))
        return false;
    ow_job_note(call->job, "wrote %u node%s and %u edge%s to %s", excerpt->node_count,
                ow_plural(excerpt->node_count), excerpt->edge_count, ow_plural(excerpt->edge_count),
                call->output);
    return true;
}
