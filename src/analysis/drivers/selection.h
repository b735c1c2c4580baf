/* The test of whether a gene's mutations were selected for. Each mutation weighs more the lower its tumor's
 * burden. One arm adds up weights that favour truncation, another weights that favour missense, and a third
 * asks for hotspots. */
#pragma once

#include "analysis/drivers/hotspots.h"
#include "analysis/drivers/weighted_count.h"

typedef enum { OW_LOSS_ARM, OW_GAIN_ARM, OW_ARMS } OwTestArm;

typedef struct {
    OwPassengers *passengers;
    uint8_t (*weights)[OW_ARMS][OW_FRAMESHIFT + 1]; /* per patient, arm and class, in steps */
    OwWeightedCount arms[OW_ARMS];
    OwPiling piling;
} OwSelectionTest;

OwSelectionTest *ow_selection_test_new(const OwScene *scene, const OwGroup *group);
void ow_selection_test_free(OwSelectionTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSelectionTest, ow_selection_test_free)

/* Natural logs of p values. */
typedef struct {
    double arms[OW_ARMS], clustering, all;
    double if_ordinary; /* `all`, were the gene known to be no outlier */
} OwSelection;

/* `mutations` are the gene's, as ow_mutations_of_gene lists them. */
OwSelection ow_selection_of(const OwSelectionTest *test, uint32_t gene, const GArray *mutations);
