/* Hoisting loads.
 *
 * Each load in turn rises as far as its needs and the registers allow, and takes the arithmetic of its
 * address along. Loads that arrive at the same place form a clause, after all their addresses. A load that
 * needs the result of another goes in a later round at that place, so that chains of loads overlap with each
 * other. */
#include "target-amdgpu/schedule/sequence.h"

#include "support/bits.h"

#include <stdlib.h>

enum { MAX_FOLLOWERS = 96 }; /* steps that a load takes along */

/* Both count steps. */
static const struct {
    uint32_t reach; /* enough to hide much of the latency, and no more, since the results take registers */
    uint32_t batch; /* loads that stop for want of registers or reach gather at multiples of this */
} policies[] = {[STEP_SCALAR_LOAD] = {256, 16}, [STEP_VECTOR_LOAD] = {640, 16}, [STEP_LDS_LOAD] = {96, 1}};

/* A step that has risen goes before the step at the position `slot`. */
typedef struct HoistedStep {
    ScheduleStep *step;
    uint32_t slot, round;
    StepKind serves; /* the kind of load that it rose with */
    bool has_risen;
    const ScheduleStep *follows; /* the latest load that might take it along */
} HoistedStep;

typedef struct LoadHoister {
    const Sequence *sequence;
    RegisterPressure limit;
    uint32_t spare;
    HoistedStep *placements;           /* by step */
    uint32_t *demand[ALLOCATED_BANKS]; /* by position */
    uint32_t floors[STEP_EFFECT]; /* by kind of load: a later one does not pass an earlier one that stopped
                                     short */
    ScheduleStep *followers[MAX_FOLLOWERS]; /* each after those that it needs */
    uint32_t follower_count, visited;
} LoadHoister;

static HoistedStep *hoisted_step(const LoadHoister *hoister, const ScheduleStep *step)
{
    return &hoister->placements[step_index(hoister->sequence, step)];
}

/* The first slot that comes after a step. */
static uint32_t slot_after(const HoistedStep *placement)
{
    return placement->slot + !placement->has_risen;
}

/* Raises `floor` past whatever `step` needs and the load cannot take along. MAX_FOLLOWERS bounds the
 * recursion. */
static uint32_t collect_followers(LoadHoister *hoister, const ScheduleStep *load, const ScheduleStep *step,
                                  uint32_t floor)
{
    ScheduleStep **needs = step_needs(hoister->sequence, step);

    for (uint32_t i = 0; i < step->need_count; i++) {
        HoistedStep *placement = hoisted_step(hoister, needs[i]);

        if (slot_after(placement) <= floor || placement->follows == load)
            continue;
        if (needs[i]->kind != STEP_ALU || hoister->visited == MAX_FOLLOWERS) {
            floor = slot_after(placement);
            continue;
        }
        placement->follows = load;
        hoister->visited++;
        floor = collect_followers(hoister, load, needs[i], floor);
        hoister->followers[hoister->follower_count++] = needs[i];
    }
    return floor;
}

/* A follower that only the load uses is dead once the load is issued, so it adds nothing to the demand after
 * that. */
static uint32_t lasting_registers(const ScheduleStep *follower, Bank bank)
{
    return follower->users > 1 ? follower->defined[bank] : 0;
}

static uint32_t floor_for_registers(const LoadHoister *hoister, const ScheduleStep *load, uint32_t floor)
{
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        uint32_t added = load->defined[bank], slot = load->position;

        /* A vector load that is left out of its batch costs a second trip, so it may eat into the spare. */
        uint32_t spare = load->kind == STEP_VECTOR_LOAD ? hoister->spare / 3 : hoister->spare;

        for (uint32_t i = 0; i < hoister->follower_count; i++)
            added += lasting_registers(hoister->followers[i], bank);
        if (!added)
            continue;
        while (slot > floor &&
               hoister->demand[bank][slot - 1] + added + spare <= hoister->limit.registers[bank])
            slot--;
        floor = slot;
    }
    return floor;
}

