#include "io/text/sheet.h"

#include <stdio.h>

enum {
    HEAD_ROWS = 40,
    HEAD_LINES = 1000,
    HEAD_BYTES = 1 << 20,
    MOST_HEADINGS = 1000,
    MOST_LINES_IN_A_CELL = 100
};

#define NAME_HEADINGS                                                                                        \
    "gene|gene1|gene a|gene symbol|hugo symbol|symbol|sample|sample id|patient|"                             \
    "id|name|source|from|node1|protein1"

typedef struct {
    char *text;
    size_t number;
} Line;

static GArray *peek_head(OwSheet *sheet)
{
    GArray *head = g_array_new(false, false, sizeof(Line));
    size_t offset = 0;
    size_t length = 0;
    size_t rows = 0;
    for (size_t number = 1; rows < HEAD_ROWS && head->len < HEAD_LINES; number++) {
        const char *line = ow_lines_peek(&sheet->lines, &offset, &length);
        if (!line)
            break;
        char *text = g_string_chunk_insert_len(sheet->head_text, line, (gssize)length);
        /* Annotators copy a VCF's preamble, which has a line for each of thousands of contigs. */
        bool is_preamble = head->len >= HEAD_LINES / 2 && g_str_has_prefix(text, "##");
        if (text[strspn(text, " \t,;\"")] && !is_preamble) {
            g_array_append_val(head, ((Line){text, number}));
            rows += text[0] != '#';
        }
        if (offset > (size_t)HEAD_BYTES * (rows > 2 ? 1 : 2 * OW_MAX_LINE_MB))
            break;
    }
    return head;
}

static size_t count_separators(const char *text, char separator)
{
    size_t count = 0;
    bool quoted = false;
    for (; *text; text++) {
        quoted ^= *text == '"' && separator != '\t';
        count += *text == separator && !quoted;
    }
    return count;
}

/* The most lines that have the same number of this separator; 0 if it is rare in the later lines, which
 * are surely data. */
static size_t agreement_on(const GArray *head, char separator)
{
    size_t counts[HEAD_ROWS];
    size_t rows = 0;
    for (unsigned i = 0; i < head->len; i++)
        if (g_array_index(head, Line, i).text[0] != '#')
            counts[rows++] = count_separators(g_array_index(head, Line, i).text, separator);
    size_t best = 0;
    size_t later = 0;
    for (size_t i = 0; i < rows; i++) {
        size_t same = 0;
        for (size_t j = 0; j < rows && counts[i] > 0; j++)
            same += counts[j] == counts[i];
        best = MAX(best, same);
        later += i >= rows / 2 && counts[i] > 0;
    }
    return 2 * later >= rows - rows / 2 ? best : 0;
}

static char choose_separator(const GArray *head)
{
    if (agreement_on(head, '\t') > 0)
        return '\t';
    char chosen = '\0';
    size_t best = 0;
    for (const char *separator = ";,|"; *separator; separator++) {
        size_t agreement = agreement_on(head, *separator);
        if (agreement > best) {
            best = agreement;
            chosen = *separator;
        }
    }
    if (chosen)
        return chosen;
    return agreement_on(head, ' ') > 0 ? ' ' : '\t';
}

static void clear_row(void *row)
{
    g_free(((OwRow *)row)->cells);
}

bool ow_sheet_open(OwSheet *sheet, OwStream *stream, char separator, GError **error)
{
    *sheet = (OwSheet){.lines = {.stream = stream}, .most_cells = SIZE_MAX, .row = {.file = stream->name}};
    sheet->long_line = g_string_new(NULL);
    sheet->head_text = g_string_chunk_new(BUFSIZ);
    sheet->head = g_array_new(false, false, sizeof(OwRow));
    g_array_set_clear_func(sheet->head, clear_row);

    g_autoptr(GArray) head = peek_head(sheet);
    sheet->row.separator = separator;
    if (!separator)
        sheet->row.separator = choose_separator(head);
    for (unsigned i = 0; i < head->len; i++) {
        Line line = g_array_index(head, Line, i);
        OwRow row = {.file = stream->name, .line = line.number, .separator = sheet->row.separator};
        ow_row_split(&row, line.text, strlen(line.text), SIZE_MAX);
        g_array_append_val(sheet->head, row);
    }
    return ow_lines_check(&sheet->lines, error);
}

