/* What the fuzzers share. They are linked with --wrap, so that whatever they are fed, every path is a file
 * of their scratch folder and nothing is downloaded. */
#pragma once

#include "shell/workspace.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Also empties the scratch folder. */
OwWorkspace *fresh_workspace(void);
/* What a command means by this name. */
char *scratch_path(const char *name);
/* Shows results and messages as the front ends do, to nobody. Long work is cancelled. */
bool run_unseen(OwWorkspace *workspace, const char *commands);
