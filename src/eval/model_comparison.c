#include "eval/model_comparison.h"

#include "base/order.h"
#include "eval/paired.h"

double ow_measure_of(const OwMetrics *metrics, OwMeasure measure)
{
    return measure == OW_AUC ? metrics->auc : measure == OW_AUC_POOLED ? metrics->auc_pooled : metrics->ap;
}

typedef struct {
    GArray *values, *weights; /* double */
} Units;

static void clear_units(Units *units)
{
    g_array_unref(units->values);
    g_array_unref(units->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Units, clear_units)

static void add_unit(Units *units, double value, double weight)
{
    g_array_append_val(units->values, value);
    g_array_append_val(units->weights, weight);
}

static void add_gene_means(const GArray *list, Units *units)
{
    const OwCase *cases = (const OwCase *)list->data;
    g_autofree uint32_t *order = ow_sequence(list->len);
    g_autofree uint32_t *genes = g_new(uint32_t, list->len + 1);
    for (size_t i = 0; i < list->len; i++)
        genes[i] = cases[i].node;
    ow_sort_keys(genes, order, list->len);
    for (size_t first = 0, end = 0; first < list->len; first = end) {
        const OwCase *head = &cases[order[first]];
        double sum = 0;
        for (; end < list->len && genes[end] == head->node && cases[order[end]].layer == head->layer; end++)
            sum += cases[order[end]].share;
        add_unit(units, sum / (double)(end - first), head->weight);
    }
}

static Units units_of(const OwEvaluation *evaluation, OwMeasure measure)
{
    Units units = {g_array_new(false, false, sizeof(double)), g_array_new(false, false, sizeof(double))};
    for (unsigned fold = 0; fold < evaluation->folds->len; fold++) {
        const OwMetrics *metrics = &g_array_index(evaluation->folds, OwMetrics, fold);
        if (metrics->cases > 0)
            add_unit(&units, ow_measure_of(metrics, measure), 1);
    }
    add_gene_means(evaluation->cases, &units);
    return units;
}

double ow_evaluation_spread(const OwEvaluation *evaluation, OwMeasure measure)
{
    g_auto(Units) units = units_of(evaluation, measure);
    return ow_deviation((const double *)units.values->data, (const double *)units.weights->data,
                        units.values->len);
}

double ow_evaluations_p(const OwEvaluation *a, const OwEvaluation *b, OwMeasure measure)
{
    g_auto(Units) first = units_of(a, measure);
    g_auto(Units) second = units_of(b, measure);
    g_assert(first.values->len == second.values->len);
    return ow_paired_p((const double *)first.values->data, (const double *)second.values->data,
                       (const double *)first.weights->data, first.values->len);
}
