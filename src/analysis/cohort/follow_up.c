#include "analysis/cohort/follow_up.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "data/cohort/follow_up_columns.h"

enum { MOST_VALUES_SHOWN = 4 };
/* A few patients whose rows contradict each other are slips; more mean that the table mixes endpoints. */
static const double MOST_CONTRADICTED = 0.1;
/* Longer than a life, even in seconds. */
static const double LONGEST_TIME = 1e10;

/* These do not say which endpoint they are. AVAL and CNSR are CDISC's. */
#define PLAIN_TIMES                                                                                          \
    "overall survival|time to event|futime|time|aval|os|follow up months|follow up days|"                    \
    "follow up years|follow up time*"
#define PLAIN_EVENTS "event|fustat|status|cnsr"
/* Under these headings, 0 is the event. */
static const char INVERTED_EVENTS[] = "cnsr$|^(is.?)?alive$|^living$|^survived$";
/* A heading's key to its numbers, as in "1=dead" and "dead=1". */
static const char EVENT_KEY[] = "(?|(\\d) ?[=:] ?(?:dead|death|deceased|died|event)(?!.?free)|"
                                "(?<!no.|not.|non.)(?:dead|death|deceased|died|event) ?= ?(\\d))";
/* Under these, tables differ: METABRIC's overall_survival and SEER's vital status are 1 for the living. */
static const char UNCLEAR_EVENTS[] =
    "=|cens|vital|alive|living|^survival.?status$|^(?!.*(status|event)).*(surviv|free)";
/* Whether these are events depends on the endpoint. */
static const char OVERALL_ONLY_WORDS[] =
    "dead of other*|died of other*|dead tumor free|dead without*|alive with*|awd";

GPtrArray *ow_columns_headed(const OwCohort *cohort, const char *headings)
{
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    GPtrArray *found = g_ptr_array_new();
    g_auto(GStrv) choices = g_strsplit(headings, "|", -1);
    for (char **heading = choices; *heading; heading++)
        for (unsigned i = 0; i < columns->len; i++)
            if (ow_heading_is(columns->pdata[i], *heading) &&
                !g_ptr_array_find(found, columns->pdata[i], NULL))
                g_ptr_array_add(found, columns->pdata[i]);
    return found;
}

/* The column with the earliest of the headings. `taken` (optional) is passed over. */
static const char *find_column(const OwCohort *cohort, const char *headings, const char *taken)
{
    g_autoptr(GPtrArray) found = ow_columns_headed(cohort, headings);
    g_ptr_array_remove(found, (void *)taken);
    return found->len > 0 ? found->pdata[0] : NULL;
}

/* PFS_STATUS for PFS_MONTHS, or PFI.time for PFI: the same first letters with one of the `endings`. */
static char *partner_headings(const char *column, const char *endings)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *c = column; *c; c++)
        if (g_ascii_isalnum(*c))
            g_string_append_c(letters, g_ascii_tolower(*c));
    g_auto(GStrv) stem =
        g_regex_split_simple("(time|months|days|years|status|event|cnsr)+$", letters->str, 0, 0);
    GString *headings = g_string_new(NULL);
    g_auto(GStrv) choices = g_strsplit(endings, "|", -1);
    for (char **ending = choices; *ending && stem[0] && *stem[0]; ending++)
        g_string_append_printf(headings, "%s%s%s", headings->len ? "|" : "", stem[0], *ending);
    return g_string_free(headings, false);
}

static bool name_column(const OwCohort *cohort, const char *name, const char **column, GError **error)
{
    if (!name)
        return true;
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    for (unsigned i = 0; i < columns->len; i++)
        if (ow_same_name(columns->pdata[i], name))
            *column = columns->pdata[i];
    return ow_cohort_column(cohort, name, error) != NULL;
}

