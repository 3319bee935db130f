/* Lifting: vector loads move up across branches, so that several are in flight at once.
 *
 * The scheduler works within a block. Unrolled code with a branch in each copy would so wait for memory once
 * for each copy. Here the loads of the later copies go before the first branch, called the anchor, with the
 * pure nodes that they need, while registers last.
 *
 * A load may also leave the divergent conditions that guard it. It then gets a branch of its own, with
 * nothing else in it and so no wait. The same lanes run it as before, and a wave in which none would skips
 * it.
 *
 * Needs: divergence.  Keeps: the order of effects.  Cost: two sweeps, and a bounded search for each load. */
#include "combine/passes.h"

#include "combine/placement/arms.h"
#include "combine/placement/pressure.h"
#include "dag/analysis/access.h"
#include "dag/rewrite.h"

enum {
    VECTOR_BUDGET = 90, /* of the 96 registers that a wave may have at full occupancy */
    FARTHEST = 1000,    /* in nodes */
    MOST_MOVED = 48,    /* nodes, for one load */
    MOST_GUARDS = 8,
    MOST_LEVELS = 4, /* of arms that a load may leave */
};

/* A condition that must have the value `truth` for control to get here. It is NO_REF for a guard that no load
 * may leave. */
typedef struct LoadGuard {
    Ref condition;
    bool truth, is_seldom_passed;
} LoadGuard;

/* An arm that is open, and the batch of loads that is being gathered in it. */
typedef struct LoadBatch {
    Ref arm;
    uint32_t guards_before; /* how many guards were in force outside the arm */

    /* The least depth of the regions that the exits in this arm go to; and the same of the first arm, in an
     * ELSE. */
    uint32_t least_depth, first_arm_least_depth;

    Ref anchor;
    uint32_t guards_at_anchor;
    bool has_load; /* one that stays in its place; the lifted loads share its wait */
} LoadBatch;

/* A lifted load of the input that is yet to be copied, and its whole guard in the output. */
typedef struct WaitingLoad {
    Ref load, guard;
} WaitingLoad;

typedef struct Lifter {
    Rewrite rewrite;
    const Dag *dag;
    Divergence divergence;
    LiveWords *live;
    int32_t budget;
    uint32_t *loaded_before; /* by node, the bytes that the vector loads before it read */
    Ref *site;               /* by node, the anchor that it goes before */
    uint32_t *lifted_uses;   /* by node, how many lifted loads have it as an operand */
    Ref last_write, last_order;
    VECTOR(LoadBatch) batches;
    VECTOR(LoadGuard) guards;
    VECTOR(Ref) moved; /* what the current load would take with it */

    /* The guards of the lifted loads. Each load's run ends with NO_REF. */
    VECTOR(LoadGuard) kept_guards;
    uint32_t *first_guard; /* by node */
    VECTOR(WaitingLoad) waiting;
} Lifter;

static bool is_vector_load(const Node *node)
{
    Op family = access_family((Op)node->op);

    return family == OP_BUFFER_LOAD || family == OP_GLOBAL_LOAD || family == OP_IMAGE_LOAD ||
           family == OP_IMAGE_SAMPLE || family == OP_GLOBAL_TRANSPOSING_LOAD;
}

static bool is_available(const Lifter *lifter, Ref ref, Ref anchor)
{
    return dag_is_global(lifter->dag, ref) ||
           (lifter->site[ref] ? lifter->site[ref] <= anchor : ref < anchor);
}

/* Adds to `moved` what must go before the anchor for `ref` to be there. False if something cannot. */
static bool bring(Lifter *lifter, Ref ref, Ref anchor)
{
    const Node *node = dag_node(lifter->dag, ref);
    Refs operands = node_operands(lifter->dag, node);

    if (is_available(lifter, ref, anchor))
        return true;
    for (uint32_t index = 0; index < lifter->moved.count; index++)
        if (lifter->moved.items[index] == ref)
            return true;
    if (lifter->moved.count == MOST_MOVED || is_vector_load(node) || !may_run_anywhere(lifter->dag, node))
        return false;
    VECTOR_PUSH(lifter->rewrite.scratch, &lifter->moved, ref);
    for (uint32_t index = 0; index < operands.count; index++)
        if (!bring(lifter, operands.items[index], anchor))
            return false;
    return true;
}

