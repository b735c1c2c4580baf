#include "io/text/cells.h"

enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 400 };

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

/* The bytes of padding at `at`: a blank, or the no-break space that web pages leave behind. */
static size_t padding_at(const char *at)
{
    if (at[0] == '\xc2' && at[1] == '\xa0')
        return 2;
    return is_blank(*at) || *at == '\r' || *at == '\n';
}

static OwCell trimmed(char *start, char *end)
{
    while (start < end && padding_at(start))
        start += padding_at(start);
    while (start < end && (padding_at(end - 1) == 1 || (end - start > 1 && padding_at(end - 2) == 2)))
        end -= padding_at(end - 1) == 1 ? 1 : 2;
    *end = '\0';
    /* The apostrophe that keeps a spreadsheet from running the cell as a formula. */
    if (start[0] == '\'' && start[1] && strchr("=+-@", start[1]))
        start++;
    return (OwCell){start, (size_t)(end - start)};
}

static bool separates(char character, char separator)
{
    return character == separator || (separator == ' ' && character == '\t');
}

static size_t indent_of(const char *cell, char separator)
{
    return strspn(cell, separator == '\t' ? " " : " \t");
}

/* The first quote that is not doubled, or NULL. */
static const char *closing_quote(const char *inside)
{
    const char *quote = strchr(inside, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote;
}

/* Takes the quoted cell at `*at` and moves to its end, unless it is not quoted as a whole. */
static bool take_quoted(char **at, char separator, OwCell *cell)
{
    char *opening = *at + indent_of(*at, separator);
    const char *closing = *opening == '"' ? closing_quote(opening + 1) : NULL;
    if (!closing)
        return false;
    char *after = opening + (closing - opening) + 1;
    after += separator == ' ' ? 0 : indent_of(after, separator);
    if (*after && !separates(*after, separator))
        return false;
    char *end = opening;
    for (const char *from = opening + 1; from < closing; from += *from == '"' ? 2 : 1)
        *end++ = *from;
    *cell = trimmed(opening, end);
    *at = after;
    return true;
}

/* Whether a cell that starts or ends with this byte needs no second look. */
static bool is_plain(char character)
{
    return (signed char)character > '\'';
}

/* Takes the cell at `at`, and returns its end. */
static char *take_cell(char *at, char separator, OwCell *cell)
{
    if (!is_plain(*at) && take_quoted(&at, separator, cell))
        return at;
    char *end = at;
    while (*end && !separates(*end, separator))
        end++;
    bool plain = is_plain(*at) && end > at && is_plain(end[-1]);
    *end = '\0';
    *cell = plain ? (OwCell){at, (size_t)(end - at)} : trimmed(at, end);
    return end;
}

static inline OwCell *next_cell(OwRow *row, size_t count)
{
    if (count == row->capacity) {
        row->capacity = 2 * count + 16;
        row->cells = g_renew(OwCell, row->cells, row->capacity);
    }
    return &row->cells[count];
}

/* The top bit of each byte of the word that equals `byte`. */
static inline uint64_t marks_of(uint64_t word, char byte)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fU;
    word ^= 0x0101010101010101U * (unsigned char)byte;
    return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/* Takes cells for as long as they have neither quotes nor padding, looking at eight bytes at a time.
 * Returns where it stopped. */
static char *take_plain_cells(OwRow *row, char *line, const char *end, size_t most)
{
    char separator = row->separator;
    char second_separator = separator == ' ' ? '\t' : separator;
    char *start = line;
    size_t count = 0;
    for (char *at = line; start <= end; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (end - at >= (ptrdiff_t)sizeof word)
            memcpy(&word, at, sizeof word);
        else
            memcpy(&word, at, (size_t)(end - at));
        word = GUINT64_FROM_LE(word);
        uint64_t marks = marks_of(word, separator) | marks_of(word, second_separator) | marks_of(word, '\0');
        for (; marks && start <= end; marks &= marks - 1) {
            char *stop = at + __builtin_ctzll(marks) / 8;
            bool plain = stop > start ? is_plain(*start) && is_plain(stop[-1]) : separator != ' ';
            if (!plain || count == most) {
                row->width = count;
                return start;
            }
            *stop = '\0';
            *next_cell(row, count++) = (OwCell){start, (size_t)(stop - start)};
            start = stop + 1;
        }
    }
    row->width = count;
    return start;
}

static bool starts_comment(OwCell first)
{
    if (first.text[0] == '#')
        return !ow_cell_is_missing(first);
    return first.length == strlen("total") && (first.text[1] | ' ') == 'o' &&
           g_ascii_strcasecmp(first.text, "total") == 0;
}

void ow_row_split(OwRow *row, char *line, size_t length, size_t most)
{
    const char *end = line + length;
    char separator = row->separator;
    char *at = take_plain_cells(row, line, end, most);
    row->count = row->width;
    while (row->count > 0 && row->cells[row->count - 1].length == 0)
        row->count--;
    for (; at <= end && (row->width < most || row->count == 0); at++) {
        if (separator == ' ' && (is_blank(*at) || at == end))
            continue;
        at = take_cell(at, separator, next_cell(row, row->width));
        if (row->cells[row->width++].length > 0)
            row->count = row->width;
    }
    row->comment = row->count > 0 && starts_comment(row->cells[0]);
}

bool ow_quote_is_open(const char *line, char separator, bool was_open)
{
    for (const char *at = line;; at++, was_open = false) {
        at += indent_of(at, separator);
        if (was_open || *at == '"')
            at = closing_quote(was_open ? at : at + 1);
        if (!at)
            return true;
        at = strchr(at, separator);
        if (!at)
            return false;
    }
}

bool ow_cell_is_missing(OwCell cell)
{
    static const char *const spellings[] = {"-", ".", "?", "NA", "N/A", "#N/A", "NaN", "null", "None"};
    char first = cell.text[0];
    if (cell.length == 0)
        return true;
    if (cell.length > 4 || (first > '?' && first != 'N' && first != 'n') || g_ascii_isdigit(first))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(cell.text, spellings[i]) == 0)
            return true;
    return false;
}

