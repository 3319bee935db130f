/* Turning the bytes at an address into a step. */
#include "runtime/emulator/code.h"
#include "runtime/emulator/wave.h"
#include "target-amdgpu/isa/print.h"
#include "target-amdgpu/isa/vgpr_msb.h"

enum { MAX_STEP_REGISTERS = 256 };

bool step_reads(const Step *step, unsigned number)
{
    for (unsigned i = 0; i < step->read_count; i++)
        if (step->registers[i] == number)
            return true;
    return false;
}

bool step_writes(const Step *step, unsigned number)
{
    for (unsigned i = step->read_count; i < step->register_count; i++)
        if (step->registers[i] == number)
            return true;
    return false;
}

static ExecutionUnit unit_of(Opcode opcode)
{
    if (opcode_is(opcode, ISA_BRANCHES | ISA_JUMPS | ISA_ENDS_PROGRAM) || opcode == S_BARRIER ||
        opcode == S_BARRIER_SIGNAL || opcode == S_BARRIER_WAIT)
        return UNIT_BRANCH;
    if (opcode_is_valu(opcode))
        return UNIT_VECTOR_ALU;
    if (opcode_is_vector_memory(opcode))
        return UNIT_VECTOR_MEMORY;
    switch (opcode_family(opcode)) {
    case FAMILY_SMEM: return UNIT_SCALAR_MEMORY;
    case FAMILY_DS: return UNIT_LDS;
    case FAMILY_SOPP: return UNIT_BOOKKEEPING;
    default: return UNIT_SCALAR_ALU;
    }
}

const char *register_name(Arena *arena, unsigned number)
{
    Text text = {.arena = arena};

    register_print(&text, number, 1);
    return text_terminated(&text);
}

/* NULL if the kernel may use the register so. */
static const char *register_fault(Arena *arena, const Kernel *kernel, unsigned number, bool written)
{
    if (number >= REGISTER_V0 + kernel->vgpr_count)
        return string_format(arena, "v%u is past the %u VGPRs that the kernel allocates",
                             number - REGISTER_V0, kernel->vgpr_count);
    if (written && number >= REGISTER_TTMP0 && number < REGISTER_NULL)
        return string_format(arena, "only a trap handler may write %s", register_name(arena, number));
    return NULL;
}

__attribute__((noinline)) static void check_register(Wave *wave, unsigned number, bool written)
{
    const char *fault = register_fault(&wave->worker->arena, wave->grid->dispatch->kernel, number, written);

    if (fault)
        wave_fault(wave, REPORT_REGISTER, WHOLE_WAVE, "%s", fault);
}

void step_check_indexed(Wave *wave, unsigned number, bool written)
{
    check_register(wave, number, written);
    NOTIFY(wave->grid->observers, indexed_register, wave, number, written);
}

static void add_registers(DecodedKernel *code, Step *step, uint16_t *registers, RegisterRange range,
                          bool written)
{
    for (unsigned number = range.first; number < (unsigned)range.first + range.count; number++) {
        if (!step->fault)
            step->fault = register_fault(&code->arena, code->kernel, number, written);
        if (!written && (number == REGISTER_EXEC || number == REGISTER_EXEC_HI))
            continue;
        if (number < SCALAR_REGISTER_COUNT)
            *(written ? &step->scalar_writes : &step->scalar_reads) |= (ScalarSet)1 << number;
        if (step->register_count < MAX_STEP_REGISTERS)
            registers[step->register_count++] = (uint16_t)number;
    }
}

static void list_registers(DecodedKernel *code, Step *step)
{
    uint16_t registers[MAX_STEP_REGISTERS];
    RegisterUse use;

    instruction_registers(&step->instruction, code->wave_size, &use);

    /* A load into half of a register merges when it returns, and does not read the rest as it issues. */
    bool merges = opcode_accesses(step->instruction.opcode, MEMORY_LOAD) &&
                  opcode_is(step->instruction.opcode, ISA_READS_DST);

    for (unsigned i = 0; i < use.read_count; i++) {
        if (merges && use.reads[i].first == step->instruction.dst[0].first)
            merges = false;
        else
            add_registers(code, step, registers, use.reads[i], false);
    }
    step->read_count = step->register_count;
    for (unsigned i = 0; i < use.write_count; i++)
        add_registers(code, step, registers, use.writes[i], true);
    step->registers = arena_copy(&code->arena, registers, step->register_count * sizeof *registers);
}

