#include "analysis/cohort/survival.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/patient_variable.h"
#include "base/memory.h"

/* A group is tiny if it has fewer patients than this, and is as many times smaller than the largest. */
enum { FEW_PATIENTS = 10 };

typedef struct {
    const OwGroup *group;
    const OwSurvivalQuestion *question;
    OwSurvival *survival;
    OwPatientVariable by;
    GArray *adjusters;   /* OwPatientVariable */
    OwOutcome *outcomes; /* as many as the survival has patients */
    double *covariates;
} Study;

static void clear_study(Study *study)
{
    ow_patient_variable_clear(&study->by);
    g_array_unref(study->adjusters);
    g_free(study->outcomes);
    g_free(study->covariates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, clear_study)

static bool read_variables(Study *study, GError **error)
{
    const OwSurvivalQuestion *question = study->question;
    if (!ow_patient_variable_read(&study->by, study->group, question->by,
                                  question->cut ? 1 : OW_MOST_GRADES + 1, error))
        return false;
    if (study->by.levels && question->cut)
        return ow_fail(error, "cut= divides a column of numbers, and %.200s is none", question->by);
    study->survival->by_genes = study->by.of_genes;
    study->survival->by_site = ow_same_name(question->by, "site");
    g_array_set_clear_func(study->adjusters, (GDestroyNotify)ow_patient_variable_clear);
    for (const char *const *name = question->adjust; name && *name; name++) {
        study->survival->is_adjusted = true;
        if (ow_same_name(*name, question->by))
            return ow_fail(error, "%.200s divides the patients, so it cannot also be adjusted for", *name);
        if (ow_same_name(*name, "site")) {
            study->survival->within_sites = true;
            continue;
        }
        OwPatientVariable variable = {0};
        if (!ow_patient_variable_read(&variable, study->group, *name, 1, error))
            return false;
        g_array_append_val(study->adjusters, variable);
    }
    return true;
}

/* Where a patient's samples differ, the longest follow-up is the latest news. */
static OwOutcome outcome_of(const Study *study, uint32_t patient)
{
    const OwFollowUp *follow_up = &study->survival->follow_up;
    const OwSparse *samples = study->group->samples;
    OwOutcome outcome = {.time = NAN, .patient = patient};
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        uint32_t sample = samples->column[entry];
        double time = follow_up->times[sample];
        if (isnan(outcome.time) || time > outcome.time ||
            (time == outcome.time && follow_up->events[sample])) {
            outcome.time = time;
            outcome.event = follow_up->events[sample];
        }
    }
    return outcome;
}

/* OW_OMISSIONS for a patient who is kept. */
static OwOmission omission_of(const Study *study, const OwOutcome *outcome)
{
    if (!(outcome->time >= 0))
        return isnan(outcome->time) ? OW_NO_FOLLOW_UP : OW_NEGATIVE_TIME;
    double value = study->by.values[outcome->patient];
    if (!isfinite(value))
        return isnan(value) ? OW_NO_ARM : OW_SEVERAL_ARMS;
    for (unsigned i = 0; i < study->adjusters->len; i++)
        if (!isfinite(g_array_index(study->adjusters, OwPatientVariable, i).values[outcome->patient]))
            return OW_NO_COVARIATE;
    return OW_OMISSIONS;
}

static bool gather_outcomes(Study *study, GError **error)
{
    OwSurvival *survival = study->survival;
    for (uint32_t patient = 0; patient < study->group->patient_count; patient++) {
        OwOutcome outcome = outcome_of(study, patient);
        OwOmission omission = omission_of(study, &outcome);
        if (omission == OW_OMISSIONS) {
            study->outcomes[survival->patients++] = outcome;
            survival->events += outcome.event;
        } else {
            survival->omitted[omission]++;
        }
    }
    if (survival->patients == 0 && survival->omitted[OW_NO_COVARIATE] > 0)
        return ow_fail(error, "no patient with follow-up has a value in every column of adjust=");
    if (survival->patients == 0 && survival->omitted[OW_NO_ARM] + survival->omitted[OW_SEVERAL_ARMS] > 0)
        return ow_fail(error, "no patient with follow-up has a value of %.200s", study->question->by);
    if (survival->patients == 0)
        return ow_fail(error, "no patient of %s has both a time in %s and a known outcome",
                       ow_group_label(study->group), survival->follow_up.time_column);
    if (survival->events == 0)
        return ow_fail(error,
                       "no events among the %u patients with follow-up, so there is nothing to compare; "
                       "try another endpoint with time= and event=",
                       survival->patients);
    return true;
}

