/* Interleaving: a short loop that waits for memory in each iteration runs several iterations at a time, so
 * that their loads are in flight together.
 *
 *     for (; i < n; i += s) body;    ->    for (; i + 3 * s < n; i += 4 * s) { body; body; body; body; }
 *                                          for (; i < n; i += s) body;
 *
 * The first loop's bound is computed so that it cannot wrap. If the number of iterations is a constant that
 * the factor divides, the first loop keeps the test as written, and there is no second one.
 *
 * Needs: divergence; unrolling, which takes the loops with few iterations.  Keeps: the order of effects. */
#include "combine/passes.h"

#include "combine/loops/loop_copy.h"
#include "combine/loops/trip_count.h"
#include "dag/analysis/access.h"
#include "dag/analysis/divergence.h"

enum {
    FACTOR = 4,
    LARGEST_FACTOR = 16, /* where no second loop is needed */
    MOST_WEIGHT = 32,    /* of the body; a longer one hides much of the wait behind other waves */
    MOST_NODES = 4 * MOST_WEIGHT,
    MOST_COPIED_WEIGHT = 256,
    MOST_LOADED_WORDS = 48, /* by all the copies */
    LARGEST_STEP = 1 << 28,
    MOST_COUNTED_TRIPS = 4096,
};

/* A loop that opens with `if (!(counter < bound)) break;`, and has no other way out. */
typedef struct CountedLoop {
    const RegionInfo *region;
    Ref test; /* the IF */
    bool stays_if, is_signed;
    Ref counter, bound, step;
    uint32_t weight, loaded_words;
} CountedLoop;

static bool is_invariant(const Dag *dag, const RegionInfo *loop, Ref ref)
{
    const Node *node = dag_node(dag, ref);

    /* The front end loads a push constant wherever the source names it. */
    return ref < loop->open || dag_is_global(dag, ref) ||
           (node->op == OP_LOAD && node_is_shareable(dag, node) && dag_is_global(dag, node->arg[1]));
}

static bool match_counter(const Dag *dag, CountedLoop *loop)
{
    const Node *test = dag_node(dag, dag_node(dag, loop->test)->arg[0]);
    bool truth = loop->stays_if;

    for (; test->op == OP_NOT; truth = !truth)
        test = dag_node(dag, test->arg[0]);
    if (op_kind(test->op) != KIND_INTEGER || !op_is(test->op, IS_ORDERING))
        return false;
    loop->is_signed = op_is(test->op, IS_SIGNED);
    loop->counter = test->arg[!truth];
    loop->bound = test->arg[truth];
    if (dag_op(dag, loop->counter) != OP_PARAMETER || dag_owner(dag, loop->counter) != loop->region ||
        dag_type(dag, loop->counter) != VALUE_B32)
        return false;

    const Node *next =
        dag_node(dag, dag_operands(dag, loop->region->repeat).items[dag_node(dag, loop->counter)->immediate]);

    if (next->op != OP_IADD || (next->arg[0] != loop->counter && next->arg[1] != loop->counter))
        return false;
    loop->step = next->arg[next->arg[0] == loop->counter];
    return is_invariant(dag, loop->region, loop->bound) && is_invariant(dag, loop->region, loop->step) &&
           (dag_op(dag, loop->step) != OP_CONSTANT ||
            node_constant(dag_node(dag, loop->step)) < LARGEST_STEP);
}

/* The test must come before any effect, and the loop's only exit must be one of its arms. */
static bool match_test(const Dag *dag, CountedLoop *loop)
{
    const RegionInfo *region = loop->region;
    Ref ref = region->open + 1;

    while (ref < region->end && !dag_opens_region(dag, ref) && !node_has_effect(dag_node(dag, ref)))
        ref++;
    if (ref == region->end || dag_op(dag, ref) != OP_IF || region->exit_count != 1)
        return false;

    const RegionInfo *branch = dag_region_of(dag, ref);

    loop->test = ref;
    loop->stays_if = region->last_exit > branch->otherwise;
    for (Ref inner = ref + 1; inner < branch->end; inner++)
        if (dag_opens_region(dag, inner) || node_has_effect(dag_node(dag, inner)))
            return false;
    return region->last_exit < branch->end && branch->exit_count == 1 &&
           loop->stays_if == (branch->last_exit < branch->otherwise);
}

