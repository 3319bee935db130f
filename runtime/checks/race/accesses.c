/* Finds two accesses to one byte, by different invocations, that nothing orders.
 *
 * Each granule of memory remembers its last plain write, and two each of its plain reads and its atomics: the
 * latest, and the one least likely to be ordered before what comes. A new access is compared with those by
 * the program's synchronization and not by the order of execution, so a race shows whichever side ran first.
 *
 * Most accesses to shared memory meet nothing that could conflict before the next barrier makes them history.
 * So they are only put on a list, and reach the granules if something comes near them. */
#include "runtime/checks/race/state.h"
#include "runtime/emulator/schedule.h"

enum { WORD_SHIFT = 2, LDS_ZONES = 64, FEWEST_DEFERRED = 256, MAX_DEFERRED = 1 << 14, LARGEST_TEXEL = 16 };

/* Granules start as dwords, and shrink when an access needs it. A role's stamps are made when first needed.
 */
typedef struct RacePage {
    Stamp *stamps[ROLE_COUNT];
    uint8_t splits; /* how many times the granules were halved */
} RacePage;

typedef struct DeferredAccess {
    Stamp stamp; /* without its site */
    LaneSet lanes;
    const Step *step;
    uint16_t order;
    uint8_t kind, size;
    uint32_t offsets[]; /* for each lane of the wave */
} DeferredAccess;

/* Two stores to a texel. Whether they are of one value shows only once the texture unit has encoded the
 * second. */
typedef struct TexelRace {
    RacePair pair;
    const Step *step;
    NamedByte byte;
    const uint8_t *texel;
    uint8_t size, before[LARGEST_TEXEL];
} TexelRace;

typedef struct RaceMemory {
    RacePage *lds_pages;

    /* Shared memory is cut into zones. These have a bit for each that was touched since the last barrier. */
    unsigned zone_shift;
    uint64_t touched[ROLE_COUNT], deferred_zones;

    uint8_t *deferred; /* DeferredAccesses, one every `deferred_size` bytes */
    size_t deferred_size;
    uint32_t deferred_count, deferred_capacity;

    bool has_equal_stores;
    VECTOR(TexelRace) texel_races;
} RaceMemory;

/* The access being checked. Times are held as the least stamp of that time. */
typedef struct Probe {
    Wave *wave;
    const MemoryAccess *access; /* NULL for a deferred one, which is compared with nothing */
    const uint32_t *offsets;
    RaceRole role;
    StorageClass storage;
    unsigned rivals; /* the roles to compare with, as 1 << RaceRole */

    /* A stamp below `floor` may be another workgroup's. The rest are ordered before this access if they are
     * below `ordered`, or are the wave's own and below `ordered_in_wave`. */
    Stamp floor, ordered, ordered_in_wave;
    Stamp stamp; /* of the wave's first lane */
} Probe;

/* Conflicts */

static bool is_reported(const RacePair *pair, ReportKind kind, bool will_be)
{
    uint64_t mask = low_mask(SITE_BITS) << INVOCATION_BITS;
    uint32_t *kinds = integer_map_slot(&pair->wave->worker->arena, &pair->races->history->reported,
                                       (pair->earlier & mask) << 32 | (pair->later & mask));
    bool was = *kinds >> kind & 1;

    *kinds |= (uint32_t)will_be << kind;
    return was;
}

/* One of the bytes that a lane is about to store. */
static uint8_t stored_byte(const Wave *wave, const MemoryAccess *access, unsigned lane, uint32_t byte)
{
    byte += opcode_accesses(wave->step->instruction.opcode, MEMORY_HIGH_HALF) ? 2 : 0;
    return (uint8_t)(wave_row(wave, access->data + byte / 4)[lane] >> 8 * (byte % 4));
}

/* Whether the earlier access is another lane's part of this same instruction, and so has not reached memory
 * yet. `*lane` gets that lane. */
static bool is_simultaneous(const RacePair *pair, const MemoryAccess *access, uint32_t offset, unsigned *lane)
{
    *lane = invocation_of(pair->earlier) % pair->wave->size;
    return (pair->earlier ^ pair->later) < pair->wave->size && has_lane(access->lanes, *lane) &&
           offset - access->offsets[*lane] < access->size;
}

