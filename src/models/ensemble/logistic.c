#include "models/ensemble/logistic.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum { LABEL, WEIGHT, FIRST_FEATURE };
enum { MOST_TERMS = OW_MOST_FEATURES + 1, MOST_STEPS = 50, PARTS = 8, BATCH = 256 };
/* A large fit starts from that of a part of its examples, of about this size. */
enum { ROUGH_EXAMPLES = 10000 };
/* Newton's method stops when a step promises less than this share of the loss. */
static const double TOLERANCE = 1e-5;

static void clear_examples(void *data)
{
    g_clear_pointer(&((OwExamples *)data)->rows, g_array_unref);
}

GArray *ow_examples_new(size_t queries)
{
    GArray *all = g_array_new(false, true, sizeof(OwExamples));
    g_array_set_clear_func(all, clear_examples);
    return g_array_set_size(all, (unsigned)queries);
}

void ow_examples_add(OwExamples *examples, const OwFeatures *features, uint32_t gene, bool linked,
                     double weight)
{
    if (!examples->rows) {
        examples->rows = g_array_new(false, false, sizeof(float));
        examples->width = features->count;
        memcpy(examples->kind, features->kind, sizeof examples->kind);
    }
    float row[FIRST_FEATURE + OW_MOST_FEATURES] = {[LABEL] = linked, [WEIGHT] = (float)weight};
    for (unsigned i = 0; i < features->count; i++)
        row[FIRST_FEATURE + i] = features->column[i][gene];
    g_array_append_vals(examples->rows, row, FIRST_FEATURE + features->count);
}

/* The loss at some weights, with its first and second derivatives. */
typedef struct {
    double loss, slope[MOST_TERMS], curvature[MOST_TERMS * MOST_TERMS];
} Sums;

typedef struct {
    OwFitting fitting;
    unsigned width, terms; /* term 0 is the intercept */
    size_t count;
    size_t stride; /* one panel of examples in so many is summed */
    float *rows, *weights;
    OwEvidence kind[OW_MOST_FEATURES];
    double total, linked; /* weights */
    unsigned feature_of[MOST_TERMS];
    double centre[MOST_TERMS], scale[MOST_TERMS], beta[MOST_TERMS];
    Sums *parts;
} Problem;