static void find_overall_time(OwFollowUp *found, const OwCohort *cohort)
{
    found->time_column = find_column(cohort, OW_OVERALL_TIMES, found->event_column);
    /* The ICGC gives many of the living only a time of last contact. */
    if (found->time_column && !ow_heading_is(found->time_column, "donor survival time"))
        return;
    const char *death = found->time_column ? found->time_column : find_column(cohort, OW_DEATH_TIMES, NULL);
    g_autoptr(GPtrArray) contacts = ow_columns_headed(cohort, OW_CONTACT_TIMES);
    /* maftools puts the time of death under the last follow-up. Times of death alone would lose the living.
     */
    if (contacts->len == 0 && !found->time_column)
        found->time_column = find_column(cohort, PLAIN_TIMES, found->event_column);
    else
        found->time_column = death ? death : contacts->pdata[0];
    for (unsigned i = 0; death && i < MIN(contacts->len, OW_MOST_CONTACT_COLUMNS); i++)
        found->contact_columns[i] = contacts->pdata[i];
}

static bool is_known(const char *value)
{
    return value && !ow_value_is_unknown(value);
}

/* The number that the heading gives the event, or NAN. */
static double stated_code(const char *column)
{
    g_auto(GStrv) parts = g_regex_split_simple(EVENT_KEY, column, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) > 1)
        return g_ascii_digit_value(parts[1][0]);
    return g_regex_match_simple(INVERTED_EVENTS, column, G_REGEX_CASELESS, 0) ? 0 : NAN;
}

/* Whether it holds numbers, or yes and no, and its heading does not settle which is the event. */
static bool is_unclear(const OwCohort *cohort, const char *column)
{
    if (!isnan(stated_code(column)) || !g_regex_match_simple(UNCLEAR_EVENTS, column, G_REGEX_CASELESS, 0))
        return false;
    const char *const *values = ow_cohort_column(cohort, column, NULL);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (values[sample] && !isnan(ow_event_code(values[sample])))
            return true;
    return false;
}

/* Whether it says who is alive and who is dead, in words that no other endpoint uses. */
static bool tells_of_life(const OwCohort *cohort, const char *column)
{
    const char *const *values = ow_cohort_column(cohort, column, NULL);
    bool has_living = false;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (!is_known(values[sample]))
            continue;
        if (ow_text_is(values[sample], "alive|living"))
            has_living = true;
        else if (!ow_text_is(values[sample], "dead*|deceased*|died*"))
            return false;
    }
    return has_living;
}

/* The columns that may hold the events of the time that was found, the likeliest first. */
static GPtrArray *list_event_columns(const OwFollowUp *found, const OwCohort *cohort)
{
    const char *time = found->time_column;
    g_autofree char *partners = partner_headings(time, "status|event|cnsr|");
    GPtrArray *candidates = ow_columns_headed(cohort, partners);
    bool is_plain = ow_heading_is(time, PLAIN_TIMES);
    if (is_plain)
        g_ptr_array_extend_and_steal(candidates, ow_columns_headed(cohort, "cnsr"));
    if (is_plain || ow_column_role(time) != OW_OTHER_COLUMN) {
        g_ptr_array_extend_and_steal(candidates, ow_columns_headed(cohort, OW_OVERALL_EVENTS));
        g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
        for (unsigned i = 0; !is_plain && i < columns->len; i++)
            if (tells_of_life(cohort, columns->pdata[i]))
                g_ptr_array_add(candidates, columns->pdata[i]);
        if (!found->contact_columns[0])
            g_ptr_array_extend_and_steal(candidates, ow_columns_headed(cohort, PLAIN_EVENTS "|alive|cens*"));
    }
    while (g_ptr_array_remove(candidates, (void *)time))
        ;
    return candidates;
}

/* Fills in the columns that the user did not name. One endpoint's time never gets another's event. */
static bool find_columns(OwFollowUp *found, const OwCohort *cohort, GError **error)
{
    const char *event = found->event_column;
    if (event && !found->time_column) {
        g_autofree char *partners = partner_headings(event, "months|days|time|years");
        found->time_column = find_column(cohort, partners, event);
    }
    if (!found->time_column &&
        (!event || ow_heading_is(event, OW_OVERALL_EVENTS "|" PLAIN_EVENTS "|alive|cens*") ||
         tells_of_life(cohort, event)))
        find_overall_time(found, cohort);
    const char *time = found->time_column;
    if (!time)
        return ow_fail(error,
                       "no column of survival times, such as OS_MONTHS, OS.time, or days_to_death with "
                       "days_to_last_follow_up; load a clinical table, or give time=COLUMN event=COLUMN");
    if (!event) {
        g_autoptr(GPtrArray) candidates = list_event_columns(found, cohort);
        for (unsigned i = 0; i < candidates->len && !event; i++)
            event = is_unclear(cohort, candidates->pdata[i]) ? NULL : candidates->pdata[i];
        if (!event && !found->contact_columns[0] && candidates->len == 0)
            return ow_fail(error, "no column says whose %s ended in an event; give event=COLUMN", time);
        /* An unclear one is refused when it is read, with the way to settle it. */
        if (!event && !found->contact_columns[0])
            event = candidates->pdata[0];
    }
    found->overall = (event && ow_heading_is(event, OW_OVERALL_EVENTS)) ||
                     (!found->event_column && ow_column_role(time) != OW_OTHER_COLUMN);
    found->event_column = event;
    return true;
}

