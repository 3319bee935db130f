/* Opening, leaving and closing regions.
 *
 * Inlining wraps every call in a BLOCK, and specialization constants decide many an IF, so most regions turn
 * out to be needless. They are dissolved as they close, which lets their values and constants flow on. */
#include "dag/builder_state.h"

static RegionInfo *info(Dag *dag, Region region)
{
    return &dag->regions.items[region];
}

static Region open_region(Dag *dag, Node opener)
{
    Builder *builder = dag->builder;
    Region region = dag->regions.count;

    opener.immediate = region;

    Ref open = dag->reachable ? dag_append(dag, &opener) : NO_REF;

    VECTOR_PUSH(dag->arena, &dag->regions, (RegionInfo){.open = open});
    VECTOR_PUSH(dag->arena, &builder->open,
                (OpenRegion){region, {builder->scoped.entries.count, builder->claims.count}, dag->reachable});
    return region;
}

Region dag_open_block(Dag *dag)
{
    return open_region(dag, (Node){.op = OP_BLOCK});
}

Region dag_open_if(Dag *dag, Ref condition, uint16_t hints)
{
    uint64_t truth = 0;

    if (!match_constant(dag, condition, &truth))
        return open_region(dag, (Node){.op = OP_IF, .flags = hints, .arg = {condition}});

    Region region = dag_open_block(dag);

    VECTOR_LAST(&dag->builder->open).second_arm_reachable = dag->reachable && !truth;
    dag->reachable = dag->reachable && truth;
    return region;
}

static void require_ended_arm(const Dag *dag)
{
    if (dag->reachable)
        escape_bug(dag->arena->escape, "an arm of region r%u has no end",
                   VECTOR_LAST(&dag->builder->open).region);
}

void dag_else(Dag *dag)
{
    OpenRegion open = VECTOR_LAST(&dag->builder->open);

    require_ended_arm(dag);
    if (dag_op(dag, info(dag, open.region)->open) == OP_IF) {
        builder_forget_shared(dag->builder, open.shared);
        info(dag, open.region)->otherwise = dag_append(dag, &(Node){.op = OP_ELSE, .immediate = open.region});
    }
    dag->reachable = open.second_arm_reachable;
}

Region dag_open_loop(Dag *dag, Ref *values, uint32_t count, uint16_t hints)
{
    Node loop = {.op = OP_LOOP, .flags = hints};

    builder_set_list(dag, &loop, (Refs){values, count});

    Region region = open_region(dag, loop);

    for (uint32_t position = 0; position < count && dag->reachable; position++)
        values[position] = dag_append(
            dag, &(Node){.op = OP_PARAMETER, .type = dag_type(dag, values[position]), .immediate = position});
    return region;
}

static Ref jump(Dag *dag, Op op, Region region, Refs values)
{
    Node node = {.op = op, .immediate = region};

    builder_set_list(dag, &node, values);
    node.arg[2] = op == OP_EXIT ? info(dag, region)->last_exit : NO_REF;
    dag->reachable = false;
    return dag_append(dag, &node);
}

void dag_continue(Dag *dag, Refs values)
{
    Region loop = VECTOR_LAST(&dag->builder->open).region;

    if (dag->reachable)
        info(dag, loop)->repeat = jump(dag, OP_CONTINUE, loop, values);
}

Ref dag_exit(Dag *dag, Region region, Refs values)
{
    if (!dag->reachable)
        return NO_REF;
    info(dag, region)->exit_count++;
    return info(dag, region)->last_exit = jump(dag, OP_EXIT, region, values);
}

void dag_set_exit_values(Dag *dag, Ref exit, Refs values)
{
    builder_set_list(dag, &dag->nodes.items[exit], values);
}

/* The value from outside the region that every exit gives at `position`, if there is one. */
static Ref common_value(const Dag *dag, const RegionInfo *region, uint32_t position)
{
    Ref common = NO_REF;

    for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(dag, exit)) {
        Ref value = dag_operands(dag, exit).items[position];

        if (!common || dag_op(dag, common) == OP_UNDEFINED)
            common = value;
        else if (value != common && dag_op(dag, value) != OP_UNDEFINED)
            return NO_REF;
    }
    return common < region->open || dag_is_global(dag, common) ? common : NO_REF;
}

