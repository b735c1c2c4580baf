#include "io/formats/genes/score_columns.h"

#include "io/formats/columns.h"

#define NAME_HEADINGS OW_GENE_HEADINGS "|external gene name|seed|seeds|name|names|id"
#define SCORE_HEADINGS OW_SIGNED_HEADINGS "|logfoldchanges|t|beta|normz"
/* Of these the sign is the direction of an effect, so they come first beside a p. */
#define EFFECT_HEADINGS                                                                                      \
    "log2foldchange|log2fc|logfc|avg log2fc|avg logfc|lfc|logfoldchanges|beta|stat|t|z|zscore"

enum { MOST_TITLES = 6, MOST_COLUMNS_SEARCHED = 100 };

/* Headings such as ttest_pvalue, Pr(>|t|) and fdr_synth, but not -log10(pvalue). */
#define P_PATTERN "^(?!.*(log|adj|fdr))(.*([^a-z]|^)p[^a-z]?val|pr\\()"
#define Q_PATTERN "^(?!.*log).*([^a-z]|^)(fdr|q[^a-z]?val|p[^a-z]?adj|adj[a-z]*[^a-z]?p)"

static size_t find_match(const OwRow *header, size_t start, const char *pattern)
{
    for (size_t place = start; place < MIN(header->count, MOST_COLUMNS_SEARCHED); place++)
        if (ow_heading_matches(header->cells[place].text, pattern))
            return place;
    return OW_ABSENT;
}

size_t ow_find_significance(const OwRow *header)
{
    size_t place = ow_header_find(header, OW_Q_HEADINGS "|" OW_P_HEADINGS);
    if (place == OW_ABSENT)
        place = find_match(header, 1, Q_PATTERN);
    return place != OW_ABSENT ? place : find_match(header, 1, P_PATTERN);
}

/* As ow_header_find, among the headings that start with `group` and a bar, or with NULL have no bar. */
static size_t find_in_group(const OwRow *header, const char *group, const char *choices)
{
    g_autofree OwCell *cells = g_new(OwCell, header->count);
    size_t length = group ? strlen(group) : 0;
    for (size_t place = 0; place < header->count; place++) {
        const char *text = header->cells[place].text;
        cells[place] = ow_cell_of("");
        if (!group && !strchr(text, '|'))
            cells[place] = header->cells[place];
        else if (group && g_ascii_strncasecmp(text, group, length) == 0 && text[length] == '|')
            cells[place] = ow_cell_of(text + length + 1);
    }
    return ow_header_find(&(OwRow){.cells = cells, .count = header->count}, choices);
}

static OwTestColumns find_test(const OwRow *header, const char *group)
{
    OwTestColumns test = {find_in_group(header, group, OW_P_HEADINGS),
                          find_in_group(header, group, OW_Q_HEADINGS), 0};
    test.score = find_in_group(header, group, ow_has_test(&test) ? EFFECT_HEADINGS : SCORE_HEADINGS);
    return test;
}

static bool find_columns(const OwSheet *sheet, OwScoreColumns *columns)
{
    const OwRow *header = sheet->header;
    const OwRow *first = ow_sheet_sample(sheet, 0);
    if (!first || (header && first->count > header->width))
        return false;
    *columns = (OwScoreColumns){.direction = OW_ABSENT, .tests = {{OW_ABSENT, OW_ABSENT, OW_ABSENT}}};
    OwTestColumns *test = columns->tests;
    if (header) {
        columns->name = ow_header_find(header, NAME_HEADINGS);
        columns->direction = ow_header_find(header, "sign|direction");
        *test = find_test(header, NULL);
        size_t weight = ow_header_find(header, "weight");
        columns->weighs_by_score = weight != OW_ABSENT;
        if (columns->weighs_by_score)
            test->score = weight;
    }
    /* R heads a vector x, and pandas a series 0. */
    bool is_vector =
        header && header->count == 2 && !header->cells[0].length && ow_text_is(header->cells[1].text, "x|0");
    if (is_vector)
        columns->name = ow_sheet_is_index(sheet, 0) ? 1 : 0;
    if (columns->name == OW_ABSENT) {
        /* The names of the rows, which R and pandas give no heading. */
        columns->name = 0;
        return ow_has_values(test) && MIN(MIN(test->p, test->q), test->score) > 0;
    }
    if (ow_has_values(test) || ow_sheet_top(sheet)->count != 2 ||
        (header && ow_find_significance(header) != OW_ABSENT))
        return true;
    size_t other = 1 - columns->name;
    bool is_label = header && !(is_vector && other == 1) &&
                    ow_text_is(header->cells[other].text, OW_INDEX_HEADINGS "|rank|entrez*|id");
    if (!is_label && ow_sheet_is_numeric(sheet, other)) {
        test->score = other;
        columns->unlabelled = true;
    }
    return true;
}

