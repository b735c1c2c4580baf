/* Each node's main seed: the gene that gives it most, or else the cancer if that gives it over half. */
#pragma once

#include "models/ranking.h"

/* Per node of one layer. */
typedef struct {
    uint32_t *seed;    /* a gene; OW_NONE for the cancer, and with no name */
    const char **name; /* NULL if no seed reaches the node, or the model cannot tell */
    float *share;      /* of the node's score; NAN with no seed */
} OwVia;

/* Scores one query for each seed, and is cached. */
OwVia *ow_via_new(const OwRun *run, const OwQuery *query, unsigned layer, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwVia, ow_unref)
