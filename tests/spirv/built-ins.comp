// Each built-in function gives the same bits through glslc's module as from GLSL, where tests/builtins holds it to
// host C. So this checks the table of SPIR-V's operations. Line N of the source writes row N of the results.
//
// RUN: %python -c "import random, sys; random.seed(1); sys.stdout.buffer.write(random.randbytes(1024))" > %t.in
// RUN: rows() { wavecc run "$@" --verify -O0 --buffer 0=%t.in --buffer 1=zero:131072 --save 1=%t.out && od -An -v -w512 -tx4 %t.out | cat -n; }
// RUN: rows %s > %t.glsl
// RUN: glslc --target-env=vulkan1.3 %s -o %t.spv
// RUN: rows %t.spv | diff - %t.glsl
//
// Debian 12's glslc lacks some functions. For those, the SPIR-V instruction is named in GLSL, in place of the function.
// RUN: rows %s -DNEWER > %t.newer
// RUN: rows %s -DNEWER -DBY_NUMBER | diff - %t.newer
//
// Two functions that are mixed up do show.
// RUN: glslc --target-env=vulkan1.3 -Dceil=floor %s -o %t.spv
// RUN: rows %t.spv > %t.wrong
// RUN: not cmp -s %t.wrong %t.glsl
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_NV_compute_shader_derivatives : require

#ifdef BY_NUMBER
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(id = 4431) uint rotate(int scope, uint value, uint delta);
spirv_instruction(id = 4431) uint rotate(int scope, uint value, uint delta, uint cluster);
spirv_instruction(id = 5110) bool subgroupQuadAll(bool value);
spirv_instruction(id = 5111) bool subgroupQuadAny(bool value);
spirv_instruction(id = 5631) uint expectEXT(uint value, uint expected);
spirv_instruction(id = 4463) uvec3 replicate(uint value);
spirv_instruction(id = 83) uint copy(uint value);
#define subgroupRotate(value, delta) rotate(3, value, delta)
#define subgroupClusteredRotate(value, delta, cluster) rotate(3, value, delta, cluster)
#elif defined(NEWER)
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_expect_assume : require
#define replicate uvec3
#define copy uint
#endif

