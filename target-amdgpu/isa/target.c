/* The table of targets, and how many waves fit on each. */
#include "target-amdgpu/isa/target.h"

#include "support/bits.h"

enum {
    ELF_MACHINE_MASK = 0xff,
    MAX_GROUPS_WITH_BARRIERS = 32, /* on SIMDS_PER_GROUP SIMDs */
};

/* clang-format off */

#define HAS(feature) .features[FEATURE_##feature] = true

#define MODERN_IMAGES                                                                                    \
    HAS(IMAGES), HAS(IMAGES_GFX10), HAS(IMAGE_GATHER4H), HAS(IMAGE_R128), HAS(IMAGE_A16),                \
    HAS(IMAGE_PACKED_D16), HAS(IMAGE_DIMENSION)

#define RDNA                                                                                             \
    HAS(KERNELS), HAS(CORE), HAS(RDNA), HAS(DOT2), HAS(MATRICES), HAS(WAVE64), HAS(WGP_MODE),            \
    HAS(BUFFER_FORMATS), MODERN_IMAGES, .vgpr_unit = 8, .max_vgprs = 256, .max_sgprs = 106,              \
    .max_lds_bytes = 64 << 10, .lds_pool = 128 << 10, .lds_granule = 1024

#define VGPR_FILE(size) .vgpr_file = (size), .vgpr_granule = (size) / 64

#define RDNA3                                                                                            \
    .generation = GENERATION_GFX11, RDNA, HAS(GFX11_ONLY), HAS(HALF_REGISTER_NAMES),                     \
    HAS(IEEE_MODE), HAS(CONSTANT_SOFFSET),                                                               \
    .scalar_offset_bits = 21, .flat_offset_bits = 13, .buffer_offset_bits = 12

#define RDNA3_5 RDNA3, HAS(SCALAR_FLOAT), HAS(DPP_SCALAR_SRC1)

#define GFX12_AND_LATER                                                                                  \
    HAS(GFX12), HAS(SCALAR_FLOAT), HAS(SCALAR_TRANS), HAS(SCALAR_SUBDWORD_LOADS), HAS(SPLIT_COUNTERS),   \
    HAS(SPLIT_BARRIER), HAS(IEEE_MIN_MAX), HAS(FP8_CONVERSIONS), HAS(PACKED_ATOMICS),                    \
    HAS(MEMORY_SCOPES), HAS(GROUP_IDS_IN_TTMP), HAS(DUAL_MOVES_SHARE_BANK), HAS(SIGNED_SCRATCH),         \
    HAS(DPP_SCALAR_SRC1), HAS(WAVE_WIDE_PERMUTE), HAS(WIDE_CYCLES), HAS(DUAL_SAME_VGPR),                 \
    .scalar_offset_bits = 24, .flat_offset_bits = 24, .buffer_offset_bits = 23

#define RDNA4                                                                                            \
    .generation = GENERATION_GFX12, RDNA, GFX12_AND_LATER, HAS(GFX12_ONLY), HAS(FP8_MATRICES),           \
    HAS(SPARSE_MATRICES), HAS(IMAGE_FLOAT_MIN_MAX), HAS(IMAGE_FLOAT_ADD), HAS(STORES_REPEAT_RED)

/* Of these chips, only the image instructions are assembled and disassembled. */
#define IMAGES_ONLY(chip_generation, sgprs) \
    .generation = (chip_generation), HAS(WAVE64), HAS(OLD_IMAGES), .max_vgprs = 256, .max_sgprs = (sgprs)

enum {
    GFX11_HAZARDS = HAZARD_CMPX_PERMLANE | HAZARD_PARTIAL_FORWARDING | HAZARD_MASK_WRITE |
                    HAZARD_SCRATCH_SWIZZLE | HAZARD_VGPR_RELEASE | HAZARD_DUAL_INTERLOCK | HAZARD_LONG_CLAUSE,
    RDNA3_HAZARDS = GFX11_HAZARDS | HAZARD_TRANS_USE | HAZARD_MAD_FORWARDING,
    RDNA4_HAZARDS = HAZARD_CMPX_PERMLANE | HAZARD_VALU_READ_SGPR | HAZARD_SYSTEM_STORE |
                    HAZARD_GETPC_EXTENSION | HAZARD_VGPR_RELEASE | HAZARD_UNORDERED_WRITES |
                    HAZARD_LONG_CLAUSE | HAZARD_SCALAR_SUBDWORD_SIZE,
    GFX1250_HAZARDS = HAZARD_CMPX_PERMLANE | HAZARD_TRANS_COEXECUTION | HAZARD_SETREG_MODE | HAZARD_GETREG |
                      HAZARD_SCRATCH_BASE | HAZARD_ENTRY | HAZARD_UNORDERED_WRITES | HAZARD_DUAL_LAST_VGPR |
                      HAZARD_MATRIX_COEXECUTION,
};

