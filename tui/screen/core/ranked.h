/* The ranking comes first: the other panes follow the state that it was made from, once it is there. */
#pragma once

#include "tui/screen/core/explorer.h"

void ranked_start(Screen *screen);
void ranked_update(Screen *screen);
void ranked_set(Ranked *ranked, const Ranked *from);
/* NULL if nothing is selected. */
const char *selected_name(const Screen *screen);
/* Such as " layer=mirna"; empty for the genes. */
char *layer_option(const Screen *screen, unsigned layer);
void toggle_seed(Screen *screen, const char *name, bool is_seed);
void toggle_selected_seed(Screen *screen);
