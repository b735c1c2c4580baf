/* Ordering nodes by score. Nodes are numbered by name, so "lower index first" orders ties by name. */
#pragma once

#include <string.h>

#include "base/error.h"

/* Integers that compare as the scores do. */
static inline int32_t ow_score_key(float score)
{
    int32_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return bits < 0 ? INT32_MIN - bits : bits;
}

/* Sorts by key, ascending and stable, in linear time. `items` (optional) moves with the keys. */
void ow_sort_keys(uint32_t *keys, uint32_t *items, size_t count);

/* Keeps the `top` of `nodes` with the highest scores[node], in their present order; of equal scores the
 * earlier stay. Returns how many are left. Linear time. */
size_t ow_keep_best(const float *scores, uint32_t *nodes, size_t count, size_t top);

/* The same, and puts them best first. */
size_t ow_order_best(const float *scores, uint32_t *nodes, size_t count, size_t top);

/* 0 to count - 1; free with g_free. */
uint32_t *ow_sequence(size_t count);