static void clear_problem(Problem *problem)
{
    g_free(problem->rows);
    g_free(problem->weights);
    g_free(problem->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, clear_problem)

static float *row_of(const Problem *problem, size_t example)
{
    return problem->rows + example * (FIRST_FEATURE + problem->width);
}

/* Keeps the columns that all examples have. */
static void gather(Problem *problem, const OwExamples *examples, size_t queries)
{
    problem->width = OW_MOST_FEATURES;
    for (const OwExamples *some = examples; some < examples + queries; some++) {
        if (!some->rows)
            continue;
        problem->width = MIN(problem->width, some->width);
        memcpy(problem->kind, some->kind, sizeof problem->kind);
        problem->count += some->rows->len / (FIRST_FEATURE + some->width);
    }
    size_t size = FIRST_FEATURE + problem->width;
    float *next = problem->rows = g_malloc_n(problem->count, size * sizeof(float));
    for (const OwExamples *some = examples; some < examples + queries; some++)
        for (size_t at = 0; some->rows && at < some->rows->len;
             at += FIRST_FEATURE + some->width, next += size)
            memcpy(next, &g_array_index(some->rows, float, at), size * sizeof(float));
    for (size_t i = 0; i < problem->count; i++) {
        const float *row = row_of(problem, i);
        problem->total += row[WEIGHT];
        problem->linked += row[WEIGHT] * row[LABEL];
    }
}

/* A feature's scale is its spread with both labels weighing alike: one that is nearly always 0 but large
 * for links would otherwise escape the penalty. Features that do not vary are no terms. */
static void standardise(Problem *problem)
{
    double sums[2][OW_MOST_FEATURES] = {0};
    double squares[2][OW_MOST_FEATURES] = {0};
    for (size_t i = 0; i < problem->count; i++) {
        const float *row = row_of(problem, i);
        for (unsigned feature = 0, label = row[LABEL] > 0; feature < problem->width; feature++) {
            double value = row[FIRST_FEATURE + feature];
            sums[label][feature] += row[WEIGHT] * value;
            squares[label][feature] += row[WEIGHT] * value * value;
        }
    }
    double unlinked = problem->total - problem->linked;
    problem->terms = 1;
    for (unsigned feature = 0; feature < problem->width; feature++) {
        double mean = (sums[0][feature] / unlinked + sums[1][feature] / problem->linked) / 2;
        double square = (squares[0][feature] / unlinked + squares[1][feature] / problem->linked) / 2;
        if (problem->fitting.left_out & 1U << problem->kind[feature] ||
            square - mean * mean <= 1e-8 * (1 + square))
            continue;
        problem->feature_of[problem->terms] = feature;
        problem->centre[problem->terms] = (sums[0][feature] + sums[1][feature]) / problem->total;
        problem->scale[problem->terms++] = 1 / sqrt(square - mean * mean);
    }
}

/* Replaces each example's features by its terms, in place. Term 0, the constant, takes the weight's place. */
static void take_terms(Problem *problem)
{
    problem->weights = g_new(float, problem->count);
    for (size_t i = 0; i < problem->count; i++) {
        float *row = row_of(problem, i);
        problem->weights[i] = row[WEIGHT];
        row[WEIGHT] = 1;
        for (unsigned term = 1; term < problem->terms; term++)
            row[WEIGHT + term] =
                (float)((row[FIRST_FEATURE + problem->feature_of[term]] - problem->centre[term]) *
                        problem->scale[term]);
    }
}

/* Adds the example's loss. Returns its slope in the log-odds, and the root of its expected curvature. */
static float add_loss(const Problem *problem, size_t example, double log_odds, float *root, Sums *sums)
{
    double label = row_of(problem, example)[LABEL];
    double weight = problem->weights[example] * (double)problem->stride;
    double small = exp(-MIN(fabs(log_odds), 500));
    double chance = (log_odds > 0 ? 1 : small) / (1 + small);
    double against = (log_odds > 0 ? small : 1) / (1 + small);
    double linked = (1 - problem->fitting.mislabeled) * chance;
    double unlinked = against + problem->fitting.mislabeled * chance;
    sums->loss -= weight * log(label > 0 ? linked : unlinked);
    *root = (float)(sqrt(weight * linked / unlinked) * against);
    return (float)(weight * (linked - label) * against / unlinked);
}

/* Single precision does within a panel, and the panels add up in double. */
static void add_batch(const Problem *problem, size_t first, Sums *sums)
{
    int size = (int)MIN(BATCH, problem->count - first);
    int terms = (int)problem->terms;
    int pitch = FIRST_FEATURE + (int)problem->width;
    const float *x = row_of(problem, first) + WEIGHT;
    float beta[MOST_TERMS];
    for (int term = 0; term < terms; term++)
        beta[term] = (float)problem->beta[term];
    float each[BATCH] = {0};
    cblas_sgemv(CblasColMajor, CblasTrans, terms, size, 1, x, pitch, beta, 1, 0, each, 1);
    float scaled[BATCH * MOST_TERMS];
    for (int i = 0; i < size; i++) {
        float root = 0;
        each[i] = add_loss(problem, first + i, each[i], &root, sums);
        for (int term = 0; term < terms; term++)
            scaled[i * terms + term] = root * x[i * pitch + term];
    }
    float slope[MOST_TERMS] = {0};
    float curvature[MOST_TERMS * MOST_TERMS] = {0};
    cblas_sgemv(CblasColMajor, CblasNoTrans, terms, size, 1, x, pitch, each, 1, 0, slope, 1);
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, terms, size, 1, scaled, terms, 0, curvature, terms);
    for (int term = 0; term < terms; term++)
        sums->slope[term] += slope[term];
    for (int i = 0; i < terms * terms; i++)
        sums->curvature[i] += curvature[i];
}

