/* The chance that one alteration drives its tumor: the rate at which such alterations drive the other
 * patients' tumors, against the rate at which this tumor gains them as passengers. */
#include <float.h>
#include <math.h>

#include "analysis/drivers/drivers.h"

/* These two are calibrated on planted drivers. A driver is credited with so many mutations beyond those that
 * the other patients show, and with so many of its typical kind for each cancer that it is known to drive. */
static const double UNSEEN = 0.3;
static const double UNSEEN_PER_CANCER = 0.03;
/* What a change of copy number counts for if it is not the one that the gene's role calls for. */
static const double OUT_OF_ROLE = 0.1;
/* Past so many mutations a gene's test hardly changes without one patient, and repeating it for each carrier
 * would take the square of the cohort's size. */
enum { MOST_RETESTED = 100 };

typedef struct {
    const OwDrivers *drivers;
    uint32_t patient; /* in the group, or OW_NONE */
    double rate;      /* of mutation, as a multiple of the group's mean */
    /* The other patients' mutations in the gene at hand, or all of them if it has many. */
    OwMutationList others;
    bool holds_own;
    OwMutation room[MOST_RETESTED];
    double gene_chance;
} Tumor;

static void turn_to_gene(Tumor *tumor, uint32_t gene)
{
    const OwDrivers *drivers = tumor->drivers;
    OwMutationList all = tumor->others = ow_mutations_of(drivers->passengers->mutations, gene);
    double log_p = drivers->genes[gene].selection.all;
    tumor->holds_own = tumor->patient != OW_NONE;
    if (tumor->holds_own && all.end - all.first <= MOST_RETESTED) {
        OwMutation *kept = tumor->room;
        for (const OwMutation *each = all.first; each < all.end; each++)
            if (each->patient != tumor->patient)
                *kept++ = *each;
        tumor->others = (OwMutationList){tumor->room, kept};
        tumor->holds_own = false;
        log_p = ow_selection_of(drivers->passengers, &drivers->repeats, gene, tumor->others).all;
    }
    tumor->gene_chance =
        ow_driver_chance(log_p, drivers->prior.of[gene].weight, drivers->passengers->assayed_count);
}

/* The other patients' mutations of the same effect. */
typedef struct {
    double loci; /* that they fall on, hotspots aside; each of unknown place counts */
    double at_locus;
} Alike;

static Alike find_alike(OwMutationList others, OwMutation mutation, bool has_class, double unit)
{
    Alike alike = {0};
    while (others.first < others.end) {
        OwMutationList locus = ow_take_locus(&others);
        double count = (double)(locus.end - locus.first);
        if (locus.first->effect == OW_KEEPS || (has_class && locus.first->effect != mutation.effect))
            continue;
        bool is_placed = mutation.locus > 0 && locus.first->locus > 0;
        alike.loci += is_placed ? count <= OW_MOST_REPEATS * unit : count;
        if (is_placed && locus.first->locus == mutation.locus)
            alike.at_locus = count;
    }
    return alike;
}

static void judge_mutation(const Tumor *tumor, OwDriverAlteration *alteration)
{
    const OwPassengers *passengers = tumor->drivers->passengers;
    const OwDriverPrior *prior = &tumor->drivers->prior;
    uint32_t gene = alteration->gene;
    OwMutation mutation = ow_mutation_from(alteration->variant, 0);
    bool has_class = alteration->variant->class != OW_UNCLASSIFIED;
    double unit = ow_repeat_unit(passengers, gene);
    Alike alike = find_alike(tumor->others, mutation, has_class, unit);
    alike.at_locus = fmax(0, alike.at_locus - tumor->holds_own);
    double length = passengers->coding[gene].length;
    /* A group with no truncation at all expects none, yet this tumor has one. */
    double expected = fmax(ow_expected_passengers(passengers, gene, mutation.effect), 1.0 / OW_HUMAN_GENES);

    /* In mutations of the whole group, were every residue like this one. */
    double scattered = alike.loci + length * expm1(-expected / length);
    double repeats = alike.at_locus + UNSEEN - unit;
    double driving = tumor->gene_chance * (fmax(0, scattered) + UNSEEN + length * fmax(0, repeats));
    double known = UNSEEN_PER_CANCER * prior->of[gene].types;
    if (mutation.effect == OW_TRUNCATES && prior->of[gene].role == OW_TUMOR_SUPPRESSOR)
        driving += known;
    else if (mutation.effect == OW_ALTERS && ow_sparse_find(prior->hotspots, gene, mutation.locus) != OW_NONE)
        driving += known * length / ow_sparse_degree(prior->hotspots, gene);
    alteration->hotspot_patients = mutation.effect == OW_ALTERS ? (uint32_t)alike.at_locus : 0;
    alteration->chance = (float)(driving / (driving + tumor->rate * expected));
}

