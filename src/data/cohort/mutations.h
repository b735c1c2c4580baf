/* A group's coding mutations, gene by gene, as independent events: a variant that a patient's samples share
 * stands once, calls within ten bases are one, and a patient gives a gene at most two of each sort, silent
 * and protein-changing. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

/* A locus is a residue. From here on, it is a codon's width of chromosome, for variants that name no residue.
 */
enum { OW_GENOMIC_LOCI = 1 << 20 };

typedef struct {
    uint32_t patient;
    uint32_t locus;  /* 0 if unknown */
    uint8_t class;   /* OwClass */
    char amino_acid; /* that was there before; 0 if unknown */
    uint8_t allele;  /* tells most of the variants at one locus apart */
} OwMutation;

typedef struct {
    uint32_t burden, indels; /* silent mutations are part of the burden */
    const OwPanel *panel;    /* of all of their samples together; NULL if none was sequenced */
} OwSequencedPatient;

typedef struct {
    uint32_t gene_count, patient_count;
    OwSequencedPatient *patients;
    uint32_t *start; /* gene g has the mutations from start[g] to before start[g + 1] */
    uint16_t *patient_low,
        *patient_high;                /* per mutation; most groups need no high half, which is then NULL */
    struct OwMutationDetail *details; /* the rest; NULL for bare pairs, to save memory */
    uint32_t *silent;                 /* per gene: how many of its mutations are */
    uint32_t by_class[OW_CLASSES];
    GHashTable *joined_panels;
} OwMutations;

OwMutations *ow_mutations_new(const OwScene *scene, const OwGroup *group);
void ow_mutations_free(OwMutations *mutations);
size_t ow_mutations_bytes(const OwMutations *mutations);

/* Sets `list` (OwMutation) to a gene's, by locus, class and allele. `without` is a patient or OW_NONE. */
void ow_mutations_of_gene(const OwMutations *mutations, uint32_t gene, uint32_t without, GArray *list);
OwMutation ow_mutation_from(const OwVariant *variant, uint32_t patient);

/* As ow_group_alterations for all genes, but true to the scene's links. */
void ow_visible_alterations(const OwScene *scene, const OwGroup *group, uint32_t patient,
                            GArray *alterations);
/* Appends a bare mutation for each link of the sample that the scene has and the cohort lacks, as after
 * rewiring. */
void ow_add_invented_alterations(const OwScene *scene, uint32_t sample, GArray *alterations);

/* Of the mutations that are not silent; about a tenth if there are few. */
double ow_truncating_share(const OwMutations *mutations);

static inline uint32_t ow_mutation_patient(const OwMutations *mutations, uint32_t place)
{
    uint32_t high = mutations->patient_high ? mutations->patient_high[place] : 0;
    return high << 16 | mutations->patient_low[place];
}

/* The gene's mutations that are not silent. */
static inline uint32_t ow_mutations_changing(const OwMutations *mutations, uint32_t gene)
{
    return mutations->start[gene + 1] - mutations->start[gene] - mutations->silent[gene];
}

/* Whether it leaves a whole protein, and so may belong to a hotspot. */
static inline bool ow_class_keeps_protein(OwClass class)
{
    return class >= OW_UNCLASSIFIED && class <= OW_IN_FRAME;
}
