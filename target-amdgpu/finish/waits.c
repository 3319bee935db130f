/* Waiting for memory: before a register that a load is to fill is read or written, and at each drain.
 *
 * This file has the hardware's rules on what must wait for what. The scoreboard turns them into counts.
 *
 * Cost: a visit to each block, and a few more in loops. */
#include "target-amdgpu/finish/finish.h"

#include "target-amdgpu/finish/scoreboard.h"
#include "target-amdgpu/mir/budget.h"
#include "target-amdgpu/mir/code.h"
#include "target-amdgpu/mir/work_list.h"

/* Masks of counters, for one block. */
typedef struct Traffic {
    uint8_t issued, awaited;
    uint8_t drained_at_end; /* for the sake of a loop that follows */
} Traffic;

typedef struct Waiter {
    CodeWriter writer;
    const Target *target;
    Scoreboard board;
    Traffic *traffic; /* of the current block */
} Waiter;

/* The counters that must reach zero before an instruction, whatever its registers. */
static unsigned drained_before(const Waiter *waiter, const Code *code)
{
    const Instruction *instruction = &code->instruction;
    unsigned counters = code->drain;

    if (opcode_is(instruction->opcode, ISA_BRANCHES))
        return waiter->traffic->drained_at_end;
    if (!opcode_is_vector_memory(instruction->opcode))
        return counters;

    /* A replay would do these twice. */
    if (opcode_accesses(instruction->opcode, MEMORY_ATOMIC) || instruction->memory.scope != SCOPE_CU)
        counters |= 1U << COUNTER_X;
    if (target_has_hazard(waiter->target, HAZARD_SYSTEM_STORE) && instruction->memory.scope == SCOPE_SYS &&
        opcode_accesses(instruction->opcode, MEMORY_STORE))
        counters |= (unsigned)low_mask(TRACKED_COUNTERS);
    return counters;
}

/* The counters whose earlier work is sure to be done with a register before this instruction writes it. */
static unsigned kept_in_order(const Waiter *waiter, const Instruction *instruction, unsigned counters)
{
    unsigned ordered = 1U << COUNTER_DS;

    if (opcode_family(instruction->opcode) == FAMILY_FLAT)
        return 0;
    if (!target_has_hazard(waiter->target, HAZARD_UNORDERED_WRITES))
        ordered |= 1U << COUNTER_LOAD;
    return (counters & ordered & ~waiter->board.unordered) |
           (opcode_is_vector_memory(instruction->opcode) ? 1U << COUNTER_X : 0);
}

static void add_waits(Waiter *waiter, WaitCounts counts)
{
    WaitCounts nothing = wait_for_nothing();

    if (memcmp(&counts, &nothing, sizeof counts) == 0)
        return;

    Instruction waits[MAX_WAIT_INSTRUCTIONS];
    unsigned awaited = scoreboard_wait(&waiter->board, &counts);

    waiter->traffic->awaited |= (uint8_t)awaited;
    for (unsigned i = 0, count = awaited ? wait_encode(waiter->target, counts, waits) : 0; i < count; i++) {
        Instruction *added = &code_add(&waiter->writer, waits[i].opcode)->instruction;

        waits[i].location = added->location;
        *added = waits[i];
    }
}

/* A scalar load that has returned cannot be replayed. */
static void drop_implied_wait(Waiter *waiter, WaitCounts *counts)
{
    unsigned vector_work = 1U << COUNTER_LOAD | 1U << COUNTER_STORE;

    if (counts->count[COUNTER_KM] == 0 && !(waiter->board.active & vector_work)) {
        scoreboard_complete(&waiter->board, COUNTER_X, 0);
        counts->count[COUNTER_X] = NO_WAIT;
    } else if (counts->count[COUNTER_LOAD] != NO_WAIT &&
               !(waiter->board.active & (1U << COUNTER_STORE | 1U << COUNTER_KM))) {
        /* Nor can a vector load. If nothing else is outstanding, both counters count the same events. */
        scoreboard_complete(&waiter->board, COUNTER_X, counts->count[COUNTER_LOAD]);
        if (counts->count[COUNTER_X] >= counts->count[COUNTER_LOAD])
            counts->count[COUNTER_X] = NO_WAIT;
    }
}

/* The VGPRs can go to another wave while the last stores are still on their way. */
static void release_vgprs(Waiter *waiter)
{
    const MirFunction *function = waiter->writer.function;

    if (!function->optimize || !target_has_hazard(waiter->target, HAZARD_VGPR_RELEASE) ||
        waiter->board.active != 1U << COUNTER_STORE || function->kernel.scratch_bytes ||
        budget_occupancy(function, code_vgpr_bound(function)).limiter != LIMITER_VGPRS)
        return;
    code_add(&waiter->writer, S_NOP);
    code_add_immediate(&waiter->writer, S_SENDMSG, MESSAGE_DEALLOC_VGPRS);
}

/* A compare-and-swap on a buffer or an image returns into the first half of its data. LLVM takes it to write
 * the second half too. */
static void claim_whole_data(const Instruction *instruction, RegisterUse *use)
{
    Family family = opcode_family(instruction->opcode);

    if ((family == FAMILY_BUFFER || family == FAMILY_IMAGE) &&
        opcode_accesses(instruction->opcode, MEMORY_ATOMIC) && use->write_count)
        use->writes[0].count = instruction->src[SRC_DATA].count;
}

