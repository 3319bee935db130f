/* Finds two accesses to one byte, by different invocations, that nothing orders.
 *
 * Each granule of memory remembers its last plain write, and two each of its plain reads and its atomics: the
 * latest, and the one least likely to be ordered before what comes. A new access is compared with those by
 * the program's synchronization and not by the order of execution, so a race shows whichever side ran first.
 *
 * One access is ordered before another by program order within an invocation, by a barrier within a
 * workgroup, by a subgroup barrier within a wave, and by an atomic that reads a location after another wrote
 * it. For the last, locations are hashed to 64 channels and every atomic is taken to release and acquire, so
 * a race that hides behind atomics can be missed, but none is made up. */
#include "runtime/checks/race.h"

enum { INVOCATION_BITS = 10, SITE_BITS = 18, CHANNEL_BITS = 6, WORD_SHIFT = 2 };

/* An access, packed from the top: time, site, invocation. 0 is none. */
typedef uint64_t Stamp;

typedef enum Role { ROLE_WRITE, ROLE_READ, ROLE_ATOMIC, ROLE_COUNT } Role;

/* Granules start as dwords, and shrink when an access needs it. A role's stamps are made when first needed.
 */
typedef struct RacePage {
    Stamp *stamps[ROLE_COUNT];
    uint8_t splits; /* how many times the granules were halved */
} RacePage;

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
    bool announced[MAX_WORKGROUP_SIZE / ROW_LANES];
    RacePage *lds_pages;
    VECTOR(Site) sites;
    IntegerMap site_numbers;

    VECTOR(GroupRecord) groups;
    VECTOR(Release) releases;
    bool has_atomics;                        /* in this group; else the next two are zero */
    uint32_t release_of[MAX_WORKGROUP_SIZE]; /* one more than its index in `releases` */
    Acquired acquired[MAX_WORKGROUP_SIZE];
    uint64_t forwarded[1 << CHANNEL_BITS]; /* what each channel's writers had acquired */
} Races;

/* The access being checked. */
typedef struct Probe {
    Wave *wave;
    Races *races;
    const MemoryAccess *access;
    Role role;
    uint64_t earliest; /* stamps from before this time are of another group's LDS */
    uint32_t invocation;
    Stamp stamp;
} Probe;

static uint64_t time_of(Stamp stamp)
{
    return stamp >> (SITE_BITS + INVOCATION_BITS);
}

static uint32_t invocation_of(Stamp stamp)
{
    return (uint32_t)(stamp & low_mask(INVOCATION_BITS));
}

static const Site *site_of(const Races *races, Stamp stamp)
{
    return &races->sites.items[stamp >> INVOCATION_BITS & low_mask(SITE_BITS)];
}

/* Synchronization */

void race_start_group(Worker *worker)
{
    Races *races = worker->races;

    if (!races) {
        races = worker->races = ARENA_NEW(&worker->arena, Races);
        races->lds_pages =
            ARENA_ARRAY(&worker->arena, RacePage, divide_up(worker->launch->lds_bytes, PAGE_BYTES));
    }
    if (races->has_atomics) {
        memset(races->release_of, 0, sizeof races->release_of);
        memset(races->acquired, 0, sizeof races->acquired);
        races->has_atomics = false;
    }
    races->group_time = races->barrier_time = ++races->now;
    VECTOR_PUSH(&worker->arena, &races->groups, (GroupRecord){races->now, races->releases.count});
}

static void pool_acquired(Races *races, uint32_t first, uint32_t count)
{
    Acquired pooled = {0};

    for (uint32_t i = first; races->has_atomics && i < first + count; i++)
        pooled = (Acquired){MAX(pooled.time, races->acquired[i].time),
                            pooled.channels | races->acquired[i].channels};
    for (uint32_t i = first; pooled.channels && i < first + count; i++)
        races->acquired[i] = pooled;
}

void race_barrier(Worker *worker)
{
    worker->races->barrier_time = ++worker->races->now;
    pool_acquired(worker->races, 0, worker->launch->group_size);
}

void race_subgroup_barrier(Wave *wave)
{
    Races *races = wave->worker->races;

    races->subgroup_times[wave->index] = ++races->now;
    pool_acquired(races, wave->index * wave->size, wave->size);
}

void race_announce_atomic(Wave *wave)
{
    wave->worker->races->announced[wave->index] = true;
}

