#include "analysis/cohort/overlap_test.h"

#include <float.h>
#include <gsl/gsl_sort.h>
#include <math.h>

#include "base/statistics.h"

/* Beside chances that add up to 1, a smaller one is lost in rounding. */
static const double NEGLIGIBLE = 1e-17;

double *ow_log_factorials(uint32_t most)
{
    double *logs = g_new0(double, (size_t)most + 1);
    for (uint32_t n = 1; n <= most; n++)
        logs[n] = logs[n - 1] + log(n);
    return logs;
}

static GArray *zeros(size_t count)
{
    return g_array_set_size(g_array_sized_new(false, true, sizeof(double), count), count);
}

static GArray *certainly_zero(void)
{
    GArray *chances = zeros(1);
    g_array_index(chances, double, 0) = 1;
    return chances;
}

OwOverlapNull ow_overlap_null(const double *log_factorials)
{
    return (OwOverlapNull){log_factorials, zeros(0), g_array_new(false, false, sizeof(uint32_t)), 0};
}

void ow_overlap_null_clear(OwOverlapNull *null)
{
    g_array_unref(null->log_chances);
    g_array_unref(null->lengths);
}

static double log_choose(const double *log_factorials, uint32_t n, uint32_t k)
{
    return log_factorials[n] - log_factorials[k] - log_factorials[n - k];
}

/* One more gene's carriers fall on the patients whom the `earlier` carriers cover by the hypergeometric law.
 */
static GArray *add_gene(const GArray *chances, const double *logs, uint32_t patients, uint32_t earlier,
                        uint32_t carriers)
{
    GArray *next = zeros(chances->len + MIN(carriers, earlier));
    for (uint32_t overlap = 0; overlap < chances->len && overlap <= earlier; overlap++) {
        double chance = g_array_index(chances, double, overlap);
        if (chance == 0)
            continue;
        uint32_t covered = earlier - overlap;
        uint32_t free = patients - covered;
        for (uint32_t shared = carriers - MIN(carriers, free); shared <= MIN(carriers, covered); shared++)
            g_array_index(next, double, overlap + shared) +=
                chance * exp(log_choose(logs, covered, shared) + log_choose(logs, free, carriers - shared) -
                             log_choose(logs, patients, carriers));
    }
    return next;
}

static void replace(GArray **chances, GArray *next)
{
    g_array_unref(*chances);
    *chances = next;
}

/* Drops the chances up to `least` at both ends, and returns how many went at the front. */
static uint32_t trim(GArray *chances, double least)
{
    while (chances->len > 1 && g_array_index(chances, double, chances->len - 1) <= least)
        g_array_set_size(chances, chances->len - 1);
    uint32_t first = 0;
    while (first + 1 < chances->len && g_array_index(chances, double, first) <= least)
        first++;
    g_array_remove_range(chances, 0, first);
    return first;
}

/* Sets `chances` to exp(logs[i] + slope * i), scaled to add up to 1, and returns the log of the divisor. */
static double tilt(const double *logs, uint32_t length, double slope, GArray *chances)
{
    double *tilted = (double *)g_array_set_size(chances, length)->data;
    double largest = -INFINITY;
    for (uint32_t i = 0; i < length; i++)
        largest = MAX(largest, logs[i] + slope * i);
    double sum = 0;
    for (uint32_t i = 0; i < length; i++)
        sum += tilted[i] = exp(logs[i] + slope * i - largest);
    for (uint32_t i = 0; i < length; i++)
        tilted[i] /= sum;
    return largest + log(sum);
}

void ow_overlap_add_table(OwOverlapNull *null, uint32_t patients, uint32_t first, uint32_t second,
                          double odds_ratio)
{
    uint32_t least = second - MIN(second, patients - first);
    uint32_t length = MIN(first, second) - least + 1;
    null->least += least;
    if (length == 1)
        return;
    g_array_append_val(null->lengths, length);
    size_t start = null->log_chances->len;
    double *logs = &g_array_index(g_array_set_size(null->log_chances, start + length), double, start);
    double slope = log(odds_ratio);
    for (uint32_t i = 0; i < length; i++)
        logs[i] = log_choose(null->log_factorials, first, least + i) +
                  log_choose(null->log_factorials, patients - first, second - least - i) + slope * i;
    g_autoptr(GArray) chances = zeros(length);
    double total = tilt(logs, length, 0, chances);
    for (uint32_t i = 0; i < length; i++)
        logs[i] -= total;
}

void ow_overlap_add_stratum(OwOverlapNull *null, uint32_t patients, const uint32_t *carriers, size_t genes)
{
    if (genes == 2) {
        ow_overlap_add_table(null, patients, carriers[0], carriers[1], 1);
        return;
    }
    g_autoptr(GArray) chances = certainly_zero();
    for (uint32_t gene = 0, earlier = 0; gene < genes; earlier += carriers[gene++])
        if (carriers[gene] > 0 && earlier > 0)
            replace(&chances, add_gene(chances, null->log_factorials, patients, earlier, carriers[gene]));
    null->least += trim(chances, 0);
    g_array_append_val(null->lengths, chances->len);
    for (uint32_t i = 0; i < chances->len; i++)
        g_array_append_vals(null->log_chances, &(double){log(g_array_index(chances, double, i))}, 1);
}