static bool stores_same_value(const RacePair *pair, const MemoryAccess *access, uint32_t offset,
                              uint32_t size)
{
    const Wave *wave = pair->wave;
    unsigned lane = invocation_of(pair->later) % wave->size, other;
    bool is_together = is_simultaneous(pair, access, offset, &other);
    bool is_same_site = site_of(pair->races, pair->earlier) == site_of(pair->races, pair->later);

    /* Two stores by one instruction are compared whole, or doubles that share a dword would count as equal.
     */
    if (is_same_site && (!is_together || access->offsets[other] == access->offsets[lane])) {
        offset = access->offsets[lane];
        size = access->size;
    }
    for (uint32_t at = offset; at < offset + size; at++)
        if (stored_byte(wave, access, lane, at - access->offsets[lane]) !=
            (is_together ? stored_byte(wave, access, other, at - access->offsets[other]) : access->bytes[at]))
            return false;
    return true;
}

static bool have_same_texel(const RacePair *pair, unsigned other)
{
    const Operand *data = &pair->wave->step->instruction.src[SRC_DATA];
    unsigned lane = invocation_of(pair->later) % pair->wave->size;

    for (unsigned word = 0; word < data->count; word++)
        if (wave_row(pair->wave, data->first + word)[lane] != wave_row(pair->wave, data->first + word)[other])
            return false;
    return true;
}

/* Runs before the wave's next instruction, when the texture unit has written the texels. */
static void report_texel_races(Wave *wave, const Step *step)
{
    RaceMemory *memory = races_of(wave->group)->memory;

    for (const TexelRace *race = memory->texel_races.items; memory->texel_races.count; race++) {
        Wave *writer = race->pair.wave;
        const Step *current = writer->step;
        bool is_equal = memcmp(race->before, race->texel, race->size) == 0;

        writer->step = race->step;
        race_report(&race->pair, VERDICT_UNORDERED, is_equal ? REPORT_RACE_EQUAL_VALUE : REPORT_RACE,
                    race->byte);
        writer->step = current;
        memory->texel_races.count--;
    }
    (void)step;
    observer_watch(&wave->watchers, OBSERVER_RACE, false);
}

static void await_texel(const RacePair *pair, const MemoryAccess *access, NamedByte byte)
{
    Wave *wave = pair->wave;
    TexelRace race = {*pair, wave->step, byte,
                      access->bytes + access->offsets[invocation_of(pair->later) % wave->size],
                      .size = (uint8_t)MIN(access->size, LARGEST_TEXEL)};

    memcpy(race.before, race.texel, race.size);
    VECTOR_PUSH(&wave->worker->arena, &pair->races->memory->texel_races, race);
    observer_watch(&wave->watchers, OBSERVER_RACE, true);
}

/* Judges two accesses to a granule that rough_distance could not show to be ordered, and reports a race.
 * Returns whether they may be stores of equal values. */
__attribute__((noinline)) static bool examine(const Probe *probe, unsigned lane, Stamp earlier,
                                              uint32_t offset, uint32_t size)
{
    const MemoryAccess *access = probe->access;
    const Races *races = races_of(probe->wave->group);
    RacePair pair = {probe->wave, races, earlier, probe->stamp + lane, races->log, probe->storage};
    const RaceSite *first = site_of(races, earlier), *second = site_of(races, pair.later);
    bool both_store = first->kind == ACCESS_STORE && second->kind == ACCESS_STORE, is_awaited = false;
    ReportKind kind = REPORT_RACE;
    unsigned other;

    if (first->kind == ACCESS_LOAD && second->kind == ACCESS_LOAD)
        return false;
    if ((first->order ^ second->order) & ORDER_ATOMIC &&
        (first->order & ORDER_ATOMIC ? second : first)->kind == ACCESS_LOAD)
        kind = REPORT_RACE_PLAIN_LOAD;
    else if (both_store && probe->storage != IN_IMAGES)
        kind = stores_same_value(&pair, access, offset, size) ? REPORT_RACE_EQUAL_VALUE : kind;
    else if (both_store && is_simultaneous(&pair, access, offset, &other))
        kind = have_same_texel(&pair, other) ? REPORT_RACE_EQUAL_VALUE : kind;
    else
        is_awaited = both_store;
    if (is_reported(&pair, kind, false))
        return kind == REPORT_RACE_EQUAL_VALUE;
    if (earlier < stamp_at(races->resume_time))
        pair.log = race_log_at(races->history, time_of(earlier));

    RaceVerdict verdict = race_judge(&pair);

    if (verdict == VERDICT_SAFE)
        return false;

    NamedByte byte = access_name_byte(probe->wave, access, offset);

    if (is_awaited && verdict == VERDICT_UNORDERED) {
        await_texel(&pair, access, byte);
        return true;
    }
    is_reported(&pair, kind, true);
    race_report(&pair, verdict, kind, byte);
    return kind == REPORT_RACE_EQUAL_VALUE;
}

