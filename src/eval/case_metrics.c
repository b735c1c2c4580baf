/* The figures of cases that were held out one by one. */
#include "base/order.h"
#include "eval/evaluation.h"

/* Below this many effective genes there is in effect one, and so no spread. */
static const double LEAST_GENES_FOR_ERROR = 1.5;

/* A gene's links to several cancers rank alike, so its deviations are added up before they are squared. */
static double standard_error(const OwCase *cases, size_t count, double auc, double weight)
{
    g_autofree uint32_t *order = ow_sequence(count);
    g_autofree uint32_t *nodes = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        nodes[i] = cases[i].node;
    ow_sort_keys(nodes, order, count);
    double squared_deviations = 0;
    double squared_weights = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double deviation = 0;
        double gene_weight = 0;
        for (; end < count && nodes[end] == nodes[first]; end++) {
            const OwCase *one = &cases[order[end]];
            deviation += one->weight * (one->share - auc);
            gene_weight += one->weight;
        }
        squared_deviations += deviation * deviation;
        squared_weights += gene_weight * gene_weight;
    }
    double genes = weight * weight / squared_weights;
    return genes < LEAST_GENES_FOR_ERROR ? NAN : sqrt(squared_deviations * genes / (genes - 1)) / weight;
}

static size_t cases_from(const OwCase *cases, size_t count, double least_share, double cases_per_weight)
{
    double weight = 0;
    for (size_t i = 0; i < count; i++)
        weight += cases[i].share >= least_share ? cases[i].weight : 0;
    return (size_t)lround(weight * cases_per_weight);
}

OwMetrics ow_case_metrics(const OwCase *cases, size_t count)
{
    if (count == 0)
        return (OwMetrics){.auc_error = NAN};
    double weight = 0;
    double squared_weights = 0;
    double shares = 0;
    for (size_t i = 0; i < count; i++) {
        weight += cases[i].weight;
        squared_weights += cases[i].weight * cases[i].weight;
        shares += cases[i].weight * cases[i].share;
    }
    /* This gives Kish's effective number: one seed with nearly all of the weight is one case. */
    double cases_per_weight = weight / squared_weights;
    return (OwMetrics){.auc = shares / weight,
                       .auc_error = standard_error(cases, count, shares / weight, weight),
                       .cases = cases_from(cases, count, 0, cases_per_weight),
                       .top1 = cases_from(cases, count, 0.99, cases_per_weight),
                       .top5 = cases_from(cases, count, 0.95, cases_per_weight),
                       .top10 = cases_from(cases, count, 0.90, cases_per_weight)};
}
