/* A mixture of classes of tumors. Each class has a typical burden, and for each gene a rate at which it
 * drives. A gene that does not drive a tumor may still be hit by a passenger, the likelier the higher the
 * burden. */
#pragma once

#include "base/random.h"
#include "base/sparse.h"

enum { OW_PROFILE_GENES = 40, OW_MOST_CLASSES = 10 };

/* The weight of a gene that was not assayed. */
#define OW_NOT_ASSAYED (-1.0F)

typedef struct {
    /* Patients by at most OW_PROFILE_GENES genes. An entry is an alteration, and its weight the chance of a
     * passenger there; or else it is OW_NOT_ASSAYED. */
    OwSparse *entries;
    double *log_burdens;
    double rates[OW_PROFILE_GENES]; /* at which each gene drives, over all patients */
} OwObservations;

/* Fits `classes` to `count` of the patients, by expectation maximisation from a random start. Adds to each
 * one's row of `sums` what their classes lead one to expect: OW_PROFILE_GENES rates, and the log burden. */
void ow_add_class_means(const OwObservations *seen, const uint32_t *patients, uint32_t count,
                        unsigned classes, OwRandom *random, float *sums);
