/* The file browser. */
#include <sys/stat.h>

#include "tui/screen/core/prompt.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"

typedef struct {
    TablePane table;
    char *folder;
} FilesPane;

static int by_name(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void add_entry(OwTable *table, const char *name, const char *size, const char *note)
{
    ow_table_add_text(table, name);
    ow_table_add_text(table, size);
    ow_table_add_text(table, note);
}

static void add_entries(OwTable *table, const Work *work, const GPtrArray *names, bool folders)
{
    const GPtrArray *sources = work->state->scene->data->sources;
    g_autoptr(GHashTable) loaded = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < sources->len; i++)
        if (((const OwSource *)sources->pdata[i])->path)
            g_hash_table_add(loaded, ((const OwSource *)sources->pdata[i])->path);
    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(work->text, names->pdata[i], NULL);
        struct stat status;
        if (stat(path, &status) != 0 || S_ISDIR(status.st_mode) != folders)
            continue;
        g_autofree char *name = g_strconcat(names->pdata[i], folders ? "/" : "", NULL);
        g_autofree char *size = folders ? NULL : g_format_size((guint64)status.st_size);
        add_entry(table, name, size, g_hash_table_contains(loaded, path) ? "loaded" : NULL);
    }
}

static void *list_folder(Work *work, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(work->text, 0, error);
    if (!folder)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, by_name);
    OwTable *table = OW_TABLE({"name", OW_TEXT}, {"bytes", OW_TEXT}, {"note", OW_TEXT});
    add_entry(table, "../", NULL, "the folder above");
    add_entry(table, "./", NULL, "load this whole folder");
    add_entries(table, work, names, true);
    add_entries(table, work, names, false);
    return table;
}

static void draw(Pane *pane, Rect inside)
{
    FilesPane *self = (FilesPane *)pane;
    g_string_assign(pane->subtitle, self->folder);
    if (question_ask(pane->question, pane->screen->state, self->folder)) {
        table_pane_set(&self->table, pane->question->value, NULL);
        const GString *typed = pane->screen->search.text;
        if (pane->screen->search.open && typed->len > 0)
            pane->screen->search.missed = !pane_search(pane, typed->str, 0, 0);
    }
    if (!pane_draw_wait(pane, pane->question, inside))
        table_pane_draw(pane, inside);
}

void files_pane_list_again(Pane *pane)
{
    question_forget(pane->question);
    table_pane_set((TablePane *)pane, NULL, NULL);
}

static void go_into(FilesPane *self, const char *name)
{
    char *folder = g_canonicalize_filename(name, self->folder);
    g_free(self->folder);
    self->folder = folder;
    self->table.pane.cursor = 0;
    files_pane_list_again(&self->table.pane);
}

static void act(Pane *pane, OwAction action)
{
    FilesPane *self = (FilesPane *)pane;
    const char *name = table_pane_cell(&self->table, "name");
    bool is_folder = name && g_str_has_suffix(name, "/") && !g_str_equal(name, "./");
    if (action == OW_DO_LEFT) {
        go_into(self, "..");
    } else if (action == OW_DO_ENTER && is_folder) {
        go_into(self, name);
    } else if ((action == OW_DO_ENTER || action == OW_DO_TOGGLE) && name) {
        g_autofree char *path = g_canonicalize_filename(name, self->folder);
        g_autofree char *command = command_to_open(path);
        screen_run(pane->screen, command, NULL);
        if (action == OW_DO_ENTER)
            view_back(pane->screen);
    }
}

void add_files_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_FILES, .draw = draw, .match = table_pane_match, .act = act};
    QuestionKind kind = {list_folder, ow_unref, .inputs = ON_DATA};
    FilesPane *self = pane_new(
        screen, PANE_FILES, sizeof *self, &ops, "Open",
        "Files add to what is loaded, and replace the demo. A file's format is known from its content.");
    self->table.pane.question = question_new(&screen->questions, kind);
    self->folder = g_get_current_dir();
}
