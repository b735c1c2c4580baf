#include "tui/screen/core/prompt.h"

#include <stdio.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "base/text.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "tui/line_editor.h"

/* Readline's hooks take no context. */
static struct {
    bool open, for_file;
    const char *unread;
    char *entered;
    GStrv choices;
    int widest;
} prompt;

static int next_byte(FILE *stream G_GNUC_UNUSED)
{
    return *prompt.unread ? (unsigned char)*prompt.unread++ : CTRL('G');
}

static int has_bytes(void)
{
    return *prompt.unread != '\0';
}

static void do_nothing(void)
{
}

static void leave_terminal(int eight_bits G_GNUC_UNUSED)
{
}

static void keep_choices(char **choices, int count, int widest)
{
    g_strfreev(prompt.choices);
    prompt.choices = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        prompt.choices[i] = g_strdup(choices[i + 1]);
    prompt.widest = widest;
}

void prompt_start(OwWorkspace *workspace)
{
    prompt.unread = "";
    rl_catch_signals = false;
    rl_catch_sigwinch = false;
    rl_change_environment = false;
    rl_prep_term_function = leave_terminal;
    rl_deprep_term_function = do_nothing;
    rl_redisplay_function = do_nothing;
    rl_getc_function = next_byte;
    rl_input_available_hook = has_bytes;
    rl_completion_display_matches_hook = keep_choices;
    /* Some editing commands write to the terminal without asking the hooks. */
    rl_outstream = fopen("/dev/null", "we");
    ow_line_editor_start(workspace);
    rl_variable_bind("bell-style", "none");
    rl_bind_keyseq("\\e[3~", rl_delete);
}

static void take_line(char *line)
{
    rl_callback_handler_remove();
    prompt.open = false;
    prompt.entered = g_strdup(line);
    if (line && !prompt.for_file)
        ow_line_editor_remember(line);
    free(line);
}

static void open_with(const char *label, const char *typed, bool for_file)
{
    rl_callback_handler_install(label, take_line);
    rl_insert_text(typed);
    prompt.open = true;
    prompt.for_file = for_file;
}

void prompt_open(const char *typed)
{
    open_with(":", typed, false);
}

void prompt_ask_for_file(const char *typed)
{
    open_with("write what is shown to: ", typed, true);
}

bool prompt_is_for_file(void)
{
    return prompt.for_file;
}

void prompt_close(void)
{
    g_clear_pointer(&prompt.choices, g_strfreev);
    if (!prompt.open)
        return;
    /* Without these, a search of the history or half a key sequence would carry over to the next line. */
    rl_free_line_state();
    rl_callback_sigcleanup();
    rl_clear_message();
    rl_callback_handler_remove();
    prompt.open = false;
}

bool prompt_is_open(void)
{
    return prompt.open;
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
        ow_append_word(words, words->len ? " " : "", cells->pdata[0]);
        g_string_append_printf(words, "=%s", (char *)cells->pdata[1]);
        return;
    }
    for (unsigned i = 0; i < cells->len; i++)
        ow_append_word(words, words->len ? " " : "", cells->pdata[i]);
}

static char *as_genes(const char *text)
{
    GString *words = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_genes(words, *line);
    return g_string_free(words, false);
}

/* As part of a line that starts with `typed`. It never holds a newline, so it runs nothing. */
static char *paste_as_words(const char *text, const char *typed)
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

char *prompt_feed(const Event *event)
{
    g_clear_pointer(&prompt.choices, g_strfreev);
    if (event->kind == EVENT_PASTE) {
        g_autofree char *words = paste_as_words(event->paste, rl_line_buffer);
        rl_insert_text(words);
        return NULL;
    }
    if (prompt.for_file && g_str_equal(event->name, "Tab")) {
        rl_complete_internal('!');
        return NULL;
    }
    bool erases_colon = g_str_equal(event->name, "Backspace") && rl_end == 0 && !RL_ISSTATE(RL_STATE_ISEARCH);
    if (erases_colon || g_str_equal(event->name, "Esc") || g_str_equal(event->name, "Ctrl-C")) {
        prompt_close();
        return NULL;
    }
    for (prompt.unread = event->bytes; *prompt.unread && prompt.open;)
        rl_callback_read_char();
    prompt.unread = "";
    return g_steal_pointer(&prompt.entered);
}

int draw_typed(Rect line, const char *label, const char *text, size_t point)
{
    draw_text(&line, STYLE_HEADING, label);
    g_autofree char *before = g_utf8_make_valid(text, (gssize)point);
    const char *start = before + strlen(before);
    for (int room = line.width - MIN(8, line.width / 2) - 2; start > before && room > 0;) {
        start = g_utf8_prev_char(start);
        room -= g_unichar_iswide(g_utf8_get_char(start)) ? 2 : 1;
    }
    draw_text(&line, STYLE_FAINT, start > before ? "…" : "");
    draw_text(&line, STYLE_PLAIN, start);
    draw_left(line, STYLE_PLAIN, text + point);
    return line.x;
}

static void draw_choices(Rect above)
{
    int count = (int)g_strv_length(prompt.choices);
    int across = MAX((above.width - 2) / (prompt.widest + 2), 1);
    Rect box = cut_bottom(&above, MIN((count + across - 1) / across + 2, above.height * 2 / 3));
    draw_fill(box, STYLE_PLAIN, " ");
    draw_frame(box, STYLE_ACCENT);
    Rect inside = rect_inset(box, 2, 1);
    if (count > across * inside.height)
        draw_right(rect_inset(cut_bottom(&box, 1), 2, 0), STYLE_FAINT, " type more to see the rest ");
    for (int i = 0; i < count && inside.width > 0 && inside.height > 0;) {
        Rect column = cut_left(&inside, prompt.widest + 2);
        for (; i < count && column.height > 0; i++)
            draw_left(cut_top(&column, 1), STYLE_PLAIN, prompt.choices[i]);
    }
}

int prompt_draw(Rect line, Rect above)
{
    if (prompt.choices)
        draw_choices(above);
    return draw_typed(line, rl_display_prompt, rl_line_buffer, (size_t)rl_point);
}
