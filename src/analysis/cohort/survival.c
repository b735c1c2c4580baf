#include "analysis/cohort/survival.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"
#include "base/text.h"

/* A column with more distinct numbers than this is a measurement, not a grade. */
enum { MOST_GRADES = 10 };
enum { FEW_PATIENTS = 10 };

typedef struct {
    const OwGroup *group;
    const OwSurvivalQuestion *question;
    OwSurvival *survival;
    double *burdens;
    GArray *outcomes; /* OwOutcome */
    GArray *patients; /* of each outcome, until they are sorted */
} Study;

static void clear_study(Study *study)
{
    g_free(study->burdens);
    g_array_unref(study->outcomes);
    g_array_unref(study->patients);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, clear_study)

static OwOutcome *outcome_at(const Study *study, unsigned index)
{
    return &g_array_index(study->outcomes, OwOutcome, index);
}

/* The samples of an outcome's patient, of which there are `count`. */
static const uint32_t *samples_at(const Study *study, unsigned index, uint32_t *count)
{
    uint32_t patient = g_array_index(study->patients, uint32_t, index);
    *count = ow_sparse_degree(study->group->samples, patient);
    return study->group->samples->column + study->group->samples->start[patient];
}

/* Where a patient's samples differ, the longest follow-up is the latest news. */
static void gather_outcomes(Study *study)
{
    const OwFollowUp *follow_up = &study->survival->follow_up;
    const OwSparse *samples = study->group->samples;
    for (uint32_t patient = 0; patient < study->group->patient_count; patient++) {
        OwOutcome outcome = {.time = NAN, .arm = OW_NONE, .covariate = log1p(study->burdens[patient])};
        for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
            uint32_t sample = samples->column[entry];
            if (isnan(outcome.time) || follow_up->times[sample] > outcome.time) {
                outcome.time = follow_up->times[sample];
                outcome.event = follow_up->events[sample];
            }
        }
        if (outcome.time >= 0) {
            g_array_append_val(study->outcomes, outcome);
            g_array_append_val(study->patients, patient);
        } else {
            study->survival->omitted[isnan(outcome.time) ? OW_NO_FOLLOW_UP : OW_NEGATIVE_TIME]++;
        }
    }
}

/* Each value's number, or NAN; free with g_free. NULL unless nearly all samples that have a value have a
 * number, of `least` different ones. Real columns of ages hold a few such as ">89". */
static double *numbers_of(const OwGrouping *grouping, uint32_t least)
{
    g_autofree double *numbers = g_new(double, grouping->count + 1);
    uint32_t distinct = 0;
    size_t numeric = 0;
    size_t other = 0;
    for (uint32_t value = 0; value < grouping->count; value++) {
        if (ow_parse_number(grouping->names[value], &numbers[value])) {
            distinct++;
            numeric += grouping->sizes[value];
        } else {
            numbers[value] = NAN;
            other += ow_value_is_unknown(grouping->names[value]) ? 0 : grouping->sizes[value];
        }
    }
    return distinct >= least && numeric >= 9 * other ? g_steal_pointer(&numbers) : NULL;
}

/* The mean over the samples of an outcome's patient, or NAN. */
static double mean_at(const Study *study, unsigned index, const OwGrouping *grouping, const double *numbers)
{
    uint32_t count = 0;
    const uint32_t *samples = samples_at(study, index, &count);
    double sum = 0;
    double known = 0;
    for (uint32_t s = 0; s < count; s++) {
        uint32_t value = grouping->of_sample[samples[s]];
        if (value != OW_NONE && !isnan(numbers[value])) {
            sum += numbers[value];
            known++;
        }
    }
    return known > 0 ? sum / known : NAN;
}

