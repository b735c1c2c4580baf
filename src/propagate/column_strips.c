#include "propagate/column_strips.h"

#include "base/simd.h"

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

OwStrips *ow_strips_new(const OwSparse *matrix)
{
    uint32_t count = (matrix->columns + OW_STRIP_WIDTH - 1) / OW_STRIP_WIDTH;
    size_t rows = (size_t)count * matrix->rows;
    size_t entries = ow_sparse_entries(matrix);
    if (count < 2 || entries < rows * LEAST_ENTRIES_PER_ROW)
        return NULL;
    OwStrips *strips = g_new(OwStrips, 1);
    *strips = (OwStrips){matrix->rows,
                         count,
                         g_new0(uint32_t, rows + 2),
                         allocate(entries * sizeof(uint16_t)),
                         matrix->weight ? allocate(entries * sizeof(float)) : NULL,
                         rows * sizeof(uint32_t) +
                             entries * (sizeof(uint16_t) + (matrix->weight ? sizeof(float) : 0))};
    place_entries(matrix, strips);
    return strips;
}

void ow_strips_free(OwStrips *strips)
{
    g_free(strips->start);
    g_aligned_free(strips->column);
    g_aligned_free(strips->weight);
    g_free(strips);
}
