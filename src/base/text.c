#include "base/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };
/* Below this, a number with a plus is a grade, as in HER2 3+. */
enum { OLDEST_AGES = 80 };

char *ow_fold(const char *name)
{
    if (g_str_is_ascii(name))
        return g_ascii_strup(name, -1);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    return g_utf8_strup(composed, -1);
}

char *ow_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);
        bool acts = type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
                    type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
        g_string_append_unichar(shown, acts ? '?' : character);
    }
    return g_string_free(shown, false);
}

bool ow_parse_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number) && !strpbrk(text, "xX");
}

bool ow_parse_clinical_number(const char *value, double *number)
{
    size_t signs = strspn(value, "<>= ");
    char *end = NULL;
    *number = g_ascii_strtod(value + signs, &end);
    if (end == value + signs || !isfinite(*number) || strpbrk(value, "xX"))
        return false;
    if ((value[0] == '<' || value[0] == '>') && value[1] != '=')
        *number = nextafter(*number, value[0] == '<' ? -INFINITY : INFINITY);
    bool is_an_age = *number >= OLDEST_AGES && (g_str_equal(end, "+") || g_str_equal(end, " or older"));
    return !*end || is_an_age;
}

int ow_natural_order(const char *a, const char *b)
{
    double first = 0;
    double second = 0;
    bool is_number = ow_parse_clinical_number(a, &first);
    if (is_number != ow_parse_clinical_number(b, &second))
        return is_number ? -1 : 1;
    if (is_number && first != second)
        return first < second ? -1 : 1;
    for (; *a || *b; a++, b++) {
        size_t digits = strspn(a, "0123456789");
        size_t other_digits = strspn(b, "0123456789");
        if (digits > 0 && other_digits > 0 && digits != other_digits)
            return digits < other_digits ? -1 : 1;
        if (g_ascii_toupper(*a) != g_ascii_toupper(*b))
            return (unsigned char)g_ascii_toupper(*a) - (unsigned char)g_ascii_toupper(*b);
    }
    return 0;
}

char *ow_number_text(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number);
    return g_strdup(g_ascii_strtod(text, NULL) == number ? text : g_ascii_dtostr(text, sizeof text, number));
}

static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned rows[3][LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        const unsigned *twice_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (unsigned)(i + j);
                continue;
            }
            unsigned replaced = above[j - 1] + (g_ascii_toupper(a[i - 1]) != g_ascii_toupper(b[j - 1]));
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && g_ascii_toupper(a[i - 1]) == g_ascii_toupper(b[j - 2]) &&
                g_ascii_toupper(a[i - 2]) == g_ascii_toupper(b[j - 1]))
                row[j] = MIN(row[j], twice_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* G_MAXUINT if the name is too far off to suggest. A name that contains the typed text is one step away. */
static unsigned distance_to(const char *typed, const char *name)
{
    size_t typed_length = strlen(typed);
    size_t length = strlen(name);
    if (typed_length >= 3 && strcasestr(name, typed))
        return 1;
    size_t allowed = MIN(1 + typed_length / 4, 3);
    if (MAX(typed_length, length) > MIN(LONGEST_COMPARED, MIN(typed_length, length) + allowed))
        return G_MAXUINT;
    unsigned distance = edit_distance(typed, typed_length, name, length);
    return distance <= allowed && distance < typed_length ? distance : G_MAXUINT;
}

void ow_suggester_offer(OwSuggester *suggester, const char *name)
{
    unsigned distance = distance_to(suggester->typed, name);
    if (distance == G_MAXUINT)
        return;
    if (suggester->count == 0 || distance < suggester->distance) {
        suggester->count = 0;
        suggester->distance = distance;
    }
    if (distance == suggester->distance && suggester->count < OW_SUGGESTIONS)
        suggester->names[suggester->count++] = name;
}

bool ow_suggester_fail(const OwSuggester *suggester, const char *noun, const char *otherwise, GError **error)
{
    g_autoptr(GString) advice = g_string_new(NULL);
    for (unsigned i = 0; i < suggester->count; i++) {
        bool last = i + 1 == suggester->count;
        const char *joint = last ? " or " : ", ";
        g_string_append_printf(advice, "%s%s%s", i == 0 ? "; did you mean " : joint, suggester->names[i],
                               last ? "?" : "");
    }
    if (suggester->count == 0 && otherwise)
        g_string_printf(advice, "; %s", otherwise);
    return ow_fail(error, "no %s \"%.200s\"%s", noun, suggester->typed, advice->str);
}

static bool is_ignored(char character)
{
    bool no_break_space = character == '\xc2' || character == '\xa0';
    return no_break_space || ((signed char)character > 0 && !g_ascii_isalnum(character));
}

bool ow_text_is_choice(const char *text, const char *choice)
{
    for (;; text++, choice++) {
        /* Nearly every comparison ends here. */
        if (g_ascii_isalnum(*text) && g_ascii_isalnum(*choice) && (*text | ' ') != (*choice | ' '))
            return false;
        while (is_ignored(*text))
            text++;
        while (is_ignored(*choice) && *choice != '|' && *choice != '*')
            choice++;
        if (*choice == '*' || *choice == '|' || !*choice)
            return *choice == '*' || !*text;
        if (g_ascii_tolower(*text) != g_ascii_tolower(*choice))
            return false;
    }
}

bool ow_text_is(const char *text, const char *choices)
{
    while (!ow_text_is_choice(text, choices)) {
        choices = strchr(choices, '|');
        if (!choices)
            return false;
        choices++;
    }
    return true;
}
