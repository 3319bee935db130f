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

/* The access being checked. Times are held as the least stamp of that time. */
typedef struct Probe {
    Wave *wave;
    Races *races;
    const MemoryAccess *access;
    Role role;
    Stamp earliest; /* before this, stamps are empty or of another group's LDS */
    Stamp group, barrier, subgroup_barrier;
    Stamp stamp;
} Probe;

static Stamp stamp_at(uint64_t time)
{
    return time << (SITE_BITS + INVOCATION_BITS);
}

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
    Acquired *acquired = &races->acquired[invocation_of(probe->stamp)];
    uint32_t *index = &races->release_of[invocation_of(probe->stamp)];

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
                         release->channels | only_lane(channel), invocation_of(probe->stamp)};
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
    Acquired acquired = races->acquired[invocation_of(probe->stamp)];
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
    uint32_t difference = invocation_of(earlier ^ probe->stamp);

    if (earlier < probe->barrier)
        return earlier >= probe->earliest && earlier < probe->group ? OTHER_GROUP : ORDERED;
    if (difference >= probe->wave->size)
        return OTHER_WAVE;
    return !difference || earlier < probe->subgroup_barrier ? ORDERED : OTHER_LANE;
}

static void report_race(const Probe *probe, Stamp earlier, uint32_t offset)
{
    static const char *const neighbours[] = {"", "another lane of the wave", "another wave",
                                             "another workgroup"};
    Wave *wave = probe->wave;
    const Site *site = site_of(probe->races, earlier);
    uint32_t other = invocation_of(earlier);
    Conflict conflict = {REPORT_RACE,
                         (int)(invocation_of(probe->stamp) % wave->size),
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

/* The probe comes by value, so that the caller's can stay in registers. */
__attribute__((noinline)) static void examine(Probe probe, Stamp earlier, uint32_t offset)
{
    bool both_read = probe.access->kind == ACCESS_LOAD && site_of(probe.races, earlier)->kind == ACCESS_LOAD;

    if (!both_read && !is_ordered_by_atomics(&probe, earlier))
        report_race(&probe, earlier, offset);
}

static inline void compare(const Probe *probe, Stamp earlier, uint32_t offset)
{
    if (distance_of(probe, earlier) != ORDERED)
        examine(*probe, earlier, offset);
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

static inline void compare_pair(const Probe *probe, const Stamp *pairs, size_t granule, uint32_t offset)
{
    if (pairs) {
        compare(probe, pairs[2 * granule], offset);
        compare(probe, pairs[2 * granule + 1], offset);
    }
}

static inline void remember(const Probe *probe, Stamp *latest, Stamp *farthest)
{
    Distance distance = distance_of(probe, *latest);

    if (distance != ORDERED && distance >= distance_of(probe, *farthest))
        *farthest = *latest;
    *latest = probe->stamp;
}

/* Each of the lanes touches the granule at its offset plus `addend`, which lies in the page. */
__attribute__((always_inline)) static inline void touch_in_role(Probe probe, Role role, RacePage page,
                                                                LaneSet lanes, uint32_t addend)
{
    const uint32_t *offsets = probe.access->offsets;
    Stamp first_lane = probe.stamp;
    uint32_t previous = UINT32_MAX, repeats = 0;

    FOR_EACH_LANE (lane, lanes) {
        uint32_t offset = offsets[lane] + addend;
        size_t granule = offset % PAGE_BYTES >> (WORD_SHIFT - page.splits);

        /* Two lanes stand for any number that read one place. */
        repeats = offset == previous ? repeats + 1 : 0;
        previous = offset;
        if (role == ROLE_READ && repeats >= 2 && !probe.races->has_atomics)
            continue;
        probe.stamp = first_lane + lane;
        if (page.stamps[ROLE_WRITE])
            compare(&probe, page.stamps[ROLE_WRITE][granule], offset);
        if (role != ROLE_READ)
            compare_pair(&probe, page.stamps[ROLE_READ], granule, offset);
        if (role != ROLE_ATOMIC)
            compare_pair(&probe, page.stamps[ROLE_ATOMIC], granule, offset);
        if (role == ROLE_WRITE)
            page.stamps[role][granule] = probe.stamp;
        else
            remember(&probe, &page.stamps[role][2 * granule], &page.stamps[role][2 * granule + 1]);
    }
}

/* Each of the lanes touches `unit` aligned bytes, at its offset plus `addend`. */
static void touch(const Probe *probe, RacePage *pages, LaneSet lanes, uint32_t addend, uint32_t unit)
{
    Arena *arena = &probe->wave->worker->arena;
    const uint32_t *offsets = probe->access->offsets;

    for (LaneSet in_page; lanes; lanes &= ~in_page) {
        uint32_t index = (offsets[trailing_zeros(lanes)] + addend) >> PAGE_SHIFT,
                 start = (index << PAGE_SHIFT) - addend;
        RacePage *page = &pages[index];

        in_page = lanes_between(lanes, offsets, start, start + PAGE_BYTES - 1);
        while (4U >> page->splits > unit)
            split_granules(arena, page);
        if (!page->stamps[probe->role])
            page->stamps[probe->role] =
                ARENA_ARRAY(arena, Stamp, granule_count(page) * stamps_per_granule(probe->role));

        /* Each role gets a loop of its own. */
        for (uint32_t at = addend; at < addend + unit; at += 4U >> page->splits) {
            if (probe->role == ROLE_READ)
                touch_in_role(*probe, ROLE_READ, *page, in_page, at);
            else if (probe->role == ROLE_WRITE)
                touch_in_role(*probe, ROLE_WRITE, *page, in_page, at);
            else
                touch_in_role(*probe, ROLE_ATOMIC, *page, in_page, at);
        }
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

static void check_lanes(Probe *probe, RacePage *pages, LaneSet lanes, uint64_t site)
{
    const MemoryAccess *access = probe->access;
    uint32_t low_bits = access->size | 4;

    FOR_EACH_LANE (lane, lanes)
        low_bits |= access->offsets[lane];
    probe->stamp =
        stamp_at(probe->races->now) | site << INVOCATION_BITS | probe->wave->index * probe->wave->size;
    for (uint32_t at = 0, unit = low_bits & -low_bits; at < access->size; at += unit)
        touch(probe, pages, lanes, at, unit);
}

void race_access(Wave *wave, const MemoryAccess *access)
{
    Races *races = wave->worker->races;
    Region *region = access->region;
    bool is_atomic = access->kind == ACCESS_ATOMIC || races->announced[wave->index];
    Probe probe = {
        .wave = wave,
        .races = races,
        .access = access,
        .role = is_atomic                     ? ROLE_ATOMIC
                : access->kind == ACCESS_LOAD ? ROLE_READ
                                              : ROLE_WRITE,
        .earliest = stamp_at(region ? 1 : races->group_time),
        .group = stamp_at(races->group_time),
        .barrier = stamp_at(races->barrier_time),
        .subgroup_barrier = stamp_at(races->subgroup_times[wave->index]),
    };

    races->announced[wave->index] = false;
    if (region && region->memory.read_only && access->kind == ACCESS_LOAD)
        return;
    if (region && !region->race_pages)
        region->race_pages =
            ARENA_ARRAY(&wave->worker->arena, RacePage, divide_up(region->memory.size, PAGE_BYTES));

    RacePage *pages = region ? region->race_pages : races->lds_pages;
    uint64_t site = site_number(wave, access->kind);

    if (!is_atomic) {
        check_lanes(&probe, pages, access->lanes, site);
        return;
    }
    FOR_EACH_LANE (lane, access->lanes) {
        check_lanes(&probe, pages, only_lane(lane), site);
        probe.stamp += lane;
        synchronize(&probe, (region ? region->memory.address : 0) + access->offsets[lane]);
    }
}
