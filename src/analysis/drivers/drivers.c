#include "analysis/drivers/drivers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/drivers/recurrence.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "data/builtin/parts.h"

/* With fewer, no rate of passengers can be told from the mutations at hand. */
enum { LEAST_TESTED_PATIENTS = 5 };
/* A suppressor has this part of its carriers truncated beyond chance. TP53 has little more. */
static const double TRUNCATED_SHARE = 0.125;
/* Truncations past this part of a protein only clip its end, as those that keep NOTCH1 from being degraded.
 */
static const double CLIPPED_FROM = 0.75;
/* Where there is no test, this chance stands for a call, as it allows for the same share of errors. */
static const double SURE_CHANCE = 1 - OW_DRIVER_Q;

static void count_patient(OwDriverGene *gene, unsigned classes)
{
    const unsigned truncating = 1U << OW_NONSENSE | 1U << OW_SPLICE | 1U << OW_FRAMESHIFT;
    const unsigned mutations = (1U << (OW_FRAMESHIFT + 1)) - 1;
    gene->patients++;
    gene->mutated += (classes & mutations) != 0;
    if (classes == 1U << OW_UNCLASSIFIED)
        return;
    gene->missense += classes >> OW_MISSENSE & 1;
    gene->in_frame += classes >> OW_IN_FRAME & 1;
    gene->truncating += (classes & truncating) != 0;
    gene->spliced += classes >> OW_SPLICE & 1;
    gene->amplified += classes >> OW_AMPLIFICATION & 1;
    gene->deleted += classes >> OW_DELETION & 1;
    gene->fused += classes >> OW_REARRANGEMENT & 1;
}

static void count_patients(OwDrivers *drivers, const OwScene *scene, const OwGroup *group)
{
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_visible_alterations(scene, group, patient, alterations);
        const OwAlteration *all = (const OwAlteration *)alterations->data;
        unsigned classes = 0;
        bool silent = false;
        for (unsigned i = 0; i < alterations->len; i++) {
            const OwVariant *variant = ow_variant_of(group->cohort, &all[i]);
            classes |= (unsigned)variant->counts << variant->class;
            silent |= variant->class == OW_SILENT;
            if (i + 1 < alterations->len && all[i + 1].gene == all[i].gene)
                continue;
            if (classes)
                count_patient(&drivers->genes[all[i].gene], classes);
            if (silent)
                drivers->genes[all[i].gene].silent++;
            classes = 0;
            silent = false;
        }
    }
}

static const char *why_untested(const OwMutations *mutations)
{
    uint32_t patients = 0;
    for (uint32_t patient = 0; patient < mutations->patient_count; patient++)
        patients += mutations->patients[patient].events > 0;
    if (mutations->count == 0)
        return "p and q are empty: only coding mutations are tested, and these tumors have none";
    if (mutations->unclassified > mutations->count / 2)
        return "p and q are empty: without the classes of mutations, a driver cannot be told from a gene "
               "that mutates often; load a MAF";
    if (patients < LEAST_TESTED_PATIENTS)
        return "p and q are empty: a test takes at least 5 patients with mutations";
    return NULL;
}

/* Among the mutations that leave a whole protein. */
static void find_hotspot(OwDriverGene *gene, OwMutationList list)
{
    while (list.first < list.end && list.first->locus < OW_GENOMIC_LOCI) {
        OwMutationList locus = ow_take_locus(&list);
        if (locus.first->locus == 0 || locus.first->effect != OW_ALTERS)
            continue;
        uint32_t patients = 1;
        for (const OwMutation *each = locus.first + 1; each < locus.end; each++)
            patients += each->patient != each[-1].patient;
        if (patients > MAX(1, gene->hotspot_patients)) {
            gene->hotspot = locus.first->locus;
            gene->hotspot_patients = patients;
            gene->hotspot_amino_acid = ow_mutation_amino_acid(locus.first);
        }
    }
}

