#include "analysis/subnetworks/beliefs.h"

#include <math.h>

/* The odds of a gene with no heat and a typical degree. Lower ones lose weak modules, and higher ones let
 * bystanders into strong ones. */
static const double LOG_PRIOR = -7.6;
/* The odds grow with the degree to this power, since a hub's heat is a mean over many neighbours, and so is
 * seldom high. */
static const double PRIOR_BY_DEGREE = 0.35;
/* Of a larger weighted network only the strongest edges count. The others join nearly any two genes. */
enum { MOST_EDGES = 1000000 };
enum { WEIGHT_STEPS = 1000 }; /* STRING's own */

static unsigned step_of(float weight)
{
    return MIN((unsigned)(weight * WEIGHT_STEPS + 0.5F), WEIGHT_STEPS);
}

/* Edges of weight 1 are not counted, lest a large unweighted network crowd out a weighted one. The strongest
 * of the others stay even if too many are equal. */
static unsigned least_step(const OwSparse *edges)
{
    if (!edges->weight || ow_sparse_entries(edges) <= 2 * MOST_EDGES)
        return 0;
    size_t counts[WEIGHT_STEPS + 1] = {0};
    for (uint32_t entry = 0; entry < ow_sparse_entries(edges); entry++)
        counts[step_of(edges->weight[entry])]++;
    size_t kept = 0;
    for (unsigned step = WEIGHT_STEPS; step-- > 0;) {
        if (kept > 0 && kept + counts[step] > 2 * (size_t)MOST_EDGES)
            return step + 1;
        kept += counts[step];
    }
    return 0;
}

static OwSparse *edges_from_step(const OwSparse *edges, unsigned step)
{
    if (step == 0)
        return ow_ref(edges);
    g_autofree bool *kept = g_new(bool, ow_sparse_entries(edges));
    for (uint32_t entry = 0; entry < ow_sparse_entries(edges); entry++)
        kept[entry] = step_of(edges->weight[entry]) >= step;
    return ow_sparse_filter(edges, kept);
}

static void normalise_weights(OwSparse *matrix, const float *strength)
{
    float *weights = g_new(float, ow_sparse_entries(matrix) + 1);
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        for (uint32_t entry = matrix->start[slot]; entry < matrix->start[slot + 1]; entry++) {
            double ends = (double)strength[slot] * strength[matrix->column[entry]];
            weights[entry] = (float)(ow_sparse_weight(matrix, entry) / sqrt(ends));
        }
    g_free(matrix->weight);
    matrix->weight = weights;
}

static float *priors_of(const OwSparse *matrix)
{
    double mean = 0;
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        mean += log(ow_sparse_degree(matrix, slot)) / matrix->rows;
    float *priors = g_new(float, matrix->rows + 1);
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        priors[slot] = (float)exp(LOG_PRIOR + PRIOR_BY_DEGREE * (log(ow_sparse_degree(matrix, slot)) - mean));
    return priors;
}

OwBeliefNetwork ow_belief_network_of(const OwScene *scene)
{
    unsigned step = least_step(ow_scene_merged(scene));
    g_autoptr(OwSparse) edges = edges_from_step(ow_scene_merged(scene), step);
    OwPackedNetwork *packed = ow_packed_network_new(edges);
    normalise_weights(packed->matrix, packed->strength);
    return (OwBeliefNetwork){packed, priors_of(packed->matrix), (float)step / WEIGHT_STEPS};
}

void ow_belief_network_clear(OwBeliefNetwork *network)
{
    ow_unref(network->packed);
    g_free(network->prior);
}

/* The shifts of an altered gene's z span those from barely visible to plain. */
float ow_likelihood_ratio(float z)
{
    static const double shifts[] = {1.5, 2, 3};
    if (isnan(z))
        return 0;
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++)
        sum += exp(shifts[i] * (fmin(z, OW_HIGHEST_Z) - shifts[i] / 2));
    return (float)(sum / (double)G_N_ELEMENTS(shifts));
}