static void synchronize(const Probe *probe, uint64_t address)
{
    Races *races = probe->races;
    unsigned channel = (unsigned)(hash_mix(0, address) >> (64 - CHANNEL_BITS));
    Acquired *acquired = &races->acquired[probe->invocation];
    uint32_t *index = &races->release_of[probe->invocation];

    races->has_atomics = true;
    races->now++;
    if (probe->wave->step->instruction.dst[0].kind != OPERAND_NONE)
        *acquired =
            (Acquired){races->now, acquired->channels | only_lane(channel) | races->forwarded[channel]};
    if (probe->access->kind == ACCESS_LOAD)
        return;
    if (!*index) {
        VECTOR_PUSH(&probe->wave->worker->arena, &races->releases, (Release){0});
        *index = races->releases.count;
    }

    Release *release = &races->releases.items[*index - 1];

    *release = (Release){races->now, races->barrier_time, races->subgroup_times[probe->wave->index],
                         release->channels | only_lane(channel), probe->invocation};
    races->forwarded[channel] |= acquired->channels;
}

/* Order */

static uint32_t group_at(const Races *races, uint64_t time)
{
    uint32_t low = 0, high = races->groups.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;

        *(races->groups.items[middle].start_time <= time ? &low : &high) = middle;
    }
    return low;
}

static bool is_ordered_by_atomics(const Probe *probe, Stamp earlier)
{
    const Races *races = probe->races;
    Acquired acquired = races->acquired[probe->invocation];
    uint64_t time = time_of(earlier);
    uint32_t invocation = invocation_of(earlier), wave_size = probe->wave->size;

    if (acquired.time <= time)
        return false;

    uint32_t group = group_at(races, time);
    uint32_t end = group + 1 < races->groups.count ? races->groups.items[group + 1].first_release
                                                   : races->releases.count;

    for (uint32_t i = races->groups.items[group].first_release; i < end; i++) {
        const Release *release = &races->releases.items[i];

        if (release->channels & acquired.channels &&
            (time < release->barrier_time || (release->invocation == invocation && time < release->time) ||
             (release->invocation / wave_size == invocation / wave_size && time < release->subgroup_time)))
            return true;
    }
    return false;
}

/* What it would take to order an earlier access before this one, leaving atomics aside. */
typedef enum Distance { ORDERED, OTHER_LANE, OTHER_WAVE, OTHER_GROUP } Distance;

static inline Distance distance_of(const Probe *probe, Stamp earlier)
{
    const Races *races = probe->races;
    uint64_t time = time_of(earlier);

    if (time < races->barrier_time)
        return time >= probe->earliest && time < races->group_time ? OTHER_GROUP : ORDERED;
    if (invocation_of(earlier) == probe->invocation)
        return ORDERED;
    if ((invocation_of(earlier) ^ probe->invocation) >= probe->wave->size)
        return OTHER_WAVE;
    return time < races->subgroup_times[probe->wave->index] ? ORDERED : OTHER_LANE;
}

static void report_race(const Probe *probe, Stamp earlier, uint32_t offset)
{
    static const char *const neighbours[] = {"", "another lane of the wave", "another wave",
                                             "another workgroup"};
    Wave *wave = probe->wave;
    const Site *site = site_of(probe->races, earlier);
    uint32_t other = invocation_of(earlier);
    Conflict conflict = {REPORT_RACE,
                         (int)(probe->invocation % wave->size),
                         "this is the other access",
                         {site->place, group_at(probe->races, time_of(earlier)), other / wave->size,
                          (int)(other % wave->size)}};

    if (findings_is_new(wave, &conflict))
        findings_report(wave, &conflict,
                        "data race at byte %u of %s: nothing orders this %s with %s %s by %s", offset,
                        access_target_name(probe->access), access_kind_name(probe->access->kind),
                        site->kind == ACCESS_ATOMIC ? "an" : "a", access_kind_name(site->kind),
                        neighbours[distance_of(probe, earlier)]);
}

static inline void compare(const Probe *probe, Stamp earlier, uint32_t offset)
{
    if (distance_of(probe, earlier) == ORDERED)
        return;

    bool both_read =
        probe->access->kind == ACCESS_LOAD && site_of(probe->races, earlier)->kind == ACCESS_LOAD;

    if (!both_read && !is_ordered_by_atomics(probe, earlier))
        report_race(probe, earlier, offset);
}

