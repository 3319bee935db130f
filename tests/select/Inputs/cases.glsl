// Operands about which the optimizer knows nothing. Each mention is a new value, so cases share no work.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) volatile buffer Cells { layout(offset = 4000) uint cells[]; };

#define V cells[gl_LocalInvocationID.x]
#define S subgroupBroadcastFirst(V)
#define VF uintBitsToFloat(V)
#define SF uintBitsToFloat(S)
#define VH unpackFloat2x16(V)
#define SH unpackFloat2x16(S)

#define BEGIN V = 0
#define OUT(x) V = (x)
#define OUT_FLOAT(x) OUT(floatBitsToUint(x))
#define OUT_HALVES(x) OUT(packFloat2x16(x))
