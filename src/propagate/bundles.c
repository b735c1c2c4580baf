/* Each round sorts the columns by min-hashes, which brings similar ones together, and bundles runs of them.
 * The entries that a run has in common move to its bundle. Nothing is
 * subtracted, so small sums stay as accurate as they were. */
#include "propagate/bundles.h"

#include <string.h>

#include "base/order.h"

/* Adding up a bundle has a fixed cost of about so many entries. Shorter columns rarely save that. */
enum { LEAST_SAVING = 12, LEAST_ENTRIES = 8 };
/* Of the entries: what a round must save to be followed by another, and what all must save to be kept. */
static const double LEAST_SHARE_OF_ROUND = 0.01;
static const double LEAST_SHARE = 0.25;

typedef struct {
    uint32_t row;
    float weight;
} Entry;

typedef struct {
    Entry *entries;
    uint32_t count;
} Column;

/* Of a row: the last column of the run that had it, counting through all runs, and at which weight. */
typedef struct {
    uint32_t turn;
    float weight;
} Mark;

typedef struct {
    GArray *columns;         /* Column: the matrix's, then the bundles */
    GArray *start, *members; /* uint32_t: of the bundles, as in OwSparse */
    Mark *marks;
    uint32_t turn;
} Bundling;

static Column *column_at(const Bundling *bundling, uint32_t index)
{
    return &g_array_index(bundling->columns, Column, index);
}

static bool is_common(Mark mark, uint32_t turn, Entry entry)
{
    return (mark.turn == turn) & (mark.weight == entry.weight);
}

static void begin_run(Bundling *bundling, Column column)
{
    uint32_t turn = ++bundling->turn;
    for (uint32_t i = 0; i < column.count; i++)
        bundling->marks[column.entries[i].row] = (Mark){turn, column.entries[i].weight};
}

static uint32_t count_common(const Bundling *bundling, Column column)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < column.count; i++)
        count += is_common(bundling->marks[column.entries[i].row], bundling->turn, column.entries[i]);
    return count;
}

static void extend_run(Bundling *bundling, Column column)
{
    uint32_t turn = bundling->turn++;
    for (uint32_t i = 0; i < column.count; i++) {
        Mark *mark = &bundling->marks[column.entries[i].row];
        mark->turn += is_common(*mark, turn, column.entries[i]);
    }
}

/* Moves the run's common entries past the column's end, and returns them. */
static Column split_off_common(const Bundling *bundling, Column *column)
{
    Column whole = *column;
    uint32_t turn = bundling->turn;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        Entry entry = whole.entries[i];
        whole.entries[i] = whole.entries[kept];
        whole.entries[kept] = entry;
        kept += bundling->marks[entry.row].turn != turn;
    }
    column->count = kept;
    return (Column){whole.entries + kept, whole.count - kept};
}

static void add_bundle(Bundling *bundling, const uint32_t *run, uint32_t length)
{
    Column common = {0};
    for (uint32_t i = 0; i < length; i++)
        common = split_off_common(bundling, column_at(bundling, run[i]));
    g_array_append_val(bundling->columns, common);
    g_array_append_vals(bundling->members, run, length);
    g_array_append_val(bundling->start, bundling->members->len);
}

/* The entries that a bundle does away with, less its own. */
static int64_t saving_of(uint32_t length, uint32_t common)
{
    return (int64_t)(length - 1) * common - length;
}

/* Two min-hashes of the rows, of 16 bits each. */
static uint32_t signature_of(Column column, unsigned round)
{
    uint32_t first = UINT32_MAX;
    uint32_t second = UINT32_MAX;
    uint32_t factor = 0x9e3779b1U * (2 * round + 1);
    for (uint32_t i = 0; i < column.count; i++) {
        uint32_t hash = (column.entries[i].row + 1) * factor;
        first = MIN(first, hash);
        second = MIN(second, hash * 0x85ebca6bU);
    }
    return (first & 0xffff) << 16 | (second & 0xffff);
}

/* Returns the entries saved. */
static size_t bundle_once(Bundling *bundling, unsigned round)
{
    g_autofree uint32_t *order = g_new(uint32_t, bundling->columns->len + 1);
    g_autofree uint32_t *keys = g_new(uint32_t, bundling->columns->len + 1);
    uint32_t count = 0;
    for (uint32_t index = 0; index < bundling->columns->len; index++) {
        if (column_at(bundling, index)->count < LEAST_ENTRIES)
            continue;
        keys[count] = signature_of(*column_at(bundling, index), round);
        order[count++] = index;
    }
    ow_sort_keys(keys, order, count);
    size_t saved = 0;
    for (uint32_t first = 0; first + 1 < count; first++) {
        if (keys[first] >> 16 != keys[first + 1] >> 16)
            continue;
        begin_run(bundling, *column_at(bundling, order[first]));
        uint32_t length = 1;
        int64_t saving = 0;
        for (; first + length < count; length++) {
            Column next = *column_at(bundling, order[first + length]);
            int64_t with_next = saving_of(length + 1, count_common(bundling, next));
            if (with_next <= saving)
                break;
            saving = with_next;
            extend_run(bundling, next);
        }
        if (saving < LEAST_SAVING)
            continue;
        add_bundle(bundling, order + first, length);
        saved += (size_t)saving;
        first += length - 1;
    }
    return saved;
}

static OwBundles *bundles_of(const Bundling *bundling, const OwSparse *matrix, size_t saved)
{
    uint32_t columns = bundling->columns->len;
    const GArray *list = bundling->members;
    g_autoptr(OwSparse) transposed =
        ow_sparse_new(columns, matrix->rows, ow_sparse_entries(matrix) - saved - list->len, matrix->weight);
    for (uint32_t index = 0, entry = 0; index < columns; index++) {
        Column column = *column_at(bundling, index);
        for (uint32_t i = 0; i < column.count; i++, entry++) {
            transposed->column[entry] = column.entries[i].row;
            if (matrix->weight)
                transposed->weight[entry] = column.entries[i].weight;
        }
        transposed->start[index + 1] = entry;
    }
    OwSparse *members = ow_sparse_new(columns - matrix->rows, columns, list->len, false);
    memcpy(members->start + 1, bundling->start->data, members->rows * sizeof(uint32_t));
    memcpy(members->column, list->data, list->len * sizeof(uint32_t));
    return g_memdup2(&(OwBundles){members, ow_sparse_transpose(transposed)}, sizeof(OwBundles));
}

OwBundles *ow_bundles_new(const OwSparse *matrix)
{
    size_t count = ow_sparse_entries(matrix);
    g_autofree Entry *entries = g_new(Entry, count + 1);
    for (uint32_t entry = 0; entry < count; entry++)
        entries[entry] = (Entry){matrix->column[entry], ow_sparse_weight(matrix, entry)};
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(Column));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        Column column = {entries + matrix->start[row], ow_sparse_degree(matrix, row)};
        g_array_append_val(columns, column);
    }
    g_autoptr(GArray) start = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    g_autofree Mark *marks = g_new0(Mark, matrix->rows + 1);
    Bundling bundling = {columns, start, members, .marks = marks};
    size_t saved = 0;
    for (unsigned round = 0;; round++) {
        size_t more = bundle_once(&bundling, round);
        saved += more;
        if ((double)more <= LEAST_SHARE_OF_ROUND * (double)count)
            break;
    }
    return (double)saved > LEAST_SHARE * (double)count ? bundles_of(&bundling, matrix, saved) : NULL;
}

void ow_bundles_free(OwBundles *bundles)
{
    ow_sparse_unref(bundles->members);
    ow_sparse_unref(bundles->matrix);
    g_free(bundles);
}
