/* Handing igraph a whole network costs a hundred times the search, so it gets only the corridor: the edges
 * that lie on a path of fewest steps from the roots to a target. */
#include "analysis/excerpt/strongest_paths.h"

#include "data/builtin/parts.h"
#include "graph/graph.h"

enum { ORIGIN = 0 }; /* the corridor's node that leads to every root */

typedef struct {
    const OwScene *scene;
    const OwMergedGraph *merged;
    bool backward;               /* the roots are where the paths end */
    const OwSparse *away, *home; /* edges that lead from the roots, and to them */
    uint32_t *level;             /* per node of the merged graph: 1 for a root, and 0 until it is reached */
    float *weight;               /* per root */
    GArray *reached;             /* nodes of the merged graph, by level */
    uint32_t *place;             /* per node of the merged graph: its place in the corridor, or ORIGIN */
    GArray *members;             /* per place: the node of the merged graph */
    OwGraph corridor;
} Search;

static Search search_new(const OwScene *scene, const OwMergedGraph *merged, bool backward)
{
    size_t count = (size_t)merged->out->rows + 1;
    Search search = {.scene = scene,
                     .merged = merged,
                     .backward = backward,
                     .away = backward ? merged->in : merged->out,
                     .home = backward ? merged->out : merged->in,
                     .level = g_new0(uint32_t, count),
                     .weight = g_new(float, count),
                     .reached = g_array_sized_new(false, false, sizeof(uint32_t), count),
                     .place = g_new0(uint32_t, count),
                     .members = g_array_new(false, true, sizeof(uint32_t)),
                     .corridor = ow_graph_empty(1, true)};
    g_array_set_size(search.members, 1);
    return search;
}

static void search_clear(Search *search)
{
    g_free(search->level);
    g_free(search->weight);
    g_free(search->place);
    g_array_unref(search->reached);
    g_array_unref(search->members);
    ow_graph_clear(&search->corridor);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void reach(Search *search, uint32_t node, uint32_t level)
{
    search->level[node] = level;
    g_array_append_val(search->reached, node);
}

/* The weight is in (0, 1]. */
static void add_root(Search *search, OwMergedNode root, float weight)
{
    uint32_t node = ow_merged_graph_number(search->merged, root);
    if (node == OW_NONE || search->level[node])
        return;
    search->weight[node] = weight;
    reach(search, node, 1);
}

static bool borders_level(const Search *search, uint32_t node, uint32_t level)
{
    for (uint32_t entry = search->home->start[node]; entry < search->home->start[node + 1]; entry++)
        if (search->level[search->home->column[entry]] == level)
            return true;
    return false;
}

/* Targets look for the frontier themselves, which saves expanding the last level, by far the largest. */
static bool reach_targets(Search *search, const OwMergedNode *targets, size_t count, uint32_t level)
{
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = ow_merged_graph_number(search->merged, targets[i]);
        if (node == OW_NONE || search->level[node] || ow_sparse_degree(search->home, node) == 0)
            continue;
        if (borders_level(search, node, level))
            reach(search, node, level + 1);
        else
            all = false;
    }
    return all;
}

static void find_levels(Search *search, const OwMergedNode *targets, size_t count, unsigned most_steps)
{
    const OwSparse *away = search->away;
    for (uint32_t level = 1, next = 0; next < search->reached->len; level++) {
        uint32_t end = search->reached->len;
        if (reach_targets(search, targets, count, level) || level >= most_steps)
            return;
        for (; next < end; next++) {
            uint32_t node = g_array_index(search->reached, uint32_t, next);
            for (uint32_t entry = away->start[node]; entry < away->start[node + 1]; entry++)
                if (!search->level[away->column[entry]])
                    reach(search, away->column[entry], level + 1);
        }
    }
}

static uint32_t enter_corridor(Search *search, uint32_t node)
{
    if (search->place[node] == ORIGIN) {
        search->place[node] = search->corridor.nodes++;
        g_array_append_val(search->members, node);
    }
    return search->place[node];
}

/* Of the edge that an entry of `home` stands for, in the direction in which paths take it. */
static float chance_of(const Search *search, uint32_t node, uint32_t entry)
{
    uint32_t nearer = search->home->column[entry];
    float weight = ow_sparse_weight(search->home, entry);
    if (search->backward)
        return ow_merged_graph_chance(search->merged, node, nearer, weight);
    return ow_merged_graph_chance(search->merged, nearer, node, weight);
}

static double cost_of(float chance)
{
    return MAX(0, -log((double)MAX(chance, FLT_MIN)));
}

