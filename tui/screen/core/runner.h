/* Runs the commands of keys and of the prompt in order, off the input thread. Those that only give a table
 * run beside the others, on the state of their turn, so that a long one holds up no key. */
#pragma once

#include "shell/workspace.h"
#include "tui/screen/core/work.h"

typedef enum {
    ORDER_COMMAND,
    ORDER_QUIET,     /* its table is not shown */
    ORDER_STARTUP,   /* cannot be undone */
    ORDER_FOLLOW_UP, /* undone together with the change before it */
    ORDER_PREVIEW,   /* replaces the preview before it, whether that has run or not */
    ORDER_DRAG,      /* a preview that moves a slider */
    ORDER_KEEP,      /* ends a preview by keeping it */
    ORDER_TAKE_BACK, /* ends a preview by undoing it */
    ORDER_SLIDE,     /* the text is a parameter's name, or its key; steps that wait are added up */
    ORDER_WRITE,     /* the text is a path */
} OrderKind;

/* What a pane shows, on its way to a file. It has a command, or a `save`, or there is nothing to write. */
typedef struct Export {
    const char *file; /* the name to offer; NULL for a table, which is named after its pane */
    char *command;    /* that draws the same picture */
    /* Runs off the input thread, so nobody may change the value any more. */
    bool (*save)(const struct Export *export, const char *path, OwJob *job, GError **error);
    void *value;    /* reference-counted */
    OwState *state; /* optional: what the value was made from */
} Export;

void export_clear(Export *export);

typedef struct {
    OrderKind kind;
    Work *work;               /* its text and the state that it began with; its notes and error at the end */
    const char *verb;         /* the name of the text's first command, or "" */
    OwTable *table;           /* the last one that it showed, or NULL */
    const OwCommand *command; /* that gave the table */
    OwState *shown;           /* that the table tells of */
    bool changes;             /* the state is no longer the one that it began with */
    bool partial;             /* the table has the rows so far, and another outcome will follow */
} Outcome;

typedef struct Runner Runner;
typedef void (*OutcomeHandler)(const Outcome *outcome, void *context);

Runner *runner_new(OwWorkspace *workspace, OutcomeHandler handler, void *context);
/* Waits for its work, so cancel that first. */
void runner_stop(Runner *runner);

void runner_add(Runner *runner, OrderKind kind, const char *text);
void runner_slide(Runner *runner, const char *parameter, int steps);
/* Takes over the export. */
void runner_write(Runner *runner, Export *export, const char *path);
/* Reports what has finished to the handler, and starts what is next. */
void runner_advance(Runner *runner);
/* False if there was nothing to cancel. */
bool runner_cancel(Runner *runner);
/* The oldest work that has not been reported, or NULL. */
Work *runner_current(Runner *runner);
/* Whether the state may be about to change. */
bool runner_is_changing(const Runner *runner);
bool runner_is_previewing(const Runner *runner);
