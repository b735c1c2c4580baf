/* COLUMN=VALUE, COLUMN!=VALUE, COLUMN<NUMBER and their like, as groups, `load where=` and filters write them.
 */
#pragma once

#include "base/error.h"

typedef struct {
    char *column, *value; /* without the spaces around them; either may be empty */
    /* The outcomes that meet it. Both `below` and `above` are set for != */
    bool below, equal, above;
    double bound; /* the value as a number, or NAN */
} OwCriterion;

/* False, and nothing is set, unless the text has one of the signs = != < <= > >= */
bool ow_criterion_parse(const char *text, OwCriterion *criterion);
void ow_criterion_clear(OwCriterion *criterion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwCriterion, ow_criterion_clear)

/* Whether it needs numbers: = and != can also compare words. */
static inline bool ow_criterion_orders(const OwCriterion *criterion)
{
    return criterion->below != criterion->above;
}

/* NAN meets no criterion. */
static inline bool ow_criterion_holds(const OwCriterion *criterion, double number)
{
    return (criterion->below && number < criterion->bound) ||
           (criterion->equal && number == criterion->bound) ||
           (criterion->above && number > criterion->bound);
}
