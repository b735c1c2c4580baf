#include "io/formats/gene_list.h"

#include <string.h>

#include "io/text/unpack.h"

#define NAME_HEADINGS OW_GENE_HEADINGS "|seed|seeds|name|id"

enum { NAME, WEIGHT, MOST_TITLES = 6 };

static bool find_columns(const OwSheet *sheet, size_t places[2])
{
    const OwRow *header = sheet->header;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!first || (header && first->count > header->width + 1))
        return false;
    places[NAME] = header ? ow_header_find(header, NAME_HEADINGS) : 0;
    places[WEIGHT] = header ? ow_header_find(header, OW_SIGNED_HEADINGS) : OW_ABSENT;
    if (places[WEIGHT] != OW_ABSENT && places[NAME] == OW_ABSENT) {
        /* R leaves out the heading of a column of row names. */
        places[NAME] = 0;
        places[WEIGHT] += first->width > header->width;
        return places[WEIGHT] > 0;
    }
    if (places[NAME] == OW_ABSENT || (header && header->count == 1 && first->count > 1))
        return false;
    size_t other = 1 - places[NAME];
    if (places[WEIGHT] == OW_ABSENT && (header ? header : first)->count == 2 &&
        ow_sheet_is_numeric(sheet, other) &&
        !(header && ow_text_is(header->cells[other].text, "|rank|entrez*|id|p|pval*|padj|fdr|q|qval*")))
        places[WEIGHT] = other;
    return true;
}

bool ow_find_gene_list(OwSheet *sheet, size_t places[2])
{
    for (unsigned i = 0, titles = 0; i < sheet->head->len && titles < MOST_TITLES; i++) {
        titles += !ow_sheet_head(sheet, i)->comment;
        ow_sheet_set_header(sheet, i);
        if (find_columns(sheet, places))
            return true;
    }
    ow_sheet_set_headerless(sheet);
    /* No symbol has a space in it, but a title does. */
    const OwRow *row = NULL;
    while ((row = ow_sheet_head(sheet, sheet->body)) && strchr(ow_row_cell(row, 0).text, ' '))
        sheet->body++;
    return find_columns(sheet, places);
}

static void note_skip(const OwRow *row, const char *reason, void *job)
{
    ow_job_note(job, "%s:%zu: left out (%s)", row->file, row->line, reason);
}

static bool add_gene(GArray *genes, const OwRow *row, bool weighted, OwJob *job, GError **error)
{
    OwListedGene gene = {.weight = 1};
    if (ow_cell_is_missing(ow_row_column(row, 0)) ||
        (weighted && ow_cell_is_missing(ow_row_column(row, 1)))) {
        note_skip(row, "a missing name or weight", job);
        return true;
    }
    if (weighted && !ow_row_number(row, 1, &gene.weight, error))
        return false;
    gene.name = g_strdup(ow_row_text(row, 0));
    g_array_append_val(genes, gene);
    return true;
}

static bool read_genes(OwStream *stream, void *genes, GError **error)
{
    g_auto(OwSheet) sheet = {0};
    if (!ow_sheet_open(&sheet, stream, '\0', error))
        return false;
    size_t places[2];
    if (!ow_find_gene_list(&sheet, places))
        return ow_fail(error, "%s: no list of genes; give one gene a row", stream->name);
    sheet.row.places = places;
    sheet.on_skip = note_skip;
    sheet.context = stream->job;
    bool weighted = places[1] != OW_ABSENT;
    for (const OwRow *row = NULL; (row = ow_sheet_next(&sheet));) {
        if (!sheet.header && row->count > 1U + weighted)
            return ow_row_fail(row, error,
                               "%zu cells; give one gene a row, with or without a weight, or add a "
                               "header with the columns gene and weight",
                               row->count);
        if (!add_gene(genes, row, weighted, stream->job, error))
            return false;
    }
    return ow_lines_check(&sheet.lines, error);
}

static void clear_gene(void *gene)
{
    g_free(((OwListedGene *)gene)->name);
}

GArray *ow_read_gene_list(const char *path, OwJob *job, GError **error)
{
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(OwListedGene));
    g_array_set_clear_func(genes, clear_gene);
    return ow_unpack(path, read_genes, genes, NULL, job, error) ? g_steal_pointer(&genes) : NULL;
}
