/* The file of a built-in part: a checksum and a GVariant, which is mapped and used where it lies. It is made
 * anew by each build, so its layout may change freely. */
#pragma once

#include "data/builtin/parts.h"

/* Texts stand one after another, each with its terminator.
 *   names       layer, texts
 *   relations   name, the two layers, and the pairs' ends and weights
 *   attributes  layer, key, a text for each name
 *   aliases     see human_genes.c */
#define OW_PACK_TYPE "(a(say)a(sssauauau)a(ssay)(auay))"
enum { OW_PACK_NAMES, OW_PACK_RELATIONS, OW_PACK_ATTRIBUTES, OW_PACK_ALIASES };

bool ow_pack_write(const char *path, GVariant *contents, GError **error);
/* Opened and checked once, and kept until the program ends. */
GVariant *ow_pack_of(OwPart part, GError **error);

/* The part as a source. It leaves out each kind of links or facts that one of `own` (optional) has. */
OwSource *ow_part_source(OwPart part, const GPtrArray *own, GError **error);
