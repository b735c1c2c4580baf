#include "analysis/subtypes/subtype_traits.h"

#include <math.h>

#include "base/statistics.h"

enum { MOST_BURDEN_BINS = 12, PATIENTS_PER_BIN = 10 };
/* The gaps in a gene's rate, within the subtype and outside it, that make it defining or lacking. */
static const double DEFINING_GAP = 0.1;
static const double LACKING_GAP = 0.2;
/* Subtypes were fitted to these genes, so this p only weeds out the chance findings of small ones. */
static const double DEFINING_P = 0.05 / (OW_PROFILE_GENES * OW_MOST_CHOSEN_SUBTYPES);

typedef struct {
    uint32_t assayed, altered;
    double passengers;
} Tally;

static double driven_share(const Tally *tally)
{
    return fmax(tally->altered - tally->passengers, 0) / (tally->assayed - tally->passengers + 1);
}

/* How much more often the gene drives the subtype than the rest; 0 if it is not clearly altered more or less.
 */
static double gap_in_rate(const OwSubtypes *found, unsigned subtype, uint32_t place)
{
    const OwSparse *entries = found->profiles->seen.entries;
    Tally inside = {0};
    Tally outside = {0};
    for (uint32_t patient = 0; patient < entries->rows; patient++) {
        uint32_t entry = ow_sparse_find(entries, patient, place);
        if (entry != OW_NONE && entries->weight[entry] == OW_NOT_ASSAYED)
            continue;
        Tally *tally = found->subtype_of[patient] == subtype ? &inside : &outside;
        tally->assayed++;
        tally->altered += entry != OW_NONE;
        tally->passengers += ow_passenger_chance(found->profiles, patient, place);
    }
    double gap = driven_share(&inside) - driven_share(&outside);
    const Tally *higher = gap > 0 ? &inside : &outside;
    double log_p = ow_hypergeometric_log_p(higher->altered, higher->assayed, inside.altered + outside.altered,
                                           inside.assayed + outside.assayed);
    /* A gene is not lacking where it is merely rarer. */
    if (log_p > log(DEFINING_P) || (gap < 0 && driven_share(&inside) > -gap / 3))
        return 0;
    return gap;
}

static void find_genes(OwSubtypes *found, unsigned index)
{
    const OwTumorProfiles *profiles = found->profiles;
    OwSubtype *subtype = &found->subtypes[index];
    double gaps[OW_PROFILE_GENES];
    for (uint32_t place = 0; place < profiles->gene_count; place++)
        gaps[place] = gap_in_rate(found, index, place);
    g_autofree uint32_t *order = ow_order_falling(gaps, profiles->gene_count);
    subtype->genes = g_array_new(false, false, sizeof(uint32_t));
    subtype->lacks = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < profiles->gene_count; i++) {
        if (gaps[order[i]] >= DEFINING_GAP)
            g_array_append_val(subtype->genes, profiles->genes[order[i]]);
        if (gaps[order[i]] <= -LACKING_GAP)
            g_array_prepend_val(subtype->lacks, profiles->genes[order[i]]);
    }
}

static double median_burden(const OwSubtypes *found, const uint32_t *by_burden, unsigned subtype)
{
    uint32_t size = found->subtypes[subtype].patients;
    double sum = 0;
    for (uint32_t i = 0, rank = 0; rank < size; i++) {
        if (found->subtype_of[by_burden[i]] != subtype)
            continue;
        sum += ((rank == (size - 1) / 2) + (rank == size / 2)) * found->profiles->burdens[by_burden[i]];
        rank++;
    }
    return sum / 2;
}

/* The variance of belonging to the subtype that is left within bins of like burden. Equal burdens share a
 * bin. */
static double variance_within_bins(const OwSubtypes *found, const uint32_t *by_burden, unsigned subtype)
{
    const double *burdens = found->profiles->burdens;
    uint32_t patients = found->profiles->group->patient_count;
    uint32_t least = MAX(patients / MOST_BURDEN_BINS, PATIENTS_PER_BIN);
    double squares = 0;
    uint32_t bins = 0;
    double size = 0;
    double members = 0;
    for (uint32_t i = 0; i < patients; i++) {
        size++;
        members += found->subtype_of[by_burden[i]] == subtype;
        if (i + 1 < patients && (size < least || burdens[by_burden[i + 1]] == burdens[by_burden[i]]))
            continue;
        squares += members * (size - members) / size;
        bins++;
        size = members = 0;
    }
    return squares / (patients - bins);
}

void ow_describe_subtypes(OwSubtypes *found)
{
    double patients = found->profiles->group->patient_count;
    g_autofree uint32_t *by_burden = ow_order_falling(found->profiles->burdens, (size_t)patients);
    double all = 0;
    double left = 0;
    for (unsigned index = 0; index < found->count; index++) {
        OwSubtype *subtype = &found->subtypes[index];
        find_genes(found, index);
        subtype->median_burden = median_burden(found, by_burden, index);
        double variance = subtype->patients * (patients - subtype->patients) / patients / (patients - 1);
        double within = variance_within_bins(found, by_burden, index);
        subtype->burden_only = found->count > 1 ? fmax(0, 1 - within / variance) : NAN;
        all += variance;
        left += within;
    }
    found->burden_only = found->count > 1 ? fmax(0, 1 - left / all) : NAN;
}
