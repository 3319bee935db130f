/* The instruction set: one opcode per operation, on all targets.
 *
 * An opcode is named by its gfx12 mnemonic in capitals (V_ADD_F32, S_ADD_CO_U32, V_MIN_NUM_F32), whatever
 * another generation calls it, and stands for all of its encodings. Its row in tables/ is the only place
 * that declares it; the encoder, decoder, printer, assembler, hazard rules and emulator all read that row. */
#ifndef WAVECC_TARGET_AMDGPU_ISA_OPCODES_H
#define WAVECC_TARGET_AMDGPU_ISA_OPCODES_H

#include "target-amdgpu/isa/target.h"

typedef enum Opcode {
    NO_OPCODE,
    PSEUDO_LABEL, /* a place in a list of instructions; it has no bytes */
#define OPCODE(name, ...) name,
#include "target-amdgpu/isa/tables/all.def"
#undef OPCODE
    OPCODE_COUNT,
} Opcode;

/* The manuals' encoding families, in groups that the predicates below rely on.
 * An opcode of VOP1, VOP2 or VOPC also has a long form in the VOP3 encoding. */
typedef enum Family {
    FAMILY_NONE,
    FAMILY_SOP1,
    FAMILY_SOP2,
    FAMILY_SOPK,
    FAMILY_SOPC,
    FAMILY_SOPP,
    FAMILY_SMEM,
    FAMILY_VOP1,
    FAMILY_VOP2,
    FAMILY_VOPC,
    FAMILY_VOP3,
    FAMILY_VOP3P,
    FAMILY_DS,
    FAMILY_BUFFER,
    FAMILY_FLAT,
    FAMILY_SCRATCH,
    FAMILY_GLOBAL,
    FAMILY_IMAGE,
    FAMILY_COUNT,
} Family;

/* clang-format off */

/* What an operand holds. The bank is the family's own unless the slot names one; the sources of the vector
 * ALU take either. A float is what neg and abs apply to. A literal is a constant that is never inline.
 *
 *    name         bits  kind      bank */
#define ISA_SLOTS(X)                        \
    X(NONE,           0, INTEGER,  ANY)     \
    X(B16,           16, INTEGER,  ANY)     \
    X(F16,           16, FLOAT,    ANY)     \
    X(BF16,          16, FLOAT,    ANY)     \
    X(B32,           32, INTEGER,  ANY)     \
    X(F32,           32, FLOAT,    ANY)     \
    X(B64,           64, INTEGER,  ANY)     \
    X(I64,           64, INTEGER,  ANY)     \
    X(F64,           64, FLOAT,    ANY)     \
    X(B96,           96, INTEGER,  ANY)     \
    X(B128,         128, INTEGER,  ANY)     \
    X(B256,         256, INTEGER,  ANY)     \
    X(B512,         512, INTEGER,  ANY)     \
    X(B1024,       1024, INTEGER,  ANY)     \
    X(PK_B16,        32, INTEGER,  ANY)     \
    X(PK_F16,        32, FLOAT,    ANY)     \
    X(PK_BF16,       32, FLOAT,    ANY)     \
    X(TWIN_F16,      32, FLOAT,    ANY)     \
    X(PK_F32,        64, FLOAT,    ANY)     \
    X(MIX_F16,       32, FLOAT,    ANY)     \
    X(MIX_BF16,      32, FLOAT,    ANY)     \
    X(MASK,           0, INTEGER,  SCALAR)  \
    X(S_B32,         32, INTEGER,  SCALAR)  \
    X(S_F32,         32, FLOAT,    SCALAR)  \
    X(V_B16,         16, INTEGER,  VECTOR)  \
    X(V_B32,         32, INTEGER,  VECTOR)  \
    X(V_B64,         64, INTEGER,  VECTOR)  \
    X(K_F16,         16, FLOAT,    LITERAL) \
    X(K_B32,         32, INTEGER,  LITERAL) \
    X(K_F64,         64, FLOAT,    LITERAL) \
    X(VARIES,         0, INTEGER,  ANY)

/* MASK has a bit per lane. VARIES is sized by the instruction's other fields, as an address is.
 * TWIN_F16 is a PK_F16 in which an inline constant fills both halves, and not only the low one. */
typedef enum Slot {
#define X(name, ...) SLOT_##name,
    ISA_SLOTS(X)
#undef X
} Slot;

