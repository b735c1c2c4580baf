#include "base/cache.h"

#include <string.h>

/* Few enough that a scan beats keeping an index. */
enum { MOST_ENTRIES = 256 };

typedef struct {
    const void *owner;
    OwCacheKey key;
    void *value;
    size_t bytes;
} Entry;

struct OwCache {
    GMutex lock;
    GQueue entries; /* the most recently used first */
    size_t bytes, budget;
};

void ow_key_add_bytes(OwCacheKey *key, const void *bytes, size_t size)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    size_t length = sizeof key->digest;
    g_checksum_update(sum, key->digest, (gssize)length);
    if (bytes)
        g_checksum_update(sum, bytes, (gssize)size);
    g_checksum_get_digest(sum, key->digest, &length);
}

void ow_key_add_text(OwCacheKey *key, const char *text)
{
    ow_key_add_bytes(key, text, strlen(text));
}

OwCacheKey ow_cache_key(const char *purpose)
{
    OwCacheKey key = {0};
    ow_key_add_text(&key, purpose);
    return key;
}

static void free_entry(void *data)
{
    Entry *entry = data;
    ow_unref(entry->value);
    g_free(entry);
}

static void clear_cache(void *data)
{
    OwCache *cache = data;
    g_queue_clear_full(&cache->entries, free_entry);
    g_mutex_clear(&cache->lock);
}

OwCache *ow_cache_new(size_t budget_bytes)
{
    OwCache *cache = ow_refcounted_new(sizeof *cache, clear_cache);
    g_mutex_init(&cache->lock);
    cache->budget = budget_bytes;
    return cache;
}

static GList *find_link(const OwCache *cache, const void *owner, const OwCacheKey *key)
{
    for (GList *link = cache->entries.head; link; link = link->next) {
        const Entry *entry = link->data;
        if (entry->owner == owner && (!key || memcmp(&entry->key, key, sizeof *key) == 0))
            return link;
    }
    return NULL;
}

/* Dropped entries are freed outside the lock, since freeing a value may come back to the cache. */
static GList *drop(OwCache *cache, GList *link, GList *dropped)
{
    cache->bytes -= ((Entry *)link->data)->bytes;
    g_queue_unlink(&cache->entries, link);
    return g_list_concat(link, dropped);
}

void *ow_cache_get(OwCache *cache, const void *owner, OwCacheKey key)
{
    void *value = NULL;
    g_mutex_lock(&cache->lock);
    GList *link = find_link(cache, owner, &key);
    if (link) {
        g_queue_unlink(&cache->entries, link);
        g_queue_push_head_link(&cache->entries, link);
        value = ow_ref(((Entry *)link->data)->value);
    }
    g_mutex_unlock(&cache->lock);
    return value;
}

void ow_cache_put(OwCache *cache, const void *owner, OwCacheKey key, void *value, size_t bytes)
{
    if (bytes > cache->budget)
        return;
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){owner, key, ow_ref(value), bytes};
    g_mutex_lock(&cache->lock);
    GList *twin = find_link(cache, owner, &key);
    GList *dropped = twin ? drop(cache, twin, NULL) : NULL;
    g_queue_push_head(&cache->entries, entry);
    cache->bytes += entry->bytes;
    while (cache->bytes > cache->budget || cache->entries.length > MOST_ENTRIES)
        dropped = drop(cache, cache->entries.tail, dropped);
    g_mutex_unlock(&cache->lock);
    g_list_free_full(dropped, free_entry);
}

void ow_cache_forget(OwCache *cache, const void *owner)
{
    GList *dropped = NULL;
    g_mutex_lock(&cache->lock);
    for (GList *link = find_link(cache, owner, NULL); link; link = find_link(cache, owner, NULL))
        dropped = drop(cache, link, dropped);
    g_mutex_unlock(&cache->lock);
    g_list_free_full(dropped, free_entry);
}
