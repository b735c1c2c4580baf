/* Connected sets of genes that are more altered than chance would make them. See docs/subnetworks.md. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "analysis/subnetworks/gene_scores.h"

/* A subnetwork is significant up to this family-wise p, and a candidate above it. */
#define OW_SUBNETWORK_P 0.05

enum { OW_SUBNETWORK_SHUFFLES = 1000 };

typedef struct {
    uint32_t size;
    uint32_t *genes; /* the highest z first */
    double score;    /* the sum over its genes of evidence times closeness to the others */
    /* A large connected component is split into subnetworks, which share its number and its p. */
    uint32_t component;
    double p;       /* family-wise; NAN without shuffles */
    double p_alone; /* of its own score, as if the rest of its component added nothing */
    uint32_t set;   /* the node of OW_GENE_SET that names it, or OW_NONE if none fits */
} OwSubnetwork;

typedef struct {
    OwGeneScores *scores;
    uint32_t count, significant_count;
    OwSubnetwork
        *items; /* the best first; neither the number nor the seed of the shuffles changes the order */
    size_t shuffles;
    uint32_t network_count, measured_count; /* the genes that have an edge, and a score too */
    float least_weight;                     /* of the edges that were used; 0 if all were */
} OwSubnetworks;

/* Cached per scene. It fails if no gene of the network has a score. */
OwSubnetworks *ow_subnetworks_of(const OwScene *scene, const OwGeneScores *scores, size_t shuffles,
                                 uint64_t seed, OwJob *job, GError **error);
void ow_subnetworks_unref(OwSubnetworks *subnetworks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSubnetworks, ow_subnetworks_unref)

/* Its genes' names between commas, as a group of tumors is written; free with g_free. */
char *ow_subnetwork_genes_text(const OwDataset *data, const OwSubnetwork *subnetwork);
/* Some subnetworks' genes, in their order, with z as the score. It is not laid out. */
OwExcerpt *ow_subnetworks_as_excerpt(const OwScene *scene, const OwSubnetworks *subnetworks, uint32_t first,
                                     uint32_t count);

typedef struct {
    uint32_t patients;  /* who have any of its genes altered */
    double exclusive_p; /* that they are more than chance would give; see ow_test_exclusivity */
    bool exclusive;
} OwSubnetworkTumors;

/* For each subnetwork; free with g_free. */
OwSubnetworkTumors *ow_subnetwork_tumors(const OwSubnetworks *subnetworks, const OwGroup *group);