typedef enum SlotBank { SLOT_BANK_ANY, SLOT_BANK_SCALAR, SLOT_BANK_VECTOR, SLOT_BANK_LITERAL } SlotBank;

typedef struct SlotInfo {
    uint16_t bits; /* 0 for NONE, MASK and VARIES */
    bool is_float;
    uint8_t bank; /* SlotBank */
} SlotInfo;

extern const SlotInfo slot_table[];

static inline unsigned slot_bits(Slot slot)
{
    return slot_table[slot].bits;
}

static inline unsigned slot_registers(Slot slot, unsigned wave_size)
{
    return slot == SLOT_MASK ? wave_size / 32 : (slot_bits(slot) + 31U) / 32;
}

static inline bool slot_is_float(Slot slot)
{
    return slot_table[slot].is_float;
}

static inline SlotBank slot_bank(Slot slot)
{
    return (SlotBank)slot_table[slot].bank;
}

/* A 32-bit float, or with MODIFIER_NARROW a 16-bit one. */
static inline bool slot_is_mix(Slot slot)
{
    return slot == SLOT_MIX_F16 || slot == SLOT_MIX_BF16;
}

/* Rows spell these without the prefix ISA_. Every vector instruction but an IGNORES_EXEC one reads EXEC. */
#define ISA_PROPERTIES(X)                                                                          \
    X(COMMUTES, 0)         /* src0 and src1 may change places */                                   \
    X(TRANSCENDENTAL, 1)   /* runs on the transcendental unit */                                   \
    X(READS_SCC, 2)                                                                                \
    X(WRITES_SCC, 3)                                                                               \
    X(READS_VCC, 4)        /* without naming it; a carry or a condition is an ordinary operand */  \
    X(READS_EXEC, 5)                                                                               \
    X(WRITES_EXEC, 6)                                                                              \
    X(IGNORES_EXEC, 7)                                                                             \
    X(READS_M0, 8)                                                                                 \
    X(READS_DST, 9)        /* accumulates into its destination, or keeps a part of it */           \
    X(WRITES_SRC, 10)      /* exchanges its source with its destination */                         \
    X(CROSS_LANE, 11)      /* a lane's result may come from another lane */                        \
    X(BRANCHES, 12)        /* to an offset from the next instruction */                            \
    X(JUMPS, 13)           /* to a computed address */                                             \
    X(ENDS_PROGRAM, 14)                                                                            \
    X(SENDS_MESSAGE, 15)                                                                           \
    X(ONE_SCALAR, 16)      /* reads at most one scalar value, not the usual two */                 \
    X(APART, 17)           /* its destination must not overlap a source */                         \
    X(SHORT_ONLY, 18)      /* has no VOP3 form */                                                  \
    X(NO_DPP, 19)          /* although its operands are of 32 bits or less */                      \
    X(CLAMP, 20)           /* takes clamp; ask opcode_takes_clamp */                               \
    X(OMOD, 21)            /* takes clamp and an output scale */                                   \
    X(OP_SEL, 22)          /* takes op_sel in LLVM's syntax, on every target */                    \
    X(BITS_NEGATE, 23)     /* takes neg and abs on sources that are not floats */                  \
    X(NO_NEGATE, 24)       /* takes no neg or abs although it reads floats */                      \
    X(REGISTER_SRC, 25)    /* src0 is never a constant */                                          \
    X(NAMES_HALVES, 26)    /* LLVM knows it only with v1.l and v1.h: see opcode_selects_halves */  \
    X(BARRIER_SRC, 27)     /* src0 names a barrier: it is M0 or an inline integer */               \
    X(NULL_SRC, 28)        /* src0 is always null */                                               \
    X(PLAIN_NAME, 29)      /* LLVM writes it without _e32 and _e64 */

typedef enum Property {
#define X(name, bit) ISA_##name = 1 << (bit),
    ISA_PROPERTIES(X)
#undef X
} Property;

