/* What the stages of scheduling share: a block as a sequence of steps, and the order that they must keep. */
#ifndef WAVECC_TARGET_AMDGPU_SCHEDULE_SEQUENCE_H
#define WAVECC_TARGET_AMDGPU_SCHEDULE_SEQUENCE_H

#include "target-amdgpu/mir/liveness.h"
#include "target-amdgpu/mir/parity.h"

typedef enum StepKind {
    STEP_ALU,
    STEP_SCALAR_LOAD,
    STEP_VECTOR_LOAD,
    STEP_LDS_LOAD,
    STEP_EFFECT, /* writes memory, or orders it */
    STEP_PINNED, /* nothing moves past it: a phi, a branch, a change of EXEC, work on the whole wave */
} StepKind;

/* One instruction, or several in a row that pass a value in SCC, VCC or M0. A step moves as a whole, so the
 * stages can ignore those registers. */
typedef struct ScheduleStep {
    MirInstruction **instructions;
    uint32_t count;
    StepKind kind;
    uint32_t position;
    uint32_t first_need,
        need_count; /* in Sequence.needs: the steps that must come before it, pinned ones aside */
    uint32_t users; /* how many steps need it */
    uint16_t defined[ALLOCATED_BANKS], demand[ALLOCATED_BANKS]; /* registers: of its results, and in all */
} ScheduleStep;

typedef struct Sequence {
    MirFunction *function;
    uint32_t block;
    uint32_t count;
    ScheduleStep *steps;
    ScheduleStep **order;
    VECTOR(ScheduleStep *) needs;
} Sequence;

/* In the scratch arena. `definers` is by Value: it starts as zeros, and is left so. */
Sequence sequence_build(MirFunction *function, uint32_t block, ScheduleStep **definers);

/* Rearranges the block, and brings its liveness and the steps up to date. */
void sequence_reorder(Sequence *sequence, ScheduleStep **order);

static inline ScheduleStep **step_needs(const Sequence *sequence, const ScheduleStep *step)
{
    return step->need_count ? &sequence->needs.items[step->first_need] : NULL;
}

static inline bool step_is_load(const ScheduleStep *step)
{
    return step->kind > STEP_ALU && step->kind < STEP_EFFECT;
}

static inline size_t step_index(const Sequence *sequence, const ScheduleStep *step)
{
    return (size_t)(step - sequence->steps);
}

/* The stages. Each returns a new order in the scratch arena, or NULL to leave the block as it is. */

/* Delays what only adds to the demand in `bank` until it is needed. */
ScheduleStep **schedule_for_pressure(const Sequence *sequence, Bank bank);

/* Starts loads early and together, while the demand stays `spare` registers under `limit`. */
ScheduleStep **schedule_loads(const Sequence *sequence, RegisterPressure limit, uint32_t spare);

/* Brings likely halves of a VOPD together, and marks them MIR_PAIRED. */
ScheduleStep **schedule_pairs(const Sequence *sequence, RegisterPressure limit, Parities *parities);

/* Fills the wait for a result with other arithmetic. Pairs move as one. */
ScheduleStep **schedule_for_latency(const Sequence *sequence, RegisterPressure limit);

#endif
