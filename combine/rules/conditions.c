/* Rules for integer comparisons, logic on truth values, and SELECT. All are exact. */
#include "combine/rules/combiner.h"

/* op(c ? k1 : k2, constants)  ->  c ? op(k1) : op(k2), for any operation that the constructor can fold. */
static Ref operation_on_choice(Combiner *combiner, const Node *node)
{
    Dag *dag = combiner->dag;

    if (dag_op(dag, node->arg[0]) != OP_SELECT)
        return NO_MATCH;

    Node choice = node_at(combiner, node->arg[0]), arms[2] = {*node, *node};

    if (!is_single_use(combiner, node->arg[0]) || value_bits(node->type) > 32 ||
        dag_op(dag, choice.arg[1]) != OP_CONSTANT || dag_op(dag, choice.arg[2]) != OP_CONSTANT)
        return NO_MATCH;
    for (unsigned index = 1; index < op_table[node->op].operands; index++)
        if (dag_op(dag, node->arg[index]) != OP_CONSTANT)
            return NO_MATCH;
    arms[0].arg[0] = choice.arg[1];
    arms[1].arg[0] = choice.arg[2];

    Ref chosen = dag_fold(dag, &arms[0]), other = dag_fold(dag, &arms[1]);

    if (!chosen || !other)
        return NO_MATCH;

    /* The rules may build the condition anew, and it must keep its own float mode. */
    uint32_t float_flags = dag->float_flags;

    dag->float_flags = 0;

    Ref value = combine_ternary(combiner, OP_SELECT, choice.arg[0], chosen, other);

    dag->float_flags = float_flags;
    return value;
}

/* !(a < b)  ->  b <= a, and so on. Because of NaNs, the orderings of floats have no opposites. */
static Ref invert_comparison(Combiner *combiner, const Node *node)
{
    Node test = node_at(combiner, node->arg[0]);

    if (!op_table[test.op].opposite || !is_single_use(combiner, node->arg[0]))
        return NO_MATCH;
    return combine_emit(
        combiner,
        (Node){.op = op_table[test.op].opposite, .flags = test.flags, .arg = {test.arg[1], test.arg[0]}});
}

/* !a & !b  ->  !(a | b)        a & !a  ->  false        a ^ true  ->  !a */
static Ref simplify_logic(Combiner *combiner, const Node *node)
{
    Node a = node_at(combiner, node->arg[0]), b = node_at(combiner, node->arg[1]);

    if (node->type != VALUE_BOOL)
        return NO_MATCH;
    if (node->op == OP_XOR)
        return b.op == OP_CONSTANT ? combine_unary(combiner, OP_NOT, node->arg[0]) : NO_MATCH;
    if (b.op == OP_NOT && b.arg[0] == node->arg[0])
        return dag_truth(combiner->dag, node->op == OP_OR);
    if (a.op != OP_NOT || b.op != OP_NOT)
        return NO_MATCH;
    return dag_unary(combiner->dag, OP_NOT,
                     combine_binary(combiner, node->op == OP_AND ? OP_OR : OP_AND, a.arg[0], b.arg[0]));
}

/* x < -c || c < x  ->  c < |x|        -c < x && x < c  ->  |x| < c.  A NaN fails them all. */
static Ref compare_magnitude(Combiner *combiner, const Node *node)
{
    Dag *dag = combiner->dag;
    unsigned side = node->op == OP_AND; /* where the positive bound stands in its comparison */

    for (unsigned first = 0; first < 2; first++) {
        Node upper = node_at(combiner, node->arg[first]), lower = node_at(combiner, node->arg[!first]);
        uint64_t bound = 0;

        if (op_kind(upper.op) != KIND_FLOAT || !op_is(upper.op, IS_ORDERING) || lower.op != upper.op ||
            lower.flags != upper.flags || lower.arg[side] != upper.arg[!side] ||
            !match_constant(dag, upper.arg[side], &bound) ||
            !dag_is_constant(dag, lower.arg[!side], bound ^ UINT64_C(1) << (dag_bits(dag, upper.arg[0]) - 1)))
            continue;
        upper.arg[!side] = combine_unary(combiner, OP_FABS, upper.arg[!side]);
        return dag_emit(dag, upper);
    }
    return NO_MATCH;
}

static Ref compare_ranges(Combiner *combiner, const Node *node)
{
    if (dag_type(combiner->dag, node->arg[0]) != VALUE_B32)
        return NO_MATCH;

    KnownBits a = known_of(combiner, node->arg[0]), b = known_of(combiner, node->arg[1]);

    if (node->op == OP_IEQ || node->op == OP_INE) {
        bool differ = (a.ones & b.zeros) || (a.zeros & b.ones) || a.maximum < b.ones || b.maximum < a.ones;

        return differ ? dag_truth(combiner->dag, node->op == OP_INE) : NO_MATCH;
    }
    if (op_is(node->op, IS_SIGNED) && !(known_non_negative(a) && known_non_negative(b)))
        return NO_MATCH;

    uint64_t allowed = node->op == OP_ULE || node->op == OP_SLE;

    if (a.maximum < b.ones + allowed)
        return dag_truth(combiner->dag, true);
    return a.ones >= b.maximum + allowed ? dag_truth(combiner->dag, false) : NO_MATCH;
}

