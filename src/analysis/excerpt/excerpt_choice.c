#include "analysis/excerpt/excerpt_choice.h"

#include <math.h>

#include "analysis/excerpt/strongest_paths.h"
#include "base/order.h"
#include "graph/communities.h"

/* Stray parts of the picture are tied to the rest through one linking node at most. */
enum { BRIDGE_STEPS = 2, CANDIDATES_PER_BRIDGE = 3 };
/* With so few seeds, there is room to tie each candidate to all that feed it. */
enum { FEW_SEEDS = 2 };
/* A seed that is shown already explains a candidate if it sends this share of what the strongest sends. */
static const float EXPLAINING_SHARE = 0.5F;
/* A seed earns its place by this share of the heaviest seed's weight, or of the first candidate's inflow. */
static const float NOTABLE_WEIGHT = 0.05F, NOTABLE_FLOW = 0.1F, BRIDGED_WEIGHT = 0.15F;

static void clear_choice(OwExcerptChoice *choice)
{
    ow_unref(choice->merged);
    g_array_unref(choice->seeds);
    g_array_unref(choice->members);
    g_free(choice->seed_weight);
    g_free(choice->place);
    ow_entries_clear(&choice->steps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwExcerptChoice, clear_choice)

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
    float heaviest = FLT_MIN;
    for (unsigned i = 0; i < choice->seeds->len; i++)
        heaviest = MAX(heaviest, g_array_index(choice->seeds, OwSeed, i).weight);
    for (unsigned i = 0; i < choice->seeds->len; i++) {
        OwSeed *seed = &g_array_index(choice->seeds, OwSeed, i);
        seed->weight /= heaviest;
        choice->seed_weight[ow_merged_graph_number(choice->merged, (OwMergedNode){seed->layer, seed->node})] =
            seed->weight;
    }
}

/* `layer` is that of the nodes of interest. */
static OwExcerptChoice empty_choice(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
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
                              .steps = ow_entries_new(),
                              .selected = OW_NONE};
    if (query && ranking)
        find_seeds(&choice, query);
    return choice;
}

/* Returns the node's index in `members`. */
static uint32_t admit(OwExcerptChoice *choice, uint32_t number)
{
    if (choice->place[number] == OW_NONE) {
        choice->place[number] = choice->members->len;
        g_array_append_val(choice->members, number);
    }
    return choice->place[number];
}

static uint32_t admit_node(OwExcerptChoice *choice, OwMergedNode node)
{
    return admit(choice, ow_merged_graph_number(choice->merged, node));
}

static void add_step(OwExcerptChoice *choice, uint32_t from_place, uint32_t to_place)
{
    ow_entries_add(&choice->steps, from_place, to_place, 1);
    ow_entries_add(&choice->steps, to_place, from_place, 1);
}

static void admit_path(OwExcerptChoice *choice, const OwPath *path)
{
    for (unsigned i = 0; path && i < path->steps; i++) {
        uint32_t from = admit_node(choice, path->nodes[i]);
        add_step(choice, from, admit_node(choice, path->nodes[i + 1]));
    }
}

static void admit_with_paths(OwExcerptChoice *choice, const OwMergedNode *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        admit_node(choice, nodes[i]);
    g_autoptr(GPtrArray) paths =
        ow_paths_from(choice->scene, choice->merged, (const OwSeed *)choice->seeds->data, choice->seeds->len,
                      nodes, count, G_MAXUINT);
    for (unsigned i = 0; i < paths->len; i++)
        admit_path(choice, paths->pdata[i]);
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

/* The heaviest seed and the one that carries most flow take turns. False if no seed is left to admit. */
static bool admit_next_seed(OwExcerptChoice *choice, const OwExcerptRequest *request, const float *flows,
                            unsigned turn)
{
    if (choice->members->len - choice->candidates >= request->seeds)
        return false;
    uint32_t heaviest = best_waiting_seed(choice, choice->seed_weight, flows,
                                          request->all_seeds ? 0 : NOTABLE_WEIGHT, request->all_seeds);
    uint32_t busiest = best_waiting_seed(choice, flows, choice->seed_weight, NOTABLE_FLOW, true);
    uint32_t next = turn % 2 == 0 ? heaviest : busiest;
    if (next == OW_NONE)
        next = MIN(heaviest, busiest);
    if (next != OW_NONE)
        admit(choice, next);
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
            add_step(choice, choice->place[seed], place);
    }
}

static void admit_seeds(OwExcerptChoice *choice, const OwExcerptRequest *request)
{
    g_autofree float *flows = g_new0(float, choice->merged->out->rows + 1);
    unsigned turn = 0;
    g_autofree OwMergedNode *distant = g_new0(OwMergedNode, choice->candidates + 1);
    size_t distant_count = 0;
    for (uint32_t place = 0; place < choice->candidates; place++) {
        uint32_t number = ow_excerpt_member(choice, place);
        credit_seeds(choice, number, 1 / sqrtf((float)place + 1), flows);
        /* One seed for every two candidates leaves room for those that later candidates depend on. */
        if (place % 2 == 0)
            admit_next_seed(choice, request, flows, turn++);
        uint32_t feeder = main_feeder(choice, number);
        if (feeder == OW_NONE)
            distant[distant_count++] = ow_merged_graph_node(choice->merged, number);
        else
            admit(choice, feeder);
    }
    while (admit_next_seed(choice, request, flows, turn))
        turn++;
    for (uint32_t place = 0; place < choice->candidates; place++)
        tie_to_seeds(choice, place);
    admit_with_paths(choice, distant, distant_count);
}

