#include "data/cohort/passengers.h"

#include <float.h>
#include <math.h>

#include "base/statistics.h"

enum { NEIGHBOURS = 20, REGION_BASES = 1000000, ROUNDS = 3, MOST_SHAPE = 30, ENOUGH_REPEATS = 100 };
/* Events that a region needs before it is believed as much as the genome. */
static const double REGION_PRIOR = 5;
/* Silent and other rates differ by a gene's codons, so no number of controls takes this variance away. */
static const double LEAST_VARIANCE = 0.02;
static const double UNKNOWN_LENGTH_SHAPE = 3;
/* A MAF has about so many rows for each coding one. */
static const float ROWS_PER_EVENT = 1.3F;
/* An outlier's rate has this shape, and a mean of OUTLIER_FACTOR times the usual, plus one mutation. */
static const double OUTLIER_ODDS = 0.003, OUTLIER_SHAPE = 0.5, OUTLIER_FACTOR = 5;

static uint32_t events_of(const OwMutations *mutations, uint32_t gene)
{
    return mutations->start[gene + 1] - mutations->start[gene];
}

/* An exome's genes, of those that the dataset names, are the ones with a length or a mutation. */
static bool is_covered(const OwPassengers *passengers, const OwPanel *panel, uint32_t gene)
{
    if (panel->has)
        return panel->has[gene];
    return passengers->genes->of[gene].origin != OW_LENGTH_UNKNOWN ||
           events_of(passengers->mutations, gene) > 0;
}

/* The patients that share a panel. */
typedef struct {
    double length, burden;
    uint32_t unnamed; /* genes */
} Assay;

static Assay *new_assay(const OwPassengers *passengers, const OwPanel *panel)
{
    Assay *assay = g_new0(Assay, 1);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++) {
        if (is_covered(passengers, panel, gene)) {
            assay->length += passengers->genes->of[gene].length;
            count++;
        }
    }
    if (!panel->has && count < OW_HUMAN_GENES)
        assay->unnamed = OW_HUMAN_GENES - count;
    assay->length += (double)assay->unnamed * OW_TYPICAL_LENGTH;
    return assay;
}

/* Spreads each patient's burden over the genes that they were assayed for, by length. Returns what falls on
 * genes that no file names. */
static double spread_burdens(OwPassengers *passengers)
{
    const OwMutations *mutations = passengers->mutations;
    g_autoptr(GHashTable) assays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) panels = g_ptr_array_new();
    for (uint32_t i = 0; i < mutations->patient_count; i++) {
        const OwSequencedPatient *patient = &mutations->patients[i];
        if (patient->burden == 0)
            continue;
        if (!g_hash_table_contains(assays, patient->panel)) {
            g_hash_table_insert(assays, (void *)patient->panel, new_assay(passengers, patient->panel));
            g_ptr_array_add(panels, (void *)patient->panel);
        }
        Assay *assay = g_hash_table_lookup(assays, patient->panel);
        assay->burden += patient->burden;
        passengers->pace[i] = (float)(patient->burden / assay->length);
    }
    double unnamed = 0;
    for (unsigned i = 0; i < panels->len; i++) {
        const Assay *assay = g_hash_table_lookup(assays, panels->pdata[i]);
        double rate = assay->burden / assay->length;
        for (uint32_t gene = 0; gene < mutations->gene_count; gene++)
            if (is_covered(passengers, panels->pdata[i], gene))
                passengers->baseline[gene] += (float)(rate * passengers->genes->of[gene].length);
        unnamed += rate * assay->unnamed * OW_TYPICAL_LENGTH;
        passengers->assayed_count += assay->unnamed;
    }
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++)
        passengers->assayed_count += passengers->baseline[gene] > 0;
    return unnamed;
}

static void scale_all(float *values, uint32_t count, double factor)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] *= (float)factor;
}

static void class_paces(OwPassengers *passengers)
{
    uint32_t count = passengers->mutations->patient_count;
    double total = 0;
    for (uint32_t patient = 0; patient < count; patient++)
        total += passengers->pace[patient];
    scale_all(passengers->pace, count, 1 / total);
    for (const float *pace = passengers->pace; pace < passengers->pace + count; pace++) {
        if (*pace == 0)
            continue;
        int class = CLAMP(-ilogbf(*pace), 0, OW_PACE_CLASSES - 1);
        passengers->classes[class].patients++;
        passengers->classes[class].pace +=
            (*pace - passengers->classes[class].pace) / passengers->classes[class].patients;
    }
}

