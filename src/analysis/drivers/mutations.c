#include "analysis/drivers/mutations.h"

#include <stdlib.h>

#include "analysis/cohort/confounders.h"
#include "base/memory.h"
#include "base/parallel.h"

/* Callers report one complex change as several rows, within about so many bases. */
enum { SAME_EVENT_BASES = 10 };
/* This only bounds the work. */
enum { MOST_COMPARED = 8 };

OwMutation ow_mutation_from(const OwVariant *variant, uint32_t patient)
{
    OwMutation mutation = {
        .patient = patient, .effect = OW_ALTERS, .shifts_frame = variant->class == OW_FRAMESHIFT};
    if (variant->class == OW_SILENT)
        mutation.effect = OW_KEEPS;
    else if (ow_class_truncates(variant->class))
        mutation.effect = OW_TRUNCATES;
    if (variant->residue > 0 && variant->residue < OW_GENOMIC_LOCI) {
        mutation.locus = variant->residue;
        if (variant->change && g_ascii_isupper(variant->change[0]))
            mutation.amino_acid = variant->change[0] - '@';
    } else if (variant->position > 0) {
        mutation.locus = OW_GENOMIC_LOCI + variant->position / 3 % (OW_LOCI - OW_GENOMIC_LOCI);
    }
    return mutation;
}

typedef struct {
    uint32_t gene;
    OwMutation mutation;
} Found;

static bool is_coding(const OwVariant *variant)
{
    return variant->class == OW_SILENT ||
           (variant->counts && variant->class > OW_SILENT && variant->class <= OW_FRAMESHIFT);
}

/* Compares with the more severe variants of the same gene, which come before it. */
static bool repeats_an_event(const OwCohort *cohort, const OwAlteration *first,
                             const OwAlteration *alteration)
{
    const OwVariant *variant = ow_variant_of(cohort, alteration);
    for (const OwAlteration *other = first; other < alteration && other < first + MOST_COMPARED; other++) {
        const OwVariant *earlier = ow_variant_of(cohort, other);
        if (variant->position > 0 && is_coding(earlier) &&
            llabs((long long)earlier->position - variant->position) <= SAME_EVENT_BASES)
            return true;
    }
    return false;
}

static void gather_patient(OwMutations *mutations, const OwGroup *group, uint32_t patient,
                           const GArray *alterations, Found *found)
{
    const OwCohort *cohort = group->cohort;
    OwSequencedPatient counted = {.panel = ow_group_panel(group, patient, OW_MUTATION)};
    const OwAlteration *first = (const OwAlteration *)alterations->data;
    const OwAlteration *end = first + alterations->len;
    unsigned kept[2] = {0}; /* the gene's other mutations, and its silent ones */
    for (const OwAlteration *alteration = first; alteration < end; alteration++) {
        if (alteration->gene != first->gene) {
            first = alteration;
            kept[0] = kept[1] = 0;
        }
        const OwVariant *variant = ow_variant_of(cohort, alteration);
        if (!is_coding(variant) || !ow_panel_has(counted.panel, alteration->gene) ||
            repeats_an_event(cohort, first, alteration))
            continue;
        counted.events++;
        counted.frameshifts += variant->class == OW_FRAMESHIFT;
        if (kept[variant->class == OW_SILENT]++ >= OW_MOST_REPEATS)
            continue;
        found[mutations->count++] = (Found){alteration->gene, ow_mutation_from(variant, patient)};
        mutations->start[alteration->gene]++;
        mutations->unclassified += variant->class == OW_UNCLASSIFIED;
    }
    mutations->patients[patient] = counted;
}

static int by_locus(const void *first, const void *second)
{
    const OwMutation *a = first;
    const OwMutation *b = second;
    if (a->locus != b->locus)
        return a->locus - b->locus;
    if (a->effect != b->effect)
        return a->effect - b->effect;
    return a->patient - b->patient;
}

