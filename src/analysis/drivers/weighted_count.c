/* Barndorff-Nielsen's saddlepoint approximation, which keeps its relative accuracy far into the tail. */
#include "analysis/drivers/weighted_count.h"

#include <gsl/gsl_sf_erf.h>
#include <math.h>

/* The arguments run between these, divided by the largest weight. */
static const double LEAST_TILT = 0.005, MOST_TILT = 40;
/* Nearer to the mean the approximation is unstable, and the answer of no interest. */
static const double LEAST_DEVIATION = 0.3;

void ow_weighted_count_init(OwWeightedCount *table, const double frequencies[OW_WEIGHT_STEPS])
{
    unsigned largest = 1;
    double total = 0;
    for (unsigned weight = 0; weight < OW_WEIGHT_STEPS; weight++) {
        total += frequencies[weight];
        if (frequencies[weight] > 0)
            largest = MAX(largest, weight);
    }
    double ratio = pow(MOST_TILT / LEAST_TILT, 1.0 / (OW_TILTS - 1));
    double at = LEAST_TILT / largest;
    for (struct OwTilt *tilt = table->tilts; tilt < table->tilts + OW_TILTS; tilt++) {
        *tilt = (struct OwTilt){.at = at};
        double growth = exp(at);
        at *= ratio;
        double power = 1;
        for (unsigned weight = 1; weight <= largest && total > 0; weight++) {
            power *= growth;
            double share = frequencies[weight] / total;
            tilt->value += share * (power - 1);
            tilt->slope += share * power * weight;
            tilt->curvature += share * power * weight * weight;
        }
    }
}

static bool tilted_mean_is_below(const struct OwTilt *tilt, OwCount count, double sum)
{
    return count.mean * tilt->slope < sum * (1 - count.mean / count.size * tilt->value);
}

double ow_weighted_count_log_p(const OwWeightedCount *table, OwCount count, double sum)
{
    if (table->tilts[0].slope == 0 || !tilted_mean_is_below(&table->tilts[0], count, sum))
        return 0;
    unsigned low = 0;
    for (unsigned high = OW_TILTS; high - low > 1;) {
        unsigned middle = (low + high) / 2;
        if (tilted_mean_is_below(&table->tilts[middle], count, sum))
            low = middle;
        else
            high = middle;
    }
    const struct OwTilt *tilt = &table->tilts[low];
    double rest = 1 - count.mean / count.size * tilt->value;
    double deviation = sqrt(fmax(0, 2 * (tilt->at * sum + count.size * log(rest))));
    if (deviation <= LEAST_DEVIATION)
        return 0;
    double mean = count.mean * tilt->slope / rest;
    double standardised = tilt->at * sqrt(count.mean * tilt->curvature / rest + mean * mean / count.size);
    return gsl_sf_log_erfc((deviation + log(standardised / deviation) / deviation) / M_SQRT2) - M_LN2;
}
