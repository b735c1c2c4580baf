#include "analysis/drivers/selection.h"

#include <math.h>

#include "base/statistics.h"

/* A hotspot is one residue, or a stretch of so many, such as a loop that binds DNA. */
enum { STRETCH = 10 };
/* In clean exomes, passengers hit a mutated locus again with the first chance, and once more with the second.
 * A cohort's own controls outweigh each when they have more than so many hits. */
static const double SECOND_HIT = 0.01;
static const double FURTHER_HIT = 0.25;
static const double USUAL_HITS = 5;
/* A silent locus with over OW_MOST_REPEATS + 1 hits shows that germline variants or artefacts are in the
 * files. Others of them may well be so many times as frequent. */
static const double LEAK_RANGE = 3;
/* Most genes have a p so far above the outliers' share that these could add only 5% to it. */
static const double LOG_NEGLIGIBLE = 3;

static double log_of_sum(double log_a, double log_b)
{
    return fmax(log_a, log_b) + log1p(exp(-fabs(log_a - log_b)));
}

static double log_of_rate(double hits, double tries, double usual)
{
    return log((hits + USUAL_HITS) / (tries + USUAL_HITS / usual));
}

/* Germline variants, artefacts and mutable bases recur at will, and silent mutations show how far they do in
 * these files. Without those, an exome's missense mutations stand in, since few of its loci drive. */
OwRepeatRates ow_repeat_rates_of(const OwPassengers *passengers)
{
    OwEffect control = passengers->has_silent ? OW_KEEPS : OW_ALTERS;
    uint32_t genes = passengers->has_silent || passengers->has_exome ? passengers->mutations->gene_count : 0;
    double loci = 0;
    double twice = 0;
    double thrice = 0;
    double most = 0;
    for (uint32_t gene = 0; gene < genes; gene++) {
        for (OwMutationList list = ow_mutations_of(passengers->mutations, gene); list.first < list.end;) {
            OwMutationList locus = ow_take_locus(&list);
            if (locus.first->locus == 0 || locus.first->effect != control)
                continue;
            double hits = (double)(locus.end - locus.first) / ow_repeat_unit(passengers, gene);
            loci++;
            twice += hits > 1;
            thrice += hits > 2;
            most = fmax(most, hits);
        }
    }
    bool leaks = passengers->has_silent && most > OW_MOST_REPEATS + 1;
    return (OwRepeatRates){log_of_rate(twice, loci, SECOND_HIT), log_of_rate(thrice, twice, FURTHER_HIT),
                           leaks ? LEAK_RANGE * most : 0, -log1p(loci)};
}

/* A mid-p: counts are small, and the plain tail would leave the test far more cautious than its level. */
static double excess_log_p(OwGeneFactor factor, double seen, double due)
{
    double mean = due * factor.ordinary.mean;
    if (seen <= mean)
        return 0;
    double ordinary = ow_negative_binomial_log_mid_p(seen, mean, factor.ordinary.shape);
    if (ordinary > log(factor.outlier_chance) + LOG_NEGLIGIBLE)
        return ordinary;
    double outlier = ow_negative_binomial_log_p(seen, due * factor.outlier.mean, factor.outlier.shape);
    return log_of_sum(log1p(-factor.outlier_chance) + ordinary, log(factor.outlier_chance) + outlier);
}

static bool is_placed_change(const OwMutation *mutation)
{
    return mutation->effect != OW_KEEPS && mutation->locus > 0;
}

static double repeats_log_p(const OwRepeatRates *repeats, double hits)
{
    double log_p = repeats->log_second + repeats->log_further * fmax(hits - 2, 0);
    return hits <= repeats->most ? fmax(log_p, repeats->log_of_most) : log_p;
}

/* Given the gene's number of changes, the chance of its best cluster within `width` loci: by coincidence, or
 * as passengers repeat. */
static double cluster_log_p(const OwPassengers *passengers, const OwRepeatRates *repeats, uint32_t gene,
                            OwMutationList list, unsigned width)
{
    uint32_t changes = 0;
    uint32_t loci = 0;
    uint32_t last = 0;
    for (const OwMutation *each = list.first; each < list.end; each++) {
        if (is_placed_change(each)) {
            changes++;
            loci += each->locus != last;
            last = each->locus;
        }
    }
    double unit = ow_repeat_unit(passengers, gene);
    double share = (double)width / passengers->coding[gene].length;
    double best = 0;
    uint32_t count = 0;
    double weight = 0;
    for (const OwMutation *opener = list.first, *past = list.first; opener < list.end; opener++) {
        if (!is_placed_change(opener))
            continue;
        for (; past < list.end && past->locus < opener->locus + width; past++) {
            count += is_placed_change(past);
            weight += is_placed_change(past) ? ow_mutation_weight(passengers, past) : 0;
        }
        double as_repeats =
            count - 1 > share * (changes - 1) ? repeats_log_p(repeats, 1 + (weight - 1) / unit) : 0;
        if (as_repeats < best)
            best = fmin(best, log_of_sum(as_repeats, ow_binomial_log_p(count - 1, changes - 1, share)));
        count--;
        weight -= ow_mutation_weight(passengers, opener);
    }
    /* Any mutated locus could have opened the cluster. */
    return best < 0 ? best + log(loci) : 0;
}

OwSelection ow_selection_of(const OwPassengers *passengers, const OwRepeatRates *repeats, uint32_t gene,
                            OwMutationList list)
{
    OwTotals seen = ow_totals_of(passengers, gene, list);
    if (ow_changing(seen.plain) == 0)
        return (OwSelection){0};
    const float *due = passengers->genes[gene].due.weighed;
    OwGeneFactor factor = ow_gene_factor(passengers, gene);
    double cluster = fmin(cluster_log_p(passengers, repeats, gene, list, 1),
                          cluster_log_p(passengers, repeats, gene, list, STRETCH));
    OwSelection selection = {.recurrence = excess_log_p(factor, ow_changing(seen.weighed), ow_changing(due)),
                             .truncation =
                                 excess_log_p(factor, seen.weighed[OW_TRUNCATES], due[OW_TRUNCATES]),
                             .hotspot = fmin(0, M_LN2 + cluster)};
    /* The hotspot's p is given the count, so Fisher's method can unite the two. The harmonic mean then unites
     * three tests that depend on each other. */
    double product = selection.recurrence + selection.hotspot;
    double inverses = log_of_sum(-product - log1p(-product), -selection.recurrence);
    selection.all = fmin(0, log(3) - log_of_sum(inverses, -selection.truncation));
    return selection;
}
