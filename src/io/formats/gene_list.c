#include "io/formats/gene_list.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "base/text.h"
#include "io/text/unpack.h"

#define NAME_HEADINGS OW_GENE_HEADINGS "|external gene name|hgnc symbol|seed|seeds|name|id"
#define P_HEADINGS "p|pvalue|pval|pvalues|pvals|raw p|raw pvalue|nominal p|wald pvalue"
#define Q_HEADINGS                                                                                           \
    "padj|q|fdr|qvalue|qval|adj p|adj pval*|p adj*|pval adj*|pvals adj|pvalue adj*|adjusted p*|fdr q*|"      \
    "fdr p*|qglobal cv|qglobal|q values|bh"
#define SCORE_HEADINGS OW_SIGNED_HEADINGS "|logfoldchanges|t|beta|normz"
/* Of these the sign is the direction of an effect, so they come first beside a p. */
#define EFFECT_HEADINGS                                                                                      \
    "log2foldchange|log2fc|logfc|avg log2fc|avg logfc|lfc|logfoldchanges|beta|stat|t|z|zscore"

enum { MOST_TITLES = 6 };

/* Tools print 0 for a p that underflows. */
static const double LEAST_P = 1e-300;
/* An unlabelled column between 0 and 1 that reaches below this is one of p-values. */
static const double TELLING_P = 1e-3;

/* Places in a row, or OW_ABSENT. */
typedef struct {
    size_t p, q, score;
} Test;

typedef struct {
    size_t name;
    size_t direction; /* "up" or "down", as `seeds` writes it; or OW_ABSENT */
    /* A screen tests each gene for depletion and for enrichment; other tables have one test. */
    Test tests[2];
    bool two_sided;
    bool weighs_by_score; /* although there is a p or a q */
    bool unlabelled;      /* no heading tells what the scores are */
    size_t shift;         /* 1 if the header lacks a cell above the row names */
} Columns;

/* As ow_header_find, among the headings that start with `group` and a bar. */
static size_t find_in_group(const OwRow *header, const char *group, const char *choices)
{
    if (!group)
        return ow_header_find(header, choices);
    g_autofree OwCell *cells = g_new(OwCell, header->count);
    size_t length = strlen(group);
    for (size_t place = 0; place < header->count; place++) {
        const char *text = header->cells[place].text;
        bool inside = g_ascii_strncasecmp(text, group, length) == 0 && text[length] == '|';
        cells[place] = ow_cell_of(inside ? text + length + 1 : "");
    }
    return ow_header_find(&(OwRow){.cells = cells, .count = header->count}, choices);
}

static bool is_tested(const Test *test)
{
    return test->p != OW_ABSENT || test->q != OW_ABSENT;
}

static Test find_test(const OwRow *header, const char *group)
{
    Test test = {find_in_group(header, group, P_HEADINGS), find_in_group(header, group, Q_HEADINGS), 0};
    test.score = find_in_group(header, group, is_tested(&test) ? EFFECT_HEADINGS : SCORE_HEADINGS);
    return test;
}

static bool has_values(const Test *test)
{
    return is_tested(test) || test->score != OW_ABSENT;
}

static bool find_columns(const OwSheet *sheet, Columns *columns)
{
    const OwRow *header = sheet->header;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!first || (header && first->count > header->width + 1))
        return false;
    *columns = (Columns){.direction = OW_ABSENT, .tests = {{OW_ABSENT, OW_ABSENT, OW_ABSENT}}};
    Test *test = columns->tests;
    if (header) {
        columns->shift = !sheet->numbered && first->width > header->width && header->count > 1;
        columns->name = ow_header_find(header, NAME_HEADINGS);
        columns->direction = ow_header_find(header, "sign|direction");
        *test = find_test(header, NULL);
    }
    if (columns->name == OW_ABSENT) {
        /* The names of the rows, which R and pandas give no heading. */
        columns->name = 0;
        columns->shift = !sheet->numbered && first->width > header->width;
        return has_values(test) && (columns->shift || MIN(MIN(test->p, test->q), test->score) > 0);
    }
    if (header && header->count == 1 && first->count > 1 && !sheet->numbered)
        return false;
    columns->name += columns->shift;
    size_t other = 1 - columns->name;
    if (!has_values(test) && !columns->shift && (header ? header : first)->count == 2 &&
        ow_sheet_is_numeric(sheet, other) &&
        !(header && ow_text_is(header->cells[other].text, "|rank|entrez*|id|unnamed*|index|x|v1"))) {
        test->score = other;
        columns->unlabelled = true;
    }
    return true;
}

