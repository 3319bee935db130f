// `precise` governs what flows into the variable, through other variables and calls, and nothing else.
// RUN: wavecc --stop-after=build %s | FileCheck %s --match-full-lines
#version 450
layout(binding = 0) buffer B {
    float a, b;
    float loose[2];
    precise float member;
    float results[];
};

float scaled(float x) { return x * 5.0; }
precise float exact(float x) { float t = x * 6.0; return t; }

void main()
{
    float x = a;

    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 2.0 precise
    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 3.0
    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 5.0 precise
    // CHECK: t{{[0-9]+}} = FADD {{.*}} precise
    float feeds = x * 2.0, other = x * 3.0;
    precise float sum = feeds + scaled(x);
    results[0] = sum;

    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 4.0
    loose[0] = sum * 4.0;
    loose[1] = other;

    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 6.0 precise
    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 7.0 precise
    results[1] = exact(x);
    member = x * 7.0;

    // CHECK: t{{[0-9]+}} = FMUL t{{[0-9]+}}, 8.0 precise
    float later = x * 8.0;
    precise later;
    results[2] = later;
}
