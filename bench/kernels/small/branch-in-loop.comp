#version 450
#extension GL_EXT_control_flow_attributes : require
// Each unrolled iteration has a small branch of arithmetic, which need not keep the loads apart.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
void main() {
    float sum = 0.0;
    [[unroll]] for (uint k = 0; k < 8; k++) {
        uint i = gl_GlobalInvocationID.x + 192 * k;
        vec4 u = a[i], v = a[i + 64], m = a[i + 128];
        if (m.x != 0.0) { u = u * m.y + m.x; v = v * m.y + m.x; }
        sum += dot(u, v);
    }
    b[gl_GlobalInvocationID.x] = sum;
}
