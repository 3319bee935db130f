/* The DAG's types and operations: the contract between the frontend, lowering and selection.
 *
 * A value is a bit pattern of some size. The operation says whether it reads an integer or a float, so
 * there are no bit casts. Integers wrap. Operands are called a, b and c below. */
#ifndef WAVECC_DAG_OPS_H
#define WAVECC_DAG_OPS_H

#include "dag/image_ops.h"

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */

/* Arithmetic is on B8 to B64; the wider types only travel to and from memory. Lowering removes B8, and
 * leaves B16 to floats, SELECT, EXTRACT, CONCAT, stored values and the values of regions. */
/*    name    bits  spelling */
#define DAG_TYPES(X)           \
    X(VOID,     0,  "void")    \
    X(BOOL,     1,  "i1")      \
    X(B8,       8,  "i8")      \
    X(B16,     16,  "i16")     \
    X(B32,     32,  "i32")     \
    X(B64,     64,  "i64")     \
    X(B96,     96,  "i96")     \
    X(B128,   128,  "i128")    \
    X(B256,   256,  "i256")    \
    X(B512,   512,  "i512")    \
    X(PTR32,   32,  "ptr32")   /* into shared memory or a local array */ \
    X(PTR64,   64,  "ptr64")   /* into global memory */                  \
    X(PTR128, 128,  "ptr128")  /* a buffer descriptor */

/* Control flow is a tree of regions, written in line:
 *
 *     BLOCK ... END results        IF a ... ELSE ... END results        LOOP values, parameters ... END results
 *
 * An arm ends in an EXIT from any enclosing region, or in the END of a region that no EXIT names. A loop's
 * body may instead end in its one CONTINUE. A value leaves a region only as a RESULT. The immediate of each
 * of these nodes is the Region, but that of a PARAMETER or RESULT is its position. */
/*    name            operands  result     properties */
#define DAG_CONTROL_OPS(X)                                                                              \
    X(NOTHING,           0,     NO_VALUE,  0)        /* node 0, and where a needless BLOCK stood */     \
    X(BLOCK,             0,     NO_VALUE,  CONTROL)                                                     \
    X(IF,                1,     NO_VALUE,  CONTROL)  /* flags: HINT_ */                                 \
    X(ELSE,              0,     NO_VALUE,  CONTROL)                                                     \
    X(LOOP,              LIST,  NO_VALUE,  CONTROL)  /* the parameters' first values; flags: HINT_ */   \
    X(END,               0,     NO_VALUE,  CONTROL)                                                     \
    X(EXIT,              LIST,  NO_VALUE,  CONTROL)  /* to after the region's END, with its results */  \
    X(CONTINUE,          LIST,  NO_VALUE,  CONTROL)  /* with the parameters' next values */             \
    X(PARAMETER,         0,     DECLARED,  CONTROL)                                                     \
    X(RESULT,            0,     DECLARED,  CONTROL)

/* A CONSTANT or UNDEFINED belongs to no region: any later node may use it. */
#define DAG_LEAF_OPS(X)                                                                                 \
    X(CONSTANT,          0,     DECLARED,  PURE)                                                        \
    X(UNDEFINED,         0,     DECLARED,  PURE)                                                        \
    X(LOCAL_ID,          0,     WORD,      PURE | DIVERGES | GENERIC)  /* immediate: the axis */        \
    X(LOCAL_INDEX,       0,     WORD,      PURE | DIVERGES | GENERIC)                                   \
    X(GROUP_ID,          0,     WORD,      PURE)                       /* immediate: the axis */        \
    X(GROUP_COUNT,       0,     WORD,      PURE | GENERIC)             /* immediate: the axis */        \
    X(SUBGROUP_ID,       0,     WORD,      PURE)                       /* LOCAL_INDEX / wave size */    \
    X(LANE_ID,           0,     WORD,      PURE | DIVERGES)                                             \
    X(PACKED_LOCAL_ID,   0,     WORD,      PURE | DIVERGES | TARGET)   /* v0 at entry: z, y, x in 10 bits each */

