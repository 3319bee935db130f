/* The table of targets, and how many waves fit on each. */
#include "target-amdgpu/isa/target.h"

#include "support/bits.h"

enum {
    MODERN_IMAGES = FEATURE_IMAGES | FEATURE_IMAGE_R128 | FEATURE_IMAGE_A16 | FEATURE_IMAGE_PACKED_D16 |
                    FEATURE_IMAGE_DIMENSION,
    GFX12_FEATURES = FEATURE_KERNELS | FEATURE_WAVE_WIDE_PERMUTE | FEATURE_SCALAR_SUBDWORD_LOADS |
                     FEATURE_SCALAR_FLOAT | FEATURE_SPLIT_COUNTERS | FEATURE_SPLIT_BARRIER |
                     FEATURE_MEMORY_SCOPES | FEATURE_GROUP_IDS_IN_TTMP | FEATURE_DUAL_MOVES_SHARE_BANK |
                     FEATURE_SIGNED_SCRATCH | FEATURE_DPP_SCALAR_SRC1 | FEATURE_WIDE_CYCLES,

    ELF_MACHINE_MASK = 0xff,
    MAX_GROUPS_WITH_BARRIERS = 32, /* on SIMDS_PER_GROUP SIMDs */
};

#define RDNA_LDS .max_lds_bytes = 64 << 10, .lds_pool = 128 << 10, .lds_granule = 1024
#define RDNA_REGISTERS(file) \
    .vgpr_file = (file), .vgpr_granule = (file) / 64, .vgpr_unit = 8, .max_vgprs = 256, .max_sgprs = 106

#define RDNA3(target_name, flags, file, more_hazards)                                                     \
    {.name = #target_name,                                                                                \
     .generation = GENERATION_GFX11,                                                                      \
     .features = FEATURE_KERNELS | FEATURE_WAVE64 | MODERN_IMAGES | FEATURE_WGP_MODE |                    \
                 FEATURE_HALF_REGISTER_NAMES | FEATURE_CONSTANT_SOFFSET,                                  \
     .hazards = HAZARD_CMPX_PERMLANE | HAZARD_TRANS_USE | HAZARD_PARTIAL_FORWARDING | HAZARD_MASK_WRITE | \
                HAZARD_MAD_FORWARDING | HAZARD_SCRATCH_SWIZZLE | HAZARD_VGPR_RELEASE | (more_hazards),    \
     .elf_flags = (flags),                                                                                \
     RDNA_REGISTERS(file),                                                                                \
     RDNA_LDS,                                                                                            \
     .scalar_offset_bits = 21,                                                                            \
     .flat_offset_bits = 13,                                                                              \
     .buffer_offset_bits = 12}

#define RDNA4(target_name, flags)                                                       \
    {.name = #target_name,                                                              \
     .generation = GENERATION_GFX12,                                                    \
     .features = GFX12_FEATURES | FEATURE_WAVE64 | MODERN_IMAGES | FEATURE_WGP_MODE,    \
     .hazards = HAZARD_CMPX_PERMLANE | HAZARD_VALU_READ_SGPR | HAZARD_SYSTEM_STORE |    \
                HAZARD_GETPC_EXTENSION | HAZARD_VGPR_RELEASE | HAZARD_UNORDERED_WRITES, \
     .elf_flags = (flags),                                                              \
     RDNA_REGISTERS(1536),                                                              \
     RDNA_LDS,                                                                          \
     .scalar_offset_bits = 24,                                                          \
     .flat_offset_bits = 24,                                                            \
     .buffer_offset_bits = 23}

#define IMAGES_ONLY(target_name, column, flags, sgprs, image_features) \
    {.name = #target_name,                                             \
     .generation = (column),                                           \
     .features = FEATURE_WAVE64 | FEATURE_IMAGES | (image_features),   \
     .elf_flags = (flags),                                             \
     .max_vgprs = 256,                                                 \
     .max_sgprs = (sgprs)}

