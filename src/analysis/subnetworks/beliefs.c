#include "analysis/subnetworks/beliefs.h"

#include <math.h>

static const double LOG_PRIOR = -8.7, PRIOR_BY_DEGREE = 0.33;
/* No gene's own evidence counts for more, so that one outlier does not outweigh a module. */
static const double HIGHEST_Z = 6;

static void clear_network(void *data)
{
    OwBeliefNetwork *network = data;
    ow_packed_network_unref(network->packed);
    g_free(network->echo);
    g_free(network->prior);
}

void ow_belief_network_unref(OwBeliefNetwork *network)
{
    g_atomic_rc_box_release_full(network, clear_network);
}

static void normalise_weights(OwBeliefNetwork *network)
{
    OwSparse *matrix = network->packed->matrix;
    const float *strength = network->packed->strength;
    float *weights = g_new(float, ow_sparse_entries(matrix) + 1);
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        for (uint32_t entry = matrix->start[slot]; entry < matrix->start[slot + 1]; entry++) {
            double ends = (double)strength[slot] * strength[matrix->column[entry]];
            weights[entry] = (float)(ow_sparse_weight(matrix, entry) / sqrt(ends));
            network->echo[slot] += weights[entry] * weights[entry];
        }
    g_free(matrix->weight);
    matrix->weight = weights;
}

static void set_priors(OwBeliefNetwork *network)
{
    const OwSparse *matrix = network->packed->matrix;
    double mean = 0;
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        mean += log(ow_sparse_degree(matrix, slot)) / matrix->rows;
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        network->prior[slot] =
            (float)exp(LOG_PRIOR + PRIOR_BY_DEGREE * (log(ow_sparse_degree(matrix, slot)) - mean));
}

OwBeliefNetwork *ow_belief_network_of(const OwScene *scene)
{
    static const char key[] = "belief network";
    OwBeliefNetwork *network = ow_scene_cache_get(scene, OW_FROM_NETWORKS, key);
    if (network)
        return network;
    network = g_atomic_rc_box_new0(OwBeliefNetwork);
    network->packed = ow_packed_network_new(ow_scene_merged(scene));
    network->echo = g_new0(float, network->packed->matrix->rows + 1);
    network->prior = g_new0(float, network->packed->matrix->rows + 1);
    normalise_weights(network);
    set_priors(network);
    ow_scene_cache_put(scene, OW_FROM_NETWORKS, key, network, (GDestroyNotify)ow_belief_network_unref,
                       ow_sparse_bytes(network->packed->matrix));
    return network;
}

float ow_likelihood_ratio(float z)
{
    static const double shifts[] = {1.5, 2, 3};
    if (isnan(z))
        return 0;
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++)
        sum += exp(shifts[i] * (fmin(z, HIGHEST_Z) - shifts[i] / 2));
    return (float)(sum / (double)G_N_ELEMENTS(shifts));
}
