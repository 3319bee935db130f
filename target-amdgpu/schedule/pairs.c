/* Finding partners for VOPD.
 *
 * Each instruction that can be half of a pair looks ahead for the first that could be the other half and
 * could run now, if need be after a few steps that cannot be paired themselves. That one is pulled up.
 * Independent chains of arithmetic get interleaved in this way, which also hides their latency. */
#include "target-amdgpu/schedule/sequence.h"

#include "support/bits.h"
#include "target-amdgpu/mir/pairs.h"

enum {
    REACH = 64,     /* in steps */
    MAX_TRIED = 16, /* halves that one search looks at */
    MAX_FOLLOWERS = 6,
    NEARBY = 8, /* a partner this close may bring its wait for a load forward */
};

typedef struct PairingEntry {
    PairHalf half;
    uint32_t demand;
    uint32_t next_half; /* the position of the next step that can be paired */
    uint32_t place;     /* in the new order, from 1; 0 until it has one */
} PairingEntry;

typedef struct Matcher {
    const Sequence *sequence;
    uint32_t limit;
    PairingEntry *entries; /* by position */
    ScheduleStep **order;
    uint32_t placed;
    uint32_t awaited[STEP_EFFECT]; /* by kind of load: the place of the latest whose result has been used */
    bool may_wait;
    ScheduleStep *followers[MAX_FOLLOWERS]; /* each after those that it needs */
    uint32_t follower_count, visited;
    Parities *parities; /* that tuples, accumulators and the pairs so far ask for; or NULL */
} Matcher;

static void place(Matcher *matcher, ScheduleStep *step)
{
    matcher->order[matcher->placed++] = step;
    matcher->entries[step->position].place = matcher->placed;
}

static void await_needs(Matcher *matcher, const ScheduleStep *step)
{
    ScheduleStep **needs = step_needs(matcher->sequence, step);

    for (uint32_t i = 0; i < step->need_count; i++)
        if (step_is_load(needs[i]))
            matcher->awaited[needs[i]->kind] =
                MAX(matcher->awaited[needs[i]->kind], matcher->entries[needs[i]->position].place);
}

static bool is_follower(const Matcher *matcher, const ScheduleStep *step)
{
    for (uint32_t i = 0; i < matcher->follower_count; i++)
        if (matcher->followers[i] == step)
            return true;
    return false;
}

/* Whether all that a step needs is placed or can come along. MAX_FOLLOWERS bounds the recursion. */
static bool collect_followers(Matcher *matcher, const ScheduleStep *step)
{
    ScheduleStep **needs = step_needs(matcher->sequence, step);

    for (uint32_t i = 0; i < step->need_count; i++) {
        const PairingEntry *entry = &matcher->entries[needs[i]->position];

        if (step_is_load(needs[i]) && entry->place > matcher->awaited[needs[i]->kind] && !matcher->may_wait)
            return false;
        if (entry->place || is_follower(matcher, needs[i]))
            continue;
        if (needs[i]->kind != STEP_ALU || entry->half.positions || matcher->visited++ == MAX_FOLLOWERS ||
            !collect_followers(matcher, needs[i]))
            return false;
        matcher->followers[matcher->follower_count++] = needs[i];
    }
    return true;
}

/* How many more VGPRs are live on the way, if a step and its followers run early. */
static uint32_t added_registers(const Matcher *matcher, const ScheduleStep *partner)
{
    uint32_t added = !pair_accumulator(partner->instructions[0]);

    for (uint32_t i = 0; i < matcher->follower_count; i++)
        added += matcher->followers[i]->users > 1 ? matcher->followers[i]->defined[BANK_VECTOR] : 0;
    return added;
}

static bool claim_registers(Matcher *matcher, uint32_t from, uint32_t to, uint32_t added)
{
    for (uint32_t position = from + 1; added && position < to; position++)
        if (matcher->entries[position].demand + added > matcher->limit)
            return false;
    for (uint32_t position = from + 1; added && position < to; position++)
        matcher->entries[position].demand += added;
    return true;
}

static bool can_pair(Matcher *matcher, const PairHalf *a, const PairHalf *b)
{
    return pair_halves_compatible(a, b) && (!matcher->parities || pair_can_tie(matcher->parities, a, b));
}