static const Target targets[] = {
    RDNA4(gfx1200, 0x48),
    RDNA4(gfx1201, 0x4e),
    RDNA3(gfx1100, 0x41, 1536, HAZARD_USER_SGPR_INIT),
    RDNA3(gfx1101, 0x46, 1536, 0),
    RDNA3(gfx1102, 0x47, 1024, HAZARD_USER_SGPR_INIT),
    RDNA3(gfx1103, 0x44, 1024, 0),
    {
        .name = "gfx1250",
        .generation = GENERATION_GFX1250,
        .features = GFX12_FEATURES | FEATURE_VGPR_MSB | FEATURE_ALIGNED_VGPRS | FEATURE_LITERAL64 |
                    FEATURE_XCNT | FEATURE_WIDE_BUFFERS | FEATURE_SCALE_OFFSET | FEATURE_VOPD3 |
                    FEATURE_D16_CLOBBERS | FEATURE_WRITE_BACK,
        .hazards = HAZARD_CMPX_PERMLANE | HAZARD_TRANS_COEXECUTION | HAZARD_SETREG_MODE | HAZARD_GETREG |
                   HAZARD_SCRATCH_BASE | HAZARD_ENTRY | HAZARD_UNORDERED_WRITES,
        .elf_flags = 0x549,
        .vgpr_file = 1024,
        .vgpr_granule = 16,
        .vgpr_unit = 16,
        .max_vgprs = 1024,
        .max_sgprs = 106,
        .max_lds_bytes = 320 << 10,
        .lds_pool = 320 << 10,
        .lds_granule = 2048,
        .scalar_offset_bits = 24,
        .flat_offset_bits = 24,
        .buffer_offset_bits = 23,
    },
    IMAGES_ONLY(tonga, GENERATION_GFX8, 0x29, 102, FEATURE_IMAGE_R128),
    IMAGES_ONLY(gfx900, GENERATION_GFX9, 0x12c, 102, FEATURE_IMAGE_A16 | FEATURE_IMAGE_PACKED_D16),
    IMAGES_ONLY(gfx1030, GENERATION_GFX10, 0x36, 106, MODERN_IMAGES),
};

const Target *target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

const Target *target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}

const Target *target_from_elf_flags(uint32_t flags)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (((targets[i].elf_flags ^ flags) & ELF_MACHINE_MASK) == 0)
            return &targets[i];
    return NULL;
}

static uint32_t waves_per_workgroup(KernelShape shape)
{
    return (uint32_t)divide_up(MAX(shape.workgroup_size, 1), shape.wave_size);
}

/* Waves arrive a workgroup at a time, so each resource is turned into a number of workgroups. */
Occupancy target_occupancy(const Target *target, KernelShape shape, uint32_t vgprs)
{
    uint32_t group_waves = waves_per_workgroup(shape);
    uint32_t granules = (uint32_t)divide_up(MAX(vgprs, 1), target->vgpr_granule * 32U / shape.wave_size);
    uint32_t by_vgprs = target->vgpr_file / target->vgpr_granule / granules * SIMDS_PER_GROUP / group_waves;
    uint32_t groups = MAX_WAVES_PER_SIMD * SIMDS_PER_GROUP / group_waves;
    Limiter limiter = LIMITER_WORKGROUP;

    if (group_waves > 1)
        groups = MIN(groups, MAX_GROUPS_WITH_BARRIERS);
    if (by_vgprs < groups) {
        groups = by_vgprs;
        limiter = LIMITER_VGPRS;
    }
    if (shape.lds_bytes) {
        uint32_t by_lds = (uint32_t)(target->lds_pool / align_up(shape.lds_bytes, target->lds_granule));

        if (by_lds < groups) {
            groups = by_lds;
            limiter = LIMITER_LDS;
        }
    }

    uint32_t waves = (uint32_t)divide_up((uint64_t)groups * group_waves, SIMDS_PER_GROUP);

    return (Occupancy){waves, waves == MAX_WAVES_PER_SIMD ? LIMITER_NONE : limiter};
}

uint32_t target_vgprs_for_waves(const Target *target, uint32_t wave_size, uint32_t waves)
{
    uint32_t granules = target->vgpr_file / target->vgpr_granule / MAX(waves, 1);

    return MIN(granules * target->vgpr_granule * 32 / wave_size, target->max_vgprs);
}

uint32_t target_vgpr_limit(const Target *target, KernelShape shape)
{
    return target_vgprs_for_waves(target, shape.wave_size,
                                  (uint32_t)divide_up(waves_per_workgroup(shape), SIMDS_PER_GROUP));
}
