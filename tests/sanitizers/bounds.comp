// Indices out of bounds, and their corrected twins.
// RUN: for target in -mcpu=gfx1200 -mcpu=gfx1250 '-mcpu=gfx1100 -mwavefrontsize64'; do \
// RUN:     planted-faults %s 9 --sanitize=bounds $target | FileCheck %s --implicit-check-not=error:; done
//
// The other sanitizers have nothing to add.
// RUN: planted-faults %s 9 --sanitize=all | FileCheck %s --implicit-check-not=error:
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint counter; uint data[]; };
layout(binding = 1) buffer Result { uint result[]; };
shared uint tile[128];
shared uint after[4][8];

void main()
{
    uint lane = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
#if CASE == 1
    // CHECK-LABEL: case 1
    // CHECK: :[[@LINE+2]]:{{.*}} error: index 256 is out of bounds of 'result', which has 256 elements [bounds]
    // CHECK: in workgroup (1, 0, 0), invocation (127, 0, 0)
    result[id + FAULT] = id;
#elif CASE == 2
    // CHECK-LABEL: case 2
    // CHECK: :[[@LINE+1]]:{{.*}} error: index -1 is out of bounds of 'data', which has 255 elements
    result[id] = data[int(lane) - FAULT];
#elif CASE == 3
    // CHECK-LABEL: case 3
    // CHECK: :[[@LINE+1]]:{{.*}} error: index 128 is out of bounds of 'tile', which has 128 elements
    tile[lane == 127 ? lane + FAULT : lane] = id;
#elif CASE == 4
    // CHECK-LABEL: case 4
    // CHECK: :[[@LINE+2]]:{{.*}} error: index 3 is out of bounds of 'own', which has 3 elements
    uint own[3] = uint[](1, 2, id);
    result[id] = own[lane % (3 + FAULT)];
#elif CASE == 5
    // The address is inside the array; only the inner index is wrong.
    // CHECK-LABEL: case 5
    // CHECK: :[[@LINE+1]]:{{.*}} error: index 8 is out of bounds of 'after[]', which has 8 elements
    if (lane < 8 + FAULT) after[1][lane] = id;
#elif CASE == 6
    // CHECK-LABEL: case 6
    // CHECK: :[[@LINE+2]]:{{.*}} error: index 4 is out of bounds of 'colour', which has 4 elements
    uvec4 colour = uvec4(id);
    for (int i = 0; i < 4 + FAULT; i++) result[id] += colour[i];
#elif CASE == 7
    // CHECK-LABEL: case 7
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} out of bounds of
    atomicAdd(data[254 + FAULT], 1);
#elif CASE == 8
    // Two arrays on one line are two faults.
    // CHECK-LABEL: case 8
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} error: index 255 is out of bounds of 'data'
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: index 256 is out of bounds of 'result'
    result[id + FAULT] = data[lane + 128 * FAULT];
#elif CASE == 9
    // The element that stands in for a stray one was never written, which is no second fault.
    // CHECK-LABEL: case 9
    // CHECK: :[[@LINE+3]]:{{.*}} error: index 128 is out of bounds of 'tile'
    if (lane > 0) tile[lane] = id;
    barrier();
    if (lane < 127 + FAULT) result[id] = tile[lane + 1];
#endif
}
