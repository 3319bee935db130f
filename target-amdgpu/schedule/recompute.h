/* Computing a value again, in place of keeping it in a register. */
#ifndef WAVECC_TARGET_AMDGPU_SCHEDULE_RECOMPUTE_H
#define WAVECC_TARGET_AMDGPU_SCHEDULE_RECOMPUTE_H

#include "target-amdgpu/mir/mir.h"

/* Returns whether it changed anything. It then has added Values, and brought liveness up to date. */
bool recompute_offsets(MirFunction *function);

#endif
