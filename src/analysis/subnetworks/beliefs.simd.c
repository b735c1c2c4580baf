/* Only the four operations and square roots, so that every instruction set gives the same bits. */
#include <math.h>

#include "analysis/subnetworks/beliefs.h"

/* In fewer rounds weak modules do not yet hold together, and in more the strongest takes all the heat. */
enum { ROUNDS = 3 };
/* Without a limit on the prior odds, a gene amid a strong module would join it on no evidence. */
static const float HIGHEST_PRIOR = 2;

/* The factor that gives each lane a mean of 1. */
static OwLanes scale_of(uint32_t slots, const OwLanes *heat)
{
    OwLanes total = {0};
    for (uint32_t slot = 0; slot < slots; slot++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            total.lane[lane] += heat[slot].lane[lane];
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        total.lane[lane] = total.lane[lane] > FLT_EPSILON ? (float)slots / total.lane[lane] : 0;
    return total;
}

/* The prior odds grow with 1 + heat to the power 2.5. */
static void update_beliefs(const OwBeliefNetwork *network, const OwLanes *restrict ratios,
                           const OwLanes *restrict heat, OwLanes *restrict beliefs)
{
    uint32_t slots = network->packed->matrix->rows;
    OwLanes scale = scale_of(slots, heat);
    for (uint32_t slot = 0; slot < slots; slot++) {
        float prior = network->prior[slot];
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float lift = 1 + scale.lane[lane] * heat[slot].lane[lane];
            float odds = ratios[slot].lane[lane] * MIN(prior * lift * lift * sqrtf(lift), HIGHEST_PRIOR);
            beliefs[slot].lane[lane] = odds / (1 + odds);
        }
    }
}

void OW_SIMD_NAME(ow_find_beliefs)(const OwBeliefNetwork *network, const OwLanes *ratios, OwLanes *beliefs,
                                   OwLanes *heat)
{
    const OwSparse *matrix = network->packed->matrix;
    for (uint32_t slot = 0; slot < matrix->rows; slot++)
        for (unsigned lane = 0; lane < OW_LANES; lane++) {
            float odds = ratios[slot].lane[lane] * OW_ALTERED_SHARE;
            beliefs[slot].lane[lane] = odds / (1 + odds);
        }
    for (unsigned round = 0; round < ROUNDS; round++) {
        ow_multiply(matrix, beliefs, heat);
        update_beliefs(network, ratios, heat, beliefs);
    }
}
