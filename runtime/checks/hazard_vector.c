/* The hazards between vector instructions: a result that is read too soon after it was computed. */
#include "runtime/checks/hazard_rules.h"

#include "target-amdgpu/isa/hazards.h"

enum { TRANS_USE_REACH = 5, FORWARDING_REACH = 4, FORWARDING_GAP = 2 };

/* Whether `reader` reads a register from `lowest` up that `writer` writes. */
static bool feeds(const Step *writer, const Step *reader, unsigned lowest)
{
    for (unsigned i = 0; i < reader->read_count; i++)
        if (reader->registers[i] >= lowest && step_writes(writer, reader->registers[i]))
            return true;
    return false;
}

static void check_transcendental_use(Wave *wave, const Step *step)
{
    const Hazards *hazards = hazards_of(wave);
    uint32_t later = 0;

    for (uint32_t age = 0; age < hazards->undrained && age <= TRANS_USE_REACH && later <= 1; age++) {
        const Step *earlier = hazards->valu[age];

        if (step_is_transcendental(earlier) && feeds(earlier, step, REGISTER_V0))
            hazard_report(wave, earlier, "this is the transcendental",
                          "VALUTransUse: a transcendental's result is read too soon; wait for va_vdst 0");
        later += step_is_transcendental(earlier);
    }
}

static void check_coexecution(Wave *wave, const Step *step)
{
    const Step *earlier = hazards_of(wave)->valu[0];

    if (step_is_transcendental(earlier) && !step_is_transcendental(step) &&
        (feeds(earlier, step, 0) || feeds(step, earlier, 0)))
        hazard_report(wave, earlier, "this is the transcendental",
                      "TRANS co-execution: the next vector instruction reads a transcendental's result or "
                      "overwrites its source; put a v_nop between");
}

/* The age of the latest undrained write to a VGPR, or VALU_HISTORY. */
static uint32_t age_of_write(const Hazards *hazards, unsigned number)
{
    for (uint32_t age = 0; age < hazards->undrained; age++)
        if (number >= REGISTER_V0 && step_writes(hazards->valu[age], number))
            return age;
    return VALU_HISTORY;
}

static void check_partial_forwarding(Wave *wave, const Step *step)
{
    const Hazards *hazards = hazards_of(wave);
    uint32_t writes = 0, exec_changes = hazards->exec_changes;

    for (unsigned i = 0; exec_changes && i < step->read_count; i++)
        writes |= 1U << age_of_write(hazards, step->registers[i]);
    for (uint32_t after = 0; exec_changes && after <= FORWARDING_REACH; after++)
        for (uint32_t before = after + 1; before <= after + 1 + FORWARDING_GAP; before++)
            if (has_lane(writes, after) && has_lane(writes, before) &&
                exec_changes >> after & low_mask(before - after))
                hazard_report(
                    wave, hazards->valu[before], "this wrote one of them before EXEC changed",
                    "VALUPartialForwarding: two sources were written on either side of a change of EXEC; "
                    "wait for va_vdst 0");
}

/* Whether a product reads the operand as A, B or the index of a sparse A. Only C is interlocked. */
static bool reads_as_factor(const Instruction *product, const Operand *operand)
{
    return operands_overlap(&product->src[MATRIX_A], operand) ||
           operands_overlap(&product->src[MATRIX_B], operand) ||
           (opcode_info(product->opcode)->matrix.keys && operands_overlap(&product->src[MATRIX_C], operand));
}

static bool disturbs_product(const Step *step, const Step *product)
{
    for (unsigned i = step->read_count; i < step->register_count; i++) {
        Operand written = operand_register(step->registers[i], 1);

        if (operands_overlap(&product->instruction.dst[0], &written) ||
            reads_as_factor(&product->instruction, &written))
            return true;
    }
    return feeds(product, step, REGISTER_V0);
}

