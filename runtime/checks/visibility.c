/* The checks that a barrier makes one wave's accesses visible to the others. They depend on addresses, so
 * they are apart from the waits, which depend only on the path.
 *
 * A barrier does not order an access that its wave had not waited for.
 *
 * And in WGP mode a workgroup spans two compute units, each with a cache that does not see the other's
 * stores. Any workgroup can fill that cache at any time, so emptying it before a barrier proves nothing. A
 * load of what another wave stored before a barrier must bypass the cache, or follow an invalidation that
 * itself follows the barrier. The emulator has no caches: it remembers the workgroup's latest stores instead.
 */
#include "runtime/checks/machine.h"
#include "runtime/checks/observers.h"

enum { RESOURCES1_WGP_MODE = 1 << 29, LOGGED_BY_WAVE = 32, REMEMBERED_STORES = 128 };

/* An access, kept for comparison with those that other waves make after a barrier. */
typedef struct LoggedAccess {
    const Step *step;
    uint64_t ordinal; /* among the wave's watched instructions on its counter, from 1 */
    uint32_t wave;
    MemoryAccess access; /* without the offsets if it is consecutive */
} LoggedAccess;

typedef struct WaveLog {
    uint64_t issued[COUNTER_COUNT]; /* watched instructions */
    uint64_t stores_seen;           /* how many of the workgroup's stores its cache is sure not to hide */
    uint32_t count;
    LoggedAccess accesses[LOGGED_BY_WAVE]; /* a ring of the latest since a barrier */
} WaveLog;

typedef struct BarrierLog {
    /* The accesses that were unfinished when their waves came to the latest barrier, and to the next one. */
    VECTOR(LoggedAccess) passed, arriving;

    /* Stores are numbered through the workgroup's run, and the latest are kept in a ring. */
    LoggedAccess *stores;
    uint64_t store_count;
    uint64_t before_barrier, before_previous; /* how many came before the latest two barriers */
} BarrierLog;

static WaveLog *wave_log(const Wave *wave)
{
    return wave->observations[OBSERVER_VISIBILITY];
}

static BarrierLog *group_log(const Workgroup *group)
{
    return group->observations[OBSERVER_VISIBILITY];
}

static bool is_on(const Dispatch *dispatch)
{
    return dispatch->group_size[0] * dispatch->group_size[1] * dispatch->group_size[2] >
           dispatch->kernel->wave_size;
}

/* Whether the workgroup's waves may be on different compute units. */
static bool spans_two_caches(const Wave *wave)
{
    return target_has(wave->grid->target, FEATURE_WGP_MODE) &&
           wave->grid->dispatch->kernel->resources1 & RESOURCES1_WGP_MODE;
}

/* Which steps to watch */

static bool invalidates_cache(const Instruction *instruction)
{
    return instruction->opcode == BUFFER_GL0_INV ||
           (instruction->opcode == GLOBAL_INV && instruction->memory.scope != SCOPE_CU);
}

static bool waits_for_sources(const Instruction *instruction)
{
    return instruction->opcode == S_WAIT_ALU && !(instruction->immediate & WAIT_ALU_VM_VSRC);
}

/* Whether the rest of the block waits for an LDS access. A read of its result counts, since a missing wait
 * before that read is reported anyway. */
static bool is_awaited(const Step *access, const Step *end)
{
    bool has_result = access->register_count > access->read_count;

    for (const Step *step = access + 1; step < end; step++)
        if (step->instruction.opcode == S_ENDPGM ||
            (step->is_wait && step->wait.counts.count[COUNTER_DS] == 0) ||
            (has_result && step_reads(step, access->registers[access->read_count])))
            return true;
    return false;
}

static bool may_reach_barrier_unfinished(const Step *step, const Step *end)
{
    Opcode opcode = step->instruction.opcode;

    if (step->unit == UNIT_LDS)
        return opcode_accesses(opcode, MEMORY_LOAD | MEMORY_STORE | MEMORY_ATOMIC) && !is_awaited(step, end);
    return step->counters & 1 << COUNTER_STORE || opcode_accesses(opcode, MEMORY_ATOMIC) ||
           opcode_family(opcode) == FAMILY_FLAT;
}

static void prepare(const Target *target, Step *steps, uint32_t count)
{
    (void)target;
    for (Step *step = steps; step < steps + count; step++)
        observer_watch(&step->watchers, OBSERVER_VISIBILITY,
                       may_reach_barrier_unfinished(step, steps + count) ||
                           invalidates_cache(&step->instruction) || waits_for_sources(&step->instruction));
}

