/* What one file said, with its names as read. Readers fill a source; after that it is immutable.
 * Sources know nothing of each other: dataset.h joins them, again whenever the list changes. */
#pragma once

#include "base/entries.h"
#include "base/job.h"
#include "data/cohort/variant.h"
#include "data/names/names.h"

/* STRING's whole human network has 20,000 names and, over all its channels, about 50 million pairs. */
enum { OW_MAX_NAMES = 5000000, OW_MAX_PAIRS = 250000000 };

typedef struct OwSource OwSource;

/* See builtin/parts.h. */
typedef enum {
    OW_NO_PART,
    OW_PART_GENES,
    OW_PART_NETWORK,
    OW_PART_PATHWAYS,
    OW_PART_DRIVERS,
    OW_PART_CANCERS,
    OW_PART_TCGA,
    OW_PART_COUNT,
} OwPart;

typedef enum {
    OW_DIRECTED = 1 << 0,
    OW_COMBINED = 1 << 1, /* a score that sums up the source's other networks: in use instead of them */
    OW_AS_GIVEN = 1 << 2, /* weights are not rescaled, names join by letter case alone, and it may be empty */
    OW_NAMES_ASSAYED_GENES = 1 << 3, /* a cohort's matrix: the source's genes are all that were assayed */
} OwRelationFlags;

/* Pairs of names: a network, a cohort, links, the members of gene sets, an ontology's is_a. */
typedef struct {
    char *name;
    OwSource *source;
    OwNames *from, *to;
    OwRelationFlags flags;
    size_t count, capacity; /* with no capacity, the pairs lie in a built-in part's file */
    uint32_t *first, *second;
    float *weight; /* NULL while every weight is 1 */
    /* Between samples and genes, a pair is an alteration. Every sample that the source names counts as
     * assayed for the relation's kinds, even with no pair. */
    OwKind kind;         /* of the pairs that have no variant */
    OwVariant *variants; /* one for each pair; NULL while there is none */
    OwKinds variant_kinds;
    OwEntries unassayed; /* the samples and genes of missing values */
} OwRelation;

/* How surely an alias stands for a name. The surest claim wins; a tie between two names is ambiguous. */
typedef enum {
    OW_ALIAS_APPROVED,
    OW_ALIAS_ID,
    OW_ALIAS_PREVIOUS,
    OW_ALIAS_LABEL,
    OW_ALIAS_SYNONYM,
    OW_ALIAS_NAMED,        /* an id leads here, so it is a name in its own right */
    OW_ALIAS_WEAK_SYNONYM, /* of a name that no table approves */
    OW_ALIAS_NONE,
} OwAliasRank;

typedef struct {
    const char *layer, *alias, *name;
    OwAliasRank rank;
} OwAlias;

typedef struct {
    const OwNames *names;
    const char *key;
    GPtrArray *values; /* by index in `names`, which it may be shorter than; NULL where there is none */
    size_t conflicts;  /* how often a name was given a second, different value */
} OwAttribute;

typedef struct {
    size_t line;        /* 0 if unknown */
    const char *reason; /* within a source, equal reasons are one pointer */
    const char *detail;
    bool quiet; /* too common to be worth a note */
} OwDrop;

/* A file of a folder or archive that was not loaded. */
typedef struct {
    char *path; /* ARCHIVE/MEMBER inside an archive */
    char *cause;
} OwSkipped;

struct OwSource {
    char *name;   /* what `layers` and `unload` call it */
    char *path;   /* absolute: the file, or the archive that held it; NULL for standard input */
    char *format; /* for the report */
    /* The words of the command that made it, paths absolute: `save` writes them out again.
     * Sources that came from one folder or archive have equal words. */
    GStrv command;
    GPtrArray *relations;   /* OwRelation */
    GPtrArray *report;      /* lines for the user: what was read, merged and dropped */
    GPtrArray *other_files; /* the absolute paths of files besides `path` that shaped it; or NULL */
    GPtrArray *skipped;     /* OwSkipped, shared by the sources of one folder or archive; or NULL */
    char *inferred_option;  /* one that other files' names settled, for a script to spell out; or NULL */
    bool is_numbered;       /* its name is that of another file of its folder, with a number */
    bool has_named_columns; /* it has those that the options of `load` named */
    size_t line;            /* the line being read: new names and self-pairs remember it */
    bool derives;           /* it has no content, but asks the dataset for the similarity layers */
    bool computed;          /* by a command: a loaded column named as one of its own becomes loaded_NAME */
    OwPart part;            /* of the built-in data */
    bool unasked;           /* a part that the user did not load */
    bool names_genes;       /* a part that brings HGNC's aliases: see ow_human_gene */
    int64_t loaded_at;      /* g_get_real_time() */
    void *settings;         /* a project's own */
    GDestroyNotify free_settings;

