#include "analysis/drivers/passengers.h"

#include <math.h>

#include "analysis/cohort/confounders.h"
#include "base/order.h"
#include "base/statistics.h"
#include "base/text.h"

/* A mutation weighs (median mutation rate / its tumor's rate) to this power, and at most 1: a hypermutated
 * tumor has many more passengers than another, but hardly more drivers. */
static const double RATE_POWER = 0.5;
/* Added to each tumor's frameshifts before they are held against the median, which is often 0. */
static const double SPARE_FRAMESHIFTS = 2;
/* Of the factor by which a gene's rate differs from its length's. It varies by 45%, as silent rates do. */
static const double SHAPE = 5;
/* Silent and other rates differ by a gene's codons, so no number of silent mutations takes this away. */
static const double LEAST_VARIANCE = 0.04;
/* The share of genes that are outliers, and the shape of their factor. */
static const double OUTLIERS = 0.001;
static const double OUTLIER_SHAPE = 0.5;
/* With no silent mutations to show which genes they are, so many are given that shape. */
static const double UNSEEN_OUTLIERS = 0.02;
/* Files that were cleared of silent rows often keep a few. A whole one has a share of about a quarter. */
static const double LEAST_SILENT_SHARE = 0.1;
/* Standard deviations above their mean at which counts are cut when a rate is fitted. */
static const double TRIM = 3;
/* Passengers hit the most mutable codons, such as those with a CpG, so many times as often as the average. */
static const double MUTABLE_CODON = 20;
/* Exomes are taken to be cut to a list of genes if their mutations fall in clearly fewer genes than they
 * would in this share of an exome, or if their tumors have no more than so many on average. */
static const double LEAST_EXOME_SHARE = 0.5;
static const double LEAST_EXOME_EVENTS = 3;
enum { LONGEST_PROTEIN = 100000 };
/* Tumors with so many times the median number of mutated genes show where passengers fall. Drivers blur that
 * least in the most mutated, so those that hold this share of all links are enough. */
static const double HEAVILY_MUTATED = 3;
static const double HEAVY_SHARE = 0.2;

typedef struct {
    uint32_t highest; /* of the residues that variants name */
    uint64_t named;   /* a bit for each, modulo 64: enough to tell a few from many */
} Residues;

static void read_residues(const OwScene *scene, Residues *residues)
{
    const OwCohort *cohort = scene->data->cohort;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
            const OwAlteration *alteration = &cohort->alterations[i];
            const OwVariant *variant = ow_variant_of(cohort, alteration);
            if (variant->residue > 0 && variant->residue <= LONGEST_PROTEIN &&
                variant->class != OW_NONCODING && variant->class <= OW_FRAMESHIFT &&
                !ow_scene_hides(scene, sample, alteration)) {
                Residues *own = &residues[alteration->gene];
                own->highest = MAX(own->highest, variant->residue);
                own->named |= UINT64_C(1) << variant->residue % 64;
            }
        }
    }
}

/* The protein goes on past the highest residue by about the mean gap between those that are named. */
static void settle_length(OwCodingGene *gene, const char *text, const Residues *residues)
{
    double loaded = 0;
    if (!text || !ow_parse_number(text, &loaded) || loaded < 1)
        loaded = 0;
    if (loaded > 0 && residues->highest <= loaded) {
        gene->length = (float)MIN(loaded, LONGEST_PROTEIN);
        gene->origin = OW_LENGTH_LOADED;
    } else if (residues->highest > 0) { /* another isoform, or the length on file is wrong */
        float gaps = (float)__builtin_popcountll(residues->named);
        gene->length = (float)residues->highest + (float)MAX(residues->highest, OW_TYPICAL_LENGTH) / gaps;
        gene->origin = OW_LENGTH_FROM_RESIDUES;
    } else {
        gene->length = OW_TYPICAL_LENGTH;
    }
}

/* Nearly all the mutations of the most mutated exomes are passengers, so their number in a gene tells its
 * length where nothing else does. */
