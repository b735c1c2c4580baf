#include "models/multiplex_walk.h"

#include <string.h>

typedef enum { EDGES, COPIES, LINKS } Kind;

typedef struct {
    Kind kind;
    unsigned from, to; /* multiplexes */
} Role;

typedef struct {
    OwMultiplexWalk *walk;
    GArray *blocks;
    GPtrArray *made; /* matrices that only the blocks need */
} Plan;

static void clear_plan(Plan *plan)
{
    g_array_unref(plan->blocks);
    g_ptr_array_unref(plan->made);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static void add_block(Plan *plan, OwWalkBlock block, Role role)
{
    if (!block.edges)
        return;
    g_array_append_val(plan->blocks, block);
    g_array_append_val(plan->walk->roles, role);
}

/* From each node's copy in one network to its copies in all the others. */
static const OwSparse *other_copies(Plan *plan, uint32_t nodes, unsigned networks, unsigned own)
{
    OwSparse *copies = ow_sparse_new(nodes, nodes * networks, (size_t)nodes * (networks - 1), false);
    for (uint32_t node = 0, entry = 0; node < nodes; node++) {
        for (unsigned network = 0; network < networks; network++)
            if (network != own)
                copies->column[entry++] = network * nodes + node;
        copies->start[node + 1] = entry;
    }
    g_ptr_array_add(plan->made, copies);
    return copies;
}

static void add_networks(Plan *plan, const OwSparse *const *networks)
{
    const OwMultiplexWalk *walk = plan->walk;
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        const OwMultiplex *multiplex = &walk->project->multiplexes[m];
        for (unsigned i = 0; i < multiplex->count; i++) {
            uint32_t offset = walk->offset[multiplex->first + i];
            add_block(plan,
                      (OwWalkBlock){.edges = networks[multiplex->first + i], .from = offset, .to = offset},
                      (Role){EDGES, m, m});
            if (multiplex->count > 1)
                add_block(plan,
                          (OwWalkBlock){.edges = other_copies(plan, walk->size[m], multiplex->count, i),
                                        .from = offset,
                                        .to = walk->offset[multiplex->first]},
                          (Role){COPIES, m, m});
        }
    }
}

static void add_links(Plan *plan, const OwSparse *links, unsigned from, unsigned to, bool cuttable)
{
    const OwMultiplexWalk *walk = plan->walk;
    const OwMultiplex *a = &walk->project->multiplexes[from];
    const OwMultiplex *b = &walk->project->multiplexes[to];
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; j < b->count; j++)
            add_block(plan,
                      (OwWalkBlock){links, walk->offset[a->first + i], walk->offset[b->first + j],
                                    .cuttable = cuttable},
                      (Role){LINKS, from, to});
}

static void lay_out(OwMultiplexWalk *walk, const OwDataset *data)
{
    for (unsigned m = 0; m < walk->project->multiplex_count; m++) {
        const OwMultiplex *multiplex = &walk->project->multiplexes[m];
        walk->layer[m] = ow_dataset_find_layer(data, multiplex->layer);
        walk->size[m] = walk->layer[m] == OW_NONE ? 0 : ow_layer(data, walk->layer[m])->count;
        for (unsigned i = multiplex->first; i < multiplex->first + multiplex->count; i++)
            walk->offset[i + 1] = walk->offset[i] + walk->size[m];
    }
}

static bool plan_scene(Plan *plan, const OwScene *scene, GError **error)
{
    if (scene->network_count >= OW_MAX_PROJECT_LAYERS)
        return ow_fail(error, "rwrmh takes at most %d gene networks; pick some with use",
                       OW_MAX_PROJECT_LAYERS - 1);
    OwMultiplexWalk *walk = plan->walk;
    walk->project = walk->own_project = ow_project_new();
    ow_project_add_multiplex(walk->own_project, "gene", scene->network_count);
    ow_project_add_multiplex(walk->own_project, "cancer", 1);
    ow_project_set_usual_jumps(walk->own_project);
    lay_out(walk, scene->data);

    const OwSparse *networks[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned i = 0; i < scene->network_count; i++)
        networks[i] = scene->networks[i];
    networks[scene->network_count] = ow_scene_links(scene, OW_CANCER, OW_CANCER);
    add_networks(plan, networks);
    add_links(plan, ow_scene_links(scene, OW_GENE, OW_CANCER), 0, 1, true);
    add_links(plan, ow_scene_links(scene, OW_CANCER, OW_GENE), 1, 0, true);
    return true;
}

static const OwEdgeSet *edges_of_file(const OwDataset *data, const OwSource *file, GError **error)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++)
        if (((const OwEdgeSet *)data->edge_sets->pdata[i])->source == file)
            return data->edge_sets->pdata[i];
    return ow_fail_null(error, "the project's file %s is no longer loaded; load its config again",
                        file->path);
}

/* Several files for one pair of multiplexes merge by largest weight. */
static void add_project_links(Plan *plan, const GPtrArray *sets, unsigned from, unsigned to)
{
    const OwMultiplexWalk *walk = plan->walk;
    const OwSparse *links = NULL;
    for (unsigned i = walk->project->network_count; i < sets->len; i++) {
        const OwEdgeSet *set = sets->pdata[i];
        bool forward = set->from == walk->layer[from] && set->to == walk->layer[to];
        bool backward =
            set->from == walk->layer[to] && set->to == walk->layer[from] && !(set->flags & OW_DIRECTED);
        if (!forward && !backward)
            continue;
        g_autoptr(OwSparse) own = forward ? ow_sparse_ref(set->matrix) : ow_sparse_transpose(set->matrix);
        links = links ? ow_sparse_union(links, own) : ow_sparse_ref(own);
        g_ptr_array_add(plan->made, (OwSparse *)links);
    }
    add_links(plan, links, from, to, false);
}