/* The part of the genes that mutations can reach. It is small for a wide panel, or for an exome cut to a list
 * of genes, that was taken for a whole exome. Chao's estimator (1984) gives the genes not yet seen. */
static double reachable_share(const OwPassengers *passengers)
{
    double with[3] = {0}; /* genes with more than two events, with one, and with two */
    for (uint32_t gene = 0; gene < passengers->mutations->gene_count; gene++) {
        uint32_t events = events_of(passengers->mutations, gene);
        if (events > 0)
            with[events > 2 ? 0 : events]++;
    }
    double reachable = with[0] + with[1] + with[2] + with[1] * with[1] / (2 * with[2] + 1);
    bool is_sure = with[0] + with[2] >= ENOUGH_REPEATS;
    return is_sure && reachable < passengers->assayed_count / 2.0 ? reachable / passengers->assayed_count : 1;
}

/* On a panel most mutations are in a few drivers, and each round takes more of them out. */
static void fit_overall_rate(OwPassengers *passengers, double unnamed)
{
    const OwMutations *mutations = passengers->mutations;
    double reachable = reachable_share(passengers);
    double factor = 1 / reachable;
    for (unsigned round = 0; round < ROUNDS; round++) {
        double seen = 0;
        double expected = unnamed;
        for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
            seen += MIN(events_of(mutations, gene), ow_most_plausible(factor * passengers->baseline[gene]));
            expected += passengers->baseline[gene];
        }
        factor = seen / expected / reachable;
    }
    scale_all(passengers->baseline, mutations->gene_count, factor);
}

typedef struct {
    float seen, expected;
} Tally;

/* A gene has a place only if it has a variant, so its expected events are those given that it has one. A long
 * gene weighs less than its events would, since its own rate is part of them. */
static Tally *tally_placed_genes(const OwPassengers *passengers)
{
    const OwCodingGenes *genes = passengers->genes;
    Tally *tallies = g_new0(Tally, genes->placed_count + 1);
    double seen = 0;
    double expected = 0;
    for (uint32_t i = 0; i < genes->placed_count; i++) {
        float baseline = passengers->baseline[genes->by_place[i]];
        if (baseline == 0)
            continue;
        seen += tallies[i].seen =
            (float)MIN(events_of(passengers->mutations, genes->by_place[i]), ow_most_plausible(baseline));
        expected += tallies[i].expected = baseline / -expm1f(-baseline * ROWS_PER_EVENT);
    }
    for (Tally *tally = tallies; tally < tallies + genes->placed_count && seen > 0; tally++) {
        tally->expected *= (float)(seen / expected);
        float weight = 1 / (1 + tally->expected / 10);
        *tally = (Tally){tally->seen * weight, tally->expected * weight};
    }
    return tallies;
}

static void follow_regions(OwPassengers *passengers)
{
    const OwCodingGenes *genes = passengers->genes;
    uint32_t count = genes->placed_count;
    g_autofree Tally *own = tally_placed_genes(passengers);
    g_autofree Tally *around = g_new0(Tally, count + 1);
    g_autofree float *fading = g_new0(float, count + 1); /* from each gene to the next */
    for (uint32_t i = 0; i + 1 < count; i++) {
        const OwCodingGene *gene = &genes->of[genes->by_place[i]];
        const OwCodingGene *next = &genes->of[genes->by_place[i + 1]];
        if (gene->chromosome == next->chromosome)
            fading[i] = expf(-(float)(next->position - gene->position) / REGION_BASES);
    }
    for (uint32_t i = 0; i < count; i++) {
        float nearness = fading[i];
        for (uint32_t other = i + 1; other <= i + NEIGHBOURS && nearness > 1e-6; other++) {
            around[i].seen += nearness * own[other].seen;
            around[i].expected += nearness * own[other].expected;
            around[other].seen += nearness * own[i].seen;
            around[other].expected += nearness * own[i].expected;
            nearness *= fading[other];
        }
        uint32_t gene = genes->by_place[i];
        passengers->region[gene] =
            (float)((around[i].seen + REGION_PRIOR) / (around[i].expected + REGION_PRIOR));
        passengers->baseline[gene] *= passengers->region[gene];
    }
}

