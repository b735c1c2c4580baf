/* The main ways in which tumors differ in the genes that they alter, by correspondence analysis. Mutational
 * processes favour genes by their expression, replication time and base content, so these axes stand in for
 * facts that no file gives. */
#pragma once

#include "base/simd.h"
#include "base/sparse.h"

enum { OW_AXES = 4 };
/* A gene's place on an axis is its sum over this many carriers more than it has. */
enum { OW_AXIS_PRIOR = 30 };

/* Lanes 1 to OW_AXES are the axes. All are 0 for a cohort with fewer tumors or genes than lanes. */
typedef struct {
    OwLanes *tumors; /* their places, with mean 0 and variance 1 over the links */
    OwLanes *genes;  /* the sum of the places of each gene's tumors */
} OwAxes;

OwAxes ow_axes_of(const OwSparse *cohort, const OwSparse *by_gene);
void ow_axes_clear(OwAxes *axes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwAxes, ow_axes_clear)
