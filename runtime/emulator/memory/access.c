/* Checks an access against its space, and shows it to the observers before its bytes move. */
#include "runtime/emulator/footprint.h"
#include "runtime/emulator/matrix/matrix.h"
#include "runtime/emulator/memory/memory.h"
#include "runtime/emulator/schedule.h"

#include <inttypes.h>

const char *access_kind_name(AccessKind kind)
{
    return kind == ACCESS_LOAD ? "load" : kind == ACCESS_STORE ? "store" : "atomic";
}

/* Of the named ranges that hold the address, the one that starts nearest to it. NULL if there is none. */
static const BoundRange *named_range(const Wave *wave, uint64_t address)
{
    const Dispatch *dispatch = wave->grid->dispatch;
    const BoundRange *nearest = NULL;

    for (size_t i = 0; i < dispatch->bound_count; i++) {
        const BoundRange *range = &dispatch->bound[i];

        if (range->name && address - range->address < range->size &&
            (!nearest || range->address > nearest->address))
            nearest = range;
    }
    return nearest;
}

NamedByte access_name_byte(const Wave *wave, const MemoryAccess *access, uint32_t offset)
{
    if (access->space != MEMORY_GLOBAL)
        return (NamedByte){"shared memory", offset};

    uint64_t address = access->allocation->address + offset;
    const BoundRange *range = named_range(wave, address);

    return range ? (NamedByte){range->name, (uint32_t)(address - range->address)}
                 : (NamedByte){access->allocation->name, offset};
}

/* Allocations */

const Allocation *allocation_near(const Wave *wave, uint64_t *address)
{
    const Grid *grid = wave->grid;
    bool is_view = *address / READ_ONLY_VIEW == 1 || *address >= -READ_ONLY_VIEW;
    uint64_t plain = is_view ? *address % READ_ONLY_VIEW : *address;
    int32_t index = device_nearest(grid->device, plain);

    if (index >= 0) {
        *address = plain;
        return grid->device->allocations.items[index];
    }
    for (const Allocation *own = grid->own + OWN_COUNT; own-- != grid->own;)
        if (own->address >> 32 == *address >> 32 && own->address <= *address)
            return own;
    return NULL;
}

const char *wave_allocation_name(const Wave *wave, uint64_t address)
{
    const Allocation *allocation = allocation_near(wave, &address);
    const BoundRange *range = named_range(wave, address);

    if (range)
        return range->name;
    return allocation ? allocation->name : "no allocation";
}

void access_miss(Wave *wave, int lane, uint64_t address, uint32_t size, AccessKind kind)
{
    const Allocation *near = allocation_near(wave, &address);
    const char *where = "";

    if (near)
        where = string_format(&wave->worker->arena,
                              ": it is at offset %" PRId64 " of %s, which has %" PRIu64 " bytes",
                              (int64_t)(address - near->address), near->name, near->size);
    wave_fault(wave, REPORT_ACCESS, lane, "the %u-byte %s at 0x%" PRIx64 " is outside every allocation%s",
               size, access_kind_name(kind), address, where);
}

static bool is_constant(const Grid *grid, const Allocation *allocation)
{
    for (unsigned i = 0; i < OWN_COUNT; i++)
        if (allocation == &grid->own[i])
            return i != OWN_VARIABLES;
    return false;
}

static WritableSpan find_writable_span(const Worker *worker, const Allocation *allocation)
{
    const Dispatch *dispatch = worker->grid->dispatch;
    WritableSpan span = {allocation, UINT32_MAX, .end = 0};
    bool is_known = is_constant(worker->grid, allocation);

    for (size_t i = 0; i < dispatch->bound_count && !dispatch->writes_anywhere; i++) {
        const BoundRange *range = &dispatch->bound[i];

        if (!allocation_holds(allocation, range->address, range->size))
            continue;
        is_known = true;
        span.has_inputs |= !range->is_writable;
        if (range->is_writable) {
            span.start = MIN(span.start, (uint32_t)(range->address - allocation->address));
            span.end = MAX(span.end, (uint32_t)(range->address - allocation->address + range->size));
        }
    }
    return is_known ? span : (WritableSpan){allocation, .end = (uint32_t)allocation->size};
}

static const WritableSpan *writable_span(const Wave *wave, const Allocation *allocation)
{
    WritableSpan *span = &wave->worker->spans[hash_mix(0, allocation->address) % CACHED_SPANS];

    if (span->allocation != allocation)
        *span = find_writable_span(wave->worker, allocation);
    return span;
}

/* Loads, stores and atomics */

/* Whether a load asks for what other workgroups have written. */
static bool is_coherent(const Wave *wave, const Instruction *instruction)
{
    if (target_has(wave->grid->target, FEATURE_MEMORY_SCOPES))
        return instruction->memory.scope >= SCOPE_DEV;
    return instruction->memory.hint & CACHE_GLC;
}

/* Whether the compiler may have moved or reused a load through a READ_ONLY_VIEW. It does not for a coherent
 * image. A sample is left out, since its filter reads neighbours whose weights the hardware would round to 0.
 */
