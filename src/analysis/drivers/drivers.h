/* The genes that drive a group's tumors: those with more, or more telling, alterations than passengers would
 * give. All counts are of patients, and no network enters any figure. docs/drivers.md describes the method.
 *
 * The folder reads in this order: mutations, passengers, selection, prior, recurrence, and then drivers.c,
 * which puts them together, and in_tumor.c. */
#pragma once

#include "analysis/drivers/prior.h"
#include "analysis/drivers/selection.h"

/* A gene is called a driver below this q. */
#define OW_DRIVER_Q 0.1

typedef struct {
    /* These three are never 0. They are NAN for a gene that was not tested, and for all if no honest test
     * exists. */
    double p; /* from the group's mutations alone */
    double q; /* with the prior as weights on the hypotheses */
    double q_no_prior;

    /* These exist for any cohort, bare pairs too. */
    OwSelection selection;
    double log_p_with_prior; /* lower than the selection's only where variants have leaked in */
    float score;  /* log10(1 + weight * mutated / p), which orders genes of equal q; 0 if no patient has it
                     altered */
    float chance; /* with the prior: that the gene drives some of these tumors, by any kind of alteration */
    float other_chance; /* that it drives by copy number, fusion or methylation */

    float expected;             /* patients whom passengers alone would alter */
    uint32_t patients, assayed; /* with an alteration of any kind that counts; in whom it would be seen */
    uint32_t mutated, missense, in_frame, truncating, spliced, silent, amplified, deleted, fused;
    uint32_t hotspot, hotspot_patients; /* the residue most often changed, or 0 if none is changed twice */
    char hotspot_amino_acid;            /* as in R for R132; 0 if unknown */
    uint8_t role;                       /* OwDriverRole */
    bool recurs; /* by copy number, fusion or methylation, and more than the genes that are altered with it */
} OwDriverGene;

typedef struct {
    OwDriverGene *genes; /* per gene of the dataset */
    uint32_t *order;     /* the altered genes, by q and then by score */
    uint32_t gene_count, altered_count, patient_count;
    uint32_t called_count; /* the genes with q below OW_DRIVER_Q, which lead the order */
    const char *untested;  /* NULL, or a line that says why there is no p and what would give one */

    /* What they were found from, kept to explain a gene, to judge one tumor and to test gene sets. */
    OwPassengers *passengers;
    OwRepeatRates repeats;
    OwDriverPrior prior;
    uint32_t *patient_in_group; /* per patient of the cohort; OW_NONE outside it */
    OwSparse *samples;          /* the group's patients by samples */
} OwDrivers;

/* With the built-in compendium as the prior, if it is in use. Cached per scene and group, immutable, and safe
 * from any thread. It does not keep `group`. It sees only the scene's links, so a fold hides what it holds
 * out. Fails only if cancelled or short of memory, and writes no notes. */
OwDrivers *ow_drivers_of(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error);
/* The same with the genes of another source as the prior, or with NULL none. Not cached. */
OwDrivers *ow_drivers_with_prior(const OwScene *scene, const OwGroup *group, const OwSource *prior,
                                 OwJob *job, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDrivers, ow_unref)

/* Whether it is called, or recurs by copy number or fusion, or is all but sure where there is no test. */
bool ow_driver_stands_out(const OwDrivers *drivers, uint32_t gene);
/* The genes that stand out (uint32_t), by the tumors that they drive. They are topped up by rank to `least`,
 * and cut to `most`. */
GArray *ow_drivers_leading(const OwDrivers *drivers, uint32_t least, uint32_t most);
/* The part of a gene's carriers that it drives, were it a driver. Times `chance` and `patients`, this gives
 * the tumors that the gene is expected to drive. */
double ow_driver_excess(const OwDriverGene *gene);

typedef struct {
    uint32_t gene;
    const OwVariant *variant;
    float chance;              /* above 0: that this alteration drives the tumor */
    uint32_t patients;         /* other patients of the group with the gene altered */
    uint32_t hotspot_patients; /* other patients with a change of the same residue */
} OwDriverAlteration;

/* A sample's alterations that count (OwDriverAlteration), likeliest first. The sample need not be in the
 * group; if its patient is, none of that patient's samples counts as evidence. `scene` is the one that gave
 * `drivers`. The time grows only with the sample's alterations. */
GArray *ow_drivers_in_sample(const OwDrivers *drivers, const OwScene *scene, uint32_t sample);
/* The same for a new tumor of which only the altered genes are known. */
GArray *ow_drivers_in_list(const OwDrivers *drivers, const uint32_t *genes, uint32_t count);
