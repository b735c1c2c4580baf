/* The tables behind a tumor's evidence. */
#include "base/order.h"
#include "base/random.h"
#include "data/cohort/grouping.h"
#include "models/ensemble/tumor_evidence.h"
#include "models/heat.h"

/* Inverting costs the cube of these. */
enum { COHORT_PANEL = 1024, SITE_PANEL = 512, HEAT_STEPS = 2 };

/* A patient's row is that of its first sample. */
static void merge_patients(OwCohortEvidence *evidence, const OwScene *scene)
{
    const OwSparse *links = scene->links[OW_TUMORS];
    g_autoptr(OwGrouping) patients = ow_grouping_new(scene->data, "patient", NULL);
    g_autofree uint32_t *first = g_new(uint32_t, links->rows);
    for (uint32_t sample = links->rows; patients && sample-- > 0;)
        if (patients->of_sample[sample] != OW_NONE)
            first[patients->of_sample[sample]] = sample;
    evidence->row_of = ow_sequence(links->rows);
    g_autofree uint32_t *rows = g_new(uint32_t, ow_sparse_entries(links));
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        if (patients && patients->of_sample[sample] != OW_NONE)
            evidence->row_of[sample] = first[patients->of_sample[sample]];
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            rows[entry] = evidence->row_of[sample];
    }
    OwPairs pairs = {.count = ow_sparse_entries(links), .row = rows, .column = links->column};
    evidence->rows = ow_sparse_from_pairs(links->rows, links->columns, &pairs);
    evidence->columns = ow_sparse_transpose(evidence->rows);
}

static OwSparse *without_part(const OwSparse *rows, unsigned part)
{
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(rows));
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, OW_NONE);
    for (uint32_t entry = 0; entry < ow_sparse_entries(rows); entry++)
        keep[entry] = ow_random_below(&random, OW_LINK_PARTS) != part;
    return ow_sparse_filter(rows, keep);
}

static void find_sites(OwCohortEvidence *evidence, const OwScene *scene)
{
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", NULL);
    evidence->pool_count = 1 + (sites ? sites->count : 0);
    evidence->pools = g_new0(OwPool, evidence->pool_count);
    evidence->site_of = g_new0(uint32_t, evidence->rows->rows);
    for (uint32_t sample = 0; sites && sample < evidence->rows->rows; sample++)
        if (sites->of_sample[sample] != OW_NONE)
            evidence->site_of[sample] = 1 + sites->of_sample[sample];
}

typedef struct {
    OwCohortEvidence *evidence;
    const OwJob *job;
} Pooling;

static void fit_pool(size_t pool, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Pooling *pooling = context;
    OwCohortEvidence *evidence = pooling->evidence;
    g_autofree uint32_t *members = g_new(uint32_t, evidence->rows->rows);
    uint32_t count = 0;
    for (uint32_t row = 0; row < evidence->rows->rows; row++)
        if (ow_sparse_degree(evidence->rows, row) > 0 && (pool == 0 || evidence->site_of[row] == pool))
            members[count++] = row;
    if (pool == 0 || count >= OW_LEAST_POOL)
        ow_pool_fit(&evidence->pools[pool], evidence->rows, evidence->shown, members, count,
                    pool ? SITE_PANEL : COHORT_PANEL, pooling->job);
}

static void sum_burdens(OwCohortEvidence *evidence)
{
    evidence->burden_sums = g_new0(float, evidence->rows->columns);
    for (uint32_t row = 0; row < evidence->rows->rows; row++) {
        OwAltered altered = ow_altered_in(evidence->rows, row);
        float burden = log1pf((float)altered.count);
        for (uint32_t i = 0; i < altered.count; i++)
            evidence->burden_sums[altered.genes[i]] += burden;
        evidence->burden_total += (double)burden * altered.count;
    }
}