/* Where germline variants have leaked in, no hotspot proves much by itself. But none of them is a known
 * driver's known hotspot or truncation, and so the prior can clear these. */
static void test_gene(size_t node, G_GNUC_UNUSED unsigned worker, void *context)
{
    OwDrivers *drivers = context;
    OwDriverGene *gene = &drivers->genes[node];
    OwMutationList list = ow_mutations_of(drivers->passengers->mutations, node);
    find_hotspot(gene, list);
    gene->selection = ow_selection_of(drivers->passengers, &drivers->repeats, node, list);
    OwRepeatRates clean = drivers->repeats;
    clean.most = 0;
    bool is_cleared = drivers->repeats.most > 0 && drivers->prior.of[node].types > 0 &&
                      (2 * gene->truncating > gene->mutated ||
                       ow_sparse_find(drivers->prior.hotspots, node, gene->hotspot) != OW_NONE);
    gene->log_p_with_prior =
        is_cleared ? ow_selection_of(drivers->passengers, &clean, node, list).all : gene->selection.all;
}

/* log10(1 + weight / p), without leaving the range of a double. */
static float score_of(double log_p, double weight)
{
    double surprise = log(weight) - log_p;
    return (float)((fmax(surprise, 0) + log1p(exp(-fabs(surprise)))) / M_LN10);
}

/* Benjamini and Hochberg's, of p / weight, over all the genes that were assayed. Free with g_free. */
static double *find_q(const OwDrivers *drivers, bool with_prior)
{
    double *q = g_new(double, drivers->gene_count + 1);
    g_autofree double *p = g_new(double, drivers->gene_count + 1);
    g_autofree float *surprise = g_new(float, drivers->gene_count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, drivers->gene_count + 1);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++) {
        q[gene] = p[gene] = drivers->genes[gene].p;
        if (isnan(p[gene]) || drivers->genes[gene].log_p_with_prior == 0)
            continue;
        if (with_prior) {
            p[gene] = fmax(exp(drivers->genes[gene].log_p_with_prior), OW_LEAST_P);
            q[gene] = p[gene] / drivers->prior.of[gene].weight;
        }
        surprise[gene] = (float)-log(q[gene]);
        order[count++] = gene;
    }
    ow_order_best(surprise, order, count, count);
    double least = 1;
    for (uint32_t rank = count; rank > 0; rank--) {
        uint32_t gene = order[rank - 1];
        least = fmin(least, q[gene] * drivers->passengers->assayed_count / rank);
        q[gene] = fmax(least, p[gene]); /* no weight makes a call out of nothing */
    }
    return q;
}

static void weigh_hypotheses(OwDrivers *drivers)
{
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        double weight = drivers->prior.of[i].weight;
        bool is_tested = !drivers->untested && ow_gene_was_assayed(drivers->passengers, i);
        gene->p = is_tested ? fmax(exp(gene->selection.all), OW_LEAST_P) : NAN;
        gene->chance =
            (float)ow_driver_chance(gene->log_p_with_prior, weight, drivers->passengers->assayed_count);
        gene->score = gene->mutated > 0 ? score_of(gene->log_p_with_prior, weight * gene->mutated) : 0;
    }
    g_autofree double *q = find_q(drivers, true);
    g_autofree double *q_no_prior = find_q(drivers, false);
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        drivers->genes[i].q = q[i];
        drivers->genes[i].q_no_prior = q_no_prior[i];
        drivers->called_count += q[i] < OW_DRIVER_Q;
    }
}

static bool truncations_clip_the_end(const OwPassengers *passengers, uint32_t gene)
{
    OwMutationList list = ow_mutations_of(passengers->mutations, gene);
    int late = 0;
    for (const OwMutation *each = list.first; each < list.end; each++)
        if (each->effect == OW_TRUNCATES && each->locus < OW_GENOMIC_LOCI)
            late += each->locus > CLIPPED_FROM * passengers->coding[gene].length ? 1 : -1;
    return late > 0;
}

