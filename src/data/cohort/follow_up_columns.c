#include "data/cohort/follow_up_columns.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "data/cohort/cohort.h"

static const char TABLES[] = "cases|demographic|diagnoses|follow ups";
static const char EVENT_WORDS[] = "dead*|deceased*|died*|death|dod|expired|event|recurred*|recurrence|"
                                  "progressed|progression|relapse|relapsed";
static const char CENSORED_WORDS[] = "alive*|living|ned|awd|censored|disease free|progression free|no event|"
                                     "not recurred|no recurrence|not progressed|no progression|no relapse|"
                                     "lost to follow up";

bool ow_heading_is(const char *column, const char *headings)
{
    const char *key = strchr(column, '(');
    g_autofree char *before = g_strndup(column, strcspn(column, key && strpbrk(key, "=/") ? "(" : "."));
    const char *after = column + strlen(before);
    if (*after == '(')
        return ow_text_is(before, headings);
    if (*after && ow_text_is(before, TABLES))
        return ow_text_is(after, headings);
    return ow_text_is(ow_text_is(after, TABLES) ? before : column, headings);
}

OwColumnRole ow_column_role(const char *column)
{
    if (ow_heading_is(column, OW_DEATH_TIMES))
        return OW_DEATH_TIME_COLUMN;
    if (ow_heading_is(column, OW_OVERALL_TIMES "|" OW_CONTACT_TIMES))
        return OW_TIME_COLUMN;
    return ow_heading_is(column, OW_OVERALL_EVENTS) ? OW_EVENT_COLUMN : OW_OTHER_COLUMN;
}

double ow_event_of_words(const char *value)
{
    /* cBioPortal numbers its words, as in 0:DEAD TUMOR FREE, 1 for the event. Others copy only the form. */
    if ((value[0] == '0' || value[0] == '1') && value[1] == ':')
        return ow_text_is(value + 2, "deceased|dead") ||
               (value[0] == '1' && !ow_text_is(value + 2, "living|alive"));
    if (ow_text_is(value, CENSORED_WORDS))
        return 0;
    return ow_text_is(value, EVENT_WORDS) ? 1 : NAN;
}

double ow_event_code(const char *value)
{
    double code = NAN;
    if (ow_parse_number(value, &code))
        return code;
    if (ow_text_is(value, "yes|y|true"))
        return 1;
    return ow_text_is(value, "no|n|false") ? 0 : NAN;
}

static double lateness(OwColumnRole role, const char *value)
{
    double words = role == OW_EVENT_COLUMN ? ow_event_of_words(value) : NAN;
    return isnan(words) ? ow_event_code(value) : words;
}

const char *ow_later_value(OwColumnRole role, const char *first, const char *second)
{
    const char *earlier_in_alphabet = strcmp(first, second) <= 0 ? first : second;
    if (g_ascii_strcasecmp(first, second) == 0)
        return earlier_in_alphabet;
    bool first_is_unknown = ow_value_is_unknown(first);
    if (first_is_unknown != ow_value_is_unknown(second))
        return first_is_unknown ? second : first;
    double lead = lateness(role, first) - lateness(role, second);
    if (first_is_unknown || lead == 0)
        return earlier_in_alphabet;
    if (isnan(lead) || (role != OW_TIME_COLUMN && role != OW_EVENT_COLUMN))
        return NULL;
    return lead > 0 ? first : second;
}
