/* The number formats of GLSL, on the host. */
#include "support/half.h"
#include "tests/tools/builtin-values/cases.h"

#include <math.h>

uint64_t encode(Scalar scalar, Real value)
{
    switch (scalar) {
    case SCALAR_FLOAT16: return half_from_double((double)value, ROUND_NEAREST_EVEN);
    case SCALAR_FLOAT: return float_to_bits((float)value);
    case SCALAR_DOUBLE: return double_to_bits((double)value);
    default: return (value < 0 ? 0 - (uint64_t)-value : (uint64_t)value) & low_mask(scalar_bits(scalar));
    }
}

Real decode(Scalar scalar, uint64_t bits)
{
    switch (scalar) {
    case SCALAR_FLOAT16: return half_to_float((uint16_t)bits);
    case SCALAR_FLOAT: return float_from_bits((uint32_t)bits);
    case SCALAR_DOUBLE: return double_from_bits(bits);
    default:
        return scalar_is_signed(scalar) ? (Real)sign_extend(bits, scalar_bits(scalar))
                                        : (Real)(bits & low_mask(scalar_bits(scalar)));
    }
}

static unsigned fraction_bits(Scalar scalar)
{
    return scalar == SCALAR_FLOAT16 ? 10 : scalar == SCALAR_FLOAT ? 23 : 52;
}

Real smallest_normal(Scalar scalar)
{
    return decode(scalar, UINT64_C(1) << fraction_bits(scalar));
}

Real largest_finite(Scalar scalar)
{
    return decode(scalar, encode(scalar, INFINITY) - 1);
}

Real unit_in_last_place(Scalar scalar, Real value)
{
    return ldexpl(1, ilogbl(fmaxl(fabsl(value), smallest_normal(scalar))) - (int)fraction_bits(scalar));
}
