/* What `survival` shares with its plot. */
#pragma once

#include "analysis/cohort/survival.h"
#include "shell/command.h"

/* Reads the options of `survival`, and notes the columns used and the patients left out. */
OwSurvival *ow_call_survival(const OwCall *call, GError **error);
