/* Unset values through the ALUs. */
#include "runtime/checks/unset/bits.h"
#include "runtime/checks/unset/state.h"
#include "runtime/emulator/alu/vector.h"
#include "runtime/emulator/matrix/matrix.h"

static bool is_check_literal(const Operand *operand)
{
    return operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_NONE &&
           operand->value == PORT_CHECK_LITERAL;
}

/* The vector ALU */

static LaneSet field_shadow(Unset *unset, const AluField *field)
{
    const Operand *operand = &field->operand;

    if (operand_is_vgpr(operand) && field->bits == 16)
        return read_field_shadow(unset, operand->first, field->shift, 16);
    if (operand_is_vgpr(operand))
        return read_shadow(unset, operand->first, field->shift / 16) |
               (field->bits == 64 ? read_shadow(unset, operand->first + 1, 0) : 0);
    if (field->bits == 1)
        return scalar_shadow(unset, operand);
    return scalar_shadow(unset, operand) >> field->shift & low_mask(field->bits) ? UINT64_MAX : 0;
}

/* Moves a shadow as DPP moves src0, and narrows `written` as it does. */
static LaneSet follow_dpp(const Wave *wave, const Step *step, LaneSet shadow, LaneSet *written)
{
    LaneSet moved = 0;

    *written = 0;
    for (unsigned first = 0; first < wave->size; first += ROW_LANES) {
        uint32_t fed;

        *written |= (LaneSet)vector_dpp_lanes(step, wave_exec(wave), first, &fed) << first;
        FOR_EACH_LANE (lane, fed)
            moved |= (LaneSet)has_lane(shadow, first + step->plan->from[lane]) << (first + lane);
    }
    return moved;
}

/* Those whose first two sources are integer factors. For floats the rule would be wrong: NaN times 0 is NaN.
 */
static bool multiplies_integers(Opcode opcode)
{
    switch (opcode) {
    case V_MUL_LO_U32:
    case V_MUL_HI_U32:
    case V_MUL_HI_I32:
    case V_MUL_U32_U24:
    case V_MUL_I32_I24:
    case V_MUL_LO_U16:
    case V_MAD_U32_U24:
    case V_MAD_I32_I24:
    case V_MAD_CO_U64_U32:
    case V_MAD_CO_I64_I32:
    case V_MUL_U64:
    case S_MUL_I32:
    case S_MUL_HI_U32:
    case S_MUL_HI_I32:
    case S_MUL_U64: return true;
    default: return false;
    }
}

/* Those of `lanes` in which the field is zero. */
static LaneSet zero_lanes(const Wave *wave, const AluField *field, LaneSet lanes)
{
    const Operand *operand = &field->operand;

    FOR_EACH_LANE (lane, lanes) {
        uint64_t value =
            operand_is_vgpr(operand) ? wave_row(wave, operand->first)[lane] : wave_read(wave, operand);

        if (operand_is_vgpr(operand) && field->bits == 64)
            value |= wave_row(wave, operand->first + 1U)[lane];
        if (value >> field->shift & low_mask(field->bits))
            lanes &= ~only_lane(lane);
    }
    return lanes;
}

static LaneSet part_shadow(Wave *wave, const Step *step, const AluPart *part, LaneSet *written)
{
    LaneSet shadows[MAX_INPUTS] = {0};

    forget_blame(unset_of(wave));
    for (unsigned i = 0; i < part->source_count; i++) {
        if (is_check_literal(&part->sources[i].operand))
            return 0;
        shadows[i] = field_shadow(unset_of(wave), &part->sources[i]);
    }
    if (step->instruction.dpp.kind != DPP_NONE)
        shadows[0] = follow_dpp(wave, step, shadows[0], written);
    else if (multiplies_integers(part->opcode))
        for (unsigned i = 0; i < 2; i++)
            shadows[i] &= ~zero_lanes(wave, &part->sources[!i], shadows[i] & ~shadows[!i] & wave_exec(wave));
    if (part->opcode == V_CNDMASK_B32 || part->opcode == V_CNDMASK_B16) {
        LaneSet second = wave_read(wave, &part->sources[2].operand);

        shadows[0] &= ~second;
        shadows[1] &= second;
    }
    return shadows[0] | shadows[1] | shadows[2] | shadows[3];
}

static Bits scalar_bits(Wave *wave, const Operand *operand)
{
    bool is_register = operand->kind == OPERAND_REGISTER;

    return (Bits){(uint32_t)wave_read(wave, operand),
                  is_register ? (uint32_t)unset_of(wave)->shadows[operand->first][0] : 0};
}

static Bits field_bits(Wave *wave, const AluField *field, unsigned lane)
{
    const Operand *operand = &field->operand;

    if (field->bits == 1)
        return (Bits){has_lane(wave_read(wave, operand), lane),
                      operand->kind == OPERAND_REGISTER &&
                          unset_of(wave)->shadows[operand->first + lane / 32][0] >> lane % 32 & 1};
    if (!field->is_plain || field->bits != 32)
        return (Bits){0, UINT32_MAX};
    if (operand_is_vgpr(operand))
        return (Bits){wave_row(wave, operand->first)[lane],
                      unset_bits_in_lane(unset_of(wave), operand->first, lane)};
    return scalar_bits(wave, operand);
}

