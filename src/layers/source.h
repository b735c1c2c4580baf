/* What one file said, with its names as read. Readers fill a source; after that it is immutable.
 * Sources know nothing of each other: dataset.h joins them, again whenever the list changes. */
#pragma once

#include "base/job.h"

/* The distinct names that a source read for one layer, numbered in order of first sight. */
typedef struct OwNames OwNames;

uint32_t ow_names_add(OwNames *names, const char *name, size_t length);
uint32_t ow_names_count(const OwNames *names);
const char *ow_names_text(const OwNames *names, uint32_t index);
const char *ow_names_layer(const OwNames *names);

typedef enum {
    OW_DIRECTED = 1 << 0,
    OW_COMBINED = 1 << 1, /* a score that sums up the source's other networks: in use instead of them */
} OwRelationFlags;

/* Pairs of names: a network, a cohort, links, the members of gene sets, an ontology's is_a. */
typedef struct {
    char *name;
    OwNames *from, *to;
    OwRelationFlags flags;
    size_t count, capacity;
    uint32_t *first, *second;
    float *weight; /* NULL while every weight is 1 */
} OwRelation;

/* How surely an alias stands for a name. The surest claim wins; a tie between two names is ambiguous. */
typedef enum { OW_ALIAS_APPROVED, OW_ALIAS_ID, OW_ALIAS_PREVIOUS, OW_ALIAS_SYNONYM } OwAliasRank;

typedef struct OwSource {
    char *name;   /* what `layers` and `unload` call it */
    char *path;   /* absolute: the file, or the archive that held it; NULL for standard input */
    char *format; /* for the report */
    /* The words of the command that made it, paths absolute: `save` writes them out again.
     * Sources that came from one folder or archive have equal words. */
    GStrv command;
    GPtrArray *relations; /* OwRelation */
    GPtrArray *report;    /* lines for the user: what was read, merged and dropped */
} OwSource;

OwSource *ow_source_new(const char *name, const char *path);
OwSource *ow_source_ref(OwSource *source);
void ow_source_unref(OwSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSource, ow_source_unref)

/* Layers are named in lower case: gene, mirna, lncrna, cancer, sample, disease, phenotype, geneset,
 * complex, or whatever a project calls its own. Each is created at first use. */
OwNames *ow_source_names(OwSource *source, const char *layer);
OwRelation *ow_source_add_relation(OwSource *source, const char *name, const char *from_layer,
                                   const char *to_layer, OwRelationFlags flags);
/* Repeats and self-pairs are welcome: joining merges, drops and counts them. */
void ow_relation_add(OwRelation *relation, uint32_t first, uint32_t second, float weight);
/* A fact about a node: "name" (its label), "site", "patient", "length", "tier", a clinical column. */
void ow_source_set_attribute(OwSource *source, OwNames *names, uint32_t index, const char *key,
                             const char *value);
void ow_source_add_alias(OwSource *source, const char *layer, const char *alias, const char *name,
                         OwAliasRank rank);
/* Records a row that was left out, for `dropped` to list and the report to count by reason. */
void ow_source_drop(OwSource *source, size_t line, const char *reason, const char *detail);
void ow_source_report(OwSource *source, const char *format, ...) G_GNUC_PRINTF(2, 3);
