/* What all the DAGs of one compile share: the interface, the memory objects and facts about the target. */
#ifndef WAVECC_DAG_SHADER_H
#define WAVECC_DAG_SHADER_H

#include "abi/image_descriptor.h"
#include "abi/interface.h"
#include "dag/matrix.h"
#include "support/diagnostics.h"
#include "support/remarks.h"

/* All that the passes over the DAG know of the target. */
typedef struct Capabilities {
    uint32_t wave_size;
    uint32_t shared_limit;     /* bytes of LDS for a workgroup */
    uint32_t vector_registers; /* that a lane of this shader may have at most */
    uint32_t buffer_offset_limit,
        scalar_offset_limit;      /* the largest immediates: buffer_*; s_load and s_buffer_load */
    uint32_t global_offset_limit; /* global_* and scratch_* */
    bool scalar_subword_loads;    /* s_load_u8 and its kin, and s_load_b96 */
    bool wide_descriptors;        /* gfx1250's buffer descriptor, whose offsets do not wrap at 32 bits */
    bool signed_scratch_offsets;
    DescriptorLayout descriptors; /* of images */
    bool image_float_atomics;
    bool stores_repeat_red; /* what a texel store leaves out is a copy of its first component, and not zero */
    MatrixUnit matrix_unit;
    bool float8_conversions, bfloat16_rounding; /* to bfloat16; the other way is only a shift */
    bool float16_dots, float8_dots;             /* FLOAT_DOT, on either format of each size */
} Capabilities;

typedef enum StorageKind { STORAGE_SHARED, STORAGE_LOCAL, STORAGE_CONSTANT } StorageKind;

/* A variable that lives in memory. Shared blocks that alias are one Storage. Local arrays that have any index
 * that is not constant start here, and move to registers if they can. Lowering drops what is not accessed. */
typedef struct Storage {
    StorageKind kind;
    const char *name;
    Location location;
    uint32_t size, alignment;
    const uint8_t *contents; /* of a constant table */
    uint32_t address;        /* set by lowering */
} Storage;

/* A variable that was assigned the value which is computed at `location`. */
typedef struct ValueName {
    Location location;
    const char *name;
} ValueName;

/* Lets someone who works on the compiler watch the combine rules, and bisect them. */
typedef struct RuleProbe {
    Text *trace; /* gets a line for each rule that fires; NULL if nobody asks */
    bool is_limited;
    uint64_t limit; /* no more rules fire in the whole compile than this */
    uint64_t fired;
} RuleProbe;

/* What the marks of dag/marks.h are about. */
typedef enum MarkTopic {
    MARKS_OF_INDICES = 1,
    MARKS_OF_UNSET = 2,
    MARKS_OF_ORDER = 4,
    MARKS_OF_PRINTS = 8,
    MARKS_OF_DOMAINS = 16,
    ALL_MARKS = 31,
} MarkTopic;

typedef struct Shader {
    Arena *arena; /* lasts for the whole compile */
    Diagnostics *diagnostics;
    Remarks *remarks; /* NULL unless somebody listens */
    Capabilities target;
    RuleProbe rules;
    bool optimize;
    bool assumes_in_bounds; /* no access to a buffer is out of bounds */
    bool assumes_no_alias;  /* a binding that the shader never writes is as good as `readonly` */
    bool sanitize;          /* keep every access and every use of an UNDEFINED as written */
    bool clamps_indices;    /* force every marked index into its array, as SPIR-V's robust access pass does */
    unsigned wanted_marks,
        checked_marks; /* MarkTopics: to be made by the front end; to be turned into checks */

    /* Set by the front end. */
    VECTOR(const char *) labels; /* the texts that marks name */
    Interface interface;
    VECTOR(Storage) storage;
    VECTOR(ValueName) names; /* only if there are remarks */

    /* Set by lowering. */
    bool lowered;
    uint32_t shared_bytes, scratch_bytes; /* scratch is per lane, from address 0 */
    Text constant_data;                   /* to be aligned to 16 bytes */
} Shader;

static inline bool shader_has_local_array(const Shader *shader)
{
    for (uint32_t index = 0; index < shader->storage.count; index++)
        if (shader->storage.items[index].kind == STORAGE_LOCAL)
            return true;
    return false;
}

#endif
