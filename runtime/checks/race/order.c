/* The order that a program gives its accesses: what fences, barriers and atomics do.
 *
 * The side that releases only writes to its workgroup's log, which trace.c reads if a conflict ever asks for
 * it. The side that acquires gains Knowledge. An atomic read learns how far the release sequence of its
 * location had come, and all that the releasers had acquired themselves. That counts from the next acquiring
 * fence.
 *
 * A barrier pools what the invocations have read, acquired and released. So one of them may do the atomic for
 * all, with the fences on the far side of a barrier, as GLSL written before the memory model does. */
#include "runtime/checks/race/state.h"

enum { MAX_LOGGED_EVENTS = 1 << 18, MAX_NOTED_ATOMICS = 32 };

enum {
    ORDER_OF_EVERYTHING = ORDER_DEVICE | ORDER_BUFFERS | ORDER_SHARED | ORDER_IMAGES | ORDER_ACQUIRE |
                          ORDER_RELEASE | ORDER_MAKES_AVAILABLE | ORDER_MAKES_VISIBLE,
};

/* A location to which an atomic has released. Read-modify-writes continue its sequence, and a store ends it.
 */
typedef struct ReleasePoint {
    uint32_t sequence;
    uint64_t time;                  /* of its latest release; 0 if the sequence has none */
    uint64_t channels[SCOPE_LIMIT]; /* to which the next belongs */
    Knowledge passed_on[STORAGE_CLASS_COUNT][SCOPE_LIMIT];
} ReleasePoint;

#define FOR_EACH_STORAGE(storage) for (StorageClass storage = 0; storage < STORAGE_CLASS_COUNT; storage++)
#define FOR_EACH_SCOPE(scope, widest) for (unsigned scope = ORDER_SUBGROUP; scope <= (widest); scope++)

/* The log */

void race_resume_group(Workgroup *group)
{
    Races *races = races_of(group);

    races->resume_time = ++races->history->now;
    VECTOR_PUSH(&group->worker->arena, &races->history->stints, (Stint){races->resume_time, races->log});
}

void race_start_order(Workgroup *group)
{
    Arena *arena = &group->worker->arena;
    Races *races = races_of(group);

    /* This state is reused from an earlier workgroup. Its log is kept only if it wrote an atomic to global
     * memory, since nothing else can order a later access after its own. */
    if (races->is_log_needed)
        races->log->events = arena_copy(arena, races->events.items, races->events.count * sizeof(SyncEvent));
    else if (races->log)
        races->log->count = 0;
    races->log = ARENA_NEW(arena, GroupLog);
    races->log->index = group->index;
    races->events.count = races->noted_atomics = races->read_count = 0;
    if (races->has_learned)
        races->common = (Learned){0};
    races->is_log_needed = races->has_device_release = races->has_fresh_release = races->has_learned = false;
    race_resume_group(group);
    races->start_time = races->barrier_time = races->resume_time;
    FOR_EACH_STORAGE (storage)
        races->ordered[storage] = races->start_time;
    for (RaceWave *own = races->waves; own < races->waves + group->worker->grid->wave_count; own++) {
        own->learners = 0;
        own->last_noted_atomic = NULL;
    }
}

static void log_event(Workgroup *group, SyncEvent event)
{
    Races *races = races_of(group);

    if (races->events.count == MAX_LOGGED_EVENTS) {
        SyncEvent *kept = races->events.items + (races->events.count /= 2);

        races->log->forgotten_before = kept[-1].time;
        memcpy(races->events.items, kept, races->events.count * sizeof event);
    }
    VECTOR_PUSH(&group->worker->arena, &races->events, event);
    races->log->events = races->events.items;
    races->log->count = races->events.count;
}

static SyncEvent event_now(const Wave *wave, SyncKind kind, LaneSet lanes, unsigned order)
{
    return (SyncEvent){races_of(wave->group)->history->now,
                       lanes,
                       .place = wave->step->place,
                       .order = (uint16_t)order,
                       .kind = (uint8_t)kind,
                       .wave = (uint8_t)wave->index};
}

/* Knowledge */

static void learn(Races *races, Knowledge *known, Knowledge more)
{
    *known = knowledge_join(&races->history->knowledge, *known, more);
}

static Learned *learned_by(Wave *wave, uint64_t lane)
{
    Races *races = races_of(wave->group);
    RaceWave *own = &races->waves[wave->index];

    if (!own->learned)
        own->learned = ARENA_UNSET_ARRAY(&wave->worker->arena, Learned, wave->size);
    if (!has_lane(own->learners, lane))
        own->learned[lane] = (Learned){0};
    own->learners |= only_lane(lane);
    races->has_learned = true;
    return &own->learned[lane];
}