static void guess_lengths(const OwScene *scene, OwCodingGene *genes)
{
    const OwCohort *cohort = scene->data->cohort;
    g_autoptr(OwGroup) everyone = ow_group_everyone(cohort);
    g_autoptr(OwSparse) links = ow_visible_links(scene, everyone, OW_MUTATION);
    g_autofree float *mutated = g_new0(float, links->rows + 1);
    for (uint32_t patient = 0; patient < links->rows; patient++) {
        const OwPanel *panel = ow_group_panel(everyone, patient, OW_MUTATION);
        if (panel && !panel->has)
            mutated[patient] = (float)ow_sparse_degree(links, patient);
    }
    double least = HEAVILY_MUTATED * ow_median_of_positive(mutated, links->rows);
    g_autofree uint32_t *order = ow_sequence(links->rows);
    ow_order_best(mutated, order, links->rows, links->rows);
    g_autofree uint32_t *hits = g_new0(uint32_t, cohort->gene_count + 1);
    double all_hits = 0;
    double patients = 1;
    for (uint32_t i = 0; i < links->rows && mutated[order[i]] > least; i++) {
        uint32_t patient = order[i];
        if (all_hits > HEAVY_SHARE * ow_sparse_entries(links) && mutated[patient] < mutated[order[i - 1]])
            break;
        patients++;
        all_hits += mutated[patient];
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            hits[links->column[entry]]++;
    }
    double typical = all_hits / OW_HUMAN_GENES;
    double spare = typical / 2 + 1; /* a gene that few of them hit by chance must not seem short */
    for (uint32_t gene = 0; gene < cohort->gene_count; gene++) {
        double mutations = -log1p(-(hits[gene] / patients)) * patients;
        if (genes[gene].origin == OW_LENGTH_UNKNOWN)
            genes[gene].length *= (float)((mutations + spare) / (typical + spare));
    }
}

/* Where no table gives a protein's length, the whole cohort's variants do. */
static OwCodingGene *coding_genes_of(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("coding genes");
    OwCodingGene *genes = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (genes)
        return genes;
    uint32_t count = scene->data->cohort->gene_count;
    size_t bytes = (count + 1) * sizeof *genes;
    genes = ow_refcounted_new(bytes, NULL);
    g_autofree Residues *residues = g_new0(Residues, count + 1);
    read_residues(scene, residues);
    const char *const *lengths = ow_dataset_attribute(scene->data, OW_GENE, "length");
    for (uint32_t gene = 0; gene < count; gene++)
        settle_length(&genes[gene], lengths ? lengths[gene] : NULL, &residues[gene]);
    guess_lengths(scene, genes);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, genes, bytes);
    return genes;
}

/* The patients that share a panel. */
typedef struct {
    const OwPanel *panel;
    double length;                                 /* of its genes together */
    double plain[OW_EFFECTS], weighed[OW_EFFECTS]; /* their mutations */
} Assay;

typedef struct {
    OwPassengers *passengers;
    GPtrArray *assays;
    Assay **assay_of; /* per patient */
} Fit;

static bool covers(const OwPassengers *passengers, const OwPanel *panel, uint32_t gene)
{
    if (panel->has)
        return panel->has[gene];
    return ow_mutation_count(passengers->mutations, gene) > 0 ||
           (passengers->has_exome && passengers->coding[gene].origin != OW_LENGTH_UNKNOWN);
}

/* An exome's genes are not all nodes, and which are depends on the networks, so its length is a given. */
static Assay *new_assay(const OwPassengers *passengers, const OwPanel *panel)
{
    Assay assay = {.panel = panel};
    for (uint32_t gene = 0; gene < passengers->mutations->gene_count; gene++)
        if (panel->has ? panel->has[gene] : ow_mutation_count(passengers->mutations, gene) > 0)
            assay.length += passengers->coding[gene].length;
    if (!panel->has && passengers->has_exome)
        assay.length = fmax(assay.length, OW_HUMAN_GENES * OW_TYPICAL_LENGTH);
    return g_memdup2(&assay, sizeof assay);
}

/* A wide panel, or one with few variants, passes for an exome when it is loaded. Its genes would then all
 * seem to mutate far too often. */