void ow_sheet_clear(OwSheet *sheet)
{
    if (!sheet->head)
        return;
    ow_lines_clear(&sheet->lines);
    g_string_chunk_free(sheet->head_text);
    g_string_free(sheet->long_line, true);
    g_array_unref(sheet->head);
    clear_row(&sheet->row);
    clear_row(&sheet->padded);
}

const OwRow *ow_sheet_head(const OwSheet *sheet, unsigned index)
{
    return index < sheet->head->len ? &g_array_index(sheet->head, OwRow, index) : NULL;
}

const OwRow *ow_sheet_sample(const OwSheet *sheet, unsigned index)
{
    for (unsigned i = sheet->body; i < sheet->head->len; i++)
        if (!ow_sheet_head(sheet, i)->comment && index-- == 0)
            return ow_sheet_head(sheet, i);
    return NULL;
}

bool ow_sheet_all(const OwSheet *sheet, size_t place, bool (*fits)(OwCell cell))
{
    const OwRow *row = NULL;
    for (unsigned i = sheet->body; (row = ow_sheet_head(sheet, i)); i++)
        if (!row->comment && !fits(ow_row_cell(row, place)))
            return false;
    return true;
}

static bool is_whole_number(OwCell cell)
{
    return cell.length > 0 && strspn(cell.text, "0123456789") == cell.length;
}

/* R's write.table gives each row one more cell than the header. If the header starts with a column of names,
 * it may as well be the last heading that is missing. */
static bool has_row_names(const OwSheet *sheet, const OwRow *header)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool fills_last_cell = false;
    bool surely = true;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
        /* A spreadsheet pads the header to the width of the rows. */
        bool is_padded =
            header->count < header->width && row->width == header->width && is_whole_number(row->cells[0]);
        if ((row->width != header->width + 1 && !is_padded) || row->count > header->count + 1 ||
            !g_hash_table_add(seen, (char *)row->cells[0].text))
            return false;
        fills_last_cell |= row->count == header->count + 1;
        surely &= is_whole_number(row->cells[0]) || g_str_equal(row->cells[0].text, row->cells[1].text);
    }
    return fills_last_cell && !header->comment &&
           (surely || !ow_text_is(header->cells[0].text, NAME_HEADINGS));
}

void ow_sheet_set_header(OwSheet *sheet, unsigned index)
{
    const OwRow *header = sheet->header = &g_array_index(sheet->head, OwRow, index);
    sheet->body = index + 1;
    if (has_row_names(sheet, header)) {
        OwCell *cells = g_renew(OwCell, sheet->padded.cells, header->width + 1);
        cells[0] = ow_cell_of("");
        memcpy(cells + 1, header->cells, header->width * sizeof *cells);
        sheet->padded = *header;
        sheet->padded.cells = cells;
        sheet->padded.count++;
        sheet->padded.width++;
        sheet->header = &sheet->padded;
    }
    memset(sheet->heading_lengths, 0, sizeof sheet->heading_lengths);
    for (size_t place = 0; place < MIN(header->count, MOST_HEADINGS); place++) {
        OwCell heading = header->cells[place];
        if (heading.length > 0)
            sheet->heading_lengths[heading.text[0] & 0x5f] |= (uint64_t)1 << heading.length % 64;
    }
}

bool ow_sheet_is_index(const OwSheet *sheet, size_t place)
{
    const char *headings = place == 0 ? "|unnamed*|index|row|row names|x|1" : "unnamed*";
    return sheet->header && ow_text_is(ow_row_cell(sheet->header, place).text, headings) &&
           ow_sheet_all(sheet, place, is_whole_number);
}

void ow_sheet_set_headerless(OwSheet *sheet)
{
    sheet->header = NULL;
    sheet->body = 0;
    size_t widest = 0;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++)
        widest = MAX(widest, row->count);
    while ((row = ow_sheet_head(sheet, sheet->body)) && (row->comment || row->count < MIN(widest, 2)))
        sheet->body++;
}

