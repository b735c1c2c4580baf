#include "analysis/cohort/survival.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "commands/cohort/cohort_methods.h"
#include "commands/cohort/group_option.h"
#include "commands/cohort/subnetworks.h"
#include "commands/cohort/subtypes.h"
#include "commands/pictures/plot_type.h"
#include "present/cohort/survival_curves.h"

const char ow_survival_method[] =
    "Survival was estimated by the method of Kaplan and Meier and compared by the log-rank test. Hazard "
    "ratios are from Cox's model with Efron's handling of ties and Wald intervals, alone and with the "
    "logarithm of one plus the number of mutated genes as a covariate.";

static void note_columns(OwJob *job, const OwFollowUp *follow_up)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "times from %s", follow_up->time_column);
    g_autofree char *contacts = g_strjoinv(" and ", (char **)follow_up->contact_columns);
    if (*contacts)
        g_string_append_printf(line, ", or %s%s for those without an event",
                               follow_up->contact_columns[1] ? "the latest of " : "", contacts);
    if (follow_up->event_column)
        g_string_append_printf(line, "; events from %s (%s)", follow_up->event_column,
                               follow_up->event_values);
    ow_job_note(job, "%s", line->str);
    if (follow_up->alive_with_death > 0)
        ow_job_note(job,
                    "%u who are called alive, such as %s, have a %s; they count as dead then, unless a later "
                    "contact leaves them out",
                    follow_up->alive_with_death, follow_up->example, follow_up->time_column);
}

static void note_omitted(OwJob *job, const OwSurvival *survival, const char *by)
{
    const char *const reasons[OW_OMISSIONS] = {
        [OW_NO_FOLLOW_UP] = "with no time or no outcome",
        [OW_NEGATIVE_TIME] = "with a negative time",
        [OW_NO_ARM] = survival->by_genes ? "not assayed for" : "with no value of",
        [OW_SEVERAL_ARMS] = "whose samples differ in",
    };
    g_autoptr(GString) line = g_string_new(NULL);
    uint32_t omitted = 0;
    for (OwOmission reason = 0; reason < OW_OMISSIONS; reason++) {
        if (survival->omitted[reason] == 0)
            continue;
        g_string_append_printf(line, "%s%u %s", omitted ? ", " : ": ", survival->omitted[reason],
                               reasons[reason]);
        if (reason >= OW_NO_ARM)
            g_string_append_printf(line, " %s", by);
        omitted += survival->omitted[reason];
    }
    ow_job_note(job, "%u patients compared, %u left out%s", survival->patients, omitted, line->str);
    if (survival->without_burden > 0)
        ow_job_note(job, "the ratios given burden also leave out %u whose burden is unknown",
                    survival->without_burden);
}

static void note_tests(OwJob *job, const OwSurvival *survival)
{
    const OwLogRank *test = &survival->log_rank;
    if (isnan(test->p))
        ow_job_note(job, "no log-rank test: no event fell while two groups were at risk");
    else
        ow_job_note(job, "log-rank chi-squared %.6g with %u degree%s of freedom", test->chi_squared,
                    test->degrees, ow_plural(test->degrees));
    for (uint32_t arm = 0; arm < survival->arm_count; arm++)
        if (survival->arms[arm].events == 0)
            ow_job_note(job, "\"%s\" has no events, so its hazard cannot be estimated%s",
                        survival->arms[arm].name,
                        arm == 0 && survival->arm_count > 2 ? "; choose another with reference=" : "");
    if (!survival->converged)
        ow_job_note(job, "the Cox fit does not converge, so there are no hazard ratios");
    else if (!survival->converged_given_burden)
        ow_job_note(job, "the Cox fit given burden does not converge, so its ratios are left empty");
}

/* What divides the patients, as ow_survival_new takes it. */
static char *read_divider(const OwCall *call, GError **error)
{
    const char *by = ow_call_text(call, "by");
    bool of_subnetwork = ow_call_text(call, "subnetwork") != NULL;
    if (by && of_subnetwork)
        return ow_fail_null(error, "give by= or subnetwork=, not both");
    if (of_subnetwork)
        return ow_call_subnetwork_genes(call, error);
    if (!by)
        return ow_fail_null(error, "say what divides the patients, as in by=TP53, by=stage or by=subtype");
    return g_strdup(by);
}

