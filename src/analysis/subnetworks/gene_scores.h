/* What a search for subnetworks starts from: one z per gene, from a group of tumors or from a table. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"
#include "io/formats/genes/gene_list.h"

/* Which end of a signed score is of interest. */
typedef enum { OW_TAIL_AUTOMATIC, OW_TAIL_UP, OW_TAIL_DOWN, OW_TAIL_BOTH } OwTail;

/* What became of the values that were given. */
typedef enum {
    OW_AS_Z,            /* they were p-values or z-scores */
    OW_RANKED_SCORES,   /* they were neither, so only their order counts */
    OW_RANKED_AS_DENSE, /* so many genes stand out that only their order tells them apart */
} OwScoreUse;

/* Each array has a value for each gene of the dataset. */
typedef struct {
    uint32_t count;
    /* About standard normal where nothing is altered. NAN for a gene that was not measured, and minus
     * infinity for one that was, but cannot be a member: too few patients have it altered. */
    float *z;
    int8_t *sign;       /* 1 for up, -1 for down, 0 if unknown; NULL if no gene has one */
    uint32_t *patients; /* NULL for a table */
    bool *is_driver;    /* NULL for a table: more likely than not */
    OwScoreUse use;
    bool untested; /* `drivers` has no p for these tumors */
    /* These describe a table. */
    OwTail tail;                /* automatic if its values have one end only */
    bool hits_only;             /* it lists hits alone, so the network's other genes count as measured */
    uint32_t unknown, repeated; /* rows whose name is no gene's, or that of an earlier row's gene */
} OwGeneScores;

/* From the evidence of `drivers`, which no network has entered. NULL if cancelled. */
OwGeneScores *ow_gene_scores_of_group(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
/* A gene with several rows gets the strongest. The automatic tail is the one that stands out, or both. */
OwGeneScores *ow_gene_scores_of_table(const OwScene *scene, const OwGeneList *table, OwTail tail);
/* With no gene measured yet. */
OwGeneScores *ow_gene_scores_new(uint32_t count);
void ow_gene_scores_free(OwGeneScores *scores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGeneScores, ow_gene_scores_free)
