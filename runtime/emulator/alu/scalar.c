/* The scalar unit's integer instructions. */
#include "runtime/emulator/alu/operations.h"
#include "runtime/emulator/code.h"
#include "runtime/emulator/wave.h"

/* Each bit of the result tells whether a group of four has any set. */
static uint64_t quad_mask(uint64_t value)
{
    uint64_t result = 0;

    for (unsigned quad = 0; quad < 16; quad++)
        result |= (uint64_t)((value >> 4 * quad & 15) != 0) << quad;
    return result;
}

/* Repeats each bit `count` times. */
static uint64_t spread(uint64_t value, unsigned count)
{
    uint64_t result = 0;

    for (unsigned bit = 0; bit < 64 / count; bit++)
        result |= (value >> bit & 1) * low_mask(count) << bit * count;
    return result;
}

static uint64_t magnitude(uint64_t value)
{
    return value >> 31 & 1 ? -value : value;
}

/* The sources are a and b, or sa and sb as signed numbers; k is the immediate, d what the destination held
 * and r the result. A result has `width` bits, and a source `source_width`. */
#define KEEPS scc
#define NONZERO (r != 0)
#define CARRIES (exact >> 32 != 0)
#define OVERFLOWS ((int64_t)exact != sign_extend(r, 32))
#define AMOUNT(value) ((value) & (width - 1))
#define BOTH_WIDTHS(name) name##_B32, name##_B64

