// Code that reaches a constant table holds its distance, which must be the one that ld.lld works out.
// RUN: for target in gfx1100 gfx1200 gfx1250; do round-trip -mcpu=$target %s; done
// RUN: round-trip -mwavefrontsize64 -g %s
// RUN: wavecc -S %s -o - | FileCheck %s
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };

const uint table[12] = {0x11223344, 97, 1000003, 0xdeadbeef, 5, 77777, 31, 0x80000001, 12345, 999, 4242424, 17};

void main()
{
    for (uint i = gl_LocalInvocationIndex; data[i] != 0; i += 64)
        data[i] = table[data[i] % 12];
}

// CHECK-DAG: constants@rel32@lo
// CHECK-DAG: constants@rel32@hi
// CHECK-DAG: s_cbranch_{{.*}} .L{{[0-9]+}}
// CHECK: .section .rodata
// CHECK: constants:
// CHECK-NEXT: .byte 0x44, 0x33, 0x22, 0x11, 0x61, 0x00
// CHECK: ; instructions: {{[0-9]+}}
// CHECK: ; waves_per_simd: 16
// CHECK-NEXT: ; occupancy_limiter: none
