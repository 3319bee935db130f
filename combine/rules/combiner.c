/* The combiner: one forward sweep that offers each node to the rules for its operation.
 *
 * It runs before lowering, mainly to put addresses in the form `terms + constant`, and again after it.
 *
 * Needs: use counts, known bits.  Keeps: control flow and the order of effects. */
#include "combine/rules/combiner.h"

#include "combine/passes.h"
#include "dag/analysis/access.h"
#include "dag/analysis/divergence.h"

enum { DEEPEST_RULE = 24 };

Ref combine_emit(Combiner *combiner, Node node)
{
    Dag *dag = combiner->dag;
    Ref value = dag_fold(dag, &node);

    if (!value && combiner->depth < DEEPEST_RULE) {
        combiner->depth++;
        value = apply_rules(combiner, &node);
        combiner->depth--;
    }
    if (value)
        return value;
    value = dag_place(dag, &node);
    if (node.type != VALUE_B32 || (op_kind(node.op) != KIND_INTEGER && op_kind(node.op) != KIND_WORD))
        return value;

    KnownBits known = known_of(combiner, value);

    return (known.zeros | known.ones) == UINT32_MAX ? dag_word(dag, known.ones) : value;
}

static ValueRole role_of_operand(const Dag *dag, const Node *user, unsigned user_roles, uint32_t position)
{
    Op op = (Op)user->op;

    if (op_has_offset(op))
        return position == access_offset_operand(op) ? ROLE_ADDRESS : ROLE_OTHER;
    if (op == OP_FADD)
        return user->flags & FLOAT_PRECISE ? ROLE_OTHER : ROLE_ADDEND;
    if (op == OP_FNEG && user_roles == ROLE_ADDEND)
        return ROLE_ADDEND;
    if (user_roles != ROLE_ADDRESS)
        return ROLE_OTHER;

    bool is_scaling =
        op == OP_IMUL || (op_kind(op) == KIND_INTEGER && op_is(op, IS_DIVISION | IS_BITWISE | IS_SHIFT));

    return op == OP_IADD || op == OP_ISUB || (is_scaling && dag_op(dag, user->arg[1]) == OP_CONSTANT)
               ? ROLE_ADDRESS
               : ROLE_OTHER;
}

/* Sums and products carry only upward, and scaling by 2^k pushes k more bits out. */
static unsigned spare_bits_of_operand(const Dag *dag, const Node *user, unsigned user_spare_bits)
{
    uint64_t constant = 0;

    if (user->type != VALUE_B32 || !(op_is(user->op, IS_MODULAR) || user->op == OP_SHL))
        return 0;
    if ((user->op != OP_IMUL && user->op != OP_SHL) || !match_constant(dag, user->arg[1], &constant))
        return user->op == OP_SHL ? 0 : user_spare_bits;
    return MIN(user_spare_bits + (user->op == OP_SHL ? (unsigned)constant & 31 : trailing_zeros(constant)),
               31U);
}

/* What a value's users need of it. */
typedef struct UsersNeed {
    uint8_t roles, spare_bits;
} UsersNeed;

static UsersNeed *find_demands(const Rewrite *rewrite)
{
    const Dag *in = rewrite->in;
    UsersNeed *demands = ARENA_ARRAY(rewrite->scratch, UsersNeed, dag_end(in));

    for (Ref ref = dag_end(in); ref-- > FIRST_REF;) {
        const Node *node = dag_node(in, ref);
        Refs operands = node_operands(in, node);
        unsigned spare_bits = spare_bits_of_operand(in, node, demands[ref].spare_bits);

        for (uint32_t position = 0; rewrite->uses[ref] && position < operands.count; position++) {
            UsersNeed *demand = &demands[operands.items[position]];

            demand->spare_bits = (uint8_t)(demand->roles ? MIN(demand->spare_bits, spare_bits) : spare_bits);
            demand->roles |= role_of_operand(in, node, demands[ref].roles, position);
        }
    }
    return demands;
}

static void add_usage(Combiner *combiner, Ref ref, unsigned roles)
{
    Usage *usage = usage_slot(combiner, combiner->rewrite.values[ref]);

    usage->count += combiner->rewrite.uses[ref];
    usage->roles |= roles;
}

