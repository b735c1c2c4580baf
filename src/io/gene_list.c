#include "io/gene_list.h"

#include <string.h>

#include "io/unpack.h"

#define WEIGHT_HEADINGS                                                                                      \
    "weight|log2foldchange|log2fc|logfc|avg log2fc|avg logfc|fold change|lfc|score|stat|z|zscore|value"

static bool is_list_of_headings(const OwRow *row)
{
    return ow_header_find(row, OW_GENE_HEADINGS "|seed|seeds|name|id") != OW_ABSENT;
}

bool ow_gene_list_columns(const OwSheet *sheet, size_t places[2])
{
    const OwRow *header = sheet->header;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!first)
        return false;
    places[0] = header ? ow_header_find(header, OW_GENE_HEADINGS "|seed|seeds|name|id") : 0;
    places[1] = header ? ow_header_find(header, WEIGHT_HEADINGS) : OW_ABSENT;
    if (places[0] == OW_ABSENT && places[1] != OW_ABSENT && places[1] > 0)
        places[0] = 0;
    size_t columns = header ? header->count : first->count;
    if (places[1] == OW_ABSENT && columns == 2 && places[0] < 2 &&
        ow_sheet_is_numeric(sheet, 1 - places[0]) &&
        !(header &&
          ow_text_is(header->cells[1 - places[0]].text, "|rank|entrez*|id|p|pval*|padj|fdr|q|qval*")))
        places[1] = 1 - places[0];
    return places[0] != OW_ABSENT;
}

/* A heading that is known, or a word above a column of numbers. */
static void find_header(OwSheet *sheet)
{
    size_t places[2];
    ow_sheet_set_headerless(sheet);
    unsigned body = sheet->body;
    for (unsigned i = body > 0 ? body - 1 : 0; i < MIN(body + 4, sheet->head->len); i++) {
        const OwRow *row = ow_sheet_head(sheet, i);
        const OwRow *next = ow_sheet_head(sheet, i + 1);
        ow_sheet_set_header(sheet, i);
        if (next && next->count <= row->count + 1 && (i >= body || row->count >= next->count) &&
            (is_list_of_headings(row) || row->count > 1) && ow_gene_list_columns(sheet, places))
            return;
    }
    ow_sheet_set_headerless(sheet);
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
    find_header(&sheet);
    size_t places[2];
    if (!ow_gene_list_columns(&sheet, places))
        return ow_fail(error, "%s: the file has no rows", stream->name);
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
