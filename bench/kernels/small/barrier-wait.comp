#version 450
// A prefix sum in shared memory: each step stores, waits at a barrier, and loads.
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer B { uint b[]; };
shared uint s[128];
void main() {
    uint t = gl_LocalInvocationID.x, sum = a[gl_GlobalInvocationID.x];
    for (uint step = 1; step < 128; step *= 2) {
        s[t] = sum;
        barrier();
        if (t >= step) sum += s[t - step];
        barrier();
    }
    b[gl_GlobalInvocationID.x] = sum;
}
