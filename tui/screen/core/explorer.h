/* What the panes share. All of it belongs to the input thread. */
#pragma once

#include "analysis/subnet/merged_graph.h"
#include "tui/screen/core/pane.h"
#include "tui/screen/core/runner.h"

/* In the order of drawing: a pane that sets the selection comes before those that follow it. */
typedef enum {
    PANE_SEEDS,
    PANE_RANKING,
    PANE_DRIVERS,
    PANE_RARE,
    PANE_WHY,
    PANE_SUBNETWORK,
    PANE_EVALUATION,
    PANE_PARAMETERS,
    PANE_ENRICHMENT,
    PANE_MODULES,
    PANE_WHY_DRIVER,
    PANE_PATHWAYS,
    PANE_MODELS,
    PANE_COMPARISON,
    PANE_LAYERS,
    PANE_READINESS,
    PANE_LOAD_REPORT,
    PANE_OUTPUT,
    PANE_HELP,
    PANE_COUNT,
} PaneId;

typedef enum {
    VIEW_EXPLORE,
    VIEW_GENE_SETS,
    VIEW_DRIVERS,
    VIEW_MODELS,
    VIEW_DATA,
    VIEW_OUTPUT,
    VIEW_HELP,
    VIEW_COUNT,
} ViewId;

/* A ranking with the state that gave it; both are NULL for none. */
typedef struct {
    OwState *state;
    OwRanking *ranking;
} Ranked;

/* A part of the screen that acts as a key when it is clicked. */
typedef struct {
    Rect area;
    char key[16];
} Button;

struct Screen {
    OwWorkspace *workspace;
    OwState *state;
    Runner *runner;
    Questions *questions;
    Question *ranking, *evaluation;
    Ranked shown, earlier, pinned;
    unsigned layer;        /* that the ranking and the subnetwork show */
    OwMergedNode selected; /* in the data of `shown`; `node` is OW_NONE for nothing */

    Pane *panes[PANE_COUNT];
    ViewId view, earlier_view;
    PaneId focus, focus_in[VIEW_COUNT];
    bool filled; /* the focused pane has the whole screen */
    GArray *buttons;
    Rect caret; /* `x` is negative while nothing is being typed */

    struct {
        bool open, filters, missed;
        GString *text;
        size_t origin;
    } search;
    GString *message;
    Style message_style;
    gint64 last_key_at;
    bool starting, seeded, quitting, too_small;
};

void screen_run(Screen *screen, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Runs `start` followed by the name, quoted as needed. */
void screen_run_on(Screen *screen, const char *start, const char *name);
/* It stays until the next key. */
void screen_say(Screen *screen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* False while keys are coming: costly extras wait for a pause. */
bool screen_is_calm(const Screen *screen);
/* At the prompt, or a search. */
bool screen_is_typing(const Screen *screen);
