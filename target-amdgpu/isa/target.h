/* The GPUs that wavecc knows, as rows of facts.
 *
 * Passes ask for a feature, a hazard or a limit, never for a name, so a new GPU is a new row. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_TARGET_H
#define WAVECC_TARGET_AMDGPU_ISA_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* GPUs of one generation lay out, number and spell their instructions alike. Which instructions a GPU has is
 * a matter of its features. */
typedef enum Generation {
    GENERATION_GFX11,
    GENERATION_GFX12,
    GENERATION_GFX1250,
    GENERATION_GFX8, /* of these three, the tables hold only the image instructions */
    GENERATION_GFX9,
    GENERATION_GFX10,
    GENERATION_COUNT,
} Generation;

/* Sets of generations, for the tables. */
enum {
    ON_GFX8 = 1 << GENERATION_GFX8,
    ON_GFX9 = 1 << GENERATION_GFX9,
    ON_GFX10 = 1 << GENERATION_GFX10,
    ON_GFX11 = 1 << GENERATION_GFX11,
    ON_GFX12 = 1 << GENERATION_GFX12,
    ON_GFX1250 = 1 << GENERATION_GFX1250,
    SINCE_GFX12 = ON_GFX12 | ON_GFX1250,
    SINCE_GFX11 = ON_GFX11 | SINCE_GFX12,
};

typedef enum Feature {
    FEATURE_NONE,    /* no target has it */
    FEATURE_KERNELS, /* can be compiled for and emulated; without it, only images are assembled */

    /* Sets of instructions, which the rows in tables/ ask for. The first six hold whatever came or went with
     * a generation and has no set of its own. */
    FEATURE_CORE,       /* on every target from gfx11 on */
    FEATURE_RDNA,       /* on gfx11 and gfx12, and dropped by gfx1250 */
    FEATURE_GFX11_ONLY, /* dropped by gfx12 */
    FEATURE_GFX12,      /* new in gfx12 */
    FEATURE_GFX12_ONLY, /* new in gfx12, and dropped by gfx1250 */
    FEATURE_GFX1250,    /* new in gfx1250 */
    FEATURE_SCALAR_FLOAT,
    FEATURE_SCALAR_TRANS,          /* v_s_rcp_f32 and its kin */
    FEATURE_SCALAR_SUBDWORD_LOADS, /* and 96-bit ones */
    FEATURE_SPLIT_COUNTERS,        /* s_wait_loadcnt and its kin, in place of s_waitcnt */
    FEATURE_SPLIT_BARRIER,         /* s_barrier_signal and s_barrier_wait */
    FEATURE_IEEE_MIN_MAX,          /* minimum and maximum, which propagate NaNs */
    FEATURE_FP8_CONVERSIONS,
    FEATURE_DOT2,           /* dot products of pairs of 16-bit floats */
    FEATURE_PACKED_ATOMICS, /* sums of such pairs */
    FEATURE_MATRICES,       /* 16x16x16 products */
    FEATURE_FP8_MATRICES,
    FEATURE_SPARSE_MATRICES,
    FEATURE_DEEP_MATRICES, /* gfx1250's products, dense and sparse, with up to 128 terms in each sum */
    FEATURE_BUFFER_FORMATS,
    FEATURE_IMAGES,
    FEATURE_IMAGES_GFX10, /* new in gfx10: 16-bit gradients, multisample loads, rays */
    FEATURE_IMAGE_GATHER4H,
    FEATURE_IMAGE_FLOAT_MIN_MAX,
    FEATURE_IMAGE_FLOAT_ADD,
    FEATURE_OLD_IMAGES,       /* dropped by gfx11 */
    FEATURE_OLD_IMAGES_GFX10, /* new in gfx10, and dropped by gfx11 */

    /* Fields, operands and behaviour. A few of these bring instructions too. */
    FEATURE_WAVE64,
    FEATURE_IMAGE_R128,
    FEATURE_IMAGE_A16,
    FEATURE_IMAGE_PACKED_D16,
    FEATURE_IMAGE_DIMENSION,   /* the dim field, and with it samples that return nothing */
    FEATURE_STORES_REPEAT_RED, /* a texel's missing components copy the first one, and are not zero */
    FEATURE_MEMORY_SCOPES,     /* scope and th, in place of glc, slc and dlc */
    FEATURE_GROUP_IDS_IN_TTMP, /* and not after the user SGPRs */
    FEATURE_WGP_MODE,          /* a workgroup may span two compute units, each with its own cache */
    FEATURE_VGPR_MSB,          /* v256 and up, through s_set_vgpr_msb */
    FEATURE_ALIGNED_VGPRS,     /* tuples start at an even register */
    FEATURE_LITERAL64,
    FEATURE_XCNT,         /* memory instructions are replayed, so they hold on to their sources */
    FEATURE_WIDE_BUFFERS, /* descriptors with a 57-bit base and a 45-bit size */
    FEATURE_SCALE_OFFSET, /* and the nv bit, and an SGPR base for flat accesses */
    FEATURE_VOPD3,
    FEATURE_DUAL_SAME_VGPR, /* both halves of a pair may read one VGPR */
    FEATURE_IEEE_MODE,      /* a bit of MODE under which min and max give a NaN for a signalling one */
    FEATURE_DUAL_MOVES_SHARE_BANK,
    FEATURE_D16_CLOBBERS,        /* a d16 load does not keep the other half of its register */
    FEATURE_HALF_REGISTER_NAMES, /* LLVM's tools take v1.l and v1.h without being asked */
    FEATURE_CONSTANT_SOFFSET,    /* a buffer's scalar offset may be an inline constant */
    FEATURE_SIGNED_SCRATCH,      /* the register parts of a scratch address may be negative */
    FEATURE_DPP_SCALAR_SRC1,     /* in the long form with DPP, src1 need not be a VGPR */
    FEATURE_WRITE_BACK,          /* a release to the device needs global_wb, and its acquire a wait */
    FEATURE_WAVE_WIDE_PERMUTE,   /* ds_bpermute_b32 reaches all 64 lanes, not only its own half */
    FEATURE_WIDE_CYCLES,         /* the cycle counter has 64 bits, and not 20 */
    FEATURE_COUNT,
} Feature;