static void admit_candidates(OwExcerptChoice *choice, const OwExcerptRequest *request)
{
    g_autoptr(GArray) order =
        ow_ranking_order(choice->ranking, choice->scene, request->layer, false, request->top);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (choice->ranking->values[request->layer][node] != 0)
            admit_node(choice, (OwMergedNode){request->layer, node});
    }
    choice->candidates = choice->members->len;
}

/* Nearly any two genes are two steps apart, so a bridge to a light seed would only mislead. */
static bool is_light_seed(const OwExcerptChoice *choice, uint32_t place)
{
    float weight = choice->seed_weight[ow_excerpt_member(choice, place)];
    return weight > 0 && weight < BRIDGED_WEIGHT;
}

static void admit_bridges(OwExcerptChoice *choice, size_t most)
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
    g_autoptr(GPtrArray) paths = ow_paths_from(choice->scene, choice->merged, (const OwSeed *)largest->data,
                                               largest->len, strays, count, BRIDGE_STEPS);
    g_autofree bool *tied = g_new0(bool, graph.nodes + 1);
    for (uint32_t i = 0; i < count && choice->members->len < graph.nodes + most; i++) {
        uint32_t part = parts[admit_node(choice, strays[i])];
        if (paths->pdata[i] && !tied[part]) {
            admit_path(choice, paths->pdata[i]);
            tied[part] = true;
        }
    }
}

/* Candidates come in by rank and seeds in step with them, so a picture of more candidates keeps the seeds
 * that fed the first. */
OwExcerpt *ow_excerpt_new(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                          const OwExcerptRequest *request)
{
    g_assert(ranking);
    g_auto(OwExcerptChoice) choice = empty_choice(scene, query, ranking, request->layer);
    admit_candidates(&choice, request);
    admit_seeds(&choice, request);
    admit_bridges(&choice, MAX(request->top / CANDIDATES_PER_BRIDGE, 1));
    choice.settled = choice.members->len;
    uint32_t selected =
        request->selection ? ow_merged_graph_number(choice.merged, *request->selection) : OW_NONE;
    if (selected != OW_NONE && choice.place[selected] == OW_NONE)
        admit_with_paths(&choice, request->selection, 1);
    choice.selected = selected == OW_NONE ? OW_NONE : choice.place[selected];
    return ow_excerpt_of_choice(&choice, OW_EXCERPT_OF_RANKING, NULL);
}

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
        add_step(choice, 0, admit(choice, waiting[i]));
}

/* A third of the room is for seeds and a third for the ranking's best; the closest take what is left. */
OwExcerpt *ow_excerpt_around(const OwScene *scene, const OwQuery *query, const OwRanking *ranking,
                             OwMergedNode centre, size_t most)
{
    g_auto(OwExcerptChoice) choice = empty_choice(scene, query, ranking, centre.layer);
    const OwSparse *out = choice.merged->out;
    uint32_t middle = ow_merged_graph_number(choice.merged, centre);
    g_autofree float *weights = g_new0(float, out->rows);
    for (uint32_t entry = out->start[middle]; entry < out->start[middle + 1]; entry++)
        weights[out->column[entry]] = ow_sparse_weight(out, entry);
    g_autofree float *as_seed = g_new0(float, out->rows);
    g_autofree float *by_score = g_new0(float, out->rows);
    g_autofree float *as_partner = g_new0(float, out->rows);
    const float *scores = ranking ? ranking->values[centre.layer] : NULL;
    for (uint32_t entry = out->start[middle]; entry < out->start[middle + 1]; entry++) {
        uint32_t number = out->column[entry];
        OwMergedNode node = ow_merged_graph_node(choice.merged, number);
        if (node.layer != centre.layer)
            continue;
        as_seed[number] = choice.seed_weight[number] * weights[number];
        if (scores && as_seed[number] == 0)
            by_score[number] = scores[node.node] * weights[number];
        as_partner[number] = closeness(out, weights, middle, number);
    }
    choice.selected = admit(&choice, middle);
    admit_best(&choice, as_seed, (most + 2) / 3);
    admit_best(&choice, by_score, most / 3);
    admit_best(&choice, as_partner, most + 1 - choice.members->len);
    choice.settled = choice.members->len;
    return ow_excerpt_of_choice(&choice, OW_EXCERPT_AROUND_NODE, NULL);
}

OwExcerpt *ow_excerpt_of_genes(const OwScene *scene, const uint32_t *genes, const uint32_t *groups,
                               size_t count)
{
    g_auto(OwExcerptChoice) choice = empty_choice(scene, NULL, NULL, OW_GENE);
    for (size_t i = 0; i < count; i++)
        admit_node(&choice, (OwMergedNode){OW_GENE, genes[i]});
    choice.settled = choice.members->len;
    return ow_excerpt_of_choice(&choice, OW_EXCERPT_OF_GENES, groups);
}
