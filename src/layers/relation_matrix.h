/* The matrix of a relation, built in place. Unlike ow_sparse_from_pairs it copies no pairs, and a file that
 * lists each pair both ways, as STRING does, is never transposed. */
#pragma once

#include "layers/source.h"

typedef struct {
    const OwRelation *relation;
    const uint32_t *row_of, *column_of; /* the node of each name, or OW_NONE */
    uint32_t rows, columns;
    bool symmetric;
    size_t usable, self_pairs; /* out: how many of the pairs were entered, and dropped as self-pairs */
} OwMatrixPlan;

OwSparse *ow_relation_matrix(OwMatrixPlan *plan);
