/* The rows of a table of alterations that hold fusions. Their sample is `reading->last_first`. */
#pragma once

#include "io/formats/format.h"

/* It alters both genes, and each has the other as its partner. */
bool ow_read_fusion(OwReading *reading, const OwRow *row, OwCell gene, OwCell partner);
/* Such as EML4--ALK, BCR::ABL1, TMPRSS2-ERG and EGFR-intragenic. */
bool ow_read_fusion_name(OwReading *reading, const OwRow *row, OwCell name, GError **error);
