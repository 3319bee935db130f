/* What follows from an instruction's operands: the registers it uses, and the shape of an image access. */
#include "target-amdgpu/isa/instruction.h"

#include "support/bits.h"
#include "target-amdgpu/isa/layout.h"

static void add_read(RegisterUse *use, unsigned first, unsigned count)
{
    use->reads[use->read_count++] = (RegisterRange){(uint16_t)first, (uint16_t)count};
}

static void add_write(RegisterUse *use, unsigned first, unsigned count)
{
    use->writes[use->write_count++] = (RegisterRange){(uint16_t)first, (uint16_t)count};
}

static bool names_registers(const Operand *operand)
{
    return (operand->kind == OPERAND_REGISTER) & (operand->first != REGISTER_NULL);
}

/* Of an instruction, or of one half of a pair. */
static inline void add_operation(RegisterUse *use, Opcode opcode, const Operand *dst, const Operand *sources,
                                 unsigned source_count)
{
    const OpcodeInfo *info = opcode_info(opcode);
    unsigned count = use->read_count;

    /* Each source is written down, and kept only if it counts. A branch on that would often be mispredicted.
     */
    for (unsigned i = 0; i < source_count; i++) {
        use->reads[count] = (RegisterRange){sources[i].first, sources[i].count};
        count += (info->src[i] != SLOT_NONE) & names_registers(&sources[i]);
    }
    use->read_count = (uint8_t)count;
    if (info->dst[0] != SLOT_NONE && names_registers(dst)) {
        add_write(use, dst->first, dst->count);
        if (info->properties & ISA_READS_DST)
            add_read(use, dst->first, dst->count);
    }
    if (info->properties & ISA_WRITES_SRC)
        add_write(use, sources[0].first, sources[0].count);
}

static void add_unnamed(RegisterUse *use, Opcode opcode, unsigned mask_size)
{
    uint32_t properties = opcode_info(opcode)->properties;
    bool is_vector = opcode_family(opcode) >= FAMILY_VOP1;

    /* A scalar instruction works on as much of EXEC as its destination holds. */
    if (opcode_family(opcode) == FAMILY_SOP1)
        mask_size = slot_bits((Slot)opcode_info(opcode)->dst[0]) / 32;
    if (properties & ISA_READS_EXEC || (is_vector && !(properties & ISA_IGNORES_EXEC)))
        add_read(use, REGISTER_EXEC, mask_size);
    if (properties & ISA_READS_VCC)
        add_read(use, REGISTER_VCC, mask_size);
    if (properties & ISA_READS_M0)
        add_read(use, REGISTER_M0, 1);
    if (properties & ISA_READS_SCC)
        add_read(use, REGISTER_SCC, 1);
    if (properties & ISA_WRITES_EXEC)
        add_write(use, REGISTER_EXEC, mask_size);
    if (properties & ISA_WRITES_SCC)
        add_write(use, REGISTER_SCC, 1);
}

void instruction_registers(const Instruction *instruction, unsigned wave_size, RegisterUse *use)
{
    Opcode opcode = instruction->opcode;
    const Operand *second = &instruction->dst[1];

    use->read_count = use->write_count = 0;
    add_operation(use, opcode, &instruction->dst[0], instruction->src, MAX_SLOTS);
    if (instruction->dual)
        add_operation(use, instruction->dual, second, &instruction->src[SRC_DUAL], SRC_DUAL);
    else if (opcode_info(opcode)->dst[1] != SLOT_NONE && names_registers(second))
        add_write(use, second->first, second->count);
    if (opcode_family(opcode) == FAMILY_IMAGE)
        for (unsigned i = 0; i < instruction->image.address_count; i++)
            add_read(use, instruction->image.address[i], 1);
    add_unnamed(use, opcode, wave_size / 32);
}

enum { RAY_GROUPS = 5, VECTOR_SIZE = 3 };

/* A ray is a node, a distance, an origin, a direction and its inverse; a16 packs the last two together. */
static unsigned ray_groups(const Instruction *instruction, uint8_t *sizes)
{
    sizes[0] = instruction->opcode == IMAGE_BVH64_INTERSECT_RAY ? 2 : 1;
    sizes[1] = 1;
    sizes[2] = sizes[3] = sizes[4] = VECTOR_SIZE;
    return RAY_GROUPS - instruction->image.a16;
}

unsigned image_address_count(const Instruction *instruction)
{
    static const struct {
        uint8_t coordinates, gradients; /* the gradients in one direction */
    } shapes[] = {
        [DIM_1D] = {1, 1},       [DIM_2D] = {2, 2},
        [DIM_3D] = {3, 3},       [DIM_CUBE] = {3, 2},
        [DIM_1D_ARRAY] = {2, 1}, [DIM_2D_ARRAY] = {3, 2},
        [DIM_2D_MSAA] = {3, 2},  [DIM_2D_MSAA_ARRAY] = {4, 2},
    };
    uint32_t access = opcode_info(instruction->opcode)->access;
    unsigned count = count_ones(access & (MEMORY_OFFSET | MEMORY_BIAS | MEMORY_COMPARE));
    unsigned gradients = shapes[instruction->image.dimension].gradients;
    unsigned body = access & MEMORY_NO_COORDINATES ? 0 : shapes[instruction->image.dimension].coordinates;

    if (access & MEMORY_RAY) {
        uint8_t sizes[RAY_GROUPS];

        for (unsigned i = ray_groups(instruction, sizes); i-- > 0;)
            count += sizes[i];
        return count;
    }
    if (access & MEMORY_GRADIENTS)
        count += 2 * (access & MEMORY_G16 ? (gradients + 1) / 2 : gradients);
    if (access & (MEMORY_LEVEL | MEMORY_LEVEL_CLAMP))
        body++;
    return count + (instruction->image.a16 ? (body + 1) / 2 : body);
}

