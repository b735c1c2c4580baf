/* What sets each subtype apart. */
#include <math.h>

#include "analysis/subtypes/subtypes.h"
#include "base/statistics.h"

/* Clusters were fitted to these genes, so this p only weeds out the chance findings of small ones. */
static const double DIFFERING_P = 0.05 / OW_PROFILE_GENES;
/* For the same reason a passenger too can be twice as common in one cluster, so it takes more. */
static const double CARRIER_RATIO = 3;
/* Hypermutated tumors stand apart from those with this many times less burden. */
static const double BURDEN_RATIO = 2;
/* A smaller gap between a gene's rate in a subtype and outside it is not worth a mention. */
static const double LEAST_GAP = 0.1;

typedef struct {
    uint32_t patients;
    double log_burden;
    uint32_t assayed[OW_PROFILE_GENES], altered[OW_PROFILE_GENES];
    double passengers[OW_PROFILE_GENES];
} Sums;

static void add_tumor(Sums *sums, const OwObservations *seen, const OwTumor *tumor)
{
    sums->patients++;
    sums->log_burden += tumor->log_burden;
    for (unsigned place = 0; place < seen->gene_count; place++) {
        if (ow_has_place(tumor->unassayed, place))
            continue;
        sums->assayed[place]++;
        sums->altered[place] += ow_has_place(tumor->altered, place);
        sums->passengers[place] += ow_passenger_chance(seen, tumor, place);
    }
}

static Sums sum_of_others(const Sums *sums, unsigned k, unsigned cluster)
{
    Sums rest = {0};
    for (const Sums *other = sums; other < sums + k; other++) {
        if (other == &sums[cluster])
            continue;
        rest.patients += other->patients;
        rest.log_burden += other->log_burden;
        for (unsigned place = 0; place < OW_PROFILE_GENES; place++) {
            rest.assayed[place] += other->assayed[place];
            rest.altered[place] += other->altered[place];
            rest.passengers[place] += other->passengers[place];
        }
    }
    return rest;
}

static bool is_clearly_commoner(const Sums *some, const Sums *others, unsigned place)
{
    return ow_hypergeometric_log_p(some->altered[place], some->assayed[place],
                                   some->altered[place] + others->altered[place],
                                   some->assayed[place] + others->assayed[place]) < log(DIFFERING_P);
}

/* Whether `some` have far more of the gene's carriers than their number or their burden explains. Only
 * the ratio of the passengers enters, so the gene's unknown length cancels. */
static bool has_more_carriers(const Sums *some, const Sums *others, unsigned place)
{
    if (some->assayed[place] == 0 || others->assayed[place] == 0)
        return false;
    double explained = fmax((double)some->assayed[place] / others->assayed[place],
                            some->passengers[place] / others->passengers[place]);
    return some->altered[place] >= CARRIER_RATIO * explained * (others->altered[place] + 0.5) &&
           is_clearly_commoner(some, others, place);
}

static bool stands_out(const Sums *some, const Sums *others)
{
    double burden = exp(some->log_burden / some->patients);
    if (burden >= fmax(OW_HYPERMUTATED, BURDEN_RATIO * exp(others->log_burden / others->patients)))
        return true;
    for (unsigned place = 0; place < OW_PROFILE_GENES; place++)
        if (has_more_carriers(some, others, place))
            return true;
    return false;
}

static bool differ(const Sums *first, const Sums *second)
{
    return first->patients > 0 && second->patients > 0 &&
           (stands_out(first, second) || stands_out(second, first));
}

bool ow_differ_beyond_burden(const OwObservations *seen, const uint8_t *clusters, unsigned k)
{
    Sums sums[OW_MOST_CLUSTERS] = {0};
    for (uint32_t i = 0; i < seen->fitted_count; i++)
        add_tumor(&sums[clusters[i]], seen, &seen->fitted[i]);
    for (unsigned cluster = 0; cluster < k; cluster++) {
        for (unsigned other = 0; other < cluster; other++)
            if (!differ(&sums[cluster], &sums[other]))
                return false;
        Sums rest = sum_of_others(sums, k, cluster);
        if (!differ(&sums[cluster], &rest))
            return false;
    }
    return true;
}

static double driven_share(const Sums *sums, unsigned place)
{
    return fmax(sums->altered[place] - sums->passengers[place], 0) /
           (sums->assayed[place] - sums->passengers[place] + 1);
}

