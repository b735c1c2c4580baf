/* What a pane wants computed. It asks again at every frame, and gets the latest answer at once: a newer
 * question cancels an older one, and one that nobody asks any more is dropped. */
#pragma once

#include "tui/screen/core/work.h"

/* The parts of the state that an answer depends on. It always depends on the loaded data. */
typedef enum {
    ON_DATA = 0,
    ON_NETWORKS = 1 << 0,
    ON_MODEL = 1 << 1, /* with its parameters and its task */
    ON_SEEDS = 1 << 2,
    ON_EVERYTHING = ON_NETWORKS | ON_MODEL | ON_SEEDS,
} Inputs;

typedef struct {
    WorkFunction perform;
    GDestroyNotify free_value;
    Inputs inputs;
    Priority priority;
    /* Quick work is left to finish while the model and networks stay, or a held key would show nothing. */
    bool finishes;
    /* The answer to another text is dropped at once: one gene's rows must not stand under another's name. */
    bool forgets;
    void *context; /* goes to each Work, on the question's own thread */
} QuestionKind;

typedef struct {
    GSList *all;
    bool paused;
} Questions;

typedef struct {
    QuestionKind kind;
    Questions *group;
    WorkQueue *queue;
    Details details; /* set them before asking */
    Work *asked;     /* while it runs */
    bool wanted;

    Work *answered;    /* what `value` and `error` came from */
    void *value;       /* NULL before the first answer, and after an error */
    const char *error; /* or NULL */
    bool complete;     /* no partial result */
    bool stale;        /* it answers an earlier question */
} Question;

/* Waits for running work to notice that it is cancelled. */
void questions_stop(Questions *group);
/* After each frame: cancels what was not asked in it. True if anything is still running. */
bool questions_end_frame(Questions *group);

Question *question_new(Questions *group, QuestionKind kind);
/* True if the answer changed; the earlier `value` is then gone. */
bool question_ask(Question *question, const OwState *state, const char *text);
/* The same, but it starts no new work unless `start` holds: for what should wait its turn. */
bool question_ask_if(Question *question, const OwState *state, const char *text, bool start);
/* Asks as question_ask_if does. NULL until the answer is to this very question. */
const void *question_fresh_answer(Question *question, const OwState *state, const char *text, bool start);
/* Drops the answer, for when an earlier one would mislead. */
void question_forget(Question *question);
bool question_settled(const Question *question);
bool question_is_late(const Question *question);

bool states_agree(const OwState *a, const OwState *b, Inputs inputs);
