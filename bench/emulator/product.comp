// A matrix product in tiles of 16 by 16.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Shape { uint n; };
layout(binding = 0) readonly buffer Factors { float factors[]; }; // two matrices of n by n
layout(binding = 1) writeonly buffer Product { float product[]; };
shared float left[16][16], right[16][16];

void main()
{
    uvec2 at = gl_GlobalInvocationID.xy, here = gl_LocalInvocationID.xy;
    float sum = 0;

    for (uint start = 0; start < n; start += 16) {
        left[here.y][here.x] = factors[at.y * n + start + here.x];
        right[here.y][here.x] = factors[(n + start + here.y) * n + at.x];
        barrier();
        for (uint k = 0; k < 16; k++)
            sum += left[here.y][k] * right[k][here.x];
        barrier();
    }
    product[at.y * n + at.x] = sum;
}
