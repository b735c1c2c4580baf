/* The public sources that can be fetched: a key file with a group for each. */
#pragma once

#include "base/job.h"

typedef struct {
    char *name, *about, *terms;
    GStrv urls;
    GStrv paths;         /* where each is kept in the user's cache */
    char *md5;           /* optional; of its one file */
    GHashTable *options; /* for loading it */
    /* A bundle names other entries instead of addresses. */
    GStrv needs, optional;
    bool derive;
    bool may_fail; /* for the caller: a bundle named it as optional */
} OwCatalogueEntry;

/* With NULL: the file that ONCOWALK_CATALOGUE names, or else the program's own. */
GKeyFile *ow_catalogue_read(const char *path, GError **error);
/* Its lists are never NULL. A group "portal:STUDY" serves every name "portal:x", with x for STUDY. */
OwCatalogueEntry *ow_catalogue_entry(GKeyFile *catalogue, const char *name, GError **error);
void ow_catalogue_entry_free(OwCatalogueEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCatalogueEntry, ow_catalogue_entry_free)

/* The terms that a download states: in an archive's LICENSE file, or in the sentence of a cBioPortal study's
 * description that names a licence. NULL if it has neither, or cannot be read. */
char *ow_stated_terms(const char *path, OwJob *job);