double ow_sheet_share(const OwSheet *sheet, size_t place, bool (*fits)(const char *text))
{
    unsigned filled = 0;
    unsigned fitting = 0;
    const OwRow *row = NULL;
    for (unsigned i = sheet->body; (row = ow_sheet_head(sheet, i)); i++) {
        if (row->comment || ow_cell_is_missing(ow_row_cell(row, place)))
            continue;
        filled++;
        fitting += fits(row->cells[place].text);
    }
    return (double)fitting / MAX(filled, 1);
}

static bool is_numeric(const char *text)
{
    return ow_cell_is_number(ow_cell_of(text)) || ow_text_is(text, "inf|infinity");
}

bool ow_sheet_is_numeric(const OwSheet *sheet, size_t place)
{
    return ow_sheet_share(sheet, place, is_numeric) >= 0.5;
}

/* In TSV a stray quote must not swallow rows, so a cell spans lines only if it closes before any tab. */
static bool closes_before_a_tab(OwLines *lines)
{
    size_t offset = 0;
    size_t length = 0;
    const char *line = NULL;
    for (unsigned i = 0; i < MOST_LINES_IN_A_CELL && (line = ow_lines_peek(lines, &offset, &length)); i++) {
        const char *tab = memchr(line, '\t', length);
        const char *end = tab ? tab : line + length;
        if (end > line && end[-1] == '"' && (line[0] != '"' || end == line + 1))
            return true;
        if (tab)
            break;
    }
    return false;
}

/* A quoted cell may hold line breaks. */
static char *join_quoted_lines(OwSheet *sheet, char *line, size_t *length)
{
    char separator = sheet->row.separator;
    if (separator == ' ' || !sheet->lines.has_quotes || !ow_quote_is_open(line, separator, false))
        return line;
    GString *joined = g_string_assign(sheet->long_line, line);
    if (separator == '\t' && (strchr(strrchr(line, '"'), '\t') || !closes_before_a_tab(&sheet->lines)))
        return joined->str;
    for (unsigned i = 0; i < MOST_LINES_IN_A_CELL && (line = ow_lines_next(&sheet->lines, length)); i++) {
        g_string_append_printf(joined, " %s", line);
        *length = joined->len;
        if (!ow_quote_is_open(line, separator, true))
            return joined->str;
    }
    if (!sheet->lines.error)
        ow_row_fail(&sheet->row, &sheet->lines.error, "a quote opens here and never closes");
    return NULL;
}

static bool is_same_word(OwCell a, OwCell b)
{
    return a.length == b.length && g_ascii_strcasecmp(a.text, b.text) == 0;
}

/* The row may be cut short. */
static bool repeats_header(const OwSheet *sheet, const OwRow *row)
{
    const OwRow *header = ow_sheet_head(sheet, sheet->body - 1);
    for (size_t i = 0; i < MAX(row->count, MIN(header->count, sheet->most_cells)); i++)
        if (!is_same_word(ow_row_cell(row, i), ow_row_cell(header, i)))
            return false;
    return true;
}

static bool may_be_heading(const OwSheet *sheet, OwCell cell)
{
    return sheet->heading_lengths[cell.text[0] & 0x5f] >> cell.length % 64 & 1;
}

static bool is_heading(const OwSheet *sheet, OwCell cell)
{
    if (!may_be_heading(sheet, cell))
        return false;
    for (size_t place = 0; place < MIN(sheet->header->count, MOST_HEADINGS); place++)
        if (is_same_word(sheet->header->cells[place], cell))
            return true;
    return false;
}

bool ow_sheet_check_not_header(const OwSheet *sheet, const OwRow *row, GError **error)
{
    const char *first = NULL;
    for (size_t place = 0; sheet->header && place < MIN(row->count, MOST_HEADINGS); place++) {
        OwCell cell = row->cells[place];
        if (ow_cell_is_number(cell))
            break;
        if (!is_heading(sheet, cell))
            continue;
        if (first && g_ascii_strcasecmp(first, cell.text) != 0)
            return ow_row_fail(
                row, error,
                "the header changes here, as if different files were joined; load them as separate files");
        first = cell.text;
    }
    return true;
}

