#include "models/ensemble/tumor_evidence.h"

#include <string.h>

#include "base/order.h"

typedef struct {
    uint32_t row; /* the patient's, or OW_NONE */
    OwAltered altered;
    float burden;
    uint32_t *genes;
    float *weights;
    OwAltered chosen; /* the genes to describe; `genes` NULL for all */
    /* For each of those */
    float *heat, *similar_carriers;
    float similar_patients, similar_links;
} Tumor;

/* One worker's room. */
typedef struct {
    OwFeatures features;
    Tumor tumors[OW_LANES];
    OwRest cohort, site;
    OwLanes *by_gene, *by_row;
    OwDiffuser diffusing;
    float *storage;
} Scratch;

typedef struct {
    const OwCohortEvidence *evidence;
    const OwQuery *queries;
    size_t count;
    const OwSparse *chosen;
    OwFeatureSink sink;
    void *context;
    OwJob *job;
    uint32_t *identity; /* per gene */
    Scratch *scratch[OW_MAX_THREADS];
} Describing;

static Scratch *scratch_new(const OwCohortEvidence *evidence)
{
    size_t genes = evidence->rows->columns;
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->features.capacity = (uint32_t)genes;
    scratch->by_gene = ow_lanes_unset(genes);
    scratch->by_row = ow_lanes_unset(evidence->rows->rows);
    if (evidence->diffusion)
        scratch->diffusing = ow_diffuser_new(evidence->diffusion, OW_LANES);
    scratch->diffusing.has_few_seeds = true;
    scratch->storage = g_new(float, (2 * OW_LANES + 2) * genes);
    scratch->cohort.carriers = scratch->storage;
    scratch->site.carriers = scratch->storage + genes;
    for (size_t lane = 0; lane < OW_LANES; lane++) {
        scratch->tumors[lane].heat = scratch->storage + (2 * lane + 2) * genes;
        scratch->tumors[lane].similar_carriers = scratch->tumors[lane].heat + genes;
    }
    return scratch;
}

static void scratch_free(Scratch *scratch)
{
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        g_free(scratch->tumors[lane].genes);
        g_free(scratch->tumors[lane].weights);
    }
    ow_features_clear(&scratch->features);
    g_aligned_free(scratch->by_gene);
    g_aligned_free(scratch->by_row);
    ow_diffuser_clear(&scratch->diffusing);
    g_free(scratch->storage);
    g_free(scratch);
}

/* A weight is how surely the gene is altered, so a list's are taken relative to the largest. */
static void read_query(Tumor *tumor, const OwCohortEvidence *evidence, const OwQuery *query)
{
    float largest = query->kind == OW_FROM_LIST ? FLT_MIN : 1;
    for (uint32_t i = 0; query->kind == OW_FROM_LIST && i < query->seed_count; i++)
        largest = MAX(largest, query->seeds[i].weight);
    tumor->row = query->kind == OW_FROM_SAMPLE ? evidence->row_of[query->subject] : OW_NONE;
    tumor->genes = g_renew(uint32_t, tumor->genes, query->seed_count);
    tumor->weights = g_renew(float, tumor->weights, query->seed_count);
    tumor->altered = (OwAltered){query->seed_count, tumor->genes, tumor->weights};
    tumor->burden = 0;
    for (uint32_t i = 0; i < query->seed_count; i++) {
        tumor->genes[i] = query->seeds[i].node;
        tumor->burden += tumor->weights[i] = query->seeds[i].weight / largest;
    }
    /* A fold can leave a sample with no gene, which no lesson is like. */
    tumor->burden = MAX(tumor->burden, 1);
}

