/* What the pure operations on floats compute.
 *
 * Halves and floats are computed as doubles and rounded again. For the basic operations that equals rounding
 * once; the fused multiply-add and conversions from 64-bit integers are the exceptions, and are done
 * directly. Operations that the hardware approximates get the nearest value. */
#include "dag/evaluate.h"

#include "support/half.h"

#include <fenv.h>
#include <math.h>

enum { FAR_EXPONENT = 4096 }; /* scales any double past either end of the range */

double float_value(ValueType type, uint64_t bits)
{
    if (type == VALUE_B16)
        return half_to_float((uint16_t)bits);
    return type == VALUE_B32 ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
}

static uint64_t rounded_bits(ValueType type, double value, Rounding rounding)
{
    if (type == VALUE_B16)
        return half_from_double(value, rounding);
    return type == VALUE_B32 ? float_to_bits((float)value) : double_to_bits(value);
}

uint64_t float_bits(ValueType type, double value)
{
    return rounded_bits(type, value, ROUND_NEAREST_EVEN);
}

static uint64_t sign_bit(ValueType type)
{
    return low_mask(value_bits(type)) / 2 + 1;
}

static uint64_t flushed(const Node *node, ValueType type, uint64_t bits)
{
    bool is_denormal = (bits & float_bits(type, INFINITY)) == 0;

    return (node->flags & FLOAT_FLUSH) && is_denormal ? bits & sign_bit(type) : bits;
}

