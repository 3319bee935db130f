// Values that were never set, and their corrected twins.
// RUN: for target in -mcpu=gfx1200 -mcpu=gfx1250 '-mcpu=gfx1100 -mwavefrontsize64'; do \
// RUN:     planted-faults %s 20 --sanitize=uninit $target | FileCheck %s --implicit-check-not=error:; done
//
// The branch of a bounds check is not the shader's.
// RUN: planted-faults %s 20 --sanitize=all | FileCheck %s --implicit-check-not=error:
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint counter; uint data[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(binding = 1) buffer Halves { uint16_t halves[]; };
shared uint tile[128];
shared uvec2 pairs[128];

void produce(uint seed, out uint value)
{
    if (FAULT == 0 || seed > 3) value = seed;
}

void fill(uint count, out uint values[8])
{
    for (uint i = 0; i < count; i++) values[i] = i;
}

void main()
{
    uint lane = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
#if CASE == 1
    // CHECK-LABEL: case 1
    // CHECK: :[[@LINE+6]]:{{.*}} error: a value from unwritten shared memory is stored [uninit]
    // CHECK: invocation (127, 0, 0)
    // CHECK: :[[@LINE+3]]:{{.*}} note: it was read here
    if (lane < 128 - FAULT) tile[lane] = id;
    barrier();
    uint value = tile[lane];
    result[id] = value * 3 + 1;
#elif CASE == 2
    // CHECK-LABEL: case 2
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset variable is stored
    float sum;
    if (FAULT == 0) sum = 0;
    for (uint i = 0; i < 3; i++) sum += float(i);
    result[id] = uint(sum);
#elif CASE == 3
    // CHECK-LABEL: case 3
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from an unset variable decides a branch
    bool found;
    if (lane >= FAULT) found = lane > 9;
    if (found)
        result[id] = 1;
#elif CASE == 4
    // CHECK-LABEL: case 4
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from an unset variable is used in an address
    uint index;
    produce(lane, index);
    result[id] = data[index & 63];
#elif CASE == 5
    // CHECK-LABEL: case 5
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from an unset {{.*}} is stored
    uint own[8];
    for (uint i = FAULT; i < 8; i++) own[i] = i;
    result[id] = own[lane & 7];
#elif CASE == 6
    // CHECK-LABEL: case 6
    // CHECK: :[[@LINE+5]]:{{.*}} error: a value from unwritten shared memory is stored
    if (FAULT == 0) tile[lane] = 0;
    barrier();
    atomicAdd(tile[lane / 2], 1);
    barrier();
    result[id] = tile[lane];
#elif CASE == 7
    // Copying an unset value is harmless, and so is one that a selection discards.
    // CHECK-LABEL: case 7
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset variable is stored
    uvec2 pair;
    pair.x = id;
    uvec2 copy = pair + 1;
    result[id] = mix(copy.x, copy.y, lane >= 128 - FAULT);
#elif CASE == 8
    // CHECK-LABEL: case 8
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from unwritten shared memory decides a branch
    if (lane == FAULT) tile[lane] = 2;
    barrier();
    for (uint i = 0; i < (tile[0] & 3); i++)
        result[id] = 1;
#elif CASE == 9
    // Each iteration has a new array.
    // CHECK-LABEL: case 9
    // CHECK: :[[@LINE+5]]:{{.*}} error: a value from an unset element of a local array is stored
    // CHECK: :[[@LINE+4]]:{{.*}} note: it was read here
    for (uint pass = 0; pass < 2 + counter; pass++) {
        uint own[100];
        if (pass == 0 || FAULT == 0) own[lane % 100] = pass;
        result[id] = own[lane % 100];
    }
#elif CASE == 10
    // CHECK-LABEL: case 10
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset element of a local array is stored
    uint own[8];
    for (uint pass = 0; pass < 2 + counter; pass++) {
        fill(8 - FAULT * pass, own);
        result[id] = own[lane & 7];
    }
#elif CASE == 11
    // CHECK-LABEL: case 11
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from an unset variable is stored
    uint other;
    produce(lane, other);
    result[id] = subgroupShuffle(id, other & 7);
#elif CASE == 12
    // A word may be filled a field at a time.
    // CHECK-LABEL: case 12
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from an unset variable is stored
    uint word;
    for (int i = FAULT; i < 4 + counter; i++) word = bitfieldInsert(word, lane, 8 * i, 8);
    result[id] = word;
#elif CASE == 13
    // CHECK-LABEL: case 13
    // CHECK: :[[@LINE+7]]:{{.*}} error: a value from an unset variable is stored
    // CHECK: :[[@LINE+7]]:{{.*}} error: a value from an unset variable is stored
    uint own, everyones;
    for (int i = FAULT; i < 4; i++) {
        own = own << 8 | lane;
        everyones = everyones >> 8 | gl_WorkGroupID.x << 24;
    }
    result[id] = own;
    result[id] = everyones;
#elif CASE == 14
    // CHECK-LABEL: case 14
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset variable is stored
    uint word;
    word = word & 0xffff0000u | lane;
    word = lane > 3 ? word : ~word;
    result[id] = bitfieldExtract(word, 8, 8 + FAULT);
#elif CASE == 15
    // Shared memory carries an unset member until it is used.
    // CHECK-LABEL: case 15
    // CHECK: :[[@LINE+5]]:{{.*}} error: a value from an unset variable is stored
    uvec2 pair;
    pair.x = id;
    pairs[lane] = pair;
    barrier();
    result[id] = pairs[lane ^ 1][FAULT];
#elif CASE == 16
    // It carries single bytes.
    // CHECK-LABEL: case 16
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset variable is stored
    uint word;
    tile[lane] = bitfieldInsert(word, lane, 0, 16);
    barrier();
    result[id] = tile[lane ^ 1] >> 8 + 8 * FAULT & 255;
#elif CASE == 17
    // An integer times zero is zero.
    // CHECK-LABEL: case 17
    // CHECK: :[[@LINE+3]]:{{.*}} error: a value from unwritten shared memory is stored
    if (lane < 40) tile[lane] = 1;
    barrier();
    result[id] = tile[lane] * uint(lane < 40 + FAULT) + tile[127] * counter;
#elif CASE == 18
    // A float times zero may be NaN.
    // CHECK-LABEL: case 18
    // CHECK: :[[@LINE+2]]:{{.*}} error: a value from an unset variable is stored
    uint unset;
    result[id] = FAULT == 1 ? floatBitsToUint(uintBitsToFloat(unset) * float(counter)) : unset * counter;
#elif CASE == 19
    // Packing keeps the two halves apart.
    // CHECK-LABEL: case 19
    // CHECK: :[[@LINE+4]]:{{.*}} error: a value from an unset variable is stored
    vec2 pair;
    pair.y = float(id);
    tile[lane] = packHalf2x16(pair);
    result[id] = floatBitsToUint(unpackHalf2x16(tile[lane])[1 - FAULT]);
#elif CASE == 20
    // A narrow store takes only the low bits.
    // CHECK-LABEL: case 20
    // CHECK: :[[@LINE+2]]:{{.*}} error: a value from an unset variable is stored
    uint word;
    halves[id] = uint16_t(bitfieldInsert(word, lane, 0, 16 - FAULT));
#endif
}
