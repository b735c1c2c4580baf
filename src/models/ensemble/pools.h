/* The counts behind a tumor's evidence, for the whole cohort and for each site. */
#pragma once

#include "models/ensemble/partners.h"
#include "models/patients.h"

enum { OW_WHOLE_COHORT = 0, OW_LEAST_POOL = 10 };
/* A cohort is taken to lack one in so many of its links, as it does in cross-validation. */
enum { OW_LINK_PARTS = 10 };

/* The patients of a site, or of the whole cohort, that have a link. */
typedef struct {
    GArray *patients; /* uint32_t */
    uint32_t links;
    float *carriers; /* per gene */
    float *coverage; /* see ow_group_coverage */
    OwPartners partners;
} OwPatientPool;

/* Immutable and reference-counted. */
typedef struct {
    OwPatients *patients;
    uint32_t count;
    OwPatientPool *pool; /* the whole cohort, then the sites that are large enough and not all of it */
    uint32_t *of_patient, *of_site; /* their pool; sites are numbered as in OwQuery */
    float *log_link_sums;           /* per gene: the sum over its carriers of log(1 + their links) */
    float usual_log_links;          /* the mean of that over all links */
    float least_links, most_links;  /* that a patient with any has */
    OwFeatures lengths;             /* one column, or none */
} OwPools;

/* Cached. NULL if cancelled or out of memory. */
OwPools *ow_pools_of(const OwScene *scene, OwJob *job, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPools, ow_unref)

/* That of the query's site, or OW_WHOLE_COHORT. */
uint32_t ow_pool_of_query(const OwPools *pools, const OwQuery *query);
