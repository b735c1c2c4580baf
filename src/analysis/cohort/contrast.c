/* A gene's score is its share of one group's weighted alterations minus its share of the other's, less what
 * burdens and panels would make of that difference. Each lane of a block holds one labelling of the patients.
 */
#include "analysis/cohort/contrast.h"

#include "analysis/cohort/residuals.h"
#include "analysis/significance/null_draws.h"
#include "base/order.h"
#include "base/random.h"
#include "base/statistics.h"
#include "data/cohort/grouping.h"
#include "models/linear.h"

/* The diffuser takes no negative values, so the last lane holds an offset that lifts the others to 0 or more.
 */
enum { PER_BLOCK = OW_LANES - 1, OFFSET_LANE = PER_BLOCK };

typedef struct {
    uint32_t patient_count, gene_count;
    uint64_t seed;
    uint32_t *sides; /* per patient: 0 or 1 */
    float *weights;  /* per patient: at most the median burden over their own */
    float *burdens;
    OwResiduals residuals[OW_KINDS];
    unsigned kind_count;
    bool *tested;           /* per gene */
    uint32_t *by_site;      /* patients */
    uint32_t *sites;        /* per place in `by_site`, ascending */
    OwDiffusion *diffusion; /* optional */
    OwNullDraws *null;
    size_t first_draw, end_draw;
    OwDiffuser diffusers[OW_MAX_THREADS];
} Test;

static void clear_test(Test *test)
{
    g_free(test->sides);
    g_free(test->weights);
    g_free(test->burdens);
    for (unsigned i = 0; i < test->kind_count; i++)
        ow_residuals_clear(&test->residuals[i]);
    g_free(test->tested);
    g_free(test->by_site);
    g_free(test->sites);
    g_clear_pointer(&test->diffusion, ow_diffusion_unref);
    g_clear_pointer(&test->null, ow_null_draws_free);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        ow_diffuser_clear(&test->diffusers[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Test, clear_test)

typedef struct {
    double loads[2]; /* each side's weighted alterations */
    double noise;    /* how much the difference of a gene varies, in proportion */
} Labelling;

static Labelling labelling_of(const Test *test, const uint32_t *sides)
{
    /* One alteration more on each side, for a side that has none. */
    Labelling labelling = {.loads = {1, 1}};
    double squares[2] = {1, 1};
    for (uint32_t patient = 0; patient < test->patient_count; patient++) {
        double load = test->weights[patient] * test->burdens[patient];
        labelling.loads[sides[patient]] += load;
        squares[sides[patient]] += test->weights[patient] * load;
    }
    labelling.noise = hypot(sqrt(squares[0]) / labelling.loads[0], sqrt(squares[1]) / labelling.loads[1]);
    return labelling;
}

/* In units of the noise: a group with few alterations varies more than its shuffled stand-ins would. */
static void set_lane(const Test *test, const uint32_t *sides, OwLanes *factors, unsigned lane)
{
    Labelling labelling = labelling_of(test, sides);
    const float of_side[] = {(float)(1 / labelling.loads[0] / labelling.noise),
                             (float)(-1 / labelling.loads[1] / labelling.noise)};
    for (uint32_t patient = 0; patient < test->patient_count; patient++)
        factors[patient].lane[lane] = test->weights[patient] * of_side[sides[patient]];
}

static uint32_t *shuffled_sides(const Test *test, size_t draw)
{
    uint32_t count = test->patient_count;
    g_autofree uint32_t *donors = g_memdup2(test->by_site, count * sizeof *donors);
    OwRandom random = ow_random_stream(test->seed, draw);
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        if (end == count || test->sites[end] != test->sites[first]) {
            ow_random_shuffle(&random, donors + first, end - first);
            first = end;
        }
    }
    uint32_t *sides = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sides[test->by_site[i]] = test->sides[donors[i]];
    return sides;
}

/* Teleport would give both groups the same, so it is left out. Results are relative to what a gene with no
 * edge keeps. */
static void diffuse(Test *test, OwLanes *differences, unsigned worker)
{
    const OwDiffusion *diffusion = test->diffusion;
    const OwPackedNetwork *network = diffusion->network;
    if (!test->diffusers[worker].values)
        test->diffusers[worker] = ow_diffuser_new(diffusion, OW_LANES);
    OwLanes *start = (OwLanes *)ow_diffuser_start(&test->diffusers[worker]);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++) {
        const float *own = differences[network->node_of[slot]].lane;
        float lowest = 0;
        for (unsigned lane = 0; lane < PER_BLOCK; lane++)
            lowest = MIN(lowest, own[lane]);
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            start[slot].lane[lane] = own[lane] - lowest;
    }
    const OwLanes *spread =
        (const OwLanes *)ow_diffuser_spread(&test->diffusers[worker], &diffusion->polynomial, NULL);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        for (unsigned lane = 0; lane < PER_BLOCK; lane++)
            differences[network->node_of[slot]].lane[lane] =
                (spread[slot].lane[lane] - spread[slot].lane[OFFSET_LANE]) / diffusion->isolated;
}

