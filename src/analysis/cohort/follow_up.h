/* Each sample's time and event, from the clinical columns that portals and tools usually write. */
#pragma once

#include "data/cohort/cohort.h"

enum { OW_MOST_CONTACT_COLUMNS = 4 };

/* The dataset owns the names of the columns. */
typedef struct {
    const char *time_column;
    /* Up to NULL. If there are any, the latest of them is the time of those without an event. */
    const char *contact_columns[OW_MOST_CONTACT_COLUMNS + 1];
    const char *event_column; /* NULL if having a time of death is the event */
    char *event_values;       /* those of that column that were taken for the event, as a list */
    const char *unit;         /* "days", "months" or "years"; NULL if the column does not say */
    bool overall;             /* the columns are those of overall survival */
    double *times;            /* per sample; NAN unless both time and event are known */
    bool *events;
    /* Samples that are called alive, but have a day of death; and the name of one. */
    uint32_t alive_with_death;
    const char *example;
} OwFollowUp;

/* `time` and `event` name columns, and each may be NULL. `time` may be two columns with a comma between:
 * the time of the event, and that of the last contact. `event` may be COLUMN=VALUE,... to say which values
 * are the event. */
bool ow_follow_up_read(OwFollowUp *follow_up, const OwCohort *cohort, const char *time, const char *event,
                       GError **error);
void ow_follow_up_clear(OwFollowUp *follow_up);

/* Whether ow_follow_up_read would find overall survival by itself. */
bool ow_cohort_has_survival(const OwCohort *cohort);

/* The columns with one of these headings (see ow_heading_is), in their order. The names are the dataset's. */
GPtrArray *ow_columns_headed(const OwCohort *cohort, const char *headings);