/* Granules */

static unsigned stamps_per_granule(RaceRole role)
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
    for (RaceRole role = 0; role < ROLE_COUNT; role++) {
        const Stamp *old = page->stamps[role];
        unsigned each = stamps_per_granule(role);

        if (!old)
            continue;
        page->stamps[role] = ARENA_UNSET_ARRAY(arena, Stamp, granule_count(page) * each);
        for (size_t i = 0; i < granule_count(page) * each; i++)
            page->stamps[role][i] = old[i / each / 2 * each + i % each];
    }
}

static Stamp *stamps_of(Arena *arena, RacePage *page, RaceRole role)
{
    if (!page->stamps[role])
        page->stamps[role] = ARENA_ARRAY(arena, Stamp, granule_count(page) * stamps_per_granule(role));
    return page->stamps[role];
}

/* What the loops over lanes need of a probe, by value so that it stays in registers. */
typedef struct QuickTest {
    Stamp floor, ordered, ordered_in_wave;
    uint32_t wave_size;
} QuickTest;

/* The scope at which synchronization would have to order an earlier access before `stamp`. It is
 * ORDER_INVOCATION, which is 0, if the two are known to be ordered already. */
static inline unsigned rough_distance(QuickTest test, Stamp earlier, Stamp stamp)
{
    if (earlier < test.ordered)
        return earlier && earlier < test.floor ? ORDER_DEVICE : ORDER_INVOCATION;
    if (invocation_of(earlier ^ stamp) >= test.wave_size)
        return ORDER_WORKGROUP;
    return invocation_of(earlier ^ stamp) && earlier >= test.ordered_in_wave ? ORDER_SUBGROUP
                                                                             : ORDER_INVOCATION;
}

/* Each of the lanes touches the granule at its offset plus `addend`, which lies in the page. */
__attribute__((always_inline)) static inline void
touch_in_role(const Probe *probe, RaceRole role, RacePage *page, LaneSet lanes, uint32_t addend)
{
    Arena *arena = &probe->wave->worker->arena;
    QuickTest test = {probe->floor, probe->ordered, probe->ordered_in_wave, probe->wave->size};
    Stamp *own = stamps_of(arena, page, role), first_lane = probe->stamp;
    const Stamp *writes = probe->rivals & 1 << ROLE_WRITE ? page->stamps[ROLE_WRITE] : NULL;
    const Stamp *reads = role != ROLE_READ && probe->rivals & 1 << ROLE_READ ? page->stamps[ROLE_READ] : NULL;
    const Stamp *atomics = probe->rivals & 1 << ROLE_ATOMIC ? page->stamps[ROLE_ATOMIC] : NULL;
    const uint32_t *offsets = probe->offsets;
    uint32_t previous = UINT32_MAX, shift = WORD_SHIFT - page->splits;

    FOR_EACH_LANE (lane, lanes) {
        uint32_t offset = offsets[lane] + addend;
        size_t granule = offset % PAGE_BYTES >> shift;
        Stamp stamp = first_lane + lane;
        LaneSet later = lanes >> lane >> 1;

        /* Where neighbouring lanes read one place, the first and the last stand for all. A condition that
         * orders only some of them usually splits the lanes in two. */
        if (role == ROLE_READ && offset == previous && later &&
            offsets[lane + 1 + trailing_zeros(later)] == offsets[lane])
            continue;
        previous = offset;
        for (size_t i = 2 * granule; reads && i < 2 * granule + 2; i++)
            if (rough_distance(test, reads[i], stamp))
                examine(probe, (unsigned)lane, reads[i], offset, 1U << shift);
        for (size_t i = 2 * granule; atomics && i < 2 * granule + 2; i++)
            if (rough_distance(test, atomics[i], stamp))
                examine(probe, (unsigned)lane, atomics[i], offset, 1U << shift);

        /* After two stores of one value, a store of another value must still meet the first. So the first is
         * kept among the reads. */
        if (writes && rough_distance(test, writes[granule], stamp) &&
            examine(probe, (unsigned)lane, writes[granule], offset, 1U << shift)) {
            stamps_of(arena, page, ROLE_READ)[2 * granule + 1] = writes[granule];
            races_of(probe->wave->group)->memory->has_equal_stores = true;
        }
        if (role == ROLE_WRITE) {
            own[granule] = stamp;
        } else {
            Stamp *latest = &own[2 * granule], *farthest = latest + 1;
            unsigned distance = rough_distance(test, *latest, stamp);

            if (distance && distance >= rough_distance(test, *farthest, stamp))
                *farthest = *latest;
            *latest = stamp;
        }
    }
}

