#include "analysis/cohort/patient_variable.h"

#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/follow_up.h"
#include "base/text.h"

/* Real columns of numbers hold a few stray words. */
enum { NUMBERS_PER_WORD = 9 };
/* The AJCC's stages come to fewer with all their letters; a column with more values is free text. */
enum { MOST_STAGES = 25 };
/* Adjusting leaves out those with no value, which must not cost much of the cohort. */
static const double LEAST_SHARE_KNOWN = 0.8;

/* Each level's number, or NAN; free with g_free. NULL if the column is not one of numbers. */
static double *numbers_of(const OwGrouping *levels, uint32_t least)
{
    g_autofree double *numbers = g_new(double, levels->count + 1);
    uint32_t distinct = 0;
    size_t numeric = 0;
    size_t words = 0;
    for (uint32_t level = 0; level < levels->count; level++) {
        if (ow_parse_clinical_number(levels->names[level], &numbers[level])) {
            distinct++;
            numeric += levels->sizes[level];
        } else {
            numbers[level] = NAN;
            words += ow_value_is_unknown(levels->names[level]) ? 0 : levels->sizes[level];
        }
    }
    return distinct >= least && numeric >= NUMBERS_PER_WORD * words ? g_steal_pointer(&numbers) : NULL;
}

static double mean_of(const OwGroup *group, uint32_t patient, const OwGrouping *levels, const double *numbers)
{
    const OwSparse *samples = group->samples;
    double mean = 0;
    double known = 0;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        uint32_t level = levels->of_sample[samples->column[entry]];
        if (level != OW_NONE && !isnan(numbers[level]))
            mean += (numbers[level] - mean) / ++known;
    }
    return known > 0 ? mean : NAN;
}

/* A patient carries an alteration if any of their samples does. */
static double level_of(const OwGroup *group, uint32_t patient, const OwPatientVariable *variable)
{
    const OwSparse *samples = group->samples;
    double found = NAN;
    for (uint32_t entry = samples->start[patient]; entry < samples->start[patient + 1]; entry++) {
        uint32_t level = variable->levels->of_sample[samples->column[entry]];
        if (level == OW_NONE || ow_value_is_unknown(variable->levels->names[level]))
            continue;
        if (!isnan(found) && found != level && !variable->of_genes)
            return INFINITY;
        found = fmax(found, level);
    }
    return found;
}

bool ow_patient_variable_read(OwPatientVariable *variable, const OwGroup *group, const char *name,
                              uint32_t least_numbers, GError **error)
{
    if (!*name)
        return ow_fail(error, "a name is missing beside a comma");
    const OwDataset *data = group->cohort->data;
    bool is_column = ow_cohort_column(group->cohort, name, NULL) != NULL;
    if (!is_column && ow_same_name(name, "burden")) {
        *variable = (OwPatientVariable){ow_scaled_burdens(group), .of_burden = true};
        return true;
    }
    OwGrouping *levels = ow_grouping_by(data, name, error);
    if (!levels) {
        if (!strchr(name, ',') && ow_dataset_find(data, OW_GENE, name, NULL) == OW_NONE)
            g_prefix_error(error, "%.200s is no gene that was loaded, and ", name);
        return false;
    }
    *variable = (OwPatientVariable){g_new(double, group->patient_count + 1), levels, .of_genes = !is_column};
    g_autofree double *numbers = levels->is_nominal ? NULL : numbers_of(levels, least_numbers);
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        variable->values[patient] =
            numbers ? mean_of(group, patient, levels, numbers) : level_of(group, patient, variable);
    if (numbers)
        g_clear_pointer(&variable->levels, ow_grouping_free);
    return true;
}

void ow_patient_variable_clear(OwPatientVariable *variable)
{
    g_clear_pointer(&variable->values, g_free);
    g_clear_pointer(&variable->levels, ow_grouping_free);
}

static bool can_adjust_for(const OwGroup *group, const char *column)
{
    g_auto(OwPatientVariable) variable = {0};
    if (strchr(column, ',') || !ow_patient_variable_read(&variable, group, column, 1, NULL))
        return false;
    uint32_t known = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        known += isfinite(variable.values[patient]) != 0;
    return known >= LEAST_SHARE_KNOWN * group->patient_count &&
           (!variable.levels || variable.levels->count <= MOST_STAGES);
}

char *ow_usual_adjustment(const OwGroup *group)
{
    /* A current age is none of these: the dead stop ageing, so it depends on the outcome. */
    static const char *const HEADINGS[] = {
        "age|age at diagnosis*|diagnosis age|age at initial*|age at index|age years|age at seq*|"
        "years to birth",
        "stage|ajcc pathologic tumor stage|ajcc pathologic stage|pathologic stage|tumor stage|ajcc stage|"
        "stage at diagnosis|stage highest recorded|figo stage|clinical stage|ajcc clinical stage"};
    uint32_t sites = 0;
    g_free(ow_group_sites(group, &sites));
    GString *list = g_string_new(sites > 1 ? "site" : "");
    for (size_t kind = 0; kind < G_N_ELEMENTS(HEADINGS); kind++) {
        g_autoptr(GPtrArray) columns = ow_columns_headed(group->cohort, HEADINGS[kind]);
        unsigned first = 0;
        while (first < columns->len && !can_adjust_for(group, columns->pdata[first]))
            first++;
        if (first < columns->len)
            g_string_append_printf(list, "%s%s", list->len ? "," : "", (char *)columns->pdata[first]);
    }
    return g_string_free(list, false);
}
