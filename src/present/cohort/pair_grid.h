/* A triangle of all pairs of some genes, coloured by how surely they exclude each other or go together. */
#pragma once

#include "analysis/cohort/exclusivity.h"
#include "present/plot.h"

typedef struct {
    GPtrArray *names; /* of the genes */
    GArray *pairs;    /* OwGenePair */
} OwPairGrid;

void ow_pair_grid_free(OwPairGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPairGrid, ow_pair_grid_free)

/* For a plot whose data is an OwPairGrid. */
extern const OwPainter ow_pair_grid_painter;
