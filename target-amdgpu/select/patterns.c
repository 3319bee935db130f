/* Shapes in the DAG that the idioms of both units look for. */
#include "target-amdgpu/select/selector.h"

bool select_all_absorb(const Selector *selector, Ref ref, User users)
{
    /* Each user keeps the node's operands alive in place of the node. */
    enum { MAX_USERS = 4 };

    return select_can_absorb(selector, ref) ||
           (select_is_near(selector, ref) && selector->uses[ref] <= MAX_USERS &&
            !(selector->placements[ref].users & ~users));
}

bool select_are_disjoint(const Selector *selector, Ref a, Ref b)
{
    return (selector->known[a].zeros | selector->known[b].zeros) == UINT32_MAX;
}

bool select_match_truth(const Selector *selector, Ref ref, Condition *condition)
{
    const Dag *dag = selector->dag;
    const Node *choice = select_match(selector, ref, OP_SELECT);

    for (unsigned one = 1; choice && one <= 2; one++) {
        if (dag_is_constant(dag, choice->arg[one], 1) && dag_is_constant(dag, choice->arg[3 - one], 0)) {
            *condition = select_condition(selector, choice->arg[0]);
            condition->inverted ^= one == 2;
            return true;
        }
    }
    return false;
}

bool select_match_low_mask(const Selector *selector, const Node *node, Ref *width)
{
    const Dag *dag = selector->dag;
    const Node *bit = node->op == OP_IADD && dag_is_constant(dag, node->arg[1], UINT32_MAX)
                          ? dag_node(dag, node->arg[0])
                          : NULL;

    if (!bit || bit->op != OP_SHL || !dag_is_constant(dag, bit->arg[0], 1))
        return false;
    *width = bit->arg[1];
    return true;
}