static const char *unit_of(const char *column)
{
    if (strcasestr(column, "month"))
        return "months";
    if (strcasestr(column, "day"))
        return "days";
    return strcasestr(column, "year") ? "years" : NULL;
}

static bool is_chosen(const char *value, char **chosen)
{
    for (; *chosen; chosen++)
        if (ow_same_name(*chosen, value) || ow_event_code(*chosen) == ow_event_code(value))
            return true;
    return false;
}

/* `other` is the code that the column has beside 1. */
static bool fail_unclear(const char *column, double other, const char *reason, GError **error)
{
    const char *quote = strpbrk(column, " ';>#") ? "\"" : "";
    return ow_fail(error,
                   "which value of %s is the event? Give event=%s%s=1%s or event=%s%s=%.0f%s, since %s",
                   column, quote, column, quote, quote, column, other, quote, reason);
}

/* Sets each of the column's distinct `values` to 1 for an event or 0. Fails unless that is certain. */
static bool interpret(const OwFollowUp *follow_up, const OwCohort *cohort, const OwNames *values,
                      double *events, GError **error)
{
    const char *column = follow_up->event_column;
    double stated = stated_code(column);
    double lowest = INFINITY;
    double highest = 0;
    for (uint32_t i = 0; i < ow_names_count(values); i++) {
        lowest = fmin(lowest, ow_event_code(ow_names_text(values, i)));
        highest = fmax(highest, ow_event_code(ow_names_text(values, i)));
    }
    /* Under R's heading, 2 is the event and 1 is not. Elsewhere they are as often yes and no. */
    bool is_1_or_2 = lowest == 1 && highest == 2;
    if (is_unclear(cohort, column) || (is_1_or_2 && isnan(stated) && !ow_heading_is(column, "status")))
        return fail_unclear(column, is_1_or_2 ? 2 : 0, "the heading does not say, and tables differ", error);
    for (uint32_t i = 0; i < ow_names_count(values); i++) {
        const char *value = ow_names_text(values, i);
        double code = ow_event_code(value);
        if (isnan(code))
            events[i] =
                follow_up->overall || !ow_text_is(value, OVERALL_ONLY_WORDS) ? ow_event_of_words(value) : NAN;
        else if (!isnan(stated))
            events[i] = code == stated;
        else
            events[i] = is_1_or_2 ? code - 1 : code;
        if (events[i] != 0 && events[i] != 1)
            return ow_fail(
                error,
                "is \"%.100s\" in %s an event? List the values that are, as in event=\"%s=%.100s\", or "
                "name another column",
                value, column, column, value);
    }
    return true;
}

/* Whatever the endpoint, its events cannot fall on the living and spare the dead. */
static bool check_direction(const OwFollowUp *follow_up, const OwCohort *cohort, const double *events,
                            GError **error)
{
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    for (unsigned i = 0; i < columns->len; i++) {
        if (!tells_of_life(cohort, columns->pdata[i]))
            continue;
        const char *const *lives = ow_cohort_column(cohort, columns->pdata[i], NULL);
        uint32_t agreeing = 0;
        uint32_t opposed = 0;
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
            double death = is_known(lives[sample]) ? ow_event_of_words(lives[sample]) : NAN;
            agreeing += events[sample] == death;
            opposed += events[sample] == 1 - death;
        }
        if (agreeing < MOST_CONTRADICTED * opposed)
            return fail_unclear(follow_up->event_column, 0,
                                "another column calls those with the usual one alive", error);
    }
    return true;
}

