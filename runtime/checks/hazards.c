/* The rules for hazards. A report starts with the hazard's name and ends with its cure. */
#include "runtime/emulator/wave.h"
#include "target-amdgpu/isa/constants.h"

enum { WAVE64_ONLY = HAZARD_PARTIAL_FORWARDING | HAZARD_MASK_WRITE };
enum { TRANS_USE_REACH = 5, FORWARDING_REACH = 4, FORWARDING_GAP = 2, CLAUSE_LENGTH_MASK = 63 };
enum { SCRATCH_BASE_SGPR = 102, HWREG_STATE_PRIV = 4, HWREG_EXCP_FLAG_PRIV = 17, HWREG_EXCP_FLAG_USER = 18 };

#define SCALARS_BELOW(number) (((ScalarSet)1 << (number)) - 1)
#define VCC_SET ((ScalarSet)3 << REGISTER_VCC)
#define ORDINARY_SCALARS SCALARS_BELOW(REGISTER_NULL)
#define EVEN_SCALARS (~(ScalarSet)0 / 3)

__attribute__((cold)) static void report_lane(Wave *wave, int lane, const Step *earlier, const char *note,
                                              const char *message)
{
    Conflict conflict = {.kind = REPORT_HAZARD, .lane = lane};

    if (earlier) {
        conflict.note = note;
        conflict.other = wave_event(wave, earlier->place, WHOLE_WAVE);
    }
    if (findings_is_new(wave, &conflict))
        findings_report(wave, &conflict, "%s", message);
}

static void report(Wave *wave, const Step *earlier, const char *note, const char *message)
{
    report_lane(wave, WHOLE_WAVE, earlier, note, message);
}

static bool applies(const Wave *wave, uint32_t rules)
{
    return wave->hazards.rules & rules;
}

void hazards_start(Wave *wave)
{
    Hazards *hazards = &wave->hazards;

    hazards->rules =
        wave->launch->target->hazards & (wave->size == MAX_LANES ? UINT32_MAX : ~(uint32_t)WAVE64_ONLY);
    hazards->previous = NULL;
    hazards->valu_count = hazards->drained_count = hazards->last_transcendental = hazards->clause_left = 0;
    hazards->is_alert = applies(wave, WAVE64_ONLY);
    hazards->wrote_exec = hazards->has_accessed_memory = false;
    hazards->unsettled.by_salu = hazards->unsettled.by_valu = 0;
    hazards->sensitive = applies(wave, HAZARD_SCRATCH_BASE) ? (ScalarSet)3 << SCRATCH_BASE_SGPR : 0;
}

/* Whether `reader` reads a register from `lowest` up that `writer` writes. */
static bool feeds(const Step *writer, const Step *reader, unsigned lowest)
{
    for (unsigned i = 0; i < reader->read_count; i++)
        if (reader->registers[i] >= lowest && step_writes(writer, reader->registers[i]))
            return true;
    return false;
}

/* Vector results */

/* Age 0 is the latest vector ALU instruction; NULL if there have not been so many. */
static const Step *valu_aged(const Hazards *hazards, uint32_t age)
{
    return age < hazards->valu_count ? hazards->valu[(hazards->valu_count - 1 - age) % VALU_HISTORY].step
                                     : NULL;
}

static bool is_transcendental(const Step *step)
{
    return opcode_is(step->instruction.opcode, ISA_TRANSCENDENTAL);
}

static void check_transcendental_use(Wave *wave, const Step *step)
{
    const Hazards *hazards = &wave->hazards;
    uint32_t undrained = hazards->valu_count - hazards->drained_count, later = 0;

    for (uint32_t age = 0; age < undrained && age <= TRANS_USE_REACH && later <= 1; age++) {
        const Step *earlier = valu_aged(hazards, age);

        if (is_transcendental(earlier) && feeds(earlier, step, REGISTER_V0))
            report(wave, earlier, "this is the transcendental",
                   "VALUTransUse: a transcendental's result is read too soon; wait for va_vdst 0");
        later += is_transcendental(earlier);
    }
}

static void check_coexecution(Wave *wave, const Step *step)
{
    const Step *earlier = valu_aged(&wave->hazards, 0);

    if (is_transcendental(earlier) && !is_transcendental(step) &&
        (feeds(earlier, step, 0) || feeds(step, earlier, 0)))
        report(wave, earlier, "this is the transcendental",
               "TRANS co-execution: the next vector instruction reads a transcendental's result or "
               "overwrites its "
               "source; put a v_nop between");
}

