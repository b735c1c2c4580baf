#include "models/ensemble/partners.h"

#include <cblas.h>
#include <lapacke.h>

#include "base/order.h"

enum { LEAST_CARRIERS = 4 };
/* Times the root of the number of patients. */
static const double RIDGE = 8;
static const float MISSING = 1.0F / OW_LINK_PARTS;
/* Smaller chances are not filled in, so that sparse rows stay sparse. */
static const float LEAST_FILL = 0.02F;

static float *count_carriers(const OwPool *pool, const OwSparse *rows)
{
    float *carriers = g_new0(float, rows->columns);
    for (const uint32_t *row = pool->members; row < pool->members + pool->patients; row++)
        for (uint32_t entry = rows->start[*row]; entry < rows->start[*row + 1]; entry++)
            carriers[rows->column[entry]]++;
    return carriers;
}

static void choose_panel(OwPool *pool, const OwSparse *shown, uint32_t largest)
{
    g_autofree float *carriers = count_carriers(pool, shown);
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

/* A heavily altered tumor is a noisier witness. */
static void weigh_members(OwPool *pool, const OwSparse *shown)
{
    double usual = 0;
    for (uint32_t member = 0; member < pool->patients; member++)
        usual += (double)ow_sparse_degree(shown, pool->members[member]) / pool->patients;
    pool->trust = g_new(double, pool->patients);
    for (uint32_t member = 0; member < pool->patients; member++)
        pool->trust[member] = 1 / MAX(1, ow_sparse_degree(shown, pool->members[member]) / usual / 2);
}

/* Fills the lower triangle, by columns. `row_of` each member is optional. */
static double *gram_of(const OwPool *pool, const OwSparse *rows, const uint32_t *row_of, const OwJob *job)
{
    size_t side = pool->size + 1;
    size_t cells = side * side;
    double *gram = g_new0(double, cells);
    g_autofree uint32_t *places = g_new(uint32_t, side);
    g_autofree double *values = g_new(double, side);
    for (uint32_t member = 0; member < pool->patients && !ow_job_cancelled(job); member++) {
        OwAltered row = ow_altered_in(rows, row_of ? row_of[member] : member);
        uint32_t count = 0;
        for (uint32_t i = 0; i < row.count; i++) {
            places[count] = pool->place[row.genes[i]];
            values[count] = ow_altered_weight(&row, i);
            count += places[count] != OW_NONE;
        }
        places[count] = pool->size;
        values[count++] = 1;
        for (uint32_t i = 0; i < count; i++) {
            double weight = pool->trust[member] * values[i];
            for (uint32_t j = i; j < count; j++)
                gram[places[i] * side + places[j]] += weight * values[j];
        }
    }
    return gram;
}

/* The penalty makes the Gram matrix positive definite. */
static void regress(OwPool *pool, const OwSparse *rows, const uint32_t *row_of, const OwJob *job)
{
    g_autofree double *gram = gram_of(pool, rows, row_of, job);
    size_t side = pool->size + 1;
    double penalty = RIDGE * sqrt(pool->patients);
    for (size_t i = 0; i < pool->size; i++)
        gram[i * side + i] += penalty;
    LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)side, gram, (int)side);
    LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', (int)side, gram, (int)side);
    pool->inverse = g_renew(float, pool->inverse, side *side);
    for (size_t i = 0; i < side; i++)
        for (size_t j = i; j < side; j++)
            pool->inverse[i * side + j] = pool->inverse[j * side + i] = (float)gram[i * side + j];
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

/* With the inverse Q, gene g is predicted as x[g] - (Q x)[g] / Q[g][g]. Taking the row `own`, of weight
 * `trust`, out of the Gram matrix changes Q by a matrix of rank one (Sherman and Morrison). */
