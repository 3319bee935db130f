/* Aggregating atomics.
 *
 * The cache serves the lanes of an atomic one after another if they name one address, and every wave queues
 * there. So the wave combines its operands first, and one lane goes to memory for all. Each lane then gets
 * the value that it would have, had the lanes gone in order. Shared memory is near enough to need none of
 * this.
 *
 * Needs: divergence.  Keeps: the order of effects.  Cost: two forward sweeps, if there is such an atomic. */
#include "combine/passes.h"

#include "dag/analysis/access.h"
#include "dag/analysis/divergence.h"
#include "dag/rewrite.h"

/* Gives OP_NOTHING for the atomics whose operands cannot be combined exactly. */
static Op combining_op(const Dag *dag, const Node *node)
{
    if (node->op != OP_ATOMIC || node->flags & ACCESS_VOLATILE || dag_type(dag, node->arg[0]) == VALUE_PTR32)
        return OP_NOTHING;
    return atomic_is_on_floats(node_atomic(node)) ? OP_NOTHING : atomic_op(node_atomic(node));
}

static bool has_candidate(const Dag *dag)
{
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++)
        if (combining_op(dag, dag_node(dag, ref)))
            return true;
    return false;
}

/* What a value owes its divergence to. */
typedef enum DivergenceOrigin { FROM_DATA, FROM_IDS, FROM_ELECTION } DivergenceOrigin;

/* An election is `subgroupElect()`, an id that is tested for equality, or a condition that holds one. */
static DivergenceOrigin origin_of(const Dag *dag, const Divergence *divergence, const uint8_t *origins,
                                  Ref ref)
{
    const Node *node = dag_node(dag, ref);
    Refs operands = dag_operands(dag, ref);
    DivergenceOrigin origin = FROM_IDS;

    if (!is_divergent(divergence, ref) || !op_is(node->op, IS_PURE))
        return FROM_DATA;
    if (node->op == OP_INVERSE_BALLOT)
        return FROM_ELECTION;
    for (uint32_t index = 0; index < operands.count; index++) {
        Ref operand = operands.items[index];

        if (origins[operand] == FROM_ELECTION && node->type == VALUE_BOOL)
            return FROM_ELECTION;
        if (is_divergent(divergence, operand) && origins[operand] != FROM_IDS)
            origin = FROM_DATA;
    }
    return origin == FROM_IDS && (node->op == OP_IEQ || node->op == OP_INE) ? FROM_ELECTION : origin;
}

/* Marks the atomics to aggregate. Where the author has elected a lane already, there is nothing to gain. That
 * lasts to the end of the election's branch, or of the region that the other lanes left from it. */
static bool choose_atomics(const Dag *dag, Arena *scratch, bool *is_chosen)
{
    Divergence divergence = dag_divergence(dag);
    uint8_t *origins = ARENA_ARRAY(scratch, uint8_t, dag_end(dag));
    Ref election_end = NO_REF;
    bool any = false;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        const Node *node = dag_node(dag, ref);

        origins[ref] = (uint8_t)origin_of(dag, &divergence, origins, ref);
        if ((node->op == OP_IF && origins[node->arg[0]] == FROM_ELECTION) ||
            (node->op == OP_EXIT && ref < election_end))
            election_end = MAX(election_end, dag_region_of(dag, ref)->end);
        is_chosen[ref] = ref > election_end && combining_op(dag, node) &&
                         !is_divergent(&divergence, node->arg[0]) && !is_divergent(&divergence, node->arg[1]);
        any |= is_chosen[ref];
    }
    return any;
}

static Ref across_lanes(Dag *dag, Op kind, Op op, Ref value)
{
    return dag_emit(
        dag,
        (Node){.op = kind, .arg = {value}, .immediate = dag_reduction(op, dag->shader->target.wave_size)});
}

static Ref aggregate(Dag *dag, Node atomic)
{
    Op op = combining_op(dag, &atomic);
    Ref operand = atomic.arg[2], nothing = dag_undefined(dag, (ValueType)atomic.type);
    Ref rank = across_lanes(dag, OP_EXCLUSIVE_SCAN, OP_IADD, dag_word(dag, 1));
    bool is_counter = op == OP_IADD && atomic.type == VALUE_B32 && dag_is_global(dag, operand);
    Ref earlier_lanes = is_counter ? dag_binary(dag, OP_IMUL, rank, operand)
                                   : across_lanes(dag, OP_EXCLUSIVE_SCAN, op, operand);

    atomic.arg[2] = across_lanes(dag, OP_REDUCE, op, operand);

    Region first_lane = dag_open_if(dag, dag_with_constant(dag, OP_IEQ, rank, 0), 0);
    Ref old = dag_emit(dag, atomic);

    dag_exit(dag, first_lane, (Refs){&old, 1});
    dag_else(dag);
    dag_exit(dag, first_lane, (Refs){&nothing, 1});
    old = dag_unary(dag, OP_READ_FIRST_LANE, dag_close(dag).items[0]);
    return dag_binary(dag, op, old, earlier_lanes);
}

bool aggregate_atomics(Dag *out, const Dag *in, Arena *scratch)
{
    if (interface_invocations(&in->shader->interface) == 1 || !has_candidate(in))
        return false;

    bool *is_chosen = ARENA_ARRAY(scratch, bool, dag_end(in));

    if (!choose_atomics(in, scratch, is_chosen))
        return false;

    Rewrite rewrite = rewrite_begin(out, in, scratch);

    FOR_EACH_LIVE_NODE (&rewrite, ref) {
        if (is_chosen[ref])
            rewrite_define(&rewrite, ref, aggregate(out, rewrite_operands(&rewrite, ref)));
        else
            rewrite_copy(&rewrite, ref);
    }
    return true;
}
