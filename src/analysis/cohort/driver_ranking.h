/* The likely drivers among altered genes. A score is the product of three factors: how far the gene's
 * alterations exceed the passengers expected, whether other sites have such an excess too, and the network.
 * No list of known drivers enters it. */
#pragma once

#include "analysis/cohort/alterations.h"
#include "base/table.h"
#include "models/model.h"

typedef struct {
    const char *site;     /* whose tumors are counted; NULL for the cohort */
    const OwQuery *tumor; /* optional: rank only these genes, and leave its sample out of all counts */
    bool rare;            /* rank the rarely altered genes, by the heat that the best drivers send them */
    bool uses_network;
} OwDriverQuestion;

typedef struct OwDriverRanking OwDriverRanking;

/* It borrows the scene and the question's pointers. */
OwDriverRanking *ow_driver_ranking_new(const OwScene *scene, const OwDriverQuestion *question, OwJob *job,
                                       GError **error);
void ow_driver_ranking_free(OwDriverRanking *drivers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDriverRanking, ow_driver_ranking_free)

/* `rank gene score tumors expected degree support` */
OwTable *ow_driver_ranking_table(const OwDriverRanking *drivers, size_t top);
/* `evidence factor detail`; the factors multiply to the score. Fails for a gene that is not ranked. */
OwTable *ow_driver_ranking_why(const OwDriverRanking *drivers, uint32_t gene, GError **error);
