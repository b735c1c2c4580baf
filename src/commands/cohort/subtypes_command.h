/* Subtypes, as other commands ask for them. */
#pragma once

#include "analysis/subtypes/subtypes.h"
#include "shell/command.h"

/* Those of the group, as `subtypes` would give them. Fails, saying why, if there are no stable ones. */
OwSubtypes *ow_call_stable_subtypes(const OwCall *call, const OwGroup *group, GError **error);
/* The call's state, with those of the call's group as the clinical column "subtype". Fails likewise. */
OwState *ow_call_state_with_subtypes(const OwCall *call, GError **error);
/* What the column "subtype" holds for the group: the table of `subtypes rows=subtypes` if that made it for
 * this group, else `subtype patients`. NULL if nobody in the group has a value. */
OwTable *ow_subtype_column_table(const OwState *state, const OwGroup *group);

/* Counts the patients of the group who have no profile. */
void ow_note_unprofiled(OwJob *job, const OwGroup *group, const OwObservations *seen);

/* For a report. */
extern const char ow_subtypes_method[];