static bool find_list(OwSheet *sheet, Columns *columns)
{
    for (unsigned i = 0, titles = 0; i < sheet->head->len && titles < MOST_TITLES; i++) {
        titles += !ow_sheet_head(sheet, i)->comment;
        ow_sheet_set_header(sheet, i);
        if (find_columns(sheet, columns))
            return true;
    }
    ow_sheet_set_headerless(sheet);
    /* No symbol has a space in it, but a title does. */
    const OwRow *row = NULL;
    while ((row = ow_sheet_head(sheet, sheet->body)) && strchr(ow_row_cell(row, 0).text, ' '))
        sheet->body++;
    return find_columns(sheet, columns);
}

bool ow_find_gene_list(OwSheet *sheet, size_t places[2])
{
    Columns columns = {.tests = {{.score = OW_ABSENT}}};
    bool found = find_list(sheet, &columns);
    places[0] = columns.name;
    places[1] = columns.tests->score == OW_ABSENT ? OW_ABSENT : columns.tests->score + columns.shift;
    return found;
}

/* The part of a heading before its bar, or NULL. */
static char *group_of(const char *heading)
{
    const char *bar = strrchr(heading, '|');
    return bar ? g_strndup(heading, (size_t)(bar - heading)) : NULL;
}

/* MAGeCK's tables have a test for each side of a screen, or for each condition. */
static bool choose_group(const OwRow *header, Columns *columns, GError **error)
{
    Test sides[] = {find_test(header, "neg"), find_test(header, "pos")};
    if (sides[0].p != OW_ABSENT && sides[1].p != OW_ABSENT) {
        memcpy(columns->tests, sides, sizeof sides);
        columns->two_sided = true;
        return true;
    }
    g_autofree char *chosen = NULL;
    for (size_t place = 0; place < header->count; place++) {
        g_autofree char *group = group_of(header->cells[place].text);
        if (!group || g_strcmp0(group, chosen) == 0)
            continue;
        Test test = find_test(header, group);
        if (!is_tested(&test))
            continue;
        if (chosen)
            return ow_row_fail(header, error,
                               "several conditions were tested; choose one, such as column=%s or column=%s",
                               chosen, group);
        chosen = g_steal_pointer(&group);
        columns->tests[0] = test;
    }
    return true;
}

static size_t find_named(const OwSheet *sheet, const char *column)
{
    const OwRow *header = sheet->header;
    for (size_t place = 0; header && place < header->count; place++)
        if (g_ascii_strcasecmp(header->cells[place].text, column) == 0)
            return place;
    guint64 number = 0;
    size_t width = (header ? header : ow_sheet_sample(sheet, 0))->count;
    return g_ascii_string_to_unsigned(column, 10, 1, width, &number, NULL) ? number - 1 : OW_ABSENT;
}

