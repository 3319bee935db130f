/* The DAG: one array of nodes for the whole shader, in program order, operands before users.
 *
 * Nodes are named by index and have no use lists. A pass reads one DAG and builds the next; an analysis is
 * an array beside the nodes. This header is for reading a DAG; dag/builder.h makes one. */
#ifndef WAVECC_DAG_DAG_H
#define WAVECC_DAG_DAG_H

#include "dag/ops.h"
#include "dag/shader.h"
#include "support/bits.h"

typedef uint32_t Ref;
typedef uint32_t Region;

enum { NO_REF = 0, FIRST_REF = 1 };
enum { WHOLE_SHADER = 0 }; /* the Region around all others */

/* A compile takes up to 3 microseconds and 500 bytes for each node, so this keeps it within 5 seconds and 1
 * GiB. The largest shader of the corpus has under a twentieth as many. */
enum { LIMIT_NODES = 1000000 };

typedef struct Node {
    uint16_t op;   /* Op */
    uint16_t type; /* ValueType */
    uint32_t flags;
    Ref arg[3]; /* the operands; a CONSTANT keeps its bits here, and a LIST where its operands are */
    uint32_t immediate;
    Location location;
} Node;

typedef struct RegionInfo {
    Ref open, otherwise, end; /* BLOCK, IF or LOOP; ELSE; END */
    Ref repeat;               /* a loop's CONTINUE, or NO_REF if it never repeats */
    Ref last_exit;            /* dag_previous_exit leads to the others */
    uint32_t exit_count, result_count;
    Region parent;
    uint32_t depth, loop_depth; /* counting the region itself */
} RegionInfo;

/* What has been worked out about a finished DAG, or NULL. Many passes find nothing to do, and the next pass
 * then reads the same DAG. */
typedef struct KeptAnalyses {
    const uint32_t *uses;
    const struct Divergence *divergence;
} KeptAnalyses;

typedef struct Dag {
    Shader *shader;
    Arena *arena;
    VECTOR(Node) nodes;
    VECTOR(Ref) lists;
    VECTOR(RegionInfo) regions; /* in the order of opening; one that was dissolved has no `open` */
    KeptAnalyses *kept;         /* from dag_finish on */

    /* While building: what new nodes are given, and whether control can get to them. */
    Location location;
    uint32_t float_flags;
    bool reachable;
    struct Builder *builder;
} Dag;

typedef struct Refs {
    const Ref *items;
    uint32_t count;
} Refs;

static inline Ref dag_end(const Dag *dag)
{
    return dag->nodes.count;
}

/* Like every pointer into a DAG, this is good only until a node is added to that DAG. */
static inline const Node *dag_node(const Dag *dag, Ref ref)
{
    return &dag->nodes.items[ref];
}

static inline Op dag_op(const Dag *dag, Ref ref)
{
    return (Op)dag->nodes.items[ref].op;
}

static inline ValueType dag_type(const Dag *dag, Ref ref)
{
    return (ValueType)dag->nodes.items[ref].type;
}

static inline unsigned dag_bits(const Dag *dag, Ref ref)
{
    return value_bits(dag_type(dag, ref));
}

static inline Refs node_operands(const Dag *dag, const Node *node)
{
    unsigned count = op_table[node->op].operands;

    return count == OPERAND_LIST ? (Refs){dag->lists.items + node->arg[0], node->arg[1]}
                                 : (Refs){node->arg, count};
}

/* Of a node without a list: the operand at `index`, or NO_REF past its last. A sweep that treats all three
 * alike needs no loop over the operands, whose end the processor could not predict. */
static inline Ref node_operand_or_none(const Node *node, unsigned index)
{
    return node->arg[index] & -(Ref)(index < op_table[node->op].operands);
}

static inline Refs dag_operands(const Dag *dag, Ref ref)
{
    return node_operands(dag, dag_node(dag, ref));
}

/* A CONSTANT has at most 64 bits, and zeros above its type's. */
static inline uint64_t node_constant(const Node *node)
{
    return node->arg[0] | (uint64_t)node->arg[1] << 32;
}

static inline bool match_constant(const Dag *dag, Ref ref, uint64_t *bits)
{
    const Node *node = dag_node(dag, ref);

    if (node->op != OP_CONSTANT)
        return false;
    *bits = node_constant(node);
    return true;
}

static inline bool dag_is_constant(const Dag *dag, Ref ref, uint64_t bits)
{
    return dag_op(dag, ref) == OP_CONSTANT && node_constant(dag_node(dag, ref)) == bits;
}

/* Whether any later node may use it, whatever regions lie between. */
static inline bool dag_is_global(const Dag *dag, Ref ref)
{
    return op_kind(dag_op(dag, ref)) == KIND_GLOBAL;
}

static inline bool dag_opens_region(const Dag *dag, Ref ref)
{
    return op_kind(dag_op(dag, ref)) == KIND_OPENER;
}

static inline const RegionInfo *dag_region(const Dag *dag, Region region)
{
    return &dag->regions.items[region];
}

/* The region that a BLOCK, IF, ELSE, LOOP or END belongs to, or that an EXIT or CONTINUE names. */
static inline const RegionInfo *dag_region_of(const Dag *dag, Ref ref)
{
    return dag_region(dag, dag_node(dag, ref)->immediate);
}

static inline Ref dag_previous_exit(const Dag *dag, Ref exit)
{
    return dag_node(dag, exit)->arg[2];
}

static inline Ref region_parameter(const RegionInfo *loop, uint32_t position)
{
    return loop->open + 1 + position;
}

static inline Ref region_result(const RegionInfo *region, uint32_t position)
{
    return region->end + 1 + position;
}

/* The loop of a PARAMETER, or the region of a RESULT. */
static inline const RegionInfo *dag_owner(const Dag *dag, Ref ref)
{
    return dag_region_of(dag, ref - 1 - dag_node(dag, ref)->immediate);
}

static inline MemoryScope node_scope(const Node *node)
{
    return (MemoryScope)(node->flags & ACCESS_SCOPE);
}

static inline Atomic node_atomic(const Node *node)
{
    return (Atomic)((node->flags & ACCESS_ATOMIC_MASK) >> ACCESS_ATOMIC_SHIFT);
}

/* Whether the node must stay though nothing uses its value. */
static inline bool node_has_effect(const Node *node)
{
    return op_is(node->op, IS_EFFECT) || (op_is(node->op, IS_MEMORY_READ) && (node->flags & ACCESS_VOLATILE));
}

/* Whether equal operands give an equal value anywhere, as for a pure node or a load of unwritten memory. */
static inline bool node_is_shareable(const Dag *dag, const Node *node)
{
    if (!op_is(node->op, IS_MEMORY_READ))
        return op_is(node->op, IS_PURE);
    if (node->op == OP_LOAD)
        return dag_op(dag, node->arg[0]) == OP_ARGUMENTS || dag_op(dag, node->arg[0]) == OP_CONSTANT_TABLE;
    return op_is(node->op, IS_TARGET) && (node->flags & ACCESS_READ_ONLY) && !node_has_effect(node) &&
           op_table[node->op].operands != OPERAND_LIST;
}

/* The form of a pass. It returns false if it finds nothing to do; `out` is then ignored.
 * The caller begins and finishes `out`, and resets `scratch` afterwards. */
typedef bool DagPass(Dag *out, const Dag *in, Arena *scratch);

#endif
