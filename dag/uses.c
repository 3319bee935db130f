/* Liveness and use counts, by marking from the effects.
 *
 * One backward sweep does most of it. A loop's parameter, or a region, can keep alive a node that the sweep
 * has already passed, and such a node goes on a worklist. Each node and each operand is visited once. */
#include "dag/uses.h"

typedef struct Marker {
    const Dag *dag;
    uint32_t *uses;
    Ref *enclosing; /* by node, the opener of the region that it stands in */
    Ref sweep;      /* nodes from here on have been passed */
    Ref *pending;
    uint32_t pending_count;
} Marker;

static void use(Marker *marker, Ref ref)
{
    if (marker->uses[ref]++ == 0 && ref >= marker->sweep)
        marker->pending[marker->pending_count++] = ref;
}

static void keep(Marker *marker, Ref ref)
{
    if (ref && !marker->uses[ref])
        use(marker, ref);
}

static void keep_region(Marker *marker, const RegionInfo *region)
{
    keep(marker, region->otherwise);
    keep(marker, region->repeat);
    keep(marker, region->end);
    for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(marker->dag, exit))
        keep(marker, exit);
}

static void visit_control(Marker *marker, Ref ref)
{
    const Dag *dag = marker->dag;
    const Node *node = dag_node(dag, ref);

    if (node->op == OP_PARAMETER) {
        const RegionInfo *loop = dag_owner(dag, ref);

        use(marker, dag_operands(dag, loop->open).items[node->immediate]);
        if (loop->repeat)
            use(marker, dag_operands(dag, loop->repeat).items[node->immediate]);
    } else if (node->op == OP_RESULT) {
        const RegionInfo *region = dag_owner(dag, ref);

        keep(marker, region->open);
        for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(dag, exit))
            use(marker, dag_operands(dag, exit).items[node->immediate]);
    } else if (dag_opens_region(dag, ref)) {
        keep_region(marker, dag_region_of(dag, ref));
        if (node->op == OP_IF)
            use(marker, node->arg[0]);
    }
}

static inline void visit(Marker *marker, Ref ref, const Node *node)
{
    Refs operands = node_operands(marker->dag, node);

    if (op_kind(node->op) != KIND_GLOBAL)
        keep(marker, marker->enclosing[ref]);
    if (op_is(node->op, IS_CONTROL))
        visit_control(marker, ref);
    else
        for (uint32_t index = 0; index < operands.count; index++)
            use(marker, operands.items[index]);
}

/* A loop that nothing leaves is kept, so that a shader which hangs as written also hangs as compiled.
 * So is a coherent load: a loop around one may be waiting for another wave. For the sanitizers, so is
 * every load. */
static bool is_root(const Dag *dag, const Node *node)
{
    if (node->op == OP_LOOP)
        return dag_region(dag, node->immediate)->exit_count == 0;
    return node_has_effect(node) || (op_is(node->op, IS_MEMORY_READ) &&
                                     (dag->shader->sanitize || dag->shader->wanted_marks & MARKS_OF_ORDER ||
                                      node_scope(node) != SCOPE_INVOCATION));
}

/* The sweep goes backward, so it enters a region at its END and leaves it at its opener. */
static Ref enclosing_opener(const Dag *dag, const Node *node, Ref previous)
{
    if (node->op == OP_END)
        return dag_region(dag, node->immediate)->open;
    if (op_kind(node->op) == KIND_OPENER)
        return dag_region(dag, dag_region(dag, node->immediate)->parent)->open;
    return previous;
}

static void visit_pending(Marker *marker)
{
    while (marker->pending_count) {
        Ref passed = marker->pending[--marker->pending_count];

        visit(marker, passed, dag_node(marker->dag, passed));
    }
}

static const uint32_t *count_uses(const Dag *dag, Arena *scratch)
{
    uint32_t *uses = ARENA_ARRAY(dag->arena, uint32_t, dag_end(dag));
    ArenaMark mark = arena_mark(scratch);
    Marker marker = {.dag = dag, .uses = uses};
    Ref open = NO_REF;

    marker.enclosing = ARENA_UNSET_ARRAY(scratch, Ref, dag_end(dag));
    marker.pending = ARENA_UNSET_ARRAY(scratch, Ref, dag_end(dag));
    uses[NO_REF] = 1; /* so that the whole shader counts as a live region */
    for (Ref ref = dag_end(dag); ref-- > FIRST_REF;) {
        const Node *node = dag_node(dag, ref);

        /* Most nodes are pure and stand in a live region. The sweep has yet to come to their operands. */
        if (op_is(node->op, IS_PURE) && op_table[node->op].operands != OPERAND_LIST && uses[open]) {
            uint32_t is_live = uses[ref] != 0;

            marker.enclosing[ref] = open;
            uses[node_operand_or_none(node, 0)] += is_live;
            uses[node_operand_or_none(node, 1)] += is_live;
            uses[node_operand_or_none(node, 2)] += is_live;
            continue;
        }
        marker.enclosing[ref] = open = enclosing_opener(dag, node, open);
        marker.sweep = ref;
        uses[ref] += is_root(dag, node);
        if (uses[ref])
            visit(&marker, ref, node);
        visit_pending(&marker);
    }
    uses[NO_REF] = 0;
    arena_rewind(scratch, mark);
    return uses;
}

const uint32_t *dag_uses(const Dag *dag, Arena *scratch)
{
    if (!dag->kept->uses)
        dag->kept->uses = count_uses(dag, scratch);
    return dag->kept->uses;
}