    GPtrArray *names;      /* OwNames, one per layer */
    GPtrArray *attributes; /* OwAttribute */
    GArray *aliases;       /* OwAlias */
    GArray *drops;         /* OwDrop */
    GArray *enrolled;      /* by sample, the OwKinds that ow_source_enrol gave, in a byte; or NULL */
    GStringChunk *texts;
};

OwSource *ow_source_new(const char *name, const char *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSource, ow_unref)

/* Layers are named in lower case: gene, mirna, lncrna, cancer, sample, disease, phenotype, geneset,
 * complex, or whatever a project calls its own. Each is created at first use. */
OwNames *ow_source_names(OwSource *source, const char *layer);
OwRelation *ow_source_add_relation(OwSource *source, const char *name, const char *from_layer,
                                   const char *to_layer, OwRelationFlags flags);
/* Repeats are welcome: joining merges and counts them. A self-pair becomes a dropped row. */
void ow_relation_add(OwRelation *relation, uint32_t first, uint32_t second, float weight);
/* For a relation from samples to genes. The variant and its text are copied. */
void ow_relation_add_variant(OwRelation *relation, uint32_t sample, uint32_t gene, const OwVariant *variant);
/* Puts one of the source's samples on the roster, as assayed for these kinds (which may be none). A panel is
 * named by the attribute ow_kind_panel_column, and lists its genes in a relation from "panel" to "gene". */
void ow_source_enrol(OwSource *source, uint32_t sample, OwKinds kinds);
/* A fact about a node: "name" (its label), "site", "patient", "length", "tier", a clinical column.
 * An empty value is none. Of two values the first in byte order stays, whatever the order of rows. */
void ow_source_set_attribute(OwSource *source, OwNames *names, uint32_t index, const char *key,
                             const char *value);
void ow_attribute_replace(OwSource *source, const OwAttribute *attribute, uint32_t index, const char *value);
/* Created, with no values, at first use. */
OwAttribute *ow_source_attribute(OwSource *source, const OwNames *names, const char *key);
void ow_source_add_alias(OwSource *source, const char *layer, const char *alias, const char *name,
                         OwAliasRank rank);
/* Records a row that was left out, for `dropped` to list and the report to count by reason. */
void ow_source_drop(OwSource *source, size_t line, const char *reason, const char *detail);
void ow_source_report(OwSource *source, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* One line: its format and size, what was dropped and why, and the rest of its report. */
char *ow_source_summary(const OwSource *source);
/* Also renames the relations that are called after the source. Only before the source is shared. */
void ow_source_rename(OwSource *source, const char *name);
/* Fails once the source is past OW_MAX_NAMES in a layer or OW_MAX_PAIRS in all. It costs little. */
bool ow_source_check_size(const OwSource *source, GError **error);

bool ow_source_is_as_given(const OwSource *source);
bool ow_relation_is_cohort(const OwRelation *relation);
OwKinds ow_relation_kinds(const OwRelation *relation);
/* Whether one of its relations uses these names, or it puts them on the roster. */
bool ow_source_links(const OwSource *source, const OwNames *names);
/* Whether it has a relation between these layers, in either direction. */
bool ow_source_has_links(const OwSource *source, const char *layer, const char *other_layer);
/* NULL if the source has no such names, or no such attribute. */
const OwNames *ow_source_find_names(const OwSource *source, const char *layer);
const OwAttribute *ow_source_find_attribute(const OwSource *source, const char *layer, const char *key);

static inline const char *ow_attribute_value(const OwAttribute *attribute, uint32_t index)
{
    return index < attribute->values->len ? attribute->values->pdata[index] : NULL;
}
