/* Some of a cohort's tumors, counted by patient: a patient has an alteration if any of their samples in the
 * group has it. Within a group, patients are numbered from 0 in the order of their names. */
#pragma once

#include "base/cache.h"
#include "data/cohort/conditions.h"

typedef struct {
    const OwCohort *cohort;
    OwCondition *condition; /* NULL for a mere list of samples */
    char *name;             /* the condition as text */
    uint32_t sample_count, patient_count;
    uint32_t *patient_of; /* per sample of the cohort; OW_NONE outside the group */
    OwSparse *samples;    /* patients by samples */
} OwGroup;

/* These three fail if no sample is left. `text` is a user's: see ow_condition_parse. */
OwGroup *ow_group_new(const OwCohort *cohort, const char *text, GError **error);
OwGroup *ow_group_meeting(const OwCohort *cohort, const OwCondition *condition, GError **error);
/* The group must have a condition. */
OwGroup *ow_group_narrow(const OwGroup *group, const OwCondition *condition, GError **error);
OwGroup *ow_group_everyone(const OwCohort *cohort);
/* `chosen` has a flag for each sample of the cohort. The group may be empty. */
OwGroup *ow_group_of_samples(const OwCohort *cohort, const bool *chosen, const char *name);
/* Those of the group that were assayed for one of these kinds. */
OwGroup *ow_group_assayed_for(const OwGroup *group, OwKinds kinds);
void ow_group_free(OwGroup *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGroup, ow_group_free)

bool ow_group_is_everyone(const OwGroup *group);
/* For a sentence: its name, or "the cohort". */
const char *ow_group_label(const OwGroup *group);
/* "SUBJECT in GROUP", or for everyone just the subject. */
char *ow_group_title(const char *subject, const OwGroup *group);

/* Groups of the same samples add the same. */
void ow_key_add_group(OwCacheKey *key, const OwGroup *group);
const char *ow_group_patient_name(const OwGroup *group, uint32_t patient);
/* The patient's first sample that has a value in a clinical column (see ow_cohort_column), else the first. */
uint32_t ow_group_describing_sample(const OwGroup *group, uint32_t patient, const char *const *values);

/* Patients by genes, where an alteration of one of these kinds counts. */
OwSparse *ow_group_links(const OwGroup *group, OwKinds kinds);
/* The same from other links between the cohort's samples and genes, such as a fold's. */
OwSparse *ow_group_pool_links(const OwGroup *group, const OwSparse *links);
/* See ow_cohort_assayed. */
bool ow_group_assayed(const OwGroup *group, uint32_t patient, uint32_t gene, OwKinds kinds);
/* For each gene, the patients in whom it was assayed; free with g_free. */
uint32_t *ow_group_assayed_counts(const OwGroup *group, OwKinds kinds);

/* Sets `alterations` (OwAlteration) to a patient's, of one gene or with OW_NONE of all. They are ordered as a
 * sample's are, and a variant that several samples share stands once. */
void ow_group_alterations(const OwGroup *group, uint32_t patient, uint32_t gene, GArray *alterations);