static void check_products(Wave *wave, const Step *step)
{
    bool is_product = opcode_is_matrix(step->instruction.opcode);

    for (uint32_t age = 0; age < MAX_MATRIX_GAP && hazards_of(wave)->valu[age]; age++) {
        const Step *earlier = hazards_of(wave)->valu[age];

        if (!opcode_is_matrix(earlier->instruction.opcode))
            continue;

        MatrixGaps gaps = hazard_matrix_gaps(wave->grid->target, earlier->instruction.opcode);

        if (is_product && age < gaps.product &&
            reads_as_factor(&step->instruction, &earlier->instruction.dst[0]))
            hazard_report(wave, earlier, "this is the earlier product",
                          "WMMA: a product's result is a factor of another too soon; put v_nop between");
        else if (!is_product && age < gaps.other && disturbs_product(step, earlier))
            hazard_report(wave, earlier, "this is the product",
                          "WMMA co-execution: a vector instruction reads a running product's result or "
                          "overwrites its operands; put v_nop between");
    }
}

/* Whether a transcendental is recent enough for a hazard. */
static bool follows_transcendental(const Hazards *hazards)
{
    for (uint32_t age = 0; age <= TRANS_USE_REACH && hazards->valu[age]; age++)
        if (step_is_transcendental(hazards->valu[age]))
            return true;
    return false;
}

void hazard_forget_vector_history(Hazards *hazards)
{
    uint32_t kept = hazards->rules & HAZARD_SETREG_MODE ? 2 : 1;

    if (hazards->rules & HAZARD_TRANS_USE && follows_transcendental(hazards))
        kept = TRANS_USE_REACH + 1;
    if (hazards->rules & HAZARD_PARTIAL_FORWARDING)
        kept = MAX(kept, MIN(hazards->undrained, FORWARDING_REACH + FORWARDING_GAP + 2));
    if (hazards->matrix_shadow)
        kept = VALU_HISTORY;
    for (uint32_t age = kept; age < VALU_HISTORY; age++)
        hazards->valu[age] = NULL;
    hazards->exec_changes &= (uint32_t)low_mask(kept);
    hazards->undrained = MIN(hazards->undrained, kept);
}

static void remember(Hazards *hazards, const Step *step)
{
    for (uint32_t age = VALU_HISTORY - 1; age > 0; age--)
        hazards->valu[age] = hazards->valu[age - 1];
    hazards->valu[0] = step;
    hazards->exec_changes = hazards->exec_changes << 1 | hazards->wrote_exec;
    hazards->undrained = MIN(hazards->undrained + 1, VALU_HISTORY);
    hazards->wrote_exec = false;
}

void hazard_check_vector(Wave *wave, const Step *step)
{
    Hazards *hazards = hazards_of(wave);
    const Step *latest = hazards->valu[0];

    if (latest && opcode_is(latest->instruction.opcode, ISA_WRITES_EXEC) &&
        string_starts_with(string_from(opcode_name(step->instruction.opcode)), "V_PERMLANE"))
        hazard_report(wave, latest, "this is the v_cmpx",
                      "VcmpxPermlane: v_permlane follows v_cmpx; put a v_mov between");
    if (follows_transcendental(hazards)) {
        if (hazard_applies(wave, HAZARD_TRANS_USE))
            check_transcendental_use(wave, step);
        if (hazard_applies(wave, HAZARD_TRANS_COEXECUTION))
            check_coexecution(wave, step);
    }
    if (hazard_applies(wave, HAZARD_PARTIAL_FORWARDING))
        check_partial_forwarding(wave, step);
    if (hazards->matrix_shadow) {
        check_products(wave, step);
        hazards->matrix_shadow--;
    }
    if (opcode_is_matrix(step->instruction.opcode))
        hazards->matrix_shadow = MAX(
            hazards->matrix_shadow, hazard_matrix_gaps(wave->grid->target, step->instruction.opcode).product);
    remember(hazards, step);
}
