#include "models/ensemble/axes.h"

#include <math.h>

#include "base/random.h"
#include "propagate/kernel.h"

enum { ITERATIONS = 16 };

/* Every degree is raised by the mean degree, or a few tumors with one gene would make an axis. */
static void divide_by_degrees(OwLanes *block, const OwSparse *matrix, float power)
{
    float mean = (float)ow_sparse_entries(matrix) / (float)matrix->rows;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        float factor = powf((float)ow_sparse_degree(matrix, row) + mean, -power);
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            block[row].lane[lane] *= factor;
    }
}

/* Modified Gram-Schmidt over the lanes. */
static void orthonormalise(OwLanes *block, uint32_t count)
{
    for (unsigned lane = 0; lane < OW_LANES; lane++) {
        double products[OW_LANES] = {0};
        for (uint32_t row = 0; row < count; row++)
            for (unsigned other = lane; other < OW_LANES; other++)
                products[other] += (double)block[row].lane[lane] * block[row].lane[other];
        double per_square = products[lane] > FLT_MIN ? 1 / products[lane] : 0;
        for (uint32_t row = 0; row < count; row++) {
            double own = block[row].lane[lane];
            for (unsigned other = lane + 1; other < OW_LANES; other++)
                block[row].lane[other] -= (float)(own * products[other] * per_square);
            block[row].lane[lane] = (float)(own * sqrt(per_square));
        }
    }
}

static void standardise(OwLanes *tumors, const OwSparse *cohort, unsigned lane)
{
    double mean = 0;
    double square = 0;
    for (uint32_t row = 0; row < cohort->rows; row++) {
        double share = (double)ow_sparse_degree(cohort, row) / ow_sparse_entries(cohort);
        mean += share * tumors[row].lane[lane];
        square += share * tumors[row].lane[lane] * tumors[row].lane[lane];
    }
    double variance = square - mean * mean;
    double scale = variance > 1e-6 * square ? 1 / sqrt(variance) : 0;
    for (uint32_t row = 0; row < cohort->rows; row++)
        tumors[row].lane[lane] = (float)((tumors[row].lane[lane] - mean) * scale);
}

/* Subspace iteration. Lane 0 takes up plain frequency. */
OwAxes ow_axes_of(const OwSparse *cohort, const OwSparse *by_gene)
{
    OwLanes *tumors = ow_lanes_new(cohort->rows);
    OwLanes *genes = ow_lanes_new(by_gene->rows);
    if (MIN(cohort->rows, by_gene->rows) < OW_LANES)
        return (OwAxes){tumors, genes};
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    for (uint32_t gene = 0; gene < by_gene->rows; gene++)
        for (unsigned lane = 0; lane < OW_LANES && ow_sparse_degree(by_gene, gene) > 0; lane++)
            genes[gene].lane[lane] = lane == 0 ? 1 : (float)ow_random_real(&random) - 0.5F;
    for (unsigned i = 1; i <= ITERATIONS; i++) {
        divide_by_degrees(genes, by_gene, 1);
        ow_multiply(cohort, genes, tumors);
        divide_by_degrees(tumors, cohort, 0.5F);
        orthonormalise(tumors, cohort->rows);
        divide_by_degrees(tumors, cohort, 0.5F);
        for (unsigned lane = 0; i == ITERATIONS && lane < OW_LANES; lane++)
            standardise(tumors, cohort, lane);
        ow_multiply(by_gene, tumors, genes);
    }
    return (OwAxes){tumors, genes};
}

void ow_axes_clear(OwAxes *axes)
{
    g_aligned_free(axes->tumors);
    g_aligned_free(axes->genes);
}
