/* Format names. A name spells out its layout, so it is read instead of being looked up:
 * channels with their widths, then how they are encoded, then perhaps the size of the word they share. */
#include "abi/image_format.h"

#include "support/bits.h"

static const struct {
    const char *name;
    Encoding encoding;
} encodings[] = {
    {"UNORM", ENCODING_UNORM},     {"SNORM", ENCODING_SNORM},  {"USCALED", ENCODING_USCALED},
    {"SSCALED", ENCODING_SSCALED}, {"UINT", ENCODING_UINT},    {"SINT", ENCODING_SINT},
    {"SFLOAT", ENCODING_FLOAT},    {"UFLOAT", ENCODING_FLOAT}, {"SRGB", ENCODING_SRGB},
};

static bool accept(String *rest, const char *prefix)
{
    if (!string_starts_with(*rest, prefix))
        return false;
    rest->bytes += strlen(prefix);
    rest->length -= strlen(prefix);
    return true;
}

/* 0 unless a number from 1 to 64 follows. */
static unsigned read_width(String *rest)
{
    unsigned width = 0;

    for (; rest->length && *rest->bytes >= '0' && *rest->bytes <= '9' && width <= 64; rest->length--)
        width = (width * 10) + (unsigned)(*rest->bytes++ - '0');
    return width <= 64 ? width : 0;
}

static bool read_encoding(String *rest, Encoding *encoding)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (accept(rest, encodings[i].name)) {
            *encoding = encodings[i].encoding;
            return true;
        }
    }
    return false;
}

static bool read_channel(String *rest, NamedFormat *named)
{
    char letter = *rest->bytes++;

    rest->length--;
    if (!letter || !strchr("RGBADSXE", letter) || named->count == TEXEL_COMPONENTS)
        return false;
    named->channels[named->count] =
        (struct NamedChannel){.letter = letter, .bits = (uint8_t)read_width(rest)};
    return named->channels[named->count++].bits != 0;
}

/* A packed name starts with the highest bits. */
static bool finish_packed(NamedFormat *named)
{
    NamedFormat written = *named;
    unsigned total = 0;

    for (unsigned i = 0; i < named->count; i++) {
        named->channels[i] = written.channels[named->count - 1 - i];
        if (written.channels[0].letter == 'E')
            named->channels[i].encoding = ENCODING_SHARED_EXPONENT;
        total += named->channels[i].bits;
    }
    return total == named->packed_bits && (total == 8 || total == 16 || total == 32);
}

static bool channels_are_whole_bytes(const NamedFormat *named)
{
    for (unsigned i = 0; i < named->count; i++) {
        unsigned bits = named->channels[i].bits;

        if (bits % 8 ||
            (named->channels[i].encoding == ENCODING_FLOAT && (bits < 16 || !is_power_of_two(bits))))
            return false;
    }
    return true;
}

bool format_parse_name(NamedFormat *named, String name)
{
    unsigned encoded = 0;

    *named = (NamedFormat){0};
    while (name.length && !string_starts_with(name, "PACK")) {
        Encoding encoding;

        if (encoded < named->count && read_encoding(&name, &encoding)) {
            while (encoded < named->count)
                named->channels[encoded++].encoding = encoding;
        } else if (!read_channel(&name, named)) {
            return false;
        }
        accept(&name, "_");
    }
    if (named->count == 0 || encoded < named->count)
        return false;
    if (!accept(&name, "PACK"))
        return channels_are_whole_bytes(named);
    named->packed_bits = read_width(&name);
    return name.length == 0 && finish_packed(named);
}

bool format_parse_qualifier(NamedFormat *named, String qualifier)
{
    static const struct {
        const char *qualifier, *name;
    } packed[] = {
        {"r11f_g11f_b10f", "B10G11R11_UFLOAT_PACK32"},
        {"rgb10_a2", "A2B10G10R10_UNORM_PACK32"},
        {"rgb10_a2ui", "A2B10G10R10_UINT_PACK32"},
    };
    static const char *const suffixes[] = {
        [ENCODING_UNORM] = "", [ENCODING_SNORM] = "_snorm", [ENCODING_UINT] = "ui",
        [ENCODING_SINT] = "i", [ENCODING_FLOAT] = "f",
    };
    unsigned count, bits;

    for (size_t i = 0; i < COUNT_OF(packed); i++)
        if (string_is(qualifier, packed[i].qualifier))
            return format_parse_name(named, string_from(packed[i].name));
    count = accept(&qualifier, "rgba") ? 4 : accept(&qualifier, "rg") ? 2 : accept(&qualifier, "r");
    bits = read_width(&qualifier);
    for (size_t encoding = 0; encoding < COUNT_OF(suffixes) && count && bits; encoding++) {
        if (!suffixes[encoding] || !string_is(qualifier, suffixes[encoding]))
            continue;
        *named = (NamedFormat){.count = count};
        for (unsigned i = 0; i < count; i++)
            named->channels[i] = (struct NamedChannel){"RGBA"[i], (uint8_t)bits, (Encoding)encoding};
        return channels_are_whole_bytes(named);
    }
    return false;
}