/* Brings the conditions of the guards that the load would leave. A uniform load may leave none: as the result
 * of its own divergent branch it would be divergent, and its users may rely on its being uniform. */
static bool bring_guards(Lifter *lifter, const LoadBatch *batch, Ref load)
{
    uint32_t count = lifter->guards.count - batch->guards_at_anchor;

    if (count && (count > MOST_GUARDS || op_is(dag_op(lifter->dag, load), IS_CONVERGENT) ||
                  !is_divergent(&lifter->divergence, load)))
        return false;
    for (uint32_t index = batch->guards_at_anchor; index < lifter->guards.count; index++)
        if (!lifter->guards.items[index].condition ||
            !bring(lifter, lifter->guards.items[index].condition, batch->anchor))
            return false;
    return true;
}

/* The load's value, and what it takes along that others use too, are live from the anchor on. */
static bool take_registers(Lifter *lifter, Ref load, Ref anchor)
{
    int32_t words = words_of(lifter->dag, load);

    for (uint32_t index = 0; index < lifter->moved.count; index++) {
        Ref ref = lifter->moved.items[index];

        if (lifter->rewrite.uses[ref] > 1 && is_in_vector_register(lifter->dag, &lifter->divergence, ref))
            words += words_of(lifter->dag, ref);
    }
    for (Ref ref = anchor; ref < load; ref++)
        if (lifter->live[ref].words[1] + words > lifter->budget)
            return false;
    for (Ref ref = anchor; ref < load; ref++)
        lifter->live[ref].words[1] += words;
    return true;
}

/* An address that only lifted loads use is dead once they are issued. */
static void free_addresses(Lifter *lifter, Ref load, Ref anchor)
{
    Refs operands = dag_operands(lifter->dag, load);

    for (uint32_t index = 0; index < operands.count; index++) {
        Ref operand = operands.items[index];
        uint32_t uses = lifter->rewrite.uses[operand];

        if (++lifter->lifted_uses[operand] == uses && uses > 1 && lifter->site[operand] == anchor &&
            is_in_vector_register(lifter->dag, &lifter->divergence, operand))
            for (Ref ref = anchor; ref < load; ref++)
                lifter->live[ref].words[1] -= words_of(lifter->dag, operand);
    }
}

static bool is_within_reach(const Lifter *lifter, const LoadBatch *batch, Ref load)
{
    return batch->anchor > lifter->last_order && batch->has_load && load - batch->anchor <= FARTHEST;
}

static bool try_to_lift(Lifter *lifter, const LoadBatch *batch, Ref load)
{
    const Node *node = dag_node(lifter->dag, load);
    Refs operands = node_operands(lifter->dag, node);
    Ref anchor = batch->anchor;

    if (!is_within_reach(lifter, batch, load) || load < dag_region_of(lifter->dag, anchor)->end ||
        (lifter->last_write > anchor && !(node->flags & ACCESS_READ_ONLY)))
        return false;
    lifter->moved.count = 0;
    for (uint32_t index = 0; index < operands.count; index++)
        if (!bring(lifter, operands.items[index], anchor))
            return false;
    if (!bring_guards(lifter, batch, load) || !take_registers(lifter, load, anchor))
        return false;

    lifter->site[load] = anchor;
    for (uint32_t index = 0; index < lifter->moved.count; index++)
        lifter->site[lifter->moved.items[index]] = anchor;
    free_addresses(lifter, load, anchor);
    lifter->first_guard[load] = lifter->kept_guards.count;
    for (uint32_t index = batch->guards_at_anchor; index < lifter->guards.count; index++)
        VECTOR_PUSH(lifter->rewrite.scratch, &lifter->kept_guards, lifter->guards.items[index]);
    VECTOR_PUSH(lifter->rewrite.scratch, &lifter->kept_guards, (LoadGuard){0});
    return true;
}