/* If the median is also the highest value, it is the next one down, so that both arms have patients. */
static double median_cut(const double *values, size_t count)
{
    g_autofree double *known = g_new(double, count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[kept++] = values[i];
    if (kept == 0)
        return 0;
    double median = gsl_stats_median(known, 1, kept);
    double below = -INFINITY;
    for (size_t i = 0; i < kept; i++) {
        if (known[i] > median)
            return median;
        if (known[i] < median)
            below = fmax(below, known[i]);
    }
    return isfinite(below) ? below : median;
}

static void divide_at_cut(const Study *study, const double *values, GPtrArray *names)
{
    const OwSurvivalQuestion *question = study->question;
    double cut = question->cut ? *question->cut : median_cut(values, study->outcomes->len);
    study->survival->cut = cut;
    for (unsigned i = 0; i < study->outcomes->len; i++) {
        if (isnan(values[i]))
            study->survival->omitted[OW_NO_ARM]++;
        else
            outcome_at(study, i)->arm = values[i] > cut;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.7g", cut);
    g_ptr_array_add(names, g_strdup_printf("%s<=%s", question->by, text));
    g_ptr_array_add(names, g_strdup_printf("%s>%s", question->by, text));
}

static void divide_by_grouping(const Study *study, const OwGrouping *grouping, GPtrArray *names)
{
    for (unsigned i = 0; i < study->outcomes->len; i++) {
        uint32_t count = 0;
        const uint32_t *samples = samples_at(study, i, &count);
        uint32_t arm = OW_NONE;
        bool several = false;
        for (uint32_t s = 0; s < count; s++) {
            uint32_t value = grouping->of_sample[samples[s]];
            if (value == OW_NONE || ow_value_is_unknown(grouping->names[value]))
                continue;
            several |= arm != OW_NONE && arm != value;
            arm = value;
        }
        if (several || arm == OW_NONE)
            study->survival->omitted[several ? OW_SEVERAL_ARMS : OW_NO_ARM]++;
        else
            outcome_at(study, i)->arm = arm;
    }
    for (uint32_t value = 0; value < grouping->count; value++)
        g_ptr_array_add(names, g_strdup(grouping->names[value]));
}

/* Sets each outcome's arm to an index in `names`, or leaves it OW_NONE. */
static bool divide(const Study *study, GPtrArray *names, GError **error)
{
    const OwSurvivalQuestion *question = study->question;
    const OwCohort *cohort = study->group->cohort;
    if (question->grouping) {
        divide_by_grouping(study, question->grouping, names);
        return true;
    }
    bool is_column = ow_cohort_column(cohort, question->by, NULL) != NULL;
    g_autofree double *values = g_new(double, study->outcomes->len);
    if (!is_column && ow_same_name(question->by, "burden")) {
        for (unsigned i = 0; i < study->outcomes->len; i++)
            values[i] = study->burdens[g_array_index(study->patients, uint32_t, i)];
        divide_at_cut(study, values, names);
        return true;
    }
    g_autoptr(OwGrouping) grouping = ow_grouping_by(cohort->data, question->by, error);
    if (!grouping) {
        if (!strchr(question->by, ',') &&
            ow_dataset_find(cohort->data, OW_GENE, question->by, NULL) == OW_NONE)
            g_prefix_error(error, "%.200s is no gene that was loaded, and ", question->by);
        return false;
    }
    study->survival->by_genes = !is_column;
    g_autofree double *numbers = NULL;
    if (!ow_same_name(question->by, "subtype"))
        numbers = numbers_of(grouping, question->cut ? 1 : MOST_GRADES + 1);
    if (!numbers && question->cut)
        return ow_fail(error, "cut= divides a column of numbers, and %.200s is none", question->by);
    if (!numbers) {
        divide_by_grouping(study, grouping, names);
        return true;
    }
    for (unsigned i = 0; i < study->outcomes->len; i++)
        values[i] = mean_at(study, i, grouping, numbers);
    divide_at_cut(study, values, names);
    return true;
}

static int in_natural_order(const void *a, const void *b, void *names)
{
    void *const *texts = ((GPtrArray *)names)->pdata;
    g_autofree char *first = ow_fold(texts[*(const uint32_t *)a]);
    g_autofree char *second = ow_fold(texts[*(const uint32_t *)b]);
    return strverscmp(first, second);
}

static bool put_reference_first(GArray *order, const GPtrArray *names, const char *reference, GError **error)
{
    g_autofree const char **listed = g_new(const char *, order->len + 1);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t arm = g_array_index(order, uint32_t, i);
        listed[i] = names->pdata[arm];
        if (ow_same_name(listed[i], reference)) {
            g_array_remove_index(order, i);
            g_array_prepend_val(order, arm);
            return true;
        }
    }
    g_autofree char *list = ow_list_names(listed, order->len, OW_MOST_ARMS);
    return ow_fail(error, "no group \"%.200s\" to take as the reference; there are %s", reference, list);
}

/* The first arm that is not tiny beside the largest: against a few patients, every interval would be vast. */
static uint32_t usual_reference(const GArray *order, const uint32_t *sizes)
{
    const uint32_t *arms = (const uint32_t *)order->data;
    uint32_t largest = 0;
    for (unsigned i = 0; i < order->len; i++)
        largest = MAX(largest, sizes[arms[i]]);
    while (sizes[*arms] < MIN(FEW_PATIENTS, largest / FEW_PATIENTS))
        arms++;
    return *arms;
}

/* Keeps the arms that have patients, and numbers them as they will be shown. */
static bool make_arms(const Study *study, GPtrArray *names, GError **error)
{
    OwSurvival *survival = study->survival;
    const char *by = study->question->by;
    g_autofree uint32_t *places = g_new0(uint32_t, names->len + 1);
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < study->outcomes->len; i++) {
        uint32_t arm = outcome_at(study, i)->arm;
        if (arm != OW_NONE && places[arm]++ == 0)
            g_array_append_val(order, arm);
    }
    if (order->len == 0)
        return ow_fail(error, "no patient with follow-up has a value of %.200s", by);
    if (order->len == 1)
        return ow_fail(error,
                       "by %.200s, all patients with follow-up are in one group, \"%.200s\", so there is "
                       "nothing to compare",
                       by, (char *)names->pdata[g_array_index(order, uint32_t, 0)]);
    if (order->len > OW_MOST_ARMS)
        return ow_fail(
            error,
            "%.200s has %u values, and at most %d can be compared; narrow the patients with group=", by,
            order->len, OW_MOST_ARMS);
    g_array_sort_with_data(order, in_natural_order, names);
    const char *reference = study->question->reference;
    if (!reference)
        reference = names->pdata[survival->by_genes ? 0 : usual_reference(order, places)];
    if (!put_reference_first(order, names, reference, error))
        return false;
    survival->arm_count = order->len;
    survival->arms = g_new0(OwArm, order->len);
    for (uint32_t arm = 0; arm < order->len; arm++) {
        places[g_array_index(order, uint32_t, arm)] = arm;
        survival->arms[arm].name = g_strdup(names->pdata[g_array_index(order, uint32_t, arm)]);
    }
    for (unsigned i = 0; i < study->outcomes->len; i++)
        if (outcome_at(study, i)->arm != OW_NONE)
            outcome_at(study, i)->arm = places[outcome_at(study, i)->arm];
    return true;
}

