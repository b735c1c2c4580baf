#include "models/ensemble/partners.h"

#include <cblas.h>
#include <lapacke.h>

#include "base/order.h"

enum { LEAST_CARRIERS = 4 };
/* Times the root of the number of patients. */
static const double RIDGE = 8;

/* A heavily altered tumor is a noisier witness. */
static double weight_of_row(const OwPool *pool, uint32_t burden)
{
    return 1 / MAX(1, (double)burden * pool->patients / pool->links / 2);
}

static float *count_carriers(const OwSparse *rows, const uint32_t *members, uint32_t count)
{
    float *carriers = g_new0(float, rows->columns);
    for (uint32_t member = 0; member < count; member++)
        for (uint32_t entry = rows->start[members[member]]; entry < rows->start[members[member] + 1]; entry++)
            carriers[rows->column[entry]]++;
    return carriers;
}

static void choose_panel(OwPool *pool, const OwSparse *shown, const uint32_t *members, uint32_t largest)
{
    g_autofree float *carriers = count_carriers(shown, members, pool->patients);
    pool->panel = g_new(uint32_t, shown->columns);
    pool->place = g_new(uint32_t, shown->columns);
    for (uint32_t gene = 0; gene < shown->columns; gene++) {
        pool->place[gene] = OW_NONE;
        if (pool->patients >= OW_LEAST_POOL && carriers[gene] >= LEAST_CARRIERS)
            pool->panel[pool->size++] = gene;
    }
    pool->size = (uint32_t)ow_keep_best(carriers, pool->panel, pool->size, largest);
    for (uint32_t i = 0; i < pool->size; i++)
        pool->place[pool->panel[i]] = i;
}

/* Fills the lower triangle, by columns. */
static double *gram_of(const OwPool *pool, const OwSparse *rows, const uint32_t *members, const OwJob *job)
{
    size_t side = pool->size + 1;
    size_t cells = side * side;
    double *gram = g_new0(double, cells);
    g_autofree uint32_t *places = g_new(uint32_t, side);
    for (uint32_t member = 0; member < pool->patients && !ow_job_cancelled(job); member++) {
        OwAltered row = ow_altered_in(rows, members[member]);
        uint32_t count = 0;
        for (uint32_t i = 0; i < row.count; i++)
            if (pool->place[row.genes[i]] != OW_NONE)
                places[count++] = pool->place[row.genes[i]];
        places[count++] = pool->size;
        double weight = weight_of_row(pool, row.count);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i; j < count; j++)
                gram[places[i] * side + places[j]] += weight;
    }
    for (size_t i = 0; i < pool->size; i++)
        gram[i * side + i] += RIDGE * sqrt(pool->patients);
    return gram;
}

void ow_pool_fit(OwPool *pool, const OwSparse *rows, const OwSparse *shown, const uint32_t *members,
                 uint32_t count, uint32_t largest_panel, const OwJob *job)
{
    *pool = (OwPool){.patients = count, .carriers = count_carriers(rows, members, count)};
    for (uint32_t member = 0; member < count; member++)
        pool->links += ow_sparse_degree(rows, members[member]);
    choose_panel(pool, shown, members, largest_panel);
    if (pool->size == 0)
        return;
    /* The penalty makes it positive definite. */
    g_autofree double *gram = gram_of(pool, rows, members, job);
    size_t side = pool->size + 1;
    LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)side, gram, (int)side);
    LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', (int)side, gram, (int)side);
    pool->inverse = g_new(float, side *side);
    for (size_t i = 0; i < side; i++)
        for (size_t j = i; j < side; j++)
            pool->inverse[i * side + j] = pool->inverse[j * side + i] = (float)gram[i * side + j];
}

void ow_pool_clear(OwPool *pool)
{
    g_free(pool->carriers);
    g_free(pool->panel);
    g_free(pool->place);
    g_free(pool->inverse);
}

size_t ow_pool_bytes(const OwPool *pool, uint32_t genes)
{
    return sizeof(float) * (3 * (size_t)genes + (size_t)pool->size * pool->size);
}

/* The inverse times the tumor's vector. */
static float *solve(const OwPool *pool, const OwAltered *tumor)
{
    size_t side = pool->size + 1;
    float *result = g_memdup2(pool->inverse + pool->size * side, side * sizeof(float));
    for (uint32_t i = 0; i < tumor->count; i++)
        if (pool->place[tumor->genes[i]] != OW_NONE)
            cblas_saxpy((int)side, ow_altered_weight(tumor, i),
                        pool->inverse + pool->place[tumor->genes[i]] * side, 1, result, 1);
    return result;
}

static double dot(const OwPool *pool, const OwAltered *tumor, const float *vector)
{
    double sum = vector[pool->size];
    for (uint32_t i = 0; i < tumor->count; i++)
        if (pool->place[tumor->genes[i]] != OW_NONE)
            sum += ow_altered_weight(tumor, i) * vector[pool->place[tumor->genes[i]]];
    return sum;
}

/* With the inverse Q, gene g is predicted as x[g] - (Q x)[g] / Q[g][g]. Taking a row out of the Gram matrix
 * changes Q by a matrix of rank one (Sherman and Morrison). */
static float *predict(const OwPool *pool, const OwAltered *tumor, const OwAltered *own, float *precision)
{
    float *predicted = solve(pool, tumor);
    g_autofree float *lever = solve(pool, own);
    float gain = own->count ? (float)(1 / (1 / weight_of_row(pool, own->count) - dot(pool, own, lever))) : 0;
    float pull = gain * (float)dot(pool, tumor, lever);
    for (size_t i = 0; i < pool->size; i++) {
        precision[i] = pool->inverse[i * (pool->size + 2)] + gain * lever[i] * lever[i];
        predicted[i] = -(predicted[i] + pull * lever[i]) / precision[i];
    }
    for (uint32_t i = 0; i < tumor->count; i++)
        if (pool->place[tumor->genes[i]] != OW_NONE)
            predicted[pool->place[tumor->genes[i]]] += ow_altered_weight(tumor, i);
    return predicted;
}

void ow_pool_add_partners(const OwPool *pool, const OwAltered *tumor, const OwAltered *own,
                          const float *carriers, OwEvidence kind, OwFeatures *features)
{
    float *present = ow_features_add_constant(features, kind, 1);
    float *absent = ow_features_add_constant(features, kind, 1);
    float *shift = ow_features_add_constant(features, kind, 0);
    float *sure_shift = ow_features_add_constant(features, kind, 0);
    if (pool->size > 0) {
        g_autofree float *precision = g_new(float, pool->size);
        g_autofree float *predicted = predict(pool, tumor, own, precision);
        float patients = (float)(pool->patients - (own->count > 0));
        float burden = 1;
        for (uint32_t i = 0; i < tumor->count; i++)
            burden += ow_altered_weight(tumor, i);
        burden /= 1 + (float)(pool->links - own->count) / patients;
        const float margin = 0.1F;
        for (uint32_t i = 0; i < pool->size; i++) {
            uint32_t gene = pool->panel[i];
            /* What the tumor's burden alone would make of the gene's frequency. */
            float usual = burden * carriers[gene] / (patients + (burden - 1) * carriers[gene]);
            float chance = CLAMP(predicted[i], 0, 1);
            present[gene] = (chance + margin) / (usual + margin);
            absent[gene] = (1 - chance + margin) / (1 - usual + margin);
            shift[gene] = predicted[i] - usual;
            sure_shift[gene] = shift[gene] * precision[i] * patients;
        }
    }
    ow_features_log(features, present);
    ow_features_log(features, absent);
}
