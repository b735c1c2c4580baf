/* Every name and id that HGNC has for a human gene. A look-up needs no loading, so any reader may use it. */
#pragma once

#include "data/names/aliases.h"

/* In any letter case. With the built-in genes missing, it knows no name. */
OwMeaning ow_human_gene(const char *name);
/* By a present or previous symbol, or by an id. Synonyms do not count: many are common words. */
bool ow_is_human_gene(const char *name);

/* The table that those two search, from a source of HGNC's set and its settled aliases. */
GVariant *ow_pack_human_genes(const OwSource *hgnc, const OwAliases *aliases);
