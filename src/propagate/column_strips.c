#include "propagate/column_strips.h"

#include "base/parallel.h"
#include "base/simd.h"

/* With fewer entries of a row in a strip, starting and ending the rows costs more than the cache saves. */
enum { LEAST_ENTRIES_PER_ROW = 64, ROWS_PER_TASK = 256 };

typedef struct {
    const OwSparse *matrix;
    OwStrips *strips;
} Cutting;

static void count_entries(size_t task, G_GNUC_UNUSED unsigned worker, void *context)
{
    const OwSparse *matrix = ((const Cutting *)context)->matrix;
    uint32_t *counts = ((const Cutting *)context)->strips->start + 1;
    for (size_t row = task * ROWS_PER_TASK; row < MIN(matrix->rows, (task + 1) * ROWS_PER_TASK); row++)
        for (uint32_t entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++)
            counts[(size_t)(matrix->column[entry] / OW_STRIP_WIDTH) * matrix->rows + row]++;
}

static void place_entries(size_t task, G_GNUC_UNUSED unsigned worker, void *context)
{
    const OwSparse *matrix = ((const Cutting *)context)->matrix;
    const OwStrips *strips = ((const Cutting *)context)->strips;
    g_autofree uint32_t *next = g_new(uint32_t, strips->count);
    for (size_t row = task * ROWS_PER_TASK; row < MIN(matrix->rows, (task + 1) * ROWS_PER_TASK); row++) {
        for (size_t strip = 0; strip < strips->count; strip++)
            next[strip] = strips->start[strip * strips->rows + row];
        for (uint32_t entry = matrix->start[row], end = matrix->start[row + 1]; entry < end; entry++) {
            uint32_t place = next[matrix->column[entry] / OW_STRIP_WIDTH]++;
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
                         g_new0(uint32_t, rows + 1),
                         allocate(entries * sizeof(uint16_t)),
                         matrix->weight ? allocate(entries * sizeof(float)) : NULL,
                         rows * sizeof(uint32_t) +
                             entries * (sizeof(uint16_t) + (matrix->weight ? sizeof(float) : 0))};
    Cutting cutting = {matrix, strips};
    size_t tasks = (matrix->rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    ow_parallel_for(tasks, count_entries, &cutting, NULL, NULL, NULL);
    for (size_t row = 0; row < rows; row++)
        strips->start[row + 1] += strips->start[row];
    ow_parallel_for(tasks, place_entries, &cutting, NULL, NULL, NULL);
    return strips;
}

void ow_strips_free(OwStrips *strips)
{
    g_free(strips->start);
    g_aligned_free(strips->column);
    g_aligned_free(strips->weight);
    g_free(strips);
}
