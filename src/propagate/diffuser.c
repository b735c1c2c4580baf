/* Applies a diffusion's polynomial to a block of vectors. */
#include <string.h>

#include "base/parallel.h"
#include "propagate/diffusion.h"

/* The blocks of a diffuser's scratch. */
enum { EVEN, ODD, SUM, CHANGE, BLOCKS };
enum { ENTRIES_PER_TASK = 1 << 20, MOST_POWER_BYTES = 16 << 20 };

static size_t block_size(const OwDiffuser *diffuser)
{
    return (size_t)diffuser->diffusion->network->matrix->rows * diffuser->kernel->width;
}

static float *block_of(const OwDiffuser *diffuser, unsigned block)
{
    return diffuser->values + block * block_size(diffuser);
}

static float *zeroed(const OwDiffuser *diffuser, unsigned block)
{
    return memset(block_of(diffuser, block), 0, block_size(diffuser) * sizeof(float));
}

OwDiffuser ow_diffuser_new(const OwDiffusion *diffusion, size_t lanes)
{
    OwDiffuser diffuser = {.diffusion = diffusion, .kernel = ow_kernel_for((unsigned)MIN(lanes, OW_LANES))};
    diffuser.values = (float *)ow_lanes_unset(ow_blocks_for(BLOCKS * block_size(&diffuser)));
    return diffuser;
}

void ow_diffuser_clear(OwDiffuser *diffuser)
{
    g_clear_pointer(&diffuser->values, g_aligned_free);
}

float *ow_diffuser_start(const OwDiffuser *diffuser)
{
    return zeroed(diffuser, EVEN);
}

static inline void scale(float *to, const float *from, size_t count, float factor)
{
    for (size_t i = 0; i < count; i++)
        to[i] = MAX(factor * from[i], 0);
}

static inline void scale_slot(const OwDiffuser *diffuser, float *block, size_t slot, float factor)
{
    if (diffuser->kernel->width == 1)
        scale(block + slot, block + slot, 1, factor);
    else
        scale(block + slot * OW_LANES, block + slot * OW_LANES, OW_LANES, factor);
}

typedef struct {
    const OwKernel *kernel;
    const OwStep *step;
} SharedStep;

static void step_some_rows(size_t task, G_GNUC_UNUSED unsigned worker, void *context)
{
    const SharedStep *shared = context;
    OwStep part = *shared->step;
    part.first_row = MAX(part.first_row, ow_sparse_row_of(part.matrix, task * ENTRIES_PER_TASK));
    part.end_row = MAX(part.first_row, ow_sparse_row_of(part.matrix, (task + 1) * ENTRIES_PER_TASK));
    shared->kernel->step(&part);
}

static OwStep first_step(const OwDiffusion *diffusion, bool has_few_seeds)
{
    const OwPackedNetwork *network = diffusion->network;
    return (OwStep){network->matrix,
                    diffusion->gain,
                    diffusion->loss,
                    .factor = 1,
                    .end_row = network->matrix->rows,
                    .strips = network->strips,
                    .pushes = has_few_seeds};
}

/* On a large network a step is shared among the threads, unless each has its own block. */
static void take_step(const OwDiffuser *diffuser, OwStep *step)
{
    if (step->pushes)
        diffuser->kernel->step(step);
    else
        ow_parallel_for(ow_sparse_entries(step->matrix) / ENTRIES_PER_TASK + 1, step_some_rows,
                        &(SharedStep){diffuser->kernel, step}, NULL, NULL, NULL);
    step->pushes = false;
}

/* The kernel multiplies by B's transpose. Slots before the first are not wanted. */
static float *apply_transposed(const OwDiffuser *diffuser, const OwPolynomial *polynomial, bool has_few_seeds,
                               uint32_t first_slot, const OwJob *job)
{
    unsigned steps = polynomial->coefficients->len - 1;
    OwStep step = first_step(diffuser->diffusion, has_few_seeds);
    step.change = polynomial->chebyshev ? zeroed(diffuser, CHANGE) : NULL;
    step.sum = block_of(diffuser, SUM);
    scale(step.sum, block_of(diffuser, EVEN), block_size(diffuser), (float)ow_coefficient(polynomial, 0));
    for (unsigned k = 1; k <= steps && !ow_job_cancelled(job); k++) {
        step.x = block_of(diffuser, (k - 1) % 2);
        step.next = block_of(diffuser, k % 2);
        step.factor = polynomial->chebyshev && k > 1 ? 2 : 1;
        step.coefficient = (float)ow_coefficient(polynomial, k);
        step.first_row = k == steps ? first_slot : 0;
        take_step(diffuser, &step);
    }
    return step.sum;
}

