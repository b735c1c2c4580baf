/* A pane is a small table of operations. Frames, scrolling, search and the mouse are written once, here. */
#pragma once

#include "shell/key_bindings.h"
#include "tui/screen/core/question.h"
#include "tui/screen/core/row_filter.h"
#include "tui/screen/core/runner.h"
#include "tui/screen/core/terminal.h"
#include "tui/screen/widgets/draw.h"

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
    /* False leaves the event to the usual handling. */
    bool (*point)(Pane *pane, const Event *event);
    Export (*export)(Pane *pane);
    /* What is under the cursor, as rows of glossary_table. */
    void (*explain)(Pane *pane, OwTable *terms);
    /* Before each frame, even while the pane is hidden. */
    void (*update)(Pane *pane);
} PaneOps;

/* The first member of each kind of pane. Panes last as long as the program. */
struct Pane {
    const PaneOps *ops;
    Screen *screen;
    Rect area; /* with its frame; empty while it is hidden */
    Rect list; /* where the rows were drawn */
    size_t count, cursor, top;
    bool scrolls_only;    /* it has no cursor: `cursor` is its top row */
    char *filter;         /* as typed; NULL for none */
    char *filter_problem; /* or NULL */
    const char *about;    /* a sentence or two for the help */
    GString *title, *subtitle, *footer;
    Question *question;      /* the main one, if it has one */
    const Question *pending; /* while this is not settled, the frame says so */
    bool stays_lit;          /* it grays what is out of date by itself */
};

void *pane_new(size_t size, const PaneOps *ops, Screen *screen, const char *title, const char *about);

void pane_draw(Pane *pane);
/* Scrolls to the cursor, and draws the rows that are in sight. */
void pane_draw_rows(Pane *pane, Rect area, void (*draw_row)(Pane *pane, size_t row, Rect line));
/* Draws an error, or progress while there is nothing else to show. False if there is a value to draw. */
bool pane_draw_wait(Pane *pane, const Question *question, Rect area);
/* For a pane whose filter has left it no rows. */
void pane_draw_no_match(const Pane *pane, Rect area);
bool pane_has_focus(const Pane *pane);

void pane_act(Pane *pane, OwAction action);
void pane_point(Pane *pane, const Event *event);
void pane_move_to(Pane *pane, size_t row);
void pane_set_filter(Pane *pane, const char *text);
/* Sets the filter that leaves only new candidates, by the columns that this table has; or lifts it. */
void pane_keep_new(Pane *pane, const OwTable *table);
/* Goes to the next match from row `from` on, round the end; with `direction` 0, to the best one. */
bool pane_search(Pane *pane, const char *text, size_t from, int direction);
