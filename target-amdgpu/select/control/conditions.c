/* Truth values, and choosing by them.
 *
 * A BOOL that has to be kept is a lane mask. A uniform one that steers a branch or a scalar choice is wanted
 * in SCC, which almost every scalar instruction overwrites, so its comparison is made again at that place. If
 * all its users do so, the mask is never made. */
#include "target-amdgpu/select/control/conditions.h"

#include "target-amdgpu/select/core/exec.h"
#include "target-amdgpu/select/core/sources.h"

/* How many comparisons joined by && and || are folded into one another. */
enum { MAX_CHAIN = 8 };

Condition select_condition(const Selector *selector, Ref ref)
{
    Condition condition = {ref, false, select_can_absorb(selector, ref)};

    while (selector->optimize && dag_op(selector->dag, condition.ref) == OP_NOT) {
        condition.ref = dag_node(selector->dag, condition.ref)->arg[0];
        condition.inverted = !condition.inverted;
        condition.absorbed &= select_can_absorb(selector, condition.ref);
    }
    return condition;
}

bool select_is_clean(const Selector *selector, Ref ref)
{
    return selector->selected[ref].clean_epoch == selector->lanes.epoch ||
           select_all_lanes_active(selector) || select_is_constant(select_value(selector, ref), 0);
}

static bool is_scalar_compare(const Selector *selector, Ref ref)
{
    return select_rule(selector, ref)->home == HOME_SCC;
}

/* A value that, as the first operand of an integer comparison, forces it to give `outcome`; absent if no such
 * value is known. */
static MirOperand forcing_operand(const Selector *selector, Ref ref, bool outcome)
{
    const Node *node = dag_node(selector->dag, ref);

    if (!is_scalar_compare(selector, ref) || op_is(node->op, IS_FLOAT_READ) ||
        select_size(selector, node->arg[0]) != 1)
        return (MirOperand){0};

    MirOperand b = select_value(selector, node->arg[1]);
    bool holds_if_equal = node->op == OP_IEQ || node->op == OP_ULE || node->op == OP_SLE;
    if (outcome == holds_if_equal)
        return b;
    if ((node->op == OP_IEQ || node->op == OP_INE) && b.kind == MIR_CONSTANT)
        return select_word_constant(b.constant == 0);
    return (MirOperand){0};
}

static bool put_in_scc(Selector *selector, Condition condition, unsigned chain);

/* p && x < y  is  (p ? x : y) < y,  which needs no mask for either side. */
static bool chain_comparisons(Selector *selector, Ref ref, unsigned chain, bool *sense)
{
    const Node *node = dag_node(selector->dag, ref);
    bool deciding = node->op == OP_OR;

    for (unsigned side = 2; side-- > 0;) {
        Condition last = select_condition(selector, node->arg[side]);
        MirOperand forced =
            last.absorbed ? forcing_operand(selector, last.ref, deciding != last.inverted) : (MirOperand){0};

        if (forced.kind == MIR_ABSENT)
            continue;
        MirOperand x = select_value(selector, dag_node(selector->dag, last.ref)->arg[0]);
        bool decided =
            put_in_scc(selector, select_condition(selector, node->arg[!side]), chain + 1) == deciding;

        x = ALU(selector, S_CSELECT_B32, decided ? forced : x, decided ? x : forced);
        *sense = select_scalar_compare(selector, last.ref, x) != last.inverted;
        return true;
    }
    return false;
}

static bool put_in_scc(Selector *selector, Condition condition, unsigned chain)
{
    Ref ref = condition.ref;
    const Node *node = dag_node(selector->dag, ref);
    MirOperand mask = select_value(selector, ref);
    bool sense = true;

    if (selector->scc.truth == ref)
        return selector->scc.sense != condition.inverted;
    if (is_scalar_compare(selector, ref)) {
        sense = select_scalar_compare(selector, ref, select_value(selector, node->arg[0]));
    } else if (!((node->op == OP_AND || node->op == OP_OR) && condition.absorbed && chain < MAX_CHAIN &&
                 chain_comparisons(selector, ref, chain, &sense))) {
        if (!select_scc_tests(selector, mask) ||
            !(selector->selected[ref].solid || select_is_clean(selector, ref)))
            ALU_INSTRUCTION(selector, MASK_OPCODE(selector, S_AND), mask, select_exec(selector));
    }
    selector->scc.truth = ref;
    selector->scc.sense = sense;
    return sense != condition.inverted;
}

bool select_to_scc(Selector *selector, Condition condition)
{
    return put_in_scc(selector, condition, 0);
}

