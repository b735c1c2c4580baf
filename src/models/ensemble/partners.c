#include "models/ensemble/partners.h"

#include <math.h>

#include "base/order.h"

/* Inverting costs the cube of the number of genes, and a rare gene tells little of its partners. */
enum { MOST_GENES = 511, LEAST_CARRIERS = 4 };
static const double LEAST_SHARE = 0.04;
/* Times the root of the number of patients. */
static const double RIDGE = 8;

static size_t blocks_of(const OwPartners *partners)
{
    return ow_blocks_for(partners->count + 1);
}

static OwLanes *row_of(const OwPartners *partners, size_t place)
{
    return partners->inverse + place * blocks_of(partners);
}

static float *cell_of(const OwPartners *partners, size_t row, size_t column)
{
    return (float *)row_of(partners, row) + column;
}

static void choose_genes(OwPartners *partners, uint32_t genes, uint32_t patients, const float *carriers)
{
    partners->least_carriers = (float)MAX(LEAST_CARRIERS, LEAST_SHARE * patients);
    partners->genes = g_new(uint32_t, genes + 1);
    partners->place = g_new(uint32_t, genes + 1);
    for (uint32_t gene = 0; gene < genes; gene++) {
        partners->place[gene] = OW_NONE;
        if (carriers[gene] >= partners->least_carriers)
            partners->genes[partners->count++] = gene;
    }
    if (partners->count > MOST_GENES) {
        ow_order_best(carriers, partners->genes, partners->count, MOST_GENES + 1);
        partners->least_carriers = carriers[partners->genes[MOST_GENES]] + 1;
        partners->count = MOST_GENES;
    }
    for (uint32_t place = 0; place < partners->count; place++)
        partners->place[partners->genes[place]] = place;
}

/* The places of the patient's regressed genes, and of the constant. Returns how many. */
static uint32_t list_places(const OwPartners *partners, const OwSparse *links, uint32_t patient,
                            uint32_t *places)
{
    uint32_t count = 0;
    for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++) {
        places[count] = partners->place[links->column[entry]];
        count += places[count] != OW_NONE;
    }
    places[count] = partners->count;
    return count + 1;
}

static void fill_gram(const OwPartners *partners, const OwSparse *links, const GArray *patients)
{
    g_autofree uint32_t *places = g_new(uint32_t, partners->count + 1);
    for (unsigned member = 0; member < patients->len; member++) {
        uint32_t patient = g_array_index(patients, uint32_t, member);
        uint32_t count = list_places(partners, links, patient, places);
        for (uint32_t i = 0; i < count; i++) {
            float *row = cell_of(partners, places[i], 0);
            for (uint32_t j = 0; j < count; j++)
                row[places[j]]++;
        }
    }
    for (size_t place = 0; place < partners->count; place++)
        *cell_of(partners, place, place) += (float)(RIDGE * sqrt(patients->len));
}

/* Gauss-Jordan, in place. The penalty makes the matrix positive definite, so it needs no pivoting.
 * GSL's inverse takes about ten times as long, and an evaluation needs hundreds. */
static void invert(const OwPartners *partners, const OwJob *job)
{
    size_t side = partners->count + 1;
    for (size_t pivot = 0; pivot < side && !ow_job_cancelled(job); pivot++) {
        float *own = cell_of(partners, pivot, 0);
        float scale = 1 / own[pivot];
        own[pivot] = 1;
        for (size_t column = 0; column < side; column++)
            own[column] *= scale;
        for (size_t row = 0; row < side; row++) {
            if (row == pivot)
                continue;
            float factor = -*cell_of(partners, row, pivot);
            *cell_of(partners, row, pivot) = 0;
            OW_SIMD(ow_add_scaled)(row_of(partners, row), (OwLanes *)own, factor, blocks_of(partners));
        }
    }
}

OwPartners ow_partners_fit(const OwSparse *links, const GArray *patients, const float *carriers,
                           const OwJob *job)
{
    OwPartners partners = {0};
    choose_genes(&partners, links->columns, patients->len, carriers);
    partners.inverse = ow_lanes_new((partners.count + 1) * blocks_of(&partners));
    fill_gram(&partners, links, patients);
    invert(&partners, job);
    return partners;
}

void ow_partners_clear(OwPartners *partners)
{
    g_free(partners->genes);
    g_free(partners->place);
    g_aligned_free(partners->inverse);
}

size_t ow_partners_bytes(const OwPartners *partners)
{
    return (partners->count + 1) * blocks_of(partners) * sizeof(OwLanes);
}

/* With the inverse Q, gene g is predicted as x[g] - (Q x)[g] / Q[g][g]. Taking the patient's row u
 * out of the Gram matrix adds Qu (Qu)' / (1 - u'Qu) to Q (Sherman and Morrison). */
void ow_partners_predict(const OwPartners *partners, const OwSparse *links, uint32_t own,
                         const OwQuery *tumor, float *chances)
{
    if (partners->count == 0)
        return;
    size_t blocks = blocks_of(partners);
    g_autoptr(OwLanes) scratch = ow_lanes_new(3 * blocks);
    float *x = (float *)scratch;
    OwLanes *qx = scratch + blocks;
    OwLanes *qu = scratch + 2 * blocks;
    x[partners->count] = 1;
    for (uint32_t i = 0; i < tumor->seed_count; i++)
        if (partners->place[tumor->seeds[i].node] != OW_NONE)
            x[partners->place[tumor->seeds[i].node]] = tumor->seeds[i].weight;
    for (size_t place = 0; place <= partners->count; place++)
        if (x[place] != 0)
            OW_SIMD(ow_add_scaled)(qx, row_of(partners, place), x[place], blocks);
    float gain = 0;
    if (own != OW_NONE) {
        g_autofree uint32_t *places = g_new(uint32_t, partners->count + 1);
        uint32_t count = list_places(partners, links, own, places);
        for (uint32_t i = 0; i < count; i++)
            OW_SIMD(ow_add_scaled)(qu, row_of(partners, places[i]), 1, blocks);
        double leverage = 0;
        for (uint32_t i = 0; i < count; i++)
            leverage += ((float *)qu)[places[i]];
        gain = (float)(1 / (1 - leverage));
    }
    OW_SIMD(ow_add_scaled)(qx, qu, gain * (float)OW_SIMD(ow_dot)(scratch, qu, blocks), blocks);
    for (size_t place = 0; place < partners->count; place++) {
        float change = ((float *)qu)[place];
        float precision = *cell_of(partners, place, place) + gain * change * change;
        chances[place] = x[place] - ((float *)qx)[place] / precision;
    }
}
