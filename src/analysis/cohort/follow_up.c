#include "analysis/cohort/follow_up.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "io/text/cells.h"

/* Headings as ow_text_is compares them, the most trusted first. */
static const char OVERALL_TIMES[] = "os months|os days|os time*|os years|overall survival months|"
                                    "overall survival days|overall survival years|overall survival time*|"
                                    "overall survival|survival months|survival days|survival years|"
                                    "survival time*";
static const char DEATH_TIMES[] = "days to death|death days to";
static const char CONTACT_TIMES[] = "days to last follow up|last contact days to|days to last known alive";
static const char PLAIN_TIMES[] = "time to event|futime|time|os";
static const char OVERALL_EVENTS[] = "os status|os event|os ind|overall survival status|os|vital status|"
                                     "survival status|deceased|dead|death";
static const char PLAIN_EVENTS[] = "event|fustat|status";

static const char EVENT_WORDS[] = "dead|deceased|died|death|event|yes|true|recurred*|progressed|progression|"
                                  "relapse|relapsed";
static const char CENSORED_WORDS[] = "alive|living|censored|no|false|disease free|progression free";

/* The GDC and Xena add the table's name, as in demographic.vital_status and vital_status.demographic. */
static bool has_heading(const char *column, const char *heading)
{
    g_autofree char *before = g_strndup(column, strcspn(column, "."));
    const char *after = column + strlen(before);
    if (ow_text_is(before, "demographic|diagnoses"))
        return ow_text_is(after, heading);
    return ow_text_is(ow_text_is(after, "demographic|diagnoses") ? before : column, heading);
}

/* The column with the earliest of the headings. `taken` (optional) is passed over. */
static const char *find_column(const GPtrArray *columns, const char *headings, const char *taken)
{
    g_auto(GStrv) choices = g_strsplit(headings, "|", -1);
    for (char **heading = choices; *heading; heading++)
        for (unsigned i = 0; i < columns->len; i++)
            if (columns->pdata[i] != taken && has_heading(columns->pdata[i], *heading))
                return columns->pdata[i];
    return NULL;
}

/* PFS_STATUS for PFS_MONTHS, or PFI.time for PFI: the same first letters with one of the `endings`. */
static const char *find_partner(const GPtrArray *columns, const char *column, const char *endings)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *c = column; *c; c++)
        if (g_ascii_isalnum(*c))
            g_string_append_c(letters, g_ascii_tolower(*c));
    g_auto(GStrv) stem = g_regex_split_simple("(time|months|days|years|status|event)+$", letters->str, 0, 0);
    if (!stem[0] || !*stem[0])
        return NULL;
    g_auto(GStrv) choices = g_strsplit(endings, "|", -1);
    const char *found = NULL;
    for (char **ending = choices; *ending && !found; ending++) {
        g_autofree char *heading = g_strconcat(stem[0], *ending, NULL);
        found = find_column(columns, heading, column);
    }
    return found;
}

static bool name_column(const OwCohort *cohort, const GPtrArray *columns, const char *name,
                        const char **column, GError **error)
{
    if (!name)
        return true;
    for (unsigned i = 0; i < columns->len; i++)
        if (ow_same_name(columns->pdata[i], name))
            *column = columns->pdata[i];
    return ow_cohort_column(cohort, name, error) != NULL;
}

static void find_overall_time(OwFollowUp *found, const GPtrArray *columns)
{
    found->time_column = find_column(columns, OVERALL_TIMES, found->event_column);
    if (found->time_column)
        return;
    const char *death = find_column(columns, DEATH_TIMES, NULL);
    const char *contact = find_column(columns, CONTACT_TIMES, NULL);
    /* maftools puts the time of death under the last follow-up. Times of death alone would lose the living.
     */
    found->time_column = death && contact ? death : contact;
    found->contact_column = death ? contact : NULL;
    if (!found->time_column)
        found->time_column = find_column(columns, PLAIN_TIMES, found->event_column);
}

static bool is_overall_time(const char *column)
{
    return has_heading(column, OVERALL_TIMES) || has_heading(column, DEATH_TIMES) ||
           has_heading(column, CONTACT_TIMES);
}