static MirOperand choose_in_sgprs(Selector *selector, Condition condition, MirOperand if_true,
                                  MirOperand if_false)
{
    MirOperand pieces[MAX_TUPLE];
    unsigned count = 0;
    bool sense = select_to_scc(selector, condition);

    for (unsigned first = 0; first < if_true.size; first += 2) {
        unsigned size = MIN(2U, if_true.size - first);

        pieces[count++] = ALU(selector, size == 1 ? S_CSELECT_B32 : S_CSELECT_B64,
                              select_slice(sense ? if_true : if_false, first, size),
                              select_slice(sense ? if_false : if_true, first, size));
    }
    return count == 1 ? pieces[0] : select_copy(selector, BANK_SCALAR, count, pieces);
}

static MirOperand solid_mask(Selector *selector, Condition condition)
{
    return choose_in_sgprs(selector, condition, select_mask_constant(selector, true),
                           select_mask_constant(selector, false));
}

LaneMask select_to_mask(Selector *selector, Condition condition)
{
    if (condition.inverted && condition.absorbed && select_is_vector_compare(selector, condition.ref))
        return (LaneMask){select_vector_compare(selector, condition), false, true};
    return (LaneMask){select_value(selector, condition.ref), condition.inverted,
                      select_is_clean(selector, condition.ref)};
}

MirOperand select_clean_mask(Selector *selector, LaneMask mask)
{
    if (mask.inverted)
        return ALU(selector, MASK_OPCODE(selector, S_AND_NOT1), select_active_lanes(selector), mask.bits);
    if (select_same(mask.bits, select_mask_constant(selector, true)))
        return select_save_exec(selector);
    return mask.clean ? mask.bits
                      : ALU(selector, MASK_OPCODE(selector, S_AND), select_active_lanes(selector), mask.bits);
}

static MirOperand combine_masks(Selector *selector, Op op, LaneMask a, LaneMask b)
{
    /* By the number of inverted operands. */
    const Opcode opcodes[][3] = {
        {MASK_OPCODE(selector, S_AND), MASK_OPCODE(selector, S_AND_NOT1), MASK_OPCODE(selector, S_NOR)},
        {MASK_OPCODE(selector, S_OR), MASK_OPCODE(selector, S_OR_NOT1), MASK_OPCODE(selector, S_NAND)},
        {MASK_OPCODE(selector, S_XOR), MASK_OPCODE(selector, S_XNOR), MASK_OPCODE(selector, S_XOR)},
    };
    Opcode opcode = opcodes[op == OP_AND ? 0 : op == OP_OR ? 1 : 2][a.inverted + b.inverted];

    return ALU(selector, opcode, a.inverted ? b.bits : a.bits, a.inverted ? a.bits : b.bits);
}

static bool is_clean_as_it_is(LaneMask mask)
{
    return mask.clean && !mask.inverted;
}

static MirOperand record(Selector *selector, Ref ref, MirOperand mask, bool clean, bool solid)
{
    selector->selected[ref].clean_epoch = clean ? selector->lanes.epoch : 0;
    selector->selected[ref].solid = solid;
    return mask;
}

static MirOperand logic(Selector *selector, Ref ref)
{
    const Node *node = dag_node(selector->dag, ref);
    Condition a = select_condition(selector, node->arg[0]), b = select_condition(selector, node->arg[1]);
    bool solid = selector->selected[a.ref].solid && selector->selected[b.ref].solid;

    /* With one side in SCC, s_cselect does the work of the logic too. */
    for (unsigned side = 2; node->op != OP_XOR && side-- > 0;) {
        Condition uniform = side ? b : a;

        if (!uniform.absorbed || !is_scalar_compare(selector, uniform.ref))
            continue;
        Ref other = node->arg[!side];
        bool conjunction = node->op == OP_AND;
        MirOperand mask =
            choose_in_sgprs(selector, conjunction ? uniform : select_negation(uniform),
                            select_value(selector, other), select_mask_constant(selector, !conjunction));
        return record(selector, ref, mask, conjunction && select_is_clean(selector, other), solid);
    }

    LaneMask left = select_to_mask(selector, a);
    LaneMask right = select_to_mask(selector, b);
    bool clean = node->op == OP_AND ? is_clean_as_it_is(left) || is_clean_as_it_is(right)
                                    : is_clean_as_it_is(left) && is_clean_as_it_is(right);
    return record(selector, ref, combine_masks(selector, node->op, left, right), clean, solid);
}

