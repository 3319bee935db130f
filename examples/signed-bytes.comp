// Dequantizes rows of 64 signed 8-bit weights. Each row has a signed 16-bit zero point.
//
// A workgroup takes one row, so every lane wants the same zero point: that is one s_buffer_load_i16.
// Each lane wants a weight of its own: that is a buffer_load_i8. Neither needs a sign extension after it.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Weights { int8_t weights[]; };
layout(binding = 1) readonly buffer ZeroPoints { int16_t zero_points[]; };
layout(binding = 2) writeonly buffer Results { float results[]; };
layout(push_constant) uniform Parameters { float scale; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    results[i] = scale * float(int(weights[i]) - int(zero_points[gl_WorkGroupID.x]));
}
