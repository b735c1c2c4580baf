/* Builds a sparse matrix from pairs in place, with no copy of them. */
#include "base/order.h"
#include "base/random.h"
#include "base/sparse.h"

enum { BITS = 64 };

/* Sorts a row without comparisons: a bit for each column, and above those a bit for each word. */
typedef struct {
    uint64_t *present, *words;
    size_t word_groups;
    float *heaviest;
} Sieve;

static inline uint32_t renumbered(const uint32_t *numbers, uint32_t end)
{
    return numbers ? numbers[end] : end;
}

/* Leaves each row's entries from its start to ends[row], in the order of the pairs. */
static void group_by_row(OwSparse *matrix, const OwPairs *given, OwRenumbering *renumbering, uint32_t *ends)
{
    const OwPairs pairs = *given;
    const OwRenumbering numbers = *renumbering;
    for (size_t i = 0; i < pairs.count; i++)
        if (renumbered(numbers.row_of, pairs.row[i]) != OW_NONE)
            matrix->start[renumbered(numbers.row_of, pairs.row[i]) + 1]++;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        ends[row] = matrix->start[row];
        matrix->start[row + 1] += matrix->start[row];
    }
    for (size_t i = 0; i < pairs.count; i++) {
        uint32_t row = renumbered(numbers.row_of, pairs.row[i]);
        uint32_t column = renumbered(numbers.column_of, pairs.column[i]);
        if (row == OW_NONE || column == OW_NONE || (pairs.weight && !(pairs.weight[i] > 0)))
            continue;
        if (row == column && (pairs.mirrored || numbers.one_layer)) {
            renumbering->self_pairs++;
            continue;
        }
        uint32_t entry = ends[row]++;
        matrix->column[entry] = column;
        if (pairs.weight && matrix->weight)
            matrix->weight[entry] = pairs.weight[i];
    }
}

static bool any_weight(const OwPairs *pairs)
{
    for (size_t i = 0; pairs->weight && i < pairs->count; i++)
        if (pairs->weight[i] != 1 && pairs->weight[i] > 0)
            return true;
    return false;
}

static bool ascends(const uint32_t *columns, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (columns[i - 1] >= columns[i])
            return false;
    return true;
}

static void pour_in(const Sieve *sieve, const OwSparse *matrix, uint32_t begin, uint32_t end)
{
    for (uint32_t entry = begin; entry < end; entry++) {
        uint32_t column = matrix->column[entry];
        sieve->present[column / BITS] |= (uint64_t)1 << column % BITS;
        sieve->words[column / BITS / BITS] |= (uint64_t)1 << column / BITS % BITS;
        if (matrix->weight)
            sieve->heaviest[column] = MAX(sieve->heaviest[column], matrix->weight[entry]);
    }
}

/* Empties the sieve into the entries from `filled` on, and returns their end. */
static uint32_t pour_out(const Sieve *sieve, OwSparse *matrix, uint32_t filled)
{
    for (size_t group = 0; group < sieve->word_groups; group++) {
        for (uint64_t words = sieve->words[group]; words; words &= words - 1) {
            size_t word = group * BITS + (size_t)__builtin_ctzll(words);
            for (uint64_t bits = sieve->present[word]; bits; bits &= bits - 1, filled++) {
                uint32_t column = matrix->column[filled] =
                    (uint32_t)(word * BITS) + (uint32_t)__builtin_ctzll(bits);
                if (matrix->weight) {
                    matrix->weight[filled] = sieve->heaviest[column];
                    sieve->heaviest[column] = 0;
                }
            }
            sieve->present[word] = 0;
        }
        sieve->words[group] = 0;
    }
    return filled;
}

/* Sorts each row, merges its repeats and closes the gaps. Returns the number of entries before. */
static size_t tidy_rows(OwSparse *matrix, const uint32_t *ends)
{
    size_t word_groups = matrix->columns / BITS / BITS + 1;
    g_autofree uint64_t *present = g_new0(uint64_t, word_groups * BITS);
    g_autofree uint64_t *words = g_new0(uint64_t, word_groups);
    g_autofree float *heaviest = matrix->weight ? g_new0(float, (size_t)matrix->columns + 1) : NULL;
    Sieve sieve = {present, words, word_groups, heaviest};
    size_t before = 0;
    uint32_t filled = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t begin = matrix->start[row];
        uint32_t count = ends[row] - begin;
        matrix->start[row] = filled;
        before += count;
        if (begin == filled && ascends(matrix->column + begin, count)) {
            filled += count;
        } else if (count > 0) {
            pour_in(&sieve, matrix, begin, ends[row]);
            filled = pour_out(&sieve, matrix, filled);
        }
    }
    matrix->start[matrix->rows] = filled;
    return before;
}

/* The hashes of an entry and of its mirror image cancel. Looking each image up would miss the cache. */
static bool is_symmetric(const OwSparse *matrix)
{
    uint64_t balance = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            uint32_t column = matrix->column[entry];
            uint64_t ends = ow_random_bits(&(OwRandom){(uint64_t)MIN(row, column) << 32 | MAX(row, column)});
            uint64_t hash = ow_random_bits(&(OwRandom){ends + ow_score_key(ow_sparse_weight(matrix, entry))});
            balance += row < column ? hash : -hash;
        }
    }
    return balance == 0;
}

OwSparse *ow_sparse_from_renumbered(uint32_t rows, uint32_t columns, const OwPairs *pairs,
                                    OwRenumbering *renumbering)
{
    g_autofree uint32_t *ends = g_new(uint32_t, (size_t)rows + 1);
    g_autoptr(OwSparse) matrix = ow_sparse_new(rows, columns, pairs->count, any_weight(pairs));
    group_by_row(matrix, pairs, renumbering, ends);
    renumbering->usable = tidy_rows(matrix, ends);
    if (!pairs->mirrored || is_symmetric(matrix))
        return g_steal_pointer(&matrix);
    g_autoptr(OwSparse) mirrored = ow_sparse_transpose(matrix);
    return ow_sparse_union(matrix, mirrored);
}

OwSparse *ow_sparse_from_pairs(uint32_t rows, uint32_t columns, const OwPairs *pairs)
{
    return ow_sparse_from_renumbered(rows, columns, pairs, &(OwRenumbering){0});
}
