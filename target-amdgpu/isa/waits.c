/* Which counters an instruction raises, and the instructions that wait for them. */
#include "target-amdgpu/isa/waits.h"

#include "support/bits.h"

/* With split counters, each has a wait of its own. */
static const struct {
    uint16_t opcode;
    uint8_t limit;
} counters[COUNTER_COUNT] = {
    [COUNTER_LOAD] = {S_WAIT_LOADCNT, 63},     [COUNTER_STORE] = {S_WAIT_STORECNT, 63},
    [COUNTER_SAMPLE] = {S_WAIT_SAMPLECNT, 63}, [COUNTER_DS] = {S_WAIT_DSCNT, 63},
    [COUNTER_KM] = {S_WAIT_KMCNT, 31},         [COUNTER_X] = {S_WAIT_XCNT, 63},
    [COUNTER_BVH] = {S_WAIT_BVHCNT, 7},        [COUNTER_ASYNC] = {S_WAIT_ASYNCCNT, 63},
};

/* s_wait_loadcnt_dscnt and s_wait_storecnt_dscnt keep the LDS count in the low byte. */
enum { COMBINED_SHIFT = 8, COUNT_MASK = 63 };

static unsigned vector_memory_counters(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint32_t access = opcode_info(opcode)->access;
    bool is_store =
        access & MEMORY_STORE || (access & MEMORY_ATOMIC && instruction->dst[0].kind == OPERAND_NONE);

    if (access & MEMORY_CACHE) {
        if (opcode == GLOBAL_INV)
            return 1U << COUNTER_LOAD;
        return opcode == GLOBAL_WB || opcode == GLOBAL_WBINV ? 1U << COUNTER_STORE : 0;
    }
    if (access & MEMORY_ASYNC)
        return 1U << COUNTER_ASYNC;
    if (access & MEMORY_RAY)
        return 1U << COUNTER_BVH;
    if (access & (MEMORY_SAMPLER | MEMORY_GATHER))
        return 1U << COUNTER_SAMPLE;
    return 1U << (is_store ? COUNTER_STORE : COUNTER_LOAD) |
           (opcode_family(opcode) == FAMILY_FLAT ? 1U << COUNTER_DS : 0);
}

unsigned instruction_counters(const Target *target, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = opcode_info(opcode);
    unsigned mask = 0;

    if (opcode_is_vector_memory(opcode))
        mask = vector_memory_counters(instruction);
    else if (info->family == FAMILY_DS && opcode != DS_NOP)
        mask = 1U << COUNTER_DS;
    else if ((info->family == FAMILY_SMEM && info->immediate == IMMEDIATE_NONE) ||
             info->properties & ISA_SENDS_MESSAGE)
        mask = 1U << COUNTER_KM;
    if (target_has(target, FEATURE_XCNT) && info->family != FAMILY_DS &&
        info->access & (MEMORY_LOAD | MEMORY_STORE | MEMORY_ATOMIC))
        mask |= 1U << COUNTER_X;
    if (target_has(target, FEATURE_SPLIT_COUNTERS))
        return mask;
    if (mask & (1U << COUNTER_SAMPLE | 1U << COUNTER_BVH))
        return 1U << COUNTER_LOAD;
    return mask == 1U << COUNTER_KM ? 1U << COUNTER_DS : mask;
}

unsigned counter_limit(const Target *target, Counter counter)
{
    /* In s_waitcnt, a field of all ones stands for no wait. */
    return counters[counter].limit - (target_has(target, FEATURE_SPLIT_COUNTERS) ? 0U : 1U);
}

WaitCounts wait_for_nothing(void)
{
    WaitCounts counts;

    memset(counts.count, NO_WAIT, sizeof counts.count);
    return counts;
}

static uint8_t waitcnt_field(unsigned immediate, unsigned mask)
{
    return (immediate & mask) == mask ? NO_WAIT : (uint8_t)((immediate & mask) >> trailing_zeros(mask));
}

bool wait_decode(const Instruction *instruction, WaitCounts *counts)
{
    unsigned immediate = instruction->immediate;
    uint8_t *count = counts->count;

    *counts = wait_for_nothing();
    switch (instruction->opcode) {
    case S_WAITCNT:
        count[COUNTER_LOAD] = waitcnt_field(immediate, WAITCNT_VM);
        count[COUNTER_DS] = waitcnt_field(immediate, WAITCNT_LGKM);
        return true;
    case S_WAITCNT_VMCNT: count[COUNTER_LOAD] = immediate & COUNT_MASK; return true;
    case S_WAITCNT_VSCNT: count[COUNTER_STORE] = immediate & COUNT_MASK; return true;
    case S_WAITCNT_LGKMCNT: count[COUNTER_DS] = immediate & COUNT_MASK; return true;
    case S_WAIT_LOADCNT_DSCNT:
    case S_WAIT_STORECNT_DSCNT:
        count[instruction->opcode == S_WAIT_LOADCNT_DSCNT ? COUNTER_LOAD : COUNTER_STORE] =
            immediate >> COMBINED_SHIFT & COUNT_MASK;
        count[COUNTER_DS] = immediate & COUNT_MASK;
        return true;
    case S_WAIT_IDLE: *counts = (WaitCounts){0}; return true;
    default: break;
    }
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (counters[counter].opcode == instruction->opcode) {
            count[counter] = (uint8_t)(immediate & counters[counter].limit);
            return true;
        }
    return false;
}

static Instruction make_wait(Opcode opcode, unsigned immediate)
{
    return (Instruction){.opcode = opcode, .immediate = (uint16_t)immediate};
}

static unsigned encode_joint_wait(const uint8_t *count, Instruction *waits)
{
    unsigned written = 0;

    if (count[COUNTER_LOAD] != NO_WAIT || count[COUNTER_DS] != NO_WAIT)
        waits[written++] = make_wait(
            S_WAITCNT, ((unsigned)count[COUNTER_LOAD] << trailing_zeros(WAITCNT_VM) & WAITCNT_VM) |
                           ((unsigned)count[COUNTER_DS] << trailing_zeros(WAITCNT_LGKM) & WAITCNT_LGKM) |
                           WAITCNT_EXP);
    if (count[COUNTER_STORE] != NO_WAIT) {
        waits[written] = make_wait(S_WAITCNT_VSCNT, count[COUNTER_STORE]);
        waits[written++].src[0] = operand_register(REGISTER_NULL, 1);
    }
    return written;
}

unsigned wait_encode(const Target *target, WaitCounts counts, Instruction waits[MAX_WAIT_INSTRUCTIONS])
{
    uint8_t *count = counts.count;
    Counter partner = count[COUNTER_LOAD] != NO_WAIT ? COUNTER_LOAD : COUNTER_STORE;
    unsigned written = 0;

    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (count[counter] != NO_WAIT)
            count[counter] = (uint8_t)MIN(count[counter], counter_limit(target, counter));
    if (!target_has(target, FEATURE_SPLIT_COUNTERS))
        return encode_joint_wait(count, waits);
    if (count[COUNTER_DS] != NO_WAIT && count[partner] != NO_WAIT) {
        waits[written++] = make_wait(partner == COUNTER_LOAD ? S_WAIT_LOADCNT_DSCNT : S_WAIT_STORECNT_DSCNT,
                                     (unsigned)count[partner] << COMBINED_SHIFT | count[COUNTER_DS]);
        count[partner] = count[COUNTER_DS] = NO_WAIT;
    }
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (count[counter] != NO_WAIT && opcode_exists(target, counters[counter].opcode))
            waits[written++] = make_wait(counters[counter].opcode, count[counter]);
    return written;
}
