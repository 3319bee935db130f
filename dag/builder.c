/* The constructor: it types a node, folds it if it can, and shares it if it is pure. */
#include "dag/builder_state.h"

#include "dag/evaluate.h"
#include "support/map.h"

enum { FIRST_BUCKET_COUNT = 256 };

void dag_begin(Dag *dag, Shader *shader, Arena *arena)
{
    *dag = (Dag){.shader = shader, .arena = arena, .reachable = true, .builder = ARENA_NEW(arena, Builder)};
    VECTOR_PUSH(arena, &dag->nodes, (Node){.op = OP_NOTHING});
    VECTOR_PUSH(arena, &dag->regions, (RegionInfo){0});
    VECTOR_PUSH(arena, &dag->lists, NO_REF); /* so that an empty list has an address */
}

static void grow_table(Dag *dag, NodeTable *table)
{
    uint32_t bucket_count = table->bucket_count ? 4 * table->bucket_count : FIRST_BUCKET_COUNT;

    table->bucket_count = bucket_count;
    table->buckets = ARENA_ARRAY(dag->arena, uint32_t, bucket_count);
    for (uint32_t index = 0; index < table->entries.count; index++) {
        SharedNode *entry = &table->entries.items[index];
        uint32_t *bucket = &table->buckets[entry->hash & (bucket_count - 1)];

        entry->next = *bucket;
        *bucket = index + 1;
    }
}

void dag_reserve(Dag *dag, uint32_t nodes)
{
    VECTOR_RESERVE(dag->arena, &dag->nodes, nodes);
}

void builder_forget_shared(Builder *builder, SharedMark keep)
{
    NodeTable *table = &builder->scoped;

    while (builder->claims.count > keep.claims)
        builder->first_user.items[VECTOR_POP(&builder->claims)] = NO_REF;
    while (table->entries.count > keep.entries) {
        SharedNode entry = VECTOR_POP(&table->entries);

        table->buckets[entry.hash & (table->bucket_count - 1)] = entry.next;
    }
}

void builder_refuse_size(const Dag *dag)
{
    diagnose_fatal(dag->shader->diagnostics, dag->location,
                   "the shader is too large: over the limit of %d operations after inlining and unrolling",
                   LIMIT_NODES);
}

Ref dag_append(Dag *dag, const Node *node)
{
    Node *added = builder_add_node(dag, (Op)node->op);

    *added = *node;
    added->location = dag->location;
    return dag_end(dag) - 1;
}

void builder_set_list(Dag *dag, Node *node, Refs operands)
{
    /* Lists count against the limit too: a region can carry many values through many exits. */
    if (dag->lists.count + (size_t)operands.count >= (size_t)8 * LIMIT_NODES)
        diagnose_fatal(dag->shader->diagnostics, dag->location,
                       "the shader is too large: its branches pass over %d values in all", 8 * LIMIT_NODES);
    VECTOR_RESERVE(dag->arena, &dag->lists, (size_t)dag->lists.count + operands.count);
    node->arg[0] = dag->lists.count;
    node->arg[1] = operands.count;
    for (uint32_t index = 0; index < operands.count; index++)
        dag->lists.items[dag->lists.count++] = operands.items[index];
}

static uint32_t hash_node(const Dag *dag, const Node *node)
{
    uint64_t hash = hash_mix(node->op + ((uint64_t)node->immediate << 16), (uint64_t)node->flags << 32);

    if (op_table[node->op].operands != OPERAND_LIST)
        return (uint32_t)hash_mix(hash_mix(hash, node->arg[0]),
                                  node->arg[1] + ((uint64_t)node->arg[2] << 24));
    for (uint32_t index = 0; index < node->arg[1]; index++)
        hash = hash_mix(hash, dag->lists.items[node->arg[0] + index]);
    return (uint32_t)hash;
}

static bool nodes_equal(const Dag *dag, const Node *a, const Node *b)
{
    if (a->op != b->op || a->type != b->type || a->flags != b->flags || a->immediate != b->immediate ||
        a->arg[1] != b->arg[1] || a->arg[2] != b->arg[2])
        return false;
    if (op_table[a->op].operands != OPERAND_LIST)
        return a->arg[0] == b->arg[0];
    return memcmp(dag->lists.items + a->arg[0], dag->lists.items + b->arg[0], a->arg[1] * sizeof(Ref)) == 0;
}

