/* Finding 16-bit operations to do two at a time.
 *
 * A vector's components are built one after another, so an operation's partner is among the last few of its
 * kind. Two are paired if at most one of their operands would have to be packed first. Parameters and results
 * are paired to match, so that accumulators stay packed around a loop.
 *
 * A dot product has no such partners, since each multiply-add needs the one before. If its factors lie two to
 * a word, it becomes two sums, of the even and of the odd products. That is inexact, like any reassociation.
 * v_dot2 would save the final addition, but does not round as the ISA guides say; see docs/hardware.md. */
#include "combine/pairing.h"

enum { WINDOW = 12, DEEPEST_CHAIN = 64 };

typedef struct Pairer {
    const Dag *dag;
    const uint32_t *uses;
    Pairing pairing;
    Ref *first_use;
    Ref waiting[WINDOW]; /* unpaired operations of the current straight-line code */
    uint32_t waiting_count;
} Pairer;

/* Where a B16 lives. */
typedef struct HalfPlace {
    Ref value;
    uint32_t word;
    bool is_high;
} HalfPlace;

static Ref without_negation(const Dag *dag, Ref ref)
{
    return dag_op(dag, ref) == OP_FNEG ? dag_node(dag, ref)->arg[0] : ref;
}

static HalfPlace half_of(const Pairer *pairer, Ref ref)
{
    const Node *node = dag_node(pairer->dag, ref);

    if (node->op == OP_EXTRACT)
        return (HalfPlace){node->arg[0], node->immediate / 32, node->immediate % 32 != 0};
    if (dag_is_global(pairer->dag, ref))
        return (HalfPlace){NO_REF, 0, false};
    return (HalfPlace){pairer->pairing.is_high[ref] ? pairer->pairing.mate[ref] : ref, 0,
                       pairer->pairing.is_high[ref]};
}

static bool share_word(HalfPlace a, HalfPlace b)
{
    return a.value == b.value && a.word == b.word;
}

static void join(Pairer *pairer, Ref low, Ref high)
{
    pairer->pairing.mate[low] = high;
    pairer->pairing.mate[high] = low;
    pairer->pairing.is_high[high] = pairer->pairing.any = true;
}

static bool are_free_region_values(const Pairer *pairer, Ref a, Ref b)
{
    const Dag *dag = pairer->dag;

    return a != b && op_kind(dag_op(dag, a)) == KIND_RECEIVER && dag_op(dag, b) == dag_op(dag, a) &&
           dag_owner(dag, a) == dag_owner(dag, b) && !pairer->pairing.mate[a] && !pairer->pairing.mate[b];
}

/* What flows into a pair of parameters or results should be a pair already. */
static void join_region_values(Pairer *pairer, Ref low, Ref high, unsigned depth)
{
    const Dag *dag = pairer->dag;

    if (depth > DEEPEST_CHAIN || !are_free_region_values(pairer, low, high))
        return;
    join(pairer, low, high);

    const RegionInfo *region = dag_owner(dag, low);

    for (Ref source = dag_op(dag, low) == OP_PARAMETER ? region->open : region->last_exit; source;
         source = dag_previous_exit(dag, source)) {
        Refs values = dag_operands(dag, source);

        join_region_values(pairer, values.items[dag_node(dag, low)->immediate],
                           values.items[dag_node(dag, high)->immediate], depth + 1);
    }
}

/* A packed operation can take any halves of one word, negated or not. */
static unsigned operand_cost(const Pairer *pairer, Ref a, Ref b)
{
    a = without_negation(pairer->dag, a);
    b = without_negation(pairer->dag, b);
    return !share_word(half_of(pairer, a), half_of(pairer, b)) && !are_free_region_values(pairer, a, b);
}

static bool feeds_packed_operation(const Pairer *pairer, Ref ref)
{
    const Node *user = dag_node(pairer->dag, pairer->first_use[ref]);

    return user->type == VALUE_B16 && (op_table[user->op].packed || user->op == OP_FNEG);
}

