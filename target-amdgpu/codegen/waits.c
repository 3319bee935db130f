/* Waiting for memory: before a register that a load is to fill is read or written, and at each drain.
 *
 * Each counter's events are numbered as they are issued. Those that complete in order allow a wait for all
 * but the events after the one that matters. Between blocks the numbers become ages, and where paths meet the
 * younger age counts. The pass keeps apart the kinds of work that share one counter on older targets.
 *
 * Cost: a visit to each block, and a few more in loops. */
#include "target-amdgpu/codegen/passes.h"

#include "target-amdgpu/codegen/budget.h"
#include "target-amdgpu/codegen/code.h"
#include "target-amdgpu/codegen/flow.h"
#include "target-amdgpu/isa/waits.h"

enum {
    TRACKED_COUNTERS = COUNTER_X + 1,
    OLDEST = 63, /* no counter counts further */
};

/* A register that is busy until all but `age` events of a counter are complete. */
typedef struct Pending {
    uint16_t reg;
    uint8_t counter, age;
} Pending;

typedef VECTOR(Pending) PendingList;

/* What is outstanding at the start of a block. */
typedef struct Backlog {
    PendingList pending;
    uint8_t events[TRACKED_COUNTERS];
    uint8_t unordered; /* a mask of counters */
} Backlog;

/* Masks of counters, for one block. */
typedef struct Traffic {
    uint8_t issued, awaited;
    uint8_t drained_at_end; /* for the sake of a loop that follows */
} Traffic;

typedef struct Timeline {
    uint32_t issued, completed;
    uint32_t *busy_until; /* by register: the number of an event */
} Timeline;

typedef struct Waiter {
    CodeWriter writer;
    const Target *target;
    bool has_split_counters;
    Timeline timelines[TRACKED_COUNTERS];
    unsigned active;     /* the counters with events outstanding */
    unsigned unordered;  /* those of them whose events may complete in any order */
    Traffic *traffic;    /* of the current block */
    PendingList touched; /* every register that may be busy; ages are not kept here */
} Waiter;

static uint32_t outstanding(const Waiter *waiter, Counter counter)
{
    return waiter->timelines[counter].issued - waiter->timelines[counter].completed;
}

/* The other kind of work that the same hardware counter counts, or else the counter itself. */
static Counter sharer_of(const Waiter *waiter, Counter counter)
{
    static const Counter sharers[TRACKED_COUNTERS] = {
        [COUNTER_LOAD] = COUNTER_SAMPLE, [COUNTER_SAMPLE] = COUNTER_LOAD, [COUNTER_DS] = COUNTER_KM,
        [COUNTER_KM] = COUNTER_DS,       [COUNTER_STORE] = COUNTER_STORE, [COUNTER_X] = COUNTER_X,
    };

    return waiter->has_split_counters ? counter : sharers[counter];
}

static Counter hardware_counter(const Waiter *waiter, Counter counter)
{
    return MIN(counter, sharer_of(waiter, counter));
}

/* The counters that an instruction raises, as a target with FEATURE_SPLIT_COUNTERS has them. */
static unsigned kinds_of_work(const Waiter *waiter, const Instruction *instruction)
{
    unsigned counters =
        instruction_counters(waiter->target, instruction) & (unsigned)low_mask(TRACKED_COUNTERS);

    if (waiter->has_split_counters || !counters)
        return counters;
    if (opcode_family(instruction->opcode) <= FAMILY_SMEM)
        return 1U << COUNTER_KM;
    return opcode_accesses(instruction->opcode, MEMORY_SAMPLER | MEMORY_GATHER) ? 1U << COUNTER_SAMPLE
                                                                                : counters;
}

static void complete(Waiter *waiter, Counter counter, uint32_t remaining)
{
    Timeline *timeline = &waiter->timelines[counter];

    if (remaining < outstanding(waiter, counter))
        timeline->completed = timeline->issued - remaining;
    if (!remaining) {
        waiter->active &= ~(1U << counter);
        waiter->unordered &= ~(1U << counter);
    }
}

static void require(const Waiter *waiter, WaitCounts *counts, Counter counter, uint32_t remaining)
{
    Counter sharer = sharer_of(waiter, counter), hardware = hardware_counter(waiter, counter);

    if (remaining >= outstanding(waiter, counter))
        return;
    if (waiter->unordered >> counter & 1 || (sharer != counter && outstanding(waiter, sharer)))
        remaining = 0;

    remaining = MIN(remaining, counter_limit(waiter->target, hardware));
    counts->count[hardware] = (uint8_t)MIN(counts->count[hardware], remaining);
}

static void require_idle(const Waiter *waiter, WaitCounts *counts, unsigned counters, RegisterRange range)
{
    for (; counters; counters &= counters - 1) {
        Counter counter = trailing_zeros(counters);
        const Timeline *timeline = &waiter->timelines[counter];

        for (unsigned reg = range.first; reg < range.first + range.count; reg++)
            if (timeline->busy_until[reg] > timeline->completed)
                require(waiter, counts, counter, timeline->issued - timeline->busy_until[reg]);
    }
}