/* Each of the lanes touches `unit` aligned bytes, at its offset plus `addend`. */
static void touch_units(const Probe *probe, LaneSet lanes, uint32_t addend, uint32_t unit)
{
    Arena *arena = &probe->wave->worker->arena;
    Races *races = races_of(probe->wave->group);
    const MemoryAccess *access = probe->access;
    bool is_in_one_page = access && (access->lowest ^ (access->highest + access->size - 1)) < PAGE_BYTES;

    for (LaneSet in_page; lanes; lanes &= ~in_page) {
        uint32_t start = (probe->offsets[trailing_zeros(lanes)] + addend) & -(uint32_t)PAGE_BYTES;
        RacePage *page = probe->storage == IN_SHARED
                             ? &races->memory->lds_pages[start >> PAGE_SHIFT]
                             : shadow_record(arena, &races->history->pages,
                                             page_address(access->allocation, start), sizeof *page);

        in_page = is_in_one_page
                      ? lanes
                      : lanes_between(lanes, probe->offsets, start - addend, start - addend + PAGE_BYTES - 1);
        while (4U >> page->splits > unit)
            split_granules(arena, page);

        /* Each role gets a loop of its own. */
        for (uint32_t at = addend; at < addend + unit; at += 4U >> page->splits) {
            if (probe->role == ROLE_READ)
                touch_in_role(probe, ROLE_READ, page, in_page, at);
            else if (probe->role == ROLE_WRITE)
                touch_in_role(probe, ROLE_WRITE, page, in_page, at);
            else
                touch_in_role(probe, ROLE_ATOMIC, page, in_page, at);
        }
    }
}

static void touch(const Probe *probe, LaneSet lanes, uint32_t size)
{
    uint32_t low_bits = size | 4;

    if (probe->access && probe->access->is_consecutive)
        low_bits |= probe->access->lowest;
    else
        FOR_EACH_LANE (lane, lanes)
            low_bits |= probe->offsets[lane];
    for (uint32_t at = 0, unit = low_bits & -low_bits; at < size; at += unit)
        touch_units(probe, lanes, at, unit);
}

/* Past the limit, instructions share the last site. */
static Stamp site_bits(Wave *wave, RaceSite site)
{
    RaceHistory *history = races_of(wave->group)->history;
    uint32_t *number = integer_map_slot(&wave->worker->arena, &history->site_numbers, site.place.address);

    if (!*number) {
        if (history->sites.count < 1 << SITE_BITS)
            VECTOR_PUSH(&wave->worker->arena, &history->sites, site);
        *number = history->sites.count;
    }
    return (Stamp)(*number - 1) << INVOCATION_BITS;
}

static RaceRole role_of(AccessKind kind, unsigned order)
{
    return order & ORDER_ATOMIC ? ROLE_ATOMIC : kind == ACCESS_LOAD ? ROLE_READ : ROLE_WRITE;
}

/* Shared memory */

static DeferredAccess *deferred_access(const RaceMemory *memory, uint32_t index)
{
    return (void *)(memory->deferred + index * memory->deferred_size);
}

static void stamp_deferred(Wave *wave, Races *races)
{
    RaceMemory *memory = races->memory;

    for (uint32_t i = 0; i < memory->deferred_count; i++) {
        const DeferredAccess *access = deferred_access(memory, i);
        Probe probe = {wave,
                       .offsets = access->offsets,
                       .role = role_of(access->kind, access->order),
                       .storage = IN_SHARED,
                       .ordered = stamp_at(races->ordered[IN_SHARED]),
                       .stamp = access->stamp | site_bits(wave, (RaceSite){access->step->place, access->kind,
                                                                           access->order})};

        touch(&probe, access->lanes, access->size);
    }
    memory->deferred_count = 0;
    memory->deferred_zones = 0;
}

