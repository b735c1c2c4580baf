/* What a cBioPortal study's meta files say of its data files. */
#pragma once

#include "io/formats/format.h"

struct OwProfile {
    OwKind kind;   /* OW_KINDS if it holds no alterations */
    char *panel;   /* optional: that of all its samples */
    char *useless; /* NULL, or the type of data, which oncowalk has no use for */
    char *meta_file;
    bool is_panel_matrix;
};

/* From the path of a data file to its OwProfile. */
GHashTable *ow_profiles_new(void);
bool ow_may_be_meta_file(const char *path);
/* An OwStreamVisitor that adds to such a table. It passes over all but meta files. */
bool ow_read_meta_file(OwStream *stream, void *profiles, GError **error);
/* Whether the file lies in a study's folder, but is none of the files that the study's meta files name. */
bool ow_is_outside_study(GHashTable *profiles, const char *file);
