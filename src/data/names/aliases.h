/* Other names for things. The surest claim on an alias wins, and chains of claims are followed. */
#pragma once

#include "data/source.h"

typedef struct OwAliases OwAliases;

typedef struct {
    const char *name;      /* where the alias leads; NULL if no table has it */
    const char *rivals[2]; /* two of the meanings of that name, if it is ambiguous */
    OwAliasRank claim;     /* the surest on the alias */
} OwMeaning;

OwAliases *ow_aliases_new(void);
void ow_aliases_free(OwAliases *aliases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwAliases, ow_aliases_free)

/* `name` is not copied. */
void ow_aliases_claim(OwAliases *aliases, const char *alias, const char *name, OwAliasRank claim);
/* What the sources say about one layer. */
void ow_aliases_gather(OwAliases *aliases, const GPtrArray *sources, const char *layer);
/* Call it once, between the last claim and the first question. */
void ow_aliases_settle(OwAliases *aliases);

OwMeaning ow_aliases_meaning(const OwAliases *aliases, const char *alias);
bool ow_aliases_are_empty(const OwAliases *aliases);
/* Whether a table of approved names was among the claims. */
bool ow_aliases_have_approved(const OwAliases *aliases);
