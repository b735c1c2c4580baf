/* The words on the screen, each with a plain sentence. */
#pragma once

#include "base/table.h"

enum { TERM, TERM_VALUE, TERM_MEANING }; /* the columns of a table of terms */

OwTable *glossary_table(void);
/* `value` is optional. With no `meaning`, it is the glossary's, if that has one. */
void glossary_add(OwTable *terms, const char *term, const char *value, const char *meaning);
/* Each column of a table, with its value in one row. */
void glossary_add_row(OwTable *terms, const OwTable *table, size_t row);
/* NULL if the glossary lacks the term. */
const char *glossary_meaning(const char *term);
