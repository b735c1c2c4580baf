/* The views: which panes each has and where they go, and the way from one to another. A view that opens over
 * another leaves a step on the trail, and Esc takes it back. */
#pragma once

#include "tui/screen/core/explorer.h"

enum { MOST_PANES = 8 };

const char *view_name(ViewId view);
/* The present view's panes that have something to show, in the order of Tab. Returns how many; at least 1. */
unsigned view_panes(const Screen *screen, PaneId panes[MOST_PANES]);
void view_lay_out(Screen *screen, Rect area);

/* Such as "Explore › EGFR › TCGA-05-4382". */
char *trail_text(const Screen *screen);

void view_show(Screen *screen, ViewId view);
/* Takes over what the card holds. */
void view_open_card(Screen *screen, ViewId view, Card card);
/* The card of a gene or another node; for OW_SAMPLE, that of a patient. */
void view_open_node(Screen *screen, unsigned layer, const char *name);
/* False if no view is open over another. */
bool view_back(Screen *screen);
/* The view that has the most to say of the loaded data. */
ViewId view_home(const Screen *screen);

void view_focus(Screen *screen, PaneId pane);
/* With a direction of 0, the focus moves only if its pane is no longer part of the view. */
void view_cycle_focus(Screen *screen, int direction);
/* To the view's main result. */
void view_leave_seeds(Screen *screen);
