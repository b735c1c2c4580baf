#include "models/transitions.h"

/* The share of cancer genes in the gene's best complex, counting `lost` as no cancer gene. */
static float feedback_of(const OwLayerWalk *walk, const OwScene *scene, uint32_t gene, uint32_t lost)
{
    const OwSparse *members = ow_scene_links(scene, OW_COMPLEX, OW_GENE);
    const OwSparse *complexes = ow_scene_links(scene, OW_GENE, OW_COMPLEX);
    float best = 0;
    for (uint32_t entry = complexes->start[gene]; entry < complexes->start[gene + 1]; entry++) {
        uint32_t complex = complexes->column[entry];
        uint32_t size = ow_sparse_degree(members, complex);
        uint32_t count = walk->cancer_genes[complex];
        if (count == 0 || size < 2)
            continue;
        count -= lost != OW_NONE && ow_sparse_find(members, complex, lost) != OW_NONE;
        best = MAX(best, (float)count / (float)size);
    }
    return best;
}

static void find_feedback(OwLayerWalk *walk, const OwScene *scene)
{
    const OwSparse *members = ow_scene_links(scene, OW_COMPLEX, OW_GENE);
    g_autofree uint32_t *cancers = ow_sparse_column_counts(scene->links[OW_CANCERS]);
    walk->cancer_genes = g_new0(uint32_t, members->rows);
    for (uint32_t complex = 0; complex < members->rows; complex++)
        for (uint32_t entry = members->start[complex]; entry < members->start[complex + 1]; entry++)
            walk->cancer_genes[complex] += cancers[members->column[entry]] > 0;
    walk->feedback = g_new(float, members->columns);
    for (uint32_t gene = 0; gene < members->columns; gene++)
        walk->feedback[gene] = feedback_of(walk, scene, gene, OW_NONE);
}

static void add_layer_blocks(OwLayerWalk *walk, const OwScene *scene, GArray *blocks)
{
    for (unsigned from = 0; from < OW_WALK_LAYERS; from++) {
        for (unsigned to = 0; to < OW_WALK_LAYERS; to++) {
            if (!ow_is_walked(walk, from) || !ow_is_walked(walk, to) || (from == OW_GENE && to == OW_GENE))
                continue;
            OwWalkBlock block = {ow_scene_links(scene, from, to),
                                 walk->offset[from],
                                 walk->offset[to],
                                 {from == to ? OW_WITHIN_LAYER : OW_BETWEEN_LAYERS, from, to},
                                 .cuttable = MIN(from, to) == OW_GENE && MAX(from, to) == OW_CANCER};
            g_array_append_val(blocks, block);
        }
    }
}

static void clear_layer_walk(void *data)
{
    OwLayerWalk *walk = data;
    ow_unref(walk->graph);
    g_free(walk->feedback);
    g_free(walk->cancer_genes);
}

static OwLayerWalk *layer_walk_new(const OwScene *scene, const OwWalkDesign *design)
{
    OwLayerWalk *walk = ow_refcounted_new(sizeof(OwLayerWalk), clear_layer_walk);
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++) {
        bool walked = design->layers[layer] && ow_scene_members(scene, OW_CANCERS, layer)->count > 0;
        walk->offset[layer + 1] = walk->offset[layer] + (walked ? ow_layer(scene->data, layer)->count : 0);
        walk->layer_count += walked;
    }
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(OwWalkBlock));
    for (unsigned i = 0; i < (design->merges_networks ? 1 : scene->network_count); i++) {
        const OwSparse *network = design->merges_networks ? ow_scene_merged(scene) : scene->networks[i];
        g_array_append_vals(blocks, &(OwWalkBlock){network, .role.kind = OW_WITHIN_LAYER}, 1);
    }
    g_autofree bool *fed = g_new(bool, walk->offset[OW_GENE + 1]);
    if (design->uses_complexes && ow_scene_links(scene, OW_COMPLEX, OW_GENE)) {
        find_feedback(walk, scene);
        for (uint32_t gene = 0; gene < walk->offset[OW_GENE + 1]; gene++)
            fed[gene] = walk->feedback[gene] > 0;
        OwWalkBlock block = {ow_scene_merged(scene), .role.kind = OW_FEEDBACK, .rows = fed,
                             .unweighted = true};
        g_array_append_val(blocks, block);
    }
    add_layer_blocks(walk, scene, blocks);
    walk->graph = ow_walk_graph_new(walk->offset[OW_WALK_LAYERS], (OwWalkBlock *)blocks->data, blocks->len);
    return walk;
}

