/* The files that were skipped or refused, and the picking of columns that settles one. */
#include "io/formats/preview.h"
#include "shell/parser.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/panes/table_pane.h"

/* What a column may hold, as `load` names it. */
static const char *const roles[][2] = {
    {NULL, ""},
    {"sample", "sample"},
    {"gene", "gene"},
    {"class", "variant class"},
    {"patient", "patient"},
    {"site", "site"},
    {"from", "edge's one end"},
    {"to", "edge's other end"},
    {"weight", "edge's weight"},
};

typedef struct {
    TablePane table;
    char *path;
    uint8_t *roles;     /* per column of the file; NULL until they are known */
    bool has_no_header; /* as the user says, of a file whose first row was not known as a header */
} ColumnsPane;

typedef struct {
    TablePane table;
    OwState *listed;      /* the state whose files the table has */
    GHashTable *refusals; /* path to message */
} SkippedPane;

static void *preview_file(Work *work, GError **error)
{
    return ow_preview(work->text, &work->job, error);
}

static bool header_is_unknown(const OwPreview *preview)
{
    for (unsigned column = 0; preview->headings[column]; column++)
        if (g_ascii_strtoull(preview->headings[column], NULL, 10) != column + 1)
            return false;
    return preview->rows->len > 0;
}

static bool takes_first_row(const ColumnsPane *self)
{
    return header_is_unknown(self->table.pane.question->value) && !self->has_no_header;
}

static const char *heading_of(const ColumnsPane *self, size_t column)
{
    const OwPreview *preview = self->table.pane.question->value;
    const char *first = takes_first_row(self) ? ((GStrv)preview->rows->pdata[0])[column] : "";
    return *first ? first : preview->headings[column];
}

static void list_columns(ColumnsPane *self)
{
    const OwPreview *preview = self->table.pane.question->value;
    g_autoptr(OwTable) table = OW_TABLE({"column", OW_TEXT}, {"holds", OW_TEXT}, {"first values", OW_TEXT});
    for (unsigned column = 0; preview->headings[column]; column++) {
        g_autoptr(GString) values = g_string_new(NULL);
        for (unsigned row = takes_first_row(self); row < preview->rows->len; row++)
            g_string_append_printf(values, "%s%s", values->len ? ", " : "",
                                   ((GStrv)preview->rows->pdata[row])[column]);
        ow_table_add_text(table, heading_of(self, column));
        ow_table_add_text(table, roles[self->roles[column]][1]);
        ow_table_add_text(table, values->str);
    }
    g_autofree char *notes = g_strconcat(
        "Space says what a column holds, and Enter loads the file.\n"
        "A cohort needs a sample and a gene, a network the two ends of an edge, "
        "and a clinical table a sample.",
        takes_first_row(self) ? "\nThe first row is taken for the headings; press H if it is data." : "",
        NULL);
    table_pane_set(&self->table, table, notes);
}

static void draw_columns(Pane *pane, Rect inside)
{
    ColumnsPane *self = (ColumnsPane *)pane;
    g_string_assign(pane->subtitle, self->path);
    if (question_ask(pane->question, pane->screen->state, self->path) && pane->question->value) {
        g_free(self->roles);
        self->roles = g_new0(uint8_t, g_strv_length(((OwPreview *)pane->question->value)->headings));
        list_columns(self);
    }
    if (!pane_draw_wait(pane, pane->question, inside))
        table_pane_draw(pane, inside);
}

/* Skips what another column holds already. */
static void turn_role(ColumnsPane *self, unsigned step)
{
    const Pane *pane = &self->table.pane;
    unsigned role = self->roles[pane->cursor];
    do
        role = (role + step) % G_N_ELEMENTS(roles);
    while (role != 0 && memchr(self->roles, (int)role, pane->count));
    self->roles[pane->cursor] = (uint8_t)role;
    list_columns(self);
}

static void load_with_columns(ColumnsPane *self)
{
    Pane *pane = &self->table.pane;
    g_autoptr(GString) options = g_string_new(NULL);
    for (size_t column = 0; column < pane->count; column++) {
        g_autofree char *heading = ow_quote(heading_of(self, column));
        if (self->roles[column])
            g_string_append_printf(options, " %s=%s", roles[self->roles[column]][0], heading);
    }
    if (options->len == 0) {
        screen_say(pane->screen, STYLE_PLAIN, "first say with Space what the columns hold");
        return;
    }
    g_autofree char *path = ow_quote(self->path);
    g_autofree char *command = g_strconcat("load ", path, options->str, NULL);
    screen_run(pane->screen, command, NULL);
    view_back(pane->screen);
}

