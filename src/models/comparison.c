/* The methods that the heat paper compares itself with. */
#include "base/random.h"
#include "models/heat.h"
#include "models/neighbors.h"
#include "propagate/eigenvalue.h"

/* Each of these models has at most one parameter. */
enum { ONLY };
/* The series reaches this far, so that distant genes do not tie at 0. */
enum { LEAST_TERMS = 12 };
static const double NEGLIGIBLE = 1e-6;
/* Nearer to its bound, Katz's series needs thousands of terms and a float cannot follow it. */
static const double MOST_KATZ_RATIO = 0.999;

static void draw_scores(const OwRun *run, const OwQuery *query, G_GNUC_UNUSED const void *data, float *values)
{
    OwRandom random =
        ow_random_stream((uint64_t)run->params.value[ONLY], (uint64_t)query->kind << 32 | query->subject);
    uint32_t genes = ow_layer(run->scene->data, OW_GENE)->count;
    for (uint32_t gene = 0; gene < genes; gene += 2) {
        uint64_t bits = ow_random_bits(&random);
        values[gene] = (float)(int32_t)(bits >> 40) * 0x1p-24F;
        values[gene + 1] = (float)(int32_t)(bits & 0xffffff) * 0x1p-24F;
    }
}

static bool score_randomly(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                           void *context, GError **error)
{
    return ow_score_each(run, queries, count, draw_scores, NULL, sink, context, error);
}

/* factor / (I - ratio B) as Chebyshev's series. At a ratio of 0.85 it has 24 terms, the power series 85. */
static OwPolynomial resolvent(double ratio, double factor)
{
    double root = sqrt(1 - ratio * ratio);
    double decay = ratio / (1 + root);
    OwPolynomial series = ow_polynomial_new(true);
    for (unsigned k = 0; k <= LEAST_TERMS || pow(decay, k) > NEGLIGIBLE; k++)
        ow_polynomial_add(&series, (k ? 2 : 1) * factor / root * pow(decay, k));
    return series;
}

static OwDiffusion *walk_diffusion(const OwRun *run, G_GNUC_UNUSED GError **error)
{
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(run->scene);
    double restart = run->params.value[ONLY];
    OwDiffusion *diffusion = ow_diffusion_new(network, resolvent(1 - restart, restart));
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        diffusion->gain[slot] = 1 / network->strength[slot];
    diffusion->isolated = 1;
    return diffusion;
}

static double eigenvalue_of(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("eigenvalue");
    double *kept = ow_scene_cache_get(scene, OW_FROM_NETWORKS, key);
    if (!kept) {
        kept = ow_refcounted_new(sizeof(double), NULL);
        *kept = ow_largest_eigenvalue(ow_scene_merged(scene));
        ow_scene_cache_put(scene, OW_FROM_NETWORKS, key, kept, sizeof *kept);
    }
    double eigenvalue = *kept;
    ow_unref(kept);
    return eigenvalue;
}

static OwDiffusion *katz_diffusion(const OwRun *run, GError **error)
{
    double eigenvalue = eigenvalue_of(run->scene);
    double beta = run->params.value[ONLY];
    double ratio = beta == OW_PARAM_WORD ? 0.5 : beta * eigenvalue;
    if (ratio > MOST_KATZ_RATIO)
        return ow_fail_null(
            error,
            "beta=%g %s: on these networks 1/(largest eigenvalue) is %.4g; set beta below %.4g, "
            "or beta=auto for half of the bound",
            beta, ratio < 1 ? "all but diverges" : "diverges", 1 / eigenvalue, MOST_KATZ_RATIO / eigenvalue);
    OwPolynomial series = resolvent(ratio, 1);
    g_array_index(series.coefficients, double, 0) -= 1; /* paths of no length do not count */
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(run->scene);
    OwDiffusion *diffusion = ow_diffusion_new(network, series);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++) {
        diffusion->gain[slot] = (float)(1 / eigenvalue);
        diffusion->loss[slot] = (float)eigenvalue;
    }
    diffusion->isolated = 0;
    return diffusion;
}

