/* Running a workgroup: its waves take turns, each until it meets a barrier or has had its share of steps. */
#include "runtime/checks/profile.h"
#include "runtime/checks/race.h"
#include "runtime/checks/unset.h"
#include "runtime/emulator/wave.h"

#include <inttypes.h>
#include <time.h>

/* A turn ends after this many steps, so a wave that spins on memory lets the others get on. */
enum { TURN_STEPS = 8192 };

/* Most workgroups end before the clock is first read. */
enum { STEPS_BETWEEN_READINGS = 1 << 16 };

typedef struct Stopwatch {
    uint64_t unread_steps;
    bool started;
    time_t start;
} Stopwatch;

static inline Step *next_step(Wave *wave, Step *const *steps, uint32_t code_start)
{
    Step *step = steps[(wave->next - code_start) / 4];

    if (!step || step->place.vgpr_msb != wave->vgpr_msb)
        step = step_find(wave);
    wave->step = step;
    if (step->is_sample && texture_is_linked(wave, &step->instruction))
        wave->step = step = step_without_result(wave, step);
    wave->next += step->size;
    return step;
}

static void take_turn(Wave *wave)
{
    Step *const *steps = wave->worker->steps;
    uint32_t code_start = wave->launch->dispatch->object->code_start;
    uint64_t left = wave->launch->max_steps - wave->step_count,
             end = wave->step_count + MIN(left, TURN_STEPS);

    if (!left)
        wave_fault(wave, REPORT_STEP_LIMIT, WHOLE_WAVE,
                   "a wave has executed %" PRIu64
                   " instructions without ending; --max-steps raises the limit",
                   wave->step_count);
    for (; wave->state == WAVE_RUNNING && wave->step_count < end; wave->step_count++) {
        const Step *step = next_step(wave, steps, code_start);

        waits_check(wave, &wave->waits, step);
        hazards_check(wave, &wave->hazards, step);
        if (wave->timing)
            profile_step(wave, step);
        unset_step(wave, step);
        step->execute(wave, step);
        if (step->queues)
            waits_issue(wave, step);
    }
}

static void check_time(Wave *wave, Stopwatch *watch)
{
    struct timespec now;

    if (watch->unread_steps < STEPS_BETWEEN_READINGS || wave->launch->dispatch->options.max_steps ||
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        return;
    *watch = (Stopwatch){0, true, watch->started ? watch->start : now.tv_sec};
    if (now.tv_sec - watch->start > DEFAULT_GROUP_SECONDS)
        wave_fault(wave, REPORT_STEP_LIMIT, WHOLE_WAVE,
                   "a workgroup has run for %d seconds without ending; with --max-steps, only steps count",
                   DEFAULT_GROUP_SECONDS);
}

/* Barriers */

void workgroup_signal(Wave *wave)
{
    if (wave->barrier.signalled)
        wave_fault(wave, REPORT_DEADLOCK, WHOLE_WAVE,
                   "the wave signals a barrier that it has signalled already");
    wave->barrier.signalled = true;
    wave->barrier.completed = false;
    wave->barrier.place = wave->step->place;
    wave->barrier.lanes = wave_exec(wave);
    waits_reach_barrier(wave);
}

static LaneSet lanes_at(const Wave *wave, CodePlace barrier)
{
    return wave->barrier.signalled && wave->barrier.place.address == barrier.address ? wave->barrier.lanes
                                                                                     : 0;
}

static void report_partial_barrier(Wave *present, const Wave *absent, uint32_t arrived)
{
    CodePlace place = present->barrier.place;
    int missing = (int)trailing_zeros(absent->launched & ~lanes_at(absent, place));
    bool ended = !absent->barrier.signalled;
    const Step *current = present->step, barrier = {.place = place};
    Conflict conflict = {
        .kind = REPORT_BARRIER,
        .lane = (int)trailing_zeros(present->barrier.lanes),
        .other = wave_event(absent, ended ? absent->step->place : absent->barrier.place, missing),
    };

    if (ended)
        conflict.note = "this invocation has ended";
    else if (absent->barrier.place.address != place.address)
        conflict.note = "this invocation is at another barrier";
    else
        conflict.note = "this invocation has not come to it";
    present->step = &barrier;
    if (findings_is_new(present, &conflict))
        findings_report(present, &conflict, "only %u of the workgroup's %u invocations reach this barrier",
                        arrived, present->launch->group_size);
    present->step = current;
}

/* The barrier sanitizer. The hardware counts waves, but the language asks for every invocation. */
static void check_attendance(Worker *worker)
{
    Wave *end = worker->waves + worker->launch->wave_count, *present = worker->waves;
    const Wave *absent = NULL;
    uint32_t arrived = 0;

    while (present < end && !(present->barrier.signalled && present->barrier.lanes))
        present++;
    for (const Wave *wave = worker->waves; present < end && wave < end; wave++) {
        LaneSet lanes = lanes_at(wave, present->barrier.place) & wave->launched;

        arrived += count_ones(lanes);
        if (!absent && lanes != wave->launched)
            absent = wave;
    }
    if (absent)
        report_partial_barrier(present, absent, arrived);
}

/* A barrier completes when every wave has signalled it or ended. */
static void try_barrier(Worker *worker)
{
    Wave *end = worker->waves + worker->launch->wave_count;
    bool signalled = false;

    for (const Wave *wave = end; wave-- != worker->waves;) {
        if (!wave->barrier.signalled && wave->state != WAVE_ENDED)
            return;
        signalled |= wave->barrier.signalled;
    }
    if (!signalled)
        return;
    if (worker->launch->sanitizers & SANITIZE_BARRIER)
        check_attendance(worker);
    if (worker->races)
        race_barrier(worker);
    waits_pass_barrier(worker);
    for (Wave *wave = worker->waves; wave < end; wave++) {
        wave->barrier.signalled = false;
        wave->barrier.completed = wave->state == WAVE_RUNNING;
        if (wave->state == WAVE_AT_BARRIER)
            wave->state = WAVE_RUNNING;
    }
}

static void check_deadlock(Worker *worker)
{
    for (Wave *wave = worker->waves; wave < worker->waves + worker->launch->wave_count; wave++)
        if (wave->state == WAVE_AT_BARRIER && !wave->barrier.signalled)
            wave_fault(wave, REPORT_DEADLOCK, WHOLE_WAVE,
                       "no wave can go on: this one waits for a barrier that it has not signalled");
}

void workgroup_run(Worker *worker)
{
    Launch *launch = worker->launch;
    Stopwatch watch = {0};

    entry_start_group(worker);
    for (bool moved = true; moved;) {
        if (worker->group > atomic_load_explicit(&launch->last_group, memory_order_relaxed))
            escape_leave(&worker->escape, OUTCOME_BAD_INPUT);
        moved = false;
        for (Wave *wave = worker->waves; wave < worker->waves + launch->wave_count; wave++) {
            if (wave->state == WAVE_RUNNING) {
                uint64_t steps_before = wave->step_count;

                take_turn(wave);
                watch.unread_steps += wave->step_count - steps_before;
                check_time(wave, &watch);
                moved = true;
            }
        }
        try_barrier(worker);
    }
    check_deadlock(worker);
}
