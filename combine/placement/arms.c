/* The tree of arms. */
#include "combine/placement/arms.h"

#include "dag/analysis/access.h"

Ref *find_arms(const Dag *dag, Arena *arena)
{
    Ref *arms = ARENA_ARRAY(arena, Ref, dag_end(dag)), arm = NO_REF;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        if (dag_op(dag, ref) == OP_END || dag_op(dag, ref) == OP_ELSE)
            arm = arms[dag_region_of(dag, ref)->open];
        arms[ref] = arm;
        if (dag_opens_region(dag, ref) || dag_op(dag, ref) == OP_ELSE)
            arm = ref;
    }
    return arms;
}

/* An inner arm starts after the arms around it, so the answer is the earlier of the two or lies around that.
 */
Ref common_arm(const Dag *dag, const Ref *arms, Ref a, Ref b)
{
    Ref arm = MIN(a, b);

    while (arm && arm_end(dag, arm) <= MAX(a, b))
        arm = outer_arm(dag, arms, arm);
    return arm;
}

bool may_run_anywhere(const Dag *dag, const Node *node)
{
    Op family = access_family((Op)node->op);

    if (!op_is(node->op, IS_MEMORY_READ))
        return op_is(node->op, IS_PURE);
    return node_is_shareable(dag, node) &&
           (family == OP_SBUFFER_LOAD || family == OP_BUFFER_LOAD ||
            (dag_op(dag, node->arg[0]) == OP_ARGUMENTS && dag_op(dag, node->arg[1]) == OP_CONSTANT));
}

Ref *chain_by_site(const Dag *dag, const Ref *site, Arena *arena)
{
    Ref *next = ARENA_ARRAY(arena, Ref, dag_end(dag));
    bool any = false;

    for (Ref ref = dag_end(dag); ref-- > FIRST_REF;) {
        if (site[ref]) {
            next[ref] = next[site[ref]];
            next[site[ref]] = ref;
            any = true;
        }
    }
    return any ? next : NULL;
}
