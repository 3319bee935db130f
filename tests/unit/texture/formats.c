/* Conversions to memory that no script reaches, with values from the Vulkan specification's formulas. */
#include "runtime/texture/format.h"
#include "support/bits.h"

#include <criterion/criterion.h>
#include <math.h>

static TexelFormat format_named(const char *name)
{
    NamedFormat named;
    TexelFormat format;

    cr_assert(format_parse_name(&named, string_from(name)) && format_from_named(&format, &named), "%s", name);
    return format;
}

static uint32_t encode(const char *name, float red, float green, float blue, float alpha)
{
    TexelFormat format = format_named(name);
    uint32_t word = 0;

    format_encode(&format, (Texel){.values = {red, green, blue, alpha}}, (uint8_t *)&word);
    return word;
}

Test(formats, stores_round_and_clamp)
{
    cr_assert_eq(encode("R8G8B8A8_SRGB", 0.5F, 0.001F, 2, 0.25F), 0x40ff03bc);
    cr_assert_eq(encode("R8G8B8A8_SNORM", -2, NAN, 0.25F, 1), 0x7f200081);
    cr_assert_eq(encode("R8G8_SSCALED", -300, 5.9F, 0, 0), 0x0580);
    cr_assert_eq(encode("R5G6B5_UNORM_PACK16", 1, 0, 0.1F, 0), 0xf803);
    cr_assert_eq(encode("B10G11R11_UFLOAT_PACK32", 1, -1, INFINITY, 0), 0xf80003c0);
    cr_assert_eq(encode("E5B9G9R9_UFLOAT_PACK32", 1, 0.5F, 0, 0), 0x80010100);
    cr_assert_eq(encode("E5B9G9R9_UFLOAT_PACK32", 1e9F, 0, 0, 0), 0xf80001ff);
}

Test(formats, every_8_bit_value_survives_a_load_and_a_store)
{
    static const char *const names[] = {"R8_UNORM",   "R8_SRGB", "R8_USCALED",
                                        "R8_SSCALED", "R8_UINT", "R8_SINT"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        TexelFormat format = format_named(names[i]);

        for (unsigned value = 0; value <= UINT8_MAX; value++) {
            uint8_t stored;

            format_encode(&format, format_decode(&format, &(uint8_t){(uint8_t)value}), &stored);
            cr_assert_eq(stored, value, "%s", names[i]);
        }
    }
}

Test(formats, malformed_names_are_refused)
{
    static const char *const names[] = {"",
                                        "R8",
                                        "UNORM",
                                        "R0_UINT",
                                        "R5G6B5_UNORM",
                                        "R8_SFLOAT",
                                        "R8G8B8A8R8_UINT",
                                        "R5G6B5_UNORM_PACK32",
                                        "R99999999999_UINT",
                                        "R8_UNORM_PACK8x"};
    NamedFormat named;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_not(format_parse_name(&named, string_from(names[i])), "%s", names[i]);
}

Test(formats, dark_srgb_values_lie_on_the_straight_part_of_the_curve)
{
    TexelFormat format = format_named("R8G8_SRGB");
    Texel texel = format_decode(&format, (uint8_t[]){5, 35});

    cr_assert_float_eq(texel.values[0], 0.00151763, 1e-8);
    cr_assert_float_eq(texel.values[1], 0.01680738, 1e-7);
}
