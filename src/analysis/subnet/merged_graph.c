#include "analysis/subnet/merged_graph.h"

static void clear_web(void *data)
{
    OwMergedGraph *web = data;
    g_free(web->first);
    ow_sparse_unref(web->out);
    ow_sparse_unref(web->in);
}

void ow_merged_graph_unref(OwMergedGraph *web)
{
    g_atomic_rc_box_release_full(web, clear_web);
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
        return links ? ow_sparse_ref(links) : NULL;
    g_autofree bool *kept = g_new0(bool, ow_sparse_entries(links) + 1);
    for (uint32_t row = 0; row < links->rows; row++)
        for (uint32_t entry = links->start[row]; entry < links->start[row + 1]; entry++) {
            g_autoptr(GArray) sources =
                ow_edge_sources(scene, (OwMergedNode){from, row}, (OwMergedNode){to, links->column[entry]});
            kept[entry] = sources->len > 0;
        }
    return ow_sparse_filter(links, kept);
}

/* `blocks` holds the edges from the node's layer into each layer. */
static void add_row(OwMergedGraph *web, OwSparse *const *blocks, uint32_t node, uint32_t number)
{
    unsigned ways = 0;
    for (unsigned to = 0; to < web->layer_count; to++)
        ways += blocks[to] && ow_sparse_degree(blocks[to], node) > 0;
    uint32_t next = web->out->start[number];
    for (unsigned to = 0; to < web->layer_count; to++) {
        const OwSparse *block = blocks[to];
        if (!block || ow_sparse_degree(block, node) == 0)
            continue;
        float scale = (float)(1 / (ways * ow_sparse_row_sum(block, node)));
        for (uint32_t entry = block->start[node]; entry < block->start[node + 1]; entry++, next++) {
            web->out->column[next] = web->first[to] + block->column[entry];
            web->out->weight[next] = scale * ow_sparse_weight(block, entry);
        }
    }
    web->out->start[number + 1] = next;
}

static OwMergedGraph *build_web(const OwScene *scene, const bool *layers)
{
    OwMergedGraph *web = g_atomic_rc_box_new0(OwMergedGraph);
    size_t count = web->layer_count = scene->data->layers->len;
    web->first = g_new0(uint32_t, count + 1);
    g_autofree OwSparse **blocks = g_new0(OwSparse *, count * count);
    size_t entries = 0;
    for (unsigned from = 0; from < count; from++) {
        web->first[from + 1] = web->first[from] + (layers[from] ? ow_layer(scene->data, from)->count : 0);
        for (unsigned to = 0; to < count; to++) {
            OwSparse *block = layers[from] && layers[to] ? block_of(scene, from, to) : NULL;
            blocks[from * count + to] = block;
            entries += block ? ow_sparse_entries(block) : 0;
        }
    }
    web->out = ow_sparse_new(web->first[count], web->first[count], entries, true);
    for (unsigned from = 0; from < count; from++)
        for (uint32_t number = web->first[from]; number < web->first[from + 1]; number++)
            add_row(web, &blocks[from * count], number - web->first[from], number);
    for (size_t i = 0; i < count * count; i++)
        g_clear_pointer(&blocks[i], ow_sparse_unref);
    web->in = ow_sparse_transpose(web->out);
    return web;
}

OwMergedGraph *ow_merged_graph_new(const OwScene *scene, const bool *layers)
{
    g_autoptr(GString) key = g_string_new("web ");
    for (unsigned layer = 0; layer < scene->data->layers->len; layer++)
        g_string_append_c(key, layers[layer] ? '1' : '0');
    OwMergedGraph *web = ow_scene_cache_get(scene, OW_FROM_SCENE, key->str);
    if (!web) {
        web = build_web(scene, layers);
        ow_scene_cache_put(scene, OW_FROM_SCENE, key->str, web, (GDestroyNotify)ow_merged_graph_unref,
                           2 * ow_sparse_bytes(web->out));
    }
    return web;
}

bool *ow_scored_layers(const OwRanking *ranking)
{
    bool *layers = g_new0(bool, ranking->layer_count);
    for (unsigned layer = 0; layer < ranking->layer_count; layer++)
        layers[layer] = ranking->values[layer] != NULL;
    return layers;
}

uint32_t ow_merged_graph_number(const OwMergedGraph *web, OwMergedNode node)
{
    if (node.layer >= web->layer_count || node.node >= web->first[node.layer + 1] - web->first[node.layer])
        return OW_NONE;
    return web->first[node.layer] + node.node;
}

OwMergedNode ow_merged_graph_node(const OwMergedGraph *web, uint32_t number)
{
    unsigned layer = 0;
    while (number >= web->first[layer + 1])
        layer++;
    return (OwMergedNode){layer, number - web->first[layer]};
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
