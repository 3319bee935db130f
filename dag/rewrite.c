/* The forward sweep that every pass makes. */
#include "dag/rewrite.h"

#include "dag/builder_state.h"
#include "dag/uses.h"

enum { SPARE_NODES = 64 };

Rewrite rewrite_begin(Dag *out, const Dag *in, Arena *scratch)
{
    Rewrite rewrite = {.out = out, .in = in, .scratch = scratch, .uses = dag_uses(in, scratch)};

    rewrite.values = ARENA_ARRAY(scratch, Ref, dag_end(in));
    rewrite.regions = ARENA_ARRAY(scratch, Region, in->regions.count);
    dag_reserve(out, dag_end(in) + dag_end(in) / 4 + SPARE_NODES);
    return rewrite;
}

Ref rewrite_global(Rewrite *rewrite, Ref ref)
{
    const Node *node = dag_node(rewrite->in, ref);

    if (node->op == OP_CONSTANT)
        rewrite->values[ref] = dag_constant(rewrite->out, (ValueType)node->type, node_constant(node));
    else if (op_kind(node->op) == KIND_GLOBAL)
        rewrite->values[ref] = dag_emit(rewrite->out, *node);
    return rewrite->values[ref];
}

static Ref end_of_arm(const Dag *dag, Ref ref)
{
    for (; ref < dag_end(dag) && op_kind(dag_op(dag, ref)) != KIND_CLOSER; ref++)
        if (dag_opens_region(dag, ref))
            ref = dag_region_of(dag, ref)->end;
    return ref;
}

Ref rewrite_next(Rewrite *rewrite, Ref ref)
{
    const Dag *in = rewrite->in;

    for (ref = rewrite->out->reachable ? ref + 1 : end_of_arm(in, ref + 1); ref < dag_end(in); ref++) {
        OpKind kind = op_kind(dag_op(in, ref));

        if (rewrite->uses[ref] && kind != KIND_RECEIVER && kind != KIND_GLOBAL) {
            rewrite_stand_at(rewrite, ref);
            break;
        }
    }
    return ref;
}

bool rewrite_keeps_parameter(const Rewrite *rewrite, const RegionInfo *loop, uint32_t position)
{
    Ref parameter = region_parameter(loop, position);

    if (!rewrite->uses[parameter] || rewrite->keep_loops)
        return rewrite->uses[parameter] != 0;
    if (!loop->repeat)
        return false;

    Ref next = dag_operands(rewrite->in, loop->repeat).items[position];

    return next != parameter && next != dag_operands(rewrite->in, loop->open).items[position];
}

static bool keeps_operand(const Rewrite *rewrite, Ref ref, uint32_t position)
{
    const Dag *in = rewrite->in;

    if (dag_op(in, ref) == OP_LOOP || dag_op(in, ref) == OP_CONTINUE)
        return rewrite_keeps_parameter(rewrite, dag_region_of(in, ref), position);
    return operand_is_live(in, rewrite->uses, ref, position);
}

Refs rewrite_list(Rewrite *rewrite, Ref ref)
{
    Refs operands = dag_operands(rewrite->in, ref);

    rewrite->list.count = 0;
    for (uint32_t position = 0; position < operands.count; position++)
        if (keeps_operand(rewrite, ref, position))
            VECTOR_PUSH(rewrite->scratch, &rewrite->list, rewrite_value(rewrite, operands.items[position]));
    return (Refs){rewrite->list.items, rewrite->list.count};
}

static Region copy_loop(Rewrite *rewrite, Ref ref)
{
    const RegionInfo *loop = dag_region_of(rewrite->in, ref);
    Refs first = dag_operands(rewrite->in, ref);
    uint32_t count = rewrite_list(rewrite, ref).count, kept = 0;
    Region copy =
        loop->repeat || rewrite->keep_loops
            ? dag_open_loop(rewrite->out, rewrite->list.items, count, dag_node(rewrite->in, ref)->flags)
            : dag_open_block(rewrite->out);

    for (uint32_t position = 0; position < first.count; position++) {
        Ref parameter = region_parameter(loop, position);

        if (rewrite_keeps_parameter(rewrite, loop, position))
            rewrite_define(rewrite, parameter, rewrite->list.items[kept++]);
        else if (rewrite->uses[parameter])
            rewrite_define(rewrite, parameter, rewrite_value(rewrite, first.items[position]));
    }
    return copy;
}

/* Gives the live results of an input region the values that closing its copy has returned. */
static void define_results(Rewrite *rewrite, const RegionInfo *region, Refs results)
{
    for (uint32_t position = 0, kept = 0; kept < results.count; position++)
        if (rewrite->uses[region_result(region, position)])
            rewrite_define(rewrite, region_result(region, position), results.items[kept++]);
}

void rewrite_copy(Rewrite *rewrite, Ref ref)
{
    const Node *node = dag_node(rewrite->in, ref);
    Dag *out = rewrite->out;

    switch (node->op) {
    case OP_BLOCK: rewrite->regions[node->immediate] = dag_open_block(out); break;
    case OP_IF:
        rewrite->regions[node->immediate] =
            dag_open_if(out, rewrite_value(rewrite, node->arg[0]), node->flags);
        break;
    case OP_LOOP: rewrite->regions[node->immediate] = copy_loop(rewrite, ref); break;
    case OP_ELSE: dag_else(out); break;
    case OP_EXIT: dag_exit(out, rewrite->regions[node->immediate], rewrite_list(rewrite, ref)); break;
    case OP_CONTINUE: dag_continue(out, rewrite_list(rewrite, ref)); break;
    case OP_END: define_results(rewrite, dag_region_of(rewrite->in, ref), dag_close(out)); break;
    default:
        rewrite_define(rewrite, ref,
                       op_table[node->op].operands == OPERAND_LIST
                           ? dag_emit_list(out, *node, rewrite_list(rewrite, ref))
                           : dag_emit(out, rewrite_operands(rewrite, ref)));
    }
}

/* Replaces the operand by the output's, and returns whether that has the same operation. */
static inline bool keep_operand(Rewrite *rewrite, Ref *operand)
{
    Op op = dag_op(rewrite->in, *operand);

    *operand = rewrite_value(rewrite, *operand);
    return dag_op(rewrite->out, *operand) == op;
}

void rewrite_keep(Rewrite *rewrite, Ref ref)
{
    const Node *node = dag_node(rewrite->in, ref);
    unsigned count = op_table[node->op].operands;
    Ref a = node->arg[0], b = node->arg[1], c = node->arg[2];

    if (count == OPERAND_LIST || op_is(node->op, IS_CONTROL) || (count > 0 && !keep_operand(rewrite, &a)) ||
        (count > 1 && !keep_operand(rewrite, &b)) || (count > 2 && !keep_operand(rewrite, &c))) {
        rewrite_copy(rewrite, ref);
        return;
    }
    rewrite_define(rewrite, ref, dag_end(rewrite->out));
    *builder_add_node(rewrite->out, (Op)node->op) =
        (Node){node->op, node->type, node->flags, {a, b, c}, node->immediate, rewrite->out->location};
}
