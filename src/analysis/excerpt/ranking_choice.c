/* The nodes that explain a ranking. Candidates come in by rank and seeds in step with them, so a picture of
 * more candidates keeps the seeds that fed the first. */
#include <math.h>

#include "analysis/excerpt/excerpt_choice.h"
#include "analysis/excerpt/strongest_paths.h"
#include "graph/communities.h"

/* Stray parts of the picture are tied to the rest through one linking node at most. */
enum { BRIDGE_STEPS = 2, CANDIDATES_PER_BRIDGE = 3 };
/* With so few seeds, there is room to tie each candidate to all that feed it. */
enum { FEW_SEEDS = 2 };
/* A seed that is shown already explains a candidate if it sends this share of what the strongest sends. */
static const float EXPLAINING_SHARE = 0.5F;
/* A seed earns its place by this share of the heaviest seed's weight, or of the first candidate's inflow. */
static const float NOTABLE_WEIGHT = 0.05F, NOTABLE_FLOW = 0.1F, BRIDGED_WEIGHT = 0.15F;

static uint32_t admit(OwExcerptChoice *choice, OwMergedNode node)
{
    return ow_excerpt_admit(choice, ow_merged_graph_number(choice->merged, node));
}

static void admit_path(OwExcerptChoice *choice, const OwPath *path)
{
    for (unsigned i = 0; path && i < path->steps; i++) {
        uint32_t from = admit(choice, path->nodes[i]);
        ow_graph_add_edge(&choice->steps, from, admit(choice, path->nodes[i + 1]), 1);
    }
}

static GPtrArray *search(const OwExcerptChoice *choice, const GArray *starts, const OwMergedNode *goals,
                         size_t count, unsigned most_steps, GError **error)
{
    return ow_paths_from(choice->scene, choice->merged, (const OwSeed *)(void *)starts->data, starts->len,
                         goals, count, most_steps, error);
}

static bool admit_with_paths(OwExcerptChoice *choice, const OwMergedNode *nodes, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        admit(choice, nodes[i]);
    g_autoptr(GPtrArray) paths = search(choice, choice->seeds, nodes, count, G_MAXUINT, error);
    for (unsigned i = 0; paths && i < paths->len; i++)
        admit_path(choice, paths->pdata[i]);
    return paths != NULL;
}

/* What a seed sends straight to a node, along an entry of `in`. */
static float inflow(const OwExcerptChoice *choice, uint32_t number, uint32_t entry)
{
    const OwSparse *in = choice->merged->in;
    uint32_t seed = in->column[entry];
    if (choice->seed_weight[seed] == 0)
        return 0;
    return choice->seed_weight[seed] *
           ow_merged_graph_chance(choice->merged, seed, number, ow_sparse_weight(in, entry));
}

/* Credits each seed with its share of a candidate's inflow, times the candidate's importance. */
static void credit_seeds(const OwExcerptChoice *choice, uint32_t number, float importance, float *flows)
{
    const OwSparse *in = choice->merged->in;
    float total = 0;
    for (uint32_t entry = in->start[number]; entry < in->start[number + 1]; entry++)
        total += inflow(choice, number, entry);
    for (uint32_t entry = in->start[number]; total > 0 && entry < in->start[number + 1]; entry++)
        flows[in->column[entry]] += importance * inflow(choice, number, entry) / total;
}

/* The seed that sends most to a node, or one that is shown and sends nearly as much; OW_NONE if none does. */
static uint32_t main_feeder(const OwExcerptChoice *choice, uint32_t number)
{
    const OwSparse *in = choice->merged->in;
    uint32_t best = OW_NONE;
    float most = 0;
    for (uint32_t entry = in->start[number]; entry < in->start[number + 1]; entry++) {
        float amount = inflow(choice, number, entry);
        if (choice->place[in->column[entry]] == OW_NONE)
            amount *= EXPLAINING_SHARE;
        if (amount > most) {
            most = amount;
            best = in->column[entry];
        }
    }
    return best;
}

/* The seed not yet shown that has most of `first`, and then of `second`; OW_NONE if none has `least`. */
static uint32_t best_waiting_seed(const OwExcerptChoice *choice, const float *first, const float *second,
                                  float least, bool with_rnas)
{
    uint32_t best = OW_NONE;
    for (unsigned i = 0; i < choice->seeds->len; i++) {
        const OwSeed *seed = &g_array_index(choice->seeds, OwSeed, i);
        uint32_t number = ow_merged_graph_number(choice->merged, (OwMergedNode){seed->layer, seed->node});
        bool is_rna = seed->layer == OW_MIRNA || seed->layer == OW_LNCRNA;
        if (choice->place[number] != OW_NONE || first[number] < least || (is_rna && !with_rnas))
            continue;
        if (best == OW_NONE || first[number] > first[best] ||
            (first[number] == first[best] && second[number] > second[best]))
            best = number;
    }
    return best;
}

typedef struct {
    OwExcerptChoice *choice;
    float *flows; /* per node */
    bool all_seeds;
    size_t admitted; /* for their weight or their flow */
} SeedQueue;