static OwDiffusion *hotnet_diffusion(const OwRun *run, GError **error)
{
    OwRun heat = *run;
    heat.params = (OwParams){{[OW_HEAT_ALPHA] = run->params.value[ONLY],
                              [OW_HEAT_STEPS] = OW_PARAM_WORD,
                              [OW_HEAT_GAMMA] = 1,
                              [OW_HEAT_MATRIX] = OW_LAPLACIAN_MATRIX}};
    return ow_heat_diffusion(&heat, error);
}

static const OwParam random_params[] = {
    {.name = "seed",
     .meaning = "of the random scores",
     .high = UINT32_MAX,
     .standard = OW_DEFAULT_SEED,
     .stops = (const double[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, NAN},
     .whole = true},
    {0},
};

static const OwParam katz_params[] = {
    {.name = "beta",
     .greek = "β",
     .meaning = "weight of a step",
     .low = 1e-6,
     .high = 1000,
     .standard = OW_PARAM_WORD,
     .stops = (const double[]){0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, NAN},
     .word = "auto"},
    {0},
};

static const OwParam hotnet_params[] = {
    {.name = "alpha",
     .greek = "α",
     .meaning = "spread",
     .high = 100,
     .standard = 0.1,
     .stops = (const double[]){0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 5, 10, NAN},
     .tuned = "0.001,0.01,0.2,0.5,5",
     .key = 'a'},
    {0},
};

static const OwParam pagerank_params[] = {{OW_RESTART_PARAM(0.15)}, {0}};
static const OwParam hotnet2_params[] = {{OW_RESTART_PARAM(0.4)}, {0}};

#define TUMORS .tasks = {[OW_TUMORS] = true}, .takes = OW_FROM_TUMORS
#define NEIGHBORS(rule)                                                                                      \
    TUMORS, .neighbor_rule = (rule), .score = ow_neighbors_score, .explain = ow_neighbors_explain
#define LINEAR                                                                                               \
    TUMORS, .needs_edges = true, .score = ow_linear_score, .explain = ow_linear_explain,                     \
            .split = ow_linear_split

const OwModel ow_comparison_models[] = {
    {.name = "random",
     .summary = "uniform random scores",
     .tasks = {[OW_TUMORS] = true, [OW_CANCERS] = true},
     .takes = OW_FROM_TUMORS | OW_FROM_CANCER,
     .params = random_params,
     .score = score_randomly},
    {.name = "neighbors",
     .summary = "common neighbours: the seeds that share a sample with the gene",
     NEIGHBORS(OW_COMMON)},
    {.name = "jaccard", .summary = "common neighbours over all neighbours", NEIGHBORS(OW_JACCARD)},
    {.name = "adamic",
     .summary = "Adamic-Adar: common neighbours, each 1/ln(its samples)",
     NEIGHBORS(OW_ADAMIC)},
    {.name = "resource",
     .summary = "resource allocation: common neighbours, each 1/(its samples)",
     NEIGHBORS(OW_RESOURCE)},
    {.name = "attachment",
     .summary = "preferential attachment: the seeds times the gene's neighbours",
     NEIGHBORS(OW_ATTACHMENT)},
    {.name = "katz",
     .summary = "the paths from the seeds, each weighted by beta to the power of its length",
     .params = katz_params,
     .diffusion = katz_diffusion,
     LINEAR},
    {.name = "pagerank",
     .summary = "personalised PageRank: a random walk with restart 0.15",
     .params = pagerank_params,
     .diffusion = walk_diffusion,
     LINEAR},
    {.name = "hotnet",
     .summary = "HotNet's diffusion: the Laplacian's heat kernel",
     .params = hotnet_params,
     .diffusion = hotnet_diffusion,
     LINEAR},
    {.name = "hotnet2",
     .summary = "HotNet2's diffusion: a random walk with restart 0.4",
     .params = hotnet2_params,
     .diffusion = walk_diffusion,
     LINEAR},
    {0},
};
