/* What is known about every gene for one query: columns of numbers, each of one kind of evidence. */
#pragma once

#include "models/model.h"

typedef enum {
    OW_NO_EVIDENCE,
    /* Tumors */
    OW_BY_BURDEN,
    OW_BY_FREQUENCY,
    OW_BY_SITE,
    OW_BY_SIMILAR_TUMORS,
    OW_BY_SPECTRUM,
    OW_BY_PARTNERS,
    OW_BY_SITE_PARTNERS,
    OW_BY_HEAT,
    OW_BY_LENGTH,
    /* Both */
    OW_BY_DEGREE,
    /* Cancers */
    OW_BY_OWN_GENES,
    OW_BY_ALL_GENES,
    OW_BY_COMPLEXES,
    OW_BY_LAYERS,
    OW_BY_COHORT,
    OW_BY_OTHER_CANCERS,
    OW_EVIDENCE_KINDS
} OwEvidence;

enum { OW_MOST_FEATURES = 48 };

typedef struct {
    uint32_t genes;
    const uint32_t *chosen; /* optional: those genes, ascending, where they are not all */
    uint32_t capacity;      /* of each column, if it may have to hold more genes later */
    unsigned count;
    OwEvidence kind[OW_MOST_FEATURES];
    const float *column[OW_MOST_FEATURES]; /* aligned, and padded to whole blocks of lanes */
    OwLanes *storage[OW_MOST_FEATURES];    /* kept from one query to the next */
} OwFeatures;

void ow_features_clear(OwFeatures *features);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwFeatures, ow_features_clear)

/* Called once per query, from several workers at once. It may add columns. */
typedef void (*OwFeatureSink)(size_t query, OwFeatures *features, void *context, unsigned worker);

/* A new column for the caller to fill. */
float *ow_features_add(OwFeatures *features, OwEvidence kind);
float *ow_features_add_constant(OwFeatures *features, OwEvidence kind, float value);
/* A gene's place in the columns, or OW_NONE. */
uint32_t ow_features_place(const OwFeatures *features, uint32_t gene);
/* Fills a column from the values of all genes. */
float *ow_features_gather(const OwFeatures *features, float *column, const float *values);
/* Appends the columns of `shared`, which are of all genes. */
void ow_features_borrow(OwFeatures *features, const OwFeatures *shared);
/* Replaces the values of a column, which are above 0, by their logarithms. */
void ow_features_log(const OwFeatures *features, float *column);
/* Turns amounts into log(1 + amount / mean), so that they compare between queries. */
void ow_features_compress(const OwFeatures *features, float *column);
/* Replaces each 0 by the mean of the other values. */
void ow_features_fill_gaps(const OwFeatures *features, float *column);
/* Adds log(1 + the number of entries in each gene's row), unless `links` is NULL. */
void ow_features_add_degree(OwFeatures *features, OwEvidence kind, const OwSparse *links);

/* Adds the log length, if genes have one; those that lack it get the mean. */
void ow_features_add_length(OwFeatures *features, const OwDataset *data);

OW_SIMD_DECLARE(void, ow_take_logs, (OwLanes * values, size_t blocks));
/* As ow_logistic_chance, of `bias` plus the weighted sum of the columns. */
OW_SIMD_DECLARE(void, ow_weigh_columns,
                (const OwFeatures *features, const float *weights, float bias, float sharpness,
                 OwLanes *chances));