static bool choose_column(const OwSheet *sheet, const char *column, Columns *columns, GError **error)
{
    const OwRow *header = sheet->header;
    Test *test = columns->tests;
    size_t place = find_named(sheet, column);
    columns->unlabelled = false;
    if (place == OW_ABSENT) {
        if (header)
            *test = find_test(header, column);
        if (header && has_values(test))
            return true;
        OwSuggester suggester = {.typed = column};
        for (size_t i = 0; header && i < header->count; i++)
            ow_suggester_offer(&suggester, header->cells[i].text);
        ow_suggester_fail(&suggester, "column", "give its heading or its number", error);
        g_prefix_error(error, "%s has ", sheet->row.file);
        return false;
    }
    const char *heading = header ? header->cells[place].text : "";
    g_autofree char *group = group_of(heading);
    if (group) {
        *test = find_test(header, group);
        heading += strlen(group) + 1;
    }
    if (place == test->p || place == test->q)
        return true;
    if (ow_text_is(heading, Q_HEADINGS)) {
        test->q = place;
    } else if (ow_text_is(heading, P_HEADINGS "|pval*|pcv|pcl|pfn") ||
               (group && ow_text_is(heading, "score"))) {
        /* The table's q belongs to another p. */
        test->p = place;
        test->q = group ? test->q : OW_ABSENT;
    } else {
        test->score = place;
        columns->weighs_by_score = true;
    }
    return true;
}

static double z_of(double p)
{
    return gsl_cdf_ugaussian_Qinv(MAX(p, LEAST_P) / 2);
}

static bool read_number(const OwRow *row, const Columns *columns, size_t place, double *number,
                        GError **error)
{
    *number = NAN;
    if (place == OW_ABSENT || ow_cell_is_missing(ow_row_cell(row, place + columns->shift)))
        return true;
    return ow_cell_parse(row, ow_row_cell(row, place + columns->shift), number, error);
}

/* The weight is NAN if the row lacks what it would come from. */
static bool read_test(const OwRow *row, const Columns *columns, const Test *test, OwListedGene *gene,
                      GError **error)
{
    bool by_p = is_tested(test) && !columns->weighs_by_score;
    if (!read_number(row, columns, test->p, &gene->p, error) ||
        !read_number(row, columns, test->q, &gene->q, error) ||
        (!by_p && !read_number(row, columns, test->score, &gene->weight, error)))
        return false;
    if (gene->p < 0 || gene->p > 1 || gene->q < 0 || gene->q > 1)
        return ow_row_fail(
            row, error,
            "a p or q is not between 0 and 1; to weigh by a column of another kind, head it \"score\"");
    double p = test->p != OW_ABSENT ? gene->p : gene->q;
    if (by_p) {
        /* Only the sign is read, since a fold change may be -Inf. */
        OwCell effect =
            test->score == OW_ABSENT ? ow_cell_of("") : ow_row_cell(row, test->score + columns->shift);
        double sign = effect.text[0] == '-' && effect.length > 1 ? -1 : 1;
        gene->weight = isnan(p) ? NAN : sign * z_of(p);
    } else if (test->score == OW_ABSENT) {
        gene->weight = 1;
    }
    return true;
}

