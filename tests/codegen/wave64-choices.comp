// Where wave64 is compiled differently from wave32.
//
// It has no pairs, so a conversion of a half is absorbed by any number of products.
// RUN: wavecc -DPRODUCTS -S %s -o - -mwavefrontsize64 | grep -c v_fma_mix_f32 | grep -x 8
// RUN: wavecc -DPRODUCTS -S %s -o - | not grep v_fma_mix_f32
//
// Its full occupancy leaves 48 registers, and it goes past those to start more loads together.
// RUN: wavecc -S %s -o - -mwavefrontsize64 | sed '/s_wait_loadcnt/,$d' | grep -c buffer_load_b128 | grep -x '1[2-4]'
// RUN: wavecc -S %s -o - -mwavefrontsize64 --max-vgprs=48 | sed '/s_wait_loadcnt/,$d' | grep -c buffer_load_b128 | grep -x '[0-9]\|1[01]'
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) readonly buffer Scales { float16_t scales[]; };
layout(binding = 2) writeonly buffer Result { vec4 result[]; };

void main()
{
    uint id = gl_LocalInvocationID.x;

#ifdef PRODUCTS
    result[id] = source[id] * float(scales[id]) + source[id + 64];
    result[id + 64] = source[id + 128] * float(scales[id]) + source[id + 192];
#else
    vec4 sum = vec4(0);

    for (uint i = 0; i < 14; i++)
        sum = sum * sum.yzwx + source[id + 64 * i];
    result[id] = sum;
#endif
}
