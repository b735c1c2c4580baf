/* Prints oncowalk-commands(7) as mdoc, from the same tables as `help`. It runs at build time only. */
#include <stdio.h>
#include <string.h>

#include "shell/help.h"

typedef enum { AFTER_HEADING, AFTER_TEXT, IN_LIST } Place;

typedef struct {
    OwHelpWriter writer;
    Place place;
} ManualWriter;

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
static void print_text(const char *text)
{
    enum { SHORT_LINE = 72 };
    g_autofree char *escaped = escape(text);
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

/* Returns the place that it leaves. */
static Place move_to(OwHelpWriter *writer, Place next)
{
    ManualWriter *self = (ManualWriter *)writer;
    Place last = self->place;
    if (last == IN_LIST && next != IN_LIST)
        puts(".El");
    if (last != IN_LIST && next == IN_LIST)
        puts(".Bl -tag -width 14n");
    self->place = next;
    return last;
}

static void start_section(OwHelpWriter *writer, const char *title)
{
    move_to(writer, AFTER_HEADING);
    printf(".Sh %s\n", title);
}

static void print_heading(OwHelpWriter *writer, const char *text)
{
    move_to(writer, AFTER_HEADING);
    print_macro("Ss", text);
}

static void print_paragraph(OwHelpWriter *writer, const char *text)
{
    if (move_to(writer, AFTER_TEXT) != AFTER_HEADING)
        puts(".Pp");
    print_text(text);
}

static void print_item(OwHelpWriter *writer, const char *term, const char *text)
{
    move_to(writer, IN_LIST);
    print_macro("It Cm", term);
    print_text(text);
}

static void print_example(OwHelpWriter *writer, const char *commands)
{
    move_to(writer, AFTER_TEXT);
    g_autofree char *escaped = escape(commands);
    printf(".Bd -literal -offset indent\n%s\n.Ed\n", escaped);
}

int main(void)
{
    ManualWriter manual = {{print_heading, print_paragraph, print_item, print_example}, AFTER_HEADING};
    OwHelpWriter *writer = &manual.writer;
    puts(".Dd January 2, 2027\n.Dt ONCOWALK-COMMANDS 7\n.Os\n.Sh NAME\n.Nm oncowalk-commands\n"
         ".Nd commands, models, parameters and keys of oncowalk");
    start_section(writer, "DESCRIPTION");
    ow_describe_language(writer);
    print_paragraph(writer, "Each example on this page runs after \"load demo\".");
    start_section(writer, "COMMANDS");
    for (unsigned i = 0; i < ow_command_count(); i++)
        ow_describe_command(writer, ow_command_at(i));
    start_section(writer, "MODELS AND PARAMETERS");
    for (unsigned i = 0; i < ow_model_count(); i++)
        ow_describe_model(writer, ow_model_at(i));
    start_section(writer, "KEYS OF THE EXPLORER");
    ow_describe_keys(writer);
    start_section(writer, "SEE ALSO");
    puts(".Xr oncowalk 1 ,\n.Xr oncowalk-formats 5 ,\n.Xr oncowalk-methods 7");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
