// Which 16-bit operations are done in pairs.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=pack %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(grep -o 'defined([A-Z_]*)' %s | tr -cd 'A-Z_\n'); do check $name; done
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Parameters { uint count, scale; };

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

#if defined(ACCUMULATOR)
    f16vec2 total = f16vec2(0);

    for (uint i = 0; i < count; i++)
        total += unpackFloat2x16(source[id + i]) * unpackFloat2x16(scale).yx;
    sum = packFloat2x16(total);
    // ACCUMULATOR-NOT: PARAMETER.i16
    // ACCUMULATOR: PACKED_FMA
    // ACCUMULATOR-NOT: RESULT.i16
#elif defined(DEPENDENT)
    f16vec2 pair = unpackFloat2x16(source[id]);

    sum = float16BitsToUint16(pair.x * pair.y * pair.x);
    // DEPENDENT-NOT: PACKED_F
#elif defined(DOT) || defined(PRECISE_DOT) || defined(SHORT_DOT)
#ifdef PRECISE_DOT
    precise
#endif
    float16_t total = unpackFloat2x16(scale).x;

#ifdef SHORT_DOT
    for (uint i = 0; i < 2; i++) {
#else
    for (uint i = 0; i < 4; i++) {
#endif
        f16vec2 a = unpackFloat2x16(source[id + i]), b = unpackFloat2x16(source[id + i + 64]);

        total = fma(a.x, b.x, fma(a.y, b.y, total));
    }
    sum = float16BitsToUint16(total);
    // DOT-COUNT-4: PACKED_FMA
    // DOT-NOT: FMA
    // DOT: = FADD
    // PRECISE_DOT-NOT: PACKED_F
    // SHORT_DOT-NOT: PACKED_F
#elif defined(CARRIED) || defined(WATCHED)
    float16_t total = 0.0hf;

    [[dont_unroll]] for (uint i = 0; i < count; i++) {
        f16vec2 a = unpackFloat2x16(source[id + i]), b = unpackFloat2x16(source[id + i + 64]);

        total = fma(a.x, b.x, fma(a.y, b.y, total));
#ifdef WATCHED
        result[i] = float16BitsToUint16(total);
#endif
    }
    sum = float16BitsToUint16(total);
    // CARRIED-NOT: PARAMETER.i16
    // CARRIED: PACKED_FMA
    // CARRIED-NOT: FADD
    // CARRIED: CONTINUE
    // WATCHED-NOT: PACKED_F
#elif defined(CHOICE) || defined(TWO_CONDITIONS)
    f16vec2 a = unpackFloat2x16(source[id]), b = unpackFloat2x16(source[id + 64]);
#ifdef CHOICE
    f16vec2 chosen = id < count ? a : b;
#else
    f16vec2 chosen = mix(a, b, bvec2(id < count, id < scale));
#endif

    sum = packFloat2x16(chosen * b);
    // CHOICE: SELECT {{t[0-9]+}}, t{{.*}}, t
    // CHOICE-NOT: SELECT {{t[0-9]+}}, t{{.*}}, t
    // CHOICE-NOT: CONCAT.i32
    // CHOICE: PACKED_FMUL
    // TWO_CONDITIONS: ULT
    // TWO_CONDITIONS-COUNT-2: SELECT {{t[0-9]+}}, t{{.*}}, t
#elif defined(SCATTERED)
    sum = packFloat2x16(f16vec2(count, id) * f16vec2(scale, source[id]));
    // SCATTERED-NOT: PACKED_F
#endif
    result[id] = sum;
}