static uint32_t *bucket_of(Dag *dag, NodeTable *table, uint32_t hash)
{
    if (table->entries.count >= table->bucket_count)
        grow_table(dag, table);
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static Ref add_shared(Dag *dag, NodeTable *table, uint32_t hash, const Node *node)
{
    uint32_t *bucket = bucket_of(dag, table, hash);
    Ref ref = dag_append(dag, node);

    VECTOR_PUSH(dag->arena, &table->entries, (SharedNode){ref, hash, *bucket});
    *bucket = table->entries.count;
    return ref;
}

static Ref share(Dag *dag, NodeTable *table, const Node *node)
{
    uint32_t hash = hash_node(dag, node);

    for (uint32_t link = *bucket_of(dag, table, hash); link; link = table->entries.items[link - 1].next) {
        const SharedNode *entry = &table->entries.items[link - 1];

        if (entry->hash == hash && nodes_equal(dag, dag_node(dag, entry->ref), node))
            return entry->ref;
    }
    return add_shared(dag, table, hash, node);
}

static Ref unless_global(const Dag *dag, Ref ref)
{
    return ref & -(Ref)!dag_is_global(dag, ref);
}

static Ref latest_operand(const Dag *dag, const Node *node)
{
    Ref latest = NO_REF;

    if (op_table[node->op].operands != OPERAND_LIST) {
        Ref a = unless_global(dag, node_operand_or_none(node, 0));
        Ref b = unless_global(dag, node_operand_or_none(node, 1));
        Ref c = unless_global(dag, node_operand_or_none(node, 2));

        return MAX(MAX(a, b), c);
    }
    for (uint32_t index = 0; index < node->arg[1]; index++)
        latest = MAX(latest, unless_global(dag, dag->lists.items[node->arg[0] + index]));
    return latest;
}

static Ref share_in_scope(Dag *dag, const Node *node)
{
    Builder *builder = dag->builder;
    Ref operand = latest_operand(dag, node);

    if (operand >= builder->first_user.count) {
        uint32_t known = builder->first_user.count;

        VECTOR_RESERVE(dag->arena, &builder->first_user, dag->nodes.capacity);
        builder->first_user.count = dag->nodes.capacity;
        memset(builder->first_user.items + known, 0, (builder->first_user.count - known) * sizeof(Ref));
    }

    Ref first = builder->first_user.items[operand];

    if (first)
        return nodes_equal(dag, dag_node(dag, first), node) ? first : share(dag, &builder->scoped, node);
    VECTOR_PUSH(dag->arena, &builder->claims, operand);
    return builder->first_user.items[operand] = dag_append(dag, node);
}

/* Constants are asked for most often, so they have a search of their own, which makes no node unless it
 * fails. */
Ref dag_constant(Dag *dag, ValueType type, uint64_t bits)
{
    NodeTable *table = &dag->builder->global;

    bits &= low_mask(value_bits(type));

    uint32_t hash = (uint32_t)hash_mix(hash_mix(0, bits), type);

    for (uint32_t link = *bucket_of(dag, table, hash); link; link = table->entries.items[link - 1].next) {
        const SharedNode *entry = &table->entries.items[link - 1];

        if (entry->hash == hash && dag_is_constant(dag, entry->ref, bits) &&
            dag_type(dag, entry->ref) == type)
            return entry->ref;
    }
    return add_shared(dag, table, hash,
                      &(Node){.op = OP_CONSTANT, .type = type, .arg = {(Ref)bits, (Ref)(bits >> 32)}});
}

Ref dag_float(Dag *dag, ValueType type, double value)
{
    return dag_constant(dag, type, float_bits(type, value));
}

Ref dag_undefined(Dag *dag, ValueType type)
{
    return share(dag, &dag->builder->global, &(Node){.op = OP_UNDEFINED, .type = type});
}

/* Constants go to the right, and otherwise the earlier operand comes first, so that a + b meets b + a. */
static void order_operands(const Dag *dag, Node *node)
{
    Ref a = node->arg[0], b = node->arg[1];
    bool a_is_global = dag_is_global(dag, a), b_is_global = dag_is_global(dag, b);

    if (a_is_global ? !b_is_global || dag_op(dag, b) == OP_UNDEFINED : !b_is_global && a > b) {
        node->arg[0] = b;
        node->arg[1] = a;
    }
}

Ref dag_place(Dag *dag, const Node *node)
{
    if (!dag->reachable)
        return node->type == VALUE_VOID ? NO_REF : dag_undefined(dag, (ValueType)node->type);
    return node_is_shareable(dag, node) ? share_in_scope(dag, node) : dag_append(dag, node);
}

Ref dag_fold(Dag *dag, Node *node)
{
    ValueType type = node_result_type(dag, node);

    /* A copied node has its type already. Without the write, what follows need not wait for the operand's. */
    if (node->type != type)
        node->type = type;
    if (!op_is(node->op, IS_PURE) && node->op != OP_LOAD)
        return NO_REF;
    if (node->op == OP_CONSTANT)
        return dag_constant(dag, (ValueType)node->type, node_constant(node));
    if (node->op == OP_UNDEFINED)
        return dag_undefined(dag, (ValueType)node->type);
    if (op_is(node->op, IS_FLOAT_READ | IS_FLOAT_RESULT) && node->op != OP_FNEG && node->op != OP_FABS)
        node->flags |= dag->float_flags;
    if (op_is(node->op, IS_COMMUTATIVE))
        order_operands(dag, node);
    return fold_node(dag, node);
}

Ref dag_emit_list(Dag *dag, Node node, Refs operands)
{
    Ref ref = node.op == OP_CONCAT ? fold_concat(dag, (ValueType)node.type, operands) : NO_REF;

    if (ref)
        return ref;
    node.type = node_result_type(dag, &node);
    builder_set_list(dag, &node, operands);
    return dag_place(dag, &node);
}

Ref dag_with_constant(Dag *dag, Op op, Ref a, uint64_t bits)
{
    return dag_binary(dag, op, a,
                      dag_constant(dag, op_is(op, IS_SHIFT) ? VALUE_B32 : dag_type(dag, a), bits));
}

Ref dag_pair(Dag *dag, Ref low, Ref high)
{
    return dag_concat(dag, value_type_of_bits(2 * dag_bits(dag, low)), (Refs){(Ref[]){low, high}, 2});
}

Ref dag_resize(Dag *dag, ValueType type, Ref a, bool is_signed)
{
    if (value_bits(type) <= dag_bits(dag, a))
        return dag_extract(dag, type, a, 0);
    return dag_convert(dag, is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND, type, a);
}