static void make_room_to_defer(Wave *wave, Races *races)
{
    RaceMemory *memory = races->memory;

    if (memory->deferred_capacity == MAX_DEFERRED) {
        stamp_deferred(wave, races);
        return;
    }
    memory->deferred_capacity = MAX(4 * memory->deferred_capacity, FEWEST_DEFERRED);

    uint8_t *larger = arena_allocate(&wave->worker->arena, memory->deferred_capacity, memory->deferred_size);

    if (memory->deferred_count)
        memcpy(larger, memory->deferred, memory->deferred_count * memory->deferred_size);
    memory->deferred = larger;
}

/* Returns the roles among `rivals` that have touched the access's zones since the last barrier. If there are
 * none, the access is put on the deferred list, and needs no comparison.
 */
static inline unsigned defer(Wave *wave, const MemoryAccess *access, LaneSet lanes, unsigned order,
                             unsigned rivals)
{
    Races *races = races_of(wave->group);
    RaceMemory *memory = races->memory;
    RaceRole role = role_of(access->kind, order);
    uint64_t zones = (UINT64_C(2) << ((access->highest + access->size - 1) >> memory->zone_shift)) -
                     (UINT64_C(1) << (access->lowest >> memory->zone_shift));

    /* Lanes that are not consecutive may meet each other. */
    rivals &= (memory->touched[ROLE_WRITE] & zones ? 1U << ROLE_WRITE : 0) |
              (memory->touched[ROLE_READ] & zones ? 1U << ROLE_READ : 0) |
              (memory->touched[ROLE_ATOMIC] & zones ? 1U << ROLE_ATOMIC : 0) |
              (access->is_consecutive ? 0 : 1U << role);
    memory->touched[role] |= zones;
    if (rivals) {
        if (memory->deferred_zones & zones)
            stamp_deferred(wave, races);

        /* A store of an equal value may be kept among the reads. */
        return rivals | (role == ROLE_WRITE && memory->has_equal_stores ? 1U << ROLE_READ : 0);
    }
    if (memory->deferred_count == memory->deferred_capacity)
        make_room_to_defer(wave, races);

    DeferredAccess *deferred = deferred_access(memory, memory->deferred_count++);

    *deferred = (DeferredAccess){stamp_at(races->history->now) | (Stamp)wave->index * wave->size,
                                 lanes,
                                 wave->step,
                                 (uint16_t)order,
                                 (uint8_t)access->kind,
                                 (uint8_t)access->size};
    memcpy(deferred->offsets, access->offsets, ROW_LANES * sizeof *access->offsets);
    if (wave->size > ROW_LANES)
        memcpy(deferred->offsets + ROW_LANES, access->offsets + ROW_LANES,
               ROW_LANES * sizeof *access->offsets);
    memory->deferred_zones |= zones;
    return 0;
}

static void forget_shared_accesses(RaceMemory *memory)
{
    memset(memory->touched, 0, sizeof memory->touched);
    memory->deferred_zones = memory->deferred_count = 0;
}

/* The observer */

static StorageClass storage_of(const Step *step, const MemoryAccess *access)
{
    Opcode opcode = step->instruction.opcode;

    if (access->space == MEMORY_LDS)
        return IN_SHARED;
    return opcode_family(opcode) == FAMILY_IMAGE || opcode_accesses(opcode, MEMORY_FORMAT) ? IN_IMAGES
                                                                                           : IN_BUFFERS;
}

static unsigned rivals_of(Wave *wave, RaceHistory *history, const MemoryAccess *access, unsigned order)
{
    RaceRole role = role_of(access->kind, order);

    if (role == ROLE_ATOMIC &&
        (order & ORDER_SCOPE) < (access->allocation ? ORDER_DEVICE : ORDER_WORKGROUP)) {
        history->has_narrow_atomics = true;

        /* Threads may share a location that they only add to, and would not see each other's atomics. */
        if (access->allocation)
            team_keep_order(wave->worker);
    }
    if (role == ROLE_WRITE || (role == ROLE_ATOMIC && history->has_narrow_atomics))
        return (unsigned)low_mask(ROLE_COUNT);
    return (unsigned)low_mask(ROLE_COUNT) & ~(1U << role);
}

