/* The panes that show one table and keep it current, a row for each. */
#pragma once

#include "data/cohort/group.h"
#include "tui/screen/core/explorer.h"

typedef enum {
    OF_NOTHING,
    OF_SELECTION, /* in the ranking */
    OF_DRIVER,    /* that the cohort view has selected */
    OF_TUMOR,     /* that is picked */
    OF_GROUPING,  /* that survival is compared by */
    OF_CARD,
} Subject;

typedef struct {
    const char *title, *subtitle, *about;
    /* The subject's name, and with `of_group` the group, are appended. With no command, `perform` is one of
     * card_tables.h. */
    const char *command;
    WorkFunction perform; /* NULL for the command's table as it is */
    Subject subject;
    bool of_group;
    Inputs inputs;
    Priority priority;
    bool quick;          /* see QuestionKind.finishes */
    bool of_facts;       /* its two columns are a fact's name and its value */
    bool loud;           /* its notes show without the focus too */
    const char *leading; /* see TablePane */
    double level;
} Live;

extern const Live lives[PANE_COUNT];

/* `subtype patients`, by the clinical column of that name; no rows if it has no value for the group. */
OwTable *subtypes_in_column(const OwDataset *data, const OwGroup *group);
