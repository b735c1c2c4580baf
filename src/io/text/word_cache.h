/* Remembers what each word of a column means, so that the vocabulary is searched once for each distinct word
 * and not for each row. */
#pragma once

#include "data/names/names.h"
#include "io/text/cells.h"

typedef uint32_t (*OwWordReader)(const char *word, const void *context);

/* Start it as `{.read = ..., .context = ...}`. */
typedef struct {
    OwWordReader read;
    const void *context;
    OwNames *words;
    GArray *meanings; /* uint32_t, of each of `words` */
} OwWordCache;

/* `cell` is terminated. */
static inline uint32_t ow_word_meaning(OwWordCache *cache, OwCell cell)
{
    if (!cache->words) {
        cache->words = ow_names_new(NULL, NULL);
        cache->meanings = g_array_new(false, false, sizeof(uint32_t));
    }
    uint32_t word = ow_names_add(cache->words, cell.text, cell.length);
    if (word == cache->meanings->len)
        g_array_append_vals(cache->meanings, &(uint32_t){cache->read(cell.text, cache->context)}, 1);
    return g_array_index(cache->meanings, uint32_t, word);
}

static inline void ow_word_cache_clear(OwWordCache *cache)
{
    g_clear_pointer(&cache->words, ow_names_free);
    g_clear_pointer(&cache->meanings, g_array_unref);
}