/* The prior errs on roles, and calls KEAP1 an oncogene, so it only settles what the mutations leave open. A
 * suppressor's missense mutations cluster too, but not most of them at one residue. */
static OwDriverRole role_of(const OwDrivers *drivers, uint32_t node)
{
    const OwDriverGene *gene = &drivers->genes[node];
    OwDriverRole known = drivers->prior.of[node].role;
    if (gene->chance < 0.5 && !(gene->q < OW_DRIVER_Q))
        return OW_UNKNOWN_ROLE;
    if (gene->recurs && MAX(gene->amplified, gene->deleted) > gene->mutated)
        return gene->amplified > gene->deleted ? OW_ONCOGENE : OW_TUMOR_SUPPRESSOR;
    double passengers = ow_expected_passengers(drivers->passengers, node, OW_TRUNCATES);
    bool skips_an_exon = 2 * gene->spliced > gene->truncating; /* as activates MET */
    if (gene->truncating - passengers > fmax(1, TRUNCATED_SHARE * gene->mutated))
        return known == OW_ONCOGENE && (skips_an_exon || truncations_clip_the_end(drivers->passengers, node))
                   ? OW_ONCOGENE
                   : OW_TUMOR_SUPPRESSOR;
    bool clusters = gene->selection.hotspot < log(OW_DRIVER_Q);
    if (known == OW_TUMOR_SUPPRESSOR && 2 * gene->hotspot_patients <= MAX(gene->mutated, 2 * OW_MOST_REPEATS))
        return OW_TUMOR_SUPPRESSOR;
    if (known == OW_ONCOGENE)
        return clusters || gene->truncating == 0 ? OW_ONCOGENE : OW_UNKNOWN_ROLE;
    return clusters && gene->truncating < ow_most_plausible(passengers) ? OW_ONCOGENE : OW_UNKNOWN_ROLE;
}

static void describe_genes(OwDrivers *drivers, const OwGroup *group)
{
    const OwPassengers *passengers = drivers->passengers;
    g_autofree uint32_t *assayed = ow_group_assayed_counts(group, OW_ANY_KIND);
    g_autofree uint32_t *sequenced = ow_group_assayed_counts(group, OW_KIND(OW_MUTATION));
    double most_sequenced = 1;
    for (uint32_t i = 0; i < drivers->gene_count; i++)
        most_sequenced = MAX(most_sequenced, sequenced[i]);
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        double mean = ow_expected_passengers(passengers, i, OW_ALTERS) +
                      ow_expected_passengers(passengers, i, OW_TRUNCATES);
        double carriers = ow_passenger_carriers(passengers, mean, sequenced[i] / most_sequenced);
        gene->assayed = assayed[i];
        gene->expected = (float)MIN(assayed[i], gene->expected + carriers);
        gene->role = role_of(drivers, i);
    }
}

static void order_genes(OwDrivers *drivers)
{
    g_autofree float *keys = g_new(float, drivers->gene_count + 1);
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        if (gene->patients == 0)
            continue;
        keys[i] = gene->score = fmaxf(gene->score, FLT_MIN);
        drivers->order[drivers->altered_count++] = i;
    }
    ow_order_best(keys, drivers->order, drivers->altered_count, drivers->altered_count);
    for (uint32_t i = 0; i < drivers->gene_count; i++)
        keys[i] = drivers->genes[i].q < 1 ? (float)-log(drivers->genes[i].q) : 0;
    ow_order_best(keys, drivers->order, drivers->altered_count, drivers->altered_count);
}

static uint32_t *patients_in(const OwGroup *group)
{
    const OwCohort *cohort = group->cohort;
    uint32_t *places =
        memset(g_new(uint32_t, cohort->patient_count + 1), 0xff, cohort->patient_count * sizeof *places);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (group->patient_of[sample] != OW_NONE)
            places[cohort->patient_of[sample]] = group->patient_of[sample];
    return places;
}

