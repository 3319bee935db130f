// The twin of transpose.comp.
#include "opencl.h"

KERNEL(32, 8)
transpose(INPUT(uint) source, OUTPUT(uint) turned, uint width, uint height)
{
    LOCAL uint tile[32][33];
    uint x = LOCAL_ID(x), y = LOCAL_ID(y);
    uint left = GROUP_ID(x) * 32, top = GROUP_ID(y) * 32;

    for (uint i = 0; i < 32; i += 8)
        if (left + x < width && top + y + i < height)
            tile[y + i][x] = source[(top + y + i) * width + left + x];
    BARRIER();
    for (uint i = 0; i < 32; i += 8)
        if (top + x < height && left + y + i < width)
            turned[(left + y + i) * height + top + x] = tile[x][y + i];
}
