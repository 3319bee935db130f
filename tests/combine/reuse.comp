// When a load takes an earlier value.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=reuse %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Parameters { uint count, scale; };
shared uint tile[256];

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

#if defined(STORED)
    tile[id] = count;
    tile[id + 64] = scale;
    sum = tile[id];
    // STORED-NOT: DS_LOAD
#elif defined(LOADED)
    sum = result[id + 64] * result[id + 64];
    // LOADED: BUFFER_LOAD
    // LOADED-NOT: BUFFER_LOAD
#elif defined(MAY_OVERLAP)
    tile[id] = count;
    tile[scale] = 1;
    sum = tile[id];
    // MAY_OVERLAP: DS_LOAD
#elif defined(FENCED)
    tile[id] = count;
    barrier();
    sum = tile[id];
    // FENCED: DS_LOAD
#elif defined(ONE_ARM)
    if (id < count)
        tile[id] = count;
    sum = tile[id];
    // ONE_ARM: DS_LOAD
#endif
    result[id] = sum;
}
