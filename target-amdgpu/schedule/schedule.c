/* Scheduling, within each block and before allocation.
 *
 * The order that the author wrote is kept unless there is something to gain. First, if that order costs waves
 * or spills, one that needs fewer registers is tried, and then recomputing offsets. That settles the
 * occupancy. The registers that it leaves over are then spent on early loads, on pairs and on hiding latency.
 *
 * Needs and keeps: liveness.  Cost: linear, since every search has a bounded reach. */
#include "target-amdgpu/schedule/schedule.h"

#include "support/bits.h"
#include "target-amdgpu/mir/budget.h"
#include "target-amdgpu/mir/pairs.h"
#include "target-amdgpu/schedule/recompute.h"
#include "target-amdgpu/schedule/sequence.h"

enum {
    SHORTEST_BLOCK = 3,

    /* An allocator with no register to spare has to move Values to make room for tuples. */
    SPARE_FOR_LOADS = 6,
    SPARE_FOR_PAIRS = 2,

    WAVES_WHILE_LOADING = 12,
};

static RegisterPressure peak_of(const Sequence *sequence)
{
    return sequence->function->liveness->blocks[sequence->block].peak;
}

/* The stages only estimate the demand. An order is taken back if it has raised that beyond `allowed`. */
static bool try_order(Sequence *sequence, ScheduleStep **order, RegisterPressure allowed)
{
    ScheduleStep **old_order = sequence->order;
    RegisterPressure before = peak_of(sequence);

    if (!order)
        return true;
    sequence_reorder(sequence, order);
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        if (peak_of(sequence).registers[bank] > MAX(before.registers[bank], allowed.registers[bank])) {
            sequence_reorder(sequence, old_order);
            return false;
        }
    return true;
}

static RegisterPressure budgets_for(const MirFunction *function, RegisterPressure pressure)
{
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        pressure.registers[bank] = budget_for(function, bank, pressure.registers[bank]);
    return pressure;
}

static RegisterPressure leaving_spare(RegisterPressure budget, uint32_t spare)
{
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        budget.registers[bank] -= MIN(spare, budget.registers[bank]);
    return budget;
}

static void lower_pressure(MirFunction *function, ScheduleStep **definers)
{
    RegisterPressure ideal = budgets_for(function, (RegisterPressure){0});

    for (uint32_t block = 0; block < function->blocks.count; block++)
        for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
            if (function->liveness->blocks[block].peak.registers[bank] <= ideal.registers[bank])
                continue;

            ArenaMark mark = arena_mark(function->scratch);
            Sequence sequence = sequence_build(function, block, definers);

            try_order(&sequence, schedule_for_pressure(&sequence, bank), ideal);
            arena_rewind(function->scratch, mark);
        }
}

/* A full SIMD of wave64 leaves each lane 48 registers or fewer, too few for a batch of loads. A quarter of
 * those waves is given up for them, which still leaves more lanes than wave32 ever has. */
static RegisterPressure budget_for_loads(const Sequence *sequence, RegisterPressure budget)
{
    const MirFunction *function = sequence->function;
    uint32_t roomy = target_vgprs_for_waves(function->target, function->wave_size, WAVES_WHILE_LOADING);

    for (uint32_t i = 0; function->wave_size == 64 && i < sequence->count; i++)
        if (sequence->steps[i].kind == STEP_VECTOR_LOAD) {
            budget.registers[BANK_VECTOR] =
                MAX(budget.registers[BANK_VECTOR], MIN(roomy, budget_limit(function, BANK_VECTOR)));
            break;
        }
    return budget;
}

static void schedule_block(MirFunction *function, uint32_t block, ScheduleStep **definers, Parities *parities,
                           RegisterPressure budget)
{
    ArenaMark mark = arena_mark(function->scratch);
    Sequence sequence = sequence_build(function, block, definers);
    RegisterPressure for_loads = budget_for_loads(&sequence, budget);

    for (uint32_t spare = SPARE_FOR_LOADS; spare <= 4 * SPARE_FOR_LOADS; spare *= 2)
        if (try_order(&sequence, schedule_loads(&sequence, for_loads, spare), for_loads))
            break;
    if (function->wave_size == 32 &&
        !try_order(&sequence, schedule_pairs(&sequence, leaving_spare(budget, SPARE_FOR_PAIRS), parities),
                   budget))
        for (uint32_t i = 0; i < sequence.count; i++)
            sequence.steps[i].instructions[0]->flags &= (uint8_t)~MIR_PAIRED;
    try_order(&sequence, schedule_for_latency(&sequence, leaving_spare(budget, SPARE_FOR_LOADS)), budget);
    arena_rewind(function->scratch, mark);
}

void schedule_blocks(MirFunction *function)
{
    if (!function->optimize)
        return;

    ArenaMark mark = arena_mark(function->scratch);
    ScheduleStep **definers = ARENA_ARRAY(function->scratch, ScheduleStep *, function->values.count);

    lower_pressure(function, definers);
    if (recompute_offsets(function)) {
        definers = ARENA_ARRAY(function->scratch, ScheduleStep *, function->values.count);
        lower_pressure(function, definers);
    }

    RegisterPressure budget = budgets_for(function, liveness_peak(function));
    Parities *parities = pair_needs_parity(function) ? parities_new(function) : NULL;

    for (uint32_t block = 0; block < function->blocks.count; block++)
        if (function->blocks.items[block].instructions.count >= SHORTEST_BLOCK)
            schedule_block(function, block, definers, parities, budget);
    arena_rewind(function->scratch, mark);
}
