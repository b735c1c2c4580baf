/* A cohort given as a number for each sample and gene, in a matrix or a row each. What the numbers mean shows
 * only once all are read, so those that could count are held until then. */
#pragma once

#include "io/formats/format.h"

typedef struct {
    OwReading *reading;
    GArray *entries;
    double largest;
    size_t ones, twos;
    bool zeros, fractions, negatives;
} OwValues;

OwValues *ow_values_new(OwReading *reading);
void ow_values_free(OwValues *values);

/* Also reads R's and pandas's TRUE and FALSE. */
bool ow_values_add(OwValues *values, const OwRow *row, uint32_t sample, uint32_t gene, OwCell cell,
                   GError **error);
/* Fails as soon as the numbers so far need an option that they do not have. */
bool ow_values_check(const OwValues *values, GError **error);
/* Fills the reading's relation, and puts what the numbers were taken for before the name of its format. */
bool ow_values_finish(const OwValues *values, GError **error);
bool ow_cell_is_value(OwCell cell);
