/* Where the nodes that may move should stand. */
#ifndef WAVECC_COMBINE_PLACEMENT_H
#define WAVECC_COMBINE_PLACEMENT_H

#include "dag/divergence.h"

/* An arm is named by the node that starts it: a BLOCK, LOOP, IF or ELSE; NO_REF is the shader's top level. */
typedef struct Placement {
    const Dag *dag;
    Arena *arena;
    const uint32_t *uses;
    Divergence divergence;
    Ref *arm;  /* by node, the arm that it stands in */
    Ref *site; /* by node: the LOOP that it goes before, the IF or ELSE that it goes after, or NO_REF to stay
                */
} Placement;

Ref *find_arms(const Dag *dag, Arena *arena);

/* Chains the nodes of each site, from the site on, in their old order. NULL if no node has a site. */
Ref *chain_by_site(const Dag *dag, const Ref *site, Arena *arena);

/* hoist.c, then sink.c */
void choose_hoists(Placement *placement);
void choose_sinks(Placement *placement);

static inline const RegionInfo *region_of_arm(const Dag *dag, Ref arm)
{
    return dag_region(dag, arm ? dag_node(dag, arm)->immediate : WHOLE_SHADER);
}

#endif
