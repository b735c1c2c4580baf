#include "eval/model_comparison.h"

#include "base/order.h"
#include "eval/paired.h"

double ow_measure_of(const OwMetrics *figures, OwMeasure measure)
{
    return measure == OW_AUC ? figures->auc : measure == OW_AUC_POOLED ? figures->auc_pooled : figures->ap;
}

static void add_gene_means(const GArray *list, GArray *units)
{
    const OwCase *cases = (const OwCase *)list->data;
    g_autofree uint32_t *order = ow_sequence(list->len);
    g_autofree uint32_t *genes = g_new(uint32_t, list->len + 1);
    for (size_t i = 0; i < list->len; i++)
        genes[i] = cases[i].gene;
    ow_sort_keys(genes, order, list->len);
    for (size_t first = 0, end = 0; first < list->len; first = end) {
        double sum = 0;
        for (; end < list->len && genes[end] == genes[first]; end++)
            sum += cases[order[end]].share;
        double mean = sum / (double)(end - first);
        g_array_append_val(units, mean);
    }
}

static GArray *units_of(const OwEvaluation *evaluation, OwMeasure measure)
{
    GArray *units = g_array_new(false, false, sizeof(double));
    for (unsigned fold = 0; fold < evaluation->folds->len; fold++) {
        const OwMetrics *figures = &g_array_index(evaluation->folds, OwMetrics, fold);
        double value = ow_measure_of(figures, measure);
        if (figures->cases > 0)
            g_array_append_val(units, value);
    }
    add_gene_means(evaluation->cases, units);
    return units;
}

double ow_evaluation_spread(const OwEvaluation *evaluation, OwMeasure measure)
{
    g_autoptr(GArray) units = units_of(evaluation, measure);
    return ow_deviation((const double *)units->data, units->len);
}

double ow_evaluations_p(const OwEvaluation *a, const OwEvaluation *b, OwMeasure measure)
{
    g_autoptr(GArray) first = units_of(a, measure);
    g_autoptr(GArray) second = units_of(b, measure);
    g_assert(first->len == second->len);
    return ow_paired_p((const double *)first->data, (const double *)second->data, first->len);
}
