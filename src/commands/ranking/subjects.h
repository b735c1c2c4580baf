/* Commands that run the model for every sample or every cancer. */
#pragma once

#include "shell/command.h"

/* Start it as {0}. */
typedef struct {
    OwTask task;
    OwRun run;
    GArray *queries; /* OwQuery, by subject */
} OwSubjects;

void ow_subjects_clear(OwSubjects *subjects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwSubjects, ow_subjects_clear)

/* task=, site= and weights= */
extern const OwOption ow_subject_options[];

/* The samples or cancers that those options ask for, at least one, with the model for their task. */
bool ow_call_subjects(const OwCall *call, OwSubjects *subjects, GError **error);
/* The genes that the model scores for them. */
const OwMembers *ow_subjects_genes(const OwSubjects *subjects);

static inline const OwQuery *ow_subjects_queries(const OwSubjects *subjects)
{
    return (const OwQuery *)subjects->queries->data;
}
