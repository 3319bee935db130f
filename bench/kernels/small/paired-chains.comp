#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
// A register tile of 32 float sums over halves in shared memory. Each sum is a chain of dependent FMAs.
layout(local_size_x = 128) in;
layout(push_constant) uniform P { uint iterations; };
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
shared f16vec4 tile[1024];
void main() {
    uint t = gl_LocalInvocationID.x;
    float sums[32];
    [[unroll]] for (uint n = 0; n < 32; n++) sums[n] = 0.0;
    [[unroll]] for (uint n = 0; n < 8; n++) tile[t + 128 * n] = f16vec4(a[t + 128 * n]);
    barrier();
    for (uint i = 0; i < iterations; i++)
        [[unroll]] for (uint k = 0; k < 8; k++)
            [[unroll]] for (uint c = 0; c < 4; c++)
                [[unroll]] for (uint r = 0; r < 8; r++) {
                    vec4 x = vec4(tile[(t & 3) * 72 + r * 9 + k + i]);
                    vec4 y = vec4(tile[512 + (t >> 4) * 36 + c * 9 + k + i]);
                    float sum = fma(x.z, y.z, fma(x.w, y.w, sums[c * 8 + r]));
                    sums[c * 8 + r] = fma(x.x, y.x, fma(x.y, y.y, sum));
                }
    [[unroll]] for (uint n = 0; n < 32; n++) b[t + 128 * n] = sums[n];
}
