/* The race sanitizer. With it on, one thread runs all the workgroups, in order. */
#ifndef WAVECC_RUNTIME_CHECKS_RACE_H
#define WAVECC_RUNTIME_CHECKS_RACE_H

#include "abi/port.h"
#include "runtime/emulator/wave.h"

void race_start_group(Worker *worker);

/* An access to global memory or LDS. */
void race_access(Wave *wave, const MemoryAccess *access);

void race_barrier(Worker *worker);

/* What these lanes tell the debug port of their synchronization. */
void race_hear(Wave *wave, PortMessage message, LaneSet lanes);

#endif
