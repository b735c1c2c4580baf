#include "base/order.h"

#include <gsl/gsl_statistics_uint.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 32 };

static inline uint32_t digit_of(uint32_t key, unsigned shift)
{
    return (key >> shift) % DIGITS;
}

void ow_sort_keys(uint32_t *keys, uint32_t *items, size_t count)
{
    if (count < 2)
        return;
    g_autofree uint32_t *sorted_keys = g_new(uint32_t, count);
    g_autofree uint32_t *sorted_items = items ? g_new(uint32_t, count) : NULL;
    for (unsigned shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[digit_of(keys[i], shift) + 1]++;
        if (next[digit_of(keys[0], shift) + 1] == count)
            continue;
        for (unsigned digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++) {
            size_t to = next[digit_of(keys[i], shift)]++;
            sorted_keys[to] = keys[i];
            if (items)
                sorted_items[to] = items[i];
        }
        memcpy(keys, sorted_keys, count * sizeof *keys);
        if (items)
            memcpy(items, sorted_items, count * sizeof *items);
    }
}

static uint32_t *best_first_keys(const float *scores, const uint32_t *nodes, size_t count)
{
    uint32_t *keys = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint32_t)INT32_MAX - (uint32_t)ow_score_key(scores[nodes[i]]);
    return keys;
}

size_t ow_keep_best(const float *scores, uint32_t *nodes, size_t count, size_t top)
{
    if (top >= count || top == 0)
        return MIN(top, count);
    g_autofree uint32_t *keys = best_first_keys(scores, nodes, count);
    g_autofree uint32_t *shuffled = memcpy(g_new(uint32_t, count + 1), keys, count * sizeof *keys);
    uint32_t last = gsl_stats_uint_select(shuffled, 1, count, top - 1);
    size_t ties = top;
    for (size_t i = 0; i < count; i++)
        ties -= keys[i] < last;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool tied = keys[i] == last && ties > 0;
        ties -= tied;
        nodes[kept] = nodes[i];
        kept += (keys[i] < last) | tied;
    }
    return kept;
}

size_t ow_order_best(const float *scores, uint32_t *nodes, size_t count, size_t top)
{
    count = ow_keep_best(scores, nodes, count, top);
    g_autofree uint32_t *keys = best_first_keys(scores, nodes, count);
    ow_sort_keys(keys, nodes, count);
    return count;
}

uint32_t *ow_sequence(size_t count)
{
    uint32_t *numbers = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}
