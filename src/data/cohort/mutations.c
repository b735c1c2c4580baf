#include "data/cohort/mutations.h"

#include <stdlib.h>
#include <string.h>

#include "data/cohort/coding_genes.h"

enum { SAME_EVENT_BASES = 10, MOST_PER_PATIENT = 2, COMPARED = 8, FEW = 48, LOOK_AHEAD = 16 };

typedef struct OwMutationDetail {
    uint32_t locus;
    uint8_t class;
    char amino_acid;
    uint8_t allele;
} Detail;

OwMutation ow_mutation_from(const OwVariant *variant, uint32_t patient)
{
    OwMutation mutation = {.patient = patient, .class = variant->class};
    if (variant->residue > 0 && variant->residue < OW_GENOMIC_LOCI) {
        mutation.locus = variant->residue;
        if (variant->change && g_ascii_isupper(variant->change[0]))
            mutation.amino_acid = variant->change[0];
    } else if (variant->position > 0) {
        mutation.locus = OW_GENOMIC_LOCI + variant->position / 3;
    }
    mutation.allele = (uint8_t)(variant->change ? g_str_hash(variant->change) : variant->position);
    return mutation;
}

static void free_panel(void *data)
{
    OwPanel *panel = data;
    g_free(panel->has);
    g_free(panel);
}

static const OwPanel *join_panels(OwMutations *mutations, const OwPanel *first, const OwPanel *second)
{
    if (!first || (second && !second->has))
        return second;
    if (!second || !first->has || first == second)
        return first;
    const OwPanel *pair[] = {first, second};
    g_autoptr(GBytes) key = g_bytes_new(pair, sizeof pair);
    OwPanel *both = g_hash_table_lookup(mutations->joined_panels, key);
    if (both)
        return both;
    both = g_new0(OwPanel, 1);
    both->has = g_new(bool, mutations->gene_count);
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++)
        both->gene_count += both->has[gene] = first->has[gene] || second->has[gene];
    g_hash_table_insert(mutations->joined_panels, g_steal_pointer(&key), both);
    return both;
}

typedef struct {
    const OwScene *scene;
    const OwGroup *group;
    OwMutations *mutations;
    GArray *alterations;
    uint32_t *next; /* per gene: where its next mutation goes; NULL while they are being counted */
} Gathering;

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
    for (const OwAlteration *other = first; other < alteration && other < first + COMPARED; other++) {
        const OwVariant *earlier = ow_variant_of(cohort, other);
        if (variant->position > 0 && is_coding(earlier) &&
            llabs((long long)earlier->position - variant->position) <= SAME_EVENT_BASES)
            return true;
    }
    return false;
}

static void store(OwMutations *mutations, uint32_t place, OwMutation mutation)
{
    mutations->patient_low[place] = (uint16_t)mutation.patient;
    if (mutations->patient_high)
        mutations->patient_high[place] = (uint16_t)(mutation.patient >> 16);
    if (mutations->details)
        mutations->details[place] =
            (Detail){mutation.locus, mutation.class, mutation.amino_acid, mutation.allele};
}

static void keep_mutation(const Gathering *gathering, uint32_t patient, uint32_t gene,
                          const OwVariant *variant)
{
    OwMutations *mutations = gathering->mutations;
    if (!gathering->next) {
        mutations->start[gene + 1]++;
        mutations->by_class[variant->class]++;
        if (variant->class == OW_SILENT)
            mutations->silent[gene]++;
        return;
    }
    OwMutation bare = {.patient = patient};
    store(mutations, gathering->next[gene]++, mutations->details ? ow_mutation_from(variant, patient) : bare);
}

