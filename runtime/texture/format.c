/* The hardware's texel formats, and the conversions between memory and registers. */
#include "runtime/texture/format.h"

#include "support/half.h"

#include <math.h>

enum {
    SELECT_BITS = 3,
    HALF_MAGNITUDE_BITS = 15,
    HALF_INFINITY = 0x7c00,
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_BIAS = 15,
};

/* Formats of one layout have consecutive numbers, in the order of Encoding. */
typedef struct FormatFamily {
    uint8_t first_code;
    uint8_t bits[TEXEL_COMPONENTS];
    Encoding first, last;
} FormatFamily;

/* The guides name a layout from its highest channel down, so their 2_10_10_10 is {10, 10, 10, 2} here. */
static const FormatFamily families[] = {
    {1, {8}, ENCODING_UNORM, ENCODING_SINT},
    {7, {16}, ENCODING_UNORM, ENCODING_FLOAT},
    {14, {8, 8}, ENCODING_UNORM, ENCODING_SINT},
    {20, {32}, ENCODING_UINT, ENCODING_FLOAT},
    {23, {16, 16}, ENCODING_UNORM, ENCODING_FLOAT},
    {30, {11, 11, 10}, ENCODING_FLOAT, ENCODING_FLOAT},
    {31, {10, 11, 11}, ENCODING_FLOAT, ENCODING_FLOAT},
    {32, {2, 10, 10, 10}, ENCODING_UNORM, ENCODING_SNORM},
    {34, {2, 10, 10, 10}, ENCODING_UINT, ENCODING_SINT},
    {36, {10, 10, 10, 2}, ENCODING_UNORM, ENCODING_SINT},
    {42, {8, 8, 8, 8}, ENCODING_UNORM, ENCODING_SINT},
    {48, {32, 32}, ENCODING_UINT, ENCODING_FLOAT},
    {51, {16, 16, 16, 16}, ENCODING_UNORM, ENCODING_FLOAT},
    {58, {32, 32, 32}, ENCODING_UINT, ENCODING_FLOAT},
    {61, {32, 32, 32, 32}, ENCODING_UINT, ENCODING_FLOAT},
    {64, {8}, ENCODING_SRGB, ENCODING_SRGB},
    {65, {8, 8}, ENCODING_SRGB, ENCODING_SRGB},
    {66, {8, 8, 8, 8}, ENCODING_SRGB, ENCODING_SRGB},
    {67, {9, 9, 9, 5}, ENCODING_SHARED_EXPONENT, ENCODING_SHARED_EXPONENT},
    {68, {5, 6, 5}, ENCODING_UNORM, ENCODING_UNORM},
    {69, {5, 5, 5, 1}, ENCODING_UNORM, ENCODING_UNORM},
    {70, {1, 5, 5, 5}, ENCODING_UNORM, ENCODING_UNORM},
    {71, {4, 4, 4, 4}, ENCODING_UNORM, ENCODING_UNORM},
    {72, {4, 4}, ENCODING_UNORM, ENCODING_UNORM},
    {76, {24, 8}, ENCODING_UNORM, ENCODING_UNORM},
};