/* Gives a RESULT to each position that needs one, and drops the other positions from the exits. */
static void add_results(Dag *dag, RegionInfo *region)
{
    Builder *builder = dag->builder;

    for (uint32_t position = 0; position < builder->results.count; position++) {
        Ref value = common_value(dag, region, position);

        if (!value) {
            value = dag_append(dag, &(Node){.op = OP_RESULT,
                                            .type = dag_type(dag, builder->results.items[position]),
                                            .immediate = region->result_count});
            for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(dag, exit)) {
                Ref *values = dag->lists.items + dag_node(dag, exit)->arg[0];

                values[region->result_count] = values[position];
            }
            region->result_count++;
        }
        builder->results.items[position] = value;
    }
    for (Ref exit = region->last_exit; exit; exit = dag_previous_exit(dag, exit))
        dag->nodes.items[exit].arg[1] = region->result_count;
}

static bool is_needless(const Dag *dag, const RegionInfo *region)
{
    return dag_op(dag, region->open) == OP_BLOCK &&
           (region->exit_count == 0 ||
            (region->exit_count == 1 && region->last_exit == dag->builder->last_code));
}

static void dissolve(Dag *dag, RegionInfo *region)
{
    dag->nodes.items[region->open] = dag->nodes.items[region->last_exit] = (Node){.op = OP_NOTHING};
    while (dag_end(dag) > region->open && dag_op(dag, dag_end(dag) - 1) == OP_NOTHING)
        dag->nodes.count--;
    *region = (RegionInfo){0};
}

Refs dag_close(Dag *dag)
{
    require_ended_arm(dag);

    Builder *builder = dag->builder;
    OpenRegion open = VECTOR_POP(&builder->open);
    RegionInfo *region = info(dag, open.region);
    Refs values = dag_operands(dag, region->last_exit);

    builder->results.count = 0;
    for (uint32_t position = 0; position < values.count; position++)
        VECTOR_PUSH(dag->arena, &builder->results, values.items[position]);
    dag->reachable = region->exit_count > 0;

    if (is_needless(dag, region)) {
        dissolve(dag, region);
    } else if (region->open) {
        builder_forget_shared(builder, open.shared);
        region->end = dag_append(dag, &(Node){.op = OP_END, .immediate = open.region});
        add_results(dag, region);
    }
    return (Refs){builder->results.items, builder->results.count};
}

/* Several passes walk from a node out through the regions around it, so the sum of the nodes' depths needs a
 * limit. This much takes about a second. */
enum { LIMIT_TOTAL_DEPTH_MILLIONS = 250 };

/* Only now is it known which regions stay, and so what encloses what. */
void dag_finish(Dag *dag)
{
    Region parent = WHOLE_SHADER;
    uint64_t total_depth = 0;

    dag->kept = ARENA_NEW(dag->arena, KeptAnalyses);
    info(dag, WHOLE_SHADER)->end = dag_end(dag);
    for (Region index = 1; index < dag->regions.count; index++) {
        RegionInfo *region = info(dag, index);

        if (!region->open)
            continue;
        while (info(dag, parent)->end < region->open)
            parent = info(dag, parent)->parent;
        region->parent = parent;
        region->depth = info(dag, parent)->depth + 1;
        region->loop_depth = info(dag, parent)->loop_depth + (dag_op(dag, region->open) == OP_LOOP);
        parent = index;
        total_depth += region->end - region->open;
        if (total_depth > (uint64_t)LIMIT_TOTAL_DEPTH_MILLIONS * 1000 * 1000)
            diagnose_fatal(dag->shader->diagnostics, dag_node(dag, region->open)->location,
                           "too much code is nested too deeply: the depths of its operations add up to more "
                           "than the limit of %d million",
                           LIMIT_TOTAL_DEPTH_MILLIONS);
    }
}
