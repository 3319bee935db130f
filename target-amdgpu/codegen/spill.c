/* Spilling: lowers the demand for registers to the limit, giving up the Value whose next use is furthest
 * away.
 *
 * The pass follows which Values are resident, and reloads one that is needed but is not. A reload defines the
 * same Value again, so no phis are needed, and liveness then finds it dead wherever it was not resident.
 * A Value is stored once, in the block that defines it. There every lane that will ever read it is active, so
 * its slot is good on all paths, however they diverge. A constant is built again instead.
 * A phi that is not resident becomes a store to its slot on each edge.
 *
 * Scalars go first, since their slots take VGPRs.  Needs and keeps: liveness. */
#include "target-amdgpu/codegen/passes.h"

#include "support/bits.h"
#include "target-amdgpu/codegen/budget.h"
#include "target-amdgpu/codegen/liveness.h"
#include "target-amdgpu/codegen/next_use.h"
#include "target-amdgpu/codegen/peak.h"
#include "target-amdgpu/codegen/spill_slots.h"

#include <stdlib.h>

typedef struct Resident {
    Value value;
    uint64_t next_use;
} Resident;

typedef struct SpillInfo {
    uint32_t seat;      /* its index among the residents, from 1; 0 if it is not one */
    uint32_t home;      /* the block that defines it */
    uint32_t needed_in; /* the latest step that cannot do without it */
    uint32_t votes;     /* at a join: the predecessors in which it is resident */
    uint32_t constant;
    bool is_constant, is_stored, is_reloaded;
    bool is_phi_in_memory;
} SpillInfo;

typedef struct Spiller {
    MirFunction *function;
    Bank bank;
    uint32_t limit;
    NextUses uses;
    VECTOR(SpillInfo) values;
    ValueList *entries, *exits; /* by block: the residents */

    VECTOR(Resident) residents, candidates;
    uint32_t block, position, step;
    Location location;
    MirInstructions output;
} Spiller;

static SpillInfo *info_of(const Spiller *spiller, Value value)
{
    return &spiller->values.items[value];
}

static void output(Spiller *spiller, MirInstruction *instruction)
{
    VECTOR_PUSH(spiller->function->arena, &spiller->output, instruction);
}

static MirInstruction *new_slot_access(const Spiller *spiller, MirKind kind, Value value)
{
    MirInstruction *access =
        mir_new_instruction(spiller->function, kind, kind == MIR_RELOAD, kind == MIR_SPILL);

    access->operands[0] = mir_value(spiller->function, value);
    access->location = spiller->location;
    return access;
}

/* The residents. */

static Resident resident_from_now(const Spiller *spiller, Value value)
{
    uint64_t next_use = next_use_after(&spiller->uses, value, spiller->block, spiller->position);

    /* A constant needs no store and comes back cheaply, so it counts as further away. */
    if (info_of(spiller, value)->is_constant && next_use > spiller->position)
        next_use += 3 * (next_use - spiller->position);
    return (Resident){value, next_use};
}

/* Also brings the next use of a resident up to date. */
static void admit(Spiller *spiller, Value value)
{
    SpillInfo *info = info_of(spiller, value);

    if (!info->seat) {
        VECTOR_PUSH(spiller->function->scratch, &spiller->residents, (Resident){0});
        info->seat = spiller->residents.count;
    }
    spiller->residents.items[info->seat - 1] = resident_from_now(spiller, value);
}

static void dismiss(Spiller *spiller, Value value)
{
    uint32_t seat = info_of(spiller, value)->seat;

    if (!seat)
        return;

    Resident last = VECTOR_POP(&spiller->residents);

    spiller->residents.items[seat - 1] = last;
    info_of(spiller, last.value)->seat = seat;
    info_of(spiller, value)->seat = 0;
}

static ValueList list_residents(const Spiller *spiller)
{
    ValueList list = {0};

    VECTOR_RESERVE(spiller->function->scratch, &list, spiller->residents.count);
    for (uint32_t i = 0; i < spiller->residents.count; i++)
        list.items[list.count++] = spiller->residents.items[i].value;
    return list;
}