static bool read_gene(const OwRow *row, const Columns *columns, OwListedGene *gene, GError **error)
{
    if (!read_test(row, columns, &columns->tests[0], gene, error))
        return false;
    if (columns->direction != OW_ABSENT &&
        ow_text_is(ow_row_cell(row, columns->direction + columns->shift).text, "down"))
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

static void name_column(GString *text, const char *before, const OwRow *header, size_t place)
{
    const char *heading = header ? ow_row_cell(header, place).text : "";
    if (*heading)
        g_string_append_printf(text, "%s%s", before, heading);
    else
        g_string_append_printf(text, "%scolumn %zu", before, place + 1);
}

static char *describe_columns(const OwRow *header, const Columns *columns)
{
    const Test *test = columns->tests;
    GString *text = g_string_new(NULL);
    if (columns->name < columns->shift)
        g_string_append(text, "names from the row names");
    else
        name_column(text, "names from ", header, columns->name - columns->shift);
    if (test->q != OW_ABSENT)
        name_column(text, ", q from ", header, test->q);
    else if (test->p != OW_ABSENT)
        name_column(text, ", q by Benjamini-Hochberg from ", header, test->p);
    if (columns->two_sided && test[1].q != OW_ABSENT)
        name_column(text, " or ", header, test[1].q);
    if (is_tested(test) && !columns->weighs_by_score) {
        name_column(text, ", weights as the z of ", header, test->p != OW_ABSENT ? test->p : test->q);
        if (columns->two_sided)
            name_column(text, " (down) or ", header, test[1].p);
        else if (test->score != OW_ABSENT)
            name_column(text, ", signs from ", header, test->score);
    } else if (test->score != OW_ABSENT) {
        name_column(text, ", weights from ", header, test->score);
    }
    return g_string_free(text, false);
}

typedef struct {
    OwGeneList *list;
    const char *column;
    unsigned texts;
} Reading;

static void note_skip(const OwRow *row, const char *reason, void *job)
{
    ow_job_note(job, "%s:%zu: left out (%s)", row->file, row->line, reason);
}

static bool read_rows(OwSheet *sheet, const Columns *columns, GArray *genes, OwJob *job, GError **error)
{
    size_t incomplete = 0;
    size_t first_incomplete = 0;
    for (const OwRow *row = NULL; (row = ow_sheet_next(sheet));) {
        if (!sheet->header && !columns->weighs_by_score && row->count > 1U + has_values(columns->tests))
            return ow_row_fail(row, error,
                               "%zu cells; give one gene a row, with or without a weight, or add a "
                               "header with the columns gene and weight",
                               row->count);
        OwListedGene gene = {0};
        if (!read_gene(row, columns, &gene, error))
            return false;
        OwCell name = ow_row_cell(row, columns->name);
        if (!ow_cell_is_missing(name) && !isnan(gene.weight)) {
            gene.name = g_strdup(name.text);
            g_array_append_val(genes, gene);
        } else if (incomplete++ == 0) {
            first_incomplete = row->line;
        }
    }
    if (incomplete > 0)
        ow_job_note(job, "%s: left out %zu row%s with a missing name or value, from line %zu on",
                    sheet->row.file, incomplete, ow_plural(incomplete), first_incomplete);
    return ow_lines_check(&sheet->lines, error);
}

static bool read_list(OwStream *stream, void *context, GError **error)
{
    Reading *reading = context;
    OwGeneList *list = reading->list;
    if (reading->texts++ > 0)
        return ow_fail(error, "%s: the archive holds several files; unpack it, and name one", stream->name);
    g_auto(OwSheet) sheet = {0};
    Columns columns;
    if (!ow_sheet_open(&sheet, stream, '\0', error))
        return false;
    if (!find_list(&sheet, &columns))
        return ow_fail(error, "%s: no list of genes; give one gene a row", stream->name);
    Test *test = columns.tests;
    if (reading->column && !choose_column(&sheet, reading->column, &columns, error))
        return false;
    if (!reading->column && sheet.header && !has_values(test) && !choose_group(sheet.header, &columns, error))
        return false;
    sheet.on_skip = note_skip;
    sheet.context = stream->job;
    if (!read_rows(&sheet, &columns, list->genes, stream->job, error))
        return false;
    if (columns.unlabelled && holds_p_values(list->genes)) {
        ow_job_note(stream->job, "%s: column %zu looks like p-values; if it holds weights, add column=%zu",
                    stream->name, test->score + 1, test->score + 1);
        take_as_p_values(list->genes);
        *test = (Test){test->score, OW_ABSENT, OW_ABSENT};
    }
    if (test->p != OW_ABSENT && test->q == OW_ABSENT)
        correct_p_values(list->genes);
    list->has_p = test->p != OW_ABSENT;
    list->has_q = is_tested(test);
    list->weighted = has_values(test);
    list->by_score = test->score != OW_ABSENT && (columns.weighs_by_score || !is_tested(test));
    list->columns = describe_columns(sheet.header, &columns);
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

GArray *ow_read_gene_list(const char *path, OwJob *job, GError **error)
{
    g_autoptr(OwGeneList) list = ow_gene_list_read(path, NULL, job, error);
    return list ? g_array_ref(list->genes) : NULL;
}
