#include "propagate/diffusion.h"

#include <string.h>

#include "base/order.h"

enum { ROOM_BLOCKS = 4 };

OwPackedNetwork *ow_packed_network_new(const OwSparse *network)
{
    uint32_t nodes = network->rows;
    OwPackedNetwork *packed = g_atomic_rc_box_new(OwPackedNetwork);
    *packed = (OwPackedNetwork){nodes, g_new(uint32_t, nodes + 1), ow_sequence(nodes), NULL,
                                g_new(float, nodes + 1)};
    g_autofree uint32_t *keys = g_new(uint32_t, nodes + 1);
    for (uint32_t node = 0; node < nodes; node++)
        keys[node] = ~ow_sparse_degree(network, node);
    ow_sort_keys(keys, packed->node_of, nodes);

    uint32_t slots = 0;
    for (uint32_t i = 0; i < nodes; i++)
        packed->slot_of[packed->node_of[i]] = keys[i] == UINT32_MAX ? OW_NONE : slots++;
    OwSparse *matrix = packed->matrix =
        ow_sparse_new(slots, slots, ow_sparse_entries(network), network->weight);
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint32_t node = packed->node_of[slot];
        uint32_t degree = ow_sparse_degree(network, node);
        const uint32_t *from = network->column + network->start[node];
        uint32_t *to = matrix->column + matrix->start[slot];
        for (uint32_t i = 0; i < degree; i++)
            to[i] = packed->slot_of[from[i]];
        if (network->weight)
            memcpy(matrix->weight + matrix->start[slot], network->weight + network->start[node],
                   degree * sizeof(float));
        matrix->start[slot + 1] = matrix->start[slot] + degree;
        packed->strength[slot] = (float)ow_sparse_row_sum(network, node);
    }
    return packed;
}

static void clear_packed_network(void *data)
{
    OwPackedNetwork *network = data;
    g_free(network->slot_of);
    g_free(network->node_of);
    g_free(network->strength);
    ow_sparse_unref(network->matrix);
}

void ow_packed_network_unref(OwPackedNetwork *network)
{
    g_atomic_rc_box_release_full(network, clear_packed_network);
}

static size_t slots_of(const OwDiffusion *diffusion)
{
    return diffusion->network->matrix->rows;
}

OwDiffusion *ow_diffusion_new(OwPackedNetwork *network, OwPolynomial polynomial)
{
    size_t slots = network->matrix->rows;
    OwDiffusion *diffusion = g_atomic_rc_box_new(OwDiffusion);
    *diffusion = (OwDiffusion){.network = g_atomic_rc_box_acquire(network),
                               .gain = g_new(float, slots),
                               .loss = g_memdup2(network->strength, slots * sizeof(float)),
                               .polynomial = polynomial,
                               .isolated = (float)ow_polynomial_at_one(&polynomial),
                               .floor = g_new0(float, network->nodes),
                               .scale = 1};
    for (size_t slot = 0; slot < slots; slot++)
        diffusion->gain[slot] = 1;
    return diffusion;
}

static void clear_diffusion(void *data)
{
    OwDiffusion *diffusion = data;
    ow_packed_network_unref(diffusion->network);
    g_free(diffusion->gain);
    g_free(diffusion->loss);
    g_free(diffusion->floor);
    ow_polynomial_clear(&diffusion->polynomial);
}

void ow_diffusion_unref(OwDiffusion *diffusion)
{
    g_atomic_rc_box_release_full(diffusion, clear_diffusion);
}

OwLanes *ow_diffusion_room(const OwDiffusion *diffusion)
{
    return ow_lanes_unset(ROOM_BLOCKS * slots_of(diffusion));
}

OwLanes *ow_diffusion_start(const OwDiffusion *diffusion, OwLanes *room)
{
    return memset(room, 0, slots_of(diffusion) * sizeof *room);
}

