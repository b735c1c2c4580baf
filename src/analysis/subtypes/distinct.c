#include "analysis/subtypes/distinct.h"

#include <math.h>

#include "analysis/subtypes/k_means.h"
#include "base/statistics.h"

/* The clusters were fitted to these genes, so a passenger too can be twice as common in one, at a small p. */
static const double CARRIER_RATIO = 3;
static const double DIFFERING_P = 0.05 / OW_PROFILE_GENES;
/* Hypermutated tumors stand apart from those with this many times less burden. */
static const double BURDEN_RATIO = 2;

typedef struct {
    double patients, log_burden;
    uint32_t assayed[OW_PROFILE_GENES], altered[OW_PROFILE_GENES];
    double passengers[OW_PROFILE_GENES];
} Sums;

static void add_patient(Sums *sums, const OwTumorProfiles *profiles, uint32_t patient)
{
    const OwSparse *entries = profiles->seen.entries;
    sums->patients++;
    sums->log_burden += profiles->seen.log_burdens[patient];
    for (uint32_t place = 0; place < profiles->gene_count; place++) {
        uint32_t entry = ow_sparse_find(entries, patient, place);
        if (entry != OW_NONE && entries->weight[entry] == OW_NOT_ASSAYED)
            continue;
        sums->assayed[place]++;
        sums->altered[place] += entry != OW_NONE;
        sums->passengers[place] += ow_passenger_chance(profiles, patient, place);
    }
}

static void add_sums(Sums *sums, const Sums *more)
{
    sums->patients += more->patients;
    sums->log_burden += more->log_burden;
    for (uint32_t place = 0; place < OW_PROFILE_GENES; place++) {
        sums->assayed[place] += more->assayed[place];
        sums->altered[place] += more->altered[place];
        sums->passengers[place] += more->passengers[place];
    }
}

/* Whether `some` have far more of the gene's carriers than either their number or their burden explains. Only
 * the ratio of the passengers enters, so the gene's unknown length cancels. */
static bool has_more_carriers(const Sums *some, const Sums *others, uint32_t place)
{
    if (some->assayed[place] == 0 || others->assayed[place] == 0)
        return false;
    double explained = fmax((double)some->assayed[place] / others->assayed[place],
                            some->passengers[place] / others->passengers[place]);
    return some->altered[place] >= CARRIER_RATIO * explained * (others->altered[place] + 0.5) &&
           ow_hypergeometric_log_p(some->altered[place], some->assayed[place],
                                   some->altered[place] + others->altered[place],
                                   some->assayed[place] + others->assayed[place]) < log(DIFFERING_P);
}

static bool stands_out(const Sums *some, const Sums *others)
{
    double burden = exp(some->log_burden / some->patients);
    if (burden >= fmax(OW_HYPERMUTATED, BURDEN_RATIO * exp(others->log_burden / others->patients)))
        return true;
    for (uint32_t place = 0; place < OW_PROFILE_GENES; place++)
        if (has_more_carriers(some, others, place))
            return true;
    return false;
}

static bool differ(const Sums *first, const Sums *second)
{
    return stands_out(first, second) || stands_out(second, first);
}

bool ow_differ_beyond_burden(const OwTumorProfiles *profiles, const uint8_t *clusters, unsigned k)
{
    Sums sums[OW_MOST_CLUSTERS] = {0};
    for (uint32_t patient = 0; patient < profiles->group->patient_count; patient++)
        add_patient(&sums[clusters[patient]], profiles, patient);
    for (unsigned cluster = 0; cluster < k; cluster++) {
        Sums rest = {0};
        for (unsigned other = 0; other < k; other++) {
            if (other < cluster && !differ(&sums[cluster], &sums[other]))
                return false;
            if (other != cluster)
                add_sums(&rest, &sums[other]);
        }
        if (!differ(&sums[cluster], &rest))
            return false;
    }
    return true;
}