/* Granules */

static unsigned stamps_per_granule(Role role)
{
    return role == ROLE_WRITE ? 1 : 2;
}

static size_t granule_count(const RacePage *page)
{
    return (size_t)PAGE_BYTES >> WORD_SHIFT << page->splits;
}

static void split_granules(Arena *arena, RacePage *page)
{
    page->splits++;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Stamp *old = page->stamps[role];
        unsigned each = stamps_per_granule(role);

        if (!old)
            continue;
        page->stamps[role] = ARENA_UNSET_ARRAY(arena, Stamp, granule_count(page) * each);
        for (size_t i = 0; i < granule_count(page) * each; i++)
            page->stamps[role][i] = old[i / each / 2 * each + i % each];
    }
}

static inline void touch_granule(const Probe *probe, const RacePage *page, size_t granule, uint32_t offset)
{
    Stamp *writes = page->stamps[ROLE_WRITE];

    if (writes)
        compare(probe, writes[granule], offset);
    for (Role role = ROLE_READ; role < ROLE_COUNT; role++) {
        if (page->stamps[role] && role != probe->role) {
            compare(probe, page->stamps[role][2 * granule], offset);
            compare(probe, page->stamps[role][2 * granule + 1], offset);
        }
    }
    if (probe->role == ROLE_WRITE) {
        writes[granule] = probe->stamp;
        return;
    }

    Stamp *latest = &page->stamps[probe->role][2 * granule], *farthest = latest + 1;
    Distance distance = distance_of(probe, *latest);

    if (distance != ORDERED && distance >= distance_of(probe, *farthest))
        *farthest = *latest;
    *latest = probe->stamp;
}

static inline void touch(const Probe *probe, RacePage *pages, uint32_t start, uint32_t end)
{
    Arena *arena = &probe->wave->worker->arena;

    for (uint32_t at = start; at < end;) {
        RacePage *page = &pages[at >> PAGE_SHIFT];

        while ((start | end) & (3U >> page->splits))
            split_granules(arena, page);
        if (!page->stamps[probe->role])
            page->stamps[probe->role] =
                ARENA_ARRAY(arena, Stamp, granule_count(page) * stamps_per_granule(probe->role));
        touch_granule(probe, page, at % PAGE_BYTES >> (WORD_SHIFT - page->splits), at);
        at += 4U >> page->splits;
    }
}

/* Past the limit, instructions share the last site. */
static uint64_t site_number(Wave *wave, AccessKind kind)
{
    Races *races = wave->worker->races;
    uint32_t *number =
        integer_map_slot(&wave->worker->arena, &races->site_numbers, wave->step->place.address);

    if (!*number) {
        if (races->sites.count < 1 << SITE_BITS)
            VECTOR_PUSH(&wave->worker->arena, &races->sites, (Site){wave->step->place, kind});
        *number = races->sites.count;
    }
    return *number - 1;
}

void race_access(Wave *wave, const MemoryAccess *access)
{
    Races *races = wave->worker->races;
    Region *region = access->region;
    bool is_atomic = access->kind == ACCESS_ATOMIC || races->announced[wave->index];
    Probe probe = {wave, races, access,
                   is_atomic                     ? ROLE_ATOMIC
                   : access->kind == ACCESS_LOAD ? ROLE_READ
                                                 : ROLE_WRITE,
                   .earliest = region ? 1 : races->group_time};

    races->announced[wave->index] = false;
    if (region && region->memory.read_only && access->kind == ACCESS_LOAD)
        return;
    if (region && !region->race_pages)
        region->race_pages =
            ARENA_ARRAY(&wave->worker->arena, RacePage, divide_up(region->memory.size, PAGE_BYTES));

    uint64_t site = site_number(wave, access->kind);

    FOR_EACH_LANE(lane, access->lanes)
    {
        uint32_t offset = access->offsets[lane];

        probe.invocation = wave->index * wave->size + (uint32_t)lane;
        probe.stamp = (races->now << SITE_BITS | site) << INVOCATION_BITS | probe.invocation;
        touch(&probe, region ? region->race_pages : races->lds_pages, offset, offset + access->size);
        if (is_atomic)
            synchronize(&probe, (region ? region->memory.address : 0) + offset);
    }
}
