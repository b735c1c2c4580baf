#include "models/ensemble/logistic.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

enum { LABEL, WEIGHT, FIRST_FEATURE };
/* The examples are summed in so many parts on any number of threads, so that the result is the same. */
enum { PARTS = 8 };
enum { MOST_TERMS = OW_MOST_FEATURES + 1, MOST_STEPS = 50, BATCH = 256, BATCH_BLOCKS = BATCH / OW_LANES };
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
    double loss, slope[MOST_TERMS], curvature[MOST_TERMS][MOST_TERMS];
} Sums;

typedef struct {
    OwFitting fitting;
    GPtrArray *rows; /* of all examples */
    unsigned terms;  /* term 0 is the intercept */
    unsigned feature_of[MOST_TERMS];
    double centre[MOST_TERMS], scale[MOST_TERMS], beta[MOST_TERMS];
    Sums parts[PARTS];
} Problem;

/* A feature's scale is its spread with both labels weighing alike: one that is nearly always 0 but large
 * for links would otherwise escape the penalty. Features that do not vary are no terms. False without
 * examples of both labels. */
static bool standardise(Problem *problem, const OwExamples *any)
{
    double totals[2] = {0};
    double sums[2][OW_MOST_FEATURES] = {0};
    double squares[2][OW_MOST_FEATURES] = {0};
    for (unsigned i = 0; i < problem->rows->len; i++) {
        const float *row = problem->rows->pdata[i];
        bool label = row[LABEL] > 0;
        totals[label] += row[WEIGHT];
        for (unsigned feature = 0; feature < any->width; feature++) {
            double value = row[FIRST_FEATURE + feature];
            sums[label][feature] += row[WEIGHT] * value;
            squares[label][feature] += row[WEIGHT] * value * value;
        }
    }
    if (totals[0] == 0 || totals[1] == 0)
        return false;
    problem->terms = 1;
    problem->beta[0] = log(totals[1] / totals[0]);
    for (unsigned feature = 0; feature < any->width; feature++) {
        double mean = (sums[0][feature] / totals[0] + sums[1][feature] / totals[1]) / 2;
        double square = (squares[0][feature] / totals[0] + squares[1][feature] / totals[1]) / 2;
        if (problem->fitting.left_out & 1U << any->kind[feature] ||
            square - mean * mean <= 1e-8 * (1 + square))
            continue;
        problem->feature_of[problem->terms] = feature;
        problem->centre[problem->terms] = (sums[0][feature] + sums[1][feature]) / (totals[0] + totals[1]);
        problem->scale[problem->terms++] = 1 / sqrt(square - mean * mean);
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

/* One value for each example of a batch. */
typedef union {
    OwLanes blocks[BATCH_BLOCKS];
    float values[BATCH];
} Column;

/* Single precision does within a batch, and the batches add up in double. */
static void add_batch(const Problem *problem, const float *const *rows, unsigned count, Sums *sums)
{
    Column terms[MOST_TERMS];
    Column log_odds = {0};
    for (unsigned term = 0; term < problem->terms; term++) {
        unsigned cell = FIRST_FEATURE + problem->feature_of[term];
        float centre = (float)problem->centre[term];
        float scale = (float)problem->scale[term];
        for (unsigned i = 0; i < BATCH; i++)
            terms[term].values[i] = term > 0 && i < count ? (rows[i][cell] - centre) * scale : 1;
        OW_SIMD(ow_add_scaled)(log_odds.blocks, terms[term].blocks, (float)problem->beta[term], BATCH_BLOCKS);
    }
    Column slopes = {0};
    Column curvatures = {0};
    for (unsigned i = 0; i < count; i++)
        sums->loss += loss_of(problem->fitting.mislabeled, rows[i][LABEL], rows[i][WEIGHT],
                              log_odds.values[i], &slopes.values[i], &curvatures.values[i]);
    double (*dot)(const OwLanes *, const OwLanes *, size_t) = OW_SIMD(ow_dot);
    for (unsigned term = 0; term < problem->terms; term++) {
        sums->slope[term] += dot(terms[term].blocks, slopes.blocks, BATCH_BLOCKS);
        Column curved;
        for (unsigned i = 0; i < BATCH; i++)
            curved.values[i] = curvatures.values[i] * terms[term].values[i];
        for (unsigned other = 0; other <= term; other++)
            sums->curvature[term][other] += dot(curved.blocks, terms[other].blocks, BATCH_BLOCKS);
    }
}

static void sum_part(size_t part, G_GNUC_UNUSED unsigned worker, void *context)
{
    Problem *problem = context;
    Sums *sums = memset(&problem->parts[part], 0, sizeof *sums);
    const float *const *rows = (const float *const *)problem->rows->pdata;
    for (size_t first = part * BATCH; first < problem->rows->len; first += (size_t)PARTS * BATCH)
        add_batch(problem, rows + first, (unsigned)MIN(BATCH, problem->rows->len - first), sums);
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
        for (int term = 0; term < terms; term++) {
            total->slope[term] += part->slope[term];
            for (int other = 0; other <= term; other++)
                total->curvature[term][other] += part->curvature[term][other];
        }
    }
    double penalty = problem->fitting.penalty;
    for (int term = 1; term < terms; term++) {
        total->loss += penalty * problem->beta[term] * problem->beta[term] / 2;
        total->slope[term] += penalty * problem->beta[term];
        total->curvature[term][term] += penalty;
    }
    return true;
}

/* Solves for Newton's step, and returns twice the gain that it promises. */
static double find_step(Sums *sums, size_t terms, double *step)
{
    gsl_matrix_view curvature = gsl_matrix_view_array_with_tda(sums->curvature[0], terms, terms, MOST_TERMS);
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
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    const OwExamples *any = NULL;
    for (const OwExamples *some = examples; some < examples + queries; some++) {
        for (size_t cell = 0; some->rows && cell < some->rows->len; cell += FIRST_FEATURE + some->width) {
            g_ptr_array_add(rows, &g_array_index(some->rows, float, cell));
            any = some;
        }
    }
    Problem problem = {fitting, .rows = rows};
    *model = (OwLogistic){.fitted = any && standardise(&problem, any)};
    if (!model->fitted)
        return true;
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