static TexelFormat family_member(const FormatFamily *family, Encoding encoding)
{
    TexelFormat format = {.code = (uint8_t)(family->first_code + encoding - family->first),
                          .encoding = encoding};

    memcpy(format.bits, family->bits, sizeof format.bits);
    format.bytes = (uint8_t)((format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8);
    return format;
}

bool format_from_fields(TexelFormat *format, unsigned code, unsigned selects)
{
    for (const FormatFamily *family = families; family < families + COUNT_OF(families); family++) {
        if (code - family->first_code > (unsigned)(family->last - family->first))
            continue;
        *format = family_member(family, (Encoding)(family->first + code - family->first_code));
        for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
            format->selects[i] = (Select)(selects >> (SELECT_BITS * i) & low_mask(SELECT_BITS));
        return true;
    }
    return false;
}

unsigned format_selects_field(const TexelFormat *format)
{
    unsigned field = 0;

    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        field |= (unsigned)format->selects[i] << (SELECT_BITS * i);
    return field;
}

/* Depth and stencil are read as red. */
static Select select_of(const NamedFormat *named, unsigned component)
{
    static const char *const letters[] = {"RDS", "G", "B", "A"};

    for (unsigned i = 0; i < named->count; i++)
        if (strchr(letters[component], named->channels[i].letter))
            return (Select)(SELECT_X + i);
    return component == TEXEL_COMPONENTS - 1 ? SELECT_ONE : SELECT_ZERO;
}

bool format_from_named(TexelFormat *format, const NamedFormat *named)
{
    uint8_t bits[TEXEL_COMPONENTS] = {0};
    Encoding encoding = named->channels[0].encoding;

    /* The hardware knows a 64-bit integer only as two words. */
    if (named->count == 1 && named->channels[0].bits == 64 && encoding != ENCODING_FLOAT)
        return format_from_named(
            format, &(NamedFormat){.count = 2, .channels = {{'R', 32, encoding}, {'G', 32, encoding}}});
    for (unsigned i = 0; i < named->count; i++)
        bits[i] = named->channels[i].bits;
    for (const FormatFamily *family = families; family < families + COUNT_OF(families); family++) {
        if (memcmp(family->bits, bits, sizeof bits) != 0 || encoding < family->first ||
            encoding > family->last)
            continue;
        *format = family_member(family, encoding);
        for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
            format->selects[i] = select_of(named, i);
        return true;
    }
    return false;
}

bool format_is_integer(const TexelFormat *format)
{
    return format->encoding == ENCODING_UINT || format->encoding == ENCODING_SINT;
}

static float srgb_to_linear(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static double linear_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : (1.055 * pow(value, 1 / 2.4)) - 0.055;
}

/* The fourth channel of an sRGB format is alpha, which is linear. */
static Encoding channel_encoding(const TexelFormat *format, unsigned channel)
{
    return format->encoding == ENCODING_SRGB && channel == TEXEL_COMPONENTS - 1 ? ENCODING_UNORM
                                                                                : format->encoding;
}

static uint32_t decode_channel(Encoding encoding, unsigned bits, uint32_t raw)
{
    switch (encoding) {
    case ENCODING_UNORM: return float_to_bits((float)raw / (float)low_mask(bits));
    case ENCODING_SNORM:
        return float_to_bits(fmaxf((float)sign_extend(raw, bits) / (float)low_mask(bits - 1), -1));
    case ENCODING_USCALED: return float_to_bits((float)raw);
    case ENCODING_SSCALED: return float_to_bits((float)sign_extend(raw, bits));
    case ENCODING_SINT: return (uint32_t)sign_extend(raw, bits);
    case ENCODING_SRGB: return float_to_bits(srgb_to_linear((float)raw / (float)low_mask(bits)));
    case ENCODING_FLOAT:
        if (bits == 32)
            return raw;
        return float_to_bits(
            half_to_float((uint16_t)(bits == 16 ? raw : raw << (HALF_MAGNITUDE_BITS - bits))));
    default: return raw;
    }
}

/* A NaN becomes zero. */
static double saturate(double value, double low, double high)
{
    return isnan(value) ? 0 : fmin(fmax(value, low), high);
}

/* The 10- and 11-bit floats are halves without a sign and with less of the mantissa. */
static uint32_t encode_float(unsigned bits, uint32_t component)
{
    uint16_t half = half_from_double(float_from_bits(component), ROUND_TOWARD_ZERO);
    uint32_t magnitude = half & (uint32_t)low_mask(HALF_MAGNITUDE_BITS);

    if (bits >= 16)
        return bits == 16 ? half : component;
    return magnitude != half && magnitude <= HALF_INFINITY ? 0 : magnitude >> (HALF_MAGNITUDE_BITS - bits);
}

/* Bits above the channel's are ignored by the caller. */
static int64_t encode_channel(Encoding encoding, unsigned bits, uint32_t component)
{
    double value = float_from_bits(component), top = (double)low_mask(bits);
    double signed_top = (double)low_mask(bits - 1);

    switch (encoding) {
    case ENCODING_UNORM: return llrint(saturate(value, 0, 1) * top);
    case ENCODING_SNORM: return llrint(saturate(value, -1, 1) * signed_top);
    case ENCODING_USCALED: return (int64_t)saturate(value, 0, top);
    case ENCODING_SSCALED: return (int64_t)saturate(value, -signed_top - 1, signed_top);
    case ENCODING_UINT: return (int64_t)saturate(component, 0, top);
    case ENCODING_SINT: return (int64_t)saturate((int32_t)component, -signed_top - 1, signed_top);
    case ENCODING_SRGB: return llrint(linear_to_srgb(saturate(value, 0, 1)) * top);
    case ENCODING_FLOAT: return encode_float(bits, component);
    default: return component;
    }
}

static Texel split_shared_exponent(Texel colour)
{
    const double largest = ldexp((double)low_mask(SHARED_MANTISSA_BITS), 16 - SHARED_MANTISSA_BITS);
    double values[3], greatest = 0;
    int exponent;
    Texel channels;

    for (unsigned i = 0; i < 3; i++) {
        values[i] = saturate(colour.values[i], 0, largest);
        greatest = fmax(greatest, values[i]);
    }
    (void)frexp(fmax(greatest, ldexp(0.5, -SHARED_EXPONENT_BIAS)), &exponent);
    if (round(ldexp(greatest, SHARED_MANTISSA_BITS - exponent)) > (double)low_mask(SHARED_MANTISSA_BITS))
        exponent++;
    for (unsigned i = 0; i < 3; i++)
        channels.bits[i] = (uint32_t)round(ldexp(values[i], SHARED_MANTISSA_BITS - exponent));
    channels.bits[3] = (uint32_t)(exponent + SHARED_EXPONENT_BIAS);
    return channels;
}

static Texel join_shared_exponent(Texel channels)
{
    int exponent = (int)channels.bits[3] - SHARED_EXPONENT_BIAS - SHARED_MANTISSA_BITS;
    Texel colour = {.values = {[3] = 1}};

    for (unsigned i = 0; i < 3; i++)
        colour.values[i] = ldexpf((float)channels.bits[i], exponent);
    return colour;
}

Texel format_mask(const TexelFormat *format, Texel colour)
{
    uint32_t one = format_is_integer(format) ? 1 : float_to_bits(1);

    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        if (format->selects[i] < SELECT_X)
            colour.bits[i] = format->selects[i] == SELECT_ONE ? one : 0;
    return colour;
}

/* No channel straddles two words. */
Texel format_decode(const TexelFormat *format, const uint8_t *bytes)
{
    uint32_t words[TEXEL_COMPONENTS] = {0};
    Texel channels = {0}, texel;

    memcpy(words, bytes, format->bytes);
    for (unsigned i = 0, at = 0; i < TEXEL_COMPONENTS && format->bits[i]; at += format->bits[i++]) {
        uint32_t raw = words[at / 32] >> (at % 32) & (uint32_t)low_mask(format->bits[i]);

        channels.bits[i] = decode_channel(channel_encoding(format, i), format->bits[i], raw);
    }
    if (format->encoding == ENCODING_SHARED_EXPONENT)
        channels = join_shared_exponent(channels);
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        texel.bits[i] = channels.bits[format->selects[i] % TEXEL_COMPONENTS];
    return format_mask(format, texel);
}

void format_encode(const TexelFormat *format, Texel texel, uint8_t *bytes)
{
    uint32_t words[TEXEL_COMPONENTS] = {0};
    Texel channels = {0};

    for (unsigned i = TEXEL_COMPONENTS; i-- > 0;)
        if (format->selects[i] >= SELECT_X)
            channels.bits[format->selects[i] - SELECT_X] = texel.bits[i];
    if (format->encoding == ENCODING_SHARED_EXPONENT)
        channels = split_shared_exponent(channels);
    for (unsigned i = 0, at = 0; i < TEXEL_COMPONENTS && format->bits[i]; at += format->bits[i++]) {
        int64_t raw = encode_channel(channel_encoding(format, i), format->bits[i], channels.bits[i]);

        words[at / 32] |= (uint32_t)((uint64_t)raw & low_mask(format->bits[i])) << (at % 32);
    }
    memcpy(bytes, words, format->bytes);
}

/* The guides say that 32-bit floats are truncated and all else is rounded. They are silent on integers that
 * do not fit; the emulator saturates them, and the compiler relies on neither. */
uint16_t format_narrow(const TexelFormat *format, uint32_t component)
{
    if (format_is_integer(format))
        return (uint16_t)encode_channel(format->encoding, 16, component);
    return half_from_double(float_from_bits(component),
                            format->bits[0] == 32 ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN);
}

uint32_t format_widen(const TexelFormat *format, uint16_t component)
{
    return decode_channel(format_is_integer(format) ? format->encoding : ENCODING_FLOAT, 16, component);
}
