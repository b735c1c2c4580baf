/* The table of models. A model is a row with a `score` function; that is enough for ranking, prediction,
 * permutation and evaluation. The other functions are short cuts or extras. */
#pragma once

#include "base/parallel.h"
#include "base/simd.h"
#include "models/params.h"
#include "models/query.h"

typedef struct OwModel OwModel;
typedef struct OwDiffusion OwDiffusion;

/* A model with its settings, on a scene. It owns nothing. */
typedef struct {
    const OwScene *scene;
    const OwModel *model;
    OwParams params;
    OwJob *job;
} OwRun;

typedef struct {
    /* Per layer of the dataset, a value for each of its nodes; NULL for a layer that is not scored. */
    const float *const *values;
    double scale; /* score = scale * value, since a score may be past a float's range */
} OwScores;

/* Called once per query, in any order and from several workers at once (see parallel.h).
 * The scores are valid only during the call. */
typedef void (*OwScoreSink)(size_t query, const OwScores *scores, unsigned worker, void *context);

/* One term of a score. The terms of a node add up to its score. */
typedef struct {
    unsigned layer;
    uint32_t node;     /* the seed, or OW_NONE for a term such as teleport */
    const char *label; /* static: the round, or what a term without a seed is; may be NULL */
    double amount;
} OwShare;

struct OwModel {
    const char *name; /* NULL ends a family */
    const char *summary;
    const char *method;   /* optional: ends the sentence "Candidates were ranked by ..." */
    const char *citation; /* optional */
    bool tasks[OW_TASKS];
    OwSeedKind takes;
    bool baseline;       /* propagates nothing, and is evaluated beside every model */
    bool ignores_seeds;  /* so it can be measured beside any model */
    bool walks_projects; /* it takes a MultiXrank project's layers, and seeds that are no genes */
    bool needs_edges;    /* with no edge at any seed it has nothing to say */
    const OwParam *params;
    const struct OwWalkDesign *walk; /* for a model of trwr.c */
    unsigned neighbor_rule;          /* for a model of neighbors.h */

    /* A query's scores depend on that query alone, not on the others or on the number of threads. */
    bool (*score)(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink, void *context,
                  GError **error);
    /* Optional: appends the terms (OwShare) of a node's score, before any evidence. */
    bool (*explain)(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node, GArray *shares,
                    GError **error);
    /* Optional: gives the sink, for each of the query's seeds, the part of all scores that comes from it. A
     * walk that starts at the cancer too gives that part last, with the index seed_count. */
    bool (*split)(const OwRun *run, const OwQuery *query, OwScoreSink sink, void *context, GError **error);
    /* Optional: a sentence that users should read with its results, or NULL. */
    char *(*remark)(const OwRun *run);
    /* For a model that is linear in its seeds and blind to the cohort: see linear.h. */
    OwDiffusion *(*diffusion)(const OwRun *run, GError **error);
    /* For a tumor model that looks only at the sample's and the gene's numbers of links. */
    float (*from_counts)(float link_count, float frequency);
};

enum { OW_MAX_MODELS = 32 };

unsigned ow_model_count(void);
const OwModel *ow_model_at(unsigned index);
unsigned ow_model_index(const OwModel *model);
const OwModel *ow_model_find(const char *name, GError **error);
const OwParam *ow_model_param(const OwModel *model, const char *name, GError **error);
/* heat or trwr */
const OwModel *ow_model_for_task(OwTask task);

/* Such a model compares a tumor with the others, so it takes the tumor's genes unweighted, as theirs are. */
static inline bool ow_model_reads_cohort(const OwModel *model)
{
    return model->tasks[OW_TUMORS] && !model->diffusion;
}

/* The task whose members the query is scored on. */
OwTask ow_run_task(const OwRun *run, const OwQuery *query);
/* Says what the task lacks in this scene and how to get it. */
bool ow_task_ready(const OwScene *scene, OwTask task, GError **error);
bool ow_networks_ready(const OwRun *run, GError **error);
/* Notes the model's remark, if it has one. */
void ow_run_note_remark(const OwRun *run);
/* A key to cache a result by: the purpose, the model and its settings. */
OwCacheKey ow_run_key(const OwRun *run, const char *purpose);
/* Calls the sink for a model that scores only genes. */
void ow_give_gene_scores(const OwScene *scene, const float *values, double scale, size_t query,
                         unsigned worker, OwScoreSink sink, void *context);

/* Writes one query's score of each gene into whole blocks of lanes. Those that it never writes stay 0. */
typedef void (*OwGeneScorer)(const OwRun *run, const OwQuery *query, const void *data, float *values);
/* The `score` of a model that takes one query at a time. */
bool ow_score_each(const OwRun *run, const OwQuery *queries, size_t count, OwGeneScorer scorer,
                   const void *data, OwScoreSink sink, void *context, GError **error);

/* Each family of models is a file. */
extern const OwModel ow_heat_models[], ow_trwr_models[], ow_baseline_models[], ow_comparison_models[],
    ow_multiplex_models[], ow_ensemble_models[];