static bool has_whole_exomes(const OwMutations *mutations)
{
    double events = 0;
    double patients = 0;
    for (uint32_t patient = 0; patient < mutations->patient_count; patient++) {
        const OwSequencedPatient *each = &mutations->patients[patient];
        if (each->events > 0 && !each->panel->has) {
            events += each->events;
            patients++;
        }
    }
    double hits = 0; /* a driver's many count as few */
    double genes = 0;
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
        uint32_t count = 0;
        OwMutationList list = ow_mutations_of(mutations, gene);
        for (const OwMutation *each = list.first; each < list.end && count <= OW_MOST_REPEATS; each++)
            count += !mutations->patients[each->patient].panel->has;
        hits += count;
        genes += count > 0;
    }
    /* The genes that so many hits reach, if their lengths are exponential. */
    double due_genes = hits / (1 + hits / (LEAST_EXOME_SHARE * OW_HUMAN_GENES));
    return events > LEAST_EXOME_EVENTS * patients && genes + TRIM * sqrt(hits) > due_genes;
}

static void find_assays(Fit *fit)
{
    const OwMutations *mutations = fit->passengers->mutations;
    g_autoptr(GHashTable) of_panel = g_hash_table_new(NULL, NULL);
    for (uint32_t patient = 0; patient < mutations->patient_count; patient++) {
        const OwPanel *panel = mutations->patients[patient].panel;
        if (mutations->patients[patient].events == 0)
            continue;
        Assay *assay = g_hash_table_lookup(of_panel, panel);
        if (!assay) {
            assay = new_assay(fit->passengers, panel);
            g_hash_table_insert(of_panel, (void *)panel, assay);
            g_ptr_array_add(fit->assays, assay);
        }
        fit->assay_of[patient] = assay;
    }
}

/* A tumor with unstable microsatellites has many frameshifts that recur and mean nothing, so these weigh less
 * still. */
static void weigh_patients(const Fit *fit)
{
    const OwMutations *mutations = fit->passengers->mutations;
    uint32_t count = mutations->patient_count;
    g_autofree float *rates = g_new0(float, count + 1);
    g_autofree float *frameshifts = g_new0(float, count + 1);
    double total = 0;
    for (uint32_t patient = 0; patient < count; patient++) {
        if (mutations->patients[patient].events == 0)
            continue;
        total += rates[patient] =
            (float)(mutations->patients[patient].events / fit->assay_of[patient]->length);
        frameshifts[patient] = (float)(mutations->patients[patient].frameshifts + SPARE_FRAMESHIFTS);
    }
    float usual_rate = ow_median_of_positive(rates, count);
    float usual_frameshifts = ow_median_of_positive(frameshifts, count);
    for (uint32_t patient = 0; patient < count; patient++) {
        if (rates[patient] == 0)
            continue;
        float weight = powf(fminf(usual_rate / rates[patient], 1), (float)RATE_POWER);
        float stability = fminf(usual_frameshifts / frameshifts[patient], 1);
        fit->passengers->patients[patient] =
            (OwPatientRate){(float)(rates[patient] / total), weight, weight * stability};
    }
}

static void class_rates(OwPassengers *passengers)
{
    double sums[OW_RATE_CLASSES] = {0};
    for (uint32_t patient = 0; patient < passengers->mutations->patient_count; patient++) {
        float share = passengers->patients[patient].share;
        if (share == 0)
            continue;
        int class = CLAMP(-ilogbf(share), 0, OW_RATE_CLASSES - 1);
        passengers->classes[class].patients++;
        sums[class] += share;
        passengers->classes[class].share = (float)(sums[class] / passengers->classes[class].patients);
    }
}

