#include "data/dataset.h"

#include <pthread.h>

#include "base/text.h"
#include "data/cohort/cohort.h"
#include "data/join.h"

bool ow_dataset_has_edges_from(const OwDataset *data, const OwSource *source)
{
    for (unsigned i = 0; i < data->edge_sets->len; i++)
        if (((const OwEdgeSet *)data->edge_sets->pdata[i])->source == source)
            return true;
    return false;
}

unsigned ow_dataset_find_layer(const OwDataset *data, const char *name)
{
    for (unsigned layer = 0; layer < data->layers->len; layer++)
        if (g_ascii_strcasecmp(ow_layer(data, layer)->name, name) == 0)
            return layer;
    return OW_NONE;
}

/* By halves, since there may be thousands. */
OwSparse *ow_union_of(OwSparse *const *matrices, unsigned count)
{
    if (count <= 1)
        return count == 1 ? ow_ref(matrices[0]) : NULL;
    g_autoptr(OwSparse) first = ow_union_of(matrices, count / 2);
    g_autoptr(OwSparse) second = ow_union_of(matrices + count / 2, count - count / 2);
    return ow_sparse_union(first, second);
}

/* The links that the files have this way round, or NULL. */
static OwSparse *merge_one_way(const OwDataset *data, unsigned from, unsigned to)
{
    if (ow_layers_are_cohort(from, to))
        return from == OW_SAMPLE && ow_sparse_entries(data->cohort->links) > 0 ? ow_ref(data->cohort->links)
                                                                               : NULL;
    g_autoptr(GPtrArray) matrices = g_ptr_array_new();
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (set->from == from && set->to == to && ow_sparse_entries(set->matrix) > 0)
            g_ptr_array_add(matrices, set->matrix);
    }
    return ow_union_of((OwSparse **)matrices->pdata, matrices->len);
}

static OwSparse *merge_both_ways(const OwDataset *data, unsigned from, unsigned to)
{
    g_autoptr(OwSparse) forward = merge_one_way(data, from, to);
    g_autoptr(OwSparse) backward = from != to ? merge_one_way(data, to, from) : NULL;
    g_autoptr(OwSparse) turned = backward ? ow_sparse_transpose(backward) : NULL;
    if (forward && turned)
        return ow_sparse_union(forward, turned);
    return forward ? g_steal_pointer(&forward) : g_steal_pointer(&turned);
}

const OwSparse *ow_dataset_links(const OwDataset *data, unsigned from, unsigned to)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (from == OW_NONE || to == OW_NONE)
        return NULL;
    void *key = GUINT_TO_POINTER(from * data->layers->len + to); // NOLINT(performance-no-int-to-ptr)
    pthread_mutex_lock(&lock);
    OwSparse *links = g_hash_table_lookup(data->links, key);
    if (!links) {
        links = merge_both_ways(data, from, to);
        if (links)
            g_hash_table_insert(data->links, key, links);
    }
    pthread_mutex_unlock(&lock);
    return links;
}

typedef struct {
    const char *key;
    const char *values[];
} Column;

const char **ow_layer_column(OwLayer *layer, const char *key)
{
    g_autofree char *folded = ow_fold(key);
    Column *column = g_hash_table_lookup(layer->attributes, folded);
    if (!column) {
        column = g_malloc0(sizeof *column + (layer->count + 1) * sizeof *column->values);
        column->key = key;
        g_hash_table_insert(layer->attributes, g_steal_pointer(&folded), column);
    }
    return column->values;
}

const char *const *ow_dataset_attribute(const OwDataset *data, unsigned layer, const char *key)
{
    g_autofree char *folded = ow_fold(key);
    const Column *column = g_hash_table_lookup(ow_layer(data, layer)->attributes, folded);
    return column ? column->values : NULL;
}

static int compare_keys(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *ow_dataset_attribute_keys(const OwDataset *data, unsigned layer)
{
    GPtrArray *keys = g_ptr_array_new();
    GHashTableIter columns;
    g_hash_table_iter_init(&columns, ow_layer(data, layer)->attributes);
    for (void *column = NULL; g_hash_table_iter_next(&columns, NULL, &column);)
        g_ptr_array_add(keys, (char *)((const Column *)column)->key);
    g_ptr_array_sort(keys, compare_keys);
    return keys;
}

const char *ow_node_label(const OwDataset *data, unsigned layer, uint32_t node)
{
    const char *const *labels = ow_layer(data, layer)->labels;
    return labels && labels[node] ? labels[node] : ow_node_name(data, layer, node);
}
