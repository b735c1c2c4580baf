#include <math.h>
#include <string.h>

#include "analysis/subtypes/k_means.h"
#include "base/vector.h"

/* A start that has not settled by then moves only single points. */
enum { MOST_ROUNDS = 30 };

OW_INLINE OwVector squared_distance(const OwProfileBlock *block, unsigned part, const OwTumorProfile *centre)
{
    /* Several sums, so that no addition waits for the last. */
    OwVector sums[4] = {0};
#pragma GCC unroll 64
    for (unsigned axis = 0; axis < OW_PROFILE_WIDTH; axis++) {
        OwVector gap = OW_PART(block->at[axis], part) - centre->at[axis];
        sums[axis % 4] += gap * gap;
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

double OW_SIMD_NAME(ow_nearest_centres)(const OwPoints *points, const OwCentres *centres, uint8_t *clusters,
                                        float *distances)
{
    double total = 0;
    for (size_t first = 0; first < points->count; first += OW_WIDTH) {
        OwVector least = ow_broadcast(INFINITY);
        OwMask nearest = {0};
        for (int cluster = 0; cluster < (int)centres->k; cluster++) {
            OwVector distance = squared_distance(&points->blocks[first / OW_LANES],
                                                 first % OW_LANES / OW_WIDTH, &centres->of[cluster]);
            OwMask nearer = distance < least;
            least = ow_where(nearer, distance) + ow_where(~nearer, least);
            nearest = (nearer & cluster) | (~nearer & nearest);
        }
        for (size_t i = 0; i < MIN(OW_WIDTH, points->count - first); i++) {
            clusters[first + i] = (uint8_t)nearest[i];
            total += distances[first + i] = least[i];
        }
    }
    return total;
}

static void choose_centres(const OwPoints *points, unsigned k, OwRandom *random, OwCentres *centres,
                           uint8_t *clusters, float *distances)
{
    centres->of[0] = points->profiles[ow_random_below(random, (uint32_t)points->count)];
    for (centres->k = 1; centres->k < k; centres->k++) {
        double left =
            ow_random_real(random) * OW_SIMD_NAME(ow_nearest_centres)(points, centres, clusters, distances);
        size_t chosen = 0;
        while (chosen + 1 < points->count && left >= distances[chosen])
            left -= distances[chosen++];
        centres->of[centres->k] = points->profiles[chosen];
    }
}

OW_INLINE void add_scaled(OwTumorProfile *sum, const OwTumorProfile *profile, float factor)
{
    for (unsigned block = 0; block < OW_PROFILE_BLOCKS; block++)
        OW_EACH_PART (part) {
            OW_PART(sum->blocks[block], part) += factor * OW_PART(profile->blocks[block], part);
        }
}

/* Returns the sum of the squared distances. Only the points that change cluster change the sums. */
static double settle(const OwPoints *points, OwCentres *centres, uint8_t *clusters, float *distances)
{
    OwTumorProfile sums[OW_MOST_CLUSTERS + 1] = {0};
    float sizes[OW_MOST_CLUSTERS + 1] = {0};
    g_autofree uint8_t *earlier = memset(g_malloc(points->count), OW_MOST_CLUSTERS, points->count);
    for (unsigned round = 0;; round++) {
        double total = OW_SIMD_NAME(ow_nearest_centres)(points, centres, clusters, distances);
        if (round == MOST_ROUNDS || memcmp(clusters, earlier, points->count) == 0)
            return total;
        for (size_t i = 0; i < points->count; i++) {
            if (clusters[i] == earlier[i])
                continue;
            add_scaled(&sums[earlier[i]], &points->profiles[i], -1);
            add_scaled(&sums[clusters[i]], &points->profiles[i], 1);
            sizes[earlier[i]]--;
            sizes[clusters[i]]++;
            earlier[i] = clusters[i];
        }
        for (unsigned cluster = 0; cluster < centres->k; cluster++)
            if (sizes[cluster] > 0) {
                centres->of[cluster] = (OwTumorProfile){0};
                add_scaled(&centres->of[cluster], &sums[cluster], 1 / sizes[cluster]);
            }
    }
}

OwCentres OW_SIMD_NAME(ow_k_means)(const OwPoints *points, unsigned k, unsigned starts, OwRandom *random)
{
    g_autofree uint8_t *clusters = g_new0(uint8_t, points->count);
    g_autofree float *distances = g_new0(float, points->count);
    OwCentres best = {0};
    double least = INFINITY;
    for (unsigned start = 0; start < starts; start++) {
        OwCentres centres = {0};
        choose_centres(points, k, random, &centres, clusters, distances);
        double total = settle(points, &centres, clusters, distances);
        if (total < least) {
            least = total;
            best = centres;
        }
    }
    return best;
}
