#include "analysis/excerpt/merged_graph.h"

static void clear_merged_graph(void *data)
{
    OwMergedGraph *merged = data;
    g_free(merged->first);
    g_free(merged->scale);
    ow_unref(merged->out);
    ow_unref(merged->in);
}

static bool runs_against(const OwEdgeSet *set, unsigned from, unsigned to)
{
    return set->flags & OW_DIRECTED && from != to && set->from == to && set->to == from;
}

/* The scene's links between two layers, less those that only point the other way. NULL if there are none. */
static OwSparse *block_of(const OwScene *scene, unsigned from, unsigned to)
{
    const OwSparse *links = ow_scene_links(scene, from, to);
    bool mixed = false;
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++)
        mixed |= runs_against(scene->data->edge_sets->pdata[i], from, to);
    if (!links || !mixed)
        return links ? ow_ref(links) : NULL;
    g_autofree bool *kept = g_new0(bool, ow_sparse_entries(links) + 1);
    for (uint32_t row = 0; row < links->rows; row++)
        for (uint32_t entry = links->start[row]; entry < links->start[row + 1]; entry++) {
            g_autoptr(GArray) sources =
                ow_edge_sources(scene, (OwMergedNode){from, row}, (OwMergedNode){to, links->column[entry]});
            kept[entry] = sources->len > 0;
        }
    return ow_sparse_filter(links, kept);
}

/* In both, `blocks` holds the edges from the node's layer into each layer. */
static void set_scales(OwMergedGraph *merged, OwSparse *const *blocks, uint32_t node, uint32_t number)
{
    unsigned ways = 0;
    for (unsigned to = 0; to < merged->layer_count; to++)
        ways += blocks[to] && ow_sparse_degree(blocks[to], node) > 0;
    float *scales = &merged->scale[(size_t)number * merged->layer_count];
    for (unsigned to = 0; to < merged->layer_count; to++)
        if (blocks[to] && ow_sparse_degree(blocks[to], node) > 0)
            scales[to] = (float)(1 / (ways * ow_sparse_row_sum(blocks[to], node)));
}

static void copy_row(OwMergedGraph *merged, OwSparse *const *blocks, uint32_t node, uint32_t number)
{
    uint32_t next = merged->out->start[number];
    for (unsigned to = 0; to < merged->layer_count; to++) {
        const OwSparse *block = blocks[to];
        if (!block)
            continue;
        for (uint32_t entry = block->start[node]; entry < block->start[node + 1]; entry++, next++) {
            merged->out->column[next] = merged->first[to] + block->column[entry];
            merged->out->weight[next] = ow_sparse_weight(block, entry);
        }
    }
    merged->out->start[number + 1] = next;
}

static bool has_arrows(const OwDataset *data, const bool *layers)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (set->flags & OW_DIRECTED && layers[set->from] && layers[set->to])
            return true;
    }
    return false;
}

static OwMergedGraph *build_merged_graph(const OwScene *scene, const bool *layers)
{
    OwMergedGraph *merged = ow_refcounted_new(sizeof(OwMergedGraph), clear_merged_graph);
    size_t count = merged->layer_count = scene->data->layers->len;
    merged->first = g_new0(uint32_t, count + 1);
    g_autofree OwSparse **blocks = g_new0(OwSparse *, count * count);
    size_t entries = 0;
    for (unsigned from = 0; from < count; from++) {
        merged->first[from + 1] =
            merged->first[from] + (layers[from] ? ow_layer(scene->data, from)->count : 0);
        for (unsigned to = 0; to < count; to++) {
            OwSparse *block = layers[from] && layers[to] ? block_of(scene, from, to) : NULL;
            blocks[from * count + to] = block;
            entries += block ? ow_sparse_entries(block) : 0;
        }
    }
    uint32_t nodes = merged->first[count];
    const OwSparse *genes = blocks[OW_GENE * count + OW_GENE];
    bool genes_only = genes && genes->rows == nodes;
    merged->out = genes_only ? ow_ref(genes) : ow_sparse_new(nodes, nodes, entries, true);
    merged->scale = g_new0(float, nodes *count + 1);
    for (unsigned from = 0; from < count; from++)
        for (uint32_t number = merged->first[from]; number < merged->first[from + 1]; number++) {
            set_scales(merged, &blocks[from * count], number - merged->first[from], number);
            if (!genes_only)
                copy_row(merged, &blocks[from * count], number - merged->first[from], number);
        }
    for (size_t i = 0; i < count * count; i++)
        g_clear_pointer(&blocks[i], ow_unref);
    merged->in = has_arrows(scene->data, layers) ? ow_sparse_transpose(merged->out) : ow_ref(merged->out);
    return merged;
}

