/* The steps of ow_dataset_new, for the files of this folder only. */
#pragma once

#include "layers/dataset.h"

typedef struct {
    OwDataset *data;
    GPtrArray *sources; /* by name and path, so that the order of loading decides nothing */
    GHashTable *nodes;  /* OwNames -> the node, or OW_NONE, of each of its names */
    OwJob *job;
} OwJoin;

/* How the names of one layer lead to its nodes. */
typedef struct OwNaming OwNaming;

/* Numbers the layer's nodes, and enters its tables of names in join->nodes. */
void ow_join_nodes(OwJoin *join, unsigned layer);
uint32_t ow_naming_find(const OwNaming *naming, const char *name);
void ow_naming_free(OwNaming *naming);

void ow_join_attributes(OwJoin *join, unsigned layer);
/* A value per node, to be filled in; made at first use. The key must outlive the layer. */
const char **ow_layer_column(OwLayer *layer, const char *key);

bool ow_join_edges(OwJoin *join, GError **error);
/* Takes over the matrix. */
void ow_join_add_edge_set(OwJoin *join, const char *name, const OwSource *source, unsigned from, unsigned to,
                          OwRelationFlags flags, OwSparse *matrix);
void ow_join_name_edge_sets(OwJoin *join);

void ow_join_note(OwJoin *join, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline const uint32_t *ow_join_nodes_of(const OwJoin *join, const OwNames *names)
{
    return g_hash_table_lookup(join->nodes, names);
}