/* The age of the latest undrained write to a VGPR, or VALU_HISTORY. */
static uint32_t age_of_write(const Hazards *hazards, unsigned number)
{
    for (uint32_t age = 0; age < MIN(hazards->valu_count - hazards->drained_count, VALU_HISTORY); age++)
        if (number >= REGISTER_V0 && step_writes(valu_aged(hazards, age), number))
            return age;
    return VALU_HISTORY;
}

static void check_partial_forwarding(Wave *wave, const Step *step)
{
    const Hazards *hazards = &wave->hazards;
    uint32_t writes = 0, exec_changes = 0;

    for (uint32_t age = 0; age < MIN(hazards->valu_count, VALU_HISTORY); age++)
        exec_changes |=
            (uint32_t)hazards->valu[(hazards->valu_count - 1 - age) % VALU_HISTORY].follows_exec_write << age;
    for (unsigned i = 0; exec_changes && i < step->read_count; i++)
        writes |= 1U << age_of_write(hazards, step->registers[i]);
    for (uint32_t after = 0; exec_changes && after <= FORWARDING_REACH; after++)
        for (uint32_t before = after + 1; before <= after + 1 + FORWARDING_GAP; before++)
            if (has_lane(writes, after) && has_lane(writes, before) &&
                exec_changes >> after & low_mask(before - after))
                report(wave, valu_aged(hazards, before), "this wrote one of them before EXEC changed",
                       "VALUPartialForwarding: two sources were written on either side of a change of EXEC; "
                       "wait for va_vdst 0");
}

static bool follows_transcendental(const Wave *wave)
{
    const Hazards *hazards = &wave->hazards;

    return hazards->last_transcendental &&
           hazards->valu_count - hazards->last_transcendental <= TRANS_USE_REACH;
}

static void check_valu(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    const Step *latest = valu_aged(hazards, 0);

    if (step->is_permlane && latest && opcode_is(latest->instruction.opcode, ISA_WRITES_EXEC))
        report(wave, latest, "this is the v_cmpx",
               "VcmpxPermlane: v_permlane follows v_cmpx; put a v_mov between");
    if (follows_transcendental(wave)) {
        if (applies(wave, HAZARD_TRANS_USE))
            check_transcendental_use(wave, step);
        if (applies(wave, HAZARD_TRANS_COEXECUTION))
            check_coexecution(wave, step);
    }
    if (applies(wave, HAZARD_PARTIAL_FORWARDING))
        check_partial_forwarding(wave, step);
    hazards_note_valu(hazards, step);
    if (is_transcendental(step))
        hazards->last_transcendental = hazards->valu_count;
}

/* Scalar registers: VALUReadSGPR, VALUMaskWrite and the scratch base differ in which are sensitive. */

__attribute__((noinline)) static void check_settled(Wave *wave, const Step *step)
{
    Unsettled *unsettled = &wave->hazards.unsettled;
    ScalarSet reads = step->scalar_reads, by_salu = reads & unsettled->by_salu;
    ScalarSet early = by_salu | (step->unit == UNIT_VECTOR_ALU ? reads & unsettled->by_valu : 0);

    if (early) {
        unsigned number =
            (uint64_t)early ? trailing_zeros((uint64_t)early) : 64 + trailing_zeros((uint64_t)(early >> 64));
        const char *cure = by_salu >> number & 1 ? "sa_sdst" : VCC_SET >> number & 1 ? "va_vcc" : "va_sdst";
        Conflict conflict = {REPORT_HAZARD, WHOLE_WAVE, "this wrote it",
                             wave_event(wave, unsettled->writers[number]->place, WHOLE_WAVE)};

        if (findings_is_new(wave, &conflict))
            findings_report(wave, &conflict,
                            applies(wave, HAZARD_MASK_WRITE)
                                ? "VALUMaskWrite: %s was read as a lane mask, rewritten, and is read too "
                                  "soon; wait for %s 0"
                                : "VALUReadSGPR: the vector ALU once read the pair of %s, whose new value is "
                                  "read too soon; "
                                  "wait for %s 0",
                            findings_register_name(wave, number), cure);
    }

    /* The scalar unit waits for the vector unit's writes before it reads any. */
    if (step->unit != UNIT_VECTOR_ALU)
        unsettled->by_valu &=
            (reads & VCC_SET ? 0 : VCC_SET) | (reads & ORDINARY_SCALARS & ~VCC_SET ? 0 : ~VCC_SET);
}

