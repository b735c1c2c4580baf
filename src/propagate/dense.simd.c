#include "propagate/dense.h"

#include "base/vector.h"

double OW_SIMD_NAME(ow_dot)(const OwLanes *a, const OwLanes *b, size_t blocks)
{
    OwLanes sums = {0};
    for (size_t block = 0; block < blocks; block++)
        OW_EACH_PART (p)
            OW_PART(sums, p) += OW_PART(a[block], p) * OW_PART(b[block], p);
    for (unsigned width = OW_LANES / 2; width > 0; width /= 2)
        for (unsigned lane = 0; lane < width; lane++)
            sums.lane[lane] += sums.lane[lane + width];
    return sums.lane[0];
}

void OW_SIMD_NAME(ow_add_scaled)(OwLanes *to, const OwLanes *from, float factor, size_t blocks)
{
    for (size_t block = 0; block < blocks; block++)
        OW_EACH_PART (p)
            OW_PART(to[block], p) += factor * OW_PART(from[block], p);
}