/* What the combiner knows of the input. */
typedef struct InputFacts {
    const UsersNeed *demands;
    const bool *load_signed;
    Divergence divergence;
    uint32_t loop_depth;
} InputFacts;

static void combine_node(Combiner *combiner, const InputFacts *input, Ref ref)
{
    Node node = rewrite_operands(&combiner->rewrite, ref);

    combiner->in_address = input->demands[ref].roles == ROLE_ADDRESS;
    combiner->spare_bits = input->demands[ref].spare_bits;
    combiner->is_sign_extended = input->load_signed[ref];
    for (unsigned index = 0;
         index < op_table[node.op].operands && dag_type(combiner->dag, node.arg[index]) == VALUE_BOOL;
         index++)
        node.arg[index] = facts_decide(&combiner->facts, combiner->dag, node.arg[index]);

    Ref value = combine_emit(combiner, node);

    /* If the node folds to its operand, that operand gains the node's users and loses the node as one. */
    if (op_table[node.op].operands && value == node.arg[0] && usage_of(combiner, value).count)
        combiner->usage.items[value].count--;
    rewrite_define(&combiner->rewrite, ref, value);
}

/* Ranks the copy of an input node, if it is new and takes its value from elsewhere than its operands. */
static void rank_source(Combiner *combiner, const InputFacts *input, Ref ref, Ref first_new)
{
    Ref value = combiner->rewrite.values[ref];

    if (combiner->is_ranked && value >= first_new &&
        !node_is_shareable(combiner->dag, dag_node(combiner->dag, value)))
        set_rank(combiner, value, input->loop_depth, is_divergent(&input->divergence, ref));
}

static void combine_control(Combiner *combiner, InputFacts *input, Ref ref)
{
    Rewrite *rewrite = &combiner->rewrite;
    const Node *node = dag_node(rewrite->in, ref);
    const RegionInfo *region = dag_region_of(rewrite->in, ref);
    Ref first_new = dag_end(combiner->dag);

    if (node->op == OP_IF) {
        Ref condition = facts_decide(&combiner->facts, combiner->dag, rewrite_value(rewrite, node->arg[0]));

        rewrite->regions[node->immediate] = dag_open_if(combiner->dag, condition, node->flags);
    } else {
        rewrite_copy(rewrite, ref);
    }
    facts_follow(&combiner->facts, rewrite, ref);
    if (node->op == OP_LOOP) {
        known_bits_enter_loop(&combiner->known, rewrite, ref);
        input->loop_depth = region->loop_depth;
    } else if (node->op == OP_END) {
        input->loop_depth = dag_region(rewrite->in, region->parent)->loop_depth;
    }
    for (Ref next = ref + 1;
         next < dag_end(rewrite->in) && op_kind(dag_op(rewrite->in, next)) == KIND_RECEIVER; next++) {
        if (rewrite->values[next])
            add_usage(combiner, next, input->demands[next].roles);
        rank_source(combiner, input, next, first_new);
    }
}

bool combine_dag(Dag *out, const Dag *in, Arena *scratch)
{
    Combiner combiner = {
        .rewrite = rewrite_begin(out, in, scratch), .dag = out, .known = {.dag = out, .arena = scratch}};
    Rewrite *rewrite = &combiner.rewrite;
    InputFacts input = {.demands = find_demands(rewrite), .load_signed = find_sign_extended_loads(rewrite)};

    /* Regrouping waits for lowering, by when equal loads are one and addresses have their form. */
    combiner.is_ranked = in->shader->lowered;
    combiner.rules = index_rules(scratch);
    if (combiner.is_ranked)
        input.divergence = dag_divergence(in);
    VECTOR_RESERVE(scratch, &combiner.usage, out->nodes.capacity);
    FOR_EACH_LIVE_NODE (rewrite, ref) {
        Op op = dag_op(in, ref);
        Ref first_new = dag_end(out);

        if (op_is(op, IS_CONTROL))
            combine_control(&combiner, &input, ref);
        else if (op_table[op].operands == OPERAND_LIST)
            rewrite_copy(rewrite, ref);
        else
            combine_node(&combiner, &input, ref);
        if (dag_type(in, ref) != VALUE_VOID) {
            add_usage(&combiner, ref, input.demands[ref].roles);
            rank_source(&combiner, &input, ref, first_new);
        }
    }
    trace_rules(&combiner);
    return true;
}
