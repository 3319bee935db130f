/* Image formats by name, as Vulkan and GLSL spell them. */
#ifndef WAVECC_ABI_IMAGE_FORMAT_H
#define WAVECC_ABI_IMAGE_FORMAT_H

#include "support/text.h"

enum { TEXEL_COMPONENTS = 4 };

/* How a channel's bits are read. */
typedef enum Encoding {
    ENCODING_UNORM,
    ENCODING_SNORM,
    ENCODING_USCALED,
    ENCODING_SSCALED,
    ENCODING_UINT,
    ENCODING_SINT,
    ENCODING_FLOAT, /* without a sign below 16 bits */
    ENCODING_SRGB,
    ENCODING_SHARED_EXPONENT,
} Encoding;

/* A format as Vulkan names it, such as B8G8R8A8_UNORM or A2B10G10R10_UINT_PACK32. */
typedef struct NamedFormat {
    unsigned count;
    struct NamedChannel {
        char letter;
        uint8_t bits;
        Encoding encoding;
    } channels[TEXEL_COMPONENTS]; /* from the lowest bits up */
    unsigned packed_bits;         /* 0 unless all channels share one word */
} NamedFormat;

bool format_parse_name(NamedFormat *named, String name);

/* Takes a layout qualifier, such as rgba8 or r32ui. */
bool format_parse_qualifier(NamedFormat *named, String qualifier);

#endif