static ScheduleStep *find_partner(Matcher *matcher, uint32_t position)
{
    const PairingEntry *entries = matcher->entries;
    uint32_t tried = 0;

    for (uint32_t other = entries[position].next_half;
         other < matcher->sequence->count && other - position <= REACH && tried < MAX_TRIED;
         other = entries[other].next_half) {
        ScheduleStep *partner = matcher->sequence->order[other];

        if (entries[other].place)
            continue;
        tried++;
        matcher->may_wait = other - position <= NEARBY;
        matcher->follower_count = matcher->visited = 0;
        if (collect_followers(matcher, partner) &&
            can_pair(matcher, &entries[position].half, &entries[other].half) &&
            claim_registers(matcher, position, other, added_registers(matcher, partner)))
            return partner;
    }
    return NULL;
}

static void place_with_partner(Matcher *matcher, ScheduleStep *step)
{
    ScheduleStep *partner =
        matcher->entries[step->position].half.positions ? find_partner(matcher, step->position) : NULL;

    for (uint32_t i = 0; partner && i < matcher->follower_count; i++)
        place(matcher, matcher->followers[i]);
    place(matcher, step);
    if (partner) {
        step->instructions[0]->flags |= MIR_PAIRED;
        place(matcher, partner);
        if (matcher->parities)
            pair_tie(matcher->parities, &matcher->entries[step->position].half,
                     &matcher->entries[partner->position].half);
    }
}

/* Ties what the allocator cannot choose, or will not: the parts of a tuple alternate, a copy is best left
 * where its source is, and a multiply-add accumulates in place. */
static void tie_operands(Matcher *matcher, const MirInstruction *instruction)
{
    const ValueInfo *values = matcher->sequence->function->values.items;
    const MirOperand *accumulator = pair_accumulator(instruction);

    FOR_EACH_RESULT_AND_SOURCE (operand, instruction) {
        if (!mir_is_in_bank(operand, BANK_VECTOR))
            continue;
        FOR_EACH_VALUE (value, operand)
            if (values[value].index)
                parity_tie(matcher->parities, value, value - values[value].index,
                           (Parity)(values[value].index % 2));
    }
    if (accumulator)
        parity_tie(matcher->parities, mir_results(instruction)->value, accumulator->value, PARITY_SAME);
    if (instruction->kind == MIR_COPY && mir_is_in_bank(mir_results(instruction), BANK_VECTOR)) {
        Value part = mir_results(instruction)->value;

        FOR_EACH_SOURCE (source, instruction) {
            if (mir_is_in_bank(source, BANK_VECTOR) && source->dying)
                parity_tie(matcher->parities, part, source->value, PARITY_SAME);
            part += source->size;
        }
    }
}

/* Returns how many steps can be paired. */
static uint32_t describe_steps(Matcher *matcher)
{
    const Sequence *sequence = matcher->sequence;
    uint32_t next_half = sequence->count, count = 0;

    for (uint32_t position = sequence->count; position--;) {
        const ScheduleStep *step = sequence->order[position];
        PairingEntry *entry = &matcher->entries[position];

        *entry = (PairingEntry){.demand = step->demand[BANK_VECTOR], .next_half = next_half};
        if (step->kind == STEP_ALU && step->count == 1)
            entry->half = pair_describe_half(sequence->function, step->instructions[0]);
        if (entry->half.positions) {
            next_half = position;
            count++;
        } else if (step->kind == STEP_PINNED) {
            next_half = sequence->count;
        }
    }
    return count;
}

ScheduleStep **schedule_pairs(const Sequence *sequence, RegisterPressure limit, Parities *parities)
{
    Arena *scratch = sequence->function->scratch;
    Matcher matcher = {.sequence = sequence, .limit = limit.registers[BANK_VECTOR], .parities = parities};

    matcher.entries = ARENA_UNSET_ARRAY(scratch, PairingEntry, sequence->count);
    if (describe_steps(&matcher) < 2)
        return NULL;
    if (parities)
        parities_clear(parities);
    for (uint32_t i = 0; parities && i < sequence->count; i++)
        for (uint32_t j = 0; j < sequence->steps[i].count; j++)
            tie_operands(&matcher, sequence->steps[i].instructions[j]);
    matcher.order = ARENA_UNSET_ARRAY(scratch, ScheduleStep *, sequence->count);
    for (uint32_t position = 0; position < sequence->count; position++) {
        ScheduleStep *step = sequence->order[position];

        await_needs(&matcher, step);
        if (!matcher.entries[position].place)
            place_with_partner(&matcher, step);
    }
    return matcher.order;
}
