/* What an instruction uses and waits for. The encodings of waits are those that llvm-mc gives. */
#include "target-amdgpu/isa/constants.h"
#include "target-amdgpu/isa/waits.h"

#include <criterion/criterion.h>

static bool has_range(const RegisterRange *ranges, unsigned count, unsigned first, unsigned size)
{
    for (unsigned i = 0; i < count; i++)
        if (ranges[i].first == first && ranges[i].count == size)
            return true;
    return false;
}

Test(instructions, unnamed_registers_are_listed)
{
    Instruction accumulate = {V_FMAC_F32, .dst[0] = operand_vgpr(1, 1),
                              .src = {operand_constant(0), operand_vgpr(2, 1)}};
    Instruction save = {S_AND_SAVEEXEC_B32, .dst[0] = operand_register(REGISTER_NULL, 1),
                        .src[0] = operand_register(4, 1)};
    RegisterUse use;

    instruction_registers(&accumulate, 64, &use);
    cr_assert(use.read_count == 3 && use.write_count == 1);
    cr_assert(has_range(use.reads, use.read_count, REGISTER_V0 + 1, 1));
    cr_assert(has_range(use.reads, use.read_count, REGISTER_EXEC, 2));

    instruction_registers(&save, 64, &use);
    cr_assert_eq(use.write_count, 2);
    cr_assert(has_range(use.writes, use.write_count, REGISTER_EXEC, 1));
    cr_assert(has_range(use.writes, use.write_count, REGISTER_SCC, 1));
}

static unsigned counters(const char *target, Opcode opcode, bool returns)
{
    Instruction instruction = {opcode, .dst[0].kind = returns ? OPERAND_REGISTER : OPERAND_NONE};

    return instruction_counters(target_named(target), &instruction);
}

Test(instructions, counters_depend_on_the_target)
{
    cr_assert_eq(counters("gfx1200", IMAGE_SAMPLE, false), 1 << COUNTER_SAMPLE);
    cr_assert_eq(counters("gfx1100", IMAGE_SAMPLE, false), 1 << COUNTER_LOAD);
    cr_assert_eq(counters("gfx1100", S_LOAD_B32, true), 1 << COUNTER_DS);
    cr_assert_eq(counters("gfx1250", S_LOAD_B32, true), 1 << COUNTER_KM | 1 << COUNTER_X);
    cr_assert_eq(counters("gfx1200", BUFFER_ATOMIC_ADD_U32, false), 1 << COUNTER_STORE);
    cr_assert_eq(counters("gfx1200", FLAT_ATOMIC_ADD_U32, true), 1 << COUNTER_LOAD | 1 << COUNTER_DS);
    cr_assert_eq(counters("gfx1200", GLOBAL_INV, false), 1 << COUNTER_LOAD);
    cr_assert_eq(counters("gfx1200", V_MOV_B32, true), 0);
}

Test(instructions, waits_are_joined)
{
    WaitCounts counts = wait_for_nothing(), decoded;
    Instruction waits[MAX_WAIT_INSTRUCTIONS];

    counts.count[COUNTER_LOAD] = 3;
    counts.count[COUNTER_DS] = 1;
    cr_assert_eq(wait_encode(target_named("gfx1200"), counts, waits), 1);
    cr_assert(waits[0].opcode == S_WAIT_LOADCNT_DSCNT && waits[0].immediate == 0x301);
    cr_assert_eq(wait_encode(target_named("gfx1100"), counts, waits), 1);
    cr_assert(waits[0].opcode == S_WAITCNT && waits[0].immediate == 0xc17);
    cr_assert(wait_decode(&waits[0], &decoded));
    cr_assert_arr_eq(decoded.count, counts.count, sizeof counts.count);
}

Test(instructions, a_constant_costs_what_its_slot_makes_of_it)
{
    cr_assert_eq(constant_kind(SLOT_B32, 0xfffffff0), CONSTANT_INLINE);
    cr_assert_eq(constant_kind(SLOT_B32, 65), CONSTANT_LITERAL);
    cr_assert_eq(constant_kind(SLOT_F16, 0x3c00), CONSTANT_INLINE);
    cr_assert_eq(constant_kind(SLOT_B16, 0x3c00), CONSTANT_LITERAL);
    cr_assert_eq(constant_kind(SLOT_PK_F16, 0x3c003c00), CONSTANT_LITERAL);
    cr_assert_eq(constant_kind(SLOT_TWIN_F16, 0x3c003c00), CONSTANT_INLINE);
    cr_assert_eq(constant_kind(SLOT_B64, 0x80000000), CONSTANT_LITERAL);
    cr_assert_eq(constant_kind(SLOT_I64, 0x80000000), CONSTANT_LITERAL64);
    cr_assert_eq(constant_kind(SLOT_F64, 0x4004000000000000), CONSTANT_LITERAL);
    cr_assert_eq(constant_kind(SLOT_F64, 0x4004000000000001), CONSTANT_LITERAL64);
}