static void pool(Races *races, Learned *all, const Learned *one)
{
    FOR_EACH_STORAGE (storage) {
        learn(races, &all->acquired[storage], one->acquired[storage]);
        FOR_EACH_SCOPE (scope, ORDER_DEVICE) {
            learn(races, &all->read[storage][scope], one->read[storage][scope]);
            learn(races, &all->released[storage][scope], one->released[storage][scope]);
        }
    }
}

static void pass_fence(Races *races, Learned *learned, unsigned order)
{
    FOR_EACH_STORAGE (storage) {
        FOR_EACH_SCOPE (scope, order_reach(order, ORDER_ACQUIRE, storage)) {
            learn(races, &learned->acquired[storage], races->common.read[storage][scope]);
            learn(races, &learned->acquired[storage], learned->read[storage][scope]);
        }
        FOR_EACH_SCOPE (scope, order_reach(order, ORDER_RELEASE, storage)) {
            learn(races, &learned->released[storage][scope], races->common.acquired[storage]);
            learn(races, &learned->released[storage][scope], learned->acquired[storage]);
        }
    }
}

/* Fences and barriers */

static void note_visibility(Races *races, RaceWave *own, unsigned order)
{
    FOR_EACH_STORAGE (storage)
        if (order_reach(order, ORDER_MAKES_VISIBLE, storage) == ORDER_DEVICE)
            own->visible[storage] = races->history->now + 1;
}

static bool releases_to_device(unsigned order)
{
    return MAX(order_reach(order, ORDER_RELEASE, IN_BUFFERS), order_reach(order, ORDER_RELEASE, IN_IMAGES)) ==
           ORDER_DEVICE;
}

static void fence(Wave *wave, SyncKind kind, LaneSet lanes, unsigned order)
{
    Races *races = races_of(wave->group);
    RaceWave *own = &races->waves[wave->index];
    uint64_t now = ++races->history->now;
    bool is_whole = lanes == wave->launched;

    log_event(wave->group, event_now(wave, kind, lanes, order));
    races->has_device_release |= releases_to_device(order);

    /* What a whole subgroup releases only to itself, at a barrier, needs no atomic to hand it over. */
    races->has_fresh_release |=
        order & ORDER_RELEASE && (kind == SYNC_FENCE || !is_whole || (order & ORDER_SCOPE) > ORDER_SUBGROUP);
    note_visibility(races, own, order);
    FOR_EACH_LANE (lane, races->has_learned ? lanes : 0)
        pass_fence(races, learned_by(wave, lane), order);
    FOR_EACH_STORAGE (storage) {
        FOR_EACH_SCOPE (scope,
                        is_whole ? MIN(order_reach(order, ORDER_RELEASE, storage), ORDER_WORKGROUP) : 0)
            own->released[storage][scope] = now;
        if (is_whole && kind == SYNC_SUBGROUP_BARRIER)
            own->ordered[storage] = own->released[storage][ORDER_SUBGROUP];
    }
}

static void meet_in_subgroup(Wave *wave, LaneSet lanes, unsigned order)
{
    Races *races = races_of(wave->group);
    Learned pooled = {0};

    fence(wave, SYNC_SUBGROUP_BARRIER, lanes, order);
    if (!races->has_learned)
        return;
    FOR_EACH_LANE (lane, lanes)
        pool(races, &pooled, learned_by(wave, lane));
    FOR_EACH_LANE (lane, lanes)
        *learned_by(wave, lane) = pooled;
}

void race_hear(Wave *wave, PortPacket packet)
{
    Races *races = races_of(wave->group);
    RaceWave *own = &races->waves[wave->index];
    uint16_t order = (uint16_t)(packet.kind >> PORT_MESSAGE_BITS);
    bool is_stated = races->history->is_stated;

    switch (packet.kind & low_mask(PORT_MESSAGE_BITS)) {
    case PORT_STATES_ORDER: races->history->is_stated = true; break;
    case PORT_ACCESSES: own->access_order = is_stated ? order : ORDER_OF_PLAIN_ATOMIC; break;
    case PORT_FENCE: fence(wave, SYNC_FENCE, packet.lanes, order); break;
    case PORT_SUBGROUP_BARRIER:
        meet_in_subgroup(wave, packet.lanes, is_stated ? order : ORDER_OF_EVERYTHING);
        break;
    case PORT_BARRIER:
        own->barrier_order = order;
        own->has_barrier_order = true;
        break;
    }
}

