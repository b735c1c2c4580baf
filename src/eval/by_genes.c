/* The candidates are taken a tile at a time. Diffusing a tile backwards gives what every gene would leave on
 * it. A first pass over the tiles finds the positives' scores, and a second counts the negatives. */
#include <string.h>

#include "base/memory.h"
#include "eval/fold_scoring.h"
#include "models/adjustments.h"
#include "models/linear.h"
#include "propagate/influence.h"

/* Past this, tiles are diffused in each pass rather than held. */
enum { MOST_HELD_BYTES = 272 << 20 };
/* A larger influence matrix would crowd all else out of the scene's cache. */
enum { MOST_CACHED_BYTES = 96 << 20 };
G_STATIC_ASSERT(OW_MAX_FOLDS < (int)OW_MOST_GROUPS);

/* A link of a row to a gene of a tile. */
typedef struct {
    uint32_t row, entry, lane;
} Link;

typedef struct {
    const OwRun *run;
    OwAucAccumulator *accumulator;
    const OwInfluence *influence; /* its targets are the candidates that have an edge */
    unsigned groups;              /* of a row's links: a group per fold, and the rest */
    uint32_t tiles;               /* the targets', and then those of the other candidates */
    uint32_t *genes;              /* per lane of a tile; OW_NONE where it has none */
    uint32_t *lane_of;            /* per gene: its place in `genes`, or OW_NONE */
    uint32_t *lone_negatives;     /* optional: those with no edge, as ow_negative_counts gives them */
    OwSparse *seeds;              /* row and group, by target */
    float *burdens;               /* row and group: the links in the other groups, or their weight */
    float *weights;               /* optional: of each entry of `seeds` in each fold */
    GPtrArray *factors;           /* for each group that gave evidence, its factors on all tiles */
    const OwTile **factors_of;    /* optional: those of each row and fold */
    uint32_t *first_link;         /* per tile */
    Link *links;
    OwInfluenceScratch scratch[OW_MAX_THREADS];
} Tiling;

static void clear_tiling(Tiling *tiling)
{
    g_clear_pointer(&tiling->seeds, ow_unref);
    g_free(tiling->genes);
    g_free(tiling->lane_of);
    g_free(tiling->lone_negatives);
    g_free(tiling->burdens);
    g_free(tiling->weights);
    g_clear_pointer(&tiling->factors, g_ptr_array_unref);
    g_free((void *)tiling->factors_of);
    g_free(tiling->first_link);
    g_free(tiling->links);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        ow_influence_scratch_clear(&tiling->scratch[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tiling, clear_tiling)

static uint32_t target_of_gene(const Tiling *tiling, uint32_t gene)
{
    return tiling->lane_of[gene] < tiling->influence->count ? tiling->lane_of[gene] : OW_NONE;
}

static void list_seeds(Tiling *tiling)
{
    const OwAucAccumulator *accumulator = tiling->accumulator;
    const OwSparse *links = accumulator->split->links;
    OwSparse *seeds = tiling->seeds = ow_sparse_new(
        accumulator->rows * tiling->groups, tiling->influence->count, ow_sparse_entries(links), false);
    tiling->burdens = g_new(float, seeds->rows + 1);
    uint32_t filled = 0;
    for (uint32_t cell = 0; cell < seeds->rows; cell++) {
        uint32_t sample = accumulator->sample_of[cell / tiling->groups];
        unsigned group = cell % tiling->groups;
        uint32_t others = 0;
        for (uint32_t entry = links->start[sample], end = links->start[sample + 1]; entry < end; entry++) {
            if (MIN(accumulator->split->fold_of[entry], accumulator->folds) != group)
                others++;
            else if (target_of_gene(tiling, links->column[entry]) != OW_NONE)
                seeds->column[filled++] = target_of_gene(tiling, links->column[entry]);
        }
        tiling->burdens[cell] = (float)others;
        seeds->start[cell + 1] = filled;
    }
}

/* A site's tumors share their evidence, so its factors are found once. */
static void take_evidence(Tiling *tiling, const GArray *queries, unsigned fold)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < queries->len; row++) {
        const OwQuery *query = &g_array_index(queries, OwQuery, row);
        if (!ow_uses_evidence(tiling->run, query))
            continue;
        OwTile *factors = g_hash_table_lookup(known, query->evidence);
        if (!factors) {
            factors = ow_tiles_unset(tiling->tiles);
            for (uint32_t i = 0; i < tiling->tiles * OW_TILE; i++)
                factors[i / OW_TILE].lane[i % OW_TILE] =
                    tiling->genes[i] == OW_NONE ? 1
                                                : ow_evidence_factor(tiling->run, query, tiling->genes[i]);
            g_hash_table_insert(known, (void *)query->evidence, factors);
            g_ptr_array_add(tiling->factors, factors);
        }
        tiling->factors_of[row * tiling->accumulator->folds + fold] = factors;
    }
}

