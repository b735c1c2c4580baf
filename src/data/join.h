/* The steps of ow_dataset_new, for the files of this folder only. */
#pragma once

#include "data/dataset.h"
#include "data/names/naming.h"

typedef struct {
    OwDataset *data;
    GPtrArray *sources; /* by name and path, so that the order of loading decides nothing */
    GHashTable *nodes;  /* OwNames -> the node, or OW_NONE, of each of its names */
    OwJob *job;
    /* Layers that need not exist, and then are OW_NONE. */
    unsigned disease, phenotype, doid;
    OwSparse *terms;   /* disease x doid: where the ontology places each disease; optional */
    OwSparse *cancers; /* cancer x disease: the diseases that each cancer stands for; optional */
    /* The user's names of genes that the built-in ones replaced, and the first of them in the alphabet. */
    size_t renamed;
    const char *old_name, *new_name;
} OwJoin;

/* In the order in which they run. */
void ow_join_nodes(OwJoin *join, unsigned index);
void ow_join_attributes(OwJoin *join, unsigned index);
void ow_join_patients(OwJoin *join);
bool ow_join_edges(OwJoin *join, GError **error);
void ow_join_cohort(OwJoin *join);
/* `relations` are those of samples and genes, which it reorders. */
void ow_join_panels(OwJoin *join, GPtrArray *relations);
void ow_join_cancers(OwJoin *join);
bool ow_join_similarities(OwJoin *join, const OwSource *source, GError **error);
void ow_join_name_edge_sets(OwJoin *join);
void ow_join_labels(OwJoin *join, unsigned index);
void ow_join_overlaps(OwJoin *join);
void ow_join_note_unmatched(OwJoin *join, const OwSource *source);
void ow_join_note_parts(OwJoin *join);

void ow_cohort_free(struct OwCohort *cohort);

/* Takes over the matrix. */
void ow_join_add_edge_set(OwJoin *join, OwEdgeSet set);
/* Sets marks[node] for the layer's nodes that have an edge in it. */
void ow_edge_set_mark(const OwEdgeSet *set, unsigned layer, bool *marks);
/* The term of Disease Ontology that the disease is, or OW_NONE. */
uint32_t ow_join_own_term(const OwJoin *join, uint32_t disease);
/* A value per node, to be filled in; made at first use. The key must outlive the layer. */
const char **ow_layer_column(OwLayer *layer, const char *key);

void ow_join_note(OwJoin *join, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Its texts are not copied. Each reason makes one note for each source, unless the entry is `quiet`. */
void ow_join_unmatched(OwJoin *join, const OwSource *source, OwDrop entry);

static inline uint32_t *ow_join_nodes_of(const OwJoin *join, const OwNames *names)
{
    return g_hash_table_lookup(join->nodes, names);
}

static inline OwLayer *ow_join_layer(const OwJoin *join, unsigned layer)
{
    return join->data->layers->pdata[layer];
}

static inline bool ow_layers_are_cohort(unsigned from, unsigned to)
{
    return (from == OW_SAMPLE && to == OW_GENE) || (from == OW_GENE && to == OW_SAMPLE);
}
