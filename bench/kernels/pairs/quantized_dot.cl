// The twin of quantized_dot.comp.
#include "opencl.h"

KERNEL(32, 1)
quantized_dot(INPUT(uint) weights, INPUT(float) scales, INPUT(float) vector, OUTPUT(float) products,
              uint blocks)
{
    LOCAL float partial[32];
    uint lane = LOCAL_ID(x), row = GROUP_ID(x);
    float sum = 0;

    for (uint block = lane; block < blocks; block += 32) {
        float block_sum = 0;

        for (uint word = 0; word < 4; word++) {
            uint bits = weights[(row * blocks + block) * 4 + word];

            for (uint i = 0; i < 8; i++)
                block_sum += (float)((int)(bits >> 4 * i & 15) - 8) * vector[block * 32 + word * 8 + i];
        }
        sum += block_sum * scales[row * blocks + block];
    }
    partial[lane] = sum;
    BARRIER();
    if (lane == 0) {
        for (uint i = 1; i < 32; i++)
            sum += partial[i];
        products[row] = sum;
    }
}