static bool weigh_seeds(Tiling *tiling, const OwProtocol *protocol, GError **error)
{
    const OwSparse *seeds = tiling->seeds;
    size_t folds = tiling->accumulator->folds;
    if (!ow_memory_check(ow_sparse_entries(seeds) * folds * sizeof(float), "the evaluation", error))
        return false;
    tiling->weights = g_new(float, ow_sparse_entries(seeds) * folds + 1);
    tiling->factors = g_ptr_array_new_with_free_func(g_aligned_free);
    tiling->factors_of = g_new0(const OwTile *, (folds * tiling->accumulator->rows) + 1);
    g_autofree float *of_target = g_new0(float, seeds->columns + 1);
    for (unsigned fold = 0; fold < folds; fold++) {
        g_autoptr(GArray) queries =
            ow_fold_queries(tiling->run, protocol, tiling->accumulator, fold, true, error);
        if (!queries || !ow_job_check(tiling->run->job, error))
            return false;
        take_evidence(tiling, queries, fold);
        for (size_t row = 0, cell = 0; row < queries->len; row++, cell += tiling->groups) {
            const OwQuery *query = &g_array_index(queries, OwQuery, row);
            tiling->burdens[cell + fold] = (float)ow_query_total_weight(query);
            for (const OwSeed *seed = query->seeds; seed < query->seeds + query->seed_count; seed++)
                if (target_of_gene(tiling, seed->node) != OW_NONE)
                    of_target[target_of_gene(tiling, seed->node)] = seed->weight;
            for (uint32_t entry = seeds->start[cell]; entry < seeds->start[cell + tiling->groups]; entry++) {
                tiling->weights[entry * folds + fold] = of_target[seeds->column[entry]];
                of_target[seeds->column[entry]] = 0;
            }
        }
    }
    return true;
}

/* Only the candidates are ever seeds, so a tile needs no other rows. */
static void lay_out_genes(Tiling *tiling)
{
    const OwMembers *candidates = ow_scene_candidates(tiling->run->scene);
    const OwInfluence *influence = tiling->influence;
    const OwPackedNetwork *network = influence->diffusion->network;
    tiling->tiles = influence->tiles + (candidates->count - influence->count + OW_TILE - 1) / OW_TILE;
    size_t lanes = (size_t)tiling->tiles * OW_TILE;
    tiling->genes = memset(g_new(uint32_t, lanes + 1), UINT8_MAX, lanes * sizeof(uint32_t));
    tiling->lane_of = memset(g_new(uint32_t, network->nodes), UINT8_MAX, network->nodes * sizeof(uint32_t));
    for (uint32_t target = 0; target < influence->count; target++)
        tiling->genes[target] = network->node_of[influence->slots[target]];
    for (uint32_t i = 0, lane = influence->tiles * OW_TILE; i < candidates->count; i++)
        if (network->slot_of[candidates->nodes[i]] == OW_NONE)
            tiling->genes[lane++] = candidates->nodes[i];
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (tiling->genes[lane] != OW_NONE)
            tiling->lane_of[tiling->genes[lane]] = lane;
}

static void list_links(Tiling *tiling)
{
    const OwAucAccumulator *accumulator = tiling->accumulator;
    const OwSparse *links = accumulator->split->links;
    tiling->first_link = g_new0(uint32_t, tiling->tiles + 2);
    uint32_t *next = tiling->first_link + 1;
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        const uint32_t *start = &links->start[accumulator->sample_of[row]];
        for (uint32_t entry = start[0]; entry < start[1]; entry++)
            next[tiling->lane_of[links->column[entry]] / OW_TILE + 1]++;
    }
    for (uint32_t tile = 0; tile < tiling->tiles; tile++)
        next[tile + 1] += next[tile];
    tiling->links = g_new(Link, next[tiling->tiles] + 1);
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        const uint32_t *start = &links->start[accumulator->sample_of[row]];
        for (uint32_t entry = start[0]; entry < start[1]; entry++) {
            uint32_t lane = tiling->lane_of[links->column[entry]];
            tiling->links[next[lane / OW_TILE]++] = (Link){row, entry, lane % OW_TILE};
        }
    }
}

