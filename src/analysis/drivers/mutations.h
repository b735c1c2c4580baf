/* Step 1: a group's coding mutations, gene by gene, as independent events. A variant that a patient's samples
 * share stands once, and so do calls that lie side by side. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

/* The events that count from one patient in one gene, and from one locus. Two hits can be selected for; more
 * are mostly a shower of mutations or an artefact. */
enum { OW_MOST_REPEATS = 2 };

/* A locus is a residue. From OW_GENOMIC_LOCI on it is a codon's width of chromosome, for variants that name
 * no residue. */
enum { OW_GENOMIC_LOCI = 1 << 20, OW_LOCI = 1 << 27 };

/* What a mutation does to its protein. One of unknown class alters it. */
typedef enum { OW_KEEPS, OW_ALTERS, OW_TRUNCATES, OW_EFFECTS } OwEffect;

typedef struct {
    unsigned patient : 29;
    unsigned effect : 2;
    unsigned shifts_frame : 1;
    unsigned locus : 27;     /* 0 if unknown */
    unsigned amino_acid : 5; /* see ow_mutation_amino_acid */
} OwMutation;

typedef struct {
    uint32_t events, frameshifts; /* silent ones are among the events */
    const OwPanel *panel;         /* the widest of their samples'; NULL if none was sequenced */
} OwSequencedPatient;

typedef struct {
    uint32_t gene_count, patient_count, count, unclassified;
    OwSequencedPatient *patients;
    uint32_t *start; /* gene g has those from start[g] to before start[g + 1], by locus, effect and patient */
    OwMutation *all;
} OwMutations;

OwMutations *ow_mutations_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
void ow_mutations_free(OwMutations *mutations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwMutations, ow_mutations_free)

OwMutation ow_mutation_from(const OwVariant *variant, uint32_t patient);

/* The letter of the one that was there before; 0 if unknown. */
static inline char ow_mutation_amino_acid(const OwMutation *mutation)
{
    return (char)(mutation->amino_acid ? '@' + mutation->amino_acid : 0);
}

static inline uint32_t ow_mutation_count(const OwMutations *mutations, uint32_t gene)
{
    return mutations->start[gene + 1] - mutations->start[gene];
}

/* One gene's mutations, in their order. */
typedef struct {
    const OwMutation *first, *end;
} OwMutationList;

static inline OwMutationList ow_mutations_of(const OwMutations *mutations, uint32_t gene)
{
    return (OwMutationList){mutations->all + mutations->start[gene],
                            mutations->all + mutations->start[gene + 1]};
}

/* Takes the mutations of one effect at one locus off the front of a list that is not empty. */
static inline OwMutationList ow_take_locus(OwMutationList *list)
{
    const OwMutation *first = list->first;
    /* By strides that double and then halve, since a hotspot can hold most of a large cohort. */
    const OwMutation *last = first;
    bool grows = true;
    for (ptrdiff_t stride = 1; stride > 0; stride = grows ? 2 * stride : stride / 2) {
        if (stride < list->end - last && last[stride].locus == first->locus &&
            last[stride].effect == first->effect)
            last += stride;
        else
            grows = false;
    }
    list->first = last + 1;
    return (OwMutationList){first, list->first};
}

/* Whether the scene holds out this alteration of a sample, as a fold does. */
static inline bool ow_scene_hides(const OwScene *scene, uint32_t sample, const OwAlteration *alteration)
{
    const OwCohort *cohort = scene->data->cohort;
    return scene->links[OW_TUMORS] != cohort->links && ow_variant_of(cohort, alteration)->counts &&
           ow_sparse_find(scene->links[OW_TUMORS], sample, alteration->gene) == OW_NONE;
}

/* As ow_group_alterations for all genes, but for those that the scene holds out. */
void ow_visible_alterations(const OwScene *scene, const OwGroup *group, uint32_t patient,
                            GArray *alterations);
/* Patients by genes, where an alteration of this kind counts and the scene does not hold it out. */
OwSparse *ow_visible_links(const OwScene *scene, const OwGroup *group, OwKind kind);