static bool is_seldom_reached(const Lifter *lifter, uint32_t first_guard)
{
    for (uint32_t index = first_guard; index < MIN(lifter->guards.count, first_guard + MOST_GUARDS); index++)
        if (lifter->guards.items[index].is_seldom_passed)
            return true;
    return false;
}

/* A load that stays starts a new batch in each arm around it, unless most waves will not run it. */
static void visit_load(Lifter *lifter, Ref load)
{
    LoadBatch *innermost = &VECTOR_LAST(&lifter->batches);
    LoadBatch *outermost = innermost - MIN(lifter->batches.count - 1, (uint32_t)MOST_LEVELS);

    if (innermost->arm &&
        dag_node(lifter->dag, region_of_arm(lifter->dag, innermost->arm)->open)->flags & HINT_REPAIR)
        return;
    for (const LoadBatch *batch = outermost; batch <= innermost; batch++)
        if (try_to_lift(lifter, batch, load))
            return;
    for (LoadBatch *batch = outermost; batch < innermost; batch++) {
        if (is_within_reach(lifter, batch, load) && is_seldom_reached(lifter, batch[1].guards_before))
            continue;
        batch->anchor = region_of_arm(lifter->dag, batch[1].arm)->open;
        batch->guards_at_anchor = batch[1].guards_before;
        batch->has_load = true;
    }
    innermost->anchor = NO_REF;
    innermost->has_load = true;
}

/* Few waves pass a test for equality, unless it is of a few low bits, as in `id % 8 == 0`. */
static bool is_rare_equality(const Dag *dag, Ref condition, bool truth)
{
    const Node *test = dag_node(dag, condition);
    uint64_t mask = 0;

    if (test->op != (truth ? OP_IEQ : OP_INE))
        return false;
    return dag_op(dag, test->arg[0]) != OP_AND ||
           !match_constant(dag, dag_node(dag, test->arg[0])->arg[1], &mask) ||
           mask >= dag->shader->target.wave_size;
}

/* Leaving a guard pays if some lane of most waves passes it, so a uniform guard is never left. Two arms that
 * both load are mostly a fast path, which loads more at once, and one for the edges. */
static void add_guard(Lifter *lifter, const RegionInfo *branch, bool truth)
{
    const Dag *dag = lifter->dag;
    const uint32_t *loaded = lifter->loaded_before;
    Ref condition = dag_node(dag, branch->open)->arg[0];
    uint32_t by_arm[2] = {loaded[branch->end] - loaded[branch->otherwise],
                          loaded[branch->otherwise] - loaded[branch->open]};
    bool is_seldom = is_rare_equality(dag, condition, truth) || by_arm[truth] < by_arm[!truth];
    bool is_divergent_guard = is_divergent(&lifter->divergence, condition);
    bool pays = is_divergent_guard && !is_seldom && (!by_arm[!truth] || by_arm[truth] > by_arm[!truth]);

    VECTOR_PUSH(lifter->rewrite.scratch, &lifter->guards,
                (LoadGuard){pays ? condition : NO_REF, truth, is_divergent_guard && is_seldom});
}

static void open_arm(Lifter *lifter, Ref arm, uint32_t first_arm_least_depth)
{
    const RegionInfo *region = dag_region_of(lifter->dag, arm);

    VECTOR_PUSH(
        lifter->rewrite.scratch, &lifter->batches,
        (LoadBatch){arm, lifter->guards.count, UINT32_MAX, .first_arm_least_depth = first_arm_least_depth});
    if (region->otherwise)
        add_guard(lifter, region, arm == region->open);
}

/* What follows a region that can be left for one further out is guarded, for as long as the arm around it
 * lasts. */
