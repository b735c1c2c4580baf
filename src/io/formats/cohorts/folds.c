#include "io/formats/cohorts/folds.h"

#include "io/text/word_cache.h"

enum { SAMPLE, GENE, FOLD };

typedef struct {
    const OwSparse *links;
    unsigned most;
    GPtrArray *labels;
    const char **label_of; /* per link */
    OwWordCache samples, genes;
    size_t unmatched, conflicts;
} Reading;

static void clear_reading(Reading *reading)
{
    g_ptr_array_unref(reading->labels);
    g_free(reading->label_of);
    ow_word_cache_clear(&reading->samples);
    ow_word_cache_clear(&reading->genes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

static int compare_labels(const void *a, const void *b)
{
    return ow_natural_order(*(const char *const *)a, *(const char *const *)b);
}

static uint32_t find_sample(const char *name, const void *data)
{
    return ow_dataset_find(data, OW_SAMPLE, name, NULL);
}

static uint32_t find_gene(const char *name, const void *data)
{
    return ow_dataset_find(data, OW_GENE, name, NULL);
}

static bool read_row(const OwRow *row, void *context, GError **error)
{
    Reading *reading = context;
    const char *label = ow_row_text(row, FOLD);
    uint32_t sample = ow_word_meaning(&reading->samples, ow_row_column(row, SAMPLE));
    uint32_t gene = ow_word_meaning(&reading->genes, ow_row_column(row, GENE));
    uint32_t entry =
        sample == OW_NONE || gene == OW_NONE ? OW_NONE : ow_sparse_find(reading->links, sample, gene);
    reading->unmatched += entry == OW_NONE;
    if (entry == OW_NONE || ow_cell_is_missing(ow_cell_of(label)))
        return true;
    unsigned index = 0;
    while (index < reading->labels->len && g_ascii_strcasecmp(reading->labels->pdata[index], label) != 0)
        index++;
    if (index == reading->most)
        return ow_row_fail(row, error, "fold \"%s\" is past the limit of %u folds", label, reading->most);
    if (index == reading->labels->len)
        g_ptr_array_add(reading->labels, g_ascii_strdown(label, -1));
    label = reading->labels->pdata[index];
    const char **earlier = &reading->label_of[entry];
    reading->conflicts += *earlier && *earlier != label;
    if (!*earlier || ow_natural_order(label, *earlier) < 0)
        *earlier = label;
    return true;
}

uint8_t *ow_read_folds(const char *path, const OwDataset *data, const OwSparse *links, unsigned most,
                       uint8_t unlisted, unsigned *count, OwJob *job, GError **error)
{
    uint32_t entries = ow_sparse_entries(links);
    g_auto(Reading) reading = {links,
                               most,
                               g_ptr_array_new_with_free_func(g_free),
                               g_new0(const char *, entries + 1),
                               .samples = {.read = find_sample, .context = data},
                               .genes = {.read = find_gene, .context = data}};
    static const char *const COLUMNS[] = {"sample", "gene", "fold", NULL};
    if (!ow_read_columns(path, COLUMNS, read_row, &reading, job, error))
        return NULL;
    if (reading.labels->len == 0)
        return ow_fail_null(error, "%s gives a fold to no link of the loaded cohort", path);
    g_ptr_array_sort(reading.labels, compare_labels);

    uint8_t *folds = g_new(uint8_t, entries + 1);
    size_t without = 0;
    for (uint32_t entry = 0; entry < entries; entry++) {
        unsigned index = unlisted;
        without += !g_ptr_array_find(reading.labels, reading.label_of[entry], &index);
        folds[entry] = (uint8_t)index;
    }
    if (reading.unmatched > 0)
        ow_job_note(job, "%s: %zu row%s no link of the cohort", path, reading.unmatched,
                    reading.unmatched == 1 ? " is" : "s are");
    if (reading.conflicts > 0)
        ow_job_note(job, "%s: links are given a second fold %zu time%s; each stays in its first", path,
                    reading.conflicts, ow_plural(reading.conflicts));
    if (without > 0)
        ow_job_note(job, "%s gives no fold to %zu link%s, which all folds train on", path, without,
                    ow_plural(without));
    *count = reading.labels->len;
    return folds;
}
