/* The check for a missing global_wb, on the targets whose caches keep stores from other workgroups.
 *
 * There, a store whose scope is narrower than the device reaches other workgroups only after a global_wb. A
 * workgroup hands data over by storing it and then signalling, with a store or an atomic of the device's
 * scope. It is a fault if another workgroup loads that data while no global_wb has followed the store.
 *
 * The emulator has no caches. It divides each workgroup's run into epochs, which end at a signal or a
 * global_wb, and remembers the epoch in which each dword was last stored whole. */
#include "runtime/checks/observers.h"

typedef struct StoreEpoch {
    uint64_t position; /* of its workgroup */
    uint32_t previous; /* the number of the workgroup's epoch before it, back to its last global_wb; or 0 */
    bool is_signalled; /* and not yet written back */
    Event signal;
} StoreEpoch;

typedef struct CachedStores {
    Shadow pages;              /* for each dword, the number of an epoch, or 0 */
    VECTOR(StoreEpoch) epochs; /* numbered from 1 */
    bool has_signals;
} CachedStores;

/* The numbers of a workgroup's epochs. Each is 0 if there is none. */
typedef struct GroupEpochs {
    uint32_t open;   /* the one to which a store now belongs */
    uint32_t latest; /* since the last global_wb */
} GroupEpochs;

static bool is_on(const Dispatch *dispatch)
{
    return target_has(dispatch->object->target, FEATURE_WRITE_BACK) &&
           (dispatch->groups[0] > 1 || dispatch->groups[1] > 1 || dispatch->groups[2] > 1);
}

static void watch_write_backs(const Target *target, Step *steps, uint32_t count)
{
    (void)target;
    for (Step *step = steps; step < steps + count; step++)
        observer_watch(&step->watchers, OBSERVER_WRITE_BACK,
                       (step->instruction.opcode == GLOBAL_WB || step->instruction.opcode == GLOBAL_WBINV) &&
                           step->instruction.memory.scope >= SCOPE_DEV);
}

static void start_group(Workgroup *group)
{
    Worker *worker = group->worker;

    if (!worker->observations[OBSERVER_WRITE_BACK])
        worker->observations[OBSERVER_WRITE_BACK] = ARENA_NEW(&worker->arena, CachedStores);
    if (!group->observations[OBSERVER_WRITE_BACK])
        group->observations[OBSERVER_WRITE_BACK] = ARENA_NEW(&worker->arena, GroupEpochs);
    *(GroupEpochs *)group->observations[OBSERVER_WRITE_BACK] = (GroupEpochs){0};
}

static void write_back(Wave *wave, const Step *step)
{
    CachedStores *stores = wave->worker->observations[OBSERVER_WRITE_BACK];
    GroupEpochs *own = wave->group->observations[OBSERVER_WRITE_BACK];

    (void)step;
    for (uint32_t number = own->latest; number; number = stores->epochs.items[number - 1].previous)
        stores->epochs.items[number - 1].is_signalled = false;
    *own = (GroupEpochs){0};
}

static void note_store(Wave *wave, const MemoryAccess *access, CachedStores *stores, GroupEpochs *own)
{
    Arena *arena = &wave->worker->arena;

    if (!own->open) {
        VECTOR_PUSH(arena, &stores->epochs, (StoreEpoch){wave->group->position, .previous = own->latest});
        own->open = own->latest = stores->epochs.count;
    }
    for (ByteRun run = access_runs(access); access_next_run(access, &run);) {
        uint32_t *epochs =
            shadow_record(arena, &stores->pages, page_address(access->allocation, run.start), PAGE_BYTES);

        for (uint64_t word = divide_up(run.start, 4); word < run.end / 4; word++)
            epochs[word % (PAGE_BYTES / 4)] = own->open;
    }
}

static void check_load(Wave *wave, const MemoryAccess *access, CachedStores *stores)
{
    FOR_EACH_LANE (lane, access->lanes) {
        for (uint32_t at = 0; at < access->size; at += 4) {
            uint32_t offset = access->offsets[lane] + at;
            const uint32_t *epochs = shadow_find(&stores->pages, page_address(access->allocation, offset));
            uint32_t number = epochs ? epochs[offset % PAGE_BYTES / 4] : 0;
            const StoreEpoch *epoch = number ? &stores->epochs.items[number - 1] : NULL;

            if (!epoch || !epoch->is_signalled || epoch->position == wave->group->position)
                continue;

            Conflict conflict = {REPORT_HAZARD, (int)lane,
                                 "this follows the store with no global_wb between them; in GLSL, "
                                 "memoryBarrierBuffer() or memoryBarrierImage() makes one",
                                 .other = epoch->signal};

            if (findings_is_new(wave, &conflict)) {
                NamedByte byte = access_name_byte(wave, access, offset);

                findings_report(wave, &conflict,
                                "missing write-back: the load at offset %u of %s can miss a store that is "
                                "still in another workgroup's cache",
                                byte.offset, byte.name);
            }
            return;
        }
    }
}

static void check_access(Wave *wave, const MemoryAccess *access)
{
    CachedStores *stores = wave->worker->observations[OBSERVER_WRITE_BACK];
    GroupEpochs *own = wave->group->observations[OBSERVER_WRITE_BACK];
    bool reaches_device = wave->step->instruction.memory.scope >= SCOPE_DEV;

    if (access->kind == ACCESS_LOAD && stores->has_signals) {
        check_load(wave, access, stores);
    } else if (access->kind == ACCESS_STORE && !reaches_device) {
        note_store(wave, access, stores, own);
    } else if (access->kind != ACCESS_LOAD && reaches_device && own->open) {
        StoreEpoch *epoch = &stores->epochs.items[own->open - 1];

        epoch->is_signalled = stores->has_signals = true;
        epoch->signal = wave_event(wave, wave->step->place, (int)trailing_zeros(access->lanes));
        own->open = 0;
    }
}

const Observer write_back_observer = {
    .is_on = is_on,
    .prepare = watch_write_backs,
    .start_group = start_group,
    .step = write_back,
    .access = check_access,
    .classes = 1 << ACCESS_READS_OUTPUT | 1 << ACCESS_WRITES_OUTPUT,
};
