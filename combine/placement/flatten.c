/* If-conversion: a small region without effects runs all its paths, and SELECTs pick its results.
 *
 * A divergent branch costs three to five scalar instructions and usually runs both arms anyway. A uniform one
 * is cheap and does skip work, so it must be tiny to be flattened.
 *
 * A region's exits may come from inside IFs that it holds, as a function's early returns do. Each exit is
 * taken if the conditions of those IFs hold and no earlier exit was.
 *
 * Needs: divergence.  Keeps: the order of effects.  Cost: two forward sweeps. */
#include "combine/passes.h"

#include "dag/analysis/access.h"
#include "dag/analysis/divergence.h"
#include "dag/rewrite.h"

enum {
    MOST_DIVERGENT_WORK = 18,
    MOST_UNIFORM_WORK = 3,
    SLOW_WORK = 4, /* of a transcendental, a double or a vector load */
    FORBIDDEN = 1 << 24,
};

typedef struct RegionFacts {
    uint32_t work;
    uint32_t outermost;  /* the least depth that an exit inside it goes to */
    bool has_inner_exit; /* one of its own exits is inside another region */
    bool is_flattened;
    Ref condition; /* in the output, of the current arm */
} RegionFacts;

typedef struct Flattener {
    Rewrite rewrite;
    Divergence divergence;
    RegionFacts *regions;
    Region current;
} Flattener;

/* Buffer loads cannot fault, wherever they point. */
static uint32_t work_of(const Flattener *flattener, Ref ref)
{
    const Dag *in = flattener->rewrite.in;
    const Node *node = dag_node(in, ref);
    Op op = (Op)node->op, family = access_family(op);

    if (op == OP_LOOP)
        return FORBIDDEN;
    if (op_is(op, IS_CONTROL) || dag_is_global(in, ref) || op_is(op, IS_FREE) || op == OP_CONCAT)
        return 0;
    if (op_is(op, IS_PURE))
        return op_is(op, IS_SLOW) || (op_is(op, IS_FLOAT_RESULT) && node->type == VALUE_B64) ? SLOW_WORK : 1;
    if (!node_is_shareable(in, node) || is_divergent(&flattener->divergence, node->arg[0]))
        return FORBIDDEN;
    if (family == OP_SBUFFER_LOAD || dag_op(in, node->arg[0]) == OP_ARGUMENTS)
        return 2;
    return family == OP_BUFFER_LOAD ? SLOW_WORK : FORBIDDEN;
}

static bool is_worth_flattening(const Flattener *flattener, Region region)
{
    const Dag *in = flattener->rewrite.in;
    const RegionInfo *info = dag_region(in, region);
    uint32_t work = flattener->regions[region].work, choices = 0;
    uint16_t hints = dag_node(in, info->open)->flags;

    for (uint32_t position = 0; position < info->result_count; position++) {
        Ref result = region_result(info, position);

        if (flattener->rewrite.uses[result] && dag_type(in, result) != VALUE_BOOL)
            choices += (info->exit_count - 1) * (uint32_t)divide_up(dag_bits(in, result), 32);
    }
    if (work >= FORBIDDEN || (hints & (HINT_FLATTEN | HINT_KEEP_BRANCH)))
        return work < FORBIDDEN && !(hints & HINT_KEEP_BRANCH);
    if (region_is_divergent(&flattener->divergence, region))
        return work + choices <= MOST_DIVERGENT_WORK || work == 0;
    return work <= MOST_UNIFORM_WORK && choices <= MOST_UNIFORM_WORK + (work == 0);
}

/* If an exit inside a region goes to one further out, the inner region is flattened only together with the
 * outer one. It must then be an IF that is not left early itself, so that its condition alone decides whether
 * that exit is reached. */
static void decide_region(Flattener *flattener, Region region)
{
    const Dag *in = flattener->rewrite.in;
    const RegionInfo *info = dag_region(in, region);
    RegionFacts *facts = &flattener->regions[region], *outer = &flattener->regions[info->parent];
    bool holds_its_exits = facts->outermost >= info->depth;
    bool can_follow_outer = !holds_its_exits && dag_op(in, info->open) == OP_IF && !facts->has_inner_exit;

    facts->is_flattened = holds_its_exits && is_worth_flattening(flattener, region);
    if (!facts->is_flattened && !can_follow_outer)
        facts->work = FORBIDDEN;
    outer->work = MIN(outer->work + facts->work + info->result_count, (uint32_t)FORBIDDEN);
    outer->outermost = MIN(outer->outermost, facts->outermost);
}