/* What all rows' scores on one tile are made of. */
typedef struct {
    size_t index;
    const OwTile *influence; /* NULL if its genes have no edge */
    OwTile floor;
} Tile;

static Tile tile_of(Tiling *tiling, size_t index, unsigned worker)
{
    Tile tile = {.index = index};
    if (index < tiling->influence->tiles)
        tile.influence =
            ow_influence_tile(tiling->influence, index, &tiling->scratch[worker], tiling->run->job);
    const uint32_t *genes = tiling->genes + index * OW_TILE;
    for (unsigned lane = 0; lane < OW_TILE && genes[lane] != OW_NONE; lane++)
        tile.floor.lane[lane] = tiling->influence->diffusion->floor[genes[lane]];
    return tile;
}

/* Both passes go through here, so a positive and a negative that should tie do so to the last bit. */
static void score_row(const Tiling *tiling, const Tile *tile, uint32_t row, OwTile *restrict out)
{
    static const uint32_t NO_SEEDS[OW_MOST_GROUPS + 1];
    size_t cell = (size_t)row * tiling->groups;
    unsigned folds = tiling->accumulator->folds;
    OwOthers others = {tile->influence ? tiling->seeds->start + cell : NO_SEEDS,
                       tiling->seeds->column,
                       tiling->groups,
                       folds,
                       tiling->burdens + cell,
                       tiling->weights,
                       tile->influence,
                       &tile->floor,
                       out};
    OW_SIMD(ow_kernel_sum_others)(&others);
    for (unsigned fold = 0; tiling->factors_of && fold < folds; fold++) {
        const OwTile *factors = tiling->factors_of[(size_t)row * folds + fold];
        for (unsigned lane = 0; factors && lane < OW_TILE; lane++)
            out[fold].lane[lane] *= factors[tile->index].lane[lane];
    }
}

static void find_positives(size_t tile, unsigned worker, void *context)
{
    Tiling *tiling = context;
    const OwAucAccumulator *accumulator = tiling->accumulator;
    Tile parts = tile_of(tiling, tile, worker);
    OwTile scores[OW_MAX_FOLDS];
    uint32_t scored = OW_NONE;
    for (uint32_t i = tiling->first_link[tile]; i < tiling->first_link[tile + 1]; i++) {
        Link link = tiling->links[i];
        if (accumulator->place_of[link.entry] == OW_NONE)
            continue;
        if (link.row != scored)
            score_row(tiling, &parts, scored = link.row, scores);
        accumulator->positives[accumulator->place_of[link.entry]] =
            scores[accumulator->split->fold_of[link.entry]].lane[link.lane];
    }
}

/* For each assay and fold, a bit for each lane of the tile that is no candidate. */
static uint64_t *excluded_lanes(const Tiling *tiling, size_t tile)
{
    const OwCandidates *candidates = tiling->accumulator->candidates;
    size_t folds = tiling->accumulator->folds;
    uint64_t *excluded = g_new0(uint64_t, candidates->assays->len * folds);
    for (unsigned lane = 0; lane < OW_TILE; lane++) {
        uint32_t gene = tiling->genes[tile * OW_TILE + lane];
        for (uint32_t assay = 0; assay < candidates->assays->len; assay++)
            for (unsigned fold = 0; fold < folds; fold++)
                if (gene == OW_NONE || ow_assay(candidates, assay)->place[gene] == OW_NONE ||
                    candidates->gene_absent_in[gene] == fold)
                    excluded[assay * folds + fold] |= (uint64_t)1 << lane;
    }
    return excluded;
}

static void count_negatives(size_t tile, unsigned worker, void *context)
{
    Tiling *tiling = context;
    OwAucAccumulator *accumulator = tiling->accumulator;
    Tile parts = tile_of(tiling, tile, worker);
    const OwCandidates *candidates = accumulator->candidates;
    g_autofree uint64_t *excluded = excluded_lanes(tiling, tile);
    const Link *link = tiling->links + tiling->first_link[tile];
    const Link *last_link = tiling->links + tiling->first_link[tile + 1];
    OwTile scores[OW_MAX_FOLDS];
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        uint32_t sample = accumulator->sample_of[row];
        uint64_t linked = 0;
        for (; link < last_link && link->row == row; link++)
            linked |= (uint64_t)1 << link->lane;
        score_row(tiling, &parts, row, scores);
        for (unsigned fold = 0; fold < accumulator->folds; fold++) {
            uint64_t lanes =
                linked | excluded[(size_t)candidates->assay_of[sample] * accumulator->folds + fold];
            if (candidates->sample_absent_in[sample] == fold)
                lanes = UINT64_MAX;
            for (; lanes; lanes &= lanes - 1)
                scores[fold].lane[__builtin_ctzll(lanes)] = -INFINITY;
        }
        OwCounting counting = ow_accumulator_counting(accumulator, 0, accumulator->folds, row, worker);
        OW_SIMD(ow_count_negatives)(&counting, scores, 1);
    }
}

