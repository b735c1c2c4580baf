/* Living within a cap on memory, as `ulimit -v` and the schedulers of clusters set. An allocation that fails
 * ends the program, so work that needs tens of megabytes asks first. Without a cap, asking costs nothing. */
#pragma once

#include "base/error.h"

/* The domain of ow_memory_check's error. */
#define OW_MEMORY_ERROR g_quark_from_static_string("oncowalk-memory")

/* The bytes that may still be allocated, less a margin for small things; SIZE_MAX if there is no cap. */
size_t ow_memory_left(void);
/* Fails, naming `purpose` ("the evaluation") and the cap, if so many more bytes do not fit. */
bool ow_memory_check(size_t bytes, const char *purpose, GError **error);
