/* Co-alteration: a ridge regression of each gene on the others, all from one inverse (EASE; Steck 2019). */
#pragma once

#include "models/ensemble/features.h"

/* Some genes of a tumor; `weights` NULL means all 1. */
typedef struct {
    uint32_t count;
    const uint32_t *genes;
    const float *weights;
} OwAltered;

static inline OwAltered ow_altered_in(const OwSparse *rows, uint32_t row)
{
    return (OwAltered){ow_sparse_degree(rows, row), rows->column + rows->start[row], NULL};
}

static inline float ow_altered_weight(const OwAltered *altered, uint32_t i)
{
    return altered->weights ? altered->weights[i] : 1;
}

enum { OW_LEAST_POOL = 10 };

/* The patients of a site, or of the whole cohort. */
typedef struct {
    uint32_t patients, links;
    float *carriers; /* per gene */
    /* The panel: the most often altered genes, which alone are regressed. It may be empty. */
    uint32_t size;
    uint32_t *panel, *place;
    float *inverse; /* of the penalised Gram matrix of the panel and, last, a constant */
} OwPool;

/* From the listed rows of a patient-gene matrix. The panel is chosen by their links in `shown`.
 * After a cancel it can only be cleared. */
void ow_pool_fit(OwPool *pool, const OwSparse *rows, const OwSparse *shown, const uint32_t *members,
                 uint32_t count, uint32_t largest_panel, const OwJob *job);
void ow_pool_clear(OwPool *pool);
size_t ow_pool_bytes(const OwPool *pool, uint32_t genes);

/* Adds how far the tumor's other genes move each gene's chance. `own` is the tumor's row in the pool, or
 * empty; the result is that of a fit without it. `carriers` are the pool's, without it too. */
void ow_pool_add_partners(const OwPool *pool, const OwAltered *tumor, const OwAltered *own,
                          const float *carriers, OwEvidence kind, OwFeatures *features);
