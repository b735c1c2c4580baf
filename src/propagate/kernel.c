/* A lone vector is a block of one lane: a sixteenth of the memory traffic, and the same bits. */
#define OW_SINGLE_LANE

typedef struct {
    float lane[1];
} Block;
#include "propagate/kernel_loops.h"

const OwKernel *ow_kernel_for(unsigned lanes)
{
    static const OwKernel single = {1, product, take_step, sweep_once};
    return lanes == 1 ? &single : OW_SIMD(ow_block_kernel)();
}