static const Target targets[] = {
    {"gfx1200", 0x48, RDNA4, VGPR_FILE(1536), .hazards = RDNA4_HAZARDS},
    {"gfx1201", 0x4e, RDNA4, VGPR_FILE(1536), .hazards = RDNA4_HAZARDS},
    {"gfx1100", 0x41, RDNA3, VGPR_FILE(1536), .hazards = RDNA3_HAZARDS | HAZARD_USER_SGPR_INIT},
    {"gfx1101", 0x46, RDNA3, VGPR_FILE(1536), .hazards = RDNA3_HAZARDS},
    {"gfx1102", 0x47, RDNA3, VGPR_FILE(1024), .hazards = RDNA3_HAZARDS | HAZARD_USER_SGPR_INIT},
    {"gfx1103", 0x44, RDNA3, VGPR_FILE(1024), .hazards = RDNA3_HAZARDS},
    {"gfx1150", 0x43, RDNA3_5, VGPR_FILE(1024), .hazards = GFX11_HAZARDS | HAZARD_POINT_SAMPLE},
    {"gfx1151", 0x4a, RDNA3_5, VGPR_FILE(1536), .hazards = GFX11_HAZARDS | HAZARD_POINT_SAMPLE},
    {"gfx1152", 0x55, RDNA3_5, VGPR_FILE(1024), .hazards = GFX11_HAZARDS | HAZARD_POINT_SAMPLE},
    {"gfx1153", 0x58, RDNA3_5, VGPR_FILE(1024), .hazards = GFX11_HAZARDS},
    {"gfx1250", 0x549, .generation = GENERATION_GFX1250, GFX12_AND_LATER, VGPR_FILE(1024),
     HAS(KERNELS), HAS(CORE), HAS(GFX1250), HAS(DEEP_MATRICES), HAS(VGPR_MSB), HAS(ALIGNED_VGPRS),
     HAS(LITERAL64), HAS(XCNT), HAS(WIDE_BUFFERS), HAS(SCALE_OFFSET), HAS(VOPD3), HAS(D16_CLOBBERS),
     HAS(WRITE_BACK), .vgpr_unit = 16, .max_vgprs = 1024, .max_sgprs = 106,
     .max_lds_bytes = 320 << 10, .lds_pool = 320 << 10, .lds_granule = 2048, .hazards = GFX1250_HAZARDS},

    /* A generic target has the features and registers that all chips of its family have, and the hazards that
     * any of them has. The top byte of its flags is the version of that definition. */
    {"gfx11-generic", 0x1000054, .version = 1103, RDNA3, VGPR_FILE(1024),
     .hazards = RDNA3_HAZARDS | HAZARD_USER_SGPR_INIT | HAZARD_POINT_SAMPLE},
    {"gfx12-generic", 0x1000059, .version = 1200, RDNA4, VGPR_FILE(1536), .hazards = RDNA4_HAZARDS},

    {"tonga",   0x29,  .version = 802, IMAGES_ONLY(GENERATION_GFX8, 102), HAS(IMAGES), HAS(IMAGE_R128)},
    {"gfx900",  0x12c, IMAGES_ONLY(GENERATION_GFX9, 102), HAS(IMAGES), HAS(IMAGE_GATHER4H),
     HAS(IMAGE_A16), HAS(IMAGE_PACKED_D16)},
    {"gfx1030", 0x36,  IMAGES_ONLY(GENERATION_GFX10, 106), MODERN_IMAGES, HAS(OLD_IMAGES_GFX10),
     HAS(IMAGE_FLOAT_MIN_MAX)},
};

/* clang-format on */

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