/* Copies of wholly unset values are the usual case, and need no look at their bits. */
static bool copies_whole_values(const Unset *unset, const AluPart *part)
{
    bool is_whole = part->opcode == V_MOV_B32 || part->opcode == V_CNDMASK_B32;

    for (unsigned i = 0; is_whole && i < MIN(part->source_count, 2U); i++) {
        const Operand *operand = &part->sources[i].operand;

        if (operand_is_vgpr(operand))
            is_whole = !unset->partial[operand->first];
        else if (operand->kind == OPERAND_REGISTER)
            is_whole = !unset->shadows[operand->first][0] || unset->shadows[operand->first][0] == UINT32_MAX;
    }
    return is_whole;
}

/* Takes out of `*shadow` the lanes that turn out set. Returns those that are partly set, with their bits. */
static LaneSet refine_shadow(Wave *wave, const Step *step, const AluPart *part, LaneSet *shadow,
                             uint32_t *bits)
{
    LaneSet partial = 0;

    if (step->instruction.dpp.kind != DPP_NONE || !operand_is_vgpr(&part->destination.operand) ||
        unset_bits_of_result(part->opcode, (Bits){0}, (Bits){0}, (Bits){0}) ||
        copies_whole_values(unset_of(wave), part))
        return 0;
    FOR_EACH_LANE (lane, *shadow & wave_exec(wave)) {
        Bits sources[MAX_INPUTS] = {0};

        for (unsigned i = 0; i < part->source_count; i++)
            sources[i] = field_bits(wave, &part->sources[i], lane);
        bits[lane] = unset_bits_of_result(part->opcode, sources[0], sources[1], sources[2]);
        if (!bits[lane])
            *shadow &= ~only_lane(lane);
        else if (bits[lane] != UINT32_MAX)
            partial |= only_lane(lane);
    }
    return partial;
}

void unset_follow_plan(Wave *wave, const Step *step)
{
    const VectorPlan *plan = step->plan;
    LaneSet written = plan->is_scalar ? 1 : wave_exec(wave), shadows[2], partial[2];
    uint32_t bits[2][MAX_LANES];
    UnsetOrigin origins[2];
    Unset *unset = unset_of(wave);

    for (unsigned i = 0; i < plan->part_count; i++) {
        shadows[i] = part_shadow(wave, step, &plan->parts[i], &written);
        partial[i] = refine_shadow(wave, step, &plan->parts[i], &shadows[i], bits[i]);
        origins[i] = unset->latest;
    }
    for (unsigned i = 0; i < plan->part_count; i++) {
        const AluField *field = &plan->parts[i].destination;

        unset->latest = origins[i];
        if (!operand_is_vgpr(&field->operand))
            set_scalar(unset, &field->operand, field->bits == 1 ? shadows[i] & written : -(shadows[i] & 1));
        else if (field->bits == 16 && plan->part_count == 2)
            write_shadow(unset, field->operand.first, field->shift / 16, written, shadows[i]);
        else if (field->bits == 16)
            set_half(unset, field->operand.first, field->shift / 16, written, shadows[i]);
        else
            for (unsigned word = 0; word < field->bits / 32U; word++)
                set_vector(unset, field->operand.first + word, written, shadows[i]);
        if (partial[i])
            unset_keep_bits(unset, field->operand.first, partial[i], bits[i]);
    }
}

void unset_follow_one_lane(Wave *wave, const Instruction *instruction)
{
    Unset *unset = unset_of(wave);
    unsigned lane = cross_lane_chosen(wave, instruction);

    if (instruction->opcode == V_WRITELANE_B32)
        set_vector(unset, instruction->dst[0].first, only_lane(lane),
                   scalar_shadow(unset, &instruction->src[0]) ? UINT64_MAX : 0);
    else if (instruction->opcode == V_READLANE_B32 && scalar_shadow(unset, &instruction->src[1]))
        set_scalar(unset, &instruction->dst[0], UINT64_MAX);
    else
        set_scalar(unset, &instruction->dst[0],
                   read_shadow(unset, instruction->src[0].first, 0)
                       ? unset_bits_in_lane(unset, instruction->src[0].first, lane)
                       : 0);
}

void unset_follow_move(Wave *wave, unsigned to, unsigned from, const uint8_t *sources, LaneSet written)
{
    forget_blame(unset_of(wave));

    const Instruction *instruction = &wave->step->instruction;
    LaneSet before = read_shadow(unset_of(wave), from, 0), after = 0;

    FOR_EACH_LANE (lane, before ? written : 0)
        after |= (LaneSet)(sources[lane] < MAX_LANES && has_lane(before, sources[lane])) << lane;
    if (instruction->opcode == DS_BPERMUTE_B32)
        after |= read_shadow(unset_of(wave), instruction->src[SRC_ADDRESS].first, 0);
    set_vector(unset_of(wave), to, written, after);
}

/* Matrix products */