/* If the waves come to different barriers, that is the barrier sanitizer's to report. */
void race_reach_barrier(Wave *wave)
{
    Races *races = races_of(wave->group);
    RaceWave *own = &races->waves[wave->index];

    races->barrier = wave->step->place;
    races->barrier_order = !races->history->is_stated ? ORDER_OF_EVERYTHING
                           : own->has_barrier_order   ? own->barrier_order
                                                      : ORDER_OF_PLAIN_BARRIER;
    own->has_barrier_order = false;
}

static void pool_at_barrier(Races *races, const RaceWave *end)
{
    FOR_EACH_STORAGE (storage) {
        uint64_t visible = 0;

        for (const RaceWave *own = races->waves; own < end; own++)
            visible = MAX(visible, own->visible[storage]);
        for (RaceWave *own = races->waves; own < end; own++)
            own->visible[storage] = visible;
    }
    for (RaceWave *own = races->waves; own < end; own++) {
        FOR_EACH_LANE (lane, own->learners)
            pool(races, &races->common, &own->learned[lane]);
        own->learners = 0;
        note_visibility(races, own, races->barrier_order);
    }
    pass_fence(races, &races->common, races->barrier_order);
}

void race_order_at_barrier(Workgroup *group)
{
    Races *races = races_of(group);
    RaceWave *end = races->waves + group->worker->grid->wave_count;
    unsigned order = races->barrier_order;
    uint64_t now = ++races->history->now;

    /* A plain barrier with no event since the last barrier is not logged, since `ordered` records all that it
     * does. */
    if (order != ORDER_OF_PLAIN_BARRIER ||
        (races->events.count && VECTOR_LAST(&races->events).time > races->barrier_time))
        log_event(group, (SyncEvent){now, UINT64_MAX, .place = races->barrier, .order = (uint16_t)order,
                                     .kind = SYNC_BARRIER});
    races->barrier_time = now;
    races->has_device_release |= releases_to_device(order);
    races->has_fresh_release = false;
    FOR_EACH_STORAGE (storage) {
        uint64_t by_all = now;

        for (RaceWave *own = races->waves; own < end; own++) {
            FOR_EACH_SCOPE (scope, MIN(order_reach(order, ORDER_RELEASE, storage), ORDER_WORKGROUP))
                own->released[storage][scope] = now;
            own->ordered[storage] = own->released[storage][ORDER_SUBGROUP];
            by_all = MIN(by_all, own->released[storage][ORDER_WORKGROUP]);
        }
        races->ordered[storage] = MAX(races->ordered[storage], by_all);
    }
    if (races->has_learned)
        pool_at_barrier(races, end);
}

/* Atomics */

/* Shared memory gets addresses that no allocation has, apart for each resident workgroup. */
static uint64_t address_of(const Races *races, const MemoryAccess *access, uint64_t lane)
{
    uint64_t base =
        access->allocation ? access->allocation->address : hash_mix(0, (uintptr_t)races) | 1ULL << 63;

    return base + access->offsets[lane];
}

/* The release point at an address. Unless `is_made`, it is NULL if nothing has been released there. */
static ReleasePoint *release_point(Wave *wave, const MemoryAccess *access, uint64_t address, bool is_made)
{
    Arena *arena = &wave->worker->arena;
    Races *races = races_of(wave->group);
    RaceHistory *history = races->history;
    uint32_t number = integer_map_find(&history->point_numbers, address);

    if (!number && !is_made)
        return NULL;
    if (!number) {
        VECTOR_PUSH(arena, &history->points, ARENA_NEW(arena, ReleasePoint));
        number = *integer_map_slot(arena, &history->point_numbers, address) = history->points.count;
    }

    ReleasePoint *point = history->points.items[number - 1];
    bool is_over = access->kind == ACCESS_STORE || (!access->allocation && point->time < races->start_time);

    if (is_over || !point->time)
        *point = (ReleasePoint){.sequence = is_made ? ++history->sequence_count : 0};
    return is_made || point->time ? point : NULL;
}