/* B = G^-1 B' G for the diagonal G of gains. This applies G or its inverse, taken relative to one of the
 * gains to stay within range. */
static float *apply_gains(const OwDiffuser *diffuser, float *block, bool inverse)
{
    const float *gain = diffuser->diffusion->gain;
    for (size_t slot = 0; slot < diffuser->diffusion->network->matrix->rows; slot++)
        scale_slot(diffuser, block, slot, inverse ? gain[0] / gain[slot] : gain[slot] / gain[0]);
    return block;
}

const float *ow_diffuser_spread(const OwDiffuser *diffuser, const OwPolynomial *polynomial, const OwJob *job)
{
    apply_gains(diffuser, diffuser->values, false);
    return apply_gains(diffuser, apply_transposed(diffuser, polynomial, diffuser->has_few_seeds, 0, job),
                       true);
}

static void clear_powers(void *data)
{
    g_aligned_free(((OwPowers *)data)->values);
}

static OwPowers *more_powers(const OwDiffuser *diffuser, const OwPowers *known, unsigned count,
                             const OwJob *job)
{
    size_t room = block_size(diffuser);
    OwPowers *powers = ow_refcounted_new(sizeof(OwPowers), clear_powers);
    *powers = (OwPowers){known ? known->count : 1, count * room * sizeof(float),
                         (float *)ow_lanes_unset(ow_blocks_for(count * room))};
    memcpy(powers->values, known ? known->values : apply_gains(diffuser, diffuser->values, false),
           powers->count * room * sizeof(float));
    OwStep step = first_step(diffuser->diffusion, diffuser->has_few_seeds && powers->count == 1);
    for (; powers->count < count && !ow_job_cancelled(job); powers->count++) {
        step.x = powers->values + (powers->count - 1) * room;
        step.next = powers->values + powers->count * room;
        take_step(diffuser, &step);
    }
    return powers;
}

const float *ow_diffuser_combine(const OwDiffuser *diffuser, const OwPolynomial *polynomial, OwPowers *known,
                                 OwPowers **powers, const OwJob *job)
{
    size_t slots = block_size(diffuser);
    unsigned count = polynomial->coefficients->len;
    *powers = NULL;
    if (polynomial->chebyshev || count * slots * sizeof(float) > MOST_POWER_BYTES)
        return ow_diffuser_spread(diffuser, polynomial, job);
    if (known && known->count >= count)
        *powers = ow_ref(known);
    else
        *powers = more_powers(diffuser, known, count, job);
    /* In the kernel's order, for the same bits as in a block. */
    float *sum = block_of(diffuser, SUM);
    scale(sum, (*powers)->values, slots, (float)ow_coefficient(polynomial, 0));
    for (unsigned k = 1; k < MIN(count, (*powers)->count); k++) {
        float coefficient = (float)ow_coefficient(polynomial, k);
        const float *power = (*powers)->values + k * slots;
        for (size_t slot = 0; slot < slots; slot++)
            sum[slot] += coefficient * power[slot];
    }
    return apply_gains(diffuser, sum, true);
}

const float *ow_diffuser_influence(const OwDiffuser *diffuser, const uint32_t *targets, unsigned count,
                                   uint32_t first_slot, const OwJob *job)
{
    float *start = ow_diffuser_start(diffuser);
    for (unsigned lane = 0; lane < count; lane++)
        start[(size_t)targets[lane] * diffuser->kernel->width + lane] = 1;
    float *result = apply_transposed(diffuser, &diffuser->diffusion->polynomial, true, first_slot, job);
    size_t skipped = (size_t)first_slot * diffuser->kernel->width;
    scale(result + skipped, result + skipped, block_size(diffuser) - skipped, 1);
    return result;
}
