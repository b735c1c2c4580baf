/* Repeats in the exports of databases: a variant once for each transcript, and one name for two samples. */
#pragma once

#include "data/source.h"
#include "io/text/cells.h"

/* Of the mutations at one position of a sample's gene, keeps the most severe. Returns how many went. */
size_t ow_keep_worst_effects(OwRelation *relation);

/* A name that is unique for as long as the file is being read. It lives in `scratch`. */
OwCell ow_name_with_id(OwCell name, OwCell id, GString *scratch);
/* Leaves such names as they were, or as NAME_ID where several ids share one. */
void ow_drop_needless_ids(OwNames *names);
