#include "data/cohort/grouping.h"

#include <string.h>

enum { MOST_LISTED = 40 };

static void explain_missing_column(const OwDataset *data, const char *column, GError **error)
{
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    g_autofree char *list = ow_list_names((const char *const *)keys->pdata, keys->len, MOST_LISTED);
    if (ow_layer(data, OW_SAMPLE)->count == 0)
        ow_error_set(error, "no sample has a %s, since no cohort is loaded", column);
    else if (keys->len == 0)
        ow_error_set(error, "no sample has a %s; load a clinical table, or a cohort with that column",
                     column);
    else
        ow_error_set(error, "no sample has a %s; the columns are %s", column, list);
}

OwGrouping *ow_grouping_new(const OwDataset *data, const char *column, GError **error)
{
    const char *const *values = ow_dataset_attribute(data, OW_SAMPLE, column);
    const OwSparse *cohort = ow_dataset_links(data, OW_SAMPLE, OW_GENE);
    if (!values || !cohort) {
        explain_missing_column(data, column, error);
        return NULL;
    }
    g_autoptr(OwNames) keys = ow_names_new(NULL, NULL);
    uint32_t *of_sample = g_new(uint32_t, cohort->rows);
    for (uint32_t sample = 0; sample < cohort->rows; sample++) {
        bool counts = values[sample] && ow_sparse_degree(cohort, sample) > 0;
        of_sample[sample] = counts ? ow_names_add_folded(keys, values[sample]) : OW_NONE;
    }

    uint32_t count = ow_names_count(keys);
    OwGrouping *groups = g_new(OwGrouping, 1);
    *groups = (OwGrouping){count, g_new0(const char *, count + 1), g_new0(uint32_t, count + 1), of_sample};
    g_autofree uint32_t *group_of_key = ow_names_ranks(keys);
    for (uint32_t sample = 0; sample < cohort->rows; sample++) {
        if (of_sample[sample] == OW_NONE)
            continue;
        uint32_t group = of_sample[sample] = group_of_key[of_sample[sample]];
        groups->sizes[group]++;
        if (!groups->names[group] || strcmp(values[sample], groups->names[group]) < 0)
            groups->names[group] = values[sample];
    }
    return groups;
}

void ow_grouping_free(OwGrouping *groups)
{
    g_free(groups->names);
    g_free(groups->sizes);
    g_free(groups->of_sample);
    g_free(groups);
}

uint32_t ow_grouping_find(const OwGrouping *groups, const char *name, GError **error)
{
    for (uint32_t group = 0; group < groups->count; group++)
        if (ow_same_name(groups->names[group], name))
            return group;
    g_autofree char *list = ow_list_names(groups->names, groups->count, MOST_LISTED);
    ow_error_set(error, "no group \"%.200s\"; there %s %s", name, groups->count == 1 ? "is" : "are",
                 groups->count > 0 ? list : "none");
    return OW_NONE;
}
