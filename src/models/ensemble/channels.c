#include "models/ensemble/channels.h"

#include <gsl/gsl_statistics_float.h>
#include <string.h>

/* Of the genes, by length. The cap is then about 2,000 amino acids. */
static const double UNCAPPED_SHARE = 0.97;

/* Divides each weight by the roots of its two genes' sums, so that hubs neither give nor
 * gather in proportion to their size. */
static OwSparse *balanced(const OwSparse *matrix)
{
    uint32_t entries = ow_sparse_entries(matrix);
    g_autofree double *sums = g_new(double, matrix->rows);
    for (uint32_t row = 0; row < matrix->rows; row++)
        sums[row] = ow_sparse_row_sum(matrix, row);
    OwSparse *result = ow_sparse_new(matrix->rows, matrix->columns, entries, true);
    memcpy(result->start, matrix->start, (matrix->rows + 1) * sizeof(uint32_t));
    memcpy(result->column, matrix->column, entries * sizeof(uint32_t));
    for (uint32_t row = 0; row < matrix->rows; row++)
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            result->weight[entry] =
                (float)(ow_sparse_weight(matrix, entry) / sqrt(sums[row] * sums[matrix->column[entry]]));
    return result;
}

static void add_networks(OwChannels *channels, const OwScene *scene)
{
    bool merges = scene->network_count > OW_MOST_CHANNELS;
    g_autoptr(OwSparse) all = NULL;
    for (unsigned i = 0; i < (merges ? 1 : scene->network_count); i++) {
        const OwSparse *network = merges ? ow_scene_merged(scene) : scene->networks[i];
        if (ow_sparse_entries(network) == 0)
            continue;
        const OwSparse *own = channels->network[channels->count++] = balanced(network);
        ow_features_add_degree(&channels->fixed, network);
        g_autoptr(OwSparse) earlier = all;
        all = earlier ? ow_sparse_union(earlier, own) : ow_sparse_ref(own);
    }
    channels->merged = all && channels->count > 1 ? balanced(all) : g_steal_pointer(&all);
}

/* A gene with no link may just go by another name in the cohort, so it counts as an ordinary one. */
static void add_frequency(OwFeatures *features, const OwSparse *by_gene)
{
    float *counts = ow_features_add(features, OW_BY_COHORT);
    for (uint32_t gene = 0; gene < by_gene->rows; gene++)
        counts[gene] = log1pf((float)ow_sparse_degree(by_gene, gene));
    ow_features_fill_gaps(features, counts);
}

/* Cancer genes tend to be long, but a gene of thirty times the usual length is no likelier for that. */
static void cap_lengths(float *lengths, uint32_t genes)
{
    g_autofree float *sorted = g_memdup2(lengths, genes * sizeof *lengths);
    float cap = gsl_stats_float_select(sorted, 1, genes, (size_t)(genes * UNCAPPED_SHARE));
    for (uint32_t gene = 0; gene < genes; gene++)
        lengths[gene] = MIN(lengths[gene], cap);
}

static void clear_channels(void *data)
{
    OwChannels *channels = data;
    for (unsigned i = 0; i < channels->count; i++)
        ow_sparse_unref(channels->network[i]);
    g_clear_pointer(&channels->merged, ow_sparse_unref);
    ow_features_clear(&channels->fixed);
}

void ow_channels_unref(OwChannels *channels)
{
    g_atomic_rc_box_release_full(channels, clear_channels);
}

OwChannels *ow_channels_of(const OwScene *scene, bool for_cancer)
{
    OwCacheKey key = ow_cache_key(for_cancer ? "channels of cancers" : "channels of seeds");
    OwChannels *channels = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (channels)
        return channels;
    channels = g_atomic_rc_box_new0(OwChannels);
    OwFeatures *fixed = &channels->fixed;
    fixed->genes = ow_layer(scene->data, OW_GENE)->count;
    add_networks(channels, scene);
    ow_features_add_degree(fixed, ow_scene_links(scene, OW_GENE, OW_MIRNA));
    ow_features_add_degree(fixed, ow_scene_links(scene, OW_GENE, OW_LNCRNA));
    if (for_cancer && ow_scene_links(scene, OW_GENE, OW_SAMPLE))
        add_frequency(fixed, ow_scene_links(scene, OW_GENE, OW_SAMPLE));
    float *lengths = ow_features_add_length(fixed, scene->data);
    if (lengths && !for_cancer)
        cap_lengths(lengths, fixed->genes);
    size_t bytes = (size_t)fixed->count * fixed->genes * sizeof(float);
    bytes += channels->count > 1 ? ow_sparse_bytes(channels->merged) : 0;
    for (unsigned i = 0; i < channels->count; i++)
        bytes += ow_sparse_bytes(channels->network[i]);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, channels, (GDestroyNotify)ow_channels_unref, bytes);
    return channels;
}
