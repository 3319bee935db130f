/* The order that a program gives its accesses.
 *
 * One access is ordered before another by program order within an invocation, by a barrier within a
 * workgroup, by a subgroup barrier within a wave, and by an atomic that reads a location after another wrote
 * it. For the last, locations are hashed to 64 channels and every atomic is taken to release and acquire, so
 * a race that hides behind atomics can be missed, but none is made up.
 *
 * Counters are the exception. Most hand out slots or fill histograms, and would order a whole shader by the
 * luck of who counted first. So one acquires only with a fence before it, or else at the next fence or
 * barrier. */
#include "runtime/checks/race_state.h"

/* Synchronization */

void race_start_group(Worker *worker)
{
    Races *races = worker->races;

    if (!races)
        races = worker->races = ARENA_NEW(&worker->arena, Races);
    if (races->has_atomics) {
        memset(races->release_of, 0, sizeof races->release_of);
        memset(races->acquired, 0, sizeof races->acquired);
        memset(races->awaiting_fence, 0, sizeof races->awaiting_fence);
        races->has_atomics = false;
    }
    races->group_time = races->barrier_time = ++races->now;
    VECTOR_PUSH(&worker->arena, &races->groups, (GroupRecord){races->now, races->releases.count});
}

static Acquired joined(Acquired first, Acquired second)
{
    return (Acquired){MAX(first.time, second.time), first.channels | second.channels};
}

static void pass_fence(Races *races, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; races->has_atomics && i < first + count; i++)
        races->acquired[i] = joined(races->acquired[i], races->awaiting_fence[i]);
}

static void pool_acquired(Races *races, uint32_t first, uint32_t count)
{
    Acquired pooled = {0};

    pass_fence(races, first, count);
    for (uint32_t i = first; races->has_atomics && i < first + count; i++)
        pooled = joined(pooled, races->acquired[i]);
    for (uint32_t i = first; pooled.channels && i < first + count; i++)
        races->acquired[i] = pooled;
}

void race_barrier(Worker *worker)
{
    worker->races->barrier_time = ++worker->races->now;
    pool_acquired(worker->races, 0, worker->launch->group_size);
}

void race_hear(Wave *wave, PortMessage message, LaneSet lanes)
{
    Races *races = wave->worker->races;
    uint32_t first = wave->index * wave->size;

    if (message == PORT_ATOMIC || message == PORT_COUNT) {
        races->announced[wave->index] = (uint8_t)message;
    } else if (message == PORT_FENCE) {
        races->fence_times[wave->index] = races->now;
        pass_fence(races, first, wave->size);
    } else if (message == PORT_SUBGROUP_BARRIER) {
        races->fence_times[wave->index] = races->subgroup_times[wave->index] = ++races->now;
        FOR_EACH_LANE (lane, lanes)
            races->meeting_times[first + lane] = races->now;
        pool_acquired(races, first, wave->size);
    }
}

/* In shared memory, a fence before the last barrier was that barrier's. */
static bool acquires_at_once(const Probe *probe)
{
    const Races *races = probe->races;

    return !probe->is_count || races->fence_times[probe->wave->index] >=
                                   (probe->access->region ? races->group_time : races->barrier_time);
}

void race_synchronize(const Probe *probe, uint64_t address)
{
    Races *races = probe->races;
    unsigned channel = (unsigned)(hash_mix(0, address) >> (64 - CHANNEL_BITS));
    Acquired *acquired = &races->acquired[invocation_of(probe->stamp)];
    uint32_t *index = &races->release_of[invocation_of(probe->stamp)];

    races->has_atomics = true;
    races->now++;
    if (probe->wave->step->instruction.dst[0].kind != OPERAND_NONE) {
        Acquired *learner =
            acquires_at_once(probe) ? acquired : &races->awaiting_fence[invocation_of(probe->stamp)];

        *learner = joined(*learner, (Acquired){races->now, only_lane(channel) | races->forwarded[channel]});
    }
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

uint32_t race_group_at(const Races *races, uint64_t time)
{
    uint32_t low = 0, high = races->groups.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;

        *(races->groups.items[middle].start_time <= time ? &low : &high) = middle;
    }
    return low;
}

bool race_is_ordered_by_atomics(const Probe *probe, Stamp earlier)
{
    const Races *races = probe->races;
    Acquired acquired = races->acquired[invocation_of(probe->stamp)];
    uint64_t time = time_of(earlier);
    uint32_t invocation = invocation_of(earlier), wave_size = probe->wave->size;

    if (acquired.time <= time)
        return false;

    uint32_t group = race_group_at(races, time);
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
