#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
// A butterfly sum of halves. Each shuffle can be folded into the addition that uses it.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) writeonly buffer B { vec4 b[]; };
void main() {
    f16vec4 v = f16vec4(a[gl_GlobalInvocationID.x]);
    for (uint step = 1; step < 8; step *= 2)
        for (uint k = 0; k < 4; k++) v[k] += subgroupShuffleXor(v[k], step);
    b[gl_GlobalInvocationID.x] = vec4(v);
}
