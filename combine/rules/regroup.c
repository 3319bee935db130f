/* Rules that regroup sums and products, so that the operands which change least are combined first.
 *
 * That part then runs on the scalar unit or outside the loop, and is often shared: in `i * height * width`,
 * `height * width` is. Floats are left alone: a partial product can overflow where the whole does not. The
 * inner node is always of a lower rank than the one that it replaces, so the rules cannot cycle. */
#include "combine/rules/combiner.h"

/* A rank is twice the depth of the loop in which a value changes, plus one if it is divergent. */
static uint32_t join_ranks(uint32_t a, uint32_t b)
{
    return MAX(a, b) | ((a | b) & 1);
}

static uint32_t rank_of(Combiner *combiner, Ref ref)
{
    const Dag *dag = combiner->dag;

    for (Ref next = combiner->ranks.count; next <= ref; next++) {
        Refs operands = dag_operands(dag, next);
        uint32_t rank = op_is(dag_op(dag, next), IS_DIVERGENT);

        for (uint32_t index = 0; index < operands.count && !op_is(dag_op(dag, next), IS_CONTROL); index++)
            rank = join_ranks(rank, combiner->ranks.items[operands.items[index]]);
        VECTOR_PUSH(combiner->rewrite.scratch, &combiner->ranks, rank);
    }
    return combiner->ranks.items[ref];
}

void set_rank(Combiner *combiner, Ref value, uint32_t loop_depth, bool is_divergent)
{
    (void)rank_of(combiner, value);
    combiner->ranks.items[value] = 2 * loop_depth + is_divergent;
}

/* A term of a sum or a factor of a product. */
typedef struct Term {
    Ref value;
    bool is_subtracted;
} Term;

static Ref combine_terms(Combiner *combiner, Op op, Term first, Term second)
{
    if (first.is_subtracted == second.is_subtracted)
        return combine_binary(combiner, op, first.value, second.value);
    return combine_binary(combiner, OP_ISUB, first.is_subtracted ? second.value : first.value,
                          first.is_subtracted ? first.value : second.value);
}

/* Two vector additions are one instruction already, so a sum is regrouped only to leave a loop. Its constants
 * are left outermost, for addresses. */
static bool pays_to_regroup(Combiner *combiner, Op op, Ref x, Ref a, Ref b)
{
    uint32_t high = rank_of(combiner, x), low = join_ranks(rank_of(combiner, a), rank_of(combiner, b));

    if (op != OP_IADD)
        return low < high;
    return low / 2 < high / 2 && !dag_is_global(combiner->dag, a) && !dag_is_global(combiner->dag, b);
}

/* (x op a) op b  ->  x op (a op b), where x has the highest rank. */
static Ref regroup_by_rank(Combiner *combiner, const Node *node)
{
    Op op = node->op == OP_ISUB ? OP_IADD : (Op)node->op;

    for (unsigned side = 0; side < 2 && combiner->is_ranked; side++) {
        Node inner = node_at(combiner, node->arg[side]);

        if ((inner.op != op && !(op == OP_IADD && inner.op == OP_ISUB)) ||
            !is_single_use(combiner, node->arg[side]))
            continue;

        bool negates = node->op == OP_ISUB && side == 1;
        Term terms[2] = {{inner.arg[0], negates}, {inner.arg[1], negates != (inner.op == OP_ISUB)}};
        Term outer = {node->arg[!side], node->op == OP_ISUB && side == 0};
        unsigned top = rank_of(combiner, terms[1].value) > rank_of(combiner, terms[0].value);

        if (!pays_to_regroup(combiner, op, terms[top].value, terms[!top].value, outer.value))
            continue;

        Term rest = {combine_terms(combiner, op, terms[!top], outer),
                     terms[!top].is_subtracted && outer.is_subtracted};

        return combine_terms(combiner, op, terms[top], rest);
    }
    return NO_MATCH;
}

/* Matches `x << amount` on words, if it dies here. */
static bool match_dying_shift(const Combiner *combiner, Ref ref, Ref *x, uint64_t *amount)
{
    return dag_type(combiner->dag, ref) == VALUE_B32 &&
           match_with_constant(combiner, ref, OP_SHL, x, amount) && *amount < 32 &&
           is_single_use(combiner, ref);
}

