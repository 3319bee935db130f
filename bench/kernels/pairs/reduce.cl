// The twin of reduce.comp.
#include "opencl.h"

KERNEL(256, 1)
reduce(INPUT(float) values, OUTPUT(float) sums, uint count, uint groups)
{
    LOCAL float partial[256];
    uint lane = LOCAL_ID(x);
    float sum = 0;

    for (uint i = GROUP_ID(x) * 256 + lane; i < count; i += groups * 256)
        sum += values[i] * values[i];
    partial[lane] = sum;
    BARRIER();
    for (uint distance = 128; distance > 0; distance /= 2) {
        if (lane < distance)
            partial[lane] += partial[lane + distance];
        BARRIER();
    }
    if (lane == 0)
        sums[GROUP_ID(x)] = partial[0];
}
