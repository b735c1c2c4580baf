/* The cohort's samples, divided by site, by any clinical column, or by whether genes are altered. */
#pragma once

#include "data/cohort/group.h"

typedef struct {
    const OwCohort *cohort;
    uint32_t count;
    const char **names; /* in natural order; values that differ only in letter case are one group */
    uint32_t *sizes;    /* in samples */
    uint32_t *patients;
    uint32_t *of_sample; /* OW_NONE for a sample with no value */
    bool is_nominal;     /* numbers here are only names, as those of subtypes are */
} OwGrouping;

/* Fails, naming the columns that there are, if no sample has this one. The dataset owns the names. */
OwGrouping *ow_grouping_new(const OwDataset *data, const char *column, GError **error);
/* A column, or else genes between commas, which give the groups "wild type" and "altered" in that order. */
OwGrouping *ow_grouping_by(const OwDataset *data, const char *column_or_genes, GError **error);
/* Whether the values form a scale, as numbers, stages and low, medium and high do. */
bool ow_grouping_is_ordered(const OwGrouping *grouping);
void ow_grouping_free(OwGrouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGrouping, ow_grouping_free)

/* OW_NONE if there is no such group. */
uint32_t ow_grouping_find(const OwGrouping *grouping, const char *name);
/* One of its groups. `within` is optional, and narrows it. */
OwGroup *ow_grouping_group(const OwGrouping *grouping, uint32_t index, const OwGroup *within);

/* Fewer patients cannot tell a driver from a passenger. */
enum { OW_LEAST_PATIENTS_TO_JUDGE = 10 };

/* The tumors that a sample is judged against: its site if that has enough patients, else everyone. */
OwGroup *ow_judging_group(const OwCohort *cohort, uint32_t sample);
/* The same choice for many samples: an index in `sites` (optional), or OW_NONE for everyone. */
uint32_t ow_judging_site(const OwGrouping *sites, uint32_t sample);
