/* The counters of outstanding work, and the immediates that wait for them or name a hardware register. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_WAITS_H
#define WAVECC_TARGET_AMDGPU_ISA_WAITS_H

#include "target-amdgpu/isa/instruction.h"

/* Without FEATURE_SPLIT_COUNTERS, COUNTER_LOAD is vmcnt and counts samples too, COUNTER_STORE is vscnt, and
 * COUNTER_DS is lgkmcnt and counts scalar loads and messages too. */
typedef enum Counter {
    COUNTER_LOAD,
    COUNTER_STORE,
    COUNTER_SAMPLE,
    COUNTER_DS,
    COUNTER_KM,
    COUNTER_X,
    COUNTER_BVH,
    COUNTER_ASYNC,
    COUNTER_COUNT,
} Counter;

/* The counters that an instruction raises, as a mask of 1 << Counter. */
unsigned instruction_counters(const Target *target, const Instruction *instruction);

/* The highest count that can be written in a wait. */
unsigned counter_limit(const Target *target, Counter counter);

enum { NO_WAIT = 0xff, MAX_WAIT_INSTRUCTIONS = COUNTER_COUNT };

/* For each counter, how much may still be outstanding, or NO_WAIT. */
typedef struct WaitCounts {
    uint8_t count[COUNTER_COUNT];
} WaitCounts;

WaitCounts wait_for_nothing(void);

/* Whether the instruction is a wait on counters, and if so for what. */
bool wait_decode(const Instruction *instruction, WaitCounts *counts);

/* Writes the fewest instructions that wait so, and returns how many. */
unsigned wait_encode(const Target *target, WaitCounts counts, Instruction waits[MAX_WAIT_INSTRUCTIONS]);

/* The fields of s_waitcnt. */
enum { WAITCNT_EXP = 0x0007, WAITCNT_LGKM = 0x03f0, WAITCNT_VM = 0xfc00, WAITCNT_NONE = 0xfff7 };

/* The fields of s_wait_alu. A field of all ones waits for nothing: `WAIT_ALU_NONE & ~WAIT_ALU_SA_SDST`. */
enum {
    WAIT_ALU_SA_SDST = 0x0001,
    WAIT_ALU_VA_VCC = 0x0002,
    WAIT_ALU_VM_VSRC = 0x001c,
    WAIT_ALU_HOLD_COUNT = 0x0080,
    WAIT_ALU_VA_SSRC = 0x0100,
    WAIT_ALU_VA_SDST = 0x0e00,
    WAIT_ALU_VA_VDST = 0xf000,
    WAIT_ALU_NONE = 0xff9f,
};

/* s_delay_alu: a dependency of the next instruction, a number to skip, and a dependency of the one then. */
enum { DELAY_VALU_1 = 1, DELAY_TRANS_1 = 5, DELAY_SALU_1 = 9, DELAY_SKIP_SHIFT = 4, DELAY_SECOND_SHIFT = 7 };

enum { MESSAGE_DEALLOC_VGPRS = 3, MESSAGE_GET_REALTIME = 131 };

/* A field of a hardware register, for s_getreg and s_setreg. */
typedef struct HardwareField {
    unsigned id, offset, size;
} HardwareField;

enum { HWREG_MODE = 1, HWREG_STATUS = 2, HWREG_CYCLES = 29, HWREG_CYCLES_HIGH = 30 };

/* Of HWREG_CYCLES, without FEATURE_WIDE_CYCLES. */
enum { SHORT_CYCLES_BITS = 20 };

static inline uint16_t hardware_field_encode(HardwareField field)
{
    return (uint16_t)(field.id | field.offset << 6 | (field.size - 1) << 11);
}

static inline HardwareField hardware_field_decode(uint16_t immediate)
{
    return (HardwareField){immediate & 63U, immediate >> 6 & 31U, (immediate >> 11 & 31U) + 1};
}

#endif
