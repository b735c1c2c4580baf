/* The chance that one alteration drives its tumor: the chance that its gene is a driver, times the part of
 * such alterations that passengers leave unexplained at this tumor's burden. Both come from the other
 * patients. */
#include <math.h>

#include "analysis/drivers/evidence.h"
#include "analysis/drivers/recurrence.h"

/* Mutations that a driver is credited with beyond those seen, as a number and as a part of its passengers. */
static const double UNSEEN = 0.1, UNSEEN_SHARE = 0.1;
/* Taken off the mutations at a residue, since any one of them may be there by chance. */
static const double DISCOUNT = 0.75;
static const double LEAST_CHANCE = 1e-9;

typedef struct {
    const OwDrivers *drivers;
    uint32_t patient; /* in the group, or OW_NONE */
    double burden;    /* as a multiple of the group's mean */
    GArray *others;   /* OwMutation: the other patients', in the gene at hand */
    double gene_chance;
} Tumor;

typedef struct {
    uint32_t alike;       /* truncating or not, as the mutation is */
    uint32_t in_hotspots; /* of those, the ones beyond the first at their locus */
    uint32_t at_locus;
} Likeness;

static Likeness find_alike(const GArray *others, const OwMutation *mutation)
{
    Likeness found = {0};
    uint32_t last_locus = 0;
    for (unsigned i = 0; i < others->len; i++) {
        const OwMutation *other = &g_array_index(others, OwMutation, i);
        bool is_alike = mutation->class == OW_UNCLASSIFIED ||
                        ow_class_truncates(other->class) == ow_class_truncates(mutation->class);
        if (other->class == OW_SILENT || !is_alike)
            continue;
        found.alike++;
        found.in_hotspots += other->locus > 0 && other->locus == last_locus;
        found.at_locus += other->locus > 0 && other->locus == mutation->locus;
        last_locus = other->locus;
    }
    return found;
}

static void judge_mutation(const Tumor *tumor, OwDriverAlteration *alteration)
{
    const OwPassengers *passengers = tumor->drivers->evidence->test->passengers;
    OwMutation mutation = ow_mutation_from(alteration->variant, OW_NONE);
    Likeness found = find_alike(tumor->others, &mutation);
    double expected = ow_ordinary_passengers(passengers, alteration->gene).mean;
    double truncating = ow_truncating_share(passengers->mutations);
    expected *= ow_class_truncates(mutation.class) ? truncating : 1 - truncating;
    if (ow_class_truncates(mutation.class) || mutation.locus == 0)
        found = (Likeness){.alike = found.alike};

    double scattered = found.alike - found.in_hotspots;
    double driving = scattered - expected;
    /* In a gene that works through hotspots, a few scattered mutations too many are noise. */
    if (found.in_hotspots > scattered)
        driving -= 2 + 2 * sqrt(expected);
    driving = fmax(0, driving) + UNSEEN + UNSEEN_SHARE * expected;
    driving +=
        fmax(0, (found.at_locus - DISCOUNT) * passengers->genes->of[alteration->gene].length - expected);
    alteration->hotspot_patients = found.at_locus;
    alteration->chance = (float)(tumor->gene_chance * driving / (driving + expected * tumor->burden));
}

static void turn_to_gene(Tumor *tumor, uint32_t gene)
{
    const OwDriverEvidence *evidence = tumor->drivers->evidence;
    const OwPassengers *passengers = evidence->test->passengers;
    ow_mutations_of_gene(passengers->mutations, gene, tumor->patient, tumor->others);
    tumor->gene_chance = ow_driver_chance(ow_selection_of(evidence->test, gene, tumor->others).all,
                                          evidence->genome_factor[gene] * evidence->site_factor[gene],
                                          passengers->assayed_count);
}

/* An amplified suppressor or a deleted oncogene drives nothing, and a gene's usual change is the likelier to.
 */
