/* What `subtypes` clusters. A tumor has too few drivers to be compared with another gene by gene, so its
 * profile is what tumors like it have: the mean over many fits of latent classes. See docs/cohorts.md. */
#pragma once

#include "analysis/subtypes/latent_classes.h"
#include "data/cohort/group.h"
#include "data/scene.h"

/* A profile has a value for each gene, 0 for each place that is left, and last one for the burden. */
enum { OW_PROFILE_WIDTH = OW_PROFILE_GENES + 1, OW_LEAST_PROFILED = 20 };

/* Burden tells tumors apart only as it nears hypermutation: about 10 mutations a megabase, or this many
 * genes. */
#define OW_HYPERMUTATED 300.0

typedef struct {
    OwGroup *group; /* those of the given group in whom the burden was measured */
    uint32_t gene_count;
    uint32_t genes[OW_PROFILE_GENES];         /* the most in excess of passengers first */
    double passenger_rates[OW_PROFILE_GENES]; /* per gene of a tumor's burden */
    double *burdens;
    OwObservations seen;
    float *values; /* patients by OW_PROFILE_WIDTH */
} OwTumorProfiles;

/* Fails for too few patients or recurrent genes, or if cancelled. */
OwTumorProfiles *ow_tumor_profiles_new(const OwScene *scene, const OwGroup *group, uint64_t seed, OwJob *job,
                                       GError **error);
void ow_tumor_profiles_free(OwTumorProfiles *profiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTumorProfiles, ow_tumor_profiles_free)

/* The profiles that `count` of the patients would have without the others, from fewer fits; free with g_free.
 */
float *ow_tumor_profiles_refit(const OwTumorProfiles *profiles, const uint32_t *patients, uint32_t count,
                               OwRandom *random);

/* That a passenger alters the gene in this place of `genes`. */
double ow_passenger_chance(const OwTumorProfiles *profiles, uint32_t patient, uint32_t place);
