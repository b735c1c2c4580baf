#include "analysis/drivers/prior.h"

#include <math.h>
#include <stdlib.h>

/* The part of the weight that follows the prior. The rest is even, so it costs no gene more than half. */
static const double PRIOR_SHARE = 0.5;
/* A type of cancer has about so many drivers that a cohort can show. */
static const double USUAL_DRIVERS = 20;
/* The p values of drivers have a density that grows with 1 / p to this power, as planted ones do. */
static const double ODDS_POWER = 0.65;

static const char *fact_of(const OwSource *source, const char *key, uint32_t name)
{
    const OwAttribute *attribute = ow_source_find_attribute(source, "gene", key);
    const char *value = attribute ? ow_attribute_value(attribute, name) : NULL;
    return value ? value : "";
}

static void read_genes(OwDriverPrior *prior, const OwDataset *data, const OwSource *source)
{
    const OwNames *names = source ? ow_source_find_names(source, "gene") : NULL;
    g_auto(OwEntries) hotspots = ow_entries_new();
    for (uint32_t name = 0; names && name < ow_names_count(names); name++) {
        uint32_t gene = ow_dataset_find(data, OW_GENE, ow_names_text(names, name), NULL);
        if (gene == OW_NONE)
            continue;
        struct OwKnownGene *known = &prior->of[gene];
        known->types = fmaxf(known->types, fmaxf(1, strtof(fact_of(source, "known_types", name), NULL)));
        for (OwDriverRole role = OW_ONCOGENE; role <= OW_TUMOR_SUPPRESSOR; role++)
            if (g_str_equal(fact_of(source, "known_role", name), ow_driver_role_name(role)))
                known->role = role;
        char *rest = (char *)fact_of(source, "known_hotspots", name);
        for (unsigned long residue = 0;
             (residue = strtoul(rest, &rest, 10)) > 0 && residue < OW_GENOMIC_LOCI;)
            ow_entries_add(&hotspots, gene, (uint32_t)residue, 1);
    }
    prior->hotspots = ow_entries_matrix(&hotspots, ow_layer(data, OW_GENE)->count, OW_GENOMIC_LOCI);
}

OwDriverPrior ow_driver_prior_of(const OwDataset *data, const OwSource *source,
                                 const OwPassengers *passengers)
{
    uint32_t count = ow_layer(data, OW_GENE)->count;
    OwDriverPrior prior = {.of = g_new0(struct OwKnownGene, count + 1)};
    read_genes(&prior, data, source);
    double total = 0;
    for (uint32_t gene = 0; gene < count; gene++)
        total += ow_gene_was_assayed(passengers, gene) ? prior.of[gene].types : 0;
    for (struct OwKnownGene *known = prior.of; known < prior.of + count; known++)
        known->weight =
            total > 0
                ? (float)(1 - PRIOR_SHARE + PRIOR_SHARE * known->types * passengers->assayed_count / total)
                : 1;
    return prior;
}

void ow_driver_prior_clear(OwDriverPrior *prior)
{
    g_free(prior->of);
    ow_unref(prior->hotspots);
}

double ow_driver_chance(double log_p, double weight, uint32_t gene_count)
{
    double prior_odds = weight * USUAL_DRIVERS / gene_count;
    return 1 / (1 + exp(ODDS_POWER * log_p) / (1 - ODDS_POWER) / prior_odds);
}

const char *ow_driver_role_name(OwDriverRole role)
{
    static const char *const NAMES[] = {NULL, "oncogene", "tumor suppressor"};
    return NAMES[role];
}
