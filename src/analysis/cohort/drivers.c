#include "analysis/cohort/drivers.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "analysis/drivers/evidence.h"
#include "analysis/drivers/priors.h"
#include "analysis/drivers/recurrence.h"
#include "base/memory.h"
#include "base/order.h"
#include "base/parallel.h"

enum { LEAST_TESTED_PATIENTS = 5, BYTES_PER_ALTERATION = 12 };
/* A suppressor has this part of its carriers truncated beyond chance, or half that if they are many. */
static const double TRUNCATED_SHARE = 0.25, MANY_TRUNCATED = 10;
/* What being altered along with a gene counts for, beside a sure call from its mutations. */
static const float WITHOUT_MUTATIONS = 0.1F;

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
    uint32_t events = mutations->start[mutations->gene_count];
    uint32_t patients = 0;
    for (uint32_t patient = 0; patient < mutations->patient_count; patient++)
        patients += mutations->patients[patient].burden > 0;
    if (events == 0)
        return "p and q are empty: only coding mutations are tested, and these tumors have none";
    if (mutations->by_class[OW_UNCLASSIFIED] > events / 2)
        return "p and q are empty: without the classes of mutations, a driver cannot be told from a gene "
               "that "
               "mutates often; load a MAF";
    if (patients < LEAST_TESTED_PATIENTS)
        return "p and q are empty: a test takes at least 5 patients with mutations";
    return NULL;
}

static OwDriverRole role_of(const OwDriverGene *gene, double passengers, const OwMutations *mutations,
                            bool recurs)
{
    if (gene->chance < 0.5 && !(gene->q < OW_DRIVER_Q))
        return OW_UNKNOWN_ROLE;
    if (recurs && MAX(gene->amplified, gene->deleted) > gene->mutated)
        return gene->amplified > gene->deleted ? OW_ONCOGENE : OW_TUMOR_SUPPRESSOR;
    double excess = gene->truncating - passengers * ow_truncating_share(mutations);
    double needed = TRUNCATED_SHARE * gene->mutated / (excess >= MANY_TRUNCATED ? 2 : 1);
    if (excess > 1.5 && excess >= needed)
        return OW_TUMOR_SUPPRESSOR;
    bool has_hotspot =
        gene->hotspot_patients > 2 || (gene->hotspot > 0 && 10 * gene->truncating <= gene->mutated);
    return has_hotspot ? OW_ONCOGENE : OW_UNKNOWN_ROLE;
}

static void describe_genes(OwDrivers *drivers, const OwGroup *group, const OwRecurrentGenes *recurrence)
{
    const OwDriverEvidence *evidence = drivers->evidence;
    const OwPassengers *passengers = evidence->test->passengers;
    g_autofree uint32_t *assayed = ow_group_assayed_counts(group, OW_ANY_KIND);
    g_autofree uint32_t *sequenced = ow_group_assayed_counts(group, OW_KIND(OW_MUTATION));
    double most_sequenced = 1;
    for (uint32_t i = 0; i < drivers->gene_count; i++)
        most_sequenced = MAX(most_sequenced, sequenced[i]);
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        double carriers = ow_passenger_carriers(passengers, ow_ordinary_passengers(passengers, i).mean,
                                                sequenced[i] / most_sequenced);
        gene->assayed = assayed[i];
        gene->expected = (float)MIN(assayed[i], carriers + (recurrence ? recurrence->of[i].expected : 0));
        if (passengers->mutations->details && gene->mutated > 1) {
            ow_mutations_of_gene(passengers->mutations, i, OW_NONE, mutations);
            OwHotspot hotspot = ow_top_hotspot(mutations);
            gene->hotspot = hotspot.residue;
            gene->hotspot_patients = hotspot.patients;
            gene->hotspot_amino_acid = hotspot.amino_acid;
        }
        gene->role = role_of(gene, carriers, passengers->mutations, recurrence && evidence->recurs[i]);
    }
}

