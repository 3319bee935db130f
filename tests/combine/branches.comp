// Which branches go: those that an earlier one decides, and small ones without effects.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=flatten %s | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Parameters { uint count, scale; };
shared uint tile[256];

uint clamped(uint x)
{
    if (x < count)
        return count;
    if (x > scale)
        return scale;
    return x;
}

void main()
{
    uint id = gl_LocalInvocationID.x, sum = 0;

#if defined(RETURNS)
    sum = clamped(id);
    // RETURNS-NOT: {{IF|BLOCK}}
    // RETURNS-COUNT-2: SELECT t{{[0-9]+}}, t{{[0-9]+}}, t
#elif defined(ASKED_TO_STAY)
    [[branch]] if (id < count)
        sum = id * scale;
    // ASKED_TO_STAY: IF
#elif defined(MAY_FAULT)
    if (id < count)
        sum = tile[id * scale];
    // MAY_FAULT: IF
#elif defined(UNIFORM)
    if (count > 3)
        sum = id / scale;
    // UNIFORM: IF
#elif defined(DECIDED)
    if (id >= count)
        return;
    if (id < count)
        tile[id] = 1;
    if (id == count)
        tile[id] = 2;
    // DECIDED: IF
    // DECIDED-NOT: IF
    // DECIDED: DS_STORE {{.*}}, 1
    // DECIDED-NOT: {{IF|DS_STORE}}
#elif defined(UNDECIDED)
    if (id >= count)
        tile[id] = 0;
    if (id < count)
        tile[id] = 1;
    // UNDECIDED-COUNT-2: IF
#endif
    result[id] = sum;
}