static MirOperand negation(Selector *selector, Ref ref)
{
    Condition condition = select_negation(select_condition(selector, dag_node(selector->dag, ref)->arg[0]));

    if (is_scalar_compare(selector, condition.ref))
        return record(selector, ref, solid_mask(selector, condition), false, true);

    LaneMask mask = select_to_mask(selector, condition);
    bool solid = selector->selected[condition.ref].solid;
    if (mask.inverted && solid)
        return record(selector, ref, ALU(selector, MASK_OPCODE(selector, S_NOT), mask.bits), false, true);
    return record(selector, ref, mask.inverted ? select_clean_mask(selector, mask) : mask.bits,
                  mask.inverted || mask.clean, solid);
}

static MirOperand choose_mask(Selector *selector, Ref ref)
{
    const Node *node = dag_node(selector->dag, ref);
    Condition condition = select_condition(selector, node->arg[0]);
    LaneMask if_true = {.bits = select_value(selector, node->arg[1])},
             if_false = {.bits = select_value(selector, node->arg[2])};
    bool clean = select_is_clean(selector, node->arg[1]) && select_is_clean(selector, node->arg[2]);

    if (!is_divergent(&selector->divergence, condition.ref))
        return record(selector, ref, choose_in_sgprs(selector, condition, if_true.bits, if_false.bits), clean,
                      selector->selected[node->arg[1]].solid && selector->selected[node->arg[2]].solid);

    LaneMask lanes = select_to_mask(selector, condition);
    if_true.bits = combine_masks(selector, OP_AND, if_true, lanes);
    lanes.inverted = !lanes.inverted;
    if_false.bits = combine_masks(selector, OP_AND, if_false, lanes);
    return record(selector, ref, combine_masks(selector, OP_OR, if_true, if_false), clean, false);
}

static MirOperand inverse_ballot(Selector *selector, Ref ref)
{
    Ref bits = dag_node(selector->dag, ref)->arg[0];

    if (!is_divergent(&selector->divergence, bits))
        return select_to_scalar(selector, select_value(selector, bits));

    MirOperand lane = select_lane_id(selector);
    MirOperand shifted = ALU(selector, selector->mask_size == 1 ? V_LSHRREV_B32 : V_LSHRREV_B64, lane,
                             select_value(selector, bits));
    MirOperand bit = ALU(selector, V_AND_B32, select_word_constant(1), mir_slice(shifted, 0, 1));
    return record(selector, ref, ALU(selector, V_CMP_NE_U32, select_word_constant(0), bit), true, false);
}

/* a + b < a  is the carry of that addition, so one instruction can give both. Later users of the sum take it
 * from this one, which leaves the first without a user. */
static MirOperand carry_of_sum(Selector *selector, Ref ref)
{
    const Node *test = dag_node(selector->dag, ref), *sum = dag_node(selector->dag, test->arg[0]);
    Selected *selected = &selector->selected[test->arg[0]];

    if (!selector->optimize || test->op != OP_ULT || sum->op != OP_IADD || sum->type != VALUE_B32 ||
        (sum->arg[0] != test->arg[1] && sum->arg[1] != test->arg[1]) ||
        select_is_scalar(selector, test->arg[0]) || selected->block != selector->builder.block)
        return (MirOperand){0};

    MirInstruction *addition = ALU_INSTRUCTION(selector, V_ADD_CO_U32, select_value(selector, sum->arg[0]),
                                               select_value(selector, sum->arg[1]));

    selected->value = mir_results(addition)[0];
    selected->definition = NULL;
    return record(selector, ref, mir_results(addition)[1], true, false);
}

MirOperand select_truth(Selector *selector, Ref ref)
{
    Condition itself = {.ref = ref};

    switch (dag_op(selector->dag, ref)) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: return logic(selector, ref);
    case OP_NOT: return negation(selector, ref);
    case OP_SELECT: return choose_mask(selector, ref);
    case OP_INVERSE_BALLOT: return inverse_ballot(selector, ref);
    default: break;
    }
    if (is_scalar_compare(selector, ref))
        return record(selector, ref, solid_mask(selector, itself), false, true);

    MirOperand mask = select_known_lanes(selector, ref);

    if (mask.kind == MIR_ABSENT)
        mask = carry_of_sum(selector, ref);
    return mask.kind != MIR_ABSENT
               ? mask
               : record(selector, ref, select_vector_compare(selector, itself), true, false);
}

static MirOperand chosen_word(const Selector *selector, Ref ref, unsigned index)
{
    return dag_type(selector->dag, ref) == VALUE_B32 ? select_source(selector, ref, V_CNDMASK_B32, 0)
                                                     : select_word(selector, ref, index);
}

