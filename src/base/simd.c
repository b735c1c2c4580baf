#include "base/simd.h"

#include <stdatomic.h>
#include <string.h>

#include "base/system.h"

enum { HUGE_PAGE = 2 << 20 };

static const char *const isa_names[OW_ISA_COUNT] = {"baseline", "avx2", "avx512"};
static _Atomic OwIsa in_use = OW_ISA_COUNT;

static OwIsa widest(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        return OW_ISA_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return OW_ISA_AVX2;
#endif
    return OW_ISA_BASELINE;
}

OwIsa ow_isa(void)
{
    if (in_use == OW_ISA_COUNT) {
        OwIsa isa = OW_ISA_BASELINE;
        while (isa < widest() && g_strcmp0(g_getenv("ONCOWALK_ISA"), isa_names[isa]) != 0)
            isa++;
        in_use = isa;
    }
    return in_use;
}

bool ow_set_isa(OwIsa isa)
{
    if (isa > widest())
        return false;
    in_use = isa;
    return true;
}

OwLanes *ow_lanes_unset(size_t count)
{
    size_t bytes = MAX(count, 1) * sizeof(OwLanes);
    if (bytes < HUGE_PAGE / 2)
        return g_aligned_alloc(1, bytes, _Alignof(OwLanes));
    /* The kernel reads all over a block, so huge pages save both page faults and TLB misses. */
    size_t pages = (bytes + HUGE_PAGE - 1) / HUGE_PAGE;
    OwLanes *lanes = g_aligned_alloc(pages, HUGE_PAGE, HUGE_PAGE);
    ow_prefer_huge_pages(lanes, pages * HUGE_PAGE);
    return lanes;
}

OwLanes *ow_lanes_new(size_t count)
{
    return memset(ow_lanes_unset(count), 0, count * sizeof(OwLanes));
}

void ow_lanes_unpack(const float *block, unsigned width, const uint32_t *slot_of, uint32_t nodes,
                     unsigned chosen, const OwLanes *factors, float *const *results)
{
    /* A strip of rows stays in the nearest cache while each lane is taken from it. */
    enum { STRIP = 128 };
    static const OwLanes nothing;
    for (uint32_t first = 0; first < nodes; first += STRIP) {
        const float *rows[STRIP];
        uint32_t count = MIN(STRIP, nodes - first);
        for (uint32_t i = 0; i < count; i++)
            rows[i] =
                slot_of[first + i] == UINT32_MAX ? nothing.lane : block + (size_t)slot_of[first + i] * width;
        for (unsigned lane = 0; lane < width; lane++) {
            if (!(chosen >> lane & 1))
                continue;
            float factor = factors ? factors->lane[lane] : 1;
            float *result = results[lane] + first;
            for (uint32_t i = 0; i < count; i++)
                result[i] = factor * rows[i][lane];
        }
    }
}
