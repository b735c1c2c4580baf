/* Builds a dataset from its sources, step by step, and frees it. */
#include "data/join.h"

#include "base/memory.h"

enum { CHUNK_BYTES = 4096 };

static const char *const FIXED_LAYERS[OW_FIXED_LAYERS] = {"gene",   "mirna",   "lncrna", "cancer",
                                                          "sample", "geneset", "complex"};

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
    ow_unref(set->matrix);
    g_free(set);
}

static void clear_dataset(void *box)
{
    OwDataset *data = box;
    g_clear_pointer(&data->cohort, ow_cohort_free);
    g_hash_table_unref(data->links);
    g_ptr_array_unref(data->edge_sets);
    g_ptr_array_unref(data->layers);
    g_ptr_array_unref(data->sources);
    g_ptr_array_unref(data->unasked);
    g_ptr_array_unref(data->notes);
    g_hash_table_unref(data->unmatched);
    g_string_chunk_free(data->texts);
}

static OwDataset *empty_dataset(void)
{
    OwDataset *data = ow_refcounted_new(sizeof *data, clear_dataset);
    *data = (OwDataset){
        .sources = g_ptr_array_new_with_free_func(ow_unref),
        .unasked = g_ptr_array_new_with_free_func(ow_unref),
        .layers = g_ptr_array_new_with_free_func(free_layer),
        .edge_sets = g_ptr_array_new_with_free_func(free_edge_set),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .unmatched = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .texts = g_string_chunk_new(CHUNK_BYTES),
        .links = g_hash_table_new_full(NULL, NULL, NULL, ow_unref),
    };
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

static bool join_sources(OwJoin *join, const OwSource *derivation, GError **error)
{
    OwDataset *data = join->data;
    add_layers(join);
    join->disease = ow_dataset_find_layer(data, "disease");
    join->phenotype = ow_dataset_find_layer(data, "phenotype");
    join->doid = ow_dataset_find_layer(data, "doid");
    for (unsigned layer = 0; layer < data->layers->len; layer++) {
        ow_join_nodes(join, layer);
        ow_join_attributes(join, layer);
    }
    ow_join_patients(join);
    if (!ow_join_edges(join, error))
        return false;
    ow_join_cohort(join);
    ow_join_cancers(join);
    if (derivation && !ow_join_similarities(join, derivation, error))
        return false;
    ow_join_name_edge_sets(join);
    for (unsigned layer = 0; layer < data->layers->len; layer++)
        ow_join_labels(join, layer);
    ow_join_overlaps(join);
    for (unsigned s = 0; s < join->sources->len; s++)
        ow_join_note_unmatched(join, join->sources->pdata[s]);
    ow_join_note_parts(join);
    return true;
}

/* A network's pairs are held one way, the other way and both ways at once, each with its weight. A cohort's
 * are held as alterations and as links. */
static size_t bytes_to_join(const OwSource *source)
{
    enum { BYTES_PER_EDGE = 32, BYTES_PER_LINK = 20, BYTES_PER_NAME = 100 };
    size_t bytes = 0;
    for (unsigned i = 0; i < source->relations->len; i++) {
        const OwRelation *relation = source->relations->pdata[i];
        bytes += relation->count * (relation->from == relation->to ? BYTES_PER_EDGE : BYTES_PER_LINK);
    }
    for (unsigned i = 0; i < source->names->len; i++)
        bytes += (size_t)ow_names_count(source->names->pdata[i]) * BYTES_PER_NAME;
    return bytes;
}

OwDataset *ow_dataset_new(GPtrArray *sources, OwJob *job, GError **error)
{
    g_autoptr(OwDataset) data = empty_dataset();
    OwSource *derivation = NULL;
    size_t bytes = 0;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (unsigned i = 0; sources && i < sources->len; i++) {
        OwSource *source = sources->pdata[i];
        if (!ow_source_check_size(source, error))
            return NULL;
        if (source->derives) {
            derivation = source;
            continue;
        }
        g_ptr_array_add(source->unasked ? data->unasked : data->sources, ow_ref(source));
        g_ptr_array_add(sorted, source);
        bytes += bytes_to_join(source);
    }
    if (!ow_memory_check(bytes, "joining the files", error))
        return NULL;
    g_ptr_array_sort(sorted, compare_sources);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    OwJoin join = {.data = data, .sources = sorted, .nodes = nodes, .job = job};
    bool joined = join_sources(&join, derivation, error);
    g_clear_pointer(&join.terms, ow_unref);
    g_clear_pointer(&join.cancers, ow_unref);
    /* Last, and only while it gives something, so that a saved script can run it again. */
    if (derivation && ow_dataset_has_edges_from(data, derivation))
        g_ptr_array_add(data->sources, ow_ref(derivation));
    return joined ? g_steal_pointer(&data) : NULL;
}