bool ow_cell_next_item(OwCell *list, const char *separators, GString *buffer)
{
    while (list->length > 0) {
        size_t length = MIN(strcspn(list->text, separators), list->length);
        g_string_append_len(g_string_truncate(buffer, 0), list->text, (gssize)length);
        g_string_truncate(buffer, strlen(g_strstrip(buffer->str)));
        /* An id that has been through a column of floating-point numbers. */
        if (g_str_has_suffix(buffer->str, ".0") && strspn(buffer->str, "0123456789") + 2 == buffer->len)
            g_string_truncate(buffer, buffer->len - 2);
        length += length < list->length;
        *list = (OwCell){list->text + length, list->length - length};
        if (!ow_cell_is_missing((OwCell){buffer->str, buffer->len}))
            return true;
    }
    return false;
}

/* Short plain decimals, which are nearly all. Both operands are exact, so the quotient is strtod's. */
static inline bool parse_plain(OwCell cell, double *number)
{
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *first = cell.text + (cell.text[0] == '-');
    if (cell.length > EXACT_DIGITS || *first < '0' || *first > '9')
        return false;
    const char *point = NULL;
    const char *at = first;
    int64_t digits = 0;
    for (; *at; at++) {
        if (*at >= '0' && *at <= '9')
            digits = 10 * digits + (*at - '0');
        else if (*at == '.' && !point)
            point = at;
        else
            return false;
    }
    double size = point ? (double)digits / powers[at - point - 1] : (double)digits;
    *number = first == cell.text ? size : -size;
    return true;
}

static bool parse_written(OwCell cell, double *number)
{
    static const char minus_sign[] = "\u2212";
    char text[LONGEST_NUMBER];
    bool typeset = g_str_has_prefix(cell.text, minus_sign);
    if (g_strlcpy(text, cell.text + (typeset ? strlen(minus_sign) - 1 : 0), sizeof text) >= sizeof text)
        return false;
    if (typeset)
        text[0] = '-';
    return ow_parse_number(g_strdelimit(text, ",", '.'), number);
}

bool ow_cell_is_number(OwCell cell)
{
    double number = 0;
    return !g_ascii_isalpha(cell.text[0]) && (parse_plain(cell, &number) || parse_written(cell, &number));
}

double ow_cell_number(OwCell cell)
{
    double number = 0;
    return parse_written(cell, &number) ? number : g_ascii_strtod(cell.text, NULL);
}

bool ow_cell_is_flag(OwCell cell)
{
    return ow_text_is(cell.text, "0|1|0.0|false|true") || g_str_equal(cell.text, "1.0");
}

/* Such as 1,234. Files with semicolons come from places that write decimal commas. */
static bool may_mark_thousands(const OwRow *row, const char *text)
{
    text += *text == '-';
    size_t whole = strspn(text, "0123456789");
    return row->separator != ';' && text[0] != '0' && whole >= 1 && whole <= 3 && text[whole] == ',' &&
           strlen(text + whole) == 4;
}

bool ow_cell_parse(const OwRow *row, OwCell cell, double *number, GError **error)
{
    if (parse_plain(cell, number))
        return true;
    if (!parse_written(cell, number))
        return ow_row_fail(row, error, "\"%.60s\" is not a finite number", cell.text);
    if (may_mark_thousands(row, cell.text))
        return ow_row_fail(row, error, "the comma in %s may mark thousands or decimals; use a decimal point",
                           cell.text);
    return true;
}

/* NaN is the outcome of a failed calculation, not a way of leaving a weight out. */
static bool is_blank_weight(OwCell cell)
{
    return ow_cell_is_missing(cell) && g_ascii_strcasecmp(cell.text, "NaN") != 0;
}

bool ow_row_weights(const OwRow *row, const size_t *places, size_t count, double *weights, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        OwCell cell = ow_row_cell(row, places[i]);
        weights[i] = 0;
        /* Most channels are empty in most rows. */
        if (cell.text[0] == '0' &&
            (cell.length == 1 || (cell.length == 3 && cell.text[1] == '.' && cell.text[2] == '0')))
            continue;
        if (!parse_plain(cell, &weights[i]) && !is_blank_weight(cell) &&
            !ow_cell_parse(row, cell, &weights[i], error))
            return false;
        if (weights[i] < 0)
            return ow_row_fail(row, error, "weight %g is negative; use absolute values", weights[i]);
        if (weights[i] > G_MAXFLOAT)
            return ow_row_fail(row, error, "weight %g is too large; scale the weights down", weights[i]);
    }
    return true;
}

const char *ow_row_text(const OwRow *row, unsigned column)
{
    return ow_row_column(row, column).text;
}

bool ow_row_number(const OwRow *row, unsigned column, double *number, GError **error)
{
    return ow_cell_parse(row, ow_row_column(row, column), number, error);
}

bool ow_row_fail(const OwRow *row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_fail(error, "%s:%zu: %s", row->file, row->line, cause);
}
