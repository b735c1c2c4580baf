/* The genes, and neighbourhoods of genes, that set two groups of tumors apart. */
#pragma once

#include "analysis/cohort/alterations.h"
#include "base/table.h"
#include "models/model.h"

typedef struct {
    const char *column;
    const char *groups[2]; /* the second may be NULL for all other tumors that have a value */
    const char *site;      /* optional: only its tumors */
    size_t permutations;
    uint64_t seed;
    size_t top;
} OwContrastOptions;

/* `rank gene score z q group tumors_a tumors_b`, by the size of z. The run's model is heat, which is
 * skipped if there is no network. Labels are shuffled within sites, unless the groups are sites. */
OwTable *ow_contrast_table(const OwRun *run, const OwContrastOptions *options, GError **error);
