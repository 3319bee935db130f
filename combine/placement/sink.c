/* Choosing what to move into branches: a value that only one arm of an IF needs is computed there.
 * One that is needed only after an early exit, such as `if (id >= count) return`, is computed after that.
 *
 * Nothing sinks into a loop. Loads stay, since they should start early. */
#include "combine/placement/placement.h"

#include "dag/uses.h"

#define NOT_USED UINT32_MAX

enum { FARTHEST_EXIT = 300 }; /* in nodes. Beyond that, the operands that stay behind live too long */

/* The innermost arm of an IF, from `needed` out to `own`, that no loop separates from `own`. */
static Ref deepest_branch(const NodeSites *placement, Ref own, Ref needed)
{
    Ref best = NO_REF;

    for (; needed > own; needed = outer_arm(placement->dag, placement->arm, needed)) {
        if (dag_op(placement->dag, needed) == OP_LOOP)
            best = NO_REF;
        else if (!best && dag_op(placement->dag, needed) != OP_BLOCK)
            best = needed;
    }
    return best;
}

/* An IF of which only one arm goes on. The test that ends a loop's body does not count: code after it would
 * cost each iteration a second branch. */
static bool is_early_exit(const Dag *dag, const RegionInfo *region)
{
    return region->otherwise && region->exit_count == 1 &&
           dag_region(dag, region->parent)->repeat != region_result(region, region->result_count);
}

/* By node, the END of the last early exit that control must have passed to get there. */
static Ref *find_early_exits(const NodeSites *placement)
{
    const Dag *dag = placement->dag;
    Ref *passed = ARENA_UNSET_ARRAY(placement->arena, Ref, dag_end(dag)), last = passed[NO_REF] = NO_REF;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        if (placement->uses[ref] && op_kind(dag_op(dag, ref)) == KIND_CLOSER) {
            const RegionInfo *region = dag_region_of(dag, ref);

            last = ref == region->end && is_early_exit(dag, region) ? ref : passed[region->open];
        }
        passed[ref] = last;
    }
    return passed;
}

/* The last early exit before `first_use` that lies in `needed` or around it, and in no loop inside `own`. */
static Ref last_early_exit(const NodeSites *placement, const Ref *passed, Ref own, Ref needed, Ref first_use)
{
    const Dag *dag = placement->dag;
    Ref end = passed[first_use];

    while (end && (placement->arm[end] > needed ||
                   dag_region_of(dag, end)->loop_depth > region_of_arm(dag, own)->loop_depth))
        end = passed[placement->arm[end]];
    return end;
}

/* Sinking a node keeps its operands live in its place, which takes more registers if two of them died here.
 */
static bool would_add_pressure(const NodeSites *placement, Ref ref)
{
    Refs operands = dag_operands(placement->dag, ref);
    unsigned dying = 0;

    for (uint32_t index = 0; index < operands.count; index++)
        dying += !dag_is_global(placement->dag, operands.items[index]) &&
                 placement->uses[operands.items[index]] == 1;
    return dying > 1;
}

/* Where a value's users stand, once they have moved. */
typedef struct Need {
    Ref arm;   /* the innermost that holds them all; NOT_USED before any is seen */
    Ref first; /* the place of the first */
} Need;

void choose_sinks(NodeSites *placement)
{
    const Dag *dag = placement->dag;
    const Ref *passed = find_early_exits(placement);
    Need *needs =
        memset(ARENA_UNSET_ARRAY(placement->arena, Need, dag_end(dag)), 0xff, dag_end(dag) * sizeof(Need));
    Ref next_loop = NOT_USED;

    for (Ref ref = dag_end(dag); ref-- > FIRST_REF;) {
        if (!placement->uses[ref] || dag_is_global(dag, ref))
            continue;
        if (dag_op(dag, ref) == OP_LOOP)
            next_loop = ref;

        Refs operands = dag_operands(dag, ref);
        Ref place = placement->site[ref] ? placement->site[ref] : ref, arm = placement->arm[place];

        if (!placement->site[ref] && op_is(dag_op(dag, ref), IS_PURE) && operands.count &&
            dag_op(dag, ref) != OP_EXTRACT) {
            Ref branch = deepest_branch(placement, arm, needs[ref].arm);
            Ref early_exit = last_early_exit(placement, passed, arm, needs[ref].arm, needs[ref].first);
            Ref site = early_exit <= ref + FARTHEST_EXIT ? MAX(branch, early_exit) : branch;

            if (site > ref && (site < next_loop || !would_add_pressure(placement, ref))) {
                place = placement->site[ref] = site;
                arm = site == branch ? branch : placement->arm[site];
            }
        }
        for (uint32_t index = 0; index < operands.count; index++) {
            Need *need = &needs[operands.items[index]];

            if (dag_is_global(dag, operands.items[index]) ||
                !operand_is_live(dag, placement->uses, ref, index))
                continue;
            need->arm = need->arm == NOT_USED ? arm : common_arm(dag, placement->arm, need->arm, arm);
            need->first = MIN(need->first, place);
        }
    }
}
