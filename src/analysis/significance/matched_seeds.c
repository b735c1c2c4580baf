#include "analysis/significance/matched_seeds.h"

#include "base/order.h"
#include "base/random.h"

/* Smaller bins match hubs better, but draw the query's own genes more often. */
enum { LEAST_BIN = 4, USUAL_BIN = 50, LEAST_BINS = 20, MOST_TRIES = 1000 };

struct OwMatcher {
    uint32_t layer_size, count, bins;
    uint32_t *genes;  /* by falling degree */
    uint32_t *start;  /* per bin, and one more: its place in `genes` */
    uint32_t *bin_of; /* per gene; OW_NONE for one that is not scored */

    double *chances;  /* optional */
    double *largest;  /* per bin: its largest chance */
    double *excess;   /* a site's, per gene, over the root of its chance */
    double one_tumor; /* the least weight that a site's gene has */
};

static void cut_bins(OwMatcher *matcher, const float *degrees)
{
    uint32_t least = CLAMP(matcher->count / LEAST_BINS, LEAST_BIN, USUAL_BIN);
    const uint32_t *genes = matcher->genes;
    for (uint32_t i = 1; i < matcher->count; i++) {
        bool both_fill = i - matcher->start[matcher->bins] >= least && matcher->count - i >= least;
        /* A gene with no edge spreads nothing, so it is like no gene that has one. */
        if (degrees[genes[i]] < degrees[genes[i - 1]] && (both_fill || degrees[genes[i]] == 0))
            matcher->start[++matcher->bins] = i;
    }
    matcher->start[++matcher->bins] = matcher->count;
    for (uint32_t bin = 0; bin < matcher->bins; bin++)
        for (uint32_t i = matcher->start[bin]; i < matcher->start[bin + 1]; i++)
            matcher->bin_of[genes[i]] = bin;
}

OwMatcher *ow_matcher_new(const OwScene *scene, OwTask task)
{
    const OwMembers *members = ow_scene_members(scene, task, OW_GENE);
    const OwSparse *network = ow_scene_merged(scene);
    g_autofree float *degrees = g_new0(float, network->rows + 1);
    for (uint32_t gene = 0; gene < network->rows; gene++)
        degrees[gene] = (float)ow_sparse_degree(network, gene);
    OwMatcher *matcher = g_new(OwMatcher, 1);
    *matcher = (OwMatcher){.layer_size = network->rows,
                           .count = members->count,
                           .genes = g_memdup2(members->nodes, members->count * sizeof(uint32_t)),
                           .start = g_new0(uint32_t, members->count + 2),
                           .bin_of = g_memdup2(members->place, network->rows * sizeof(uint32_t))};
    ow_order_best(degrees, matcher->genes, members->count, members->count);
    cut_bins(matcher, degrees);
    return matcher;
}

void ow_matcher_free(OwMatcher *matcher)
{
    g_free(matcher->genes);
    g_free(matcher->start);
    g_free(matcher->bin_of);
    g_free(matcher->chances);
    g_free(matcher->largest);
    g_free(matcher->excess);
    g_free(matcher);
}

static void find_excess(OwMatcher *matcher, const OwQuery *site)
{
    double *excess = matcher->excess = g_new0(double, matcher->layer_size);
    matcher->one_tumor = 1;
    for (const OwSeed *seed = site->seeds; seed < site->seeds + site->seed_count; seed++) {
        excess[seed->node] = seed->weight;
        matcher->one_tumor = MIN(matcher->one_tumor, seed->weight);
    }
    for (uint32_t gene = 0; gene < matcher->layer_size; gene++)
        if (matcher->chances[gene] > 0)
            excess[gene] = (excess[gene] - matcher->chances[gene]) / sqrt(matcher->chances[gene]);
}

void ow_matcher_follow(OwMatcher *matcher, const OwQuery *query, double *chances)
{
    matcher->chances = chances;
    matcher->largest = g_new0(double, matcher->bins);
    for (uint32_t bin = 0; bin < matcher->bins; bin++)
        for (uint32_t i = matcher->start[bin]; i < matcher->start[bin + 1]; i++)
            matcher->largest[bin] = MAX(matcher->largest[bin], chances[matcher->genes[i]]);
    if (query->kind == OW_FROM_SITE)
        find_excess(matcher, query);
}

static void draw_site_bin(const OwMatcher *matcher, uint32_t bin, OwRandom *random, OwQuery *draw)
{
    g_autofree uint32_t *genes = g_new(uint32_t, matcher->start[bin + 1] - matcher->start[bin]);
    uint32_t count = 0;
    for (uint32_t i = matcher->start[bin]; i < matcher->start[bin + 1]; i++)
        if (matcher->chances[matcher->genes[i]] > 0)
            genes[count++] = matcher->genes[i];
    g_autofree uint32_t *donors = g_memdup2(genes, count * sizeof *genes);
    ow_random_shuffle(random, donors, count);
    for (uint32_t i = 0; i < count; i++) {
        double chance = matcher->chances[genes[i]];
        double weight = chance + sqrt(chance) * matcher->excess[donors[i]];
        /* In whole tumors, so that about as many genes stay unaltered. */
        double tumors = floor(weight / matcher->one_tumor + ow_random_real(random));
        if (tumors > 0)
            draw->seeds[draw->seed_count++] =
                (OwSeed){OW_GENE, genes[i], (float)MIN(1, tumors * matcher->one_tumor)};
    }
}

static void draw_site(const OwMatcher *matcher, OwRandom *random, OwQuery *draw)
{
    draw->seeds = g_renew(OwSeed, draw->seeds, matcher->count);
    draw->seed_count = 0;
    for (uint32_t bin = 0; bin < matcher->bins; bin++)
        draw_site_bin(matcher, bin, random, draw);
}

/* A place in `genes`, from `first` to the end of the bin. */
static uint32_t choose(const OwMatcher *matcher, const uint32_t *genes, uint32_t bin, uint32_t first,
                       OwRandom *random)
{
    for (unsigned tries = 1;; tries++) {
        uint32_t place = first + ow_random_below(random, matcher->start[bin + 1] - first);
        if (!matcher->chances || tries == MOST_TRIES ||
            ow_random_real(random) * matcher->largest[bin] < matcher->chances[genes[place]])
            return place;
    }
}

static void draw_genes(const OwMatcher *matcher, OwRandom *random, OwQuery *draw)
{
    g_autofree uint32_t *genes = g_memdup2(matcher->genes, matcher->count * sizeof *genes);
    g_autofree uint32_t *next = g_memdup2(matcher->start, matcher->bins * sizeof *next);
    for (OwSeed *seed = draw->seeds; seed < draw->seeds + draw->seed_count; seed++) {
        uint32_t bin = seed->layer == OW_GENE ? matcher->bin_of[seed->node] : OW_NONE;
        if (bin == OW_NONE)
            continue;
        uint32_t chosen = choose(matcher, genes, bin, next[bin], random);
        seed->node = genes[chosen];
        genes[chosen] = genes[next[bin]++];
    }
}

GArray *ow_matcher_draw(const OwMatcher *matcher, const OwQuery *query, uint64_t seed, uint64_t first,
                        size_t count, GArray *draws)
{
    for (uint64_t index = first; index < first + count; index++) {
        OwRandom random = ow_random_stream(seed, index);
        OwQuery draw = ow_query_copy(query);
        if (matcher->excess)
            draw_site(matcher, &random, &draw);
        else
            draw_genes(matcher, &random, &draw);
        g_array_append_val(draws, draw);
    }
    return draws;
}
