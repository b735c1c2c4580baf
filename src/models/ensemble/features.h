/* What is known about some or all genes for one query: columns of numbers, each of one kind of evidence. */
#pragma once

#include "models/model.h"

typedef enum {
    OW_NO_EVIDENCE,
    /* A tumor's alterations */
    OW_BY_LINKS,
    OW_BY_FREQUENCY,
    OW_BY_SITE,
    OW_BY_PARTNERS,
    /* Both */
    OW_BY_LENGTH,
    /* Cancer genes */
    OW_BY_DEGREE,
    OW_BY_OWN_GENES,
    OW_BY_ALL_GENES,
    OW_BY_COHORT,
    OW_BY_OTHER_CANCERS,
    OW_BY_NEIGHBORS,
    OW_EVIDENCE_KINDS
} OwEvidence;

enum { OW_MOST_FEATURES = 32 };

typedef struct {
    uint32_t genes;
    unsigned count;
    OwEvidence kind[OW_MOST_FEATURES];
    const float *column[OW_MOST_FEATURES]; /* aligned, and padded to whole blocks of lanes */
    OwLanes *storage[OW_MOST_FEATURES];    /* of the columns that are its own */
} OwFeatures;

void ow_features_clear(OwFeatures *features);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwFeatures, ow_features_clear)

/* A new column. It is zeroed, unless the caller lowered `count` to use it again. */
float *ow_features_add(OwFeatures *features, OwEvidence kind);
/* Replaces the values of a column, which are above 0, by their logarithms. */
void ow_features_log(const OwFeatures *features, float *column);
/* Replaces each 0 by the mean of the other values. */
void ow_features_fill_gaps(const OwFeatures *features, float *column);
/* Adds the log length, if genes have one; those that lack it get the mean. Returns the column or NULL. */
float *ow_features_add_length(OwFeatures *features, const OwDataset *data);

/* The sum runs lane by lane, so every instruction set gives the same bits. */
OW_SIMD_DECLARE(double, ow_dot, (const OwLanes *a, const OwLanes *b, size_t blocks));
/* to += factor * from */
OW_SIMD_DECLARE(void, ow_add_scaled, (OwLanes * to, const OwLanes *from, float factor, size_t blocks));
OW_SIMD_DECLARE(void, ow_take_logs, (OwLanes * values, size_t blocks));
/* As ow_logistic_chance, of `bias` plus the weighted sum of the columns. */
OW_SIMD_DECLARE(void, ow_weigh_columns,
                (const OwFeatures *features, const float *weights, float bias, bool sharp, OwLanes *chances));