/* Bare pairs, which make the largest cohorts, are in order as they come. */
static void sort_gene(size_t gene, G_GNUC_UNUSED unsigned worker, void *context)
{
    OwMutations *mutations = context;
    OwMutation *first = mutations->all + mutations->start[gene];
    uint32_t count = ow_mutation_count(mutations, (uint32_t)gene);
    uint32_t sorted = 1;
    while (sorted < count && by_locus(&first[sorted - 1], &first[sorted]) <= 0)
        sorted++;
    if (sorted < count)
        qsort(first, count, sizeof *first, by_locus);
}

OwMutations *ow_mutations_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    const OwCohort *cohort = group->cohort;
    uint32_t genes = cohort->gene_count;
    size_t most = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (group->patient_of[sample] != OW_NONE)
            most += cohort->start[sample + 1] - cohort->start[sample];
    if (!ow_memory_check(most * (sizeof(Found) + sizeof(OwMutation)), "the test of drivers", error))
        return NULL;
    g_autoptr(OwMutations) mutations = g_new(OwMutations, 1);
    *mutations = (OwMutations){.gene_count = genes,
                               .patient_count = group->patient_count,
                               .patients = g_new(OwSequencedPatient, group->patient_count + 1),
                               .start = g_new0(uint32_t, genes + 1),
                               .all = g_new(OwMutation, most + 1)};
    g_autofree Found *found = g_new(Found, most + 1);
    g_autoptr(GArray) alterations = g_array_sized_new(false, false, sizeof(OwAlteration), 1);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        if (!ow_job_check(job, error))
            return NULL;
        ow_visible_alterations(scene, group, patient, alterations);
        gather_patient(mutations, group, patient, alterations, found);
    }
    /* A counting sort: each gene's count becomes its end, and then moves back to its start. */
    for (uint32_t gene = 0; gene < genes; gene++)
        mutations->start[gene + 1] += mutations->start[gene];
    for (uint32_t i = mutations->count; i-- > 0;)
        mutations->all[--mutations->start[found[i].gene]] = found[i].mutation;
    return ow_parallel_for(genes, sort_gene, mutations, NULL, job, error) ? g_steal_pointer(&mutations)
                                                                          : NULL;
}

void ow_mutations_free(OwMutations *mutations)
{
    g_free(mutations->patients);
    g_free(mutations->start);
    g_free(mutations->all);
    g_free(mutations);
}

void ow_visible_alterations(const OwScene *scene, const OwGroup *group, uint32_t patient, GArray *alterations)
{
    ow_group_alterations(group, patient, OW_NONE, alterations);
    if (scene->links[OW_TUMORS] == group->cohort->links)
        return;
    const uint32_t *first = group->samples->column + group->samples->start[patient];
    const uint32_t *end = first + ow_sparse_degree(group->samples, patient);
    OwAlteration *all = (OwAlteration *)alterations->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < alterations->len; i++) {
        bool hidden = true;
        for (const uint32_t *sample = first; sample < end; sample++)
            hidden &= ow_scene_hides(scene, *sample, &all[i]);
        if (!hidden)
            all[kept++] = all[i];
    }
    g_array_set_size(alterations, kept);
}

OwSparse *ow_visible_links(const OwScene *scene, const OwGroup *group, OwKind kind)
{
    if (scene->links[OW_TUMORS] == group->cohort->links)
        return ow_group_links(group, OW_KIND(kind));
    g_autoptr(OwSparse) links = ow_cohort_links_of(group->cohort, OW_KIND(kind));
    g_autofree bool *seen = g_new(bool, ow_sparse_entries(links) + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++)
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            seen[entry] = ow_sparse_find(scene->links[OW_TUMORS], sample, links->column[entry]) != OW_NONE;
    g_autoptr(OwSparse) visible = ow_sparse_filter(links, seen);
    return ow_group_pool_links(group, visible);
}
