/* Where the nodes that may move should stand. */
#ifndef WAVECC_COMBINE_PLACEMENT_H
#define WAVECC_COMBINE_PLACEMENT_H

#include "combine/placement/arms.h"
#include "dag/analysis/divergence.h"

typedef struct NodeSites {
    const Dag *dag;
    Arena *arena;
    const uint32_t *uses;
    Divergence divergence;
    Ref *arm; /* by node, the arm that it stands in */

    /* By node: the LOOP that it goes before, the IF, ELSE or END that it goes after, or NO_REF if it stays.
     */
    Ref *site;
} NodeSites;

/* hoist.c, then sink.c */
void choose_hoists(NodeSites *placement);
void choose_sinks(NodeSites *placement);

#endif