/* What a memory instruction does. Rows spell these without the prefix MEMORY_. */
#define ISA_MEMORY_TRAITS(X)                                                               \
    X(LOAD, 0)                                                                             \
    X(STORE, 1)                                                                            \
    X(ATOMIC, 2)           /* has neither LOAD nor STORE */                                \
    X(CACHE, 3)            /* invalidates, writes back or prefetches */                    \
    X(SIGNED, 4)           /* sign-extends what it loads */                                \
    X(LOW_HALF, 5)         /* fills only bits 15:0 of its register */                      \
    X(HIGH_HALF, 6)        /* fills or stores bits 31:16 of its register */                \
    X(PAIR, 7)             /* two addresses, offset in units of the element */             \
    X(STRIDE64, 8)         /* ... or of 64 elements */                                     \
    X(DESCRIPTOR, 9)       /* a scalar load through a buffer descriptor */                 \
    X(FORMAT, 10)          /* converts by the descriptor's format */                       \
    X(TYPED, 11)           /* ... or by the instruction's */                               \
    X(D16, 12)             /* formatted data in 16-bit components */                       \
    X(SWAP_IF_EQUAL, 13)   /* its data is the new value, then the one to compare with */   \
    X(ASYNC, 14)           /* moves between memory and the LDS address in its data slot */ \
    X(TILE, 28)            /* spreads what 32 lanes load over the whole wave */            \
    /* Images. An address is: offset, bias, reference, gradients, coordinates, level. */   \
    X(SAMPLER, 15)                                                                         \
    X(GATHER, 16)          /* gives four values whatever its dmask */                      \
    X(QUERY, 17)           /* touches no texel */                                          \
    X(OFFSET, 18)                                                                          \
    X(BIAS, 19)                                                                            \
    X(COMPARE, 20)                                                                         \
    X(GRADIENTS, 21)                                                                       \
    X(G16, 22)             /* gradients of 16 bits */                                      \
    X(LEVEL, 23)           /* a level of detail or a mip index */                          \
    X(LEVEL_CLAMP, 24)     /* a lowest level, in the place of the level */                 \
    X(LEVEL_ZERO, 25)                                                                      \
    X(NO_COORDINATES, 26)                                                                  \
    X(RAY, 27)             /* intersects a ray with a node, and has operands of its own */

typedef enum MemoryTrait {
#define X(name, bit) MEMORY_##name = 1 << (bit),
    ISA_MEMORY_TRAITS(X)
#undef X
} MemoryTrait;

/* clang-format on */

/* What Instruction.immediate means, and so how it is written. */
typedef enum Immediate {
    IMMEDIATE_NONE,
    IMMEDIATE_NUMBER,
    IMMEDIATE_HEX,
    IMMEDIATE_OPTIONAL, /* a number that is not written when zero */
    IMMEDIATE_BRANCH,
    IMMEDIATE_HWREG,
    IMMEDIATE_MESSAGE,
    IMMEDIATE_WAITCNT,
    IMMEDIATE_DEPCTR,
    IMMEDIATE_DELAY,
    IMMEDIATE_BITOP3,
    IMMEDIATE_SRC_BYTE,
    IMMEDIATE_DST_BYTE,
    IMMEDIATE_SCALE,
    IMMEDIATE_INDEX_KEY, /* of a sparse matrix */
    IMMEDIATE_REUSE,     /* that, and whether the next product has the same A or B */
    IMMEDIATE_COUNT,     /* of a scalar prefetch or probe */
} Immediate;

/* Where a memory instruction keeps its operands, in Instruction.src and in OpcodeInfo.src alike. */
enum {
    SRC_ADDRESS = 0, /* VGPRs. Images keep theirs in Instruction.image */
    SRC_DATA = 1,    /* VGPRs */
    SRC_BASE = 2,    /* SGPRs: the descriptor, or the base address */
    SRC_DATA1 = 2,   /* the second data of an LDS instruction */
    SRC_OFFSET = 3,  /* an SGPR */
    SRC_SAMPLER = 3,
};

enum { MAX_DESTINATIONS = 2, MAX_SLOTS = 4, MAX_MNEMONIC_SIZE = 40 };
enum { FIRST_LONG_ONLY_NUMBER = 512 };

/* The operands of a matrix product, and the bits of its immediate. */
enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D, MATRIX_OPERANDS };
enum { MATRIX_KEY_MASK = 3, MATRIX_REUSES_A = 4, MATRIX_REUSES_B = 8 };

