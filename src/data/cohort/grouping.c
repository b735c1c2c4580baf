#include "data/cohort/grouping.h"

#include <string.h>

#include "base/order.h"
#include "base/text.h"

/* Takes over `of_sample`, and leaves the names to the caller. */
static OwGrouping *grouping_new(const OwCohort *cohort, uint32_t count, uint32_t *of_sample)
{
    OwGrouping *grouping = g_new(OwGrouping, 1);
    *grouping = (OwGrouping){.cohort = cohort,
                             .count = count,
                             .names = g_new0(const char *, count + 1),
                             .sizes = g_new0(uint32_t, count + 1),
                             .patients = g_new(uint32_t, count + 1),
                             .of_sample = of_sample};
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (of_sample[sample] != OW_NONE)
            grouping->sizes[of_sample[sample]]++;
    OwPairs pairs = {.count = cohort->sample_count, .row = of_sample, .column = cohort->patient_of};
    g_autoptr(OwSparse) patients = ow_sparse_from_pairs(count, cohort->patient_count, &pairs);
    for (uint32_t group = 0; group < count; group++)
        grouping->patients[group] = ow_sparse_degree(patients, group);
    return grouping;
}

/* From 1, or 0 for any other value. */
static int place_on_scale(const char *value)
{
    static const char *const SCALE[] = {"very low", "low|low risk|low grade", "intermediate*|medium|moderate",
                                        "high|high risk|high grade", "very high"};
    int place = G_N_ELEMENTS(SCALE);
    while (place > 0 && !ow_text_is(value, SCALE[place - 1]))
        place--;
    return place;
}

static int in_order_of_values(const void *first, const void *second, void *keys)
{
    const char *a = ow_names_text(keys, *(const uint32_t *)first);
    const char *b = ow_names_text(keys, *(const uint32_t *)second);
    int order = place_on_scale(a) - place_on_scale(b);
    return order != 0 ? order : ow_natural_order(a, b);
}

/* Each key's place; free with g_free. */
static uint32_t *rank_values(OwNames *keys)
{
    uint32_t count = ow_names_count(keys);
    g_autofree uint32_t *order = ow_sequence(count);
    g_qsort_with_data(order, (int)count, sizeof *order, in_order_of_values, keys);
    uint32_t *ranks = g_new(uint32_t, count + 1);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[order[rank]] = rank;
    return ranks;
}

OwGrouping *ow_grouping_new(const OwDataset *data, const char *column, GError **error)
{
    const OwCohort *cohort = data->cohort;
    const char *const *values = ow_cohort_column(cohort, column, error);
    if (!values)
        return NULL;
    g_autoptr(OwNames) keys = ow_names_new(NULL, NULL);
    uint32_t *of_sample = g_new(uint32_t, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        of_sample[sample] = values[sample] ? ow_names_add_folded(keys, values[sample]) : OW_NONE;
    g_autofree uint32_t *group_of_key = rank_values(keys);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (values[sample])
            of_sample[sample] = group_of_key[of_sample[sample]];

    OwGrouping *grouping = grouping_new(cohort, ow_names_count(keys), of_sample);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const char **name = values[sample] ? &grouping->names[of_sample[sample]] : NULL;
        if (name && (!*name || strcmp(values[sample], *name) < 0))
            *name = values[sample];
    }
    grouping->is_nominal = ow_text_is(column, "subtype*|cluster*|batch*|site");
    return grouping;
}

OwGrouping *ow_grouping_by(const OwDataset *data, const char *column_or_genes, GError **error)
{
    const OwCohort *cohort = data->cohort;
    bool names_genes =
        strchr(column_or_genes, ',') || ow_dataset_find(data, OW_GENE, column_or_genes, NULL) != OW_NONE;
    if (!names_genes || ow_cohort_column(cohort, column_or_genes, NULL))
        return ow_grouping_new(data, column_or_genes, error);
    g_auto(GStrv) genes = g_strsplit(column_or_genes, ",", -1);
    for (char **gene = genes; *gene; gene++)
        g_strstrip(*gene);
    g_autoptr(OwCondition) carriers = ow_condition_carriers(cohort, (const char *const *)genes);
    g_autofree uint8_t *verdicts = ow_condition_test(carriers, cohort, error);
    if (!verdicts)
        return NULL;
    uint32_t *of_sample = g_new(uint32_t, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        of_sample[sample] = verdicts[sample] == OW_UNDECIDED ? OW_NONE : verdicts[sample] == OW_HOLDS;
    OwGrouping *grouping = grouping_new(cohort, 2, of_sample);
    grouping->names[0] = "wild type";
    grouping->names[1] = "altered";
    return grouping;
}

bool ow_grouping_is_ordered(const OwGrouping *grouping)
{
    static const char GRADE[] =
        "^([<>=]*\\d|(stage|grade|gleason|figo) ?(\\d|I|X$)|[cp]?[GTN](\\d|X$|is$)|(I{1,3}|IV)[ABC]?\\d?$)";
    bool is_ordered = !grouping->is_nominal;
    for (uint32_t group = 0; group < grouping->count && is_ordered; group++) {
        const char *name = grouping->names[group];
        is_ordered = ow_value_is_unknown(name) || place_on_scale(name) > 0 ||
                     g_regex_match_simple(GRADE, name, G_REGEX_CASELESS, 0);
    }
    return is_ordered;
}

void ow_grouping_free(OwGrouping *grouping)
{
    g_free(grouping->names);
    g_free(grouping->sizes);
    g_free(grouping->patients);
    g_free(grouping->of_sample);
    g_free(grouping);
}

uint32_t ow_grouping_find(const OwGrouping *grouping, const char *name)
{
    for (uint32_t group = 0; group < grouping->count; group++)
        if (ow_same_name(grouping->names[group], name))
            return group;
    return OW_NONE;
}

OwGroup *ow_grouping_group(const OwGrouping *grouping, uint32_t index, const OwGroup *within)
{
    uint32_t sample_count = grouping->cohort->sample_count;
    g_autofree bool *chosen = g_new(bool, sample_count + 1);
    for (uint32_t sample = 0; sample < sample_count; sample++)
        chosen[sample] =
            grouping->of_sample[sample] == index && (!within || within->patient_of[sample] != OW_NONE);
    return ow_group_of_samples(grouping->cohort, chosen, grouping->names[index]);
}

uint32_t ow_judging_site(const OwGrouping *sites, uint32_t sample)
{
    uint32_t site = sites ? sites->of_sample[sample] : OW_NONE;
    return site != OW_NONE && sites->patients[site] >= OW_LEAST_PATIENTS_TO_JUDGE ? site : OW_NONE;
}

OwGroup *ow_judging_group(const OwCohort *cohort, uint32_t sample)
{
    g_autoptr(OwGrouping) sites = ow_grouping_new(cohort->data, "site", NULL);
    uint32_t site = ow_judging_site(sites, sample);
    if (site == OW_NONE)
        return ow_group_everyone(cohort);
    g_autoptr(OwCondition) condition = ow_condition_value("site", sites->names[site]);
    return ow_group_meeting(cohort, condition, NULL);
}
