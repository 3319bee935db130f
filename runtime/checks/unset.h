/* The uninit sanitizer. */
#ifndef WAVECC_RUNTIME_CHECKS_UNSET_H
#define WAVECC_RUNTIME_CHECKS_UNSET_H

#include "runtime/emulator/wave.h"

void unset_start_group(Worker *worker);

void unset_follow(Wave *wave, const Step *step);

/* Before each instruction. */
static inline void unset_step(Wave *wave, const Step *step)
{
    bool is_involved = false;

    for (unsigned i = 0; wave->unset_count && i < step->register_count; i++)
        is_involved |= wave->is_unset[step->registers[i]];
    if (is_involved)
        unset_follow(wave, step);
}

/* An access to LDS or scratch; and a load from the port of an unset variable's value. */
void unset_access(Wave *wave, const MemoryAccess *access);
void unset_variable(Wave *wave, const MemoryAccess *access, bool is_element);

/* Each of the `written` lanes of `to` got the lane of `from` that `sources` names, or a constant past them.
 */
void unset_gather(Wave *wave, unsigned to, unsigned from, const uint8_t *sources, LaneSet written);

#endif
