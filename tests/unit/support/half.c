/* binary16, against the values that IEEE 754 gives for it. */
#include "support/half.h"

#include <criterion/criterion.h>
#include <math.h>

Test(half, has_the_standard_values)
{
    cr_expect_eq(half_to_float(0x3c00), 1.0F);
    cr_expect_eq(half_to_float(0xfbff), -65504.0F);
    cr_expect_eq(half_to_float(0x0001), 0x1p-24F);
    cr_expect(isinf(half_to_float(0x7c00)) && isnan(half_to_float(0x7c01)));
    cr_expect_eq(half_from_double(NAN, ROUND_DOWN) & 0x7e00, 0x7e00);
    cr_expect_eq(half_from_double(65520, ROUND_NEAREST_EVEN), 0x7c00);
    cr_expect_eq(half_from_double(1e9, ROUND_TOWARD_ZERO), 0x7bff);
    cr_expect_eq(half_from_double(1e-300, ROUND_UP), 0x0001);
}

Test(half, rounds_between_each_two_neighbours)
{
    for (uint16_t low = 0; low < 0x7bff; low++) {
        uint16_t high = (uint16_t)(low + 1);
        double middle = ((double)half_to_float(low) + half_to_float(high)) / 2;
        bool is_right = half_from_double(half_to_float(low), ROUND_UP) == low &&
                        half_from_double(middle, ROUND_NEAREST_EVEN) == (low % 2 ? high : low) &&
                        half_from_double(nextafter(middle, 0), ROUND_NEAREST_EVEN) == low &&
                        half_from_double(nextafter(middle, INFINITY), ROUND_NEAREST_EVEN) == high &&
                        half_from_double(middle, ROUND_UP) == high &&
                        half_from_double(middle, ROUND_DOWN) == low &&
                        half_from_double(-middle, ROUND_DOWN) == (high | 0x8000) &&
                        half_from_double(-middle, ROUND_TOWARD_ZERO) == (low | 0x8000);

        if (!is_right)
            cr_assert_fail("between %#x and %#x", low, high);
    }
}
