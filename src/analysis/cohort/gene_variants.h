/* One gene's mutations in a group, along its protein. Only those that count are taken. */
#pragma once

#include "data/cohort/group.h"

typedef struct {
    const char *change; /* "R132H"; the cohort owns it */
    uint32_t residue;
    OwClass class;
    uint32_t patients;
} OwProteinChange;

typedef struct {
    uint32_t residue;
    uint32_t patients;              /* with any change here */
    const OwProteinChange *changes; /* the commonest first */
    uint32_t change_count;
} OwResidue;

typedef struct {
    uint32_t start, end; /* residues */
    uint32_t name;       /* in `domain_names` */
} OwDomain;

typedef struct {
    uint32_t gene;
    GArray *changes;           /* OwProteinChange, by residue */
    GArray *residues;          /* OwResidue, ascending */
    uint32_t mutated, assayed; /* patients */
    uint32_t unplaced;         /* mutations with no residue */
    uint32_t length; /* of the protein if that is loaded and holds them all, else the last residue */
    bool length_known;
    GArray *domains; /* OwDomain; see ow_gene_variants_add_domains */
    OwNames *domain_names;
} OwGeneVariants;

OwGeneVariants *ow_gene_variants_new(const OwGroup *group, uint32_t gene);
/* Adds none unless they were placed on a protein of this very length. */
void ow_gene_variants_add_domains(OwGeneVariants *variants, const OwDataset *data);
void ow_gene_variants_free(OwGeneVariants *variants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGeneVariants, ow_gene_variants_free)

/* Such as "R132H" or "G12C/V/D"; free with g_free. */
char *ow_residue_label(const OwResidue *residue);
