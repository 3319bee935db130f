/* Cutting a block into steps, and finding what each needs: the steps that define its sources, and those whose
 * accesses to memory it must follow. */
#include "target-amdgpu/schedule/sequence.h"

#include "support/bits.h"

enum { MEMORY_CLASS_COUNT = 32 };
enum { HELD_SCC = 1, HELD_VCC = 2, HELD_M0 = 4 };

typedef VECTOR(ScheduleStep *) Steps;

typedef struct MemoryHistory {
    ScheduleStep *writer;
    Steps readers; /* since the writer */
} MemoryHistory;

/* Which of the registers that are not Values an instruction reads and writes. */
typedef struct NamedUse {
    unsigned reads, writes;
    bool pins;
} NamedUse;

static NamedUse named_use(const MirInstruction *instruction)
{
    uint32_t properties = opcode_info(instruction->opcode)->properties;
    NamedUse use = {.pins = properties & (ISA_WRITES_EXEC | ISA_BRANCHES | ISA_ENDS_PROGRAM)};

    use.reads = (properties & ISA_READS_SCC ? HELD_SCC : 0U) | (properties & ISA_READS_VCC ? HELD_VCC : 0U) |
                (properties & ISA_READS_M0 ? HELD_M0 : 0U);
    use.writes = properties & ISA_WRITES_SCC ? HELD_SCC : 0;
    FOR_EACH_RESULT_AND_SOURCE (operand, instruction) {
        bool is_result = operand < mir_sources(instruction);

        use.pins |= mir_is_in_bank(operand, BANK_WHOLE_WAVE);
        if (operand->kind != MIR_REGISTER)
            continue;
        use.pins |= is_result && (operand->reg == REGISTER_EXEC || operand->reg == REGISTER_EXEC_HI);
        *(is_result ? &use.writes : &use.reads) |= operand->reg == REGISTER_SCC   ? HELD_SCC
                                                   : operand->reg == REGISTER_VCC ? HELD_VCC
                                                   : operand->reg == REGISTER_M0  ? HELD_M0
                                                                                  : 0U;
    }
    return use;
}

static StepKind kind_of(const MirInstruction *instruction)
{
    Opcode opcode = instruction->opcode;

    if (instruction->kind == MIR_COPY || instruction->kind == MIR_DATA_ADDRESS)
        return STEP_ALU;
    if (instruction->writes)
        return STEP_EFFECT;
    if (opcode_accesses(opcode, MEMORY_LOAD | MEMORY_SAMPLER | MEMORY_QUERY) && instruction->result_count)
        return opcode_family(opcode) == FAMILY_SMEM ? STEP_SCALAR_LOAD
               : opcode_family(opcode) == FAMILY_DS ? STEP_LDS_LOAD
                                                    : STEP_VECTOR_LOAD;
    if (opcode_family(opcode) == FAMILY_DS && !opcode_accesses(opcode, MEMORY_STORE | MEMORY_ATOMIC))
        return STEP_LDS_LOAD; /* a permutation of lanes */
    return opcode_is_valu(opcode) || opcode_is_salu(opcode) ? STEP_ALU : STEP_PINNED;
}

/* Works backwards, since a step extends from the reader of SCC, VCC or M0 back to its writer. */
static void cut_into_steps(Sequence *sequence, const MirInstructions *list)
{
    ScheduleStep *step =
        ARENA_UNSET_ARRAY(sequence->function->scratch, ScheduleStep, list->count) + list->count;
    unsigned held = 0;

    for (uint32_t i = list->count; i--;) {
        const MirInstruction *instruction = list->items[i];
        NamedUse use = named_use(instruction);
        StepKind kind = use.pins ? STEP_PINNED : kind_of(instruction);

        if (!held) {
            *--step = (ScheduleStep){.kind = kind};
            sequence->count++;
        }
        step->instructions = &list->items[i];
        step->count++;
        step->kind = MAX(step->kind, kind);
        held = (held & ~use.writes) | use.reads;
    }
    sequence->steps = step;
}