static void unsettle(Hazards *hazards, const Step *step, ScalarSet written)
{
    Unsettled *unsettled = &hazards->unsettled;

    if (step->unit == UNIT_VECTOR_ALU)
        unsettled->by_valu |= written;
    else
        unsettled->by_salu |= written;
    for (unsigned i = step->read_count; i < step->register_count; i++)
        if (step->registers[i] < SCALAR_REGISTER_COUNT)
            unsettled->writers[step->registers[i]] = step;
}

/* The lane mask that a vector instruction reads. */
static ScalarSet mask_read(const Step *step)
{
    const Instruction *instruction = &step->instruction;

    if (opcode_is(instruction->opcode, ISA_READS_VCC))
        return VCC_SET;
    if (opcode_info(instruction->opcode)->src[2] == SLOT_MASK &&
        operand_is_scalar_register(&instruction->src[2]))
        return (ScalarSet)3 << instruction->src[2].first % SCALAR_REGISTER_COUNT & ORDINARY_SCALARS;
    return 0;
}

void hazards_track_scalars(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    ScalarSet reads = step->scalar_reads & ORDINARY_SCALARS;
    bool is_valu = step->unit == UNIT_VECTOR_ALU;

    if (reads && (hazards->unsettled.by_salu | hazards->unsettled.by_valu) &&
        !applies(wave, HAZARD_SCRATCH_BASE))
        check_settled(wave, step);
    if (is_valu && reads && applies(wave, HAZARD_VALU_READ_SGPR))
        hazards->sensitive |= ((reads | reads >> 1) & EVEN_SCALARS) * 3;

    ScalarSet written = step->scalar_writes & hazards->sensitive;

    if (written)
        unsettle(hazards, step, written);

    /* Only the latest read of a scalar by the vector unit lingers. */
    if (is_valu && applies(wave, HAZARD_MASK_WRITE) && (reads || step->reads_literal))
        hazards->sensitive = mask_read(step);
    else if (applies(wave, HAZARD_MASK_WRITE))
        hazards->sensitive &= ~written;
}

static void wait_for_alu(Hazards *hazards, unsigned fields)
{
    if (!(fields & WAIT_ALU_SA_SDST))
        hazards->unsettled.by_salu = 0;
    if (!(fields & WAIT_ALU_VA_SDST))
        hazards->unsettled.by_valu &= VCC_SET;
    if (!(fields & WAIT_ALU_VA_VCC))
        hazards->unsettled.by_valu &= ~VCC_SET;
    if (!(fields & WAIT_ALU_VA_VDST))
        hazards->drained_count = hazards->valu_count;
}

/* Memory */

static void check_system_store(Wave *wave)
{
    static const Counter counters[] = {COUNTER_LOAD, COUNTER_SAMPLE, COUNTER_KM, COUNTER_STORE};

    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (waits_latest(wave, counters[i], FAMILY_NONE))
            report(wave, waits_latest(wave, counters[i], FAMILY_NONE), "this is unfinished",
                   "system-scope store: the memory counters must be drained first");
}

static void check_vector_memory(Wave *wave, const Step *step)
{
    const Instruction *instruction = &step->instruction;
    const Step *replayable = waits_latest(wave, COUNTER_X, FAMILY_NONE);

    if (applies(wave, HAZARD_SYSTEM_STORE) && instruction->memory.scope == SCOPE_SYS &&
        opcode_accesses(instruction->opcode, MEMORY_STORE))
        check_system_store(wave);
    if (replayable && replayable->unit == UNIT_VECTOR_MEMORY &&
        opcode_accesses(instruction->opcode, MEMORY_ATOMIC))
        report(wave, replayable, "this may be replayed",
               "replay: an atomic could happen twice; wait for xcnt 0");
    if (applies(wave, HAZARD_ENTRY) && !wave->hazards.has_accessed_memory && wave->hazards.clause_left)
        report(wave, wave->hazards.clause, "this starts the clause",
               "kernel entry: the first vector memory instruction is in a clause; open with a "
               "global_prefetch_b8");
    wave->hazards.has_accessed_memory = true;
}

