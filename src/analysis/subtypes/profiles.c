#include "analysis/subtypes/profiles.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/drivers.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "data/cohort/coding_genes.h"

/* A series is one fit with each number of classes. */
enum { FEWEST_CLASSES = 3, SERIES = 4, LEAST_CARRIERS = 3, FIT_ROUNDS = 30 };
/* These bounds keep a likelihood, which is a product over the genes, within a double. */
static const double LEAST_CHANCE = 1e-4;
static const double LEAST_RATE = 0.002;
/* Neighbours on a chromosome that share this much of their carriers are one event. */
static const double SAME_EVENT = 0.7;

/* See fit_passengers. A gene follows burden if that explains this share of its carriers. */
static const double PRIOR_HITS = 0.5;
static const double FOLLOWS_BURDEN = 0.6;

static const double BURDEN_WEIGHT = 1.2;
static const double CAPPED_FROM = 0.98;
static const double RARE = 0.05;
static const double RARITY_POWER = 0.3;

static double chance_of_hit(double rate, double burden)
{
    return CLAMP(-expm1(-rate * burden), LEAST_CHANCE, 0.99);
}

double ow_passenger_chance(const OwTumorProfiles *profiles, uint32_t patient, uint32_t place)
{
    return chance_of_hit(profiles->passenger_rates[place], profiles->burdens[patient]);
}

/* How far each gene's carriers exceed those that passengers give; free with g_free. A hypermutated tumor
 * counts for less, since it has nearly every gene altered. */
static double *score_genes(const OwTumorProfiles *profiles, const OwDrivers *drivers,
                           const OwSparse *carriers)
{
    uint32_t patients = profiles->group->patient_count;
    g_autofree double *weights = g_memdup2(profiles->burdens, patients * sizeof(double));
    double median = fmax(gsl_stats_median(weights, 1, patients), 1);
    double all = 1;
    double weighted = 1;
    for (uint32_t patient = 0; patient < patients; patient++) {
        weights[patient] = median / fmax(profiles->burdens[patient], median);
        all += profiles->burdens[patient];
        weighted += weights[patient] * profiles->burdens[patient];
    }
    double *scores = g_new(double, carriers->rows + 1);
    for (uint32_t gene = 0; gene < carriers->rows; gene++) {
        double seen = 0;
        for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++)
            seen += weights[carriers->column[entry]];
        double expected = drivers->genes[gene].expected * weighted / all;
        uint32_t count = ow_sparse_degree(carriers, gene);
        scores[gene] = count < LEAST_CARRIERS ? NAN : (seen - expected) / sqrt(expected + 1);
        /* A gene that nearly all have, as is common with methylation, divides nobody. */
        scores[gene] *= fmin(1, 2 - 2.0 * count / patients);
    }
    return scores;
}

static bool is_same_event(const OwDrivers *drivers, const OwSparse *carriers, uint32_t gene, uint32_t other)
{
    if (2 * drivers->genes[gene].mutated >= drivers->genes[gene].patients)
        return false;
    uint32_t both = 0;
    for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++)
        both += ow_sparse_find(carriers, other, carriers->column[entry]) != OW_NONE;
    return both >= SAME_EVENT * (ow_sparse_degree(carriers, gene) + ow_sparse_degree(carriers, other) - both);
}

static void choose_genes(OwTumorProfiles *profiles, const OwDrivers *drivers, const OwSparse *carriers)
{
    g_autofree double *scores = score_genes(profiles, drivers, carriers);
    g_autofree uint32_t *order = ow_order_falling(scores, carriers->rows);
    for (uint32_t i = 0;
         i < carriers->rows && !isnan(scores[order[i]]) && profiles->gene_count < OW_PROFILE_GENES; i++) {
        bool repeats = false;
        for (uint32_t place = 0; place < profiles->gene_count && !repeats; place++)
            repeats = is_same_event(drivers, carriers, order[i], profiles->genes[place]);
        if (!repeats)
            profiles->genes[profiles->gene_count++] = order[i];
    }
}

/* The carriers that passengers explain, were the gene as long as fits. Passengers follow burden and drivers
 * do not, so expectation maximisation can part the two. The passenger model is the prior. */
static double fit_passengers(const OwTumorProfiles *profiles, const OwDriverGene *known, double mean_burden,
                             const OwSparse *carriers, uint32_t gene)
{
    double exposure = mean_burden * known->assayed;
    double rate = known->expected / exposure;
    double driving = 0.5 * known->patients / known->assayed;
    double explained = 0;
    for (unsigned round = 0; round < FIT_ROUNDS; round++) {
        double hits = 0;
        double driven = 0;
        explained = 0;
        for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++) {
            double burden = profiles->burdens[carriers->column[entry]];
            double passenger = chance_of_hit(rate, burden);
            double altered = passenger + driving * (1 - passenger);
            hits += rate * burden / altered;
            driven += driving / altered;
            explained += passenger / altered;
        }
        rate = (hits + PRIOR_HITS) / (exposure * (1 + PRIOR_HITS / known->expected));
        driving = driven / known->assayed;
    }
    return fmax(explained, known->expected);
}

