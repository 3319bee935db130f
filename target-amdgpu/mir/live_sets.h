/* The first half of liveness_compute. */
#ifndef WAVECC_TARGET_AMDGPU_MIR_LIVE_SETS_H
#define WAVECC_TARGET_AMDGPU_MIR_LIVE_SETS_H

#include "target-amdgpu/mir/liveness.h"

/* Fills in each block's `in` and `out`, and Liveness.has_parked. */
void live_sets_find(MirFunction *function);

#endif
