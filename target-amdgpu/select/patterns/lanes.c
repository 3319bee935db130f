/* Operations across the lanes of a wave: ballots, broadcasts, shuffles and swizzles.
 *
 * A swizzle takes the cheapest means that reaches its lanes: DPP within a row of 16, which the user can often
 * do for free, then v_permlane between rows, then the LDS crossbar. */
#include "target-amdgpu/select/patterns/lanes.h"

#include "target-amdgpu/isa/hazards.h"
#include "target-amdgpu/select/control/conditions.h"
#include "target-amdgpu/select/core/exec.h"

enum { ROW_LANES = 16, HALF_WAVE = 32, LANE_ADDRESS_SHIFT = 2 };

/* Where ds_bpermute_b32 stays within each half of a wave64, both halves are tried. Exchanging the halves
 * moves data through lanes that may be inactive. */
static MirOperand shuffle_between_halves(Selector *selector, MirOperand value, MirOperand lane,
                                         MirOperand address)
{
    MirOperand near = mir_new_value(selector->builder.function, BANK_VECTOR, 1);
    MirOperand distance = ALU(selector, V_XOR_B32, lane, select_lane_id(selector));
    MirOperand crossing = ALU(selector, V_AND_B32, select_word_constant(HALF_WAVE), distance);
    MirOperand crosses = ALU(selector, V_CMP_NE_U32, select_word_constant(0), crossing);

    select_emit(selector, DS_BPERMUTE_B32, 1, MIR_OPERANDS(near, address, value));
    MirOperand both = select_copy(selector, BANK_VECTOR, 2, (MirOperand[]){value, address});
    MirOperand active = select_widen_exec(selector, both);
    MirOperand exchanged = ALU(selector, V_PERMLANE64_B32, mir_slice(both, 0, 1));
    MirOperand far = mir_new_value(selector->builder.function, BANK_WHOLE_WAVE, 1);

    select_emit(selector, DS_BPERMUTE_B32, 1, MIR_OPERANDS(far, mir_slice(both, 1, 1), exchanged));
    select_narrow_exec(selector, active);
    return ALU(selector, V_CNDMASK_B32, near, far, crosses);
}

static MirOperand shuffle(Selector *selector, MirOperand value, MirOperand lane, MirOperand address)
{
    if (selector->mask_size > 1 && !target_has(selector->target, FEATURE_WAVE_WIDE_PERMUTE))
        return shuffle_between_halves(selector, value, lane, address);

    MirOperand result = mir_new_value(selector->builder.function, BANK_VECTOR, 1);
    select_emit(selector, DS_BPERMUTE_B32, 1, MIR_OPERANDS(result, address, value));
    return result;
}

static MirOperand lane_address(Selector *selector, MirOperand lane)
{
    return ALU(selector, V_LSHLREV_B32, select_word_constant(LANE_ADDRESS_SHIFT), lane);
}

static MirOperand shuffle_node(Selector *selector, Ref ref)
{
    Ref lane = dag_node(selector->dag, ref)->arg[1];
    const Node *sum = select_match(selector, lane, OP_IADD);
    MirOperand value = select_fetch(selector, ref, 0);
    MirOperand address =
        sum ? ALU(selector, V_ADD_LSHL_U32, select_value(selector, sum->arg[0]),
                  select_value(selector, sum->arg[1]), select_word_constant(LANE_ADDRESS_SHIFT))
            : lane_address(selector, select_value(selector, lane));

    return shuffle(selector, value, select_value(selector, lane), address);
}

/* The sources of `count` lanes from `first`, in fields of `width` bits. */
static uint32_t lane_selects(uint32_t swizzle, unsigned first, unsigned count, unsigned width)
{
    uint32_t selects = 0;

    for (unsigned i = 0; i < count; i++)
        selects |= (swizzle_source(swizzle, first + i) & (uint32_t)low_mask(width)) << width * i;
    return selects;
}

/* Whether each lane reads from within its own aligned group of `lanes` lanes. */
static bool stays_within(unsigned keep, unsigned flip, unsigned lanes)
{
    return (keep | (lanes - 1)) == 2 * HALF_WAVE - 1 && flip < lanes;
}

MirOperand select_move_with_dpp(Selector *selector, MirOperand value, Dpp dpp)
{
    MirInstruction *move = ALU_INSTRUCTION(selector, V_MOV_B32, value);

    move->dpp = dpp;
    return *mir_results(move);
}