OwLayerWalk *ow_layer_walk(const OwScene *scene, const OwWalkDesign *design)
{
    OwCacheKey key = ow_cache_key("layer walk");
    OW_KEY_ADD(&key, design->layers);
    OW_KEY_ADD(&key, design->merges_networks);
    OW_KEY_ADD(&key, design->uses_complexes);
    OwOrigin origin = design->layers[OW_CANCER] ? OW_FROM_SCENE : OW_FROM_NETWORKS;
    OwLayerWalk *walk = ow_scene_cache_get(scene, origin, key);
    if (!walk) {
        walk = layer_walk_new(scene, design);
        ow_scene_cache_put(scene, origin, key, walk, ow_walk_graph_bytes(walk->graph));
    }
    return walk;
}

static OwLanes *feedback_share(const OwLayerWalk *walk, OwWalker *walker, uint32_t gene)
{
    const OwWalkGraph *graph = walk->graph;
    uint32_t slot = graph->slot_of[gene];
    for (uint32_t outlet = graph->first_outlet[slot]; outlet < graph->first_outlet[slot + 1]; outlet++)
        if (graph->role_of[outlet].kind == OW_FEEDBACK)
            return &walker->share[outlet];
    return NULL;
}

/* The gene is no cancer gene in this lane, which lowers the feedback of its partners. */
static void lower_feedback(const OwLayerWalk *walk, const OwScene *scene, OwWalker *walker, unsigned lane,
                           uint32_t lost)
{
    const OwSparse *members = ow_scene_links(scene, OW_COMPLEX, OW_GENE);
    const OwSparse *complexes = ow_scene_links(scene, OW_GENE, OW_COMPLEX);
    for (uint32_t entry = complexes->start[lost]; entry < complexes->start[lost + 1]; entry++) {
        uint32_t complex = complexes->column[entry];
        for (uint32_t member = members->start[complex]; member < members->start[complex + 1]; member++) {
            OwLanes *share = feedback_share(walk, walker, members->column[member]);
            if (share)
                share->lane[lane] = feedback_of(walk, scene, members->column[member], lost);
        }
    }
}

static void hold_out(const OwLayerWalk *walk, const OwScene *scene, OwWalker *walker, unsigned lane,
                     const OwQuery *query)
{
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    uint32_t gene = query->held_gene;
    for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++)
        if (ow_query_holds(query, cancers->column[entry], gene))
            ow_walker_cut(walker, lane, gene, walk->offset[OW_CANCER] + cancers->column[entry]);
    if (walk->feedback && ow_query_lost_gene(scene, query) != OW_NONE)
        lower_feedback(walk, scene, walker, lane, gene);
}

void ow_layer_walk_set_transitions(const OwLayerWalk *walk, const OwScene *scene, OwWalker *walker,
                                   const OwQuery *const *queries, unsigned lanes, bool any_closed,
                                   OwWalkRates rates)
{
    ow_walker_weigh_outlets(walker, any_closed);
    for (uint32_t gene = 0; walk->feedback && gene < walk->offset[OW_GENE + 1]; gene++) {
        OwLanes *share = walk->feedback[gene] > 0 ? feedback_share(walk, walker, gene) : NULL;
        if (share)
            ow_lanes_fill(share, walk->feedback[gene]);
    }
    for (unsigned lane = 0; lane < lanes; lane++)
        if (queries[lane]->hold && ow_is_walked(walk, OW_CANCER))
            hold_out(walk, scene, walker, lane, queries[lane]);
    OW_SIMD(ow_share_out)(walk, ow_scene_merged(scene), walker, rates);
}
