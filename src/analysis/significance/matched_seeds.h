/* The null model that asks whether a gene is just a hub: a query's genes, redrawn among genes of like degree.
 * Genes are put in bins by their number of neighbours. A draw takes, without repeats, as many genes from each
 * bin as the query has there, and hands them its weights. Immutable and safe to share. */
#pragma once

#include "models/model.h"

typedef struct OwMatcher OwMatcher;

OwMatcher *ow_matcher_new(const OwScene *scene, OwTask task);
void ow_matcher_free(OwMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMatcher, ow_matcher_free)

/* Makes this query's draws favour genes as passengers do, and takes over `chances` (per gene, in one tumor).
 * A sample's genes are drawn by them within their bins. A site's genes keep them, and swap their excess. */
void ow_matcher_follow(OwMatcher *matcher, const OwQuery *query, double *chances);

/* Appends the draws from `first` to before `first + count` to an array of ow_queries_new, and returns that.
 * Each depends only on `seed` and its index. Seeds that are no genes stay. */
GArray *ow_matcher_draw(const OwMatcher *matcher, const OwQuery *query, uint64_t seed, uint64_t first,
                        size_t count, GArray *draws);
