/* Step 3: the test of whether a gene's mutations were selected for. It asks whether there are too many,
 * whether too many truncate the protein, and whether they cluster in a hotspot. */
#pragma once

#include "analysis/drivers/passengers.h"

/* How passengers repeat at one locus. */
typedef struct {
    double log_second, log_further; /* the chances of a second hit, and then of each further one */
    double most;                    /* hits that some silent locus shows to be possible; often 0 */
    double log_of_most;             /* the chance of that */
} OwRepeatRates;

OwRepeatRates ow_repeat_rates_of(const OwPassengers *passengers);

/* Natural logs of p values. */
typedef struct {
    double recurrence, truncation, hotspot, all;
} OwSelection;

OwSelection ow_selection_of(const OwPassengers *passengers, const OwRepeatRates *repeats, uint32_t gene,
                            OwMutationList list);
