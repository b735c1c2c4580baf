#include "analysis/drivers/explain.h"

#include <math.h>

#include "analysis/drivers/evidence.h"

static double network_factor_of(const OwDriverEvidence *evidence, uint32_t gene)
{
    return evidence->network_factor ? evidence->network_factor[gene] : 1;
}

OwDriverReasons ow_driver_reasons(const OwDrivers *drivers, uint32_t gene)
{
    const OwDriverEvidence *evidence = drivers->evidence;
    const OwPassengers *passengers = evidence->test->passengers;
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    ow_mutations_of_gene(passengers->mutations, gene, OW_NONE, mutations);
    OwSelection selection = ow_selection_of(evidence->test, gene, mutations);
    if (isnan(drivers->genes[gene].p))
        selection = (OwSelection){{NAN, NAN}, NAN, NAN, NAN};
    return (OwDriverReasons){.gene = passengers->genes->of[gene],
                             .mutations = ow_mutations_changing(passengers->mutations, gene),
                             .silent = passengers->mutations->silent[gene],
                             .expected = ow_ordinary_passengers(passengers, gene).mean,
                             .region = passengers->region[gene],
                             .silent_controls = passengers->silent_controls,
                             .loss_p = exp(selection.arms[OW_LOSS_ARM]),
                             .gain_p = exp(selection.arms[OW_GAIN_ARM]),
                             .clustering_p = exp(selection.clustering),
                             .genome_factor = evidence->genome_factor[gene],
                             .site_factor = evidence->site_factor[gene],
                             .network_factor = network_factor_of(evidence, gene),
                             .other_sites = evidence->other_sites,
                             .drives_elsewhere = evidence->elsewhere[gene]};
}

bool ow_driver_recurs(const OwDrivers *drivers, uint32_t gene)
{
    return drivers->evidence->recurs && drivers->evidence->recurs[gene];
}

uint32_t ow_drivers_with_length(const OwDrivers *drivers, OwLengthOrigin origin)
{
    const OwCodingGenes *genes = drivers->evidence->test->passengers->genes;
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++)
        count += drivers->genes[gene].mutated > 0 && genes->of[gene].origin == origin;
    return count;
}

double ow_driver_alteration_score(const OwDrivers *drivers, const OwDriverAlteration *alteration)
{
    double weighted = alteration->chance * network_factor_of(drivers->evidence, alteration->gene);
    return weighted / (weighted + 1 - alteration->chance);
}