MirOperand select_swizzle(Selector *selector, MirOperand value, unsigned keep, unsigned flip)
{
    enum { DS_SWIZZLE_XOR_SHIFT = 10 };

    if (selector->mask_size == 1) {
        keep |= HALF_WAVE;
        flip &= HALF_WAVE - 1;
    }
    uint32_t swizzle = dag_swizzle(keep, flip);
    if (stays_within(keep, flip, 4))
        return select_move_with_dpp(selector, value, select_dpp(lane_selects(swizzle, 0, 4, 2)));
    if (stays_within(keep, flip, ROW_LANES) && keep % ROW_LANES == ROW_LANES - 1)
        return select_move_with_dpp(selector, value, select_dpp(DPP_ROW_XMASK + flip));
    if (stays_within(keep, flip, ROW_LANES) && keep % ROW_LANES == 0)
        return select_move_with_dpp(selector, value, select_dpp(DPP_ROW_SHARE + flip));
    if (stays_within(keep, flip, 8))
        return select_move_with_dpp(selector, value,
                                    (Dpp){.kind = DPP_8, .control = lane_selects(swizzle, 0, 8, 3)});
    if (stays_within(keep, flip & ~ROW_LANES, ROW_LANES))
        return ALU(selector, flip & ROW_LANES ? V_PERMLANEX16_B32 : V_PERMLANE16_B32, value,
                   select_word_constant(lane_selects(swizzle, 0, 8, 4)),
                   select_word_constant(lane_selects(swizzle, 8, 8, 4)), mir_undefined(1));
    if (stays_within(keep, flip, HALF_WAVE)) {
        MirOperand result = mir_new_value(selector->builder.function, selector->vector_bank, 1);

        select_emit(selector, DS_SWIZZLE_B32, 1, MIR_OPERANDS(result, value))->memory.offset =
            (int32_t)(keep % HALF_WAVE | flip << DS_SWIZZLE_XOR_SHIFT);
        return result;
    }
    if (stays_within(keep, flip ^ HALF_WAVE, 1))
        return ALU(selector, V_PERMLANE64_B32, value);

    MirOperand lane = ALU(selector, V_AND_B32, select_word_constant(keep), select_lane_id(selector));
    lane = ALU(selector, V_XOR_B32, select_word_constant(flip), lane);
    return shuffle(selector, value, lane, lane_address(selector, lane));
}

/* DPP applies to src0, and leaves no room for a literal or an SGPR in src1. */
static bool absorb_move(MirInstruction *user, const MirInstruction *move)
{
    MirOperand *sources = mir_sources(user), moved = *mir_results(move);
    Opcode opcode = user->opcode;
    unsigned side = user->source_count > 1 && select_same(sources[1], moved);

    if (side)
        opcode = opcode_swapped(opcode);
    if (opcode == NO_OPCODE || !opcode_takes_dpp(opcode) || hazard_dpp_permutes_src1(opcode) ||
        !select_same(sources[side], moved))
        return false;
    for (unsigned i = 0; i < user->source_count; i++)
        if (!select_in_vgpr(sources[i]) || sources[i].size != 1 || (sources[i].modifiers & MODIFIER_HIGH))
            return false;

    MirOperand first = *mir_sources(move);
    first.modifiers = sources[side].modifiers;
    sources[side] = sources[0];
    sources[0] = first;
    user->opcode = (uint16_t)opcode;
    user->dpp = move->dpp;
    return true;
}

void select_fold_swizzle(Selector *selector, Ref ref)
{
    MirInstruction *user = selector->selected[ref].definition;
    Refs operands = dag_operands(selector->dag, ref);

    if (!opcode_is_valu(user->opcode) || user->dpp.kind != DPP_NONE ||
        dag_type(selector->dag, ref) == VALUE_BOOL)
        return;
    for (uint32_t i = 0; i < operands.count; i++) {
        /* A 16-bit value crosses lanes as the low half of a word. */
        const Node *half = select_match(selector, operands.items[i], OP_EXTRACT);
        Ref word = half && half->immediate == 0 ? half->arg[0] : operands.items[i];
        const Selected *operand = &selector->selected[word];

        /* In another block other lanes may be active, and their registers be put to other use. */
        if (select_match(selector, word, OP_SWIZZLE) && operand->block == selector->builder.block &&
            operand->definition && operand->definition->opcode == V_MOV_B32 &&
            absorb_move(user, operand->definition))
            return;
    }
}

static MirOperand read_lane(Selector *selector, Ref ref)
{
    MirOperand value = select_value(selector, dag_node(selector->dag, ref)->arg[0]);

    if (!select_in_vgpr(value))
        return value;
    if (dag_op(selector->dag, ref) == OP_READ_FIRST_LANE)
        return ALU(selector, V_READFIRSTLANE_B32, value);

    MirOperand lane = select_fetch(selector, ref, 1);
    if (lane.kind == MIR_CONSTANT)
        lane.constant %= selector->builder.function->wave_size;
    return ALU(selector, V_READLANE_B32, value, lane);
}

MirOperand select_lane_move(Selector *selector, Ref ref)
{
    const Node *node = dag_node(selector->dag, ref);

    switch (node->op) {
    case OP_BALLOT:
        return select_clean_mask(selector,
                                 select_to_mask(selector, select_condition(selector, node->arg[0])));
    case OP_LANES_BELOW: return select_count_lanes_below(selector, select_value(selector, node->arg[0]));
    case OP_READ_FIRST_LANE:
    case OP_READ_LANE: return read_lane(selector, ref);
    case OP_SHUFFLE: return shuffle_node(selector, ref);
    case OP_SWIZZLE:
        return select_swizzle(selector, select_fetch(selector, ref, 0), node->immediate & UINT8_MAX,
                              swizzle_source(node->immediate, 0));
    default: select_refuse(selector, ref);
    }
}