/* Spreads each assay's mutations over its genes, by length. */
static void spread_mutations(const Fit *fit)
{
    OwPassengers *passengers = fit->passengers;
    const OwMutations *mutations = passengers->mutations;
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
        OwMutationList list = ow_mutations_of(mutations, gene);
        for (const OwMutation *each = list.first; each < list.end; each++) {
            passengers->genes[gene].seen.plain[each->effect]++;
            fit->assay_of[each->patient]->plain[each->effect]++;
            fit->assay_of[each->patient]->weighed[each->effect] += ow_mutation_weight(passengers, each);
        }
    }
    for (unsigned i = 0; i < fit->assays->len; i++) {
        const Assay *assay = fit->assays->pdata[i];
        for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
            if (!covers(passengers, assay->panel, gene))
                continue;
            double part = passengers->coding[gene].length / assay->length;
            for (OwEffect effect = 0; effect < OW_EFFECTS; effect++) {
                passengers->genes[gene].due.plain[effect] += (float)(part * assay->plain[effect]);
                passengers->genes[gene].due.weighed[effect] += (float)(part * assay->weighed[effect]);
            }
        }
    }
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++)
        passengers->assayed_count += ow_gene_was_assayed(passengers, gene);
    if (passengers->has_exome)
        passengers->assayed_count = OW_HUMAN_GENES;
}

double ow_most_plausible(double due)
{
    return due + TRIM * sqrt(due + due * due / SHAPE) + 1;
}

static float *sums_of(OwTotals *totals, bool weighed)
{
    return weighed ? totals->weighed : totals->plain;
}

/* Takes the drivers' mutations out of what is due. On a panel they are most, so this goes on until it
 * settles. */
static void trim_rate(const Fit *fit, OwEffect effect, bool weighed)
{
    OwGeneRate *first = fit->passengers->genes;
    OwGeneRate *end = first + fit->passengers->mutations->gene_count;
    double all = 0;
    for (unsigned i = 0; i < fit->assays->len; i++) {
        const Assay *assay = fit->assays->pdata[i];
        all += weighed ? assay->weighed[effect] : assay->plain[effect];
    }
    double scale = 1;
    for (double before = 2; all > 0 && scale < 0.99 * before;) {
        double plausible = 0;
        for (OwGeneRate *gene = first; gene < end; gene++) {
            double seen = sums_of(&gene->seen, weighed)[effect];
            plausible +=
                seen > 1 ? fmin(seen, ow_most_plausible(scale * sums_of(&gene->due, weighed)[effect])) : seen;
        }
        before = scale;
        scale = plausible / all;
    }
    for (OwGeneRate *gene = first; gene < end; gene++)
        sums_of(&gene->due, weighed)[effect] *= (float)scale;
}

double ow_repeat_unit(const OwPassengers *passengers, uint32_t gene)
{
    return 1 +
           MUTABLE_CODON * ow_changing(passengers->genes[gene].due.plain) / passengers->coding[gene].length;
}

/* Hotspots have a test of their own, and must not pass for a high rate. Silent mutations all weigh 1: they
 * are passengers in any tumor. */
OwTotals ow_totals_of(const OwPassengers *passengers, uint32_t gene, OwMutationList list)
{
    OwTotals totals = {0};
    float most = (float)(OW_MOST_REPEATS * ow_repeat_unit(passengers, gene));
    while (list.first < list.end) {
        OwMutationList locus = ow_take_locus(&list);
        float sum = 0;
        float heaviest = 0;
        for (const OwMutation *each = locus.first; each < locus.end; each++) {
            float weight = each->effect == OW_KEEPS ? 1 : ow_mutation_weight(passengers, each);
            sum += weight;
            heaviest = MAX(heaviest, weight);
        }
        totals.plain[locus.first->effect] += (float)(locus.end - locus.first);
        totals.weighed[locus.first->effect] += locus.first->locus == 0 ? sum : MIN(sum, most * heaviest);
    }
    return totals;
}

