/* What a DAG keeps while it is being built. For the builder's own files only. */
#ifndef WAVECC_DAG_BUILDER_STATE_H
#define WAVECC_DAG_BUILDER_STATE_H

#include "dag/builder.h"

typedef struct SharedNode {
    Ref ref;
    uint32_t hash;
    uint32_t next; /* in its bucket, counted from 1 */
} SharedNode;

/* A chained hash table whose entries form a stack, so that leaving a region forgets its nodes. */
typedef struct NodeTable {
    VECTOR(SharedNode) entries;
    uint32_t *buckets;
    uint32_t bucket_count;
} NodeTable;

/* The sizes of the two stacks of shared nodes, to which leaving a region cuts them back. */
typedef struct SharedMark {
    uint32_t entries, claims;
} SharedMark;

typedef struct OpenRegion {
    Region region;
    SharedMark shared; /* before it opened */
    bool second_arm_reachable;
} OpenRegion;

typedef struct Builder {
    NodeTable scoped, global;

    /* Most nodes are the first user of their latest operand. Such a node is recorded beside that operand,
     * whose entry is likely to be in the processor's cache, and only the other nodes go to the hash table. */
    VECTOR(Ref) first_user; /* by node */
    VECTOR(Ref) claims;     /* the operands that have one, as a stack */

    VECTOR(OpenRegion) open;
    VECTOR(Ref) results;
    Ref last_code; /* the latest node that is not global */
} Builder;

_Noreturn void builder_refuse_size(const Dag *dag);

/* Adds a node, which the caller fills in. */
static inline Node *builder_add_node(Dag *dag, Op op)
{
    if (dag_end(dag) >= LIMIT_NODES)
        builder_refuse_size(dag);
    if (op_kind(op) != KIND_GLOBAL)
        dag->builder->last_code = dag_end(dag);
    VECTOR_RESERVE(dag->arena, &dag->nodes, dag_end(dag) + 1);
    return &dag->nodes.items[dag->nodes.count++];
}

void builder_set_list(Dag *dag, Node *node, Refs operands);
void builder_forget_shared(Builder *builder, SharedMark keep);

/* The simpler equivalent of a pure node that is about to be added, or NO_REF. */
Ref fold_node(Dag *dag, const Node *node);
Ref fold_concat(Dag *dag, ValueType type, Refs parts);

#endif