void hazards_scratch_carry(Wave *wave, int lane)
{
    if (applies(wave, HAZARD_SCRATCH_SWIZZLE))
        report_lane(
            wave, lane, NULL, NULL,
            "scratch swizzle: adding the VGPR and SGPR parts carries out of bit 1; keep both multiples of 4");
}

/* Clauses */

/* A target that replays accesses lets loads, stores and atomics share a clause. */
static bool are_of_one_kind(const Wave *wave, const Step *a, const Step *b)
{
    const OpcodeInfo *first = opcode_info(a->instruction.opcode),
                     *second = opcode_info(b->instruction.opcode);
    bool may_mix = a->unit != UNIT_VECTOR_MEMORY || target_has(wave->launch->target, FEATURE_XCNT);

    return a->unit == b->unit && (first->family == FAMILY_FLAT) == (second->family == FAMILY_FLAT) &&
           (may_mix || !((first->access ^ second->access) & (MEMORY_LOAD | MEMORY_STORE | MEMORY_ATOMIC)));
}

static void check_clause_member(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    Opcode opcode = step->instruction.opcode;
    const Step *first = hazards->first_in_clause;

    hazards->clause_left--;
    if (first && (opcode == S_NOP || opcode == S_DELAY_ALU || opcode == S_SET_VGPR_MSB))
        return;
    if (step->unit == UNIT_SCALAR_ALU || step->unit >= UNIT_BRANCH) {
        report(wave, hazards->clause, "this starts the clause",
               "clause: this instruction cannot stand here in one");
        hazards->clause_left = 0;
    } else if (!first) {
        hazards->first_in_clause = step;
    } else if (!are_of_one_kind(wave, first, step)) {
        report(wave, first, "this is its first member", "clause: its members must be of one kind");
    }
}

/* Hardware registers and messages */

static bool sets_mode(const Step *step)
{
    return step &&
           (step->instruction.opcode == S_SETREG_B32 || step->instruction.opcode == S_SETREG_IMM32_B32) &&
           hardware_field_decode(step->instruction.immediate).id == HWREG_MODE;
}

static void check_set_mode(Wave *wave)
{
    for (uint32_t age = 0; age < 2; age++) {
        const Step *earlier = valu_aged(&wave->hazards, age);

        if (earlier && earlier->instruction.opcode != V_NOP) {
            report(wave, earlier, "this may still be running", "setreg MODE: two v_nop must come before it");
            return;
        }
    }
}

static void check_get_register(Wave *wave, const Step *step)
{
    const Step *previous = wave->hazards.previous;
    unsigned id = hardware_field_decode(step->instruction.immediate).id;
    bool is_idle =
        !previous || previous->instruction.opcode == S_WAIT_IDLE ||
        (previous->instruction.opcode == S_WAIT_ALU && !(previous->instruction.immediate & WAIT_ALU_NONE));

    if (!is_idle && (id == HWREG_STATUS || id == HWREG_STATE_PRIV || id == HWREG_EXCP_FLAG_PRIV ||
                     id == HWREG_EXCP_FLAG_USER))
        report(wave, previous, "this may still change it",
               "s_getreg: s_wait_alu 0 must come before a read of this register");
}

static void check_release(Wave *wave)
{
    const Step *previous = wave->hazards.previous, *store = waits_latest(wave, COUNTER_STORE, FAMILY_SCRATCH);

    if (applies(wave, HAZARD_VGPR_RELEASE) && previous && previous->instruction.opcode != S_NOP)
        report(wave, previous, "this comes before it", "VGPR release: s_nop 0 must come before the message");
    if (store)
        report(wave, store, "this is unfinished", "VGPR release: it frees scratch too; wait for the stores");
}

static void check_special(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;

    switch (step->instruction.opcode) {
    case S_WAIT_ALU: wait_for_alu(hazards, step->instruction.immediate); break;
    case S_WAIT_IDLE: wait_for_alu(hazards, 0); break;
    case S_SENDMSG: check_release(wave); break;
    case S_CLAUSE:
        hazards->clause = step;
        hazards->first_in_clause = NULL;
        hazards->clause_left = (step->instruction.immediate & CLAUSE_LENGTH_MASK) + 1U;
        break;
    case S_GETREG_B32:
        if (applies(wave, HAZARD_GETREG))
            check_get_register(wave, step);
        break;
    case S_SETREG_B32:
    case S_SETREG_IMM32_B32:
        if (applies(wave, HAZARD_SETREG_MODE) && sets_mode(step))
            check_set_mode(wave);
        break;
    case S_SET_VGPR_MSB:
        if (sets_mode(hazards->previous))
            report(wave, hazards->previous, "this is the setreg",
                   "setreg MODE: an s_set_vgpr_msb straight after it is lost; put s_nop 0 between");
        break;
    default: break;
    }
}