static bool choose_regions(Flattener *flattener)
{
    const Dag *in = flattener->rewrite.in;
    Region current = WHOLE_SHADER;
    bool any = false;

    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
        const Node *node = dag_node(in, ref);

        if (!flattener->rewrite.uses[ref])
            continue;
        if (dag_opens_region(in, ref)) {
            current = node->immediate;
            flattener->regions[current].outermost = UINT32_MAX;
        }

        RegionFacts *facts = &flattener->regions[current];

        facts->work = MIN(facts->work + work_of(flattener, ref), (uint32_t)FORBIDDEN);
        if (node->op == OP_EXIT) {
            facts->outermost = MIN(facts->outermost, dag_region_of(in, ref)->depth);
            flattener->regions[node->immediate].has_inner_exit |= node->immediate != current;
        } else if (node->op == OP_END) {
            decide_region(flattener, current);
            any |= facts->is_flattened;
            current = dag_region(in, current)->parent;
        }
    }
    for (Region region = 1; region < in->regions.count; region++)
        flattener->regions[region].is_flattened |=
            flattener->regions[dag_region(in, region)->parent].is_flattened;
    return any;
}

/* An exit's value is the condition under which it is taken, if no earlier one is. */
static void note_exit(Flattener *flattener, Ref ref)
{
    const Dag *in = flattener->rewrite.in;
    Dag *out = flattener->rewrite.out;
    Ref taken = dag_truth(out, true);

    for (Region region = flattener->current;; region = dag_region(in, region)->parent) {
        const RegionInfo *info = dag_region(in, region);
        bool is_target = region == dag_node(in, ref)->immediate;

        /* An IF's exits from its first arm all come before those from its second. */
        if (dag_op(in, info->open) == OP_IF &&
            !(is_target && ref > info->otherwise && flattener->regions[region].outermost >= info->depth))
            taken = dag_binary(out, OP_AND, taken, flattener->regions[region].condition);
        if (is_target)
            break;
    }
    rewrite_define(&flattener->rewrite, ref, taken);
}

static void choose_results(Rewrite *rewrite, const RegionInfo *region)
{
    for (uint32_t position = 0; position < region->result_count; position++) {
        Ref result = NO_REF;

        for (Ref exit = region->last_exit; exit && rewrite->uses[region_result(region, position)];
             exit = dag_previous_exit(rewrite->in, exit)) {
            Ref value = rewrite_value(rewrite, dag_operands(rewrite->in, exit).items[position]);

            result =
                result ? dag_ternary(rewrite->out, OP_SELECT, rewrite->values[exit], value, result) : value;
        }
        rewrite_define(rewrite, region_result(region, position), result);
    }
}

static void flatten_control(Flattener *flattener, Ref ref)
{
    Rewrite *rewrite = &flattener->rewrite;
    const Node *node = dag_node(rewrite->in, ref);
    RegionFacts *facts = &flattener->regions[node->immediate];

    if (dag_opens_region(rewrite->in, ref))
        flattener->current = node->immediate;
    switch (node->op) {
    case OP_IF: facts->condition = rewrite_value(rewrite, node->arg[0]); break;
    case OP_ELSE: facts->condition = dag_unary(rewrite->out, OP_NOT, facts->condition); break;
    case OP_EXIT: note_exit(flattener, ref); break;
    case OP_END:
        choose_results(rewrite, dag_region_of(rewrite->in, ref));
        flattener->current = dag_region_of(rewrite->in, ref)->parent;
        break;
    default: break;
    }
}

bool flatten_branches(Dag *out, const Dag *in, Arena *scratch)
{
    if (in->regions.count == 1)
        return false;

    Flattener flattener = {.rewrite = rewrite_begin(out, in, scratch),
                           .regions = ARENA_ARRAY(scratch, RegionFacts, in->regions.count)};

    flattener.divergence = dag_divergence(in);
    if (!choose_regions(&flattener))
        return false;
    FOR_EACH_LIVE_NODE (&flattener.rewrite, ref) {
        if (op_is(dag_op(in, ref), IS_CONTROL) &&
            flattener.regions[dag_node(in, ref)->immediate].is_flattened)
            flatten_control(&flattener, ref);
        else
            rewrite_keep(&flattener.rewrite, ref);
    }
    return true;
}