__attribute__((noinline)) static void compare_and_stamp(Wave *wave, const MemoryAccess *access, LaneSet lanes,
                                                        unsigned order, unsigned rivals)
{
    const Races *races = races_of(wave->group);
    StorageClass storage = storage_of(wave->step, access);
    Stamp floor = storage == IN_SHARED ? 0 : stamp_at(races->resume_time);
    Probe probe = {
        .wave = wave,
        .access = access,
        .offsets = access->offsets,
        .role = role_of(access->kind, order),
        .storage = storage,
        .rivals = rivals,
        .floor = floor,
        .ordered = MAX(floor, stamp_at(races->ordered[storage])),
        .ordered_in_wave = stamp_at(races->waves[wave->index].ordered[storage]),
        .stamp = stamp_at(races->history->now) | (Stamp)wave->index * wave->size |
                 site_bits(wave, (RaceSite){wave->step->place, access->kind, (uint16_t)order}),
    };

    if (races->memory->texel_races.count)
        report_texel_races(wave, wave->step);
    touch(&probe, lanes, access->size);
}

static void check_access(Wave *wave, const MemoryAccess *access)
{
    Races *races = races_of(wave->group);
    unsigned order = races->waves[wave->index].access_order;
    LaneSet lanes = access->lanes & ~(wave->observations[OBSERVER_BOUNDS] ? bounds_excused_lanes(wave) : 0);

    if (wave->step->unit == UNIT_SCALAR_MEMORY || !lanes)
        return;
    if (access->kind == ACCESS_ATOMIC && !order)
        order = ORDER_OF_PLAIN_ATOMIC;

    unsigned rivals = rivals_of(wave, races->history, access, order);

    if (access->space == MEMORY_LDS)
        rivals = defer(wave, access, lanes, order, rivals);
    if (rivals)
        compare_and_stamp(wave, access, lanes, order, rivals);
    if (order & ORDER_ATOMIC && !wave->step->is_sample)
        race_synchronize(wave, access, lanes, order);
}

static RaceMemory *new_memory(Arena *arena, const Grid *grid)
{
    RaceMemory *memory = ARENA_NEW(arena, RaceMemory);

    if (!grid->lds_bytes)
        return memory;
    memory->lds_pages = ARENA_ARRAY(arena, RacePage, divide_up(grid->lds_bytes, PAGE_BYTES));
    while (grid->lds_bytes > (uint32_t)LDS_ZONES << memory->zone_shift)
        memory->zone_shift++;
    memory->deferred_size = sizeof(DeferredAccess) + grid->wave_size * sizeof(uint32_t);
    return memory;
}

static void start_group(Workgroup *group)
{
    Worker *worker = group->worker;
    RaceHistory *history = worker->observations[OBSERVER_RACE];
    Races *races = races_of(group);

    if (!history) {
        history = worker->observations[OBSERVER_RACE] = ARENA_NEW(&worker->arena, RaceHistory);
        history->knowledge.arena = &worker->arena;
    }
    if (!races) {
        races = group->observations[OBSERVER_RACE] = ARENA_NEW(&worker->arena, Races);
        races->history = history;
        races->memory = new_memory(&worker->arena, worker->grid);
    }
    forget_shared_accesses(races->memory);
    race_start_order(group);
}

static void pass_barrier(Workgroup *group)
{
    Races *races = races_of(group);

    race_order_at_barrier(group);
    if (races->ordered[IN_SHARED] == races->barrier_time)
        forget_shared_accesses(races->memory);
}

static bool is_on(const Dispatch *dispatch)
{
    return dispatch->options.sanitizers & SANITIZE_RACE;
}

const Observer race_observer = {
    .is_on = is_on,
    .start_group = start_group,
    .resume_group = race_resume_group,
    .step = report_texel_races,
    .access = check_access,
    .classes =
        1 << ACCESS_READS_OUTPUT | 1 << ACCESS_READS_CACHED | 1 << ACCESS_WRITES_OUTPUT | 1 << ACCESS_OF_LDS,
    .reach_barrier = race_reach_barrier,
    .pass_barrier = pass_barrier,
    .port_message = race_hear,
};
