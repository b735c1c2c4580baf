#include "layers/dataset.h"

#include <pthread.h>
#include <string.h>

#include "base/text.h"
#include "layers/join.h"

enum { CHUNK_BYTES = 4096 };

static const char *const FIXED_LAYERS[OW_FIXED_LAYERS] = {"gene",   "mirna",   "lncrna", "cancer",
                                                          "sample", "geneset", "complex"};

/* Merged and transposed links, made when first asked for. */
struct OwLinkCache {
    pthread_mutex_t lock;
    GHashTable *matrices; /* from * layers + to -> OwSparse */
};

static void free_layer(void *data)
{
    OwLayer *layer = data;
    g_free(layer->names);
    g_clear_pointer(&layer->naming, ow_naming_free);
    g_hash_table_unref(layer->attributes);
    g_free(layer);
}

static void free_edge_set(void *data)
{
    OwEdgeSet *set = data;
    ow_sparse_unref(set->matrix);
    g_free(set);
}

static void clear_dataset(void *box)
{
    OwDataset *data = box;
    pthread_mutex_destroy(&data->links->lock);
    g_hash_table_unref(data->links->matrices);
    g_free(data->links);
    g_ptr_array_unref(data->edge_sets);
    g_ptr_array_unref(data->layers);
    g_ptr_array_unref(data->sources);
    g_ptr_array_unref(data->notes);
    g_array_unref(data->unmatched);
    g_string_chunk_free(data->texts);
}

OwDataset *ow_dataset_ref(const OwDataset *data)
{
    return g_atomic_rc_box_acquire((OwDataset *)data);
}

void ow_dataset_unref(OwDataset *data)
{
    g_atomic_rc_box_release_full(data, clear_dataset);
}

static OwDataset *empty_dataset(void)
{
    OwDataset *data = g_atomic_rc_box_new(OwDataset);
    *data = (OwDataset){
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)ow_source_unref),
        .layers = g_ptr_array_new_with_free_func(free_layer),
        .edge_sets = g_ptr_array_new_with_free_func(free_edge_set),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .unmatched = g_array_new(false, false, sizeof(OwUnmatched)),
        .texts = g_string_chunk_new(CHUNK_BYTES),
        .links = g_new(struct OwLinkCache, 1),
    };
    pthread_mutex_init(&data->links->lock, NULL);
    data->links->matrices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ow_sparse_unref);
    return data;
}

static void add_layer(OwDataset *data, const char *name)
{
    if (ow_dataset_find_layer(data, name) != OW_NONE)
        return;
    OwLayer *layer = g_new(OwLayer, 1);
    *layer =
        (OwLayer){.name = name, .attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_ptr_array_add(data->layers, layer);
}

static void add_layers(const OwJoin *join)
{
    for (unsigned layer = 0; layer < OW_FIXED_LAYERS; layer++)
        add_layer(join->data, FIXED_LAYERS[layer]);
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        for (unsigned i = 0; i < source->names->len; i++)
            add_layer(join->data, ow_names_layer(source->names->pdata[i]));
    }
}

static int compare_sources(const void *a, const void *b)
{
    const OwSource *first = *(OwSource *const *)a;
    const OwSource *second = *(OwSource *const *)b;
    int order = g_strcmp0(first->name, second->name);
    return order != 0 ? order : g_strcmp0(first->path, second->path);
}

static bool join_sources(OwJoin *join, GError **error)
{
    OwDataset *data = join->data;
    add_layers(join);
    for (unsigned index = 0; index < data->layers->len; index++) {
        ow_join_nodes(join, index);
        ow_join_attributes(join, index);
        ((OwLayer *)data->layers->pdata[index])->labels = ow_dataset_attribute(data, index, "name");
    }
    if (!ow_join_edges(join, error))
        return false;
    ow_join_name_edge_sets(join);
    return true;
}

OwDataset *ow_dataset_new(GPtrArray *sources, OwJob *job, GError **error)
{
    g_autoptr(OwDataset) data = empty_dataset();
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (unsigned i = 0; sources && i < sources->len; i++) {
        if (!ow_source_check_size(sources->pdata[i], error))
            return NULL;
        g_ptr_array_add(data->sources, ow_source_ref(sources->pdata[i]));
        g_ptr_array_add(sorted, sources->pdata[i]);
    }
    g_ptr_array_sort(sorted, compare_sources);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    OwJoin join = {.data = data, .sources = sorted, .nodes = nodes, .job = job};
    return join_sources(&join, error) ? g_steal_pointer(&data) : NULL;
}

void ow_join_note(OwJoin *join, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(join->data->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void ow_dataset_tell(const OwDataset *data, const OwDataset *earlier, OwJob *job)
{
    for (unsigned i = 0; i < data->notes->len; i++) {
        const char *note = data->notes->pdata[i];
        if (!earlier || !g_ptr_array_find_with_equal_func(earlier->notes, note, g_str_equal, NULL))
            ow_job_note(job, "%s", note);
    }
}

unsigned ow_dataset_find_layer(const OwDataset *data, const char *name)
{
    for (unsigned layer = 0; layer < data->layers->len; layer++)
        if (g_ascii_strcasecmp(ow_layer(data, layer)->name, name) == 0)
            return layer;
    return OW_NONE;
}

uint32_t ow_dataset_find(const OwDataset *data, unsigned index, const char *name, GError **error)
{
    const OwLayer *layer = ow_layer(data, index);
    uint32_t found = ow_naming_find(layer->naming, name);
    for (uint32_t node = 0; found == OW_NONE && layer->labels && node < layer->count; node++)
        if (layer->labels[node] && g_ascii_strcasecmp(layer->labels[node], name) == 0)
            found = node;
    if (found != OW_NONE || !error)
        return found;
    OwSuggester suggester = {.typed = name};
    for (uint32_t node = 0; node < layer->count; node++)
        ow_suggester_offer(&suggester, ow_node_label(data, index, node));
    ow_suggester_fail(&suggester, layer->name, layer->count == 0 ? "none is loaded" : NULL, error);
    return OW_NONE;
}

static OwSparse *merge_links(const OwDataset *data, unsigned from, unsigned to)
{
    OwSparse *merged = NULL;
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        bool forward = set->from == from && set->to == to;
        if ((!forward && (set->from != to || set->to != from)) || ow_sparse_entries(set->matrix) == 0)
            continue;
        g_autoptr(OwSparse) part = forward ? ow_sparse_ref(set->matrix) : ow_sparse_transpose(set->matrix);
        g_autoptr(OwSparse) before = merged;
        merged = before ? ow_sparse_union(before, part) : ow_sparse_ref(part);
    }
    return merged;
}

const OwSparse *ow_dataset_links(const OwDataset *data, unsigned from, unsigned to)
{
    if (from == OW_NONE || to == OW_NONE)
        return NULL;
    void *key = GUINT_TO_POINTER(from * data->layers->len + to); // NOLINT(performance-no-int-to-ptr)
    pthread_mutex_lock(&data->links->lock);
    OwSparse *links = g_hash_table_lookup(data->links->matrices, key);
    if (!links) {
        links = merge_links(data, from, to);
        if (links)
            g_hash_table_insert(data->links->matrices, key, links);
    }
    pthread_mutex_unlock(&data->links->lock);
    return links;
}
