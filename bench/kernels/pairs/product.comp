// c = a . b in tiles of 64 by 64 through shared memory, 4 by 4 for each invocation. Sizes are whole tiles.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Sizes { uint width, depth; };
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
shared float a_tile[16][64];
shared float b_tile[16][64];

void main()
{
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint row = gl_WorkGroupID.y * 64, column = gl_WorkGroupID.x * 64;
    float sums[4][4];

    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++)
            sums[i][j] = 0;
    for (uint start = 0; start < depth; start += 16) {
        for (uint i = 0; i < 4; i++) {
            a_tile[x][y * 4 + i] = a[(row + y * 4 + i) * depth + start + x];
            b_tile[y][x * 4 + i] = b[(start + y) * width + column + x * 4 + i];
        }
        barrier();
        for (uint k = 0; k < 16; k++)
            for (uint i = 0; i < 4; i++)
                for (uint j = 0; j < 4; j++)
                    sums[i][j] += a_tile[k][y * 4 + i] * b_tile[k][x * 4 + j];
        barrier();
    }
    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++)
            c[(row + y * 4 + i) * width + column + x * 4 + j] = sums[i][j];
}
