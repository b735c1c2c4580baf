#include "analysis/cohort/contrast_strata.h"

#include <math.h>
#include <string.h>

#include "analysis/cohort/carriers.h"
#include "analysis/cohort/confounders.h"
#include "analysis/cohort/drivers.h"

/* A gene that drives no tumor may have only passengers, and they may favour one group by this much more than
 * burdens do, as those of late-replicating genes favour smokers. */
static const double PASSENGER_BIAS = 2;
/* A driver has at most so many times the passengers that are expected of it, or of an average gene. */
static const double MOST_EXCESS = 3;

/* A gene's rate of passengers, relative to the average gene's, is rounded up to one of these levels. */
enum { LEVELS = 64, LEVELS_PER_DOUBLING = 4, AVERAGE_LEVEL = 4 * LEVELS_PER_DOUBLING };

/* Patients who differ in nothing but their alterations. They are counted at once, for each gene. */
typedef struct {
    uint32_t side, site;
    const OwPanel *panels[OW_KINDS];
} BatchKey;

typedef struct {
    BatchKey key;
    uint32_t size;
    double *hit[OW_KINDS]; /* per level: the patients expected to have a passenger in a gene of that rate */
    OwKinds assayed;       /* for the gene at hand */
} Batch;

struct OwContrastStrata {
    OwDrivers *drivers;
    OwKinds kinds;
    OwCarriers carriers[OW_KINDS];
    GArray *batches;
    uint32_t *batch_of;  /* per patient */
    uint32_t *last_gene; /* per patient: 1 + the last gene that they were counted for */
    uint32_t site_count;
};

static void clear_batch(void *batch)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_free(((Batch *)batch)->hit[kind]);
}

static void add_patient(OwContrastStrata *strata, const OwGroup *group, uint32_t patient)
{
    Batch *batch = &g_array_index(strata->batches, Batch, strata->batch_of[patient]);
    batch->size++;
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        if (!batch->key.panels[kind])
            continue;
        if (!batch->hit[kind])
            batch->hit[kind] = g_new0(double, LEVELS);
        double rate = (double)strata->carriers[kind].burden[patient] /
                      MAX(ow_group_assay_size(group, patient, OW_KIND(kind)), 1);
        for (int level = 0; level < LEVELS && rate > 0; level++)
            batch->hit[kind][level] -=
                expm1(-rate * exp2((double)(level - AVERAGE_LEVEL) / LEVELS_PER_DOUBLING));
    }
}

OwContrastStrata *ow_contrast_strata_new(const OwScene *scene, const OwGroup *group, const uint8_t *sides,
                                         const uint32_t *sites, uint32_t site_count, OwJob *job,
                                         GError **error)
{
    OwDrivers *drivers = ow_drivers_of(scene, group, job, error);
    if (!drivers)
        return NULL;
    OwContrastStrata *strata = g_new(OwContrastStrata, 1);
    *strata = (OwContrastStrata){.drivers = drivers,
                                 .kinds = group->cohort->kinds,
                                 .batches = g_array_new(false, false, sizeof(Batch)),
                                 .batch_of = g_new(uint32_t, group->patient_count),
                                 .last_gene = g_new0(uint32_t, group->patient_count),
                                 .site_count = site_count};
    g_array_set_clear_func(strata->batches, clear_batch);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (strata->kinds & OW_KIND(kind))
            strata->carriers[kind] = ow_carriers_of(scene, group, kind);
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        Batch batch = {.key = {.side = sides[patient], .site = sites[patient]}};
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwCarriers *carriers = &strata->carriers[kind];
            if (carriers->panels && carriers->panel_of[patient] != OW_NONE)
                batch.key.panels[kind] = carriers->panels->pdata[carriers->panel_of[patient]];
        }
        g_autoptr(GBytes) key = g_bytes_new(&batch.key, sizeof batch.key);
        if (!g_hash_table_contains(places, key)) {
            g_hash_table_insert(places, g_bytes_ref(key), GUINT_TO_POINTER(strata->batches->len));
            g_array_append_val(strata->batches, batch);
        }
        strata->batch_of[patient] = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        add_patient(strata, group, patient);
    }
    return strata;
}

void ow_contrast_strata_free(OwContrastStrata *strata)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        ow_carriers_clear(&strata->carriers[kind]);
    ow_drivers_unref(strata->drivers);
    g_array_unref(strata->batches);
    g_free(strata->batch_of);
    g_free(strata->last_gene);
    g_free(strata);
}

static uint32_t carrier_count(const OwContrastStrata *strata, uint32_t gene, OwKind kind)
{
    return strata->kinds & OW_KIND(kind) ? ow_sparse_degree(strata->carriers[kind].of_gene, gene) : 0;
}

