#include "analysis/excerpt/excerpt_choice.h"

#include <string.h>

void ow_excerpt_choice_clear(OwExcerptChoice *choice)
{
    g_clear_pointer(&choice->merged, ow_merged_graph_unref);
    g_clear_pointer(&choice->seeds, g_array_unref);
    g_clear_pointer(&choice->members, g_array_unref);
    g_free(choice->seed_weight);
    g_free(choice->place);
    ow_graph_clear(&choice->steps);
}

/* A cancer links to all its seeds, so as a node it would only hide how they relate. */
static OwMergedGraph *graph_to_show(const OwScene *scene, const OwRanking *ranking, unsigned layer)
{
    g_autofree bool *layers = ranking ? ow_scored_layers(ranking) : g_new0(bool, scene->data->layers->len);
    layers[OW_CANCER] = false;
    layers[layer] = true;
    return ow_merged_graph_new(scene, layers);
}

static void add_seed(OwExcerptChoice *choice, OwSeed seed)
{
    uint32_t number = ow_merged_graph_number(choice->merged, (OwMergedNode){seed.layer, seed.node});
    if (number == OW_NONE || choice->seed_weight[number] > 0 || !(seed.weight > 0))
        return;
    choice->seed_weight[number] = seed.weight;
    g_array_append_val(choice->seeds, seed);
}

/* A subject's miRNAs and lncRNAs are seeds too, and each layer of them weighs as much as its genes. */
static void find_seeds(OwExcerptChoice *choice, const OwQuery *query)
{
    double total = 0;
    for (uint32_t i = 0; i < query->seed_count; i++) {
        add_seed(choice, query->seeds[i]);
        total += query->seeds[i].weight;
    }
    for (unsigned layer = OW_GENE + 1; layer < choice->ranking->layer_count; layer++) {
        const bool *known = choice->ranking->values[layer] ? choice->ranking->known[layer] : NULL;
        uint32_t size = known ? ow_layer(choice->scene->data, layer)->count : 0;
        uint32_t count = 0;
        for (uint32_t node = 0; node < size; node++)
            count += known[node];
        for (uint32_t node = 0; node < size; node++)
            if (known[node])
                add_seed(choice, (OwSeed){layer, node, (float)((total > 0 ? total : 1) / count)});
    }
}

static void scale_seed_weights(OwExcerptChoice *choice)
{
    float heaviest = FLT_MIN;
    for (unsigned i = 0; i < choice->seeds->len; i++)
        heaviest = MAX(heaviest, g_array_index(choice->seeds, OwSeed, i).weight);
    for (uint32_t number = 0; number < choice->merged->out->rows; number++)
        choice->seed_weight[number] /= heaviest;
}

OwExcerptChoice ow_excerpt_choice_new(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                                      unsigned layer)
{
    OwMergedGraph *merged = graph_to_show(scene, ranking, layer);
    size_t size = (size_t)merged->out->rows + 1;
    OwExcerptChoice choice = {.scene = scene,
                              .ranking = ranking,
                              .merged = merged,
                              .seeds = g_array_new(false, false, sizeof(OwSeed)),
                              .seed_weight = g_new0(float, size),
                              .place = memset(g_new(uint32_t, size), 0xff, size * sizeof(uint32_t)),
                              .members = g_array_new(false, false, sizeof(uint32_t)),
                              .steps = ow_graph_empty(0, true)};
    if (query && ranking)
        find_seeds(&choice, query);
    scale_seed_weights(&choice);
    return choice;
}

uint32_t ow_excerpt_admit(OwExcerptChoice *choice, uint32_t number)
{
    if (choice->place[number] == OW_NONE) {
        choice->place[number] = choice->members->len;
        g_array_append_val(choice->members, number);
    }
    return choice->place[number];
}

OwGraph ow_excerpt_choice_edges(const OwExcerptChoice *choice)
{
    const OwSparse *out = choice->merged->out;
    OwGraph graph = ow_graph_empty(choice->members->len, true);
    for (uint32_t from = 0; from < graph.nodes; from++) {
        uint32_t number = ow_excerpt_member(choice, from);
        for (uint32_t entry = out->start[number]; entry < out->start[number + 1]; entry++) {
            uint32_t other = out->column[entry];
            if (choice->place[other] != OW_NONE)
                ow_graph_add_edge(
                    &graph, from, choice->place[other],
                    ow_merged_graph_chance(choice->merged, number, other, ow_sparse_weight(out, entry)));
        }
    }
    return graph;
}
