#include "eval/metrics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/order.h"

/* Below this many effective genes there is in effect one, and so no spread. */
static const double LEAST_GENES_FOR_ERROR = 1.5;
/* A mean of the same ranks can differ by this much with the order of its terms. */
static const double ROUNDING = 1e-12;

/* A fold, or a gene with the mean of its cases, each of which has this weight. */
typedef struct {
    double value, weight, cases;
} Unit;

enum { UNIT_STRIDE = sizeof(Unit) / sizeof(double) };

double ow_measure_of(const OwMetrics *metrics, OwMeasure measure)
{
    return measure == OW_AUC ? metrics->auc : measure == OW_AUC_POOLED ? metrics->auc_pooled : metrics->ap;
}

static GArray *units_of_folds(const OwMetrics *metrics, size_t count, size_t stride, OwMeasure measure)
{
    GArray *units = g_array_new(false, false, sizeof(Unit));
    for (const OwMetrics *fold = metrics; count-- > 0; fold += stride)
        if (fold->cases > 0)
            g_array_append_vals(units, &(Unit){ow_measure_of(fold, measure), 1, 1}, 1);
    return units;
}

static GArray *units_of_genes(const OwCase *cases, size_t count)
{
    g_autofree uint32_t *order = ow_sequence(count);
    g_autofree uint32_t *nodes = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        nodes[i] = cases[i].node;
    ow_sort_keys(nodes, order, count);
    GArray *units = g_array_new(false, false, sizeof(Unit));
    for (size_t first = 0, end = 0; first < count; first = end) {
        const OwCase *head = &cases[order[first]];
        double sum = 0;
        for (; end < count && nodes[end] == head->node && cases[order[end]].layer == head->layer; end++)
            sum += cases[order[end]].share;
        double size = (double)(end - first);
        g_array_append_vals(units, &(Unit){sum / size, head->weight, size}, 1);
    }
    return units;
}

static GArray *units_of(const OwEvaluation *evaluation, OwMeasure measure)
{
    if (evaluation->cases->len > 0)
        return units_of_genes((const OwCase *)evaluation->cases->data, evaluation->cases->len);
    return units_of_folds((const OwMetrics *)evaluation->folds->data, evaluation->folds->len, 1, measure);
}

static double deviation(const GArray *units)
{
    const Unit *first = (const Unit *)units->data;
    return units->len < 2
               ? NAN
               : gsl_stats_wsd(&first->weight, UNIT_STRIDE, &first->value, UNIT_STRIDE, units->len);
}

OwMetrics ow_mean_of_folds(const OwMetrics *metrics, size_t count, size_t stride)
{
    g_autoptr(GArray) measured = units_of_folds(metrics, count, stride, OW_AUC);
    OwMetrics mean = {.auc_error = deviation(measured) / sqrt(measured->len)};
    for (size_t i = 0; measured->len > 0 && i < count; i++) {
        const OwMetrics *fold = &metrics[i * stride];
        mean.auc += fold->auc / measured->len;
        mean.auc_pooled += fold->auc_pooled / measured->len;
        mean.ap += fold->ap / measured->len;
        mean.cases += fold->cases;
    }
    return mean;
}

/* A gene's links to several cancers rank alike, so its deviations are added up before they are squared. */
static double standard_error(const OwCase *cases, size_t count, double auc, double weight)
{
    g_autoptr(GArray) units = units_of_genes(cases, count);
    double squared_deviations = 0;
    double squared_weights = 0;
    for (unsigned i = 0; i < units->len; i++) {
        const Unit *gene = &g_array_index(units, Unit, i);
        squared_deviations += pow(gene->cases * gene->weight * (gene->value - auc), 2);
        squared_weights += pow(gene->cases * gene->weight, 2);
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

double ow_evaluation_spread(const OwEvaluation *evaluation, OwMeasure measure)
{
    g_autoptr(GArray) units = units_of(evaluation, measure);
    return deviation(units);
}

double ow_evaluations_p(const OwEvaluation *a, const OwEvaluation *b, OwMeasure measure)
{
    g_autoptr(GArray) differences = units_of(a, measure);
    g_autoptr(GArray) others = units_of(b, measure);
    g_assert(differences->len == others->len);
    if (differences->len < 2)
        return NAN;
    double sum = 0;
    double weight = 0;
    double squared_weights = 0;
    for (unsigned i = 0; i < differences->len; i++) {
        Unit *unit = &g_array_index(differences, Unit, i);
        unit->value -= g_array_index(others, Unit, i).value;
        sum += unit->weight * unit->value;
        weight += unit->weight;
        squared_weights += unit->weight * unit->weight;
    }
    double mean = fabs(sum) / weight;
    if (mean < ROUNDING)
        return 1;
    /* Kish's effective number of pairs, which is their count for equal weights. */
    double pairs = weight * weight / squared_weights;
    double t = mean / (fmax(deviation(differences), ROUNDING) / sqrt(pairs));
    return fmax(2 * gsl_cdf_tdist_Q(t, fmax(pairs - 1, 1)), DBL_MIN);
}

enum { LAST = OW_CURVE_POINTS - 1 };

static unsigned point_from(double x)
{
    unsigned below = (unsigned)(x * LAST);
    return below + (below < x * LAST);
}

void ow_roc_add(OwRoc *roc, double above, double not_below, double weight)
{
    unsigned begins = point_from(above);
    unsigned ends = point_from(not_below);
    roc->weight += weight;
    roc->offset[ends] += weight;
    if (begins == ends)
        return;
    double slope = weight / (not_below - above);
    roc->slope[begins] += slope;
    roc->slope[ends] -= slope;
    roc->offset[begins] -= slope * above;
    roc->offset[ends] += slope * above;
}

void ow_roc_finish(const OwRoc *roc, double *curve)
{
    double slope = 0;
    double offset = 0;
    for (unsigned point = 0; point <= LAST; point++) {
        slope += roc->slope[point];
        offset += roc->offset[point];
        double recall = roc->weight > 0 ? (offset + slope * point / LAST) / roc->weight : 0;
        curve[point] = CLAMP(recall, 0, 1);
    }
}

void ow_precision_add(double *curve, unsigned *next, double recall, double precision)
{
    for (; *next <= LAST && *next <= recall * LAST; ++*next)
        curve[*next] += precision;
}
