// The length and the peak of a Collatz sequence: a loop that lanes leave at different times, in two ways.
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Sizes { uint count; };
layout(binding = 0) readonly buffer Seeds { uint seeds[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

void main()
{
    uint index = gl_WorkGroupID.x * 64 + gl_LocalInvocationID.x, steps = 0, peak = 0;

    if (index >= count)
        return;
    for (uint value = seeds[index] % 10000 + 1; value != 1; steps++) {
        if (value > 1000000)
            break;
        if (value % 2 == 0)
            value /= 2;
        else
            value = 3 * value + 1;
        if (value > peak)
            peak = value;
    }
    results[index] = peak << 8 | steps;
}