static void fit_rates(const Fit *fit)
{
    OwPassengers *passengers = fit->passengers;
    for (OwEffect effect = 0; effect < OW_EFFECTS; effect++)
        trim_rate(fit, effect, false);
    double silent = 0;
    for (uint32_t gene = 0; gene < passengers->mutations->gene_count; gene++) {
        passengers->genes[gene].seen =
            ow_totals_of(passengers, gene, ow_mutations_of(passengers->mutations, gene));
        silent += passengers->genes[gene].seen.plain[OW_KEEPS];
    }
    for (OwEffect effect = 0; effect < OW_EFFECTS; effect++)
        trim_rate(fit, effect, true);
    passengers->mean_changes = (passengers->mutations->count - silent) / passengers->mutations->patient_count;
    passengers->has_silent = silent > LEAST_SILENT_SHARE * passengers->mutations->count;
}

OwPassengers *ow_passengers_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    OwMutations *mutations = ow_mutations_new(scene, group, job, error);
    if (!mutations)
        return NULL;
    OwPassengers *passengers = g_new(OwPassengers, 1);
    *passengers = (OwPassengers){.mutations = mutations,
                                 .coding = coding_genes_of(scene),
                                 .genes = g_new0(OwGeneRate, mutations->gene_count + 1),
                                 .patients = g_new0(OwPatientRate, mutations->patient_count + 1)};
    if (mutations->count == 0)
        return passengers;
    g_autoptr(GPtrArray) assays = g_ptr_array_new_with_free_func(g_free);
    g_autofree Assay **assay_of = g_new0(Assay *, mutations->patient_count);
    Fit fit = {.passengers = passengers, .assays = assays, .assay_of = assay_of};
    passengers->has_exome = has_whole_exomes(mutations);
    find_assays(&fit);
    weigh_patients(&fit);
    class_rates(passengers);
    spread_mutations(&fit);
    fit_rates(&fit);
    return passengers;
}

void ow_passengers_free(OwPassengers *passengers)
{
    ow_mutations_free(passengers->mutations);
    ow_unref(passengers->coding);
    g_free(passengers->genes);
    g_free(passengers->patients);
    g_free(passengers);
}

static OwFactor gamma_factor(double shape, double rate)
{
    return (OwFactor){shape / rate, 1 / (1 / shape + LEAST_VARIANCE)};
}

/* Silent mutations update an ordinary gene's rate, and alone set an outlier's, as in plain dN/dS. */
OwGeneFactor ow_gene_factor(const OwPassengers *passengers, uint32_t gene)
{
    double seen = passengers->genes[gene].seen.weighed[OW_KEEPS];
    double due = passengers->genes[gene].due.weighed[OW_KEEPS];
    if (!passengers->has_silent || due == 0)
        return (OwGeneFactor){{1, SHAPE}, {1, OUTLIER_SHAPE}, UNSEEN_OUTLIERS};
    double if_ordinary = exp(ow_negative_binomial_log_p(seen, due, SHAPE));
    return (OwGeneFactor){gamma_factor(SHAPE + seen, SHAPE + due), gamma_factor(OUTLIER_SHAPE + seen, due),
                          OUTLIERS / (OUTLIERS + if_ordinary)};
}

double ow_expected_passengers(const OwPassengers *passengers, uint32_t gene, OwEffect effect)
{
    const OwGeneRate *rate = &passengers->genes[gene];
    double factor = (SHAPE + rate->seen.weighed[OW_KEEPS]) / (SHAPE + rate->due.weighed[OW_KEEPS]);
    return rate->due.plain[effect] * (passengers->has_silent ? factor : 1);
}

double ow_passenger_carriers(const OwPassengers *passengers, double mean, double assayed)
{
    if (mean == 0)
        return 0; /* as for most genes beside a panel */
    float carriers[OW_RATE_CLASSES];
    float scale = assayed > 0 ? (float)(mean / assayed) : 0;
    for (unsigned i = 0; i < OW_RATE_CLASSES; i++) {
        /* Three terms of exp(x) - 1 give 1 - exp(-x) within 3%, and the loop becomes a few vector
         * instructions. */
        float x = scale * passengers->classes[i].share;
        float odds = x * (1 + x / 2 * (1 + x / 3));
        carriers[i] = passengers->classes[i].patients * odds / (1 + odds);
    }
    double total = 0;
    for (unsigned i = 0; i < OW_RATE_CLASSES; i++)
        total += carriers[i];
    return assayed * total;
}
