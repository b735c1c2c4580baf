#include "models/ensemble/channels.h"

#include <gsl/gsl_statistics_float.h>
#include <string.h>

#include "data/cohort/grouping.h"

/* A gene stands out at a site if its log likelihood ratio is past this, as by chance about 1 in 200 is. */
static const double LEAST_SURPRISE = 3.5;
/* Of the genes, by length. The cap is then about 2,000 amino acids. */
static const double UNCAPPED_SHARE = 0.97;

/* Divides each weight by the roots of its row's and its column's sums, so that hubs neither give nor
 * gather in proportion to their size. */
static OwSparse *balanced(const OwSparse *matrix)
{
    uint32_t entries = ow_sparse_entries(matrix);
    g_autofree double *sums = g_new0(double, matrix->columns);
    for (uint32_t entry = 0; entry < entries; entry++)
        sums[matrix->column[entry]] += ow_sparse_weight(matrix, entry);
    OwSparse *result = ow_sparse_new(matrix->rows, matrix->columns, entries, true);
    memcpy(result->start, matrix->start, (matrix->rows + 1) * sizeof(uint32_t));
    memcpy(result->column, matrix->column, entries * sizeof(uint32_t));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        double sum = ow_sparse_row_sum(matrix, row);
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
            result->weight[entry] =
                (float)(ow_sparse_weight(matrix, entry) / sqrt(sum * sums[matrix->column[entry]]));
    }
    return result;
}

/* Takes over `out`. */
static void add_channel(OwChannels *channels, OwEvidence kind, OwSparse *out)
{
    OwSparse *back = kind == OW_NO_EVIDENCE ? ow_sparse_ref(out) : ow_sparse_transpose(out);
    channels->channel[channels->count++] = (OwChannel){kind, out, back};
    channels->widest = MAX(channels->widest, out->rows);
}

static OwSparse *merge_channels(const OwChannel *networks, unsigned count)
{
    g_autoptr(OwSparse) all = ow_sparse_ref(networks->out);
    for (unsigned i = 1; i < count; i++) {
        g_autoptr(OwSparse) earlier = all;
        all = ow_sparse_union(earlier, networks[i].out);
    }
    return count > 1 ? balanced(all) : g_steal_pointer(&all);
}

static void add_networks(OwChannels *channels, const OwScene *scene)
{
    bool merges = scene->network_count > OW_MOST_NETWORK_CHANNELS;
    for (unsigned i = 0; i < (merges ? 1 : scene->network_count); i++) {
        const OwSparse *network = merges ? ow_scene_merged(scene) : scene->networks[i];
        if (ow_sparse_entries(network) == 0)
            continue;
        add_channel(channels, OW_NO_EVIDENCE, balanced(network));
        ow_features_add_degree(&channels->fixed, OW_BY_DEGREE, network);
    }
    if (channels->count > 0)
        channels->merged = merge_channels(channels->channel, channels->count);
}

/* A gene with no link may just go by another name in the cohort, so it counts as an ordinary one. */
static void add_frequency(OwFeatures *features, const OwSparse *by_gene)
{
    float *counts = ow_features_add(features, OW_BY_COHORT);
    for (uint32_t gene = 0; gene < by_gene->rows; gene++)
        counts[gene] = log1pf((float)ow_sparse_degree(by_gene, gene));
    ow_features_fill_gaps(features, counts);
}

/* Poisson's log likelihood ratio for an excess. */
static double surprise_of(double count, double expected)
{
    return count > expected ? count * log(count / expected) - count + expected : 0;
}

