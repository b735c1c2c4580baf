#include "analysis/drivers/selection.h"

#include <math.h>

#include "base/statistics.h"

/* A pile is sought at one residue, and in a stretch of so many. */
enum { STRETCH = 10 };
/* What a small cohort leans on: passengers hit 10 of 1,000 mutated loci again, and 5 of 20 of those once
 * more. */
static const double SECOND_HITS = 10;
static const double SECOND_TRIES = 1000;
static const double FURTHER_HITS = 5;
static const double FURTHER_TRIES = 20;

static double log_of_sum(double log_a, double log_b)
{
    return fmax(log_a, log_b) + log1p(exp(-fabs(log_a - log_b)));
}

/* Germline variants, artefacts and mutable bases pile up at will, and silent mutations show how far they do
 * in these files. */
OwRepeatRates ow_repeat_rates_of(const OwPassengers *passengers)
{
    double loci = 0;
    double repeated = 0;
    double further = 0;
    for (uint32_t gene = 0; passengers->has_silent && gene < passengers->coding->count; gene++) {
        for (OwMutationList list = ow_mutations_of(passengers->mutations, gene); list.first < list.end;) {
            OwMutationList pile = ow_take_pile(&list);
            if (pile.first->locus == 0 || pile.first->effect != OW_KEEPS)
                continue;
            double hits = (double)(pile.end - pile.first) / ow_repeat_unit(passengers, gene);
            loci++;
            repeated += hits > 1;
            further += hits > 2;
        }
    }
    return (OwRepeatRates){log((repeated + SECOND_HITS) / (loci + SECOND_TRIES)),
                           log((further + FURTHER_HITS) / (repeated + FURTHER_TRIES))};
}

static double excess_log_p(OwGeneFactor factor, double seen, double due)
{
    if (seen == 0)
        return 0;
    double ordinary = ow_negative_binomial_log_p(seen, due * factor.ordinary.mean, factor.ordinary.shape);
    double outlier = ow_negative_binomial_log_p(seen, due * factor.outlier.mean, factor.outlier.shape);
    return fmin(0,
                log_of_sum(log1p(-factor.outlier_chance) + ordinary, log(factor.outlier_chance) + outlier));
}

static bool can_pile(const OwMutation *mutation)
{
    return mutation->effect != OW_KEEPS && mutation->locus > 0;
}

/* Given the gene's number of changes, the chance of its best pile within `width` loci: by coincidence, or as
 * passengers repeat. */
static double pile_log_p(const OwPassengers *passengers, OwRepeatRates repeats, uint32_t gene,
                         OwMutationList list, unsigned width)
{
    uint32_t changes = 0;
    uint32_t loci = 0;
    uint32_t last = 0;
    for (const OwMutation *each = list.first; each < list.end; each++) {
        if (can_pile(each)) {
            changes++;
            loci += each->locus != last;
            last = each->locus;
        }
    }
    double unit = ow_repeat_unit(passengers, gene);
    double best = 0;
    uint32_t count = 0;
    double weight = 0;
    for (const OwMutation *opener = list.first, *past = list.first; changes > 1 && opener < list.end;
         opener++) {
        if (!can_pile(opener))
            continue;
        for (; past < list.end && past->locus < opener->locus + width; past++) {
            count += can_pile(past);
            weight += can_pile(past) ? ow_mutation_weight(passengers, past) : 0;
        }
        double as_repeats = repeats.log_second + repeats.log_further * fmax((weight - 1) / unit - 1, 0);
        double share = (double)width / passengers->coding->of[gene].length;
        if (count - 1 > share * (changes - 1) && as_repeats < best)
            best = fmin(best, log_of_sum(as_repeats, ow_binomial_log_p(count - 1, changes - 1, share)));
        count--;
        weight -= ow_mutation_weight(passengers, opener);
    }
    /* Any mutated locus could have opened the pile. */
    return best < 0 ? best + log(loci) : 0;
}

OwSelection ow_selection_of(const OwPassengers *passengers, OwRepeatRates repeats, uint32_t gene,
                            OwMutationList list)
{
    OwTotals seen = ow_totals_of(passengers, gene, list);
    if (ow_changing(seen.plain) == 0)
        return (OwSelection){0};
    const float *due = passengers->genes[gene].due.weighed;
    OwGeneFactor factor = ow_gene_factor(passengers, gene);
    OwSelection selection = {.loss = excess_log_p(factor, seen.weighed[OW_TRUNCATES], due[OW_TRUNCATES]),
                             .gain = excess_log_p(factor, seen.weighed[OW_ALTERS], due[OW_ALTERS]),
                             .pile =
                                 fmin(0, M_LN2 + fmin(pile_log_p(passengers, repeats, gene, list, 1),
                                                      pile_log_p(passengers, repeats, gene, list, STRETCH)))};
    /* Fisher's method unites gain and pile, and the harmonic mean unites that with loss. */
    double product = selection.gain + selection.pile;
    double as_oncogene = product + log1p(-product);
    selection.all = fmin(0, M_LN2 - log_of_sum(-as_oncogene, -selection.loss));
    return selection;
}