static void acquire(Wave *wave, uint64_t lane, const ReleasePoint *point, unsigned order)
{
    Races *races = races_of(wave->group);
    Learned *learned = learned_by(wave, lane);
    uint64_t read = hash_mix(hash_mix(hash_mix(1, point->sequence), point->time), order);

    if (learned->last_read == read)
        return;
    learned->last_read = read;
    FOR_EACH_SCOPE (scope, order & ORDER_SCOPE) {
        uint64_t channel = race_channel(point->sequence, scope, races->log, wave->index);
        Knowledge entry = knowledge_of(&races->history->knowledge, channel, point->time);

        FOR_EACH_STORAGE (storage) {
            Knowledge gained = entry;

            if (point->channels[scope] == channel)
                learn(races, &gained, point->passed_on[storage][scope]);
            learn(races, &learned->read[storage][scope], gained);
            if (order_reach(order, ORDER_ACQUIRE, storage))
                learn(races, &learned->acquired[storage], gained);
        }
    }
}

static void pass_on(Races *races, Knowledge *passed_on, const Learned *learned, StorageClass storage,
                    unsigned scope, unsigned order)
{
    learn(races, passed_on,
          order_reach(order, ORDER_RELEASE, storage) ? learned->acquired[storage]
                                                     : learned->released[storage][scope]);
}

static void release(Wave *wave, uint64_t lane, ReleasePoint *point, SyncEvent event)
{
    Races *races = races_of(wave->group);
    const RaceWave *own = &races->waves[wave->index];
    SyncEvent *last = races->events.count ? &VECTOR_LAST(&races->events) : NULL;

    event.lanes = only_lane(lane);
    event.sequence = point->sequence;
    if (last && last->time == event.time && last->sequence == event.sequence)
        last->lanes |= event.lanes;
    else
        log_event(wave->group, event);
    point->time = event.time;
    FOR_EACH_SCOPE (scope, event.order & ORDER_SCOPE) {
        uint64_t channel = race_channel(point->sequence, scope, races->log, wave->index);

        FOR_EACH_STORAGE (storage) {
            Knowledge *passed_on = &point->passed_on[storage][scope];

            if (point->channels[scope] != channel)
                *passed_on = NULL;
            pass_on(races, passed_on, &races->common, storage, scope, event.order);
            if (has_lane(own->learners, lane))
                pass_on(races, passed_on, &own->learned[lane], storage, scope, event.order);
        }
        point->channels[scope] = channel;
    }
}

/* Reports look for the atomics that the shader may have meant to synchronize with. */
static void note_for_advice(Wave *wave, SyncEvent event, bool reads, bool writes_in_vain)
{
    Races *races = races_of(wave->group);
    RaceWave *own = &races->waves[wave->index];

    if (reads) {
        const SyncEvent *last = &races->reads[(races->read_count - 1) % REMEMBERED_READS];

        races->read_count += !races->read_count || last->place.address != event.place.address ||
                             last->address != event.address;
        races->reads[(races->read_count - 1) % REMEMBERED_READS] = event;
    }
    if (writes_in_vain && own->last_noted_atomic != wave->step && races->noted_atomics < MAX_NOTED_ATOMICS) {
        races->noted_atomics++;
        own->last_noted_atomic = wave->step;
        log_event(wave->group, event);
    }
}

void race_synchronize(Wave *wave, const MemoryAccess *access, LaneSet lanes, unsigned order)
{
    Races *races = races_of(wave->group);
    RaceHistory *history = races->history;

    if (!history->is_stated) {
        order |= ORDER_OF_EVERYTHING;
        races->waves[wave->index].access_order = 0;
    }

    bool reads = wave->step->instruction.dst[0].kind != OPERAND_NONE, writes = access->kind != ACCESS_LOAD;
    bool releases = writes && (order & ORDER_RELEASE || races->has_fresh_release ||
                               (races->has_device_release && access->allocation));
    bool meets_points = history->points.count && (reads || access->kind == ACCESS_STORE);

    history->now++;

    SyncEvent event = event_now(wave, SYNC_ATOMIC, lanes, order);

    event.address = address_of(races, access, trailing_zeros(lanes));
    note_for_advice(wave, event, reads, writes && !releases);
    races->is_log_needed |= writes && access->allocation;
    if (order & ORDER_MAKES_VISIBLE)
        note_visibility(races, &races->waves[wave->index], order);
    FOR_EACH_LANE (lane, releases || meets_points ? lanes : 0) {
        ReleasePoint *point =
            release_point(wave, access, event.address = address_of(races, access, lane), releases);

        if (reads && point && point->time)
            acquire(wave, lane, point, order);
        if (releases)
            release(wave, lane, point, event);
    }
}
