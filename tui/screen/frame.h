/* One frame: the top line, the panes, the status line and the key bar. */
#pragma once

#include "tui/screen/core/explorer.h"

void screen_draw(Screen *screen);
/* Sends what was drawn to the terminal. */
void screen_show(const Screen *screen);
