/* The two rounds of a walk over the layers. Round one starts from all cancers; round two from one cancer,
 * on the genes that round one kept. */
#pragma once

#include "models/model.h"
#include "models/transitions.h"

typedef struct {
    const OwRun *run;
    const OwLayerWalk *walk;
    double restart, jump;
    float damping_degree;
    double kept; /* the share of the genes that round two walks on */
    double eta[OW_WALK_LAYERS];
    OwWalker *walkers[OW_MAX_THREADS];
} OwRounds;

void ow_rounds_clear(OwRounds *rounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwRounds, ow_rounds_clear)

/* A round's visits by node, for each of some queries. Queries with the same walk share a row. */
typedef struct {
    OwLanes *storage;
    float **rows;
} OwVisits;

void ow_visits_unref(OwVisits *visits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwVisits, ow_visits_unref)

/* Both are cached, so a slider repeats only the rounds that it changes.
 * `first` may be NULL if all genes are kept. */
OwVisits *ow_round_one(OwRounds *rounds, const OwQuery *queries, size_t count, GError **error);
OwVisits *ow_round_two(OwRounds *rounds, const OwQuery *queries, size_t count, const OwVisits *first,
                       GError **error);

/* As ow_walker_trace, for round one, or for round two given `first` as above. */
double *ow_round_trace(OwRounds *rounds, const OwQuery *query, bool second, const OwVisits *first,
                       uint32_t node);
/* Gives the sink the visits of round two, by node, that began at each seed; see `split` in model.h. */
typedef void (*OwVisitSink)(size_t seed, float *visits, unsigned worker, void *context);
bool ow_round_split(OwRounds *rounds, const OwQuery *query, const OwVisits *first, OwVisitSink sink,
                    void *context, GError **error);
/* Whether eta gives any weight to the query's seeds in round two. */
bool ow_round_has_seeds(const OwRounds *rounds, const OwQuery *query);
