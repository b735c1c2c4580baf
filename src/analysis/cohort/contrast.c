/* A group's profile is each gene's share of its weighted alterations, which takes its burden out. Diffusion
 * needs values of 0 or more, so a labelling takes two lanes, and the difference is taken afterwards. */
#include "analysis/cohort/contrast.h"

#include "analysis/significance/null_draws.h"
#include "base/order.h"
#include "base/random.h"
#include "base/statistics.h"
#include "data/names/names.h"
#include "models/linear.h"

enum { PER_BLOCK = OW_LANES / 2, COMMON_PERCENT = 5, BISECTIONS = 24 };

typedef struct {
    const OwScene *scene;
    const OwContrastOptions *options;
    const char *names[2];
    OwTumors tumors;
    OwSparse *carriers;
    OwSparse *chances;      /* per percentage of tumors hit: each tumor's chance, by its burden alone */
    uint32_t *sides;        /* per tumor: 0 or 1 */
    uint32_t *strata;       /* per place in `by_stratum`, ascending */
    uint32_t *by_stratum;   /* tumors */
    OwDiffusion *diffusion; /* optional */
    OwNullDraws *null;
    size_t first_draw, end_draw;
    OwDiffuser diffusers[OW_MAX_THREADS];
} Contrast;

static void clear_contrast(Contrast *contrast)
{
    ow_tumors_clear(&contrast->tumors);
    g_clear_pointer(&contrast->carriers, ow_sparse_unref);
    g_clear_pointer(&contrast->chances, ow_sparse_unref);
    g_clear_pointer(&contrast->diffusion, ow_diffusion_unref);
    g_clear_pointer(&contrast->null, ow_null_draws_free);
    g_free(contrast->sides);
    g_free(contrast->strata);
    g_free(contrast->by_stratum);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        ow_diffuser_clear(&contrast->diffusers[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contrast, clear_contrast)

typedef struct {
    uint32_t sizes[2];
    double loads[2];
    double noise; /* how much the difference of a gene varies, in proportion */
} Labelling;

static Labelling labelling_of(const Contrast *contrast, const uint32_t *sides)
{
    Labelling labelling = {0};
    double squares[2] = {0};
    for (uint32_t i = 0; i < contrast->tumors.count; i++) {
        double weight = contrast->tumors.weights[i];
        double load =
            weight * ow_sparse_degree(contrast->scene->links[OW_TUMORS], contrast->tumors.samples[i]);
        labelling.sizes[sides[i]]++;
        labelling.loads[sides[i]] += load;
        squares[sides[i]] += weight * load;
    }
    labelling.noise = hypot(sqrt(squares[0]) / labelling.loads[0], sqrt(squares[1]) / labelling.loads[1]);
    return labelling;
}

/* In units of the noise: a group with few alterations varies more than its shuffled stand-ins would. */
static void set_lanes(const Contrast *contrast, const uint32_t *sides, OwLanes *weights, unsigned pair)
{
    Labelling labelling = labelling_of(contrast, sides);
    for (uint32_t i = 0; i < contrast->tumors.count; i++)
        weights[i].lane[2 * pair + sides[i]] =
            (float)(contrast->tumors.weights[i] / labelling.loads[sides[i]] / labelling.noise);
}

static uint32_t *shuffled_sides(const Contrast *contrast, size_t draw)
{
    uint32_t count = contrast->tumors.count;
    g_autofree uint32_t *donors = g_memdup2(contrast->by_stratum, count * sizeof *donors);
    OwRandom random = ow_random_stream(contrast->options->seed, draw);
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        if (end == count || contrast->strata[end] != contrast->strata[first]) {
            ow_random_shuffle(&random, donors + first, end - first);
            first = end;
        }
    }
    uint32_t *sides = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sides[contrast->by_stratum[i]] = contrast->sides[donors[i]];
    return sides;
}

static double share_that_hits(const OwBackground *background, const OwTumors *tumors, double hits)
{
    double low = 1e-9;
    double high = 100;
    for (unsigned step = 0; step < BISECTIONS; step++) {
        double middle = sqrt(low * high);
        *(ow_expected_tumors(background, tumors, middle) < hits ? &low : &high) = middle;
    }
    return low;
}

static OwSparse *chances_by_burden(const OwBackground *background, const OwTumors *tumors)
{
    OwSparse *chances =
        ow_sparse_new(101, tumors->count, (size_t)(101 - COMMON_PERCENT) * tumors->count, true);
    for (uint32_t percent = COMMON_PERCENT, entry = 0; percent <= 100; percent++) {
        double share = share_that_hits(background, tumors, percent * tumors->count / 100.0);
        for (uint32_t i = 0; i < tumors->count; i++, entry++) {
            chances->column[entry] = i;
            chances->weight[entry] = (float)-expm1(-background->rate[tumors->samples[i]] * share);
        }
        chances->start[percent + 1] = entry;
    }
    return chances;
}

/* A gene counts once per tumor, so a common one has a smaller share where burdens are high. Giving each group
 * what burden predicts for the other takes that out of the difference. */
static void offset_saturation(const Contrast *contrast, const OwLanes *weights, OwLanes *profiles)
{
    g_autoptr(OwLanes) expected = ow_lanes_unset(contrast->chances->rows);
    ow_multiply(contrast->chances, weights, expected);
    for (uint32_t gene = 0; gene < contrast->carriers->rows; gene++) {
        uint32_t percent = (200 * contrast->tumors.hits[gene] / contrast->tumors.count + 1) / 2;
        for (unsigned lane = 0; percent >= COMMON_PERCENT && lane < OW_LANES; lane++)
            profiles[gene].lane[lane] += expected[percent].lane[lane ^ 1];
    }
}

/* Teleport would give both profiles the same, so it is left out.
 * Results are relative to what a gene with no edge keeps. */
static void diffuse(Contrast *contrast, OwLanes *profiles, unsigned worker)
{
    const OwDiffusion *diffusion = contrast->diffusion;
    const OwPackedNetwork *network = diffusion->network;
    if (!contrast->diffusers[worker].values)
        contrast->diffusers[worker] = ow_diffuser_new(diffusion, OW_LANES);
    OwLanes *start = (OwLanes *)ow_diffuser_start(&contrast->diffusers[worker]);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        start[slot] = profiles[network->node_of[slot]];
    const OwLanes *spread =
        (const OwLanes *)ow_diffuser_spread(&contrast->diffusers[worker], &diffusion->polynomial, NULL);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            profiles[network->node_of[slot]].lane[lane] = spread[slot].lane[lane] / diffusion->isolated;
}

/* For each pair of lanes in turn, a value per gene. */
static float *differences_of(Contrast *contrast, const OwLanes *weights, unsigned worker)
{
    uint32_t genes = contrast->carriers->rows;
    g_autoptr(OwLanes) profiles = ow_lanes_unset(genes);
    ow_multiply(contrast->carriers, weights, profiles);
    offset_saturation(contrast, weights, profiles);
    if (contrast->diffusion)
        diffuse(contrast, profiles, worker);
    float *differences = g_new(float, (size_t)genes *PER_BLOCK);
    for (uint32_t gene = 0; gene < genes; gene++)
        for (size_t pair = 0; pair < PER_BLOCK; pair++)
            differences[pair * genes + gene] =
                profiles[gene].lane[2 * pair] - profiles[gene].lane[2 * pair + 1];
    return differences;
}

static void draw_block(size_t block, unsigned worker, void *context)
{
    Contrast *contrast = context;
    size_t first = contrast->first_draw + block * PER_BLOCK;
    unsigned pairs = (unsigned)MIN(PER_BLOCK, contrast->end_draw - first);
    g_autoptr(OwLanes) weights = ow_lanes_new(contrast->tumors.count);
    for (unsigned pair = 0; pair < pairs; pair++) {
        g_autofree uint32_t *sides = shuffled_sides(contrast, first + pair);
        set_lanes(contrast, sides, weights, pair);
    }
    g_autofree float *differences = differences_of(contrast, weights, worker);
    for (size_t pair = 0; pair < pairs; pair++)
        ow_null_draws_add(contrast->null, first + pair, differences + pair * contrast->carriers->rows);
}

static bool draw_more(Contrast *contrast, size_t count, const char *activity, OwJob *job, GError **error)
{
    contrast->first_draw = contrast->end_draw;
    contrast->end_draw += count;
    return ow_parallel_for(ow_blocks_for(2 * count), draw_block, contrast, activity, job, error);
}

/* Shuffling within sites keeps a contrast of stages or sexes from finding the sites instead. */
static void find_strata(Contrast *contrast, OwJob *job)
{
    uint32_t count = contrast->tumors.count;
    bool of_sites = ow_same_name(contrast->options->column, "site");
    g_autoptr(OwGrouping) sites = of_sites ? NULL : ow_grouping_new(contrast->scene->data, "site", NULL);
    contrast->by_stratum = ow_sequence(count);
    contrast->strata = g_new0(uint32_t, count);
    for (uint32_t i = 0; sites && i < count; i++)
        contrast->strata[i] = sites->of_sample[contrast->tumors.samples[i]];
    ow_sort_keys(contrast->strata, contrast->by_stratum, count);
    if (contrast->strata[0] == contrast->strata[count - 1])
        return;
    for (uint32_t i = 1; i < count; i++) {
        if (contrast->strata[i] == contrast->strata[i - 1] &&
            contrast->sides[contrast->by_stratum[i]] != contrast->sides[contrast->by_stratum[i - 1]]) {
            ow_job_note(job, "labels are shuffled within each site");
            return;
        }
    }

    memset(contrast->strata, 0, count * sizeof(uint32_t));
    ow_job_note(job, "no site has both groups, so what sets them apart may be their sites");
}

static bool choose_tumors(Contrast *contrast, GError **error)
{
    const OwContrastOptions *options = contrast->options;
    g_autoptr(OwGrouping) groups = ow_grouping_new(contrast->scene->data, options->column, error);
    g_autofree bool *chosen = groups ? ow_samples_at(contrast->scene, options->site, error) : NULL;
    if (!chosen)
        return false;
    uint32_t found[2] = {OW_NONE, OW_NONE};
    for (unsigned side = 0; side < 2 && options->groups[side]; side++) {
        found[side] = ow_grouping_find(groups, options->groups[side], error);
        if (found[side] == OW_NONE)
            return false;
        contrast->names[side] = groups->names[found[side]];
    }
    if (found[0] == found[1])
        return ow_fail(error, "both groups are %s; name two, or one to set it against the rest",
                       contrast->names[0]);
    for (uint32_t sample = 0; sample < contrast->scene->links[OW_TUMORS]->rows; sample++) {
        uint32_t group = groups->of_sample[sample];
        chosen[sample] &= group != OW_NONE && (group == found[0] || group == found[1] || found[1] == OW_NONE);
    }
    contrast->tumors = ow_tumors_of(contrast->scene, chosen);
    contrast->carriers = ow_carriers(contrast->scene, &contrast->tumors);
    contrast->sides = g_new0(uint32_t, contrast->tumors.count + 1);
    for (uint32_t i = 0; i < contrast->tumors.count; i++)
        contrast->sides[i] = groups->of_sample[contrast->tumors.samples[i]] != found[0];
    return true;
}

static void add_gene(OwTable *table, const Contrast *contrast, uint32_t gene, double score, double q)
{
    uint32_t hits[2] = {0};
    for (uint32_t entry = contrast->carriers->start[gene]; entry < contrast->carriers->start[gene + 1];
         entry++)
        hits[contrast->sides[contrast->carriers->column[entry]]]++;
    double z = ow_null_draws_z(contrast->null, gene);
    ow_table_add_text(table, ow_node_name(contrast->scene->data, OW_GENE, gene));
    ow_table_add_number(table, score);
    ow_table_add_number(table, z);
    ow_table_add_number(table, q);
    ow_table_add_text(table, z == 0 ? NULL : contrast->names[z < 0]);
    ow_table_add_number(table, hits[0]);
    ow_table_add_number(table, hits[1]);
}

static OwTable *table_of(const Contrast *contrast, const float *observed, double unit, OwJob *job)
{
    const OwMembers *genes = ow_scene_members(contrast->scene, OW_TUMORS, OW_GENE);
    g_autofree double *q = ow_null_draws_q(contrast->null);
    g_autofree double *sizes = g_new(double, genes->count);
    size_t found = 0;
    for (uint32_t i = 0; i < genes->count; i++) {
        sizes[i] = fabs(ow_null_draws_z(contrast->null, genes->nodes[i]));
        found += q[genes->nodes[i]] < 0.05;
    }
    ow_job_note(job, "%zu of %u genes have q < 0.05 over %zu permutations", found, genes->count,
                contrast->options->permutations);
    g_autofree uint32_t *order = ow_order_falling(sizes, genes->count);
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}, {"score", OW_SCORE}, {"z", OW_SCORE},
                 {"q", OW_SCORE}, {"group", OW_TEXT}, {"tumors_a", OW_INTEGER}, {"tumors_b", OW_INTEGER});
    for (uint32_t i = 0; i < MIN(genes->count, contrast->options->top); i++) {
        uint32_t gene = genes->nodes[order[i]];
        ow_table_add_number(table, i + 1);
        add_gene(table, contrast, gene, observed[gene] * unit, q[gene]);
    }
    return table;
}