static float *product_of(const float *first, const float *second, uint32_t count)
{
    float *product = g_new(float, count + 1);
    for (uint32_t i = 0; i < count; i++)
        product[i] = first[i] * second[i];
    return product;
}

/* log10(1 + weight / p), without leaving the range of a double. */
static float score_of(double log_p, double weight)
{
    double surprise = log(weight) - log_p;
    return (float)((fmax(surprise, 0) + log1p(exp(-fabs(surprise)))) / M_LN10);
}

/* Allowing for outliers gives all very frequent genes much the same p, so calls are ordered without that. */
static double log_p_if_ordinary(const OwSelectionTest *test, uint32_t gene)
{
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    ow_mutations_of_gene(test->passengers->mutations, gene, OW_NONE, mutations);
    return ow_selection_of(test, gene, mutations).if_ordinary;
}

/* `network` is optional. */
static void weigh_hypotheses(OwDrivers *drivers, const float *log_p, const OwSparse *network)
{
    OwDriverEvidence *evidence = drivers->evidence;
    const OwPassengers *passengers = evidence->test->passengers;
    uint32_t count = drivers->gene_count;
    evidence->genome_factor = ow_genome_weights(passengers);
    evidence->site_factor = ow_site_factors(passengers, evidence->genome_factor, evidence->elsewhere);
    g_autofree float *plain = product_of(evidence->genome_factor, evidence->site_factor, count);
    g_autofree double *plain_q = ow_weighted_q(passengers, log_p, plain);
    if (network)
        evidence->network_factor = ow_network_factors(passengers, plain, network, plain_q);
    g_autofree float *full = network ? product_of(plain, evidence->network_factor, count) : NULL;
    g_autofree double *full_q = network ? ow_weighted_q(passengers, log_p, full) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        gene->chance = (float)ow_driver_chance(log_p[i], plain[i], passengers->assayed_count);
        if (gene->patients > 0)
            gene->score = score_of(log_p[i], network ? full[i] : plain[i]);
        if (drivers->untested || passengers->baseline[i] == 0) {
            gene->p = gene->q = gene->q_no_network = NAN;
            continue;
        }
        gene->p = exp((double)log_p[i]);
        gene->q = gene->q_no_network = plain_q[i];
        /* Networks lack genes by accidents of naming, so that is no reason to take a call away. */
        if (network)
            gene->q = ow_sparse_degree(network, i) > 0 ? full_q[i] : fmin(full_q[i], plain_q[i]);
        if (gene->q < OW_DRIVER_Q) {
            gene->score = fmaxf(gene->score,
                                score_of(log_p_if_ordinary(evidence->test, i), network ? full[i] : plain[i]));
            drivers->called_count++;
        }
    }
}

/* Genes that recur in other ways rank as high as they can without passing for tested calls. */
static void add_recurrence(OwDrivers *drivers, const OwRecurrentGenes *recurrence)
{
    OwDriverEvidence *evidence = drivers->evidence;
    uint32_t count = drivers->gene_count;
    g_autofree float *merit = g_new(float, count + 1);
    float ceiling = score_of(log(OW_DRIVER_Q / count), 1);
    for (uint32_t i = 0; i < count; i++) {
        merit[i] = WITHOUT_MUTATIONS + drivers->genes[i].chance;
        if (drivers->genes[i].q < OW_DRIVER_Q)
            ceiling = fminf(ceiling, drivers->genes[i].score);
    }
    evidence->other_chance = ow_recurrent_genes_shares(recurrence, merit, NULL);
    for (uint32_t i = 0; i < count && evidence->network_factor; i++)
        merit[i] *= evidence->network_factor[i];
    evidence->recurs = g_new0(bool, count + 1);
    g_autofree float *shares = ow_recurrent_genes_shares(recurrence, merit, evidence->recurs);
    for (uint32_t i = 0; i < count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        const struct OwRecurrentGene *found = &recurrence->of[i];
        float score = ceiling * found->chance * found->excess * (evidence->recurs[i] ? 1 : shares[i]);
        gene->score = gene->mutated > 0 ? fmaxf(gene->score, score) : score;
        evidence->recurs[i] &= found->chance > 0.5;
        evidence->other_chance[i] *= found->chance;
        gene->chance = fmaxf(gene->chance, evidence->other_chance[i]);
    }
}

