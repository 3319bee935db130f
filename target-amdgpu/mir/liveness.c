/* Liveness within a block: one backward scan finds where each Value dies, and the demand for registers. */
#include "target-amdgpu/mir/liveness.h"

#include "support/bits.h"
#include "target-amdgpu/mir/live_sets.h"

inline uint32_t liveness_extra_demand(const MirInstruction *instruction, Bank bank, uint32_t freed)
{
    uint32_t size = 0;

    FOR_EACH_RESULT (result, instruction)
        if (mir_is_in_bank(result, bank))
            size += result->size;
    if (!size)
        return 0;
    if (instruction->flags & MIR_TIED && mir_is_in_bank(&mir_sources(instruction)[instruction->tied], bank)) {
        const MirOperand *source = &mir_sources(instruction)[instruction->tied];

        return source->size - count_ones(source->dying);
    }
    /* The registers that die may be scattered, so a tuple cannot count on them. */
    if (instruction->kind == MIR_MACHINE && (size > 1 || mir_clobbers_early(instruction, bank)))
        return size;
    return size > freed ? size - freed : 0;
}

/* Takes `live` from after the instruction to before it. A Value that dies here gets the instruction's mark.
 */
static void scan_instruction(Liveness *liveness, uint32_t block_mark, MirInstruction *instruction,
                             RegisterPressure *live, RegisterPressure *peak)
{
    uint32_t *marks = liveness->marks, mark = ++liveness->mark;
    RegisterPressure freed = {0};
    unsigned defined_banks = 0;

    FOR_EACH_RESULT (result, instruction) {
        unsigned dying = 0;

        FOR_EACH_VALUE (value, result) {
            live->registers[result->bank] -= marks[value] >= block_mark;
            dying |= (unsigned)(marks[value] < block_mark) << (value - result->value);
            marks[value] = 0;
        }
        result->dying = (uint16_t)dying;
        defined_banks |= 1U << result->bank;
    }
    /* A Value that is named twice dies in both places, and is counted once. */
    FOR_EACH_SOURCE (source, instruction) {
        unsigned dying = 0;

        FOR_EACH_VALUE (value, source) {
            bool is_new = marks[value] < block_mark;

            marks[value] = is_new ? mark : marks[value];
            freed.registers[source->bank] += is_new;
            dying |= (unsigned)(marks[value] == mark) << (value - source->value);
        }
        source->dying = (uint16_t)dying;
    }
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        live->registers[bank] += freed.registers[bank];

        uint32_t demand = live->registers[bank];

        if (defined_banks >> bank & 1)
            demand += liveness_extra_demand(instruction, bank, freed.registers[bank]);
        instruction->demand[bank] = (uint16_t)MIN(demand, UINT16_MAX);
        peak->registers[bank] = MAX(peak->registers[bank], demand);
    }
}

void liveness_rescan(MirFunction *function, uint32_t block)
{
    Liveness *liveness = function->liveness;
    BlockLiveness *sets = &liveness->blocks[block];
    MirInstruction **instructions = function->blocks.items[block].instructions.items;
    uint32_t phi_count = mir_phi_count(&function->blocks.items[block]);
    uint32_t block_mark = ++liveness->mark;
    RegisterPressure live = {0};

    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++) {
        const ValueList *out = &sets->out[bank_graph(bank)];

        for (uint32_t i = 0; i < out->count; i++)
            liveness->marks[out->items[i]] = block_mark;
        live.registers[bank] = out->count;
    }
    sets->peak = live;
    for (uint32_t i = function->blocks.items[block].instructions.count; i-- > phi_count;)
        scan_instruction(liveness, block_mark, instructions[i], &live, &sets->peak);

    /* All phis are defined at once, the useless ones too. */
    for (uint32_t i = 0; i < phi_count; i++) {
        MirOperand *result = mir_results(instructions[i]);

        result->dying = liveness->marks[result->value] < block_mark;
        live.registers[result->bank] += result->dying;
    }
    for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
        sets->peak.registers[bank] = MAX(sets->peak.registers[bank], live.registers[bank]);
}

void liveness_compute(MirFunction *function)
{
    Liveness *liveness = function->liveness = ARENA_NEW(function->arena, Liveness);

    liveness->blocks = ARENA_ARRAY(function->arena, BlockLiveness, function->blocks.count);
    liveness->marks = ARENA_ARRAY(function->arena, uint32_t, function->values.count);
    live_sets_find(function);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        liveness_rescan(function, block);
}

RegisterPressure liveness_peak(const MirFunction *function)
{
    RegisterPressure peak = {0};

    for (uint32_t block = 0; block < function->blocks.count; block++)
        for (Bank bank = 0; bank < (Bank)ALLOCATED_BANKS; bank++)
            peak.registers[bank] =
                MAX(peak.registers[bank], function->liveness->blocks[block].peak.registers[bank]);
    return peak;
}
