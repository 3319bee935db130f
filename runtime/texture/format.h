/* Texel formats: how the bits in memory become the four components that a shader sees, and back. */
#ifndef WAVECC_RUNTIME_TEXTURE_FORMAT_H
#define WAVECC_RUNTIME_TEXTURE_FORMAT_H

#include "abi/image_descriptor.h"
#include "abi/image_format.h"

enum { TEXEL_MAX_BYTES = 16 };

/* A format as a descriptor gives it. */
typedef struct TexelFormat {
    uint8_t code; /* the hardware's number */
    uint8_t bytes;
    uint8_t bits[TEXEL_COMPONENTS]; /* of each channel, from the lowest bits up; 0 if absent */
    Encoding encoding;
    Select selects[TEXEL_COMPONENTS];
} TexelFormat;

/* Integers for an integer format, else floats. */
typedef union Texel {
    uint32_t bits[TEXEL_COMPONENTS];
    float values[TEXEL_COMPONENTS];
} Texel;

/* From a descriptor's format and dst_sel fields. False if the emulator lacks the format. */
bool format_from_fields(TexelFormat *format, unsigned code, unsigned selects);
unsigned format_selects_field(const TexelFormat *format);

bool format_is_integer(const TexelFormat *format);
Texel format_decode(const TexelFormat *format, const uint8_t *bytes);
void format_encode(const TexelFormat *format, Texel texel, uint8_t *bytes);

/* `colour`, but for the components that the format fixes at zero or one. */
Texel format_mask(const TexelFormat *format, Texel colour);

/* What a D16 instruction makes of a component, and the reverse. */
uint16_t format_narrow(const TexelFormat *format, uint32_t component);
uint32_t format_widen(const TexelFormat *format, uint16_t component);

/* False if the hardware has no such format. */
bool format_from_named(TexelFormat *format, const NamedFormat *named);

#endif
