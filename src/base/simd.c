#include "base/simd.h"

#include <stdatomic.h>

static const char *const isa_names[OW_ISA_COUNT] = {"baseline", "avx2", "avx512"};
static _Atomic OwIsa chosen = OW_ISA_COUNT;

static OwIsa widest(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return OW_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return OW_ISA_AVX2;
#endif
    return OW_ISA_BASELINE;
}

OwIsa ow_isa(void)
{
    if (chosen == OW_ISA_COUNT) {
        OwIsa isa = OW_ISA_BASELINE;
        while (isa < widest() && g_strcmp0(g_getenv("ONCOWALK_ISA"), isa_names[isa]) != 0)
            isa++;
        chosen = isa;
    }
    return chosen;
}

bool ow_set_isa(OwIsa isa)
{
    if (isa > widest())
        return false;
    chosen = isa;
    return true;
}

const char *ow_isa_name(OwIsa isa)
{
    return isa_names[isa];
}

OwLanes *ow_lanes_new(size_t count)
{
    return g_aligned_alloc0(MAX(count, 1), sizeof(OwLanes), _Alignof(OwLanes));
}
