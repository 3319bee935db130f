/* Removes the changes of EXEC that no instruction sees, and the masks that were kept only for them.
 *
 * That covers an empty `else`, a restore that another follows, and all restores before the end of the
 * program. */
#include "target-amdgpu/finish/tidy.h"

#include "support/bits.h"

static SgprSet set_union(SgprSet a, SgprSet b)
{
    return (SgprSet){a.low | b.low, a.high | b.high};
}

static SgprSet set_without(SgprSet a, SgprSet b)
{
    return (SgprSet){a.low & ~b.low, a.high & ~b.high};
}

static bool sets_meet(SgprSet a, SgprSet b)
{
    return (a.low & b.low) | (a.high & b.high);
}

static SgprSet set_of(RegisterRange range)
{
    unsigned first = range.first == REGISTER_SCC ? REGISTER_NULL : range.first;
    uint64_t bits = low_mask(range.count);

    if (first >= SCALAR_REGISTER_COUNT)
        return (SgprSet){0};
    if (first >= 64)
        return (SgprSet){0, bits << (first - 64)};
    return (SgprSet){bits << first, first ? bits >> (64 - first) : 0};
}

static SgprSet exec_set(const Tidier *tidier)
{
    return set_of((RegisterRange){REGISTER_EXEC, (uint16_t)mir_mask_size(tidier->function)});
}

static TidyStep step_of(const Tidier *tidier, Code **code)
{
    Opcode opcode = (*code)->instruction.opcode;
    TidyStep step = {0};
    RegisterUse use;

    if (opcode == NO_OPCODE)
        return step;
    /* The hardware's barrier ignores EXEC, but the sanitizers learn from it which lanes arrive. */
    if (!tidier->function->optimize && (opcode == S_BARRIER || opcode == S_BARRIER_SIGNAL))
        step.reads = exec_set(tidier);
    instruction_registers(&(*code)->instruction, tidier->function->wave_size, &use);
    for (unsigned i = 0; i < use.read_count; i++)
        step.reads = set_union(step.reads, set_of(use.reads[i]));
    for (unsigned i = 0; i < use.write_count; i++)
        step.writes = set_union(step.writes, set_of(use.writes[i]));
    if (use.write_count && (opcode_is_salu(opcode) || opcode_family(opcode) == FAMILY_VOPC))
        step.code = code;
    return step;
}

void tidy_find_steps(Tidier *tidier)
{
    for (uint32_t index = 0; index < tidier->count; index++) {
        CodeList *code = &tidier->function->blocks.items[index].code;
        TidyBlock *block = &tidier->blocks[index];

        for (uint32_t i = 0; i < code->count; i++) {
            TidyStep step = step_of(tidier, &code->items[i]);
            TidyStep *run = block->steps.count ? &VECTOR_LAST(&block->steps) : NULL;

            if (step.code || !run || run->code) {
                VECTOR_PUSH(tidier->function->scratch, &block->steps, step);
                continue;
            }
            run->reads = set_union(run->reads, set_without(step.reads, run->writes));
            run->writes = set_union(run->writes, step.writes);
        }
    }
}

static void remove_step(TidyBlock *block, TidyStep *step)
{
    *step->code = NULL;
    *step = (TidyStep){0};
    block->length--;
}

static bool is_exec(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->first == REGISTER_EXEC;
}

/* For an instruction that turns lanes off, the one that turns off the others instead; else NO_OPCODE. */
static Opcode opposite_narrowing(const Instruction *instruction)
{
    static const Opcode pairs[][2] = {
        {S_AND_SAVEEXEC_B32, S_AND_NOT0_SAVEEXEC_B32},
        {S_AND_SAVEEXEC_B64, S_AND_NOT0_SAVEEXEC_B64},
        {S_AND_B32, S_AND_NOT1_B32},
        {S_AND_B64, S_AND_NOT1_B64},
    };
    bool implied = opcode_is(instruction->opcode, ISA_WRITES_EXEC);

    if (!implied && !(is_exec(&instruction->dst[0]) && is_exec(&instruction->src[0])))
        return NO_OPCODE;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        for (unsigned side = 0; side < 2; side++)
            if (pairs[i][side] == instruction->opcode)
                return pairs[i][!side];
    return opcode_negated(instruction->opcode);
}

