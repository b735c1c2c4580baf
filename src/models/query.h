/* What a model is asked: where to start, and for a cancer's evaluation what to leave out. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

typedef enum {
    OW_NO_SEEDS = 0,
    OW_FROM_SAMPLE = 1 << 0,
    OW_FROM_SITE = 1 << 1,
    OW_FROM_LIST = 1 << 2,
    OW_FROM_CANCER = 1 << 3,
    OW_FROM_TUMORS = OW_FROM_SAMPLE | OW_FROM_SITE | OW_FROM_LIST,
} OwSeedKind;

typedef enum { OW_HOLD_NOTHING, OW_HOLD_GENE, OW_HOLD_LINK } OwHold;

typedef struct {
    unsigned layer; /* OW_GENE, but for a list in a project with layers of its own */
    uint32_t node;
    float weight;
} OwSeed;

typedef struct {
    float carriers; /* patients with a mutation that counts; NAN if none was assayed */
    float expected; /* carriers, if the gene were a passenger */
    float p;        /* that passengers would give such mutations; no prior enters it; NAN if untested */
} OwGeneEvidence;

/* What the mutations of a group of tumors say of each gene. Immutable and reference-counted. */
typedef struct {
    OwCacheKey key; /* of its content */
    uint32_t gene_count;
    OwGeneEvidence of[];
} OwCohortEvidence;

typedef struct {
    OwSeedKind kind;
    /* The sample, the cancer, or the site's index in ow_grouping_new(data, "site"). OW_NONE for a list, and
     * for a group of tumors that is no site. */
    uint32_t subject;
    const char *group; /* OW_FROM_SITE: as ow_group_new takes it; interned */
    /* The sample's or cancer's genes, the site's shares, or the list. Models start from these, not from
     * the subject's links, so a null model may redraw them. A held-out gene is not among them. */
    OwSeed *seeds;
    uint32_t seed_count;
    bool by_drivers;            /* a tumor's or a site's seeds weigh by their chance of being drivers */
    OwCohortEvidence *evidence; /* optional, and a reference of its own; see adjustments.h */
    /* The model must act as if the scene lacked this gene's link to the subject, or all its cancer links. */
    OwHold hold;
    uint32_t held_gene;
} OwQuery;

/* An empty array of OwQuery, which frees the seeds of those added to it. */
GArray *ow_queries_new(void);
/* For queries that took a test of drivers to make. The first gives a new reference, or NULL. */
GArray *ow_queries_from_cache(const OwScene *scene, OwCacheKey key);
void ow_queries_to_cache(const OwScene *scene, OwCacheKey key, GArray *queries);
OwQuery ow_query_copy(const OwQuery *query);
void ow_query_clear(OwQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwQuery, ow_query_clear)

/* A sample or a cancer, seeded with its genes in the scene. */
OwQuery ow_query_for_subject(const OwScene *scene, OwTask task, uint32_t subject);
OwQuery ow_query_holding(const OwScene *scene, uint32_t cancer, uint32_t gene, OwHold hold);
/* Any group of tumors that `site` names. A gene weighs the share of its patients that have it altered. */
bool ow_query_for_site(const OwScene *scene, const char *site, OwQuery *query, GError **error);

/* The query's seeds (OwSeed), followed for a cancer by its miRNAs and lncRNAs. */
GArray *ow_query_all_seeds(const OwScene *scene, const OwQuery *query);
double ow_query_total_weight(const OwQuery *query);
/* For qsort: the heaviest seed first, and equal ones by layer and node. */
int ow_compare_seed_weights(const void *first, const void *second);

static inline bool ow_query_holds(const OwQuery *query, uint32_t cancer, uint32_t gene)
{
    return query->hold && gene == query->held_gene &&
           (query->hold == OW_HOLD_GENE || cancer == query->subject);
}

/* The held-out gene if no cancer is left to it, else OW_NONE. */
uint32_t ow_query_lost_gene(const OwScene *scene, const OwQuery *query);
/* Sets the layer and node of a named seed: a gene, or else a node of a project's own layers. */
bool ow_find_seed(const OwDataset *data, const char *name, OwSeed *seed, GError **error);
void ow_key_add_queries(OwCacheKey *key, const OwQuery *queries, size_t count);
