/* Constant operands: which values are free, and which need a literal. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_CONSTANTS_H
#define WAVECC_TARGET_AMDGPU_ISA_CONSTANTS_H

#include "target-amdgpu/isa/instruction.h"

/* Source codes that name no register. */
enum {
    CODE_ZERO = 128,      /* to 64 */
    CODE_MINUS_ONE = 193, /* to -16 */
    CODE_DPP8 = 233,
    CODE_DPP8_FETCH_INACTIVE = 234,
    CODE_FIRST_FLOAT = 240, /* 0.5, -0.5, 1, -1, 2, -2, 4, -4, 1/(2 pi) */
    CODE_LAST_FLOAT = 248,
    CODE_DPP16 = 250,
    CODE_LITERAL64 = 254,
    CODE_LITERAL = 255,
};

typedef enum ConstantKind {
    CONSTANT_INLINE,
    CONSTANT_LITERAL,
    CONSTANT_LITERAL64, /* needs FEATURE_LITERAL64 and a 4-byte encoding */
} ConstantKind;

/* The cheapest way to give `value` to a slot, on any target. LLVM's syntax has no 32-bit literal for the
 * MIX slots, so instruction_check refuses one there. */
ConstantKind constant_kind(Slot slot, uint64_t value);

static inline bool constant_is_inline(Slot slot, uint64_t value)
{
    return constant_kind(slot, value) == CONSTANT_INLINE;
}

/* A constant as it is encoded: its source code, and what follows the instruction if that is a literal's. */
typedef struct EncodedConstant {
    unsigned code;
    uint64_t literal;
} EncodedConstant;

/* `has_literal64` says whether the instruction can be followed by 8 bytes. */
EncodedConstant constant_encode(Slot slot, const Operand *operand, bool has_literal64);

/* The reverse, for an operand that has its other modifiers. False if the code is no constant. */
bool constant_decode(Slot slot, EncodedConstant encoded, Operand *operand);

/* The number that an inline code from CODE_FIRST_FLOAT stands for, as it is written. */
const char *constant_float_text(Slot slot, unsigned code);

/* Give a constant the value that an integer or a real number in assembly stands for in a slot, by LLVM's
 * rules, which depend on the operand's modifiers. False if the number does not suit the slot. */
bool constant_from_integer(Slot slot, int64_t number, bool has_literal64, Operand *operand);
bool constant_from_real(Slot slot, double number, bool has_literal64, Operand *operand);

#endif
