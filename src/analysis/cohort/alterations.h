/* What a group of tumors has altered, and what passengers alone would give: a tumor's alterations fall on the
 * cohort's genes at random, mutations in proportion to protein length. */
#pragma once

#include "data/cohort/grouping.h"
#include "data/scene.h"

enum { OW_LEAST_TUMORS = 5 };

typedef struct {
    double *share;            /* per gene: its part of all passengers; 0 for one that the cohort never has */
    double *length;           /* per gene; NAN where it is not loaded */
    double *rate;             /* per sample: it has a gene with the chance 1 - exp(-rate * share) */
    double mutated;           /* the part of the cohort's links that are mutations */
    uint32_t genes, measured; /* altered in the cohort, and those of them with a length */
} OwBackground;

/* Remembered. Fails if there is no cohort. */
OwBackground *ow_background_new(const OwScene *scene, GError **error);
void ow_background_unref(OwBackground *background);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwBackground, ow_background_unref)
/* Says what missing lengths cost, and how to get them. */
void ow_background_tell(const OwBackground *background, OwJob *job);

/* Tumors with at least one alteration. Each weighs min(1, median burden / its burden), so that a few
 * hypermutated ones cannot outvote the rest. */
typedef struct {
    uint32_t count;
    uint32_t *samples; /* by rising burden */
    float *weights;
    uint32_t *hits;   /* per gene: the tumors that have it altered */
    double *weighted; /* per gene: their weights */
    double load;      /* the sum of that over the genes */
} OwTumors;

/* `chosen` has a flag for each sample. */
OwTumors ow_tumors_of(const OwScene *scene, const bool *chosen);
void ow_tumors_clear(OwTumors *tumors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwTumors, ow_tumors_clear)

/* Flags the samples of a site, or with NULL all samples; free with g_free. */
bool *ow_samples_at(const OwScene *scene, const char *site, GError **error);
/* Fails for a group that is too small to say anything. `name` is NULL for the cohort. */
bool ow_enough_tumors(uint32_t count, const char *name, GError **error);

/* How many of the tumors passengers would hit in a gene, or in a set of genes, with this share. */
double ow_expected_tumors(const OwBackground *background, const OwTumors *tumors, double share);
/* Genes by tumors, each tumor at its place in `samples`. */
OwSparse *ow_carriers(const OwScene *scene, const OwTumors *tumors);
