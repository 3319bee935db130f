/* Building a DAG, front to back.
 *
 * The constructor folds constants and trivial identities, and shares equal pure nodes, so what it returns
 * may be an earlier node. Where control cannot reach (after an EXIT, or in the arm that a constant condition
 * rules out) all calls still work, but add no code: values come back as constants or UNDEFINED.
 *
 * C leaves the order of a call's arguments open, and the order of nodes decides the output. So at most one
 * argument of a call may build nodes. Constants do not count. */
#ifndef WAVECC_DAG_BUILDER_H
#define WAVECC_DAG_BUILDER_H

#include "dag/dag.h"

void dag_begin(Dag *dag, Shader *shader, Arena *arena);
void dag_finish(Dag *dag);

/* Saves growing, when the number of nodes can be guessed. */
void dag_reserve(Dag *dag, uint32_t nodes);

/* The two halves of dag_emit: completing the node and folding it, if it can be; then adding it. */
Ref dag_fold(Dag *dag, Node *node);
Ref dag_place(Dag *dag, const Node *node);

/* The constructor. The node gets dag->location and, if its operation's row says so, its type.
 * One that works on floats gets dag->float_flags added to its flags. */
static inline Ref dag_emit(Dag *dag, Node node)
{
    Ref folded = dag_fold(dag, &node);

    return folded ? folded : dag_place(dag, &node);
}

Ref dag_emit_list(Dag *dag, Node node, Refs operands);

/* Adds a complete node as it is. Control must be able to reach it. */
Ref dag_append(Dag *dag, const Node *node);

Ref dag_constant(Dag *dag, ValueType type, uint64_t bits);
Ref dag_float(Dag *dag, ValueType type, double value); /* rounded to nearest */
Ref dag_undefined(Dag *dag, ValueType type);

static inline Ref dag_word(Dag *dag, uint32_t bits)
{
    return dag_constant(dag, VALUE_B32, bits);
}

static inline Ref dag_truth(Dag *dag, bool truth)
{
    return dag_constant(dag, VALUE_BOOL, truth);
}

static inline Ref dag_leaf(Dag *dag, Op op, ValueType type, uint32_t immediate)
{
    return dag_emit(dag, (Node){.op = op, .type = type, .immediate = immediate});
}

static inline Ref dag_unary(Dag *dag, Op op, Ref a)
{
    return dag_emit(dag, (Node){.op = op, .arg = {a}});
}

static inline Ref dag_binary(Dag *dag, Op op, Ref a, Ref b)
{
    return dag_emit(dag, (Node){.op = op, .arg = {a, b}});
}

static inline Ref dag_ternary(Dag *dag, Op op, Ref a, Ref b, Ref c)
{
    return dag_emit(dag, (Node){.op = op, .arg = {a, b, c}});
}

/* `a op bits`, with a constant of the type that the operation wants there. */
Ref dag_with_constant(Dag *dag, Op op, Ref a, uint64_t bits);

/* For the extensions and the float conversions. To the same type it gives `a` itself, where that is right. */
static inline Ref dag_convert(Dag *dag, Op op, ValueType type, Ref a)
{
    return dag_emit(dag, (Node){.op = op, .type = type, .arg = {a}});
}

static inline Ref dag_extract(Dag *dag, ValueType type, Ref a, unsigned first_bit)
{
    return dag_emit(dag, (Node){.op = OP_EXTRACT, .type = type, .arg = {a}, .immediate = first_bit});
}

static inline Ref dag_concat(Dag *dag, ValueType type, Refs parts)
{
    return dag_emit_list(dag, (Node){.op = OP_CONCAT, .type = type}, parts);
}

/* The word of a value that holds `first_bit`, shifted down so that this bit is the lowest. */
static inline Ref dag_word_from_bit(Dag *dag, Ref a, unsigned first_bit)
{
    return dag_with_constant(dag, OP_SRL, dag_extract(dag, VALUE_B32, a, first_bit & ~31U), first_bit & 31);
}

/* CONCAT of two values of one size. */
Ref dag_pair(Dag *dag, Ref low, Ref high);

/* Extends or truncates an integer. */
Ref dag_resize(Dag *dag, ValueType type, Ref a, bool is_signed);

/* Regions. Most callers want dag/variables.h instead, which finds the values that flow between them.
 * An arm must be ended, by dag_exit or dag_continue, before dag_else or dag_close. */
Region dag_open_block(Dag *dag);
Region dag_open_if(Dag *dag, Ref condition, uint16_t hints);
void dag_else(Dag *dag);

/* Replaces each of the `count` first values by its parameter. */
Region dag_open_loop(Dag *dag, Ref *values, uint32_t count, uint16_t hints);
void dag_continue(Dag *dag, Refs values);

/* Returns the EXIT, or NO_REF if it cannot be reached. Its values may be replaced until the region closes. */
Ref dag_exit(Dag *dag, Region region, Refs values);
void dag_set_exit_values(Dag *dag, Ref exit, Refs values);

/* Closes the innermost region. Returns what stands for each of the exits' values from here on, valid until
 * the next close: none if no EXIT names the region, which leaves what follows unreachable. A region whose
 * only exit is its last node is dissolved. */
Refs dag_close(Dag *dag);

/* The type that the constructor gives a node. This runs for every node, and a switch here would be
 * mispredicted for many of them. */
static inline ValueType node_result_type(const Dag *dag, const Node *node)
{
    static const uint8_t fixed[] = {
        [YIELDS_NO_VALUE] = VALUE_VOID, [YIELDS_TRUTH] = VALUE_BOOL, [YIELDS_WORD] = VALUE_B32};
    unsigned result = op_table[node->op].result;

    if (result >= YIELDS_LIKE_A && result <= YIELDS_LIKE_C)
        return dag_type(dag, node->arg[result - YIELDS_LIKE_A]);
    return result == YIELDS_DECLARED ? (ValueType)node->type : fixed[result];
}

#endif
