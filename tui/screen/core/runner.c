#include "tui/screen/core/runner.h"

#include "shell/parser.h"
#include "tui/screen/widgets/slider.h"

typedef struct {
    OrderKind kind;
    char *text;
    int steps;
    OwWorkspace *workspace;
    bool amends;
    Work *work;
    Export *export;
    OwTable *table;
    OwState *tabled; /* the state when the table came, if the order may change it */
    const OwCommand *command;
} Order;

struct Runner {
    OwWorkspace *workspace;
    OutcomeHandler handler;
    void *context;
    WorkQueue *changes, *tables;
    GQueue waiting, reading;
    Order *changing;
    bool previewing;
};

static void free_order(void *data)
{
    Order *order = data;
    g_clear_pointer(&order->work, work_unref);
    g_clear_pointer(&order->table, ow_table_unref);
    g_clear_pointer(&order->tabled, ow_state_unref);
    g_clear_pointer(&order->export, export_free);
    g_free(order->text);
    g_free(order);
}

Runner *runner_new(OwWorkspace *workspace, OutcomeHandler handler, void *context)
{
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){.workspace = workspace,
                       .handler = handler,
                       .context = context,
                       .changes = work_queue_new(PRIORITY_FIRST),
                       .tables = work_queue_new(PRIORITY_SOON)};
    return runner;
}

void runner_free(Runner *runner)
{
    runner_cancel(runner);
    work_queue_free(runner->changes);
    work_queue_free(runner->tables);
    g_clear_pointer(&runner->changing, free_order);
    g_queue_clear_full(&runner->reading, free_order);
    g_free(runner);
}

static bool is_preview(OrderKind kind)
{
    return kind == ORDER_PREVIEW || kind == ORDER_DRAG;
}

void runner_add(Runner *runner, OrderKind kind, const char *text)
{
    const Order *last = g_queue_peek_tail(&runner->waiting);
    if (is_preview(kind) && last && last->kind == kind)
        free_order(g_queue_pop_tail(&runner->waiting));
    Order *order = g_new(Order, 1);
    *order = (Order){.kind = kind, .text = g_strdup(text), .workspace = runner->workspace};
    g_queue_push_tail(&runner->waiting, order);
}

void runner_slide(Runner *runner, const char *parameter, int steps)
{
    const Order *last = g_queue_peek_tail(&runner->waiting);
    if (!last || last->kind != ORDER_SLIDE || !g_str_equal(last->text, parameter) || last->steps * steps < 0)
        runner_add(runner, ORDER_SLIDE, parameter);
    ((Order *)g_queue_peek_tail(&runner->waiting))->steps += steps;
}

void runner_write(Runner *runner, Export *export, const char *path)
{
    runner_add(runner, ORDER_WRITE, path);
    ((Order *)g_queue_peek_tail(&runner->waiting))->export = export;
}

static bool keep_table(const OwCommand *command, OwTable *table, void *context, GError **error G_GNUC_UNUSED)
{
    Order *order = context;
    g_clear_pointer(&order->table, ow_table_unref);
    order->table = ow_table_ref(table);
    order->command = command;
    g_clear_pointer(&order->tabled, ow_state_unref);
    order->tabled = ow_workspace_state(order->workspace);
    return true;
}

static void *change_state(Work *work, GError **error)
{
    Order *order = work->context;
    if (order->export) {
        export_write(order->export, work->state, work->text, &work->job, error);
        return NULL;
    }
    if (order->amends)
        ow_workspace_amend(order->workspace);
    ow_workspace_run(order->workspace, work->text, NULL, &(OwViewer){keep_table, order}, &work->job, error);
    if (order->kind == ORDER_STARTUP)
        ow_workspace_clear_history(order->workspace);
    return NULL;
}

/* The command, if the text is a single one that does nothing but give a table. */
static const OwCommand *mere_reader(const char *text)
{
    g_autoptr(GPtrArray) statements = ow_parse(text, NULL, NULL);
    const OwStatement *statement = statements && statements->len == 1 ? statements->pdata[0] : NULL;
    if (!statement || statement->output)
        return NULL;
    const OwCommand *command = ow_command_find(g_array_index(statement->words, OwWord, 0).text, NULL);
    return command && !(command->flags & (OW_CHANGES | OW_STEERS | OW_NO_TABLE)) ? command : NULL;
}