/* The heaviest seed and the one that carries most flow take turns. */
static bool admit_next_seed(SeedQueue *queue)
{
    OwExcerptChoice *choice = queue->choice;
    uint32_t heaviest = best_waiting_seed(choice, choice->seed_weight, queue->flows,
                                          queue->all_seeds ? 0 : NOTABLE_WEIGHT, queue->all_seeds);
    uint32_t busiest = best_waiting_seed(choice, queue->flows, choice->seed_weight, NOTABLE_FLOW, true);
    uint32_t next = queue->admitted++ % 2 == 0 ? heaviest : busiest;
    if (next == OW_NONE)
        next = MIN(heaviest, busiest);
    if (next != OW_NONE)
        ow_excerpt_admit(choice, next);
    return next != OW_NONE;
}

static void tie_to_seeds(OwExcerptChoice *choice, uint32_t place)
{
    const OwSparse *in = choice->merged->in;
    uint32_t number = ow_excerpt_member(choice, place);
    uint32_t feeder = main_feeder(choice, number);
    for (uint32_t entry = in->start[number]; entry < in->start[number + 1]; entry++) {
        uint32_t seed = in->column[entry];
        bool tied = choice->seeds->len <= FEW_SEEDS ? choice->seed_weight[seed] > 0 : seed == feeder;
        if (tied && choice->place[seed] != OW_NONE)
            ow_graph_add_edge(&choice->steps, choice->place[seed], place, 1);
    }
}

static bool admit_seeds(OwExcerptChoice *choice, const OwExcerptRequest *request, GError **error)
{
    g_autofree float *flows = g_new0(float, choice->merged->out->rows + 1);
    SeedQueue queue = {choice, flows, request->all_seeds, 0};
    g_autofree OwMergedNode *distant = g_new0(OwMergedNode, choice->candidates + 1);
    size_t distant_count = 0;
    for (uint32_t place = 0; place < choice->candidates; place++) {
        uint32_t number = ow_excerpt_member(choice, place);
        credit_seeds(choice, number, 1 / sqrtf((float)place + 1), flows);
        /* One seed for every two candidates leaves room for those that later candidates depend on. */
        if (place % 2 == 0 && choice->members->len - choice->candidates < request->seeds)
            admit_next_seed(&queue);
        uint32_t feeder = main_feeder(choice, number);
        if (feeder == OW_NONE)
            distant[distant_count++] = ow_merged_graph_node(choice->merged, number);
        else
            ow_excerpt_admit(choice, feeder);
    }
    while (choice->members->len - choice->candidates < request->seeds && admit_next_seed(&queue))
        continue;
    for (uint32_t place = 0; place < choice->candidates; place++)
        tie_to_seeds(choice, place);
    return distant_count == 0 || admit_with_paths(choice, distant, distant_count, error);
}

static void admit_candidates(OwExcerptChoice *choice, const OwExcerptRequest *request)
{
    g_autoptr(GArray) order =
        ow_ranking_order(choice->ranking, choice->scene, request->layer, false, request->top);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (choice->ranking->values[request->layer][node] != 0)
            admit(choice, (OwMergedNode){request->layer, node});
    }
    choice->candidates = choice->members->len;
}

/* Nearly any two genes are two steps apart, so a bridge to a light seed would only mislead. */
static bool is_light_seed(const OwExcerptChoice *choice, uint32_t place)
{
    float weight = choice->seed_weight[ow_excerpt_member(choice, place)];
    return weight > 0 && weight < BRIDGED_WEIGHT;
}

static bool admit_bridges(OwExcerptChoice *choice, size_t most, GError **error)
{
    g_auto(OwGraph) graph = ow_excerpt_choice_edges(choice);
    g_autofree uint32_t *parts = ow_graph_components(&graph, NULL);
    g_autoptr(GArray) largest = g_array_new(false, false, sizeof(OwSeed));
    g_autofree OwMergedNode *strays = g_new0(OwMergedNode, graph.nodes + 1);
    uint32_t count = 0;
    for (uint32_t place = 0; place < graph.nodes; place++) {
        OwMergedNode node = ow_merged_graph_node(choice->merged, ow_excerpt_member(choice, place));
        if (parts[place] == 0)
            g_array_append_vals(largest, &(OwSeed){node.layer, node.node, 1}, 1);
        else if (!is_light_seed(choice, place))
            strays[count++] = node;
    }
    g_autoptr(GPtrArray) paths = search(choice, largest, strays, count, BRIDGE_STEPS, error);
    g_autofree bool *tied = g_new0(bool, graph.nodes + 1);
    for (uint32_t i = 0; paths && i < count && choice->members->len < graph.nodes + most; i++) {
        uint32_t part = parts[admit(choice, strays[i])];
        if (paths->pdata[i] && !tied[part]) {
            admit_path(choice, paths->pdata[i]);
            tied[part] = true;
        }
    }
    return paths != NULL;
}

bool ow_excerpt_choose_for_ranking(OwExcerptChoice *choice, const OwExcerptRequest *request, GError **error)
{
    admit_candidates(choice, request);
    if (!admit_seeds(choice, request, error) ||
        !admit_bridges(choice, MAX(request->top / CANDIDATES_PER_BRIDGE, 1), error))
        return false;
    choice->settled = choice->members->len;
    uint32_t selected =
        request->selection ? ow_merged_graph_number(choice->merged, *request->selection) : OW_NONE;
    return selected == OW_NONE || choice->place[selected] != OW_NONE ||
           admit_with_paths(choice, request->selection, 1, error);
}
