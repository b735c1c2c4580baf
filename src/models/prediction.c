#include "models/prediction.h"

#include "data/builtin/parts.h"

/* The best links so far. It grows to twice its final length before it is cut back. */
typedef struct {
    GArray *links;
    OwPrediction last; /* what a link must come before to have a chance */
} Best;

typedef struct {
    const OwRun *run;
    const OwQuery *queries;
    size_t top;
    bool together;
    Best *lists; /* per query, or together per worker */
} Predicting;

static int compare_links(const void *first, const void *second)
{
    const OwPrediction *a = first;
    const OwPrediction *b = second;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->query != b->query)
        return a->query < b->query ? -1 : 1;
    return (a->gene > b->gene) - (a->gene < b->gene);
}

static void cut_back(Best *best, size_t top)
{
    g_array_sort(best->links, compare_links);
    if (best->links->len < top)
        return;
    g_array_set_size(best->links, (unsigned)top);
    best->last = g_array_index(best->links, OwPrediction, top - 1);
}

static void take_scores(size_t index, const OwScores *scores, unsigned worker, void *context)
{
    const Predicting *predicting = context;
    const OwQuery *query = &predicting->queries[index];
    const OwScene *scene = predicting->run->scene;
    const OwMembers *genes = ow_scene_members(scene, ow_run_task(predicting->run, query), OW_GENE);
    g_autofree bool *is_seed = g_new0(bool, ow_layer(scene->data, OW_GENE)->count);
    for (uint32_t i = 0; i < query->seed_count; i++)
        is_seed[query->seeds[i].node] = true;
    Best *best = &predicting->lists[predicting->together ? worker : index];
    const float *values = scores->values[OW_GENE];
    for (const uint32_t *gene = genes->nodes, *end = gene + genes->count; gene < end; gene++) {
        OwPrediction link = {(uint32_t)index, *gene, scores->scale * values[*gene]};
        if (link.score < best->last.score || link.score == 0 || is_seed[*gene] ||
            compare_links(&link, &best->last) > 0)
            continue;
        g_array_append_val(best->links, link);
        if (best->links->len / 2 > predicting->top)
            cut_back(best, predicting->top);
    }
    if (!predicting->together)
        cut_back(best, predicting->top);
}

GArray *ow_predict(const OwRun *run, const OwQuery *queries, size_t count, size_t top, bool together,
                   GError **error)
{
    size_t list_count = together ? ow_threads() : count;
    g_autofree Best *lists = g_new(Best, list_count);
    for (size_t i = 0; i < list_count; i++)
        lists[i] = (Best){g_array_new(false, false, sizeof(OwPrediction)), {.score = -INFINITY}};
    Predicting predicting = {run, queries, top, together, lists};
    bool scored = run->model->score(run, queries, count, take_scores, &predicting, error);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(OwPrediction));
    for (size_t i = 0; i < list_count; i++) {
        g_array_append_vals(all, lists[i].links->data, lists[i].links->len);
        g_array_unref(lists[i].links);
    }
    if (scored && together)
        cut_back(&(Best){.links = all}, top);
    return scored ? g_steal_pointer(&all) : NULL;
}

bool *ow_known_genes(const OwScene *scene)
{
    const char *const *listed = ow_dataset_attribute(scene->data, OW_GENE, "known");
    /* The built-in cancers' genes are mined from text, and must not widen a list of drivers unasked. */
    const OwSource *mined = ow_dataset_part(scene->data, OW_PART_CANCERS);
    const OwSparse *cancers = mined && mined->unasked ? NULL : ow_scene_links(scene, OW_GENE, OW_CANCER);
    if (!listed && !cancers)
        return NULL;
    uint32_t genes = ow_layer(scene->data, OW_GENE)->count;
    bool *known = g_new(bool, genes);
    for (uint32_t gene = 0; gene < genes; gene++)
        known[gene] = (listed && listed[gene]) || (cancers && ow_sparse_degree(cancers, gene) > 0);
    return known;
}