/* x + c == d  ->  x == d - c        x - y == 0  ->  x == y        (x ^ y) == 0  ->  x == y */
static Ref solve_equation(Combiner *combiner, const Node *node)
{
    Node left = node_at(combiner, node->arg[0]);
    uint64_t constant = 0, added = 0;

    if (!match_constant(combiner->dag, node->arg[1], &constant))
        return NO_MATCH;
    if (left.op == OP_IADD && match_constant(combiner->dag, left.arg[1], &added))
        return combine_with_constant(combiner, (Op)node->op, left.arg[0], constant - added);
    if (constant == 0 && (left.op == OP_ISUB || left.op == OP_XOR) && is_single_use(combiner, node->arg[0]))
        return combine_binary(combiner, (Op)node->op, left.arg[0], left.arg[1]);
    return NO_MATCH;
}

/* x + c < d  ->  x < d - c, if the sum cannot wrap. */
static Ref compare_offset(Combiner *combiner, const Node *node)
{
    unsigned side = dag_op(combiner->dag, node->arg[0]) == OP_CONSTANT;
    Node moved = *node;
    uint64_t bound = 0, added = 0;

    if (dag_type(combiner->dag, node->arg[0]) != VALUE_B32 ||
        !match_constant(combiner->dag, node->arg[!side], &bound) ||
        !match_with_constant(combiner, node->arg[side], OP_IADD, &moved.arg[side], &added))
        return NO_MATCH;
    if (known_of(combiner, moved.arg[side]).maximum + added > INT32_MAX || bound > INT32_MAX)
        return NO_MATCH;
    if (added > bound)
        return dag_truth(combiner->dag, side);
    moved.arg[!side] = dag_word(combiner->dag, (uint32_t)(bound - added));
    return combine_emit(combiner, moved);
}

/* (c ? k1 : k2) == k is c, !c or constant, whoever else uses the choice. */
static Ref compare_choice(Combiner *combiner, const Node *node)
{
    Dag *dag = combiner->dag;
    Node choice = node_at(combiner, node->arg[0]);

    if (choice.op != OP_SELECT || dag_op(dag, node->arg[1]) != OP_CONSTANT ||
        dag_op(dag, choice.arg[1]) != OP_CONSTANT || dag_op(dag, choice.arg[2]) != OP_CONSTANT)
        return NO_MATCH;

    Ref chosen = dag_binary(dag, (Op)node->op, choice.arg[1], node->arg[1]);

    return combine_ternary(combiner, OP_SELECT, choice.arg[0], chosen,
                           dag_binary(dag, (Op)node->op, choice.arg[2], node->arg[1]));
}

/* !c ? a : b  ->  c ? b : a        c ? (c ? a : b) : d  ->  c ? a : d */
static Ref simplify_choice(Combiner *combiner, const Node *node)
{
    Node condition = node_at(combiner, node->arg[0]), simpler = *node;

    if (condition.op == OP_NOT)
        return combine_ternary(combiner, OP_SELECT, condition.arg[0], node->arg[2], node->arg[1]);
    for (unsigned arm = 1; arm <= 2; arm++) {
        Node inner = node_at(combiner, node->arg[arm]);

        if (inner.op == OP_SELECT && inner.arg[0] == node->arg[0]) {
            simpler.arg[arm] = inner.arg[arm];
            return combine_emit(combiner, simpler);
        }
    }
    return NO_MATCH;
}

/* c ? a : false  ->  c & a, and the three like it. */
static Ref choose_truth(Combiner *combiner, const Node *node)
{
    Ref condition = node->arg[0];
    uint64_t truth = 0;

    if (node->type != VALUE_BOOL)
        return NO_MATCH;
    for (unsigned arm = 1; arm <= 2; arm++) {
        if (node->arg[arm] == condition)
            truth = arm == 1;
        else if (!match_constant(combiner->dag, node->arg[arm], &truth))
            continue;

        Ref guard = truth == (arm == 1) ? condition : combine_unary(combiner, OP_NOT, condition);

        return combine_binary(combiner, truth ? OP_OR : OP_AND, guard, node->arg[3 - arm]);
    }
    return NO_MATCH;
}

/* a < b ? a : b  ->  min(a, b) */
static Ref choose_extreme(Combiner *combiner, const Node *node)
{
    static const Op extremes[2][2] = {{OP_UMIN, OP_UMAX}, {OP_SMIN, OP_SMAX}};
    Node test = node_at(combiner, node->arg[0]);
    bool picks_lesser = node->arg[1] == test.arg[0] && node->arg[2] == test.arg[1];
    bool picks_greater = node->arg[1] == test.arg[1] && node->arg[2] == test.arg[0];

    if (node->type != VALUE_B32 || op_kind(test.op) != KIND_INTEGER || !op_is(test.op, IS_ORDERING) ||
        !(picks_lesser || picks_greater))
        return NO_MATCH;
    return combine_binary(combiner, extremes[op_is(test.op, IS_SIGNED)][picks_greater], test.arg[0],
                          test.arg[1]);
}

