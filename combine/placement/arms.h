/* The tree of arms, for the passes that choose where something should stand.
 *
 * An arm is named by the node that starts it: a BLOCK, LOOP, IF or ELSE. NO_REF is the shader's top level. */
#ifndef WAVECC_COMBINE_ARMS_H
#define WAVECC_COMBINE_ARMS_H

#include "dag/dag.h"

/* By node, the arm that it stands in. */
Ref *find_arms(const Dag *dag, Arena *arena);

static inline const RegionInfo *region_of_arm(const Dag *dag, Ref arm)
{
    return dag_region(dag, arm ? dag_node(dag, arm)->immediate : WHOLE_SHADER);
}

static inline Ref arm_end(const Dag *dag, Ref arm)
{
    return dag_op(dag, arm) == OP_IF ? region_of_arm(dag, arm)->otherwise : region_of_arm(dag, arm)->end;
}

static inline Ref outer_arm(const Dag *dag, const Ref *arms, Ref arm)
{
    return arms[region_of_arm(dag, arm)->open];
}

/* The innermost that holds both. */
Ref common_arm(const Dag *dag, const Ref *arms, Ref a, Ref b);

/* Whether the node gives the same value wherever it runs, and cannot fault if it runs needlessly. */
bool may_run_anywhere(const Dag *dag, const Node *node);

/* Links the nodes that go to each site, in program order: next[site] is the first, and next[node] the one
 * after it. Returns NULL if no node has a site. */
Ref *chain_by_site(const Dag *dag, const Ref *site, Arena *arena);

#endif