static void find_axes(OwCohortEvidence *evidence, const OwSparse *columns)
{
    g_auto(OwSpectrum) spectrum = ow_spectrum_of(evidence->shown, columns);
    ow_multiply(evidence->columns, spectrum.tumors, spectrum.genes);
    evidence->tumor_axes = g_steal_pointer(&spectrum.tumors);
    evidence->gene_axes = g_new(float, (size_t)OW_AXES * columns->rows);
    for (size_t axis = 1; axis <= OW_AXES; axis++)
        for (uint32_t gene = 0; gene < columns->rows; gene++)
            evidence->gene_axes[(axis - 1) * columns->rows + gene] = spectrum.genes[gene].lane[axis];
}

static bool prepare_heat(OwCohortEvidence *evidence, const OwRun *run, GError **error)
{
    if (!ow_scene_links(run->scene, OW_GENE, OW_GENE))
        return true;
    OwRun heat = {run->scene, ow_heat_models, ow_params_standard(ow_heat_models->params), run->job};
    heat.params.value[OW_HEAT_STEPS] = HEAT_STEPS;
    heat.params.value[OW_HEAT_GAMMA] = 1;
    evidence->diffusion = ow_run_diffusion(&heat, error);
    return evidence->diffusion;
}

bool ow_cohort_evidence_init(OwCohortEvidence *evidence, const OwRun *run, unsigned hidden_part,
                             GError **error)
{
    merge_patients(evidence, run->scene);
    evidence->shown = without_part(evidence->rows, hidden_part);
    find_sites(evidence, run->scene);
    sum_burdens(evidence);
    g_autoptr(OwSparse) shown_columns = ow_sparse_transpose(evidence->shown);
    find_axes(evidence, shown_columns);
    evidence->drivers = ow_site_drivers_of(shown_columns, evidence->site_of, evidence->pool_count);
    evidence->fixed.genes = evidence->rows->columns;
    ow_features_add_degree(&evidence->fixed, OW_BY_DEGREE, ow_scene_links(run->scene, OW_GENE, OW_GENE));
    ow_features_add_length(&evidence->fixed, run->scene->data);
    return prepare_heat(evidence, run, error) &&
           ow_parallel_for(evidence->pool_count, fit_pool, &(Pooling){evidence, run->job},
                           "fitting co-alteration", run->job, error);
}

void ow_cohort_evidence_clear(OwCohortEvidence *evidence)
{
    for (uint32_t pool = 0; pool < evidence->pool_count; pool++)
        ow_pool_clear(&evidence->pools[pool]);
    g_free(evidence->pools);
    ow_sparse_unref(evidence->rows);
    ow_sparse_unref(evidence->columns);
    ow_sparse_unref(evidence->shown);
    g_free(evidence->row_of);
    g_free(evidence->site_of);
    g_free(evidence->burden_sums);
    g_aligned_free(evidence->tumor_axes);
    g_free(evidence->gene_axes);
    ow_site_drivers_clear(&evidence->drivers);
    g_clear_pointer(&evidence->diffusion, ow_diffusion_unref);
    ow_features_clear(&evidence->fixed);
}

size_t ow_cohort_evidence_bytes(const OwCohortEvidence *evidence)
{
    size_t bytes = 3 * ow_sparse_bytes(evidence->rows) + ow_sparse_bytes(evidence->drivers.gains);
    for (uint32_t pool = 0; pool < evidence->pool_count; pool++)
        if (evidence->pools[pool].patients > 0)
            bytes += ow_pool_bytes(&evidence->pools[pool], evidence->rows->columns);
    return bytes;
}

uint32_t ow_site_pool_of(const OwCohortEvidence *evidence, const OwQuery *query)
{
    uint32_t pool = query->kind == OW_FROM_SITE && query->subject != OW_NONE ? 1 + query->subject
                    : query->kind == OW_FROM_SAMPLE ? evidence->site_of[query->subject]
                                                    : 0;
    return evidence->pools[pool].patients > 0 ? pool : 0;
}
