/* The rules by which a name, as read or typed, leads to a node of one layer. */
#pragma once

#include "data/names/aliases.h"

typedef enum {
    OW_BY_ALIAS, /* every layer has this much */
    OW_BY_SYMBOL,
    OW_BY_MIRNA_STEM,
    OW_BY_BARCODE,
    OW_BY_DISEASE_NAME,
} OwRule;

typedef struct OwNaming {
    OwRule rule;
    OwAliases *aliases;
    bool borrows_aliases; /* from the genes */
    bool by_human_genes;  /* the built-in genes take a name on from where those leave it */
    OwAliases *by_words;  /* diseases: see ow_disease_words */
    OwNames *patients;    /* samples: those with a barcode that names a tissue */
    GArray *main_tissues; /* unsigned: the one that a patient's short barcode stands for */
    OwAliases *labels;    /* further ways to type a node, which join nothing */
    OwNames *keys;        /* what the nodes' names resolve to */
    uint32_t *node_of_key;
} OwNaming;

typedef struct {
    const char *key;   /* equal, but for letter case, for all names of a node; NULL for normal tissue */
    bool listed;       /* a table has it, and `key` is the table's spelling */
    bool loosely;      /* by its words alone */
    bool undecorated;  /* the key is the name without the id that followed it */
    OwAliasRank claim; /* if it is listed */
    const char *rivals[2];
    char *owned;
} OwResolved;

/* The sources must outlive it. `gene` (optional) lends its id tables to the lncRNAs. */
OwNaming *ow_naming_new(const GPtrArray *sources, const char *layer, const OwNaming *gene);
void ow_naming_free(OwNaming *naming);

OwResolved ow_naming_resolve(const OwNaming *naming, const char *name);
void ow_resolved_clear(OwResolved *resolved);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwResolved, ow_resolved_clear)

/* The node, or OW_NONE. */
uint32_t ow_naming_find(const OwNaming *naming, const char *name);