static void unpack(const OwLanes *block, const uint32_t *slot_of, Scratch *scratch, unsigned lanes, bool heat)
{
    float *results[OW_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        results[lane] = heat ? scratch->tumors[lane].heat : scratch->tumors[lane].similar_carriers;
    if (!scratch->tumors->chosen.genes) {
        ow_lanes_unpack(block->lane, OW_LANES, slot_of, scratch->features.capacity, (1U << lanes) - 1, NULL,
                        results);
        return;
    }
    for (unsigned lane = 0; lane < lanes; lane++) {
        const OwAltered *chosen = &scratch->tumors[lane].chosen;
        for (uint32_t i = 0; i < chosen->count; i++)
            results[lane][i] =
                slot_of[chosen->genes[i]] == OW_NONE ? 0 : block[slot_of[chosen->genes[i]]].lane[lane];
    }
}

static void diffuse(const OwDiffusion *diffusion, Scratch *scratch, unsigned lanes, const OwJob *job)
{
    const uint32_t *slot_of = diffusion->network->slot_of;
    OwLanes *start = (OwLanes *)ow_diffuser_start(&scratch->diffusing);
    for (unsigned lane = 0; lane < lanes; lane++) {
        const Tumor *tumor = &scratch->tumors[lane];
        for (uint32_t i = 0; i < tumor->altered.count; i++)
            if (slot_of[tumor->genes[i]] != OW_NONE)
                start[slot_of[tumor->genes[i]]].lane[lane] = tumor->weights[i];
    }
    unpack((const OwLanes *)ow_diffuser_spread(&scratch->diffusing, &diffusion->polynomial, job), slot_of,
           scratch, lanes, true);
}

/* Turns each patient's overlap with the tumor into a weight: their cosine to the 16th, 1 for the nearest. */
static void weigh_patients(const OwSparse *rows, Scratch *scratch, unsigned lanes)
{
    for (unsigned lane = 0; lane < lanes; lane++)
        if (scratch->tumors[lane].row != OW_NONE)
            scratch->by_row[scratch->tumors[lane].row].lane[lane] = 0;
    OwLanes nearest;
    ow_lanes_fill(&nearest, FLT_MIN);
    for (uint32_t row = 0; row < rows->rows; row++) {
        float *near = scratch->by_row[row].lane;
        float size = (float)MAX(ow_sparse_degree(rows, row), 1);
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            near[lane] *= near[lane] / size;
            nearest.lane[lane] = MAX(nearest.lane[lane], near[lane]);
        }
    }
    OwLanes patients = {0};
    OwLanes links = {0};
    for (uint32_t row = 0; row < rows->rows; row++) {
        float *near = scratch->by_row[row].lane;
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float weight = near[lane] / nearest.lane[lane];
            weight = weight > 0.01F ? weight * weight : 0; /* or its power would be a slow subnormal */
            weight *= weight;
            near[lane] = weight *= weight;
            patients.lane[lane] += weight;
            links.lane[lane] += weight * (float)ow_sparse_degree(rows, row);
        }
    }
    for (unsigned lane = 0; lane < lanes; lane++) {
        scratch->tumors[lane].similar_patients = patients.lane[lane];
        scratch->tumors[lane].similar_links = links.lane[lane];
    }
}

static void find_similar(const Describing *describing, Scratch *scratch, unsigned lanes)
{
    const OwCohortEvidence *evidence = describing->evidence;
    memset(scratch->by_gene, 0, evidence->columns->rows * sizeof(OwLanes));
    for (unsigned lane = 0; lane < lanes; lane++)
        for (uint32_t i = 0; i < scratch->tumors[lane].altered.count; i++)
            scratch->by_gene[scratch->tumors[lane].genes[i]].lane[lane] = scratch->tumors[lane].weights[i];
    ow_multiply(evidence->rows, scratch->by_gene, scratch->by_row);
    weigh_patients(evidence->rows, scratch, lanes);
    ow_multiply(evidence->columns, scratch->by_row, scratch->by_gene);
    unpack(scratch->by_gene, describing->identity, scratch, lanes, false);
}

/* Passengers follow a tumor's burden, and drivers hardly do: each gene gets a slope of its own. */
static void add_burden(OwFeatures *features, const OwCohortEvidence *evidence, const Tumor *tumor,
                       const OwRest *cohort)
{
    float burden = log1pf(tumor->burden);
    ow_features_add_constant(features, OW_BY_BURDEN, burden);
    ow_features_add_constant(features, OW_BY_BURDEN, burden * burden);
    ow_features_add_constant(features, OW_BY_BURDEN, 1 / (1 + tumor->burden));

    float own = log1pf((float)cohort->own.count);
    float usual = (float)((evidence->burden_total - (double)own * cohort->own.count) / cohort->links);
    float *slope =
        ow_features_gather(features, ow_features_add(features, OW_BY_BURDEN), evidence->burden_sums);
    for (uint32_t i = 0; i < cohort->own.count; i++)
        slope[ow_features_place(features, cohort->own.genes[i])] -= own;
    float *lean = ow_features_add(features, OW_BY_BURDEN);
    const float prior = 20;
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++) {
        lean[gene] = (slope[gene] - usual * cohort->carriers[gene]) / (cohort->carriers[gene] + prior);
        slope[gene] = lean[gene] * (burden - usual);
    }
}

static void add_unseen(OwFeatures *features, const OwRest *cohort)
{
    float *unseen = ow_features_add(features, OW_BY_FREQUENCY);
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        unseen[gene] = cohort->carriers[gene] == 0 ? 1 : 0;
}

/* The log-odds of being altered in the pool. */
static void add_frequency(OwFeatures *features, OwEvidence kind, const float *carriers, float patients,
                          float prior)
{
    float *odds = ow_features_add(features, kind);
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++) {
        float count = carriers[gene] + features->column[OW_UNSEEN_COLUMN][gene];
        odds[gene] = (count + prior) / (patients - count + prior);
    }
    ow_features_log(features, odds);
}

