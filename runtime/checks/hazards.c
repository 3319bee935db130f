/* Shows each instruction to the rules that it could break, and has those that it can break by itself. */
#include "runtime/checks/hazard_rules.h"

#include "target-amdgpu/isa/constants.h"

enum { WAVE64_ONLY = HAZARD_PARTIAL_FORWARDING | HAZARD_MASK_WRITE };

void hazard_report_lane(Wave *wave, int lane, const Step *earlier, const char *note, const char *message)
{
    Conflict conflict = {.kind = REPORT_HAZARD, .lane = lane};

    if (earlier) {
        conflict.note = note;
        conflict.other = wave_event(wave, earlier->place, WHOLE_WAVE);
    }
    if (findings_is_new(wave, &conflict))
        findings_report(wave, &conflict, "%s", message);
}

void hazards_start(Wave *wave)
{
    Hazards *hazards = &wave->hazards;

    hazards->rules =
        wave->launch->target->hazards & (wave->size == MAX_LANES ? UINT32_MAX : ~(uint32_t)WAVE64_ONLY);
    hazards->previous = hazards->release = NULL;
    hazards->valu_count = hazards->drained_count = hazards->last_transcendental = hazards->clause_left = 0;
    hazards->is_alert = hazard_applies(wave, WAVE64_ONLY);
    hazards->wrote_exec = hazards->has_accessed_memory = false;
    hazards->unsettled.by_salu = hazards->unsettled.by_valu = 0;
    hazards->sensitive = hazard_applies(wave, HAZARD_SCRATCH_BASE) ? (ScalarSet)3 << SCRATCH_BASE_SGPR : 0;
}

void hazards_check_closely(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;

    if (hazards->release &&
        (step->unit == UNIT_VECTOR_ALU || step->unit == UNIT_VECTOR_MEMORY || step->unit == UNIT_LDS))
        hazard_report(wave, hazards->release, "this released them",
                      "VGPR release: the wave has no VGPRs any more");
    if (step->unit == UNIT_VECTOR_MEMORY)
        hazard_check_memory(wave, step);
    if (hazards->clause_left)
        hazard_check_clause_member(wave, step);
    if (step->reads_scratch_base)
        hazard_check_scratch_base(wave);
    if (step->unit == UNIT_VECTOR_ALU) {
        hazard_check_vector(wave, step);
    } else if (step->unit == UNIT_VECTOR_MEMORY || step->unit == UNIT_LDS) {
        hazards->drained_count = hazards->valu_count;
    } else {
        hazards->wrote_exec |= step->scalar_writes >> REGISTER_EXEC != 0;
        hazard_check_control(wave, step);
    }
    if (step->unit == UNIT_VECTOR_MEMORY || step->unit == UNIT_SCALAR_MEMORY)
        hazards->unsettled.by_salu = hazards->unsettled.by_valu = 0;
    else if (step->scalar_reads | step->scalar_writes || step->reads_literal)
        hazards_track_scalars(wave, step);
    hazards->is_alert = hazards->clause_left || hazards->release || hazard_applies(wave, WAVE64_ONLY) ||
                        hazard_follows_transcendental(wave);
}

/* One instruction by itself */

/* Of a 64-bit addend only the low half counts: LLVM leaves the high half undefined, and anywhere, when it
 * wants only the low half of the result. */
static bool overlaps_any(const Operand *result, const Operand *sources)
{
    Operand third = sources[2];

    third.count = 1;
    return operands_overlap(result, &sources[0]) || operands_overlap(result, &sources[1]) ||
           operands_overlap(result, &third);
}

/* The first 32 lanes write the low word of a mask before the rest read their sources. */
static bool overwrites_own_source(const Instruction *instruction)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);

    for (unsigned i = 0; i < MAX_DESTINATIONS; i++) {
        Operand low_word = instruction->dst[i];

        low_word.count = 1;
        for (unsigned j = 0; info->dst[i] == SLOT_MASK && j < MAX_SLOTS; j++)
            if (info->src[j] != SLOT_NONE && info->src[j] != SLOT_MASK &&
                operands_overlap(&low_word, &instruction->src[j]))
                return true;
    }
    return false;
}