/* A 32-bit read of an aperture gives its low word. */
static void fold_fixed_register(Operand *operand)
{
    uint64_t value;
    uint8_t modifiers = operand->modifiers;

    if (operand->kind != OPERAND_REGISTER)
        return;
    switch (operand->first) {
    case REGISTER_NULL: *operand = (Operand){.modifiers = modifiers}; return;
    case REGISTER_SHARED_BASE: value = SHARED_APERTURE; break;
    case REGISTER_SHARED_LIMIT: value = SHARED_APERTURE | UINT32_MAX; break;
    case REGISTER_FLAT_SCRATCH_BASE:
    case REGISTER_PRIVATE_BASE: value = PRIVATE_APERTURE; break;
    case REGISTER_PRIVATE_LIMIT: value = PRIVATE_APERTURE | UINT32_MAX; break;
    case REGISTER_FLAT_SCRATCH_BASE_HI: value = PRIVATE_APERTURE >> 32; break;
    default: return;
    }
    *operand = operand_constant(value & low_mask(32U * operand->count));
    operand->modifiers = modifiers;
}

static void report_fault(Wave *wave, const Step *step)
{
    wave_fault(wave, step->fault_kind, WHOLE_WAVE, "%s", step->fault);
}

static void refuse(Step *step, ReportKind kind, const char *fault)
{
    *step = (Step){.execute = report_fault,
                   .place = step->place,
                   .fault = fault,
                   .fault_kind = kind,
                   .ends_block = true};
}

/* The work of running the step's handler. Preparing the step may have set that already. */
static uint16_t work_of(const DecodedKernel *code, const Step *step)
{
    enum { WORK_OF_ATOMIC_LANE = 2 };
    static const uint8_t works[] = {
        [UNIT_SCALAR_ALU] = 2, [UNIT_VECTOR_ALU] = 24, [UNIT_SCALAR_MEMORY] = 12, [UNIT_VECTOR_MEMORY] = 24,
        [UNIT_LDS] = 16,       [UNIT_BRANCH] = 3,      [UNIT_BOOKKEEPING] = 1,
    };

    if (opcode_accesses(step->instruction.opcode, MEMORY_ATOMIC))
        return (uint16_t)(WORK_OF_ATOMIC_LANE * code->wave_size);
    return step->work ? step->work : (uint16_t)(works[step->unit] * code->wave_size / ROW_LANES);
}

/* Returns why the bytes are no instruction, or NULL. */
static const char *decode(DecodedKernel *code, Step *step)
{
    const CodeObject *object = code->object;
    uint32_t address = step->place.address;

    if (address >= object->code_end)
        return "execution runs off the end of the code";
    step->size = (uint8_t)instruction_decode(&code->decoder, (const uint8_t *)object->image.bytes + address,
                                             object->code_end - address, &step->instruction);
    if (!step->size)
        return string_format(&code->arena, "unknown instruction: %s has none with this encoding",
                             code->target->name);
    vgpr_msb_apply(&step->instruction, step->place.vgpr_msb);

    /* gfx12 keeps the old wait for compatibility, and ignores its operand. */
    if (step->instruction.opcode == S_WAITCNT && target_has(code->target, FEATURE_SPLIT_COUNTERS))
        step->instruction.opcode = S_WAIT_IDLE;
    return NULL;
}

void step_decode(DecodedKernel *code, CodePlace place, Step *step)
{
    Instruction *instruction = &step->instruction;

    *step = (Step){.place = place};
    if ((step->fault = decode(code, step))) {
        refuse(step, REPORT_INSTRUCTION, step->fault);
        return;
    }
    step->unit = (uint8_t)unit_of(instruction->opcode);
    list_registers(code, step);
    if (step->fault) {
        refuse(step, REPORT_REGISTER, step->fault);
        return;
    }
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        fold_fixed_register(&instruction->dst[i]);
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        fold_fixed_register(&instruction->src[i]);
    step->counters = (uint8_t)instruction_counters(code->target, instruction);
    if (!control_prepare(step) && !memory_prepare(step) && !scalar_prepare(step) &&
        !cross_lane_prepare(step) && !product_prepare(code, step) && !vector_prepare(code, step))
        refuse(step, REPORT_INSTRUCTION, "not supported: the emulator lacks this instruction");
    step->work = work_of(code, step);
}

/* The texture unit's view of a wave */

const Dispatch *wave_dispatch(const Wave *wave)
{
    return wave->grid->dispatch;
}

const Target *wave_target(const Wave *wave)
{
    return wave->grid->target;
}

void *wave_texture_memo(Wave *wave, size_t size)
{
    if (!wave->worker->texture_memo)
        wave->worker->texture_memo = arena_allocate_zeroed(&wave->worker->arena, 1, size);
    return wave->worker->texture_memo;
}

void wave_add_work(Wave *wave, uint32_t work)
{
    wave->group->work += work;
}

uint64_t wave_active_lanes(const Wave *wave)
{
    return wave_exec(wave);
}

const uint32_t *wave_scalars(const Wave *wave, unsigned code)
{
    return &wave->scalars[code];
}

uint32_t *wave_vector(Wave *wave, unsigned number)
{
    if (__builtin_expect(number >= wave->grid->code->kernel->vgpr_count, false))
        check_register(wave, REGISTER_V0 + number, false);
    return wave_row(wave, REGISTER_V0 + number);
}
