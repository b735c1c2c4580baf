#pragma once

#include "commands/command.h"

bool ow_run_permute(OwCall *call, GError **error);
