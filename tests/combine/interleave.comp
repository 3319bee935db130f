// Which loops run several iterations at a time.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=interleave %s | grep -E '= LOOP|LOAD.*read_only|BARRIER' | FileCheck %s --check-prefix=$1; }
// RUN: for name in $(sed -n 's/^#.*if defined(\(.*\))$/\1/p' %s); do check $name; done
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };

void main()
{
    uint id = gl_LocalInvocationID.x, count = gl_NumWorkGroups.x, sum = id;

#if defined(STRIDED)
    for (uint i = id; i < count; i += 64)
        sum += source[i];
    // STRIDED: LOOP
    // STRIDED-COUNT-4: LOAD
    // STRIDED-NEXT: LOOP
    // STRIDED-NEXT: LOAD
    // STRIDED-NOT: LOAD
#elif defined(COUNTED)
    for (uint i = 0; i < 1024; i++)
        sum += source[id + 64 * i];
    // COUNTED: LOOP
    // COUNTED-COUNT-16: LOAD
    // COUNTED-NOT: {{LOAD|LOOP}}
#elif defined(FORBIDDEN)
    [[dont_unroll]] for (uint i = id; i < count; i += 64)
        sum += source[i];
    // FORBIDDEN: LOOP
    // FORBIDDEN-NOT: LOOP
#elif defined(WINDOW)
    for (uint row = 0; row < count; row++)
        for (uint column = 0; column < count; column++)
            sum += source[id + 64 * row + column];
    // WINDOW-COUNT-2: LOOP
    // WINDOW-NOT: LOOP
#elif defined(DEEP)
    for (uint plane = 0; plane < count; plane += 2)
        for (uint row = 0; row < count; row += 2)
            for (uint column = id; column < count; column += 64)
                sum += source[plane * row + column];
    // DEEP-COUNT-3: LOOP
    // DEEP-NOT: LOOP
#elif defined(SCALAR)
    for (uint i = 0; i < count; i++)
        sum += source[i];
    // SCALAR: LOOP
    // SCALAR-NOT: LOOP
#elif defined(CHASING)
    for (uint i = 0; i < count; i++)
        sum = source[sum];
    // CHASING: LOOP
    // CHASING-NOT: LOOP
#elif defined(UPDATING)
    for (uint i = id; i < count; i += 64)
        result[i] += result[i + 1];
    // UPDATING: LOOP
    // UPDATING-NOT: LOOP
#elif defined(ACROSS_LANES)
    for (uint i = id; i < count; i += 64)
        sum += subgroupAdd(source[i]);
    // ACROSS_LANES: LOOP
    // ACROSS_LANES-NOT: LOOP
#elif defined(UNIFORM_COUNTER)
    for (uint i = 0; i < id; i++)
        sum += source[i] + source[i + id]; // the first is a scalar load, which it would not be in a second loop
    // UNIFORM_COUNTER: LOOP
    // UNIFORM_COUNTER-NOT: LOOP
#endif
    result[id] = sum;
}