/* Sets each place's carriers by passengers. Where most of the genes have no length and only follow burden,
 * they would drown the drivers, so the fitted numbers stand. Elsewhere the model's do, since in a mixture of
 * tissues drivers follow burden too. */
static void expect_passengers(const OwTumorProfiles *profiles, const OwScene *scene, const OwDrivers *drivers,
                              const OwSparse *carriers, double *expected)
{
    double mean_burden = fmax(gsl_stats_mean(profiles->burdens, 1, profiles->group->patient_count), 1);
    g_autoptr(OwCodingGenes) coding = ow_coding_genes_of(scene);
    double fitted[OW_PROFILE_GENES];
    uint32_t followers = 0;
    for (uint32_t place = 0; place < profiles->gene_count; place++) {
        uint32_t gene = profiles->genes[place];
        const OwDriverGene *known = &drivers->genes[gene];
        fitted[place] = expected[place] = known->expected;
        if (coding->of[gene].origin != OW_LENGTH_UNKNOWN || known->mutated == 0 || known->expected == 0)
            continue;
        fitted[place] = fit_passengers(profiles, known, mean_burden, carriers, gene);
        followers += fitted[place] > FOLLOWS_BURDEN * known->patients;
    }
    if (2 * followers > profiles->gene_count)
        memcpy(expected, fitted, profiles->gene_count * sizeof *expected);
}

/* The rate at which passengers alter `expected` of the patients. Newton's steps rise to it from 0. */
static double passenger_rate(const OwTumorProfiles *profiles, const bool *assayed, double expected)
{
    double rate = 0;
    for (unsigned step = 0; step < 6; step++) {
        double hit = 0;
        double slope = 0;
        for (uint32_t patient = 0; patient < profiles->group->patient_count; patient++) {
            double missed = exp(-rate * profiles->burdens[patient]);
            hit += assayed[patient] * (1 - missed);
            slope += assayed[patient] * missed * profiles->burdens[patient];
        }
        if (slope > 1e-6)
            rate += (expected - hit) / slope;
    }
    return rate;
}

static void observe(OwTumorProfiles *profiles, const OwDrivers *drivers, const double *passengers,
                    const OwSparse *links)
{
    const OwGroup *group = profiles->group;
    size_t patients = group->patient_count;
    g_autofree bool *assayed = g_new(bool, patients * profiles->gene_count);
    for (uint32_t place = 0; place < profiles->gene_count; place++) {
        const OwDriverGene *gene = &drivers->genes[profiles->genes[place]];
        for (uint32_t patient = 0; patient < patients; patient++)
            assayed[place * patients + patient] =
                ow_group_assayed(group, patient, profiles->genes[place], OW_ANY_KIND);
        double expected = fmin(passengers[place], gene->patients - 1);
        profiles->passenger_rates[place] = passenger_rate(profiles, assayed + place * patients, expected);
        profiles->seen.rates[place] =
            fmax((gene->patients - expected) / (gene->assayed - expected), LEAST_RATE);
    }
    OwSparse *entries = profiles->seen.entries =
        ow_sparse_new(patients, profiles->gene_count, patients * profiles->gene_count, true);
    profiles->seen.log_burdens = g_new(double, patients);
    uint32_t count = 0;
    for (uint32_t patient = 0; patient < patients; patient++) {
        profiles->seen.log_burdens[patient] = log1p(profiles->burdens[patient]);
        for (uint32_t place = 0; place < profiles->gene_count; place++) {
            bool altered = ow_sparse_find(links, patient, profiles->genes[place]) != OW_NONE;
            if (!altered && assayed[place * patients + patient])
                continue;
            entries->column[count] = place;
            entries->weight[count++] =
                altered ? (float)ow_passenger_chance(profiles, patient, place) : OW_NOT_ASSAYED;
        }
        entries->start[patient + 1] = count;
    }
}

static float *sum_series(const OwTumorProfiles *profiles, const uint32_t *patients, uint32_t count,
                         OwRandom *random)
{
    float *sums = g_new0(float, (size_t)count *OW_PROFILE_WIDTH);
    for (unsigned classes = FEWEST_CLASSES; classes <= OW_MOST_CLASSES; classes++)
        ow_add_class_means(&profiles->seen, patients, count, classes, random, sums);
    return sums;
}

/* A gene that most tumors have, such as TP53, says less about any one. Each tumor's rates are then scaled to
 * length 1, so that which drivers it has counts and not how many. */
static void scale_rates(const OwTumorProfiles *profiles, float *sums, size_t count)
{
    float weights[OW_PROFILE_GENES];
    for (unsigned place = 0; place < OW_PROFILE_GENES; place++)
        weights[place] = (float)pow(profiles->seen.rates[place] + RARE, -RARITY_POWER);
    for (float *row = sums; row < sums + count * OW_PROFILE_WIDTH; row += OW_PROFILE_WIDTH) {
        float squares = 0;
        for (unsigned place = 0; place < OW_PROFILE_GENES; place++) {
            row[place] *= weights[place];
            squares += row[place] * row[place];
        }
        for (unsigned place = 0; place < OW_PROFILE_GENES; place++)
            row[place] /= sqrtf(squares);
    }
}