/* clang-format off */
/*    name             result                                      SCC        opcodes */
#define SCALAR_OPERATIONS(X)                                                                                \
    X(move,            a,                                          KEEPS,     BOTH_WIDTHS(S_MOV))           \
    X(move_k,          k,                                          KEEPS,     S_MOVK_I32)                   \
    X(move_if,         scc ? a : d,                                KEEPS,     BOTH_WIDTHS(S_CMOV))          \
    X(move_k_if,       scc ? (uint64_t)k : d,                      KEEPS,     S_CMOVK_I32)                  \
    X(choose,          scc ? a : b,                                KEEPS,     BOTH_WIDTHS(S_CSELECT))       \
    X(add,             a + b,                                      CARRIES,   S_ADD_CO_U32)                 \
    X(add_carry,       a + b + scc,                                CARRIES,   S_ADD_CO_CI_U32)              \
    X(add_signed,      sa + sb,                                    OVERFLOWS, S_ADD_CO_I32)                 \
    X(add_k,           sign_extend(d, 32) + k,                     OVERFLOWS, S_ADDK_CO_I32)                \
    X(add_wide,        a + b,                                      KEEPS,     S_ADD_NC_U64)                 \
    X(add_twice,       2 * a + b,                                  CARRIES,   S_LSHL1_ADD_U32)              \
    X(add_4_times,     4 * a + b,                                  CARRIES,   S_LSHL2_ADD_U32)              \
    X(add_8_times,     8 * a + b,                                  CARRIES,   S_LSHL3_ADD_U32)              \
    X(add_16_times,    16 * a + b,                                 CARRIES,   S_LSHL4_ADD_U32)              \
    X(subtract,        a - b,                                      CARRIES,   S_SUB_CO_U32)                 \
    X(subtract_borrow, a - b - scc,                                CARRIES,   S_SUB_CO_CI_U32)              \
    X(subtract_signed, sa - sb,                                    OVERFLOWS, S_SUB_CO_I32)                 \
    X(subtract_wide,   a - b,                                      KEEPS,     S_SUB_NC_U64)                 \
    X(absolute,        magnitude(a - b),                           NONZERO,   S_ABS_I32, S_ABSDIFF_I32)     \
    X(multiply,        a * b,                                      KEEPS,     S_MUL_I32, S_MUL_U64)         \
    X(multiply_k,      (d * (uint64_t)k),                          KEEPS,     S_MULK_I32)                   \
    X(high,            (a * b) >> 32,                              KEEPS,     S_MUL_HI_U32)                 \
    X(high_signed,     (sa * sb) >> 32,                            KEEPS,     S_MUL_HI_I32)                 \
    X(least,           MIN(a, b),                                  a < b,     S_MIN_U32)                    \
    X(least_signed,    MIN(sa, sb),                                sa < sb,   S_MIN_I32)                    \
    X(greatest,        MAX(a, b),                                  a >= b,    S_MAX_U32)                    \
    X(greatest_signed, MAX(sa, sb),                                sa >= sb,  S_MAX_I32)                    \
    X(invert,          ~a,                                         NONZERO,   BOTH_WIDTHS(S_NOT))           \
    X(left,            a << AMOUNT(b),                             NONZERO,   BOTH_WIDTHS(S_LSHL))          \
    X(right,           a >> AMOUNT(b),                             NONZERO,   BOTH_WIDTHS(S_LSHR))          \
    X(right_signed,    sa >> AMOUNT(b),                            NONZERO,   S_ASHR_I32, S_ASHR_I64)       \
    X(field,           a >> AMOUNT(b) & low_mask(b >> 16 & 127),   NONZERO,   S_BFE_U32, S_BFE_U64)         \
    X(field_signed,    signed_field(sa, AMOUNT(b), b >> 16 & 127), NONZERO,   S_BFE_I32, S_BFE_I64)         \
    X(field_mask,      low_mask(AMOUNT(a)) << AMOUNT(b),           KEEPS,     BOTH_WIDTHS(S_BFM))           \
    X(extend_byte,     sign_extend(a, 8),                          KEEPS,     S_SEXT_I32_I8)                \
    X(extend_short,    sign_extend(a, 16),                         KEEPS,     S_SEXT_I32_I16)               \
    X(clear_bit,       d & ~only_lane(AMOUNT(a)),                  KEEPS,     BOTH_WIDTHS(S_BITSET0))       \
    X(set_bit,         d | only_lane(AMOUNT(a)),                   KEEPS,     BOTH_WIDTHS(S_BITSET1))       \
    X(is_clear,        !has_lane(a, b & (source_width - 1)),       NONZERO,   BOTH_WIDTHS(S_BITCMP0))       \
    X(is_set,          has_lane(a, b &(source_width - 1)),         NONZERO,   BOTH_WIDTHS(S_BITCMP1))       \
    X(reverse,         reverse_bits(a, width),                     KEEPS,     BOTH_WIDTHS(S_BREV))          \
    X(zeros,           source_width - count_ones(a),               NONZERO,   BOTH_WIDTHS(S_BCNT0_I32))     \
    X(ones,            count_ones(a),                              NONZERO,   BOTH_WIDTHS(S_BCNT1_I32))     \
    X(lowest_one,      first_one_from_bottom(a),                   KEEPS,     BOTH_WIDTHS(S_CTZ_I32))       \
    X(leading_zeros,   first_one_from_top(a, source_width),        KEEPS,     S_CLZ_I32_U32, S_CLZ_I32_U64) \
    X(leading_signs,   first_change_from_top(sa, source_width),    KEEPS,     S_CLS_I32, S_CLS_I32_I64)     \
    X(replicate,       spread(a, 2),                               KEEPS,     S_BITREPLICATE_B64_B32)       \
    X(quads,           quad_mask(a),                               NONZERO,   BOTH_WIDTHS(S_QUADMASK))      \
    X(whole_quads,     spread(quad_mask(a), 4),                    NONZERO,   BOTH_WIDTHS(S_WQM))           \
    X(pack_low_low,    (a & 0xffff) | b << 16,                     KEEPS,     S_PACK_LL_B32_B16)            \
    X(pack_low_high,   (a & 0xffff) | (b & 0xffff0000),            KEEPS,     S_PACK_LH_B32_B16)            \
    X(pack_high_low,   a >> 16 | b << 16,                          KEEPS,     S_PACK_HL_B32_B16)            \
    X(pack_high_high,  a >> 16 | (b & 0xffff0000),                 KEEPS,     S_PACK_HH_B32_B16)
/* clang-format on */

static unsigned slot_width(uint8_t slot)
{
    return slot == SLOT_B64 || slot == SLOT_I64 ? 64 : 32;
}

/* An operand of an action, of 32 or 64 bits. */
ALWAYS_INLINE uint64_t fetch(const Wave *wave, const Action *action, unsigned index, unsigned width)
{
    const uint32_t *words = action_source(action, index, wave->scalars);
    uint32_t halves[2] = {0};

    memcpy(halves, words, width / 8);
    return (uint64_t)halves[1] << 32 | halves[0];
}

ALWAYS_INLINE void give(Wave *wave, unsigned index, unsigned width, uint64_t value)
{
    memcpy(wave->scalars + index, &value, width / 8);
}

#define COMPUTE(result, condition)                                                                       \
    int64_t sa = sign_extend(a, source_width), sb = sign_extend(b, source_width);                        \
    uint64_t scc = wave->scalars[REGISTER_SCC], exact = (uint64_t)(result), r = exact & low_mask(width); \
                                                                                                         \
    (void)d, (void)scc, (void)sa, (void)sb, (void)k;                                                     \
    wave->scalars[REGISTER_SCC] = (uint32_t)(condition)

