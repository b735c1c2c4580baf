#include "propagate/diffusion.h"

#include <string.h>

#include "base/memory.h"
#include "base/order.h"

/* With fewer entries of a row in a strip, starting and ending the rows costs more than the cache saves. */
enum { LEAST_ENTRIES_PER_ROW = 64 };

static void place_entries(const OwSparse *matrix, OwStrips *strips)
{
    /* Each row's cursor lies one place past its start, so that it ends on the next row's. */
    uint32_t *next = strips->start + 1;
    size_t rows = matrix->rows;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++)
            next[matrix->column[entry] / OW_STRIP_WIDTH * rows + row + 1]++;
    for (size_t row = 0; row < strips->count * rows; row++)
        next[row + 1] += next[row];
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++) {
            uint32_t place = next[matrix->column[entry] / OW_STRIP_WIDTH * rows + row]++;
            strips->column[place] = matrix->column[entry] % OW_STRIP_WIDTH;
            if (matrix->weight)
                strips->weight[place] = matrix->weight[entry];
        }
    }
}

/* As lanes, for their huge pages. */
static void *allocate(size_t bytes)
{
    return ow_lanes_unset(bytes / sizeof(OwLanes) + 1);
}

/* Unless the matrix is too small or too sparse to gain by it, or memory is short. */
static void cut_into_strips(OwPackedNetwork *network)
{
    const OwSparse *matrix = network->matrix;
    uint32_t count = (matrix->columns + OW_STRIP_WIDTH - 1) / OW_STRIP_WIDTH;
    size_t rows = (size_t)count * matrix->rows;
    size_t entries = ow_sparse_entries(matrix);
    if (count < 2 || entries < rows * LEAST_ENTRIES_PER_ROW ||
        ow_sparse_bytes(matrix) >= ow_memory_left() / 2)
        return;
    size_t column_bytes = entries * sizeof(uint16_t);
    size_t weight_bytes = matrix->weight ? entries * sizeof(float) : 0;
    network->strips = g_new(OwStrips, 1);
    *network->strips = (OwStrips){matrix->rows, count, g_new0(uint32_t, rows + 2), allocate(column_bytes),
                                  matrix->weight ? allocate(weight_bytes) : NULL};
    network->bytes += rows * sizeof(uint32_t) + column_bytes + weight_bytes;
    place_entries(matrix, network->strips);
}

static void free_strips(OwStrips *strips)
{
    g_free(strips->start);
    g_aligned_free(strips->column);
    g_aligned_free(strips->weight);
    g_free(strips);
}

static void clear_packed_network(void *data)
{
    OwPackedNetwork *network = data;
    g_free(network->slot_of);
    g_free(network->node_of);
    g_free(network->strength);
    ow_unref(network->matrix);
    g_clear_pointer(&network->strips, free_strips);
}

OwPackedNetwork *ow_packed_network_new(const OwSparse *network)
{
    uint32_t nodes = network->rows;
    OwPackedNetwork *packed = ow_refcounted_new(sizeof(OwPackedNetwork), clear_packed_network);
    *packed = (OwPackedNetwork){.nodes = nodes,
                                .slot_of = g_new(uint32_t, nodes + 1),
                                .node_of = ow_sequence(nodes),
                                .strength = g_new(float, nodes + 1)};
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
    packed->bytes = ow_sparse_bytes(matrix) + nodes * (2 * sizeof(uint32_t) + sizeof(float));
    cut_into_strips(packed);
    return packed;
}

static void clear_diffusion(void *data)
{
    OwDiffusion *diffusion = data;
    ow_unref(diffusion->network);
    g_free(diffusion->gain);
    g_free(diffusion->loss);
    g_free(diffusion->floor);
    ow_polynomial_clear(&diffusion->polynomial);
}

OwDiffusion *ow_diffusion_new(OwPackedNetwork *network, OwPolynomial polynomial)
{
    size_t slots = network->matrix->rows;
    OwDiffusion *diffusion = ow_refcounted_new(sizeof(OwDiffusion), clear_diffusion);
    *diffusion = (OwDiffusion){.network = ow_ref(network),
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
