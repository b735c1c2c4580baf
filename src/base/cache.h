/* Holds costly values within a memory budget, dropping the least recently used. It is safe to share
 * between threads. Values are immutable and reference-counted, so one in use outlives its entry. */
#pragma once

#include <stdint.h>

#include "base/refcount.h"

/* A digest of what a value is and of all that it was computed from. */
typedef struct {
    uint8_t digest[16];
} OwCacheKey;

OwCacheKey ow_cache_key(const char *purpose);
/* NULL adds an empty array. */
void ow_key_add_bytes(OwCacheKey *key, const void *bytes, size_t size);
#define OW_KEY_ADD(key, variable) ow_key_add_bytes(key, &(variable), sizeof(variable))
#define OW_KEY_ADD_ARRAY(key, items, count) ow_key_add_bytes(key, items, (count) * sizeof(*(items)))
void ow_key_add_text(OwCacheKey *key, const char *text);

typedef struct OwCache OwCache;

OwCache *ow_cache_new(size_t budget_bytes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCache, ow_unref)

/* A new reference, or NULL. */
void *ow_cache_get(OwCache *cache, const void *owner, OwCacheKey key);
/* Takes a reference of its own. `bytes` counts all that the value keeps
 * alive. A value past the whole budget is not kept. */
void ow_cache_put(OwCache *cache, const void *owner, OwCacheKey key, void *value, size_t bytes);
/* An owner calls this before it is freed. */
void ow_cache_forget(OwCache *cache, const void *owner);
