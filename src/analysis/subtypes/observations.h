/* All that `subtypes` knows of a group's tumors: their burdens, and which of the leading genes are altered.
 * See docs/subtypes.md. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

enum {
    OW_PROFILE_GENES = 40,  /* more than drive one kind of cancer often, and within a word of bits */
    OW_LEAST_PROFILED = 20, /* two subtypes of ten */
    OW_MOST_FITTED = 2000,  /* more tumors than this barely move a fit, so the others are only placed */
};

/* Burden tells tumors apart only as it nears hypermutation: about 10 mutations a megabase, or this many in an
 * exome. */
#define OW_HYPERMUTATED 300.0F

typedef struct {
    uint64_t altered, unassayed; /* a bit for each place in `genes` */
    float burden, log_burden;
    uint32_t patient;
} OwTumor;

typedef struct {
    OwGroup *group; /* those of the given group in whom the burden was measured */
    uint32_t gene_count;
    uint32_t genes[OW_PROFILE_GENES];       /* those that drive the most patients first */
    float passenger_odds[OW_PROFILE_GENES]; /* for each mutation of a tumor's burden */
    float rates[OW_PROFILE_GENES];          /* at which each gene drives, over all patients */
    uint64_t only_mutated;                  /* a bit for each gene that is seldom altered in another way */
    /* One per patient, ordered by what they hold, so that no random draw depends on a name. */
    uint32_t count;
    OwTumor *tumors;
    uint32_t *tumor_of; /* per patient */
    /* Up to OW_MOST_FITTED of them, at even steps. */
    uint32_t fitted_count;
    OwTumor *fitted;
} OwObservations;

/* Fails for too few patients or recurrent genes, or if cancelled. */
OwObservations *ow_observations_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
void ow_observations_free(OwObservations *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwObservations, ow_observations_free)

/* That a passenger alters the gene in this place. The floor keeps products of its inverse within a float. */
static inline float ow_passenger_chance(const OwObservations *seen, const OwTumor *tumor, unsigned place)
{
    const float least_odds = 1e-4F;
    float odds = MAX(seen->passenger_odds[place] * tumor->burden, least_odds);
    return odds / (1 + odds);
}

static inline bool ow_has_place(uint64_t places, unsigned place)
{
    return places >> place & 1;
}
