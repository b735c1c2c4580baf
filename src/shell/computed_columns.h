/* Clinical columns that a command made. Each is a source, named after the column. */
#pragma once

#include "base/table.h"
#include "shell/state.h"

/* The `settings` of a source whose command works the values out, so that a script need name no sample. */
typedef struct {
    OwCacheKey inputs; /* the sources that it was made from */
    OwCacheKey group;  /* the samples that it was made for */
    OwTable *summary;  /* a row for each value */
} OwColumnOrigin;

/* With no values yet. It takes over `command`, and `origin`, which is NULL for values given by hand. */
OwSource *ow_column_source_new(const char *column, GStrv command, OwColumnOrigin *origin);
/* NULL if no command made that column. */
const OwSource *ow_computed_column(const OwState *state, const char *column);
/* Puts `source` in the place of what a command last made of that column. With NULL it only removes that. */
bool ow_state_set_column(OwState *state, const char *column, OwSource *source, OwJob *job, GError **error);
/* Whether its command gives the same values again, after the sources that come before it. */
bool ow_column_is_repeatable(const OwState *state, const OwSource *source);