static void clear_drivers(void *data)
{
    OwDrivers *drivers = data;
    ow_passengers_free(drivers->passengers);
    ow_driver_prior_clear(&drivers->prior);
    g_free(drivers->patient_in_group);
    ow_unref(drivers->samples);
    g_free(drivers->genes);
    g_free(drivers->order);
}

OwDrivers *ow_drivers_with_prior(const OwScene *scene, const OwGroup *group, const OwSource *prior,
                                 OwJob *job, GError **error)
{
    OwPassengers *passengers = ow_passengers_new(scene, group, job, error);
    if (!passengers)
        return NULL;
    uint32_t genes = group->cohort->gene_count;
    g_autoptr(OwDrivers) drivers = ow_refcounted_new(sizeof(OwDrivers), clear_drivers);
    *drivers = (OwDrivers){.genes = g_new0(OwDriverGene, genes + 1),
                           .order = g_new(uint32_t, genes + 1),
                           .gene_count = genes,
                           .patient_count = group->patient_count,
                           .untested = why_untested(passengers->mutations),
                           .passengers = passengers,
                           .repeats = ow_repeat_rates_of(passengers),
                           .prior = ow_driver_prior_of(scene->data, prior, passengers),
                           .patient_in_group = patients_in(group),
                           .samples = ow_ref(group->samples)};
    count_patients(drivers, scene, group);
    if (!ow_parallel_for(genes, test_gene, drivers, NULL, job, error))
        return NULL;
    weigh_hypotheses(drivers);
    ow_add_recurrence(drivers->genes, scene, group, score_of(log(OW_DRIVER_Q / genes), 1));
    describe_genes(drivers, group);
    order_genes(drivers);
    return g_steal_pointer(&drivers);
}

OwDrivers *ow_drivers_of(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    OwCacheKey key = ow_cache_key("drivers");
    ow_key_add_group(&key, group);
    OwDrivers *drivers = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (drivers)
        return drivers;
    drivers = ow_drivers_with_prior(scene, group, ow_dataset_part(scene->data, OW_PART_DRIVERS), job, error);
    if (!drivers)
        return NULL;
    size_t bytes = drivers->gene_count * (sizeof(OwDriverGene) + sizeof(OwGeneRate)) +
                   drivers->passengers->mutations->count * sizeof(OwMutation);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, drivers, bytes);
    return drivers;
}

bool ow_driver_stands_out(const OwDrivers *drivers, uint32_t gene)
{
    if (drivers->genes[gene].recurs)
        return true;
    return drivers->untested ? drivers->genes[gene].chance > SURE_CHANCE
                             : drivers->genes[gene].q < OW_DRIVER_Q;
}

GArray *ow_drivers_leading(const OwDrivers *drivers, uint32_t least, uint32_t most)
{
    GArray *leading = g_array_new(false, false, sizeof(uint32_t));
    g_autofree float *driven = g_new(float, drivers->gene_count + 1);
    for (const uint32_t *gene = drivers->order; gene < drivers->order + drivers->altered_count; gene++) {
        driven[*gene] = (float)(drivers->genes[*gene].patients * ow_driver_excess(&drivers->genes[*gene]));
        if (ow_driver_stands_out(drivers, *gene))
            g_array_append_val(leading, *gene);
    }
    if (leading->len > 0)
        g_array_set_size(leading, ow_order_best(driven, (uint32_t *)leading->data, leading->len, most));
    for (uint32_t i = 0; i < drivers->altered_count && leading->len < MIN(least, most); i++)
        if (!ow_driver_stands_out(drivers, drivers->order[i]))
            g_array_append_val(leading, drivers->order[i]);
    return leading;
}

double ow_driver_excess(const OwDriverGene *gene)
{
    const double least = 0.1; /* a gene can stand out by a hotspot alone */
    return fmax(least, 1 - gene->expected / (gene->patients + 1.0));
}
