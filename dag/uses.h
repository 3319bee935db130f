/* Which nodes are live, and how often each is used. */
#ifndef WAVECC_DAG_USES_H
#define WAVECC_DAG_USES_H

#include "dag/dag.h"

/* For each node, 0 if it is dead. Otherwise the number of operands of live nodes that name it, plus one if it
 * has an effect or is part of the control flow. The value that a jump or LOOP gives to a dead RESULT or
 * PARAMETER is no use. A region is dead, with all in it, if skipping it changes nothing.
 * The counts are kept with the DAG. */
const uint32_t *dag_uses(const Dag *dag, Arena *scratch);

/* Whether an operand of a live node counts as a use. */
static inline bool operand_is_live(const Dag *dag, const uint32_t *uses, Ref ref, uint32_t position)
{
    Op op = dag_op(dag, ref);

    if (op == OP_LOOP || op == OP_CONTINUE)
        return uses[region_parameter(dag_region_of(dag, ref), position)] != 0;
    return op != OP_EXIT || uses[region_result(dag_region_of(dag, ref), position)] != 0;
}

#endif