/* (x << j) + (y << k)  ->  ((x << (j - k)) + y) << k, or NO_MATCH. */
static Ref nest_shifts(Combiner *combiner, Ref a, Ref b)
{
    Ref x = NO_REF, y = NO_REF;
    uint64_t j = 0, k = 0;

    if (!match_dying_shift(combiner, a, &x, &j) || !match_dying_shift(combiner, b, &y, &k) ||
        rank_of(combiner, x) != rank_of(combiner, y))
        return NO_MATCH;
    x = combine_with_constant(combiner, OP_SHL, x, j - MIN(j, k));
    y = combine_with_constant(combiner, OP_SHL, y, k - MIN(j, k));
    return combine_with_constant(combiner, OP_SHL, combine_binary(combiner, OP_IADD, x, y), MIN(j, k));
}

/* A sum of shifted terms takes Horner's form, also across one other term. Each shift then shares an
 * instruction with a sum, and the last one joins any that follows. */
static Ref sum_of_shifts(Combiner *combiner, const Node *node)
{
    if (!combiner->is_ranked)
        return NO_MATCH;

    Ref nested = nest_shifts(combiner, node->arg[0], node->arg[1]);

    for (unsigned side = 0; side < 2 && !nested; side++) {
        Node inner = node_at(combiner, node->arg[side]);

        if (inner.op != OP_IADD || !is_single_use(combiner, node->arg[side]))
            continue;
        for (unsigned term = 0; term < 2; term++)
            if ((nested = nest_shifts(combiner, inner.arg[term], node->arg[!side])))
                return combine_binary(combiner, OP_IADD, nested, inner.arg[!term]);
    }
    return nested;
}

static Ref add_row_offset(Combiner *combiner, Ref shared, Ref offset)
{
    Ref sum = dag_binary(combiner->dag, OP_IADD, shared, offset);

    if (dag_op(combiner->dag, sum) == OP_IADD && sum > MAX(shared, offset))
        usage_slot(combiner, sum)->row_offset = offset;
    return sum;
}

/* (x + c) * s  ->  x*s + c*s, for a stride that is the same in all lanes. The rows of an unrolled tile then
 * share one slow vector product, and c*s is a scalar that can leave the loop. */
static Ref distribute_stride(Combiner *combiner, const Node *node)
{
    for (unsigned side = 0; side < 2 && combiner->is_ranked && node->type == VALUE_B32; side++) {
        Ref x = NO_REF, stride = node->arg[!side];
        uint64_t rows = 0;

        if (dag_is_global(combiner->dag, stride) ||
            !match_with_constant(combiner, node->arg[side], OP_IADD, &x, &rows) ||
            is_single_use(combiner, x) || rank_of(combiner, stride) & 1 ||
            rank_of(combiner, stride) >= rank_of(combiner, x))
            continue;

        Ref shared = dag_binary(combiner->dag, OP_IMUL, x, stride);

        return add_row_offset(combiner, shared, combine_with_constant(combiner, OP_IMUL, stride, rows));
    }
    return NO_MATCH;
}

/* (x + c*s) + y  ->  (x + y) + c*s, for a term that the rule above has made, so that the rows share x + y
 * too. */
static Ref move_row_outward(Combiner *combiner, const Node *node)
{
    for (unsigned side = 0; side < 2; side++) {
        Node sum = node_at(combiner, node->arg[side]);
        Ref offset = usage_of(combiner, node->arg[side]).row_offset;

        if (offset && !dag_is_global(combiner->dag, node->arg[!side]))
            return add_row_offset(
                combiner, combine_binary(combiner, OP_IADD, sum.arg[sum.arg[0] == offset], node->arg[!side]),
                offset);
    }
    return NO_MATCH;
}

const Rule regrouping_rules[] = {
    RULE(distribute_stride, OP_IMUL),
    RULE(move_row_outward, OP_IADD),
    RULE(regroup_by_rank, OP_IADD, OP_ISUB, OP_IMUL),
    RULE(sum_of_shifts, OP_IADD),
    {0},
};