/* For each lane in turn, a value per gene. */
static float *differences_of(Test *test, const OwLanes *factors, unsigned worker)
{
    g_autoptr(OwLanes) sums = ow_lanes_new(test->gene_count);
    for (unsigned i = 0; i < test->kind_count; i++)
        ow_residuals_add(&test->residuals[i], factors, sums);
    for (uint32_t gene = 0; gene < test->gene_count; gene++)
        if (!test->tested[gene])
            sums[gene] = (OwLanes){{0}};
    if (test->diffusion)
        diffuse(test, sums, worker);
    float *differences = g_new(float, PER_BLOCK *(size_t)test->gene_count);
    for (uint32_t gene = 0; gene < test->gene_count; gene++)
        for (size_t lane = 0; lane < PER_BLOCK; lane++)
            differences[lane * test->gene_count + gene] = test->tested[gene] ? sums[gene].lane[lane] : NAN;
    return differences;
}

static void draw_block(size_t block, unsigned worker, void *context)
{
    Test *test = context;
    size_t first = test->first_draw + block * PER_BLOCK;
    unsigned lanes = (unsigned)MIN(PER_BLOCK, test->end_draw - first);
    g_autoptr(OwLanes) factors = ow_lanes_new(test->patient_count);
    for (unsigned lane = 0; lane < lanes; lane++) {
        g_autofree uint32_t *sides = shuffled_sides(test, first + lane);
        set_lane(test, sides, factors, lane);
    }
    g_autofree float *differences = differences_of(test, factors, worker);
    for (size_t lane = 0; lane < lanes; lane++)
        ow_null_draws_add(test->null, first + lane, differences + lane * test->gene_count);
}

static bool draw_more(Test *test, size_t count, const char *activity, OwJob *job, GError **error)
{
    test->first_draw = test->end_draw;
    test->end_draw += count;
    return ow_parallel_for((count + PER_BLOCK - 1) / PER_BLOCK, draw_block, test, activity, job, error);
}

/* Shuffling within sites keeps a contrast of stages or sexes from finding the sites instead. */
static OwSiteOverlap order_by_site(Test *test, const OwGroup *both)
{
    uint32_t count = test->patient_count;
    g_autoptr(OwGrouping) sites = ow_grouping_new(both->cohort->data, "site", NULL);
    const char *const *names = ow_cohort_column(both->cohort, "site", NULL);
    test->by_site = ow_sequence(count);
    test->sites = g_new0(uint32_t, count);
    for (uint32_t patient = 0; sites && patient < count; patient++)
        test->sites[patient] = sites->of_sample[ow_group_describing_sample(both, patient, names)];
    ow_sort_keys(test->sites, test->by_site, count);
    if (test->sites[0] == test->sites[count - 1])
        return OW_ONE_SITE;
    for (uint32_t i = 1; i < count; i++)
        if (test->sites[i] == test->sites[i - 1] &&
            test->sides[test->by_site[i]] != test->sides[test->by_site[i - 1]])
            return OW_WITHIN_SITES;
    memset(test->sites, 0, count * sizeof(uint32_t));
    return OW_DIFFERENT_SITES;
}

/* The patients who are in exactly one of the groups. */
static OwGroup *take_sides(Test *test, OwContrast *contrast, const OwGroup *first, const OwGroup *second)
{
    const OwCohort *cohort = first->cohort;
    g_autofree uint8_t *memberships = g_new0(uint8_t, cohort->patient_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        memberships[cohort->patient_of[sample]] |=
            (first->patient_of[sample] != OW_NONE) | (second->patient_of[sample] != OW_NONE) << 1;
    for (uint32_t patient = 0; patient < cohort->patient_count; patient++)
        contrast->in_both += memberships[patient] == 3;
    g_autofree bool *chosen = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        chosen[sample] = memberships[cohort->patient_of[sample]] != 3 &&
                         (first->patient_of[sample] != OW_NONE || second->patient_of[sample] != OW_NONE);
    OwGroup *both = ow_group_of_samples(cohort, chosen, "both groups");
    test->patient_count = both->patient_count;
    test->sides = g_new0(uint32_t, both->patient_count + 1);
    for (uint32_t patient = 0; patient < both->patient_count; patient++) {
        test->sides[patient] =
            first->patient_of[both->samples->column[both->samples->start[patient]]] == OW_NONE;
        contrast->patients[test->sides[patient]]++;
    }
    return both;
}

static void mark_tested(Test *test, const OwCarriers *carriers)
{
    g_autofree uint8_t *sides_of_panel = g_new0(uint8_t, carriers->panels->len + 1);
    for (uint32_t patient = 0; patient < test->patient_count; patient++)
        if (carriers->panel_of[patient] != OW_NONE)
            sides_of_panel[carriers->panel_of[patient]] |= 1U << test->sides[patient];
    for (uint32_t gene = 0; gene < test->gene_count; gene++) {
        unsigned sides = 0;
        for (unsigned panel = 0; panel < carriers->panels->len; panel++)
            sides |= ow_panel_has(carriers->panels->pdata[panel], gene) ? sides_of_panel[panel] : 0;
        test->tested[gene] |= sides == 3;
    }
}

static void gather_alterations(Test *test, OwContrast *contrast, const OwScene *scene, const OwGroup *both)
{
    g_autoptr(OwSparse) links = ow_group_pool_links(both, scene->links[OW_TUMORS]);
    test->burdens = g_new(float, test->patient_count);
    test->weights = g_new(float, test->patient_count);
    test->tested = g_new0(bool, test->gene_count + 1);
    for (uint32_t patient = 0; patient < test->patient_count; patient++) {
        test->burdens[patient] = (float)ow_sparse_degree(links, patient);
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            contrast->genes[links->column[entry]].patients[test->sides[patient]]++;
    }
    float median = ow_median_of_positive(test->burdens, test->patient_count);
    for (uint32_t patient = 0; patient < test->patient_count; patient++)
        test->weights[patient] = test->burdens[patient] > median ? median / test->burdens[patient] : 1;
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        if (!(both->cohort->kinds & OW_KIND(kind)))
            continue;
        OwCarriers carriers = ow_carriers_of(scene, both, kind);
        mark_tested(test, &carriers);
        test->residuals[test->kind_count++] = ow_residuals_of(carriers, test->weights);
    }
}

