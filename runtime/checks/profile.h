/* Counts of executed instructions, and an estimate of their cycles. */
#ifndef WAVECC_RUNTIME_CHECKS_PROFILE_H
#define WAVECC_RUNTIME_CHECKS_PROFILE_H

#include "runtime/emulator/step.h"

void profile_start(Wave *wave);
void profile_step(Wave *wave, const Step *step);

/* The cycle in which a memory instruction that has just issued will finish; and a wait until such a cycle. */
uint64_t profile_finish(const Wave *wave, const Step *step);
void profile_wait(Wave *wave, uint64_t cycle);

void profile_add(Profile *total, const Profile *part);

#endif
