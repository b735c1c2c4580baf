/* The connected components of the genes that are believed to be altered, for real and for shuffled scores. */
#pragma once

#include "analysis/subnetworks/beliefs.h"

typedef struct {
    uint32_t count;
    double *scores;      /* per component */
    uint32_t *component; /* per slot; OW_NONE for a gene that is in none */
    float *beliefs;      /* per slot */
} OwComponents;

/* `z` has a value for each gene of the dataset. A gene that stands alone is no component. */
OwComponents ow_components_of(const OwBeliefNetwork *network, const float *z);
void ow_components_clear(OwComponents *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwComponents, ow_components_clear)

/* The best component's score in each of so many shuffles of z among measured genes of like degree; free with
 * g_free. NULL if cancelled or out of memory. */
double *ow_shuffled_best_scores(const OwBeliefNetwork *network, const float *z, size_t count, uint64_t seed,
                                OwJob *job, GError **error);
