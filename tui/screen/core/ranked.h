/* The ranking comes first: the other panes follow the state that it was made from, once it is there. */
#pragma once

#include "tui/screen/core/explorer.h"

void ranked_start(Screen *screen);
void ranked_update(Screen *screen);
void ranked_set(Ranked *ranked, const Ranked *from);
/* Moves mean something after a slider or an added seed, but not from one tumor to the next. */
bool ranked_are_comparable(const OwState *earlier, const OwState *now);
void ranked_note_change(Screen *screen, const OwState *before, bool slides);
/* What ranks, shares and AUCs are compared with: the pin, or else the state before the last change; or NULL.
 */
const Ranked *ranked_reference(const Screen *screen);
/* Such as "α=0.3 γ=0.6". There must be one. */
char *ranked_describe_reference(const Screen *screen);
/* NULL if nothing is selected. */
const char *selected_name(const Screen *screen);
void toggle_seed(Screen *screen, const char *name, bool is_seed);
void toggle_selected_seed(Screen *screen);
