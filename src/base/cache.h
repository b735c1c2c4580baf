/* Holds costly values within a memory budget, dropping the least recently used. It is safe to share
 * between threads. Values are immutable g_atomic_rc_box blocks, so one in use outlives its entry. */
#pragma once

#include "base/error.h"

typedef struct OwCache OwCache;

OwCache *ow_cache_new(size_t budget_bytes);
OwCache *ow_cache_ref(OwCache *cache);
void ow_cache_unref(OwCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCache, ow_cache_unref)

/* A new reference, or NULL. */
void *ow_cache_get(OwCache *cache, const void *owner, const char *key);
/* Takes a reference of its own, which it gives up with `unref`. */
void ow_cache_put(OwCache *cache, const void *owner, const char *key, void *value, GDestroyNotify unref,
                  size_t bytes);
/* An owner calls this before it is freed. */
void ow_cache_forget(OwCache *cache, const void *owner);
