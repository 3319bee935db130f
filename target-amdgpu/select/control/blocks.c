/* Making blocks and edges, and changing EXEC at their ends. See blocks.h. */
#include "target-amdgpu/select/control/blocks.h"

#include "target-amdgpu/select/core/exec.h"

uint32_t select_start_block(Selector *selector)
{
    selector->builder.block = mir_new_block(selector->builder.function);
    selector->scc = (SccContents){0};
    return selector->builder.block;
}

static void link_branch(Selector *selector, uint32_t from, MirInstruction *branch, uint32_t to)
{
    branch->target = to;
    mir_add_edge(selector->builder.function, GRAPH_LINEAR, from, to);
}

uint32_t select_fall_through(Selector *selector)
{
    uint32_t from = selector->builder.block;
    MirInstruction *branch = select_emit(selector, S_BRANCH, 0, 0, NULL);

    link_branch(selector, from, branch, select_start_block(selector));
    return selector->builder.block;
}

void select_branch_back(Selector *selector, uint32_t header)
{
    link_branch(selector, selector->builder.block, select_emit(selector, S_BRANCH, 0, 0, NULL), header);
    mir_add_edge(selector->builder.function, GRAPH_LOGICAL, selector->builder.block, header);
}

void select_branch(Selector *selector, Opcode opcode, Edges *edges)
{
    const ControlState *flow = selector->flow;
    Edge edge = {selector->builder.block, select_emit(selector, opcode, 0, 0, NULL), NULL};

    if (flow->variables.count)
        edge.variables =
            arena_copy(selector->arena, flow->variables.items, flow->variables.count * sizeof(MaskVariable));
    VECTOR_PUSH(selector->arena, edges, edge);
}

MirInstruction *select_phi(Selector *selector, Bank bank, unsigned size, uint32_t source_count)
{
    MirFunction *function = selector->builder.function;
    MirInstruction *phi = mir_new_instruction(function, MIR_PHI, 1, source_count);

    phi->location = selector->builder.location;
    *mir_results(phi) = mir_new_value(function, bank, size);
    VECTOR_PUSH(function->arena, &function->blocks.items[selector->builder.block].instructions, phi);
    return phi;
}

static MaskVariable join_variable(Selector *selector, const Edges *edges, uint32_t index)
{
    MaskVariable first = edges->items[0].variables[index];
    uint32_t agreeing = 1;

    while (agreeing < edges->count && select_same(first.value, edges->items[agreeing].variables[index].value))
        agreeing++;
    if (agreeing == edges->count)
        return first;

    MirInstruction *phi = select_phi(selector, BANK_SCALAR, selector->mask_size, edges->count);
    for (uint32_t i = 0; i < edges->count; i++)
        mir_sources(phi)[i] = edges->items[i].variables[index].value;
    return (MaskVariable){.value = *mir_results(phi), .preset = first.preset};
}

void select_join(Selector *selector, const Edges *edges)
{
    /* A conditional branch to a join would be a critical edge, with no place for its moves. */
    for (uint32_t i = 0; edges->count > 1 && i < edges->count; i++) {
        Edge *edge = &edges->items[i];

        if (edge->branch->opcode == S_BRANCH)
            continue;
        link_branch(selector, edge->block, edge->branch, select_start_block(selector));
        edge->block = selector->builder.block;
        edge->branch = select_emit(selector, S_BRANCH, 0, 0, NULL);
    }

    uint32_t join = select_start_block(selector);
    for (uint32_t i = 0; i < edges->count; i++)
        link_branch(selector, edges->items[i].block, edges->items[i].branch, join);
    for (uint32_t i = 0; i < selector->flow->variables.count; i++)
        selector->flow->variables.items[i] = join_variable(selector, edges, i);
    selector->flow->reachable = true;
}

ActiveLanes select_keep_lanes(Selector *selector, LaneMask mask, bool reversible)
{
    ActiveLanes before = selector->lanes;

    if (!reversible && before.copy.kind == MIR_CONSTANT && mask.bits.kind == MIR_CONSTANT) {
        uint64_t kept = before.copy.constant & (mask.inverted ? ~mask.bits.constant : mask.bits.constant);

        select_lanes_changed(selector, mir_constant(kept, selector->mask_size));
        select_set_exec(selector, selector->lanes.copy);
        return before;
    }

    MirOperand exec = select_exec(selector), bits = mask.bits;

    /* Reading the saved copy, and not EXEC, lets tidying drop a restore of EXEC that comes just before. */
    if (before.copy.kind == MIR_ABSENT)
        before.copy = ALU(selector,
                          mask.inverted ? MASK_OPCODE(selector, S_AND_NOT0_SAVEEXEC)
                                        : MASK_OPCODE(selector, S_AND_SAVEEXEC),
                          bits);
    else
        select_write_exec(selector,
                          mask.inverted ? MASK_OPCODE(selector, S_AND_NOT1) : MASK_OPCODE(selector, S_AND),
                          MIR_OPERANDS(reversible ? exec : before.copy, bits));
    select_lanes_changed(selector, mask.clean && !mask.inverted ? bits : (MirOperand){0});
    return before;
}

bool select_can_compute_exec(const Selector *selector, Condition condition, bool reversible)
{
    const MirInstruction *logic = selector->selected[condition.ref].definition;

    if (!condition.absorbed || select_is_vector_compare(selector, condition.ref))
        return condition.absorbed;
    if (condition.inverted || !logic || opcode_family(logic->opcode) != FAMILY_SOP2 ||
        opcode_is(logic->opcode, ISA_READS_SCC))
        return false;
    /* From a full EXEC, tidying can reverse an OR too. */
    if (reversible)
        return select_all_lanes_active(selector) && logic->opcode == MASK_OPCODE(selector, S_OR);
    return select_is_clean(selector, condition.ref);
}

void select_compute_exec(Selector *selector, Condition condition)
{
    const MirInstruction *logic = selector->selected[condition.ref].definition;

    if (select_is_vector_compare(selector, condition.ref))
        select_compare_into_exec(selector, condition);
    else
        select_write_exec(selector, logic->opcode,
                          MIR_OPERANDS(mir_sources(logic)[0], mir_sources(logic)[1]));
    select_lanes_changed(selector, (MirOperand){0});
}

void select_flip_exec(Selector *selector, MirOperand all)
{
    select_write_exec(selector, MASK_OPCODE(selector, S_AND_NOT1), MIR_OPERANDS(all, select_exec(selector)));
    select_lanes_changed(selector, (MirOperand){0});
}