static void dismiss_all(Spiller *spiller)
{
    while (spiller->residents.count)
        dismiss(spiller, VECTOR_LAST(&spiller->residents).value);
}

static void evict_one(Spiller *spiller)
{
    const Resident *victim = NULL;

    for (uint32_t i = 0; i < spiller->residents.count; i++) {
        const Resident *resident = &spiller->residents.items[i];

        if ((!victim || resident->next_use > victim->next_use) &&
            info_of(spiller, resident->value)->needed_in != spiller->step)
            victim = resident;
    }
    if (!victim)
        budget_exceeded(spiller->function, spiller->location);

    SpillInfo *info = info_of(spiller, victim->value);

    /* As late as this, a store need not wait for the load that defines the Value. */
    if (info->home == spiller->block && !info->is_stored && !info->is_constant) {
        output(spiller, new_slot_access(spiller, MIR_SPILL, victim->value));
        info->is_stored = true;
    }
    dismiss(spiller, victim->value);
}

static void make_room(Spiller *spiller, uint32_t extra)
{
    while (spiller->residents.count + extra > spiller->limit)
        evict_one(spiller);
}

static void bring_back(Spiller *spiller, Value value)
{
    SpillInfo *info = info_of(spiller, value);

    if (info->seat)
        return;
    make_room(spiller, 1);
    if (info->is_constant) {
        output(spiller, mir_new_copy(spiller->function, mir_value(spiller->function, value),
                                     mir_constant(info->constant, 1), spiller->location));
    } else {
        output(spiller, new_slot_access(spiller, MIR_RELOAD, value));
        info->is_reloaded = true;
    }
    admit(spiller, value);
}

/* Instructions. */

static void note_constants(Spiller *spiller, const MirInstruction *instruction)
{
    bool is_move = (instruction->opcode == S_MOV_B32 || instruction->opcode == V_MOV_B32) &&
                   !instruction->dpp.kind && !(instruction->flags & MIR_TIED);

    if ((!is_move && instruction->kind != MIR_COPY) ||
        !mir_is_in_bank(mir_results(instruction), spiller->bank))
        return;

    Value value = instruction->operands[0].value;

    FOR_EACH_SOURCE (source, instruction)
        for (unsigned i = 0; i < source->size; i++, value++)
            if (source->kind == MIR_CONSTANT && !source->modifiers) {
                info_of(spiller, value)->is_constant = true;
                info_of(spiller, value)->constant = (uint32_t)mir_component(*source, i).constant;
            }
}

static void update_residents(Spiller *spiller, MirOperand *operands, uint32_t count)
{
    FOR_EACH_OPERAND (operand, operands, count)
        if (mir_is_in_bank(operand, spiller->bank))
            FOR_EACH_VALUE (value, operand) {
                if (mir_dies(operand, value))
                    dismiss(spiller, value);
                else
                    admit(spiller, value);
            }
}

static void spill_instruction(Spiller *spiller, MirInstruction *instruction)
{
    uint32_t freed = 0;

    spiller->step++;
    spiller->location = instruction->location;
    FOR_EACH_SOURCE (source, instruction)
        if (mir_is_in_bank(source, spiller->bank))
            FOR_EACH_VALUE (value, source) {
                freed += mir_dies(source, value) && info_of(spiller, value)->needed_in != spiller->step;
                info_of(spiller, value)->needed_in = spiller->step;
            }
    FOR_EACH_SOURCE (source, instruction)
        if (mir_is_in_bank(source, spiller->bank))
            FOR_EACH_VALUE (value, source)
                bring_back(spiller, value);
    make_room(spiller, liveness_extra_demand(instruction, spiller->bank, freed));
    output(spiller, instruction);

    update_residents(spiller, mir_sources(instruction), instruction->source_count);
    FOR_EACH_RESULT (result, instruction)
        FOR_EACH_VALUE (value, result)
            info_of(spiller, value)->home = spiller->block;
    update_residents(spiller, mir_results(instruction), instruction->result_count);
}

