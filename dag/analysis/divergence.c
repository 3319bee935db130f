/* Divergence analysis.
 *
 * Everything starts uniform, and forward sweeps spread divergence until nothing earlier is affected.
 * A value is divergent if an operand is, or if it is a result of a region whose lanes arrive apart. The
 * second rule also covers a value that is uniform in each iteration of a loop which lanes leave in
 * different iterations. */
#include "dag/analysis/divergence.h"

/* A chain of parameters can take a sweep for each link. Past this many, all parameters count as divergent. */
enum { MOST_SWEEPS = 12 };

typedef struct Analysis {
    const Dag *dag;
    Divergence result;
    bool give_up;
    bool changed; /* something that an earlier node depends on */
} Analysis;

static Ref first_divergent(const Divergence *divergence, Refs operands)
{
    for (uint32_t index = 0; index < operands.count; index++)
        if (is_divergent(divergence, operands.items[index]))
            return operands.items[index];
    return NO_REF;
}

/* Lanes reach the END of `target` at different times if any region that this exit leaves on the way is
 * divergent, since the other lanes are then still in that region. */
static Ref exit_cause(Analysis *analysis, Region from, Region target)
{
    const Dag *dag = analysis->dag;
    Ref *causes = analysis->result.region_cause;

    for (Region region = from; region != target && !causes[target];
         region = dag_region(dag, region)->parent) {
        causes[target] = causes[region];
        analysis->changed |= causes[target] != NO_REF;
    }
    return causes[target];
}

static Ref result_cause(const Analysis *analysis, Ref ref)
{
    const Dag *dag = analysis->dag;
    const RegionInfo *region = dag_owner(dag, ref);
    uint32_t position = dag_node(dag, ref)->immediate;

    for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(dag, exit))
        if (is_divergent(&analysis->result, dag_operands(dag, exit).items[position]))
            return dag_operands(dag, exit).items[position];
    return analysis->result.region_cause[dag_node(dag, region->end)->immediate];
}

static void feed_parameters(Analysis *analysis, Ref ref)
{
    const Dag *dag = analysis->dag;
    Refs values = dag_operands(dag, ref);

    for (uint32_t position = 0; position < values.count; position++) {
        Ref parameter = region_parameter(dag_region_of(dag, ref), position),
            *cause = &analysis->result.cause[parameter];

        if (!*cause && (analysis->give_up || is_divergent(&analysis->result, values.items[position]))) {
            *cause = analysis->give_up ? parameter : values.items[position];
            analysis->changed |= dag_op(dag, ref) == OP_CONTINUE;
        }
    }
}

static Ref value_cause(const Analysis *analysis, Ref ref)
{
    const Dag *dag = analysis->dag;
    const Node *node = dag_node(dag, ref);
    bool is_alone = interface_invocations(&dag->shader->interface) == 1;

    if (op_is(node->op, IS_UNIFORM))
        return NO_REF;
    if (node->op == OP_REDUCE && reduction_cluster(node->immediate) >= dag->shader->target.wave_size)
        return NO_REF;
    if (node->op == OP_SHUFFLE && !is_divergent(&analysis->result, node->arg[1]))
        return NO_REF;
    if (node->op == OP_LOCAL_ID || node->op == OP_LOCAL_INDEX)
        return is_alone || (node->op == OP_LOCAL_ID && local_id_is_uniform(dag->shader, node->immediate))
                   ? NO_REF
                   : ref;
    if (op_is(node->op, IS_DIVERGENT) || node->op == OP_REDUCE)
        return ref;
    return first_divergent(&analysis->result, node_operands(dag, node));
}

/* Like first_divergent, for the many nodes whose operands are not a list. */
static Ref arithmetic_cause(const Ref *causes, const Node *node)
{
    Ref a = node_operand_or_none(node, 0), b = node_operand_or_none(node, 1),
        c = node_operand_or_none(node, 2);
    Ref cause = causes[c] ? c : NO_REF;

    cause = causes[b] ? b : cause;
    return causes[a] ? a : cause;
}

static void sweep(Analysis *analysis)
{
    const Dag *dag = analysis->dag;
    Ref *causes = analysis->result.cause;
    Region current = WHOLE_SHADER;

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        const Node *node = dag_node(dag, ref);

        if ((op_is_arithmetic(node->op) || node->op == OP_CONSTANT) &&
            op_table[node->op].operands != OPERAND_LIST) {
            Ref cause = arithmetic_cause(causes, node);

            causes[ref] = causes[ref] ? causes[ref] : cause;
            continue;
        }
        if (dag_opens_region(dag, ref))
            current = node->immediate;
        switch (node->op) {
        case OP_IF:
            causes[ref] = first_divergent(&analysis->result, node_operands(dag, node));
            if (causes[ref])
                analysis->result.region_cause[current] = causes[ref];
            break;
        case OP_LOOP:
        case OP_CONTINUE: feed_parameters(analysis, ref); break;
        case OP_EXIT: causes[ref] = exit_cause(analysis, current, node->immediate); break;
        case OP_END: current = dag_region(dag, current)->parent; break;
        case OP_RESULT: causes[ref] = result_cause(analysis, ref); break;
        default:
            if (!causes[ref] && node->op != OP_PARAMETER)
                causes[ref] = value_cause(analysis, ref);
        }
    }
}

static const Divergence *analyze(const Dag *dag, Arena *arena)
{
    Analysis analysis = {.dag = dag, .changed = true};

    analysis.result.cause = ARENA_ARRAY(arena, Ref, dag_end(dag));
    analysis.result.region_cause = ARENA_ARRAY(arena, Ref, dag->regions.count);
    for (unsigned sweeps = 0; analysis.changed; sweeps++) {
        analysis.changed = false;
        analysis.give_up = sweeps >= MOST_SWEEPS;
        sweep(&analysis);
    }
    return arena_copy(arena, &analysis.result, sizeof analysis.result);
}

Divergence dag_divergence(const Dag *dag)
{
    if (!dag->kept->divergence)
        dag->kept->divergence = analyze(dag, dag->arena);
    return *dag->kept->divergence;
}
