/* The neighbours that are shown around a node. */
#include <math.h>

#include "analysis/excerpt/excerpt_choice.h"
#include "base/order.h"

/* An edge's weight, times the cosine between the two nodes' sets of neighbours, each with itself. */
static float closeness(const OwSparse *out, const float *weights, uint32_t centre, uint32_t neighbor)
{
    uint32_t shared = 1;
    for (uint32_t entry = out->start[neighbor]; entry < out->start[neighbor + 1]; entry++)
        shared += weights[out->column[entry]] > 0 || out->column[entry] == centre;
    return weights[neighbor] * (float)shared / sqrtf((float)ow_sparse_degree(out, neighbor) + 1);
}

static void admit_best(OwExcerptChoice *choice, const float *merits, size_t most)
{
    g_autofree uint32_t *waiting = g_new0(uint32_t, choice->merged->out->rows + 1);
    size_t count = 0;
    for (uint32_t number = 0; number < choice->merged->out->rows; number++)
        if (merits[number] > 0 && choice->place[number] == OW_NONE)
            waiting[count++] = number;
    count = ow_order_best(merits, waiting, count, most);
    for (size_t i = 0; i < count; i++)
        ow_graph_add_edge(&choice->steps, 0, ow_excerpt_admit(choice, waiting[i]), 1);
}

/* A third of the room is for seeds and a third for the ranking's best; the closest take what is left. */
void ow_excerpt_choose_neighbors(OwExcerptChoice *choice, OwMergedNode centre, size_t most)
{
    const OwSparse *out = choice->merged->out;
    uint32_t middle = ow_merged_graph_number(choice->merged, centre);
    g_autofree float *weights = g_new0(float, out->rows);
    for (uint32_t entry = out->start[middle]; entry < out->start[middle + 1]; entry++)
        weights[out->column[entry]] = ow_sparse_weight(out, entry);
    g_autofree float *as_seed = g_new0(float, out->rows);
    g_autofree float *by_score = g_new0(float, out->rows);
    g_autofree float *as_partner = g_new0(float, out->rows);
    const float *scores = choice->ranking ? choice->ranking->values[centre.layer] : NULL;
    for (uint32_t entry = out->start[middle]; entry < out->start[middle + 1]; entry++) {
        uint32_t number = out->column[entry];
        OwMergedNode node = ow_merged_graph_node(choice->merged, number);
        if (node.layer != centre.layer)
            continue;
        as_seed[number] = choice->seed_weight[number] * weights[number];
        if (scores && as_seed[number] == 0)
            by_score[number] = scores[node.node] * weights[number];
        as_partner[number] = closeness(out, weights, middle, number);
    }
    ow_excerpt_admit(choice, middle);
    admit_best(choice, as_seed, (most + 2) / 3);
    admit_best(choice, by_score, most / 3);
    admit_best(choice, as_partner, most + 1 - choice->members->len);
    choice->settled = choice->members->len;
}
