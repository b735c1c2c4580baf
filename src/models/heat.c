/* With R = gamma H + (1 - gamma) / n, teleport adds heat evenly at a rate that depends only on the total.
 * So the result is the diffusion under gamma H alone, plus one vector (the floor) times the seeds' sum.
 * Both are polynomials in B = I + H / (the largest |H[j][j]|), which alpha, M and gamma do not change. */
#include "models/heat.h"

#include <gsl/gsl_sf_gamma.h>

#include "models/adjustments.h"

typedef struct {
    double conduction; /* alpha gamma */
    double teleport;   /* alpha (1 - gamma) */
    unsigned steps;    /* 0 for exact */
    bool by_degree;
    double fastest_loss; /* the largest |H[j][j]| */
} Heat;

/* Below this nothing measurable would move. */
static const double LEAST_CONDUCTION = 1e-20;

/* In a dense network four steps reach every gene, and later ones hardly move the heat. Ending there errs by
 * at most twice the share of the heat that would go on, which is within the tolerance of 1e-4. */
enum { DENSE_DEGREE = 200, DENSE_STEPS = 4 };
static const double DENSE_TAIL = 4e-5;

static double divisor_of(const Heat *heat, const OwPackedNetwork *network, uint32_t slot)
{
    return heat->by_degree ? ow_sparse_degree(network->matrix, slot) : 1;
}

static Heat heat_of(const OwRun *run, const OwPackedNetwork *network)
{
    const double *value = run->params.value;
    Heat heat = {.conduction = value[OW_HEAT_ALPHA] * value[OW_HEAT_GAMMA],
                 .teleport = value[OW_HEAT_ALPHA] * (1 - value[OW_HEAT_GAMMA]),
                 .by_degree = value[OW_HEAT_MATRIX] == OW_DEGREE_MATRIX};
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        heat.fastest_loss =
            MAX(heat.fastest_loss, network->strength[slot] / divisor_of(&heat, network, slot));
    /* Past this bound the M-step formula turns negative and oscillates. */
    if (value[OW_HEAT_STEPS] != OW_PARAM_WORD && heat.conduction * heat.fastest_loss <= value[OW_HEAT_STEPS])
        heat.steps = (unsigned)value[OW_HEAT_STEPS];
    return heat;
}

static double growth_of(const Heat *heat)
{
    return heat->steps ? pow(1 + heat->teleport / heat->steps, heat->steps) : exp(heat->teleport);
}

/* One of the M steps is B for this share of the heat, and leaves the rest where it is. */
static double moving_share(const Heat *heat)
{
    return heat->conduction * heat->fastest_loss / heat->steps;
}

/* No eigenvalue of a Laplacian exceeds a gene's strength plus its neighbours' mean strength. */
static double laplacian_bound(const OwPackedNetwork *network)
{
    const OwSparse *matrix = network->matrix;
    double bound = 0;
    for (uint32_t slot = 0; slot < matrix->rows; slot++) {
        double around = 0;
        for (uint32_t entry = matrix->start[slot]; entry < matrix->start[slot + 1]; entry++)
            around += (double)ow_sparse_weight(matrix, entry) * network->strength[matrix->column[entry]];
        bound = MAX(bound, network->strength[slot] + around / network->strength[slot]);
    }
    return bound;
}

/* Chebyshev's series lets B have negative entries, if its eigenvalues stay above -1. Beside a large hub that
 * allows steps of nearly twice the length. */
static void lengthen_steps(Heat *heat, const OwPackedNetwork *network)
{
    if (heat->steps || heat->by_degree || heat->conduction * heat->fastest_loss <= OW_LONGEST_POISSON_TIME)
        return;
    double loss = laplacian_bound(network) / 2;
    if (heat->conduction * loss > OW_LONGEST_POISSON_TIME)
        heat->fastest_loss = MIN(heat->fastest_loss, loss);
}

static OwPolynomial conducted_heat(const Heat *heat)
{
    if (heat->conduction < LEAST_CONDUCTION)
        return ow_polynomial_power(0);
    if (heat->steps)
        return ow_polynomial_of_lazy_step(ow_polynomial_power(heat->steps), moving_share(heat));
    return ow_polynomial_exponential(heat->conduction * heat->fastest_loss);
}

/* Term k is the part of the final heat that teleported in and then took k steps. */
static OwPolynomial teleported_heat(const Heat *heat)
{
    OwPolynomial polynomial = ow_polynomial_new(false);
    if (heat->steps) {
        double per_step = heat->teleport / heat->steps;
        for (unsigned k = 0; k < heat->steps; k++)
            ow_polynomial_add(&polynomial, per_step / pow(1 + per_step, k + 1));
        return ow_polynomial_of_lazy_step(polynomial, moving_share(heat));
    }
    double moving = heat->conduction * heat->fastest_loss;
    double rate = heat->teleport + moving;
    for (unsigned k = 0;; k++) {
        double term = heat->teleport / rate * pow(moving / rate, k) * gsl_sf_gamma_inc_P(k + 1, rate);
        ow_polynomial_add(&polynomial, term);
        if (term <= 1e-10 * ow_coefficient(&polynomial, 0))
            break;
    }
    return polynomial;
}

