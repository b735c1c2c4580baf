#include "io/formats/genes/gene_list.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/statistics.h"
#include "io/formats/columns.h"
#include "io/formats/genes/score_columns.h"

/* An unlabelled column between 0 and 1 that reaches below this is one of p-values. */
static const double TELLING_P = 1e-3;

/* Tools print 0 for a p that underflows. */
static double z_of(double p)
{
    return gsl_cdf_ugaussian_Qinv(MAX(p, OW_LEAST_P) / 2);
}

static bool read_number(const OwRow *row, size_t place, double *number, GError **error)
{
    *number = NAN;
    if (ow_cell_is_missing(ow_row_cell(row, place)))
        return true;
    /* MutSig writes its least p as <1e-15. */
    const char *text = ow_row_cell(row, place).text;
    return ow_cell_parse(row, ow_cell_of(text + (text[0] == '<')), number, error);
}

/* The weight is NAN if the row lacks what it would come from. */
static bool read_test(const OwRow *row, const OwScoreColumns *columns, const OwTestColumns *test,
                      OwListedGene *gene, GError **error)
{
    bool by_p = ow_has_test(test) && !columns->weighs_by_score;
    if (!read_number(row, test->p, &gene->p, error) || !read_number(row, test->q, &gene->q, error) ||
        (!by_p && !read_number(row, test->score, &gene->weight, error)))
        return false;
    if (gene->p < 0 || gene->p > 1 || gene->q < 0 || gene->q > 1)
        return ow_row_fail(
            row, error,
            "a p or q is not between 0 and 1; to weigh by a column of another kind, head it \"score\"");
    double p = test->p != OW_ABSENT ? gene->p : gene->q;
    if (by_p) {
        /* Only the sign is read, since a fold change may be -Inf. */
        OwCell effect = ow_row_cell(row, test->score);
        bool is_down =
            (effect.text[0] == '-' && effect.length > 1) || g_str_has_prefix(effect.text, "\u2212");
        double sign = is_down ? -1 : 1;
        gene->weight = isnan(p) ? NAN : sign * z_of(p);
    } else if (test->score == OW_ABSENT) {
        gene->weight = 1;
    }
    return true;
}

static bool read_gene(const OwRow *row, const OwScoreColumns *columns, OwListedGene *gene, GError **error)
{
    if (!read_test(row, columns, &columns->tests[0], gene, error))
        return false;
    if (ow_text_is(ow_row_cell(row, columns->direction).text, "down"))
        gene->weight = -fabs(gene->weight);
    if (!columns->two_sided)
        return true;
    OwListedGene enriched = {0};
    if (!read_test(row, columns, &columns->tests[1], &enriched, error))
        return false;
    bool is_enriched = enriched.p < gene->p;
    if (is_enriched)
        *gene = enriched;
    gene->p = isnan(gene->p) ? NAN : MIN(2 * gene->p, 1);
    gene->weight = isnan(gene->p) ? NAN : copysign(z_of(gene->p), is_enriched ? 1 : -1);
    return true;
}

static bool holds_p_values(const GArray *genes)
{
    double least = 1;
    for (unsigned i = 0; i < genes->len; i++) {
        double value = g_array_index(genes, OwListedGene, i).weight;
        if (value < 0 || value > 1)
            return false;
        if (value > 0)
            least = MIN(least, value);
    }
    return least <= TELLING_P;
}

static void take_as_p_values(GArray *genes)
{
    for (unsigned i = 0; i < genes->len; i++) {
        OwListedGene *gene = &g_array_index(genes, OwListedGene, i);
        gene->p = gene->weight;
        gene->weight = z_of(gene->p);
    }
}

static void correct_p_values(GArray *genes)
{
    g_autofree double *p = g_new(double, genes->len + 1);
    for (unsigned i = 0; i < genes->len; i++)
        p[i] = g_array_index(genes, OwListedGene, i).p;
    g_autofree double *q = ow_benjamini_hochberg(p, genes->len);
    for (unsigned i = 0; i < genes->len; i++)
        g_array_index(genes, OwListedGene, i).q = q[i];
}

typedef struct {
    OwGeneList *list;
    const char *column;
    unsigned texts;
} Reading;

/* Seurat, scanpy and others write the tests of several contrasts one below another. */
#define CONTRAST_HEADINGS                                                                                    \
    "contrast|comparison|cluster|cluster id|group|cell type|condition|coef|cohort|cancer type"

static bool check_one_contrast(const OwSheet *sheet, const OwRow *row, const char *gene, size_t place,
                               GHashTable *contrast_of, GError **error)
{
    const char *contrast = ow_row_cell(row, place).text;
    const char *earlier = g_hash_table_lookup(contrast_of, gene);
    if (!earlier)
        return g_hash_table_insert(contrast_of, (char *)gene, g_strdup(contrast));
    const char *heading = sheet->header->cells[place].text;
    return g_str_equal(earlier, contrast) ||
           ow_row_fail(row, error,
                       "%.60s is tested again for another %s; choose one, as with column=\"%s=%.60s\"", gene,
                       heading, heading, earlier);
}

static void note_skip(const OwRow *row, const char *reason, void *job)
{
    ow_job_note(job, "%s:%zu: left out (%s)", row->file, row->line, reason);
}