static bool plan_project(Plan *plan, const OwDataset *data, GError **error)
{
    const OwProject *project = plan->walk->project;
    lay_out(plan->walk, data);
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    const OwSparse *networks[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned i = 0; i < project->files->len; i++) {
        const OwEdgeSet *set = edges_of_file(data, project->files->pdata[i], error);
        if (!set)
            return false;
        g_ptr_array_add(sets, (OwEdgeSet *)set);
        if (i < project->network_count)
            networks[i] = set->matrix;
    }
    add_networks(plan, networks);
    for (unsigned from = 0; from < project->multiplex_count; from++)
        for (unsigned to = 0; to < project->multiplex_count; to++)
            add_project_links(plan, sets, from, to);
    return true;
}

static void clear_walk(void *data)
{
    OwMultiplexWalk *walk = data;
    g_clear_pointer(&walk->own_project, ow_project_free);
    g_clear_pointer(&walk->graph, ow_walk_graph_unref);
    g_array_unref(walk->roles);
}

void ow_multiplex_walk_unref(OwMultiplexWalk *walk)
{
    g_atomic_rc_box_release_full(walk, clear_walk);
}

OwMultiplexWalk *ow_multiplex_walk(const OwScene *scene, bool for_cancers, GError **error)
{
    const OwProject *project = for_cancers ? NULL : ow_dataset_project(scene->data);
    OwCacheKey key = ow_cache_key(project ? "project walk" : "multiplex walk");
    g_autoptr(OwMultiplexWalk) walk = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (walk)
        return g_steal_pointer(&walk);
    walk = g_atomic_rc_box_new0(OwMultiplexWalk);
    walk->project = project;
    walk->roles = g_array_new(false, false, sizeof(Role));
    g_auto(Plan) plan = {walk, g_array_new(false, false, sizeof(OwWalkBlock)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)ow_sparse_unref)};
    if (!(project ? plan_project(&plan, scene->data, error) : plan_scene(&plan, scene, error)))
        return NULL;
    walk->graph = ow_walk_graph_new(walk->offset[walk->project->network_count],
                                    (OwWalkBlock *)plan.blocks->data, plan.blocks->len);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, walk, (GDestroyNotify)ow_multiplex_walk_unref,
                       ow_walk_graph_bytes(walk->graph));
    return g_steal_pointer(&walk);
}

unsigned ow_multiplex_of_layer(const OwMultiplexWalk *walk, unsigned layer)
{
    for (unsigned m = 0; m < walk->project->multiplex_count; m++)
        if (walk->layer[m] == layer)
            return m;
    return OW_NONE;
}

static float weight_of(const OwProject *project, Role role, double coupling)
{
    const OwMultiplex *multiplex = &project->multiplexes[role.from];
    if (role.kind == LINKS || multiplex->count == 1)
        return 1;
    coupling = coupling > 1 ? multiplex->coupling : coupling;
    return (float)(role.kind == EDGES ? 1 - coupling : coupling / (multiplex->count - 1));
}

/* Turns the weight into each multiplex into the chance of a move there per unit of weight. */
static void share_among_multiplexes(const OwProject *project, unsigned own, OwLanes *into, OwLanes *leak,
                                    float restart)
{
    OwLanes leaving = {0};
    for (unsigned to = 0; to < project->multiplex_count; to++)
        for (unsigned lane = 0; to != own && lane < OW_LANES; lane++)
            leaving.lane[lane] += into[to].lane[lane] > 0 ? (float)project->jump[own][to] : 0;
    OwLanes scale;
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        /* With no move inside, a node leaves by its links alone. */
        float moves = into[own].lane[lane] > 0 ? 1 : leaving.lane[lane];
        scale.lane[lane] = moves > 0 ? (1 - restart) / moves : 0;
        leak->lane[lane] = moves > 0 ? restart : 1;
    }
    for (unsigned to = 0; to < project->multiplex_count; to++) {
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float chance = to == own ? MAX(1 - leaving.lane[lane], 0) : (float)project->jump[own][to];
            into[to].lane[lane] =
                into[to].lane[lane] > 0 ? scale.lane[lane] * chance / into[to].lane[lane] : 0;
        }
    }
}

void ow_multiplex_set_transitions(const OwMultiplexWalk *walk, OwWalker *walker, double restart,
                                  double coupling)
{
    const OwWalkGraph *graph = walk->graph;
    const Role *roles = (const Role *)walk->roles->data;
    OwLanes into[OW_MAX_PROJECT_LAYERS];
    for (uint32_t slot = 0; slot < graph->nodes; slot++) {
        uint32_t first = graph->first_outlet[slot];
        uint32_t end = graph->first_outlet[slot + 1];
        if (first == end)
            continue;
        memset(into, 0, walk->project->multiplex_count * sizeof *into);
        for (uint32_t outlet = first; outlet < end; outlet++) {
            Role role = roles[graph->block_of[outlet]];
            float weight = weight_of(walk->project, role, coupling);
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                into[role.to].lane[lane] += weight * walker->open_weight[outlet].lane[lane];
        }
        share_among_multiplexes(walk->project, roles[graph->block_of[first]].from, into, &walker->leak[slot],
                                (float)restart);
        for (uint32_t outlet = first; outlet < end; outlet++) {
            Role role = roles[graph->block_of[outlet]];
            float weight = weight_of(walk->project, role, coupling);
            OwLanes open_weight = walker->open_weight[outlet];
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                walker->share[outlet].lane[lane] =
                    open_weight.lane[lane] > 0 ? weight * into[role.to].lane[lane] : 0;
        }
    }
}
