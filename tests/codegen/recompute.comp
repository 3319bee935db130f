// Offsets that two unrolled loops share are computed again if keeping them would cost waves, and only then.
//
// RUN: sums() { wavecc -mcpu=gfx1100 --verify --stop-after=schedule -DCOUNT=$1 %s | grep -c 'v_add_nc_u32 .*0x7000\b'; }
// RUN: sums 8 | grep -x 1
// RUN: sums 120 | grep -x 2
// RUN: wavecc stats -mcpu=gfx1100 --json -DCOUNT=120 %s | grep '"waves_per_simd": 16'
//
// Only the first two of each lane's elements are in bounds, and they end as 1 and 2.
// RUN: wavecc run -mcpu=gfx1100 -DCOUNT=120 %s --buffer 0=zero:8192 --print 0:u32 | sort | uniq -c | xargs | grep -x '1920 0 64 1 64 2'
#version 450
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

void main()
{
    uint id = gl_LocalInvocationID.x;

    [[unroll]] for (uint i = 0; i < COUNT; i++)
        data[id + 1024 * i] = 7;
    if (data[id + 64] == 0) {
        [[unroll]] for (uint i = 0; i < COUNT; i++)
            data[id + 1024 * i] = i + 1;
    }
}
