#include "analysis/cohort/overlap_test.h"

#include <float.h>
#include <gsl/gsl_sort.h>
#include <math.h>

#include "base/statistics.h"

/* Beside chances that add up to 1, a smaller one is lost in rounding. */
static const double NEGLIGIBLE = 1e-17;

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

OwOverlapNull ow_overlap_null(void)
{
    return (OwOverlapNull){zeros(0), g_array_new(false, false, sizeof(uint32_t)), zeros(0), 0};
}

void ow_overlap_null_clear(OwOverlapNull *null)
{
    g_array_unref(null->log_chances);
    g_array_unref(null->lengths);
    g_array_unref(null->scratch);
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

/* Appends the logs of the noncentral hypergeometric chances, but for a constant, from the least overlap on.
 * Returns that overlap. */
static uint32_t append_logs(GArray *logs, uint32_t patients, uint32_t first, uint32_t second,
                            double odds_ratio)
{
    uint32_t least = second - MIN(second, patients - first);
    double log_chance = 0;
    for (uint32_t both = least; both < MIN(first, second); both++) {
        g_array_append_val(logs, log_chance);
        double neither = (double)patients - first - second + both;
        log_chance += log(odds_ratio * (first - both) * (second - both) / ((both + 1.0) * (neither + 1)));
    }
    g_array_append_val(logs, log_chance);
    return least;
}

void ow_overlap_add_table(OwOverlapNull *null, uint32_t patients, uint32_t first, uint32_t second,
                          double odds_ratio)
{
    if (first == 0 || second == 0)
        return;
    uint32_t start = null->log_chances->len;
    null->least += append_logs(null->log_chances, patients, first, second, odds_ratio);
    g_array_append_vals(null->lengths, &(uint32_t){null->log_chances->len - start}, 1);
}

/* One more gene's carriers fall at random on the patients, of whom the `earlier` carriers cover some. */
static GArray *add_gene(const GArray *chances, GArray *scratch, uint32_t patients, uint32_t earlier,
                        uint32_t carriers)
{
    GArray *next = zeros(chances->len + MIN(carriers, earlier));
    g_autoptr(GArray) logs = zeros(0);
    for (uint32_t overlap = 0; overlap < chances->len && overlap <= earlier; overlap++) {
        double chance = g_array_index(chances, double, overlap);
        if (chance == 0)
            continue;
        uint32_t least = append_logs(g_array_set_size(logs, 0), patients, earlier - overlap, carriers, 1);
        tilt((const double *)logs->data, logs->len, 0, scratch);
        for (uint32_t i = 0; i < logs->len; i++)
            g_array_index(next, double, overlap + least + i) += chance * g_array_index(scratch, double, i);
    }
    return next;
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
            replace(&chances, add_gene(chances, null->scratch, patients, earlier, carriers[gene]));
    null->least += trim(chances, 0);
    g_array_append_val(null->lengths, chances->len);
    for (uint32_t i = 0; i < chances->len; i++)
        g_array_append_vals(null->log_chances, &(double){log(g_array_index(chances, double, i))}, 1);
}

typedef struct {
    double mean, variance;
    double log_total; /* of the chances before they were scaled to add up to 1 */
} Moments;

/* Of the overlap above the least, with every chance multiplied by exp(slope * overlap). */
static Moments moments_of(const OwOverlapNull *null, double slope)
{
    Moments moments = {0};
    GArray *chances = null->scratch;
    const double *logs = (const double *)null->log_chances->data;
    for (unsigned stratum = 0; stratum < null->lengths->len; stratum++, logs += chances->len) {
        moments.log_total += tilt(logs, g_array_index(null->lengths, uint32_t, stratum), slope, chances);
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
    GArray *chances = null->scratch;
    double log_scale = -moments.log_total;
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

double ow_overlap_extreme(const OwOverlapNull *null, bool most, double slope)
{
    double log_chance = 0;
    const double *logs = (const double *)null->log_chances->data;
    for (unsigned stratum = 0; stratum < null->lengths->len; stratum++) {
        uint32_t length = g_array_index(null->lengths, uint32_t, stratum);
        uint32_t end = most ? length - 1 : 0;
        log_chance += logs[end] + slope * end - tilt(logs, length, slope, null->scratch);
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
