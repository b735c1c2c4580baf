/* Pasted text becomes part of the command line, where it waits for Enter. */
#include "base/text.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "tui/screen/core/prompt.h"

static void add_word(GString *words, const char *word, const char *weight)
{
    g_autofree char *quoted = ow_quote(word);
    g_string_append_printf(words, "%s%s", words->len ? " " : "", quoted);
    if (weight)
        g_string_append_printf(words, "=%s", weight);
}

/* A line is names between separators, or one name and its weight, as two columns of a spreadsheet give. */
static void add_genes(GString *words, const char *line)
{
    g_auto(GStrv) parts = g_strsplit_set(line, " \t,;\"", -1);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_ptr_array_add(cells, *part);
    double number = 0;
    if (cells->len == 2 && !ow_parse_number(cells->pdata[0], &number) &&
        ow_parse_number(cells->pdata[1], &number)) {
        add_word(words, cells->pdata[0], cells->pdata[1]);
        return;
    }
    for (unsigned i = 0; i < cells->len; i++)
        add_word(words, cells->pdata[i], NULL);
}

static char *as_genes(const char *text)
{
    GString *words = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_genes(words, *line);
    return g_string_free(words, false);
}

char *paste_as_words(const char *text, const char *typed)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (g_strv_length(lines) > 1 && g_str_has_prefix(typed, "seeds "))
        return as_genes(text);
    GString *words = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_string_append_printf(words, "%s%s", words->len ? "; " : "", g_strdelimit(*line, "\t", ' '));
    return g_string_free(words, false);
}

char *command_to_open(const char *path)
{
    g_autofree char *quoted = ow_quote(path);
    return g_strconcat(ow_path_ends_in(path, ".ow") ? "source " : "load ", quoted, NULL);
}

/* A file dragged onto a terminal arrives as its path, often in a shell's quotes. */
static char *as_path(const char *text)
{
    g_autofree char *unquoted = g_shell_unquote(text, NULL);
    const char *path = unquoted && g_file_test(unquoted, G_FILE_TEST_EXISTS) ? unquoted : text;
    return strpbrk(path, "/.") && g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path) : NULL;
}

char *paste_as_command(const char *text, bool expects_path)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_autofree char *path = as_path(trimmed);
    if (path || (expects_path && !strchr(trimmed, '\n')))
        return command_to_open(path ? path : trimmed);
    g_autofree char *first = g_strndup(trimmed, strcspn(trimmed, " \n"));
    const OwCommand *command = ow_command_find(first, NULL);
    /* By exact case, since SET is a gene. */
    if (command && g_str_equal(command->name, first))
        return paste_as_words(trimmed, "");
    g_autofree char *genes = as_genes(trimmed);
    return g_strconcat("seeds skip=yes ", genes, NULL);
}