static bool has_values(const OwGroup *group, const char *column)
{
    const char *const *values = ow_cohort_column(group->cohort, column, NULL);
    for (uint32_t sample = 0; values && sample < group->cohort->sample_count; sample++)
        if (values[sample] && group->patient_of[sample] != OW_NONE)
            return true;
    return false;
}

/* For a group whose subtypes are not a column yet. */
static OwSurvival *compare_new_subtypes(const OwCall *call, const OwGroup *group, OwSurvivalQuestion question,
                                        GError **error)
{
    g_autoptr(OwSubtypes) found = ow_call_stable_subtypes(call, group, error);
    if (!found)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned index = 0; index < found->count; index++)
        g_ptr_array_add(names, g_strdup_printf("%u", index + 1));
    g_autofree uint32_t *of_sample = g_new(uint32_t, group->cohort->sample_count);
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = found->profiles->group->patient_of[sample];
        of_sample[sample] = patient == OW_NONE ? OW_NONE : found->subtype_of[patient];
    }
    OwGrouping grouping = {
        .count = found->count, .names = (const char **)names->pdata, .of_sample = of_sample};
    question.grouping = &grouping;
    return ow_survival_new(group, &question, error);
}

/* `title` (optional) is set on success. */
static OwSurvival *compare_survival(const OwCall *call, char **title, GError **error)
{
    double cut = NAN;
    if (!ow_call_number(call, "cut", -DBL_MAX, DBL_MAX, &cut, error))
        return NULL;
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autofree char *by = group ? read_divider(call, error) : NULL;
    if (!by)
        return NULL;
    OwSurvivalQuestion question = {.by = by,
                                   .time = ow_call_text(call, "time"),
                                   .event = ow_call_text(call, "event"),
                                   .reference = ow_call_text(call, "reference"),
                                   .cut = isnan(cut) ? NULL : &cut};
    OwSurvival *survival = ow_same_name(by, "subtype") && !has_values(group, by)
                               ? compare_new_subtypes(call, group, question, error)
                               : ow_survival_new(group, &question, error);
    if (!survival)
        return NULL;
    note_columns(call->job, &survival->follow_up);
    if (!question.cut && !isnan(survival->cut))
        ow_job_note(call->job, "%s is split at its median, %.7g; cut=NUMBER splits it elsewhere", by,
                    survival->cut);
    note_omitted(call->job, survival, by);
    note_tests(call->job, survival);
    if (title) {
        g_auto(GStrv) genes = g_strsplit(by, ",", -1);
        g_autofree char *spaced = g_strjoinv(", ", genes);
        g_autofree char *subject = g_strconcat("Survival by ", spaced, NULL);
        *title = ow_title_in_group(subject, group);
    }
    return survival;
}

static void add_ratio(OwTable *table, const OwHazardRatio *hazard)
{
    ow_table_add_number(table, hazard->ratio);
    ow_table_add_number(table, hazard->low);
    ow_table_add_number(table, hazard->high);
}

static OwTable *table_of_arms(const OwSurvival *survival)
{
    OwTable *table =
        OW_TABLE({"group", OW_TEXT}, {"patients", OW_INTEGER}, {"events", OW_INTEGER}, {"median", OW_SCORE},
                 {"hazard_ratio", OW_SCORE}, {"low", OW_SCORE}, {"high", OW_SCORE}, {"p", OW_SCORE},
                 {"p_cox", OW_SCORE}, {"ratio_given_burden", OW_SCORE}, {"low_given_burden", OW_SCORE},
                 {"high_given_burden", OW_SCORE}, {"p_given_burden", OW_SCORE});
    if (survival->site_count > 1)
        ow_table_add_column(table, "p_within_sites", OW_SCORE);
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++) {
        ow_table_add_text(table, arm->name);
        ow_table_add_number(table, arm->patients);
        ow_table_add_number(table, arm->events);
        ow_table_add_number(table, arm->median);
        add_ratio(table, &arm->hazard);
        ow_table_add_number(table, survival->log_rank.p);
        ow_table_add_number(table, arm->hazard.p);
        add_ratio(table, &arm->given_burden);
        ow_table_add_number(table, arm->given_burden.p);
        if (survival->site_count > 1)
            ow_table_add_number(table, survival->within_sites.p);
    }
    return table;
}

