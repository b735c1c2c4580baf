/* A pane is a small table of operations. Frames, scrolling, search and the mouse are written once, here. */
#pragma once

#include "tui/screen/core/keys.h"
#include "tui/screen/core/question.h"
#include "tui/screen/core/terminal.h"
#include "tui/screen/widgets/draw.h"

typedef struct Screen Screen;
typedef struct Pane Pane;

/* All but `draw` are optional. */
typedef struct {
    OwKeyScope scope;
    /* Also asks its questions, and sets the title and the count of rows. */
    void (*draw)(Pane *pane, Rect inside);
    /* What a search looks at; free with g_free. */
    char *(*row_text)(Pane *pane, size_t row);
    void (*moved)(Pane *pane);
    void (*filtered)(Pane *pane);
    /* These two return false to leave the event to the usual handling. */
    bool (*act)(Pane *pane, OwAction action);
    bool (*point)(Pane *pane, const Event *event);
    /* The command that writes what it shows to a file; free with g_free. */
    char *(*write_command)(Pane *pane);
    void (*clear)(Pane *pane);
    /* Before each frame, even while the pane is hidden. */
    void (*update)(Pane *pane);
} PaneOps;

/* The first member of each kind of pane. */
struct Pane {
    const PaneOps *ops;
    Screen *screen;
    Rect area; /* with its frame; empty while it is hidden */
    Rect list; /* where the rows were drawn */
    size_t count, cursor, top;
    bool scrolls_only; /* it has no cursor: `cursor` is its top row */
    char *filter;      /* as typed; NULL for none */
    GString *title, *subtitle, *footer;
    const Question *pending; /* while this is not settled, the frame says so */
};

void *pane_new(size_t size, const PaneOps *ops, Screen *screen, const char *title);
void pane_free(Pane *pane);

void pane_draw(Pane *pane);
/* Scrolls to the cursor, and draws the rows that are in sight. */
void pane_draw_rows(Pane *pane, Rect area, void (*draw_row)(Pane *pane, size_t row, Rect line));
/* Draws an error, or progress while there is nothing else to show. False if there is a value to draw. */
bool pane_draw_wait(Pane *pane, const Question *question, Rect area);
bool pane_has_focus(const Pane *pane);

bool pane_act(Pane *pane, OwAction action);
void pane_point(Pane *pane, const Event *event);
void pane_move_to(Pane *pane, size_t row);
void pane_set_filter(Pane *pane, const char *text);
/* Goes to the next match from row `from` on, round the end; with `direction` 0, to the best one. */
bool pane_search(Pane *pane, const char *text, size_t from, int direction);

typedef enum { MATCH_WHOLE, MATCH_START, MATCH_INSIDE, MATCH_NONE } Match;

/* In any letter case. `folded` is from ow_fold. */
Match match_text(const char *text, const char *folded);