static void require_drained(const Waiter *waiter, WaitCounts *counts, unsigned counters)
{
    for (counters &= waiter->active; counters; counters &= counters - 1)
        require(waiter, counts, trailing_zeros(counters), 0);
}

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
    return (counters & ordered & ~waiter->unordered) |
           (opcode_is_vector_memory(instruction->opcode) ? 1U << COUNTER_X : 0);
}

static void add_waits(Waiter *waiter, WaitCounts counts)
{
    Instruction waits[MAX_WAIT_INSTRUCTIONS];
    bool needed = false;

    for (Counter counter = 0; counter < (Counter)TRACKED_COUNTERS; counter++) {
        unsigned remaining = counts.count[hardware_counter(waiter, counter)];

        if (remaining != NO_WAIT && (!remaining || !(waiter->unordered >> counter & 1)))
            complete(waiter, counter, remaining);
        needed |= remaining != NO_WAIT;
        waiter->traffic->awaited |= (uint8_t)((remaining != NO_WAIT) << counter);
    }
    for (unsigned i = 0, count = needed ? wait_encode(waiter->target, counts, waits) : 0; i < count; i++) {
        Instruction *added = &code_add(&waiter->writer, waits[i].opcode)->instruction;

        waits[i].location = added->location;
        *added = waits[i];
    }
}

static void make_busy(Waiter *waiter, Counter counter, unsigned reg, uint32_t event)
{
    Timeline *timeline = &waiter->timelines[counter];

    if (timeline->busy_until[reg] <= timeline->completed)
        VECTOR_PUSH(waiter->writer.function->scratch, &waiter->touched,
                    (Pending){(uint16_t)reg, (uint8_t)counter, 0});
    timeline->busy_until[reg] = event;
}

static void issue(Waiter *waiter, const Instruction *instruction, const RegisterUse *use, unsigned counters)
{
    Family family = opcode_family(instruction->opcode);

    waiter->active |= counters;
    waiter->traffic->issued |= (uint8_t)counters;
    if (family <= FAMILY_SMEM || family == FAMILY_FLAT)
        waiter->unordered |= counters;
    for (; counters; counters &= counters - 1) {
        Counter counter = trailing_zeros(counters);
        uint32_t event = ++waiter->timelines[counter].issued;
        const RegisterRange *ranges = counter == COUNTER_X ? use->reads : use->writes;

        for (unsigned i = 0; i < (counter == COUNTER_X ? use->read_count : use->write_count); i++)
            for (unsigned reg = ranges[i].first; reg < ranges[i].first + ranges[i].count; reg++)
                make_busy(waiter, counter, reg, event);
    }
}

/* A scalar load that has returned cannot be replayed. */
static void drop_implied_wait(Waiter *waiter, WaitCounts *counts)
{
    unsigned vector_work = 1U << COUNTER_LOAD | 1U << COUNTER_STORE;

    if (counts->count[COUNTER_KM] == 0 && !(waiter->active & vector_work)) {
        complete(waiter, COUNTER_X, 0);
        counts->count[COUNTER_X] = NO_WAIT;
    } else if (counts->count[COUNTER_LOAD] != NO_WAIT &&
               !(waiter->active & (1U << COUNTER_STORE | 1U << COUNTER_KM))) {
        /* Nor can a vector load. If nothing else is outstanding, both counters count the same events. */
        complete(waiter, COUNTER_X, counts->count[COUNTER_LOAD]);
        if (counts->count[COUNTER_X] >= counts->count[COUNTER_LOAD])
            counts->count[COUNTER_X] = NO_WAIT;
    }
}

/* The VGPRs can go to another wave while the last stores are still on their way. */
static void release_vgprs(Waiter *waiter)
{
    const MirFunction *function = waiter->writer.function;

    if (!function->optimize || !target_has_hazard(waiter->target, HAZARD_VGPR_RELEASE) ||
        waiter->active != 1U << COUNTER_STORE || function->kernel.scratch_bytes ||
        budget_occupancy(function, code_vgpr_bound(function)).limiter != LIMITER_VGPRS)
        return;
    code_add(&waiter->writer, S_NOP);
    code_add_immediate(&waiter->writer, S_SENDMSG, MESSAGE_DEALLOC_VGPRS);
}

static void visit_code(Waiter *waiter, Code *code)
{
    const Instruction *instruction = &code->instruction;
    unsigned counters = instruction->opcode ? kinds_of_work(waiter, instruction) : 0;
    RegisterUse use;

    waiter->writer.origin = code;
    use.read_count = use.write_count = 0;
    if (instruction->opcode && (waiter->active || counters))
        instruction_registers(instruction, waiter->writer.function->wave_size, &use);
    if (waiter->active) {
        WaitCounts counts = wait_for_nothing();
        unsigned before_write = waiter->active & ~(1U << COUNTER_STORE),
                 before_read = before_write & ~(1U << COUNTER_X);

        before_write &= ~kept_in_order(waiter, instruction, counters);
        for (unsigned i = 0; i < use.read_count; i++)
            require_idle(waiter, &counts, before_read, use.reads[i]);
        for (unsigned i = 0; i < use.write_count; i++)
            require_idle(waiter, &counts, before_write, use.writes[i]);
        require_drained(waiter, &counts, drained_before(waiter, code));
        drop_implied_wait(waiter, &counts);
        add_waits(waiter, counts);
    }
    if (instruction->opcode == S_ENDPGM)
        release_vgprs(waiter);
    if (instruction->opcode)
        code_keep(&waiter->writer, code);
    issue(waiter, instruction, &use, counters);
}