static MirOperand choose_in_vgprs(Selector *selector, Condition condition, Ref if_true, Ref if_false)
{
    unsigned size = select_size(selector, if_true);
    MirOperand words[MAX_TUPLE];

    /* The short encoding, which alone can be paired, wants a VGPR for "true". */
    bool swapped = condition.absorbed && !select_in_vgpr(select_value(selector, if_true)) &&
                   select_in_vgpr(select_value(selector, if_false));
    LaneMask mask = select_to_mask(selector, swapped ? select_negation(condition) : condition);

    swapped ^= mask.inverted;
    for (unsigned i = 0; i < size; i++) {
        MirOperand clear = chosen_word(selector, swapped ? if_true : if_false, i);
        MirOperand set = chosen_word(selector, swapped ? if_false : if_true, i);

        words[i] = select_same(clear, set) && !clear.modifiers && !set.modifiers
                       ? set
                       : ALU(selector, V_CNDMASK_B32, clear, set, mask.bits);
    }
    return size == 1 ? words[0] : select_copy(selector, BANK_VECTOR, size, words);
}

/* bit ? -x : x  adds that bit to the sign, which takes no comparison. */
static MirOperand negate_by_bit(Selector *selector, Condition condition, const Node *choice)
{
    const Dag *dag = selector->dag;
    const Node *test = dag_node(dag, condition.ref);
    WordBit bit;

    if (choice->type != VALUE_B32 || !condition.absorbed || (test->op != OP_INE && test->op != OP_IEQ) ||
        !dag_is_constant(dag, test->arg[1], 0) || !select_match_bit(selector, test->arg[0], &bit))
        return (MirOperand){0};

    bool set_is_true = (test->op == OP_INE) != condition.inverted;
    Ref if_set = choice->arg[set_is_true ? 1 : 2], if_clear = choice->arg[set_is_true ? 2 : 1];
    bool opposite =
        (dag_op(dag, if_set) == OP_FNEG && dag_node(dag, if_set)->arg[0] == if_clear) ||
        (dag_op(dag, if_set) == OP_CONSTANT &&
         dag_is_constant(dag, if_clear, node_constant(dag_node(dag, if_set)) ^ UINT32_C(1) << 31));
    if (!opposite)
        return (MirOperand){0};
    /* A mask serves as well as a shift, and can be paired with another instruction. */
    unsigned position = bit.position.kind == MIR_CONSTANT ? bit.position.constant % 32 : 0;
    if (position)
        bit.word = ALU(selector, V_AND_B32, select_word_constant(UINT32_C(1) << position), bit.word);
    else if (bit.position.kind != MIR_CONSTANT)
        bit.word = ALU(selector, V_LSHRREV_B32, bit.position, bit.word);
    return ALU(selector, V_LSHL_ADD_U32, bit.word, select_word_constant(31 - position),
               select_value(selector, if_clear));
}

/* x != 0 ? 1 : 0  is the lesser of x and 1, which takes no comparison. */
static MirOperand flag_of_word(Selector *selector, Condition condition, const Node *choice)
{
    const Dag *dag = selector->dag;
    const Node *test = dag_node(dag, condition.ref);
    bool one_if_true = (test->op == OP_INE) != condition.inverted;

    if (choice->type != VALUE_B32 || !condition.absorbed || (test->op != OP_INE && test->op != OP_IEQ) ||
        dag_type(dag, test->arg[0]) != VALUE_B32 || !dag_is_constant(dag, test->arg[1], 0) ||
        !dag_is_constant(dag, choice->arg[1], one_if_true) ||
        !dag_is_constant(dag, choice->arg[2], !one_if_true))
        return (MirOperand){0};
    return ALU(selector, V_MIN_U32, select_word_constant(1), select_value(selector, test->arg[0]));
}

MirOperand select_choice(Selector *selector, Ref ref)
{
    const Node *node = dag_node(selector->dag, ref);
    Condition condition = select_condition(selector, node->arg[0]);

    if (select_is_scalar(selector, ref))
        return choose_in_sgprs(selector, condition, select_value(selector, node->arg[1]),
                               select_value(selector, node->arg[2]));

    MirOperand result = negate_by_bit(selector, condition, node);

    if (result.kind == MIR_ABSENT)
        result = flag_of_word(selector, condition, node);
    return result.kind != MIR_ABSENT ? result
                                     : choose_in_vgprs(selector, condition, node->arg[1], node->arg[2]);
}
