// The twin of collatz.comp.
#include "opencl.h"

KERNEL(64, 1)
collatz(INPUT(uint) seeds, OUTPUT(uint) results, uint count)
{
    uint index = GROUP_ID(x) * 64 + LOCAL_ID(x), steps = 0, peak = 0;

    if (index >= count)
        return;
    for (uint value = seeds[index] % 10000 + 1; value != 1; steps++) {
        if (value > 1000000)
            break;
        if (value % 2 == 0)
            value /= 2;
        else
            value = 3 * value + 1;
        if (value > peak)
            peak = value;
    }
    results[index] = peak << 8 | steps;
}
