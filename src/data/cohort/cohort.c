#include "data/cohort/cohort.h"

#include <math.h>

#include "base/text.h"

enum { MOST_LISTED = 40 };

static int compare_alterations(const void *first, const void *second, void *cohort)
{
    const OwAlteration *a = first;
    const OwAlteration *b = second;
    if (a->gene != b->gene)
        return a->gene < b->gene ? -1 : 1;
    return ow_variant_compare(ow_variant_of(cohort, a), ow_variant_of(cohort, b));
}

uint32_t ow_sort_alterations(const OwCohort *cohort, OwAlteration *alterations, uint32_t count)
{
    g_qsort_with_data(alterations, (int)count, sizeof *alterations, compare_alterations, (void *)cohort);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || compare_alterations(&alterations[kept - 1], &alterations[i], (void *)cohort) != 0)
            alterations[kept++] = alterations[i];
    return kept;
}

OwSparse *ow_cohort_links_of(const OwCohort *cohort, OwKinds kinds)
{
    OwSparse *links =
        ow_sparse_new(cohort->sample_count, cohort->gene_count, cohort->start[cohort->sample_count], false);
    uint32_t count = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        uint32_t last_gene = OW_NONE;
        for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
            const OwAlteration *alteration = &cohort->alterations[i];
            const OwVariant *variant = ow_variant_of(cohort, alteration);
            if (alteration->gene != last_gene && variant->counts && ow_variant_is_of(variant, kinds))
                last_gene = links->column[count++] = alteration->gene;
        }
        links->start[sample + 1] = count;
    }
    return links;
}

const OwAlteration *ow_cohort_find(const OwCohort *cohort, uint32_t sample, uint32_t gene, uint32_t *count)
{
    uint32_t low = cohort->start[sample];
    uint32_t high = cohort->start[sample + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cohort->alterations[middle].gene < gene)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < cohort->start[sample + 1] && cohort->alterations[high].gene == gene)
        high++;
    *count = high - low;
    return cohort->alterations + low;
}

bool ow_cohort_assayed(const OwCohort *cohort, uint32_t sample, uint32_t gene, OwKinds kinds)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (kinds & OW_KIND(kind) && ow_panel_has(cohort->panels[kind][sample], gene))
            return true;
    uint32_t count = 0;
    const OwAlteration *found = ow_cohort_find(cohort, sample, gene, &count);
    for (uint32_t i = 0; i < count; i++)
        if (ow_variant_of(cohort, &found[i])->counts &&
            ow_variant_is_of(ow_variant_of(cohort, &found[i]), kinds))
            return true;
    return false;
}

const char *const *ow_cohort_column(const OwCohort *cohort, const char *column, GError **error)
{
    const char *const *values = ow_dataset_attribute(cohort->data, OW_SAMPLE, column);
    if (values || !error)
        return values;
    if (cohort->sample_count == 0)
        return ow_fail_null(error, "no sample has a %s, since no cohort is loaded", column);
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    if (keys->len == 0)
        return ow_fail_null(error, "no sample has a %s; load a clinical table, or a cohort with that column",
                            column);
    g_autofree char *list = ow_list_names((const char *const *)keys->pdata, keys->len, MOST_LISTED);
    return ow_fail_null(error, "no sample has a %s; the columns are %s", column, list);
}

const char *ow_cohort_value(const OwCohort *cohort, const char *column, const char *wanted)
{
    const char *const *values = ow_cohort_column(cohort, column, NULL);
    const char *found = NULL;
    for (uint32_t sample = 0; values && sample < cohort->sample_count; sample++)
        if (values[sample] && ow_same_name(values[sample], wanted) &&
            (!found || strcmp(values[sample], found) < 0))
            found = values[sample];
    return found;
}

/* TCGA writes [Not Available] and its like in brackets, and the GDC writes '--. */
bool ow_value_is_unknown(const char *value)
{
    static const char *const WORDS[] = {
        "'--",           "--",           "-inf",          "unknown",
        "unk",           "not reported", "not available", "not applicable",
        "not collected", "not released", "not evaluated", "not allowed to collect"};
    char initial = g_ascii_tolower(value[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (initial == WORDS[i][0] && g_ascii_strcasecmp(value, WORDS[i]) == 0)
            return true;
    return value[0] == '[' && g_ascii_isalpha(value[1]);
}

double *ow_cohort_numbers(const OwCohort *cohort, const char *column, GError **error)
{
    const char *const *values = ow_cohort_column(cohort, column, error);
    if (!values)
        return NULL;
    g_autofree double *numbers = g_new(double, cohort->sample_count);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        numbers[sample] = NAN;
        if (values[sample] && !ow_value_is_unknown(values[sample]) &&
            !ow_parse_clinical_number(values[sample], &numbers[sample]))
            return ow_fail_null(error, "%s is no column of numbers: %s has \"%.100s\"", column,
                                ow_node_name(cohort->data, OW_SAMPLE, sample), values[sample]);
    }
    return g_steal_pointer(&numbers);
}
