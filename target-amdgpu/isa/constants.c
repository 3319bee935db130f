/* Inline constants and literals.
 *
 * What a source code means depends on the slot that reads it: code 242 is 1.0 in the slot's own float format,
 * and a 4-byte literal is the high half of a double but the low half of a 64-bit integer. */
#include "target-amdgpu/isa/constants.h"

#include "support/half.h"

#include <math.h>

enum { HIGHEST_INLINE = 64, LOWEST_INLINE = -16, FLOAT_CODES = CODE_LAST_FLOAT - CODE_FIRST_FLOAT + 1 };

typedef enum FloatFormat { AS_F16, AS_BF16, AS_F32, AS_F64, FLOAT_FORMATS } FloatFormat;

static const struct {
    uint64_t bits[FLOAT_FORMATS];
    char text[12];
} inline_floats[FLOAT_CODES] = {
    {{0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000}, "0.5"},
    {{0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000}, "-0.5"},
    {{0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000}, "1.0"},
    {{0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000}, "-1.0"},
    {{0x4000, 0x4000, 0x40000000, 0x4000000000000000}, "2.0"},
    {{0xc000, 0xc000, 0xc0000000, 0xc000000000000000}, "-2.0"},
    {{0x4400, 0x4080, 0x40800000, 0x4010000000000000}, "4.0"},
    {{0xc400, 0xc080, 0xc0800000, 0xc010000000000000}, "-4.0"},
    {{0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882}, "0.15915494"},
};

/* Even the 16-bit integer slots get the bits of a 32-bit float. */
static FloatFormat float_format(Slot slot)
{
    switch (slot) {
    case SLOT_F16:
    case SLOT_PK_F16:
    case SLOT_TWIN_F16:
    case SLOT_K_F16: return AS_F16;
    case SLOT_BF16:
    case SLOT_PK_BF16: return AS_BF16;
    case SLOT_B64:
    case SLOT_I64:
    case SLOT_F64:
    case SLOT_K_F64: return AS_F64;
    default: return AS_F32;
    }
}

static inline uint64_t inline_float(Slot slot, unsigned index)
{
    uint64_t bits = inline_floats[index].bits[float_format(slot)];

    return slot == SLOT_TWIN_F16 ? bits << 16 | bits : bits;
}

static unsigned constant_bits(Slot slot)
{
    return float_format(slot) == AS_F64 ? 64 : slot_bits(slot) == 16 ? 16 : 32;
}

static Slot narrow_slot(Slot slot)
{
    return slot == SLOT_MIX_F16 ? SLOT_F16 : slot == SLOT_MIX_BF16 ? SLOT_BF16 : slot;
}

static Slot slot_as_read(Slot slot, const Operand *operand)
{
    return operand->modifiers & MODIFIER_NARROW ? narrow_slot(slot) : slot;
}

/* CODE_LITERAL if there is none. */
static unsigned inline_code(Slot slot, uint64_t value)
{
    int64_t integer = sign_extend(value, constant_bits(slot));

    if (slot_bank(slot) == SLOT_BANK_LITERAL)
        return CODE_LITERAL;
    if (value <= HIGHEST_INLINE)
        return CODE_ZERO + (unsigned)value;
    for (unsigned i = 0; i < FLOAT_CODES; i++)
        if (inline_float(slot, i) == value)
            return CODE_FIRST_FLOAT + i;
    if (integer > HIGHEST_INLINE || integer < LOWEST_INLINE)
        return CODE_LITERAL;
    return (unsigned)(integer >= 0 ? CODE_ZERO + integer : CODE_MINUS_ONE - 1 - integer);
}

static uint64_t widen_literal(Slot slot, uint32_t literal)
{
    if (slot == SLOT_F64)
        return (uint64_t)literal << 32;
    return slot == SLOT_I64 ? (uint64_t)sign_extend(literal, 32) : literal;
}

static uint32_t narrow_literal(Slot slot, uint64_t value)
{
    return (uint32_t)(slot == SLOT_F64 ? value >> 32 : value);
}

static bool needs_literal64(Slot slot, uint64_t value)
{
    return slot == SLOT_K_F64 ||
           (constant_bits(slot) == 64 && widen_literal(slot, narrow_literal(slot, value)) != value);
}

ConstantKind constant_kind(Slot slot, uint64_t value)
{
    if (inline_code(slot, value) != CODE_LITERAL)
        return CONSTANT_INLINE;
    return needs_literal64(slot, value) ? CONSTANT_LITERAL64 : CONSTANT_LITERAL;
}

EncodedConstant constant_encode(Slot slot, const Operand *operand, bool has_literal64)
{
    uint64_t value = operand->value;

    slot = slot_as_read(slot, operand);
    if (!(operand->modifiers & (MODIFIER_LITERAL | MODIFIER_LITERAL64))) {
        unsigned code = inline_code(slot, value);

        if (code != CODE_LITERAL)
            return (EncodedConstant){code, 0};
    }

    /* Where an 8-byte literal is possible, LLVM uses one for any integer that would need extending, and has
     * no syntax to ask otherwise. */
    bool would_extend = (slot == SLOT_B64 || slot == SLOT_I64) && value > INT32_MAX &&
                        !(operand->modifiers & MODIFIER_LITERAL);

    if (operand->modifiers & MODIFIER_LITERAL64 || needs_literal64(slot, value) ||
        (has_literal64 && would_extend))
        return (EncodedConstant){CODE_LITERAL64, value};
    return (EncodedConstant){CODE_LITERAL, narrow_literal(slot, value)};
}

