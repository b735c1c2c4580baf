/* Which columns of a list of genes hold the names, the scores, and a test's p and q. */
#pragma once

#include "io/text/sheet.h"

/* Places in a row, or OW_ABSENT. */
typedef struct {
    size_t p, q, score;
} OwTestColumns;

typedef struct {
    size_t name;
    size_t direction; /* "up" or "down", as `seeds` writes it; or OW_ABSENT */
    /* A screen tests each gene for depletion and for enrichment; other tables have one test. */
    OwTestColumns tests[2];
    bool two_sided;
    bool weighs_by_score; /* even if there is a p or a q */
    bool unlabelled;      /* no heading tells what the scores are */
} OwScoreColumns;

static inline bool ow_has_test(const OwTestColumns *test)
{
    return test->p != OW_ABSENT || test->q != OW_ABSENT;
}

static inline bool ow_has_values(const OwTestColumns *test)
{
    return ow_has_test(test) || test->score != OW_ABSENT;
}

/* The column of a q, or else of a p, under any heading that says so; or OW_ABSENT. */
size_t ow_find_significance(const OwRow *header);
/* Sets the sheet's header, if it has one. False if the sheet is no list of genes. */
bool ow_find_score_columns(OwSheet *sheet, OwScoreColumns *columns);
/* Follows the user's `column`, or with NULL chooses among the tests of a screen. */
bool ow_choose_score_columns(const OwSheet *sheet, const char *column, OwScoreColumns *columns,
                             GError **error);
/* Such as "names from gene, weights from logFC". `header` is optional. */
char *ow_describe_score_columns(const OwRow *header, const OwScoreColumns *columns);
