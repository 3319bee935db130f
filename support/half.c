/* Rounding to IEEE 754 binary16, in integer arithmetic so that the host's rounding mode plays no part. */
#include "support/half.h"

enum { HALF_INFINITY = 0x7c00, HALF_QUIET_NAN = 0x7e00, LEAST_NORMAL_EXPONENT = -14, DROPPED_BITS = 52 - 10 };

uint16_t half_from_double(double value, Rounding rounding)
{
    uint64_t bits = double_to_bits(value), significand = bits & low_mask(52);
    unsigned sign = (unsigned)(bits >> 48) & 0x8000;
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    bool away = rounding == (sign ? ROUND_DOWN : ROUND_UP);

    if (exponent == 1024)
        return (uint16_t)(sign |
                          (significand ? HALF_QUIET_NAN | significand >> DROPPED_BITS : HALF_INFINITY));
    if (exponent > 15)
        return (uint16_t)(sign |
                          (rounding == ROUND_NEAREST_EVEN || away ? HALF_INFINITY : HALF_INFINITY - 1));
    if (exponent > -1023)
        significand |= UINT64_C(1) << 52;

    /* The implicit bit, and a carry out of the fraction, both add to the exponent field. */
    unsigned shift = (unsigned)MIN(DROPPED_BITS + MAX(LEAST_NORMAL_EXPONENT - exponent, 0), 63);
    uint64_t result = (significand >> shift) + ((uint64_t)MAX(exponent - LEAST_NORMAL_EXPONENT, 0) << 10);
    uint64_t rest = significand & low_mask(shift), tie = UINT64_C(1) << (shift - 1);

    if (rounding == ROUND_NEAREST_EVEN ? rest > tie || (rest == tie && (result & 1)) : away && rest)
        result++;
    return (uint16_t)(sign | result);
}