/* If the median is also the highest value, it is the next one down, so that both arms have patients. */
static double median_cut(const Study *study)
{
    size_t count = study->survival->patients;
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = study->by.values[study->outcomes[i].patient];
    double median = gsl_stats_median(values, 1, count);
    double below = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > median)
            return median;
        if (values[i] < median)
            below = fmax(below, values[i]);
    }
    return isfinite(below) ? below : median;
}

/* Sets each outcome's arm to an index in the names that it returns. */
static GPtrArray *divide(const Study *study)
{
    const OwSurvivalQuestion *question = study->question;
    const OwGrouping *levels = study->by.levels;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t level = 0; levels && level < levels->count; level++)
        g_ptr_array_add(names, g_strdup(levels->names[level]));
    if (!levels) {
        study->survival->cut = question->cut ? *question->cut : median_cut(study);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.7g", study->survival->cut);
        g_ptr_array_add(names, g_strdup_printf("%s<=%s", question->by, text));
        g_ptr_array_add(names, g_strdup_printf("%s>%s", question->by, text));
    }
    for (OwOutcome *each = study->outcomes; each < study->outcomes + study->survival->patients; each++) {
        double value = study->by.values[each->patient];
        each->arm = levels ? (uint32_t)value : value > study->survival->cut;
    }
    return names;
}

/* Unless one is asked for, it is the first arm that is not tiny beside the largest: against a few patients,
 * every interval would be vast. */
static uint32_t find_reference(const Study *study, const GPtrArray *names, const uint32_t *sizes,
                               GError **error)
{
    const char *wanted = study->question->reference;
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    uint32_t largest = gsl_stats_uint_max(sizes, 1, names->len);
    uint32_t least = study->by.of_genes ? 0 : MIN(FEW_PATIENTS, largest / FEW_PATIENTS);
    for (uint32_t level = 0; level < names->len; level++) {
        if (sizes[level] == 0)
            continue;
        if (wanted ? ow_same_name(names->pdata[level], wanted) : sizes[level] >= least)
            return level;
        g_ptr_array_add(present, names->pdata[level]);
    }
    g_autofree char *list = ow_list_names((const char *const *)present->pdata, present->len, OW_MOST_ARMS);
    ow_error_set(error, "no group \"%.200s\" to take as the reference; there are %s", wanted, list);
    return OW_NONE;
}

/* Keeps the levels that have patients, and numbers them as they will be shown. */
static bool make_arms(const Study *study, GError **error)
{
    OwSurvival *survival = study->survival;
    const char *by = study->question->by;
    g_autoptr(GPtrArray) names = divide(study);
    g_autofree uint32_t *sizes = g_new0(uint32_t, names->len);
    uint32_t count = 0;
    for (uint32_t i = 0; i < survival->patients; i++)
        count += sizes[study->outcomes[i].arm]++ == 0;
    if (count < 2)
        return ow_fail(error,
                       "by %.200s, all patients with follow-up are in one group, \"%.200s\", so there is "
                       "nothing to compare",
                       by, (char *)names->pdata[study->outcomes[0].arm]);
    if (count > OW_MOST_ARMS)
        return ow_fail(
            error,
            "%.200s has %u values, and at most %d can be compared; narrow the patients with group=", by,
            count, OW_MOST_ARMS);
    uint32_t reference = find_reference(study, names, sizes, error);
    if (reference == OW_NONE)
        return false;
    bool is_ordered = study->by.levels && ow_grouping_is_ordered(study->by.levels) && count > 2;
    g_autofree uint32_t *arm_of = g_new0(uint32_t, names->len);
    survival->arms = g_new0(OwArm, count);
    for (uint32_t level = 0, next = 1; level < names->len; level++) {
        if (sizes[level] == 0)
            continue;
        arm_of[level] = level == reference ? 0 : next++;
        survival->arms[arm_of[level]] =
            (OwArm){g_strdup(names->pdata[level]), is_ordered ? survival->arm_count / (count - 1.0) : NAN,
                    .patients = sizes[level]};
        survival->arm_count++;
    }
    for (OwOutcome *each = study->outcomes; each < study->outcomes + survival->patients; each++) {
        each->arm = arm_of[each->arm];
        survival->arms[each->arm].events += each->event;
    }
    return true;
}

/* Numbers the covariates of the levels that have patients; free with g_free. The commonest level gets
 * OW_NONE: it is the baseline. */
