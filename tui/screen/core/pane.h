/* A pane is a small table of operations. Frames, scrolling, search and the mouse are written once, here. */
#pragma once

#include "shell/key_bindings.h"
#include "tui/screen/core/question.h"
#include "tui/screen/core/row_filter.h"
#include "tui/screen/core/runner.h"
#include "tui/screen/core/terminal.h"
#include "tui/screen/widgets/draw.h"

/* In the order of drawing: a pane that sets the selection comes before those that follow it. */
typedef enum {
    PANE_SEEDS,
    PANE_RANKING,
    PANE_WHY,
    PANE_SUBNETWORK,
    PANE_EVALUATION,
    PANE_PARAMETERS,

    PANE_TUMOR,
    PANE_DRIVERS,
    PANE_ONCOPLOT,
    PANE_VARIANTS,
    PANE_PAIRS,

    PANE_SUBNETWORKS,
    PANE_PATHWAYS,
    PANE_ENRICHMENT,
    PANE_MODULES,

    PANE_SUBTYPES,
    PANE_GROUPINGS,
    PANE_SURVIVAL,

    PANE_LAYERS,
    PANE_READINESS,
    PANE_SKIPPED,
    PANE_LOAD_REPORT,

    PANE_OUTPUT,
    PANE_MODELS,
    PANE_COMPARISON,
    PANE_FILES,
    PANE_COLUMNS,
    PANE_HELP,

    PANE_GENE,
    FIRST_CARD_PANE = PANE_GENE,
    PANE_GENE_WHY,
    PANE_NEIGHBORHOOD,
    PANE_NEIGHBORS,
    PANE_GENE_VARIANTS,
    PANE_CARRIERS,
    PANE_GENE_SETS,
    PANE_PATIENT,
    PANE_ALTERATIONS,
    PANE_ROW_GENES,
    PANE_ROW,
    PANE_COUNT,
} PaneId;

typedef struct Screen Screen;
typedef struct Pane Pane;

/* All but `draw` are optional. */
typedef struct {
    OwKeyScope scope;
    bool draws_cursor; /* its rows have colors that a bar across them would hide */
    /* Also asks its questions, and sets the title and the count of rows. */
    void (*draw)(Pane *pane, Rect inside);
    /* For a search; see match_text. */
    Match (*match)(Pane *pane, size_t row, const char *folded);
    void (*moved)(Pane *pane);
    void (*filtered)(Pane *pane);
    /* For all keys but those that move the cursor. */
    void (*act)(Pane *pane, OwAction action);
    void (*click)(Pane *pane, unsigned button); /* see pane_add_button */
    /* False leaves the event to the usual handling. */
    bool (*point)(Pane *pane, const Event *event);
    Export (*export)(Pane *pane);
    /* Adds what is under the cursor to the help; see glossary_add. */
    void (*explain)(Pane *pane, Pane *help);
    /* Before each frame, even while the pane is hidden. */
    void (*update)(Pane *pane);
} PaneOps;

/* The first member of each kind of pane. Panes last as long as the program. */
struct Pane {
    const PaneOps *ops;
    Screen *screen;
    PaneId id;
    Rect area; /* with its frame; empty while it is hidden */
    Rect list; /* where the rows were drawn */
    size_t count, cursor, top;
    bool scrolls_only;    /* it has no cursor: `cursor` is its top row */
    char *filter;         /* as typed; NULL for none */
    char *filter_problem; /* or NULL */
    const char *about;    /* a sentence or two for the help */
    GString *title, *subtitle, *footer;
    Question *question;      /* the main one, if it has one */
    GArray *lines;           /* of prose */
    const Question *pending; /* while this is not settled, the frame says so */
    bool stays_lit;          /* it grays what is out of date by itself */
};

/* Puts it among the screen's panes. */
void *pane_new(Screen *screen, PaneId id, size_t size, const PaneOps *ops, const char *title,
               const char *about);

void pane_draw(Pane *pane);
/* Scrolls to the cursor, and draws the rows that are in sight. */
void pane_draw_rows(Pane *pane, Rect area, void (*draw_row)(Pane *pane, size_t row, Rect line));
/* Draws an error, or progress while there is nothing else to show. False if there is a value to draw. */
bool pane_draw_wait(Pane *pane, const Question *question, Rect area);
/* For this frame. */
void pane_add_button(Pane *pane, Rect area, unsigned index);
/* For a pane whose filter has left it no rows. */
void pane_draw_no_match(const Pane *pane, Rect area);

/* Prose is written anew for each frame: a term in the margin, and text that wraps beside it. */
void prose_begin(Pane *pane, Rect area);
void prose_add(Pane *pane, Style term_style, const char *term, int margin, Style style, const char *text);
void prose_draw(Pane *pane);
Match prose_match(Pane *pane, size_t row, const char *folded);

bool pane_has_focus(const Pane *pane);
void pane_act(Pane *pane, OwAction action);
void pane_point(Pane *pane, const Event *event);
void pane_move_to(Pane *pane, size_t row);
void pane_set_filter(Pane *pane, const char *text);
/* Sets the filter that leaves only new candidates, by the columns that this table has; or lifts it. */
void pane_keep_new(Pane *pane, const OwTable *table);
/* Goes to the next match from row `from` on, round the end; with `direction` 0, to the best one. */
bool pane_search(Pane *pane, const char *text, size_t from, int direction);