/* Returns whether any mutation has more to it than a bare pair does. */
static bool gather_patient(const Gathering *gathering, uint32_t patient)
{
    const OwCohort *cohort = gathering->group->cohort;
    OwSequencedPatient counted = {.panel = gathering->mutations->patients[patient].panel};
    ow_visible_alterations(gathering->scene, gathering->group, patient, gathering->alterations);
    const OwAlteration *first = (const OwAlteration *)gathering->alterations->data;
    const OwAlteration *end = first + gathering->alterations->len;
    unsigned kept[2] = {0};
    bool has_details = false;
    for (const OwAlteration *alteration = first; alteration < end; alteration++) {
        /* Variants and their texts lie scattered, and waiting for them would take most of the time. */
        if (end - alteration > LOOK_AHEAD) {
            __builtin_prefetch(ow_variant_of(cohort, alteration + LOOK_AHEAD));
            if (gathering->next)
                __builtin_prefetch(ow_variant_of(cohort, alteration + LOOK_AHEAD / 2)->change);
        }
        if (alteration->gene != first->gene) {
            first = alteration;
            kept[0] = kept[1] = 0;
        }
        const OwVariant *variant = ow_variant_of(cohort, alteration);
        if (!is_coding(variant) || !ow_panel_has(counted.panel, alteration->gene) ||
            repeats_an_event(cohort, first, alteration))
            continue;
        counted.burden++;
        counted.indels += variant->class == OW_IN_FRAME || variant->class == OW_FRAMESHIFT;
        has_details |= variant->class != OW_UNCLASSIFIED || variant->residue > 0 || variant->position > 0;
        if (kept[variant->class == OW_SILENT]++ < MOST_PER_PATIENT)
            keep_mutation(gathering, patient, alteration->gene, variant);
    }
    gathering->mutations->patients[patient] = counted;
    return has_details;
}

static int by_locus(const void *first, const void *second)
{
    const OwMutation *a = first;
    const OwMutation *b = second;
    if (a->locus != b->locus)
        return a->locus < b->locus ? -1 : 1;
    if (a->class != b->class)
        return a->class - b->class;
    return a->allele - b->allele;
}

/* Most genes have so few mutations that a call of qsort would cost more than the sorting. */
static void sort_by_locus(GArray *list)
{
    if (list->len > FEW) {
        g_array_sort(list, by_locus);
        return;
    }
    OwMutation *all = (OwMutation *)list->data;
    for (unsigned i = 1; i < list->len; i++) {
        OwMutation moved = all[i];
        unsigned place = i;
        for (; place > 0 && by_locus(&all[place - 1], &moved) > 0; place--)
            all[place] = all[place - 1];
        all[place] = moved;
    }
}

static void sort_genes(OwMutations *mutations)
{
    g_autoptr(GArray) list = g_array_sized_new(false, false, sizeof(OwMutation), 1);
    for (uint32_t gene = 0; gene < mutations->gene_count; gene++) {
        if (mutations->start[gene + 1] - mutations->start[gene] < 2)
            continue;
        ow_mutations_of_gene(mutations, gene, OW_NONE, list);
        sort_by_locus(list);
        for (uint32_t i = 0; i < list->len; i++)
            store(mutations, mutations->start[gene] + i, g_array_index(list, OwMutation, i));
    }
}

