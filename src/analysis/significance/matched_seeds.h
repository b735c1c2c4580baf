/* The null model that asks whether a gene is just a hub: a query's genes, redrawn among genes of like degree.
 * Genes are put in bins by their number of neighbours. A draw takes, without repeats, as many genes from each
 * bin as the query has there, and hands them its weights. Immutable and safe to share. */
#pragma once

#include "models/model.h"

typedef struct OwMatcher OwMatcher;

/* The query must outlive it. */
OwMatcher *ow_matcher_new(const OwRun *run, const OwQuery *query);
void ow_matcher_free(OwMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMatcher, ow_matcher_free)

/* Makes the draws favour genes as passengers do. `chances` (per gene, in one tumor) must outlive the matcher.
 * A sample's genes are drawn by them within their bins. A site's genes keep them, and swap their excess.
 * Seeds that weigh as drivers are no passengers, so for them it does nothing. */
void ow_matcher_follow(OwMatcher *matcher, const double *chances);

/* Depends only on `seed` and `index`. Seeds that are no genes stay. Clear it with ow_query_clear. */
OwQuery ow_matcher_draw(const OwMatcher *matcher, uint64_t seed, uint64_t index);

/* The draws from `first` to before `first + count`, as ow_queries_new holds them. */
GArray *ow_matcher_draws(const OwMatcher *matcher, uint64_t seed, size_t first, size_t count);
/* The same, from a matcher of its own. */
GArray *ow_matched_queries(const OwRun *run, const OwQuery *query, uint64_t seed, size_t first, size_t count);