bool tidy_widens_exec(const Instruction *instruction)
{
    return (opcode_is(instruction->opcode, ISA_WRITES_EXEC) || is_exec(&instruction->dst[0])) &&
           opposite_narrowing(instruction) == NO_OPCODE;
}

static bool is_flip(const Instruction *instruction)
{
    return (instruction->opcode == S_AND_NOT1_B32 || instruction->opcode == S_AND_NOT1_B64) &&
           is_exec(&instruction->dst[0]) && is_exec(&instruction->src[1]);
}

/* The opcode with which `first` would do the work of a flip that follows it as well; else NO_OPCODE. */
static Opcode flipped(const Instruction *first, const Instruction *flip)
{
    bool is_wide = flip->opcode == S_AND_NOT1_B64;
    bool flips_all =
        flip->src[0].kind == OPERAND_CONSTANT && flip->src[0].value == low_mask(is_wide ? 64 : 32);

    if (flips_all && first->opcode == (is_wide ? S_OR_B64 : S_OR_B32) && is_exec(&first->dst[0]))
        return is_wide ? S_NOR_B64 : S_NOR_B32;
    return opposite_narrowing(first);
}

/* EXEC &= c;  EXEC = before & ~EXEC   ->   EXEC &= ~c,  if nothing between them looks at EXEC. */
void tidy_collapse_flips(Tidier *tidier)
{
    SgprSet exec = exec_set(tidier);
    Instruction *narrowing = NULL;

    for (uint32_t index = 0; index < tidier->count; index++) {
        TidyBlock *block = &tidier->blocks[index];

        if (tidier->function->blocks.items[index].predecessors[GRAPH_LINEAR].count != 1)
            narrowing = NULL;
        for (uint32_t i = 0; i < block->steps.count; i++) {
            TidyStep *step = &block->steps.items[i];
            Instruction *instruction = step->code ? &(*step->code)->instruction : NULL;

            if (!sets_meet(set_union(step->reads, step->writes), exec))
                continue;
            if (narrowing && instruction && is_flip(instruction) &&
                flipped(narrowing, instruction) != NO_OPCODE) {
                narrowing->opcode = flipped(narrowing, instruction);
                remove_step(block, step);
                instruction = NULL;
            }
            narrowing = instruction;
        }
        if (block->condition != NO_OPCODE || block->next != index + 1)
            narrowing = NULL;
    }
}

static SgprSet live_out(const Tidier *tidier, const TidyBlock *block)
{
    SgprSet live = block->next == NO_BLOCK ? (SgprSet){0} : tidier->blocks[block->next].live_in;

    if (block->condition == NO_OPCODE)
        return live;
    live = set_union(live, tidier->blocks[block->taken].live_in);
    if (opcode_is(block->condition, ISA_READS_VCC))
        return set_union(live, set_of((RegisterRange){REGISTER_VCC, 2}));
    return set_union(live, opcode_is(block->condition, ISA_READS_EXEC)
                               ? exec_set(tidier)
                               : set_of((RegisterRange){REGISTER_SCC, 1}));
}

/* What a dead instruction reads is not live, so masks that only feed each other around a loop are removed
 * too. */
static SgprSet walk_back(const Tidier *tidier, TidyBlock *block, bool removing)
{
    SgprSet live = live_out(tidier, block);

    for (uint32_t i = block->steps.count; i-- > 0;) {
        TidyStep *step = &block->steps.items[i];

        if (!step->code || sets_meet(step->writes, live))
            live = set_union(set_without(live, step->writes), step->reads);
        else if (removing)
            remove_step(block, step);
    }
    return live;
}

bool tidy_remove_dead_scalars(Tidier *tidier)
{
    bool changed = true, removed = false;

    for (uint32_t index = 0; index < tidier->count; index++)
        tidier->blocks[index].live_in = (SgprSet){0};
    while (changed) {
        changed = false;
        for (uint32_t index = tidier->count; index-- > 0;) {
            TidyBlock *block = &tidier->blocks[index];
            SgprSet live = walk_back(tidier, block, false);

            changed |= live.low != block->live_in.low || live.high != block->live_in.high;
            block->live_in = live;
        }
    }
    for (TidyBlock *block = tidier->blocks; block != tidier->blocks + tidier->count; block++) {
        uint32_t length = block->length;

        walk_back(tidier, block, true);
        removed |= block->length != length;
    }
    return removed;
}