typedef struct OpcodeInfo {
    uint32_t properties;                           /* Property */
    uint32_t access;                               /* MemoryTrait */
    uint16_t number, renumbered[GENERATION_COUNT]; /* ask opcode_number */
    uint8_t needs;                                 /* Feature */
    uint8_t family; /* Family; a VOP2 opcode may lack its short form on a target */
    uint8_t dst[MAX_DESTINATIONS], src[MAX_SLOTS]; /* Slot. dst[1] is a carry or another lane mask */
    uint8_t immediate;                             /* Immediate */
    uint8_t bytes; /* moved per lane and address; the components of a formatted access */
    struct {
        uint8_t registers[MATRIX_OPERANDS], keys;
    } matrix;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

static inline const OpcodeInfo *opcode_info(Opcode opcode)
{
    return &opcode_table[opcode];
}

/* Whether it has any of the properties, or of the accesses. */
static inline bool opcode_is(Opcode opcode, uint32_t properties)
{
    return opcode_table[opcode].properties & properties;
}

static inline bool opcode_accesses(Opcode opcode, uint32_t accesses)
{
    return opcode_table[opcode].access & accesses;
}

static inline bool opcode_exists(const Target *target, Opcode opcode)
{
    return target_has(target, (Feature)opcode_table[opcode].needs);
}

/* Its number in the encoding, on a target where it exists. */
static inline unsigned opcode_number(const Target *target, Opcode opcode)
{
    unsigned renumbered = opcode_table[opcode].renumbered[target->generation];

    return renumbered ? renumbered : opcode_table[opcode].number;
}

static inline Family opcode_family(Opcode opcode)
{
    return (Family)opcode_table[opcode].family;
}

/* Not counting SOPP, which holds waits, branches and messages. */
static inline bool opcode_is_salu(Opcode opcode)
{
    return opcode_family(opcode) >= FAMILY_SOP1 && opcode_family(opcode) <= FAMILY_SOPC;
}

static inline bool opcode_is_valu(Opcode opcode)
{
    return opcode_family(opcode) >= FAMILY_VOP1 && opcode_family(opcode) <= FAMILY_VOP3P;
}

/* Not counting LDS instructions. */
static inline bool opcode_is_vector_memory(Opcode opcode)
{
    return opcode_family(opcode) >= FAMILY_BUFFER;
}

static inline bool opcode_is_matrix(Opcode opcode)
{
    return opcode_table[opcode].matrix.registers[MATRIX_D];
}

/* How many registers source `index` of an ALU opcode takes, and its first result. */
unsigned opcode_source_registers(const Target *target, unsigned wave_size, Opcode opcode, unsigned index);
unsigned opcode_result_registers(const Target *target, unsigned wave_size, Opcode opcode);

/* Whether it has a VOP1, VOP2 or VOPC encoding there. */
bool opcode_has_short_form(const Target *target, Opcode opcode);

/* Whether source `index` of a vector ALU opcode takes neg (and abs, unless it is packed or gives a carry). */
bool opcode_negates(Opcode opcode, unsigned index);

static inline bool opcode_takes_clamp(Opcode opcode)
{
    return opcode_is(opcode, ISA_CLAMP | ISA_OMOD);
}

/* Whether its op_sel bits are the fi and bound_ctrl of a permutation, and choose no halves. */
static inline bool opcode_selects_lanes(Opcode opcode)
{
    return opcode_is(opcode, ISA_OP_SEL) && opcode_is(opcode, ISA_CROSS_LANE);
}

unsigned opcode_highest_immediate(Opcode opcode);

bool opcode_takes_dpp(Opcode opcode);

/* Whether a compiler may put MODIFIER_HIGH on its 16-bit operands. The hardware always allows it, but on
 * some targets LLVM's tools can neither write nor read it without OP_SEL, and listings must suit them. */
bool opcode_selects_halves(const Target *target, Opcode opcode);

/* The opcode that gives the same result with src0 and src1 exchanged: itself if it commutes, else its
 * mirror (V_SUBREV_F32 for V_SUB_F32, V_CMP_GT_I32 for V_CMP_LT_I32), else NO_OPCODE. */
Opcode opcode_swapped(Opcode opcode);

/* The vector comparison that holds exactly where this one does not; NO_OPCODE if there is none. */
Opcode opcode_negated(Opcode opcode);

/* Its gfx12 mnemonic in capitals, as in the enum. */
const char *opcode_name(Opcode opcode);

#endif