/* A choice takes whole words as they are, and gains nothing if one must be made, or taken apart again. */
static unsigned choice_cost(const Pairer *pairer, Ref first, Ref second)
{
    const Node *a = dag_node(pairer->dag, first), *b = dag_node(pairer->dag, second);

    if (!feeds_packed_operation(pairer, first) || !feeds_packed_operation(pairer, second))
        return UINT8_MAX;
    for (unsigned index = 1; index <= 2; index++) {
        HalfPlace low = half_of(pairer, a->arg[index]), high = half_of(pairer, b->arg[index]);

        if (!(share_word(low, high) && (!low.value || (!low.is_high && high.is_high))) &&
            !are_free_region_values(pairer, a->arg[index], b->arg[index]))
            return UINT8_MAX;
    }
    return a->arg[0] == b->arg[0] ? 0 : UINT8_MAX;
}

static unsigned pair_cost(const Pairer *pairer, Ref first, Ref second)
{
    const Node *a = dag_node(pairer->dag, first), *b = dag_node(pairer->dag, second);
    unsigned cost = 0;

    /* The pair will stand where the second does. */
    if (a->op != b->op || a->flags != b->flags || pairer->pairing.mate[first] ||
        pairer->first_use[first] <= second)
        return UINT8_MAX;
    if (a->op == OP_SELECT)
        return choice_cost(pairer, first, second);
    for (unsigned index = 0; index < op_table[a->op].operands; index++)
        cost += operand_cost(pairer, a->arg[index], b->arg[index]);
    return cost;
}

static void visit_operation(Pairer *pairer, Ref ref)
{
    const Dag *dag = pairer->dag;
    Ref best = NO_REF;
    unsigned best_cost = 2;

    for (uint32_t age = 0; age < MIN(pairer->waiting_count, (uint32_t)WINDOW); age++) {
        Ref other = pairer->waiting[(pairer->waiting_count - 1 - age) % WINDOW];
        unsigned cost = pair_cost(pairer, other, ref);

        if (cost < best_cost) {
            best = other;
            best_cost = cost;
        }
    }
    if (!best) {
        pairer->waiting[pairer->waiting_count++ % WINDOW] = ref;
        return;
    }
    join(pairer, best, ref);
    for (unsigned index = 0; index < op_table[dag_op(dag, ref)].operands; index++)
        join_region_values(pairer, without_negation(dag, dag_node(dag, best)->arg[index]),
                           without_negation(dag, dag_node(dag, ref)->arg[index]), 0);
}

/* Two neighbouring values of a jump that are the halves of a word go on as that word. */
static void visit_jump(Pairer *pairer, Ref ref)
{
    const Dag *dag = pairer->dag;
    const RegionInfo *region = dag_region_of(dag, ref);
    Ref receiver = dag_op(dag, ref) == OP_EXIT ? region_result(region, 0) : region_parameter(region, 0);
    Refs values = dag_operands(dag, ref);

    for (uint32_t position = 0; position + 1 < values.count; position++, receiver++) {
        if (dag_type(dag, receiver) != VALUE_B16 || dag_type(dag, receiver + 1) != VALUE_B16 ||
            !pairer->uses[receiver] || !pairer->uses[receiver + 1])
            continue;

        HalfPlace low = half_of(pairer, values.items[position]),
                  high = half_of(pairer, values.items[position + 1]);

        if (share_word(low, high) && !low.is_high && high.is_high)
            join_region_values(pairer, receiver, receiver + 1, 0);
    }
}

static bool is_free_product(const Pairer *pairer, Ref ref)
{
    const Node *node = dag_node(pairer->dag, ref);

    return (node->op == OP_FMA || node->op == OP_FMUL) && node->type == VALUE_B16 && node->flags == 0 &&
           !pairer->pairing.mate[ref];
}

static bool lie_in_one_word(const Pairer *pairer, Ref a, Ref b)
{
    return share_word(half_of(pairer, without_negation(pairer->dag, a)),
                      half_of(pairer, without_negation(pairer->dag, b)));
}

/* Whether one packed operation can do a multiply-add and the product that it adds to, which must be after
 * `start`. */
static bool absorbs_addend(const Pairer *pairer, Ref ref, Ref start)
{
    const Node *node = dag_node(pairer->dag, ref);
    Ref addend = node->arg[2];

    return node->op == OP_FMA && is_free_product(pairer, ref) && addend > start &&
           pairer->uses[addend] == 1 && is_free_product(pairer, addend) &&
           lie_in_one_word(pairer, node->arg[0], dag_node(pairer->dag, addend)->arg[0]) &&
           lie_in_one_word(pairer, node->arg[1], dag_node(pairer->dag, addend)->arg[1]);
}

