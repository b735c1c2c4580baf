/* What a node's score is made of. */
#pragma once

#include "analysis/excerpt/strongest_paths.h"
#include "models/ranking.h"

typedef struct {
    OwShare share;
    /* Round one of trwr starts from all cancers and what is linked to them, so not only from the seeds. */
    bool of_other_cancers;
    const OwPath *path; /* from the seed; NULL if the term has no seed, or there is none */
} OwWhyTerm;

/* The seeds of one round that have no term of their own. */
typedef struct {
    const char *round;
    bool of_other_cancers; /* some of them are */
    size_t count;
    double amount;
} OwWhyRest;

typedef struct {
    double total;    /* the score, which the terms and the rests add up to */
    double evidence; /* the factor for the gene's own mutations that every amount includes; 1 if none */
    GArray *terms;   /* OwWhyTerm, the largest in size first */
    GArray *rests;   /* OwWhyRest */
    bool has_rounds, has_other_layers;
    GPtrArray *paths;
} OwWhy;

/* The `top` largest seeds, and every term that has no seed. Fails for a model that cannot tell. */
OwWhy *ow_why_new(const OwRun *run, const OwQuery *query, const OwRanking *ranking, OwMergedNode node,
                  size_t top, GError **error);
void ow_why_free(OwWhy *why);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwWhy, ow_why_free)
