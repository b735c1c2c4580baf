/* Going from view to view. A view that opens over another leaves a step on the trail, and Esc takes it back.
 */
#pragma once

#include "tui/screen/core/view_layout.h"

GPtrArray *trail_new(void);
/* Such as "Explore › EGFR › TCGA-05-4382". */
char *trail_text(const Screen *screen);
void card_clear(Card *card);

void view_show(Screen *screen, ViewId view);
/* Takes over what the card holds. */
void view_open_card(Screen *screen, ViewId view, Card card);
/* False if no view is open over another. */
bool view_back(Screen *screen);
/* The view that has the most to say of the loaded data. */
ViewId view_home(const Screen *screen);

void view_focus(Screen *screen, PaneId pane);
void view_cycle_focus(Screen *screen, int direction);
/* To the view's main result. */
void view_leave_seeds(Screen *screen);
/* Moves the focus on if its pane is no longer part of the view. */
void view_check_focus(Screen *screen);