/* For an instruction whose operands all have this width. */
#define ACTION(name, bits, formula, condition)                                       \
    static void name(Wave *wave, const Action *action)                               \
    {                                                                                \
        const unsigned width = bits, source_width = bits;                            \
        uint64_t a = fetch(wave, action, 0, bits), b = fetch(wave, action, 1, bits), \
                 d = fetch(wave, action, 2, bits);                                   \
        int64_t k = (int32_t)action->parameter;                                      \
        COMPUTE(formula, condition);                                                 \
        give(wave, action->result, bits, r);                                         \
    }

#define X(name, result, condition, ...)                                                                \
    ACTION(narrow_##name, 32, result, condition)                                                       \
    static void execute_##name(Wave *wave, const Step *step)                                           \
    {                                                                                                  \
        const Instruction *instruction = &step->instruction;                                           \
        const OpcodeInfo *info = opcode_info(instruction->opcode);                                     \
        unsigned width = slot_width(info->dst[0]), source_width = slot_width(info->src[0]);            \
        uint64_t a = wave_read(wave, &instruction->src[0]), b = wave_read(wave, &instruction->src[1]); \
        uint64_t d = wave_read(wave, &instruction->dst[0]);                                            \
        int64_t k = sign_extend(instruction->immediate, 16);                                           \
        COMPUTE(result, condition);                                                                    \
        wave_write(wave, &instruction->dst[0], r);                                                     \
    }
SCALAR_OPERATIONS(X)
#undef X

ACTION(wide_move, 64, a, KEEPS)
ACTION(wide_choose, 64, scc ? a : b, KEEPS)

static const struct {
    Handler *execute;
    ActionHandler *narrow;
    uint16_t opcodes[2];
} rows[] = {
#define X(name, result, condition, ...) {execute_##name, narrow_##name, {__VA_ARGS__}},
    SCALAR_OPERATIONS(X)
#undef X
};

/* Logic. The second operand of a form that writes EXEC is EXEC. */

/* Bit 2a + b of a table is the result for the bits a and b. */
static const struct {
    char prefix[12];
    uint8_t table;
} logic_tables[] = {
    {"S_AND_NOT0_", 0x2}, {"S_AND_NOT1_", 0x4}, {"S_OR_NOT0_", 0xb}, {"S_OR_NOT1_", 0xd}, {"S_AND_", 0x8},
    {"S_OR_", 0xe},       {"S_XOR_", 0x6},      {"S_NAND_", 0x7},    {"S_NOR_", 0x1},     {"S_XNOR_", 0x9},
};

ALWAYS_INLINE uint64_t by_table(uint64_t table, uint64_t a, uint64_t b)
{
    return (-(table & 1) & ~a & ~b) | (-(table >> 1 & 1) & ~a & b) | (-(table >> 2 & 1) & a & ~b) |
           (-(table >> 3) & a & b);
}

uint64_t scalar_logic(const Step *step, uint64_t a, uint64_t b)
{
    return by_table(step->logic.table, a, b);
}

/* The result first goes to sources[2], which is EXEC or a spare scalar. The destination then gets the result
 * too, or the old EXEC if `keep` is set.
 */
ALWAYS_INLINE void run_logic(Wave *wave, const Action *action, unsigned width)
{
    uint64_t second = fetch(wave, action, 1, width);
    uint64_t result = by_table(action->parameter, fetch(wave, action, 0, width), second) & low_mask(width);

    give(wave, action->sources[2], width, result);
    give(wave, action->result, width, action->keep ? second : result);
    wave->scalars[REGISTER_SCC] = result != 0;
}

static void narrow_logic(Wave *wave, const Action *action)
{
    run_logic(wave, action, 32);
}

static void wide_logic(Wave *wave, const Action *action)
{
    run_logic(wave, action, 64);
}

static void execute_logic(Wave *wave, const Step *step)
{
    const Instruction *instruction = &step->instruction;
    uint64_t second = wave_read(wave, &instruction->src[1]);
    uint64_t result = scalar_logic(step, wave_read(wave, &instruction->src[0]), second) &
                      low_mask(slot_width(opcode_info(instruction->opcode)->dst[0]));

    if (opcode_is(instruction->opcode, ISA_WRITES_EXEC))
        wave_write(wave, &instruction->src[1], result);
    wave_write(wave, &instruction->dst[0], step->logic.saves_exec ? second : result);
    wave->scalars[REGISTER_SCC] = result != 0;
}

static bool prepare_logic(Step *step)
{
    Opcode opcode = step->instruction.opcode;

    for (size_t i = 0; i < COUNT_OF(logic_tables); i++) {
        if (!string_starts_with(string_from(opcode_name(opcode)), logic_tables[i].prefix))
            continue;
        step->execute = execute_logic;
        step->is_logic = true;
        step->logic.table = logic_tables[i].table;
        step->logic.saves_exec = strstr(opcode_name(opcode), "SAVEEXEC");
        if (opcode_is(opcode, ISA_WRITES_EXEC))
            step->instruction.src[1] =
                operand_register(REGISTER_EXEC, slot_width(opcode_info(opcode)->dst[0]) / 32);
        return true;
    }
    return false;
}

/* Comparisons. Flipping the sign bits orders signed numbers as unsigned ones. */

static void execute_comparison(Wave *wave, const Step *step)
{
    uint64_t a = wave_read(wave, &step->instruction.src[0]) ^ step->comparison.sign;
    uint64_t b = wave_read(wave, &step->instruction.src[1]) ^ step->comparison.sign;
    unsigned relation = a < b ? RELATION_LESS : a == b ? RELATION_EQUAL : RELATION_GREATER;

    wave->scalars[REGISTER_SCC] = (step->comparison.relations & relation) != 0;
}

static void narrow_comparison(Wave *wave, const Action *action)
{
    uint64_t a = fetch(wave, action, 0, 32) ^ action->invert, b = fetch(wave, action, 1, 32) ^ action->invert;

    wave->scalars[REGISTER_SCC] = action->parameter >> ((a >= b) + (a > b)) & 1;
}

static bool prepare_comparison(Step *step)
{
    Instruction *instruction = &step->instruction;
    LaneComparison comparison;

    if (!operation_read_comparison(instruction->opcode, &comparison) || comparison.type == LANE_F32)
        return false;
    step->execute = execute_comparison;
    step->comparison.relations = (uint8_t)comparison.relations;
    step->comparison.sign = comparison.type == LANE_I32 ? UINT32_C(1) << 31 : 0;
    if (opcode_family(instruction->opcode) == FAMILY_SOPK)
        instruction->src[1] =
            operand_constant((uint32_t)sign_extend(instruction->immediate, step->comparison.sign ? 16 : 32));
    return true;
}

bool scalar_prepare(Step *step)
{
    if (step->unit != UNIT_SCALAR_ALU)
        return false;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].opcodes[0] == step->instruction.opcode || rows[i].opcodes[1] == step->instruction.opcode)
            step->execute = rows[i].execute;
    return step->execute || prepare_logic(step) || prepare_comparison(step);
}

