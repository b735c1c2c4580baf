/* Subtypes, as other commands ask for them. */
#pragma once

#include "analysis/subtypes/subtypes.h"
#include "shell/command.h"

/* The call's state, with the subtypes of the call's group as the clinical column "subtype". Fails, saying
 * why, if there are no stable ones. */
OwState *ow_call_state_with_subtypes(const OwCall *call, GError **error);
/* What the column "subtype" holds for the group: the table of `subtypes rows=subtypes` if that made it for
 * this group, else `subtype patients`. NULL if nobody in the group has a value. */
OwTable *ow_subtype_column_table(const OwState *state, const OwGroup *group);

/* Whether the group's condition names the column "subtype". */
bool ow_group_names_subtype(const OwGroup *group);

/* Counts the patients of the group who have no profile. */
void ow_note_unprofiled(OwJob *job, const OwGroup *group, const OwObservations *seen);
