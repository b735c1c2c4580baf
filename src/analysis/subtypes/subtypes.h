/* A group's patients, divided by their profiles into subtypes that survive resampling. */
#pragma once

#include "analysis/subtypes/k_means.h"

/* A subtype is stable from here on (Hennig 2007). */
#define OW_STABLE 0.75

/* Mutations seldom tell more groups apart, and a figure has no more colours. */
enum { OW_MOST_CHOSEN_SUBTYPES = 8 };

typedef struct {
    uint32_t gene;
    float share; /* of the subtype's assayed patients, those who have it altered */
} OwSubtypeGene;

typedef struct {
    uint32_t patients;
    double stability; /* its mean Jaccard index with the best match in a resampled cohort */
    double median_burden;
    double burden_only; /* the share of the variance of belonging to it that burden explains */
    /* OwSubtypeGene: those that drive it far more often, and far less often, than the others; by the gap. */
    GArray *genes, *lacks;
    bool marked; /* most of its patients have one and the same of `genes`; else it is a remainder */
} OwSubtype;

typedef struct {
    OwObservations *seen; /* their group numbers the patients */
    unsigned k;           /* asking for it, with this seed, gives them again */
    uint64_t seed;
    unsigned count;                       /* 1 if k was left open and there are no stable subtypes */
    OwSubtype subtypes[OW_MOST_CLUSTERS]; /* the largest first */
    uint8_t *subtype_of;                  /* per patient */
    float *stability_of;                  /* per patient: the share of resamples in which they stay; or NAN */
    double burden_only;                   /* over all subtypes */
    bool genes_related;                   /* two of the leading genes are, beyond burden */
    bool stable;                          /* that, and every subtype is stable */
} OwSubtypes;

/* With `k` 0 it takes the most subtypes that are all stable and distinct. Cached per scene, and immutable. */
OwSubtypes *ow_subtypes_of(const OwScene *scene, const OwGroup *group, unsigned k, uint64_t seed, OwJob *job,
                           GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSubtypes, ow_unref)

/* Whether each of the k clusters differs from each other one, and from all others together: in a gene, beyond
 * what its burden explains, or by hypermutation. Else long genes that the passenger model underrates would
 * make a subtype of the most mutated tumors. `clusters` has one per fitted tumor. */
bool ow_differ_beyond_burden(const OwObservations *seen, const uint8_t *clusters, unsigned k);

/* Given who is in which subtype, sets their genes and all figures of burden. */
void ow_describe_subtypes(OwSubtypes *found);
