#include "analysis/subtypes/k_means.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 30, SIDE_BY_SIDE = 8 };

/* One coordinate of all centres, so that the distances to several are found at once. */
typedef float Coordinate[OW_MOST_CLUSTERS];

static unsigned nearest(const float *point, size_t width, const Coordinate *centres, unsigned k,
                        float *distance)
{
    unsigned best = 0;
    *distance = INFINITY;
    for (unsigned first = 0; first < k; first += SIDE_BY_SIDE) {
        float distances[SIDE_BY_SIDE] = {0};
        for (size_t axis = 0; axis < width; axis++) {
            const float *along = centres[axis] + first;
#pragma GCC unroll 2
            for (unsigned i = 0; i < SIDE_BY_SIDE; i++)
                distances[i] += (point[axis] - along[i]) * (point[axis] - along[i]);
        }
        for (unsigned i = 0; i < SIDE_BY_SIDE && first + i < k; i++) {
            if (distances[i] < *distance) {
                *distance = distances[i];
                best = first + i;
            }
        }
    }
    return best;
}

static void choose_centres(const OwPoints *points, unsigned k, OwRandom *random, Coordinate *centres)
{
    g_autofree float *distances = g_new(float, points->count);
    size_t chosen = ow_random_below(random, (uint32_t)points->count);
    for (unsigned cluster = 0; cluster < k; cluster++) {
        for (size_t axis = 0; axis < points->width; axis++)
            centres[axis][cluster] = points->values[chosen * points->width + axis];
        if (cluster + 1 == k)
            break;
        double total = 0;
        for (size_t i = 0; i < points->count; i++) {
            nearest(points->values + i * points->width, points->width, centres, cluster + 1, &distances[i]);
            total += distances[i];
        }
        double left = ow_random_real(random) * total;
        for (chosen = 0; chosen + 1 < points->count && left >= distances[chosen]; chosen++)
            left -= distances[chosen];
    }
}

/* Returns the sum of the squared distances. Only the points that change cluster change the sums. */
static double settle(const OwPoints *points, unsigned k, Coordinate *centres, uint8_t *clusters)
{
    size_t width = points->width;
    g_autofree double *sums = g_new0(double, (k + 1) * width);
    double sizes[OW_MOST_CLUSTERS + 1] = {0};
    memset(clusters, (int)k, points->count);
    double total = 0;
    bool moved = true;
    for (unsigned round = 0; round < MOST_ROUNDS && moved; round++) {
        total = 0;
        moved = false;
        for (size_t i = 0; i < points->count; i++) {
            const float *point = points->values + i * width;
            float distance = 0;
            unsigned cluster = nearest(point, width, centres, k, &distance);
            total += distance;
            if (cluster == clusters[i])
                continue;
            for (size_t axis = 0; axis < width; axis++) {
                sums[clusters[i] * width + axis] -= point[axis];
                sums[cluster * width + axis] += point[axis];
            }
            sizes[clusters[i]]--;
            sizes[cluster]++;
            clusters[i] = (uint8_t)cluster;
            moved = true;
        }
        for (unsigned cluster = 0; cluster < k; cluster++)
            for (size_t axis = 0; sizes[cluster] > 0 && axis < width; axis++)
                centres[axis][cluster] = (float)(sums[cluster * width + axis] / sizes[cluster]);
    }
    return total;
}

void ow_k_means(const OwPoints *points, unsigned k, unsigned starts, OwRandom *random, uint8_t *clusters)
{
    g_autofree Coordinate *centres = g_new0(Coordinate, points->width);
    g_autofree uint8_t *tried = g_new(uint8_t, points->count);
    double best = INFINITY;
    for (unsigned start = 0; start < starts; start++) {
        choose_centres(points, k, random, centres);
        double total = settle(points, k, centres, tried);
        if (total < best) {
            best = total;
            memcpy(clusters, tried, points->count);
        }
    }
}

double ow_least_separation(const OwPoints *points, unsigned k, const uint8_t *clusters)
{
    size_t width = points->width;
    g_autofree double *sums = g_new0(double, k *width);
    double sizes[OW_MOST_CLUSTERS] = {0};
    for (size_t i = 0; i < points->count; i++) {
        sizes[clusters[i]]++;
        for (size_t axis = 0; axis < width; axis++)
            sums[clusters[i] * width + axis] += points->values[i * width + axis];
    }
    double least = INFINITY;
    for (unsigned a = 0; a < k; a++) {
        for (unsigned b = 0; b < a; b++) {
            if (sizes[a] == 0 || sizes[b] == 0)
                return 0;
            double squares = 0;
            for (size_t axis = 0; axis < width; axis++)
                squares += pow(sums[a * width + axis] / sizes[a] - sums[b * width + axis] / sizes[b], 2);
            least = fmin(least, squares);
        }
    }
    return sqrt(least);
}