static uint32_t *number_levels(const Study *study, const OwPatientVariable *variable)
{
    uint32_t *places = g_new0(uint32_t, variable->levels->count);
    for (uint32_t i = 0; i < study->survival->patients; i++)
        places[(uint32_t)variable->values[study->outcomes[i].patient]]++;
    size_t commonest = gsl_stats_uint_max_index(places, 1, variable->levels->count);
    for (uint32_t level = 0; level < variable->levels->count; level++)
        places[level] = places[level] > 0 && level != commonest ? study->survival->covariates++ : OW_NONE;
    return places;
}

/* Numbers are put on a scale from -1 to 1, which changes no ratio but keeps exp() in range. */
static void set_numbers(const Study *study, const OwPatientVariable *variable, uint32_t place)
{
    uint32_t count = study->survival->patients;
    g_autofree double *values = g_new(double, count);
    for (uint32_t i = 0; i < count; i++) {
        double value = variable->values[study->outcomes[i].patient];
        values[i] = variable->of_burden ? log1p(value) : value;
    }
    double mean = gsl_stats_mean(values, 1, count);
    double reach = fmax(gsl_stats_max(values, 1, count) - mean, mean - gsl_stats_min(values, 1, count));
    for (uint32_t i = 0; reach > 0 && i < count; i++)
        study->covariates[(size_t)i * OW_MOST_COVARIATES + place] = (values[i] - mean) / reach;
}

static bool make_covariates(Study *study, GError **error)
{
    OwSurvival *survival = study->survival;
    size_t cells = (size_t)survival->patients * OW_MOST_COVARIATES;
    if (study->adjusters->len == 0)
        return true;
    if (!ow_memory_check(cells * sizeof(double), "adjusting", error))
        return false;
    study->covariates = g_new0(double, cells);
    for (unsigned index = 0; index < study->adjusters->len; index++) {
        const OwPatientVariable *variable = &g_array_index(study->adjusters, OwPatientVariable, index);
        g_autofree uint32_t *places = variable->levels ? number_levels(study, variable) : NULL;
        survival->covariates += !places;
        if (survival->covariates > OW_MOST_COVARIATES)
            return ow_fail(error,
                           "adjust= makes over %d terms, one for each value of a column of text; leave "
                           "out those with many values",
                           OW_MOST_COVARIATES);
        if (!places)
            set_numbers(study, variable, survival->covariates - 1);
        for (uint32_t i = 0; i < survival->patients; i++) {
            double *row = study->covariates + (size_t)i * OW_MOST_COVARIATES;
            study->outcomes[i].covariates = row;
            uint32_t place =
                places ? places[(uint32_t)variable->values[study->outcomes[i].patient]] : OW_NONE;
            if (place != OW_NONE)
                row[place] = 1;
        }
    }
    return true;
}

/* Covariates that are many for the events fit noise, and inflate a test's statistic. This takes that back, as
 * the degrees of freedom of a linear model do. */
static double deflation(const OwSurvival *survival, const OwCoxModel *model)
{
    bool is_overfitted = survival->events < OW_EVENTS_PER_TERM * model->covariates;
    return is_overfitted ? fmax(0, 1 - (double)model->covariates / survival->events) : 1;
}

/* The log-rank test and Wald's rest on the normal curve, and call far too much in an arm of a few patients.
 * The exact test does not, but takes the covariates' effects as known. So the larger p stands. */
static void test_arms(OwSurvival *survival, const OwCoxModel *model, const double *coefficients)
{
    g_autofree double *hazards = g_new(double, model->count);
    for (size_t i = 0; i < model->count; i++)
        hazards[i] = exp(ow_inner_product(model->outcomes[i].covariates, coefficients, model->covariates));
    survival->arms[0].p = NAN;
    for (uint32_t index = 1; index < survival->arm_count; index++) {
        OwArm *arm = &survival->arms[index];
        OwArmTest test = ow_test_arm(model->outcomes, model->count, index, hazards);
        double usual = survival->is_adjusted && !isnan(arm->hazard.p) ? arm->hazard.p : test.log_rank_p;
        if (deflation(survival, model) < 1 && !isnan(usual))
            usual = ow_normal_p(gsl_cdf_ugaussian_Qinv(usual / 2) * sqrt(deflation(survival, model)), 1);
        arm->p = arm->hazard.is_confounded ? NAN : fmax(usual, test.exact_p);
        arm->is_small = !isnan(test.exact_p);
        if (MIN(arm->events, survival->arms[0].events) < OW_EVENTS_PER_TERM)
            arm->hazard.p = arm->hazard.p_proportional = NAN;
    }
}

