/* Which panes each view has, and where they go at each size of the terminal. */
#pragma once

#include "tui/screen/core/explorer.h"

enum { MOST_PANES = 8 };

const char *view_name(ViewId view);
/* Those that the loaded data give something to show, in the order of Tab. Returns how many; at least one. */
unsigned view_panes(const Screen *screen, ViewId view, PaneId panes[MOST_PANES]);
/* Whether the list of seeds has one row, such as the one group of a MAF, and so is worth little room. */
bool view_has_one_seed(const Screen *screen);
void view_lay_out(Screen *screen, Rect area);
