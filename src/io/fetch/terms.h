/* The terms of use that a download itself states. */
#pragma once

#include "base/job.h"

/* From an archive's LICENSE file, or from the sentence of a cBioPortal study's description that names a
 * licence. NULL if it has neither, or cannot be read. */
char *ow_stated_terms(const char *path, OwJob *job);