/* Shift amounts are B32, taken modulo 32 (64 for B64). Division by zero gives an unspecified value.
 * After lowering, B64 is left only to IADD, ISUB, the shifts, the comparisons and the wide products. */
#define DAG_INTEGER_OPS(X)                                                                              \
    X(IADD,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(ISUB,              2,     LIKE_A,    PURE)                                                        \
    X(IMUL,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(UMUL_HIGH,         2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(SMUL_HIGH,         2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(UDIV,              2,     LIKE_A,    PURE | GENERIC)                                              \
    X(SDIV,              2,     LIKE_A,    PURE | GENERIC)                                              \
    X(UMOD,              2,     LIKE_A,    PURE | GENERIC)                                              \
    X(SMOD,              2,     LIKE_A,    PURE | GENERIC)   /* with the sign of b, as OpSMod */        \
    X(UMIN,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(UMAX,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(SMIN,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(SMAX,              2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(IABS,              1,     LIKE_A,    PURE)                                                        \
    X(AND,               2,     LIKE_A,    PURE | COMMUTES)  /* these four take BOOL too */             \
    X(OR,                2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(XOR,               2,     LIKE_A,    PURE | COMMUTES)                                             \
    X(NOT,               1,     LIKE_A,    PURE)                                                        \
    X(SHL,               2,     LIKE_A,    PURE)                                                        \
    X(SRL,               2,     LIKE_A,    PURE)                                                        \
    X(SRA,               2,     LIKE_A,    PURE)                                                        \
    X(IEQ,               2,     TRUTH,     PURE | COMMUTES)  /* not on BOOL: use XOR */                 \
    X(INE,               2,     TRUTH,     PURE | COMMUTES)                                             \
    X(ULT,               2,     TRUTH,     PURE)                                                        \
    X(ULE,               2,     TRUTH,     PURE)                                                        \
    X(SLT,               2,     TRUTH,     PURE)                                                        \
    X(SLE,               2,     TRUTH,     PURE)                                                        \
    X(UMAD_WIDE,         3,     LIKE_C,    PURE | COMMUTES | TARGET)  /* B32 a * B32 b + B64 c */       \
    X(SMAD_WIDE,         3,     LIKE_C,    PURE | COMMUTES | TARGET)

/* These take B32 only, and behave as the instructions do. */
#define DAG_WORD_OPS(X)                                                                                 \
    X(UBFE,              3,     WORD,      PURE)  /* c % 32 bits of a, from bit b % 32 */               \
    X(SBFE,              3,     WORD,      PURE)                                                        \
    X(BIT_SELECT,        3,     WORD,      PURE)  /* (a & b) | (~a & c) */                              \
    X(BIT_COUNT,         1,     WORD,      PURE)                                                        \
    X(BIT_REVERSE,       1,     WORD,      PURE)                                                        \
    X(TRAILING_ZEROS,    1,     WORD,      PURE)  /* -1 for 0 */                                        \
    X(LEADING_ZEROS,     1,     WORD,      PURE)  /* -1 for 0 */                                        \
    X(LEADING_SIGNS,     1,     WORD,      PURE)  /* the sign bit included; -1 for 0 and -1 */          \
    X(SIGN_EXTEND_INREG, 1,     WORD,      PURE)  /* immediate: from 8 or 16 bits */                    \
    X(DOT4,              3,     WORD,      PURE)  /* c + the products of the bytes; immediate: DOT_ */

#define DAG_MOVE_OPS(X)                                                                                 \
    X(SELECT,            3,     LIKE_B,    PURE)            /* a ? b : c */                             \
    X(EXTRACT,           1,     DECLARED,  PURE)            /* immediate: the first bit; so it truncates */ \
    X(CONCAT,            LIST,  DECLARED,  PURE)            /* lowest first; after lowering two B16, or whole words */ \
    X(ZERO_EXTEND,       1,     DECLARED,  PURE | GENERIC)  /* not from BOOL: use SELECT */             \
    X(SIGN_EXTEND,       1,     DECLARED,  PURE | GENERIC)                                              \
    X(ANY_EXTEND,        1,     WORD,      PURE | TARGET)   /* from B16; the upper half is unspecified */

/* On B16, B32 and B64, with FLOAT_ flags. a - b is FADD a, FNEG b. Conversions to integers truncate, and
 * saturate at 32 bits or more; after lowering they are between B32 integers and B32 or B64 floats. */
#define DAG_FLOAT_OPS(X)                                                                                \
    X(FNEG,              1,     LIKE_A,    PURE | FLOATS)   /* these two change only the sign bit */    \
    X(FABS,              1,     LIKE_A,    PURE | FLOATS)                                               \
    X(FADD,              2,     LIKE_A,    PURE | FLOATS | COMMUTES)                                    \
    X(FMUL,              2,     LIKE_A,    PURE | FLOATS | COMMUTES)                                    \
    X(FMA,               3,     LIKE_A,    PURE | FLOATS | COMMUTES)                                    \
    X(FDIV,              2,     LIKE_A,    PURE | FLOATS | GENERIC)                                     \
    X(FMIN,              2,     LIKE_A,    PURE | FLOATS | COMMUTES)  /* of a NaN and a number, the number */ \
    X(FMAX,              2,     LIKE_A,    PURE | FLOATS | COMMUTES)                                    \
    X(SATURATE,          1,     LIKE_A,    PURE | FLOATS)   /* to [0, 1]; NaN gives 0 */                \
    X(FLOOR,             1,     LIKE_A,    PURE | FLOATS)                                               \
    X(CEIL,              1,     LIKE_A,    PURE | FLOATS)                                               \
    X(TRUNC,             1,     LIKE_A,    PURE | FLOATS)                                               \
    X(ROUND_EVEN,        1,     LIKE_A,    PURE | FLOATS)                                               \
    X(FRACT,             1,     LIKE_A,    PURE | FLOATS)                                               \
    X(RCP,               1,     LIKE_A,    PURE | FLOATS)   /* lowering refines these three on B64 */   \
    X(RSQ,               1,     LIKE_A,    PURE | FLOATS)                                               \
    X(SQRT,              1,     LIKE_A,    PURE | FLOATS)                                               \
    X(EXP2,              1,     LIKE_A,    PURE | FLOATS)   /* these four take no B64 */                \
    X(LOG2,              1,     LIKE_A,    PURE | FLOATS)                                               \
    X(SIN_TURNS,         1,     LIKE_A,    PURE | FLOATS)   /* sin(2 pi a) */                           \
    X(COS_TURNS,         1,     LIKE_A,    PURE | FLOATS)                                               \
    X(LDEXP,             2,     LIKE_A,    PURE | FLOATS)   /* b is B32; lowering widens a B16 a for these three */ \
    X(FREXP_MANTISSA,    1,     LIKE_A,    PURE | FLOATS)                                               \
    X(FREXP_EXPONENT,    1,     WORD,      PURE | READS_FLOATS)                                         \
    X(FEQ,               2,     TRUTH,     PURE | READS_FLOATS | COMMUTES)                              \
    X(FNE,               2,     TRUTH,     PURE | READS_FLOATS | COMMUTES)  /* true for NaN */          \
    X(FLT,               2,     TRUTH,     PURE | READS_FLOATS)                                         \
    X(FLE,               2,     TRUTH,     PURE | READS_FLOATS)                                         \
    X(FLOAT_TO_FLOAT,    1,     DECLARED,  PURE | FLOATS)   /* after lowering, one side is B32 */       \
    X(FLOAT_TO_SIGNED,   1,     DECLARED,  PURE | READS_FLOATS)                                         \
    X(FLOAT_TO_UNSIGNED, 1,     DECLARED,  PURE | READS_FLOATS)                                         \
    X(SIGNED_TO_FLOAT,   1,     DECLARED,  PURE | MAKES_FLOAT)                                          \
    X(UNSIGNED_TO_FLOAT, 1,     DECLARED,  PURE | MAKES_FLOAT)                                          \
    X(RCP_ESTIMATE,      1,     LIKE_A,    PURE | FLOATS | TARGET)  /* B64: v_rcp_f64 */                \
    X(RSQ_ESTIMATE,      1,     LIKE_A,    PURE | FLOATS | TARGET)  /* B64: v_rsq_f64 */                \
    X(DIV_FIXUP,         3,     LIKE_A,    PURE | FLOATS | TARGET)  /* B64: quotient, divisor, dividend */ \
    /* On both halves of a B32. Swizzles and negations show as CONCAT, EXTRACT and FNEG in the operands. */ \
    X(PACKED_FADD,       2,     WORD,      PURE | READS_FLOATS | COMMUTES | TARGET)                     \
    X(PACKED_FMUL,       2,     WORD,      PURE | READS_FLOATS | COMMUTES | TARGET)                     \
    X(PACKED_FMA,        3,     WORD,      PURE | READS_FLOATS | COMMUTES | TARGET)                     \
    X(PACKED_FMIN,       2,     WORD,      PURE | READS_FLOATS | COMMUTES | TARGET)                     \
    X(PACKED_FMAX,       2,     WORD,      PURE | READS_FLOATS | COMMUTES | TARGET)

/* A lane mask is B32 or B64, by the wave size. Lane numbers are taken modulo the wave size, and an inactive
 * lane gives an unspecified value. Lowering leaves B32 to the moves, and B16 (floats), B32 and B64 to the
 * last three, whose immediate comes from dag_reduction(). */
#define DAG_SUBGROUP_OPS(X)                                                                             \
    X(BALLOT,            1,     DECLARED,  CONVERGENT | ALWAYS_UNIFORM)  /* active lanes only */        \
    X(INVERSE_BALLOT,    1,     TRUTH,     PURE | DIVERGES)              /* this lane's bit of a */     \
    X(LANES_BELOW,       1,     WORD,      PURE | DIVERGES)              /* set bits of a under this lane's */ \
    X(READ_FIRST_LANE,   1,     LIKE_A,    CONVERGENT | ALWAYS_UNIFORM)                                 \
    X(READ_LANE,         2,     LIKE_A,    CONVERGENT | ALWAYS_UNIFORM)  /* b is the same in all lanes */ \
    X(SHUFFLE,           2,     LIKE_A,    CONVERGENT)                   /* from lane b */              \
    X(SWIZZLE,           1,     LIKE_A,    CONVERGENT)                   /* immediate: dag_swizzle() */ \
    X(REDUCE,            1,     LIKE_A,    CONVERGENT)                                                  \
    X(INCLUSIVE_SCAN,    1,     LIKE_A,    CONVERGENT | DIVERGES)                                       \
    X(EXCLUSIVE_SCAN,    1,     LIKE_A,    CONVERGENT | DIVERGES)

/* An access goes to pointer a + the unsigned B32 offset b + the immediate, with ACCESS_ flags. The frontend
 * puts member offsets and constant indices in the immediate, and promises that b + immediate does not wrap
 * in a program that stays in bounds. It accesses one naturally aligned B8 to B64 at a time, and uses only
 * POINTER's results, never the other pointers, in SELECT and as the values of regions. */
#define DAG_MEMORY_OPS(X)                                                                               \
    X(BUFFER,            1,     DECLARED,  PURE | GENERIC)  /* PTR128: element a of the resource that the immediate names */ \
    X(BUFFER_SIZE,       1,     WORD,      PURE | GENERIC)  /* in bytes, of BUFFER a */                 \
    X(DESCRIPTOR,        1,     DECLARED,  PURE | GENERIC)  /* as BUFFER, for the rest; flags: the byte offset in the element */ \
    X(ARGUMENTS,         0,     DECLARED,  PURE)            /* PTR64: the kernel's, so also the push constants */ \
    X(SHARED_VARIABLE,   0,     DECLARED,  PURE | GENERIC)  /* PTR32; immediate: index in Shader.storage */ \
    X(LOCAL_VARIABLE,    0,     DECLARED,  PURE | GENERIC)  /* PTR32; likewise */                       \
    X(CONSTANT_TABLE,    0,     DECLARED,  PURE | GENERIC)  /* PTR64; likewise */                       \
    X(CONSTANT_DATA,     0,     DECLARED,  PURE | TARGET)   /* PTR64 to Shader.constant_data */         \
    X(POINTER,           1,     DECLARED,  PURE)            /* PTR64 from B64; immediate: its alignment */ \
    X(LOAD,              2,     DECLARED,  READS | GENERIC)                                             \
    X(STORE,             3,     NO_VALUE,  WRITES | GENERIC)                                            \
    X(ATOMIC,            3,     DECLARED,  UPDATES | GENERIC)  /* gives the old value; see Atomic */    \
    X(FENCE,             0,     NO_VALUE,  EFFECT)          /* immediate: FENCE_; flags: the scope */   \
    X(BARRIER,           0,     NO_VALUE,  EFFECT | CONVERGENT)  /* of the workgroup; orders no memory */ \
    X(CLOCK,             0,     DECLARED,  EFFECT | CONVERGENT | ALWAYS_UNIFORM)  /* B64; immediate: a Clock */

/* The forms that the hardware has. Immediates are legal for the target; a constant 0 stands for no offset.
 * UBYTE, BYTE, USHORT and SHORT follow each plain load in this order, and give a B32. The narrow stores take
 * the low bits of a B16 or B32. SLOAD and SBUFFER_LOAD operands are the same in all lanes. */
#define DAG_LOAD_FAMILY(X, name, operands, properties)        \
    X(name,           operands, DECLARED,  properties)        \
    X(name##_UBYTE,   operands, WORD,      properties)        \
    X(name##_BYTE,    operands, WORD,      properties)        \
    X(name##_USHORT,  operands, WORD,      properties)        \
    X(name##_SHORT,   operands, WORD,      properties)
#define DAG_STORE_FAMILY(X, name, operands)                   \
    X(name,           operands, NO_VALUE,  WRITES | TARGET)   \
    X(name##_BYTE,    operands, NO_VALUE,  WRITES | TARGET)   \
    X(name##_SHORT,   operands, NO_VALUE,  WRITES | TARGET)
#define DAG_TARGET_MEMORY_OPS(X)                                                                        \
    DAG_LOAD_FAMILY(X, SLOAD,        2, READS | TARGET | ALWAYS_UNIFORM)  /* PTR64, offset */           \
    DAG_LOAD_FAMILY(X, SBUFFER_LOAD, 2, READS | TARGET | ALWAYS_UNIFORM)  /* PTR128, offset */          \
    DAG_LOAD_FAMILY(X, BUFFER_LOAD,  2, READS | TARGET)                   /* PTR128, offset */          \
    DAG_LOAD_FAMILY(X, GLOBAL_LOAD,  2, READS | TARGET)                   /* PTR64, offset */           \
    DAG_LOAD_FAMILY(X, DS_LOAD,      1, READS | TARGET)                   /* B32 address */             \
    DAG_LOAD_FAMILY(X, SCRATCH_LOAD, 1, READS | TARGET | DIVERGES)        /* B32 address */             \
    DAG_STORE_FAMILY(X, BUFFER_STORE,  3)                                 /* as the load, then the value */ \
    DAG_STORE_FAMILY(X, GLOBAL_STORE,  3)                                                               \
    DAG_STORE_FAMILY(X, DS_STORE,      2)                                                               \
    DAG_STORE_FAMILY(X, SCRATCH_STORE, 2)                                                               \
    X(BUFFER_ATOMIC,     3,     DECLARED,  UPDATES | TARGET)                                            \
    X(GLOBAL_ATOMIC,     3,     DECLARED,  UPDATES | TARGET)                                            \
    X(DS_ATOMIC,         2,     DECLARED,  UPDATES | TARGET)                                            \
    /* Two B32 or two B64, at the byte offsets in the immediate's halves; both fit the plain or the stride-64 form. */ \
    X(DS_LOAD2,          1,     DECLARED,  READS | TARGET)                                              \
    X(DS_STORE2,         3,     NO_VALUE,  WRITES | TARGET)

#define DAG_OPS(X)     \
    DAG_CONTROL_OPS(X) \
    DAG_LEAF_OPS(X)    \
    DAG_INTEGER_OPS(X) \
    DAG_WORD_OPS(X)    \
    DAG_MOVE_OPS(X)    \
    DAG_FLOAT_OPS(X)   \
    DAG_SUBGROUP_OPS(X) \
    DAG_MEMORY_OPS(X)  \
    DAG_TARGET_MEMORY_OPS(X) \
    DAG_IMAGE_OPS(X)

/* clang-format on */

typedef enum ValueType {
#define X(name, bits, spelling) VALUE_##name,
    DAG_TYPES(X)
#undef X
        VALUE_TYPE_COUNT
} ValueType;

typedef enum Op {
#define X(name, operands, result, properties) OP_##name,
    DAG_OPS(X)
#undef X
        OP_COUNT
} Op;

typedef enum OpResult {
    YIELDS_NO_VALUE,
    YIELDS_DECLARED, /* whoever builds the node gives its type */
    YIELDS_LIKE_A,
    YIELDS_LIKE_B,
    YIELDS_LIKE_C,
    YIELDS_TRUTH, /* BOOL */
    YIELDS_WORD,  /* B32 */
} OpResult;

typedef enum OpProperty {
    IS_PURE = 1 << 0,        /* depends on its operands alone: may be shared, moved and speculated */
    IS_COMMUTATIVE = 1 << 1, /* in a and b; the constructor puts a constant in b */
    IS_CONTROL = 1 << 2,
    IS_CONVERGENT = 1 << 3, /* depends on which lanes are active: stays in its place */
    IS_EFFECT = 1 << 4,     /* stays even if nothing uses it */
    IS_MEMORY_READ = 1 << 5,
    IS_MEMORY_WRITE = 1 << 6,
    IS_DIVERGENT = 1 << 7, /* whatever its operands are */
    IS_UNIFORM = 1 << 8,   /* likewise */
    IS_FLOAT_READ = 1 << 9,
    IS_FLOAT_RESULT = 1 << 10,
    IS_GENERIC = 1 << 11, /* lowering removes it */
    IS_TARGET = 1 << 12,  /* only lowering and later passes make it */
} OpProperty;

enum { OPERAND_LIST = 0xff };

typedef struct OpInfo {
    char name[28];
    uint8_t operands; /* or OPERAND_LIST */
    uint8_t result;   /* OpResult */
    uint16_t properties;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];
extern const uint16_t value_type_bits[VALUE_TYPE_COUNT];

/* Whether the operation has any of the properties. */
static inline bool op_is(unsigned op, unsigned properties)
{
    return (op_table[op].properties & properties) != 0;
}

/* By the order of the rows, both ends included. */
static inline bool op_is_between(unsigned op, Op first, Op last)
{
    return op >= first && op <= last;
}

static inline unsigned value_bits(unsigned type)
{
    return value_type_bits[type];
}

/* The plain type of that size; VALUE_VOID if there is none. */
ValueType value_type_of_bits(unsigned bits);
const char *value_type_spelling(ValueType type);

/* Flags of IF and LOOP. */
enum { HINT_UNROLL = 1, HINT_KEEP_LOOP = 2, HINT_FLATTEN = 4, HINT_KEEP_BRANCH = 8 };

/* Flags of operations on floats. Nodes of different modes are never shared or combined. */
enum {
    FLOAT_ROUNDING = 3, /* a Rounding of support/half.h */
    FLOAT_FLUSH = 4,    /* denormals read and come out as zero */
    FLOAT_MODE = FLOAT_ROUNDING | FLOAT_FLUSH,
    FLOAT_PRECISE = 8, /* no rewrite may change the result */
};

enum { LOCAL_ID_BITS = 10 }; /* of each axis in PACKED_LOCAL_ID */

enum { DOT_A_SIGNED = 1, DOT_B_SIGNED = 2, DOT_SATURATE = 4 };

/* The first counts the cycles of a wave's own SIMD, and the second runs at a fixed rate for the whole device.
 */
typedef enum Clock { CLOCK_OF_WAVE, CLOCK_OF_DEVICE } Clock;

typedef enum MemoryScope { SCOPE_INVOCATION, SCOPE_SUBGROUP, SCOPE_WORKGROUP, SCOPE_DEVICE } MemoryScope;

/* Flags of memory operations. A load or store with a scope is coherent, or atomic, that far. */
enum {
    ACCESS_SCOPE = 3, /* a MemoryScope */
    ACCESS_VOLATILE = 1 << 2,
    ACCESS_READ_ONLY =
        1 << 3, /* from the frontend: declared so. After lowering: nothing writes this memory */
    ACCESS_RESTRICT = 1 << 4,
    ACCESS_NONTEMPORAL = 1 << 5,
    ACCESS_WRAPS = 1 << 6, /* lowered: offset + immediate must wrap at 32 bits, so the offset needs a VGPR */
    ACCESS_CLASS_SHIFT = 7,
    ACCESS_CLASS =
        15 << ACCESS_CLASS_SHIFT, /* lowered: DS or scratch accesses of two classes never overlap */
    ACCESS_ATOMIC_SHIFT = 11,
    ACCESS_LONE =
        1 << 15, /* lowered load or store: an element of its own, so its neighbour may be out of bounds */
};

/* What ATOMIC does, in its flags. Lowering turns what the target lacks into compare-and-swap loops. */
typedef enum Atomic {
    ATOMIC_ADD,
    ATOMIC_SMIN,
    ATOMIC_SMAX,
    ATOMIC_UMIN,
    ATOMIC_UMAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP, /* its value is CONCAT(new, expected) */
    ATOMIC_FADD,
    ATOMIC_FMIN,
    ATOMIC_FMAX,
} Atomic;

/* What it applies to the old value and its operand; OP_NOTHING for the two swaps. */
Op atomic_op(Atomic atomic);

enum {
    FENCE_ACQUIRE = 1,
    FENCE_RELEASE = 2,
    FENCE_BUFFERS = 4,
    FENCE_SHARED = 8,
    FENCE_IMAGES = 16,
    FENCE_OF_ATOMIC = 32, /* it acquires for the atomic before it, which may be on memory of another kind */
};

/* The immediate of REDUCE and the scans: one of IADD, IMUL, the four integer MIN and MAX, AND, OR, XOR,
 * FADD, FMUL, FMIN and FMAX, over aligned clusters of a power of two lanes. A scan's cluster is the wave. */
static inline uint32_t dag_reduction(Op op, unsigned cluster)
{
    return (uint32_t)op | cluster << 8;
}

static inline Op reduction_op(uint32_t immediate)
{
    return (Op)(immediate & 0xff);
}

static inline unsigned reduction_cluster(uint32_t immediate)
{
    return immediate >> 8;
}

/* The immediate of SWIZZLE: each lane reads lane (its own & keep) ^ flip. Both are below 64. */
static inline uint32_t dag_swizzle(unsigned keep, unsigned flip)
{
    return keep | flip << 8;
}

static inline unsigned swizzle_source(uint32_t immediate, unsigned lane)
{
    return (lane & immediate & 0xff) ^ immediate >> 8;
}

#endif
