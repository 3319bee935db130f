#version 450
// Transposes a matrix. With PITCH, each tile goes through shared memory, whose rows are that long.
layout(local_size_x = 32, local_size_y = 32) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
const uint N = 1024;
#ifdef PITCH
shared float t[32][PITCH];
#endif
void main() {
    uvec2 l = gl_LocalInvocationID.xy, o = gl_WorkGroupID.xy * 32;
#ifdef PITCH
    t[l.y][l.x] = a[(o.y + l.y) * N + o.x + l.x];
    barrier();
    b[(o.x + l.y) * N + o.y + l.x] = t[l.x][l.y];
#else
    b[(o.x + l.x) * N + o.y + l.y] = a[(o.y + l.y) * N + o.x + l.x];
#endif
}
