/* One query's scores for every node. Rankings are cached, so asking again costs nothing. */
#pragma once

#include "models/model.h"

typedef struct {
    OwTask task;
    unsigned layer_count;
    float **values; /* per layer, for each node; NULL for a layer that is not scored */
    bool **known;   /* per scored layer: a seed, or linked to the subject */
    double scale;   /* score = scale * value */
} OwRanking;

/* False if the model needs an edge at a seed and there is none: the scores would be teleport alone. */
bool ow_query_spreads(const OwRun *run, const OwQuery *query);

/* Refuses a query that the model cannot take, or none of whose seeds can spread. */
OwRanking *ow_ranking_new(const OwRun *run, const OwQuery *query, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwRanking, ow_unref)

/* Fails, with the cause, if all that would be listed scores 0: the order would be the alphabet's. */
bool ow_ranking_check_scores(const OwRanking *ranking, const OwRun *run, unsigned layer, bool with_known,
                             GError **error);

/* The `top` best members of a scored layer (uint32_t), best first and equal scores by name. */
GArray *ow_ranking_order(const OwRanking *ranking, const OwScene *scene, unsigned layer, bool with_known,
                         size_t top);

static inline double ow_ranking_score(const OwRanking *ranking, unsigned layer, uint32_t node)
{
    return ranking->scale * ranking->values[layer][node];
}