static OwTable *test_labelling(Contrast *contrast, const Labelling *real, OwJob *job, GError **error)
{
    /* A difference that one tumor could make must not stand out, however rare the gene. */
    double one_tumor = 1 / MIN(real->loads[0], real->loads[1]) / real->noise;
    contrast->null = ow_null_draws_new(contrast->carriers->rows,
                                       (OwNullScale){.two_sided = true, .least_spread = one_tumor});
    g_autoptr(OwLanes) weights = ow_lanes_new(contrast->tumors.count);
    set_lanes(contrast, contrast->sides, weights, 0);
    g_autofree float *observed = differences_of(contrast, weights, 0);
    if (!draw_more(contrast, OW_PILOT_DRAWS, NULL, job, error))
        return NULL;
    ow_null_draws_observe(contrast->null, observed);
    if (!draw_more(contrast, contrast->options->permutations, "shuffling labels", job, error))
        return NULL;
    return table_of(contrast, observed, real->noise, job);
}

OwTable *ow_contrast_table(const OwRun *run, const OwContrastOptions *options, GError **error)
{
    g_auto(Contrast) contrast = {.scene = run->scene, .options = options, .names = {NULL, "the rest"}};
    g_autoptr(OwBackground) background = ow_background_new(run->scene, error);
    if (!background || !choose_tumors(&contrast, error))
        return NULL;
    Labelling real = labelling_of(&contrast, contrast.sides);
    if (!ow_enough_tumors(real.sizes[0], contrast.names[0], error) ||
        !ow_enough_tumors(real.sizes[1], contrast.names[1], error))
        return NULL;
    ow_job_note(run->job, "%s (a, %u tumors) against %s (b, %u tumors)", contrast.names[0], real.sizes[0],
                contrast.names[1], real.sizes[1]);
    find_strata(&contrast, run->job);
    contrast.chances = chances_by_burden(background, &contrast.tumors);
    if (run->scene->network_count == 0)
        ow_job_note(run->job, "no gene network is in use, so the difference is not diffused");
    else
        contrast.diffusion = ow_run_diffusion(run, error);
    if (!contrast.diffusion && run->scene->network_count > 0)
        return NULL;
    return test_labelling(&contrast, &real, run->job, error);
}
