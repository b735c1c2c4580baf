/* Each sample's time and event, from the clinical columns that portals and tools usually write. */
#pragma once

#include "data/cohort/cohort.h"

/* The dataset owns the names. */
typedef struct {
    const char *time_column;
    const char *contact_column; /* if not NULL, the time of those without an event */
    const char *event_column;   /* NULL if having a time of death is the event */
    const char *unit;           /* "days", "months" or "years"; NULL if the column does not say */
    bool overall;               /* the columns are those of overall survival */
    bool two_is_event;          /* the events are coded 1 and 2, as R allows */
    double *times;              /* per sample; NAN unless both time and event are known */
    bool *events;
} OwFollowUp;

/* `time` and `event` name columns, and either may be NULL. `time` may be two columns with a comma between:
 * the time of the event, and that of the last contact. */
bool ow_follow_up_read(OwFollowUp *follow_up, const OwCohort *cohort, const char *time, const char *event,
                       GError **error);
void ow_follow_up_clear(OwFollowUp *follow_up);

/* Whether ow_follow_up_read would find overall survival by itself. */
bool ow_cohort_has_survival(const OwCohort *cohort);
