/* A table laid out for people: text to the left, numbers to the right, each column as wide as it needs. */
#pragma once

#include "base/table.h"

typedef struct OwAligned OwAligned;

/* Keeps a reference to the table. */
OwAligned *ow_aligned_new(OwTable *table);
void ow_aligned_free(OwAligned *aligned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwAligned, ow_aligned_free)

/* One printable line each, without a newline or trailing spaces. */
char *ow_aligned_header(const OwAligned *aligned);
char *ow_aligned_row(const OwAligned *aligned, size_t row);

/* The terminal columns that printable text takes. */
size_t ow_text_width(const char *text);