static void sum_part(size_t part, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Problem *problem = context;
    Sums *sums = memset(&problem->parts[part], 0, sizeof *sums);
    size_t pace = BATCH * problem->stride;
    for (size_t first = part * pace; first < problem->count; first += PARTS * pace)
        add_batch(problem, first, sums);
}

/* Leaves the penalised total in the first part. */
static bool sum_up(Problem *problem, OwJob *job, GError **error)
{
    if (!ow_parallel_for(PARTS, sum_part, problem, NULL, job, error))
        return false;
    Sums *total = problem->parts;
    int terms = (int)problem->terms;
    for (const Sums *part = total + 1; part < total + PARTS; part++) {
        total->loss += part->loss;
        cblas_daxpy(terms, 1, part->slope, 1, total->slope, 1);
        cblas_daxpy(terms * terms, 1, part->curvature, 1, total->curvature, 1);
    }
    double penalty = problem->fitting.penalty;
    for (int term = 1; term < terms; term++) {
        total->loss += penalty * problem->beta[term] * problem->beta[term] / 2;
        total->slope[term] += penalty * problem->beta[term];
        total->curvature[term * terms + term] += penalty;
    }
    return true;
}

/* Newton's method; a step that raises the loss is cut back. */
static bool minimise(Problem *problem, OwJob *job, GError **error)
{
    int terms = (int)problem->terms;
    Sums *total = problem->parts;
    double step[MOST_TERMS] = {0};
    double best = INFINITY;
    for (unsigned i = 0; i < MOST_STEPS; i++) {
        if (!sum_up(problem, job, error))
            return false;
        if (total->loss > best) {
            cblas_daxpy(terms, 0.75, step, 1, problem->beta, 1);
            cblas_dscal(terms, 0.25, step, 1);
            continue;
        }
        best = total->loss;
        memcpy(step, total->slope, sizeof step);
        if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', terms, 1, total->curvature, terms, step, terms) != 0)
            break;
        cblas_daxpy(terms, -1, step, 1, problem->beta, 1);
        if (cblas_ddot(terms, step, 1, total->slope, 1) < TOLERANCE * best)
            break;
    }
    return true;
}

bool ow_logistic_fit(OwLogistic *model, const OwExamples *examples, size_t queries, OwFitting fitting,
                     OwJob *job, GError **error)
{
    g_auto(Problem) problem = {fitting, .parts = g_new(Sums, PARTS)};
    gather(&problem, examples, queries);
    *model = (OwLogistic){.sharpness = 1, .fitted = problem.linked > 0 && problem.linked < problem.total};
    if (!model->fitted)
        return true;
    standardise(&problem);
    problem.beta[0] = log(problem.linked / (problem.total - problem.linked));
    take_terms(&problem);
    problem.stride = problem.count / ROUGH_EXAMPLES;
    if (problem.stride > 2 && !minimise(&problem, job, error))
        return false;
    problem.stride = 1;
    if (!minimise(&problem, job, error))
        return false;
    model->base = problem.beta[0];
    for (unsigned term = 1; term < problem.terms; term++) {
        model->weight[problem.feature_of[term]] = (float)(problem.beta[term] * problem.scale[term]);
        model->centre[problem.feature_of[term]] = (float)problem.centre[term];
    }
    return true;
}

void ow_logistic_predict(const OwLogistic *model, const OwFeatures *features, OwLanes *chances)
{
    double bias = model->base;
    for (unsigned i = 0; i < features->count; i++)
        bias -= (double)model->weight[i] * model->centre[i];
    OW_SIMD(ow_weigh_columns)(features, model->weight, (float)bias, model->sharpness, chances);
}

void ow_logistic_terms(const OwLogistic *model, const OwFeatures *features, uint32_t gene,
                       double terms[OW_EVIDENCE_KINDS])
{
    terms[OW_NO_EVIDENCE] += model->base;
    for (unsigned i = 0; i < features->count; i++)
        terms[features->kind[i]] += (double)model->weight[i] * (features->column[i][gene] - model->centre[i]);
}
