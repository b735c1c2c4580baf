#include "io/formats/cohorts/folds.h"

#include <string.h>

#include "base/text.h"
#include "io/text/cells.h"
#include "io/text/rows.h"

enum { SAMPLE, GENE, FOLD };

typedef struct {
    const OwDataset *data;
    const OwSparse *links;
    unsigned most;
    GPtrArray *labels;
    const char **label_of; /* per link */
    OwNames *names[FOLD];  /* so that each distinct name is looked up once */
    GArray *nodes[FOLD];
    size_t unmatched, conflicts;
} Reading;

static void clear_reading(Reading *reading)
{
    g_ptr_array_unref(reading->labels);
    g_free(reading->label_of);
    g_array_unref(reading->nodes[SAMPLE]);
    g_array_unref(reading->nodes[GENE]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

static int compare_labels(const void *a, const void *b)
{
    /* So that fold 10 follows fold 9. */
    g_autofree char *first = g_utf8_collate_key_for_filename(*(const char *const *)a, -1);
    g_autofree char *second = g_utf8_collate_key_for_filename(*(const char *const *)b, -1);
    return strcmp(first, second);
}

static uint32_t node_in(Reading *reading, const OwRow *row, unsigned column)
{
    const char *name = ow_row_text(row, column);
    uint32_t index = ow_names_add(reading->names[column], name, strlen(name));
    if (index == reading->nodes[column]->len) {
        uint32_t node = ow_dataset_find(reading->data, column == SAMPLE ? OW_SAMPLE : OW_GENE, name, NULL);
        g_array_append_val(reading->nodes[column], node);
    }
    return g_array_index(reading->nodes[column], uint32_t, index);
}

static bool read_row(const OwRow *row, void *context, GError **error)
{
    Reading *reading = context;
    const char *label = ow_row_text(row, FOLD);
    uint32_t sample = node_in(reading, row, SAMPLE);
    uint32_t gene = node_in(reading, row, GENE);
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
    if (!*earlier || compare_labels(&label, earlier) < 0)
        *earlier = label;
    return true;
}

uint8_t *ow_read_folds(const char *path, const OwDataset *data, const OwSparse *links, unsigned most,
                       uint8_t unlisted, unsigned *count, OwJob *job, GError **error)
{
    uint32_t entries = ow_sparse_entries(links);
    g_autoptr(OwSource) as_read = ow_source_new("folds", path);
    g_auto(Reading) reading = {
        data,
        links,
        most,
        g_ptr_array_new_with_free_func(g_free),
        g_new0(const char *, entries + 1),
        .names = {ow_source_names(as_read, "sample"), ow_source_names(as_read, "gene")},
        .nodes = {g_array_new(false, false, sizeof(uint32_t)), g_array_new(false, false, sizeof(uint32_t))}};
    if (!ow_read_columns(path, (const char *const[]){"sample", "gene", "fold", NULL}, read_row, &reading, job,
                         error))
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
