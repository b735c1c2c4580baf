/* Applies a diffusion's polynomial to a block of vectors. */
#include <string.h>

#include "propagate/diffusion.h"

/* The blocks of a diffuser's room. */
enum { EVEN, ODD, SUM, CHANGE, BLOCKS };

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
    OwDiffuser diffuser = {diffusion, ow_kernel_for((unsigned)MIN(lanes, OW_LANES)), NULL};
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

/* The first step from unit vectors touches only the targets' own rows. */
static void step_from_targets(const OwDiffuser *diffuser, const OwStep *step, const uint32_t *targets,
                              unsigned count)
{
    const OwSparse *matrix = step->matrix;
    float *next = zeroed(diffuser, ODD);
    for (unsigned lane = 0; lane < count; lane++) {
        uint32_t target = targets[lane];
        for (uint32_t entry = matrix->start[target]; entry <= matrix->start[target + 1]; entry++) {
            bool own = entry == matrix->start[target + 1];
            uint32_t slot = own ? target : matrix->column[entry];
            size_t at = (size_t)slot * diffuser->kernel->width + lane;
            float change = step->gain[slot] * (own ? -step->loss[slot] : ow_sparse_weight(matrix, entry));
            next[at] = (float)own + change;
            if (step->change)
                block_of(diffuser, CHANGE)[at] = change;
            if (step->sum)
                block_of(diffuser, SUM)[at] += step->coefficient * next[at];
        }
    }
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

/* The kernel multiplies by B's transpose. Leaves a factor to apply, since a plain power needs no sum. */
static float *apply_transposed(const OwDiffuser *diffuser, const OwPolynomial *polynomial,
                               const uint32_t *targets, unsigned target_count, float *factor,
                               const OwJob *job)
{
    const OwDiffusion *diffusion = diffuser->diffusion;
    unsigned steps = polynomial->coefficients->len - 1;
    bool sums = false;
    for (unsigned k = 0; k < steps; k++)
        sums = sums || ow_coefficient(polynomial, k) != 0;
    OwStep step = {diffusion->network->matrix, diffusion->gain, diffusion->loss,
                   .change = polynomial->chebyshev ? zeroed(diffuser, CHANGE) : NULL,
                   .sum = sums ? block_of(diffuser, SUM) : NULL};
    if (sums)
        scale(step.sum, block_of(diffuser, EVEN), block_size(diffuser), (float)ow_coefficient(polynomial, 0));
    for (unsigned k = 1; k <= steps && !ow_job_cancelled(job); k++) {
        step.x = block_of(diffuser, (k - 1) % 2);
        step.next = block_of(diffuser, k % 2);
        step.pace = polynomial->chebyshev && k > 1 ? 2 : 1;
        step.coefficient = (float)ow_coefficient(polynomial, k);
        if (k == 1 && targets)
            step_from_targets(diffuser, &step, targets, target_count);
        else
            diffuser->kernel->step(&step);
    }
    *factor = sums ? 1 : (float)ow_coefficient(polynomial, steps);
    return block_of(diffuser, sums ? SUM : steps % 2);
}

const float *ow_diffuser_spread(const OwDiffuser *diffuser, const OwPolynomial *polynomial, const OwJob *job)
{
    /* B = G^-1 B' G for the diagonal G of gains, taken relative to one of them to stay within range. */
    size_t slots = diffuser->diffusion->network->matrix->rows;
    const float *gain = diffuser->diffusion->gain;
    for (size_t slot = 0; slot < slots; slot++)
        scale_slot(diffuser, diffuser->values, slot, gain[slot] / gain[0]);
    float factor = 1;
    float *result = apply_transposed(diffuser, polynomial, NULL, 0, &factor, job);
    for (size_t slot = 0; slot < slots; slot++)
        scale_slot(diffuser, result, slot, factor * (gain[0] / gain[slot]));
    return result;
}

const float *ow_diffuser_reach(const OwDiffuser *diffuser, const uint32_t *targets, unsigned count,
                               const OwJob *job)
{
    float *start = ow_diffuser_start(diffuser);
    for (unsigned lane = 0; lane < count; lane++)
        start[(size_t)targets[lane] * diffuser->kernel->width + lane] = 1;
    float factor = 1;
    float *result =
        apply_transposed(diffuser, &diffuser->diffusion->polynomial, targets, count, &factor, job);
    scale(result, result, block_size(diffuser), factor);
    return result;
}