/* Without evidence, all candidates with no edge have the floor's score, so a row's are counted as one. */
static void seal_fold(size_t fold, unsigned worker, void *context)
{
    const Tiling *tiling = context;
    OwAucAccumulator *accumulator = tiling->accumulator;
    ow_accumulator_seal(accumulator, (unsigned)fold);
    if (!tiling->lone_negatives)
        return;
    float floor =
        tiling->influence->diffusion->floor[tiling->genes[(size_t)tiling->influence->tiles * OW_TILE]];
    for (uint32_t row = 0; row < accumulator->rows; row++) {
        OwCounting counting = ow_accumulator_counting(accumulator, (unsigned)fold, 1, row, worker);
        ow_count_equal_negatives(
            &counting, tiling->burdens[(size_t)row * tiling->groups + fold] * floor,
            tiling->lone_negatives[(size_t)accumulator->sample_of[row] * accumulator->split->folds + fold]);
    }
}

static uint32_t *count_lone_negatives(const Tiling *tiling)
{
    const OwPackedNetwork *network = tiling->influence->diffusion->network;
    g_autofree bool *lone = g_new(bool, network->nodes);
    for (uint32_t gene = 0; gene < network->nodes; gene++)
        lone[gene] = network->slot_of[gene] == OW_NONE;
    return ow_negative_counts(tiling->accumulator->candidates, lone);
}

/* Tuning and permutation evaluate one fold after another with the same settings. */
static OwInfluence *influence_of(const OwRun *run, bool recurs, GError **error)
{
    const OwMembers *candidates = ow_scene_candidates(run->scene);
    OwCacheKey key = ow_run_key(run, "influence");
    OW_KEY_ADD_ARRAY(&key, candidates->nodes, candidates->count);
    OwInfluence *influence = ow_scene_cache_get(run->scene, OW_FROM_NETWORKS, key);
    if (influence)
        return influence;
    g_autoptr(OwDiffusion) diffusion = ow_run_diffusion(run, error);
    if (!diffusion)
        return NULL;
    /* One step gives many equal scores, which the held half would round apart. It is quick to repeat. */
    size_t most_bytes =
        diffusion->polynomial.coefficients->len > 2 ? MIN(MOST_HELD_BYTES, ow_memory_left() / 3) : 0;
    influence = ow_influence_new(diffusion, candidates->place, most_bytes, run->job, error);
    if (influence && recurs && influence->half && influence->bytes <= MOST_CACHED_BYTES)
        ow_scene_cache_put(run->scene, OW_FROM_NETWORKS, key, influence, influence->bytes);
    return influence;
}

bool ow_accumulate_by_genes(const OwRun *run, const OwProtocol *protocol, OwAucAccumulator *accumulator,
                            GError **error)
{
    OwJobPart part;
    OwRun diffusing = *run;
    diffusing.job = ow_job_part(&part, run->job, "diffusing", 0, 4, 10);
    g_autoptr(OwInfluence) influence = influence_of(&diffusing, accumulator->folds == 1, error);
    if (!influence)
        return false;
    g_auto(Tiling) tiling = {
        .run = run, .accumulator = accumulator, .influence = influence, .groups = accumulator->folds + 1};
    lay_out_genes(&tiling);
    list_seeds(&tiling);
    list_links(&tiling);
    if (ow_protocol_weighs(protocol, run) && !weigh_seeds(&tiling, protocol, error))
        return false;
    if (tiling.tiles > influence->tiles && (!tiling.factors || tiling.factors->len == 0))
        tiling.lone_negatives = count_lone_negatives(&tiling);
    return ow_parallel_for(tiling.tiles, find_positives, &tiling, "scoring",
                           ow_job_part(&part, run->job, "scoring held-out links", 4, 1, 10), error) &&
           ow_parallel_for(accumulator->folds, seal_fold, &tiling, NULL, run->job, error) &&
           ow_parallel_for(tiling.lone_negatives ? influence->tiles : tiling.tiles, count_negatives, &tiling,
                           "counting", ow_job_part(&part, run->job, "cross-validating", 5, 5, 10), error);
}