/* Before gfx11, image_msaa_load is an ordinary load of one sample. */
bool image_gathers(const Target *target, Opcode opcode)
{
    return opcode_accesses(opcode, MEMORY_GATHER) &&
           (opcode_accesses(opcode, MEMORY_SAMPLER) || target_is_among(target, SINCE_GFX11));
}

static unsigned image_data_count(const Target *target, const Instruction *instruction)
{
    unsigned count =
        image_gathers(target, instruction->opcode) ? 4 : MAX(count_ones(instruction->image.dmask), 1);

    if (instruction->image.d16 && target_has(target, FEATURE_IMAGE_PACKED_D16))
        count = (count + 1) / 2;
    return count + instruction->memory.reports_fault;
}

unsigned image_free_addresses(const Target *target, Opcode opcode)
{
    switch (layout_choose(target, opcode)) {
    case ENCODING_MIMG_GFX8: return 1;
    case ENCODING_MIMG_GFX10: return 13;
    case ENCODING_VSAMPLE: return 4;
    default: return 5;
    }
}

static bool is_one_run(const ImageFields *image)
{
    for (unsigned i = 1; i < image->address_count; i++)
        if (image->address[i] != image->address[0] + i)
            return false;
    return true;
}

unsigned image_address_groups(const Target *target, const Instruction *instruction,
                              uint8_t sizes[MAX_IMAGE_ADDRESSES])
{
    unsigned count = instruction->image.address_count;
    unsigned groups = MIN(count, image_free_addresses(target, instruction->opcode));

    if (!target_is_among(target, SINCE_GFX12) && instruction->form != FORM_LONG &&
        is_one_run(&instruction->image))
        groups = 1;
    if (groups > 1 && groups < count && opcode_accesses(instruction->opcode, MEMORY_RAY))
        return ray_groups(instruction, sizes);
    for (unsigned i = 0; i < groups; i++)
        sizes[i] = (uint8_t)(i + 1 < groups ? 1 : count - i);
    return groups;
}

unsigned memory_source_count(const Target *target, const Instruction *instruction, unsigned index)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);

    if (info->src[index] != SLOT_VARIES)
        return slot_registers((Slot)info->src[index], 0);
    if (info->family == FAMILY_IMAGE)
        return index == SRC_DATA ? image_data_count(target, instruction) : instruction->image.r128 ? 4 : 8;
    if (info->family == FAMILY_BUFFER)
        return (unsigned)instruction->memory.has_index + instruction->memory.has_offset;
    return info->family == FAMILY_SCRATCH || instruction->src[SRC_BASE].kind != OPERAND_NONE ? 1 : 2;
}

unsigned memory_result_count(const Target *target, unsigned wave_size, const Instruction *instruction)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);

    if (info->access & MEMORY_TILE)
        return slot_registers((Slot)info->dst[0], 0) * 32 / wave_size;
    if (info->family != FAMILY_IMAGE)
        return slot_registers((Slot)info->dst[0], 0) + instruction->memory.reports_fault;
    return image_data_count(target, instruction) / (info->access & MEMORY_SWAP_IF_EQUAL ? 2 : 1);
}

OffsetRange memory_offset_range(const Target *target, Opcode opcode)
{
    const OpcodeInfo *info = opcode_info(opcode);
    unsigned bits = info->family == FAMILY_SMEM ? target->scalar_offset_bits : target->flat_offset_bits;
    bool has_address = info->src[SRC_ADDRESS] != SLOT_NONE || info->src[SRC_BASE] != SLOT_NONE ||
                       info->src[SRC_OFFSET] != SLOT_NONE;

    if (info->family == FAMILY_DS)
        return (OffsetRange){0, opcode == DS_NOP ? 0 : info->access & MEMORY_PAIR ? UINT8_MAX : UINT16_MAX};
    if (info->family == FAMILY_IMAGE || !has_address)
        return (OffsetRange){0, 0};
    if (info->family == FAMILY_BUFFER)
        return (OffsetRange){0, (1 << target->buffer_offset_bits) - 1};

    int32_t highest = (1 << (bits - 1)) - 1;
    bool is_unsigned = info->access & MEMORY_DESCRIPTOR ||
                       (info->family == FAMILY_FLAT && !target_is_among(target, SINCE_GFX12));

    return (OffsetRange){is_unsigned ? 0 : -highest - 1, highest};
}
