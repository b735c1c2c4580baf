/* What the files of ow_data_commands share. */
#pragma once

#include "shell/command.h"

/* Adds the similarity layers to the call's next state, or changes nothing. */
bool ow_run_derive(OwCall *call, GError **error);
bool ow_run_fetch(OwCall *call, GError **error);