static OwTable *table_of_steps(const OwSurvival *survival)
{
    OwTable *table =
        OW_TABLE({"group", OW_TEXT}, {"time", OW_SCORE}, {"at_risk", OW_INTEGER}, {"events", OW_INTEGER},
                 {"censored", OW_INTEGER}, {"survival", OW_FIGURE}, {"low", OW_FIGURE}, {"high", OW_FIGURE});
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++) {
        for (unsigned i = 0; i < arm->steps->len; i++) {
            const OwSurvivalStep *step = &g_array_index(arm->steps, OwSurvivalStep, i);
            ow_table_add_text(table, arm->name);
            ow_table_add_number(table, step->time);
            ow_table_add_number(table, step->at_risk);
            ow_table_add_number(table, step->events);
            ow_table_add_number(table, step->censored);
            ow_table_add_number(table, step->survival);
            ow_table_add_number(table, step->low);
            ow_table_add_number(table, step->high);
        }
    }
    return table;
}

static bool run_survival(OwCall *call, GError **error)
{
    enum { GROUPS, TIMES };
    unsigned rows = GROUPS;
    if (!ow_call_choice(call, "rows", &rows, error))
        return false;
    g_autoptr(OwSurvival) survival = compare_survival(call, NULL, error);
    if (survival)
        call->table = rows == TIMES ? table_of_steps(survival) : table_of_arms(survival);
    return survival != NULL;
}

static bool fill_survival(const OwCall *call, OwPlot *plot, GError **error)
{
    OwSurvival *survival = compare_survival(call, &plot->title, error);
    if (!survival)
        return false;
    plot->painter = &ow_survival_painter;
    plot->data = survival;
    plot->free_data = (GDestroyNotify)ow_survival_free;
    plot->table = table_of_steps(survival);
    const OwFollowUp *follow_up = &survival->follow_up;
    if (follow_up->overall)
        plot->y_title = g_strdup("Overall survival");
    else
        plot->y_title = g_strdup_printf(
            "Free of event (%s)", follow_up->event_column ? follow_up->event_column : follow_up->time_column);
    GString *subtitle = g_string_new(NULL);
    g_string_printf(subtitle, "%u patients", survival->patients);
    if (!isnan(survival->log_rank.p))
        g_string_append_printf(subtitle, "; log-rank p = %.2g", survival->log_rank.p);
    if (survival->site_count > 1 && !isnan(survival->within_sites.p))
        g_string_append_printf(subtitle, ", and %.2g within sites", survival->within_sites.p);
    plot->subtitle = g_string_free(subtitle, false);
    return true;
}

static const OwOption survival_options[] = {
    {"by", "COLUMN|GENE", "a clinical column, subtype, burden, a gene, or genes between commas", OW_A_COLUMN},
    {"time", "COLUMN", "the time to the event or the last contact, or two columns: DEATH,CONTACT",
     OW_A_COLUMN},
    {"event", "COLUMN[=VALUE,...]", "whether the event happened, and the values that say so", OW_A_COLUMN},
    {"cut", "NUMBER", "where to split a column of numbers (default: its median)", OW_PLAIN},
    {"reference", "NAME", "the group that hazards are relative to (default: the first that is not tiny)",
     OW_PLAIN},
    OW_SUBNETWORK_OPTION,
    OW_GROUP_OPTIONS,
    {0},
};

const OwPlotType ow_survival_plot = {.name = "survival", .fill = fill_survival, .options = survival_options};

const OwCommand ow_survival_commands[] = {
    {.name = "survival",
     .usage = "",
     .summary = "compare the survival of patients by a gene, a subtype or a clinical column",
     .details =
         "median is Kaplan-Meier's, and p is the log-rank test's over all groups. hazard_ratio, with its "
         "95% interval and p_cox, is Cox's against the first group, which for genes is the wild type. "
         "The given_burden columns add the log of the mutation burden to that model. With several "
         "sites, p_within_sites compares only patients of the same site.\n"
         "The usual columns of overall survival are found by name. For another endpoint give time=, "
         "as in time=PFS_MONTHS. A column with more than ten different numbers is split at its median.",
     .example = "survival by=TP53; survival by=stage site=BRCA; survival by=age cut=60",
     .options = (const OwOption[]){{"rows", "groups|times",
                                    "times gives the Kaplan-Meier curves (default groups)", OW_A_CHOICE},
                                   {0}},
     .shared_options = survival_options,
     .run = run_survival},
    {0},
};