/* Drops those in no arm, and returns the number of events. */
static uint32_t count_outcomes(Study *study)
{
    OwSurvival *survival = study->survival;
    g_autofree uint32_t *site_of = ow_group_sites(study->group, NULL);
    g_autofree uint32_t *strata = g_new0(uint32_t, study->group->patient_count + 1);
    uint32_t events = 0;
    for (unsigned i = 0; i < study->outcomes->len; i++) {
        OwOutcome outcome = *outcome_at(study, i);
        if (outcome.arm == OW_NONE)
            continue;
        uint32_t site = site_of[g_array_index(study->patients, uint32_t, i)];
        if (strata[site] == 0)
            strata[site] = ++survival->site_count;
        outcome.stratum = strata[site] - 1;
        *outcome_at(study, survival->patients++) = outcome;
        survival->arms[outcome.arm].patients++;
        survival->arms[outcome.arm].events += outcome.event;
        survival->without_burden += isnan(outcome.covariate) != 0;
        events += outcome.event;
    }
    return events;
}

static void estimate(OwSurvival *survival, OwOutcome *outcomes)
{
    size_t count = survival->patients;
    ow_outcomes_sort(outcomes, count);
    survival->log_rank = ow_log_rank(outcomes, count, survival->arm_count, 1);
    survival->within_sites = ow_log_rank(outcomes, count, survival->arm_count, survival->site_count);
    OwHazardRatio plain[OW_MOST_ARMS];
    OwHazardRatio adjusted[OW_MOST_ARMS];
    survival->converged = ow_cox(outcomes, count, survival->arm_count, false, plain);
    survival->converged_given_burden = ow_cox(outcomes, count, survival->arm_count, true, adjusted);
    for (uint32_t index = 0; index < survival->arm_count; index++) {
        OwArm *arm = &survival->arms[index];
        arm->steps = ow_kaplan_meier(outcomes, count, index);
        arm->median = ow_median_survival(arm->steps);
        arm->hazard = plain[index];
        arm->given_burden = adjusted[index];
    }
}

OwSurvival *ow_survival_new(const OwGroup *group, const OwSurvivalQuestion *question, GError **error)
{
    g_autoptr(OwSurvival) survival = g_new0(OwSurvival, 1);
    survival->cut = NAN;
    if (!ow_follow_up_read(&survival->follow_up, group->cohort, question->time, question->event, error))
        return NULL;
    g_auto(Study) study = {.group = group,
                           .question = question,
                           .survival = survival,
                           .burdens = ow_scaled_burdens(group),
                           .outcomes = g_array_new(false, false, sizeof(OwOutcome)),
                           .patients = g_array_new(false, false, sizeof(uint32_t))};
    gather_outcomes(&study);
    if (study.outcomes->len == 0)
        return ow_fail_null(error, "no patient of %s has both a time in %s and a known outcome", group->name,
                            survival->follow_up.time_column);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!divide(&study, names, error) || !make_arms(&study, names, error))
        return NULL;
    if (count_outcomes(&study) == 0)
        return ow_fail_null(error,
                            "no events among the %u patients with follow-up, so there is nothing to compare; "
                            "try another endpoint with time= and event=",
                            survival->patients);
    estimate(survival, outcome_at(&study, 0));
    return g_steal_pointer(&survival);
}

void ow_survival_free(OwSurvival *survival)
{
    for (uint32_t arm = 0; arm < survival->arm_count; arm++) {
        g_free(survival->arms[arm].name);
        g_clear_pointer(&survival->arms[arm].steps, g_array_unref);
    }
    g_free(survival->arms);
    ow_follow_up_clear(&survival->follow_up);
    g_free(survival);
}
