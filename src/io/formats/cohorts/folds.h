/* Folds that a user gives: a table with the columns sample, gene and fold. */
#pragma once

#include "data/dataset.h"

/* For each entry of `links`, its fold counted from 0 in the order of the folds' names, or `unlisted`.
 * Sets `count`, which is at most `most`. Free with g_free. */
uint8_t *ow_read_folds(const char *path, const OwDataset *data, const OwSparse *links, unsigned most,
                       uint8_t unlisted, unsigned *count, OwJob *job, GError **error);
