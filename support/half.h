/* IEEE 754 binary16, which C11 lacks. */
#ifndef WAVECC_SUPPORT_HALF_H
#define WAVECC_SUPPORT_HALF_H

#include "support/bits.h"

/* In the order of the hardware's MODE register. */
typedef enum Rounding { ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TOWARD_ZERO } Rounding;

/* Exact. */
static inline float half_to_float(uint16_t half)
{
    uint32_t sign = (uint32_t)(half & 0x8000) << 16, magnitude = (uint32_t)(half & 0x7fff) << 13;

    if ((half & 0x7c00) == 0x7c00)
        return float_from_bits(sign | 0x7f800000 | magnitude);
    if (half & 0x7c00)
        return float_from_bits(sign | (magnitude + ((127U - 15) << 23)));
    return float_from_bits(sign | float_to_bits((float)(half & 0x3ff) * 0x1p-24F));
}

/* Rounds once, so it serves for floats as well. A NaN comes out quiet. */
uint16_t half_from_double(double value, Rounding rounding);

#endif
