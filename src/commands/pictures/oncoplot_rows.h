/* Which genes an oncoplot shows, and under which headings. */
#pragma once

#include "commands/cohort/group_option.h"

typedef struct {
    GArray *genes, *sets; /* uint32_t; a gene's set is an index into `set_names` */
    GPtrArray *set_names; /* empty if the rows are not grouped */
} OwOncoplotRows;

/* By the options genes=, subnetwork=, top= and rows=. The caller clears `rows` even after a failure. */
bool ow_call_oncoplot_rows(const OwCall *call, const OwGroup *group, OwOncoplotRows *rows, GError **error);
void ow_oncoplot_rows_clear(OwOncoplotRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwOncoplotRows, ow_oncoplot_rows_clear)