/* Entering a block. */

static int compare_next_uses(const void *left, const void *right)
{
    const Resident *a = left, *b = right;

    if (a->next_use != b->next_use)
        return a->next_use < b->next_use ? -1 : 1;
    return a->value < b->value ? -1 : a->value > b->value;
}

/* Counts for each live Value the earlier predecessors that have it resident, and returns how many there are.
 */
static uint32_t count_votes(Spiller *spiller, const ValueList *live)
{
    const BlockList *predecessors =
        &spiller->function->blocks.items[spiller->block].predecessors[bank_graph(spiller->bank)];
    uint32_t voters = 0;

    for (uint32_t i = 0; i < live->count; i++)
        info_of(spiller, live->items[i])->votes = 0;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        const ValueList *exit = &spiller->exits[predecessors->items[i]];

        voters += predecessors->items[i] < spiller->block;
        for (uint32_t j = 0; j < exit->count; j++)
            info_of(spiller, exit->items[j])->votes++;
    }
    return voters;
}

/* How many of the `idle` Values, which live through a loop that does not use them, can stay resident in it.
 */
static uint32_t room_for_idle(const Spiller *spiller, const Loop *loop, uint32_t idle)
{
    uint32_t peak = 0;

    for (uint32_t block = loop->first_block; block <= loop->last_block; block++)
        peak = MAX(peak, spiller->function->liveness->blocks[block].peak.registers[spiller->bank]);
    return spiller->limit + idle > peak ? spiller->limit + idle - peak : 0;
}

/* Keeps what all predecessors have resident. Before a loop, also fetches what the loop uses. */
static void choose_residents(Spiller *spiller, const MirBlock *block, uint32_t phi_count)
{
    MirFunction *function = spiller->function;
    const ValueList *live = liveness_in(function, spiller->block, spiller->bank);
    uint32_t voters = count_votes(spiller, live), idle = 0;
    const Loop *loop = spiller->uses.layout.loops[spiller->block];
    bool is_header = loop && loop->first_block == spiller->block &&
                     voters < block->predecessors[bank_graph(spiller->bank)].count;
    VECTOR_RESERVE(function->scratch, &spiller->candidates, live->count + phi_count);

    Resident *candidates = spiller->candidates.items;
    uint32_t count = 0;

    for (uint32_t i = 0; i < phi_count; i++)
        if (block->instructions.items[i]->operands[0].bank == spiller->bank) {
            Value value = block->instructions.items[i]->operands[0].value;

            info_of(spiller, value)->home = spiller->block;
            candidates[count++] =
                (Resident){value, MIN(resident_from_now(spiller, value).next_use, UINT32_MAX)};
        }
    for (uint32_t i = 0; i < live->count; i++) {
        if (!is_header && info_of(spiller, live->items[i])->votes < voters)
            continue;

        Resident candidate = resident_from_now(spiller, live->items[i]);
        bool is_idle = is_header && next_use_leaves_loop(candidate.next_use);

        idle += is_idle;
        if (!is_idle || info_of(spiller, candidate.value)->votes == voters)
            candidates[count++] = candidate;
    }
    if (count > spiller->limit || idle)
        qsort(candidates, count, sizeof *candidates, compare_next_uses);

    uint32_t idle_room = idle ? room_for_idle(spiller, loop, idle) : UINT32_MAX;

    for (uint32_t i = 0; i < MIN(count, spiller->limit); i++)
        if (!next_use_leaves_loop(candidates[i].next_use) || (idle_room && idle_room--))
            admit(spiller, candidates[i].value);
}

