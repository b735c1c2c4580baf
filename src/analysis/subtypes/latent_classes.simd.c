/* Lanes never mix, and vectors see only the four operations, so every instruction set gives the same bits. */
#include <math.h>

#include "analysis/subtypes/latent_classes.h"
#include "base/vector.h"

/* Half as many rounds find known groups less well, and more change nothing. */
enum { ROUNDS = 20 };
/* Each class's rates are drawn toward the overall ones, as if by this many more patients. With fewer, k
 * follows the seed. */
static const float PRIOR_PATIENTS = 10;
/* These keep a fit finite where a class always has a gene, where all burdens are equal, and where a class
 * is all but impossible. */
static const float HIGHEST_RATE = 0.99F, LEAST_VARIANCE = 0.01F, LEAST_MEMBERSHIP = 1e-12F;
/* A gene multiplies a membership by up to a million, so a float holds only so many before it is rescaled. */
enum { GENES_PER_RESCALING = 4 };

#define EACH_CLASS(k) _Pragma("GCC unroll 10") for (unsigned k = 0; (k) < OW_MOST_CLASSES; (k)++) // NOLINT
#define EACH_PLACE(rest, places) for (uint64_t rest = (places); (rest); (rest) &= (rest)-1)       // NOLINT

/* Sums over the tumors, each weighted by their membership. */
typedef struct {
    OwLanes members[OW_MOST_CLASSES], log_burden[OW_MOST_CLASSES];
    OwLanes driven[OW_PROFILE_GENES][OW_MOST_CLASSES], unassayed[OW_PROFILE_GENES][OW_MOST_CLASSES];
} Counts;

static unsigned classes_in(unsigned lane)
{
    return OW_FEWEST_CLASSES + lane % (OW_MOST_CLASSES - OW_FEWEST_CLASSES + 1);
}

OW_INLINE OwVector larger(OwVector a, OwVector b)
{
    return ow_where(a > b, a) + ow_where(a <= b, b);
}

/* exp(x) for x <= 0, as (1 + x / 256)^256. It stops near LEAST_MEMBERSHIP, since underflow is slow. */
OW_INLINE OwVector rough_exp(OwVector x)
{
    OwVector power = larger(1 + x * (1.0F / 256), ow_broadcast(0.9F));
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++)
        power *= power;
    return power;
}

OW_INLINE void rescale(OwVector *membership)
{
    OwVector total = {0};
    EACH_CLASS(k) total += membership[k];
    OwVector scale = 1 / total;
    EACH_CLASS(k) membership[k] = membership[k] * scale + LEAST_MEMBERSHIP;
}

OW_INLINE void find_membership(const OwMixtures *fit, unsigned part, const OwObservations *seen,
                               const OwTumor *tumor, OwVector *membership)
{
    OwVector best = ow_broadcast(-FLT_MAX);
    EACH_CLASS(k)
    {
        OwVector gap = tumor->log_burden - OW_PART(fit->log_burden[k], part);
        membership[k] = OW_PART(fit->log_weight[k], part) - 0.5F * OW_PART(fit->precision, part) * gap * gap;
        best = larger(best, membership[k]);
    }
    EACH_CLASS(k) membership[k] = rough_exp(membership[k] - best);
    unsigned genes = 0;
    EACH_PLACE(rest, tumor->altered | tumor->unassayed)
    {
        unsigned place = __builtin_ctzll(rest);
        /* A gene that was not assayed is as if a passenger were certain: it tells nothing. */
        float surprise =
            ow_has_place(tumor->altered, place) ? 1 / ow_passenger_chance(seen, tumor, place) : 1;
        EACH_CLASS(k) membership[k] *= 1 + OW_PART(fit->odds[place][k], part) * surprise;
        if (++genes % GENES_PER_RESCALING == 0)
            rescale(membership);
    }
    rescale(membership);
}

static void count_tumor(Counts *counts, const OwMixtures *fit, unsigned part, const OwObservations *seen,
                        const OwTumor *tumor)
{
    OwVector membership[OW_MOST_CLASSES];
    find_membership(fit, part, seen, tumor, membership);
    EACH_CLASS(k)
    {
        OW_PART(counts->members[k], part) += membership[k];
        OW_PART(counts->log_burden[k], part) += membership[k] * tumor->log_burden;
    }
    EACH_PLACE(rest, tumor->unassayed)
    {
        EACH_CLASS(k) OW_PART(counts->unassayed[__builtin_ctzll(rest)][k], part) += membership[k];
    }
    EACH_PLACE(rest, tumor->altered)
    {
        unsigned place = __builtin_ctzll(rest);
        float passenger = ow_passenger_chance(seen, tumor, place);
        EACH_CLASS(k)
        {
            OwVector odds = OW_PART(fit->odds[place][k], part);
            OW_PART(counts->driven[place][k], part) += membership[k] * odds / (odds + passenger);
        }
    }
}