static void act_on_columns(Pane *pane, OwAction action)
{
    ColumnsPane *self = (ColumnsPane *)pane;
    if (pane->cursor >= pane->count)
        return;
    if (action == OW_DO_RIGHT || action == OW_DO_LEFT) {
        turn_role(self, action == OW_DO_RIGHT ? 1 : G_N_ELEMENTS(roles) - 1);
    } else if (action == OW_DO_TOGGLE) {
        self->has_no_header = !self->has_no_header;
        list_columns(self);
    } else if (action == OW_DO_ENTER) {
        load_with_columns(self);
    }
}

static void pick_columns(Screen *screen, const char *path)
{
    ColumnsPane *columns = (ColumnsPane *)screen->panes[PANE_COLUMNS];
    g_free(columns->path);
    columns->path = g_strdup(path);
    columns->table.pane.cursor = 0;
    columns->has_no_header = false;
    question_forget(columns->table.pane.question);
    table_pane_set(&columns->table, NULL, NULL);
    view_show(screen, VIEW_COLUMNS);
}

/* `seen` has the paths that are loaded or listed already. */
static void add_file(OwTable *table, GHashTable *seen, char *path, const char *cause)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g_hash_table_add(seen, path))
        return;
    ow_table_add_text(table, name);
    ow_table_add_text(table, g_str_has_prefix(cause, path)
                                 ? cause + strlen(path) + strspn(cause + strlen(path), ":0123456789 ")
                                 : cause);
    ow_table_add_text(table, path);
}

static void list_skipped(Pane *pane)
{
    SkippedPane *self = (SkippedPane *)pane;
    const OwState *state = pane->screen->state;
    if (self->listed && states_agree(self->listed, state, ON_DATA))
        return;
    g_clear_pointer(&self->listed, ow_unref);
    self->listed = ow_ref(state);
    const GPtrArray *sources = state->scene->data->sources;
    g_autoptr(OwTable) table = OW_TABLE({"file", OW_TEXT}, {"cause", OW_TEXT}, {"path", OW_TEXT});
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < sources->len; i++)
        if (((const OwSource *)sources->pdata[i])->path)
            g_hash_table_add(seen, ((const OwSource *)sources->pdata[i])->path);
    GHashTableIter refusals;
    g_hash_table_iter_init(&refusals, self->refusals);
    for (void *path, *message; g_hash_table_iter_next(&refusals, &path, &message);)
        add_file(table, seen, path, message);
    const GPtrArray *last = NULL;
    for (unsigned i = 0; i < sources->len; i++) {
        const GPtrArray *skipped = ((const OwSource *)sources->pdata[i])->skipped;
        for (unsigned j = 0; skipped && skipped != last && j < skipped->len; j++)
            add_file(table, seen, ((OwSkipped *)skipped->pdata[j])->path,
                     ((OwSkipped *)skipped->pdata[j])->cause);
        last = skipped;
    }
    table_pane_set(&self->table, table, NULL);
}

size_t skipped_pane_files(Pane *pane)
{
    list_skipped(pane);
    return ow_table_rows(((TablePane *)pane)->table);
}

bool skipped_pane_add_refusal(Pane *pane, const char *message)
{
    SkippedPane *self = (SkippedPane *)pane;
    g_autofree char *path = ow_refused_path(message);
    if (!path)
        return false;
    g_hash_table_insert(self->refusals, g_canonicalize_filename(path, NULL), g_strdup(message));
    g_clear_pointer(&self->listed, ow_unref);
    list_skipped(pane);
    return true;
}

static void act_on_skipped(Pane *pane, OwAction action)
{
    const char *path = table_pane_cell((TablePane *)pane, "path");
    if (action == OW_DO_ENTER && path)
        pick_columns(pane->screen, path);
}

void add_unread_panes(Screen *screen)
{
    static const PaneOps columns_ops = {
        .scope = OW_KEYS_COLUMNS, .draw = draw_columns, .match = table_pane_match, .act = act_on_columns};
    QuestionKind kind = {preview_file, (GDestroyNotify)ow_preview_free, .inputs = ON_DATA};
    Pane *columns = pane_new(screen, PANE_COLUMNS, sizeof(ColumnsPane), &columns_ops, "Columns",
                             "The columns of a file that was not understood.");
    columns->question = question_new(&screen->questions, kind);

    static const PaneOps ops = {.scope = OW_KEYS_SKIPPED,
                                .draw = table_pane_draw,
                                .update = list_skipped,
                                .match = table_pane_match,
                                .explain = table_pane_explain,
                                .act = act_on_skipped,
                                .export = table_pane_export};
    SkippedPane *self = pane_new(screen, PANE_SKIPPED, sizeof *self, &ops, "Not loaded",
                                 "The files that were skipped in a folder or archive, or refused. Enter "
                                 "shows one's columns, to say what they hold.");
    self->table.brief = true;
    self->refusals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}
