#include "analysis/cohort/overlap_test.h"

#include <float.h>
#include <math.h>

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
    return (OwOverlapNull){certainly_zero(), log_factorials};
}

void ow_overlap_null_clear(OwOverlapNull *null)
{
    g_array_unref(null->chances);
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

static GArray *convolve(const GArray *first, const GArray *second)
{
    GArray *sum = zeros(first->len + second->len - 1);
    const double *restrict from = (const double *)first->data;
    for (size_t shift = 0; shift < second->len; shift++) {
        double chance = g_array_index(second, double, shift);
        double *restrict to = &g_array_index(sum, double, shift);
        for (size_t i = 0; chance > 0 && i < first->len; i++)
            to[i] += chance * from[i];
    }
    /* What has underflowed need not be carried along. */
    while (sum->len > 1 && g_array_index(sum, double, sum->len - 1) < DBL_MIN)
        g_array_set_size(sum, sum->len - 1);
    return sum;
}

static void replace(GArray **chances, GArray *next)
{
    g_array_unref(*chances);
    *chances = next;
}

void ow_overlap_add_stratum(OwOverlapNull *null, uint32_t patients, const uint32_t *carriers, size_t genes)
{
    size_t present = 0;
    for (size_t gene = 0; gene < genes; gene++)
        present += carriers[gene] > 0;
    if (present < 2)
        return;
    GArray *chances = certainly_zero();
    uint32_t earlier = carriers[0];
    for (size_t gene = 1; gene < genes; earlier += carriers[gene++])
        if (carriers[gene] > 0)
            replace(&chances, add_gene(chances, null->log_factorials, patients, earlier, carriers[gene]));
    replace(&null->chances, convolve(null->chances, chances));
    g_array_unref(chances);
}

OwOverlapTails ow_overlap_tails(const OwOverlapNull *null, uint32_t observed)
{
    OwOverlapTails tails = {0};
    for (uint32_t overlap = 0; overlap < null->chances->len; overlap++) {
        double chance = g_array_index(null->chances, double, overlap);
        tails.expected += chance * overlap;
        if (overlap == observed)
            chance /= 2;
        if (overlap <= observed)
            tails.fewer += chance;
        if (overlap >= observed)
            tails.more += chance;
    }
    tails.fewer = CLAMP(tails.fewer, DBL_MIN, 1);
    tails.more = CLAMP(tails.more, DBL_MIN, 1);
    return tails;
}