/* Actions */

/* Returns false unless the operand has this width, or fits any. */
static bool set_operand(Action *action, unsigned index, const Operand *operand, unsigned width)
{
    action->constants[index] = operand->kind == OPERAND_REGISTER ? NULL : (const void *)&operand->value;
    action->sources[index] = operand->first;
    return operand->kind == OPERAND_REGISTER ? operand->count == width / 32
                                             : !(operand->value & ~low_mask(width));
}

static ActionHandler *choose_action(const Step *step, unsigned width)
{
    if (step->is_logic)
        return width == 32 ? narrow_logic : wide_logic;
    if (width == 64)
        return step->execute == execute_move     ? wide_move
               : step->execute == execute_choose ? wide_choose
                                                 : NULL;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].execute == step->execute)
            return rows[i].narrow;
    return step->execute == execute_comparison ? narrow_comparison : NULL;
}

bool scalar_list_actions(ActionList *list, const Step *step)
{
    const Instruction *instruction = &step->instruction;
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    unsigned width = slot_width(info->dst[0]);
    Action action = {
        choose_action(step, width),
        .result = instruction->dst[0].kind == OPERAND_REGISTER ? instruction->dst[0].first : SCALAR_SPARE,
        .parameter = (uint32_t)sign_extend(instruction->immediate, 16),
    };

    if (!action.run || slot_width(info->src[0]) != width ||
        !set_operand(&action, 0, &instruction->src[0], width) ||
        !set_operand(&action, 1, &instruction->src[1], width) ||
        !set_operand(&action, 2, &instruction->dst[0], width))
        return false;
    if (step->is_logic) {
        action.parameter = step->logic.table;
        action.keep = step->logic.saves_exec;
        action.sources[2] = opcode_is(instruction->opcode, ISA_WRITES_EXEC) ? REGISTER_EXEC : SCALAR_SPARE;
    } else if (step->execute == execute_comparison) {
        action.parameter = step->comparison.relations;
        action.invert = step->comparison.sign;
    }
    action_add(list, step, action, 1);
    return true;
}