static void spill_block(Spiller *spiller, uint32_t index)
{
    MirBlock *block = &spiller->function->blocks.items[index];
    uint32_t phi_count = mir_phi_count(block);

    spiller->block = index;
    spiller->position = spiller->uses.layout.starts[index] + phi_count - 1;
    spiller->output = (MirInstructions){0};
    choose_residents(spiller, block, phi_count);
    spiller->entries[index] = list_residents(spiller);
    for (uint32_t i = 0; i < phi_count; i++) {
        MirOperand *result = mir_results(block->instructions.items[i]);

        if (result->bank == spiller->bank && !info_of(spiller, result->value)->seat)
            info_of(spiller, result->value)->is_phi_in_memory = info_of(spiller, result->value)->is_stored =
                true;
        output(spiller, block->instructions.items[i]);
    }
    for (uint32_t i = phi_count; i < block->instructions.count; i++) {
        spiller->position++;
        note_constants(spiller, block->instructions.items[i]);
        spill_instruction(spiller, block->instructions.items[i]);
    }
    block->instructions = spiller->output;
    spiller->exits[index] = list_residents(spiller);
    dismiss_all(spiller);
}

/* Edges into joins. */

static bool is_phi_in_memory_of(const Spiller *spiller, const MirOperand *operand, uint32_t join)
{
    return mir_is_in_bank(operand, spiller->bank) && info_of(spiller, operand->value)->is_phi_in_memory &&
           info_of(spiller, operand->value)->home == join;
}

static void copy_on_edge(Spiller *spiller, MirOperand result, MirOperand source)
{
    result.dying = source.dying = 0;
    spill_instruction(spiller, mir_new_copy(spiller->function, result, source, spiller->location));
}

/* Phis read all their sources before any is written, so a slot that is about to change is read first. */
static void store_phis_in_memory(Spiller *spiller, uint32_t join, uint32_t edge)
{
    MirFunction *function = spiller->function;
    MirInstruction **phis = function->blocks.items[join].instructions.items;
    uint32_t phi_count = mir_phi_count(&function->blocks.items[join]);

    for (uint32_t i = 0; i < phi_count; i++) {
        MirOperand *source = &mir_sources(phis[i])[edge];

        if (phis[i]->operands[0].bank == spiller->bank && is_phi_in_memory_of(spiller, source, join) &&
            source->value != phis[i]->operands[0].value) {
            MirOperand old = mir_new_value(function, spiller->bank, 1);

            VECTOR_PUSH(function->scratch, &spiller->values, (SpillInfo){0});
            copy_on_edge(spiller, old, *source);
            *source = old;
        }
    }
    for (uint32_t i = 0; i < phi_count; i++) {
        MirOperand *result = mir_results(phis[i]), *source = &mir_sources(phis[i])[edge];

        if (!is_phi_in_memory_of(spiller, result, join) ||
            (source->kind == MIR_VALUE && source->value == result->value))
            continue;
        dismiss(spiller, result->value);
        copy_on_edge(spiller, *result, *source);
        output(spiller, new_slot_access(spiller, MIR_SPILL, result->value));
        dismiss(spiller, result->value);
        info_of(spiller, result->value)->home = join;
    }
}

/* What must be resident at the end of an edge, for the residents of its join. */
static ValueList list_needs(Spiller *spiller, uint32_t join, uint32_t edge)
{
    const MirBlock *block = &spiller->function->blocks.items[join];
    const ValueList *entry = &spiller->entries[join];
    ValueList needs = {0};

    for (uint32_t i = 0; i < entry->count; i++)
        if (info_of(spiller, entry->items[i])->home != join)
            VECTOR_PUSH(spiller->function->scratch, &needs, entry->items[i]);
    for (uint32_t i = 0, count = mir_phi_count(block); i < count; i++) {
        const MirInstruction *phi = block->instructions.items[i];

        if (phi->operands[0].bank == spiller->bank &&
            !info_of(spiller, phi->operands[0].value)->is_phi_in_memory &&
            mir_sources(phi)[edge].kind == MIR_VALUE)
            VECTOR_PUSH(spiller->function->scratch, &needs, mir_sources(phi)[edge].value);
    }
    return needs;
}

