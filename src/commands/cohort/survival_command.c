#include "analysis/cohort/survival.h"

#include <float.h>
#include <math.h>

#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/cohort/subtypes_command.h"
#include "commands/pictures/plot_type.h"

static const double DOUBTED_BELOW = 0.05;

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
        [OW_NO_COVARIATE] = "with no single value to adjust for",
    };
    g_autoptr(GString) line = g_string_new(NULL);
    uint32_t omitted = 0;
    for (OwOmission reason = 0; reason < OW_OMISSIONS; reason++) {
        if (survival->omitted[reason] == 0)
            continue;
        g_string_append_printf(line, "%s%u %s", omitted ? ", " : ": ", survival->omitted[reason],
                               reasons[reason]);
        if (reason == OW_NO_ARM || reason == OW_SEVERAL_ARMS)
            g_string_append_printf(line, " %s", by);
        omitted += survival->omitted[reason];
    }
    ow_job_note(job, "%u patients compared, %u left out%s", survival->patients, omitted, line->str);
}

static void note_arm(OwJob *job, const OwSurvival *survival, const OwArm *arm)
{
    if (arm->events == 0)
        ow_job_note(job, "\"%s\" has no events, so its hazard cannot be estimated%s", arm->name,
                    arm == survival->arms && survival->arm_count > 2 ? "; choose another with reference="
                                                                     : "");
    else if (arm->hazard.is_confounded)
        ow_job_note(job,
                    "\"%s\" cannot be compared: none of its patients was at risk beside a like one of \"%s\"",
                    arm->name, survival->arms[0].name);
    else if (isnan(arm->hazard.ratio) && survival->arms[0].events > 0)
        ow_job_note(job, "the hazard ratio of \"%s\" does not converge, so it is left empty", arm->name);
    if (arm->hazard.p_proportional < DOUBTED_BELOW)
        ow_job_note(job,
                    "the hazard ratio of \"%s\" seems to change with time (p = %.2g), so it is an average",
                    arm->name, arm->hazard.p_proportional);
}

static void note_model(OwJob *job, const OwSurvival *survival)
{
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++)
        note_arm(job, survival, arm);
    uint32_t terms = survival->covariates + survival->arm_count - 1;
    if (survival->covariates > 0 && survival->events < OW_EVENTS_PER_TERM * terms)
        ow_job_note(job, "%u events are few for a model of %u terms, so its ratios may be too far from 1",
                    survival->events, terms);
    if (survival->site_count > 1 && !survival->within_sites && !survival->by_site)
        ow_job_note(job,
                    "%u sites are pooled, so a difference may be that between sites; adjust=site compares "
                    "within each",
                    survival->site_count);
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

