/* The verifier and the allocation checker, on faults that are planted in right code. */
#include "tests/unit/codegen/fixture.h"

static Fixture fixture;
static MirInstruction *sum, *last_store;

static void finish(void)
{
    fixture_finish(&fixture);
}

TestSuite(checker, .fini = finish);

/* Two loads, whose sum and the second of which are stored in a loop. */
static void build_loop(void)
{
    fixture_start(&fixture, "gfx1250", 32);
    fixture.function.optimize = false;

    MirOperand first = fixture_load(&fixture, 1, 0), second = fixture_load(&fixture, 2, 4);
    uint32_t header = mir_new_block(&fixture.function), latch = mir_new_block(&fixture.function);

    fixture_branch(&fixture, S_BRANCH, 0, header);
    fixture.builder.block = header;
    fixture_store(&fixture, fixture_compute(&fixture, V_ADD_NC_U32, first, mir_slice(second, 0, 1)));
    sum = fixture.function.blocks.items[header].instructions.items[0];
    last_store = fixture_store(&fixture, second);
    fixture_branch(&fixture, S_CBRANCH_EXECNZ, header, latch);
    fixture_branch(&fixture, S_BRANCH, latch, header);
    fixture.builder.block = mir_new_block(&fixture.function);
    fixture_branch(&fixture, S_BRANCH, header, fixture.builder.block);
    fixture_end(&fixture);
}

static void expect_fault(const char *words)
{
    cr_assert_eq(fixture_try(&fixture, mir_verify), OUTCOME_BUG);
    cr_assert(strstr(fixture.escape.message, words), "%s", fixture.escape.message);
}

static MirInstruction *find(MirKind kind, unsigned skipped)
{
    const MirInstructions *list = &fixture.function.blocks.items[0].instructions;

    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i]->kind == kind && !skipped--)
            return list->items[i];
    cr_assert_fail("%s", fixture_text(&fixture));
    return NULL;
}

Test(checker, use_of_the_wrong_register)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);
    mir_sources(sum)[0].reg = mir_sources(sum)[1].reg;
    expect_fault("is not in register");
}

Test(checker, value_that_only_the_next_round_misses)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);

    MirInstruction *store = fixture.function.blocks.items[1].instructions.items[1];

    sum->operands[0].reg = mir_sources(store)[SRC_DATA].reg = mir_sources(sum)[0].reg;
    expect_fault("is not in register");
}

Test(checker, misaligned_tuple)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);
    fixture.function.reserved.first_vgpr += 8;
    mir_sources(last_store)[SRC_DATA].reg++;
    expect_fault("is misaligned");
}

Test(checker, reserved_register)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);
    sum->operands[0].reg = (uint16_t)fixture.function.reserved.first_vgpr;
    expect_fault("is outside its bank");
}

Test(checker, broken_tie)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);
    mir_tie(sum, 0);
    expect_fault("is not tied");
}

Test(checker, early_clobber_on_a_source)
{
    build_loop();
    fixture_run_until(&fixture, codegen_allocate);
    sum->flags |= MIR_EARLY_CLOBBER;
    sum->operands[0].reg = mir_sources(sum)[0].reg;
    expect_fault("overlaps the source");
}

Test(checker, two_values_in_one_slot)
{
    MirOperand loaded[12];

    fixture_start(&fixture, "gfx1200", 32);
    fixture.function.optimize = false;
    fixture.function.max_vgprs = 8;
    for (int i = 0; i < 12; i++)
        loaded[i] = fixture_load(&fixture, 1, 4 * i);
    for (int i = 0; i < 12; i++)
        fixture_store(&fixture, loaded[i]);
    fixture_end(&fixture);
    fixture_run_until(&fixture, codegen_allocate);
    find(MIR_SPILL, 1)->memory.offset = find(MIR_SPILL, 0)->memory.offset;
    expect_fault("is not in slot");
}

Test(checker, use_before_its_definition)
{
    build_loop();
    mir_sources(sum)[0] = sum->operands[0];
    expect_fault("is not defined on every path");
}

Test(checker, second_definition)
{
    build_loop();
    sum->operands[0] = fixture.thread;
    expect_fault("is defined twice");
}

Test(checker, critical_edge)
{
    build_loop();
    mir_add_edge(&fixture.function, GRAPH_LOGICAL, 0, 3);
    expect_fault("is critical");
}

Test(checker, instruction_without_an_encoding)
{
    build_loop();
    mir_sources(sum)[0] = mir_constant(1000, 1);
    mir_sources(sum)[1] = mir_constant(2000, 1);
    fixture_run_until(&fixture, codegen_allocate);
    fixture_try(&fixture, codegen_lower_copies);
    expect_fault("v_add_nc_u32");
}

Test(checker, mask_in_vcc_while_an_instruction_names_it)
{
    fixture_start(&fixture, "gfx1200", 32);

    MirOperand mask = mir_new_value(&fixture.function, BANK_SCALAR, 1),
               chosen = mir_new_value(&fixture.function, BANK_VECTOR, 1);
    MirInstruction *compare =
        mir_emit(&fixture.builder, V_CMP_EQ_U32, 1, MIR_OPERANDS(mask, fixture.thread, mir_constant(1, 1)));

    fixture.builder.block = mir_new_block(&fixture.function);
    fixture_branch(&fixture, S_BRANCH, 0, 1);
    mir_emit(&fixture.builder, S_MOV_B32, 1, MIR_OPERANDS(mir_register(REGISTER_VCC, 1), mir_constant(0, 1)));

    MirInstruction *select = mir_emit(&fixture.builder, V_CNDMASK_B32, 1,
                                      MIR_OPERANDS(chosen, mir_constant(0, 1), fixture.thread, mask));

    fixture_store(&fixture, chosen);
    fixture_end(&fixture);
    fixture_run_until(&fixture, codegen_allocate);
    compare->operands[0].reg = mir_sources(select)[2].reg = REGISTER_VCC;
    expect_fault("is not in register 106");
}
