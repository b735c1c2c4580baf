/* What the panes share. All of it belongs to the input thread. */
#pragma once

#include "analysis/excerpt/merged_graph.h"
#include "data/cohort/group.h"
#include "tui/screen/core/pane.h"

/* The first ones have a number key. From VIEW_OUTPUT on they open over another view, and Esc closes them. */
typedef enum {
    VIEW_EXPLORE,
    VIEW_COHORT,
    VIEW_PATHWAYS,
    VIEW_SUBTYPES,
    VIEW_DATA,
    VIEW_OUTPUT,
    VIEW_MODELS,
    NUMBERED_VIEWS = VIEW_MODELS,
    VIEW_FILES,
    VIEW_COLUMNS,
    VIEW_HELP,
    VIEW_GENE,
    FIRST_CARD_VIEW = VIEW_GENE,
    VIEW_PATIENT,
    VIEW_ROW,
    VIEW_COUNT,
} ViewId;

/* What an AUC hides and looks for: each of the present seeds, or the links of all tumors or cancers. */
typedef enum { SCOPE_SEEDS, SCOPE_ALL, SCOPES } Scope;

/* What a card is about: a node, a patient, or a row of a table. */
typedef struct {
    char *name;
    unsigned layer;         /* of a node */
    OwTable *table, *genes; /* of a row */
    size_t row;
} Card;

/* A ranking with the state that gave it; both are NULL for none. */
typedef struct {
    OwState *state;
    OwRanking *ranking;
} Ranked;

/* A part of the screen that can be clicked: it acts as a key, or else it is one of a pane's own. */
typedef struct {
    Rect area;
    const char *key; /* interned */
    Pane *pane;
    unsigned index;
} Button;

struct Screen {
    OwWorkspace *workspace;
    OwState *state;
    Runner *runner;
    Questions questions;
    Question *ranking, *earlier_ranking;
    Question *evaluations[SCOPES], *baselines[SCOPES], *references[SCOPES]; /* see ranked_reference */
    Question *keeping; /* writes the state for --resume */
    OwState *before;   /* the last change, where a run of slider keys is one change; NULL at first */
    bool sliding;      /* that change was such a run */
    Ranked shown, earlier, pinned; /* `earlier` is that of `before` */
    unsigned layer;                /* that the ranking and the subnetwork show */
    OwMergedNode selected;         /* in the data of `shown`; `node` is OW_NONE for nothing */
    OwGroup *group;                /* the tumors that the cohort's panes are about, or NULL */
    const char *driver;            /* the gene that the cohort view has selected, or NULL; interned */

    Pane *panes[PANE_COUNT];
    ViewId view;
    GSList *trail; /* the way back from the views that are open, the last step first; see views.h */
    Card card;
    PaneId focus, focus_in[VIEW_COUNT];
    PaneId explained; /* by the help */
    bool filled;      /* the focused pane has the whole screen */
    GArray *buttons;
    Rect caret; /* `x` is negative while nothing is being typed */

    struct {
        bool open, filters, missed;
        GString *text;
        size_t origin;
    } search;
    Export export; /* while the prompt asks where to write it */
    GString *message;
    Style message_style;
    gint64 last_key_at;
    bool starting, seeded, changed, quitting, too_small;
};

/* Runs `start`, followed by the name (optional), quoted as needed. */
void screen_order(Screen *screen, OrderKind kind, const char *start, const char *name);
/* The same for an ORDER_COMMAND. */
void screen_run(Screen *screen, const char *start, const char *name);
/* It stays until the next key. */
void screen_say(Screen *screen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* False while keys are coming: costly extras wait for a pause. */
bool screen_is_calm(const Screen *screen);
bool screen_has_network(const Screen *screen);
bool screen_has_cohort(const Screen *screen);
/* At the prompt, or a search. */
bool screen_is_typing(const Screen *screen);
