#version 450
// A release comes before its operation and an acquire after it, each for just the memory that is named.
// The bits of a fence: 1 acquire, 2 release, 4 buffers, 8 shared, 16 images, 32 for the atomic before it.
// RUN: wavecc --stop-after=build %s | FileCheck %s --implicit-check-not=FENCE
#extension GL_KHR_memory_scope_semantics : require

layout(local_size_x = 128) in;
layout(binding = 0) buffer Data { uint flag; };

void main()
{
    barrier();
    // CHECK: FENCE 10 workgroup
    // CHECK: BARRIER
    // CHECK: FENCE 9 workgroup
    atomicAdd(flag, 1);
    // CHECK: ATOMIC{{.*}} device
    atomicStore(flag, 2, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    // CHECK: FENCE 6 device
    // CHECK: STORE {{.*}} device
    flag = atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsImage, gl_SemanticsAcquire);
    // CHECK: LOAD{{.*}} workgroup
    // CHECK: FENCE 49 workgroup
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
    // CHECK: BARRIER
    memoryBarrier();
    // CHECK: FENCE 31 device
}
