// Blocks of 32 four-bit weights with a scale, to floats. An invocation takes half a block.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 256) in;
struct Block { float16_t scale; uint8_t pairs[16]; };
layout(binding = 0) readonly buffer Blocks { Block blocks[]; };
layout(binding = 1) writeonly buffer Weights { float weights[]; };

void main()
{
    uint block = gl_GlobalInvocationID.x / 2, first = gl_GlobalInvocationID.x % 2 * 8;
    float scale = float(blocks[block].scale);

    for (uint i = 0; i < 8; i++) {
        int pair = int(blocks[block].pairs[first + i]);

        weights[32 * block + first + i] = scale * float((pair & 15) - 8);
        weights[32 * block + first + i + 16] = scale * float((pair >> 4) - 8);
    }
}
