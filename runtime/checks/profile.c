/* A simple model of time, good for comparing two versions of a kernel and for nothing more.
 *
 * A wave issues in order and has its SIMD to itself. An instruction stalls until its sources are ready, takes
 * some cycles to issue, and has its result some cycles later. Every access takes the same time, as if it hit
 * in a cache, and a barrier costs nothing. The numbers are round guesses, not measurements. */
#include "runtime/checks/profile.h"

#include "runtime/emulator/wave.h"

enum { SLOW_ISSUE = 4, DOUBLE_ISSUE = 16 };

static const uint16_t latencies[] = {
    [UNIT_SCALAR_ALU] = 1,      [UNIT_VECTOR_ALU] = 4, [UNIT_SCALAR_MEMORY] = 40,
    [UNIT_VECTOR_MEMORY] = 320, [UNIT_LDS] = 40,       [UNIT_BOOKKEEPING] = 0,
};

typedef struct Timing {
    uint64_t now;
    uint64_t ready[REGISTER_COUNT];
} Timing;

/* The clock runs on from group to group, so what `ready` holds from the last is in the past. */
void profile_start(Wave *wave)
{
    if (!wave->timing)
        wave->timing = ARENA_NEW(&wave->worker->arena, Timing);
    wave->timing->now += latencies[UNIT_VECTOR_MEMORY];
    wave->worker->profile.waves++;
}

static unsigned vector_issue_cycles(Opcode opcode)
{
    const OpcodeInfo *info = opcode_info(opcode);

    if (info->dst[0] == SLOT_F64 || info->src[0] == SLOT_F64)
        return DOUBLE_ISSUE;
    if (opcode_is(opcode, ISA_TRANSCENDENTAL) || opcode == V_MUL_LO_U32 || opcode == V_MUL_HI_U32 ||
        opcode == V_MUL_HI_I32 || opcode == V_MAD_CO_U64_U32 || opcode == V_MAD_CO_I64_I32)
        return SLOW_ISSUE;
    return 1;
}

static unsigned issue_cycles(const Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction.opcode;
    unsigned passes = opcode_is(opcode, ISA_IGNORES_EXEC) ? 1 : wave->size / ROW_LANES;

    switch (step->unit) {
    case UNIT_VECTOR_ALU: return passes * vector_issue_cycles(opcode);
    case UNIT_VECTOR_MEMORY:
    case UNIT_LDS: return passes * (unsigned)divide_up(MAX(opcode_info(opcode)->bytes, 1), 4);
    default: return opcode != S_DELAY_ALU && opcode != S_CLAUSE;
    }
}

void profile_step(Wave *wave, const Step *step)
{
    Profile *profile = &wave->worker->profile;
    uint64_t *const counts[] = {&profile->scalar_alu,    &profile->vector_alu, &profile->scalar_memory,
                                &profile->vector_memory, &profile->lds,        &profile->branches,
                                &profile->bookkeeping};
    Timing *timing = wave->timing;
    uint64_t start = timing->now, cycles = issue_cycles(wave, step);

    for (unsigned i = 0; i < step->read_count; i++)
        start = MAX(start, timing->ready[step->registers[i]]);
    profile->instructions++;
    ++*counts[step->unit];
    profile->alu_stall_cycles += start - timing->now;
    profile->issue_cycles += cycles;
    timing->now = start + cycles;
    for (unsigned i = step->read_count; i < step->register_count; i++)
        timing->ready[step->registers[i]] = step->queues ? 0 : profile_finish(wave, step);
}

uint64_t profile_finish(const Wave *wave, const Step *step)
{
    return wave->timing->now + latencies[step->unit];
}

void profile_wait(Wave *wave, uint64_t cycle)
{
    if (cycle > wave->timing->now) {
        wave->worker->profile.memory_stall_cycles += cycle - wave->timing->now;
        wave->timing->now = cycle;
    }
}

void profile_add(Profile *total, const Profile *part)
{
    total->waves += part->waves;
    total->instructions += part->instructions;
    total->scalar_alu += part->scalar_alu;
    total->vector_alu += part->vector_alu;
    total->scalar_memory += part->scalar_memory;
    total->vector_memory += part->vector_memory;
    total->lds += part->lds;
    total->branches += part->branches;
    total->bookkeeping += part->bookkeeping;
    total->issue_cycles += part->issue_cycles;
    total->alu_stall_cycles += part->alu_stall_cycles;
    total->memory_stall_cycles += part->memory_stall_cycles;
}