static bool relies_on_read_only(const Wave *wave)
{
    const Instruction *instruction = &wave->step->instruction;

    return !wave->step->is_sample &&
           !(opcode_accesses(instruction->opcode, MEMORY_FORMAT) && is_coherent(wave, instruction));
}

static AccessClass classify_global(Wave *wave, const MemoryAccess *access, bool is_view)
{
    const WritableSpan *span = writable_span(wave, access->allocation);
    uint32_t end = access->highest + access->size;

    if (access->kind != ACCESS_LOAD) {
        if (is_view || is_constant(wave->grid, access->allocation))
            wave_fault(wave, REPORT_ACCESS, (int)trailing_zeros(access->lanes),
                       "the %s goes to the read-only %s", access_kind_name(access->kind),
                       access->allocation->name);

        /* Any other write is through a descriptor, which keeps it within a writable binding. */
        if (wave->grid->may_stray && (span->has_inputs || access->lowest < span->start || end > span->end) &&
            writes_through_pointer(wave->step->instruction.opcode))
            team_stray(wave->worker);
        return ACCESS_WRITES_OUTPUT;
    }
    if (access->lowest >= span->end || end <= span->start)
        return ACCESS_OF_INPUT;
    if (is_view && relies_on_read_only(wave))
        return wave->grid->dispatch->trusts_readonly ? ACCESS_OF_INPUT : ACCESS_READS_CACHED;
    return wave->step->unit == UNIT_SCALAR_MEMORY ? ACCESS_READS_CACHED : ACCESS_READS_OUTPUT;
}

/* Notes what the order of workgroups needs to know of an access to global memory. */
static void note_global(Wave *wave, MemoryAccess *access, bool is_view)
{
    const Instruction *instruction = &wave->step->instruction;

    access->class = classify_global(wave, access, is_view);
    if (access->class == ACCESS_OF_INPUT)
        return;
    if (instruction->dst[0].kind != OPERAND_NONE && access->class != ACCESS_READS_CACHED)
        workgroup_note_read(wave, access->allocation->address + access->lowest,
                            access->kind == ACCESS_ATOMIC || is_coherent(wave, instruction));
    if (wave->worker->touched)
        footprint_note(wave, access);
}

static bool is_surely_aligned(const Wave *wave, const MemoryAccess *access)
{
    uint32_t bits = 0;

    if (access->lanes != low_mask(wave->size))
        return false;
    for (unsigned first = 0; first < wave->size; first += ROW_LANES)
        FOR_EACH_ROW_LANE (lane)
            bits |= (access->offsets + first)[lane];
    return !(bits & (access->size - 1));
}

static inline void observe(Wave *wave, const MemoryAccess *access)
{
    if (access->kind == ACCESS_ATOMIC) {
        FOR_EACH_LANE (lane, is_surely_aligned(wave, access) ? 0 : access->lanes)
            if (access->offsets[lane] & (access->size - 1))
                wave_fault(wave, REPORT_ALIGNMENT, (int)lane,
                           "an atomic of %u bytes at offset %u is not aligned", access->size,
                           access->offsets[lane]);
    }
    NOTIFY(wave->group->watchers[access->class] | (wave->step->watchers & wave->grid->observers), access,
           wave, access);
}

static inline void perform(Wave *wave, const MemoryAccess *access)
{
    observe(wave, access);
    if (wave->step->is_transposing)
        matrix_load_transposed(wave, access);
    else if (access->kind == ACCESS_LOAD)
        access_load(wave, access);
    else if (access->kind == ACCESS_STORE)
        access_store(wave, access);
    else
        access_update(wave, access);
}

/* Spaces */

/* The lanes whose access, at `base` plus their offset, lies in the allocation. The first lane's does. */
static LaneSet lanes_inside(const MemoryAccess *access, uint64_t base)
{
    int64_t start = (int64_t)(access->allocation->address - base);
    int64_t last = start + (int64_t)(access->allocation->size - access->size);

    return lanes_between(access->lanes, access->offsets, (uint32_t)MAX(start, 0),
                         (uint32_t)MIN(last, UINT32_MAX));
}

/* Makes the offsets count from the start of the allocation. */
static void enter_allocation(Wave *wave, MemoryAccess *access, uint64_t lowest_address, bool is_view)
{
    uint32_t amount = (uint32_t)(lowest_address - access->allocation->address) - access->lowest;

    if (amount)
        access_shift(wave, access, amount);
    access->space = MEMORY_GLOBAL;
    access->bytes = access->allocation->bytes;
    note_global(wave, access, is_view);
}

/* Returns false, and does nothing, unless all lanes are in one allocation. */
static bool access_one_allocation(Wave *wave, MemoryAccess *access, uint64_t base)
{
    uint64_t given = base + access->lowest, address = given;

    access->allocation = allocation_near(wave, &address);
    if (!access->allocation || !allocation_holds(access->allocation, address,
                                                 (uint64_t)(access->highest - access->lowest) + access->size))
        return false;
    enter_allocation(wave, access, address, address != given);
    perform(wave, access);
    return true;
}