static bool is_global_access(const Dag *dag, const Node *node)
{
    return op_kind(node->op) == KIND_ACCESS && dag_type(dag, node->arg[0]) != VALUE_PTR32;
}

/* Whether the load can start before the store of the iteration before. */
static bool may_pass(const Dag *dag, const Node *load, const Node *store)
{
    const Node *from = dag_node(dag, load->arg[0]), *to = dag_node(dag, store->arg[0]);

    if (from->op != OP_BUFFER)
        return (load->flags & ACCESS_READ_ONLY) && (load->flags & ACCESS_RESTRICT);
    return (to->op != OP_BUFFER || from->immediate != to->immediate) &&
           ((load->flags & (ACCESS_READ_ONLY | ACCESS_RESTRICT)) || dag->shader->assumes_no_alias);
}

/* Weighs the body, and counts the words that it loads from places which the counter picks. False if the body
 * holds what must not be copied: lanes may leave the first loop apart, which an operation across lanes would
 * see. */
static bool weigh_body(const Rewrite *rewrite, CountedLoop *loop, bool *follows_counter)
{
    const Dag *dag = rewrite->in;
    const Node *store = NULL;

    for (Ref ref = loop->region->open + 1; ref < loop->region->end; ref++) {
        const Node *node = dag_node(dag, ref);

        if (!rewrite->uses[ref] || dag_is_global(dag, ref))
            continue;
        if (node->op == OP_LOOP || op_is(node->op, IS_CONVERGENT) || op_kind(node->op) == KIND_ORDER ||
            node->op == OP_ATOMIC ||
            (op_is(node->op, IS_MEMORY_READ | IS_MEMORY_WRITE) &&
             (!access_is_plain(node) || op_kind(node->op) != KIND_ACCESS)) ||
            (node->op == OP_EXIT && dag_region_of(dag, ref)->open < loop->region->open))
            return false;
        store = node->op == OP_STORE && is_global_access(dag, node) ? node : store;
        loop->weight += op_is(node->op, IS_DIVISION) ? MOST_WEIGHT / 2
                        : op_is(node->op, IS_CONTROL)
                            ? node->op == OP_IF
                            : !is_invariant(dag, loop->region, ref) && node->op != OP_BUFFER;
    }
    for (Ref ref = loop->region->open + 1; ref < loop->region->end; ref++) {
        const Node *node = dag_node(dag, ref);
        Refs operands = node_operands(dag, node);

        follows_counter[ref] = ref == loop->counter;
        for (uint32_t index = 0; index < operands.count && op_is(node->op, IS_PURE); index++)
            follows_counter[ref] |=
                operands.items[index] > loop->region->open && follows_counter[operands.items[index]];
        if (node->op == OP_LOAD && rewrite->uses[ref] && is_global_access(dag, node) &&
            !node_is_shareable(dag, node) &&
            (follows_counter[node->arg[0]] || follows_counter[node->arg[1]]) &&
            (!store || may_pass(dag, node, store)))
            loop->loaded_words += (uint32_t)divide_up(value_bits(node->type), 32);
    }
    return loop->weight <= MOST_WEIGHT && loop->loaded_words &&
           FACTOR * loop->loaded_words <= MOST_LOADED_WORDS;
}

typedef struct Interleaver {
    Rewrite rewrite;
    TripCounter *counter;
    bool *follows_counter; /* by node */
    Divergence divergence; /* made on demand */
} Interleaver;

