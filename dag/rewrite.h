/* The forward sweep that every pass makes: reading one DAG and building the next.
 *
 *     Rewrite rewrite = rewrite_begin(out, in, scratch);
 *
 *     FOR_EACH_LIVE_NODE (&rewrite, ref)
 *         rewrite_copy(&rewrite, ref);
 *
 * Dead nodes, dead regions and code that turns out to be unreachable are never visited. Nor are constants,
 * which are copied when first used, and parameters and results, which come with their regions. */
#ifndef WAVECC_DAG_REWRITE_H
#define WAVECC_DAG_REWRITE_H

#include "dag/builder.h"

typedef VECTOR(Ref) RefVector;

typedef struct Rewrite {
    Dag *out;
    const Dag *in;
    Arena *scratch;
    const uint32_t *uses; /* of the input's nodes */
    Ref *values;          /* by input node, what stands for it in the output */
    Region *regions;      /* likewise */
    RefVector list;
    bool keep_loops; /* copy them as they are, even parameters that never change */
} Rewrite;

/* Lets a pass that is about loops skip its sweep. */
static inline bool dag_has_loop(const Dag *dag)
{
    for (Region region = 1; region < dag->regions.count; region++)
        if (dag_region(dag, region)->repeat)
            return true;
    return false;
}

Rewrite rewrite_begin(Dag *out, const Dag *in, Arena *scratch);

/* Returns the first node to visit after `ref`, or the end of the input. Nodes that are built next take the
 * location and the float mode of that node. */
Ref rewrite_next(Rewrite *rewrite, Ref ref);

#define FOR_EACH_LIVE_NODE(rewrite, ref)                                        \
    for (Ref ref = rewrite_next(rewrite, NO_REF); ref < dag_end((rewrite)->in); \
         ref = rewrite_next(rewrite, ref))

/* Gives new nodes the location and float mode of an input node. */
static inline void rewrite_stand_at(Rewrite *rewrite, Ref ref)
{
    const Node *node = dag_node(rewrite->in, ref);

    rewrite->out->location = node->location;
    rewrite->out->float_flags = op_is(node->op, IS_FLOAT_READ | IS_FLOAT_RESULT) ? node->flags : 0;
}

static inline void rewrite_define(Rewrite *rewrite, Ref ref, Ref value)
{
    rewrite->values[ref] = value;
}

/* Copies a constant or another global node on its first use. NO_REF for any other node. */
Ref rewrite_global(Rewrite *rewrite, Ref ref);

static inline Ref rewrite_value(Rewrite *rewrite, Ref ref)
{
    return rewrite->values[ref] ? rewrite->values[ref] : rewrite_global(rewrite, ref);
}

/* An input node with its operands replaced by the output's. Not for a node that has a list. */
static inline Node rewrite_operands(Rewrite *rewrite, Ref ref)
{
    const Node *node = dag_node(rewrite->in, ref);
    unsigned count = op_table[node->op].operands;
    Ref a = count > 0 ? rewrite_value(rewrite, node->arg[0]) : node->arg[0];
    Ref b = count > 1 ? rewrite_value(rewrite, node->arg[1]) : node->arg[1];
    Ref c = count > 2 ? rewrite_value(rewrite, node->arg[2]) : node->arg[2];

    return (Node){node->op, node->type, node->flags, {a, b, c}, node->immediate, node->location};
}

/* The output's values for the operands of any node; of a LOOP or a jump, only for the positions that are
 * kept. They are in rewrite->list, and so last until the next call. */
Refs rewrite_list(Rewrite *rewrite, Ref ref);

/* Whether a position of a loop needs a parameter in the output. */
bool rewrite_keeps_parameter(const Rewrite *rewrite, const RegionInfo *loop, uint32_t position);

/* A faster rewrite_copy, for the nodes that a pass leaves alone. If the operands have the same operations as
 * before, nothing new can fold, so the node is added without a search for an equal one. A pass that builds
 * nodes which may equal these should use rewrite_copy. */
void rewrite_keep(Rewrite *rewrite, Ref ref);

/* Copies any node, control flow included. */
void rewrite_copy(Rewrite *rewrite, Ref ref);

#endif