/* `choice` (optional) is HEADING=VALUE, and picks the rows of one contrast. */
static bool read_rows(OwSheet *sheet, const OwScoreColumns *columns, const char *choice, GArray *genes,
                      OwJob *job, GError **error)
{
    g_auto(GStrv) chosen = choice ? g_strsplit(choice, "=", 2) : NULL;
    size_t chosen_place = chosen ? ow_header_place(ow_sheet_top(sheet), chosen[0]) : OW_ABSENT;
    if (chosen && chosen_place == OW_ABSENT)
        return ow_fail_lacking_column(ow_sheet_top(sheet), chosen[0], error);
    size_t contrasts = sheet->header && ow_has_values(columns->tests)
                           ? ow_header_find(sheet->header, CONTRAST_HEADINGS)
                           : OW_ABSENT;
    g_autoptr(GHashTable) contrast_of = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    size_t incomplete = 0;
    size_t first_incomplete = 0;
    for (const OwRow *row = NULL; (row = ow_sheet_next(sheet));) {
        if (!sheet->header && !columns->weighs_by_score && row->count > 1U + ow_has_values(columns->tests))
            return ow_row_fail(row, error,
                               "%zu cells; give one gene a row, with or without a weight, or add a "
                               "header with the columns gene and weight",
                               row->count);
        if (chosen && g_ascii_strcasecmp(ow_row_cell(row, chosen_place).text, chosen[1]) != 0)
            continue;
        OwListedGene gene = {0};
        if (!read_gene(row, columns, &gene, error))
            return false;
        OwCell name = ow_row_cell(row, columns->name);
        if (!ow_cell_is_missing(name) && !isnan(gene.weight)) {
            gene.name = g_strdup(name.text);
            g_array_append_val(genes, gene);
            if (contrasts != OW_ABSENT &&
                !check_one_contrast(sheet, row, gene.name, contrasts, contrast_of, error))
                return false;
        } else if (incomplete++ == 0) {
            first_incomplete = row->line;
        }
    }
    if (incomplete > 0)
        ow_job_note(job, "%s: left out %zu row%s with a missing name or value, from line %zu on",
                    sheet->row.file, incomplete, ow_plural(incomplete), first_incomplete);
    return ow_lines_check(&sheet->lines, error) &&
           (!chosen || genes->len + incomplete > 0 ||
            ow_fail(error, "%s: no row has %s", sheet->row.file, choice));
}

static bool read_list(OwStream *stream, void *context, GError **error)
{
    Reading *reading = context;
    OwGeneList *list = reading->list;
    if (reading->texts++ > 0)
        return ow_fail(error, "%s: the archive holds several files; unpack it, and name one", stream->name);
    g_auto(OwSheet) sheet = {0};
    OwScoreColumns columns;
    if (!ow_sheet_open(&sheet, stream, '\0', error))
        return false;
    if (!ow_find_score_columns(&sheet, &columns))
        return ow_fail(error, "%s: no list of genes; give one gene a row", stream->name);
    OwTestColumns *test = columns.tests;
    const char *contrast = reading->column && strchr(reading->column, '=') ? reading->column : NULL;
    if (!ow_choose_score_columns(&sheet, contrast ? NULL : reading->column, &columns, error))
        return false;
    if (sheet.header && !ow_has_values(test) && ow_sheet_is_numeric(&sheet, sheet.header->count - 1))
        ow_job_note(stream->job,
                    "%s: no heading is that of a score or a test, so every gene weighs 1; column= picks one",
                    stream->name);
    sheet.on_skip = note_skip;
    sheet.context = stream->job;
    if (!read_rows(&sheet, &columns, contrast, list->genes, stream->job, error))
        return false;
    if (columns.unlabelled && holds_p_values(list->genes)) {
        ow_job_note(stream->job, "%s: column %zu looks like p-values; if it holds weights, add column=%zu",
                    stream->name, test->score + 1, test->score + 1);
        take_as_p_values(list->genes);
        *test = (OwTestColumns){test->score, OW_ABSENT, OW_ABSENT};
    }
    if (test->p != OW_ABSENT && test->q == OW_ABSENT)
        correct_p_values(list->genes);
    list->has_p = test->p != OW_ABSENT;
    list->has_q = ow_has_test(test);
    list->weighted = ow_has_values(test);
    list->by_score = test->score != OW_ABSENT && (columns.weighs_by_score || !ow_has_test(test));
    list->columns = ow_describe_score_columns(sheet.header, &columns);
    return true;
}

static void clear_gene(void *gene)
{
    g_free(((OwListedGene *)gene)->name);
}

void ow_gene_list_free(OwGeneList *list)
{
    g_array_unref(list->genes);
    g_free(list->columns);
    g_free(list);
}

OwGeneList *ow_gene_list_read(const char *path, const char *column, OwJob *job, GError **error)
{
    g_autoptr(OwGeneList) list = g_new0(OwGeneList, 1);
    list->genes = g_array_new(false, false, sizeof(OwListedGene));
    g_array_set_clear_func(list->genes, clear_gene);
    Reading reading = {.list = list, .column = column};
    return ow_unpack(path, read_list, &reading, NULL, job, error) ? g_steal_pointer(&list) : NULL;
}

static int heaviest_first(const void *first, const void *second)
{
    const OwListedGene *a = first;
    const OwListedGene *b = second;
    if (fabs(a->weight) != fabs(b->weight))
        return fabs(a->weight) > fabs(b->weight) ? -1 : 1;
    return strcmp(a->name, b->name);
}

void ow_gene_list_keep_significant(OwGeneList *list, double q)
{
    for (unsigned i = list->genes->len; list->has_q && q < 1 && i-- > 0;) {
        bool significant = g_array_index(list->genes, OwListedGene, i).q <= q;
        if (!significant)
            g_array_remove_index_fast(list->genes, i);
    }
    if (list->weighted)
        g_array_sort(list->genes, heaviest_first);
}
