/* Checks the shape of the regions, that each operand is in scope, and each node by itself. */
#include "dag/analysis/verifier.h"

typedef struct Verifier {
    const Dag *dag;
    bool *in_scope;
    VECTOR(Ref) defined; /* the nodes in scope, in order */
    Arena *scratch;
    Region region;
    bool reachable;
    Ref awaited; /* the last PARAMETER or RESULT that must follow */
} Verifier;

/* `first` is the first of the parameters or results that the values go to. */
static const char *check_values(const Dag *dag, Refs values, Ref first, uint32_t count)
{
    if (values.count != count || first + count > dag_end(dag))
        return "gives the wrong number of values";
    for (uint32_t position = 0; position < count; position++)
        if (dag_type(dag, values.items[position]) != dag_type(dag, first + position))
            return "gives a value of the wrong type";
    return NULL;
}

static void leave_arm(Verifier *verifier, Ref opener)
{
    while (verifier->defined.count && VECTOR_LAST(&verifier->defined) > opener)
        verifier->in_scope[VECTOR_POP(&verifier->defined)] = false;
}

static const char *check_control(Verifier *verifier, Ref ref)
{
    const Dag *dag = verifier->dag;
    const Node *node = dag_node(dag, ref);
    const RegionInfo *region = dag_region_of(dag, ref);
    Refs operands = node_operands(dag, node);
    bool was_reachable = verifier->reachable;

    if (dag_opens_region(dag, ref)) {
        Region parent = verifier->region;

        verifier->region = node->immediate;
        if (region->open != ref || region->parent != parent ||
            (node->op == OP_IF) != (region->otherwise != NO_REF))
            return "disagrees with its region";
        verifier->awaited = node->op == OP_LOOP ? ref + operands.count : NO_REF;
        return node->op == OP_LOOP ? check_values(dag, operands, ref + 1, operands.count) : NULL;
    }
    verifier->reachable = node->op == OP_ELSE || (node->op == OP_END && region->exit_count > 0);
    if (node->op == OP_EXIT)
        return ref < region->open || ref > region->end
                   ? "names a region that it is not in"
                   : check_values(dag, operands, region_result(region, 0), region->result_count);
    if (node->immediate != verifier->region)
        return "is not directly in its region";
    if (node->op == OP_CONTINUE)
        return region->repeat != ref || dag_op(dag, region->open) != OP_LOOP
                   ? "is not its loop's only one"
                   : check_values(dag, operands, region_parameter(region, 0),
                                  dag_operands(dag, region->open).count);
    leave_arm(verifier, region->open);
    if (node->op == OP_END) {
        verifier->region = region->parent;
        verifier->awaited = ref + region->result_count;
    }
    return was_reachable ? "follows an arm that has no end" : NULL;
}

static const char *check_node(Verifier *verifier, Ref ref)
{
    const Dag *dag = verifier->dag;
    const Node *node = dag_node(dag, ref);
    Refs operands = node_operands(dag, node);
    bool is_region_value = op_kind(node->op) == KIND_RECEIVER;

    if (is_region_value != (ref <= verifier->awaited))
        return "is out of place among parameters or results";
    if (node->op == OP_NOTHING)
        return NULL;
    if (!verifier->reachable && !dag_is_global(dag, ref) && op_kind(node->op) != KIND_CLOSER)
        return "cannot be reached";
    for (uint32_t index = 0; index < operands.count; index++) {
        Ref operand = operands.items[index];

        /* An exit may be given a constant when its region closes. */
        if (operand >= dag_end(dag) || !(verifier->in_scope[operand] || dag_is_global(dag, operand)))
            return "has an operand that is not in scope";
    }

    const char *fault = dag_is_global(dag, ref) ? NULL : dag_verify_node(dag, node, operands);

    if (node->type != VALUE_VOID) {
        verifier->in_scope[ref] = true;
        VECTOR_PUSH(verifier->scratch, &verifier->defined, ref);
    }
    return fault || is_region_value || !op_is(node->op, IS_CONTROL) ? fault : check_control(verifier, ref);
}

const char *dag_verify(const Dag *dag, Arena *scratch)
{
    Verifier verifier = {.dag = dag, .scratch = scratch, .reachable = true};

    verifier.in_scope = ARENA_ARRAY(scratch, bool, dag_end(dag));
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++) {
        const char *fault = check_node(&verifier, ref);

        if (fault)
            return string_format(scratch, "t%u (%s) %s", ref, op_table[dag_op(dag, ref)].name, fault);
    }
    return verifier.region == WHOLE_SHADER ? NULL : "a region is left open";
}