/* Sites by genes: how far the gene's carriers there exceed its share of the site's links. */
static OwSparse *find_standouts(const OwSparse *by_gene, const OwSparse *cohort, const OwGrouping *sites)
{
    g_autofree double *shares = g_new0(double, sites->count);
    for (uint32_t sample = 0; sample < cohort->rows; sample++)
        if (sites->of_sample[sample] != OW_NONE)
            shares[sites->of_sample[sample]] +=
                (double)ow_sparse_degree(cohort, sample) / ow_sparse_entries(cohort);
    g_autofree uint32_t *site_of = g_new(uint32_t, ow_sparse_entries(cohort));
    g_autofree uint32_t *gene_of = g_new(uint32_t, ow_sparse_entries(cohort));
    g_autofree float *weights = g_new(float, ow_sparse_entries(cohort));
    g_autofree uint32_t *counts = g_new0(uint32_t, sites->count);
    OwPairs pairs = {.row = site_of, .column = gene_of, .weight = weights};
    for (uint32_t gene = 0; gene < by_gene->rows; gene++) {
        size_t first = pairs.count;
        for (uint32_t entry = by_gene->start[gene]; entry < by_gene->start[gene + 1]; entry++) {
            uint32_t site = sites->of_sample[by_gene->column[entry]];
            if (site != OW_NONE && counts[site]++ == 0)
                site_of[pairs.count++] = site;
        }
        for (size_t i = first; i < pairs.count; i++) {
            double expected = shares[site_of[i]] * ow_sparse_degree(by_gene, gene);
            gene_of[i] = gene;
            weights[i] = (float)log(MAX(1, surprise_of(counts[site_of[i]], expected) / LEAST_SURPRISE));
            counts[site_of[i]] = 0;
        }
    }
    return ow_sparse_from_pairs(sites->count, by_gene->rows, &pairs);
}

/* As a channel, the sites lead from a cancer's genes to others that stand out in the same tumors. */
static void add_cohort(OwChannels *channels, const OwScene *scene)
{
    const OwSparse *by_gene = ow_scene_links(scene, OW_GENE, OW_SAMPLE);
    if (!by_gene)
        return;
    add_frequency(&channels->fixed, by_gene);
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", NULL);
    if (!sites || sites->count < 2)
        return;
    add_channel(channels, OW_BY_COHORT, find_standouts(by_gene, scene->links[OW_TUMORS], sites));
    const OwSparse *standouts = channels->channel[channels->count - 1].back;
    float *column = ow_features_add(&channels->fixed, OW_BY_COHORT);
    for (uint32_t gene = 0; gene < standouts->rows; gene++)
        column[gene] = (float)log1p(ow_sparse_row_sum(standouts, gene));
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
    for (unsigned i = 0; i < channels->count; i++) {
        ow_sparse_unref(channels->channel[i].out);
        ow_sparse_unref(channels->channel[i].back);
    }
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
    channels->widest = fixed->genes = ow_layer(scene->data, OW_GENE)->count;
    add_networks(channels, scene);
    ow_features_add_degree(fixed, OW_BY_DEGREE, ow_scene_links(scene, OW_GENE, OW_MIRNA));
    ow_features_add_degree(fixed, OW_BY_DEGREE, ow_scene_links(scene, OW_GENE, OW_LNCRNA));
    ow_features_add_degree(fixed, OW_BY_COMPLEXES, ow_scene_links(scene, OW_GENE, OW_COMPLEX));
    if (ow_scene_links(scene, OW_COMPLEX, OW_GENE))
        add_channel(channels, OW_BY_COMPLEXES, balanced(ow_scene_links(scene, OW_COMPLEX, OW_GENE)));
    if (for_cancer)
        add_cohort(channels, scene);
    float *lengths = ow_features_add_length(fixed, scene->data);
    if (lengths && !for_cancer)
        cap_lengths(lengths, fixed->genes);
    size_t bytes = (size_t)fixed->count * fixed->genes * sizeof(float);
    bytes += channels->merged && channels->merged != channels->channel->out
                 ? ow_sparse_bytes(channels->merged)
                 : 0;
    for (unsigned i = 0; i < channels->count; i++)
        bytes += (channels->channel[i].kind ? 2 : 1) * ow_sparse_bytes(channels->channel[i].out);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, channels, (GDestroyNotify)ow_channels_unref, bytes);
    return channels;
}