static void find_genes(OwSubtype *subtype, const OwObservations *seen, const Sums *own, const Sums *rest)
{
    double gaps[OW_PROFILE_GENES];
    for (unsigned place = 0; place < seen->gene_count; place++)
        gaps[place] = driven_share(own, place) - driven_share(rest, place);
    g_autofree uint32_t *order = ow_order_falling(gaps, seen->gene_count);
    subtype->genes = g_array_new(false, false, sizeof(OwSubtypeGene));
    subtype->lacks = g_array_new(false, false, sizeof(OwSubtypeGene));
    for (unsigned i = 0; i < seen->gene_count; i++) {
        unsigned place = order[i];
        OwSubtypeGene gene = {seen->genes[place],
                              (float)own->altered[place] / (float)MAX(own->assayed[place], 1)};
        if (gaps[place] >= LEAST_GAP && is_clearly_commoner(own, rest, place)) {
            g_array_append_val(subtype->genes, gene);
            subtype->marked |= 2 * own->altered[place] > own->patients;
        }
        /* A gene is not lacking where it is merely rarer. */
        if (gaps[place] <= -LEAST_GAP && is_clearly_commoner(rest, own, place) &&
            rest->altered[place] >= CARRIER_RATIO * gene.share * rest->assayed[place])
            g_array_prepend_val(subtype->lacks, gene);
    }
}

/* `burdens` and `subtypes` are per tumor, by falling burden. */
static double median_burden(const double *burdens, const uint8_t *subtypes, unsigned subtype, uint32_t size)
{
    double sum = 0;
    for (uint32_t i = 0, rank = 0; rank < size; i++)
        if (subtypes[i] == subtype) {
            sum += ((rank == (size - 1) / 2) + (rank == size / 2)) * burdens[i];
            rank++;
        }
    return sum / 2;
}

/* The variance of belonging to the subtype that is left within bins of like burden: as many bins as a bin has
 * tumors, but equal burdens share one. */
static double variance_within_bins(const double *burdens, const uint8_t *subtypes, unsigned subtype,
                                   uint32_t count)
{
    double squares = 0;
    uint32_t bins = 0;
    double size = 0;
    double members = 0;
    for (uint32_t i = 0; i < count; i++) {
        size++;
        members += subtypes[i] == subtype;
        if (i + 1 < count && (size * size < count || burdens[i + 1] == burdens[i]))
            continue;
        squares += members * (size - members) / size;
        bins++;
        size = members = 0;
    }
    return squares / (count - bins);
}

static void describe_burdens(OwSubtypes *found)
{
    const OwObservations *seen = found->seen;
    g_autofree double *burdens = g_new(double, seen->count);
    g_autofree uint8_t *subtypes = g_new0(uint8_t, seen->count);
    for (uint32_t i = 0; i < seen->count; i++)
        burdens[i] = seen->tumors[i].burden;
    g_autofree uint32_t *order = ow_order_falling(burdens, seen->count);
    for (uint32_t i = 0; i < seen->count; i++) {
        burdens[i] = seen->tumors[order[i]].burden;
        subtypes[i] = found->subtype_of[seen->tumors[order[i]].patient];
    }
    double patients = seen->count;
    double all = 0;
    double left = 0;
    for (unsigned index = 0; index < found->count; index++) {
        OwSubtype *subtype = &found->subtypes[index];
        subtype->median_burden = median_burden(burdens, subtypes, index, subtype->patients);
        double variance = subtype->patients * (patients - subtype->patients) / patients / (patients - 1);
        double within = variance_within_bins(burdens, subtypes, index, seen->count);
        subtype->burden_only = found->count > 1 ? fmax(0, 1 - within / variance) : NAN;
        all += variance;
        left += within;
    }
    found->burden_only = found->count > 1 ? fmax(0, 1 - left / all) : NAN;
}

void ow_describe_subtypes(OwSubtypes *found)
{
    const OwObservations *seen = found->seen;
    Sums sums[OW_MOST_CLUSTERS] = {0};
    for (const OwTumor *tumor = seen->tumors; tumor < seen->tumors + seen->count; tumor++)
        add_tumor(&sums[found->subtype_of[tumor->patient]], seen, tumor);
    for (unsigned index = 0; index < found->count; index++) {
        Sums rest = sum_of_others(sums, found->count, index);
        find_genes(&found->subtypes[index], seen, &sums[index], &rest);
    }
    describe_burdens(found);
}
