/* A texel in registers, and the formatted buffer instructions, which need little more than that. */
#include "runtime/texture/unit.h"

#include "support/bits.h"
#include "target-amdgpu/isa/instruction.h"

#include <inttypes.h>

enum { FORMAT_UNBOUND = 0, IDENTITY_SELECTS = SELECT_X | SELECT_Y << 3 | SELECT_Z << 6 | SELECT_W << 9 };

/* A 16-bit component leaves the other half of its register alone. */
void data_write(Wave *wave, unsigned lane, DataRegisters data, const TexelFormat *format, Texel texel)
{
    for (unsigned component = 0, slot = data.high_half; component < TEXEL_COMPONENTS; component++) {
        uint32_t *word;
        unsigned shift = slot % 2 * 16;

        if (!(data.mask >> component & 1))
            continue;
        word = &wave_vector(wave, data.first + (data.d16 ? slot / 2 : slot))[lane];
        if (data.d16)
            *word = (*word & ~(0xffffU << shift)) | (uint32_t)format_narrow(format, texel.bits[component])
                                                        << shift;
        else
            *word = texel.bits[component];
        slot++;
    }
}

/* A component that the shader does not give is zero on RDNA3, and a copy of the first one on RDNA4. */
Texel data_read(Wave *wave, unsigned lane, DataRegisters data, const TexelFormat *format)
{
    Texel texel = {0};

    for (unsigned component = 0, next = data.high_half; component < TEXEL_COMPONENTS; component++) {
        if (!(data.mask >> component & 1) && !target_has(wave_target(wave), FEATURE_STORES_REPEAT_RED))
            continue;

        unsigned slot = data.mask >> component & 1 ? next++ : data.high_half;
        uint32_t word = wave_vector(wave, data.first + (data.d16 ? slot / 2 : slot))[lane];

        texel.bits[component] = data.d16 ? format_widen(format, (uint16_t)(word >> (slot % 2 * 16))) : word;
    }
    return texel;
}

/* A descriptor's OOB_SELECT: what its count limits. */
typedef enum Bounds { BOUNDS_INDEX_AND_STRIDE, BOUNDS_INDEX, BOUNDS_NONE, BOUNDS_BYTES } Bounds;

typedef struct TexelBuffer {
    uint64_t address, stride, count;
    Bounds bounds;
    TexelFormat format;
} TexelBuffer;

static TexelBuffer read_texel_buffer(Wave *wave, const Instruction *instruction)
{
    DescriptorLayout layout = target_descriptor_layout(wave_target(wave));
    const uint32_t *words = wave_scalars(wave, instruction->src[SRC_BASE].first);
    bool typed = opcode_accesses(instruction->opcode, MEMORY_TYPED);
    unsigned code = (unsigned)field_get(layout, words, FIELD_TEXELS_FORMAT);
    TexelBuffer buffer = {.address = field_get(layout, words, FIELD_TEXELS_ADDRESS),
                          .stride = field_get(layout, words, FIELD_TEXELS_STRIDE),
                          .count = field_get(layout, words, FIELD_TEXELS_COUNT)};

    buffer.bounds = (Bounds)field_get(layout, words, FIELD_TEXELS_BOUNDS);
    if (code == FORMAT_UNBOUND)
        return (TexelBuffer){0};
    if (field_get(layout, words, FIELD_TEXELS_SWIZZLE))
        wave_fault(wave, REPORT_INSTRUCTION, WHOLE_WAVE,
                   "the emulator has no formatted access to swizzled buffers");
    if (!format_from_fields(&buffer.format, typed ? instruction->memory.format : code,
                            typed ? IDENTITY_SELECTS
                                  : (unsigned)field_get(layout, words, FIELD_TEXELS_SELECTS)))
        wave_fault(wave, REPORT_INSTRUCTION, WHOLE_WAVE, "the emulator lacks the buffer's format");
    return buffer;
}

static bool is_in_range(const TexelBuffer *buffer, uint32_t index, uint64_t end_offset)
{
    switch (buffer->bounds) {
    case BOUNDS_INDEX_AND_STRIDE: return index < buffer->count && end_offset <= buffer->stride;
    case BOUNDS_INDEX: return index < buffer->count;
    case BOUNDS_NONE: return buffer->count != 0;
    default: return end_offset <= buffer->count;
    }
}

/* NULL if the texel is out of range. */
static uint8_t *locate_texel(Wave *wave, unsigned lane, const Instruction *instruction,
                             const TexelBuffer *buffer, AccessKind kind)
{
    const MemoryFields *memory = &instruction->memory;
    const Operand *scalar = &instruction->src[SRC_OFFSET];
    unsigned first = instruction->src[SRC_ADDRESS].first - REGISTER_V0;
    uint32_t index = memory->has_index ? wave_vector(wave, first)[lane] : 0;
    uint64_t offset = (uint64_t)memory->offset +
                      (memory->has_offset ? wave_vector(wave, first + memory->has_index)[lane] : 0);

    offset += scalar->kind == OPERAND_REGISTER ? *wave_scalars(wave, scalar->first) : scalar->value;
    if (!is_in_range(buffer, index, offset + buffer->format.bytes)) {
        wave_out_of_bounds(wave, lane,
                           "index %" PRId32 " is outside texel buffer '%s', which has %" PRIu64 " texels",
                           (int32_t)index, wave_allocation_name(wave, buffer->address), buffer->count);
        return NULL;
    }
    return wave_access(wave, lane, buffer->address + (index * buffer->stride) + offset, buffer->format.bytes,
                       kind);
}

void texel_buffer_execute(Wave *wave, const Instruction *instruction)
{
    static const uint8_t zeros[TEXEL_MAX_BYTES];
    TexelBuffer buffer = read_texel_buffer(wave, instruction);
    bool stores = opcode_accesses(instruction->opcode, MEMORY_STORE);
    DataRegisters data = {
        .first = (stores ? instruction->src[SRC_DATA] : instruction->dst[0]).first - REGISTER_V0,
        .mask = (unsigned)low_mask(opcode_info(instruction->opcode)->bytes),
        .d16 = opcode_accesses(instruction->opcode, MEMORY_D16),
        .high_half = opcode_accesses(instruction->opcode, MEMORY_HIGH_HALF),
    };

    for (uint64_t lanes = wave_active_lanes(wave); lanes; lanes &= lanes - 1) {
        unsigned lane = trailing_zeros(lanes);
        uint8_t *bytes = locate_texel(wave, lane, instruction, &buffer, stores ? ACCESS_STORE : ACCESS_LOAD);

        if (!stores)
            data_write(wave, lane, data, &buffer.format,
                       format_decode(&buffer.format, bytes ? bytes : zeros));
        else if (bytes)
            format_encode(&buffer.format, data_read(wave, lane, data, &buffer.format), bytes);
    }
}
