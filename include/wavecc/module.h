/* libwavecc's modules: a kernel that is loaded for the emulator, and its interface as data.
 *
 * A module never changes, and belongs to no device. Any number of threads and dispatches may share one. */
#ifndef WAVECC_MODULE_H
#define WAVECC_MODULE_H

#include "wavecc/image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Loads a code object of wavecc's or of another compiler's. `name` stands in findings that have no source
 * line, and may be NULL. `kernel` may be NULL if the object has only one.
 * Whatever the status, `*module` must be freed. It is NULL only if memory ran out, which the rest accept. */
WAVECC_API wavecc_status wavecc_module_load(wavecc_bytes object, const char *name, const char *kernel,
                                            wavecc_module **module);

/* The same for the object of a compile. If that had `source_lines`, profiles then show the source, and the
 * signatures of findings do not depend on line numbers.
 *
 * The module also keeps a copy of the source, so the result may be freed. Optimized code can hide a stale
 * `readonly` load, and can load bytes that the source does not. Where a dispatch's bindings make that matter,
 * an unoptimized build of the source runs first, on which those checks are made. */
WAVECC_API wavecc_status wavecc_module_load_result(wavecc_result *result, const char *name,
                                                   wavecc_module **module);

/* No dispatch of it may be running. */
WAVECC_API void wavecc_module_free(wavecc_module *module);

/* Why it did not load, or NULL if it did. */
WAVECC_API const char *wavecc_module_error(const wavecc_module *module);

typedef enum wavecc_data_kind {
    WAVECC_DATA_BOOL,
    WAVECC_DATA_SIGNED,
    WAVECC_DATA_UNSIGNED,
    WAVECC_DATA_FLOAT,
    WAVECC_DATA_REFERENCE, /* a buffer reference: a 64-bit device address */
    WAVECC_DATA_ARRAY,
    WAVECC_DATA_STRUCT,
    WAVECC_DATA_BFLOAT, /* bfloat16 */
    WAVECC_DATA_E4M3,   /* the two 8-bit floats */
    WAVECC_DATA_E5M2,
} wavecc_data_kind;

typedef struct wavecc_member {
    const char *name;
    uint32_t offset;
    const struct wavecc_layout *layout;

    /* Of an OpenGL uniform that was declared outside any block. */
    int32_t location;        /* -1 if it has none */
    const void *initializer; /* the member's bytes, or NULL */
} wavecc_member;

/* How a value lies in a block. A scalar has one row and one column, and a vector has one column. */
typedef struct wavecc_layout {
    wavecc_data_kind kind;
    uint32_t size; /* in bytes; an array without a length counts as empty */
    uint8_t scalar_bytes, rows, columns;
    bool row_major;
    uint32_t stride; /* between an array's elements, or a matrix's columns (rows if row_major) */
    uint32_t count;  /* of a struct's members; or of an array's elements, 0 if the buffer decides */
    const struct wavecc_layout *element;
    const wavecc_member *members;
} wavecc_layout;

typedef struct wavecc_block {
    const char *name;
    const char *instance; /* "" if the members are in the global scope */
    const wavecc_layout *layout;
} wavecc_block;

typedef enum wavecc_resource_kind {
    WAVECC_STORAGE_BUFFER,
    WAVECC_UNIFORM_BUFFER,
    WAVECC_STORAGE_IMAGE,
    WAVECC_SAMPLED_IMAGE,
    WAVECC_SAMPLER,
    WAVECC_COMBINED_IMAGE_SAMPLER,
    WAVECC_STORAGE_TEXEL_BUFFER,
    WAVECC_UNIFORM_TEXEL_BUFFER,
    WAVECC_ATOMIC_COUNTER_BUFFER,
} wavecc_resource_kind;

/* Such as "storage buffer". */
WAVECC_API const char *wavecc_resource_kind_name(wavecc_resource_kind kind);

/* All that a shader declares of one kind on one binding. */
typedef struct wavecc_resource {
    wavecc_resource_kind kind;
    const char *name;
    uint32_t set, binding;
    uint32_t count; /* of array elements: 1 if it is no array, and 0 if it is one without a length */
    bool used;      /* so a dispatch must bind it */
    bool read_only;
    uint32_t argument_offset, argument_size; /* in the kernel's arguments; the size is one element's */

    /* Of a buffer: the blocks that are declared on it. */
    const wavecc_block *blocks;
    size_t block_count;

    /* Of an image or a texel buffer. */
    wavecc_dimension dimension;
    bool arrayed, multisampled, shadow;
    bool varies; /* it is declared with several types, so each wavecc_image must say its own */
    bool sampled_without_return; /* so it must be linked */
    wavecc_data_kind texel_kind;
    const char *format; /* its qualifier, such as "rgba8"; NULL if it has none */
} wavecc_resource;

/* A kernel argument, as the object's standard metadata describes it. */
typedef struct wavecc_argument {
    const char *kind;             /* such as "by_value", "global_buffer" or "hidden_block_count_x" */
    const char *name, *type_name; /* "" if they are not given */
    uint32_t offset, size;
    uint32_t pointee_alignment; /* of a dynamic_shared_pointer */
    bool hidden;                /* the runtime gives it its value */
} wavecc_argument;

/* A specialization constant. */
typedef struct wavecc_constant {
    const char *name; /* "" if it has only an id */
    uint32_t id;
    const char *value; /* that it was compiled with, as wavecc_specialization takes it */
} wavecc_constant;

typedef struct wavecc_interface {
    const char *target, *kernel;
    uint32_t wave_size;
    uint32_t workgroup_size[3];  /* zeros if a launch may choose it */
    uint32_t max_workgroup_size; /* in invocations; 0 if the object does not say */
    uint32_t lds_bytes, scratch_bytes;

    uint32_t argument_bytes;
    const wavecc_argument *const *arguments;
    size_t argument_count;

    /* Whether wavecc compiled it. If not, the rest is zero, and a launch must give raw arguments. */
    bool is_shader;
    const wavecc_block *push_constants; /* NULL if there are none */
    uint32_t push_bytes_read;
    unsigned sanitizers;                     /* the WAVECC_SANITIZE_ bits that it was compiled with */
    const wavecc_resource *const *resources; /* by set, then by binding */
    size_t resource_count;

    /* In OpenGL, each kind of resource has its own bindings, and an array takes one for each element. Push
     * constants that a launch does not give have their initializers, or else are zero, so `push_bytes_read`
     * is 0. */
    bool is_opengl;

    const wavecc_constant *const *constants;
    size_t constant_count;
} wavecc_interface;

/* NULL if the module did not load. */
WAVECC_API const wavecc_interface *wavecc_module_interface(const wavecc_module *module);

/* What the shader declares at a binding, or NULL. It may declare several kinds there: this is the first whose
 * bit, 1 << kind, is among `preferred_kinds`, or else the first of all. */
WAVECC_API const wavecc_resource *wavecc_interface_find(const wavecc_interface *interface, uint32_t set,
                                                        uint32_t binding, unsigned preferred_kinds);

#ifdef __cplusplus
}
#endif

#endif