OwMutations *ow_mutations_new(const OwScene *scene, const OwGroup *group)
{
    const OwCohort *cohort = group->cohort;
    uint32_t genes = cohort->gene_count;
    OwMutations *mutations = g_new(OwMutations, 1);
    *mutations = (OwMutations){.gene_count = genes,
                               .patient_count = group->patient_count,
                               .patients = g_new0(OwSequencedPatient, group->patient_count + 1),
                               .start = g_new0(uint32_t, genes + 1),
                               .silent = g_new0(uint32_t, genes + 1),
                               .joined_panels = g_hash_table_new_full(
                                   g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_panel)};
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (group->patient_of[sample] == OW_NONE)
            continue;
        OwSequencedPatient *patient = &mutations->patients[group->patient_of[sample]];
        patient->panel = join_panels(mutations, patient->panel, cohort->panels[OW_MUTATION][sample]);
    }
    g_autoptr(GArray) alterations = g_array_sized_new(false, false, sizeof(OwAlteration), 1);
    Gathering gathering = {scene, group, mutations, alterations, NULL};
    bool has_details = false;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        has_details |= gather_patient(&gathering, patient);
    for (uint32_t gene = 0; gene < genes; gene++)
        mutations->start[gene + 1] += mutations->start[gene];

    g_autofree uint32_t *next = g_memdup2(mutations->start, (genes + 1) * sizeof *next);
    gathering.next = next;
    mutations->patient_low = g_new(uint16_t, mutations->start[genes] + 1);
    if (group->patient_count > UINT16_MAX)
        mutations->patient_high = g_new(uint16_t, mutations->start[genes] + 1);
    mutations->details = has_details ? g_new(Detail, mutations->start[genes]) : NULL;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        gather_patient(&gathering, patient);
    if (has_details)
        sort_genes(mutations);
    return mutations;
}

void ow_mutations_free(OwMutations *mutations)
{
    g_free(mutations->patients);
    g_free(mutations->start);
    g_free(mutations->patient_low);
    g_free(mutations->patient_high);
    g_free(mutations->details);
    g_free(mutations->silent);
    g_hash_table_unref(mutations->joined_panels);
    g_free(mutations);
}

size_t ow_mutations_bytes(const OwMutations *mutations)
{
    size_t each = sizeof(uint32_t) + (mutations->details ? sizeof(Detail) : 0);
    return mutations->start[mutations->gene_count] * each + 2 * sizeof(uint32_t) * mutations->gene_count +
           mutations->patient_count * sizeof(OwSequencedPatient);
}

void ow_mutations_of_gene(const OwMutations *mutations, uint32_t gene, uint32_t without, GArray *list)
{
    g_array_set_size(list, mutations->start[gene + 1] - mutations->start[gene]);
    OwMutation *all = (OwMutation *)list->data;
    unsigned count = 0;
    for (uint32_t i = mutations->start[gene]; i < mutations->start[gene + 1]; i++) {
        Detail detail = mutations->details ? mutations->details[i] : (Detail){.class = OW_UNCLASSIFIED};
        uint32_t patient = ow_mutation_patient(mutations, i);
        if (patient != without)
            all[count++] =
                (OwMutation){patient, detail.locus, detail.class, detail.amino_acid, detail.allele};
    }
    if (count < list->len)
        g_array_set_size(list, count);
}

static int by_gene(const void *first, const void *second)
{
    uint32_t a = ((const OwAlteration *)first)->gene;
    uint32_t b = ((const OwAlteration *)second)->gene;
    return (a > b) - (a < b);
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
    for (const uint32_t *sample = first; sample < end; sample++)
        ow_add_invented_alterations(scene, *sample, alterations);
    if (alterations->len > kept)
        g_array_sort(alterations, by_gene);
}

void ow_add_invented_alterations(const OwScene *scene, uint32_t sample, GArray *alterations)
{
    const OwSparse *links = scene->links[OW_TUMORS];
    const OwSparse *real = scene->data->cohort->links;
    for (uint32_t entry = links->start[sample]; links != real && entry < links->start[sample + 1]; entry++) {
        /* The cohort's first variants are the bare ones, in the order of their kinds. */
        OwAlteration bare = {links->column[entry], OW_MUTATION};
        if (ow_sparse_find(real, sample, bare.gene) == OW_NONE)
            g_array_append_val(alterations, bare);
    }
}

double ow_truncating_share(const OwMutations *mutations)
{
    const uint32_t *classes = mutations->by_class;
    double changing = mutations->start[mutations->gene_count] - classes[OW_SILENT];
    return (classes[OW_NONSENSE] + classes[OW_SPLICE] + classes[OW_FRAMESHIFT] + 1) / (changing + 10);
}
