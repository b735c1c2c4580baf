/* Every combination of some values of a model's parameters, and the evaluation of them all. */
#pragma once

#include "eval/evaluation.h"

enum { OW_MAX_SETTINGS = 10000 };

typedef struct {
    const OwParam *param;
    GArray *values; /* OwParams, of which only this parameter's slots count */
} OwGridAxis;

/* Start it as {0}. Settings are numbered with the last axis varying fastest. */
typedef struct {
    unsigned axis_count;
    OwGridAxis axes[OW_PARAM_SLOTS];
} OwGrid;

void ow_grid_clear(OwGrid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwGrid, ow_grid_clear)

/* `word` is KEY=VALUES, or KEY alone for the stops of its slider. VALUES are single values and ranges
 * FROM:TO[:STEP], separated by commas; by "/" for a parameter that is itself a list. */
bool ow_grid_add(OwGrid *grid, const OwModel *model, const char *word, GError **error);
size_t ow_grid_size(const OwGrid *grid);
/* `base` with the values of one setting. */
OwParams ow_grid_setting(const OwGrid *grid, size_t index, const OwParams *base);

/* The metrics of each setting, over all cases; cached. Free with g_free. */
OwMetrics *ow_grid_evaluate(const OwGrid *grid, const OwRun *run, const OwProtocol *protocol, GError **error);