bool ow_find_score_columns(OwSheet *sheet, OwScoreColumns *columns)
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

/* The part of a heading before its bar, or NULL. */
static char *group_of(const char *heading)
{
    const char *bar = strrchr(heading, '|');
    return bar && !g_str_has_suffix(bar, ")") ? g_strndup(heading, (size_t)(bar - heading)) : NULL;
}

/* MAGeCK's tables have a test for each side of a screen, or for each condition. */
static bool choose_group(const OwRow *header, OwScoreColumns *columns, GError **error)
{
    OwTestColumns sides[] = {find_test(header, "neg"), find_test(header, "pos")};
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
        OwTestColumns test = find_test(header, group);
        if (!ow_has_test(&test))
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

/* A test under a heading of the user's own. Without it, every gene would count, by its fold change. */
static bool choose_own_test(const OwRow *header, OwTestColumns *test, GError **error)
{
    size_t places[] = {find_match(header, 1, P_PATTERN), find_match(header, 1, Q_PATTERN)};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        size_t second =
            places[i] == OW_ABSENT ? OW_ABSENT : find_match(header, places[i] + 1, i ? Q_PATTERN : P_PATTERN);
        if (second != OW_ABSENT)
            return ow_row_fail(
                header, error, "several tests; choose one, such as column=%zu (%s) or column=%zu (%s)",
                places[i] + 1, header->cells[places[i]].text, second + 1, header->cells[second].text);
    }
    test->p = places[0];
    test->q = places[1];
    return true;
}

static bool choose_column(const OwSheet *sheet, const char *column, OwScoreColumns *columns, GError **error)
{
    const OwRow *header = sheet->header;
    OwTestColumns *test = columns->tests;
    size_t place = ow_header_place(ow_sheet_top(sheet), column);
    columns->unlabelled = false;
    columns->weighs_by_score = false;
    if (place == OW_ABSENT) {
        if (header)
            *test = find_test(header, column);
        return (header && ow_has_values(test)) || ow_fail_lacking_column(ow_sheet_top(sheet), column, error);
    }
    const char *heading = ow_sheet_heading(sheet, place);
    g_autofree char *group = group_of(heading);
    if (group) {
        *test = find_test(header, group);
        heading += strlen(group) + 1;
    }
    if (place == test->p || place == test->q)
        return true;
    if (ow_text_is(heading, OW_Q_HEADINGS) || ow_heading_matches(heading, Q_PATTERN)) {
        test->q = place;
    } else if (ow_text_is(heading, OW_P_HEADINGS "|pcv|pcl|pfn") || ow_heading_matches(heading, P_PATTERN) ||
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

bool ow_choose_score_columns(const OwSheet *sheet, const char *column, OwScoreColumns *columns,
                             GError **error)
{
    if (column)
        return choose_column(sheet, column, columns, error);
    OwTestColumns *test = columns->tests;
    if (!sheet->header)
        return true;
    if (!ow_has_values(test) && !choose_group(sheet->header, columns, error))
        return false;
    /* A weight or a statistic is enough to go by. */
    bool has_statistic =
        ow_text_is(ow_row_cell(sheet->header, test->score).text, "weight|score|stat|t|z|zscore|normz");
    return ow_has_test(test) || has_statistic || choose_own_test(sheet->header, test, error);
}

static void name_column(GString *text, const char *before, const OwRow *header, size_t place)
{
    const char *heading = header ? ow_row_cell(header, place).text : "";
    if (*heading)
        g_string_append_printf(text, "%s%s", before, heading);
    else
        g_string_append_printf(text, "%scolumn %zu", before, place + 1);
}

char *ow_describe_score_columns(const OwRow *header, const OwScoreColumns *columns)
{
    const OwTestColumns *test = columns->tests;
    GString *text = g_string_new(NULL);
    name_column(text, "names from ", header, columns->name);
    if (test->q != OW_ABSENT)
        name_column(text, ", q from ", header, test->q);
    else if (test->p != OW_ABSENT)
        name_column(text, ", q by Benjamini-Hochberg from ", header, test->p);
    if (columns->two_sided && test[1].q != OW_ABSENT)
        name_column(text, " or ", header, test[1].q);
    if (ow_has_test(test) && !columns->weighs_by_score) {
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