/* The very highest burdens are capped, or two or three tumors would make a subtype. */
static void scale_burdens(float *sums, size_t count, unsigned series)
{
    double fits = series * (OW_MOST_CLASSES - FEWEST_CLASSES + 1);
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = sums[i * OW_PROFILE_WIDTH + OW_PROFILE_GENES];
    double cap = gsl_stats_select(logs, 1, count, (size_t)(CAPPED_FROM * (double)(count - 1)));
    for (size_t i = 0; i < count; i++) {
        float *value = &sums[i * OW_PROFILE_WIDTH + OW_PROFILE_GENES];
        double burden = expm1(fmin(*value, cap) / fits);
        *value = (float)(BURDEN_WEIGHT * log(hypot(1, burden / OW_HYPERMUTATED)));
    }
}

float *ow_tumor_profiles_refit(const OwTumorProfiles *profiles, const uint32_t *patients, uint32_t count,
                               OwRandom *random)
{
    float *sums = sum_series(profiles, patients, count, random);
    scale_rates(profiles, sums, count);
    scale_burdens(sums, count, 1);
    return sums;
}

typedef struct {
    const OwTumorProfiles *profiles;
    const uint32_t *patients;
    uint64_t seed;
    float *sums[SERIES];
} Fits;

static void fit_series(size_t series, G_GNUC_UNUSED unsigned worker, void *context)
{
    Fits *fits = context;
    OwRandom random = ow_random_stream(fits->seed, series);
    fits->sums[series] =
        sum_series(fits->profiles, fits->patients, fits->profiles->group->patient_count, &random);
}

static bool fit_profiles(OwTumorProfiles *profiles, uint64_t seed, OwJob *job, GError **error)
{
    size_t patients = profiles->group->patient_count;
    g_autofree uint32_t *all = ow_sequence(patients);
    Fits fits = {.profiles = profiles, .patients = all, .seed = seed};
    bool done = ow_parallel_for(SERIES, fit_series, &fits, "profiling tumors", job, error);
    profiles->values = g_new0(float, patients *OW_PROFILE_WIDTH);
    for (unsigned series = 0; series < SERIES; series++) {
        for (size_t i = 0; done && i < patients * OW_PROFILE_WIDTH; i++)
            profiles->values[i] += fits.sums[series][i];
        g_free(fits.sums[series]);
    }
    if (!done)
        return false;
    scale_rates(profiles, profiles->values, patients);
    scale_burdens(profiles->values, patients, SERIES);
    return true;
}

OwTumorProfiles *ow_tumor_profiles_new(const OwScene *scene, const OwGroup *group, uint64_t seed, OwJob *job,
                                       GError **error)
{
    g_autoptr(OwTumorProfiles) profiles = g_new0(OwTumorProfiles, 1);
    profiles->group = ow_group_assayed_for(group, ow_burden_kinds(group->cohort));
    if (profiles->group->patient_count < OW_LEAST_PROFILED)
        return ow_fail_null(error,
                            "too few tumors for subtypes: %s has %u, and it takes %d; choose a larger group",
                            group->name, profiles->group->patient_count, OW_LEAST_PROFILED);
    g_autoptr(OwDrivers) drivers = ow_drivers_without_network(scene, profiles->group, job, error);
    if (!drivers)
        return NULL;
    g_autoptr(OwSparse) links = ow_group_links(profiles->group, OW_ANY_KIND);
    profiles->burdens = ow_scaled_burdens(profiles->group);
    for (uint32_t patient = 0; patient < profiles->group->patient_count; patient++)
        profiles->burdens[patient] = fmax(profiles->burdens[patient], 0); /* a panel may have no genes */
    g_autoptr(OwSparse) carriers = ow_sparse_transpose(links);
    choose_genes(profiles, drivers, carriers);
    if (profiles->gene_count < 2)
        return ow_fail_null(error,
                            "no subtypes in %s: fewer than two genes are altered in %d or more patients",
                            group->name, LEAST_CARRIERS);
    double passengers[OW_PROFILE_GENES] = {0};
    expect_passengers(profiles, scene, drivers, carriers, passengers);
    observe(profiles, drivers, passengers, links);
    return fit_profiles(profiles, seed, job, error) ? g_steal_pointer(&profiles) : NULL;
}

void ow_tumor_profiles_free(OwTumorProfiles *profiles)
{
    ow_group_free(profiles->group);
    g_clear_pointer(&profiles->seen.entries, ow_sparse_unref);
    g_free(profiles->seen.log_burdens);
    g_free(profiles->burdens);
    g_free(profiles->values);
    g_free(profiles);
}