/* An amplified suppressor or a deleted oncogene drives nothing, and a gene's usual change is likelier to. */
static void judge_other_kind(const Tumor *tumor, OwDriverAlteration *alteration)
{
    const OwDriverGene *gene = &tumor->drivers->genes[alteration->gene];
    OwClass class = alteration->variant->class;
    double as_others = alteration->patients > 0 ? gene->other_chance : 0;
    if (class == OW_AMPLIFICATION || class == OW_DELETION) {
        uint32_t alike = class == OW_AMPLIFICATION ? gene->amplified : gene->deleted;
        as_others *= (alike + 0.5) / (gene->amplified + gene->deleted + 1);
    }
    bool fits_role = gene->role == (class == OW_AMPLIFICATION ? OW_ONCOGENE : OW_TUMOR_SUPPRESSOR);
    double by_mutations = tumor->gene_chance * (fits_role ? 1 - OUT_OF_ROLE : OUT_OF_ROLE);
    alteration->chance = (float)fmax(as_others * ow_driver_excess(gene), by_mutations);
}

/* From the mutations in the genes that the group was assayed for. */
static double relative_rate(const OwPassengers *passengers, const GArray *alterations)
{
    double own = 0;
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwDriverAlteration *alteration = &g_array_index(alterations, OwDriverAlteration, i);
        own +=
            alteration->variant->class <= OW_FRAMESHIFT && ow_gene_was_assayed(passengers, alteration->gene);
    }
    return (own + 1) / (passengers->mean_changes + 1);
}

static int likeliest_first(const void *first, const void *second)
{
    const OwDriverAlteration *a = first;
    const OwDriverAlteration *b = second;
    if (a->chance != b->chance)
        return a->chance < b->chance ? 1 : -1;
    return (a->hotspot_patients < b->hotspot_patients) - (a->hotspot_patients > b->hotspot_patients);
}

/* Sets their chances, and sorts them by those. */
static GArray *judge_alterations(Tumor *tumor, GArray *alterations)
{
    OwDriverAlteration *all = (OwDriverAlteration *)alterations->data;
    for (unsigned i = 0; i < alterations->len; i++) {
        if (i == 0 || all[i].gene != all[i - 1].gene)
            turn_to_gene(tumor, all[i].gene);
        if (ow_class_kind(all[i].variant->class) == OW_MUTATION)
            judge_mutation(tumor, &all[i]);
        else
            judge_other_kind(tumor, &all[i]);
        all[i].chance = fmaxf(all[i].chance, FLT_MIN);
    }
    g_array_sort(alterations, likeliest_first);
    return alterations;
}

static uint32_t other_patients(const Tumor *tumor, const OwScene *scene, uint32_t gene)
{
    const OwSparse *samples = tumor->drivers->samples;
    uint32_t patients = tumor->drivers->genes[gene].patients;
    if (tumor->patient == OW_NONE)
        return patients;
    for (uint32_t entry = samples->start[tumor->patient]; entry < samples->start[tumor->patient + 1]; entry++)
        if (ow_sparse_find(scene->links[OW_TUMORS], samples->column[entry], gene) != OW_NONE)
            return patients - 1;
    return patients;
}

GArray *ow_drivers_in_sample(const OwDrivers *drivers, const OwScene *scene, uint32_t sample)
{
    const OwCohort *cohort = scene->data->cohort;
    Tumor tumor = {.drivers = drivers, .patient = drivers->patient_in_group[cohort->patient_of[sample]]};
    GArray *found = g_array_new(false, false, sizeof(OwDriverAlteration));
    for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
        const OwAlteration *alteration = &cohort->alterations[i];
        OwDriverAlteration one = {.gene = alteration->gene, .variant = ow_variant_of(cohort, alteration)};
        if (!one.variant->counts || ow_scene_hides(scene, sample, alteration))
            continue;
        one.patients = other_patients(&tumor, scene, one.gene);
        g_array_append_val(found, one);
    }
    tumor.rate = relative_rate(drivers->passengers, found);
    return judge_alterations(&tumor, found);
}

GArray *ow_drivers_in_list(const OwDrivers *drivers, const uint32_t *genes, uint32_t count)
{
    Tumor tumor = {.drivers = drivers, .patient = OW_NONE, .rate = 1};
    GArray *found = g_array_new(false, false, sizeof(OwDriverAlteration));
    for (const uint32_t *gene = genes; gene < genes + count; gene++) {
        const OwDriverGene *known = &drivers->genes[*gene];
        OwKind kind = known->patients > 2 * known->mutated ? OW_COPY_NUMBER : OW_MUTATION;
        OwDriverAlteration one = {
            .gene = *gene, .variant = ow_bare_variant(kind), .patients = known->patients};
        g_array_append_val(found, one);
    }
    return judge_alterations(&tumor, found);
}