static void close_region(Lifter *lifter, const RegionInfo *region, LoadBatch closed)
{
    uint32_t least_depth = MIN(closed.least_depth, closed.first_arm_least_depth);
    bool first_arm_stays = region->last_exit < region->otherwise;
    LoadBatch *outer = &VECTOR_LAST(&lifter->batches);

    outer->least_depth = MIN(outer->least_depth, least_depth);
    if (least_depth >= region->depth)
        return;
    if (region->otherwise && region->exit_count == 1 &&
        (first_arm_stays ? closed.first_arm_least_depth : closed.least_depth) >= region->depth)
        add_guard(lifter, region, first_arm_stays);
    else
        VECTOR_PUSH(lifter->rewrite.scratch, &lifter->guards, (LoadGuard){0});
}

static void visit_control(Lifter *lifter, Ref ref)
{
    const RegionInfo *region = dag_region_of(lifter->dag, ref);
    LoadBatch *batch = &VECTOR_LAST(&lifter->batches);
    Op op = dag_op(lifter->dag, ref);

    if (dag_op(lifter->dag, region->open) == OP_LOOP && op != OP_EXIT)
        lifter->last_order = ref;
    if (op == OP_EXIT) {
        batch->least_depth = MIN(batch->least_depth, region->depth);
    } else if (op_kind(op) == KIND_OPENER) {
        if (!batch->anchor && batch->has_load) {
            batch->anchor = ref;
            batch->guards_at_anchor = lifter->guards.count;
        }
        open_arm(lifter, ref, UINT32_MAX);
    } else if (op_kind(op) == KIND_CLOSER) {
        LoadBatch closed = VECTOR_POP(&lifter->batches);

        lifter->guards.count = closed.guards_before;
        if (op == OP_ELSE)
            open_arm(lifter, ref, closed.least_depth);
        else
            close_region(lifter, region, closed);
    }
}

static void choose_lifts(Lifter *lifter)
{
    const Dag *dag = lifter->dag;

    VECTOR_PUSH(lifter->rewrite.scratch, &lifter->batches, (LoadBatch){0});
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        const Node *node = dag_node(dag, ref);

        if (!lifter->rewrite.uses[ref] || op_is(node->op, IS_PURE) || op_kind(node->op) == KIND_RECEIVER)
            continue;
        if (op_is(node->op, IS_CONTROL))
            visit_control(lifter, ref);
        else if (op_kind(node->op) == KIND_ORDER ||
                 (op_is(node->op, IS_MEMORY_READ | IS_MEMORY_WRITE) && !access_is_plain(node)))
            lifter->last_order = ref;
        else if (is_vector_load(node))
            visit_load(lifter, ref);
        else if (op_is(node->op, IS_EFFECT) && !op_is(node->op, IS_IN_LDS | IS_IN_SCRATCH))
            lifter->last_write = ref;
    }
}

/* A load mostly has the guards of the one before and one more, so the earlier terms are shared. */
static Ref guard_of(Lifter *lifter, Ref load)
{
    Dag *out = lifter->rewrite.out;
    Ref passes = dag_truth(out, true);

    for (const LoadGuard *guard = &lifter->kept_guards.items[lifter->first_guard[load]]; guard->condition;
         guard++) {
        Ref condition = rewrite_value(&lifter->rewrite, guard->condition);

        passes =
            dag_binary(out, OP_AND, passes, guard->truth ? condition : dag_unary(out, OP_NOT, condition));
    }
    return passes;
}

/* Builds one branch around loads that have the same guard. */
static void copy_guarded(Lifter *lifter, const WaitingLoad *loads, uint32_t count)
{
    Rewrite *rewrite = &lifter->rewrite;
    Dag *out = rewrite->out;
    Ref *values = ARENA_ARRAY(rewrite->scratch, Ref, count);

    rewrite_stand_at(rewrite, loads[0].load);

    Region branch = dag_open_if(out, loads[0].guard, 0);

    for (uint32_t index = 0; index < count; index++) {
        rewrite_stand_at(rewrite, loads[index].load);
        rewrite_copy(rewrite, loads[index].load);
        values[index] = rewrite_value(rewrite, loads[index].load);
    }
    dag_exit(out, branch, (Refs){values, count});
    dag_else(out);
    for (uint32_t index = 0; index < count; index++)
        values[index] = dag_undefined(out, dag_type(lifter->dag, loads[index].load));
    dag_exit(out, branch, (Refs){values, count});

    Refs results = dag_close(out);

    for (uint32_t index = 0; index < count; index++)
        rewrite_define(rewrite, loads[index].load, results.items[index]);
}

