#include "analysis/enrich.h"

#include "measure/statistics.h"

static void count_sets(const OwSparse *sets_of, const uint32_t *genes, size_t count, uint32_t *counts)
{
    for (size_t i = 0; i < count; i++)
        for (uint32_t entry = sets_of->start[genes[i]]; entry < sets_of->start[genes[i] + 1]; entry++)
            counts[sets_of->column[entry]]++;
}

OwSetHit ow_best_gene_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count)
{
    OwSetHit best = {.set = OW_NONE};
    const OwSparse *sets_of = ow_dataset_links(scene->data, OW_GENE, OW_GENE_SET);
    if (!sets_of)
        return best;
    const OwMembers *members = ow_scene_members(scene, task, OW_GENE);
    g_autofree uint32_t *sizes = g_new0(uint32_t, sets_of->columns);
    g_autofree uint32_t *overlaps = g_new0(uint32_t, sets_of->columns);
    count_sets(sets_of, members->nodes, members->count, sizes);
    uint32_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        if (members->place[genes[i]] != OW_NONE) {
            count_sets(sets_of, &genes[i], 1, overlaps);
            drawn++;
        }
    }
    for (uint32_t set = 0; set < sets_of->columns; set++) {
        if (overlaps[set] < 2)
            continue;
        double log_p = ow_hypergeometric_log_p(overlaps[set], drawn, sizes[set], members->count);
        if (best.set == OW_NONE || log_p < best.log_p)
            best = (OwSetHit){set, overlaps[set], sizes[set], log_p};
    }
    return best;
}
