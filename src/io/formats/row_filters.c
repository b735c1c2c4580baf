#include "io/formats/row_filters.h"

/* Databases name a species by number, in English or in Latin. */
static const char *const species[] = {
    OW_HUMAN,
    "10090|taxid 10090*|mouse|mus musculus*|mmu",
    "10116|taxid 10116*|rat|rattus norvegicus*|rno",
    "7955|taxid 7955*|zebrafish|danio rerio*|dre",
    "7227|taxid 7227*|fly|drosophila melanogaster*|dme",
    "6239|taxid 6239*|worm|caenorhabditis elegans*|cel",
    "559292|taxid 559292*|4932|yeast|saccharomyces cerevisiae*",
};

static char *values_to_keep(const char *option, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(species) && g_str_equal(option, "species"); i++)
        if (ow_text_is(value, species[i]))
            return g_strdup(species[i]);
    return g_strdelimit(g_strdup(value), ",", '|');
}

static uint8_t passes(const char *value, const void *context)
{
    const OwActiveFilter *active = context;
    if (active->keep)
        return ow_text_is(value, active->keep);
    return active->filter->drops ? !active->filter->drops(value) : !ow_text_is(value, active->filter->drop);
}

static bool is_turned_off(const OwReading *reading, const OwFilter *filter)
{
    const char *option = filter->kept_by ? "keep" : filter->option;
    const char *value = option ? ow_reading_option(reading, option) : NULL;
    if (!value)
        return false;
    g_autofree char *words = g_strdelimit(g_strdup(value), ",", '|');
    return ow_text_is("all", words) || (filter->kept_by && ow_text_is(filter->kept_by, words));
}

OwSieve ow_sieve_for(const OwReading *reading)
{
    OwSieve sieve = {.active = g_new0(OwActiveFilter, OW_MAX_FILTERS)};
    for (const OwFilter *filter = reading->format->filters; filter->reason; filter++) {
        if (reading->places[filter->column] == OW_ABSENT || is_turned_off(reading, filter))
            continue;
        const char *value = filter->option ? ow_reading_option(reading, filter->option) : NULL;
        bool usual = !value || (filter->usual && ow_text_is(value, filter->usual));
        OwActiveFilter *active = &sieve.active[sieve.count++];
        active->filter = filter;
        active->keep = usual ? g_strdup(filter->keep) : values_to_keep(filter->option, value);
        active->passes = (OwWordCache){.read = passes, .context = active};
    }
    return sieve;
}

void ow_sieve_clear(OwSieve *sieve)
{
    for (unsigned i = 0; i < sieve->count; i++) {
        g_free(sieve->active[i].keep);
        g_free(sieve->active[i].example);
        ow_word_cache_clear(&sieve->active[i].passes);
    }
    g_free(sieve->active);
}

bool ow_sieve_passes(OwSieve *sieve, OwReading *reading, const OwRow *row)
{
    for (OwActiveFilter *active = sieve->active; active < sieve->active + sieve->count; active++) {
        OwCell value = ow_row_column(row, active->filter->column);
        if (ow_word_meaning(&active->passes, value))
            continue;
        if (!active->example)
            active->example = g_strdup(value.text);
        return !ow_reading_drop(reading, row, active->filter->reason);
    }
    return true;
}

bool ow_sieve_check(const OwSieve *sieve, const OwReading *reading, GError **error)
{
    const char *file = reading->sheet.row.file;
    if (reading->rows > reading->rows_dropped + reading->below_least + reading->unwanted ||
        (reading->relation && reading->relation->count > 0))
        return true;
    if (reading->rows == 0)
        return ow_unusable_as(OW_NO_ROWS, error, "%s: a header, but no rows", file);
    if (reading->rows == reading->unwanted)
        return ow_unusable_as(OW_NO_ROWS, error, "%s: no row meets where=%s", file,
                              ow_reading_option(reading, "where"));
    /* A sample with no call that counts was sequenced all the same. */
    if (reading->format->see_row && reading->request->one_of_many && ow_names_count(reading->samples) == 1)
        return true;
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
