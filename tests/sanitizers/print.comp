// debugPrintfEXT: a line for each call, in the order of the workgroups whatever the number of threads.
// RUN: wavecc run %s --groups 40 --threads 4 | FileCheck %s --match-full-lines
#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;

void main()
{
    uint id = gl_GlobalInvocationID.x;

    // CHECK: -3 00ff 1.50 100%
    // CHECK-NEXT: (1.0, 2.0, -4.0) 4294967296 7, 8
    // CHECK-NEXT: id 1
    // CHECK-NEXT: id 40
    // CHECK-NEXT: id 79
    if (id == 0) {
        debugPrintfEXT("%d %04x %.2f 100%%\n", -3, 255, 1.5);
        debugPrintfEXT("(%.1v3f) %lu %v2u", vec3(1, 2, -4), 1ul << 32, uvec2(7, 8));
    }
    if (id % 39 == 1)
        debugPrintfEXT("id %u", id);
}
