#include "tui/screen/panes/places.h"
#include "tui/screen/core/ranked.h"

void places_clear(Places *places)
{
    ranked_set(&places->ranked, NULL);
    ranked_set(&places->reference, NULL);
    g_clear_pointer(&places->order, g_array_unref);
    g_clear_pointer(&places->rank, g_free);
    g_clear_pointer(&places->earlier, g_free);
}

/* `order` may number the nodes of other data, such as those pinned before a load. */
static uint32_t *ranks_of(const GArray *order, const OwDataset *from, const OwDataset *to, unsigned layer)
{
    uint32_t *rank = g_new0(uint32_t, ow_layer(to, layer)->count + 1);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (from != to)
            node = ow_dataset_find(to, layer, ow_node_name(from, layer, node), NULL);
        if (node != OW_NONE)
            rank[node] = i + 1;
    }
    return rank;
}

bool places_update(Places *places, const Ranked *ranked, const Ranked *reference, unsigned layer,
                   bool with_known)
{
    const OwRanking *other = reference ? reference->ranking : NULL;
    if (places->ranked.state == ranked->state && places->reference.ranking == other &&
        places->layer == layer && places->with_known == with_known)
        return false;
    places_clear(places);
    ranked_set(&places->ranked, ranked);
    ranked_set(&places->reference, reference);
    places->layer = layer;
    places->with_known = with_known;
    if (!ranked->ranking)
        return true;
    const OwDataset *data = ranked->state->scene->data;
    places->order = ow_ranking_order(ranked->ranking, ranked->state->scene, layer, with_known, SIZE_MAX);
    places->rank = ranks_of(places->order, data, data, layer);
    if (other && layer < other->layer_count && other->values[layer]) {
        const OwScene *scene = reference->state->scene;
        g_autoptr(GArray) order = ow_ranking_order(other, scene, layer, with_known, SIZE_MAX);
        places->earlier = ranks_of(order, scene->data, data, layer);
    }
    return true;
}

double places_move(const Places *places, uint32_t node)
{
    bool in_both = places->earlier && places->earlier[node] && places->rank[node];
    return in_both ? (double)places->earlier[node] - places->rank[node] : NAN;
}

unsigned places_overlap(const Places *places, unsigned top)
{
    unsigned shared = 0;
    for (unsigned i = 0; i < MIN(top, places->order->len); i++) {
        uint32_t earlier = places->earlier[g_array_index(places->order, uint32_t, i)];
        shared += earlier > 0 && earlier <= top;
    }
    return shared;
}
