/* Step 2: the mutations that a group of tumors would have if none drove them.
 *
 * A gene's passengers follow its length and the mutation rates of the tumors that assayed it. Its own rate
 * differs from that by a gamma-distributed factor, which its silent mutations narrow down. A few genes are
 * outliers, whose rate has little to do with their length: their reads are mapped badly, or an enzyme targets
 * them. */
#pragma once

#include "analysis/drivers/mutations.h"

/* MANE's protein-coding genes, and their mean length. */
enum { OW_HUMAN_GENES = 19250, OW_TYPICAL_LENGTH = 580 };

typedef enum {
    OW_LENGTH_UNKNOWN, /* guessed from the most mutated tumors */
    OW_LENGTH_FROM_RESIDUES,
    OW_LENGTH_LOADED,
} OwLengthOrigin;

typedef struct {
    float length; /* in residues */
    OwLengthOrigin origin;
} OwCodingGene;

/* Mutations are summed in two ways. The test takes them weighed by their tumors' rates, with a cap on each
 * locus. */
typedef struct {
    float plain[OW_EFFECTS], weighed[OW_EFFECTS];
} OwTotals;

typedef struct {
    OwTotals seen;
    OwTotals due; /* by its length alone; 0 if it was not assayed */
} OwGeneRate;

typedef struct {
    float share; /* their part in the passengers of a gene that all were assayed for */
    float weight, frameshift_weight;
} OwPatientRate;

enum { OW_RATE_CLASSES = 32 };

typedef struct {
    OwMutations *mutations;
    OwCodingGene *coding; /* per gene */
    OwGeneRate *genes;
    OwPatientRate *patients;
    uint32_t assayed_count; /* of genes; an exome's include those that no file names */
    double mean_changes;    /* a patient's events that change a protein */
    bool has_exome;
    bool has_silent; /* enough of them to serve as controls */
    struct {
        float patients, share;
    } classes[OW_RATE_CLASSES]; /* of patients whose shares are within a factor of two */
} OwPassengers;

/* It sees only the scene's links, so a fold hides what it holds out. It does not keep `group`. */
OwPassengers *ow_passengers_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
void ow_passengers_free(OwPassengers *passengers);

static inline float ow_changing(const float by_effect[OW_EFFECTS])
{
    return by_effect[OW_ALTERS] + by_effect[OW_TRUNCATES];
}

static inline bool ow_gene_was_assayed(const OwPassengers *passengers, uint32_t gene)
{
    return ow_changing(passengers->genes[gene].due.plain) > 0;
}

static inline float ow_mutation_weight(const OwPassengers *passengers, const OwMutation *mutation)
{
    const OwPatientRate *patient = &passengers->patients[mutation->patient];
    return mutation->shifts_frame ? patient->frameshift_weight : patient->weight;
}

/* The repeats at one locus that say as much as one does in a small cohort: 1, and more where there are so
 * many tumors that passengers repeat too. */
double ow_repeat_unit(const OwPassengers *passengers, uint32_t gene);
OwTotals ow_totals_of(const OwPassengers *passengers, uint32_t gene, OwMutationList list);
/* More mutations than this are more than passengers, and must not raise the rate of other genes. */
double ow_most_plausible(double due);

/* A gamma distribution. */
typedef struct {
    double mean, shape;
} OwFactor;

/* By which a gene's passengers differ from what is due, given its silent mutations. */
typedef struct {
    OwFactor ordinary, outlier;
    double outlier_chance;
} OwGeneFactor;

OwGeneFactor ow_gene_factor(const OwPassengers *passengers, uint32_t gene);
/* Its passengers of one effect, if it is no outlier. */
double ow_expected_passengers(const OwPassengers *passengers, uint32_t gene, OwEffect effect);
/* The patients who would have one of so many passengers. `assayed` is the part of them that could. */
double ow_passenger_carriers(const OwPassengers *passengers, double mean, double assayed);
