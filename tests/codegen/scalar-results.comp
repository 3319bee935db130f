// Scalar registers that a vector instruction may not write.
// RUN: wavecc -S --verify -mwavefrontsize64 -o - %s | FileCheck --check-prefix=WAVE64 %s
// RUN: wavecc -S --verify -mwavefrontsize64 -mcpu=gfx1100 -o - %s | FileCheck --check-prefix=WAVE64 %s
// RUN: wavecc -S --verify -o - %s | FileCheck --check-prefix=WAVE32 %s
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint64_t data[]; };
layout(push_constant) uniform Push { uint a, b, c; float f; uint64_t q; };

void main()
{
    uint i = gl_LocalInvocationID.x;
    uint64_t x = data[i];

    // The second half of a wave64 would read what the first wrote.
    // WAVE64-NOT: v_{{(cmp|add_co)_.*}} s{{\[}}[[FIRST:[0-9]+]]:{{[0-9]+}}], {{(.*, )?}}s[[FIRST]]{{(,|$)}}
    // WAVE64: s_endpgm
    bool chosen = i < a + 1 && uint(x) > b * 3 || uint(x >> 32) == c * 5;
    data[i] = chosen ? x + q * 3 : uint64_t(i) * uint64_t(uint(x));

    // WAVE32: v_s_sqrt_f32 s{{[0-9]+}},
    data[i + 64] = subgroupInverseBallot(uvec4(floatBitsToUint(sqrt(f)), 0, 0, 0)) ? uint(x) : i;
}