/* A bit for each element of a line. */
static uint16_t line_shadow(Unset *unset, const Operand *operand, LinePlace place)
{
    if (!operand_is_vgpr(operand))
        return 0;
    return (uint16_t)(read_shadow(unset, operand->first + place.word, place.shift / 16U) >> place.first_lane);
}

/* An element of the result is unset if one in its row of A is, or one in its column of B, or its own in C. */
void unset_follow_product(Wave *wave, const Step *step)
{
    Unset *unset = unset_of(wave);
    const ProductLayout *layout = step->product;
    const Operand *sources = step->instruction.src;
    uint16_t rows = 0, columns = 0, shadows[LINE_LENGTH];

    for (unsigned k = 0; k < layout->depth; k++) {
        rows |= line_shadow(unset, &sources[MATRIX_A], layout->factors[k]);
        columns |= line_shadow(unset, &sources[MATRIX_B], layout->factors[k]);
    }
    for (unsigned row = 0; row < LINE_LENGTH; row++)
        shadows[row] = has_lane(rows, row)
                           ? UINT16_MAX
                           : columns | line_shadow(unset, &sources[MATRIX_C], layout->addend[row]);
    for (unsigned row = 0; row < LINE_LENGTH; row++) {
        LinePlace place = layout->result[row];
        unsigned number = step->instruction.dst[0].first + place.word;
        LaneSet lanes = low_mask(LINE_LENGTH) << place.first_lane,
                shadow = (LaneSet)shadows[row] << place.first_lane;

        if (element_bits(layout->formats[MATRIX_D]) == 32)
            set_vector(unset, number, lanes, shadow);
        else
            write_shadow(unset, number, place.shift / 16U, lanes, shadow);
    }
}

/* The scalar ALU */

/* The bits of the result that depend on what the unset bits are. */
static uint64_t logic_shadow(Wave *wave, const Step *step, uint64_t *known_ones)
{
    const Operand *sources = step->instruction.src;
    uint64_t a = wave_read(wave, &sources[0]), unset_a = scalar_shadow(unset_of(wave), &sources[0]);
    uint64_t b = wave_read(wave, &sources[1]), unset_b = scalar_shadow(unset_of(wave), &sources[1]);
    uint64_t result = scalar_logic(step, a, b);
    uint64_t shadow = (result ^ scalar_logic(step, a ^ unset_a, b)) |
                      (result ^ scalar_logic(step, a, b ^ unset_b)) |
                      (result ^ scalar_logic(step, a ^ unset_a, b ^ unset_b));

    *known_ones = result & ~shadow;
    return shadow;
}

static bool is_known_zero(Wave *wave, const Operand *operand)
{
    return !wave_read(wave, operand) && !scalar_shadow(unset_of(wave), operand);
}

void unset_follow_scalar(Wave *wave, const Step *step)
{
    const Instruction *instruction = &step->instruction;
    Opcode opcode = instruction->opcode;
    Unset *unset = unset_of(wave);
    uint64_t shadow = 0, known_ones = 0;

    if (is_check_literal(&instruction->src[0]) || is_check_literal(&instruction->src[1])) {
        shadow = 0;
    } else if (step->is_logic) {
        shadow = logic_shadow(wave, step, &known_ones);
    } else if (opcode == S_MOV_B32 || opcode == S_MOV_B64 || opcode == S_NOT_B32 || opcode == S_NOT_B64) {
        shadow = scalar_shadow(unset, &instruction->src[0]);
    } else if ((opcode == S_CSELECT_B32 || opcode == S_CSELECT_B64) && !unset->shadows[REGISTER_SCC][0]) {
        shadow = scalar_shadow(unset, &instruction->src[!wave->scalars[REGISTER_SCC]]);
    } else if (!multiplies_integers(opcode) ||
               !(is_known_zero(wave, &instruction->src[0]) || is_known_zero(wave, &instruction->src[1]))) {
        for (unsigned i = 0; i < step->read_count; i++)
            shadow |= read_shadow(unset, step->registers[i], 0) ? UINT64_MAX : 0;
        if (opcode == S_LSHL_B32 || opcode == S_LSHR_B32)
            shadow = unset_bits_of_result(opcode, scalar_bits(wave, &instruction->src[0]),
                                          scalar_bits(wave, &instruction->src[1]), (Bits){0});
    }
    set_scalar(unset, &instruction->dst[0], step->is_logic && step->logic.saves_exec ? 0 : shadow);
    if (opcode_is(opcode, ISA_WRITES_EXEC))
        set_scalar(unset, &instruction->src[1], shadow);
    if (opcode_is(opcode, ISA_WRITES_SCC))
        write_shadow(unset, REGISTER_SCC, 0, UINT32_MAX, shadow && !known_ones);

    /* A mask that goes into EXEC is reported now, and not again wherever a branch inside returns to it. */
    if (unset->shadows[REGISTER_EXEC][0] | unset->shadows[REGISTER_EXEC_HI][0])
        for (unsigned i = 0; i < step->read_count; i++)
            if (step->registers[i] != REGISTER_EXEC && step->registers[i] != REGISTER_EXEC_HI)
                write_shadow(unset, step->registers[i], 0, UINT32_MAX, 0);
}
