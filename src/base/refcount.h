/* Reference-counted values that know how to clear themselves, so that one function releases them all. */
#pragma once

#include "base/error.h"

/* Zeroed. `clear` (optional) frees what it holds, once ow_unref has dropped the last reference. */
void *ow_refcounted_new(size_t size, GDestroyNotify clear);
void *ow_ref(const void *value);
void ow_unref(void *value);
