#include "shell/parser.h"

#include <string.h>

#define BLANKS " \t\r"
#define ENDS_A_WORD BLANKS "\n;>"

typedef struct {
    const char *text, *at;
    unsigned line;
    bool in_comment;
    size_t word_end;
    const char *fault;
} Scanner;

static void clear_word(void *data)
{
    g_free(((OwWord *)data)->text);
}

void ow_statement_free(OwStatement *statement)
{
    g_array_unref(statement->words);
    g_free(statement->output);
    g_free(statement);
}

/* Within double quotes a backslash escapes; within single quotes nothing does. */
static void scan_quoted(Scanner *scanner, GString *word)
{
    char quote = *scanner->at++;
    for (; *scanner->at != quote; scanner->at++) {
        if (*scanner->at == '\0' || *scanner->at == '\n') {
            scanner->fault = "a quote is not closed";
            return;
        }
        const char *at = scanner->at;
        if (quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\')) {
            g_string_append_c(word, *++scanner->at);
        } else if (quote == '"' && at[0] == '\\' && at[1] == 'x' && g_ascii_isxdigit(at[2]) &&
                   g_ascii_isxdigit(at[3]) && !g_str_has_prefix(at + 2, "00")) {
            g_string_append_c(word, (char)(g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3])));
            scanner->at += 3;
        } else {
            g_string_append_c(word, *at);
        }
    }
    scanner->at++;
}

static OwWord scan_word(Scanner *scanner)
{
    OwWord word = {.equals = -1, .offset = (size_t)(scanner->at - scanner->text)};
    GString *text = g_string_new(NULL);
    while (*scanner->at && !strchr(ENDS_A_WORD, *scanner->at)) {
        /* An apostrophe inside a word is a letter, as in 5'UTR. */
        bool at_start = text->len == 0 || (int)text->len == word.equals + 1;
        if (*scanner->at == '"' || (*scanner->at == '\'' && at_start)) {
            scan_quoted(scanner, text);
            continue;
        }
        if (*scanner->at == '=' && word.equals < 0)
            word.equals = (int)text->len;
        if (scanner->at[0] == '\\' && scanner->at[1] == ' ')
            scanner->at++;
        g_string_append_c(text, *scanner->at++);
    }
    scanner->word_end = (size_t)(scanner->at - scanner->text);
    word.text = g_string_free(text, false);
    return word;
}

/* Stops at the ";" or newline that ends the statement. The word after ">" is left as the last word. */
static OwStatement *scan_statement(Scanner *scanner)
{
    OwStatement *statement = g_new0(OwStatement, 1);
    statement->words = g_array_new(false, false, sizeof(OwWord));
    g_array_set_clear_func(statement->words, clear_word);
    statement->line = scanner->line;
    unsigned before_output = 0;
    scanner->in_comment = false;
    for (;;) {
        scanner->at += strspn(scanner->at, BLANKS);
        if (*scanner->at == '#') {
            scanner->in_comment = true;
            scanner->at += strcspn(scanner->at, "\n");
        }
        if (*scanner->at == '\0' || *scanner->at == '\n' || *scanner->at == ';')
            break;
        if (*scanner->at != '>') {
            OwWord word = scan_word(scanner);
            g_array_append_val(statement->words, word);
            continue;
        }
        scanner->at++;
        if (statement->output)
            scanner->fault = "a command takes one \">\", and it replaces the file";
        else
            statement->output = g_strdup("");
        before_output = statement->words->len;
    }
    if (statement->output && !scanner->fault &&
        (before_output == 0 || statement->words->len != before_output + 1))
        scanner->fault = "\"> FILE\" goes at the end of a command, with one file name";
    return statement;
}

static void take_output(OwStatement *statement)
{
    unsigned last = statement->words->len - 1;
    g_free(statement->output);
    statement->output = g_steal_pointer(&g_array_index(statement->words, OwWord, last).text);
    g_array_remove_index(statement->words, last);
}

GPtrArray *ow_parse(const char *text, const char *origin, GError **error)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func((GDestroyNotify)ow_statement_free);
    Scanner scanner = {.text = text, .at = text, .line = 1};
    do {
        g_autoptr(OwStatement) statement = scan_statement(&scanner);
        if (scanner.fault && origin)
            return ow_fail_null(error, "%s:%u: %s", origin, scanner.line, scanner.fault);
        if (scanner.fault)
            return ow_fail_null(error, "%s", scanner.fault);
        if (statement->output)
            take_output(statement);
        if (statement->words->len > 0)
            g_ptr_array_add(statements, g_steal_pointer(&statement));
        scanner.line += *scanner.at == '\n';
    } while (*scanner.at++);
    return g_steal_pointer(&statements);
}

OwStatement *ow_parse_partial(const char *text)
{
    Scanner scanner = {.text = text, .at = text};
    g_autoptr(OwStatement) statement = scan_statement(&scanner);
    while (*scanner.at) {
        scanner.at++;
        ow_statement_free(statement);
        statement = scan_statement(&scanner);
    }
    if (scanner.in_comment)
        return NULL;
    size_t length = strlen(text);
    if (statement->words->len == 0 || scanner.word_end < length) {
        OwWord empty = {g_strdup(""), -1, length};
        g_array_append_val(statement->words, empty);
    }
    return g_steal_pointer(&statement);
}

char *ow_quote(const char *word)
{
    bool is_text = g_utf8_validate(word, -1, NULL);
    GString *quoted = g_string_new("\"");
    bool needed = *word == '\0' || strpbrk(word, ENDS_A_WORD "#='\"\\");
    for (const char *at = word; *at; at++) {
        bool c1_control = at[0] == '\xC2' && (guchar)at[1] < 0xA0;
        if (g_ascii_iscntrl(*at) || ((guchar)*at >= 0x80 && (!is_text || c1_control))) {
            g_string_append_printf(quoted, "\\x%02x", (guchar)*at);
            is_text = is_text && !c1_control;
            needed = true;
            continue;
        }
        if (*at == '"' || *at == '\\')
            g_string_append_c(quoted, '\\');
        g_string_append_c(quoted, *at);
    }
    if (needed)
        g_string_append_c(quoted, '"');
    else
        g_string_erase(quoted, 0, 1);
    return g_string_free(quoted, false);
}

void ow_append_word(GString *text, const char *before, const char *word)
{
    g_autofree char *quoted = ow_quote(word);
    g_string_append_printf(text, "%s%s", before, quoted);
}