/* What two products are added to; NO_REF if the first is a plain product. */
static Ref sum_before(const Dag *dag, Ref second)
{
    const Node *first = dag_node(dag, dag_node(dag, second)->arg[2]);

    return first->op == OP_FMA ? first->arg[2] : NO_REF;
}

/* Whether a loop does nothing with a parameter but add to it, to give `next`, and hand it out. */
static bool is_accumulator(const Pairer *pairer, Ref parameter, Ref next)
{
    const Dag *dag = pairer->dag;

    if (dag_op(dag, parameter) != OP_PARAMETER || pairer->pairing.mate[parameter] ||
        pairer->uses[parameter] > 2 || pairer->uses[next] != 1)
        return false;

    Ref repeat = dag_owner(dag, parameter)->repeat;

    return repeat && dag_operands(dag, repeat).items[dag_node(dag, parameter)->immediate] == next;
}

/* Splitting costs an addition at the end, and one more instruction to start from an addend. An accumulator
 * goes around its loop as two sums, and so pays that only once. */
static void split_sum(Pairer *pairer, Ref last, uint32_t pairs)
{
    Ref rest = last;

    for (uint32_t count = 0; count < pairs; count++)
        rest = sum_before(pairer->dag, rest);

    bool is_carried = rest && is_accumulator(pairer, rest, last);

    if (is_carried)
        pairer->pairing.link[rest] = LINK_CARRIED;
    else if (pairs <= (rest ? 2U : 1U))
        return;
    for (Ref second = last; second != rest; second = sum_before(pairer->dag, second)) {
        pairer->pairing.link[second] = second == last && !is_carried ? LINK_LAST : LINK_PARTIAL;
        pairer->pairing.link[dag_node(pairer->dag, second)->arg[2]] = LINK_ABSORBED;
    }
    pairer->pairing.any = true;
}

/* Finds the longest runs of such pairs within straight-line code. */
static void find_sums(Pairer *pairer, Arena *arena)
{
    const Dag *dag = pairer->dag;
    uint32_t *pairs = ARENA_ARRAY(arena, uint32_t, dag_end(dag)); /* in the run that ends at a node */
    Ref start = NO_REF;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        if (op_is(dag_op(dag, ref), IS_CONTROL))
            start = ref;
        if (!pairer->uses[ref] || !absorbs_addend(pairer, ref, start) || pairs[dag_node(dag, ref)->arg[2]])
            continue;

        Ref before = sum_before(dag, ref);

        pairs[ref] = 1;
        if (before > start && pairer->uses[before] == 1) {
            pairs[ref] += pairs[before];
            pairs[before] = 0;
        }
    }
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++)
        if (pairs[ref])
            split_sum(pairer, ref, pairs[ref]);
}

Pairing find_pairs(const Dag *dag, const uint32_t *uses, Arena *arena)
{
    Pairer pairer = {.dag = dag, .uses = uses, .first_use = ARENA_ARRAY(arena, Ref, dag_end(dag))};

    pairer.pairing.mate = ARENA_ARRAY(arena, Ref, dag_end(dag));
    pairer.pairing.is_high = ARENA_ARRAY(arena, bool, dag_end(dag));
    pairer.pairing.link = ARENA_ARRAY(arena, uint8_t, dag_end(dag));
    for (Ref ref = dag_end(dag); ref-- > FIRST_REF;) {
        Refs operands = dag_operands(dag, ref);

        for (uint32_t index = 0; uses[ref] && index < operands.count; index++)
            pairer.first_use[operands.items[index]] = ref;
    }
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        Op op = dag_op(dag, ref);

        if (!uses[ref])
            continue;
        if (op_is(op, IS_CONTROL))
            pairer.waiting_count = 0;
        if (op == OP_LOOP || op == OP_EXIT || op == OP_CONTINUE)
            visit_jump(&pairer, ref);
        else if (can_be_paired(dag_node(dag, ref)))
            visit_operation(&pairer, ref);
    }

    /* A loop's exit comes before the operations that pair its parameters. */
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++)
        if (uses[ref] && dag_op(dag, ref) == OP_EXIT)
            visit_jump(&pairer, ref);
    find_sums(&pairer, arena);
    return pairer.pairing;
}