/* Per sample 1, 0 or NAN; free with g_free. `chosen` (optional) lists the values that are the event. */
static double *read_events(OwFollowUp *follow_up, const OwCohort *cohort, const char *chosen, GError **error)
{
    const char *const *cells = ow_cohort_column(cohort, follow_up->event_column, NULL);
    g_autoptr(OwNames) values = ow_names_new(NULL, NULL);
    g_autofree uint32_t *value_of = g_new(uint32_t, cohort->sample_count + 1);
    uint32_t contradicted = 0;
    uint32_t described = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        value_of[sample] =
            is_known(cells[sample]) ? ow_names_add(values, cells[sample], strlen(cells[sample])) : OW_NONE;
        contradicted += g_strcmp0(cells[sample], OW_SEVERAL_VALUES) == 0;
        described += cells[sample] != NULL;
    }
    if (contradicted > MAX(1, MOST_CONTRADICTED * described))
        return ow_fail_null(error,
                            "for %u samples the rows of the table disagree on %s, so the rest would mislead; "
                            "load one row for each patient, as with where=COLUMN=VALUE",
                            contradicted, follow_up->event_column);
    g_autofree double *meanings = g_new0(double, ow_names_count(values) + 1);
    if (!chosen && !interpret(follow_up, cohort, values, meanings, error))
        return NULL;
    g_auto(GStrv) choices = g_strsplit(chosen ? chosen : "", ",", -1);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (uint32_t i = 0; i < ow_names_count(values); i++) {
        if (chosen)
            meanings[i] = is_chosen(ow_names_text(values, i), choices);
        if (meanings[i] == 1)
            g_ptr_array_add(taken, (void *)ow_names_text(values, i));
    }
    if (chosen && taken->len == 0)
        return ow_fail_null(error, "no sample has %.100s in %s", chosen, follow_up->event_column);
    follow_up->event_values = ow_list_names((const char *const *)taken->pdata, taken->len, MOST_VALUES_SHOWN);
    g_autofree double *events = g_new(double, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        events[sample] = value_of[sample] == OW_NONE ? NAN : meanings[value_of[sample]];
    return chosen || check_direction(follow_up, cohort, events, error) ? g_steal_pointer(&events) : NULL;
}

/* Some spreadsheets write 2,557 days as 2.557. The sign is that no time reaches 1,000, and that only small
 * ones have decimals. */
static bool check_thousands(const OwCohort *cohort, const char *column, GError **error)
{
    const char *const *values = ow_cohort_column(cohort, column, NULL);
    const char *unit = unit_of(column);
    const char *example = NULL;
    bool has_hundreds = false;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const char *value = values[sample] ? values[sample] : "";
        size_t digits = strspn(value, "0123456789");
        bool has_mark = value[digits] == '.' || value[digits] == ',';
        size_t decimals = has_mark ? strlen(value + digits + 1) : 0;
        if (digits > 3 || decimals > 3 || (has_mark && digits == 3))
            return true;
        has_hundreds |= digits == 3;
        if (digits > 0 && decimals == 3 && value[0] != '0')
            example = value;
    }
    if (!example || (unit ? !g_str_equal(unit, "days") : !has_hundreds))
        return true;
    return ow_fail(error,
                   "%s has %s, but no time of 1000 or more, so that mark seems to divide thousands; "
                   "save the table without separators of thousands",
                   column, example);
}

static double *read_times(const OwCohort *cohort, const char *column, GError **error)
{
    g_autofree double *times =
        check_thousands(cohort, column, error) ? ow_cohort_numbers(cohort, column, error) : NULL;
    for (uint32_t sample = 0; times && sample < cohort->sample_count; sample++)
        if (times[sample] > LONGEST_TIME)
            return ow_fail_null(
                error, "%s has %g in %s, and a time is at most %g; leave an unknown one empty",
                ow_node_name(cohort->data, OW_SAMPLE, sample), times[sample], column, LONGEST_TIME);
    return g_steal_pointer(&times);
}

