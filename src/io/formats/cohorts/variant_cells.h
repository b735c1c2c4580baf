/* Reads where a variant lies and what it changes. What a cell does not tell is left as it was. */
#pragma once

#include "data/cohort/variant.h"
#include "io/text/cells.h"

/* From "p.R175H", "p.Arg175His" or "TP53:NM_000546:exon5:c.G524A:p.R175H". The change lives in `scratch`. */
void ow_parse_protein_change(OwCell cell, GString *scratch, OwVariant *variant);
void ow_parse_locus(OwCell chromosome, OwCell position, OwVariant *variant);
/* What the cell's change does; OW_UNCLASSIFIED if it does not tell. `change` is as parsed, or NULL. */
OwClass ow_class_of_change(OwCell cell, const char *change);
/* Frameshift or in-frame, by the lengths of the alleles; OW_UNCLASSIFIED if they are no indel's. */
OwClass ow_class_of_indel(OwCell reference, OwCell alternative);
void ow_parse_bases(OwCell reference, OwCell alternative, OwVariant *variant);
