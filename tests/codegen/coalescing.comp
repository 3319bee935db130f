// Tuples, loop variables and the arms of a branch find their registers without a copy, on every target.
// RUN: for target in gfx1200 gfx1100 gfx1250; do wavecc --verify -mcpu=$target -S %s -o - | FileCheck %s; done
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 counts; vec4 data[]; };

// CHECK-NOT: {{v_(dual_)?mov_b[0-9]+(_e32)? v[^ ]+, v|v_swap}}
// CHECK:     s_endpgm
void main()
{
    uint id = gl_LocalInvocationID.x;
    vec4 sum = data[id].wzyx * 3.0;
    for (uint i = 0; i < counts.x; i++) {
        vec4 next = data[id + 32 * i];
        if (next.x > 0) {
            sum = fma(next, next.yzwx, sum);
            data[id + 1000] = next * sum;
        }
    }
    data[id] = sum;
}