static void add_need(Sequence *sequence, ScheduleStep *step, ScheduleStep *needed)
{
    if (!needed || needed == step || (step->need_count && VECTOR_LAST(&sequence->needs) == needed))
        return;
    VECTOR_PUSH(sequence->function->scratch, &sequence->needs, needed);
    step->need_count++;
    needed->users++;
}

static void add_memory_needs(Sequence *sequence, ScheduleStep *step, const MirInstruction *instruction,
                             MemoryHistory *histories)
{
    for (MemoryClasses classes = instruction->reads | instruction->writes; classes; classes &= classes - 1) {
        unsigned class = trailing_zeros(classes);
        MemoryHistory *history = &histories[class];

        if (!(instruction->flags & MIR_MAY_RISE))
            add_need(sequence, step, history->writer);
        if (instruction->writes >> class & 1) {
            while (history->readers.count)
                add_need(sequence, step, VECTOR_POP(&history->readers));
            history->writer = step;
        } else {
            VECTOR_PUSH(sequence->function->scratch, &history->readers, step);
        }
    }
}

static void find_needs(Sequence *sequence, ScheduleStep *step, ScheduleStep **definers,
                       MemoryHistory *histories)
{
    step->first_need = sequence->needs.count;
    for (uint32_t i = 0; i < step->count; i++) {
        const MirInstruction *instruction = step->instructions[i];

        FOR_EACH_SOURCE (source, instruction)
            FOR_EACH_VALUE (value, source)
                add_need(sequence, step, definers[value]);
        add_memory_needs(sequence, step, instruction, histories);
        FOR_EACH_RESULT (result, instruction) {
            FOR_EACH_VALUE (value, result)
                definers[value] = step;
            if (result->kind == MIR_VALUE && result->bank < ALLOCATED_BANKS)
                step->defined[result->bank] += result->size;
        }
    }
}

static void note_order(Sequence *sequence)
{
    for (uint32_t position = 0; position < sequence->count; position++) {
        ScheduleStep *step = sequence->order[position];

        step->position = position;
        for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
            step->demand[bank] = 0;
            for (uint32_t i = 0; i < step->count; i++)
                step->demand[bank] = MAX(step->demand[bank], step->instructions[i]->demand[bank]);
        }
    }
}

Sequence sequence_build(MirFunction *function, uint32_t block, ScheduleStep **definers)
{
    MirInstructions list = function->blocks.items[block].instructions;
    Sequence sequence = {.function = function, .block = block};
    MemoryHistory histories[MEMORY_CLASS_COUNT] = {0};

    list.items = (MirInstruction **)arena_copy(function->scratch, (const void *)list.items,
                                               list.count * sizeof *list.items);
    cut_into_steps(&sequence, &list);
    sequence.order = ARENA_UNSET_ARRAY(function->scratch, ScheduleStep *, sequence.count);
    VECTOR_RESERVE(function->scratch, &sequence.needs, 2 * sequence.count);
    for (uint32_t i = 0; i < sequence.count; i++) {
        sequence.order[i] = &sequence.steps[i];
        find_needs(&sequence, &sequence.steps[i], definers, histories);
    }
    for (uint32_t i = 0; i < list.count; i++)
        FOR_EACH_RESULT (result, list.items[i])
            FOR_EACH_VALUE (value, result)
                definers[value] = NULL;
    note_order(&sequence);
    return sequence;
}

void sequence_reorder(Sequence *sequence, ScheduleStep **order)
{
    MirInstruction **next = sequence->function->blocks.items[sequence->block].instructions.items;
    bool has_changed = false;

    for (uint32_t position = 0; position < sequence->count; position++) {
        has_changed |= order[position] != sequence->order[position];
        for (uint32_t i = 0; i < order[position]->count; i++)
            *next++ = order[position]->instructions[i];
    }
    sequence->order = order;
    if (has_changed)
        liveness_rescan(sequence->function, sequence->block);
    note_order(sequence);
}
