/* The views: which panes each one has, and where they go at each size of the terminal. */
#pragma once

#include "tui/screen/core/explorer.h"

const char *view_name(ViewId view);
void view_show(Screen *screen, ViewId view);
void view_focus(Screen *screen, PaneId pane);
void view_cycle_focus(Screen *screen, int direction);
void view_lay_out(Screen *screen, Rect area);
