/* Spilling: lowers the demand for registers to the limit, giving up the Value whose next use is furthest
 * away.
 *
 * The pass follows which Values are resident, and reloads one that is needed but is not. A reload defines the
 * same Value again, so no phis are needed, and liveness then finds it dead wherever it was not resident.
 * A Value is stored once, in the block that defines it. There every lane that will ever read it is active, so
 * its slot is good on all paths, however they diverge. A constant is built again instead.
 * A phi that is not resident becomes a store to its slot on each edge.
 *
 * Scalar Values are spilled first, since their slots are lanes of VGPRs.  Needs and keeps: liveness. */
#include "target-amdgpu/regalloc/regalloc.h"

#include "support/bits.h"
#include "target-amdgpu/mir/budget.h"
#include "target-amdgpu/regalloc/spill/peak.h"
#include "target-amdgpu/regalloc/spill/slots.h"
#include "target-amdgpu/regalloc/spill/spiller.h"

#include <stdlib.h>

/* Entering a block. */

static int compare_next_uses(const void *left, const void *right)
{
    const Resident *a = left, *b = right;

    if (a->next_use != b->next_use)
        return a->next_use < b->next_use ? -1 : 1;
    return a->value < b->value ? -1 : a->value > b->value;
}

/* Counts for each live Value the earlier predecessors that have it resident, and returns how many there
 * are. */
static uint32_t count_votes(Spiller *spiller, const ValueList *live)
{
    const BlockList *predecessors =
        &spiller->function->blocks.items[spiller->block].predecessors[bank_graph(spiller->bank)];
    uint32_t voters = 0;

    for (uint32_t i = 0; i < live->count; i++)
        spiller_info(spiller, live->items[i])->votes = 0;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        const ValueList *exit = &spiller->exits[predecessors->items[i]];

        voters += predecessors->items[i] < spiller->block;
        for (uint32_t j = 0; j < exit->count; j++)
            spiller_info(spiller, exit->items[j])->votes++;
    }
    return voters;
}

/* How many of the `idle` Values, which live through a loop that does not use them, can stay resident in
 * it. */
static uint32_t room_for_idle(const Spiller *spiller, const Loop *loop, uint32_t idle)
{
    uint32_t peak = 0;

    for (uint32_t block = loop->first_block; block <= loop->last_block; block++)
        peak = MAX(peak, spiller->function->liveness->blocks[block].peak.registers[spiller->bank]);
    return spiller->limit + idle > peak ? spiller->limit + idle - peak : 0;
}

/* A block starts with the Values that all its predecessors have resident. A loop's header also takes those
 * that the loop uses, so that they are reloaded before the loop. */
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

            spiller_info(spiller, value)->home = spiller->block;
            candidates[count++] =
                (Resident){value, MIN(spiller_resident(spiller, value).next_use, UINT32_MAX)};
        }
    for (uint32_t i = 0; i < live->count; i++) {
        if (!is_header && spiller_info(spiller, live->items[i])->votes < voters)
            continue;

        Resident candidate = spiller_resident(spiller, live->items[i]);
        bool is_idle = is_header && next_use_leaves_loop(candidate.next_use);

        idle += is_idle;
        if (!is_idle || spiller_info(spiller, candidate.value)->votes == voters)
            candidates[count++] = candidate;
    }
    if (count > spiller->limit || idle)
        qsort(candidates, count, sizeof *candidates, compare_next_uses);

    uint32_t idle_room = idle ? room_for_idle(spiller, loop, idle) : UINT32_MAX;

    for (uint32_t i = 0; i < MIN(count, spiller->limit); i++) {
        bool is_idle = next_use_leaves_loop(candidates[i].next_use);

        if (is_idle && !idle_room)
            continue;
        idle_room -= is_idle;
        spiller_admit(spiller, candidates[i].value);
    }
}

/* Going through a block. */

static ValueList list_residents(const Spiller *spiller)
{
    ValueList list = {0};

    VECTOR_RESERVE(spiller->function->scratch, &list, spiller->residents.count);
    for (uint32_t i = 0; i < spiller->residents.count; i++)
        list.items[list.count++] = spiller->residents.items[i].value;
    return list;
}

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
                spiller_info(spiller, value)->is_constant = true;
                spiller_info(spiller, value)->constant = (uint32_t)mir_component(*source, i).constant;
            }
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

        if (result->bank == spiller->bank) {
            SpillInfo *info = spiller_info(spiller, result->value);

            info->is_stored = info->is_phi_in_memory = !info->seat;
        }
        spiller_output(spiller, block->instructions.items[i]);
    }
    for (uint32_t i = phi_count; i < block->instructions.count; i++) {
        spiller->position++;
        note_constants(spiller, block->instructions.items[i]);
        spill_instruction(spiller, block->instructions.items[i]);
    }
    block->instructions = spiller->output;
    spiller->exits[index] = list_residents(spiller);
    spiller_dismiss_all(spiller);
}

/* Stores. */

static void store_results(Spiller *spiller, const MirInstruction *instruction)
{
    spiller->location = instruction->location;
    FOR_EACH_RESULT (result, instruction)
        FOR_EACH_VALUE (value, result) {
            SpillInfo *info = spiller_info(spiller, value);

            if (info->is_reloaded && !info->is_stored) {
                spiller_access_slot(spiller, MIR_SPILL, value);
                info->is_stored = true;
            }
        }
}

/* Now that the reloads are known, adds the stores that they need and drops those that nothing reloads. */
static void settle_stores(Spiller *spiller, MirBlock *block)
{
    uint32_t phi_count = mir_phi_count(block);

    spiller->output = (MirInstructions){0};
    for (uint32_t i = 0; i < phi_count; i++)
        if (!spiller_info(spiller, block->instructions.items[i]->operands[0].value)->is_phi_in_memory)
            spiller_output(spiller, block->instructions.items[i]);
    for (uint32_t i = 0; i < phi_count; i++)
        store_results(spiller, block->instructions.items[i]);
    for (uint32_t i = phi_count; i < block->instructions.count; i++) {
        MirInstruction *instruction = block->instructions.items[i];

        if (instruction->kind != MIR_SPILL || instruction->operands[0].bank != spiller->bank ||
            spiller_info(spiller, instruction->operands[0].value)->is_reloaded)
            spiller_output(spiller, instruction);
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
            spill_edge(&spiller, block, edge);
    }
    for (uint32_t block = 0; block < block_count; block++)
        settle_stores(&spiller, &function->blocks.items[block]);
    spill_slots_assign(function, bank);
    arena_rewind(function->scratch, mark);
    liveness_compute(function);
}

void regalloc_spill(MirFunction *function)
{
    if (function->remarks)
        peak_describe(function);
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        if (function->liveness->has_parked[bank] ||
            liveness_peak(function).registers[bank] > budget_limit(function, bank))
            spill_bank(function, bank);
    if (!budget_limit(function, BANK_VECTOR))
        budget_exceeded(function, NO_LOCATION);
    function->stage = STAGE_SPILLED;
}