/* A download that broke off ends in a row that lacks cells which all the first rows fill. */
static bool is_cut_short(const OwSheet *sheet, const OwRow *row)
{
    const OwRow *whole = NULL;
    unsigned rows = 0;
    for (; (whole = ow_sheet_sample(sheet, rows)) && whole->line < row->line; rows++)
        if (whole->count <= row->width)
            return false;
    return rows > 0;
}

/* Why the row is not data, "" if that goes without saying, or NULL if it is data. */
static const char *reason_to_skip(OwSheet *sheet, const OwRow *row, size_t first_line)
{
    if (row->count == 0)
        return "";
    if (row->line < first_line)
        return row->comment || (sheet->header && row->line == sheet->header->line) ? "" : "a title";
    if (sheet->header &&
        (may_be_heading(sheet, row->cells[0]) || may_be_heading(sheet, ow_row_cell(row, 1)))) {
        if (repeats_header(sheet, row))
            return "the header again";
        if (!row->comment && !ow_sheet_check_not_header(sheet, row, &sheet->lines.error))
            return "";
    }
    if (row->comment)
        return "a comment or total";
    if (!sheet->header || !sheet->lines.is_unended || !is_cut_short(sheet, row))
        return NULL;
    ow_row_fail(row, &sheet->lines.error, "the file ends in the middle of a row; copy or fetch it again");
    return "";
}

/* Such a line is cut whole, since another file's header may differ only in its last columns. */
static bool starts_as_header(const OwSheet *sheet, const char *line)
{
    const char *first = sheet->header ? sheet->header->cells[0].text : "";
    return line[0] == first[0] && g_str_has_prefix(line, first);
}

const OwRow *ow_sheet_next(OwSheet *sheet)
{
    OwRow *row = &sheet->row;
    size_t first_line = sheet->body > 0 ? ow_sheet_head(sheet, sheet->body - 1)->line + 1 : 0;
    for (;;) {
        size_t length = 0;
        char *line = ow_lines_next(&sheet->lines, &length);
        row->line = sheet->lines.number;
        if (line && row->line >= first_line && line[0] != '#')
            line = join_quoted_lines(sheet, line, &length);
        if (!line)
            return NULL;
        bool needs_all = sheet->lines.is_unended || starts_as_header(sheet, line);
        ow_row_split(row, line, length, needs_all ? SIZE_MAX : sheet->most_cells);
        const char *reason = reason_to_skip(sheet, row, first_line);
        if (!reason)
            return row;
        if (*reason && sheet->on_skip)
            sheet->on_skip(row, reason, sheet->context);
    }
}

size_t ow_header_place(const OwRow *header, const char *column)
{
    if (is_whole_number(ow_cell_of(column))) {
        uint64_t number = g_ascii_strtoull(column, NULL, 10);
        return number >= 1 && number <= header->width ? (size_t)number - 1 : OW_ABSENT;
    }
    for (size_t place = 0; place < header->count; place++)
        if (strcmp(header->cells[place].text, column) == 0)
            return place;
    g_autofree char *plain = g_strdelimit(g_strdup(column), "|*", ' ');
    return ow_text_is("", plain) ? OW_ABSENT : ow_header_find(header, plain);
}

size_t ow_header_find(const OwRow *header, const char *choices)
{
    for (size_t length = 0; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        for (size_t place = 0; place < MIN(header->count, MOST_HEADINGS); place++)
            if (ow_text_is_choice(header->cells[place].text, choices))
                return place;
    }
    return OW_ABSENT;
}

bool ow_header_match(const OwRow *header, const char *const *columns, size_t *places)
{
    for (size_t i = 0; columns[i]; i++) {
        places[i] = ow_header_find(header, columns[i]);
        if (places[i] == OW_ABSENT && columns[i][0] != '?')
            return false;
    }
    return true;
}
