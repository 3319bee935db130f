// Transposes a matrix of any size through padded tiles of shared memory.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
layout(push_constant) uniform Sizes { uint width, height; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Turned { uint turned[]; };
shared uint tile[32][33];

void main()
{
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * 32, top = gl_WorkGroupID.y * 32;

    for (uint i = 0; i < 32; i += 8)
        if (left + x < width && top + y + i < height)
            tile[y + i][x] = source[(top + y + i) * width + left + x];
    barrier();
    for (uint i = 0; i < 32; i += 8)
        if (top + x < height && left + y + i < width)
            turned[(left + y + i) * height + top + x] = tile[x][y + i];
}