/* Sets the arms' ratios and tests. `p_all` is the likelihood ratio test's, if there are more than two. */
static bool fit_model(OwSurvival *survival, OwCoxModel model, double *p_all, OwJob *job, GError **error)
{
    OwCoxFit with_arms;
    OwCoxFit without;
    if (!ow_cox(&model, &with_arms, job, error))
        return false;
    for (uint32_t arm = 0; arm < survival->arm_count; arm++)
        survival->arms[arm].hazard = with_arms.ratios[arm];
    if (!p_all)
        return true;
    /* The exact test takes the covariates' effects as they are if the arms do not differ. */
    model.arms = 1;
    if (!ow_cox(&model, &without, job, error))
        return false;
    test_arms(survival, &model, without.coefficients);
    double statistic = 2 * (with_arms.likelihood - without.likelihood) * deflation(survival, &model);
    *p_all = survival->arm_count == 2 ? survival->arms[1].p
                                      : ow_chi_squared_p(statistic, with_arms.degrees - without.degrees);
    return true;
}

/* Counts the sites, and makes them strata if that was asked for. */
static void place_in_sites(const Study *study)
{
    OwSurvival *survival = study->survival;
    uint32_t count = 0;
    g_autofree uint32_t *site_of = ow_group_sites(study->group, &count);
    g_autofree uint32_t *sizes = g_new0(uint32_t, count + 1);
    for (OwOutcome *each = study->outcomes; each < study->outcomes + survival->patients; each++) {
        survival->site_count += sizes[site_of[each->patient]]++ == 0;
        each->stratum = survival->within_sites ? site_of[each->patient] : 0;
    }
    if (survival->within_sites)
        ow_outcomes_sort(study->outcomes, survival->patients);
}

static bool estimate(const Study *study, OwJob *job, GError **error)
{
    OwSurvival *survival = study->survival;
    OwCoxModel model = {study->outcomes, survival->patients, 0, survival->arm_count};
    ow_outcomes_sort(study->outcomes, model.count);
    ow_set_clocks(study->outcomes, model.count);
    if (!fit_model(survival, model, survival->is_adjusted ? NULL : &survival->p_all, job, error))
        return false;
    bool has_small_arm = false;
    for (uint32_t index = 0; index < survival->arm_count; index++) {
        OwArm *arm = &survival->arms[index];
        arm->steps = ow_kaplan_meier(model.outcomes, model.count, index);
        arm->median = ow_median_survival(arm->steps);
        arm->unadjusted = arm->hazard;
        has_small_arm |= arm->is_small;
    }
    /* A small arm inflates the log-rank statistic far more than the likelihood ratio. */
    if (!survival->is_adjusted && model.arms > 2)
        survival->p_all =
            fmax(ow_log_rank(model.outcomes, model.count, model.arms), has_small_arm ? survival->p_all : NAN);
    place_in_sites(study);
    model.covariates = survival->covariates;
    return !survival->is_adjusted || fit_model(survival, model, &survival->p_all, job, error);
}

OwSurvival *ow_survival_new(const OwGroup *group, const OwSurvivalQuestion *question, OwJob *job,
                            GError **error)
{
    g_autoptr(OwSurvival) survival = g_new0(OwSurvival, 1);
    survival->data = ow_ref(group->cohort->data);
    survival->cut = NAN;
    g_auto(Study) study = {.group = group,
                           .question = question,
                           .survival = survival,
                           .adjusters = g_array_new(false, false, sizeof(OwPatientVariable)),
                           .outcomes = g_new(OwOutcome, group->patient_count + 1)};
    bool is_done =
        ow_follow_up_read(&survival->follow_up, group->cohort, question->time, question->event, error) &&
        read_variables(&study, error) && gather_outcomes(&study, error) && make_arms(&study, error) &&
        make_covariates(&study, error) && estimate(&study, job, error);
    return is_done ? g_steal_pointer(&survival) : NULL;
}

void ow_survival_free(OwSurvival *survival)
{
    for (uint32_t arm = 0; arm < survival->arm_count; arm++) {
        g_free(survival->arms[arm].name);
        g_clear_pointer(&survival->arms[arm].steps, g_array_unref);
    }
    g_free(survival->arms);
    ow_follow_up_clear(&survival->follow_up);
    ow_unref(survival->data);
    g_free(survival);
}
