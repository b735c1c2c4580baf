/* Only the four operations and square roots, so that every instruction set gives the same bits. */
#include <math.h>

#include "analysis/subnetworks/beliefs.h"

enum { ROUNDS = 4 };
static const float FIRST_PRIOR = 0.02F, HIGHEST_PRIOR = 2.5F, SECOND_STEP = 0.5F;

/* Adds the second step to the first, and returns the factor that gives each lane a mean of 1. */
static OwLanes gather_heat(const OwBeliefNetwork *network, const OwLanes *restrict beliefs,
                           OwLanes *restrict heat, const OwLanes *restrict second)
{
    uint32_t slots = network->packed->matrix->rows;
    OwLanes total = {0};
    for (uint32_t slot = 0; slot < slots; slot++) {
        float echo = network->echo[slot];
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float further = second[slot].lane[lane] - echo * beliefs[slot].lane[lane];
            heat[slot].lane[lane] += SECOND_STEP * MAX(further, 0);
            total.lane[lane] += heat[slot].lane[lane];
        }
    }
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        total.lane[lane] = (float)slots / MAX(total.lane[lane], 1e-20F);
    return total;
}

static void update_beliefs(const OwBeliefNetwork *network, const OwLanes *restrict ratios,
                           const OwLanes *restrict heat, const OwLanes *restrict scale,
                           OwLanes *restrict beliefs)
{
    uint32_t slots = network->packed->matrix->rows;
    for (uint32_t slot = 0; slot < slots; slot++) {
        float cold = network->prior[slot];
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float lift = 1 + scale->lane[lane] * heat[slot].lane[lane];
            float prior = cold * lift * lift * sqrtf(lift);
            float odds = ratios[slot].lane[lane] * MIN(prior, HIGHEST_PRIOR);
            beliefs[slot].lane[lane] = odds / (1 + odds);
        }
    }
}

static void first_beliefs(uint32_t slots, const OwLanes *restrict ratios, OwLanes *restrict beliefs)
{
    for (uint32_t slot = 0; slot < slots; slot++)
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float odds = ratios[slot].lane[lane] * FIRST_PRIOR;
            beliefs[slot].lane[lane] = odds / (1 + odds);
        }
}

void OW_SIMD_NAME(ow_find_beliefs)(const OwBeliefNetwork *network, const OwLanes *ratios, OwLanes *beliefs,
                                   OwLanes *scratch)
{
    const OwSparse *matrix = network->packed->matrix;
    OwLanes *heat = scratch;
    OwLanes *second = scratch + matrix->rows;
    first_beliefs(matrix->rows, ratios, beliefs);
    for (unsigned round = 0; round < ROUNDS; round++) {
        ow_multiply(matrix, beliefs, heat);
        ow_multiply(matrix, heat, second);
        OwLanes scale = gather_heat(network, beliefs, heat, second);
        update_beliefs(network, ratios, heat, &scale, beliefs);
    }
}
