/* What stands behind one gene's place among a group's drivers. */
#pragma once

#include "analysis/cohort/drivers.h"
#include "data/cohort/passengers.h"

typedef struct {
    OwCodingGene gene;
    uint32_t mutations, silent; /* events, of which a patient may have two */
    double expected, region;    /* the passengers among those mutations, and the region's factor in that */
    bool silent_controls;
    double loss_p, gain_p, clustering_p; /* NAN where p is */
    double genome_factor, site_factor, network_factor;
    uint32_t other_sites;
    double drives_elsewhere; /* in about so many of them */
} OwDriverReasons;

OwDriverReasons ow_driver_reasons(const OwDrivers *drivers, uint32_t gene);
/* Whether it recurs by copy number, fusion or methylation, and more than the genes that are altered with it.
 */
bool ow_driver_recurs(const OwDrivers *drivers, uint32_t gene);
/* How many altered genes have a length from this origin. */
uint32_t ow_drivers_with_length(const OwDrivers *drivers, OwLengthOrigin origin);
/* The chance of one tumor's alteration, once the network has weighed its gene. */
double ow_driver_alteration_score(const OwDrivers *drivers, const OwDriverAlteration *alteration);
