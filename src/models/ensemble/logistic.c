#include "models/ensemble/logistic.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

#include "base/memory.h"
#include "propagate/dense.h"

enum { LABEL, WEIGHT, FIRST_FEATURE };
enum {
    MOST_TERMS = OW_MOST_FEATURES + 1,
    MOST_STEPS = 50,
    PARTS = 8,
    BATCH = 256,
    BATCH_BLOCKS = BATCH / OW_LANES
};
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
    const OwExamples *examples, *end;
    unsigned width, terms; /* term 0 is the intercept */
    size_t count;
    OwEvidence kind[OW_MOST_FEATURES];
    double totals[2]; /* of the weights, by label */
    unsigned feature_of[MOST_TERMS];
    double centre[MOST_TERMS], scale[MOST_TERMS], beta[MOST_TERMS];
    OwLanes *batches; /* each has a column of labels, one of weights, and one for each term */
    Sums *parts;
} Problem;

static void clear_problem(Problem *problem)
{
    g_aligned_free(problem->batches);
    g_free(problem->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, clear_problem)

static OwLanes *column_of(const Problem *problem, size_t batch, unsigned column)
{
    return problem->batches + (batch * (FIRST_FEATURE + problem->terms) + column) * BATCH_BLOCKS;
}

static size_t count_of(const OwExamples *some)
{
    return some->rows ? some->rows->len / (FIRST_FEATURE + some->width) : 0;
}

static const float *row_of(const OwExamples *some, size_t example)
{
    return (const float *)some->rows->data + example * (FIRST_FEATURE + some->width);
}

static void count_examples(Problem *problem)
{
    for (const OwExamples *some = problem->examples; some < problem->end; some++) {
        if (!some->rows)
            continue;
        problem->width = some->width;
        memcpy(problem->kind, some->kind, sizeof problem->kind);
        problem->count += count_of(some);
        for (size_t i = 0; i < count_of(some); i++)
            problem->totals[row_of(some, i)[LABEL] > 0] += row_of(some, i)[WEIGHT];
    }
}

/* A feature's scale is its spread with both labels weighing alike: one that is nearly always 0 but large
 * for links would otherwise escape the penalty. Features that do not vary are no terms. */
static void standardise(Problem *problem)
{
    double sums[2][OW_MOST_FEATURES] = {0};
    double squares[2][OW_MOST_FEATURES] = {0};
    for (const OwExamples *some = problem->examples; some < problem->end; some++) {
        for (size_t i = 0; i < count_of(some); i++) {
            const float *row = row_of(some, i);
            for (unsigned feature = 0, label = row[LABEL] > 0; feature < problem->width; feature++) {
                double value = row[FIRST_FEATURE + feature];
                sums[label][feature] += row[WEIGHT] * value;
                squares[label][feature] += row[WEIGHT] * value * value;
            }
        }
    }
    const double *totals = problem->totals;
    problem->terms = 1;
    for (unsigned feature = 0; feature < problem->width; feature++) {
        double mean = (sums[0][feature] / totals[0] + sums[1][feature] / totals[1]) / 2;
        double square = (squares[0][feature] / totals[0] + squares[1][feature] / totals[1]) / 2;
        if (problem->fitting.left_out & 1U << problem->kind[feature] ||
            square - mean * mean <= 1e-8 * (1 + square))
            continue;
        problem->feature_of[problem->terms] = feature;
        problem->centre[problem->terms] = (sums[0][feature] + sums[1][feature]) / (totals[0] + totals[1]);
        problem->scale[problem->terms++] = 1 / sqrt(square - mean * mean);
    }
}

/* The last batch is filled up with examples that weigh nothing. */
static bool fill_batches(Problem *problem, GError **error)
{
    size_t blocks = (problem->count / BATCH + 1) * (FIRST_FEATURE + problem->terms) * BATCH_BLOCKS;
    if (!ow_memory_check(blocks * sizeof(OwLanes), "the ensemble", error))
        return false;
    problem->batches = ow_lanes_new(blocks);
    size_t done = 0;
    for (const OwExamples *some = problem->examples; some < problem->end; some++) {
        for (size_t i = 0; i < count_of(some); i++, done++) {
            const float *row = row_of(some, i);
            float(*columns)[BATCH] = (float(*)[BATCH])column_of(problem, done / BATCH, 0);
            size_t place = done % BATCH;
            columns[LABEL][place] = row[LABEL];
            columns[WEIGHT][place] = row[WEIGHT];
            columns[FIRST_FEATURE][place] = 1;
            for (unsigned term = 1; term < problem->terms; term++)
                columns[FIRST_FEATURE + term][place] =
                    (float)((row[FIRST_FEATURE + problem->feature_of[term]] - problem->centre[term]) *
                            problem->scale[term]);
        }
    }
    return true;
}

/* Returns an example's loss, and sets its slope and its expected curvature in the log-odds. */
static double loss_of(double mislabeled, double label, double weight, double log_odds, float *slope,
                      float *curvature)
{
    double small = exp(-MIN(fabs(log_odds), 500));
    double chance = (log_odds > 0 ? 1 : small) / (1 + small);
    double against = (log_odds > 0 ? small : 1) / (1 + small);
    double linked = (1 - mislabeled) * chance;
    double unlinked = against + mislabeled * chance;
    double factor = weight * against / unlinked;
    *slope = (float)(factor * (linked - label));
    *curvature = (float)(factor * linked * against);
    return -weight * log(label > 0 ? linked : unlinked);
}

/* Single precision does within a batch, and the batches add up in double. */
static void add_batch(const Problem *problem, size_t batch, Sums *sums)
{
    typedef union {
        OwLanes blocks[BATCH_BLOCKS];
        float values[BATCH];
    } Column;
    const Column *columns = (const Column *)column_of(problem, batch, 0);
    const Column *terms = columns + FIRST_FEATURE;
    Column log_odds = {0};
    for (unsigned term = 0; term < problem->terms; term++)
        OW_SIMD(ow_add_scaled)(log_odds.blocks, terms[term].blocks, (float)problem->beta[term], BATCH_BLOCKS);
    Column slopes;
    Column curvatures;
    for (unsigned i = 0; i < BATCH; i++)
        sums->loss +=
            loss_of(problem->fitting.mislabeled, columns[LABEL].values[i], columns[WEIGHT].values[i],
                    log_odds.values[i], &slopes.values[i], &curvatures.values[i]);
    double (*dot)(const OwLanes *, const OwLanes *, size_t) = OW_SIMD(ow_dot);
    for (unsigned term = 0; term < problem->terms; term++) {
        sums->slope[term] += dot(terms[term].blocks, slopes.blocks, BATCH_BLOCKS);
        Column curved;
        for (unsigned i = 0; i < BATCH; i++)
            curved.values[i] = curvatures.values[i] * terms[term].values[i];
        for (unsigned other = 0; other <= term; other++)
            sums->curvature[term * problem->terms + other] +=
                dot(curved.blocks, terms[other].blocks, BATCH_BLOCKS);
    }
}

static void sum_part(size_t part, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Problem *problem = context;
    Sums *sums = memset(&problem->parts[part], 0, sizeof *sums);
    for (size_t batch = part; batch * BATCH < problem->count; batch += PARTS)
        add_batch(problem, batch, sums);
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
        for (int term = 0; term < terms; term++)
            total->slope[term] += part->slope[term];
        for (int cell = 0; cell < terms * terms; cell++)
            total->curvature[cell] += part->curvature[cell];
    }
    double penalty = problem->fitting.penalty;
    for (int term = 1; term < terms; term++) {
        total->loss += penalty * problem->beta[term] * problem->beta[term] / 2;
        total->slope[term] += penalty * problem->beta[term];
        total->curvature[term * terms + term] += penalty;
    }
    return true;
}

