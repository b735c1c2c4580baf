#include "tui/screen/panes/seed_list.h"

#include "analysis/cohort/follow_up.h"
#include "data/cohort/grouping.h"
#include "shell/parser.h"

/* A cancer with about this many genes gives a picture that is neither bare nor crowded. */
enum { TYPICAL_GENES = 25 };
/* A clinical column with more values is a measurement or a name. */
enum { MOST_VALUES = 12 };

const ListWords list_words[LIST_KINDS] = {
    {"cancer ", "cancers", "cancer", "known gene", OW_FROM_CANCER},
    {"site ", "groups", "group", "patient", OW_FROM_SITE},
    {"sample ", "tumors", "tumor", "altered gene", OW_FROM_SAMPLE},
    {"seeds ", "genes", "gene", "neighbor", OW_FROM_LIST},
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

GPtrArray *grouping_columns(const OwDataset *data)
{
    GPtrArray *columns = g_ptr_array_new();
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    OwFollowUp follow_up = {0};
    ow_follow_up_read(&follow_up, data->cohort, NULL, NULL, NULL);
    for (unsigned i = 0; i < keys->len; i++) {
        char *key = keys->pdata[i];
        if (g_str_equal(key, "patient") || g_str_has_suffix(key, "_panel") ||
            g_strcmp0(key, follow_up.event_column) == 0)
            continue;
        bool is_site = g_str_equal(key, "site");
        g_autoptr(OwGrouping) values = ow_grouping_new(data, key, NULL);
        if (values && !is_site && sites && values->count == sites->count &&
            memcmp(values->of_sample, sites->of_sample,
                   data->cohort->sample_count * sizeof *sites->of_sample) == 0)
            continue;
        if (values && values->count > 1 && (is_site || values->count <= MOST_VALUES))
            g_ptr_array_insert(columns, is_site ? 0 : -1, key);
    }
    ow_follow_up_clear(&follow_up);
    return columns;
}

static void add_values(SeedList *list, const OwDataset *data, const char *column)
{
    g_autoptr(OwGrouping) values = ow_grouping_new(data, column, NULL);
    bool is_site = g_str_equal(column, "site");
    if (values && !is_site)
        g_array_append_vals(list->seeds, &(Seed){.kind = LIST_SITES, .label = column}, 1);
    /* The only site is all tumors over again. */
    for (uint32_t i = 0; values && values->count > 1 && i < values->count; i++) {
        g_autoptr(OwCondition) condition = ow_condition_value(column, values->names[i]);
        g_autofree char *text = ow_condition_text(condition);
        Seed seed = {LIST_SITES, is_site ? values->names[i] : g_string_chunk_insert(list->texts, text),
                     values->names[i], is_site ? NULL : column, values->patients[i]};
        g_array_append_val(list->seeds, seed);
    }
}

static void add_groups(SeedList *list, const OwDataset *data)
{
    Seed all = {LIST_SITES, "all", "All tumors", NULL, data->cohort->patient_count};
    g_array_append_val(list->seeds, all);
    add_values(list, data, "site");
    g_autoptr(GPtrArray) columns = grouping_columns(data);
    for (unsigned i = 0; i < columns->len; i++)
        if (!g_str_equal(columns->pdata[i], "site"))
            add_values(list, data, columns->pdata[i]);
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
    list->texts = g_string_chunk_new(1024);
    if (ow_scene_has_task(scene, OW_CANCERS))
        add_nodes(seeds, scene->data, LIST_CANCERS, OW_CANCER, scene->links[OW_CANCERS]);
    g_array_sort(seeds, by_label);
    list->start[LIST_SITES] = seeds->len;
    if (ow_scene_has_task(scene, OW_TUMORS))
        add_groups(list, scene->data);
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
    g_string_chunk_free(((SeedList *)list)->texts);
    g_free(list);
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
    /* Cancers that came unasked say nothing of what the user is working on. */
    const OwSource *builtin = ow_dataset_part(scene->data, OW_PART_CANCERS);
    bool own_cancers = ow_scene_has_task(scene, OW_CANCERS) && !(builtin && builtin->unasked);
    OwTask task = state->model_chosen ? ow_state_task(state) : (own_cancers ? OW_CANCERS : OW_TUMORS);
    ListKind kind = task == OW_CANCERS ? LIST_CANCERS : LIST_SITES;
    if (state->pick.kind != OW_NO_SEEDS || !ow_scene_has_task(scene, task) ||
        (state->model_chosen && !(state->model->takes & list_words[kind].pick)))
        return NULL;
    if (kind == LIST_SITES)
        return g_strdup(state->example && !state->demo ? "site LGG" : "site all");
    uint32_t subject = row_nearest(scene->links[task], TYPICAL_GENES);
    g_autofree char *name = ow_quote(ow_node_name(scene->data, OW_CANCER, subject));
    return g_strconcat("cancer ", name, NULL);
}
