// When one lane does an atomic for its wave.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=atomics %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_atomic_float : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint counter; float sum; uint data[]; };
shared uint near;

void main()
{
    uint id = gl_LocalInvocationID.x;

#if defined(COUNTER)
    if (data[id] == 0)
        data[id] = atomicAdd(counter, 1);
    // COUNTER: [[TOTAL:t[0-9]+]] = REDUCE
    // COUNTER: IF
    // COUNTER: ATOMIC{{.*}}[[TOTAL]]
    // COUNTER: READ_FIRST_LANE
#elif defined(AFTER_AN_ELECTION)
    if (id == 0)
        near = 0;
    atomicMax(counter, data[id]);
    // AFTER_AN_ELECTION: REDUCE
#elif defined(ELECTED)
    if (subgroupElect())
        atomicAdd(counter, data[id]);
    if (data[0] != 0 && (id & 31) == 0)
        atomicAdd(counter, data[id]);
    if (id != 0)
        return;
    atomicAdd(counter, data[id]);
    // ELECTED-NOT: REDUCE
#elif defined(OTHERS)
    atomicAdd(data[id], 1);
    atomicAdd(near, 1);
    atomicAdd(sum, 1.0);
    atomicExchange(counter, id);
    // OTHERS-NOT: REDUCE
#endif
}
