#include "analysis/excerpt/set_name.h"

#include "analysis/cohort/gene_sets.h"
#include "base/statistics.h"

/* Reactome repeats many pathways under the name of a disease that breaks them, which would mislead. */
static bool repeats_a_pathway(const OwDataset *data, uint32_t set)
{
    const char *name = ow_node_label(data, OW_GENE_SET, set);
    return g_str_has_prefix(name, "Defective ") || g_str_has_prefix(name, "Diseases of ") ||
           g_str_equal(name, "Disease");
}

static uint32_t members_of(const OwSparse *sets, uint32_t set, const OwMembers *members)
{
    uint32_t count = 0;
    for (uint32_t entry = sets->start[set]; entry < sets->start[set + 1]; entry++)
        count += members->place[sets->column[entry]] != OW_NONE;
    return count;
}

OwSetName ow_name_by_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count,
                         uint32_t least)
{
    OwSetName best = {.set = OW_NONE};
    const OwSparse *sets = ow_dataset_links(scene->data, OW_GENE_SET, OW_GENE);
    if (!sets)
        return best;
    const OwSparse *sets_of = ow_dataset_links(scene->data, OW_GENE, OW_GENE_SET);
    const OwMembers *members = ow_scene_members(scene, task, OW_GENE);
    g_autofree uint32_t *overlaps = g_new0(uint32_t, sets->rows);
    uint32_t drawn = 0;
    for (const uint32_t *gene = genes; gene < genes + count; gene++) {
        if (members->place[*gene] == OW_NONE)
            continue;
        drawn++;
        for (uint32_t entry = sets_of->start[*gene]; entry < sets_of->start[*gene + 1]; entry++)
            overlaps[sets_of->column[entry]]++;
    }
    g_autofree bool *known_lists = ow_known_gene_lists(scene->data);
    for (uint32_t set = 0; set < sets->rows; set++) {
        if (overlaps[set] < least || known_lists[set] || repeats_a_pathway(scene->data, set))
            continue;
        double log_p =
            ow_hypergeometric_log_p(overlaps[set], drawn, members_of(sets, set, members), members->count);
        if (best.set == OW_NONE || log_p < best.log_p)
            best = (OwSetName){set, overlaps[set], log_p};
    }
    return best;
}