static void order_genes(OwDrivers *drivers)
{
    g_autofree float *scores = g_new(float, drivers->gene_count + 1);
    uint32_t called = 0;
    drivers->altered_count = drivers->called_count;
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        if (gene->patients == 0)
            continue;
        scores[i] = gene->score = fmaxf(gene->score, FLT_MIN);
        drivers->order[gene->q < OW_DRIVER_Q ? called++ : drivers->altered_count++] = i;
    }
    uint32_t others = drivers->altered_count - called;
    ow_order_best(scores, drivers->order, called, called);
    ow_order_best(scores, drivers->order + called, others, others);
}

/* The test errs on the safe side and gives most passengers a p of 1, so the bulk goes by rank. */
static void find_z(OwDrivers *drivers, const float *log_p)
{
    g_autofree float *surprise = g_new(float, drivers->gene_count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, drivers->gene_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < drivers->gene_count; i++) {
        OwDriverGene *gene = &drivers->genes[i];
        const float *other_chance = drivers->evidence->other_chance;
        surprise[i] = 0 - log_p[i];
        if (other_chance)
            surprise[i] = fmaxf(surprise[i], other_chance[i] * logf((float)drivers->gene_count));
        gene->z = NAN;
        if (gene->assayed > 0)
            order[count++] = i;
    }
    ow_order_best(surprise, order, count, count);
    for (uint32_t first = 0, past = 0; first < count; first = past) {
        while (past < count && surprise[order[past]] == surprise[order[first]])
            past++;
        double tail = (first + past) / 2.0 / count;
        if (!drivers->untested)
            tail = fmax(DBL_MIN, fmin(tail, exp((double)log_p[order[first]])));
        float z = (float)gsl_cdf_ugaussian_Qinv(tail);
        for (uint32_t i = first; i < past; i++)
            drivers->genes[order[i]].z = z;
    }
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

typedef struct {
    OwDrivers *drivers;
    const OwScene *scene;
    const OwGroup *group;
} Preparation;

/* Two halves that can run side by side. The second leaves the coding genes in the scene's cache by the time
 * that the first has gathered its mutations and needs them. */
static void prepare_half(size_t half, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Preparation *preparation = context;
    if (half == 0) {
        preparation->drivers->evidence->test = ow_selection_test_new(preparation->scene, preparation->group);
        return;
    }
    ow_coding_genes_unref(ow_coding_genes_of(preparation->scene));
    count_patients(preparation->drivers, preparation->scene, preparation->group);
}

static OwDrivers *find_drivers(const OwScene *scene, const OwGroup *group, const OwSparse *network,
                               OwJob *job, GError **error)
{
    const OwCohort *cohort = group->cohort;
    size_t alterations =
        (size_t)cohort->start[cohort->sample_count] * group->sample_count / MAX(1, cohort->sample_count);
    if (!ow_memory_check(alterations * BYTES_PER_ALTERATION, "the test of drivers", error))
        return NULL;
    uint32_t other_sites = 0;
    float *elsewhere = ow_drives_elsewhere(scene, group, &other_sites, job, error);
    if (!elsewhere)
        return NULL;
    OwDriverEvidence *evidence = g_new(OwDriverEvidence, 1);
    *evidence = (OwDriverEvidence){.patient_in_group = patients_in(group),
                                   .samples = ow_sparse_ref(group->samples),
                                   .other_sites = other_sites,
                                   .elsewhere = elsewhere};
    OwDrivers *drivers = g_atomic_rc_box_new(OwDrivers);
    *drivers = (OwDrivers){.genes = g_new0(OwDriverGene, cohort->gene_count + 1),
                           .order = g_new(uint32_t, cohort->gene_count + 1),
                           .gene_count = cohort->gene_count,
                           .patient_count = group->patient_count,
                           .evidence = evidence};
    ow_parallel_for(2, prepare_half, &(Preparation){drivers, scene, group}, NULL, NULL, NULL);
    drivers->untested = why_untested(evidence->test->passengers->mutations);
    g_autofree float *log_p = ow_selection_log_p(evidence->test);
    weigh_hypotheses(drivers, log_p, network);
    g_autoptr(OwRecurrentGenes) recurrence = ow_recurrent_genes_new(scene, group);
    if (recurrence)
        add_recurrence(drivers, recurrence);
    describe_genes(drivers, group, recurrence);
    order_genes(drivers);
    find_z(drivers, log_p);
    return drivers;
}

static OwDrivers *cached_drivers(const OwScene *scene, const OwGroup *group, bool uses_network, OwJob *job,
                                 GError **error)
{
    uses_network &= scene->network_count > 0;
    OwCacheKey key = ow_cache_key(uses_network ? "drivers" : "network-free drivers");
    ow_key_add_group(&key, group);
    OwDrivers *drivers = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (drivers)
        return drivers;
    drivers = find_drivers(scene, group, uses_network ? ow_scene_merged(scene) : NULL, job, error);
    if (!drivers)
        return NULL;
    size_t bytes = drivers->gene_count * (sizeof(OwDriverGene) + 6 * sizeof(float)) +
                   ow_passengers_bytes(drivers->evidence->test->passengers);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, drivers, (GDestroyNotify)ow_drivers_unref, bytes);
    return drivers;
}