/* By the method of moments, on the genes whose counts passengers could give. */
static double fit_shape(const OwPassengers *passengers)
{
    double excess = 0;
    double scale = 0;
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++) {
        double expected = passengers->baseline[gene];
        double events = events_of(passengers->mutations, gene);
        if (events > ow_most_plausible(expected) + 2 ||
            passengers->genes->of[gene].origin == OW_LENGTH_UNKNOWN)
            continue;
        double weight = 1 / ((1 + expected / 5) * (1 + expected / 5));
        excess += weight * ((events - expected) * (events - expected) - events);
        scale += weight * expected * expected;
    }
    return excess > scale / MOST_SHAPE ? MAX(1, scale / excess) : MOST_SHAPE;
}

static void count_in_heavy_tumors(OwPassengers *passengers)
{
    const OwMutations *mutations = passengers->mutations;
    float least = OW_HEAVY_BURDEN * passengers->usual_pace;
    double heavy = 0;
    for (uint32_t patient = 0; patient < mutations->patient_count; patient++) {
        if (passengers->pace[patient] >= least) {
            passengers->per_passenger += passengers->pace[patient];
            heavy++;
        }
    }
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
        uint32_t controls = 0;
        for (uint32_t i = mutations->start[gene]; i < mutations->start[gene + 1]; i++)
            controls += passengers->pace[ow_mutation_patient(mutations, i)] >= least;
        if (controls == 0)
            continue;
        /* A tumor gives a gene at most two events, or one bare pair, however many mutations it has there. */
        double each = passengers->baseline[gene] * passengers->per_passenger / heavy;
        double counted = mutations->details ? -2 * expm1(-each) - each * exp(-each) : -expm1(-each);
        passengers->controls[gene] = (float)(controls * each / counted);
    }
}

static void count_controls(OwPassengers *passengers)
{
    const OwMutations *mutations = passengers->mutations;
    double events = mutations->start[mutations->gene_count];
    double silent = mutations->by_class[OW_SILENT];
    /* Files that were cleared of silent rows often keep a few, from known genes or splice regions. */
    passengers->silent_controls = silent > events / 10 && silent < events;
    scale_all(passengers->baseline, mutations->gene_count, 1 - silent / events);
    if (!passengers->silent_controls) {
        count_in_heavy_tumors(passengers);
        return;
    }
    passengers->per_passenger = silent / (events - silent);
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++)
        passengers->controls[gene] = (float)mutations->silent[gene];
}

OwPassengers *ow_passengers_new(const OwScene *scene, const OwGroup *group)
{
    uint32_t genes = group->cohort->gene_count;
    OwPassengers *passengers = g_new(OwPassengers, 1);
    OwMutations *mutations = ow_mutations_new(scene, group);
    *passengers = (OwPassengers){.genes = ow_coding_genes_of(scene),
                                 .mutations = mutations,
                                 .baseline = g_new0(float, genes + 1),
                                 .region = g_new(float, genes + 1),
                                 .controls = g_new0(float, genes + 1),
                                 .pace = g_new0(float, group->patient_count + 1),
                                 .shape = MOST_SHAPE};
    for (uint32_t gene = 0; gene < genes; gene++)
        passengers->region[gene] = 1;
    if (passengers->mutations->start[genes] == 0)
        return passengers;
    double unnamed = spread_burdens(passengers);
    class_paces(passengers);
    passengers->usual_pace = ow_median_of_positive(passengers->pace, group->patient_count);
    fit_overall_rate(passengers, unnamed);
    follow_regions(passengers);
    passengers->shape = fit_shape(passengers);
    count_controls(passengers);
    return passengers;
}

void ow_passengers_free(OwPassengers *passengers)
{
    ow_coding_genes_unref(passengers->genes);
    ow_mutations_free(passengers->mutations);
    g_free(passengers->baseline);
    g_free(passengers->region);
    g_free(passengers->controls);
    g_free(passengers->pace);
    g_free(passengers);
}

size_t ow_passengers_bytes(const OwPassengers *passengers)
{
    return ow_mutations_bytes(passengers->mutations) + 3 * sizeof(float) * passengers->genes->count;
}

typedef struct {
    double shape, rate;
} Gamma;

