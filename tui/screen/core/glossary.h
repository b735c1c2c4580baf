/* The words on the screen, each with a plain sentence. */
#pragma once

#include "tui/screen/core/pane.h"

enum { TERM_MARGIN = 20 };

/* As prose. `value` is optional. With no `meaning`, it is the glossary's, if that has one. */
void glossary_add(Pane *help, const char *term, const char *value, const char *meaning);
/* Each column of a table, with its value in one row. */
void glossary_add_row(Pane *help, const OwTable *table, size_t row);
/* NULL if the glossary lacks the term. */
const char *glossary_meaning(const char *term);
