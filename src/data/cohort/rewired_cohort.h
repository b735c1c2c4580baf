/* A cohort whose links were rewired, with each link's variants moved along with its gene. What is computed
 * from variants, such as the chance of being a driver, then means the same in a draw as in the data. */
#pragma once

#include "base/random.h"
#include "data/scene.h"

typedef struct {
    /* It has the new links and no networks. No reference to it may outlast this struct. */
    OwScene *scene;
    OwDataset *data; /* a view of the real dataset, which must outlast it; only its cohort is its own */
} OwRewiredCohort;

/* `links` gives each gene as many samples as the cohort does. Alterations that do not count stay in place. */
OwRewiredCohort ow_rewired_cohort(const OwDataset *real, const OwSparse *links, OwRandom *random);
void ow_rewired_cohort_clear(OwRewiredCohort *rewired);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwRewiredCohort, ow_rewired_cohort_clear)
