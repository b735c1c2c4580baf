#include "analysis/cohort/residuals.h"

#include <math.h>

#include "base/entries.h"
#include "base/statistics.h"
#include "propagate/kernel.h"

/* A gene counts once in a tumor, so the commoner it is, the less its chance follows the burden. Levels are
 * the expected hits in a median tumor, from where chances are still in proportion to where nearly all are 1.
 */
enum { LEVELS = 28 };
static const double LOWEST_LEVEL = 0.0005, LEVEL_RATIO = 1.5;

/* Each patient's alterations for each gene that they were assayed for, of the genes that anyone has altered.
 */
static float *paces_of(const OwCarriers *carriers)
{
    const OwSparse *of_gene = carriers->of_gene;
    g_autofree uint32_t *widths = g_new0(uint32_t, carriers->panels->len + 1);
    for (unsigned panel = 0; panel < carriers->panels->len; panel++)
        for (uint32_t gene = 0; gene < of_gene->rows; gene++)
            widths[panel] +=
                ow_sparse_degree(of_gene, gene) > 0 && ow_panel_has(carriers->panels->pdata[panel], gene);
    float *paces = g_new0(float, of_gene->columns + 1);
    for (uint32_t patient = 0; patient < of_gene->columns; patient++)
        if (carriers->burden[patient] > 0)
            paces[patient] = (float)carriers->burden[patient] / (float)widths[carriers->panel_of[patient]];
    return paces;
}

static OwSparse *chances_of(const OwCarriers *carriers)
{
    uint32_t patients = carriers->of_gene->columns;
    g_autofree float *paces = paces_of(carriers);
    double usual = ow_median_of_positive(paces, patients);
    OwSparse *chances =
        ow_sparse_new(carriers->panels->len * LEVELS, patients, (size_t)patients * LEVELS, true);
    for (uint32_t row = 0, entry = 0; row < chances->rows; chances->start[++row] = entry) {
        double level = LOWEST_LEVEL * pow(LEVEL_RATIO, row % LEVELS);
        for (uint32_t patient = 0; patient < patients; patient++) {
            if (paces[patient] > 0 && carriers->panel_of[patient] == row / LEVELS) {
                chances->column[entry] = patient;
                chances->weight[entry++] = (float)-expm1(-level * paces[patient] / usual);
            }
        }
    }
    return chances;
}

static double weighted_sum(const OwSparse *matrix, uint32_t row, const float *weights)
{
    double sum = 0;
    for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++)
        sum += ow_sparse_weight(matrix, entry) * weights[matrix->column[entry]];
    return sum;
}

static double expected_at(const OwCarriers *carriers, const double *totals, uint32_t gene, unsigned level)
{
    double expected = 0;
    for (unsigned panel = 0; panel < carriers->panels->len; panel++)
        if (ow_panel_has(carriers->panels->pdata[panel], gene))
            expected += totals[panel * LEVELS + level];
    return expected;
}

OwResiduals ow_residuals_of(OwCarriers carriers, const float *weights)
{
    OwSparse *chances = chances_of(&carriers);
    g_autofree double *totals = g_new0(double, chances->rows + 1);
    for (uint32_t row = 0; row < chances->rows; row++)
        totals[row] = weighted_sum(chances, row, weights);
    g_auto(OwEntries) blend = ow_entries_new();
    for (uint32_t gene = 0; gene < carriers.of_gene->rows; gene++) {
        double seen = weighted_sum(carriers.of_gene, gene, weights);
        unsigned level = 0;
        while (level + 1 < LEVELS && expected_at(&carriers, totals, gene, level) * sqrt(LEVEL_RATIO) < seen)
            level++;
        double expected = expected_at(&carriers, totals, gene, level);
        for (unsigned panel = 0; panel < carriers.panels->len && seen > 0; panel++)
            if (ow_panel_has(carriers.panels->pdata[panel], gene))
                ow_entries_add(&blend, gene, panel * LEVELS + level, (float)(seen / expected));
    }
    return (OwResiduals){carriers, chances, ow_entries_matrix(&blend, carriers.of_gene->rows, chances->rows)};
}

void ow_residuals_clear(OwResiduals *residuals)
{
    ow_carriers_clear(&residuals->carriers);
    g_clear_pointer(&residuals->chances, ow_sparse_unref);
    g_clear_pointer(&residuals->blend, ow_sparse_unref);
}

void ow_residuals_add(const OwResiduals *residuals, const OwLanes *factors, OwLanes *sums)
{
    uint32_t genes = residuals->blend->rows;
    g_autoptr(OwLanes) by_level = ow_lanes_unset(residuals->chances->rows + 1);
    g_autoptr(OwLanes) seen = ow_lanes_unset(genes);
    g_autoptr(OwLanes) expected = ow_lanes_unset(genes);
    ow_multiply(residuals->carriers.of_gene, factors, seen);
    ow_multiply(residuals->chances, factors, by_level);
    ow_multiply(residuals->blend, by_level, expected);
    for (uint32_t gene = 0; gene < genes; gene++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            sums[gene].lane[lane] += seen[gene].lane[lane] - expected[gene].lane[lane];
}