static void judge_other_kind(const Tumor *tumor, OwDriverAlteration *alteration)
{
    const OwDriverGene *gene = &tumor->drivers->genes[alteration->gene];
    const float *other_chance = tumor->drivers->evidence->other_chance;
    OwClass class = alteration->variant->class;
    double as_others = other_chance && alteration->patients > 0 ? other_chance[alteration->gene] : 0;
    if (class == OW_AMPLIFICATION || class == OW_DELETION) {
        uint32_t alike = class == OW_AMPLIFICATION ? gene->amplified : gene->deleted;
        as_others *= (alike + 0.5) / (gene->amplified + gene->deleted + 1);
    }
    bool fits_role = gene->role == (class == OW_AMPLIFICATION ? OW_ONCOGENE : OW_TUMOR_SUPPRESSOR);
    double by_mutations = tumor->gene_chance * (fits_role ? 0.8 : 0.1);
    alteration->chance = (float)fmax(as_others * ow_driver_excess(gene), by_mutations);
}

/* From the mutations in the genes that the group was assayed for. */
static double relative_burden(const OwPassengers *passengers, const GArray *alterations)
{
    double own = 0;
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwDriverAlteration *alteration = &g_array_index(alterations, OwDriverAlteration, i);
        own += alteration->variant->class <= OW_FRAMESHIFT && passengers->baseline[alteration->gene] > 0;
    }
    const OwMutations *mutations = passengers->mutations;
    double all = mutations->start[mutations->gene_count] - mutations->by_class[OW_SILENT];
    return (own + 1) / (all / MAX(1, mutations->patient_count) + 1);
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
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(OwMutation));
    tumor->others = others;
    OwDriverAlteration *all = (OwDriverAlteration *)alterations->data;
    for (unsigned i = 0; i < alterations->len; i++) {
        if (i == 0 || all[i].gene != all[i - 1].gene)
            turn_to_gene(tumor, all[i].gene);
        if (ow_class_kind(all[i].variant->class) == OW_MUTATION)
            judge_mutation(tumor, &all[i]);
        else
            judge_other_kind(tumor, &all[i]);
        all[i].chance = fmaxf(all[i].chance, (float)LEAST_CHANCE);
    }
    tumor->others = NULL;
    g_array_sort(alterations, likeliest_first);
    return alterations;
}

static uint32_t other_patients(const Tumor *tumor, const OwScene *scene, uint32_t gene)
{
    const OwSparse *samples = tumor->drivers->evidence->samples;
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
    Tumor tumor = {.drivers = drivers,
                   .patient = drivers->evidence->patient_in_group[cohort->patient_of[sample]]};
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(OwAlteration));
    g_array_append_vals(own, cohort->alterations + cohort->start[sample],
                        cohort->start[sample + 1] - cohort->start[sample]);
    ow_add_invented_alterations(scene, sample, own);
    GArray *found = g_array_new(false, false, sizeof(OwDriverAlteration));
    for (unsigned i = 0; i < own->len; i++) {
        const OwAlteration *alteration = &g_array_index(own, OwAlteration, i);
        OwDriverAlteration one = {.gene = alteration->gene, .variant = ow_variant_of(cohort, alteration)};
        if (!one.variant->counts || ow_scene_hides(scene, sample, alteration))
            continue;
        one.patients = other_patients(&tumor, scene, one.gene);
        g_array_append_val(found, one);
    }
    tumor.burden = relative_burden(drivers->evidence->test->passengers, found);
    return judge_alterations(&tumor, found);
}

GArray *ow_driver_genes_in_sample(const OwDrivers *drivers, const OwScene *scene, uint32_t sample)
{
    GArray *found = ow_drivers_in_sample(drivers, scene, sample);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    OwDriverAlteration *all = (OwDriverAlteration *)found->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < found->len; i++)
        if (g_hash_table_add(seen, GUINT_TO_POINTER(all[i].gene)))
            all[kept++] = all[i];
    return g_array_set_size(found, kept);
}

GArray *ow_drivers_in_list(const OwDrivers *drivers, const uint32_t *genes, uint32_t count)
{
    Tumor tumor = {.drivers = drivers, .patient = OW_NONE, .burden = 1};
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
