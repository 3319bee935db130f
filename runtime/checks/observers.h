/* The observers, in the order in which they see an event. A new one is a row here and a file beside this. */
#ifndef WAVECC_RUNTIME_CHECKS_OBSERVERS_H
#define WAVECC_RUNTIME_CHECKS_OBSERVERS_H

#include "runtime/emulator/wave.h"

#define OBSERVERS(X)                   \
    X(READ_ONLY, read_only_observer)   \
    X(MACHINE, machine_observer)       \
    X(VISIBILITY, visibility_observer) \
    X(WRITE_BACK, write_back_observer) \
    X(ORDERING, ordering_observer)     \
    X(PROFILE, profile_observer)       \
    X(BOUNDS, bounds_observer)         \
    X(BARRIER, barrier_observer)       \
    X(RACE, race_observer)             \
    X(UNSET, unset_observer)

enum {
#define X(name, observer) OBSERVER_##name,
    OBSERVERS(X)
#undef X
};

#define X(name, observer) extern const Observer observer;
OBSERVERS(X)
#undef X

/* bounds.c: the lanes whose index was reported on the current line, and for which another element stands in.
 * What they do to memory on that line is no further fault. */
LaneSet bounds_excused_lanes(Wave *wave);

#endif
