#include "tui/screen/core/runner.h"

#include "shell/parser.h"
#include "tui/screen/widgets/slider.h"

typedef struct {
    Outcome outcome;
    char *text;
    int steps;
    Export export;
    OwWorkspace *workspace;
    bool amends;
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

void export_clear(Export *export)
{
    g_free(export->command);
    g_clear_pointer(&export->value, ow_unref);
    g_clear_pointer(&export->state, ow_unref);
    *export = (Export){0};
}

static void free_order(void *data)
{
    Order *order = data;
    g_clear_pointer(&order->outcome.work, ow_unref);
    g_clear_pointer(&order->outcome.table, ow_unref);
    g_clear_pointer(&order->outcome.shown, ow_unref);
    export_clear(&order->export);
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

void runner_stop(Runner *runner)
{
    work_queue_free(runner->changes);
    work_queue_free(runner->tables);
}

static bool is_preview(OrderKind kind)
{
    return kind == ORDER_PREVIEW || kind == ORDER_DRAG;
}

void runner_add(Runner *runner, OrderKind kind, const char *text)
{
    const Order *last = g_queue_peek_tail(&runner->waiting);
    if (is_preview(kind) && last && last->outcome.kind == kind)
        free_order(g_queue_pop_tail(&runner->waiting));
    Order *order = g_new(Order, 1);
    *order = (Order){
        .outcome = {.kind = kind, .verb = ""}, .text = g_strdup(text), .workspace = runner->workspace};
    g_queue_push_tail(&runner->waiting, order);
}

void runner_slide(Runner *runner, const char *parameter, int steps)
{
    const Order *last = g_queue_peek_tail(&runner->waiting);
    if (!last || last->outcome.kind != ORDER_SLIDE || !g_str_equal(last->text, parameter) ||
        last->steps * steps < 0)
        runner_add(runner, ORDER_SLIDE, parameter);
    ((Order *)g_queue_peek_tail(&runner->waiting))->steps += steps;
}

void runner_write(Runner *runner, Export *export, const char *path)
{
    runner_add(runner, ORDER_WRITE, path);
    ((Order *)g_queue_peek_tail(&runner->waiting))->export = *export;
    *export = (Export){0};
}

static bool keep_table(const OwCommand *command, OwTable *table, void *context, GError **error G_GNUC_UNUSED)
{
    Order *order = context;
    g_clear_pointer(&order->outcome.table, ow_unref);
    order->outcome.table = ow_ref(table);
    order->outcome.command = command;
    ow_unref(order->outcome.shown);
    order->outcome.shown = ow_workspace_state(order->workspace);
    return true;
}

/* It refuses a file that the state has loaded. */
static void *write_export(Work *work, GError **error)
{
    static const OwCommand command = {.name = "write"};
    const Export *export = &((Order *)work->context)->export;
    g_autofree char *folder = g_get_current_dir();
    OwCall call = {.command = &command, .state = work->state, .folder = folder, .job = &work->job};
    g_autofree char *path = ow_call_output_path(&call, work->text, error);
    if (path)
        export->save(export, path, &work->job, error);
    return NULL;
}

static void *change_state(Work *work, GError **error)
{
    Order *order = work->context;
    if (order->amends)
        ow_workspace_amend(order->workspace);
    ow_workspace_run(order->workspace, work->text, NULL, &(OwViewer){keep_table, order}, &work->job, error);
    if (order->outcome.kind == ORDER_STARTUP)
        ow_workspace_clear_history(order->workspace);
    return NULL;
}

/* Returns what runs the text: a single command that does nothing but give a table needs no workspace. */
static WorkFunction read_command(const char *text, Outcome *outcome)
{
    g_autoptr(GPtrArray) statements = ow_parse(text, NULL, NULL);
    const OwStatement *first = statements && statements->len > 0 ? statements->pdata[0] : NULL;
    outcome->command = first ? ow_command_find(g_array_index(first->words, OwWord, 0).text, NULL) : NULL;
    if (!outcome->command)
        return change_state;
    outcome->verb = outcome->command->name;
    bool only_reads = !(outcome->command->flags & (OW_CHANGES | OW_STEERS | OW_NO_TABLE));
    return only_reads && statements->len == 1 && !first->output ? table_of_command : change_state;
}

/* NULL if the order turns out to need no command. */
static char *command_of(const Runner *runner, const Order *order, const OwState *state)
{
    if (order->outcome.kind == ORDER_SLIDE)
        return slider_step_command(state, order->text, order->steps);
    if (order->outcome.kind == ORDER_TAKE_BACK)
        return runner->previewing ? g_strdup("undo") : NULL;
    return order->outcome.kind == ORDER_KEEP ? NULL : g_strdup(order->text);
}

static void start(Runner *runner, Order *order)
{
    Outcome *outcome = &order->outcome;
    outcome->shown = ow_workspace_state(runner->workspace);
    g_autofree char *text = command_of(runner, order, outcome->shown);
    runner->previewing = runner->previewing && is_preview(outcome->kind);
    order->amends = outcome->kind == ORDER_FOLLOW_UP || runner->previewing;
    if (!text) {
        free_order(order);
        return;
    }
    WorkFunction perform = outcome->kind == ORDER_WRITE ? write_export : read_command(text, outcome);
    outcome->work = work_new(perform, ow_unref, outcome->shown, text, order);
    if (perform == table_of_command)
        g_queue_push_tail(&runner->reading, order);
    else
        runner->changing = order;
    work_queue_add(perform == table_of_command ? runner->tables : runner->changes, outcome->work);
}

/* The rows that are taken stay with the outcome, since they may turn out to be all. */
static bool take_rows(Outcome *outcome)
{
    OwTable *rows = work_take(outcome->work);
    if (!rows)
        return false;
    g_clear_pointer(&outcome->table, ow_unref);
    outcome->table = rows;
    return true;
}

static void report(Runner *runner, Order *order)
{
    Outcome *outcome = &order->outcome;
    g_autoptr(OwState) made = ow_workspace_state(runner->workspace);
    take_rows(outcome);
    outcome->partial = false;
    outcome->changes = outcome->work->perform == change_state && made != outcome->work->state;
    runner->previewing = runner->previewing || (is_preview(outcome->kind) && outcome->changes);
    /* A command such as tune tells of the state that it makes. */
    if (outcome->table && outcome->command->flags & OW_CHANGES) {
        ow_unref(outcome->shown);
        outcome->shown = ow_ref(made);
    }
    runner->handler(outcome, runner->context);
    free_order(order);
}

void runner_advance(Runner *runner)
{
    Order *reading = NULL;
    while ((reading = g_queue_peek_head(&runner->reading)) && reading->outcome.work->done)
        report(runner, g_queue_pop_head(&runner->reading));
    Outcome *slow = reading && work_is_late(reading->outcome.work) ? &reading->outcome : NULL;
    if (slow && slow->work->has_parts && take_rows(slow)) {
        slow->partial = true;
        runner->handler(slow, runner->context);
    }
    if (runner->changing && runner->changing->outcome.work->done)
        report(runner, g_steal_pointer(&runner->changing));
    while (!runner->changing && runner->waiting.head)
        start(runner, g_queue_pop_head(&runner->waiting));
}

bool runner_cancel(Runner *runner)
{
    bool busy = runner->waiting.head || runner_current(runner);
    g_queue_clear_full(&runner->waiting, free_order);
    if (runner->changing)
        runner->changing->outcome.work->job.cancelled = true;
    for (GList *link = runner->reading.head; link; link = link->next)
        ((Order *)link->data)->outcome.work->job.cancelled = true;
    return busy;
}

Work *runner_current(Runner *runner)
{
    const Order *order = g_queue_peek_head(&runner->reading);
    if (!order || (runner->changing && work_is_late(runner->changing->outcome.work)))
        order = runner->changing;
    return order ? order->outcome.work : NULL;
}

bool runner_is_changing(const Runner *runner)
{
    return runner->changing || runner->waiting.head;
}

bool runner_is_previewing(const Runner *runner)
{
    const Order *last = runner->waiting.tail ? runner->waiting.tail->data : runner->changing;
    return last ? is_preview(last->outcome.kind) : runner->previewing;
}
