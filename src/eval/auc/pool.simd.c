#include "eval/auc/pool.h"

#ifdef __AVX2__
#include <immintrin.h>
#include <pthread.h>
#endif

#include "base/order.h"
#include "base/vector.h"

/* Splitting has a fixed cost of about this many comparisons of a key with a leaf. */
enum { WORTH_SPLITTING = 256 };
/* Where speculative store bypass is off, as on many cloud machines, a load waits for the addresses of all
 * earlier stores. So this many vectors or addresses are loaded before any is stored. */
enum { AHEAD = 8 };
/* Unaligned stores bound the splitting, and wider ones are no quicker. */
enum { SPLIT_WIDTH = 8 };
/* Where scores tie a lot, most fall into marked bins, and the histogram would only triple their cost. */
enum { SKIPPED_BATCHES = 8 };
/* So many bins are asked for before the first is needed. */
enum { STRIP_TILES = 4, STRIP = STRIP_TILES * OW_TILE };

typedef struct {
    int32_t *low, *high; /* the ends of the space that is still free */
    int32_t pivot;
} Split;

/* Writing to both ends spares a branch; the wrong one is overwritten later. */
OW_INLINE void split_one(Split *split, int32_t key)
{
    split->low[0] = split->high[-1] = key;
    split->low += key <= split->pivot;
    split->high -= key > split->pivot;
}

#ifdef __AVX2__
/* For each mask of high keys, a byte per place: the low keys' places first. */
static uint64_t orders[1 << SPLIT_WIDTH];

static void list_orders(void)
{
    for (unsigned mask = 0; mask < G_N_ELEMENTS(orders); mask++)
        for (unsigned place = 2 * SPLIT_WIDTH; place-- > 0;)
            if ((mask >> place % SPLIT_WIDTH & 1) == place / SPLIT_WIDTH)
                orders[mask] = orders[mask] << 8 | place % SPLIT_WIDTH;
}

OW_INLINE void split_vectors(Split *split, const int32_t *keys, unsigned count)
{
    __m256i parted[AHEAD];
    unsigned high[AHEAD];
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++) {
        __m256i loaded = _mm256_loadu_si256((const __m256i *)keys + i);
        high[i] =
            (unsigned)_mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(loaded, _mm256_set1_epi32(split->pivot)));
        parted[i] =
            _mm256_permutevar8x32_epi32(loaded, _mm256_cvtepu8_epi32(_mm_loadu_si64(&orders[high[i]])));
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++) {
        _mm256_storeu_si256((__m256i *)split->low, parted[i]);
        _mm256_storeu_si256((__m256i *)split->high - 1, parted[i]);
        size_t highs = (size_t)__builtin_popcount(high[i]);
        split->low += SPLIT_WIDTH - highs;
        split->high -= highs;
    }
}
#else
OW_INLINE void split_vectors(Split *split, const int32_t *keys, unsigned count)
{
    for (unsigned i = 0; i < count * SPLIT_WIDTH; i++)
        split_one(split, keys[i]);
}
#endif

/* Copies the keys, those up to the pivot first, and returns their number. */
OW_INLINE size_t split_keys(const int32_t *keys, int32_t *to, size_t count, int32_t pivot)
{
    Split split = {to, to + count, pivot};
    size_t done = 0;
    for (; done < count % SPLIT_WIDTH; done++)
        split_one(&split, keys[done]);
    for (; done + AHEAD * (size_t)SPLIT_WIDTH <= count; done += AHEAD * (size_t)SPLIT_WIDTH)
        split_vectors(&split, keys + done, AHEAD);
    for (; done < count; done += SPLIT_WIDTH)
        split_vectors(&split, keys + done, 1);
    return (size_t)(split.low - to);
}

OW_INLINE void count_in_leaf(OwPool *pool, size_t leaf, const int32_t *keys, size_t count)
{
    OwMask bounds[OW_PARTS];
    OwMask beyond[OW_PARTS];
    memcpy(bounds, pool->intervals->bounds + leaf * OW_LANES, sizeof bounds);
    memcpy(beyond, pool->beyond + leaf * OW_LANES, sizeof beyond);
    for (size_t i = 0; i < count; i++)
        OW_EACH_PART (p)
            beyond[p] -= bounds[p] < keys[i];
    memcpy(pool->beyond + leaf * OW_LANES, beyond, sizeof beyond);
}

