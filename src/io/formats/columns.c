#include "io/formats/columns.h"

#include <math.h>

#include "base/criterion.h"

enum { MOST_HEADINGS_SHOWN = 12 };

/* The first four say what the table is. Some have a word that settles a doubt without naming a column. */
static const struct {
    const char *key, *word;
} OPTIONS[] = {{"sample", "file"}, {"gene", NULL},      {"from", NULL},     {"to", NULL},
               {"class", "none"},  {"patient", "none"}, {"weight", "none"}, {"where", "all"}};
enum { DESCRIBING_OPTIONS = 4 };

typedef struct {
    size_t place;
    OwCriterion criterion;
    GStrv values;
} Condition;

static void clear_condition(void *condition)
{
    g_strfreev(((Condition *)condition)->values);
    ow_criterion_clear(&((Condition *)condition)->criterion);
}

static unsigned index_of(const char *option)
{
    unsigned index = 0;
    while (!g_str_equal(OPTIONS[index].key, option))
        index++;
    return index;
}

/* NULL unless the option names columns. */
static const char *value_of(GHashTable *options, unsigned index)
{
    const char *value = options ? g_hash_table_lookup(options, OPTIONS[index].key) : NULL;
    return g_strcmp0(value, OPTIONS[index].word) != 0 ? value : NULL;
}

static bool any_names_columns(GHashTable *options, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (value_of(options, i))
            return true;
    return false;
}

bool ow_reading_names(const OwReading *reading, const char *option)
{
    return reading->source->has_named_columns && ow_reading_option(reading, option);
}

bool ow_reading_is_described(const OwReading *reading)
{
    return reading->source->has_named_columns &&
           any_names_columns(reading->request->options, DESCRIBING_OPTIONS);
}

bool ow_options_name_columns(GHashTable *options)
{
    return any_names_columns(options, G_N_ELEMENTS(OPTIONS));
}

static GStrv columns_in(const OwReading *reading, unsigned index, const OwRow *header)
{
    const char *value = value_of(reading->request->options, index);
    if (!value)
        return g_new0(char *, 1);
    if (index != index_of("where")) {
        bool is_one = !*value || (header && ow_header_place(header, value) != OW_ABSENT);
        return is_one ? g_strdupv((char *[]){(char *)value, NULL}) : g_strsplit(value, ",", OW_MOST_NAMED);
    }
    GStrv columns = g_strsplit(value, "&", -1);
    for (char **column = columns; *column; column++) {
        (*column)[strcspn(*column, "=!<>")] = '\0';
        g_strstrip(*column);
    }
    return columns;
}

/* The first column that the row lacks, or NULL. Counts the others, if they are named by heading. */
static char *first_lacking(const OwReading *reading, const OwRow *header, unsigned *headings)
{
    char *lacking = NULL;
    for (unsigned i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        g_auto(GStrv) columns = columns_in(reading, i, header);
        for (char **column = columns; *column; column++) {
            if (ow_header_place(header, *column) != OW_ABSENT)
                *headings += !ow_cell_is_number(ow_cell_of(*column));
            else if (!lacking)
                lacking = g_strdup(*column);
        }
    }
    return lacking;
}

bool ow_fail_lacking_column(const OwRow *header, const char *column, GError **error)
{
    g_autofree const char **headings = g_new(const char *, header->count + 1);
    OwSuggester suggester = {.typed = column};
    for (size_t place = 0; place < header->count; place++) {
        headings[place] = header->cells[place].text;
        ow_suggester_offer(&suggester, headings[place]);
    }
    g_autofree char *list = ow_list_names(headings, header->count, MOST_HEADINGS_SHOWN);
    g_autofree char *otherwise = g_strconcat("its columns are ", list, NULL);
    ow_suggester_fail(&suggester, "column", otherwise, error);
    g_prefix_error(error, "%s: ", header->file);
    return false;
}

static bool parse_conditions(OwReading *reading, GError **error)
{
    const char *where = value_of(reading->request->options, index_of("where"));
    reading->used_options |= 1U << index_of("where");
    if (!where)
        return true;
    reading->conditions = g_array_new(false, true, sizeof(Condition));
    g_array_set_clear_func(reading->conditions, clear_condition);
    g_auto(GStrv) texts = g_strsplit(where, "&", -1);
    g_array_set_size(reading->conditions, g_strv_length(texts));
    for (unsigned i = 0; texts[i]; i++) {
        Condition *condition = &g_array_index(reading->conditions, Condition, i);
        OwCriterion *criterion = &condition->criterion;
        if (!ow_criterion_parse(texts[i], criterion) ||
            (ow_criterion_orders(criterion) && isnan(criterion->bound)))
            return ow_fail(error, "where=%s: write COLUMN=VALUE, COLUMN!=VALUE or COLUMN<NUMBER, joined by &",
                           texts[i]);
        condition->place = ow_header_place(ow_sheet_top(&reading->sheet), criterion->column);
        condition->values = g_strsplit(criterion->value, ",", -1);
    }
    return true;
}

