/* Descriptors against words that were worked out by hand from the tables of the ISA guides, since the
 * host and the texture unit would agree with each other even if both misplaced a field. */
#include "runtime/texture/view.h"

#include <criterion/criterion.h>

static ImageView layered_view(void)
{
    ImageView view = {.address = UINT64_C(0x123456789a00),
                      .type = IMAGE_TYPE_2D_ARRAY,
                      .size = {1000, 300, 1},
                      .layers = 7,
                      .base_layer = 2,
                      .levels = 6,
                      .base_level = 1,
                      .last_level = 4,
                      .samples = 1};
    NamedFormat named;

    cr_assert(format_parse_name(&named, string_from("B8G8R8A8_UNORM")) &&
              format_from_named(&view.format, &named));
    return view;
}

Test(descriptors, image_fields_lie_where_the_guides_say)
{
    static const uint32_t rdna3[8] = {0x3456789a, 0xc2a50012, 0x004ac0f9, 0xd0041f2e, 0x00020006};
    static const uint32_t rdna4[8] = {0x3456789a, 0xc2545012, 0x004ac0f9, 0xd0020f2e, 0x00020006};
    ImageView view = layered_view(), decoded;
    uint32_t words[2][8] = {{0}};

    cr_assert_null(view_encode(DESCRIPTORS_RDNA3, &view, words[0], 8));
    cr_assert_null(view_encode(DESCRIPTORS_RDNA4, &view, words[1], 8));
    cr_assert_arr_eq(words[0], rdna3, sizeof rdna3);
    cr_assert_arr_eq(words[1], rdna4, sizeof rdna4);
    cr_assert_null(view_decode(DESCRIPTORS_RDNA4, rdna4, &decoded));
    cr_assert(decoded.address == view.address && decoded.size[0] == 1000 && decoded.base_layer == 2 &&
              decoded.levels == 6);
}

Test(descriptors, sampler_fields_lie_where_the_guides_say)
{
    static const uint32_t rdna3[4] = {0x0000318a, 0x00400080, 0x08103f00, 0x80000000};
    static const uint32_t rdna4[4] = {0x0000318a, 0x00800080, 0x08103f00, 0x80000000};
    Sampler sampler = {{ADDRESS_CLAMP_TO_EDGE, ADDRESS_MIRROR, ADDRESS_CLAMP_TO_BORDER},
                       FILTER_LINEAR,
                       FILTER_NEAREST,
                       MIP_FILTER_LINEAR,
                       DEPTH_LESS_OR_EQUAL,
                       BORDER_OPAQUE_WHITE,
                       .min_lod = 0.5F,
                       .max_lod = 4,
                       .lod_bias = -1};
    uint32_t words[2][4] = {{0}};

    sampler_encode(DESCRIPTORS_RDNA3, &sampler, words[0]);
    sampler_encode(DESCRIPTORS_RDNA4, &sampler, words[1]);
    cr_assert_arr_eq(words[0], rdna3, sizeof rdna3);
    cr_assert_arr_eq(words[1], rdna4, sizeof rdna4);
    cr_assert_null(sampler_decode(DESCRIPTORS_RDNA3, rdna3, &sampler));
    cr_assert(sampler.lod_bias == -1 && sampler.max_lod == 4);
}

static bool is_compact(ImageView view)
{
    return view_encode(DESCRIPTORS_RDNA4, &view, (uint32_t[8]){0}, COMPACT_IMAGE_DESCRIPTOR_WORDS) == NULL;
}

Test(descriptors, what_needs_the_upper_half_is_not_compact)
{
    ImageView plain = layered_view(), pitched, limited, linked;

    cr_assert_not(is_compact(plain));
    plain.type = IMAGE_TYPE_2D;
    plain.layers = 1;
    plain.base_layer = 0;
    pitched = limited = linked = plain;
    pitched.pitch = 1024;
    limited.min_lod = 1;
    linked.linked_address = 256;
    cr_assert(is_compact(plain));
    cr_assert_not(is_compact(pitched) || is_compact(limited) || is_compact(linked));
}
