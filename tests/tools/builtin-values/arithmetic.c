/* The cases for functions of one invocation's values.
 *
 * Tolerances are those of Vulkan's precision table. Where it says that a function inherits its error from a
 * formula, we allow a few units in the last place of that formula's largest term. */
#include "tests/tools/builtin-values/cases.h"

#include <math.h>

#define PI 3.141592653589793238462643383279502884L
#define IS_HALF (q->scalar == SCALAR_FLOAT16)
#define SINE_ERROR (IS_HALF ? 0x1p-7L : 0x1p-11L)
#define LOG_ERROR (IS_HALF ? 0x1p-7L : 0x1p-21L)
#define ANGLE_ERROR ((IS_HALF ? 5 : 4096) * ULP(r))
#define EXP_ERROR(x, value) (((IS_HALF ? 1 : 3) + 2 * fabsl(x)) * ULP(value))
#define LOGARITHM_ERROR(x) ((x) >= 0.5 && (x) <= 2 ? LOG_ERROR : 3 * ULP(r))

/* Zero, or far from both overflow and underflow. */
static bool is_tame(Real value)
{
    return value == 0 || (fabsl(value) >= 0.125 && fabsl(value) <= 16);
}

static bool are_tame(const Real *values, unsigned count)
{
    while (count && is_tame(values[count - 1]))
        count--;
    return !count;
}

static bool is_normal(const Question *q, Real value)
{
    return isfinite(value) && fabsl(value) >= smallest_normal(q->scalar);
}

static Real clamp(Real value, Real low, Real high)
{
    return fminl(fmaxl(value, low), high);
}

static Real smooth(Real t)
{
    return t * t * (3 - 2 * t);
}

static int exponent(Real value)
{
    return value == 0 ? 0 : ilogbl(value) + 1;
}

static Real fused(const Question *q, Real a, Real b, Real c)
{
    return q->scalar == SCALAR_DOUBLE ? fma((double)a, (double)b, (double)c) : fmal(a, b, c);
}

/* Vectors and matrices */

static Real dot(const Real *a, const Real *b, unsigned size)
{
    return size ? a[size - 1] * b[size - 1] + dot(a, b, size - 1) : 0;
}

static Real length(const Real *a, unsigned size)
{
    return sqrtl(dot(a, a, size));
}

static Real distance(const Real *a, const Real *b, unsigned size)
{
    return sqrtl(fabsl(dot(a, a, size) - 2 * dot(a, b, size) + dot(b, b, size)));
}

static Real refraction(const Real *a, const Real *b, Real eta, unsigned size)
{
    return 1 - eta * eta * (1 - dot(a, b, size) * dot(a, b, size));
}

