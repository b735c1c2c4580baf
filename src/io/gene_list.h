/* A plain or weighted list of genes: a name a row, with or without a header. */
#pragma once

#include "io/format.h"

typedef struct {
    char *name;
    double weight; /* as read, with its sign; 1 in a plain list */
} OwListedGene;

/* OwListedGene, in the file's order. Freeing the array frees the names. Rows that are left out get a note. */
GArray *ow_read_gene_list(const char *path, OwJob *job, GError **error);

/* Where the names and the weights (OW_ABSENT if there are none) stand. False if no column holds names. */
bool ow_gene_list_columns(const OwSheet *sheet, size_t places[2]);
