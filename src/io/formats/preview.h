/* The top of a table, for someone who has to say which column is which. */
#pragma once

#include "base/job.h"

typedef struct {
    GStrv headings;  /* as the options of `load` take them: a number where a column has no heading */
    GPtrArray *rows; /* GStrv, each as long as `headings`: the first few rows of data */
} OwPreview;

/* Of an archive, its first member. */
OwPreview *ow_preview(const char *path, OwJob *job, GError **error);
void ow_preview_free(OwPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPreview, ow_preview_free)

/* The file that a refusal of `load` is about, or NULL. */
char *ow_refused_path(const char *message);