static void update_class(OwMixtures *fit, const Counts *counts, const OwObservations *seen, unsigned k)
{
    OW_EACH_PART (part) {
        OwVector members = OW_PART(counts->members[k], part);
        OW_PART(fit->log_burden[k], part) = OW_PART(counts->log_burden[k], part) / members;
        for (unsigned place = 0; place < seen->gene_count; place++) {
            OwVector driven = OW_PART(counts->driven[place][k], part) + PRIOR_PATIENTS * seen->rates[place];
            OwVector assayed = members - OW_PART(counts->unassayed[place][k], part) + PRIOR_PATIENTS;
            OW_PART(fit->odds[place][k], part) =
                driven / larger(assayed - driven, (1 - HIGHEST_RATE) * driven);
        }
    }
}

/* A lane's spare classes get no weight, and odds of 0 so that no gene revives them. */
static void weigh_class(OwMixtures *fit, const Counts *counts, const OwObservations *seen, unsigned k)
{
    double weights[OW_LANES];
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        weights[lane] = counts->members[k].lane[lane] + 1;
    for (unsigned place = 0; place < seen->gene_count; place++)
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            fit->odds[place][k].lane[lane] *= k < classes_in(lane);
            weights[lane] /= 1 + fit->odds[place][k].lane[lane];
        }
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        fit->log_weight[k].lane[lane] = k < classes_in(lane) ? (float)log(weights[lane]) : -FLT_MAX;
}

static void update_mixtures(OwMixtures *fit, const Counts *counts, const OwObservations *seen, size_t count,
                            float squares)
{
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++) {
        update_class(fit, counts, seen, k);
        weigh_class(fit, counts, seen, k);
    }
    OW_EACH_PART (part) {
        OwVector unexplained = ow_broadcast(squares);
        EACH_CLASS(k) unexplained -= OW_PART(counts->log_burden[k], part) * OW_PART(fit->log_burden[k], part);
        OW_PART(fit->precision, part) = 1 / larger(unexplained / (float)count, ow_broadcast(LEAST_VARIANCE));
    }
}

/* The classes start alike, but for rates that scatter by half around the overall ones. */
static void start_mixtures(OwMixtures *fit, const OwObservations *seen, OwRandom *random)
{
    *fit = (OwMixtures){0};
    for (unsigned k = 0; k < OW_MOST_CLASSES; k++) {
        for (unsigned place = 0; place < seen->gene_count; place++) {
            float rate = MIN(seen->rates[place], HIGHEST_RATE);
            for (unsigned lane = 0; lane < OW_LANES; lane++)
                fit->odds[place][k].lane[lane] = rate / (1 - rate) * (0.5F + (float)ow_random_real(random));
        }
        weigh_class(fit, &(const Counts){0}, seen, k);
    }
}

void OW_SIMD_NAME(ow_fit_mixtures)(OwMixtures *mixtures, const OwObservations *seen, const OwTumor *tumors,
                                   size_t count, OwRandom *random)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += tumors[i].log_burden * tumors[i].log_burden;
    start_mixtures(mixtures, seen, random);
    for (unsigned round = 0; round < ROUNDS; round++) {
        Counts counts = {0};
        for (unsigned part = 0; part < OW_PARTS; part++)
            for (size_t i = 0; i < count; i++)
                count_tumor(&counts, mixtures, part, seen, &tumors[i]);
        update_mixtures(mixtures, &counts, seen, count, (float)squares);
    }
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        for (unsigned k = 0; k < classes_in(lane); k++) {
            OwTumorProfile *mean = &mixtures->means[lane][k];
            for (unsigned place = 0; place < seen->gene_count; place++) {
                float odds = mixtures->odds[place][k].lane[lane];
                mean->at[place] = odds / (1 + odds);
            }
            mean->at[OW_PROFILE_BURDEN] = mixtures->log_burden[k].lane[lane];
        }
}

void OW_SIMD_NAME(ow_add_class_means)(const OwMixtures *mixtures, const OwObservations *seen,
                                      const OwTumor *tumor, OwTumorProfile *sum)
{
    OwLanes shares[OW_MOST_CLASSES];
    for (unsigned part = 0; part < OW_PARTS; part++) {
        OwVector membership[OW_MOST_CLASSES];
        find_membership(mixtures, part, seen, tumor, membership);
        EACH_CLASS(k) OW_PART(shares[k], part) = membership[k];
    }
    OwTumorProfile total = *sum;
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        for (unsigned k = 0; k < classes_in(lane); k++)
#pragma GCC unroll 4
            for (unsigned block = 0; block < OW_PROFILE_BLOCKS; block++)
                OW_EACH_PART (part) {
                    OW_PART(total.blocks[block], part) +=
                        shares[k].lane[lane] * OW_PART(mixtures->means[lane][k].blocks[block], part);
                }
    *sum = total;
}
