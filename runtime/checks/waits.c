/* The list of unfinished instructions, what a wait takes off it, and the reports of what was not waited for.
 */
#include "runtime/checks/machine.h"

static const char *counter_name(const Target *target, Counter counter)
{
    static const char names[][2][10] = {
        [COUNTER_LOAD] = {"vmcnt", "loadcnt"},     [COUNTER_STORE] = {"vscnt", "storecnt"},
        [COUNTER_SAMPLE] = {"vmcnt", "samplecnt"}, [COUNTER_DS] = {"lgkmcnt", "dscnt"},
        [COUNTER_KM] = {"lgkmcnt", "kmcnt"},       [COUNTER_X] = {"", "xcnt"},
        [COUNTER_BVH] = {"vmcnt", "bvhcnt"},       [COUNTER_ASYNC] = {"", "asynccnt"},
    };

    return names[counter][target_has(target, FEATURE_SPLIT_COUNTERS)];
}

/* Before gfx12, samples and scalar loads share a counter with other loads, but return in their own order. */
static unsigned counters_of(const Step *step)
{
    if (step->is_sample && step->counters == 1 << COUNTER_LOAD)
        return 1 << COUNTER_SAMPLE;
    return step->unit != UNIT_LDS && step->counters == 1 << COUNTER_DS ? 1 << COUNTER_KM : step->counters;
}

const Step *waits_latest(const Wave *wave, Counter counter, Family family)
{
    const Waits *waits = waits_of(wave);

    for (const UnfinishedStep *entry = waits->unfinished + waits->count; entry-- != waits->unfinished;)
        if (has_lane(entry->counters, counter) && entry->step &&
            (family == FAMILY_NONE || opcode_family(entry->step->instruction.opcode) == family))
            return entry->step;
    return NULL;
}

/* Stores are rarely waited for, so their sequences would make paths differ for ever. A report can name only
 * the latest store and the latest one to scratch, and the others need only be counted. */
size_t waits_settle(Waits *waits)
{
    bool has_store = false, has_scratch_store = false;

    for (UnfinishedStep *entry = waits->unfinished + waits->count; entry-- != waits->unfinished;) {
        if (!entry->step || !has_lane(entry->counters, COUNTER_STORE))
            continue;

        bool is_scratch = opcode_family(entry->step->instruction.opcode) == FAMILY_SCRATCH;

        if (entry->counters == 1 << COUNTER_STORE && (is_scratch ? has_scratch_store : has_store))
            entry->step = NULL;
        has_store = true;
        has_scratch_store |= is_scratch;
    }
    return offsetof(Waits, unfinished) + waits->count * sizeof *waits->unfinished;
}

/* Issuing and retiring */

/* Takes all but the latest `left` instructions off a counter. A finished instruction has had its address
 * translated, and so have those before it, so they leave xcnt too. */
static void retire(Waits *waits, Counter counter, uint32_t left)
{
    uint64_t cleared = 0;
    uint32_t kept = 0;

    for (UnfinishedStep *entry = waits->unfinished + waits->count; entry-- != waits->unfinished;) {
        if (has_lane(entry->counters, counter) && left)
            left--;
        else if (has_lane(entry->counters, counter))
            cleared |= only_lane(counter) | (counter == COUNTER_DS ? 0 : entry->counters & 1 << COUNTER_X);
        entry->counters &= ~cleared;
    }
    for (uint32_t i = 0; i < waits->count; i++)
        if (waits->unfinished[i].counters)
            waits->unfinished[kept++] = waits->unfinished[i];
    waits->count = kept;
}

static void issue(Wave *wave, const Step *step)
{
    Waits *waits = waits_of(wave);

    /* The hardware stalls rather than let a counter overflow, which proves the oldest done if they are in
     * order. */
    FOR_EACH_LANE (counter, counters_of(step))
        retire(waits, counter,
               (counter == COUNTER_KM ? COUNTER_CAPACITY : counter_limit(wave->grid->target, counter)) - 1);
    waits->unfinished[waits->count++] = (UnfinishedStep){step, counters_of(step)};
}

/* Before gfx12, two of these counters share one hardware counter. Returns the other, or `counter` itself. */
static Counter partner_of(const Wave *wave, Counter counter)
{
    if (target_has(wave->grid->target, FEATURE_SPLIT_COUNTERS))
        return counter;
    return counter == COUNTER_LOAD ? COUNTER_SAMPLE : counter == COUNTER_DS ? COUNTER_KM : counter;
}