/* c ? (d ? a : b) : b  ->  c & d ? a : b. The AND is on the scalar unit, and often serves several choices. */
static Ref nested_choice(Combiner *combiner, const Node *node)
{
    Node inner = node_at(combiner, node->arg[1]);

    if (inner.op != OP_SELECT || inner.arg[2] != node->arg[2] || !is_single_use(combiner, node->arg[1]))
        return NO_MATCH;
    return combine_ternary(combiner, OP_SELECT, combine_binary(combiner, OP_AND, node->arg[0], inner.arg[0]),
                           inner.arg[1], inner.arg[2]);
}

static bool is_negation_of(const Combiner *combiner, Ref negated, Ref value)
{
    return dag_op(combiner->dag, negated) == OP_FNEG && node_at(combiner, negated).arg[0] == value;
}

/* c ? x op a : x op b  ->  x op (c ? a : b), if both results die. A choice between two constants is not made,
 * since they would need registers. Sums of floats are left to become FMAs, except for x + a and x - a. */
static Ref choose_operand(Combiner *combiner, const Node *node)
{
    Node first = node_at(combiner, node->arg[1]), second = node_at(combiner, node->arg[2]);

    if (first.op != second.op || first.flags != second.flags || op_table[first.op].operands != 2 ||
        (op_kind(first.op) != KIND_INTEGER && op_kind(first.op) != KIND_FLOAT) || node->type == VALUE_BOOL ||
        op_is(first.op, IS_DIVISION) || !is_single_use(combiner, node->arg[1]) ||
        !is_single_use(combiner, node->arg[2]))
        return NO_MATCH;
    for (unsigned pick = 0; pick < 4; pick++) {
        unsigned mine = pick & 1, theirs = pick >> 1;
        Ref a = first.arg[!mine], b = second.arg[!theirs];

        if (first.arg[mine] != second.arg[theirs] || (mine != theirs && !op_is(first.op, IS_COMMUTATIVE)) ||
            (dag_is_global(combiner->dag, a) && dag_is_global(combiner->dag, b)))
            continue;
        if (first.op == OP_FADD && !is_negation_of(combiner, a, b) && !is_negation_of(combiner, b, a))
            continue;
        first.arg[!mine] = combine_ternary(combiner, OP_SELECT, node->arg[0], a, b);
        return combine_emit(combiner, first);
    }
    return NO_MATCH;
}

/* The condition of a word that is 1 if it holds and else 0, and that dies here; or NO_REF. */
static Ref condition_of_flag(const Combiner *combiner, Ref ref)
{
    const Node *choice = dag_node(combiner->dag, ref);

    return choice->op == OP_SELECT && dag_is_constant(combiner->dag, choice->arg[1], 1) &&
                   dag_is_constant(combiner->dag, choice->arg[2], 0) && is_single_use(combiner, ref)
               ? choice->arg[0]
               : NO_REF;
}

/* uint(c) | uint(d)  ->  uint(c | d), and so for & and ^. The logic is then on the scalar unit. */
static Ref logic_of_flags(Combiner *combiner, const Node *node)
{
    Ref c = condition_of_flag(combiner, node->arg[0]), d = condition_of_flag(combiner, node->arg[1]);
    Node choice = node_at(combiner, node->arg[0]);

    if (!c || !d)
        return NO_MATCH;
    choice.arg[0] = combine_binary(combiner, (Op)node->op, c, d);
    return combine_emit(combiner, choice);
}

const Rule condition_rules[] = {
    RULE_ON_KINDS(operation_on_choice,
                  1 << KIND_INTEGER | 1 << KIND_WORD | 1 << KIND_MOVE | 1 << KIND_EXTEND | 1 << KIND_FLOAT),
    RULE(invert_comparison, OP_NOT),
    RULE(simplify_logic, OP_AND, OP_OR, OP_XOR),
    RULE(logic_of_flags, OP_AND, OP_OR, OP_XOR),
    RULE(compare_magnitude, OP_AND, OP_OR),
    RULE(compare_ranges, OP_IEQ, OP_INE, OP_ULT, OP_ULE, OP_SLT, OP_SLE),
    RULE(compare_choice, OP_IEQ, OP_INE, OP_ULT, OP_ULE, OP_SLT, OP_SLE),
    RULE(solve_equation, OP_IEQ, OP_INE),
    RULE(compare_offset, OP_ULT, OP_ULE, OP_SLT, OP_SLE),
    RULE(simplify_choice, OP_SELECT),
    RULE(choose_truth, OP_SELECT),
    RULE(choose_extreme, OP_SELECT),
    RULE(nested_choice, OP_SELECT),
    RULE(choose_operand, OP_SELECT),
    {0},
};
