#include "analysis/subtypes/latent_classes.h"

#include <math.h>

enum { ROUNDS = 20 };
/* Each class's rates are drawn toward the overall ones, as if by this many more patients. */
static const double PRIOR_PATIENTS = 10;
static const double HIGHEST_RATE = 0.99;
/* Keeps the fit finite where all burdens are equal. */
static const double LEAST_VARIANCE = 0.01;

/* The loops over classes all run to OW_MOST_CLASSES, so that they vectorise; the spare ones have no members.
 */
typedef double PerClass[OW_MOST_CLASSES];

typedef struct {
    unsigned count;
    PerClass rate[OW_PROFILE_GENES], odds[OW_PROFILE_GENES];
    PerClass log_weight; /* of a tumor with none of the genes altered */
    PerClass log_burden;
    double variance;
} Classes;

/* Sums over the patients, each weighted by their membership. */
typedef struct {
    PerClass members, log_burden;
    double log_burden_squared;
    PerClass driven[OW_PROFILE_GENES], not_assayed[OW_PROFILE_GENES];
} Counts;

static void find_membership(const Classes *classes, const OwObservations *seen, uint32_t patient,
                            double *restrict membership)
{
    double best = -INFINITY;
    for (unsigned k = 0; k < classes->count; k++) {
        double gap = seen->log_burdens[patient] - classes->log_burden[k];
        membership[k] = classes->log_weight[k] - gap * gap / (2 * classes->variance);
        best = MAX(best, membership[k]);
    }
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
        membership[k] = k < classes->count ? expf((float)(membership[k] - best)) : 0;
    const OwSparse *entries = seen->entries;
    for (uint32_t entry = entries->start[patient]; entry < entries->start[patient + 1]; entry++) {
        /* A gene that was not assayed is as if a passenger were certain: it tells nothing. */
        double surprise = 1 / fabsf(entries->weight[entry]);
        const double *odds = classes->odds[entries->column[entry]];
        for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
            membership[k] *= 1 + odds[k] * surprise;
    }
    double total = 0;
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
        total += membership[k];
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
        membership[k] *= 1 / total;
}

static void count_patient(Counts *restrict counts, const Classes *classes, const OwObservations *seen,
                          uint32_t patient, const double *membership)
{
    double log_burden = seen->log_burdens[patient];
    counts->log_burden_squared += log_burden * log_burden;
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++) {
        counts->members[k] += membership[k];
        counts->log_burden[k] += membership[k] * log_burden;
    }
    const OwSparse *entries = seen->entries;
    for (uint32_t entry = entries->start[patient]; entry < entries->start[patient + 1]; entry++) {
        uint32_t gene = entries->column[entry];
        double passenger = entries->weight[entry];
        const double *rate = classes->rate[gene];
        if (passenger == OW_NOT_ASSAYED)
            for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
                counts->not_assayed[gene][k] += membership[k];
        else
            for (unsigned k = 0; k < OW_MOST_CLASSES; k++)
                counts->driven[gene][k] += membership[k] * rate[k] / (rate[k] + passenger * (1 - rate[k]));
    }
}

static void update_classes(Classes *classes, const Counts *counts, const OwObservations *seen,
                           uint32_t patients)
{
    double unexplained = counts->log_burden_squared;
    for (unsigned k = 0; k < classes->count; k++) {
        double members = counts->members[k] + 1e-9;
        classes->log_burden[k] = counts->log_burden[k] / members;
        unexplained -= counts->log_burden[k] * classes->log_burden[k];
        double unaltered = 1;
        for (uint32_t gene = 0; gene < seen->entries->columns; gene++) {
            double rate = (counts->driven[gene][k] + PRIOR_PATIENTS * seen->rates[gene]) /
                          (members - counts->not_assayed[gene][k] + PRIOR_PATIENTS);
            rate = classes->rate[gene][k] = MIN(rate, HIGHEST_RATE);
            classes->odds[gene][k] = rate / (1 - rate);
            unaltered *= 1 - rate;
        }
        classes->log_weight[k] = log((members + 1) * unaltered);
    }
    classes->variance = fmax(unexplained / patients, LEAST_VARIANCE);
}

void ow_add_class_means(const OwObservations *seen, const uint32_t *patients, uint32_t count,
                        unsigned classes, OwRandom *random, float *sums)
{
    Classes fit = {.count = classes};
    for (uint32_t gene = 0; gene < seen->entries->columns; gene++)
        for (unsigned k = 0; k < classes; k++)
            fit.rate[gene][k] = seen->rates[gene];
    for (unsigned round = 0; round < ROUNDS; round++) {
        Counts counts = {0};
        for (uint32_t i = 0; i < count; i++) {
            PerClass membership = {0};
            if (round == 0)
                membership[ow_random_below(random, classes)] = 1;
            else
                find_membership(&fit, seen, patients[i], membership);
            count_patient(&counts, &fit, seen, patients[i], membership);
        }
        update_classes(&fit, &counts, seen, count);
    }
    for (size_t i = 0; i < count; i++) {
        PerClass membership;
        find_membership(&fit, seen, patients[i], membership);
        float *row = sums + i * (OW_PROFILE_GENES + 1);
        for (unsigned k = 0; k < classes; k++) {
            for (uint32_t gene = 0; gene < OW_PROFILE_GENES; gene++)
                row[gene] += (float)(membership[k] * fit.rate[gene][k]);
            row[OW_PROFILE_GENES] += (float)(membership[k] * fit.log_burden[k]);
        }
    }
}