static size_t own_bytes(const OwMergedGraph *merged, const OwScene *scene)
{
    size_t copies = (size_t)(merged->out != ow_scene_merged(scene)) + (merged->in != merged->out);
    return copies * ow_sparse_bytes(merged->out) + sizeof(float) * merged->out->rows * merged->layer_count;
}

OwMergedGraph *ow_merged_graph_new(const OwScene *scene, const bool *layers)
{
    OwCacheKey key = ow_cache_key("merged graph");
    OW_KEY_ADD_ARRAY(&key, layers, scene->data->layers->len);
    OwMergedGraph *merged = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (!merged) {
        merged = build_merged_graph(scene, layers);
        ow_scene_cache_put(scene, OW_FROM_SCENE, key, merged, own_bytes(merged, scene));
    }
    return merged;
}

bool *ow_scored_layers(const OwRanking *ranking)
{
    bool *layers = g_new0(bool, ranking->layer_count);
    for (unsigned layer = 0; layer < ranking->layer_count; layer++)
        layers[layer] = ranking->values[layer] != NULL;
    return layers;
}

uint32_t ow_merged_graph_number(const OwMergedGraph *merged, OwMergedNode node)
{
    if (node.layer >= merged->layer_count ||
        node.node >= merged->first[node.layer + 1] - merged->first[node.layer])
        return OW_NONE;
    return merged->first[node.layer] + node.node;
}

OwMergedNode ow_merged_graph_node(const OwMergedGraph *merged, uint32_t number)
{
    unsigned layer = 0;
    while (number >= merged->first[layer + 1])
        layer++;
    return (OwMergedNode){layer, number - merged->first[layer]};
}

float ow_merged_graph_chance(const OwMergedGraph *merged, uint32_t from, uint32_t to, float weight)
{
    return weight *
           merged->scale[(size_t)from * merged->layer_count + ow_merged_graph_node(merged, to).layer];
}

static void offer_source(GArray *sources, const char *name, const OwSparse *matrix, uint32_t row,
                         uint32_t column)
{
    uint32_t entry = row < matrix->rows ? ow_sparse_find(matrix, row, column) : OW_NONE;
    if (entry == OW_NONE)
        return;
    OwEdgeSource source = {name, ow_sparse_weight(matrix, entry)};
    unsigned place = sources->len;
    while (place > 0 && g_array_index(sources, OwEdgeSource, place - 1).weight < source.weight)
        place--;
    g_array_insert_val(sources, place, source);
}

GArray *ow_edge_sources(const OwScene *scene, OwMergedNode from, OwMergedNode to)
{
    GArray *sources = g_array_new(false, false, sizeof(OwEdgeSource));
    if (from.layer == OW_GENE && to.layer == OW_GENE) {
        for (unsigned i = 0; i < scene->network_count; i++)
            offer_source(sources, scene->network_sets[i]->name, scene->networks[i], from.node, to.node);
        return sources;
    }
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        if (set->from == from.layer && set->to == to.layer)
            offer_source(sources, set->name, set->matrix, from.node - set->first_row, to.node);
        else if (set->from == to.layer && set->to == from.layer && !runs_against(set, from.layer, to.layer))
            offer_source(sources, set->name, set->matrix, to.node - set->first_row, from.node);
    }
    return sources;
}

char *ow_edge_sources_text(const GArray *sources)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < sources->len; i++)
        g_string_append_printf(text, "%s%s", i ? "+" : "", g_array_index(sources, OwEdgeSource, i).name);
    return g_string_free(text, false);
}