static bool is_watched(const Step *step)
{
    return !step || has_lane(step->watchers, OBSERVER_VISIBILITY);
}

/* Accesses of unwatched steps are checked only while the log has an access that they could conflict with. */
static void choose_accesses(Workgroup *group)
{
    const BarrierLog *log = group_log(group);

    observer_watch(&group->watchers[ACCESS_OF_LDS], OBSERVER_VISIBILITY, log->passed.count);
    observer_watch(&group->watchers[ACCESS_READS_OUTPUT], OBSERVER_VISIBILITY,
                   log->passed.count || log->before_barrier);
}

static void start_group(Workgroup *group)
{
    Arena *arena = &group->worker->arena;

    if (!group_log(group))
        group->observations[OBSERVER_VISIBILITY] = ARENA_NEW(arena, BarrierLog);

    BarrierLog *log = group_log(group);

    log->passed.count = log->arriving.count = 0;
    log->store_count = log->before_barrier = log->before_previous = 0;
    choose_accesses(group);
    for (Wave *wave = group->waves; wave < group->waves + group->worker->grid->wave_count; wave++) {
        if (!wave_log(wave))
            wave->observations[OBSERVER_VISIBILITY] = ARENA_UNSET_ARRAY(arena, WaveLog, 1);
        memset(wave_log(wave), 0, offsetof(WaveLog, accesses));
    }
}

/* Barriers */

/* How many stores came before the latest barrier that the wave has waited for. */
static uint64_t stores_ordered(const Wave *wave)
{
    return wave->barrier.completed ? group_log(wave->group)->before_previous
                                   : group_log(wave->group)->before_barrier;
}

static void count_step(Wave *wave, const Step *step)
{
    WaveLog *log = wave_log(wave);

    FOR_EACH_LANE (counter, step->counters)
        log->issued[counter]++;
    if (invalidates_cache(&step->instruction))
        log->stores_seen = stores_ordered(wave);

    /* Once its sources have been read, an access is in its compute unit's queue. That is served in order, so
     * in CU mode no wave of the workgroup can overtake it. */
    if (waits_for_sources(&step->instruction) && target_has(wave->grid->target, FEATURE_WGP_MODE) &&
        !spans_two_caches(wave))
        log->count = 0;
}

static void reach_barrier(Wave *wave)
{
    WaveLog *log = wave_log(wave);
    const Waits *waits = waits_of(wave);
    uint32_t unfinished[COUNTER_COUNT] = {0};

    for (uint32_t i = 0; log->count && i < waits->count; i++)
        FOR_EACH_LANE (counter, is_watched(waits->unfinished[i].step) ? waits->unfinished[i].counters : 0)
            unfinished[counter]++;
    for (uint32_t i = 0; i < MIN(log->count, LOGGED_BY_WAVE); i++) {
        const LoggedAccess *logged = &log->accesses[i];
        Counter counter = logged->access.space == MEMORY_LDS ? COUNTER_DS
                          : logged->access.result            ? COUNTER_LOAD
                                                             : COUNTER_STORE;

        if (logged->ordinal + unfinished[counter] > log->issued[counter])
            VECTOR_PUSH(&wave->worker->arena, &group_log(wave->group)->arriving, *logged);
    }
    log->count = 0;
}

static void pass_barrier(Workgroup *group)
{
    BarrierLog *log = group_log(group);

    log->passed.count = 0;
    for (uint32_t i = 0; i < log->arriving.count; i++)
        VECTOR_PUSH(&group->worker->arena, &log->passed, log->arriving.items[i]);
    log->arriving.count = 0;
    log->before_previous = log->before_barrier;
    log->before_barrier = log->store_count;
    choose_accesses(group);
}

/* Accesses */

static void log_access(LoggedAccess *entry, const Wave *wave, const MemoryAccess *access)
{
    Counter counter = access->space == MEMORY_LDS ? COUNTER_DS
                      : access->result            ? COUNTER_LOAD
                                                  : COUNTER_STORE;

    entry->step = wave->step;
    entry->ordinal = wave_log(wave)->issued[counter];
    entry->wave = wave->index;
    memcpy(&entry->access, access, offsetof(MemoryAccess, offsets));
    if (!access->is_consecutive)
        memcpy(entry->access.offsets, access->offsets, wave->size * sizeof *access->offsets);
}