/* Solves for Newton's step, and returns twice the gain that it promises. */
static double find_step(Sums *sums, size_t terms, double *step)
{
    gsl_matrix_view curvature = gsl_matrix_view_array(sums->curvature, terms, terms);
    gsl_vector_view slope = gsl_vector_view_array(sums->slope, terms);
    gsl_vector_view result = gsl_vector_view_array(step, terms);
    size_t order[MOST_TERMS];
    gsl_permutation pivots = {terms, order};
    /* The modified form, since rounding may leave the curvature a little short of positive definite. */
    gsl_linalg_mcholesky_decomp(&curvature.matrix, &pivots, NULL);
    gsl_linalg_mcholesky_solve(&curvature.matrix, &pivots, &slope.vector, &result.vector);
    double gain = 0;
    for (size_t term = 0; term < terms; term++)
        gain += step[term] * sums->slope[term];
    return gain;
}

/* Newton's method; a step that raises the loss is cut back to a quarter. */
static bool minimise(Problem *problem, OwJob *job, GError **error)
{
    double step[MOST_TERMS] = {0};
    double best = INFINITY;
    for (unsigned i = 0; i < MOST_STEPS; i++) {
        if (!sum_up(problem, job, error))
            return false;
        if (problem->parts->loss > best) {
            for (unsigned term = 0; term < problem->terms; term++) {
                problem->beta[term] += 0.75 * step[term];
                step[term] *= 0.25;
            }
            continue;
        }
        best = problem->parts->loss;
        double gain = find_step(problem->parts, problem->terms, step);
        for (unsigned term = 0; term < problem->terms; term++)
            problem->beta[term] -= step[term];
        if (gain < TOLERANCE * best)
            break;
    }
    return true;
}

bool ow_logistic_fit(OwLogistic *model, const OwExamples *examples, size_t queries, OwFitting fitting,
                     OwJob *job, GError **error)
{
    g_auto(Problem) problem = {fitting, examples, examples + queries, .parts = g_new(Sums, PARTS)};
    count_examples(&problem);
    *model = (OwLogistic){.fitted = problem.totals[0] > 0 && problem.totals[1] > 0};
    if (!model->fitted)
        return true;
    standardise(&problem);
    problem.beta[0] = log(problem.totals[1] / problem.totals[0]);
    if (!fill_batches(&problem, error) || !minimise(&problem, job, error))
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
    OW_SIMD(ow_weigh_columns)(features, model->weight, (float)bias, model->sharp, chances);
}

OwTerms ow_logistic_terms(const OwLogistic *model, const OwFeatures *features, uint32_t gene)
{
    OwTerms terms = {{[OW_NO_EVIDENCE] = model->base}, model->sharp};
    for (unsigned i = 0; i < features->count; i++)
        terms.of_kind[features->kind[i]] +=
            (double)model->weight[i] * (features->column[i][gene] - model->centre[i]);
    return terms;
}
