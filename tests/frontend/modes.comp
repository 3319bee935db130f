// A pragma at file scope covers the whole shader. One in a block lasts to its end, and does not enter calls.
// RUN: wavecc --stop-after=build %s | FileCheck %s --match-full-lines
#version 450
layout(binding = 0) buffer B { float a, results[]; };

float before_the_pragma(float x) { return x * 5.0; }
#pragma wavecc denorm(flush)

void main()
{
    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 2.0 flush
    results[0] = a * 2.0;
    {
#pragma wavecc round(rtz)
        // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 3.0 rtz flush
        // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 5.0 flush
        // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 6.0 rtz flush
        results[1] = a * 3.0;
        results[2] = before_the_pragma(a) * 6.0;

        // A loop's step is outside its body.
        // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 7.0 rtp
        // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 8.0 rtz flush
        for (float x = a; x < 9.0; x *= 8.0) {
#pragma wavecc round(rtp)
#pragma wavecc denorm(preserve)
            results[3] = x * 7.0;
        }

        // 1 + 3/4 of its last place is 1 toward zero, and 0x3f800001 to nearest.
        // CHECK: STORE t{{[0-9]+}}, 0, 0x3f800000 offset:20
        const float constant = 1.0 + 0.75 / 8388608.0;
        results[4] = constant;
    }
    // CHECK: STORE t{{[0-9]+}}, 0, 0x3f800001 offset:24
    results[5] = 1.0 + 0.75 / 8388608.0;
}
