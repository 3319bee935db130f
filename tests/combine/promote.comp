// Which local arrays stay in registers.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=lower %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Parameters { uint count, scale; };

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

#if defined(UNROLLED)
    uint values[100];

    for (int i = 0; i < 100; i++)
        values[i] = source[id + i];
    for (int i = 0; i < 100; i++)
        sum = sum * 3 + values[99 - i];
    // UNROLLED: lowered 0 0
    // UNROLLED-NOT: {{SCRATCH|SELECT.*undefined}}
#elif defined(SMALL)
    uint values[4] = {count, scale, id, 7};

    for (uint i = 0; i < count; i++)
        values[i & 3] += source[i];
    sum = values[id & 3];
    // SMALL: lowered 0 0
    // SMALL-COUNT-4: PARAMETER
    // SMALL-NOT: SCRATCH
#elif defined(LARGE)
    uint values[65];

    values[id] = count;
    sum = values[scale];
    // LARGE: lowered 0 260
    // LARGE: SCRATCH_STORE
#endif
    result[id] = sum;
}