/* The CDNA5 guide puts an inline float in the upper half of such an operand. LLVM 22 takes it from the lower.
 */
static bool misses_bfloat_constant(const Instruction *instruction)
{
    for (unsigned i = 0; i < SRC_DUAL; i++) {
        const Operand *source = &instruction->src[i];
        Slot slot = instruction_source_slot(instruction, i);

        if ((slot == SLOT_BF16 || slot == SLOT_PK_BF16) && source->kind == OPERAND_CONSTANT) {
            unsigned code = constant_encode(slot, source, false).code;

            if (code >= CODE_FIRST_FLOAT && code <= CODE_LAST_FLOAT &&
                (source->modifiers & (MODIFIER_HIGH | MODIFIER_UPPER_FROM_LOW)) != MODIFIER_HIGH)
                return true;
        }
    }
    return false;
}

static unsigned classify(const Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction.opcode;
    bool involves_scalars = hazard_applies(wave, HAZARD_VALU_READ_SGPR | HAZARD_SCRATCH_BASE) &&
                            (step->scalar_reads | step->scalar_writes) & ORDINARY_SCALARS;
    unsigned scalars = involves_scalars ? HAZARD_CLASS_SCALARS : 0;

    if (step->is_permlane || step->reads_scratch_base || step_is_transcendental(step))
        return HAZARD_CLASS_RISKY;
    switch (step->unit) {
    case UNIT_VECTOR_ALU: return HAZARD_CLASS_VALU | scalars;
    case UNIT_SCALAR_ALU:
        return opcode_info(opcode)->immediate == IMMEDIATE_HWREG ? HAZARD_CLASS_RISKY : scalars;
    case UNIT_BRANCH: return scalars;
    case UNIT_LDS: return hazard_applies(wave, HAZARD_TRANS_USE) ? HAZARD_CLASS_RISKY : 0;
    case UNIT_BOOKKEEPING:
        return opcode == S_DELAY_ALU || (step->execute == waits_execute && opcode != S_WAIT_IDLE)
                   ? 0
                   : HAZARD_CLASS_RISKY;
    default: return HAZARD_CLASS_RISKY;
    }
}

void hazards_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = &step->instruction;
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    bool is_wide_mad = instruction->opcode == V_MAD_CO_U64_U32 || instruction->opcode == V_MAD_CO_I64_I32;

    step->is_permlane = string_starts_with(string_from(opcode_name(instruction->opcode)), "V_PERMLANE");
    step->reads_scratch_base =
        step_reads(step, REGISTER_FLAT_SCRATCH_BASE) || step_reads(step, REGISTER_FLAT_SCRATCH_BASE_HI);
    for (unsigned i = 0; i < MAX_SLOTS && step->unit == UNIT_VECTOR_ALU; i++)
        step->reads_literal |= instruction->src[i].kind == OPERAND_CONSTANT && info->src[i] != SLOT_NONE &&
                               !constant_is_inline(info->src[i], instruction->src[i].value);
    step->hazard_class = (uint8_t)classify(wave, step);
    if (wave->size == MAX_LANES && overwrites_own_source(instruction))
        hazard_report(wave, NULL, NULL,
                      "wave64 mask: the first pass overwrites a source of the second; allocate them apart");
    if (step_is_transcendental(step) && step->scalar_writes & VCC_SET)
        hazard_report(wave, NULL, NULL, "scalar transcendental: its destination must not be VCC");
    if (misses_bfloat_constant(instruction))
        hazard_report(wave, NULL, NULL,
                      "bfloat16 constant: an inline float is in the upper half; choose that with op_sel");
    if (is_wide_mad && hazard_applies(wave, HAZARD_MAD_FORWARDING) &&
        overlaps_any(&instruction->dst[0], instruction->src))
        hazard_report(wave, NULL, NULL,
                      "MAD forwarding: the destination overlaps a source; allocate them apart");
    if (instruction->dual && hazard_applies(wave, HAZARD_VALU_READ_SGPR) &&
        overlaps_any(&instruction->dst[0], &instruction->src[SRC_DUAL]))
        hazard_report(wave, NULL, NULL,
                      "VOPD: the first half writes a source of the second; do not pair them");
}