static void access_each_allocation(Wave *wave, MemoryAccess *rest, uint64_t base)
{
    while (rest->lanes) {
        unsigned lane = trailing_zeros(rest->lanes);
        uint64_t address = base + rest->offsets[lane];

        rest->allocation = allocation_near(wave, &address);
        if (!rest->allocation && port_access(wave, rest, address))
            return;
        if (!rest->allocation || !allocation_holds(rest->allocation, address, rest->size))
            access_miss(wave, (int)lane, address, rest->size, rest->kind);

        MemoryAccess part = *rest;

        part.lanes = lanes_inside(rest, address - rest->offsets[lane]);
        rest->lanes &= ~part.lanes;
        access_measure(wave, &part, rest->offsets, 0);
        access_one_allocation(wave, &part, base);
    }
}

void access_global(Wave *wave, MemoryAccess *access, uint64_t base)
{
    if (!access_one_allocation(wave, access, base))
        access_each_allocation(wave, access, base);
}

_Noreturn static void report_outside(Wave *wave, const MemoryAccess *access, uint32_t size, const char *space)
{
    LaneSet outside = access->lanes;

    if (size >= access->size)
        outside &= ~lanes_between(access->lanes, access->offsets, 0, size - access->size);
    wave_fault(wave, REPORT_ACCESS, (int)trailing_zeros(outside),
               "the %u-byte %s at offset %d is outside the kernel's %u bytes of %s", access->size,
               access_kind_name(access->kind), (int32_t)access->offsets[trailing_zeros(outside)], size,
               space);
}

void access_lds(Wave *wave, MemoryAccess *access)
{
    if ((uint64_t)access->highest + access->size > wave->grid->lds_bytes)
        report_outside(wave, access, wave->grid->lds_bytes, "shared memory");
    access->space = MEMORY_LDS;
    access->class = ACCESS_OF_LDS;
    access->allocation = NULL;
    access->bytes = wave->group->lds;
    perform(wave, access);
}

void access_scratch(Wave *wave, MemoryAccess *access)
{
    uint32_t size = wave->grid->scratch_bytes;

    if ((uint64_t)access->highest + access->size > size)
        report_outside(wave, access, size, "scratch");
    access->space = MEMORY_SCRATCH;
    access->class = ACCESS_OF_SCRATCH;
    access->allocation = NULL;
    access->bytes = wave->scratch;
    for (unsigned first = 0; first < wave->size; first += ROW_LANES)
        FOR_EACH_ROW_LANE (lane)
            (access->offsets + first)[lane] += (first + lane) * size;
    access_measure(wave, access, access->offsets, 0);
    perform(wave, access);
}

/* For the texture unit and for scalar loads, which move the bytes themselves */

/* Only the offsets of its lanes will be set, since clearing the rest would cost more than the access. */
static void begin_bare_access(MemoryAccess *access, AccessKind kind, uint32_t size, LaneSet lanes)
{
    memset(access, 0, offsetof(MemoryAccess, offsets));
    access->kind = kind;
    access->size = size;
    access->lanes = lanes;
}

uint8_t *wave_access(Wave *wave, unsigned lane, uint64_t address, uint32_t size, AccessKind kind)
{
    uint64_t plain = address;
    MemoryAccess access;

    begin_bare_access(&access, kind, size, only_lane(lane));
    access.allocation = allocation_near(wave, &plain);
    if (!access.allocation || !allocation_holds(access.allocation, plain, size))
        access_miss(wave, (int)lane, address, size, kind);
    access.lowest = access.highest = access.offsets[lane] = (uint32_t)(plain - access.allocation->address);
    access.is_consecutive = true;
    enter_allocation(wave, &access, plain, plain != address);
    observe(wave, &access);
    return access.bytes + access.lowest;
}

uint8_t *wave_access_row(Wave *wave, const RowOfAccesses *row, uint32_t size, AccessKind kind)
{
    uint64_t address = row->address;
    const Allocation *allocation = allocation_near(wave, &address);

    if (!allocation || !allocation_holds(allocation, address, row->reach))
        return NULL;

    const WritableSpan *span = writable_span(wave, allocation);
    uint32_t start = (uint32_t)(address - allocation->address);
    bool is_input = kind == ACCESS_LOAD && (start >= span->end || start + row->reach <= span->start);

    if (row->lanes && (!is_input || wave->group->watchers[ACCESS_OF_INPUT])) {
        MemoryAccess access;

        begin_bare_access(&access, kind, size, (LaneSet)row->lanes << row->first_lane);
        for (unsigned first = 0; first < wave->size; first += ROW_LANES)
            memcpy(access.offsets + first, row->offsets, ROW_LANES * sizeof *row->offsets);
        access_measure(wave, &access, access.offsets, start);
        access.allocation = allocation;
        enter_allocation(wave, &access, allocation->address + access.lowest, address != row->address);
        observe(wave, &access);
    }
    return allocation->bytes + start;
}