bool ow_find_named_columns(OwReading *reading, GError **error)
{
    bool given = false;
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        given |= ow_reading_option(reading, OPTIONS[i].key) != NULL;
    OwSheet *sheet = &reading->sheet;
    if (!given || !ow_sheet_sample(sheet, 0))
        return true;
    unsigned first_row = sheet->body;
    unsigned best = first_row;
    unsigned most_headings = 0;
    for (unsigned i = sheet->head->len; i-- > 0;) {
        unsigned headings = 0;
        g_free(first_lacking(reading, ow_sheet_head(sheet, i), &headings));
        /* Comments may mimic a header, as cBioPortal's do. */
        if (headings > most_headings || (headings == most_headings && headings > 0 && i >= first_row)) {
            best = i;
            most_headings = headings;
        }
    }
    ow_sheet_set_header(sheet, best);
    g_autofree char *lacking = first_lacking(reading, sheet->header, &(unsigned){0});
    if (lacking && reading->alone)
        return ow_fail_lacking_column(sheet->header, lacking, error);
    reading->has_named_header = !lacking && most_headings > 0;
    if (!reading->has_named_header)
        ow_sheet_set_headerless(sheet);
    if (lacking)
        return true;
    reading->source->has_named_columns = true;
    return parse_conditions(reading, error);
}

size_t ow_named_columns(OwReading *reading, const char *option, size_t *places)
{
    if (!ow_reading_names(reading, option))
        return 0;
    reading->used_options |= 1U << index_of(option);
    const OwRow *header = ow_sheet_top(&reading->sheet);
    g_auto(GStrv) columns = columns_in(reading, index_of(option), header);
    size_t count = 0;
    for (char **column = columns; *column && header; column++) {
        places[count] = ow_header_place(header, *column);
        count += places[count] != OW_ABSENT;
    }
    return count;
}

size_t ow_named_column(OwReading *reading, const char *option, size_t usual)
{
    size_t places[OW_MOST_NAMED];
    if (!ow_reading_names(reading, option))
        return usual;
    return ow_named_columns(reading, option, places) > 0 ? places[0] : OW_ABSENT;
}

bool ow_check_named_columns_used(const OwReading *reading, GError **error)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(OPTIONS) && reading->alone; i++)
        if (reading->source->has_named_columns && value_of(reading->request->options, i) &&
            !(reading->used_options >> i & 1))
            return ow_fail(error,
                           "%s: read as %s, it has no use for %s=; a cohort takes sample= gene= "
                           "class=, and a network from= to= weight=",
                           reading->path, reading->format->name, OPTIONS[i].key);
    return true;
}

char *ow_column_name(const OwSheet *sheet, size_t place)
{
    const char *heading = ow_sheet_heading(sheet, place);
    if (*heading && !strpbrk(heading, "=!<>&,\"'\\") && ow_header_place(sheet->header, heading) == place)
        return g_strdup(heading);
    return g_strdup_printf("%zu", place + 1);
}

char *ow_option_text(const char *key, const char *value)
{
    return g_strdup_printf(strpbrk(value, " ;#>&'") ? "%s=\"%s\"" : "%s=%s", key, value);
}

static bool has_value(const Condition *condition, OwCell cell)
{
    double wanted = 0;
    for (char **value = condition->values; *value; value++)
        if (g_ascii_strcasecmp(*value, cell.text) == 0 ||
            (ow_parse_number(*value, &wanted) && ow_cell_is_number(cell) && ow_cell_number(cell) == wanted))
            return true;
    return !*condition->values && cell.length == 0;
}

bool ow_row_is_wanted(const OwReading *reading, const OwRow *row, bool *wanted, GError **error)
{
    *wanted = true;
    for (unsigned i = 0; *wanted && i < reading->conditions->len; i++) {
        const Condition *condition = &g_array_index(reading->conditions, Condition, i);
        OwCell cell = ow_row_cell(row, condition->place);
        double number = 0;
        if (!ow_criterion_orders(&condition->criterion))
            *wanted = has_value(condition, cell) == condition->criterion.equal;
        else if (ow_cell_is_missing(cell))
            *wanted = false;
        else if (!ow_cell_parse(row, ow_cell_of(cell.text + (cell.text[0] == '<')), &number, error))
            return false;
        else
            *wanted = ow_criterion_holds(&condition->criterion, number);
    }
    return true;
}
