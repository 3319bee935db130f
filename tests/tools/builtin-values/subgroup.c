/* The cases for subgroup functions. Some invocations are inactive in each. */
#include "tests/tools/builtin-values/cases.h"

#include <math.h>

static bool is_active(const Question *q, uint64_t lane)
{
    return lane < q->wave_size && q->lanes[lane].is_active;
}

/* The first argument, as another lane has it. */
static Real given(const Question *q, uint64_t lane, unsigned component)
{
    return (q->is_uniform ? q->own : &q->lanes[lane])->values[0][component];
}

typedef enum Operation { ADD, MUL, LEAST, MOST, AND, OR, XOR } Operation;

static Real identity(const Question *q, Operation operation)
{
    bool is_float = scalar_is_float(q->scalar), is_signed = scalar_is_signed(q->scalar);

    switch (operation) {
    case MUL: return 1;
    case LEAST: return is_float ? INFINITY : (Real)low_mask(WIDTH - is_signed);
    case MOST: return is_float ? -INFINITY : is_signed ? -ldexpl(1, (int)WIDTH - 1) : 0;
    case AND: return FROM_BITS(UINT64_MAX);
    default: return 0;
    }
}

static Real apply(const Question *q, Operation operation, Real a, Real b)
{
    switch (operation) {
    case ADD: return scalar_is_float(q->scalar) ? a + b : FROM_BITS(BITS(a) + BITS(b));
    case MUL: return scalar_is_float(q->scalar) ? a * b : FROM_BITS(BITS(a) * BITS(b));
    case LEAST: return fminl(a, b);
    case MOST: return fmaxl(a, b);
    case AND: return FROM_BITS(BITS(a) & BITS(b));
    case OR: return FROM_BITS(BITS(a) | BITS(b));
    default: return FROM_BITS(BITS(a) ^ BITS(b));
    }
}

/* Over the active lanes from `first` up to `end`. A product of floats is taken of their signs, to be exact.
 */
static Real fold(const Question *q, Operation operation, unsigned first, unsigned end)
{
    Real result = identity(q, operation);

    for (unsigned lane = first; lane < end; lane++) {
        Real value = given(q, lane, q->component);

        if (operation == MUL)
            value = scalar_is_float(q->scalar) ? (value < 0 ? -1 : 1) : FROM_BITS(BITS(value) | 1);
        if (is_active(q, lane))
            result = apply(q, operation, result, value);
    }
    return result;
}

static uint64_t ballot(const Question *q, bool of_argument)
{
    uint64_t mask = 0;

    for (unsigned lane = 0; lane < q->wave_size; lane++)
        mask |= (uint64_t)(is_active(q, lane) && (!of_argument || given(q, lane, 0))) << lane;
    return mask;
}

static bool all_equal(const Question *q, unsigned size)
{
    for (unsigned lane = 0; lane < q->wave_size; lane++)
        for (unsigned component = 0; component < size; component++)
            if (is_active(q, lane) && given(q, lane, component) != given(q, q->lane, component))
                return false;
    return true;
}

static uint64_t mask_of(const Question *q, const Real *words)
{
    return ((uint64_t)words[0] | (uint64_t)words[1] << 32) & low_mask(q->wave_size);
}

#define LANE q->lane
#define WAVE q->wave_size
#define CLUSTER(operation, size) fold(q, operation, LANE & -(size), (LANE & -(size)) + (size))
#define BITWISE (INTEGERS | ONLY(BOOL))
#define PLAIN (ONLY(INT) | ONLY(UINT) | ONLY(FLOAT))
#define MASK mask_of(q, A)

