/* The mutations that a group of tumors would have if none drove them. Drivers, pathways, enrichment and seed
 * weights all rest on this one model, which docs/drivers.md describes.
 *
 * A gene's protein-changing passengers follow its length, the burdens of the tumors that assayed it, and the
 * rate of its neighbours on the chromosome. Its own rate differs from that by a gamma-distributed factor,
 * which its controls narrow down. These are its silent mutations or, where files have none, its mutations in
 * the tumors with the highest burdens. A few genes are outliers, with a far higher rate: their length is
 * wrong, their reads are mapped badly, or an enzyme targets them. */
#pragma once

#include "data/cohort/coding_genes.h"
#include "data/cohort/mutations.h"

enum { OW_PACE_CLASSES = 32 };

typedef struct {
    OwCodingGenes *genes;
    OwMutations *mutations;
    float *baseline; /* per gene: its passengers before its controls are heeded; 0 if it was not assayed */
    float *region;   /* per gene: the factor in that for its neighbours */
    float *controls; /* per gene */
    float *pace;     /* per patient: their part in the passengers of a gene that all were assayed for */
    double per_passenger; /* the controls that a gene has for each protein-changing passenger */
    double shape;         /* of the gamma distribution */

    float usual_pace; /* the median */
    bool silent_controls;
    struct {
        float patients, pace;
    } classes[OW_PACE_CLASSES]; /* of patients whose paces are within a factor of two */
    uint32_t assayed_count;     /* of genes; an exome's include those that no file names */
} OwPassengers;

/* It sees only the scene's links, so a fold hides what it holds out. It does not keep `group`. */
OwPassengers *ow_passengers_new(const OwScene *scene, const OwGroup *group);
void ow_passengers_free(OwPassengers *passengers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPassengers, ow_passengers_free)
size_t ow_passengers_bytes(const OwPassengers *passengers);

/* More mutations than this would be more than passengers, and must not raise the rate of other genes. */
static inline double ow_most_plausible(double expected)
{
    return 3 * expected + 3;
}

/* A negative binomial number, whose variance is mean + mean^2 / size. */
typedef struct {
    double mean, size;
} OwCount;

/* A gene's protein-changing passengers, if it is an ordinary gene and if it is an outlier. */
OwCount ow_ordinary_passengers(const OwPassengers *passengers, uint32_t gene);
OwCount ow_outlier_passengers(const OwPassengers *passengers, uint32_t gene);
/* That it is an outlier, given its silent mutations. */
double ow_outlier_chance(const OwPassengers *passengers, uint32_t gene);
/* The patients who would have one of so many passengers. `assayed` is the part of them that could. */
double ow_passenger_carriers(const OwPassengers *passengers, double mean, double assayed);