/* Fills in the columns that the user did not name. One endpoint's time never gets another's event. */
static bool find_columns(OwFollowUp *found, const GPtrArray *columns, GError **error)
{
    const char *event = found->event_column;
    if (event && !found->time_column)
        found->time_column = find_partner(columns, event, "months|days|time|years");
    if (!found->time_column &&
        (!event || has_heading(event, OVERALL_EVENTS) || has_heading(event, PLAIN_EVENTS)))
        find_overall_time(found, columns);
    const char *time = found->time_column;
    if (!time)
        return ow_fail(error,
                       "no column of survival times, such as OS_MONTHS, OS.time, or days_to_death with "
                       "days_to_last_follow_up; load a clinical table, or give time=COLUMN event=COLUMN");
    if (!event)
        event = find_partner(columns, time, "status|event|");
    if (!event && (is_overall_time(time) || has_heading(time, PLAIN_TIMES)))
        event = find_column(columns, OVERALL_EVENTS, time);
    if (!event && !found->contact_column && (is_overall_time(time) || has_heading(time, PLAIN_TIMES)))
        event = find_column(columns, PLAIN_EVENTS, time);
    if (!event && !found->contact_column)
        return ow_fail(error, "no column says whose %s ended in an event; give event=COLUMN", time);
    found->event_column = event;
    found->overall = event ? has_heading(event, OVERALL_EVENTS) : is_overall_time(time);
    return true;
}

static const char *unit_of(const char *column)
{
    g_autofree char *folded = g_ascii_strup(column, -1);
    if (strstr(folded, "MONTH"))
        return "months";
    if (strstr(folded, "DAY"))
        return "days";
    return strstr(folded, "YEAR") ? "years" : NULL;
}

/* The number in "1" and in "1:DECEASED", or what a word stands for; NAN if it is none of these. */
static double event_code(const char *value)
{
    g_autofree char *start = g_strndup(value, strcspn(value, ":"));
    double code = NAN;
    if (ow_parse_number(start, &code))
        return code;
    if (ow_text_is(value, EVENT_WORDS))
        return 1;
    return ow_text_is(value, CENSORED_WORDS) ? 0 : NAN;
}

/* Per sample 1, 0 or NAN; free with g_free. */
static double *read_events(OwFollowUp *follow_up, const OwCohort *cohort, GError **error)
{
    const char *const *values = ow_cohort_column(cohort, follow_up->event_column, NULL);
    g_autofree double *codes = g_new(double, cohort->sample_count + 1);
    bool has_zero = false;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        codes[sample] = NAN;
        if (!values[sample] || ow_value_is_unknown(values[sample]))
            continue;
        double code = codes[sample] = event_code(values[sample]);
        has_zero |= code == 0;
        follow_up->two_is_event |= code == 2;
        if ((code != 0 && code != 1 && code != 2) || (has_zero && follow_up->two_is_event))
            return ow_fail_null(error,
                                "%s is no column of events: %s has \"%.100s\"; give event=COLUMN with 0 and "
                                "1, or alive and dead",
                                follow_up->event_column, ow_node_name(cohort->data, OW_SAMPLE, sample),
                                values[sample]);
    }
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        codes[sample] -= follow_up->two_is_event;
    return g_steal_pointer(&codes);
}

static bool read_values(OwFollowUp *follow_up, const OwCohort *cohort, GError **error)
{
    g_autofree double *contacts = NULL;
    g_autofree double *events = NULL;
    double *times = follow_up->times = ow_cohort_numbers(cohort, follow_up->time_column, error);
    if (!times)
        return false;
    if (follow_up->contact_column) {
        contacts = ow_cohort_numbers(cohort, follow_up->contact_column, error);
        if (!contacts)
            return false;
    }
    if (follow_up->event_column) {
        events = read_events(follow_up, cohort, error);
        if (!events)
            return false;
    }
    follow_up->events = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        double event = events ? events[sample] : !isnan(times[sample]);
        follow_up->events[sample] = event == 1;
        if (isnan(event))
            times[sample] = NAN;
        else if (contacts && event == 0)
            times[sample] = contacts[sample];
    }
    return true;
}

bool ow_follow_up_read(OwFollowUp *follow_up, const OwCohort *cohort, const char *time, const char *event,
                       GError **error)
{
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    g_auto(GStrv) times =
        g_strsplit(time ? time : "", ",", time && ow_cohort_column(cohort, time, NULL) ? 1 : 2);
    if (!name_column(cohort, columns, times[0], &follow_up->time_column, error) ||
        !name_column(cohort, columns, times[0] ? times[1] : NULL, &follow_up->contact_column, error) ||
        !name_column(cohort, columns, event, &follow_up->event_column, error) ||
        !find_columns(follow_up, columns, error))
        return false;
    follow_up->unit = unit_of(follow_up->time_column);
    return read_values(follow_up, cohort, error);
}

void ow_follow_up_clear(OwFollowUp *follow_up)
{
    g_clear_pointer(&follow_up->times, g_free);
    g_clear_pointer(&follow_up->events, g_free);
}

bool ow_cohort_has_survival(const OwCohort *cohort)
{
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    return find_columns(&(OwFollowUp){0}, columns, NULL);
}
