/* Connected sets of genes that are more altered than chance would make them. See docs/subnetworks.md. */
#pragma once

#include "analysis/subnetworks/gene_scores.h"

/* A subnetwork is significant up to this family-wise p, and a candidate above it. */
#define OW_SUBNETWORK_P 0.05

enum { OW_SUBNETWORK_SHUFFLES = 1000 };

typedef struct {
    uint32_t size;
    uint32_t *genes; /* the highest z first */
    double score;    /* the number of its genes that are expected to be truly altered */
    /* A large connected component is split into subnetworks, which share its number and its p. */
    uint32_t component;
    double p;     /* family-wise; NAN without shuffles */
    uint32_t set; /* the node of OW_GENE_SET that names it, or OW_NONE if none fits */
} OwSubnetwork;

typedef struct {
    OwGeneScores *scores;
    uint32_t count, significant_count;
    OwSubnetwork
        *items; /* the best first; neither the number nor the seed of the shuffles changes the order */
    size_t shuffles;
    uint32_t measured_count; /* the genes that have both a score and an edge */
} OwSubnetworks;

/* Cached per scene. It fails if there is no network, or no gene of it has a score. */
OwSubnetworks *ow_subnetworks_of(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                 uint64_t seed, OwJob *job, GError **error);
void ow_subnetworks_unref(OwSubnetworks *subnetworks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSubnetworks, ow_subnetworks_unref)

/* Its genes' names between commas, as a group of tumors is written; free with g_free. */
char *ow_subnetwork_genes_text(const OwDataset *data, const OwSubnetwork *subnetwork);
/* The patients who have any of its genes altered. `carriers` is genes by patients. */
uint32_t ow_subnetwork_patients(const OwSubnetwork *subnetwork, const OwSparse *carriers);