static void raise_step(LoadHoister *hoister, const ScheduleStep *step, uint32_t slot,
                       const ScheduleStep *load)
{
    HoistedStep *placement = hoisted_step(hoister, step);
    ScheduleStep **needs = step_needs(hoister->sequence, step);

    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        uint32_t added = step == load ? step->defined[bank] : lasting_registers(step, bank);

        for (uint32_t position = slot; added && position < placement->slot; position++)
            hoister->demand[bank][position] += added;
    }
    placement->slot = slot;
    placement->has_risen = true;
    placement->serves = load->kind;
    placement->round = 0;
    for (uint32_t i = 0; i < step->need_count; i++) {
        const HoistedStep *needed = hoisted_step(hoister, needs[i]);
        bool would_follow = needs[i]->kind != STEP_ALU || needed->serves > load->kind;

        if (needed->has_risen && needed->slot == slot)
            placement->round = MAX(placement->round, needed->round + would_follow);
    }
}

static void hoist(LoadHoister *hoister, const ScheduleStep *load, uint32_t after_pinned)
{
    uint32_t position = load->position, reach = policies[load->kind].reach,
             batch = policies[load->kind].batch;
    uint32_t floor = MAX(after_pinned, hoister->floors[load->kind]);

    if (position > floor + reach)
        floor = (uint32_t)align_up(position - reach, batch);
    hoister->follower_count = hoister->visited = 0;
    floor = collect_followers(hoister, load, load, floor);

    uint32_t slot = floor_for_registers(hoister, load, floor);

    if (slot > floor) {
        slot = MIN((uint32_t)align_up(slot, batch), position);
        hoister->floors[load->kind] = slot;
    }
    for (uint32_t i = 0; i < hoister->follower_count; i++)
        if (slot_after(hoisted_step(hoister, hoister->followers[i])) > slot)
            raise_step(hoister, hoister->followers[i], slot, load);
    raise_step(hoister, load, slot, load);
}

static int compare_placements(const void *left, const void *right)
{
    const HoistedStep *a = left, *b = right;

    if (a->slot != b->slot)
        return a->slot < b->slot ? -1 : 1;
    if (a->round != b->round)
        return a->round < b->round ? -1 : 1;
    if (a->serves != b->serves)
        return a->serves < b->serves ? -1 : 1;
    if (a->step->kind != b->step->kind)
        return a->step->kind < b->step->kind ? -1 : 1;
    return a->step->position < b->step->position ? -1 : 1;
}

static ScheduleStep **list_order(const LoadHoister *hoister)
{
    const Sequence *sequence = hoister->sequence;
    ScheduleStep **order = ARENA_UNSET_ARRAY(sequence->function->scratch, ScheduleStep *, sequence->count);
    VECTOR(HoistedStep) risen = {0};
    uint32_t count = 0, next = 0;

    for (uint32_t i = 0; i < sequence->count; i++)
        if (hoister->placements[i].has_risen)
            VECTOR_PUSH(sequence->function->scratch, &risen, hoister->placements[i]);
    if (risen.count > 1)
        qsort(risen.items, risen.count, sizeof *risen.items, compare_placements);
    for (uint32_t position = 0; position < sequence->count; position++) {
        while (next < risen.count && risen.items[next].slot == position)
            order[count++] = risen.items[next++].step;
        if (!hoisted_step(hoister, sequence->order[position])->has_risen)
            order[count++] = sequence->order[position];
    }
    return memcmp((const void *)order, (const void *)sequence->order, count * sizeof *order) != 0 ? order
                                                                                                  : NULL;
}

ScheduleStep **schedule_loads(const Sequence *sequence, RegisterPressure limit, uint32_t spare)
{
    Arena *scratch = sequence->function->scratch;
    LoadHoister hoister = {.sequence = sequence, .limit = limit, .spare = spare};
    uint32_t after_pinned = 0, load_count = 0;

    for (uint32_t i = 0; i < sequence->count; i++)
        load_count += step_is_load(&sequence->steps[i]);
    if (!load_count)
        return NULL;
    hoister.placements = ARENA_UNSET_ARRAY(scratch, HoistedStep, sequence->count);
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        hoister.demand[bank] = ARENA_UNSET_ARRAY(scratch, uint32_t, sequence->count);
    for (uint32_t position = 0; position < sequence->count; position++) {
        ScheduleStep *step = sequence->order[position];

        *hoisted_step(&hoister, step) = (HoistedStep){.step = step, .slot = position};
        for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
            hoister.demand[bank][position] = step->demand[bank];
        if (step->kind == STEP_PINNED)
            after_pinned = position + 1;
        else if (step_is_load(step))
            hoist(&hoister, step, after_pinned);
    }
    return list_order(&hoister);
}
