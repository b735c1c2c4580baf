/* A plain or weighted list of genes: a name a row, with or without a header. */
#pragma once

#include "io/formats/format.h"

typedef struct {
    char *name;
    double weight; /* as read, with its sign; 1 in a plain list */
} OwListedGene;

/* OwListedGene, in the file's order. Freeing the array frees the names. Rows that are left out get a note. */
GArray *ow_read_gene_list(const char *path, OwJob *job, GError **error);

/* Sets the sheet's header, if it has one, and says where the names and the weights (or OW_ABSENT) stand. */
bool ow_find_gene_list(OwSheet *sheet, size_t places[2]);
