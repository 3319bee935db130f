// Races, and their corrected twins.
// RUN: for target in -mcpu=gfx1200 -mcpu=gfx1250 '-mcpu=gfx1100 -mwavefrontsize64'; do \
// RUN:     planted-faults %s 16 --sanitize=race $target | FileCheck %s --implicit-check-not=error:; done
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint counter; uint data[]; };
layout(binding = 1) buffer Result { uint result[]; };
shared uint tile[128];
shared uint total;
shared double wide;
shared uint8_t bytes[128];

void main()
{
    uint lane = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
#if CASE == 1
    // The write runs first, so the result is right by luck.
    // CHECK-LABEL: case 1
    // CHECK: :[[@LINE+5]]:{{.*}} error: data race at byte 0 of shared memory: nothing orders this load with a store by another wave [race]
    // CHECK: invocation (64, 0, 0)
    // CHECK: :[[@LINE+1]]:{{.*}} note: this is the other access
    tile[lane] = id;
    if (FAULT == 0) barrier();
    if (lane >= 64) result[id] = tile[lane - 64];
#elif CASE == 2
    // CHECK-LABEL: case 2
    // CHECK: :[[@LINE+6]]:{{.*}} error: {{.*}} this store with a load by another wave
    // CHECK: :[[@LINE+3]]:{{.*}} note:
    tile[lane] = id;
    barrier();
    if (lane < 64) result[id] = tile[lane + 64];
    if (FAULT == 0) barrier();
    tile[lane] = 0;
#elif CASE == 3
    // CHECK-LABEL: case 3
    // CHECK: :[[@LINE+4]]:{{.*}} error: {{.*}} by another lane of the wave
    // CHECK: :[[@LINE+1]]:{{.*}} note:
    tile[lane] = id;
    if (FAULT == 0) subgroupBarrier();
    result[id] = tile[lane ^ 1];
#elif CASE == 4
    // CHECK-LABEL: case 4
    // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}} this store with a store by another workgroup
    // CHECK: in workgroup (1, 0, 0)
    // CHECK: in workgroup (0, 0, 0)
    result[FAULT == 1 ? lane : id] = id;
#elif CASE == 5
    // CHECK-LABEL: case 5
    // CHECK: :[[@LINE+4]]:{{.*}} error: {{.*}} this atomic with a store
    // CHECK: :[[@LINE+1]]:{{.*}} note:
    if (lane == 0) total = 0;
    if (FAULT == 0) barrier();
    atomicAdd(total, 1);
#elif CASE == 6
    // CHECK-LABEL: case 6
    // CHECK: :[[@LINE+6]]:{{.*}} error: {{.*}} this load with an atomic
    // CHECK: :[[@LINE+3]]:{{.*}} note:
    if (lane == 0) total = 0;
    barrier();
    atomicAdd(total, 1);
    if (FAULT == 0) barrier();
    if (lane == 127) result[id] = total;
#elif CASE == 7
    // Neighbouring bytes do not race.
    // CHECK-LABEL: case 7
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} this store with a store by another lane
    bytes[lane >> FAULT] = uint8_t(id);
#elif CASE == 8
    // The last workgroup to finish may read what the others wrote.
    // CHECK-LABEL: case 8
    // CHECK: :[[@LINE+8]]:{{.*}} error: {{.*}} by another workgroup
    // CHECK: :[[@LINE+1]]:{{.*}} note:
    if (lane == 5) data[gl_WorkGroupID.x] = 7;
    memoryBarrierBuffer();
    barrier();
    if (lane == 0) total = FAULT == 1 ? gl_WorkGroupID.x : atomicAdd(counter, 1);
    barrier();
    memoryBarrierBuffer();
    if (total == 1) result[id] = data[0];
#elif CASE == 9
    // CHECK-LABEL: case 9
    // CHECK: :[[@LINE+4]]:{{.*}} error: {{.*}} by another workgroup
    // CHECK: :[[@LINE+2]]:{{.*}} note:
    if (id == 0)
        atomicStore(counter, 1u, gl_ScopeDevice, 0, 0);
    if (id == 128) result[0] = FAULT == 1 ? counter : atomicLoad(counter, gl_ScopeDevice, 0, 0);
#elif CASE == 10
    // An optimizer would drop the load, since nothing uses it.
    // CHECK-LABEL: case 10
    // CHECK: :[[@LINE+2]]:{{.*}} error: data race
    tile[lane] = id;
    uint unused = tile[lane ^ FAULT];
#elif CASE == 11
    // Taking a slot orders nothing, though the reader happens to take the last one.
    // CHECK-LABEL: case 11
    // CHECK: :[[@LINE+6]]:{{.*}} error: {{.*}} this load with an atomic
    // CHECK: :[[@LINE+3]]:{{.*}} note:
    if (lane == 0) total = 0;
    barrier();
    result[id] = atomicAdd(total, 1);
    if (FAULT == 0) barrier();
    if (lane == 127) data[gl_WorkGroupID.x] = total;
#elif CASE == 12
    // A fence lets a counter order.
    // CHECK-LABEL: case 12
    // CHECK: :[[@LINE+7]]:{{.*}} error: {{.*}} by another workgroup
    // CHECK: :[[@LINE+2]]:{{.*}} note:
    if (lane == 0) {
        data[gl_WorkGroupID.x] = 7;
        if (FAULT == 0) memoryBarrierBuffer();
        if (atomicAdd(counter, 1) == 1) {
            memoryBarrierBuffer();
            result[0] = data[0];
        }
    }
#elif CASE == 13
    // CHECK-LABEL: case 13
    // CHECK: :[[@LINE+6]]:{{.*}} error: {{.*}} by another workgroup
    // CHECK: :[[@LINE+2]]:{{.*}} note:
    if (lane == 0) {
        data[gl_WorkGroupID.x] = 7;
        if (atomicAdd(counter, 1, gl_ScopeDevice, FAULT == 1 ? 0 : gl_StorageSemanticsBuffer,
                      FAULT == 1 ? 0 : gl_SemanticsAcquireRelease) == 1)
            result[0] = data[0];
    }
#elif CASE == 14
    // A subgroup barrier orders only the lanes that come to it.
    // CHECK-LABEL: case 14
    // CHECK: :[[@LINE+5]]:{{.*}} error: {{.*}} by another lane of the wave
    // CHECK: :[[@LINE+1]]:{{.*}} note:
    tile[lane] = id;
    if (lane < 16) {
        subgroupBarrier();
        result[id] = tile[lane ^ (FAULT == 1 ? 16 : 8)];
    }
#elif CASE == 15
    // All lanes read one word, but only the first few meet before it is overwritten.
    // CHECK-LABEL: case 15
    // CHECK: :[[@LINE+7]]:{{.*}} error: {{.*}} this store with a load by another lane of the wave
    // CHECK: :[[@LINE+3]]:{{.*}} note:
    if (lane == 0) total = 0;
    barrier();
    if (lane < 32) result[id] = total;
    if (lane < (FAULT == 1 ? 8 : 32)) {
        subgroupBarrier();
        if (lane == 0) total = 1;
    }
#elif CASE == 16
    // The doubles differ only in their upper dwords, so this is no race of equal values.
    // CHECK-LABEL: case 16
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} this store with a store by another lane of the wave [race]
    if (lane <= FAULT) wide = double(lane + 1);
#endif
}