/* The items of a list that commas divide. */
static GStrv items_of(const char *list)
{
    GStrv items = g_strsplit(list ? list : "", ",", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static char *spaced_list(const char *list)
{
    g_auto(GStrv) items = items_of(list);
    return g_strjoinv(", ", items);
}

/* Words such as sex are aliases of genes, and must not pass for the columns that were meant. */
static void note_aliases(OwJob *job, const OwCohort *cohort, const char *list, bool may_be_columns)
{
    g_auto(GStrv) items = items_of(list);
    for (char **item = items; *item; item++) {
        uint32_t gene = ow_dataset_find(cohort->data, OW_GENE, *item, NULL);
        if (gene == OW_NONE || (may_be_columns && ow_cohort_column(cohort, *item, NULL)))
            continue;
        if (!ow_same_name(*item, ow_node_name(cohort->data, OW_GENE, gene)))
            ow_job_note(job, "%s is taken for the gene %s, and not for a column", *item,
                        ow_node_name(cohort->data, OW_GENE, gene));
    }
}

/* `title` (optional) is set on success. */
static OwSurvival *compare_in_group(const OwCall *call, const OwGroup *group, const char *by, char **title,
                                    GError **error)
{
    double cut = NAN;
    if (!ow_call_number(call, "cut", -DBL_MAX, DBL_MAX, &cut, error))
        return NULL;
    g_auto(GStrv) adjust = items_of(ow_call_text(call, "adjust"));
    OwSurvivalQuestion question = {.by = by,
                                   .adjust = (const char *const *)adjust,
                                   .time = ow_call_text(call, "time"),
                                   .event = ow_call_text(call, "event"),
                                   .reference = ow_call_text(call, "reference"),
                                   .cut = isnan(cut) ? NULL : &cut};
    OwSurvival *survival = ow_survival_new(group, &question, call->job, error);
    if (!survival)
        return NULL;
    note_columns(call->job, &survival->follow_up);
    note_aliases(call->job, group->cohort, by, !survival->by_genes);
    note_aliases(call->job, group->cohort, ow_call_text(call, "adjust"), true);
    if (!question.cut && !isnan(survival->cut))
        ow_job_note(call->job, "%s is split at its median, %.7g; cut=NUMBER splits it elsewhere", by,
                    survival->cut);
    note_omitted(call->job, survival, by);
    note_model(call->job, survival);
    if (title) {
        g_autofree char *divider = spaced_list(by);
        g_autofree char *subject = g_strconcat("Survival by ", divider, NULL);
        *title = ow_group_title(subject, group);
    }
    return survival;
}

static OwSurvival *compare_survival(const OwCall *call, char **title, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autofree char *by = group ? read_divider(call, error) : NULL;
    if (!by)
        return NULL;
    bool by_subtype = ow_same_name(by, "subtype");
    g_autoptr(OwTable) subtypes = by_subtype ? ow_subtype_column_table(call->state, group) : NULL;
    if (!by_subtype || subtypes)
        return compare_in_group(call, group, by, title, error);
    g_autoptr(OwState) state = ow_call_state_with_subtypes(call, error);
    OwCall with_subtypes = *call;
    with_subtypes.state = state;
    g_autoptr(OwGroup) same = state ? ow_call_group(&with_subtypes, error) : NULL;
    return same ? compare_in_group(&with_subtypes, same, by, title, error) : NULL;
}

static OwTable *table_of_arms(const OwSurvival *survival)
{
    OwTable *table =
        OW_TABLE({"group", OW_TEXT}, {"patients", OW_INTEGER}, {"events", OW_INTEGER}, {"median", OW_SCORE},
                 {"hazard_ratio", OW_SCORE}, {"low", OW_SCORE}, {"high", OW_SCORE}, {"p", OW_SCORE},
                 {"p_cox", OW_SCORE}, {"p_proportional", OW_SCORE}, {"p_all", OW_SCORE});
    if (survival->is_adjusted)
        ow_table_add_column(table, "unadjusted_ratio", OW_SCORE);
    for (const OwArm *arm = survival->arms; arm < survival->arms + survival->arm_count; arm++) {
        ow_table_add_text(table, arm->name);
        ow_table_add_number(table, arm->patients);
        ow_table_add_number(table, arm->events);
        ow_table_add_number(table, arm->median);
        ow_table_add_number(table, arm->hazard.ratio);
        ow_table_add_number(table, arm->hazard.low);
        ow_table_add_number(table, arm->hazard.high);
        ow_table_add_number(table, arm->p);
        ow_table_add_number(table, arm->hazard.p);
        ow_table_add_number(table, arm->hazard.p_proportional);
        ow_table_add_number(table, arm == survival->arms ? survival->p_all : NAN);
        if (survival->is_adjusted)
            ow_table_add_number(table, arm->unadjusted.ratio);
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

bool ow_plot_survival(const OwCall *call, OwPlot *plot, GError **error)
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
    g_autofree char *adjusted = spaced_list(ow_call_text(call, "adjust"));
    if (!isnan(survival->p_all))
        g_string_append_printf(subtitle, "; p = %.2g%s", survival->p_all,
                               survival->arm_count > 2 ? " for all groups" : "");
    if (survival->is_adjusted)
        g_string_append_printf(subtitle, ", adjusted for %s. The curves are not adjusted.", adjusted);
    else if (survival->site_count > 1 && !survival->by_site)
        g_string_append_printf(subtitle, "; %u sites are pooled", survival->site_count);
    plot->subtitle = g_string_free(subtitle, false);
    return true;
}

static const OwOption survival_options[] = {
    {"by", "COLUMN|GENE", "a clinical column, subtype, burden, a gene, or genes between commas", OW_A_COLUMN},
    {"adjust", "COLUMN,...", "clinical columns, site, burden or genes to allow for", OW_A_COLUMN},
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

const OwCommand ow_survival_commands[] = {
    {.name = "survival",
     .usage = "",
     .summary = "compare the survival of patients by a gene, a subtype or a clinical column",
     .details =
         "median is Kaplan and Meier's. hazard_ratio, with its 95% interval, is Cox's against the first "
         "group, which for genes is the wild type, and given the columns of adjust=. p tests each group "
         "against the first, and holds for a group of any size. p_all, in the first row, tests all groups "
         "together. With ten events in both groups, p_cox is Wald's p, and a small p_proportional says that "
         "the ratio changes with time.\n"
         "The usual columns of overall survival are found by name. For another endpoint give time=, "
         "as in time=PFS_MONTHS. A column with more than ten different numbers is split at its median.",
     .example = "survival by=TP53; survival by=TP53 adjust=site,age,stage; survival by=age cut=60",
     .options = (const OwOption[]){{"rows", "groups|times",
                                    "times gives the Kaplan-Meier curves (default groups)", OW_A_CHOICE},
                                   {0}},
     .shared_options = survival_options,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_survival},
    {0},
};