typedef struct {
    double mean, variance;
} Moments;

/* Of the overlap above the least, with every chance multiplied by exp(slope * overlap). */
static Moments moments_of(const OwOverlapNull *null, double slope)
{
    Moments moments = {0};
    g_autoptr(GArray) chances = zeros(0);
    const double *logs = (const double *)null->log_chances->data;
    for (unsigned stratum = 0; stratum < null->lengths->len; stratum++, logs += chances->len) {
        tilt(logs, g_array_index(null->lengths, uint32_t, stratum), slope, chances);
        double mean = 0;
        double square = 0;
        for (uint32_t i = 0; i < chances->len; i++) {
            mean += g_array_index(chances, double, i) * i;
            square += g_array_index(chances, double, i) * i * i;
        }
        moments.mean += mean;
        moments.variance += fmax(square - mean * mean, 0);
    }
    return moments;
}

/* A slope under which `target` is no rare outcome, by Newton's method. */
static double slope_towards(const OwOverlapNull *null, Moments moments, double target)
{
    enum { MOST_STEPS = 200 };
    double slope = 0;
    for (unsigned step = 0;
         step < MOST_STEPS && fabs(target - moments.mean) > 0.5 + 2 * sqrt(moments.variance); step++) {
        slope += CLAMP((target - moments.mean) / moments.variance, -1, 1);
        moments = moments_of(null, slope);
    }
    return slope;
}

static GArray *convolve(const GArray *first, const GArray *second)
{
    GArray *sum = zeros(first->len + second->len - 1);
    const double *restrict from = (const double *)first->data;
    for (size_t shift = 0; shift < second->len; shift++) {
        double chance = g_array_index(second, double, shift);
        double *restrict to = &g_array_index(sum, double, shift);
        for (size_t i = 0; i < first->len; i++)
            to[i] += chance * from[i];
    }
    return sum;
}

/* The strata are added up with their chances tilted towards the observed overlap, and the tilt is undone at
 * the end. So even a far tail needs only a narrow band of overlaps, which keeps the time linear in the
 * patients. */
OwOverlapTails ow_overlap_tails(const OwOverlapNull *null, uint32_t observed)
{
    double target = (double)observed - null->least;
    Moments moments = moments_of(null, 0);
    double slope = slope_towards(null, moments, target);
    g_autoptr(GArray) sum = certainly_zero();
    g_autoptr(GArray) chances = zeros(0);
    double log_scale = 0;
    double first = 0;
    const double *logs = (const double *)null->log_chances->data;
    for (unsigned stratum = 0; stratum < null->lengths->len; stratum++) {
        log_scale += tilt(logs, g_array_index(null->lengths, uint32_t, stratum), slope, chances);
        logs += chances->len;
        first += trim(chances, NEGLIGIBLE);
        replace(&sum, convolve(sum, chances));
        first += trim(sum, NEGLIGIBLE);
    }
    bool is_more = target > moments.mean;
    double tail = DBL_MIN;
    for (uint32_t i = 0; i < sum->len; i++) {
        double overlap = first + i;
        if (overlap == target || (overlap > target) == is_more)
            tail += g_array_index(sum, double, i) * exp(log_scale - slope * overlap) /
                    (overlap == target ? 2 : 1);
    }
    return (OwOverlapTails){null->least + moments.mean, is_more ? 1 - tail : tail, is_more ? tail : 1 - tail};
}

double ow_overlap_least_p(const OwOverlapNull *null, bool more)
{
    double log_chance = 0;
    const double *logs = (const double *)null->log_chances->data;
    for (unsigned stratum = 0; stratum < null->lengths->len; stratum++) {
        uint32_t length = g_array_index(null->lengths, uint32_t, stratum);
        log_chance += logs[more ? length - 1 : 0];
        logs += length;
    }
    return exp(log_chance);
}

static void correct_direction(const OwLeaningTest *tests, size_t count, bool more, double *q)
{
    g_autofree double *p = g_new(double, count + 1);
    g_autofree double *least = g_new(double, count + 1);
    size_t able = 0;
    size_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        p[i] = tests[i].leans_to_more == more ? tests[i].p : NAN;
        rank += !isnan(p[i]);
        /* A test at its extreme must count for its own p, whatever the rounding. */
        if (!isnan(tests[i].p))
            least[able++] = tests[i].least_p[more] * (1 - 1e-9);
    }
    gsl_sort(least, 1, able);
    g_autofree uint32_t *order = ow_order_falling(p, count);
    double lowest = 1;
    for (const uint32_t *test = order; rank > 0; test++, rank--) {
        while (able > rank && least[able - 1] > p[*test])
            able--;
        q[*test] = lowest = fmin(lowest, p[*test] * (double)able / (double)rank);
    }
}

double *ow_leaning_q(const OwLeaningTest *tests, size_t count)
{
    double *q = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        q[i] = NAN;
    correct_direction(tests, count, false, q);
    correct_direction(tests, count, true, q);
    return q;
}
