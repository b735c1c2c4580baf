/* Which links of a cohort are held out in which fold. Immutable and reference-counted. */
#pragma once

#include "base/cache.h"
#include "base/sparse.h"

enum { OW_DEFAULT_FOLDS = 10, OW_MAX_FOLDS = 100, OW_NEVER_HELD = UINT8_MAX };

typedef struct {
    OwSparse *links;
    unsigned folds;
    uint8_t *fold_of; /* per entry of `links`: its fold, or OW_NEVER_HELD */
    OwCacheKey key;   /* equal for equal splits of the same links */
} OwSplit;

/* `patients` (optional) is each sample's patient: a link that a patient's samples share is held out
 * for all of them at once. Each of these fails if a fold would be empty or leave nothing to train on. */
OwSplit *ow_split_folds(const OwSparse *links, const uint32_t *patients, unsigned folds, uint64_t seed,
                        GError **error);
/* One fold that holds out `share` of the links. */
OwSplit *ow_split_once(const OwSparse *links, const uint32_t *patients, double share, uint64_t seed,
                       GError **error);
/* `given` is a fold per entry. A patient's shared link goes to the first of its folds. */
OwSplit *ow_split_given(const OwSparse *links, const uint32_t *patients, unsigned folds, const uint8_t *given,
                        GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSplit, ow_unref)

OwSparse *ow_split_training(const OwSplit *split, unsigned fold);
