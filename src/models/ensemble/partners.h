/* Co-alteration: a ridge regression of each gene on the others, all from one inverse (EASE; Steck 2019).
 * A cohort is taken to lack one part in OW_LINK_PARTS of its links. So a first regression fills in the
 * chances of those, and the one that is kept learns from the filled rows. */
#pragma once

#include "models/ensemble/features.h"

enum { OW_LINK_PARTS = 10, OW_LEAST_POOL = 10 };

/* Some genes of a tumor; `weights` NULL means all 1. */
typedef struct {
    uint32_t count;
    const uint32_t *genes;
    const float *weights;
} OwAltered;

static inline OwAltered ow_altered_in(const OwSparse *rows, uint32_t row)
{
    return (OwAltered){ow_sparse_degree(rows, row), rows->column + rows->start[row],
                       rows->weight ? rows->weight + rows->start[row] : NULL};
}

static inline float ow_altered_weight(const OwAltered *altered, uint32_t i)
{
    return altered->weights ? altered->weights[i] : 1;
}

/* The patients of a site, or of the whole cohort. */
typedef struct {
    uint32_t patients, links;
    uint32_t *members; /* their rows, ascending */
    double *trust;     /* per member: its weight in the regressions */
    float *carriers;   /* per gene */
    /* The panel: the most often altered genes, which alone are regressed. It may be empty. */
    uint32_t size;
    uint32_t *panel, *place;
    OwSparse *filled; /* members by genes of the panel */
    float *inverse;   /* of the penalised Gram matrix of the panel and, last, a constant */
} OwPool;

/* From the listed rows of a patient-gene matrix. Only their links in `shown` choose the panel and teach the
 * first regression. After a cancel it can only be cleared. */
void ow_pool_fit(OwPool *pool, const OwSparse *rows, const OwSparse *shown, const uint32_t *members,
                 uint32_t count, uint32_t largest_panel, const OwJob *job);
void ow_pool_clear(OwPool *pool);
size_t ow_pool_bytes(const OwPool *pool, uint32_t genes);

/* A pool without a tumor's patient. */
typedef struct {
    const OwPool *pool;
    uint32_t member; /* the patient's place in the pool, or OW_NONE */
    OwAltered own;   /* its links there */
    float patients, links;
    float *carriers;
} OwRest;

/* `rest->carriers` becomes a column of the features' genes, which include the patient's own. */
void ow_pool_leave_out(OwRest *rest, const OwPool *pool, const OwSparse *rows, uint32_t row,
                       const OwFeatures *features);

/* Adds how far the tumor's other genes move each gene's chance, by a regression without its patient. */
void ow_pool_add_partners(const OwRest *rest, const OwAltered *tumor, OwEvidence kind, OwFeatures *features);
