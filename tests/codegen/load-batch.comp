// A batch of vector loads takes all but a few registers of the budget, since one left out costs a second trip.
//
// RUN: first_batch() { wavecc -S %s -o - --verify "$@" | sed '/s_wait_loadcnt/,$d' | grep -c buffer_load_b32; }
// RUN: first_batch --max-vgprs=24 | grep -x 20
// RUN: first_batch --max-vgprs=16 | grep -x '1\?[0-9]'
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 1;

    for (uint i = 0; i < 20; i++)
        sum ^= source[id + 64 * i];
    result[id] = sum;
}
