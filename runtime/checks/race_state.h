/* What the race sanitizer knows of accesses, and of the synchronization between them. */
#ifndef WAVECC_RUNTIME_CHECKS_RACE_STATE_H
#define WAVECC_RUNTIME_CHECKS_RACE_STATE_H

#include "runtime/checks/race.h"

enum { INVOCATION_BITS = 10, SITE_BITS = 18, CHANNEL_BITS = 6 };

/* An access, packed from the top: time, site, invocation. 0 is none. */
typedef uint64_t Stamp;

typedef enum Role { ROLE_WRITE, ROLE_READ, ROLE_ATOMIC, ROLE_COUNT } Role;

typedef struct Site {
    CodePlace place;
    AccessKind kind;
} Site;

/* What an invocation's latest atomic write made known, and on which channels. */
typedef struct Release {
    uint64_t time, barrier_time, subgroup_time, channels;
    uint32_t invocation;
} Release;

/* What an invocation has learned through atomics: the releases before `time`, on these channels. */
typedef struct Acquired {
    uint64_t time, channels;
} Acquired;

typedef struct GroupRecord {
    uint64_t start_time;
    uint32_t first_release;
} GroupRecord;

typedef struct Races {
    uint64_t now; /* ticks at each synchronization */
    uint64_t group_time, barrier_time, subgroup_times[MAX_WORKGROUP_SIZE / ROW_LANES];
    uint64_t meeting_times[MAX_WORKGROUP_SIZE]; /* of the last subgroup barrier that each invocation was at */
    uint64_t fence_times[MAX_WORKGROUP_SIZE / ROW_LANES];
    uint8_t announced[MAX_WORKGROUP_SIZE / ROW_LANES]; /* a PortMessage about the next access, or 0 */
    struct RacePage *lds_pages;
    VECTOR(Site) sites;
    IntegerMap site_numbers;

    VECTOR(GroupRecord) groups;
    VECTOR(Release) releases;
    bool has_atomics;                        /* in this group; else the next three are zero */
    uint32_t release_of[MAX_WORKGROUP_SIZE]; /* one more than its index in `releases` */
    Acquired acquired[MAX_WORKGROUP_SIZE];
    Acquired awaiting_fence[MAX_WORKGROUP_SIZE];
    uint64_t forwarded[1 << CHANNEL_BITS]; /* what each channel's writers had acquired */
} Races;

/* The access being checked. Times are held as the least stamp of that time. */
typedef struct Probe {
    Wave *wave;
    Races *races;
    const MemoryAccess *access;
    Role role;
    bool is_count;
    Stamp earliest; /* before this, stamps are empty or of another group's LDS */
    Stamp group, barrier, subgroup_barrier;
    Stamp stamp;
} Probe;

static inline Stamp stamp_at(uint64_t time)
{
    return time << (SITE_BITS + INVOCATION_BITS);
}

static inline uint64_t time_of(Stamp stamp)
{
    return stamp >> (SITE_BITS + INVOCATION_BITS);
}

static inline uint32_t invocation_of(Stamp stamp)
{
    return (uint32_t)(stamp & low_mask(INVOCATION_BITS));
}

static inline const Site *site_of(const Races *races, Stamp stamp)
{
    return &races->sites.items[stamp >> INVOCATION_BITS & low_mask(SITE_BITS)];
}

/* Lets the probe's atomic, at this address, release and acquire. */
void race_synchronize(const Probe *probe, uint64_t address);
bool race_is_ordered_by_atomics(const Probe *probe, Stamp earlier);

/* The workgroup that ran at that time. */
uint32_t race_group_at(const Races *races, uint64_t time);

#endif