/* Between blocks. */

static void start_from(Waiter *waiter, const Backlog *backlog)
{
    waiter->touched.count = 0;
    waiter->active = 0;
    waiter->unordered = backlog->unordered;
    for (Counter counter = 0; counter < (Counter)TRACKED_COUNTERS; counter++) {
        Timeline *timeline = &waiter->timelines[counter];

        timeline->completed = timeline->issued;
        timeline->issued += backlog->events[counter];
        waiter->active |= (backlog->events[counter] ? 1U : 0) << counter;
    }
    for (uint32_t i = 0; i < backlog->pending.count; i++) {
        Pending pending = backlog->pending.items[i];

        make_busy(waiter, pending.counter, pending.reg,
                  waiter->timelines[pending.counter].issued - pending.age);
    }
}

static bool merge_pending(Arena *arena, Backlog *backlog, Pending pending)
{
    for (uint32_t i = 0; i < backlog->pending.count; i++) {
        Pending *known = &backlog->pending.items[i];

        if (known->reg == pending.reg && known->counter == pending.counter) {
            bool is_younger = pending.age < known->age;

            known->age = MIN(known->age, pending.age);
            return is_younger;
        }
    }
    VECTOR_PUSH(arena, &backlog->pending, pending);
    return true;
}

/* Returns whether the backlog has grown. */
static bool merge_into(const Waiter *waiter, Backlog *backlog, bool is_back_edge)
{
    bool grown = waiter->unordered & ~backlog->unordered;

    backlog->unordered |= (uint8_t)waiter->unordered;
    for (Counter counter = 0; counter < (Counter)TRACKED_COUNTERS; counter++) {
        uint32_t events = MIN(outstanding(waiter, counter), OLDEST);

        /* A loop that leaves more behind in each round gets there at once. */
        if (events > backlog->events[counter]) {
            backlog->events[counter] = (uint8_t)(is_back_edge ? OLDEST : events);
            grown = true;
        }
    }
    for (uint32_t i = 0; i < waiter->touched.count; i++) {
        Pending pending = waiter->touched.items[i];
        const Timeline *timeline = &waiter->timelines[pending.counter];

        if (timeline->busy_until[pending.reg] > timeline->completed) {
            pending.age = (uint8_t)MIN(timeline->issued - timeline->busy_until[pending.reg], OLDEST - 1);
            grown |= merge_pending(waiter->writer.function->scratch, backlog, pending);
        }
    }
    return grown;
}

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

    require_drained(waiter, &counts, waiter->traffic->drained_at_end);
    add_waits(waiter, counts);
    block->code = waiter->writer.list;
}

static void place_waits(Waiter *waiter, Flow *flow, Traffic *traffic)
{
    MirFunction *function = waiter->writer.function;
    Backlog *backlogs = ARENA_ARRAY(function->scratch, Backlog, function->blocks.count);

    for (uint32_t index; flow_next(flow, &index);) {
        const BlockList *successors = &function->blocks.items[index].successors[GRAPH_LINEAR];

        waiter->traffic = &traffic[index];
        start_from(waiter, &backlogs[index]);
        visit_block(waiter, &function->blocks.items[index], flow_original_code(flow, function, index));
        for (uint32_t i = 0; i < successors->count; i++) {
            uint32_t successor = successors->items[i];

            if (merge_into(waiter, &backlogs[successor], successor <= index) ||
                !flow_has_reached(flow, successor))
                flow_revisit(flow, successor);
        }
    }
}

/* A loop that waits for a kind of load but issues none would wait in each round for what came before it.
 * Returns whether that is so, and the wait is now to be made on the way in. */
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

void codegen_insert_waits(MirFunction *function)
{
    ArenaMark mark = arena_mark(function->scratch);
    Waiter waiter = {.writer.function = function, .target = function->target};
    Traffic *traffic = ARENA_ARRAY(function->scratch, Traffic, function->blocks.count);
    Flow flow = flow_start(function);

    waiter.has_split_counters = target_has(function->target, FEATURE_SPLIT_COUNTERS);
    for (Counter counter = 0; counter < (Counter)TRACKED_COUNTERS; counter++)
        waiter.timelines[counter].busy_until =
            ARENA_ARRAY(function->scratch, uint32_t, REGISTER_V0 + code_vgpr_bound(function) + 1);
    place_waits(&waiter, &flow, traffic);
    if (function->optimize && wait_before_loops(function, traffic)) {
        flow_restart(&flow);
        place_waits(&waiter, &flow, traffic);
    }
    for (uint32_t index = 0; index < function->blocks.count; index++)
        if (!flow_has_reached(&flow, index))
            drop_drains(&function->blocks.items[index].code);
    arena_rewind(function->scratch, mark);
}
