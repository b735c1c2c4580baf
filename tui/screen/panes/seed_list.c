#include "tui/screen/panes/seed_list.h"

#include "data/cohort/grouping.h"
#include "shell/parser.h"

/* A tumor with about this many genes gives a picture that is neither bare nor crowded. */
enum { TYPICAL_BURDEN = 25 };

const ListWords list_words[LIST_KINDS] = {
    {"cancer", "cancers", "cancer", "gene", OW_FROM_CANCER},
    {"site", "sites", "site", "sample", OW_FROM_SITE},
    {"sample", "samples", "sample", "gene", OW_FROM_SAMPLE},
    {"seeds", "genes", "gene", "neighbor", OW_FROM_LIST},
};

static void add_nodes(GArray *seeds, const OwDataset *data, ListKind kind, unsigned layer,
                      const OwSparse *links)
{
    const char *const *sites = kind == LIST_SAMPLES ? ow_dataset_attribute(data, layer, "site") : NULL;
    const char *group = layer >= OW_FIXED_LAYERS ? ow_layer(data, layer)->name : NULL;
    for (uint32_t node = 0; links && node < links->rows; node++) {
        const char *name = ow_node_name(data, layer, node);
        Seed seed = {kind, name, kind == LIST_CANCERS ? ow_node_label(data, layer, node) : name,
                     sites ? sites[node] : group, ow_sparse_degree(links, node)};
        if (seed.size > 0 || kind == LIST_GENES || kind == LIST_CANCERS)
            g_array_append_val(seeds, seed);
    }
}

static void add_sites(GArray *seeds, const OwDataset *data)
{
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    for (uint32_t i = 0; sites && i < sites->count; i++) {
        Seed seed = {LIST_SITES, sites->names[i], sites->names[i], NULL, sites->sizes[i]};
        g_array_append_val(seeds, seed);
    }
}

static int by_label(const void *a, const void *b)
{
    return g_ascii_strcasecmp(((const Seed *)a)->label, ((const Seed *)b)->label);
}

void *seed_list_make(Work *work, GError **error G_GNUC_UNUSED)
{
    const OwScene *scene = work->state->scene;
    SeedList *list = g_new0(SeedList, 1);
    GArray *seeds = list->seeds = g_array_new(false, false, sizeof(Seed));
    if (ow_scene_has_task(scene, OW_CANCERS))
        add_nodes(seeds, scene->data, LIST_CANCERS, OW_CANCER, scene->links[OW_CANCERS]);
    g_array_sort(seeds, by_label);
    list->start[LIST_SITES] = seeds->len;
    add_sites(seeds, scene->data);
    list->start[LIST_SAMPLES] = seeds->len;
    add_nodes(seeds, scene->data, LIST_SAMPLES, OW_SAMPLE, scene->links[OW_TUMORS]);
    list->start[LIST_GENES] = seeds->len;
    add_nodes(seeds, scene->data, LIST_GENES, OW_GENE, ow_scene_merged(scene));
    for (unsigned layer = OW_FIXED_LAYERS; layer < scene->data->layers->len; layer++)
        add_nodes(seeds, scene->data, LIST_GENES, layer, ow_dataset_links(scene->data, layer, layer));
    list->start[LIST_KINDS] = seeds->len;
    return list;
}

void seed_list_free(void *list)
{
    g_array_unref(((SeedList *)list)->seeds);
    g_free(list);
}

char *seed_command(const Seed *seed)
{
    g_autofree char *quoted = ow_quote(seed->name);
    return g_strdup_printf("%s %s", list_words[seed->kind].command, quoted);
}

static uint32_t row_nearest(const OwSparse *links, long degree)
{
    uint32_t best = 0;
    for (uint32_t row = 1; row < links->rows; row++)
        if (labs(ow_sparse_degree(links, row) - degree) < labs(ow_sparse_degree(links, best) - degree))
            best = row;
    return best;
}

char *first_seed_command(const OwState *state)
{
    const OwScene *scene = state->scene;
    OwTask task = state->model_chosen ? ow_state_task(state)
                                      : (ow_scene_has_task(scene, OW_CANCERS) ? OW_CANCERS : OW_TUMORS);
    ListKind kind = task == OW_CANCERS ? LIST_CANCERS : LIST_SAMPLES;
    if (!ow_scene_has_task(scene, task) ||
        (state->model_chosen && !(state->model->takes & list_words[kind].pick)))
        return NULL;
    uint32_t subject = row_nearest(scene->links[task], TYPICAL_BURDEN);
    return seed_command(
        &(Seed){.kind = kind, .name = ow_node_name(scene->data, ow_task_layer(task), subject)});
}
