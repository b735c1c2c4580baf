#include "data/cohort/rewired_cohort.h"

#include "data/cohort/cohort.h"

/* Enough for what the sites' tests of drivers share. */
enum { CACHE_BYTES = 16 << 20 };

/* Appends to the last sample those of `from` that count, or else those that do not. */
static void append_alterations(OwCohort *cohort, uint32_t *end, const OwAlteration *from, uint32_t count,
                               bool counting)
{
    for (uint32_t i = 0; i < count; i++)
        if (ow_variant_of(cohort, &from[i])->counts == counting)
            cohort->alterations[(*end)++] = from[i];
}

static OwCohort *deal_variants(const OwCohort *real, const OwSparse *links, OwRandom *random)
{
    g_autoptr(OwSparse) donors = ow_sparse_transpose(real->links);
    for (uint32_t gene = 0; gene < donors->rows; gene++)
        ow_random_shuffle(random, donors->column + donors->start[gene], ow_sparse_degree(donors, gene));
    g_autofree uint32_t *next_donor = g_memdup2(donors->start, (donors->rows + 1) * sizeof *next_donor);

    OwCohort *cohort = g_memdup2(real, sizeof *real);
    cohort->links = ow_ref(links);
    cohort->start = g_new0(uint32_t, real->sample_count + 1);
    cohort->alterations = g_new(OwAlteration, real->start[real->sample_count] + 1);
    uint32_t end = 0;
    for (uint32_t sample = 0; sample < real->sample_count; sample++) {
        append_alterations(cohort, &end, real->alterations + real->start[sample],
                           real->start[sample + 1] - real->start[sample], false);
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++) {
            uint32_t gene = links->column[entry];
            uint32_t count = 0;
            const OwAlteration *given =
                ow_cohort_find(real, donors->column[next_donor[gene]++], gene, &count);
            append_alterations(cohort, &end, given, count, true);
        }
        ow_sort_alterations(cohort, cohort->alterations + cohort->start[sample], end - cohort->start[sample]);
        cohort->start[sample + 1] = end;
    }
    return cohort;
}

OwRewiredCohort ow_rewired_cohort(const OwDataset *real, const OwSparse *links, OwRandom *random)
{
    /* All else belongs to the real dataset, so there is nothing to clear. */
    OwDataset *data = ow_refcounted_new(sizeof *data, NULL);
    *data = *real;
    data->cohort = deal_variants(real->cohort, links, random);
    data->cohort->data = data;
    g_autoptr(OwCache) cache = ow_cache_new(CACHE_BYTES);
    g_autoptr(OwScene) with_real_links = ow_scene_new(data, (const char *[]){NULL}, cache);
    return (OwRewiredCohort){ow_scene_with_links(with_real_links, OW_TUMORS, links), data};
}

void ow_rewired_cohort_clear(OwRewiredCohort *rewired)
{
    ow_unref(rewired->scene);
    OwCohort *cohort = rewired->data->cohort;
    ow_unref(cohort->links);
    g_free(cohort->start);
    g_free(cohort->alterations);
    g_free(cohort);
    ow_unref(rewired->data);
}