/* If `access` touches a byte of an earlier access by another wave, fills in a lane of each. */
static bool meets(const Wave *wave, const MemoryAccess *access, const LoggedAccess *logged,
                  Conflict *conflict)
{
    const MemoryAccess *earlier = &logged->access;

    if (logged->wave == wave->index || earlier->allocation != access->allocation ||
        earlier->lowest >= access->highest + access->size ||
        access->lowest >= earlier->highest + earlier->size)
        return false;
    FOR_EACH_LANE (other, earlier->lanes) {
        uint32_t start =
            earlier->is_consecutive
                ? earlier->lowest + (uint32_t)(other - trailing_zeros(earlier->lanes)) * earlier->size
                : earlier->offsets[other];
        LaneSet overlapping = lanes_between(access->lanes, access->offsets,
                                            start - MIN(start, access->size - 1), start + earlier->size - 1);

        if (overlapping) {
            conflict->lane = (int)trailing_zeros(overlapping);
            conflict->other = (Event){logged->step->place, wave->group->index, logged->wave, (int)other};
            return true;
        }
    }
    return false;
}

/* Returns whether the access meets an unfinished one. */
static bool check_finished(Wave *wave, const MemoryAccess *access)
{
    const BarrierLog *log = group_log(wave->group);
    bool has_met = false;

    for (uint32_t i = 0; i < log->passed.count; i++) {
        const LoggedAccess *earlier = &log->passed.items[i];
        bool commutes = access->kind == earlier->access.kind && access->kind != ACCESS_STORE;
        Conflict conflict = {.kind = REPORT_WAIT};

        if (commutes || !meets(wave, access, earlier, &conflict))
            continue;
        has_met = true;
        conflict.note = access->space == MEMORY_LDS
                            ? "no wait came between this and the barrier"
                            : "no wait came between this and the barrier; in GLSL, barrier() orders "
                              "buffers only after memoryBarrierBuffer()";
        if (findings_is_new(wave, &conflict)) {
            NamedByte byte = access_name_byte(wave, access, access->offsets[conflict.lane]);

            findings_report(wave, &conflict, "the %s at offset %u of %s meets another wave's unfinished %s",
                            access_kind_name(access->kind), byte.offset, byte.name,
                            access_kind_name(earlier->access.kind));
        }
    }
    return has_met;
}

static void check_cache(Wave *wave, const MemoryAccess *access)
{
    const BarrierLog *log = group_log(wave->group);
    const MemoryFields *memory = &wave->step->instruction.memory;
    uint64_t first =
        MAX(wave_log(wave)->stores_seen, log->store_count - MIN(log->store_count, REMEMBERED_STORES));
    Conflict conflict = {.kind = REPORT_HAZARD,
                         .note =
                             "this wrote it before a barrier; in GLSL, barrier() orders buffers only after "
                             "memoryBarrierBuffer()"};

    if (target_has(wave->grid->target, FEATURE_MEMORY_SCOPES) ? memory->scope != SCOPE_CU
                                                              : memory->hint & CACHE_GLC)
        return;
    for (uint64_t i = stores_ordered(wave); i-- > first;) {
        const LoggedAccess *store = &log->stores[i % REMEMBERED_STORES];

        if (!meets(wave, access, store, &conflict))
            continue;
        if (findings_is_new(wave, &conflict)) {
            NamedByte byte = access_name_byte(wave, access, access->offsets[conflict.lane]);

            findings_report(
                wave, &conflict,
                "stale cache: the load at offset %u of %s can miss another wave's %s; invalidate the "
                "cache after the barrier",
                byte.offset, byte.name, access_kind_name(store->access.kind));
        }
        return;
    }
}

static void check_access(Wave *wave, const MemoryAccess *access)
{
    BarrierLog *log = group_log(wave->group);

    if (access->space == MEMORY_SCRATCH)
        return;

    bool has_met = log->passed.count && check_finished(wave, access);

    if (access->space == MEMORY_GLOBAL && access->kind == ACCESS_LOAD) {
        if (!has_met)
            check_cache(wave, access);
        return;
    }
    if (access->space == MEMORY_GLOBAL && spans_two_caches(wave)) {
        if (!log->stores)
            log->stores = ARENA_UNSET_ARRAY(&wave->worker->arena, LoggedAccess, REMEMBERED_STORES);
        log_access(&log->stores[log->store_count++ % REMEMBERED_STORES], wave, access);
    }
    if (is_watched(wave->step))
        log_access(&wave_log(wave)->accesses[wave_log(wave)->count++ % LOGGED_BY_WAVE], wave, access);
}

const Observer visibility_observer = {
    .is_on = is_on,
    .prepare = prepare,
    .start_group = start_group,
    .step = count_step,
    .access = check_access,
    .reach_barrier = reach_barrier,
    .pass_barrier = pass_barrier,
};
