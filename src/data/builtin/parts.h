/* The public data that come with the program. Each part is a source like any other, which `make` packs from
 * the plain files in data/builtin. */
#pragma once

#include "data/dataset.h"

#define OW_BUILTIN "builtin:"

/* A set of OwPart. */
typedef unsigned OwParts;
#define OW_PART_BIT(part) (1U << (part))
#define OW_ALL_PARTS (OW_PART_BIT(OW_PART_COUNT) - 1)

typedef struct {
    const char *name;
    const char *holds;
    const char *brief;  /* for the line that names the parts in use */
    const char *credit; /* the makers and versions */
    const char *terms;
    const char *const *files; /* in data/builtin; NULL for the tumors, which are read as they are */
} OwPartInfo;

const OwPartInfo *ow_part_info(OwPart part);

/* The absolute path that a name such as builtin:network or builtin:tcga/LGG.maf.gz stands for, or NULL if it
 * is no such name. Free each of these texts with g_free. */
char *ow_builtin_path(const char *name);
/* The other way round. */
char *ow_builtin_name(const char *path);
/* The part that a name leads into, or OW_NO_PART. */
OwPart ow_part_named(const char *name);

/* A source of that part, whether it was loaded by name or came unasked; NULL if it is not in use. */
const OwSource *ow_dataset_part(const OwDataset *data, OwPart part);