/* Gauss-Jordan elimination: returns the determinant, and leaves the inverse if there is one. */
static Real eliminate(const Real *matrix, unsigned size, Real *inverse)
{
    Real rows[4][8] = {{0}}, determinant = 1;

    for (unsigned at = 0; at < size * size; at++) {
        rows[at / size][at % size] = matrix[at];
        rows[at / size][size + at / size] = 1;
    }
    for (unsigned pivot = 0; pivot < size; pivot++) {
        for (unsigned other = pivot + 1; other < size && fabsl(rows[pivot][pivot]) < 1e-9; other++)
            for (unsigned column = 0; column < 2 * size; column++)
                rows[pivot][column] += rows[other][column];
        if (fabsl(rows[pivot][pivot]) < 1e-9)
            return 0;
        determinant *= rows[pivot][pivot];
        for (unsigned row = 0; row < size; row++) {
            Real factor = row == pivot ? 1 - 1 / rows[pivot][pivot] : rows[row][pivot] / rows[pivot][pivot];

            for (unsigned column = 0; column < 2 * size; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    for (unsigned at = 0; at < size * size; at++)
        inverse[at] = rows[at / size][size + at % size];
    return roundl(determinant);
}

static Real determinant(const Real *matrix, unsigned size)
{
    Real inverse[MOST_COMPONENTS];

    return eliminate(matrix, size, inverse);
}

static Real inverse_entry(const Real *matrix, unsigned size, unsigned at)
{
    Real inverse[MOST_COMPONENTS] = {0};

    eliminate(matrix, size, inverse);
    return inverse[at];
}

static unsigned cube_face(const Real *v)
{
    unsigned axis = fabsl(v[2]) >= fmaxl(fabsl(v[0]), fabsl(v[1])) ? 2 : fabsl(v[1]) >= fabsl(v[0]);

    return 2 * axis + (v[axis] < 0);
}

static Real cube_coordinate(const Real *v, unsigned which)
{
    Real faces[6][2] = {{-v[2], -v[1]}, {v[2], -v[1]}, {v[0], v[2]},
                        {v[0], -v[2]},  {v[0], -v[1]}, {-v[0], -v[1]}};

    return faces[cube_face(v)][which] / fabsl(v[cube_face(v) / 2]) / 2 + 0.5;
}

/* Bits */

static Real pack(const Question *q, Scalar field, unsigned count, Real scale)
{
    uint64_t bits = 0;

    for (unsigned index = 0; index < count; index++) {
        Real value = q->own->values[0][index];

        if (scale)
            value = rintf((float)(clamp(value, scalar_is_signed(field) ? -1 : 0, 1) * scale));
        bits |= encode(field, value) << index * scalar_bits(field);
    }
    return FROM_BITS(bits);
}

static Real unpack(const Question *q, Scalar packed, Scalar field)
{
    return decode(field, encode(packed, q->own->values[0][0]) >> q->component * scalar_bits(field));
}

static uint64_t reverse(uint64_t bits, unsigned width)
{
    return width ? (bits & 1) << (width - 1) | reverse(bits >> 1, width - 1) : 0;
}

static Real extract(const Question *q, uint64_t bits, unsigned offset, unsigned width)
{
    if (!width)
        return 0;
    return scalar_is_signed(q->scalar) ? (Real)sign_extend(bits >> offset, width)
                                       : (Real)(bits >> offset & low_mask(width));
}

static uint64_t insert(uint64_t base, uint64_t bits, unsigned offset, unsigned width)
{
    return (base & ~(low_mask(width) << offset)) | (bits & low_mask(width)) << offset;
}

static Real wrapping_dot(const Question *q, const Real *a, const Real *b)
{
    uint64_t sum = 0;

    for (unsigned index = 0; index < q->size; index++)
        sum += encode(SCALAR_UINT64, a[index]) * encode(SCALAR_UINT64, b[index]);
    return FROM_BITS(sum);
}

static Real byte_dot(Real a, Scalar of_a, Real b, Scalar of_b)
{
    Real sum = 0;

    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += decode(of_a, encode(SCALAR_UINT, a) >> shift) * decode(of_b, encode(SCALAR_UINT, b) >> shift);
    return sum;
}

static Real saturate(const Question *q, Real value)
{
    unsigned bits = scalar_bits(q->result_scalar) - scalar_is_signed(q->result_scalar);

    return clamp(value, scalar_is_signed(q->result_scalar) ? -ldexpl(1, (int)bits) : 0, (Real)low_mask(bits));
}

#define NUMBERS_2 (!isnan(a) && !isnan(b))
#define NUMBERS_3 (NUMBERS_2 && !isnan(c))
#define TAME_2 (are_tame(A, n) && are_tame(B, n))
#define FIELD(offset, width) ((offset) >= 0 && (width) >= 0 && (offset) + (width) <= WIDTH)
#define UP_TO_WORDS (INTEGERS & ~(ONLY(INT64) | ONLY(UINT64)))
#define ATOMIC_INTEGERS (ONLY(INT) | ONLY(UINT) | ONLY(INT64) | ONLY(UINT64))
#define SCOPED "gl_ScopeDevice, gl_StorageSemanticsBuffer, "

/* clang-format off */
#define REINTERPRET(X, name, types, scalar) \
    X(name, #name "(a)", types, ONLY(scalar), !isnan(a), FROM_BITS(BITS(a)), 0)

#define PACKING(X, name, suffix, packed, PACKED, vector, FIELD_, count)              \
    X(pack##name, "pack" suffix "(a)", packed " " vector, ONCE, !isnan(A[0] + A[1]), \
      pack(q, SCALAR_##FIELD_, count, 0), 0)                                         \
    X(unpack##name, "unpack" suffix "(a)", vector " " packed, ONCE, !isnan(A[0]),    \
      unpack(q, SCALAR_##PACKED, SCALAR_##FIELD_), 0)

#define SIZED(X, name, packer, unpacker, packed, PACKED, vector, FIELD_, count)                       \
    X(pack##name, packer "(a)", packed " " vector, ONCE, true, pack(q, SCALAR_##FIELD_, count, 0), 0) \
    X(unpack##name, unpacker "(a)", vector " " packed, ONCE, true,                                    \
      unpack(q, SCALAR_##PACKED, SCALAR_##FIELD_), 0)

#define NORMALIZED(X, name, vector, FIELD_, count, scale)                             \
    X(pack##name, "pack" #name "(a)", "uint " vector, ONCE, !isnan(dot(A, A, count)), \
      pack(q, SCALAR_##FIELD_, count, scale), 0)                                      \
    X(unpack##name, "unpack" #name "(a)", vector " uint", ONCE, true,                 \
      fmaxl(unpack(q, SCALAR_UINT, SCALAR_##FIELD_) / scale, -1), r == truncl(r) ? 0 : 2.5 * ULP(r))

#define TO_FLOAT(X, type) X(to_##type, #type "(a)", #type " S", ALL, true, a, 0)
#define TO_INTEGER(X, type)                                                                           \
    X(to_##type, #type "(a)", #type " S", ALL, !scalar_is_float(q->scalar) || saturate(q, a) == a, truncl(a), 0)

#define ATOMIC(X, name, scalars, value)                                                                  \
    X(old_##name, "(m = a, atomic" #name "(m, b))", "S S S", scalars, NUMBERS_2, a, 0)                   \
    X(shared_##name, "(s = a, atomic" #name "(s, b), s)", "S S S", scalars, ATOMIC_DOMAIN, value, 0)     \
    X(scoped_##name, "(m = a, atomic" #name "(m, b, " SCOPED "gl_SemanticsAcquireRelease), m)", "S S S", \
      scalars, ATOMIC_DOMAIN, value, 0)
#define ATOMIC_DOMAIN (!scalar_is_float(q->scalar) || (is_tame(a) && is_tame(b)))

#define CASES(X)                                                                                            \
    X(radians, "radians(a)", "T T", SHORT_FLOATS, true, a * PI / 180, 2 * ULP(r))                           \
    X(degrees, "degrees(a)", "T T", SHORT_FLOATS, true, a * 180 / PI, 2 * ULP(r))                           \
    X(sin, "sin(a)", "T T", SHORT_FLOATS, fabsl(a) <= PI, sinl(a), SINE_ERROR)                              \
    X(cos, "cos(a)", "T T", SHORT_FLOATS, fabsl(a) <= PI, cosl(a), SINE_ERROR)                              \
    X(tan, "tan(a)", "T T", SHORT_FLOATS, fabsl(a) <= PI && fabsl(cosl(a)) > 0.1, tanl(a),                  \
      SINE_ERROR * (1 + fabsl(r)) / fabsl(cosl(a)) + 2.5 * ULP(r))                                          \
    X(asin, "asin(a)", "T T", SHORT_FLOATS, fabsl(a) <= 1, asinl(a), ANGLE_ERROR)                           \
    X(acos, "acos(a)", "T T", SHORT_FLOATS, fabsl(a) <= 1, acosl(a), ANGLE_ERROR)                           \
    X(atan, "atan(a)", "T T", SHORT_FLOATS, !isnan(a), atanl(a), ANGLE_ERROR)                               \
    X(atan2, "atan(a, b)", "T T T", SHORT_FLOATS,                                                           \
      (a == 0 || is_normal(q, a)) && (b == 0 || is_normal(q, b)) && (a || b), atan2l(a, b), ANGLE_ERROR)    \
    X(sinh, "sinh(a)", "T T", SHORT_FLOATS, isfinite(a), sinhl(a), 2 * EXP_ERROR(a, coshl(a)))              \
    X(cosh, "cosh(a)", "T T", SHORT_FLOATS, isfinite(a), coshl(a), 2 * EXP_ERROR(a, r))                     \
    X(tanh, "tanh(a)", "T T", SHORT_FLOATS, !isnan(a), tanhl(a), 4 * ULP(1))                                \
    X(asinh, "asinh(a)", "T T", SHORT_FLOATS, fabsl(a) < 1e18, asinhl(a), LOG_ERROR + 4 * ULP(r))           \
    X(acosh, "acosh(a)", "T T", SHORT_FLOATS, a >= 1 && a < 1e18, acoshl(a), LOG_ERROR + 4 * ULP(r))        \
    X(atanh, "atanh(a)", "T T", SHORT_FLOATS, fabsl(a) < 1, atanhl(a), LOG_ERROR + 4 * ULP(r))              \
    X(pow, "pow(a, b)", "T T T", SHORT_FLOATS, a > 0 && is_tame(a) && is_tame(b), powl(a, b),               \
      EXP_ERROR(b * log2l(a), r) + r * fabsl(b) * (LOG_ERROR + 3 * ULP(log2l(a))))                          \
    X(pow_whole, "pow(a, T(2)) + pow(a, T(3)) + pow(a, T(4)) + pow(a, T(1))", "T T~", ONLY(FLOAT), true,    \
      a + a * a * (1 + a + a * a), 0)                                                                       \
    X(pow_half, "pow(a, T(0.5))", "T T", SHORT_FLOATS, a > 0 && is_normal(q, a), sqrtl(a), 4.5 * ULP(r))    \
    X(exp, "exp(a)", "T T", SHORT_FLOATS, !isnan(a), expl(a), EXP_ERROR(fminl(fabsl(a), 99), r))            \
    X(exp2, "exp2(a)", "T T", SHORT_FLOATS, !isnan(a), exp2l(a), EXP_ERROR(fminl(fabsl(a), 99), r))         \
    X(log, "log(a)", "T T", SHORT_FLOATS, a > 0 && is_normal(q, a), logl(a), LOGARITHM_ERROR(a))            \
    X(log2, "log2(a)", "T T", SHORT_FLOATS, a > 0 && is_normal(q, a), log2l(a), LOGARITHM_ERROR(a))         \
    X(sqrt, "sqrt(a)", "T T", FLOATS, a == 0 || (a > 0 && is_normal(q, a)), sqrtl(a), 4.5 * ULP(r))         \
    X(inversesqrt, "inversesqrt(a)", "T T", FLOATS, a > 0 && is_normal(q, a), 1 / sqrtl(a), 2 * ULP(r))     \
    X(divide, "a / b", "T T T", FLOATS, is_normal(q, a) && is_normal(q, b) && is_normal(q, 1 / b), a / b,   \
      2.5 * ULP(r))                                                                                         \
                                                                                                            \
    X(abs, "abs(a)", "T T", FLOATS | SIGNED, true, fabsl(a), 0)                                             \
    X(sign, "sign(a)", "T T", FLOATS | SIGNED, !isnan(a), (a > 0) - (a < 0), 0)                             \
    X(floor, "floor(a)", "T T", FLOATS, true, floorl(a), 0)                                                 \
    X(ceil, "ceil(a)", "T T", FLOATS, true, ceill(a), 0)                                                    \
    X(trunc, "trunc(a)", "T T", FLOATS, true, truncl(a), 0)                                                 \
    X(round, "round(a)", "T T", FLOATS, fabsl(a - truncl(a)) != 0.5, roundl(a), 0)                          \
    X(round_even, "roundEven(a)", "T T", FLOATS, true, rintl(a), 0)                                         \
    X(fract, "fract(a)", "T T", FLOATS, isfinite(a), a - floorl(a), a < 0 ? ULP(r) : 0)                     \
    X(mod, "mod(a, b)", "T T T", FLOATS, b && is_tame(a) && is_tame(b) &&                                   \
      fabsl(a / b - rintl(a / b)) > 0.2, a - b * floorl(a / b), 2 * ULP(fabsl(a) + fabsl(b)))               \
    X(mod_scalar, "mod(a + S(0.5), b)", "T T~ S~", FLOATS, b != 0, a + 0.5 - b * floorl((a + 0.5) / b), 0)  \
    X(modf, "modf(a, t)", "T T", FLOATS, !isnan(a), isinf(a) ? 0 : a - truncl(a), 0)                        \
    X(modf_whole, "(modf(a, t), t)", "T T", FLOATS, true, truncl(a), 0)                                     \
    X(min, "min(a, b)", "T T T", NUMBERS, NUMBERS_2, fminl(a, b), 0)                                        \
    X(max, "max(a, b)", "T T S", NUMBERS, NUMBERS_2, fmaxl(a, b), 0)                                        \
    X(clamp, "clamp(a, b, c)", "T T T T", NUMBERS, NUMBERS_3 && b <= c, clamp(a, b, c), 0)                  \
    X(saturate, "clamp(a, S(0), S(1))", "T T", NUMBERS, !isnan(a), clamp(a, 0, 1), 0)                       \
    X(min3, "min3(a, b, c)", "T T T T", NUMBERS, NUMBERS_3, fminl(fminl(a, b), c), 0)                       \
    X(max3, "max3(a, b, c)", "T T T T", NUMBERS, NUMBERS_3, fmaxl(fmaxl(a, b), c), 0)                       \
    X(mid3, "mid3(a, b, c)", "T T T T", NUMBERS, NUMBERS_3, clamp(c, fminl(a, b), fmaxl(a, b)), 0)          \
    X(mix, "mix(a, b, c)", "T T T S", FLOATS, is_tame(a) && is_tame(b) && is_tame(c), a * (1 - c) + b * c,  \
      c == 0 || c == 1 ? 0 : 2 * ULP(fabsl(a * (1 - c)) + fabsl(b * c)))                                    \
    X(mix_constants, "mix(T(1), T(3), a) + mix(T(1000), T(0.001), step(T(1), a))", "T T~", ONLY(FLOAT),     \
      true, 1 + 2 * a + (a < 1 ? 1000 : 0.001F), 0)                                                         \
    X(pick, "mix(a, b, c)", "T T T B", ALL, true, c ? b : a, 0)                                             \
    X(step, "step(a, b)", "T S T", FLOATS, NUMBERS_2, b >= a, 0)                                            \
    X(smoothstep, "smoothstep(a, b, c)", "T T T T", FLOATS,                                                 \
      a < b && is_tame(a) && is_tame(b) && is_tame(c), smooth(clamp((c - a) / (b - a), 0, 1)), 8 * ULP(1))  \
    X(isnan, "isnan(a)", "B T", FLOATS, true, isnan(a) != 0, 0)                                             \
    X(isinf, "isinf(a)", "B T", FLOATS, true, isinf(a) != 0, 0)                                             \
    X(fma, "fma(a, b, c)", "T T T T", FLOATS, is_tame(a) && is_tame(b) && is_tame(c), fused(q, a, b, c),    \
      ULP(fabsl(a * b) + fabsl(c)))                                                                         \
    X(frexp, "frexp(a, n)", "T T", FLOATS, a == 0 || is_normal(q, a), ldexpl(a, -exponent(a)), 0)           \
    X(frexp_exponent, "(frexp(a, n), n)", "I T", FLOATS, a == 0 || is_normal(q, a), exponent(a), 0)         \
    X(ldexp, "ldexp(a, 3 * b)", "T T I~", FLOATS, is_normal(q, a) && is_normal(q, ldexpl(a, 3 * (int)b)),   \
      ldexpl(a, 3 * (int)b), 0)                                                                             \
    X(quotient, "a / b", "T T T", INTEGERS, b && saturate(q, truncl(a / b)) == truncl(a / b),               \
      (a - fmodl(a, b)) / b, 0)                                                                             \
    X(remainder, "a % b", "T T T", INTEGERS, a >= 0 && b > 0, fmodl(a, b), 0)                               \
    TO_FLOAT(X, float16_t) TO_FLOAT(X, float) TO_FLOAT(X, double)                                           \
    TO_INTEGER(X, int8_t) TO_INTEGER(X, int16_t) TO_INTEGER(X, int) TO_INTEGER(X, int64_t)                  \
    TO_INTEGER(X, uint8_t) TO_INTEGER(X, uint16_t) TO_INTEGER(X, uint) TO_INTEGER(X, uint64_t)              \
    X(through_half, "S(float16_t(a))", "S S", FLOATS, true,                                                 \
      decode(SCALAR_FLOAT16, encode(SCALAR_FLOAT16, a)), 0)                                                 \
    X(through_float, "S(float(a))", "S S", ONLY(DOUBLE) | ONLY(INT), fabsl(a) < 1e9, (float)a, 0)           \
    X(through_int, "S(int(a))", "S S", FLOATS, fabsl(a) < 1e9, truncl(a), 0)                                \
    X(not_less, "not(lessThan(a, b))", "B V V", FLOATS, true, !(a < b), 0)                                  \
    X(unless_less, "a < b ? S(1) : S(2)", "S S S", FLOATS, true, a < b ? 1 : 2, 0)                          \
    X(unless_at_least, "!(a >= b) && !(a == b)", "bool S S", FLOATS, true, !(a >= b) && !(a == b), 0)       \
    X(expect, "(assumeEXT(true), expectEXT(a, b))", "T T T", INTEGERS | ONLY(BOOL), true, a, 0)             \
    REINTERPRET(X, floatBitsToInt, "N T", FLOAT)                                                            \
    REINTERPRET(X, intBitsToFloat, "vec2 ivec2", INT)                                                       \
    REINTERPRET(X, floatBitsToUint, "U T", FLOAT)                                                           \
    REINTERPRET(X, uintBitsToFloat, "float uint", UINT)                                                     \
    REINTERPRET(X, doubleBitsToInt64, "N T", DOUBLE)                                                        \
    REINTERPRET(X, int64BitsToDouble, "dvec2 i64vec2", INT64)                                               \
    REINTERPRET(X, doubleBitsToUint64, "U T", DOUBLE)                                                       \
    REINTERPRET(X, uint64BitsToDouble, "double uint64_t", UINT64)                                           \
    REINTERPRET(X, float16BitsToInt16, "N T", FLOAT16)                                                      \
    REINTERPRET(X, int16BitsToFloat16, "f16vec2 i16vec2", INT16)                                            \
    REINTERPRET(X, float16BitsToUint16, "U T", FLOAT16)                                                     \
    REINTERPRET(X, uint16BitsToFloat16, "f16vec3 u16vec3", UINT16)                                          \
    REINTERPRET(X, halfBitsToInt16, "N T", FLOAT16)                                                         \
    REINTERPRET(X, int16BitsToHalf, "float16_t int16_t", INT16)                                             \
    REINTERPRET(X, halfBitsToUint16, "U T", FLOAT16)                                                        \
    REINTERPRET(X, uint16BitsToHalf, "f16vec4 u16vec4", UINT16)                                             \
                                                                                                            \
    X(less, "lessThan(a, b)", "B V V", NUMBERS, true, a < b, 0)                                             \
    X(less_equal, "lessThanEqual(a, b)", "B V V", NUMBERS, true, a <= b, 0)                                 \
    X(greater, "greaterThan(a, b)", "B V V", NUMBERS, true, a > b, 0)                                       \
    X(greater_equal, "greaterThanEqual(a, b)", "B V V", NUMBERS, true, a >= b, 0)                           \
    X(equal, "equal(a, b)", "B V V", ALL, true, a == b, 0)                                                  \
    X(not_equal, "notEqual(a, b)", "B V V", ALL, true, a != b, 0)                                           \
    X(any, "any(a)", "bool V", ONLY(BOOL), true, dot(A, A, n) > 0, 0)                                       \
    X(all, "all(a)", "bool V", ONLY(BOOL), true, dot(A, A, n) == n, 0)                                      \
    X(not, "not(a)", "V V", ONLY(BOOL), true, !a, 0)                                                        \
                                                                                                            \
    X(length, "length(a)", "S T", FLOATS, are_tame(A, n), length(A, n), 6 * ULP(r))                         \
    X(distance, "distance(a, b)", "S T~ T~", FLOATS, true, distance(A, B, n), 6 * ULP(r))                   \
    X(dot, "dot(a, b)", "S T T", FLOATS, TAME_2, dot(A, B, n), 4 * ULP(length(A, n) * length(B, n)))        \
    X(cross, "cross(a, b)", "vec3 vec3~ vec3~", ONCE, true,                                                 \
      A[(i + 1) % 3] * B[(i + 2) % 3] - A[(i + 2) % 3] * B[(i + 1) % 3], 0)                                 \
    X(normalize, "normalize(a)", "T T", FLOATS, are_tame(A, n) && length(A, n), a / length(A, n),           \
      6 * ULP(r))                                                                                           \
    X(faceforward, "faceforward(a, b, c)", "T T T~ T~", FLOATS, true, dot(B, C, n) < 0 ? a : -a, 0)         \
    X(reflect, "reflect(a, b)", "T T~ T~", FLOATS, true, a - 2 * dot(A, B, n) * b, 0)                       \
    X(refract, "refract(a, b, c)", "T T~ T~ S~", ONLY(FLOAT) | ONLY(DOUBLE), true,                          \
      refraction(A, B, c, n) < 0 ? 0 : c * a - (c * dot(A, B, n) + sqrtl(refraction(A, B, c, n))) * b,      \
      8 * ULP(32 * sqrtl(1 + fabsl(refraction(A, B, c, n)))))                                               \
    X(component_product, "matrixCompMult(a, b)", "M M~ M~", FLOATS, true, a * b, 0)                         \
    X(outer, "outerProduct(a, b)", "mat3x2 vec2~ vec3~", ONCE, true, A[i % 2] * B[i / 2], 0)                \
    X(outer_square, "outerProduct(a, b)", "M V~ V~", FLOATS, true, A[i % n] * B[i / n], 0)                  \
    X(transpose, "transpose(a)", "mat4x3 mat3x4", ONCE, true, A[i % 3 * 4 + i / 3], 0)                      \
    X(determinant, "determinant(a)", "S M~", FLOATS, true, determinant(A, n), IS_HALF ? 4 : 0)              \
    X(determinant4, "determinant(a)", "float mat4~", ONCE, true, determinant(A, 4), 0)                      \
    X(inverse, "inverse(a)", "M M~", FLOATS, determinant(A, n), inverse_entry(A, n, i), 4 * ULP(r) + 1e-15) \
    X(inverse3, "inverse(a)", "mat3 mat3~", ONCE, determinant(A, 3), inverse_entry(A, 3, i),                \
      4 * ULP(r) + 1e-15)                                                                                   \
    X(inverse4, "inverse(a)", "mat4 mat4~", ONCE, determinant(A, 4), inverse_entry(A, 4, i),                \
      4 * ULP(r) + 1e-15)                                                                                   \
    X(cube_face, "cubeFaceIndexAMD(a)", "float vec3~", ONCE, true, cube_face(A), 0)                         \
    X(cube_coordinate, "cubeFaceCoordAMD(a)", "vec2 vec3~", ONCE, length(A, 3), cube_coordinate(A, i),      \
      2 * ULP(1))                                                                                           \
                                                                                                            \
    NORMALIZED(X, Unorm2x16, "vec2", UINT16, 2, 65535)                                                      \
    NORMALIZED(X, Snorm2x16, "vec2", INT16, 2, 32767)                                                       \
    NORMALIZED(X, Unorm4x8, "vec4", UINT8, 4, 255)                                                          \
    NORMALIZED(X, Snorm4x8, "vec4", INT8, 4, 127)                                                           \
    PACKING(X, Half, "Half2x16", "uint", UINT, "vec2", FLOAT16, 2)                                          \
    PACKING(X, Float, "Float2x16", "uint", UINT, "f16vec2", FLOAT16, 2)                                     \
    PACKING(X, Double, "Double2x32", "double", DOUBLE, "uvec2", UINT, 2)                                    \
    PACKING(X, Int2x16, "Int2x16", "int", INT, "i16vec2", INT16, 2)                                         \
    PACKING(X, Uint2x16, "Uint2x16", "uint", UINT, "u16vec2", UINT16, 2)                                    \
    PACKING(X, Int4x16, "Int4x16", "int64_t", INT64, "i16vec4", INT16, 4)                                   \
    PACKING(X, Uint4x16, "Uint4x16", "uint64_t", UINT64, "u16vec4", UINT16, 4)                              \
    PACKING(X, Int2x32, "Int2x32", "int64_t", INT64, "ivec2", INT, 2)                                       \
    PACKING(X, Uint2x32, "Uint2x32", "uint64_t", UINT64, "uvec2", UINT, 2)                                  \
    SIZED(X, i8x2, "pack16", "unpack8", "int16_t", INT16, "i8vec2", INT8, 2)                                \
    SIZED(X, u8x2, "pack16", "unpack8", "uint16_t", UINT16, "u8vec2", UINT8, 2)                             \
    SIZED(X, i8x4, "pack32", "unpack8", "int", INT, "i8vec4", INT8, 4)                                      \
    SIZED(X, u8x4, "pack32", "unpack8", "uint", UINT, "u8vec4", UINT8, 4)                                   \
    SIZED(X, i16x2, "pack32", "unpack16", "int", INT, "i16vec2", INT16, 2)                                  \
    SIZED(X, u16x2, "pack32", "unpack16", "uint", UINT, "u16vec2", UINT16, 2)                               \
    SIZED(X, i16x4, "pack64", "unpack16", "int64_t", INT64, "i16vec4", INT16, 4)                            \
    SIZED(X, u16x4, "pack64", "unpack16", "uint64_t", UINT64, "u16vec4", UINT16, 4)                         \
    SIZED(X, i32x2, "pack64", "unpack32", "int64_t", INT64, "ivec2", INT, 2)                                \
    SIZED(X, u32x2, "pack64", "unpack32", "uint64_t", UINT64, "uvec2", UINT, 2)                             \
                                                                                                            \
    X(add_carry, "uaddCarry(a, b, t)", "T T T", ONLY(UINT), true, a + b, 0)                                 \
    X(carry, "(uaddCarry(a, b, t), t)", "T T T", ONLY(UINT), true, a + b > UINT32_MAX, 0)                   \
    X(subtract_borrow, "usubBorrow(a, b, t)", "T T T", ONLY(UINT), true, a - b, 0)                          \
    X(borrow, "(usubBorrow(a, b, t), t)", "T T T", ONLY(UINT), true, a < b, 0)                              \
    X(umul_high, "(umulExtended(a, b, t, a), t)", "T T T", ONLY(UINT), true, floorl(ldexpl(a * b, -32)), 0) \
    X(umul_low, "(umulExtended(a, b, a, t), t)", "T T T", ONLY(UINT), true, a * b, 0)                       \
    X(imul_high, "(imulExtended(a, b, t, a), t)", "T T T", ONLY(INT), true, floorl(ldexpl(a * b, -32)), 0)  \
    X(imul_low, "(imulExtended(a, b, a, t), t)", "T T T", ONLY(INT), true, a * b, 0)                        \
    X(extract, "bitfieldExtract(a, N(b).x, N(c).x)", "T T int int", UP_TO_WORDS, FIELD(b, c),               \
      extract(q, BITS(a), (unsigned)b, (unsigned)c), 0)                                                     \
    X(extract_all, "bitfieldExtract(a, 0, 32 + b)", "T T int~", ONLY(INT) | ONLY(UINT), b <= 0,             \
      extract(q, BITS(a), 0, (unsigned)(32 + b)), 0)                                                        \
    X(insert, "bitfieldInsert(a, b, N(c).x, N(d).x)", "T T T int int", UP_TO_WORDS, FIELD(c, d),            \
      FROM_BITS(insert(BITS(a), BITS(b), (unsigned)c, (unsigned)d)), 0)                                     \
    X(insert_all, "bitfieldInsert(a, b, 0, 32 + c)", "T T T int~", ONLY(INT) | ONLY(UINT), c <= 0,          \
      FROM_BITS(insert(BITS(a), BITS(b), 0, (unsigned)(32 + c))), 0)                                        \
    X(reverse, "bitfieldReverse(a)", "T T", UP_TO_WORDS, true, FROM_BITS(reverse(BITS(a), WIDTH)), 0)       \
    X(bit_count, "bitCount(a)", "N T", INTEGERS, true, count_ones(BITS(a)), 0)                              \
    X(find_lsb, "findLSB(a)", "N T", INTEGERS, true, a ? (int)trailing_zeros(BITS(a)) : -1, 0)              \
    X(find_msb, "findMSB(a)", "N T", INTEGERS, true, (int)bit_length(BITS(a < 0 ? -1 - a : a)) - 1, 0)      \
                                                                                                            \
    X(dot_uu, "dotEXT(a, b)", "uint V V", UNSIGNED & UP_TO_WORDS, true, wrapping_dot(q, A, B), 0)           \
    X(dot_ss, "dotEXT(a, b)", "int V V", SIGNED & UP_TO_WORDS, true, wrapping_dot(q, A, B), 0)              \
    X(dot_su, "dotEXT(a, b)", "int V U", SIGNED & UP_TO_WORDS, true, wrapping_dot(q, A, B), 0)              \
    X(dot_us, "dotEXT(a, b)", "int U V", SIGNED & UP_TO_WORDS, true, wrapping_dot(q, A, B), 0)              \
    X(dot_wide, "dotEXT(a, b)", "S V U", ONLY(INT64) | ONLY(UINT64), true, wrapping_dot(q, A, B), 0)        \
    X(accumulate_uu, "dotAccSatEXT(a, b, c)", "uint V~ V~ uint", UNSIGNED & UP_TO_WORDS, true,              \
      saturate(q, dot(A, B, n) + c), 0)                                                                     \
    X(accumulate_su, "dotAccSatEXT(a, b, c)", "int V~ U~ int", SIGNED & UP_TO_WORDS, true,                  \
      saturate(q, dot(A, B, n) + c), 0)                                                                     \
    X(accumulate_wide, "dotAccSatEXT(a, b, c)", "S V~ V~ S", ONLY(INT64) | ONLY(UINT64), true,              \
      saturate(q, dot(A, B, n) + c), 0)                                                                     \
    X(packed_uu, "dotPacked4x8EXT(a, b)", "uint uint uint", ONCE, true,                                     \
      byte_dot(a, SCALAR_UINT8, b, SCALAR_UINT8), 0)                                                        \
    X(packed_us, "dotPacked4x8EXT(a, b)", "int uint int", ONCE, true,                                       \
      byte_dot(a, SCALAR_UINT8, b, SCALAR_INT8), 0)                                                         \
    X(packed_ss, "dotPacked4x8EXT(a, b)", "int int int", ONCE, true,                                        \
      byte_dot(a, SCALAR_INT8, b, SCALAR_INT8), 0)                                                          \
    X(packed_accumulate_uu, "dotPacked4x8AccSatEXT(a, b, c)", "uint uint uint uint", ONCE, true,            \
      saturate(q, byte_dot(a, SCALAR_UINT8, b, SCALAR_UINT8) + c), 0)                                       \
    X(packed_accumulate_su, "dotPacked4x8AccSatEXT(a, b, c)", "int int uint int", ONCE, true,               \
      saturate(q, byte_dot(a, SCALAR_INT8, b, SCALAR_UINT8) + c), 0)                                        \
                                                                                                            \
    ATOMIC(X, Add, ATOMIC_INTEGERS | FLOATS,                                                                \
      scalar_is_float(q->scalar) ? a + b : FROM_BITS(BITS(a) + BITS(b)))                                    \
    ATOMIC(X, Min, ATOMIC_INTEGERS | FLOATS, fminl(a, b))                                                   \
    ATOMIC(X, Max, ATOMIC_INTEGERS | FLOATS, fmaxl(a, b))                                                   \
    ATOMIC(X, And, ATOMIC_INTEGERS, FROM_BITS(BITS(a) & BITS(b)))                                           \
    ATOMIC(X, Or, ATOMIC_INTEGERS, FROM_BITS(BITS(a) | BITS(b)))                                            \
    ATOMIC(X, Xor, ATOMIC_INTEGERS, FROM_BITS(BITS(a) ^ BITS(b)))                                           \
    ATOMIC(X, Exchange, ATOMIC_INTEGERS | FLOATS, b)                                                        \
    X(old_swap, "(s = a, atomicCompSwap(s, b, c))", "S S~ S~ S", ATOMIC_INTEGERS, true, a, 0)               \
    X(shared_swap, "(s = a, atomicCompSwap(s, b, c), s)", "S S~ S~ S", ATOMIC_INTEGERS, true,               \
      a == b ? c : a, 0)                                                                                    \
    X(scoped_swap, "(m = a, atomicCompSwap(m, b, c, " SCOPED "gl_SemanticsAcquire, 0, 0), m)", "S S~ S~ S", \
      ATOMIC_INTEGERS, true, a == b ? c : a, 0)                                                             \
    X(load_store, "(atomicStore(m, a, " SCOPED "gl_SemanticsRelease), atomicLoad(m, "                       \
      SCOPED "gl_SemanticsAcquire))", "S S", ATOMIC_INTEGERS | FLOATS, true, a, 0)                          \
    X(fences, "(m = a, memoryBarrier(), memoryBarrierBuffer(), memoryBarrierImage(), "                      \
      "groupMemoryBarrier(), s = m, memoryBarrierShared(), subgroupBarrier(), subgroupMemoryBarrier(), "    \
      "subgroupMemoryBarrierBuffer(), subgroupMemoryBarrierShared(), subgroupMemoryBarrierImage(), "        \
      "memoryBarrier(" SCOPED "gl_SemanticsRelease), "                                                      \
      "controlBarrier(gl_ScopeSubgroup, " SCOPED "gl_SemanticsAcquire), s)",                                \
      "S S", ONLY(UINT), true, a, 0)

CASES(DEFINE_ANSWER)

const Case arithmetic_cases[] = {CASES(DEFINE_CASE) {0}};
/* clang-format on */
