#include "tui/screen/core/row_filter.h"

#include <math.h>

#include "base/criterion.h"
#include "base/text.h"

typedef struct {
    int column; /* -1 for a word that may stand in any column */
    bool compares, negated;
    OwCriterion criterion;
    char *text; /* folded */
} Condition;

Match match_text(const char *text, const char *folded)
{
    g_autofree char *own = g_str_is_ascii(text) ? NULL : ow_fold(text);
    text = own ? own : text;
    const char *found = strcasestr(text, folded);
    if (found != text)
        return found ? MATCH_INSIDE : MATCH_NONE;
    return strlen(text) == strlen(folded) ? MATCH_WHOLE : MATCH_START;
}

static bool is_text(const OwTable *table, size_t column)
{
    return ow_table_column(table, column)->type == OW_TEXT;
}

static char *list_columns(const OwTable *table, const char *missing)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no column \"%s\"; there are", missing);
    for (size_t column = 0; column < ow_table_columns(table); column++)
        g_string_append_printf(text, " %s", ow_table_column(table, column)->name);
    return g_string_free(text, false);
}

/* Returns NULL, or what is wrong with the word. */
static char *read_condition(const OwTable *table, const char *word, Condition *condition)
{
    OwCriterion *criterion = &condition->criterion;
    bool has_sign = ow_criterion_parse(word, criterion);
    const char *name = has_sign ? criterion->column : word;
    condition->column = ow_table_find_column(table, g_str_equal(name, "flagged") ? "flags" : name);
    condition->text = ow_fold(has_sign ? criterion->value : word);
    if (has_sign && condition->column < 0)
        return list_columns(table, criterion->column);
    /* While the value is still to be typed, the column only has to be filled. */
    condition->compares = has_sign && *criterion->value;
    if (condition->compares && !is_text(table, condition->column) && isnan(criterion->bound))
        return g_strdup_printf("%s holds numbers, and \"%s\" is none", criterion->column, criterion->value);
    return NULL;
}

Match match_row(const OwTable *table, size_t row, const char *folded)
{
    Match best = MATCH_NONE;
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        Match match =
            is_text(table, column) ? match_text(ow_table_text(table, row, column, NULL), folded) : MATCH_NONE;
        best = MIN(best, match);
    }
    return best;
}

static bool meets(const Condition *condition, const OwTable *table, size_t row)
{
    if (condition->column < 0)
        return match_row(table, row, condition->text) != MATCH_NONE;
    const OwCriterion *criterion = &condition->criterion;
    if (!is_text(table, condition->column)) {
        double number = ow_table_number(table, row, condition->column);
        return condition->compares ? ow_criterion_holds(criterion, number) : !isnan(number);
    }
    const char *text = ow_table_text(table, row, condition->column, NULL);
    if (!condition->compares)
        return *text && !g_str_equal(text, "no");
    if (!ow_criterion_orders(criterion))
        return (match_text(text, condition->text) == MATCH_WHOLE) == criterion->equal;
    double number = 0;
    return ow_parse_number(text, &number) && ow_criterion_holds(criterion, number);
}

static void keep_rows(const OwTable *table, const Condition *condition, GArray *rows)
{
    uint32_t *row = (uint32_t *)rows->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < rows->len; i++)
        if (meets(condition, table, row[i]) != condition->negated)
            row[kept++] = row[i];
    g_array_set_size(rows, kept);
}

/* "q < 0.1" is one word, and so is what stands in quotes. */
static GStrv words_of(const char *filter)
{
    g_autoptr(GRegex) sign = g_regex_new(" *([<>=!]+) *", 0, 0, NULL);
    g_auto(GStrv) parts = g_strsplit(filter, "\"", -1);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; parts[i]; i++) {
        g_autofree char *unspaced = i % 2 ? NULL : g_regex_replace(sign, parts[i], -1, 0, "\\1", 0, NULL);
        g_string_append(lines, unspaced ? g_strdelimit(unspaced, " ,&", '\n') : parts[i]);
    }
    return g_strsplit(lines->str, "\n", -1);
}

GArray *filter_rows(const OwTable *table, const char *filter, char **problem)
{
    GArray *rows = g_array_sized_new(false, false, sizeof(uint32_t), (unsigned)ow_table_rows(table) + 1);
    for (uint32_t row = 0; row < ow_table_rows(table); row++)
        g_array_append_val(rows, row);
    g_auto(GStrv) words = filter ? words_of(filter) : NULL;
    bool negated = false;
    for (char **word = words; word && *word; word++) {
        if (**word == '\0')
            continue;
        if (g_str_equal(*word, "not") && word[1]) {
            negated = !negated;
            continue;
        }
        Condition condition = {.negated = negated};
        g_autofree char *wrong = read_condition(table, *word, &condition);
        if (!wrong)
            keep_rows(table, &condition, rows);
        g_free(condition.text);
        ow_criterion_clear(&condition.criterion);
        if (wrong && problem)
            *problem = g_strdup(wrong);
        if (wrong)
            return g_array_set_size(rows, 0);
        negated = false;
    }
    return rows;
}

typedef struct {
    const OwTable *table;
    size_t column;
    int direction;
} Sorting;

static int by_column(const void *a, const void *b, void *context)
{
    const Sorting *sorting = context;
    uint32_t rows[] = {*(const uint32_t *)a, *(const uint32_t *)b};
    if (is_text(sorting->table, sorting->column)) {
        const char *first = ow_table_text(sorting->table, rows[0], sorting->column, NULL);
        const char *second = ow_table_text(sorting->table, rows[1], sorting->column, NULL);
        if (!*first || !*second)
            return !*first - !*second;
        return sorting->direction * g_ascii_strcasecmp(first, second);
    }
    double first = ow_table_number(sorting->table, rows[0], sorting->column);
    double second = ow_table_number(sorting->table, rows[1], sorting->column);
    if (isnan(first) || isnan(second))
        return !isnan(second) - !isnan(first);
    return sorting->direction * ((first > second) - (first < second));
}

void sort_rows(const OwTable *table, GArray *rows, size_t column, bool descending)
{
    g_array_sort_with_data(rows, by_column, &(Sorting){table, column, descending ? -1 : 1});
}

OwTable *table_of_rows(const OwTable *table, const GArray *rows)
{
    OwTable *part = ow_table_new(ow_table_column(table, 0), ow_table_columns(table));
    for (unsigned i = 0; i < rows->len; i++) {
        uint32_t row = g_array_index(rows, uint32_t, i);
        for (size_t column = 0; column < ow_table_columns(table); column++) {
            if (is_text(table, column))
                ow_table_add_text(part, ow_table_text(table, row, column, NULL));
            else
                ow_table_add_number(part, ow_table_number(table, row, column));
        }
    }
    return part;
}
