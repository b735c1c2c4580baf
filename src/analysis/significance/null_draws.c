#include "analysis/significance/null_draws.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"

/* Drawn z's are counted in bins, which is far quicker than a search among the observed ones. A draw in an
 * observed z's own bin counts as reaching it. */
enum { BINS_PER_UNIT = 256, BINS = 64 * BINS_PER_UNIT };

OwNullDraws *ow_null_draws_new(size_t count, double share_of_widest)
{
    OwNullDraws *null = g_new(OwNullDraws, 1);
    *null = (OwNullDraws){.count = count,
                          .share_of_widest = share_of_widest,
                          .pilot = g_new(float, (count * OW_PILOT_DRAWS) + 1),
                          .mean = g_new0(double, count),
                          .spread = g_new0(double, count),
                          .z = g_new(double, count),
                          .best = -INFINITY,
                          .drawn = g_new0(uint64_t, BINS)};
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
    g_free(null->drawn);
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
    double least = null->share_of_widest * widest;
    for (size_t i = 0; i < null->count; i++)
        null->spread[i] = least > 0 || null->spread[i] > 0 ? hypot(null->spread[i], least) : NAN;
}

static double z_of(const OwNullDraws *null, size_t index, float value)
{
    return (value - null->mean[index]) / null->spread[index];
}

static int bin_of(double z)
{
    return (int)CLAMP(z * BINS_PER_UNIT, 0, BINS - 1);
}

void ow_null_draws_observe(OwNullDraws *null, const float *values)
{
    find_moments(null);
    widen_spreads(null);
    g_clear_pointer(&null->pilot, g_free);
    for (size_t i = 0; i < null->count; i++) {
        null->z[i] = z_of(null, i, values[i]);
        null->best = fmax(null->best, null->z[i]);
    }
}

void ow_null_draws_add(OwNullDraws *null, size_t draw, const float *values)
{
    if (draw < OW_PILOT_DRAWS) {
        memcpy(null->pilot + draw * null->count, values, null->count * sizeof *values);
        return;
    }
    g_autofree uint16_t *bins = g_new(uint16_t, null->count);
    size_t count = 0;
    bool reaches_best = false;
    for (size_t i = 0; i < null->count; i++) {
        double z = z_of(null, i, values[i]);
        reaches_best |= z >= null->best;
        if (!isnan(z))
            bins[count++] = (uint16_t)bin_of(z);
    }
    g_mutex_lock(&null->lock);
    for (size_t i = 0; i < count; i++)
        null->drawn[bins[i]]++;
    null->draws++;
    null->draws_reaching_best += reaches_best;
    g_mutex_unlock(&null->lock);
}

double *ow_null_draws_p(const OwNullDraws *null)
{
    g_autofree size_t *reaching = g_new0(size_t, BINS + 1);
    for (int bin = BINS - 1; bin >= 0; bin--)
        reaching[bin] = reaching[bin + 1] + null->drawn[bin];
    double *p = g_new(double, null->count);
    for (size_t i = 0; i < null->count; i++)
        p[i] = isnan(null->z[i]) ? NAN : ow_permutation_p(reaching[bin_of(null->z[i])], reaching[0]);
    return p;
}

double *ow_null_draws_q(const OwNullDraws *null)
{
    g_autofree size_t *observed = g_new0(size_t, BINS);
    for (size_t i = 0; i < null->count; i++)
        if (!isnan(null->z[i]))
            observed[bin_of(null->z[i])]++;
    g_autofree double *rates = g_new(double, BINS);
    size_t by_chance = 0;
    size_t found = 0;
    for (int bin = BINS - 1; bin >= 0; bin--) {
        by_chance += null->drawn[bin];
        found += observed[bin];
        rates[bin] = observed[bin] ? MIN(1, ow_permutation_p(by_chance, null->draws) / (double)found) : 1;
    }
    for (int bin = 1; bin < BINS; bin++)
        rates[bin] = MIN(rates[bin], rates[bin - 1]);
    double overall = ow_permutation_p(null->draws_reaching_best, null->draws);
    double *q = g_new(double, null->count);
    for (size_t i = 0; i < null->count; i++)
        q[i] = isnan(null->z[i]) ? NAN : MAX(overall, rates[bin_of(null->z[i])]);
    return q;
}
