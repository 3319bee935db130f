#version 450
// Calls of built-in functions that the language forbids.
// RUN: exits 1 wavecc -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error:
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(binding = 0) buffer Data { uint u; float f; uint64_t wide; };
layout(binding = 1) readonly buffer Fixed { uint fixed_value; };

const int DEVICE = gl_ScopeDevice, BUFFER = gl_StorageSemanticsBuffer;

// The name of a function from an extension that is off belongs to the user.
float max3(float a, float b, float c) { return a; }

void main()
{
    f = max3(1, 2, 3);
    min3(1, 2, 3);
    // CHECK: :[[@LINE-1]]:{{.*}} error: this use of 'min3' {{.*}}GL_AMD_shader_trinary_minmax
    subgroupAdd(u);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_KHR_shader_subgroup_arithmetic
    subgroupClusteredAdd(wide, 2);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_subgroup_extended_types_int64
    unpack8(u);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_explicit_arithmetic_types_int8
    anyInvocation(true);
    // CHECK: :[[@LINE-1]]:{{.*}} error: 'anyInvocation' needs #version 460
    subgroupClusteredAdd(u, u);
    // CHECK: :[[@LINE-1]]:{{.*}} error: argument 2 of 'subgroupClusteredAdd' must be a constant
    subgroupClusteredAdd(u, 3);
    // CHECK: :[[@LINE-1]]:{{.*}} error: the size of a cluster must be a power of two

    clockRealtime2x32EXT();
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_realtime_clock
    sin(1.0lf);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}sin
    lessThan(1, 2);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}lessThan
    inverse(mat2x3(1));
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}inverse
    dot(vec2(1), vec3(1));
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}dot

    atomicAdd(fixed_value, 1);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}readonly
    atomicAdd(f, 1);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_atomic_float
    atomicMin(f, 1);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_atomic_float2
    atomicAdd(wide, 1, DEVICE, 0, 0);
    atomicAdd(wide, 1);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}GL_EXT_shader_atomic_int64
    atomicAdd(u, 1, 9, 0, 0);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}gl_Scope
    atomicAdd(u, 1, DEVICE, gl_SemanticsAcquire, 0);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}gl_StorageSemantics
    atomicAdd(u, 1, DEVICE, 0, BUFFER);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}gl_Semantics
    atomicAdd(u, 1, DEVICE, BUFFER, gl_SemanticsAcquire | gl_SemanticsRelease);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}only one of
    atomicAdd(u, 1, DEVICE, BUFFER, gl_SemanticsAcquire | gl_SemanticsMakeAvailable);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}needs a release
    atomicAdd(u, 1, DEVICE, BUFFER, gl_SemanticsMakeVisible);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}needs an acquire
    atomicLoad(fixed_value, DEVICE, BUFFER, gl_SemanticsRelease);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}a load cannot release
    atomicStore(u, 1, DEVICE, BUFFER, gl_SemanticsAcquire);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}a store cannot acquire
    atomicCompSwap(u, 1, 2, DEVICE, 0, gl_SemanticsVolatile, 0, 0);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}volatile, or neither
    memoryBarrier(DEVICE, BUFFER, 0);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}must have one of
    controlBarrier(gl_ScopeWorkgroup, DEVICE, 0, gl_SemanticsAcquire);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}must name the memory
    memoryBarrier(DEVICE, BUFFER, gl_SemanticsAcquire | gl_SemanticsVolatile);
    // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}cannot be volatile
}