layout(local_size_x = 32) in;
layout(derivative_group_linearNV) in;
layout(binding = 0) readonly buffer Words { uvec4 words[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[][32]; };

#define INTEGERS(a, b, c, d) results[__LINE__ - 1][id] = uvec4(a, b, c, d);
#define FLOATS(a, b, c, d) results[__LINE__ - 1][id] = floatBitsToUint(vec4(a, b, c, d));
#define VECTOR(values) results[__LINE__ - 1][id] = floatBitsToUint(vec4(values));

void main()
{
    uint id = gl_LocalInvocationID.x, carry;
    uvec4 u = words[id], mask = words[32];
    ivec4 s = ivec4(u), exponent;
    vec4 f = vec4(s >> 24) / 128.0, g = vec4(s << 8 >> 24) / 8.0, whole;
    bool p = (u.x & 1) != 0, q = (u.y & 3) != 0;
    int high, low;

    INTEGERS(any(lessThan(f, g)), all(lessThan(f, g)), p == q, p != q)
    INTEGERS(isnan(uintBitsToFloat(u.x | 0x7f000000)), isinf(uintBitsToFloat(u.x & 0x80800000 | 0x7f000000)), s.x > s.y, s.x <= s.y)
    INTEGERS(floor(f.x) == floor(f.y), floor(f.x) != floor(f.y), floor(f.x) < floor(f.y), floor(f.x) <= floor(f.y))
    INTEGERS(floor(f.x) > floor(f.y), floor(f.x) >= floor(f.y), usubBorrow(u.x, u.y, carry), carry)
    imulExtended(s.x, s.y, high, low);
    INTEGERS(high, low, min(u.x, u.y), max(s.x, s.y))
    INTEGERS(clamp(u.x, u.y >> 1, u.y), min3(u.x, u.y, u.z), max3(u.x, u.y, u.z), mid3(u.x, u.y, u.z))
    INTEGERS(clamp(s.x, -1 << 29, 1 << 30), min3(s.x, s.y, s.z), max3(s.x, s.y, s.z), mid3(s.x, s.y, s.z))
    FLOATS(clamp(f.x, -0.5, 0.25), min3(f.x, f.y, f.z), max3(f.x, f.y, f.z), mid3(f.x, f.y, f.z))
    FLOATS(round(g.x), roundEven(g.x), trunc(g.x), ceil(g.x))
    FLOATS(sign(g.x), radians(g.x), degrees(g.x), step(f.x, f.y))
    FLOATS(tan(f.x), asin(f.x), acos(f.x), atan(g.x))
    FLOATS(sinh(g.x), cosh(g.x), asinh(g.x), acosh(1 + abs(g.x)))
    FLOATS(atanh(f.x / 2), log2(1 + abs(g.x)), sqrt(abs(g.x)), min(f.x, f.y))
    VECTOR(modf(g, whole))
    VECTOR(frexp(g, exponent))
    VECTOR(ldexp(whole, exponent))
    FLOATS(dot(f, g), length(f), distance(f, g), cubeFaceIndexAMD(f.xyz))
    VECTOR(faceforward(f, g, f.wzyx))
    VECTOR(reflect(f, g))
    VECTOR(mat2(f) * mat2(g))
    VECTOR(cubeFaceCoordAMD(f.xyz).xyxy)
    INTEGERS(packSnorm4x8(f), packSnorm2x16(f.xy), packUnorm2x16(f.xy), packUnorm4x8(f))
    VECTOR(unpackSnorm4x8(u.x))
    VECTOR(vec4(unpackSnorm2x16(u.x), unpackUnorm2x16(u.x)))
    VECTOR(packDouble2x32(uvec2(u.x, u.y >> 12 | 0x3ff00000)))
    FLOATS(dFdx(g.x), dFdy(g.x), fwidth(g.x), dFdxFine(g.x))
    FLOATS(dFdyFine(g.x), fwidthFine(g.x), dFdxCoarse(g.x), dFdyCoarse(g.x) + 64 * fwidthCoarse(g.x))

    INTEGERS(subgroupAll(q), subgroupAll(id < 32), subgroupAllEqual(p), subgroupAllEqual(id >> 5))
    INTEGERS(subgroupInverseBallot(mask), subgroupBallotBitExtract(mask, 31 - id), subgroupBallotFindLSB(mask), subgroupBallotFindMSB(mask))
    INTEGERS(subgroupBallotBitCount(mask), subgroupBallotInclusiveBitCount(mask), subgroupBallotExclusiveBitCount(mask), 0)
    INTEGERS(subgroupQuadBroadcast(u.x, 2), subgroupQuadSwapHorizontal(u.x), subgroupQuadSwapVertical(u.x), subgroupQuadSwapDiagonal(u.x))
    INTEGERS(subgroupShuffleUp(u.x, 3) * uint(id >= 3), subgroupInclusiveMul(u.x | 1), subgroupInclusiveMin(s.x), subgroupExclusiveMax(s.x))
    FLOATS(subgroupInclusiveAdd(g.x), subgroupClusteredMul(g.x, 2), subgroupInclusiveMin(g.x), subgroupClusteredMax(g.x, 4))
    INTEGERS(subgroupClusteredAnd(u.x, 2), subgroupClusteredOr(u.x, 2), subgroupXor(u.x), 0)
    INTEGERS(subgroupClusteredAnd(q, 2), subgroupClusteredOr(p, 2), subgroupInclusiveXor(p), 0)
    INTEGERS(ballotARB(p), readFirstInvocationARB(u.x), readInvocationARB(u.x, 5), mbcntAMD(uint64_t(mask.x)))
    INTEGERS(allInvocationsARB(q), anyInvocationARB(q), allInvocationsEqualARB(id < 32), writeInvocationAMD(u.x, 7u, 9u))
    INTEGERS(swizzleInvocationsAMD(u.x, uvec4(1, 3, 0, 0)), swizzleInvocationsMaskedAMD(u.x, uvec3(29, 8, 1)), 0, 0)
    INTEGERS(addInvocationsAMD(u.x), minInvocationsAMD(u.x), maxInvocationsAMD(u.x), minInvocationsAMD(s.x))
    FLOATS(addInvocationsAMD(g.x), minInvocationsAMD(g.x), maxInvocationsAMD(g.x), maxInvocationsAMD(s.x >> 8))
    INTEGERS(addInvocationsNonUniformAMD(u.x), minInvocationsNonUniformAMD(u.x), maxInvocationsNonUniformAMD(u.x), minInvocationsNonUniformAMD(s.x))
    FLOATS(addInvocationsInclusiveScanNonUniformAMD(g.x), minInvocationsNonUniformAMD(g.x), maxInvocationsNonUniformAMD(g.x), maxInvocationsNonUniformAMD(s.x >> 8))
#ifdef NEWER
    INTEGERS(subgroupRotate(u.x, 5u), subgroupClusteredRotate(u.x, 3u, 8u), subgroupQuadAll(q), subgroupQuadAny(!q))
    INTEGERS(expectEXT(u.x, 1u), replicate(u.y).x, replicate(u.y).z, copy(u.z))
#endif
}
