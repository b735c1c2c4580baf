/* Step 2: how long each gene's protein is. Where no table says so, the cohort's own variants do. */
#pragma once

#include "data/scene.h"

/* MANE's protein-coding genes, and their mean length. */
enum { OW_HUMAN_GENES = 19250, OW_TYPICAL_LENGTH = 580 };

typedef enum {
    OW_LENGTH_UNKNOWN, /* guessed from the most mutated tumors */
    OW_LENGTH_FROM_RESIDUES,
    OW_LENGTH_LOADED,
} OwLengthOrigin;

typedef struct {
    float length; /* in residues */
    OwLengthOrigin origin;
} OwCodingGene;

/* One for each gene. Cached; release it with g_atomic_rc_box_release. */
OwCodingGene *ow_coding_genes_of(const OwScene *scene);
