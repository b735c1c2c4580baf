/* Enter: from a row of any table to the card of what it stands for. */
#pragma once

#include "tui/screen/core/explorer.h"

/* To the gene or the patient that the row is about; failing that, to the row itself and its genes. */
void follow_row(Screen *screen, const char *title, OwTable *table, size_t row);
/* Picks the row's genes, or its tumor. */
void seed_with_row(Screen *screen, const OwTable *table, size_t row);
/* Shows the tumors of the screen's group, which there must be, that also meet the condition. */
void narrow_group(Screen *screen, const OwCondition *condition, OrderKind kind);
/* Narrows it to the carriers of the row's genes. */
void group_by_row(Screen *screen, const OwTable *table, size_t row);
/* The cell of a text column; NULL if there is no such column or the cell is empty. */
const char *text_of_cell(const OwTable *table, size_t row, const char *column);