static void order_genes(OwContrast *contrast, const OwMembers *members)
{
    g_autofree double *sizes = g_new(double, members->count + 1);
    for (uint32_t i = 0; i < members->count; i++) {
        sizes[i] = fabs(contrast->genes[members->nodes[i]].z);
        contrast->untested_count += isnan(sizes[i]) != 0;
    }
    g_autofree uint32_t *order = ow_order_falling(sizes, members->count);
    for (uint32_t i = 0; i < members->count; i++)
        g_array_append_val(contrast->order, members->nodes[order[i]]);
}

static bool test_labels(Test *test, OwContrast *contrast, size_t permutations, OwJob *job, GError **error)
{
    Labelling real = labelling_of(test, test->sides);
    /* A difference that one tumor could make must not stand out, however rare the gene. */
    double one_tumor = 1 / MIN(real.loads[0], real.loads[1]) / real.noise;
    test->null =
        ow_null_draws_new(test->gene_count, (OwNullScale){.two_sided = true, .least_spread = one_tumor});
    g_autoptr(OwLanes) factors = ow_lanes_new(test->patient_count);
    set_lane(test, test->sides, factors, 0);
    g_autofree float *observed = differences_of(test, factors, 0);
    if (!draw_more(test, OW_PILOT_DRAWS, NULL, job, error))
        return false;
    ow_null_draws_observe(test->null, observed);
    if (!draw_more(test, permutations, "shuffling labels", job, error))
        return false;
    g_autofree double *q = ow_null_draws_q(test->null);
    for (uint32_t gene = 0; gene < test->gene_count; gene++) {
        contrast->genes[gene].score = observed[gene] * real.noise;
        contrast->genes[gene].z = ow_null_draws_z(test->null, gene);
        contrast->genes[gene].q = q[gene];
    }
    return true;
}

OwContrast *ow_contrast_new(const OwRun *run, const OwGroup *first, const OwGroup *second,
                            size_t permutations, uint64_t seed, GError **error)
{
    g_auto(Test) test = {.gene_count = first->cohort->gene_count, .seed = seed};
    g_autoptr(OwContrast) contrast = g_new(OwContrast, 1);
    *contrast = (OwContrast){.genes = g_new0(OwContrastGene, test.gene_count + 1),
                             .order = g_array_new(false, false, sizeof(uint32_t))};
    g_autoptr(OwGroup) both = take_sides(&test, contrast, first, second);
    if (!ow_enough_tumors(contrast->patients[0], first->name, error) ||
        !ow_enough_tumors(contrast->patients[1], second->name, error)) {
        if (contrast->in_both > 0)
            g_prefix_error(error, "without the patients who are in both groups (%u), ", contrast->in_both);
        return NULL;
    }
    contrast->sites = order_by_site(&test, both);
    gather_alterations(&test, contrast, run->scene, both);
    if (run->scene->network_count > 0) {
        test.diffusion = ow_run_diffusion(run, error);
        if (!test.diffusion)
            return NULL;
    }
    if (!test_labels(&test, contrast, permutations, run->job, error))
        return NULL;
    order_genes(contrast, ow_scene_members(run->scene, OW_TUMORS, OW_GENE));
    return g_steal_pointer(&contrast);
}

void ow_contrast_free(OwContrast *contrast)
{
    g_free(contrast->genes);
    g_array_unref(contrast->order);
    g_free(contrast);
}
