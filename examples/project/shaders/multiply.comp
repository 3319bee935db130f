// C = A * B for square matrices whose size is a multiple of TILE, a tile at a time through shared memory.
#version 450

#ifndef TILE
#define TILE 16
#endif

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Shape { uint size; };

shared float tile_a[TILE][TILE], tile_b[TILE][TILE];

void main()
{
    uvec2 local = gl_LocalInvocationID.xy, global = gl_GlobalInvocationID.xy;
    float sum = 0;

    for (uint start = 0; start < size; start += TILE) {
        tile_a[local.y][local.x] = a[global.y * size + start + local.x];
        tile_b[local.y][local.x] = b[(start + local.y) * size + global.x];
        barrier();
        for (uint k = 0; k < TILE; k++)
            sum += tile_a[local.y][k] * tile_b[k][local.x];
        barrier();
    }
    c[global.y * size + global.x] = sum;
}
