// What moves out of loops and into branches.
//
// RUN: check() { wavecc -D$1 --verify --stop-after=place %s | FileCheck %s --check-prefix=$1; }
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

#if defined(INVARIANT)
    for (uint i = 0; i < count; i++)
        sum += source[i] * bitfieldReverse(id);
    // INVARIANT: BIT_REVERSE
    // INVARIANT: LOOP
#elif defined(VARIANT)
    for (uint i = 0; i < count; i++)
        sum += bitfieldReverse(id + i) * tile[scale];
    // VARIANT: LOOP
    // VARIANT: BIT_REVERSE
    // VARIANT: DS_LOAD
#elif defined(ONE_ARM)
    uint reversed = bitfieldReverse(id);

    if (id < count)
        tile[id] = reversed;
    // ONE_ARM: IF
    // ONE_ARM: BIT_REVERSE
#elif defined(AFTER_A_RETURN)
    uint reversed = bitfieldReverse(id);

    if (id >= count)
        return;
    sum = reversed;
    // AFTER_A_RETURN: END
    // AFTER_A_RETURN: BIT_REVERSE
#elif defined(ALSO_ON_RETURN)
    sum = bitfieldReverse(id);
    if (id >= count) {
        tile[id] = sum;
        return;
    }
    // ALSO_ON_RETURN: BIT_REVERSE
    // ALSO_ON_RETURN: IF
#elif defined(AFTER_A_BREAK)
    uint reversed = bitfieldReverse(id);

    [[dont_unroll]] for (uint i = 0; tile[i] != 0; i++)
        tile[i] = reversed;
    // AFTER_A_BREAK: BIT_REVERSE
    // AFTER_A_BREAK: LOOP
#elif defined(SIBLINGS)
    if (id < count)
        tile[bitfieldReverse(id) & 255] = 0;
    if (id < scale)
        tile[id] = bitfieldReverse(id);
    // SIBLINGS: BIT_REVERSE
    // SIBLINGS: IF
    // SIBLINGS-NOT: BIT_REVERSE
#elif defined(BOTH_ARMS)
    uint reversed = bitfieldReverse(id);

    if (id < count)
        tile[id] = reversed;
    else
        tile[reversed & 255] = 0;
    // BOTH_ARMS: BIT_REVERSE
    // BOTH_ARMS: IF
#endif
    result[id] = sum;
}
