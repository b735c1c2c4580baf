/* Prints oncowalk-commands(7) as mdoc, from the same tables as `help`. It runs at build time only. */
#include <stdio.h>
#include <string.h>

#include "shell/help.h"

static char *escape(const char *text)
{
    GString *escaped = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\\')
            g_string_append(escaped, "\\e");
        else if (character == '"')
            g_string_append(escaped, "\\(dq");
        else if (character == '\'')
            g_string_append(escaped, "\\(aq");
        else if (character > '~')
            g_string_append_printf(escaped, "\\[u%04X]", character);
        else
            g_string_append_c(escaped, (char)character);
    }
    return g_string_free(escaped, false);
}

/* mdoc wants short lines, and a new one for each sentence. */
static void print_text(const char *escaped)
{
    enum { SHORT_LINE = 72 };
    g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
    size_t column = 0;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (column > 0 && column + strlen(*word) > SHORT_LINE) {
            putchar('\n');
            column = 0;
        }
        const char *line_start = **word == '.' ? "\\&" : "";
        column += (size_t)printf("%s%s", column > 0 ? " " : line_start, *word);
        if (g_str_has_suffix(*word, ".") || g_str_has_suffix(*word, ".)"))
            column += SHORT_LINE;
    }
    if (column > 0)
        putchar('\n');
}

/* Quoted and guarded, so that no word of the argument is taken for a macro or a delimiter. */
static void print_macro(const char *macro, const char *argument)
{
    g_autofree char *escaped = escape(argument);
    printf(".%s \"\\&%s\\&\"\n", macro, escaped);
}

static void print_block(const OwHelpWriter *writer, OwHelpBlock block, const char *term, const char *text)
{
    if ((block == OW_HELP_ITEM) != (writer->last == OW_HELP_ITEM))
        puts(block == OW_HELP_ITEM ? ".Bl -tag -width 14n" : ".El");
    g_autofree char *escaped = escape(text);
    switch (block) {
    case OW_HELP_SECTION:
        printf(".Sh %s\n", escaped);
        break;
    case OW_HELP_HEADING:
        print_macro("Ss", text);
        break;
    case OW_HELP_TEXT:
        if (writer->last != OW_HELP_SECTION && writer->last != OW_HELP_HEADING)
            puts(".Pp");
        print_text(escaped);
        break;
    case OW_HELP_ITEM:
        print_macro("It Cm", term);
        print_text(escaped);
        break;
    case OW_HELP_EXAMPLE:
        printf(".Bd -literal -offset indent\n%s\n.Ed\n", escaped);
    }
}

int main(void)
{
    puts(".Dd January 2, 2027\n.Dt ONCOWALK-COMMANDS 7\n.Os\n.Sh NAME\n.Nm oncowalk-commands\n"
         ".Nd commands, models, parameters and keys of oncowalk");
    ow_write_manual(&(OwHelpWriter){.write = print_block});
    puts(".Xr oncowalk 1 ,\n.Xr oncowalk-formats 5 ,\n.Xr oncowalk-methods 7");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
