#include "analysis/cohort/contrast_strata.h"

#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/strata.h"

/* A gene that drives no tumor may have only passengers, and they may favour one group by this much more than
 * burdens do, as those of late-replicating genes favour smokers. */
static const double PASSENGER_BIAS = 2;
/* A driver has at most so many times the passengers that are expected of it, or of an average gene. */
static const double MOST_EXCESS = 2;

/* A gene's rate of passengers, relative to the average gene's, is rounded up to one of these levels. */
enum { LEVELS = 64, LEVELS_PER_DOUBLING = 4, AVERAGE_LEVEL = 4 * LEVELS_PER_DOUBLING };

/* Per level: the patients of a batch who are expected to have a passenger in a gene of that rate. */
typedef double Hits[LEVELS];

struct OwContrastStrata {
    OwStrata *by_arm;
    Hits *hits[OW_KINDS]; /* per batch */
    uint32_t site_count;
};

static Hits *expect_hits(const OwStrata *by_arm, OwKind kind)
{
    Hits *hits = g_new0(Hits, by_arm->batch_count);
    for (uint32_t patient = 0; patient < by_arm->group->patient_count; patient++) {
        uint32_t batch = by_arm->batch_of[patient];
        double rate = by_arm->burdens[kind][patient] / ow_panel_size(by_arm->batches[batch].panels[kind]);
        for (int level = 0; level < LEVELS && rate > 0; level++)
            hits[batch][level] -= expm1(-rate * exp2((double)(level - AVERAGE_LEVEL) / LEVELS_PER_DOUBLING));
    }
    return hits;
}

OwContrastStrata *ow_contrast_strata_new(const OwGroup *group, const uint32_t *arms, uint32_t site_count)
{
    OwContrastStrata *strata = g_new(OwContrastStrata, 1);
    *strata = (OwContrastStrata){.by_arm = ow_strata_by(group, arms), .site_count = site_count};
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (strata->by_arm->burdens[kind])
            strata->hits[kind] = expect_hits(strata->by_arm, kind);
    return strata;
}

void ow_contrast_strata_free(OwContrastStrata *strata)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_free(strata->hits[kind]);
    ow_strata_free(strata->by_arm);
    g_free(strata);
}

/* Per batch, the kinds that count and that it was assayed for. `kinds` becomes all that count. */
static OwKinds *find_assays(const OwStrata *by_arm, uint32_t gene, OwKinds *kinds)
{
    OwKinds *assays = g_new(OwKinds, by_arm->batch_count);
    OwKinds of_side[2] = {0};
    for (uint32_t batch = 0; batch < by_arm->batch_count; batch++)
        of_side[by_arm->batches[batch].site % 2] |= assays[batch] =
            ow_batch_assays(&by_arm->batches[batch], gene);
    *kinds = of_side[0] & of_side[1] ? of_side[0] & of_side[1] : of_side[0] | of_side[1];
    for (uint32_t batch = 0; batch < by_arm->batch_count; batch++)
        assays[batch] &= *kinds;
    return assays;
}

/* The lowest level at which passengers alone of this kind would give the gene so many carriers. */
static int level_giving(const OwContrastStrata *strata, const OwKinds *assays, OwKind kind, double carriers)
{
    int low = 0;
    for (int high = LEVELS - 1; low < high;) {
        int middle = (low + high) / 2;
        double hit = 0;
        for (uint32_t batch = 0; batch < strata->by_arm->batch_count; batch++)
            hit += assays[batch] & OW_KIND(kind) ? strata->hits[kind][batch][middle] : 0;
        if (hit < carriers)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int levels_in(double factor)
{
    return (int)lround(LEVELS_PER_DOUBLING * log2(factor));
}

/* -1 if the gene has no alteration of this kind. */
static int passenger_level(const OwContrastStrata *strata, const OwKinds *assays, uint32_t gene,
                           const OwDriverGene *driver, OwKind kind)
{
    uint32_t carriers = ow_strata_carrier_count(strata->by_arm, gene, kind);
    if (carriers == 0)
        return -1;
    int level = MIN(level_giving(strata, assays, kind, carriers) + levels_in(PASSENGER_BIAS), LEVELS - 1);
    if (!driver)
        return level;
    int expected = kind == OW_MUTATION ? level_giving(strata, assays, kind, driver->expected) : 0;
    return MIN(level, MAX(expected, AVERAGE_LEVEL) + levels_in(MOST_EXCESS));
}

GArray *ow_contrast_tables(const OwContrastStrata *strata, uint32_t gene, const OwDriverGene *driver,
                           uint32_t carriers[2])
{
    const OwStrata *by_arm = strata->by_arm;
    OwKinds kinds = 0;
    g_autofree OwKinds *assays = find_assays(by_arm, gene, &kinds);
    int levels[OW_KINDS];
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        levels[kind] = passenger_level(strata, assays, gene, driver, kind);

    size_t per_site = (size_t)kinds + 1;
    g_autofree OwContrastStratum *all = g_new0(OwContrastStratum, strata->site_count * per_site);
    for (uint32_t i = 0; i < by_arm->batch_count; i++) {
        const OwBatch *batch = &by_arm->batches[i];
        double spared = 1;
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            if (assays[i] & OW_KIND(kind) && levels[kind] >= 0)
                spared *= 1 - strata->hits[kind][i][levels[kind]] / batch->size;
        OwContrastStratum *stratum = &all[batch->site / 2 * per_site + assays[i]];
        stratum->patients[batch->site % 2] += assays[i] ? batch->size : 0;
        stratum->passengers[batch->site % 2] += batch->size * (1 - spared);
    }
    g_autoptr(GArray) patients = ow_strata_carriers(by_arm, gene, kinds);
    for (unsigned i = 0; i < patients->len; i++) {
        uint32_t batch = by_arm->batch_of[g_array_index(patients, uint32_t, i)];
        uint32_t arm = by_arm->batches[batch].site;
        all[arm / 2 * per_site + assays[batch]].carriers[arm % 2]++;
        carriers[arm % 2]++;
    }
    GArray *tables = g_array_new(false, false, sizeof(OwContrastStratum));
    for (size_t i = 0; i < strata->site_count * per_site; i++)
        if (all[i].patients[0] > 0 && all[i].patients[1] > 0)
            g_array_append_val(tables, all[i]);
    return tables;
}