static bool match_shape(const Dag *dag, Ref ref, CountedLoop *loop)
{
    *loop = (CountedLoop){.region = dag_region_of(dag, ref)};
    return loop->region->repeat && !(dag_node(dag, ref)->flags & HINT_KEEP_LOOP) && match_test(dag, loop) &&
           match_counter(dag, loop);
}

/* A quick look that needs no use counts, and so spares most shaders the pass. A dead node counts here. */
static bool has_short_counted_loop(const Dag *dag)
{
    CountedLoop loop;

    for (Region index = 1; index < dag->regions.count; index++) {
        const RegionInfo *region = dag_region(dag, index);

        if (region->repeat && region->end - region->open <= MOST_NODES &&
            match_shape(dag, region->open, &loop))
            return true;
    }
    return false;
}

/* A load that all lanes share mostly goes through the scalar cache, and its wait is short. */
static bool has_vector_load(const Interleaver *interleaver, const RegionInfo *loop)
{
    const Dag *in = interleaver->rewrite.in;

    for (Ref ref = loop->open; ref < loop->end; ref++)
        if (dag_op(in, ref) == OP_LOAD && is_global_access(in, dag_node(in, ref)) &&
            is_divergent(&interleaver->divergence, ref))
            return true;
    return false;
}

static bool match_loop(Interleaver *interleaver, Ref ref, CountedLoop *loop)
{
    const Dag *in = interleaver->rewrite.in;

    if (!match_shape(in, ref, loop) || !weigh_body(&interleaver->rewrite, loop, interleaver->follows_counter))
        return false;
    if (!interleaver->divergence.cause)
        interleaver->divergence = dag_divergence(in);

    if (!has_vector_load(interleaver, loop->region))
        return false;

    /* An inner loop that counts by ones, or that lies inside two others, mostly walks a filter's window or a
     * short dimension of a tensor, and ends before the first loop would start. */
    if (loop->region->loop_depth > (dag_is_constant(in, loop->step, 1) ? 1U : 2U) &&
        !dag_is_global(in, loop->bound))
        return false;

    /* Where lanes leave the first loop apart, what was uniform would be divergent in the second. */
    for (uint32_t position = 0; position < dag_operands(in, ref).count; position++)
        if (interleaver->rewrite.uses[region_parameter(loop->region, position)] &&
            !is_divergent(&interleaver->divergence, region_parameter(loop->region, position)) &&
            is_divergent(&interleaver->divergence, loop->test))
            return false;
    return true;
}

static Ref invariant_value(Rewrite *rewrite, const RegionInfo *loop, Ref ref)
{
    if (ref < loop->open || dag_is_global(rewrite->in, ref))
        return rewrite_value(rewrite, ref);

    Node load = *dag_node(rewrite->in, ref);

    load.arg[0] = dag_emit(rewrite->out, *dag_node(rewrite->in, load.arg[0]));
    load.arg[1] = rewrite_value(rewrite, load.arg[1]);
    return dag_emit(rewrite->out, load);
}

/* The bound of the first loop: a counter below it passes the original test FACTOR times in a row. If the step
 * is too large to be sure of that, it is the least integer, and the second loop does all the work. */
static Ref early_bound(Rewrite *rewrite, const CountedLoop *loop)
{
    Dag *out = rewrite->out;
    uint32_t least = loop->is_signed ? UINT32_C(1) << 31 : 0;
    Ref bound = invariant_value(rewrite, loop->region, loop->bound),
        step = invariant_value(rewrite, loop->region, loop->step);
    Ref span = dag_with_constant(out, OP_IMUL, step, FACTOR - 1);

    bound = dag_binary(out, loop->is_signed ? OP_SMAX : OP_UMAX, bound,
                       dag_with_constant(out, OP_IADD, span, least));
    bound = dag_binary(out, OP_ISUB, bound, span);
    return dag_ternary(out, OP_SELECT, dag_with_constant(out, OP_ULT, step, LARGEST_STEP), bound,
                       dag_word(out, least));
}

