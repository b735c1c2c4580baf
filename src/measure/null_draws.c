#include "measure/null_draws.h"

#include <math.h>
#include <string.h>

#include "measure/statistics.h"

struct OwNullDraws {
    size_t count;
    OwNullScale scale;
    float *pilot; /* draw after draw */
    double *mean, *spread, *z;
    size_t tested;
    uint32_t *order; /* the tested statistics, the most extreme first */
    double *bars;    /* their sizes, in that order */

    GMutex lock;
    size_t draws, draws_reaching_best;
    uint64_t *reaching; /* per bar: the drawn values that reach it, but not the one before */
};

OwNullDraws *ow_null_draws_new(size_t count, OwNullScale scale)
{
    OwNullDraws *null = g_new(OwNullDraws, 1);
    *null = (OwNullDraws){.count = count,
                          .scale = scale,
                          .pilot = g_new(float, (count * OW_PILOT_DRAWS) + 1),
                          .mean = g_new0(double, count),
                          .spread = g_new0(double, count),
                          .z = g_new(double, count),
                          .bars = g_new(double, count),
                          .reaching = g_new0(uint64_t, count)};
    for (size_t i = 0; i < count * OW_PILOT_DRAWS; i++)
        null->pilot[i] = NAN;
    g_mutex_init(&null->lock);
    return null;
}

void ow_null_draws_free(OwNullDraws *null)
{
    g_mutex_clear(&null->lock);
    g_free(null->pilot);
    g_free(null->mean);
    g_free(null->spread);
    g_free(null->z);
    g_free(null->order);
    g_free(null->bars);
    g_free(null->reaching);
    g_free(null);
}

/* Welford's update, in the order of the draws whichever order they came in. */
static void find_moments(OwNullDraws *null)
{
    g_autofree uint32_t *seen = g_new0(uint32_t, null->count);
    for (size_t draw = 0; draw < OW_PILOT_DRAWS; draw++) {
        const float *values = null->pilot + draw * null->count;
        for (size_t i = 0; i < null->count; i++) {
            if (isnan(values[i]))
                continue;
            double step = values[i] - null->mean[i];
            null->mean[i] += step / ++seen[i];
            null->spread[i] += step * (values[i] - null->mean[i]);
        }
    }
    for (size_t i = 0; i < null->count; i++) {
        null->spread[i] = seen[i] < 2 ? NAN : sqrt(null->spread[i] / (seen[i] - 1));
        null->mean[i] = seen[i] ? null->mean[i] : NAN;
    }
}

static void widen_spreads(OwNullDraws *null)
{
    double widest = 0;
    for (size_t i = 0; i < null->count; i++)
        widest = fmax(widest, null->spread[i]);
    double least = hypot(null->scale.least_spread, null->scale.share_of_widest * widest);
    for (size_t i = 0; i < null->count; i++)
        null->spread[i] = least > 0 || null->spread[i] > 0 ? hypot(null->spread[i], least) : NAN;
}

static double size_of(const OwNullDraws *null, size_t index, float value)
{
    double z = (value - null->mean[index]) / null->spread[index];
    return null->scale.two_sided ? fabs(z) : z;
}

void ow_null_draws_observe(OwNullDraws *null, const float *values)
{
    find_moments(null);
    widen_spreads(null);
    g_clear_pointer(&null->pilot, g_free);
    g_autofree double *sizes = g_new(double, null->count);
    for (size_t i = 0; i < null->count; i++) {
        null->z[i] = (values[i] - null->mean[i]) / null->spread[i];
        sizes[i] = size_of(null, i, values[i]);
    }
    null->order = ow_order_falling(sizes, null->count);
    for (; null->tested < null->count && !isnan(sizes[null->order[null->tested]]); null->tested++)
        null->bars[null->tested] = sizes[null->order[null->tested]];
}

static uint32_t first_bar_reached(const OwNullDraws *null, double size)
{
    const double *first = null->bars;
    for (size_t left = null->tested; left > 1; left -= left / 2)
        first += first[left / 2 - 1] > size ? left / 2 : 0;
    return (uint32_t)(first - null->bars);
}

void ow_null_draws_add(OwNullDraws *null, size_t draw, const float *values)
{
    if (draw < OW_PILOT_DRAWS) {
        memcpy(null->pilot + draw * null->count, values, null->count * sizeof *values);
        return;
    }
    g_autofree uint32_t *reached = g_new(uint32_t, null->count);
    size_t count = 0;
    for (size_t i = 0; null->tested > 0 && i < null->count; i++) {
        double size = size_of(null, i, values[i]);
        if (size >= null->bars[null->tested - 1])
            reached[count++] = first_bar_reached(null, size);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&null->lock);
    uint64_t before = null->tested > 0 ? null->reaching[0] : 0;
    for (size_t i = 0; i < count; i++)
        null->reaching[reached[i]]++;
    null->draws++;
    null->draws_reaching_best += count > 0 && null->reaching[0] > before;
}

double ow_null_draws_mean(const OwNullDraws *null, size_t index)
{
    return null->mean[index];
}

double ow_null_draws_z(const OwNullDraws *null, size_t index)
{
    return null->z[index];
}

double *ow_null_draws_q(const OwNullDraws *null)
{
    double *q = g_new(double, null->count);
    uint64_t reaching = 0;
    for (size_t i = 0; i < null->count; i++) {
        reaching += null->reaching[i];
        q[null->order[i]] =
            i < null->tested ? ow_permutation_p(reaching, null->draws) / (double)(i + 1) : NAN;
    }
    double overall = ow_permutation_p(null->draws_reaching_best, null->draws);
    double least = 1;
    for (size_t i = null->tested; i-- > 0;) {
        least = MIN(least, q[null->order[i]]);
        q[null->order[i]] = MAX(least, overall);
    }
    return q;
}