static void check_scratch_base(Wave *wave)
{
    const Unsettled *unsettled = &wave->hazards.unsettled;
    ScalarSet early = unsettled->by_salu | unsettled->by_valu;

    if (early)
        report(wave, unsettled->writers[SCRATCH_BASE_SGPR + !(early >> SCRATCH_BASE_SGPR & 1)],
               "this wrote it",
               "scratch base: it is read too soon after a write of s102 or s103; wait for sa_sdst 0 and "
               "va_sdst 0");
}

void hazards_check_closely(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;

    if (step->unit == UNIT_VECTOR_MEMORY)
        check_vector_memory(wave, step);
    if (hazards->clause_left)
        check_clause_member(wave, step);
    if (step->reads_scratch_base)
        check_scratch_base(wave);
    if (step->unit == UNIT_VECTOR_ALU) {
        check_valu(wave, step);
    } else if (step->unit == UNIT_VECTOR_MEMORY || step->unit == UNIT_LDS) {
        hazards->drained_count = hazards->valu_count;
    } else {
        hazards->wrote_exec |= step->scalar_writes >> REGISTER_EXEC != 0;
        check_special(wave, step);
    }
    if (step->unit == UNIT_VECTOR_MEMORY || step->unit == UNIT_SCALAR_MEMORY)
        hazards->unsettled.by_salu = hazards->unsettled.by_valu = 0;
    else if (step->scalar_reads | step->scalar_writes || step->reads_literal)
        hazards_track_scalars(wave, step);
    hazards->is_alert = hazards->clause_left || applies(wave, WAVE64_ONLY) || follows_transcendental(wave);
}

/* One instruction by itself */

static bool overlap(const Operand *a, const Operand *b)
{
    return a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER && a->first < b->first + b->count &&
           b->first < a->first + a->count;
}

/* Of a 64-bit addend only the low half counts: LLVM leaves the high half undefined, and anywhere, when it
 * wants only the low half of the result. */
static bool overlaps_any(const Operand *result, const Operand *sources)
{
    Operand third = sources[2];

    third.count = 1;
    return overlap(result, &sources[0]) || overlap(result, &sources[1]) || overlap(result, &third);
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
                overlap(&low_word, &instruction->src[j]))
                return true;
    }
    return false;
}

static unsigned classify(const Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction.opcode;
    bool involves_scalars = applies(wave, HAZARD_VALU_READ_SGPR | HAZARD_SCRATCH_BASE) &&
                            (step->scalar_reads | step->scalar_writes) & ORDINARY_SCALARS;
    unsigned scalars = involves_scalars ? HAZARD_CLASS_SCALARS : 0;

    if (step->is_permlane || step->reads_scratch_base || is_transcendental(step))
        return HAZARD_CLASS_RISKY;
    switch (step->unit) {
    case UNIT_VECTOR_ALU: return HAZARD_CLASS_VALU | scalars;
    case UNIT_SCALAR_ALU:
        return opcode_info(opcode)->immediate == IMMEDIATE_HWREG ? HAZARD_CLASS_RISKY : scalars;
    case UNIT_BRANCH: return scalars;
    case UNIT_LDS: return applies(wave, HAZARD_TRANS_USE) ? HAZARD_CLASS_RISKY : 0;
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
        report(wave, NULL, NULL,
               "wave64 mask: the first pass overwrites a source of the second; allocate them apart");
    if (is_transcendental(step) && step->scalar_writes & VCC_SET)
        report(wave, NULL, NULL, "scalar transcendental: its destination must not be VCC");
    if (is_wide_mad && applies(wave, HAZARD_MAD_FORWARDING) &&
        overlaps_any(&instruction->dst[0], instruction->src))
        report(wave, NULL, NULL, "MAD forwarding: the destination overlaps a source; allocate them apart");
    if (instruction->dual && applies(wave, HAZARD_VALU_READ_SGPR) &&
        overlaps_any(&instruction->dst[0], &instruction->src[SRC_DUAL]))
        report(wave, NULL, NULL, "VOPD: the first half writes a source of the second; do not pair them");
}