/* In a hypermutated tumor frequency has a slope of its own. The last column is the frequency. */
static void add_saturation(OwFeatures *features, const Tumor *tumor, const OwRest *cohort)
{
    const float *frequency = features->column[features->count - 1];
    float usual = logf((cohort->links / (float)features->capacity + 10) / cohort->patients);
    float heavy = tumor->burden / (tumor->burden + 20 * cohort->links / cohort->patients);
    float *column = ow_features_add(features, OW_BY_FREQUENCY);
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        column[gene] = heavy * (frequency[gene] - usual);
    ow_features_add_constant(features, OW_BY_BURDEN, heavy);
}

/* The log of the carriers among some patients, over those that their links would give at the cohort's
 * rates. `prior` is added to both, which shrinks it towards 0. */
static void add_excess(OwFeatures *features, OwEvidence kind, const float *carriers, float links,
                       const OwRest *cohort, float prior)
{
    float *excess = ow_features_add(features, kind);
    float share = links / cohort->links;
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        excess[gene] = (carriers[gene] + prior) / (share * cohort->carriers[gene] + prior);
    ow_features_log(features, excess);
}

/* The log of the share of some patients in which the gene is not altered. */
static void add_absence(OwFeatures *features, OwEvidence kind, const float *carriers, float patients)
{
    float *absent = ow_features_add(features, kind);
    float each = 1 / (1.05F * patients + 1);
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        absent[gene] = 1 - each * carriers[gene];
    ow_features_log(features, absent);
}

/* The fit mixes several strengths of shrinkage, and so picks its own. */
static void add_site(OwFeatures *features, const Tumor *tumor, const OwRest *site, const OwRest *cohort)
{
    static const float priors[] = {0.1F, 2, 20};
    for (size_t i = 0; i < G_N_ELEMENTS(priors); i++)
        add_excess(features, OW_BY_SITE, site->carriers, site->links, cohort, priors[i]);
    add_absence(features, OW_BY_SITE, site->carriers, site->patients);
    float burden = logf(site->links / site->patients * cohort->patients / cohort->links);
    ow_features_add_constant(features, OW_BY_SITE, burden / sqrtf(1 + tumor->burden));
}

/* A driver is as common in a lightly altered tumor as in any, so there it outweighs more passengers. */
static void add_drivers(OwFeatures *features, const OwSiteDrivers *drivers, uint32_t pool, const Tumor *tumor,
                        const OwRest *site)
{
    ow_features_gather(features, ow_features_add(features, OW_BY_SITE), drivers->passenger);
    float *usual = ow_features_add_constant(features, OW_BY_SITE, 0);
    float *here = ow_features_add_constant(features, OW_BY_SITE, 0);
    float lightness = (site->links / site->patients + 5) / (tumor->burden + 5);
    const OwSparse *gains = drivers->gains;
    for (uint32_t entry = gains->start[pool]; entry < gains->start[pool + 1]; entry++) {
        uint32_t place = ow_features_place(features, gains->column[entry]);
        if (place == OW_NONE)
            continue;
        usual[place] = log1pf(gains->weight[entry]);
        here[place] = log1pf(gains->weight[entry] * lightness);
    }
}

static void add_similar(OwFeatures *features, const Tumor *tumor, const OwRest *cohort)
{
    static const float priors[] = {0.05F, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(priors); i++)
        add_excess(features, OW_BY_SIMILAR_TUMORS, tumor->similar_carriers, tumor->similar_links, cohort,
                   priors[i]);
    add_absence(features, OW_BY_SIMILAR_TUMORS, tumor->similar_carriers, tumor->similar_patients);
}

/* Relative to the heat of an average gene. A seed's own is capped, as no new gene has that much. */
static void add_heat(OwFeatures *features, const Tumor *tumor)
{
    float *heat = ow_features_add(features, OW_BY_HEAT);
    float scale = (float)features->capacity / (1 + tumor->burden);
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        heat[gene] = 1 + scale * tumor->heat[gene];
    for (uint32_t i = 0; i < tumor->altered.count; i++) {
        uint32_t place = ow_features_place(features, tumor->genes[i]);
        heat[place] = MIN(heat[place], 2);
    }
    ow_features_log(features, heat);
}

