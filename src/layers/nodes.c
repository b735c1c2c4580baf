#include <string.h>

#include "layers/join.h"

struct OwNaming {
    OwNames *keys;
    uint32_t *node_of_key;
};

void ow_naming_free(OwNaming *naming)
{
    ow_names_free(naming->keys);
    g_free(naming->node_of_key);
    g_free(naming);
}

uint32_t ow_naming_find(const OwNaming *naming, const char *name)
{
    uint32_t key = ow_names_find_folded(naming->keys, name);
    return key == OW_NONE ? OW_NONE : naming->node_of_key[key];
}

/* Id tables and clinical tables describe genes and samples, but add none. */
static bool makes_nodes(const OwSource *source, const OwNames *names, unsigned layer)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        const OwRelation *relation = source->relations->pdata[i];
        if (relation->from == names || relation->to == names)
            return true;
    }
    return layer != OW_GENE && layer != OW_SAMPLE;
}

void ow_join_nodes(OwJoin *join, unsigned index)
{
    OwLayer *layer = join->data->layers->pdata[index];
    OwNaming *naming = layer->naming = g_new0(OwNaming, 1);
    naming->keys = ow_names_new(NULL, NULL);
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwNames *names = ow_source_find_names(join->sources->pdata[s], layer->name);
        if (!names || !makes_nodes(join->sources->pdata[s], names, index))
            continue;
        for (uint32_t i = 0; i < ow_names_count(names); i++) {
            const char *text = ow_names_text(names, i);
            uint32_t key = ow_names_add_folded(naming->keys, text);
            if (key == spellings->len)
                g_ptr_array_add(spellings, (char *)text);
            else if (strcmp(text, spellings->pdata[key]) < 0)
                spellings->pdata[key] = (char *)text;
        }
    }
    layer->count = spellings->len;
    layer->names = g_new0(const char *, layer->count + 1);
    naming->node_of_key = ow_names_ranks(naming->keys);
    for (uint32_t key = 0; key < layer->count; key++)
        layer->names[naming->node_of_key[key]] = spellings->pdata[key];
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwNames *names = ow_source_find_names(join->sources->pdata[s], layer->name);
        if (!names)
            continue;
        uint32_t *nodes = g_new(uint32_t, ow_names_count(names) + 1);
        for (uint32_t i = 0; i < ow_names_count(names); i++)
            nodes[i] = ow_naming_find(naming, ow_names_text(names, i));
        g_hash_table_insert(join->nodes, (void *)names, nodes);
    }
}