static void count_in_leaves(OwPool *pool, size_t first, size_t leaves, int32_t *keys, int32_t *spare,
                            size_t count)
{
    if (leaves > 1 && count * (leaves - 1) > WORTH_SPLITTING) {
        size_t half = leaves / 2;
        size_t low = split_keys(keys, spare, count, pool->intervals->bounds[(first + half) * OW_LANES - 1]);
        count_in_leaves(pool, first + half, leaves - half, spare + low, keys + low, count - low);
        count_in_leaves(pool, first, half, spare, keys, low);
        return;
    }
    pool->entered[first] += (uint32_t)count;
    for (size_t leaf = first; count > 0 && leaf < first + leaves; leaf++)
        count_in_leaf(pool, leaf, keys, count);
}

void OW_SIMD_NAME(ow_pool_split)(OwPool *pool)
{
#ifdef __AVX2__
    static pthread_once_t listed = PTHREAD_ONCE_INIT;
    pthread_once(&listed, list_orders);
#endif
    g_autofree int32_t *spare = g_new(int32_t, pool->marked_count + 1);
    count_in_leaves(pool, 0, pool->intervals->leaves, pool->marked, spare, pool->marked_count);
    pool->marked_count = 0;
}

/* One bit for each bin of a tile: whether it is marked or its count is about to wrap. Eight bytes are
 * tested at once, and the multiplication gathers their answers in the top byte. */
OW_INLINE uint64_t passing_of(const uint8_t *counts)
{
    const uint64_t each = 0x0101010101010101U;
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < OW_TILE; i += CHAR_BIT) {
        uint64_t eight = 0;
        memcpy(&eight, counts + i, sizeof eight);
        eight = GUINT64_FROM_LE(eight);
        uint64_t wraps = (((eight & INT8_MAX * each) + OW_BIN_UNIT * each) & eight) >> (CHAR_BIT - 1);
        bits |= ((eight | wraps) & each) * 0x0102040810204080U >> (OW_TILE - CHAR_BIT) << i;
    }
    return bits;
}

/* Each stage is a loop of its own, so that none waits on a branch. */
OW_INLINE void sift_strip(OwPool *pool, const float *scores, size_t tiles)
{
    size_t size = tiles * OW_TILE;
    const OwIntervals intervals = *pool->intervals;
    uint8_t *bins = pool->bins;
    int32_t keys[STRIP];
    uint32_t places[STRIP];
    uint8_t before[STRIP];
    for (size_t i = 0; i < size; i++) {
        keys[i] = ow_score_key(scores[i]);
        places[i] = ow_bin_of(&intervals, keys[i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        __builtin_prefetch(&bins[places[i]], 1);
    for (size_t first = 0; first < size; first += AHEAD) {
        uint8_t *counts[AHEAD];
#pragma GCC unroll 8
        for (unsigned i = 0; i < AHEAD; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): AHEAD divides the size
            counts[i] = &bins[places[first + i]];
#pragma GCC unroll 8
        for (unsigned i = 0; i < AHEAD; i++) {
            uint8_t count = before[first + i] = *counts[i];
            *counts[i] = (uint8_t)(count + OW_BIN_UNIT);
        }
    }
    int32_t *marked = pool->marked + pool->marked_count;
    for (size_t first = 0; first < size; first += OW_TILE) {
        for (uint64_t bits = passing_of(before + first); bits; bits &= bits - 1) {
            size_t i = first + (size_t)__builtin_ctzll(bits);
            if (before[i] & OW_BIN_MARK)
                *marked++ = keys[i];
            else if (++pool->wraps[places[i]] == 0)
                ow_pool_add_tied(pool, keys[i], OW_BIN_FULL << CHAR_BIT);
        }
    }
    pool->marked_count = (size_t)(marked - pool->marked);
}

void OW_SIMD_NAME(ow_pool_sift)(OwPool *pool)
{
    const float *scores = (const float *)pool->batch;
    size_t count = pool->waiting * OW_TILE;
    size_t earlier = pool->marked_count;
    if (pool->skips > 0) {
        for (size_t i = 0; i < count; i++)
            pool->marked[earlier + i] = ow_score_key(scores[i]);
        pool->marked_count += count;
        pool->skips--;
    } else {
        for (size_t first = 0; first < pool->waiting; first += STRIP_TILES)
            sift_strip(pool, scores + first * OW_TILE, MIN(STRIP_TILES, pool->waiting - first));
        pool->skips = pool->marked_count - earlier > count / 2 ? SKIPPED_BATCHES : 0;
    }
    pool->waiting = 0;
    if (pool->marked_count >= pool->marked_capacity)
        OW_SIMD_NAME(ow_pool_split)(pool);
}
