// Qualifiers and attributes reach the nodes, and only the components that are named are accessed.
// RUN: wavecc --stop-after=build %s | FileCheck %s
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) readonly restrict buffer A { uvec4 fixed_in; };
layout(binding = 1) buffer B { coherent uint wide; workgroupcoherent uint near; volatile uint again; uvec4 v; };
layout(binding = 2) uniform C { uint count; };

void main()
{
    // CHECK: LOAD.i32 {{.*}} offset:8 read_only restrict
    // CHECK-NOT: LOAD
    // CHECK: STORE {{.*}} device
    wide = fixed_in.z;

    // CHECK: LOAD.i32 {{.*}} offset:8 {{.*}}volatile
    // CHECK: STORE {{.*}} offset:4 workgroup
    near = again;

    // CHECK-NOT: LOAD
    // CHECK: STORE {{.*}}, 1 offset:28
    // CHECK-NEXT: STORE {{.*}}, 2 offset:20
    v.wy = uvec2(1, 2);

    // CHECK: LOOP 0 unroll
    // CHECK: LOAD.i32 {{.*}} read_only
    // CHECK: IF {{.*}} flatten
    // CHECK: LOOP {{.*}}keep
    // CHECK: IF {{.*}} keep
    [[unroll]] for (uint i = 0; i < count; i++)
        [[flatten]] if (i > 2) v.x++;
    [[dont_unroll]] while (v.x > 0)
        [[branch]] if (v.y > 2) v.x--;
}
