/* The opcode table, made from the rows in tables/, and what follows from a row. */
#include "target-amdgpu/isa/opcodes.h"

#include "support/bits.h"

/* The short names that rows use. */
enum {
#define X(name, bit) name = ISA_##name,
    ISA_PROPERTIES(X)
#undef X
#define X(name, bit) name = MEMORY_##name,
        ISA_MEMORY_TRAITS(X)
#undef X
};

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(name, ...) [name] = {__VA_ARGS__},
#include "target-amdgpu/isa/tables/all.def"
#undef OPCODE
};

/* Arrays and not pointers, so that loading the program relocates nothing. */
static const char names[OPCODE_COUNT][MAX_MNEMONIC_SIZE] = {
    [NO_OPCODE] = "NO_OPCODE",
    [PSEUDO_LABEL] = "LABEL",
#define OPCODE(name, ...) [name] = #name,
#include "target-amdgpu/isa/tables/all.def"
#undef OPCODE
};

enum { KIND_INTEGER = false, KIND_FLOAT = true };

const SlotInfo slot_table[] = {
#define X(name, bits, kind, bank) {bits, KIND_##kind, SLOT_BANK_##bank},
    ISA_SLOTS(X)
#undef X
};

const char *opcode_name(Opcode opcode)
{
    return names[opcode];
}

/* A wave64 spreads a matrix over twice the lanes. But gfx11 has all of A and B in every 16 lanes, and gives
 * each element of C and D a register. */
static unsigned matrix_registers(const Target *target, unsigned wave_size, Opcode opcode, unsigned operand)
{
    enum { ELEMENTS = 16 * 16 };
    unsigned count = opcode_info(opcode)->matrix.registers[operand];

    if (target_is_among(target, ON_GFX11))
        return operand <= MATRIX_B ? 2 * count : ELEMENTS / wave_size;
    return MAX(count * 32 / wave_size, 1);
}

unsigned opcode_source_registers(const Target *target, unsigned wave_size, Opcode opcode, unsigned index)
{
    return opcode_is_matrix(opcode) ? matrix_registers(target, wave_size, opcode, index)
                                    : slot_registers((Slot)opcode_info(opcode)->src[index], wave_size);
}

unsigned opcode_result_registers(const Target *target, unsigned wave_size, Opcode opcode)
{
    return opcode_is_matrix(opcode) ? matrix_registers(target, wave_size, opcode, MATRIX_D)
                                    : slot_registers((Slot)opcode_info(opcode)->dst[0], wave_size);
}

bool opcode_has_short_form(const Target *target, Opcode opcode)
{
    const OpcodeInfo *info = opcode_info(opcode);

    return info->family >= FAMILY_VOP1 && info->family <= FAMILY_VOPC &&
           opcode_number(target, opcode) < FIRST_LONG_ONLY_NUMBER;
}

bool opcode_negates(Opcode opcode, unsigned index)
{
    const OpcodeInfo *info = opcode_info(opcode);
    Slot slot = (Slot)info->src[index];

    if (slot == SLOT_NONE || slot == SLOT_MASK || info->properties & (ISA_NO_NEGATE | ISA_SHORT_ONLY))
        return false;
    return slot_is_float(slot) || info->properties & ISA_BITS_NEGATE;
}

unsigned opcode_highest_immediate(Opcode opcode)
{
    switch ((Immediate)opcode_info(opcode)->immediate) {
    case IMMEDIATE_NONE: return 0;
    case IMMEDIATE_INDEX_KEY:
    case IMMEDIATE_SRC_BYTE:
    case IMMEDIATE_DST_BYTE: return 3;
    case IMMEDIATE_REUSE:
    case IMMEDIATE_SCALE: return 15;
    case IMMEDIATE_COUNT: return 31;
    case IMMEDIATE_BITOP3: return UINT8_MAX;
    default: return opcode_family(opcode) == FAMILY_SOP1 ? UINT8_MAX : UINT16_MAX;
    }
}

bool opcode_takes_dpp(Opcode opcode)
{
    const OpcodeInfo *info = opcode_info(opcode);
    bool is_packed =
        info->family == FAMILY_VOP3P && info->dst[0] >= SLOT_PK_B16 && info->dst[0] <= SLOT_PK_F32;

    if (!opcode_is_valu(opcode) || is_packed || info->properties & ISA_NO_DPP)
        return false;
    for (unsigned i = 0; i < MAX_SLOTS; i++)
        if (slot_bits((Slot)info->src[i]) > 32)
            return false;
    return slot_bits((Slot)info->dst[0]) <= 32;
}

bool opcode_selects_halves(const Target *target, Opcode opcode)
{
    return opcode_is(opcode, ISA_OP_SEL) || opcode_family(opcode) == FAMILY_VOP3P ||
           (opcode_is_valu(opcode) && target_has(target, FEATURE_HALF_REGISTER_NAMES));
}

/* In the number of a comparison of floats, or of a vector one of integers, bit 0 stands for less and bit 2
 * for greater; and the rows of one type follow each other as their numbers do. */
static Opcode mirrored_comparison(Opcode opcode)
{
    enum { LESS = 1, GREATER = 4 };
    int number = opcode_info(opcode)->number;

    return (Opcode)((int)opcode + (number & LESS ? GREATER - LESS : LESS - GREATER));
}

/* The low bits of a comparison's number are the outcomes for which it holds: less, equal, greater, and for
 * floats unordered. */
Opcode opcode_negated(Opcode opcode)
{
    const OpcodeInfo *info = opcode_info(opcode);
    int outcomes = slot_is_float((Slot)info->src[0]) ? 15 : 7;

    if (info->family != FAMILY_VOPC || info->src[0] != info->src[1])
        return NO_OPCODE;
    return (Opcode)((int)opcode + (info->number ^ outcomes) - info->number);
}

Opcode opcode_swapped(Opcode opcode)
{
    static const uint16_t mirrors[][2] = {
        {V_SUB_F32, V_SUBREV_F32},
        {V_SUB_F16, V_SUBREV_F16},
        {V_SUB_NC_U32, V_SUBREV_NC_U32},
        {V_SUB_CO_U32, V_SUBREV_CO_U32},
        {V_SUB_CO_CI_U32, V_SUBREV_CO_CI_U32},
        {S_CMP_GT_I32, S_CMP_LT_I32},
        {S_CMP_GE_I32, S_CMP_LE_I32},
        {S_CMP_GT_U32, S_CMP_LT_U32},
        {S_CMP_GE_U32, S_CMP_LE_U32},
    };
    const OpcodeInfo *info = opcode_info(opcode);

    if (info->properties & ISA_COMMUTES)
        return opcode;
    if (info->src[0] == info->src[1] &&
        (info->family == FAMILY_VOPC || (info->family == FAMILY_SOPC && slot_is_float((Slot)info->src[0]))))
        return mirrored_comparison(opcode);
    for (size_t i = 0; i < COUNT_OF(mirrors); i++)
        if (mirrors[i][0] == opcode || mirrors[i][1] == opcode)
            return (Opcode)(mirrors[i][0] + mirrors[i][1] - opcode);
    return NO_OPCODE;
}
