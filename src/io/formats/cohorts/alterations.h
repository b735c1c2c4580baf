/* Cohorts with a row for each alteration: MAFs, the exports of COSMIC, ICGC, DepMap and ANNOVAR, cBioPortal's
 * long files, and plain pairs of a sample and a gene. */
#pragma once

#include "io/formats/format.h"

/* For a list of pairs that proves to be a cohort: makes it the reading's format. */
bool ow_read_as_alterations(OwReading *reading, size_t sample_place, size_t gene_place);
