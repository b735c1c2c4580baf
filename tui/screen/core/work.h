/* Work off the input thread. A queue has a thread, which does its work in order. */
#pragma once

#include "analysis/excerpt/merged_graph.h"
#include "shell/state.h"

/* What is asked beside a state and a text. Each question sets the fields that it needs. */
typedef struct {
    unsigned layer; /* of the node that the text names, or of the ranking */
    unsigned top;   /* the nodes that a picture has room for */
    OwMergedNode selection;
    unsigned scope;       /* of an evaluation */
    const OwModel *model; /* whose `params` are meant, or NULL */
    OwParams params;
} Details;

typedef struct Work Work;

/* Returns the result, or NULL with an error. */
typedef void *(*WorkFunction)(Work *work, GError **error);

struct Work {
    OwState *state;
    char *text;
    Details details;
    void *context;
    OwJob job;
    gint64 asked_at;

    WorkFunction perform;
    GDestroyNotify free_value;

    /* The input thread may read `error` and `notes` once the work is done. */
    atomic_bool done, has_parts;
    GError *error;
    GString *notes;

    _Atomic(void *) value;
    _Atomic double fraction; /* negative while it is unknown */
    char activity[96];
};

Work *work_new(WorkFunction perform, GDestroyNotify free_value, const OwState *state, const char *text,
               void *context);

/* A WorkFunction: the table of the command in the work's text, and before that its rows so far. */
void *table_of_command(Work *work, GError **error);

/* Hands over a first or partial result; the work goes on. */
void work_publish(Work *work, void *value);
/* The newest result that has not been taken yet, or NULL. */
void *work_take(Work *work);
/* Such as "folds 40%". */
char *work_progress(Work *work);
/* Whether it has taken long enough for a person to notice. */
bool work_is_late(const Work *work);

/* How far a queue gives way to the input thread and the ranking, as a nice value. */
typedef enum { PRIORITY_FIRST = 0, PRIORITY_SOON = 5, PRIORITY_LATER = 9, PRIORITY_IDLE = 15 } Priority;

typedef struct WorkQueue WorkQueue;

WorkQueue *work_queue_new(Priority priority);
void work_queue_add(WorkQueue *queue, Work *work);
/* Waits for its work, so cancel that first. */
void work_queue_free(WorkQueue *queue);
