/* A set of strings, numbered in order of first sight. Readers call it twice for every row. */
#pragma once

#include "base/sparse.h"

typedef struct OwNames OwNames;

/* Both arguments are optional. Each new name remembers the value that `line` then has. */
OwNames *ow_names_new(const char *layer, const size_t *line);
void ow_names_free(OwNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwNames, ow_names_free)

/* Names are compared byte by byte, and need no terminator. */
uint32_t ow_names_add(OwNames *names, const char *name, size_t length);
/* OW_NONE if it is not there. */
uint32_t ow_names_find(const OwNames *names, const char *name, size_t length);
/* Whether that is the name's index; faster than finding it. */
bool ow_names_has_at(const OwNames *names, uint32_t index, const char *name, size_t length);
/* Adding and finding for terminated names in any letter case. The set holds their ow_fold form. */
uint32_t ow_names_add_folded(OwNames *names, const char *name);
uint32_t ow_names_find_folded(const OwNames *names, const char *name);

/* Gives each name a new text, and keeps its index. */
void ow_names_respell(OwNames *names, const char *const *texts);

uint32_t ow_names_count(const OwNames *names);
/* Valid for as long as the set is. */
const char *ow_names_text(const OwNames *names, uint32_t index);
size_t ow_names_line(const OwNames *names, uint32_t index);
const char *ow_names_layer(const OwNames *names);
/* Each name's place in byte order; free with g_free. */
uint32_t *ow_names_ranks(const OwNames *names);

/* Equal but for letter case. */
bool ow_same_name(const char *a, const char *b);
/* "A, B, C and 7 more" */
char *ow_list_names(const char *const *names, size_t count, size_t most);
