// The twin of product.comp.
#include "opencl.h"

KERNEL(16, 16)
product(INPUT(float) a, INPUT(float) b, OUTPUT(float) c, uint width, uint depth)
{
    LOCAL float a_tile[16][64];
    LOCAL float b_tile[16][64];
    uint x = LOCAL_ID(x), y = LOCAL_ID(y);
    uint row = GROUP_ID(y) * 64, column = GROUP_ID(x) * 64;
    float sums[4][4];

    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++)
            sums[i][j] = 0;
    for (uint start = 0; start < depth; start += 16) {
        for (uint i = 0; i < 4; i++) {
            a_tile[x][y * 4 + i] = a[(row + y * 4 + i) * depth + start + x];
            b_tile[y][x * 4 + i] = b[(start + y) * width + column + x * 4 + i];
        }
        BARRIER();
        for (uint k = 0; k < 16; k++)
            for (uint i = 0; i < 4; i++)
                for (uint j = 0; j < 4; j++)
                    sums[i][j] += a_tile[k][y * 4 + i] * b_tile[k][x * 4 + j];
        BARRIER();
    }
    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++)
            c[(row + y * 4 + i) * width + column + x * 4 + j] = sums[i][j];
}