static void visit_code(Waiter *waiter, Code *code)
{
    const Instruction *instruction = &code->instruction;
    unsigned counters = instruction->opcode ? scoreboard_counters(&waiter->board, instruction) : 0;
    RegisterUse use;

    waiter->writer.origin = code;
    use.read_count = use.write_count = 0;
    if (instruction->opcode && (waiter->board.active || counters))
        instruction_registers(instruction, waiter->writer.function->wave_size, &use);
    if (counters)
        claim_whole_data(instruction, &use);
    if (waiter->board.active) {
        WaitCounts counts = wait_for_nothing();
        unsigned before_write = waiter->board.active & ~(1U << COUNTER_STORE),
                 before_read = before_write & ~(1U << COUNTER_X);

        before_write &= ~kept_in_order(waiter, instruction, counters);
        for (unsigned i = 0; i < use.read_count; i++)
            scoreboard_require_idle(&waiter->board, &counts, before_read, use.reads[i]);
        for (unsigned i = 0; i < use.write_count; i++)
            scoreboard_require_idle(&waiter->board, &counts, before_write, use.writes[i]);
        scoreboard_require_drained(&waiter->board, &counts, drained_before(waiter, code));
        drop_implied_wait(waiter, &counts);
        add_waits(waiter, counts);
    }
    if (instruction->opcode == S_ENDPGM)
        release_vgprs(waiter);
    if (instruction->opcode)
        code_keep(&waiter->writer, code);
    scoreboard_issue(&waiter->board, instruction, &use, counters);
    waiter->traffic->issued |= (uint8_t)counters;
}

/* Between blocks. */

/* Nothing can be outstanding where no path leads. */
static void drop_drains(CodeList *list)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i]->instruction.opcode)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static void visit_block(Waiter *waiter, MirBlock *block, CodeList original)
{
    static const Code nowhere = {0};

    waiter->writer = code_writer(waiter->writer.function, original.count);
    waiter->writer.origin = &nowhere;
    for (uint32_t i = 0; i < original.count; i++)
        visit_code(waiter, original.items[i]);

    /* After a branch this finds nothing to do. */
    WaitCounts counts = wait_for_nothing();

    scoreboard_require_drained(&waiter->board, &counts, waiter->traffic->drained_at_end);
    add_waits(waiter, counts);
    block->code = waiter->writer.list;
}

static void place_waits(Waiter *waiter, WorkList *work, Traffic *traffic)
{
    MirFunction *function = waiter->writer.function;
    Backlog *backlogs = ARENA_ARRAY(function->scratch, Backlog, function->blocks.count);

    for (uint32_t index; work_list_next(work, &index);) {
        const BlockList *successors = &function->blocks.items[index].successors[GRAPH_LINEAR];

        waiter->traffic = &traffic[index];
        scoreboard_start_from(&waiter->board, &backlogs[index]);
        visit_block(waiter, &function->blocks.items[index], work_list_original_code(work, function, index));
        for (uint32_t i = 0; i < successors->count; i++) {
            uint32_t successor = successors->items[i];

            if (scoreboard_merge_into(&waiter->board, &backlogs[successor], successor <= index) ||
                !work_list_has_reached(work, successor))
                work_list_revisit(work, successor);
        }
    }
}

/* A loop that waits for a kind of load but issues none would wait in every iteration for loads that were
 * issued before it. This moves such a wait to the loop's entry, and returns whether it found any. */
static bool wait_before_loop(const MirFunction *function, Traffic *traffic, uint32_t first, uint32_t last)
{
    unsigned issued = 1U << COUNTER_STORE | 1U << COUNTER_X, awaited = 0;

    for (uint32_t block = first; block <= last; block++) {
        issued |= traffic[block].issued;
        awaited |= traffic[block].awaited;
    }
    for (uint32_t block = first; awaited & ~issued && block <= last; block++) {
        const BlockList *predecessors = &function->blocks.items[block].predecessors[GRAPH_LINEAR];

        for (uint32_t i = 0; i < predecessors->count; i++)
            if (predecessors->items[i] < first)
                traffic[predecessors->items[i]].drained_at_end |= (uint8_t)(awaited & ~issued);
    }
    return awaited & ~issued;
}

static bool wait_before_loops(const MirFunction *function, Traffic *traffic)
{
    bool changed = false;

    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const BlockList *predecessors = &function->blocks.items[block].predecessors[GRAPH_LINEAR];
        uint32_t end = 0;

        for (uint32_t i = 0; i < predecessors->count; i++)
            end = MAX(end, predecessors->items[i] + 1);
        if (end > block)
            changed |= wait_before_loop(function, traffic, block, end - 1);
    }
    return changed;
}

void finish_insert_waits(MirFunction *function)
{
    ArenaMark mark = arena_mark(function->scratch);
    Waiter waiter = {.writer.function = function, .target = function->target};
    Traffic *traffic = ARENA_ARRAY(function->scratch, Traffic, function->blocks.count);
    WorkList work = work_list_start(function);

    waiter.board =
        scoreboard_new(function->scratch, function->target, REGISTER_V0 + code_vgpr_bound(function) + 1);
    place_waits(&waiter, &work, traffic);
    if (function->optimize && wait_before_loops(function, traffic)) {
        work_list_restart(&work);
        place_waits(&waiter, &work, traffic);
    }
    for (uint32_t index = 0; index < function->blocks.count; index++)
        if (!work_list_has_reached(&work, index))
            drop_drains(&function->blocks.items[index].code);
    arena_rewind(function->scratch, mark);
}
