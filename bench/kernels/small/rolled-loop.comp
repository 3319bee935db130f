#version 450
// A loop of 64 iterations with one load in each, and no request to unroll it.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
void main() {
    float sum = 0.0;
    for (uint k = 0; k < 64; k++)
        sum += a[gl_GlobalInvocationID.x + 1024 * k];
    b[gl_GlobalInvocationID.x] = sum;
}
