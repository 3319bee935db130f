// The sum of each row of n floats: strided sums, then a tree in shared memory.
#version 450
layout(local_size_x = 128) in;
layout(push_constant) uniform Shape { uint n; };
layout(binding = 0) readonly buffer Rows { float rows[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
shared float partial[128];

void main()
{
    uint lane = gl_LocalInvocationIndex;
    float sum = 0;

    for (uint i = lane; i < n; i += 128)
        sum += rows[gl_WorkGroupID.x * n + i];
    partial[lane] = sum;
    for (uint step = 64; step > 0; step /= 2) {
        barrier();
        if (lane < step)
            partial[lane] += partial[lane + step];
    }
    if (lane == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
