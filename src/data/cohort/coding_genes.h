/* What a cohort's files tell of the genes themselves: how long their proteins are, and where they lie. This
 * stands in for a reference genome. */
#pragma once

#include "data/cohort/cohort.h"
#include "data/scene.h"

enum { OW_HUMAN_GENES = 19000, OW_TYPICAL_LENGTH = 500 };
/* A tumor with so many times the median burden shows where passengers fall. */
enum { OW_HEAVY_BURDEN = 3 };

typedef enum {
    OW_LENGTH_UNKNOWN, /* guessed from the most mutated tumors */
    OW_LENGTH_FROM_RESIDUES,
    OW_LENGTH_LOADED,
} OwLengthOrigin;

typedef struct {
    float length; /* in residues */
    uint32_t position;
    uint8_t chromosome; /* 0 if no variant gives one */
    uint8_t origin;     /* OwLengthOrigin */
} OwCodingGene;

typedef struct {
    OwCodingGene *of;   /* per gene */
    uint32_t *by_place; /* the genes that have a position, along the chromosomes */
    uint32_t count, placed_count, loaded_count;
} OwCodingGenes;

/* Cached. */
OwCodingGenes *ow_coding_genes_of(const OwScene *scene);
void ow_coding_genes_unref(OwCodingGenes *genes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCodingGenes, ow_coding_genes_unref)

/* Whether the scene holds out this alteration of a sample, as a fold does. */
static inline bool ow_scene_hides(const OwScene *scene, uint32_t sample, const OwAlteration *alteration)
{
    const OwCohort *cohort = scene->data->cohort;
    return scene->links[OW_TUMORS] != cohort->links && ow_variant_of(cohort, alteration)->counts &&
           ow_sparse_find(scene->links[OW_TUMORS], sample, alteration->gene) == OW_NONE;
}