/* The first step from unit vectors touches only the targets' own rows. */
static void step_from_targets(const OwStep *step, const uint32_t *targets, unsigned count)
{
    const OwSparse *matrix = step->matrix;
    memset(step->next, 0, matrix->rows * sizeof *step->next);
    for (unsigned lane = 0; lane < count; lane++) {
        uint32_t target = targets[lane];
        for (uint32_t entry = matrix->start[target]; entry <= matrix->start[target + 1]; entry++) {
            bool own = entry == matrix->start[target + 1];
            uint32_t slot = own ? target : matrix->column[entry];
            float change = step->gain[slot] * (own ? -step->loss[slot] : ow_sparse_weight(matrix, entry));
            float value = step->next[slot].lane[lane] = (float)own + change;
            if (step->change)
                step->change[slot].lane[lane] = change;
            if (step->sum)
                step->sum[slot].lane[lane] += step->coefficient * value;
        }
    }
}

static inline void scale_slot(OwLanes *to, const OwLanes *from, float factor)
{
    OwLanes scaled;
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        scaled.lane[lane] = MAX(factor * from->lane[lane], 0);
    *to = scaled;
}

/* The kernel multiplies by B's transpose. Leaves a factor to apply, since a plain power needs no sum. */
static OwLanes *apply_transposed(const OwDiffusion *diffusion, const OwPolynomial *polynomial, OwLanes *room,
                                 const uint32_t *targets, unsigned target_count, float *factor,
                                 const OwJob *job)
{
    size_t slots = slots_of(diffusion);
    unsigned steps = polynomial->coefficients->len - 1;
    bool sums = false;
    for (unsigned k = 0; k < steps; k++)
        sums = sums || ow_coefficient(polynomial, k) != 0;
    OwLanes *latest = room;
    OwStep step = {diffusion->network->matrix, diffusion->gain, diffusion->loss,
                   .sum = sums ? room + 2 * slots : NULL};
    for (size_t slot = 0; sums && slot < slots; slot++)
        scale_slot(&step.sum[slot], &latest[slot], (float)ow_coefficient(polynomial, 0));
    if (polynomial->chebyshev)
        step.change = memset(room + 3 * slots, 0, slots * sizeof *room);
    for (unsigned k = 1; k <= steps && !ow_job_cancelled(job); k++) {
        step.x = latest;
        step.next = latest = room + k % 2 * slots;
        step.pace = polynomial->chebyshev && k > 1 ? 2 : 1;
        step.coefficient = (float)ow_coefficient(polynomial, k);
        if (k == 1 && targets)
            step_from_targets(&step, targets, target_count);
        else
            OW_SIMD(ow_kernel_step)(&step);
    }
    *factor = sums ? 1 : (float)ow_coefficient(polynomial, steps);
    return sums ? step.sum : latest;
}

const OwLanes *ow_diffusion_spread(const OwDiffusion *diffusion, const OwPolynomial *polynomial,
                                   OwLanes *room, const OwJob *job)
{
    /* B = G^-1 B' G for the diagonal G of gains, taken relative to one of them to stay within range. */
    size_t slots = slots_of(diffusion);
    const float *gain = diffusion->gain;
    for (size_t slot = 0; slot < slots; slot++)
        scale_slot(&room[slot], &room[slot], gain[slot] / gain[0]);
    float factor = 1;
    OwLanes *result = apply_transposed(diffusion, polynomial, room, NULL, 0, &factor, job);
    for (size_t slot = 0; slot < slots; slot++)
        scale_slot(&result[slot], &result[slot], factor * (gain[0] / gain[slot]));
    return result;
}

const OwLanes *ow_diffusion_reach(const OwDiffusion *diffusion, const uint32_t *targets, unsigned count,
                                  OwLanes *room, const OwJob *job)
{
    OwLanes *start = ow_diffusion_start(diffusion, room);
    for (unsigned lane = 0; lane < count; lane++)
        start[targets[lane]].lane[lane] = 1;
    float factor = 1;
    OwLanes *result = apply_transposed(diffusion, &diffusion->polynomial, room, targets, count, &factor, job);
    for (size_t slot = 0, slots = slots_of(diffusion); slot < slots; slot++)
        scale_slot(&result[slot], &result[slot], factor);
    return result;
}
