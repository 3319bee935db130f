/* Runs a function's plan. Steps that control cannot reach are passed over. */
#include "frontend/spirv/build/builder.h"

#include "frontend/common/chains.h"

static void locate(SpirvBuilder *builder, SpirvInstruction *instruction)
{
    builder->instruction = instruction;
    builder->dag->location = spirv_location(builder->module, instruction);
}

static uint16_t hints_of(const SpirvBlock *block, SpirvStepKind kind)
{
    const SpirvInstruction *header = block->header;

    if (kind == STEP_OPEN_LOOP)
        return (header->operands[2] & SpvLoopControlUnrollMask ? HINT_UNROLL : 0) |
               (header->operands[2] & SpvLoopControlDontUnrollMask ? HINT_KEEP_LOOP : 0);
    if (!header || header->opcode != SpvOpSelectionMerge)
        return 0;
    return (header->operands[1] & SpvSelectionControlFlattenMask ? HINT_FLATTEN : 0) |
           (header->operands[1] & SpvSelectionControlDontFlattenMask ? HINT_KEEP_BRANCH : 0);
}

static OUT_OF_LINE Ref condition_of(SpirvBuilder *builder, const SpirvStep *step)
{
    Dag *dag = builder->dag;

    if (builder->instruction->opcode == SpvOpBranchConditional) {
        Ref condition = *spirv_components(builder, builder_word(builder, 0), type_scalar(SCALAR_BOOL));

        return step->target == step->block->successors.items[0] ? condition
                                                                : dag_unary(dag, OP_NOT, condition);
    }
    Ref selector = spirv_integer(builder, builder_word(builder, 0)), matches = dag_truth(dag, false);

    emitter_spend(builder->emitter, step->literals.count);
    for (uint32_t i = 0; i < step->literals.count; i++)
        matches = dag_binary(dag, OP_OR, matches,
                             dag_with_constant(dag, OP_IEQ, selector, step->literals.items[i]));
    return matches;
}

/* Opens a loop that carries the SSA variables which it writes. A pointer parameter may stand for a part of a
 * vector or a matrix that is chosen at run time, and then every part that it could be is carried. */
static OUT_OF_LINE Region open_loop(SpirvBuilder *builder, const SpirvStep *step)
{
    VariableRun *runs = emitter_allocate(builder->emitter, step->written.count, sizeof *runs);
    uint32_t count = 0;

    for (uint32_t i = 0; i < step->written.count; i++) {
        const Site *site = &step->written.items[i]->site;

        if (site->kind == SITE_VARIABLES) {
            runs[count] =
                (VariableRun){site->components.first,
                              site->type->components + MAX(bit_length(site->components.choices), 1) - 1};
            emitter_spend(builder->emitter, runs[count++].count);
        }
    }
    return variables_open_loop(builder->emitter->variables, runs, count,
                               hints_of(step->block, STEP_OPEN_LOOP));
}

/* A phi's value is taken where its block starts, so the phis of one block cannot disturb each other here. */
static OUT_OF_LINE void run_edge(SpirvBuilder *builder, const SpirvStep *step)
{
    for (uint32_t i = 0; i < step->target->phis.count; i++) {
        const SpirvInstruction *phi = builder->instruction = step->target->phis.items[i];
        const Site *incoming = &spirv_value_of(builder->program, phi)->incoming->site;

        site_store(
            builder->emitter, incoming,
            spirv_components(builder, spirv_phi_operand(builder->module, phi, step->block), incoming->type));
    }
}

static void run_block(SpirvBuilder *builder, const SpirvBlock *block)
{
    emitter_spend(builder->emitter, 2 * (uint64_t)(block->terminator - block->label));
    for (SpirvInstruction *instruction = block->label + 1;
         instruction < block->terminator && builder->dag->reachable; instruction++) {
        if (!spirv_is_remark(instruction) && instruction != block->header) {
            locate(builder, instruction);
            spirv_run_instruction(builder, instruction);
        }
    }
}

static void run_step(SpirvBuilder *builder, SpirvFunction *function, SpirvStep *step)
{
    Variables *variables = builder->emitter->variables;

    for (SpirvCell *cell = step->declared; cell; cell = cell->next)
        site_declare(builder->emitter, &cell->site, cell->site.type);
    if (step->kind != STEP_RUN)
        locate(builder, step->block->terminator);
    if (step->begins_chain)
        step->goes_on = chain_begin(builder->emitter);
    switch (step->kind) {
    case STEP_RUN: run_block(builder, step->block); break;
    case STEP_EDGE: run_edge(builder, step); break;
    case STEP_RETURN:
        if (function->result.site.type != &type_void)
            site_store(builder->emitter, &function->result.site,
                       spirv_components(builder, builder_word(builder, 0), function->result.site.type));
        break;
    case STEP_OPEN_BLOCK: step->region = variables_open_block(variables); break;
    case STEP_OPEN_LOOP: step->region = open_loop(builder, step); break;
    case STEP_OPEN_IF:
        step->region =
            variables_open_if(variables, condition_of(builder, step), hints_of(step->block, step->kind));
        break;
    case STEP_ELSE: variables_else(variables); break;
    case STEP_CLOSE: variables_close(variables); break;
    case STEP_EXIT: variables_exit(variables, function->steps.items[step->exited].region); break;
    case STEP_GO_ON: chain_go_on(builder->emitter, function->steps.items[step->chain].goes_on); break;
    case STEP_OPEN_GUARD:
        step->region = chain_open_guard(builder->emitter, function->steps.items[step->chain].goes_on);
        break;
    }
}

/* Its parameters are already bound. */
void spirv_run_function(SpirvBuilder *builder, SpirvFunction *function)
{
    uint32_t caller_position = builder->position;

    for (uint32_t i = 0; i < function->locals.count; i++)
        spirv_declare_local(builder, function->locals.items[i]);
    for (uint32_t position = 0; position < function->steps.count; position++) {
        SpirvStep *step = &function->steps.items[position];

        emitter_spend(builder->emitter, 16);
        builder->position = position;
        if (builder->dag->reachable || step->kind == STEP_ELSE || step->kind == STEP_CLOSE)
            run_step(builder, function, step);
        else
            position = step->arm->end - 1;
    }
    builder->position = caller_position;
}