/* Copies one iteration, and leaves the parameters with their next values. */
static void copy_iteration(Rewrite *rewrite, const CountedLoop *loop, bool is_tested)
{
    for (Ref ref = rewrite_next(rewrite, loop->region->open); ref < loop->region->repeat;
         ref = rewrite_next(rewrite, ref)) {
        if (ref == loop->test && !is_tested)
            rewrite->regions[dag_node(rewrite->in, ref)->immediate] =
                dag_open_if(rewrite->out, dag_truth(rewrite->out, loop->stays_if), 0);
        else
            rewrite_copy(rewrite, ref);
    }
    pass_parameters(rewrite, loop->region->repeat);
}

static void copy_first_loop(Rewrite *rewrite, const CountedLoop *loop)
{
    Dag *out = rewrite->out;
    Ref bound = early_bound(rewrite, loop);
    Region copy = open_loop_copy(rewrite, loop->region);
    Region test = dag_open_if(
        out, dag_binary(out, loop->is_signed ? OP_SLT : OP_ULT, rewrite->values[loop->counter], bound), 0);

    dag_exit(out, test, (Refs){0});
    dag_else(out);
    dag_exit(out, copy, parameter_values(rewrite, loop->region));
    dag_close(out);
    for (unsigned iteration = 0; iteration < FACTOR; iteration++)
        copy_iteration(rewrite, loop, false);
    dag_continue(out, parameter_values(rewrite, loop->region));
    define_parameters(rewrite, loop->region, dag_close(out));
}

/* The largest factor that needs no second loop, or 1. */
static unsigned dividing_factor(const CountedLoop *loop, uint32_t trips)
{
    unsigned factor = LARGEST_FACTOR;

    while (factor > 1 &&
           (trips > MOST_COUNTED_TRIPS || trips % factor != 0 || factor * loop->weight > MOST_COPIED_WEIGHT ||
            factor * loop->loaded_words > MOST_LOADED_WORDS))
        factor--;
    return factor >= FACTOR - 1 ? factor : 1;
}

/* Copies all of the loop but its END. */
static void interleave(Interleaver *interleaver, const CountedLoop *loop)
{
    Rewrite *rewrite = &interleaver->rewrite;
    unsigned factor =
        dividing_factor(loop, count_trips(interleaver->counter, loop->region, MOST_COUNTED_TRIPS));

    pass_parameters(rewrite, loop->region->open);
    if (factor == 1)
        copy_first_loop(rewrite, loop);
    rewrite_stand_at(rewrite, loop->region->open);
    open_loop_copy(rewrite, loop->region);
    for (unsigned iteration = 0; iteration < factor; iteration++)
        copy_iteration(rewrite, loop, iteration == 0);
    dag_continue(rewrite->out, parameter_values(rewrite, loop->region));
}

bool interleave_loops(Dag *out, const Dag *in, Arena *scratch)
{
    if (!has_short_counted_loop(in))
        return false;

    Interleaver interleaver = {.rewrite = rewrite_begin(out, in, scratch),
                               .follows_counter = ARENA_ARRAY(scratch, bool, dag_end(in))};
    Rewrite *rewrite = &interleaver.rewrite;
    CountedLoop loop;
    bool any = false;

    for (Region region = 1; region < in->regions.count && !any; region++) {
        Ref open = dag_region(in, region)->open;

        any = rewrite->uses[open] && dag_op(in, open) == OP_LOOP && match_loop(&interleaver, open, &loop);
    }
    if (!any)
        return false;
    interleaver.counter = trip_counter_new(rewrite);
    FOR_EACH_LIVE_NODE (rewrite, ref) {
        if (dag_op(in, ref) == OP_LOOP && match_loop(&interleaver, ref, &loop)) {
            interleave(&interleaver, &loop);
            ref = loop.region->repeat;
        } else {
            rewrite_copy(rewrite, ref);
        }
    }
    return true;
}
