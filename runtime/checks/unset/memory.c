/* Unset values through memory. LDS and scratch hold the shader's own variables, so a store there is only a
 * copy. */
#include "runtime/checks/unset/state.h"
#include "runtime/emulator/matrix/matrix.h"

static bool names(const Operand *operand, unsigned number)
{
    return operand_is_vgpr(operand) && number - operand->first < operand->count;
}

static bool stores_to_variable(Opcode opcode)
{
    return opcode_family(opcode) == FAMILY_SCRATCH ||
           (opcode_family(opcode) == FAMILY_DS && opcode_accesses(opcode, MEMORY_STORE));
}

/* A narrow store takes only some bits of its register. */
static LaneSet read_stored_shadow(Unset *unset, Opcode opcode, unsigned number)
{
    bool is_raw = opcode_family(opcode) != FAMILY_IMAGE && !opcode_accesses(opcode, MEMORY_FORMAT);

    return read_field_shadow(unset, number, opcode_accesses(opcode, MEMORY_HIGH_HALF) ? 16 : 0,
                             is_raw ? 8U * MIN(opcode_info(opcode)->bytes, 4) : 32);
}

void unset_follow_memory(Wave *wave, const Step *step)
{
    const Instruction *instruction = &step->instruction;
    LaneSet exec = wave_exec(wave);

    for (unsigned i = 0; i < step->read_count; i++) {
        unsigned number = step->registers[i];
        bool is_data =
            names(&instruction->src[SRC_DATA], number) || names(&instruction->src[SRC_DATA1], number);

        forget_blame(unset_of(wave));

        LaneSet shadow = is_data ? read_stored_shadow(unset_of(wave), instruction->opcode, number)
                                 : read_shadow(unset_of(wave), number, 0);

        if (!is_data)
            unset_report(wave, number >= REGISTER_V0 || !shadow ? shadow & exec : exec, USE_ADDRESS);
        else if (!stores_to_variable(instruction->opcode))
            unset_report(wave, shadow & exec, USE_DATA);
    }
    for (unsigned i = step->read_count; i < step->register_count; i++)
        set_vector(unset_of(wave), step->registers[i], step->registers[i] >= REGISTER_V0 ? exec : UINT64_MAX,
                   0);
}

/* Flags */

static uint8_t flag_of(Wave *wave, UnsetOrigin origin)
{
    UnsetOrigins *origins = wave->worker->observations[OBSERVER_UNSET];
    unsigned flag = 1 + SOURCE_COUNT;

    if (origin.source < SOURCE_UNDEFINED)
        return (uint8_t)(1 + origin.source);
    while (flag < origins->count && origins->items[flag].step != origin.step)
        flag++;
    if (flag == COUNT_OF(origins->items))
        return (uint8_t)(1 + origin.source);
    origins->items[flag] = origin;
    origins->count = MAX(origins->count, flag + 1);
    return (uint8_t)flag;
}

static UnsetOrigin origin_of(const Wave *wave, uint8_t flag)
{
    const UnsetOrigins *origins = wave->worker->observations[OBSERVER_UNSET];
    UnsetSource source = flag - 1U;

    if (source >= SOURCE_COUNT)
        return origins->items[flag];
    return (UnsetOrigin){source < SOURCE_UNDEFINED ? wave->step : NULL, source};
}

/* Flags are read a word at a time, so their arrays have FLAG_PADDING more. */
static uint32_t flags_at(const uint8_t *flags)
{
    uint32_t word;

    memcpy(&word, flags, sizeof word);
    return word;
}

/* The usual case. */
static bool is_all_set(const MemoryAccess *access, const uint8_t *flags)
{
    uint32_t any = 0;

    for (uint32_t at = 0; at < access->size; at += 4) {
        if (access->lowest == access->highest) {
            any |= flags_at(flags + at + access->lowest);
        } else if (access->lanes == UINT32_MAX || access->lanes == UINT64_MAX) {
            for (unsigned first = 0; first < MAX_LANES && access->lanes >> first; first += ROW_LANES)
                FOR_EACH_ROW_LANE (lane)
                    any |= flags_at(flags + at + (access->offsets + first)[lane]);
        } else {
            FOR_EACH_LANE (lane, access->lanes)
                any |= flags_at(flags + at + access->offsets[lane]);
        }
    }
    return !(any & low_mask(8 * access->size));
}

/* The flags of the bytes that go into one register. */
static uint32_t word_flags(const MemoryAccess *access, const uint8_t *first)
{
    return flags_at(first) & (uint32_t)low_mask(8 * access->size);
}

