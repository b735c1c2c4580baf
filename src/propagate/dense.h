/* Dense algebra on blocks of lanes. Sums run lane by lane, so every instruction set gives the same bits. */
#pragma once

#include "base/simd.h"

OW_SIMD_DECLARE(double, ow_dot, (const OwLanes *a, const OwLanes *b, size_t blocks));
/* to += factor * from */
OW_SIMD_DECLARE(void, ow_add_scaled, (OwLanes * to, const OwLanes *from, float factor, size_t blocks));
