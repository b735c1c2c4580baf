/* Applies a diffusion's polynomial to a block of vectors. */
#include <string.h>

#include "propagate/diffusion.h"

/* The blocks of a diffuser's room. */
enum { EVEN, ODD, SUM, CHANGE, BLOCKS };
enum { GIANT_DEGREE = 1024 };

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
    OwDiffuser diffuser = {diffusion, ow_kernel_for((unsigned)MIN(lanes, OW_LANES)),
                           .sources = g_new(uint32_t, diffusion->network->matrix->rows + 1)};
    diffuser.values = (float *)ow_lanes_unset(ow_blocks_for(BLOCKS * block_size(&diffuser)));
    return diffuser;
}

void ow_diffuser_clear(OwDiffuser *diffuser)
{
    g_clear_pointer(&diffuser->values, g_aligned_free);
    g_clear_pointer(&diffuser->sources, g_free);
}

float *ow_diffuser_start(const OwDiffuser *diffuser)
{
    return zeroed(diffuser, EVEN);
}

static inline bool any_of(const float *values, unsigned count)
{
    uint32_t bits[OW_LANES];
    memcpy(bits, values, count * sizeof *values);
    uint32_t any = 0;
    for (unsigned i = 0; i < count; i++)
        any |= bits[i];
    return any;
}

/* Lists the rows that are not 0, unless they have more than so many entries. */
static void find_sources(const OwDiffuser *diffuser, OwStep *step, uint32_t most_entries)
{
    const float *x = step->x;
    step->sources = NULL;
    step->source_count = 0;
    for (uint32_t slot = 0, entries = 0; slot < step->matrix->rows; slot++) {
        bool any = diffuser->kernel->width == 1 ? any_of(x + slot, 1)
                                                : any_of(x + (size_t)slot * OW_LANES, OW_LANES);
        diffuser->sources[step->source_count] = slot;
        step->source_count += any;
        entries += any * ow_sparse_degree(step->matrix, slot);
        if (entries > most_entries)
            return;
    }
    step->sources = diffuser->sources;
}

/* How a diffusion may be cut short. */
typedef struct {
    unsigned pushed;       /* so many steps follow only the edges of the rows that are not 0, */
    uint32_t most_entries; /* while those are no more than this */
    uint32_t first_slot;   /* that is wanted */
} Shortcuts;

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
                               Shortcuts shortcuts, float *factor, const OwJob *job)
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
        step.first_row = k == steps ? shortcuts.first_slot : 0;
        if (k <= shortcuts.pushed && (k == 1 || step.sources))
            find_sources(diffuser, &step, shortcuts.most_entries);
        else
            step.sources = NULL;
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
    float *result = apply_transposed(diffuser, polynomial,
                                     (Shortcuts){diffuser->has_few_seeds, UINT32_MAX, 0}, &factor, job);
    for (size_t slot = 0; slot < slots; slot++)
        scale_slot(diffuser, result, slot, factor * (gain[0] / gain[slot]));
    return result;
}

const float *ow_diffuser_influence(const OwDiffuser *diffuser, const uint32_t *targets, unsigned count,
                                   uint32_t first_slot, const OwJob *job)
{
    float *start = ow_diffuser_start(diffuser);
    for (unsigned lane = 0; lane < count; lane++)
        start[(size_t)targets[lane] * diffuser->kernel->width + lane] = 1;
    float factor = 1;
    const OwSparse *matrix = diffuser->diffusion->network->matrix;
    /* Pushing along an edge costs about twice what pulling does. It adds without the kernel's care for long
     * sums, which the second step from a giant hub would need. */
    Shortcuts shortcuts = {2, ow_sparse_entries(matrix) / 2, first_slot};
    for (unsigned lane = 0; lane < count; lane++)
        if (ow_sparse_degree(matrix, targets[lane]) > GIANT_DEGREE)
            shortcuts.pushed = 1;
    float *result = apply_transposed(diffuser, &diffuser->diffusion->polynomial, shortcuts, &factor, job);
    size_t skipped = (size_t)first_slot * diffuser->kernel->width;
    scale(result + skipped, result + skipped, block_size(diffuser) - skipped, factor);
    return result;
}
