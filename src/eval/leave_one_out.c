#include "eval/leave_one_out.h"

#include "base/order.h"
#include "eval/auc/curves.h"

enum { ESTIMATE_CASES = 2 * OW_LANES };

typedef struct {
    const OwQuery *queries;
    uint32_t genes, negatives;
    uint32_t *is_negative;       /* per gene, 0 or 1 */
    uint32_t *above, *not_below; /* per query */
} Cases;

static void clear_cases(Cases *cases)
{
    g_free(cases->is_negative);
    g_free(cases->above);
    g_free(cases->not_below);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cases, clear_cases)

static void judge_case(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Cases *cases = context;
    const float *values = scores->values[OW_GENE];
    float own = values[cases->queries[index].held_gene];
    uint32_t above = 0;
    uint32_t not_below = 0;
    for (uint32_t gene = 0; gene < cases->genes; gene++) {
        above += cases->is_negative[gene] & (values[gene] > own);
        not_below += cases->is_negative[gene] & (values[gene] >= own);
    }
    cases->above[index] = above;
    cases->not_below[index] = not_below;
}

/* By gene, since a gene's cases may share work. */
static GArray *list_queries(const OwScene *scene, const OwProtocol *protocol)
{
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    uint32_t stride =
        protocol->estimate ? (ow_sparse_entries(cancers) + ESTIMATE_CASES - 1) / ESTIMATE_CASES : 1;
    GArray *queries = ow_queries_new();
    for (uint32_t gene = 0, seen = 0; gene < cancers->rows; gene++) {
        for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++) {
            if ((protocol->genes && !protocol->genes[gene]) || seen++ % stride != 0)
                continue;
            OwQuery query = ow_query_holding(scene, cancers->column[entry], gene, protocol->hold);
            g_array_append_val(queries, query);
        }
    }
    return queries;
}

static void find_negatives(Cases *cases, const OwScene *scene)
{
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    const OwMembers *members = ow_scene_members(scene, OW_CANCERS, OW_GENE);
    cases->genes = cancers->rows;
    cases->is_negative = g_new0(uint32_t, cases->genes);
    for (uint32_t i = 0; i < members->count; i++)
        cases->negatives += cases->is_negative[members->nodes[i]] =
            ow_sparse_degree(cancers, members->nodes[i]) == 0;
}

/* For precision, every case's list is cut at the same rank. */
static void draw_curves(const Cases *cases, size_t count, OwCurves *curves)
{
    OwRoc roc = {0};
    for (size_t i = 0; i < count; i++)
        ow_roc_add(&roc, (double)cases->above[i] / cases->negatives,
                   (double)cases->not_below[i] / cases->negatives, 1);
    ow_roc_finish(&roc, curves->roc);

    g_autofree uint32_t *wrong = g_memdup2(cases->not_below, count * sizeof *wrong);
    ow_sort_keys(wrong, NULL, count);
    unsigned next_point = 0;
    for (size_t found = 1; found <= count; found++) {
        double recall = (double)found / (double)count;
        if (found == count || wrong[found] != wrong[found - 1])
            ow_precision_add(curves->precision, &next_point, recall, recall / (recall + wrong[found - 1]));
    }
}

static int compare_cases(const void *first, const void *second)
{
    const OwCase *a = first;
    const OwCase *b = second;
    if (a->cancer != b->cancer)
        return a->cancer < b->cancer ? -1 : 1;
    return (a->gene > b->gene) - (a->gene < b->gene);
}

bool ow_leave_one_out(const OwRun *run, const OwProtocol *protocol, OwEvaluation *result, GError **error)
{
    g_autoptr(GArray) queries = list_queries(run->scene, protocol);
    g_auto(Cases) cases = {.queries = (const OwQuery *)queries->data,
                           .above = g_new0(uint32_t, queries->len),
                           .not_below = g_new0(uint32_t, queries->len)};
    find_negatives(&cases, run->scene);
    if (queries->len == 0)
        return ow_fail(error, "there is no cancer-gene link to hold out");
    if (cases.negatives == 0)
        return ow_fail(error,
                       "every gene is linked to a cancer, so there is none to rank a held-out gene against");
    if (!run->model->score(run, cases.queries, queries->len, judge_case, &cases, error))
        return false;
    for (unsigned i = 0; i < queries->len; i++) {
        double all = 2.0 * cases.negatives;
        OwCase held = {cases.queries[i].subject, cases.queries[i].held_gene,
                       (all - cases.above[i] - cases.not_below[i]) / all};
        g_array_append_val(result->cases, held);
    }
    g_array_sort(result->cases, compare_cases);
    result->figures = ow_case_metrics((const OwCase *)result->cases->data, result->cases->len);
    draw_curves(&cases, queries->len, &result->curves);
    return true;
}

OwMetrics ow_case_metrics(const OwCase *cases, size_t count)
{
    OwMetrics figures = {.cases = count};
    for (size_t i = 0; i < count; i++) {
        figures.auc += cases[i].share / (double)count;
        figures.top1 += cases[i].share >= 0.99;
        figures.top5 += cases[i].share >= 0.95;
        figures.top10 += cases[i].share >= 0.90;
    }
    return figures;
}