static OwCount given_controls(double baseline, Gamma factor, double controls, double per_passenger)
{
    double shape = factor.shape + controls;
    return (OwCount){baseline * shape / (factor.rate + baseline * per_passenger),
                     1 / (1 / shape + LEAST_VARIANCE)};
}

static Gamma ordinary_factor(const OwPassengers *passengers, uint32_t gene)
{
    if (passengers->genes->of[gene].origin == OW_LENGTH_UNKNOWN)
        return (Gamma){UNKNOWN_LENGTH_SHAPE, UNKNOWN_LENGTH_SHAPE};
    return (Gamma){passengers->shape, passengers->shape};
}

static Gamma outlier_factor(const OwPassengers *passengers, uint32_t gene)
{
    return (Gamma){OUTLIER_SHAPE,
                   OUTLIER_SHAPE / (OUTLIER_FACTOR + 1 / fmaxf(passengers->baseline[gene], FLT_MIN))};
}

OwCount ow_ordinary_passengers(const OwPassengers *passengers, uint32_t gene)
{
    return given_controls(passengers->baseline[gene], ordinary_factor(passengers, gene),
                          passengers->controls[gene], passengers->per_passenger);
}

/* A driver's own mutations in the heaviest tumors would make it look like an outlier, so only silent controls
 * count here. */
OwCount ow_outlier_passengers(const OwPassengers *passengers, uint32_t gene)
{
    if (!passengers->silent_controls)
        return given_controls(passengers->baseline[gene], outlier_factor(passengers, gene), 0, 0);
    return given_controls(passengers->baseline[gene], outlier_factor(passengers, gene),
                          passengers->controls[gene], passengers->per_passenger);
}

/* Up to a term that is the same for every factor. */
static double log_likelihood(Gamma factor, double seen, double expected)
{
    int sign = 0;
    return lgamma_r(factor.shape + seen, &sign) - lgamma_r(factor.shape, &sign) +
           factor.shape * log(factor.rate) - (factor.shape + seen) * log(factor.rate + expected);
}

static double outlier_odds(const OwPassengers *passengers, uint32_t gene)
{
    /* Bare pairs are only ranked, and allowing for outliers would flatten the top of their order. */
    if (!passengers->mutations->details)
        return OUTLIER_ODDS / 300;
    OwLengthOrigin origin = passengers->genes->of[gene].origin;
    /* The genes that a table of lengths lacks are mostly immunoglobulins, repeats and wrong models. */
    if (origin != OW_LENGTH_LOADED && passengers->genes->loaded_count > passengers->assayed_count / 2)
        return 10 * OUTLIER_ODDS;
    /* Controls from heavy tumors put much of an outlier's excess into its ordinary rate already. */
    if (!passengers->silent_controls && origin != OW_LENGTH_UNKNOWN)
        return OUTLIER_ODDS / 6;
    return origin == OW_LENGTH_LOADED ? OUTLIER_ODDS : 2 * OUTLIER_ODDS;
}

double ow_outlier_chance(const OwPassengers *passengers, uint32_t gene)
{
    double odds = outlier_odds(passengers, gene);
    if (passengers->silent_controls) {
        double seen = passengers->controls[gene];
        double expected = passengers->baseline[gene] * passengers->per_passenger;
        double log_ratio = log_likelihood(outlier_factor(passengers, gene), seen, expected) -
                           log_likelihood(ordinary_factor(passengers, gene), seen, expected);
        odds *= exp(fmin(log_ratio, 30));
    }
    return odds / (1 + odds);
}

double ow_passenger_carriers(const OwPassengers *passengers, double mean, double assayed)
{
    float carriers[OW_PACE_CLASSES];
    float scale = assayed > 0 ? (float)(mean / assayed) : 0;
    for (unsigned i = 0; i < OW_PACE_CLASSES; i++) {
        /* Three terms of exp(x) - 1 give 1 - exp(-x) within 3%, and the loop becomes a few vector
         * instructions. */
        float x = scale * passengers->classes[i].pace;
        float odds = x * (1 + x / 2 * (1 + x / 3));
        carriers[i] = passengers->classes[i].patients * odds / (1 + odds);
    }
    double total = 0;
    for (unsigned i = 0; i < OW_PACE_CLASSES; i++)
        total += carriers[i];
    return assayed * total;
}
