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
    CODE_DPP16 = 250,
    CODE_LITERAL64 = 254,
    CODE_LITERAL = 255,
};

typedef enum ConstantKind {
    CONSTANT_INLINE,
    CONSTANT_LITERAL,
    CONSTANT_LITERAL64, /* needs FEATURE_LITERAL64 and a 4-byte encoding */
} ConstantKind;

/* The cheapest way to give `value` to a slot, on any target. */
ConstantKind constant_kind(Slot slot, uint64_t value);

static inline bool constant_is_inline(Slot slot, uint64_t value)
{
    return constant_kind(slot, value) == CONSTANT_INLINE;
}

/* The source code of a constant operand. `literal` is set to what follows the instruction, if anything. */
unsigned constant_encode(Slot slot, const Operand *operand, uint64_t *literal);

/* The reverse; OPERAND_NONE if `code` is no constant. */
Operand constant_decode(Slot slot, unsigned code, uint64_t literal);

#endif
