// Counts bytes with atomics: in shared memory first, and then once for each workgroup in the buffer.
#version 450
layout(local_size_x = 256) in;
layout(push_constant) uniform Sizes { uint count, groups; };
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Totals { uint totals[]; };
shared uint bins[256];

void main()
{
    uint lane = gl_LocalInvocationID.x;

    bins[lane] = 0;
    barrier();
    for (uint i = gl_WorkGroupID.x * 256 + lane; i < count; i += groups * 256) {
        uint word = words[i];

        for (uint shift = 0; shift < 32; shift += 8)
            atomicAdd(bins[word >> shift & 255], 1u);
    }
    barrier();
    if (bins[lane] != 0)
        atomicAdd(totals[lane], bins[lane]);
}
