/* How many registers a kernel may use, and how many it can use without losing a wave. */
#ifndef WAVECC_TARGET_AMDGPU_MIR_BUDGET_H
#define WAVECC_TARGET_AMDGPU_MIR_BUDGET_H

#include "target-amdgpu/mir/mir.h"

/* The registers of a bank that the kernel may have, before any are reserved. */
uint32_t budget_ceiling(const MirFunction *function, Bank bank);

/* These count the registers for Values of `bank`, which leaves out the reserved ones. */
uint32_t budget_limit(const MirFunction *function, Bank bank);

/* The most registers that give the same occupancy as `pressure` does, but no more than the limit. */
uint32_t budget_for(const MirFunction *function, Bank bank, uint32_t pressure);

Occupancy budget_occupancy(const MirFunction *function, uint32_t vgprs);

/* Reports that the instruction at `location` cannot be given its registers within the limit. */
_Noreturn void budget_exceeded(const MirFunction *function, Location location);

#endif
