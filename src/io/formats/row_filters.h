/* A format's filters, as the options of `load` leave them. */
#pragma once

#include "io/formats/format.h"
#include "io/text/word_cache.h"

typedef struct {
    const OwFilter *filter;
    char *keep;
    char *example; /* the first value that it dropped */
    OwWordCache passes;
} OwActiveFilter;

typedef struct {
    unsigned count;
    OwActiveFilter *active;
} OwSieve;

OwSieve ow_sieve_for(const OwReading *reading);
void ow_sieve_clear(OwSieve *sieve);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwSieve, ow_sieve_clear)

/* Drops the row if it does not pass. */
bool ow_sieve_passes(OwSieve *sieve, OwReading *reading, const OwRow *row);
/* Fails with OW_UNUSABLE, naming the option to change, if no row is left. */
bool ow_sieve_check(const OwSieve *sieve, const OwReading *reading, GError **error);