bool constant_decode(Slot slot, EncodedConstant encoded, Operand *operand)
{
    unsigned code = encoded.code;

    slot = slot_as_read(slot, operand);
    if (code >= CODE_ZERO && code < CODE_MINUS_ONE)
        operand->value = code - CODE_ZERO;
    else if (code >= CODE_MINUS_ONE && code < CODE_MINUS_ONE - LOWEST_INLINE)
        operand->value = ~(uint64_t)(code - CODE_MINUS_ONE) & low_mask(constant_bits(slot));
    else if (code >= CODE_FIRST_FLOAT && code <= CODE_LAST_FLOAT)
        operand->value = inline_float(slot, code - CODE_FIRST_FLOAT);
    else if (code == CODE_LITERAL)
        operand->value = widen_literal(slot, (uint32_t)encoded.literal);
    else if (code == CODE_LITERAL64)
        operand->value = encoded.literal;
    else
        return false;
    operand->kind = OPERAND_CONSTANT;
    return true;
}

const char *constant_float_text(Slot slot, unsigned code)
{
    if (code == CODE_LAST_FLOAT && float_format(slot) == AS_F64)
        return "0.15915494309189532";
    return inline_floats[code - CODE_FIRST_FLOAT].text;
}

static bool fits_either_way(int64_t number, unsigned bits)
{
    return number >= -(INT64_C(1) << (bits - 1)) && number < INT64_C(1) << bits;
}

/* LLVM reads any constant of a mix instruction as a 16-bit float, whatever the instruction will read. */
static void widen_mix_constant(Slot slot, Operand *operand)
{
    Slot narrow = narrow_slot(slot);

    if (narrow != slot)
        constant_decode(slot, constant_encode(narrow, operand, false), operand);
}

static uint64_t wide_from_integer(Slot slot, int64_t number, bool has_literal64, uint8_t modifiers)
{
    bool is_literal = modifiers & MODIFIER_LITERAL;

    if (modifiers & MODIFIER_LITERAL64 || !fits_either_way(number, 32) ||
        (!is_literal && constant_is_inline(slot, (uint64_t)number)))
        return (uint64_t)number;
    if (slot_is_float(slot))
        return (uint64_t)number << 32;
    return has_literal64 && !is_literal ? (uint64_t)number : widen_literal(slot, (uint32_t)number);
}

bool constant_from_integer(Slot slot, int64_t number, bool has_literal64, Operand *operand)
{
    Slot written = narrow_slot(slot);
    unsigned bits = constant_bits(written);

    operand->kind = OPERAND_CONSTANT;
    if (bits == 64) {
        operand->value = wide_from_integer(slot, number, has_literal64, operand->modifiers);
        if (slot == SLOT_I64 && number > INT32_MAX && constant_is_inline(slot, operand->value) &&
            operand->value != (uint64_t)number)
            operand->modifiers |= MODIFIER_LITERAL;
        return true;
    }
    operand->value = written == SLOT_F16 || written == SLOT_BF16 ? (uint16_t)number : (uint32_t)number;
    if (written == SLOT_B16 && number > HIGHEST_INLINE && constant_is_inline(written, operand->value))
        operand->modifiers |= MODIFIER_LITERAL;
    widen_mix_constant(slot, operand);
    return fits_either_way(number, bits);
}

/* False if it overflows, or underflows to zero. */
static bool round_real(FloatFormat format, double number, uint64_t *bits)
{
    double rounded = number;

    if (format == AS_F64) {
        *bits = double_to_bits(number);
    } else if (format == AS_F16) {
        *bits = half_from_double(number, ROUND_NEAREST_EVEN);
        rounded = half_to_float((uint16_t)*bits);
    } else if (fabs(number) >= 0x1.ffffffp127) {
        return false;
    } else {
        uint32_t single = float_to_bits((float)number);

        if (format == AS_BF16)
            single = (single + 0x7fff + (single >> 16 & 1)) & 0xffff0000;
        *bits = format == AS_BF16 ? single >> 16 : single;
        rounded = float_from_bits(single);
    }
    return isfinite(rounded) && (rounded != 0 || number == 0);
}

bool constant_from_real(Slot slot, double number, bool has_literal64, Operand *operand)
{
    Slot written = narrow_slot(slot);
    FloatFormat format = float_format(written);

    operand->kind = OPERAND_CONSTANT;
    if (!round_real(format, number, &operand->value))
        return false;
    /* The hardware's 1/(2 pi) is cut to this format, not rounded. */
    if (format == AS_BF16 && float_to_bits((float)number) == inline_floats[FLOAT_CODES - 1].bits[AS_F32])
        operand->value = inline_floats[FLOAT_CODES - 1].bits[AS_BF16];
    if (constant_is_inline(slot == SLOT_B16 ? SLOT_F32 : written, operand->value)) {
        widen_mix_constant(slot, operand);
        return true;
    }
    if (slot == SLOT_F64 && (!has_literal64 || operand->modifiers & MODIFIER_LITERAL))
        operand->value &= ~(uint64_t)UINT32_MAX;
    return slot_is_float(slot) || constant_bits(slot) == 32;
}