OwDrivers *ow_drivers_of(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    return cached_drivers(scene, group, true, job, error);
}

OwDrivers *ow_drivers_without_network(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    return cached_drivers(scene, group, false, job, error);
}

static void clear_drivers(void *data)
{
    OwDrivers *drivers = data;
    OwDriverEvidence *evidence = drivers->evidence;
    ow_selection_test_free(evidence->test);
    g_free(evidence->patient_in_group);
    ow_sparse_unref(evidence->samples);
    g_free(evidence->genome_factor);
    g_free(evidence->site_factor);
    g_free(evidence->network_factor);
    g_free(evidence->elsewhere);
    g_free(evidence->other_chance);
    g_free(evidence->recurs);
    g_free(evidence);
    g_free(drivers->genes);
    g_free(drivers->order);
}

void ow_drivers_unref(OwDrivers *drivers)
{
    g_atomic_rc_box_release_full(drivers, clear_drivers);
}

static bool stands_out(const OwDrivers *drivers, uint32_t gene)
{
    if (drivers->evidence->recurs && drivers->evidence->recurs[gene])
        return true;
    return drivers->untested ? drivers->genes[gene].chance > 0.9 : drivers->genes[gene].q < OW_DRIVER_Q;
}

GArray *ow_drivers_leading(const OwDrivers *drivers, uint32_t least, uint32_t most)
{
    GArray *leading = g_array_new(false, false, sizeof(uint32_t));
    g_autofree float *driven = g_new(float, drivers->gene_count + 1);
    for (const uint32_t *gene = drivers->order; gene < drivers->order + drivers->altered_count; gene++) {
        driven[*gene] = (float)(drivers->genes[*gene].patients * ow_driver_excess(&drivers->genes[*gene]));
        if (stands_out(drivers, *gene))
            g_array_append_val(leading, *gene);
    }
    if (leading->len > 0)
        g_array_set_size(leading, ow_order_best(driven, (uint32_t *)leading->data, leading->len, most));
    for (uint32_t i = 0; i < drivers->altered_count && leading->len < MIN(least, most); i++)
        if (!stands_out(drivers, drivers->order[i]))
            g_array_append_val(leading, drivers->order[i]);
    return leading;
}

double ow_driver_excess(const OwDriverGene *gene)
{
    const double least = 0.1; /* a gene can stand out by a hotspot alone */
    return fmax(least, 1 - gene->expected / (gene->patients + 1.0));
}

const char *ow_driver_role_name(OwDriverRole role)
{
    static const char *const NAMES[] = {NULL, "oncogene", "tumor suppressor"};
    return NAMES[role];
}
