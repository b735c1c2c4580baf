/* The gene sets that more tumors have altered than passengers explain. */
#pragma once

#include "analysis/cohort/alterations.h"
#include "base/table.h"

typedef struct {
    const char *site; /* NULL for the cohort */
    bool folds;
    size_t top;
    size_t named; /* how many of a set's genes and samples are named */
} OwPathwayOptions;

/* `set tumors expected p q p_rest folded genes samples`, by rising p. */
OwTable *ow_pathways_table(const OwScene *scene, const OwPathwayOptions *options, OwJob *job, GError **error);
