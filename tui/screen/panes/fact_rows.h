/* A table of two columns, a fact's name and its value, drawn with the values wrapped. */
#pragma once

#include "tui/screen/core/pane.h"

void facts_draw(Pane *pane, const OwTable *facts, Rect inside);
void facts_explain(const OwTable *facts, OwTable *terms);
