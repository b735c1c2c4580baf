/* The connected components of the genes that are believed to be altered, for real and for shuffled scores. */
#pragma once

#include "analysis/subnetworks/beliefs.h"
#include "graph/graph.h"

typedef struct {
    uint32_t *genes; /* per node of the graph */
    double *scores;  /* each gene's part of the score */
    OwGraph graph;   /* with the belief network's weights */
} OwComponent;

/* Those (OwComponent) whose score is above 0; a gene that stands alone scores 0. `z` has a
 * value for each gene of the dataset. */
GArray *ow_components_of(const OwBeliefNetwork *network, const float *z);

/* The best component's score in each of so many shuffles of z among measured genes of like degree; free with
 * g_free. NULL if cancelled or out of memory. */
double *ow_shuffled_best_scores(const OwBeliefNetwork *network, const float *z, size_t count, uint64_t seed,
                                OwJob *job, GError **error);
