/* Connected sets of genes that are more altered, or more exclusive, than chance would make them. See
 * docs/subnetworks.md. The folder reads in this order: gene_scores, beliefs, components and this. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "analysis/excerpt/set_name.h"
#include "analysis/subnetworks/gene_scores.h"

/* A subnetwork is significant up to this family-wise p, and a candidate above it. */
#define OW_SUBNETWORK_P 0.05

/* They give a p of 0.05 to about 0.007. */
enum { OW_SUBNETWORK_SHUFFLES = 1000 };

typedef struct {
    uint32_t size;
    uint32_t *genes; /* the highest z first */
    OwSetName name;
    double score; /* the sum over its genes of evidence times closeness to the others */
    /* All three are of its own genes, and corrected for all subnetworks and for both kinds of evidence. */
    double p;           /* the smaller of the next two */
    double p_network;   /* that shuffled evidence scores as high */
    double p_exclusive; /* that independent genes cover as many patients; NAN for a table of scores */
    uint32_t patients;  /* who have any of its genes altered */
    /* OwSubnetwork: if its communities are significant only together, those; else empty. */
    GPtrArray *parts;
} OwSubnetwork;

typedef struct {
    OwGeneScores *scores;
    GPtrArray *rows; /* OwSubnetwork: the best first, and no gene in two */
    uint32_t significant_count;
    size_t shuffles;
    uint32_t measured_count; /* the genes that have an edge and a score */
    float least_weight;      /* of the edges that were used; 0 if all were */
} OwSubnetworks;

/* Takes over `scores`; `group` is the one that gave them, or NULL. The usual shuffles decide the rows and
 * their order, so that a row's number always means the same genes; other shuffles only give other estimates
 * of each p. Cached per scene. It fails if no gene of the network has a score. */
OwSubnetworks *ow_subnetworks_of(const OwScene *scene, OwGeneScores *scores, const OwGroup *group,
                                 size_t shuffles, uint64_t seed, OwJob *job, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSubnetworks, ow_unref)

static inline bool ow_subnetwork_is_significant(const OwSubnetwork *subnetwork)
{
    return subnetwork->p <= OW_SUBNETWORK_P;
}

/* The names of its first `most` genes and the number of the others, as in "A, B and 3 more". */
char *ow_subnetwork_leading_genes(const OwDataset *data, const OwSubnetwork *subnetwork, uint32_t most);
/* These subnetworks' genes, in their order, with z as the score. It is not laid out. */
OwExcerpt *ow_subnetworks_as_excerpt(const OwScene *scene, const OwGeneScores *scores,
                                     const OwSubnetwork *const *subnetworks, size_t count);
