// The twin of scan.comp.
#include "opencl.h"

KERNEL(256, 1)
scan(INPUT(uint) values, OUTPUT(uint) sums, uint count)
{
    LOCAL uint totals[256];
    uint lane = LOCAL_ID(x), first = (GROUP_ID(x) * 256 + lane) * 4, total = 0;
    uint own[4];

    for (uint i = 0; i < 4; i++) {
        if (first + i < count)
            total += values[first + i];
        own[i] = total;
    }
    totals[lane] = total;
    BARRIER();
    for (uint distance = 1; distance < 256; distance *= 2) {
        if (lane >= distance)
            total += totals[lane - distance];
        BARRIER();
        totals[lane] = total;
        BARRIER();
    }
    for (uint i = 0; i < 4; i++)
        if (first + i < count)
            sums[first + i] = total - own[3] + own[i];
}
