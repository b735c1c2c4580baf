/* The tumors of a dataset: who was assayed for what, and what was found. Every count of tumors is taken
 * from here, by patient (see group.h). Immutable, and owned by its dataset. */
#pragma once

#include "data/cohort/variant.h"
#include "data/dataset.h"

/* The genes that an assay looked at. */
typedef struct {
    const char *name; /* its own, or else that of a file which has it; NULL for an exome */
    bool *has;        /* per gene; NULL for an exome or a genome, which has them all */
    uint32_t gene_count;
} OwPanel;

typedef struct {
    uint32_t gene;
    uint32_t variant; /* see ow_variant_of */
} OwAlteration;

typedef struct OwCohort {
    const OwDataset *data;
    /* The roster is the dataset's layer of samples. One with no known patient is a patient of its own. */
    uint32_t sample_count, gene_count, patient_count;
    uint32_t *patient_of;       /* per sample */
    const char **patient_names; /* in order */

    OwKinds kinds;                    /* those that some sample was assayed for */
    const OwPanel **panels[OW_KINDS]; /* per sample; NULL if it was not assayed for this kind */
    GPtrArray *all_panels;            /* owns them */

    /* A sample's alterations run from start[sample] to before start[sample + 1]: by gene, then as
     * ow_variant_compare orders them, with no repeats. Those that do not count are among them. */
    uint32_t *start;
    OwAlteration *alterations;
    const OwVariant **variants;

    /* Samples by genes, where an alteration counts: what the models see. */
    OwSparse *links;
} OwCohort;

static inline const OwVariant *ow_variant_of(const OwCohort *cohort, const OwAlteration *alteration)
{
    return cohort->variants[alteration->variant];
}

/* Puts alterations in the order of a sample's, and returns how many are left without the repeats. */
uint32_t ow_sort_alterations(const OwCohort *cohort, OwAlteration *alterations, uint32_t count);

/* `panel` is NULL for a sample that was not assayed. */
static inline bool ow_panel_has(const OwPanel *panel, uint32_t gene)
{
    return panel && (!panel->has || panel->has[gene]);
}

/* As `links`, from the alterations of some kinds. */
OwSparse *ow_cohort_links_of(const OwCohort *cohort, OwKinds kinds);
/* A sample's alterations of one gene, of which there are `count`. */
const OwAlteration *ow_cohort_find(const OwCohort *cohort, uint32_t sample, uint32_t gene, uint32_t *count);
/* Whether an alteration of one of these kinds would have been seen. One that was seen counts as assayed. */
bool ow_cohort_assayed(const OwCohort *cohort, uint32_t sample, uint32_t gene, OwKinds kinds);
/* A clinical column as a number per sample, NAN where it has none; free with g_free. Fails, naming the
 * value, if one is neither a number nor a way of saying that it is unknown. */
double *ow_cohort_numbers(const OwCohort *cohort, const char *column, GError **error);
/* The same as text, which the dataset owns. Fails, naming the columns that there are. */
const char *const *ow_cohort_column(const OwCohort *cohort, const char *column, GError **error);
/* The value as the column spells it; NULL if no sample has it. */
const char *ow_cohort_value(const OwCohort *cohort, const char *column, const char *wanted);
/* Whether a clinical value only says that there is none, as "Not Reported" does. "[20,40)" is a value. */
bool ow_value_is_unknown(const char *value);
