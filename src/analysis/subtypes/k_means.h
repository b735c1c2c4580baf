/* Lloyd's k-means, from the starts of k-means++ (Arthur and Vassilvitskii 2007). */
#pragma once

#include "base/error.h"
#include "base/random.h"

enum { OW_MOST_CLUSTERS = 16 };

typedef struct {
    const float *values; /* a row per point */
    size_t count, width;
} OwPoints;

/* Sets each point's cluster, by the best of `starts` runs. With fewer than k distinct points, some clusters
 * stay empty. */
void ow_k_means(const OwPoints *points, unsigned k, unsigned starts, OwRandom *random, uint8_t *clusters);

/* The distance between the two nearest centres; 0 if a cluster is empty. */
double ow_least_separation(const OwPoints *points, unsigned k, const uint8_t *clusters);
