/* Kaplan-Meier curves in braille. */
#pragma once

#include "base/table.h"
#include "tui/screen/widgets/draw.h"

/* `times` is the table of `survival rows=times`. */
void survival_chart(Rect area, const OwTable *times);
