/* Liveness: which Values are needed where, and how many registers that takes.
 *
 * Scalar Values are followed over the linear graph and vector Values over the logical one. A phi's source is
 * live out of its predecessor; its result is not live in. A Value may have several definitions. */
#ifndef WAVECC_TARGET_AMDGPU_MIR_LIVENESS_H
#define WAVECC_TARGET_AMDGPU_MIR_LIVENESS_H

#include "target-amdgpu/mir/mir.h"

typedef VECTOR(Value) ValueList;

typedef struct RegisterPressure {
    uint32_t registers[BANK_COUNT];
} RegisterPressure;

typedef struct BlockLiveness {
    ValueList in[GRAPH_COUNT], out[GRAPH_COUNT]; /* in rising order */
    RegisterPressure peak;
} BlockLiveness;

typedef struct Liveness {
    BlockLiveness *blocks;
    bool has_parked[ALLOCATED_BANKS]; /* some Values are missing from the sets, and must be spilled: see
                                         live_sets.c */
    uint32_t *marks,
        mark; /* for scanning: marks only rise, and a Value is live if it got one in this block */
} Liveness;

/* Sets MirFunction.liveness, and each instruction's `dying` and `demand`. */
void liveness_compute(MirFunction *function);

/* Brings a block up to date after its instructions have been reordered. */
void liveness_rescan(MirFunction *function, uint32_t block);

static inline const ValueList *liveness_in(const MirFunction *function, uint32_t block, Bank bank)
{
    return &function->liveness->blocks[block].in[bank_graph(bank)];
}

static inline const ValueList *liveness_out(const MirFunction *function, uint32_t block, Bank bank)
{
    return &function->liveness->blocks[block].out[bank_graph(bank)];
}

RegisterPressure liveness_peak(const MirFunction *function);

/* How many registers of `bank` an instruction needs beyond those that are live before it, if `freed` of those
 * die in it. Allocation cannot fail if that many are free. */
uint32_t liveness_extra_demand(const MirInstruction *instruction, Bank bank, uint32_t freed);

#endif
