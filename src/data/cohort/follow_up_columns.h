/* The clinical columns that tell of overall survival: their headings, their words, and which of two values is
 * the later news. Reading a table, joining several and `survival` all go by these. */
#pragma once

#include "base/error.h"

/* Headings as ow_heading_is compares them, the most trusted first. */
#define OW_OVERALL_TIMES                                                                                     \
    "os month*|os mo|os days|os time*|os years|os yrs|overall survival months|overall survival days|"        \
    "overall survival years|overall survival time*|survival months|survival days|survival years|"            \
    "survival time*|donor survival time"
#define OW_DEATH_TIMES "days to death|death days to"
#define OW_CONTACT_TIMES                                                                                     \
    "days to last follow up|last contact days to|days to last known alive|days to follow up|"                \
    "donor interval of last followup"
#define OW_OVERALL_EVENTS                                                                                    \
    "os status|os event|os ind|overall survival status|os|vital status|patients vital status|"               \
    "donor vital status|survival status|deceased|dead|death"

/* Stands for a patient's values that contradict each other. The brackets make it count as unknown. */
#define OW_SEVERAL_VALUES "[Several values]"

typedef enum { OW_OTHER_COLUMN, OW_TIME_COLUMN, OW_DEATH_TIME_COLUMN, OW_EVENT_COLUMN } OwColumnRole;

/* As ow_text_is, but for the name of a table that the GDC and Xena add, as in demographic.vital_status and
 * vital_status.demographic, and for a key in brackets, as in "Death (Y/N)" and "Status (1=dead)". */
bool ow_heading_is(const char *column, const char *headings);
OwColumnRole ow_column_role(const char *column);

/* 1 for words such as Deceased and 1:Recurred, 0 for Living and its like, and NAN for any other value. */
double ow_event_of_words(const char *value);
/* The number in a cell, with yes and true as 1; NAN if it has none. Only a heading tells what it means. */
double ow_event_code(const char *value);

/* Which of a patient's two values counts: a known one, the longer follow-up, the death. NULL if they
 * contradict each other. */
const char *ow_later_value(OwColumnRole role, const char *first, const char *second);
