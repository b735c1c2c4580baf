/* What a cohort says about a tumor's genes. A sample of the cohort is described as if its patient were not
 * in it, so that it looks like a new tumor, whichever of its links a query shows. */
#pragma once

#include "models/ensemble/partners.h"
#include "models/ensemble/site_drivers.h"
#include "models/ensemble/spectrum.h"
#include "propagate/diffusion.h"

/* This column is 1 for a gene that no other patient has. Its frequency is given as if one had it. */
enum { OW_UNSEEN_COLUMN = 0 };

typedef struct {
    OwSparse *rows, *columns; /* patients by genes, and its transpose: a patient's samples are merged */
    /* A patient can be taken out of counts and regressions, but not out of the choice of a panel, the
     * axes or the drivers. Those are made from `shown`: the rows without one part of the links, which lessons
     * may hide. */
    OwSparse *shown;
    uint32_t *row_of;  /* per sample */
    uint32_t *site_of; /* per sample: its site's pool, or 0 */
    uint32_t pool_count;
    OwPool *pools;          /* the whole cohort, then each site; that of a small site is empty */
    float *burden_sums;     /* per gene: the sum of its carriers' log burdens */
    double burden_total;    /* the sum of those */
    OwLanes *tumor_axes;    /* per row, as in OwSpectrum */
    float *gene_axes;       /* axis by axis: the sum of each gene's carriers' places */
    OwSiteDrivers drivers;  /* from `shown` */
    OwDiffusion *diffusion; /* NULL without a network */
    OwFeatures fixed;       /* the same for every tumor */
} OwCohortEvidence;

/* Clear it even if this fails. */
bool ow_cohort_evidence_init(OwCohortEvidence *evidence, const OwRun *run, unsigned hidden_part,
                             GError **error);
void ow_cohort_evidence_clear(OwCohortEvidence *evidence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwCohortEvidence, ow_cohort_evidence_clear)
size_t ow_cohort_evidence_bytes(const OwCohortEvidence *evidence);

/* The pool of the query's site, or 0. */
uint32_t ow_site_pool_of(const OwCohortEvidence *evidence, const OwQuery *query);

/* `chosen` (optional) has a row for each query: the only genes to describe, with all of its patient's. */
bool ow_describe_tumors(const OwCohortEvidence *evidence, const OwQuery *queries, size_t count,
                        const OwSparse *chosen, OwFeatureSink sink, void *context, OwJob *job,
                        GError **error);