/* Gives those without an event the time of their last contact. */
static bool take_contacts(OwFollowUp *follow_up, const OwCohort *cohort, GError **error)
{
    g_autofree double *contacts = read_times(cohort, follow_up->contact_columns[0], error);
    if (!contacts)
        return false;
    for (const char *const *column = follow_up->contact_columns + 1; *column; column++) {
        g_autofree double *later = read_times(cohort, *column, error);
        if (!later)
            return false;
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
            contacts[sample] = fmax(contacts[sample], later[sample]);
    }
    double *times = follow_up->times;
    bool is_of_deaths = follow_up->overall && ow_column_role(follow_up->time_column) != OW_TIME_COLUMN;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (follow_up->events[sample])
            continue;
        if (isnan(times[sample]) || !is_of_deaths) {
            times[sample] = fmax(times[sample], contacts[sample]);
            continue;
        }
        /* The status is often that of an earlier form. A contact after the death leaves nothing to go by. */
        follow_up->alive_with_death++;
        follow_up->example = ow_node_name(cohort->data, OW_SAMPLE, sample);
        follow_up->events[sample] = true;
        if (contacts[sample] > times[sample])
            times[sample] = NAN;
    }
    return true;
}

/* The dead alone would give curves that fall to 0. */
static bool check_survivors(const OwFollowUp *follow_up, const double *events, uint32_t count, GError **error)
{
    uint32_t known[2] = {0};
    uint32_t timed[2] = {0};
    for (uint32_t sample = 0; sample < count; sample++) {
        known[follow_up->events[sample]] += !isnan(events[sample]);
        timed[follow_up->events[sample]] += !isnan(follow_up->times[sample]);
    }
    bool has_timed_events = 2 * timed[true] > known[true];
    bool has_timed_others = 2 * timed[false] > known[false];
    if (!follow_up->overall || known[true] == 0 || known[false] == 0 || has_timed_events == has_timed_others)
        return true;
    return ow_fail(error,
                   "%u of the %u %s have no time, so the rest would mislead; load the table that has "
                   "their follow-up, such as the GDC's follow_up.tsv, or name other columns with time=",
                   known[has_timed_others] - timed[has_timed_others], known[has_timed_others],
                   has_timed_others ? "dead" : "living");
}

static bool read_values(OwFollowUp *follow_up, const OwCohort *cohort, const char *chosen, GError **error)
{
    double *times = follow_up->times = read_times(cohort, follow_up->time_column, error);
    g_autofree double *events =
        times && follow_up->event_column ? read_events(follow_up, cohort, chosen, error) : NULL;
    if (!times || (follow_up->event_column && !events))
        return false;
    follow_up->events = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        follow_up->events[sample] = events ? events[sample] != 0 : !isnan(times[sample]);
    if (follow_up->contact_columns[0] && !take_contacts(follow_up, cohort, error))
        return false;
    for (uint32_t sample = 0; events && sample < cohort->sample_count; sample++)
        if (isnan(events[sample]))
            times[sample] = NAN;
    return !events || check_survivors(follow_up, events, cohort->sample_count, error);
}

/* Cuts an option at its last `mark`, unless all of it names a column. */
static GStrv split_option(const OwCohort *cohort, const char *option, char mark)
{
    GStrv parts = g_new0(char *, 3);
    const char *cut = option && !ow_cohort_column(cohort, option, NULL) ? strrchr(option, mark) : NULL;
    parts[0] = cut ? g_strndup(option, cut - option) : g_strdup(option);
    parts[1] = cut ? g_strdup(cut + 1) : NULL;
    return parts;
}

bool ow_follow_up_read(OwFollowUp *follow_up, const OwCohort *cohort, const char *time, const char *event,
                       GError **error)
{
    g_auto(GStrv) times = split_option(cohort, time, ',');
    g_auto(GStrv) events = split_option(cohort, event, '=');
    if (!name_column(cohort, times[0], &follow_up->time_column, error) ||
        !name_column(cohort, times[1], &follow_up->contact_columns[0], error) ||
        !name_column(cohort, events[0], &follow_up->event_column, error) ||
        !find_columns(follow_up, cohort, error))
        return false;
    follow_up->unit = unit_of(follow_up->time_column);
    return read_values(follow_up, cohort, events[1], error);
}

void ow_follow_up_clear(OwFollowUp *follow_up)
{
    g_clear_pointer(&follow_up->times, g_free);
    g_clear_pointer(&follow_up->events, g_free);
    g_clear_pointer(&follow_up->event_values, g_free);
}

bool ow_cohort_has_survival(const OwCohort *cohort)
{
    return find_columns(&(OwFollowUp){0}, cohort, NULL);
}