/* What the hardware leaves for software to avoid. docs/hardware.md describes each. */
typedef enum Hazard {
    HAZARD_CMPX_PERMLANE = 1 << 0,
    HAZARD_TRANS_USE = 1 << 1,
    HAZARD_PARTIAL_FORWARDING = 1 << 2, /* in wave64 */
    HAZARD_MASK_WRITE = 1 << 3,         /* in wave64 */
    HAZARD_MAD_FORWARDING = 1 << 4,
    HAZARD_USER_SGPR_INIT = 1 << 5, /* in wave32 */
    HAZARD_SCRATCH_SWIZZLE = 1 << 6,
    HAZARD_VALU_READ_SGPR = 1 << 7,
    HAZARD_SYSTEM_STORE = 1 << 8,
    HAZARD_GETPC_EXTENSION = 1 << 9,
    HAZARD_VGPR_RELEASE = 1 << 10,
    HAZARD_TRANS_COEXECUTION = 1 << 11,
    HAZARD_SETREG_MODE = 1 << 12,
    HAZARD_GETREG = 1 << 13,
    HAZARD_SCRATCH_BASE = 1 << 14,
    HAZARD_ENTRY = 1 << 15,            /* a kernel must open with a fixed sequence */
    HAZARD_UNORDERED_WRITES = 1 << 16, /* two loads into one VGPR need a wait between them */
    HAZARD_DUAL_INTERLOCK = 1 << 17,   /* a pair's sources must differ in parity, and not only in bank */
    HAZARD_DUAL_LAST_VGPR = 1 << 18,   /* a pair with a 64-bit half misreads the wave's last VGPR */
    HAZARD_LONG_CLAUSE = 1 << 19,
    HAZARD_MATRIX_COEXECUTION = 1 << 20,   /* matrix products run beside the vector ALU, with no interlock */
    HAZARD_SCALAR_SUBDWORD_SIZE = 1 << 21, /* s_buffer_load_u8 and its kin need a size in whole dwords */
    HAZARD_POINT_SAMPLE =
        1 << 22, /* a sample may run as a load, so two into one VGPR need a wait between them */
} Hazard;

typedef struct Target {
    char name[16];
    uint32_t elf_flags;
    uint16_t version; /* as LLVM gives it, such as 1103; 0 if it is the number in the name */
    Generation generation;
    bool features[FEATURE_COUNT];
    uint32_t hazards; /* Hazard bits */

    /* In wave32. Wave64 halves the file, the granule and the unit. */
    uint16_t vgpr_file;    /* per SIMD */
    uint16_t vgpr_granule; /* in which a wave is given registers */
    uint16_t vgpr_unit;    /* in which the kernel descriptor counts them */
    uint16_t max_vgprs;    /* per wave */
    uint16_t max_sgprs;

    uint32_t max_lds_bytes; /* per workgroup */
    uint32_t lds_pool;      /* shared by the SIMDS_PER_GROUP SIMDs that a workgroup may spread over */
    uint32_t lds_granule;

    /* Widths of immediate offsets. The scalar and flat ones are signed; no buffer offset is negative. */
    uint8_t scalar_offset_bits, flat_offset_bits, buffer_offset_bits;
} Target;

enum { MAX_WAVES_PER_SIMD = 16, SIMDS_PER_GROUP = 4, MAX_WORKGROUP_SIZE = 1024 };

static inline bool target_has(const Target *target, Feature feature)
{
    return target->features[feature];
}

static inline bool target_is_among(const Target *target, unsigned generations)
{
    return generations >> target->generation & 1;
}

static inline bool target_has_hazard(const Target *target, Hazard hazard)
{
    return target->hazards & (uint32_t)hazard;
}

/* Each returns NULL if there is none. Index 0 is the default target. */
const Target *target_at(size_t index);
const Target *target_named(const char *name);
const Target *target_from_elf_flags(uint32_t flags);

typedef struct KernelShape {
    uint32_t wave_size, workgroup_size, lds_bytes;
} KernelShape;

typedef enum Limiter { LIMITER_NONE, LIMITER_VGPRS, LIMITER_LDS, LIMITER_WORKGROUP } Limiter;

typedef struct Occupancy {
    uint32_t waves; /* per SIMD; 0 if not even one workgroup fits */
    Limiter limiter;
} Occupancy;

Occupancy target_occupancy(const Target *target, KernelShape shape, uint32_t vgprs);

/* The most VGPRs that a wave may use if `waves` of them are to fit on a SIMD. */
uint32_t target_vgprs_for_waves(const Target *target, uint32_t wave_size, uint32_t waves);

/* The most VGPRs that a wave may use at all: a workgroup's waves must be resident together. */
uint32_t target_vgpr_limit(const Target *target, KernelShape shape);

#endif
