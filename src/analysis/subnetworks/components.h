/* The genes that are believed to be altered, and how their connected sets score, for real and for shuffled
 * evidence. */
#pragma once

#include "analysis/subnetworks/beliefs.h"
#include "graph/graph.h"

/* The arrays are per node of the graph. */
typedef struct {
    OwGraph graph; /* with the belief network's weights */
    uint32_t *genes;
    float *beliefs, *ratios;
} OwBelievedGenes;

/* `z` has a value for each gene of the dataset. */
OwBelievedGenes ow_believed_genes(const OwBeliefNetwork *network, const float *z);
void ow_believed_genes_clear(OwBelievedGenes *believed);

/* The score of one group of the nodes. It owes nothing to the others, and is 0 for a lone gene. */
double ow_score_group(const OwBelievedGenes *believed, const uint32_t *groups, uint32_t group);

/* The best component's score in each of so many shuffles of z among measured genes of like degree; free with
 * g_free. NULL if cancelled or out of memory. */
double *ow_shuffled_best_scores(const OwBeliefNetwork *network, const float *z, size_t count, uint64_t seed,
                                OwJob *job, GError **error);
