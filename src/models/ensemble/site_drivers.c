/* Carriers are Poisson, at the rate of the other sites times a gamma-distributed factor. That is near 1 for a
 * passenger and wide for a driver, and a gene that drives one site is likelier to drive another. */
#include "models/ensemble/site_drivers.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

typedef struct {
    double shape, mean;
} Factor;

static const Factor PASSENGER = {30, 1}, DRIVER = {0.7, 8};
/* Prior chances: of a cancer gene, that one drives a given site, and that another gene does. */
static const double CANCER_GENE = 0.03, DRIVES_SITE = 0.15, STRAY = 0.001;
static const double PRIOR_CARRIERS = 3, LEAST_GAIN = 0.01;
/* Each round takes the last one's drivers out of the rates. */
enum { ROUNDS = 3 };

typedef struct {
    double links, carriers, expected, log_ratio, chance, excess;
} Cell;

/* Up to a term that is the same for every factor. */
static double log_evidence(const Cell *cell, Factor factor)
{
    double rate = factor.shape / factor.mean;
    return (cell->carriers > 0 ? gsl_sf_lnpoch(factor.shape, cell->carriers) : 0) + factor.shape * log(rate) -
           (cell->carriers + factor.shape) * log(rate + cell->expected);
}

static double posterior(double prior, double log_ratio)
{
    return prior / (prior + (1 - prior) * exp(-log_ratio));
}

/* Returns the gene's excess over all sites. */
static double judge_sites(Cell *cells, uint32_t sites, double links, double passengers)
{
    double log_ratio = 0;
    for (Cell *cell = cells + 1; cell < cells + sites; cell++) {
        double elsewhere = passengers - (cell->carriers - cell->excess);
        cell->expected = cell->links * (elsewhere + PRIOR_CARRIERS) / (links - cell->links);
        cell->log_ratio = MIN(log_evidence(cell, DRIVER) - log_evidence(cell, PASSENGER), 50);
        log_ratio += log1p(DRIVES_SITE * expm1(cell->log_ratio));
    }
    double prior = STRAY + DRIVES_SITE * posterior(CANCER_GENE, log_ratio);
    double excess = 0;
    for (Cell *cell = cells + 1; cell < cells + sites; cell++) {
        cell->chance = posterior(prior, cell->log_ratio);
        excess += cell->excess = cell->chance * MAX(cell->carriers - cell->expected, 0);
    }
    return excess;
}

static double gain_of(const Cell *cell)
{
    return cell->chance *
           ((cell->carriers + DRIVER.shape) / (cell->expected + DRIVER.shape / DRIVER.mean) - 1);
}

OwSiteDrivers ow_site_drivers_of(const OwSparse *patients_by_gene, const uint32_t *site_of, uint32_t sites)
{
    const OwSparse *by_gene = patients_by_gene;
    g_autofree Cell *cells = g_new0(Cell, sites);
    uint32_t entries = ow_sparse_entries(by_gene);
    for (uint32_t entry = 0; entry < entries; entry++)
        cells[site_of[by_gene->column[entry]]].links++;
    double links = entries + PRIOR_CARRIERS * by_gene->rows;
    g_autoptr(OwSparse) gains = ow_sparse_new(by_gene->rows, sites, entries, true);
    float *passenger = g_new0(float, by_gene->rows);
    for (uint32_t gene = 0, count = 0; gene < by_gene->rows; gains->start[++gene] = count) {
        double carriers = ow_sparse_degree(by_gene, gene);
        if (carriers == 0)
            continue;
        for (Cell *cell = cells; cell < cells + sites; cell++)
            *cell = (Cell){.links = cell->links};
        for (uint32_t entry = by_gene->start[gene]; entry < by_gene->start[gene + 1]; entry++)
            cells[site_of[by_gene->column[entry]]].carriers++;
        double excess = 0;
        for (unsigned round = 0; round < ROUNDS; round++)
            excess = judge_sites(cells, sites, links, carriers - excess);
        passenger[gene] = (float)log1p(-excess / (carriers + PRIOR_CARRIERS));
        for (uint32_t site = 1; site < sites; site++) {
            if (cells[site].carriers > 0 && gain_of(&cells[site]) > LEAST_GAIN) {
                gains->column[count] = site;
                gains->weight[count++] = (float)gain_of(&cells[site]);
            }
        }
    }
    return (OwSiteDrivers){ow_sparse_transpose(gains), passenger};
}

void ow_site_drivers_clear(OwSiteDrivers *drivers)
{
    g_clear_pointer(&drivers->gains, ow_sparse_unref);
    g_clear_pointer(&drivers->passenger, g_free);
}
