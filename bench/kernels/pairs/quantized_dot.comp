// A workgroup's row of 4-bit weights, with a scale for each block of 32, times a vector.
#version 450
layout(local_size_x = 32) in;
layout(push_constant) uniform Sizes { uint blocks; };
layout(binding = 0) readonly buffer Weights { uint weights[]; };
layout(binding = 1) readonly buffer Scales { float scales[]; };
layout(binding = 2) readonly buffer Vector { float vector[]; };
layout(binding = 3) writeonly buffer Products { float products[]; };
shared float partial[32];

void main()
{
    uint lane = gl_LocalInvocationID.x, row = gl_WorkGroupID.x;
    float sum = 0;

    for (uint block = lane; block < blocks; block += 32) {
        float block_sum = 0;

        for (uint word = 0; word < 4; word++) {
            uint bits = weights[(row * blocks + block) * 4 + word];

            for (uint i = 0; i < 8; i++)
                block_sum += float(int(bits >> 4 * i & 15) - 8) * vector[block * 32 + word * 8 + i];
        }
        sum += block_sum * scales[row * blocks + block];
    }
    partial[lane] = sum;
    barrier();
    if (lane == 0) {
        for (uint i = 1; i < 32; i++)
            sum += partial[i];
        products[row] = sum;
    }
}
