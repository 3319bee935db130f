// Barriers that only part of a workgroup reaches, and their corrected twins.
// RUN: for target in -mcpu=gfx1200 -mcpu=gfx1250 '-mcpu=gfx1100 -mwavefrontsize64'; do \
// RUN:     planted-faults %s 5 --sanitize=barrier $target | FileCheck %s --implicit-check-not=error:; done
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint counter; uint data[]; };
layout(binding = 1) buffer Result { uint result[]; };
shared uint tile[128];

void meet()
{
    barrier();
}

void main()
{
    uint lane = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
#if CASE == 1
    // CHECK-LABEL: case 1
    // CHECK: :[[@LINE+3]]:{{.*}} error: only 127 of the workgroup's 128 invocations reach this barrier [barrier]
    // CHECK: invocation (5, 0, 0)
    if (lane != 5 || FAULT == 0)
        barrier();
#elif CASE == 2
    // CHECK-LABEL: case 2
    // CHECK: :[[@LINE+4]]:{{.*}} error: only 64 of
    // CHECK: note: this invocation has ended
    // CHECK: in workgroup (1, 0, 0), invocation (64, 0, 0)
    if (id >= 256 - 64 * FAULT) return;
    barrier();
#elif CASE == 3
    // CHECK-LABEL: case 3
    // CHECK: :[[@LINE+3]]:{{.*}} error: only 64 of
    // CHECK: :[[@LINE+4]]:{{.*}} note: this invocation is at another barrier
    if ((FAULT == 1 ? lane : gl_WorkGroupID.x * 64) < 64)
        barrier();
    else
        barrier();
#elif CASE == 4
    // CHECK-LABEL: case 4
    // CHECK: :[[@LINE+2]]:{{.*}} error: only 72 of
    for (uint i = lane; i < 256 - 56 * FAULT; i += 128)
        barrier();
#elif CASE == 5
    // CHECK-LABEL: case 5
    // CHECK: barrier.comp:12:{{.*}} error: only 64 of
    if ((lane & FAULT) == 0) meet();
#endif
    result[id] = 1;
}
