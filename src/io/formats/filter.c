#include "io/formats/filter.h"

/* Databases name a species by number, in English or in Latin. */
static const char *const species[] = {
    OW_HUMAN,
    "10090|mouse|mus musculus*|mmu",
    "10116|rat|rattus norvegicus*|rno",
    "7955|zebrafish|danio rerio*|dre",
    "7227|fly|drosophila melanogaster*|dme",
    "6239|worm|caenorhabditis elegans*|cel",
    "559292|4932|yeast|saccharomyces cerevisiae*",
};

static char *values_to_keep(const char *option, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(species) && g_str_equal(option, "species"); i++)
        if (ow_text_is(value, species[i]))
            return g_strdup(species[i]);
    return g_strdelimit(g_strdup(value), ",", '|');
}

OwSieve ow_sieve_for(const OwReading *reading)
{
    OwSieve sieve = {0};
    for (const OwFilter *filter = reading->format->filters; filter->reason; filter++) {
        const char *value = filter->option ? ow_reading_option(reading, filter->option) : NULL;
        if (reading->places[filter->column] == OW_ABSENT || (value && ow_text_is(value, "all")))
            continue;
        bool usual = !value || (filter->usual && ow_text_is(value, filter->usual));
        sieve.active[sieve.count].filter = filter;
        sieve.active[sieve.count++].keep =
            usual ? g_strdup(filter->keep) : values_to_keep(filter->option, value);
    }
    return sieve;
}

void ow_sieve_clear(OwSieve *sieve)
{
    for (unsigned i = 0; i < sieve->count; i++) {
        g_free(sieve->active[i].keep);
        g_free(sieve->active[i].example);
    }
}

bool ow_sieve_passes(OwSieve *sieve, OwReading *reading, const OwRow *row)
{
    for (unsigned i = 0; i < sieve->count; i++) {
        const OwFilter *filter = sieve->active[i].filter;
        const char *keep = sieve->active[i].keep;
        const char *value = ow_row_text(row, filter->column);
        if (keep ? ow_text_is(value, keep) : !ow_text_is(value, filter->drop))
            continue;
        if (!sieve->active[i].example)
            sieve->active[i].example = g_strdup(value);
        return !ow_reading_drop(reading, row, filter->reason);
    }
    return true;
}

bool ow_sieve_check(const OwSieve *sieve, const OwReading *reading, GError **error)
{
    const char *file = reading->sheet.row.file;
    if (reading->rows > reading->rows_dropped + reading->below_least ||
        (reading->relation && reading->relation->count > 0))
        return true;
    if (reading->rows == 0)
        return ow_unusable(error, "%s: a header, but no rows", file);
    if (reading->below_least > 0)
        return ow_unusable(error, "%s: no row reaches min=%g; lower it", file, reading->least);
    /* The last filter that acted stopped the rows that came closest. */
    for (unsigned i = sieve->count; i-- > 0;) {
        const OwFilter *filter = sieve->active[i].filter;
        if (sieve->active[i].example && filter->option)
            return ow_unusable(
                error, "%s: no row is left (%s, such as \"%.60s\"); choose with %s=, or add %s=all", file,
                filter->reason, sieve->active[i].example, filter->option, filter->option);
    }
    const GArray *drops = reading->source->drops;
    return ow_unusable(error, "%s: no row is left (%s)", file,
                       drops->len ? g_array_index(drops, OwDrop, drops->len - 1).reason : "all are repeats");
}
