/* The result of a command: named, typed columns. Batch, the REPL, panes and files are views of it. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/refcount.h"

typedef enum {
    OW_TEXT,
    OW_INTEGER,
    OW_SCORE,  /* 7 significant digits: scores and p-values */
    OW_FIGURE, /* 6 decimals: AUCs and shares */
} OwColumnType;

typedef struct {
    const char *name;
    OwColumnType type;
} OwColumn;

/* A gene, a tumor or any other node that a row is about. It goes by name, so it outlasts the dataset. */
typedef struct {
    uint32_t row, layer;
    const char *name;
} OwRowNode;

typedef struct OwTable OwTable;

enum { OW_CELL_SIZE = 64 };

OwTable *ow_table_new(const OwColumn *columns, size_t count);
/* OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}) */
#define OW_TABLE(...)                                                                                        \
    ow_table_new((OwColumn[]){__VA_ARGS__}, sizeof((OwColumn[]){__VA_ARGS__}) / sizeof(OwColumn))
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTable, ow_unref)

/* Only before the first cell is added. */
void ow_table_add_column(OwTable *table, const char *name, OwColumnType type);
/* Cells are added left to right, row after row. Text is copied; NULL and NAN are empty cells. */
void ow_table_add_text(OwTable *table, const char *text);
void ow_table_add_number(OwTable *table, double number);
/* A cell with the name of a node that the row is about: the explorer follows it on Enter. */
void ow_table_add_node(OwTable *table, unsigned layer, const char *name);
/* The same for a node within the last cell, such as one gene of a list. */
void ow_table_mention_node(OwTable *table, unsigned layer, const char *name);

size_t ow_table_rows(const OwTable *table);
size_t ow_table_columns(const OwTable *table);
const OwColumn *ow_table_column(const OwTable *table, size_t column);
/* -1 if there is no such column. */
int ow_table_find_column(const OwTable *table, const char *name);
double ow_table_number(const OwTable *table, size_t row, size_t column);
/* Those of one row, in the order in which they were added. */
const OwRowNode *ow_table_row_nodes(const OwTable *table, size_t row, size_t *count);
/* Any cell as text, the same in every locale. `buffer` may be NULL for a text column. */
const char *ow_table_text(const OwTable *table, size_t row, size_t column, char *buffer);
/* Writes at most OW_CELL_SIZE bytes, and returns `buffer`. */
const char *ow_format_number(double number, OwColumnType type, char *buffer);
