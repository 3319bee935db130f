/* The race sanitizer. With it on, one thread runs all the workgroups, in order. */
#ifndef WAVECC_RUNTIME_CHECKS_RACE_H
#define WAVECC_RUNTIME_CHECKS_RACE_H

#include "runtime/emulator/wave.h"

void race_start_group(Worker *worker);

/* An access to global memory or LDS. */
void race_access(Wave *wave, const MemoryAccess *access);

void race_barrier(Worker *worker);
void race_subgroup_barrier(Wave *wave);

/* The wave's next load or store is atomic. */
void race_announce_atomic(Wave *wave);

#endif
