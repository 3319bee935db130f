/* The tables behind image and sampler descriptors. */
#include "abi/image_descriptor.h"

#include "support/bits.h"

ImageTypeInfo image_type_info(ImageType type)
{
    static const ImageTypeInfo types[] = {
        [IMAGE_TYPE_1D] = {"1D", .axes = 1},
        [IMAGE_TYPE_2D] = {"2D", .axes = 2},
        [IMAGE_TYPE_3D] = {"3D", .axes = 3},
        [IMAGE_TYPE_CUBE] = {"cube", .axes = 2, .layered = true},
        [IMAGE_TYPE_1D_ARRAY] = {"1D array", .axes = 1, .layered = true},
        [IMAGE_TYPE_2D_ARRAY] = {"2D array", .axes = 2, .layered = true},
        [IMAGE_TYPE_2D_MSAA] = {"2D multisample", .axes = 2, .multisampled = true},
        [IMAGE_TYPE_2D_MSAA_ARRAY] = {"2D multisample array", .axes = 2, .layered = true,
                                      .multisampled = true},
    };

    return types[type];
}

ImageType image_type_of_shape(const ImageShape *shape)
{
    if (shape->multisampled)
        return shape->arrayed ? IMAGE_TYPE_2D_MSAA_ARRAY : IMAGE_TYPE_2D_MSAA;
    if (shape->dimension == DIMENSION_1D || shape->dimension == DIMENSION_BUFFER)
        return shape->arrayed ? IMAGE_TYPE_1D_ARRAY : IMAGE_TYPE_1D;
    if (shape->dimension == DIMENSION_2D)
        return shape->arrayed ? IMAGE_TYPE_2D_ARRAY : IMAGE_TYPE_2D;
    return shape->dimension == DIMENSION_3D ? IMAGE_TYPE_3D : IMAGE_TYPE_CUBE;
}

bool image_type_can_be_compact(ImageType type)
{
    return type == IMAGE_TYPE_1D || type == IMAGE_TYPE_2D || type == IMAGE_TYPE_2D_MSAA;
}

BitRange field_bits(DescriptorLayout layout, DescriptorField field)
{
#define FIELD_BITS(name, first3, count3, first4, count4) {{first3, count3}, {first4, count4}},
    static const BitRange ranges[][2] = {DESCRIPTOR_FIELDS(FIELD_BITS)};
#undef FIELD_BITS

    return ranges[field][layout == DESCRIPTORS_RDNA4];
}

/* No field touches more than two words. */
uint64_t field_get(DescriptorLayout layout, const uint32_t *words, DescriptorField field)
{
    BitRange bits = field_bits(layout, field);
    unsigned word = bits.first / 32U, shift = bits.first % 32U;
    uint64_t high = shift + bits.count > 32 ? words[word + 1] : 0;

    return (high << 32 | words[word]) >> shift & low_mask(bits.count);
}

bool field_set(DescriptorLayout layout, uint32_t *words, DescriptorField field, uint64_t value)
{
    BitRange bits = field_bits(layout, field);
    unsigned word = bits.first / 32U, shift = bits.first % 32U;
    uint64_t placed = (value & low_mask(bits.count)) << shift;

    words[word] |= (uint32_t)placed;
    if (shift + bits.count > 32)
        words[word + 1] |= (uint32_t)(placed >> 32);
    return value <= low_mask(bits.count);
}