/* Returns each target's place in the corridor, ORIGIN if it is out of reach. */
static uint32_t *cut_corridor(Search *search, const OwMergedNode *targets, size_t count, unsigned most_steps)
{
    find_levels(search, targets, count, most_steps);
    uint32_t *places = g_new0(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = ow_merged_graph_number(search->merged, targets[i]);
        places[i] = node != OW_NONE && search->level[node] ? enter_corridor(search, node) : ORIGIN;
    }
    const OwSparse *home = search->home;
    for (uint32_t place = ORIGIN + 1; place < search->members->len; place++) {
        uint32_t node = g_array_index(search->members, uint32_t, place);
        uint32_t nearer = search->level[node] - 1;
        if (nearer == 0)
            ow_graph_add_edge(&search->corridor, ORIGIN, place, cost_of(search->weight[node]));
        for (uint32_t entry = home->start[node]; nearer && entry < home->start[node + 1]; entry++)
            if (search->level[home->column[entry]] == nearer)
                ow_graph_add_edge(&search->corridor, enter_corridor(search, home->column[entry]), place,
                                  cost_of(chance_of(search, node, entry)));
    }
    return places;
}

static void free_path(void *data)
{
    OwPath *path = data;
    if (!path)
        return;
    g_free(path->nodes);
    g_strfreev(path->sources);
    g_free(path);
}

static OwPath *path_along(const Search *search, const GArray *edges)
{
    if (edges->len == 0)
        return NULL;
    OwPath *path = g_new(OwPath, 1);
    *path = (OwPath){edges->len - 1, g_new0(OwMergedNode, edges->len), g_new0(char *, edges->len), 1};
    for (unsigned i = 0; i < edges->len; i++) {
        const OwGraphEdge *edge =
            &g_array_index(search->corridor.edges, OwGraphEdge, g_array_index(edges, uint32_t, i));
        path->nodes[search->backward ? path->steps - i : i] =
            ow_merged_graph_node(search->merged, g_array_index(search->members, uint32_t, edge->to));
        if (edge->from != ORIGIN)
            path->strength *= exp(-edge->weight);
    }
    for (unsigned i = 0; i < path->steps; i++) {
        g_autoptr(GArray) sources = ow_edge_sources(search->scene, path->nodes[i], path->nodes[i + 1]);
        path->sources[i] = ow_edge_sources_text(sources);
    }
    return path;
}

/* Takes over `found`. */
static GPtrArray *paths_along(const Search *search, GPtrArray *found)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(free_path);
    for (unsigned i = 0; i < found->len; i++)
        g_ptr_array_add(paths, path_along(search, found->pdata[i]));
    g_ptr_array_unref(found);
    return paths;
}

GPtrArray *ow_paths_to(const OwScene *scene, const OwMergedGraph *merged, const OwMergedNode *starts,
                       size_t count, OwMergedNode goal)
{
    g_auto(Search) search = search_new(scene, merged, true);
    add_root(&search, goal, 1);
    g_autofree uint32_t *places = cut_corridor(&search, starts, count, G_MAXUINT);
    return paths_along(&search, ow_graph_cheapest_paths(&search.corridor, ORIGIN, places, count));
}

GPtrArray *ow_paths_from(const OwScene *scene, const OwMergedGraph *merged, const OwSeed *starts,
                         size_t start_count, const OwMergedNode *goals, size_t goal_count,
                         unsigned most_steps)
{
    g_auto(Search) search = search_new(scene, merged, false);
    for (size_t i = 0; i < start_count; i++)
        add_root(&search, (OwMergedNode){starts[i].layer, starts[i].node}, starts[i].weight);
    g_autofree uint32_t *places = cut_corridor(&search, goals, goal_count, most_steps);
    return paths_along(&search, ow_graph_cheapest_paths(&search.corridor, ORIGIN, places, goal_count));
}

GPtrArray *ow_paths_between(const OwScene *scene, const OwMergedGraph *merged, OwMergedNode start,
                            OwMergedNode goal, unsigned most)
{
    g_auto(Search) search = search_new(scene, merged, false);
    add_root(&search, start, 1);
    g_autofree uint32_t *place = cut_corridor(&search, &goal, 1, G_MAXUINT);
    if (*place == ORIGIN)
        return g_ptr_array_new();
    return paths_along(&search, ow_graph_ranked_paths(&search.corridor, ORIGIN, *place, most));
}

char *ow_path_text(const OwDataset *data, const OwPath *path)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i <= path->steps; i++) {
        g_string_append(text, ow_node_label(data, path->nodes[i].layer, path->nodes[i].node));
        if (i < path->steps && g_str_equal(path->sources[i], ow_part_info(OW_PART_NETWORK)->name))
            g_string_append(text, " - ");
        else if (i < path->steps)
            g_string_append_printf(text, " -[%s]- ", path->sources[i]);
    }
    return g_string_free(text, false);
}