static bool is_in_order(const Wave *wave, Counter counter)
{
    const Step *latest = waits_latest(wave, counter, FAMILY_NONE);

    return !latest || latest->unit == UNIT_VECTOR_MEMORY || latest->unit == UNIT_LDS;
}

/* Where two kinds of work share a counter, neither has more outstanding than the counter shows. So the wait
 * holds for each kind that finishes in order, whatever the other does. */
static void wait_for(Wave *wave, Counter counter, uint32_t left)
{
    FOR_EACH_LANE (kind, only_lane(counter) | only_lane(partner_of(wave, counter)))
        if (left == 0 || is_in_order(wave, kind))
            retire(waits_of(wave), kind, left);
}

void waits_advance(Wave *wave, const Step *step)
{
    FOR_EACH_LANE (counter, step->is_wait ? step->wait.counters : 0)
        wait_for(wave, counter, step->wait.counts.count[counter]);
    if (step->counters)
        issue(wave, step);
}

/* Registers */

static void report_register(Wave *wave, unsigned number, bool written, const Step *earlier, Counter counter,
                            uint32_t age)
{
    Conflict conflict = {.kind = REPORT_WAIT,
                         .lane = WHOLE_WAVE,
                         .note = counter == COUNTER_X ? "this may be replayed" : "this has yet to write it",
                         .other = wave_event(wave, earlier->place, WHOLE_WAVE)};

    if (findings_is_new(wave, &conflict))
        findings_report(wave, &conflict, "%s is %s before a wait for %s of at most %u",
                        findings_register_name(wave, number), written ? "overwritten" : "read",
                        counter_name(wave->grid->target, counter), is_in_order(wave, counter) ? age : 0);
}

/* Whether two loads into one register are sure to land in their order. */
static bool writes_in_order(const Wave *wave, const Step *earlier, const Step *later)
{
    if (counters_of(earlier) != counters_of(later) ||
        opcode_family(later->instruction.opcode) == FAMILY_FLAT ||
        (later->is_sample && target_has_hazard(wave->grid->target, HAZARD_POINT_SAMPLE)))
        return false;
    return later->unit == UNIT_LDS || (later->unit == UNIT_VECTOR_MEMORY &&
                                       !target_has_hazard(wave->grid->target, HAZARD_UNORDERED_WRITES));
}

static bool conflicts(const Wave *wave, const Step *earlier, Counter counter, unsigned number, bool written)
{
    if (counter != COUNTER_X)
        return step_writes(earlier, number) && !(written && writes_in_order(wave, earlier, wave->step));

    return written &&
           (step_reads(earlier, number) || (number == REGISTER_EXEC && earlier->unit == UNIT_VECTOR_MEMORY));
}

void waits_check_register(Wave *wave, unsigned number, bool written)
{
    Waits *waits = waits_of(wave);
    uint64_t involved = 0;

    for (const UnfinishedStep *entry = waits->unfinished; entry < waits->unfinished + waits->count; entry++)
        if (entry->step && (has_lane(entry->counters, COUNTER_X) || step_writes(entry->step, number)))
            involved |= entry->counters;
    FOR_EACH_LANE (counter, involved) {
        uint32_t age = 0;

        for (const UnfinishedStep *entry = waits->unfinished + waits->count; entry-- != waits->unfinished;) {
            if (!has_lane(entry->counters, counter))
                continue;
            if (!entry->step || !conflicts(wave, entry->step, counter, number, written)) {
                age++;
                continue;
            }

            /* Addresses are translated in order, so a load cannot return before an earlier access is safe. */
            if (counter == COUNTER_X && wave->step->unit == UNIT_VECTOR_MEMORY)
                retire(waits, counter, age);
            else
                report_register(wave, number, written, entry->step, counter, age);
            return;
        }
    }
}

void waits_check(Wave *wave, const Step *step)
{
    const Step *replayable = waits_latest(wave, COUNTER_X, FAMILY_NONE);

    /* The hardware drains xcnt when it turns from scalar memory to vector memory, or back. */
    if (replayable && step->counters & 1 << COUNTER_X && step->unit != replayable->unit)
        retire(waits_of(wave), COUNTER_X, 0);
    for (unsigned i = 0; i < step->register_count; i++)
        waits_check_register(wave, step->registers[i], i >= step->read_count);
}