static void connect_edge(Spiller *spiller, uint32_t join, uint32_t edge)
{
    MirFunction *function = spiller->function;
    uint32_t from = function->blocks.items[join].predecessors[bank_graph(spiller->bank)].items[edge];

    spiller->block = from;
    spiller->position = spiller->uses.layout.starts[from + 1] - 2;
    spiller->location = VECTOR_LAST(&function->blocks.items[from].instructions)->location;
    spiller->output = (MirInstructions){0};
    for (uint32_t i = 0; i < spiller->exits[from].count; i++)
        admit(spiller, spiller->exits[from].items[i]);
    store_phis_in_memory(spiller, join, edge);

    ValueList needs = list_needs(spiller, join, edge);

    spiller->step++;
    for (uint32_t i = 0; i < needs.count; i++)
        info_of(spiller, needs.items[i])->needed_in = spiller->step;
    for (uint32_t i = 0; i < needs.count; i++)
        bring_back(spiller, needs.items[i]);
    for (uint32_t i = 0; i < spiller->output.count; i++)
        mir_insert_before_branch(function, from, spiller->output.items[i]);
    dismiss_all(spiller);
}

/* Stores. */

static void store_results(Spiller *spiller, const MirInstruction *instruction)
{
    spiller->location = instruction->location;
    FOR_EACH_RESULT (result, instruction)
        FOR_EACH_VALUE (value, result) {
            SpillInfo *info = info_of(spiller, value);

            if (info->is_reloaded && !info->is_stored) {
                output(spiller, new_slot_access(spiller, MIR_SPILL, value));
                info->is_stored = true;
            }
        }
}

/* Now that the reloads are known, adds the stores that are missing and drops those that are idle. */
static void settle_stores(Spiller *spiller, MirBlock *block)
{
    uint32_t phi_count = mir_phi_count(block);

    spiller->output = (MirInstructions){0};
    for (uint32_t i = 0; i < phi_count; i++)
        if (!info_of(spiller, block->instructions.items[i]->operands[0].value)->is_phi_in_memory)
            output(spiller, block->instructions.items[i]);
    for (uint32_t i = 0; i < phi_count; i++)
        store_results(spiller, block->instructions.items[i]);
    for (uint32_t i = phi_count; i < block->instructions.count; i++) {
        MirInstruction *instruction = block->instructions.items[i];

        if (instruction->kind != MIR_SPILL || instruction->operands[0].bank != spiller->bank ||
            info_of(spiller, instruction->operands[0].value)->is_reloaded)
            output(spiller, instruction);
        store_results(spiller, instruction);
    }
    block->instructions = spiller->output;
}

static void spill_bank(MirFunction *function, Bank bank)
{
    ArenaMark mark = arena_mark(function->scratch);
    uint32_t block_count = function->blocks.count;
    Spiller spiller = {function, bank, budget_limit(function, bank), .uses = next_uses_find(function, bank)};

    spiller.values.items = ARENA_ARRAY(function->scratch, SpillInfo, function->values.count);
    spiller.values.count = spiller.values.capacity = function->values.count;
    spiller.entries = ARENA_ARRAY(function->scratch, ValueList, block_count);
    spiller.exits = ARENA_ARRAY(function->scratch, ValueList, block_count);
    for (uint32_t block = 0; block < block_count; block++)
        spill_block(&spiller, block);
    for (uint32_t block = 0; block < block_count; block++) {
        uint32_t edges = function->blocks.items[block].predecessors[bank_graph(bank)].count;

        for (uint32_t edge = 0; edges > 1 && edge < edges; edge++)
            connect_edge(&spiller, block, edge);
    }
    for (uint32_t block = 0; block < block_count; block++)
        settle_stores(&spiller, &function->blocks.items[block]);
    spill_slots_assign(function, bank);
    arena_rewind(function->scratch, mark);
    liveness_compute(function);
}

void codegen_spill(MirFunction *function)
{
    if (function->remarks)
        peak_describe(function);
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        if (liveness_peak(function).registers[bank] > budget_limit(function, bank))
            spill_bank(function, bank);
    if (!budget_limit(function, BANK_VECTOR))
        budget_exceeded(function, NO_LOCATION);
    function->stage = STAGE_SPILLED;
}
