// The twin of nearest.comp.
#include "opencl.h"

KERNEL(64, 1)
nearest(INPUT(float4) points, INPUT(float4) centres, OUTPUT(uint) choices, uint count, uint centre_count)
{
    uint index = GROUP_ID(x) * 64 + LOCAL_ID(x), choice = 0;
    float least = 1e30f;

    if (index >= count)
        return;
    float4 point = points[index];
    for (uint i = 0; i < centre_count; i++) {
        float4 offset = point - centres[i];
        float square = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;

        if (square < least) {
            least = square;
            choice = i;
        }
    }
    choices[index] = choice;
}
