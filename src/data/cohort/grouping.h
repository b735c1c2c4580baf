/* Samples grouped by site or by any clinical column. */
#pragma once

#include "data/dataset.h"

typedef struct {
    uint32_t count;
    const char **names; /* sorted; values that differ only in letter case are one group */
    uint32_t *sizes;
    uint32_t *of_sample; /* OW_NONE for a sample with no value or no link */
} OwGrouping;

/* Fails, naming the columns that there are, if no sample has this one. The dataset owns the names. */
OwGrouping *ow_grouping_new(const OwDataset *data, const char *column, GError **error);
void ow_grouping_free(OwGrouping *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGrouping, ow_grouping_free)

/* OW_NONE, and a message that lists the groups, if there is no such group. */
uint32_t ow_grouping_find(const OwGrouping *groups, const char *name, GError **error);
