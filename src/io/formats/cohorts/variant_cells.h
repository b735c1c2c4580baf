/* Reads where a variant lies and what it changes. What a cell does not tell is left as it was. */
#pragma once

#include "data/cohort/variant.h"
#include "io/text/cells.h"

/* From "p.R175H", "p.Arg175His" or "TP53:NM_000546:exon5:c.G524A:p.R175H". The change lives in `scratch`. */
void ow_parse_protein_change(OwCell cell, GString *scratch, OwVariant *variant);
void ow_parse_locus(OwCell chromosome, OwCell position, OwVariant *variant);
/* Such as G12G or L25=, as ow_parse_protein_change writes them. */
bool ow_change_is_silent(const char *change);
void ow_parse_bases(OwCell reference, OwCell alternative, OwVariant *variant);