/* Sets what each batch was assayed for, and returns the kinds that count. */
static OwKinds find_assays(OwContrastStrata *strata, uint32_t gene)
{
    Batch *batches = (Batch *)strata->batches->data;
    OwKinds of_side[2] = {0};
    for (Batch *batch = batches; batch < batches + strata->batches->len; batch++) {
        batch->assayed = 0;
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            batch->assayed |= ow_panel_has(batch->key.panels[kind], gene) ? OW_KIND(kind) : 0;
        of_side[batch->key.side] |= batch->assayed;
    }
    return of_side[0] & of_side[1] ? of_side[0] & of_side[1] : of_side[0] | of_side[1];
}

/* The lowest level at which passengers alone of this kind would give the gene so many carriers. */
static int level_giving(const OwContrastStrata *strata, OwKind kind, double carriers)
{
    const Batch *batches = (const Batch *)strata->batches->data;
    int low = 0;
    for (int high = LEVELS - 1; low < high;) {
        int middle = (low + high) / 2;
        double hit = 0;
        for (const Batch *batch = batches; batch < batches + strata->batches->len; batch++)
            hit += batch->assayed & OW_KIND(kind) ? batch->hit[kind][middle] : 0;
        if (hit < carriers)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool ow_contrast_is_driver(const OwContrastStrata *strata, uint32_t gene)
{
    return strata->drivers->genes[gene].chance > 0.5;
}

static int levels_in(double factor)
{
    return (int)lround(LEVELS_PER_DOUBLING * log2(factor));
}

static int passenger_level(const OwContrastStrata *strata, uint32_t gene, OwKind kind)
{
    int level = MIN(level_giving(strata, kind, carrier_count(strata, gene, kind)) + levels_in(PASSENGER_BIAS),
                    LEVELS - 1);
    if (!ow_contrast_is_driver(strata, gene))
        return level;
    int expected =
        kind == OW_MUTATION ? level_giving(strata, kind, strata->drivers->genes[gene].expected) : 0;
    return MIN(level, MAX(expected, AVERAGE_LEVEL) + levels_in(MOST_EXCESS));
}

static OwContrastStratum *stratum_of(const OwContrastStrata *strata, const Batch *batch, OwKinds kinds,
                                     GArray *tables)
{
    return &g_array_index(tables, OwContrastStratum,
                          (size_t)batch->key.site * (strata->kinds + 1) + (batch->assayed & kinds));
}

static void count_patients(const OwContrastStrata *strata, uint32_t gene, OwKinds kinds, GArray *tables)
{
    int levels[OW_KINDS];
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        levels[kind] = carrier_count(strata, gene, kind) > 0 ? passenger_level(strata, gene, kind) : -1;
    const Batch *batches = (const Batch *)strata->batches->data;
    for (const Batch *batch = batches; batch < batches + strata->batches->len; batch++) {
        if (!(batch->assayed & kinds))
            continue;
        double spared = 1;
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            if (batch->assayed & kinds & OW_KIND(kind) && levels[kind] >= 0)
                spared *= 1 - batch->hit[kind][levels[kind]] / batch->size;
        OwContrastStratum *stratum = stratum_of(strata, batch, kinds, tables);
        stratum->patients[batch->key.side] += batch->size;
        stratum->passengers[batch->key.side] += batch->size * (1 - spared);
    }
}

static void count_carriers(OwContrastStrata *strata, uint32_t gene, OwKinds kinds, GArray *tables,
                           uint32_t carriers[2])
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        const OwSparse *of_gene = strata->carriers[kind].of_gene;
        for (uint32_t i = 0; kinds & OW_KIND(kind) && i < ow_sparse_degree(of_gene, gene); i++) {
            uint32_t patient = of_gene->column[of_gene->start[gene] + i];
            if (strata->last_gene[patient] == gene + 1)
                continue;
            strata->last_gene[patient] = gene + 1;
            const Batch *batch = &g_array_index(strata->batches, Batch, strata->batch_of[patient]);
            stratum_of(strata, batch, kinds, tables)->carriers[batch->key.side]++;
            carriers[batch->key.side]++;
        }
    }
}

void ow_contrast_strata_count(OwContrastStrata *strata, uint32_t gene, GArray *tables, uint32_t carriers[2])
{
    g_array_set_size(tables, 0);
    carriers[0] = carriers[1] = 0;
    uint32_t alterations = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        alterations += carrier_count(strata, gene, kind);
    if (alterations == 0)
        return;
    OwKinds kinds = find_assays(strata, gene);
    g_array_set_size(tables, strata->site_count * (strata->kinds + 1));
    OwContrastStratum *all = memset(tables->data, 0, tables->len * sizeof *all);
    count_patients(strata, gene, kinds, tables);
    count_carriers(strata, gene, kinds, tables, carriers);
    unsigned kept = 0;
    for (unsigned i = 0; i < tables->len; i++)
        if (all[i].patients[0] > 0 && all[i].patients[1] > 0)
            all[kept++] = all[i];
    g_array_set_size(tables, kept);
}
