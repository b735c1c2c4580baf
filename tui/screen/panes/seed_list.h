/* Everything that can be picked as a seed, as one list. */
#pragma once

#include "tui/screen/core/work.h"

typedef enum { LIST_CANCERS, LIST_SITES, LIST_SAMPLES, LIST_GENES, LIST_KINDS } ListKind;

/* The strings are the dataset's or the list's. */
typedef struct {
    ListKind kind;
    const char *name, *label; /* a heading, above the values of a clinical column, has no name */
    const char *site;         /* of a sample; the column of a group; the layer of a project's node; or NULL */
    uint32_t size;            /* genes of a cancer or a sample, patients of a group, neighbors of a gene */
} Seed;

typedef struct {
    GArray *seeds; /* by kind, and then by label */
    GStringChunk *texts;
    unsigned start[LIST_KINDS + 1];
} SeedList;

typedef struct {
    const char *command, *heading, *noun, *unit;
    OwSeedKind pick;
} ListWords;

extern const ListWords list_words[LIST_KINDS];

/* A WorkFunction. */
void *seed_list_make(Work *work, GError **error);
void seed_list_free(void *list);
/* The command that picks a first seed that shows the model well, or NULL if none is needed or offered. */
char *first_seed_command(const OwState *state);
/* The clinical columns that divide the tumors into a few groups, the site first, and none that repeats it.
 * The dataset owns the names. */
GPtrArray *grouping_columns(const OwDataset *data);
