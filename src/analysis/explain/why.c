#include "analysis/explain/why.h"

#include "data/network/project.h"
#include "models/adjustments.h"

static int by_falling_size(const void *a, const void *b)
{
    double first = fabs(((const OwShare *)a)->amount);
    double second = fabs(((const OwShare *)b)->amount);
    return (first < second) - (first > second);
}

static const char *instead_of_why(const OwRun *run, const OwQuery *query)
{
    if (ow_dataset_project(run->scene->data) && run->model->walks_projects)
        return "path SEED NODE shows what joins them";
    return query->kind == OW_FROM_CANCER ? "model trwr can" : "model heat can";
}

static void add_to_rest(GArray *rests, const OwWhyTerm *term)
{
    unsigned i = 0;
    while (i < rests->len && g_strcmp0(g_array_index(rests, OwWhyRest, i).round, term->share.label) != 0)
        i++;
    g_array_set_size(rests, MAX(rests->len, i + 1));
    OwWhyRest *rest = &g_array_index(rests, OwWhyRest, i);
    rest->round = term->share.label;
    rest->of_other_cancers |= term->of_other_cancers;
    rest->count += term->share.layer != OW_CANCER; /* a cancer is not counted among its own seeds */
    rest->amount += term->share.amount;
}

/* Returns the seeds (OwMergedNode) that got a term. */
static GArray *add_terms(OwWhy *why, const OwRanking *ranking, const GArray *shares, size_t top)
{
    GArray *seeds = g_array_new(false, false, sizeof(OwMergedNode));
    for (unsigned i = 0; i < shares->len; i++) {
        const OwShare *share = &g_array_index(shares, OwShare, i);
        bool seeded = share->node != OW_NONE;
        const bool *known = seeded ? ranking->known[share->layer] : NULL;
        OwWhyTerm term = {.share = *share, .of_other_cancers = known && !known[share->node]};
        why->total += share->amount;
        why->has_rounds |= seeded && share->label;
        why->has_other_layers |= seeded && share->layer != OW_GENE;
        if (seeded && seeds->len >= top) {
            add_to_rest(why->rests, &term);
            continue;
        }
        g_array_append_val(why->terms, term);
        if (seeded)
            g_array_append_vals(seeds, &(OwMergedNode){share->layer, share->node}, 1);
    }
    return seeds;
}

OwWhy *ow_why_new(const OwRun *run, const OwQuery *query, const OwRanking *ranking, OwMergedNode node,
                  size_t top, GError **error)
{
    if (!run->model->explain)
        return ow_fail_null(error, "%s cannot split a score among the seeds; %s", run->model->name,
                            instead_of_why(run, query));
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(OwShare));
    if (!run->model->explain(run, query, node.layer, node.node, shares, error))
        return NULL;
    g_array_sort(shares, by_falling_size);
    g_autoptr(OwWhy) why = g_new0(OwWhy, 1);
    why->evidence = node.layer == OW_GENE ? ow_evidence_factor(run, query, node.node) : 1;
    for (unsigned i = 0; i < shares->len; i++)
        g_array_index(shares, OwShare, i).amount *= why->evidence;
    why->terms = g_array_new(false, false, sizeof(OwWhyTerm));
    why->rests = g_array_new(false, true, sizeof(OwWhyRest));
    g_autoptr(GArray) seeds = add_terms(why, ranking, shares, top);

    g_autofree bool *layers = ow_scored_layers(ranking);
    g_autoptr(OwMergedGraph) graph = ow_merged_graph_new(run->scene, layers);
    why->paths = ow_paths_to(run->scene, graph, (const OwMergedNode *)seeds->data, seeds->len, node);
    for (unsigned i = 0, path = 0; i < why->terms->len; i++) {
        OwWhyTerm *term = &g_array_index(why->terms, OwWhyTerm, i);
        if (term->share.node != OW_NONE)
            term->path = why->paths->pdata[path++];
    }
    return g_steal_pointer(&why);
}

void ow_why_free(OwWhy *why)
{
    g_array_unref(why->terms);
    g_array_unref(why->rests);
    g_clear_pointer(&why->paths, g_ptr_array_unref);
    g_free(why);
}
