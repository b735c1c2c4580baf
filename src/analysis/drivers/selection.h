/* Step 4: the test of whether a gene's mutations were selected for. It asks whether too many truncate the
 * protein, whether too many alter it, and whether they pile up in one place. */
#pragma once

#include "analysis/drivers/passengers.h"

/* The logs of the chances that passengers hit a mutated locus again, and then once more, and so on. */
typedef struct {
    double log_second, log_further;
} OwRepeatRates;

OwRepeatRates ow_repeat_rates_of(const OwPassengers *passengers);

/* Natural logs of p values. */
typedef struct {
    double loss, gain, pile, all;
} OwSelection;

OwSelection ow_selection_of(const OwPassengers *passengers, OwRepeatRates repeats, uint32_t gene,
                            OwMutationList list);
