/* Two unrolled loops over one row share their indices and addresses: `x + 512`, `x + 1024` and so on. Each of
 * those offsets then holds a register from one loop to the next. If that costs waves or spills, every block
 * makes its own offsets again from x, which takes one instruction for each.
 *
 * Needs and keeps: liveness.  Cost: linear. */
#include "target-amdgpu/schedule/recompute.h"

#include "support/bits.h"
#include "target-amdgpu/mir/budget.h"
#include "target-amdgpu/mir/liveness.h"
#include "target-amdgpu/mir/loops.h"

typedef struct OffsetValue {
    const MirInstruction *sum; /* NULL for any other Value */
    Value base;
    uint32_t home;       /* the block of the sum */
    Value copy;          /* the latest one */
    uint32_t copy_block; /* and its block */
    bool is_still_used;
} OffsetValue;

typedef struct Recomputer {
    MirFunction *function;
    OffsetValue *offsets; /* by Value, but not for the copies */
    uint32_t value_count;
    BlockLayout layout;
    uint32_t *marks, mark; /* by Value, for counting each once in a set */
} Recomputer;

/* NO_VALUE unless the instruction adds a constant to a vector Value. */
static Value base_of(const MirInstruction *instruction)
{
    const MirOperand *sources = mir_sources(instruction);

    if (instruction->opcode != V_ADD_NC_U32 || instruction->dpp.kind || instruction->source_count != 2 ||
        !mir_is_in_bank(mir_results(instruction), BANK_VECTOR))
        return NO_VALUE;
    for (unsigned side = 0; side < 2; side++)
        if (mir_is_in_bank(&sources[side], BANK_VECTOR) && sources[!side].kind == MIR_CONSTANT)
            return sources[side].value;
    return NO_VALUE;
}

/* The base of an offset is never an offset itself, so a copy needs no other copy. */
static void find_offsets(Recomputer *recomputer)
{
    const MirFunction *function = recomputer->function;

    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const MirInstructions *list = &function->blocks.items[block].instructions;

        for (uint32_t i = 0; i < list->count; i++) {
            Value base = base_of(list->items[i]);

            if (base && !recomputer->offsets[base].sum)
                recomputer->offsets[mir_results(list->items[i])->value] =
                    (OffsetValue){list->items[i], base, block, .copy_block = block};
        }
    }
}

/* How many registers fewer a live set would take, with bases in place of its offsets. */
static uint32_t saving_in(Recomputer *recomputer, const ValueList *live)
{
    uint32_t saving = 0, mark = ++recomputer->mark;

    for (uint32_t i = 0; i < live->count; i++) {
        const OffsetValue *offset = &recomputer->offsets[live->items[i]];
        Value kept = offset->sum ? offset->base : live->items[i];

        saving += recomputer->marks[kept] == mark;
        recomputer->marks[kept] = mark;
    }
    return saving;
}

static uint32_t estimate_new_peak(Recomputer *recomputer)
{
    const MirFunction *function = recomputer->function;
    uint32_t peak = 0;

    for (uint32_t block = 0; block < function->blocks.count; block++) {
        uint32_t on_entry = saving_in(recomputer, liveness_in(function, block, BANK_VECTOR));
        uint32_t on_exit = saving_in(recomputer, liveness_out(function, block, BANK_VECTOR));

        peak =
            MAX(peak, function->liveness->blocks[block].peak.registers[BANK_VECTOR] - MAX(on_entry, on_exit));
    }
    return peak;
}

static MirInstruction *copy_sum(MirFunction *function, OffsetValue *offset, uint32_t block)
{
    MirInstruction *copy = arena_copy(function->arena, offset->sum, sizeof *copy + 3 * sizeof(MirOperand));

    *mir_results(copy) = mir_new_value(function, BANK_VECTOR, 1);
    offset->copy = mir_results(copy)->value;
    offset->copy_block = block;
    return copy;
}

/* The copies open the block, since only there is EXEC sure to hold its lanes. None goes into a loop. */
static void make_copies(Recomputer *recomputer, uint32_t block)
{
    MirFunction *function = recomputer->function;
    MirInstructions old = function->blocks.items[block].instructions, list = {0};
    uint32_t phi_count = mir_phi_count(&function->blocks.items[block]);
    const Loop *loop = recomputer->layout.loops[block];

    for (uint32_t i = 0; i < old.count; i++) {
        if (i < phi_count)
            VECTOR_PUSH(function->arena, &list, old.items[i]);
        FOR_EACH_SOURCE (source, old.items[i]) {
            if (!mir_is_in_bank(source, BANK_VECTOR) || !recomputer->offsets[source->value].sum)
                continue;

            OffsetValue *offset = &recomputer->offsets[source->value];

            if (i < phi_count || offset->home == block || (loop && loop->first_block > offset->home)) {
                offset->is_still_used = true;
                continue;
            }
            if (offset->copy_block != block)
                VECTOR_PUSH(function->arena, &list, copy_sum(function, offset, block));
            source->value = offset->copy;
        }
    }
    for (uint32_t i = phi_count; i < old.count; i++)
        VECTOR_PUSH(function->arena, &list, old.items[i]);
    function->blocks.items[block].instructions = list;
}

static void drop_unused_sums(const Recomputer *recomputer, MirInstructions *list)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < list->count; i++) {
        Value value = base_of(list->items[i]) ? mir_results(list->items[i])->value : NO_VALUE;

        if (value >= recomputer->value_count || !recomputer->offsets[value].sum ||
            recomputer->offsets[value].is_still_used)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

bool recompute_offsets(MirFunction *function)
{
    uint32_t peak = liveness_peak(function).registers[BANK_VECTOR];

    if (peak <= budget_for(function, BANK_VECTOR, 0))
        return false;

    Recomputer recomputer = {function, ARENA_ARRAY(function->scratch, OffsetValue, function->values.count),
                             function->values.count, layout_find(function),
                             .marks = ARENA_ARRAY(function->scratch, uint32_t, function->values.count)};

    find_offsets(&recomputer);

    uint32_t lower_peak = estimate_new_peak(&recomputer);

    if (lower_peak == peak || budget_for(function, BANK_VECTOR, lower_peak) >= peak)
        return false;
    for (uint32_t block = 0; block < function->blocks.count; block++)
        make_copies(&recomputer, block);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        drop_unused_sums(&recomputer, &function->blocks.items[block].instructions);
    liveness_compute(function);
    return true;
}