static void copy_waiting(Lifter *lifter)
{
    const WaitingLoad *loads = lifter->waiting.items;

    for (uint32_t first = 0, end = 0; first < lifter->waiting.count; first = end) {
        while (end < lifter->waiting.count && loads[end].guard == loads[first].guard)
            end++;
        copy_guarded(lifter, loads + first, end - first);
    }
    lifter->waiting.count = 0;
}

/* Guarded loads wait until something needs one, so that no arithmetic comes between their branches. */
static void copy_lifted(Lifter *lifter, Ref ref)
{
    Rewrite *rewrite = &lifter->rewrite;
    Refs operands = dag_operands(lifter->dag, ref);

    for (uint32_t index = 0; index < operands.count; index++)
        if (!rewrite_value(rewrite, operands.items[index]))
            copy_waiting(lifter);
    rewrite_stand_at(rewrite, ref);
    if (is_vector_load(dag_node(lifter->dag, ref)) &&
        lifter->kept_guards.items[lifter->first_guard[ref]].condition)
        VECTOR_PUSH(rewrite->scratch, &lifter->waiting, (WaitingLoad){ref, guard_of(lifter, ref)});
    else
        rewrite_copy(rewrite, ref);
}

bool lift_loads(Dag *out, const Dag *in, Arena *scratch)
{
    if (in->regions.count == 1)
        return false;

    Lifter lifter = {.dag = in, .loaded_before = ARENA_ARRAY(scratch, uint32_t, dag_end(in) + 1)};
    uint32_t *loaded = lifter.loaded_before;
    bool spans_branch = false, is_past_branch = false;

    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
        bool is_load = is_vector_load(dag_node(in, ref));

        loaded[ref + 1] = loaded[ref] + (is_load ? MAX(access_of(in, dag_node(in, ref)).bytes, 1U) : 0);
        is_past_branch |= loaded[ref] && dag_op(in, ref) == OP_END;
        spans_branch |= is_load && is_past_branch;
    }
    if (!spans_branch)
        return false;

    lifter.rewrite = rewrite_begin(out, in, scratch);
    lifter.divergence = dag_divergence(in);
    lifter.live = count_live_words(in, lifter.rewrite.uses, &lifter.divergence, scratch);
    lifter.site = ARENA_ARRAY(scratch, Ref, dag_end(in));
    lifter.lifted_uses = ARENA_ARRAY(scratch, uint32_t, dag_end(in));
    lifter.first_guard = ARENA_ARRAY(scratch, uint32_t, dag_end(in));

    /* Up to the shader's peak, registers cost nothing. */
    lifter.budget = VECTOR_BUDGET;
    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++)
        lifter.budget = MAX(lifter.budget, lifter.live[ref].words[1]);
    lifter.budget = MIN(lifter.budget, (int32_t)in->shader->target.vector_registers * 7 / 8);
    choose_lifts(&lifter);

    const Ref *next = chain_by_site(in, lifter.site, scratch);

    if (!next)
        return false;
    FOR_EACH_LIVE_NODE (&lifter.rewrite, ref) {
        if (lifter.site[ref])
            continue;
        for (Ref lifted = next[ref]; lifted; lifted = next[lifted])
            copy_lifted(&lifter, lifted);
        copy_waiting(&lifter);
        rewrite_stand_at(&lifter.rewrite, ref);
        rewrite_keep(&lifter.rewrite, ref);
    }
    return true;
}
