/* Naming some genes by a gene set or a protein complex. A name describes them and tests nothing, since
 * neighbours in a network share pathways anyway. */
#pragma once

#include "data/dataset.h"

typedef struct {
    char *text;       /* NULL if no set fits; free with g_free */
    uint32_t overlap; /* how many of the genes the set holds */
} OwSetName;

/* Of the narrow sets that hold the first of these distinct genes and most of the others, the one that is most
 * like them. */
OwSetName ow_name_by_set(const OwDataset *data, const uint32_t *genes, size_t count);
