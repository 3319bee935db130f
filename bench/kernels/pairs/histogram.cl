// The twin of histogram.comp.
#include "opencl.h"

KERNEL(256, 1)
histogram(INPUT(uint) words, OUTPUT(uint) totals, uint count, uint groups)
{
    LOCAL uint bins[256];
    uint lane = LOCAL_ID(x);

    bins[lane] = 0;
    BARRIER();
    for (uint i = GROUP_ID(x) * 256 + lane; i < count; i += groups * 256) {
        uint word = words[i];

        for (uint shift = 0; shift < 32; shift += 8)
            ATOMIC_ADD(bins[word >> shift & 255], 1u);
    }
    BARRIER();
    if (bins[lane] != 0)
        ATOMIC_ADD(totals[lane], bins[lane]);
}