/* clang-format off */
#define ARITHMETIC(X, id, name, argument, types, scalars, operation)                                       \
    X(reduce_##id, "subgroup" name "(" argument ")", types, scalars, true, fold(q, operation, 0, WAVE), 0) \
    X(inclusive_##id, "subgroupInclusive" name "(" argument ")", types, scalars, true,                     \
      fold(q, operation, 0, LANE + 1), 0)                                                                  \
    X(exclusive_##id, "subgroupExclusive" name "(" argument ")", types, scalars, true,                     \
      fold(q, operation, 0, LANE), 0)                                                                      \
    X(clustered_##id, "subgroupClustered" name "(" argument ", 8u)", types, scalars, true,                 \
      CLUSTER(operation, 8U), 0)

#define AMD_ARITHMETIC(X, name, operation)                                                                  \
    X(amd_##name, #name "InvocationsNonUniformAMD(a)", "T T~", PLAIN, true, fold(q, operation, 0, WAVE), 0) \
    X(amd_inclusive_##name, #name "InvocationsInclusiveScanNonUniformAMD(a)", "T T~", PLAIN, true,          \
      fold(q, operation, 0, LANE + 1), 0)                                                                   \
    X(amd_exclusive_##name, #name "InvocationsExclusiveScanAMD(a)", "T T~", PLAIN, true,                    \
      fold(q, operation, 0, LANE), 0)

#define MOVE(X, name, expression, types, scalars, source) \
    X(name, expression, types, scalars, is_active(q, source), given(q, source, i), 0)

#define VOTES(X, id, any, all, equal)                                                       \
    X(any_##id, any "(a)", "S S", ONLY(BOOL), true, ballot(q, true) != 0, 0)                \
    X(all_##id, all "(a)", "S S", ONLY(BOOL), true, ballot(q, true) == ballot(q, false), 0) \
    X(equal_##id, equal "(a)", "S S", ONLY(BOOL), true, all_equal(q, 1), 0)

#define CASES(X)                                                                                          \
    ARITHMETIC(X, add, "Add", "a", "T T", INTEGERS, ADD)                                                  \
    ARITHMETIC(X, add_floats, "Add", "a", "T T~", FLOATS, ADD)                                            \
    ARITHMETIC(X, mul, "Mul", "a | T(1)", "T T", INTEGERS, MUL)                                           \
    ARITHMETIC(X, mul_floats, "Mul", "step(T(0), a) * S(2) - S(1)", "T T~", FLOATS, MUL)                  \
    ARITHMETIC(X, min, "Min", "a", "T T", INTEGERS, LEAST)                                                \
    ARITHMETIC(X, min_floats, "Min", "a", "T T~", FLOATS, LEAST)                                          \
    ARITHMETIC(X, max, "Max", "a", "T T", INTEGERS, MOST)                                                 \
    ARITHMETIC(X, max_floats, "Max", "a", "T T~", FLOATS, MOST)                                           \
    ARITHMETIC(X, and, "And", "a", "T T", BITWISE, AND)                                                   \
    ARITHMETIC(X, or, "Or", "a", "T T", BITWISE, OR)                                                      \
    ARITHMETIC(X, xor, "Xor", "a", "T T", BITWISE, XOR)                                                   \
    X(cluster_1, "subgroupClusteredAdd(a, 1u)", "T T~", PLAIN, true, CLUSTER(ADD, 1U), 0)                 \
    X(cluster_2, "subgroupClusteredAdd(a, 2u)", "T T~", PLAIN, true, CLUSTER(ADD, 2U), 0)                 \
    X(cluster_4, "subgroupClusteredAdd(a, 4u)", "T T~", PLAIN, true, CLUSTER(ADD, 4U), 0)                 \
    X(cluster_16, "subgroupClusteredAdd(a, 16u)", "T T~", PLAIN, true, CLUSTER(ADD, 16U), 0)              \
    X(cluster_32, "subgroupClusteredAdd(a, 32u)", "T T~", PLAIN, true, CLUSTER(ADD, 32U), 0)              \
    AMD_ARITHMETIC(X, add, ADD)                                                                           \
    AMD_ARITHMETIC(X, min, LEAST)                                                                         \
    AMD_ARITHMETIC(X, max, MOST)                                                                          \
                                                                                                          \
    MOVE(X, broadcast, "subgroupBroadcast(a, 5u)", "T T", ALL, 5)                                         \
    MOVE(X, broadcast_last, "subgroupBroadcast(a, gl_SubgroupSize - gl_NumWorkGroups.y)", "T T", PLAIN,   \
      WAVE - 1)                                                                                           \
    MOVE(X, first, "subgroupBroadcastFirst(a)", "T T", ALL, trailing_zeros(ballot(q, false)))             \
    MOVE(X, shuffle, "subgroupShuffle(a, b % gl_SubgroupSize)", "T T uint", ALL, (uint64_t)b % WAVE)      \
    MOVE(X, shuffle_xor, "subgroupShuffleXor(a, b % gl_SubgroupSize)", "T T uint", ALL,                   \
      LANE ^ (uint64_t)b % WAVE)                                                                          \
    MOVE(X, xor_7, "subgroupShuffleXor(a, 7u)", "T T", ALL, LANE ^ 7)                                     \
    MOVE(X, xor_half, "subgroupShuffleXor(a, gl_SubgroupSize / 2u + 1u)", "T T", PLAIN,                   \
      LANE ^ (WAVE / 2 + 1))                                                                              \
    MOVE(X, up, "subgroupShuffleUp(a, 3u)", "T T", ALL, LANE - UINT64_C(3))                               \
    MOVE(X, down, "subgroupShuffleDown(a, gl_NumWorkGroups.y)", "T T", ALL, LANE + 1)                     \
    MOVE(X, rotate, "subgroupRotate(a, 21u)", "T T", ALL, (LANE + 21) % WAVE)                             \
    MOVE(X, clustered_rotate, "subgroupClusteredRotate(a, 11u, 8u)", "T T", ALL,                          \
      (LANE & ~7U) + (LANE + 11) % 8)                                                                     \
    MOVE(X, quad, "subgroupQuadBroadcast(a, 2u)", "T T", ALL, (LANE & ~3U) + 2)                           \
    MOVE(X, quad_dynamic, "subgroupQuadBroadcast(a, gl_NumWorkGroups.y)", "T T", PLAIN, (LANE & ~3U) + 1) \
    MOVE(X, horizontal, "subgroupQuadSwapHorizontal(a)", "T T", ALL, LANE ^ 1)                            \
    MOVE(X, vertical, "subgroupQuadSwapVertical(a)", "T T", PLAIN, LANE ^ 2)                              \
    MOVE(X, diagonal, "subgroupQuadSwapDiagonal(a)", "T T", PLAIN, LANE ^ 3)                              \
    MOVE(X, arb_read, "readInvocationARB(a, 30u)", "T T", PLAIN, 30)                                      \
    MOVE(X, arb_first, "readFirstInvocationARB(a)", "T T", PLAIN, trailing_zeros(ballot(q, false)))       \
    X(amd_swizzle, "swizzleInvocationsAMD(a, uvec4(1, 2, 3, 0))", "T T", PLAIN, true,                     \
      is_active(q, (LANE & ~3U) + (LANE + 1) % 4) ? given(q, (LANE & ~3U) + (LANE + 1) % 4, i) : 0, 0)    \
    X(amd_masked, "swizzleInvocationsMaskedAMD(a, uvec3(29, 4, 17))", "T T", PLAIN, true,                 \
      is_active(q, ((LANE & 61) | 4) ^ 17) ? given(q, ((LANE & 61) | 4) ^ 17, i) : 0, 0)                  \
    X(amd_write, "writeInvocationAMD(a, T(7), 9u)", "T T", PLAIN, true, LANE == 9 ? 7 : a, 0)             \
                                                                                                          \
    X(elect, "subgroupElect()", "bool", ONCE, true, LANE == trailing_zeros(ballot(q, false)), 0)          \
    X(all_equal, "subgroupAllEqual(a)", "bool T~", ALL, true, all_equal(q, n), 0)                         \
    X(quad_any, "subgroupQuadAny(a)", "S S", ONLY(BOOL), true, CLUSTER(OR, 4U), 0)                        \
    X(quad_all, "subgroupQuadAll(a)", "S S", ONLY(BOOL), true, CLUSTER(AND, 4U), 0)                       \
    VOTES(X, khr, "subgroupAny", "subgroupAll", "subgroupAllEqual")                                       \
    VOTES(X, core, "anyInvocation", "allInvocations", "allInvocationsEqual")                              \
    VOTES(X, arb, "anyInvocationARB", "allInvocationsARB", "allInvocationsEqualARB")                      \
    X(ballot, "subgroupBallot(a)", "uvec4 bool", ONCE, true, i < 2 ? ballot(q, true) >> 32 * i : 0, 0)    \
    X(arb_ballot, "ballotARB(a)", "uint64_t bool", ONCE, true, ballot(q, true), 0)                        \
    X(inverse, "subgroupInverseBallot(a)", "bool uvec4", ONCE, q->is_uniform, MASK >> LANE & 1, 0)        \
    X(bit, "subgroupBallotBitExtract(a, b % gl_SubgroupSize)", "bool uvec4 uint", ONCE, true,             \
      MASK >> (uint64_t)b % WAVE & 1, 0)                                                                  \
    X(count, "subgroupBallotBitCount(a)", "uint uvec4", ONCE, true, count_ones(MASK), 0)                  \
    X(count_to, "subgroupBallotInclusiveBitCount(a)", "uint uvec4", ONCE, true,                           \
      count_ones(MASK & low_mask(LANE + 1)), 0)                                                           \
    X(count_below, "subgroupBallotExclusiveBitCount(a)", "uint uvec4", ONCE, true,                        \
      count_ones(MASK & low_mask(LANE)), 0)                                                               \
    X(lowest, "subgroupBallotFindLSB(a)", "uint uvec4", ONCE, MASK, trailing_zeros(MASK), 0)              \
    X(highest, "subgroupBallotFindMSB(a)", "uint uvec4", ONCE, MASK, bit_length(MASK) - 1, 0)             \
    X(mbcnt, "mbcntAMD(a)", "uint uint64_t", ONCE, true, count_ones((uint64_t)a & low_mask(LANE)), 0)

CASES(DEFINE_ANSWER)

const Case subgroup_cases[] = {CASES(DEFINE_CASE) {0}};
/* clang-format on */