static float *predict(const OwPool *pool, const OwAltered *tumor, const OwAltered *own, double trust,
                      float *precision)
{
    float *predicted = solve(pool, tumor);
    g_autofree float *lever = solve(pool, own);
    float gain = (float)(trust / (1 - trust * dot(pool, own, lever)));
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

/* Each member's links, and for every other gene the chance that its link is among the missing. */
static OwSparse *filled_rows(const OwPool *pool, const OwSparse *rows, const OwSparse *shown,
                             const OwJob *job)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(float));
    g_autofree float *precision = g_new(float, pool->size);
    for (uint32_t member = 0; member < pool->patients && !ow_job_cancelled(job); member++) {
        OwAltered own = ow_altered_in(shown, pool->members[member]);
        g_autofree float *fill = predict(pool, &own, &own, pool->trust[member], precision);
        for (uint32_t i = 0; i < pool->size; i++) {
            float real = CLAMP(fill[i] / ((1 - MISSING) * (1 - MISSING)), 0, 0.99F);
            fill[i] = MISSING * real / (1 - (1 - MISSING) * real);
        }
        OwAltered all = ow_altered_in(rows, pool->members[member]);
        for (uint32_t i = 0; i < all.count; i++)
            if (pool->place[all.genes[i]] != OW_NONE)
                fill[pool->place[all.genes[i]]] = 1;
        for (uint32_t i = 0; i < pool->size; i++) {
            if (fill[i] >= LEAST_FILL) {
                g_array_append_val(members, member);
                g_array_append_val(genes, pool->panel[i]);
                g_array_append_val(weights, fill[i]);
            }
        }
    }
    OwPairs pairs = {genes->len, (uint32_t *)members->data, (uint32_t *)genes->data, (float *)weights->data,
                     false};
    return ow_sparse_from_pairs(pool->patients, rows->columns, &pairs);
}

void ow_pool_fit(OwPool *pool, const OwSparse *rows, const OwSparse *shown, const uint32_t *members,
                 uint32_t count, uint32_t largest_panel, const OwJob *job)
{
    *pool = (OwPool){.patients = count, .members = g_memdup2(members, count * sizeof *members)};
    pool->carriers = count_carriers(pool, rows);
    for (uint32_t member = 0; member < count; member++)
        pool->links += ow_sparse_degree(rows, members[member]);
    choose_panel(pool, shown, largest_panel);
    if (pool->size == 0)
        return;
    weigh_members(pool, shown);
    regress(pool, shown, members, job);
    pool->filled = filled_rows(pool, rows, shown, job);
    regress(pool, pool->filled, NULL, job);
}

void ow_pool_clear(OwPool *pool)
{
    g_free(pool->members);
    g_free(pool->trust);
    g_free(pool->carriers);
    g_free(pool->panel);
    g_free(pool->place);
    g_clear_pointer(&pool->filled, ow_sparse_unref);
    g_free(pool->inverse);
}

size_t ow_pool_bytes(const OwPool *pool, uint32_t genes)
{
    return sizeof(float) * (3 * ((size_t)genes + pool->patients) + (size_t)pool->size * pool->size) +
           (pool->filled ? ow_sparse_bytes(pool->filled) : 0);
}

void ow_pool_leave_out(OwRest *rest, const OwPool *pool, const OwSparse *rows, uint32_t row,
                       const OwFeatures *features)
{
    rest->pool = pool;
    rest->member = ow_find_sorted(pool->members, pool->patients, row);
    rest->own = rest->member != OW_NONE ? ow_altered_in(rows, row) : (OwAltered){0};
    rest->patients = (float)(pool->patients - (rest->member != OW_NONE));
    rest->links = (float)(pool->links - rest->own.count);
    ow_features_gather(features, rest->carriers, pool->carriers);
    for (uint32_t i = 0; i < rest->own.count; i++)
        rest->carriers[ow_features_place(features, rest->own.genes[i])]--;
}

void ow_pool_add_partners(const OwRest *rest, const OwAltered *tumor, OwEvidence kind, OwFeatures *features)
{
    const OwPool *pool = rest->pool;
    float *present = ow_features_add_constant(features, kind, 1);
    float *absent = ow_features_add_constant(features, kind, 1);
    float *shift = ow_features_add_constant(features, kind, 0);
    float *sure_shift = ow_features_add_constant(features, kind, 0);
    if (pool->size > 0) {
        g_autofree float *precision = g_new(float, pool->size);
        bool inside = rest->member != OW_NONE;
        OwAltered own = inside ? ow_altered_in(pool->filled, rest->member) : (OwAltered){0};
        g_autofree float *predicted =
            predict(pool, tumor, &own, inside ? pool->trust[rest->member] : 0, precision);
        float patients = rest->patients;
        float burden = 1;
        for (uint32_t i = 0; i < tumor->count; i++)
            burden += ow_altered_weight(tumor, i);
        burden /= 1 + rest->links / patients;
        const float margin = 0.1F;
        for (uint32_t k = 0; k < (features->chosen ? features->genes : pool->size); k++) {
            uint32_t i = features->chosen ? pool->place[features->chosen[k]] : k;
            uint32_t gene = features->chosen ? k : pool->panel[k];
            if (i == OW_NONE)
                continue;
            /* What the tumor's burden alone would make of the gene's frequency. */
            float usual = burden * rest->carriers[gene] / (patients + (burden - 1) * rest->carriers[gene]);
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