/* How much the tumors at one end of an axis favour each gene. */
static float *add_leanings(OwFeatures *features, const OwCohortEvidence *evidence, const Tumor *tumor,
                           const OwRest *cohort, unsigned axis)
{
    float *leanings = ow_features_gather(features, ow_features_add(features, OW_BY_SPECTRUM),
                                         evidence->gene_axes + (size_t)(axis - 1) * evidence->columns->rows);
    for (uint32_t i = 0; i < cohort->own.count; i++)
        leanings[ow_features_place(features, cohort->own.genes[i])] -=
            evidence->tumor_axes[tumor->row].lane[axis];
    for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
        leanings[gene] /= cohort->carriers[gene] + OW_AXIS_PRIOR;
    return leanings;
}

/* On each axis the tumor's genes place it, the more surely the more it has. */
static void add_spectrum(OwFeatures *features, const OwCohortEvidence *evidence, const Tumor *tumor,
                         const OwRest *cohort)
{
    const float per_gene = 0.03F; /* about the variance of a leaning */
    for (unsigned axis = 1; axis <= OW_AXES; axis++) {
        float *leanings = add_leanings(features, evidence, tumor, cohort, axis);
        float place = 0;
        for (uint32_t i = 0; i < tumor->altered.count; i++)
            place += tumor->weights[i] * leanings[ow_features_place(features, tumor->genes[i])];
        place /= 1 + per_gene * tumor->burden;
        for (size_t gene = 0, genes = features->genes; gene < genes; gene++)
            leanings[gene] *= place;
    }
}

static void describe(const OwCohortEvidence *evidence, Scratch *scratch, const Tumor *tumor, uint32_t pool)
{
    OwFeatures *features = &scratch->features;
    const OwRest *cohort = &scratch->cohort;
    const OwRest *site = &scratch->site;
    features->count = 0;
    features->genes = tumor->chosen.count;
    features->chosen = tumor->chosen.genes;
    ow_pool_leave_out(&scratch->cohort, evidence->pools, evidence->rows, tumor->row, features);
    add_unseen(features, cohort);
    ow_features_borrow(features, &evidence->fixed);
    add_burden(features, evidence, tumor, cohort);
    add_frequency(features, OW_BY_FREQUENCY, cohort->carriers, cohort->patients, 0.5F);
    add_frequency(features, OW_BY_FREQUENCY, cohort->carriers, cohort->patients, 10);
    add_saturation(features, tumor, cohort);
    add_similar(features, tumor, cohort);
    ow_pool_add_partners(cohort, &tumor->altered, OW_BY_PARTNERS, features);
    if (evidence->diffusion)
        add_heat(features, tumor);
    add_spectrum(features, evidence, tumor, cohort);
    /* Last, so that the other columns are in the same places for a tumor with no site. */
    if (pool == 0)
        return;
    ow_pool_leave_out(&scratch->site, &evidence->pools[pool], evidence->rows, tumor->row, features);
    add_site(features, tumor, site, cohort);
    add_drivers(features, &evidence->drivers, pool, tumor, site);
    ow_pool_add_partners(site, &tumor->altered, OW_BY_SITE_PARTNERS, features);
}

static void describe_block(size_t block, unsigned worker, void *context)
{
    Describing *describing = context;
    const OwCohortEvidence *evidence = describing->evidence;
    if (!describing->scratch[worker])
        describing->scratch[worker] = scratch_new(evidence);
    Scratch *scratch = describing->scratch[worker];
    size_t first = block * OW_LANES;
    unsigned lanes = (unsigned)MIN(OW_LANES, describing->count - first);
    const OwQuery *queries = describing->queries + first;
    for (unsigned lane = 0; lane < lanes; lane++) {
        read_query(&scratch->tumors[lane], evidence, &queries[lane]);
        scratch->tumors[lane].chosen = describing->chosen
                                           ? ow_altered_in(describing->chosen, (uint32_t)(first + lane))
                                           : (OwAltered){.count = evidence->rows->columns};
    }
    find_similar(describing, scratch, lanes);
    if (evidence->diffusion)
        diffuse(evidence->diffusion, scratch, lanes, describing->job);
    for (unsigned lane = 0; lane < lanes && !ow_job_cancelled(describing->job); lane++) {
        describe(evidence, scratch, &scratch->tumors[lane], ow_site_pool_of(evidence, &queries[lane]));
        describing->sink(first + lane, &scratch->features, describing->context, worker);
    }
}

bool ow_describe_tumors(const OwCohortEvidence *evidence, const OwQuery *queries, size_t count,
                        const OwSparse *chosen, OwFeatureSink sink, void *context, OwJob *job, GError **error)
{
    g_autofree uint32_t *identity = ow_sequence(evidence->rows->columns);
    Describing describing = {evidence, queries, count, chosen, sink, context, job, .identity = identity};
    bool finished =
        ow_parallel_for(ow_blocks_for(count), describe_block, &describing, "gathering evidence", job, error);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        g_clear_pointer(&describing.scratch[worker], scratch_free);
    return finished;
}