static void set_floor(OwDiffusion *diffusion, const Heat *heat, const OwRun *run)
{
    const OwMembers *genes = ow_scene_members(run->scene, OW_TUMORS, OW_GENE);
    double log_growth = heat->steps ? heat->steps * log1p(heat->teleport / heat->steps) : heat->teleport;
    float even = (float)(-expm1(-log_growth) / genes->count);
    for (uint32_t i = 0; i < genes->count; i++)
        diffusion->floor[genes->nodes[i]] = even;
    /* The Laplacian leaves even heat as it is. So does damping, or that heat would gather on the hubs. */
    if (!heat->by_degree || run->params.value[OW_DAMPING] > 0 || heat->conduction < LEAST_CONDUCTION ||
        even == 0)
        return;
    const OwPackedNetwork *network = diffusion->network;
    g_auto(OwPolynomial) polynomial = teleported_heat(heat);
    g_auto(OwDiffuser) diffuser = ow_diffuser_new(diffusion, 1);
    float *start = ow_diffuser_start(&diffuser);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        start[slot] = 1;
    const float *spread =
        ow_spread_from_cache(run, &diffuser, &polynomial, ow_cache_key("powers of even heat"));
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        diffusion->floor[network->node_of[slot]] = spread[slot] / (float)genes->count;
}

/* A gene keeps the heat that it does not pass on. */
static void damp(OwDiffusion *diffusion, float damping_degree)
{
    const OwSparse *matrix = diffusion->network->matrix;
    diffusion->damping = damping_degree;
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        diffusion->gain[slot] *= ow_passed_share(ow_sparse_degree(matrix, slot), damping_degree);
}

OwDiffusion *ow_heat_diffusion(const OwRun *run, G_GNUC_UNUSED GError **error)
{
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(run->scene);
    Heat heat = heat_of(run, network);
    lengthen_steps(&heat, network);
    OwPolynomial polynomial = conducted_heat(&heat);
    if (ow_sparse_entries(network->matrix) > (size_t)DENSE_DEGREE * network->matrix->rows)
        ow_polynomial_shorten(&polynomial, DENSE_TAIL, DENSE_STEPS + 1);
    double growth = growth_of(&heat);
    for (unsigned k = 0; k < polynomial.coefficients->len; k++)
        g_array_index(polynomial.coefficients, double, k) /= growth;

    OwDiffusion *diffusion = ow_diffusion_new(network, polynomial);
    diffusion->scale = growth;
    diffusion->matrix_name = heat.by_degree ? "heat by degree" : "heat by Laplacian";
    double per_loss = 1 / MAX(heat.fastest_loss, LEAST_CONDUCTION);
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        diffusion->gain[slot] = (float)(per_loss / divisor_of(&heat, network, slot));
    set_floor(diffusion, &heat, run);
    damp(diffusion, ow_damping_degree(run));
    return diffusion;
}

static char *remark_on_heat(const OwRun *run)
{
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(run->scene);
    Heat heat = heat_of(run, network);
    double steps = run->params.value[OW_HEAT_STEPS];
    if (heat.steps || steps == OW_PARAM_WORD)
        return NULL;
    return g_strdup_printf("computed as M=exact: here M=%.0f would oscillate, as would any M below %.0f",
                           steps, ceil(heat.conduction * heat.fastest_loss));
}

static const OwParam heat_params[] = {
    {.name = "alpha",
     .greek = "α",
     .meaning = "spread",
     .slot = OW_HEAT_ALPHA,
     .high = 100,
     .standard = 1,
     .stops =
         (const double[]){0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 20, 50, 100, NAN},
     .tuned = "0.1,0.3,1,3,6",
     .key = 'a'},
    {.name = "M",
     .meaning = "steps",
     .slot = OW_HEAT_STEPS,
     .low = 1,
     .high = 1000,
     .standard = 6,
     .stops = (const double[]){1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 30, NAN},
     .key = 'm',
     .whole = true,
     .word = "exact"},
    {.name = "gamma",
     .greek = "γ",
     .meaning = "kept on edges",
     .slot = OW_HEAT_GAMMA,
     .high = 1,
     .standard = 0.85,
     .step = 0.05,
     .tuned = "0.5,0.85,1",
     .key = 'g'},
    {.name = "matrix",
     .meaning = "heat flows by",
     .slot = OW_HEAT_MATRIX,
     .standard = OW_DEGREE_MATRIX,
     .choices = (const char *const[]){"degree", "laplacian", NULL}},
    {OW_DAMPING_PARAM(10)},
    {OW_EVIDENCE_PARAM(1.2)},
    {0},
};

const OwModel ow_heat_models[] = {
    {.name = "heat",
     .summary = "heat diffusion from a tumor's genes (Timilsina et al. 2019)",
     .method = "heat diffusion with teleport",
     .citation = "Timilsina M et al. Predicting links between tumor samples and genes using 2-Layered graph "
                 "based diffusion approach. BMC Bioinformatics, 2019.",
     .tasks = {[OW_TUMORS] = true},
     .takes = OW_FROM_TUMORS,
     .needs_edges = true,
     .params = heat_params,
     .score = ow_linear_score,
     .explain = ow_linear_explain,
     .split = ow_linear_split,
     .diffusion = ow_heat_diffusion,
     .remark = remark_on_heat},
    {0},
};
