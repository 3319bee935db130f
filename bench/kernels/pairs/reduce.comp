// A sum of squares for each workgroup: a strided loop, and then a tree in shared memory.
#version 450
layout(local_size_x = 256) in;
layout(push_constant) uniform Sizes { uint count, groups; };
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
shared float partial[256];

void main()
{
    uint lane = gl_LocalInvocationID.x;
    float sum = 0;

    for (uint i = gl_WorkGroupID.x * 256 + lane; i < count; i += groups * 256)
        sum += values[i] * values[i];
    partial[lane] = sum;
    barrier();
    for (uint distance = 128; distance > 0; distance /= 2) {
        if (lane < distance)
            partial[lane] += partial[lane + distance];
        barrier();
    }
    if (lane == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