/* Unlike fmin and fmax, these say that -0 is below +0. */
static double minimum(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static double maximum(double a, double b)
{
    return isnan(b) || a > b || (a == b && signbit(b)) ? a : b;
}

/* Exact at the quarter turns. */
static double sine_of_turns(double turns, double phase)
{
    const double tau = 6.283185307179586;
    double reduced = remainder(remainder(turns, 1) + phase, 1);

    return sin(tau * (fabs(reduced) > 0.25 ? copysign(0.5, reduced) - reduced : reduced));
}

static double divide_fixup(double quotient, double divisor, double dividend)
{
    bool special = !isfinite(divisor) || !isfinite(dividend) || divisor == 0 || dividend == 0;

    return special ? dividend / divisor : copysign(quotient, copysign(1, dividend) * divisor);
}

static double integer_to_float(const Node *node, ValueType from, uint64_t bits)
{
    int64_t value = sign_extend(bits, value_bits(from));

    if (node->op == OP_SIGNED_TO_FLOAT)
        return node->type == VALUE_B32 ? (double)(float)value : (double)value;
    return node->type == VALUE_B32 ? (double)(float)bits : (double)bits;
}

/* Narrow results are the low bits of the 32-bit one. */
static uint64_t float_to_integer(double value, unsigned bits, bool is_signed)
{
    unsigned magnitude_bits = MAX(bits, 32U) - is_signed;
    double limit = ldexp(1, (int)magnitude_bits);

    if (value >= limit)
        return low_mask(magnitude_bits);
    if (value > 0)
        return (uint64_t)value;
    if (!is_signed || isnan(value))
        return 0;
    return value <= -limit ? ~low_mask(magnitude_bits) : -(uint64_t)-value;
}

static double compute(Op op, ValueType type, const double values[3], uint64_t integer_b)
{
    double a = values[0], b = values[1], c = values[2];
    int exponent = 0;

    switch (op) {
    case OP_FADD: return a + b;
    case OP_FMUL: return a * b;
    case OP_FMA: return type == VALUE_B32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case OP_FDIV: return a / b;
    case OP_FMIN: return minimum(a, b);
    case OP_FMAX: return maximum(a, b);
    case OP_SATURATE: return a > 0 ? fmin(a, 1) : 0;
    case OP_FLOOR: return floor(a);
    case OP_CEIL: return ceil(a);
    case OP_TRUNC: return trunc(a);
    case OP_ROUND_EVEN: return isfinite(a) ? copysign(a - remainder(a, 1), a) : a;
    case OP_FRACT: return isfinite(a) ? fmin(a - floor(a), float_value(type, float_bits(type, 1) - 1)) : NAN;
    case OP_RCP:
    case OP_RCP_ESTIMATE: return 1 / a;
    case OP_RSQ:
    case OP_RSQ_ESTIMATE: return 1 / sqrt(a);
    case OP_SQRT: return sqrt(a);
    case OP_EXP2: return exp2(a);
    case OP_LOG2: return log2(a);
    case OP_SIN_TURNS: return sine_of_turns(a, 0);
    case OP_COS_TURNS: return sine_of_turns(a, 0.25);
    case OP_LDEXP: return ldexp(a, (int)MAX(MIN(sign_extend(integer_b, 32), FAR_EXPONENT), -FAR_EXPONENT));
    case OP_FREXP_MANTISSA: return frexp(a, &exponent);
    case OP_DIV_FIXUP: return divide_fixup(a, b, c);
    default: return a; /* FLOAT_TO_FLOAT */
    }
}

static uint64_t evaluate_scalar(const Node *node, ValueType operand_type, const uint64_t operands[3])
{
    ValueType type = (ValueType)node->type;
    double values[3];
    int exponent = 0;

    for (unsigned index = 0; index < 3; index++)
        values[index] = float_value(operand_type, flushed(node, operand_type, operands[index]));

    switch (node->op) {
    case OP_FNEG: return operands[0] ^ sign_bit(type);
    case OP_FABS: return operands[0] & ~sign_bit(type);
    case OP_FEQ: return values[0] == values[1];
    case OP_FNE: return values[0] != values[1];
    case OP_FLT: return values[0] < values[1];
    case OP_FLE: return values[0] <= values[1];
    case OP_FLOAT_TO_SIGNED:
    case OP_FLOAT_TO_UNSIGNED:
        return float_to_integer(values[0], value_bits(type), node->op == OP_FLOAT_TO_SIGNED);
    case OP_FREXP_EXPONENT:
        if (isfinite(values[0]))
            (void)frexp(values[0], &exponent);
        return (uint64_t)exponent;
    default: break;
    }

    double value = op_is(node->op, IS_FLOAT_READ) ? compute((Op)node->op, type, values, operands[1])
                                                  : integer_to_float(node, operand_type, operands[0]);

    /* Hosts differ in the NaN that they make. */
    return flushed(node, type,
                   rounded_bits(type, isnan(value) ? NAN : value, (Rounding)(node->flags & FLOAT_ROUNDING)));
}

static uint64_t evaluate_packed(const Node *node, const uint64_t operands[3])
{
    static const uint8_t halves[] = {OP_FADD, OP_FMUL, OP_FMA, OP_FMIN, OP_FMAX};
    Node half = {.op = halves[node->op - OP_PACKED_FADD], .type = VALUE_B16, .flags = node->flags};
    uint64_t result = 0;

    for (unsigned shift = 0; shift < 32; shift += 16) {
        uint64_t parts[3];

        for (unsigned index = 0; index < 3; index++)
            parts[index] = operands[index] >> shift & UINT16_MAX;
        result |= evaluate_scalar(&half, VALUE_B16, parts) << shift;
    }
    return result;
}

static uint64_t evaluate_in_host_mode(const Node *node, ValueType operand_type, const uint64_t operands[3])
{
    if (node->op >= OP_PACKED_FADD && node->op <= OP_PACKED_FMAX)
        return evaluate_packed(node, operands);
    return evaluate_scalar(node, operand_type, operands);
}

uint64_t evaluate_float(const Node *node, ValueType operand_type, const uint64_t operands[3])
{
    static const int host_modes[] = {[ROUND_NEAREST_EVEN] = FE_TONEAREST,
                                     [ROUND_UP] = FE_UPWARD,
                                     [ROUND_DOWN] = FE_DOWNWARD,
                                     [ROUND_TOWARD_ZERO] = FE_TOWARDZERO};
    int outer = fegetround(), wanted = host_modes[node->flags & FLOAT_ROUNDING];

    if (wanted == outer)
        return evaluate_in_host_mode(node, operand_type, operands);

    /* Calling through a volatile pointer keeps the C compiler from moving arithmetic past the changes of
     * mode. */
    uint64_t (*volatile evaluate)(const Node *, ValueType, const uint64_t[3]) = evaluate_in_host_mode;

    (void)fesetround(wanted);

    uint64_t result = evaluate(node, operand_type, operands);

    (void)fesetround(outer);
    return result;
}

uint64_t reduction_identity(Op op, ValueType type)
{
    switch (op) {
    case OP_IMUL: return 1;
    case OP_AND:
    case OP_UMIN: return low_mask(value_bits(type));
    case OP_SMIN: return sign_bit(type) - 1;
    case OP_SMAX: return sign_bit(type);
    case OP_FMUL: return float_bits(type, 1);
    case OP_FMIN: return float_bits(type, INFINITY);
    case OP_FMAX: return float_bits(type, -INFINITY);
    default: return 0; /* also for FADD, since an exclusive scan must start at +0 */
    }
}
