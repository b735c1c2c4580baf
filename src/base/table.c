#include "base/table.h"

#include <math.h>

typedef union {
    const char *text;
    double number;
} Cell;

struct OwTable {
    GArray *columns;
    GArray *cells;
    GArray *nodes; /* OwRowNode, by row */
    GStringChunk *texts;
};

static void clear_table(void *data)
{
    OwTable *table = data;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_array_unref(table->nodes);
    g_string_chunk_free(table->texts);
}

OwTable *ow_table_new(const OwColumn *columns, size_t count)
{
    OwTable *table = ow_refcounted_new(sizeof(OwTable), clear_table);
    table->columns = g_array_new(false, false, sizeof(OwColumn));
    table->cells = g_array_new(false, false, sizeof(Cell));
    table->nodes = g_array_sized_new(false, false, sizeof(OwRowNode), 1);
    table->texts = g_string_chunk_new(4096);
    for (size_t i = 0; i < count; i++)
        ow_table_add_column(table, columns[i].name, columns[i].type);
    return table;
}

void ow_table_add_column(OwTable *table, const char *name, OwColumnType type)
{
    g_assert(table->cells->len == 0);
    OwColumn column = {g_string_chunk_insert(table->texts, name), type};
    g_array_append_val(table->columns, column);
}

static bool expects_text(const OwTable *table)
{
    return ow_table_column(table, table->cells->len % table->columns->len)->type == OW_TEXT;
}

void ow_table_add_text(OwTable *table, const char *text)
{
    g_assert(expects_text(table));
    Cell cell = {.text = text && *text ? g_string_chunk_insert(table->texts, text) : ""};
    g_array_append_val(table->cells, cell);
}

void ow_table_add_number(OwTable *table, double number)
{
    g_assert(!expects_text(table));
    Cell cell = {.number = number};
    g_array_append_val(table->cells, cell);
}

void ow_table_add_node(OwTable *table, unsigned layer, const char *name)
{
    ow_table_add_text(table, name);
    ow_table_mention_node(table, layer, name);
}

void ow_table_mention_node(OwTable *table, unsigned layer, const char *name)
{
    if (!name)
        return;
    OwRowNode node = {(table->cells->len - 1) / table->columns->len, layer,
                      g_string_chunk_insert(table->texts, name)};
    g_array_append_val(table->nodes, node);
}

const OwRowNode *ow_table_row_nodes(const OwTable *table, size_t row, size_t *count)
{
    const OwRowNode *nodes = (const OwRowNode *)table->nodes->data;
    size_t first = 0;
    while (first < table->nodes->len && nodes[first].row < row)
        first++;
    for (*count = 0; first + *count < table->nodes->len && nodes[first + *count].row == row;)
        ++*count;
    return nodes + first;
}

size_t ow_table_rows(const OwTable *table)
{
    return table->cells->len / table->columns->len;
}

size_t ow_table_columns(const OwTable *table)
{
    return table->columns->len;
}

const OwColumn *ow_table_column(const OwTable *table, size_t column)
{
    return &g_array_index(table->columns, OwColumn, column);
}

int ow_table_find_column(const OwTable *table, const char *name)
{
    for (unsigned i = 0; i < table->columns->len; i++)
        if (g_str_equal(ow_table_column(table, i)->name, name))
            return (int)i;
    return -1;
}

static Cell cell_at(const OwTable *table, size_t row, size_t column)
{
    return g_array_index(table->cells, Cell, row * table->columns->len + column);
}

double ow_table_number(const OwTable *table, size_t row, size_t column)
{
    return cell_at(table, row, column).number;
}

const char *ow_format_number(double number, OwColumnType type, char *buffer)
{
    if (isnan(number))
        buffer[0] = '\0';
    else if (type == OW_INTEGER)
        g_snprintf(buffer, OW_CELL_SIZE, "%lld", (long long)number);
    else
        g_ascii_formatd(buffer, OW_CELL_SIZE, type == OW_FIGURE ? "%.6f" : "%.7g", number);
    return buffer;
}

const char *ow_table_text(const OwTable *table, size_t row, size_t column, char *buffer)
{
    OwColumnType type = ow_table_column(table, column)->type;
    Cell cell = cell_at(table, row, column);
    return type == OW_TEXT ? cell.text : ow_format_number(cell.number, type, buffer);
}