static void load_shadow(Wave *wave, const MemoryAccess *access, const uint8_t *flags, unsigned word)
{
    Opcode opcode = wave->step->instruction.opcode;
    LaneSet shadow = 0, partial = 0;
    uint32_t bits[MAX_LANES];

    FOR_EACH_LANE (lane, access->lanes) {
        uint32_t found = word_flags(access, flags + access->offsets[lane] + 4 * word);

        if (!found)
            continue;
        if (!shadow)
            unset_of(wave)->latest = origin_of(wave, (uint8_t)(found >> (trailing_zeros(found) & ~7U)));
        shadow |= only_lane(lane);
        bits[lane] = 0;
        for (unsigned shift = 0; shift < 32; shift += 8)
            bits[lane] |= found >> shift & UINT8_MAX ? (uint32_t)UINT8_MAX << shift : 0;
        partial |= access->size >= 4 && bits[lane] != UINT32_MAX ? only_lane(lane) : 0;
    }
    if (shadow)
        shadow &= ~bounds_excused_lanes(wave);
    if (opcode_accesses(opcode, MEMORY_LOW_HALF | MEMORY_HIGH_HALF))
        set_half(unset_of(wave), access->result, opcode_accesses(opcode, MEMORY_HIGH_HALF), access->lanes,
                 shadow);
    else
        set_vector(unset_of(wave), access->result + word, access->lanes, shadow);
    if (partial & shadow)
        unset_keep_bits(unset_of(wave), access->result + word, partial & shadow, bits);
}

/* The data of an atomic has been reported, if it was unset. */
static void store_shadow(Wave *wave, const MemoryAccess *access, uint8_t *flags, unsigned word)
{
    Unset *unset = unset_of(wave);

    forget_blame(unset);

    bool is_high = opcode_accesses(wave->step->instruction.opcode, MEMORY_HIGH_HALF);
    LaneSet shadow =
        access->kind == ACCESS_STORE ? read_shadow(unset, access->data + word, is_high) & access->lanes : 0;
    uint8_t flag = shadow ? flag_of(wave, unset->latest) : 0;
    const uint32_t *offsets = access->offsets;

    flags += 4 * word;
    FOR_EACH_LANE (lane, access->size >= 4 ? access->lanes & ~shadow : 0)
        memset(flags + offsets[lane], 0, 4);
    FOR_EACH_LANE (lane, access->size >= 4 ? shadow : access->lanes) {
        uint32_t bits = !has_lane(shadow, lane) ? 0
                        : is_high ? UINT32_MAX
                                  : unset_bits_in_lane(unset, access->data + word, (unsigned)lane);

        for (unsigned byte = 0; byte < MIN(access->size, 4); byte++)
            flags[offsets[lane] + byte] = bits >> 8 * byte & UINT8_MAX ? flag : 0;
    }
}

/* The step has cleared the shadows of its result already. */
static void load_transposed_shadow(Wave *wave, const MemoryAccess *access, const uint8_t *flags)
{
    unsigned size = transposed_bits(access) / 8;

    unset_of(wave)->latest = (UnsetOrigin){wave->step, SOURCE_LDS};
    FOR_EACH_LANE (lane, access->lanes & ~bounds_excused_lanes(wave)) {
        LinePlace place = transposed_place(wave->size, 8 * size, (unsigned)lane);
        LaneSet shadow = 0;

        for (unsigned byte = 0; byte < access->size; byte++)
            shadow |= flags[access->offsets[lane] + byte] ? only_lane(place.first_lane + byte / size) : 0;
        write_shadow(unset_of(wave), access->result + place.word, place.shift / 16U, shadow, shadow);
    }
}

/* An atomic leaves unwritten memory as it is, unless it replaces the whole value. */
void unset_follow_access(Wave *wave, const MemoryAccess *access)
{
    Unset *unset = unset_of(wave);
    uint8_t *flags = access->space == MEMORY_LDS ? wave->group->observations[OBSERVER_UNSET] : unset->scratch;
    bool replaces =
        access->kind == ACCESS_STORE || (access->kind == ACCESS_ATOMIC && atomic_replaces(wave->step));

    if (!access->result && !replaces)
        return;
    if (!(replaces && unset->count) && is_all_set(access, flags))
        return;
    if (wave->step->is_transposing) {
        load_transposed_shadow(wave, access, flags);
        return;
    }
    for (unsigned word = 0; word < divide_up(access->size, 4); word++) {
        if (access->result)
            load_shadow(wave, access, flags, word);
        if (replaces)
            store_shadow(wave, access, flags, word);
    }
}
