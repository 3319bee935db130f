// Which loads move up across branches.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=lift %s | grep -E '(BUFFER|GLOBAL)_(LOAD|STORE)|= IF|BARRIER|undefined' | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
//
// Short immediates need more addresses, but those are dead once the loads are issued, so all 24 still fit.
// RUN: wavecc -S -mcpu=gfx1100 %root/bench/kernels/small/branch-in-loop.comp -o - | sed '/vmcnt/,$d' | grep -c buffer_load | grep -x 24
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(buffer_reference) readonly buffer Words { uint at[]; };
layout(push_constant) uniform Parameters { uint count; Words words; };
shared uint tile[256];

void main()
{
    uint id = gl_LocalInvocationID.x, sum = source[id];

    if (sum > 7)
        tile[id] = sum;
#if defined(AFTER_A_BRANCH)
    sum += source[id * id];
    // AFTER_A_BRANCH-COUNT-2: BUFFER_LOAD
    // AFTER_A_BRANCH-NEXT: IF
#elif defined(GUARDED)
    if (id < count)
        tile[id + 64] = source[id * id];
    // GUARDED: BUFFER_LOAD
    // GUARDED-NEXT: IF [[GUARD:t[0-9]+]]
    // GUARDED-NEXT: BUFFER_LOAD
    // GUARDED-NEXT: undefined
    // GUARDED-NEXT: IF
    // GUARDED-NEXT: IF [[GUARD]]
#elif defined(ONE_GUARD_FOR_TWO)
    if (id < count)
        tile[id + 64] = words.at[id * id] + source[id * 3];
    // ONE_GUARD_FOR_TWO: IF
    // ONE_GUARD_FOR_TWO-NEXT: GLOBAL_LOAD
    // ONE_GUARD_FOR_TWO-NEXT: BUFFER_LOAD
    // ONE_GUARD_FOR_TWO-NEXT: undefined, undefined
#elif defined(AFTER_A_RETURN)
    if (id >= count)
        return;
    sum += source[id * id];
    // AFTER_A_RETURN: BUFFER_LOAD
    // AFTER_A_RETURN-NEXT: IF
    // AFTER_A_RETURN-NEXT: BUFFER_LOAD
    // AFTER_A_RETURN-NEXT: undefined
    // AFTER_A_RETURN-NEXT: IF
#elif defined(UNIFORM_GUARD)
    if (count > 3)
        tile[id + 64] = source[id * id];
    // UNIFORM_GUARD-COUNT-2: IF
    // UNIFORM_GUARD-NEXT: BUFFER_LOAD
#elif defined(ONE_LANE)
    if (id == count)
        tile[id + 64] = source[id * id];
    // ONE_LANE-COUNT-2: IF
    // ONE_LANE-NEXT: BUFFER_LOAD
#elif defined(FAST_PATH)
    if (id + 1 < count)
        tile[id + 64] = source[2 * id + 128] + source[2 * id + 129];
    else
        tile[id + 64] = source[3 * id];
    // FAST_PATH: BUFFER_LOAD.i64
    // FAST_PATH-COUNT-2: IF
    // FAST_PATH-NEXT: BUFFER_LOAD.i32
#elif defined(WRITABLE)
    sum += result[id * id];
    // WRITABLE-COUNT-2: BUFFER_LOAD
    // WRITABLE-NEXT: IF
#elif defined(AFTER_A_STORE)
    result[count] = 1;
    sum += result[id * id];
    // AFTER_A_STORE: BUFFER_STORE
    // AFTER_A_STORE-NEXT: BUFFER_LOAD
#elif defined(AFTER_A_BARRIER)
    barrier();
    sum += result[id * id];
    // AFTER_A_BARRIER: BARRIER
    // AFTER_A_BARRIER-NEXT: BUFFER_LOAD
#endif
    result[id] = sum;
}
