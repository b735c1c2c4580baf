#include "tui/line_editor.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "base/paths.h"
#include "base/text.h"
#include "shell/complete.h"
#include "tui/aligned.h"

enum { HISTORY_LINES = 2000, MOST_LISTED = 120 };

/* Readline's key functions take no context. */
static OwWorkspace *completed_workspace;

static void list_choices(const GPtrArray *choices)
{
    /* Readline's lists start at index 1. */
    g_autoptr(GPtrArray) shown = g_ptr_array_new_null_terminated(1, g_free, true);
    g_ptr_array_add(shown, g_strdup(""));
    for (unsigned i = 0; i < MIN(choices->len, MOST_LISTED); i++)
        g_ptr_array_add(shown, ow_printable(choices->pdata[i]));
    if (choices->len > MOST_LISTED)
        g_ptr_array_add(shown, g_strdup_printf("(%u more)", choices->len - MOST_LISTED));
    size_t widest = 0;
    for (unsigned i = 1; i < shown->len; i++)
        widest = MAX(widest, ow_text_width(shown->pdata[i]));

    if (rl_completion_display_matches_hook) {
        rl_completion_display_matches_hook((char **)shown->pdata, (int)shown->len - 1, (int)widest);
    } else {
        rl_display_match_list((char **)shown->pdata, (int)shown->len - 1, (int)widest);
        rl_forced_update_display();
    }
}

/* Takes the place of rl_complete, whose idea of words and quotes is not the parser's. */
static int complete_word(int count G_GNUC_UNUSED, int key G_GNUC_UNUSED)
{
    g_autoptr(OwState) state = ow_workspace_state(completed_workspace);
    g_autofree char *typed = g_strndup(rl_line_buffer, (size_t)rl_point);
    g_autoptr(OwCompletion) completion = ow_complete(state, typed);
    if (completion->replacement) {
        rl_begin_undo_group();
        rl_delete_text((int)completion->start, rl_point);
        rl_point = (int)completion->start;
        rl_insert_text(completion->replacement);
        rl_end_undo_group();
    } else if (completion->choices->len > 0) {
        list_choices(completion->choices);
    }
    return 0;
}

void ow_line_editor_start(OwWorkspace *workspace)
{
    completed_workspace = workspace;
    rl_readline_name = PACKAGE;
    rl_sort_completion_matches = false;
    rl_initialize();
    rl_bind_key_in_map('\t', complete_word, emacs_standard_keymap);
    rl_bind_key_in_map('\t', complete_word, vi_insertion_keymap);

    g_autofree char *path = ow_state_path("history");
    read_history(path);
    if (history_length > 2 * HISTORY_LINES)
        history_truncate_file(path, HISTORY_LINES);
    using_history();
}

/* A history that cannot be written is no reason to interrupt the work. */
void ow_line_editor_remember(const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (line[strspn(line, " \t\n")] == '\0' || (last && g_str_equal(last->line, line)))
        return;
    add_history(line);

    /* Lines name samples, so only their owner may read them. */
    g_autofree char *path = ow_state_path("history");
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0 && close(file) == 0)
        append_history(1, path);
}
