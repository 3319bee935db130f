// Prefix sums over each run of 1,024 numbers: four to an invocation, and doubling steps between them.
#version 450
layout(local_size_x = 256) in;
layout(push_constant) uniform Sizes { uint count; };
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
shared uint totals[256];

void main()
{
    uint lane = gl_LocalInvocationID.x, first = (gl_WorkGroupID.x * 256 + lane) * 4, total = 0;
    uint own[4];

    for (uint i = 0; i < 4; i++) {
        if (first + i < count)
            total += values[first + i];
        own[i] = total;
    }
    totals[lane] = total;
    barrier();
    for (uint distance = 1; distance < 256; distance *= 2) {
        if (lane >= distance)
            total += totals[lane - distance];
        barrier();
        totals[lane] = total;
        barrier();
    }
    for (uint i = 0; i < 4; i++)
        if (first + i < count)
            sums[first + i] = total - own[3] + own[i];
}