/* NULL if the order turns out to need no command. */
static char *command_of(const Runner *runner, const Order *order, const OwState *state)
{
    if (order->kind == ORDER_SLIDE)
        return slider_step_command(state, order->text, order->steps);
    if (order->kind == ORDER_TAKE_BACK)
        return runner->previewing ? g_strdup("undo") : NULL;
    return order->kind == ORDER_KEEP ? NULL : g_strdup(order->text);
}

static void start(Runner *runner, Order *order)
{
    g_autoptr(OwState) state = ow_workspace_state(runner->workspace);
    g_autofree char *text = command_of(runner, order, state);
    order->amends = order->kind == ORDER_FOLLOW_UP || (is_preview(order->kind) && runner->previewing);
    runner->previewing = runner->previewing && is_preview(order->kind);
    if (!text) {
        free_order(order);
        return;
    }
    order->command = order->export ? NULL : mere_reader(text);
    order->work = work_new(order->command ? table_of_command : change_state, (GDestroyNotify)ow_table_unref,
                           state, text, order);
    if (order->command)
        g_queue_push_tail(&runner->reading, order);
    else
        runner->changing = order;
    work_queue_add(order->command ? runner->tables : runner->changes, order->work);
}

static void report(Runner *runner, Order *order)
{
    Work *work = order->work;
    OwTable *last = work_take(work);
    if (last) {
        g_clear_pointer(&order->table, ow_table_unref);
        order->table = last;
    }
    runner->previewing = runner->previewing || (is_preview(order->kind) && !work->error);
    /* A command such as tune tells of the state that it makes. */
    g_autoptr(OwState) made = ow_workspace_state(runner->workspace);
    const OwState *shown =
        !order->tabled ? work->state : (order->command->flags & OW_CHANGES ? made : order->tabled);
    bool changes = work->perform == change_state && made != work->state;
    Outcome outcome = {work->text, work->notes->str, work->error, order->table, order->command, work->state,
                       shown,      work->asked_at,   order->kind, changes,      false};
    runner->handler(&outcome, runner->context);
    free_order(order);
}

static void report_rows(Runner *runner, Order *order)
{
    Work *work = order->work;
    g_autoptr(OwTable) rows = work->has_parts && work_is_late(work) ? work_take(work) : NULL;
    if (!rows)
        return;
    /* The work may have ended just now, and then these are all its rows. */
    g_clear_pointer(&order->table, ow_table_unref);
    order->table = ow_table_ref(rows);
    Outcome outcome = {.text = work->text,
                       .notes = "",
                       .table = rows,
                       .command = order->command,
                       .state = work->state,
                       .shown = work->state,
                       .asked_at = work->asked_at,
                       .kind = order->kind,
                       .partial = true};
    runner->handler(&outcome, runner->context);
}

void runner_advance(Runner *runner)
{
    while (runner->reading.head && ((Order *)runner->reading.head->data)->work->done)
        report(runner, g_queue_pop_head(&runner->reading));
    if (runner->reading.head)
        report_rows(runner, runner->reading.head->data);
    if (runner->changing && runner->changing->work->done)
        report(runner, g_steal_pointer(&runner->changing));
    while (!runner->changing && runner->waiting.head)
        start(runner, g_queue_pop_head(&runner->waiting));
}

bool runner_cancel(Runner *runner)
{
    bool busy = runner->waiting.head || runner_current(runner);
    g_queue_clear_full(&runner->waiting, free_order);
    if (runner->changing)
        runner->changing->work->job.cancelled = true;
    for (GList *link = runner->reading.head; link; link = link->next)
        ((Order *)link->data)->work->job.cancelled = true;
    return busy;
}

Work *runner_current(Runner *runner)
{
    const Order *order = g_queue_peek_head(&runner->reading);
    if (!order || (runner->changing && work_is_late(runner->changing->work)))
        order = runner->changing;
    return order ? order->work : NULL;
}

bool runner_is_changing(const Runner *runner)
{
    return runner->changing || runner->waiting.head;
}

bool runner_is_previewing(const Runner *runner)
{
    const Order *last = runner->waiting.tail ? runner->waiting.tail->data : runner->changing;
    return last ? is_preview(last->kind) : runner->previewing;
}
