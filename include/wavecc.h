/* libwavecc: compiles GLSL and SPIR-V compute shaders to AMD GPU code objects, and runs them on an emulator.
 *
 *     wavecc_options options = {.size = sizeof options, .target = "gfx1100"};
 *     wavecc_source source = {"scale.comp", text, strlen(text)};
 *     wavecc_result *result;
 *
 *     if (wavecc_compile(&source, &options, &result) == WAVECC_OK)
 *         save(wavecc_result_object(result));
 *     fputs(wavecc_result_log(result, false), stderr);
 *     wavecc_result_free(result);
 *
 * This header has the compiler, and the short way to run one dispatch. The rest is beside it:
 *
 *     wavecc/device.h       a device whose memory lasts from dispatch to dispatch, and findings as data
 *     wavecc/module.h       loaded kernels, and their interfaces as data
 *     wavecc/image.h        formats, image layouts, samplers and descriptors
 *     wavecc/explanation.h  what each source line costs, and the compiler's remarks
 *     wavecc/bundle.h       many kernels for many GPUs in one file
 *     wavecc/assembler.h    the assembler and the disassembler
 *     wavecc/hooks.h        dumps and traces, for work on the compiler
 *
 * The library has no global state: any number of threads may call it at once, though a result or a report is
 * for one thread at a time. It never prints or exits. Except for imported memory, it keeps no pointer after
 * the call returns. Whatever it returns lives until its handle is freed. A thread needs 1 MiB of stack.
 *
 * A struct that starts with `size` may gain members in later versions. Set `size` to its sizeof and zero the
 * rest: zero is always the default. */
#ifndef WAVECC_H
#define WAVECC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WAVECC_API __attribute__((visibility("default")))

#define WAVECC_VERSION "0.2.0"

/* The version of the library that is linked, which may be later than this header's. */
WAVECC_API const char *wavecc_version(void);

typedef enum wavecc_status {
    WAVECC_OK = 0,
    WAVECC_BAD_INPUT = 1,    /* the shader or object is at fault */
    WAVECC_BAD_USAGE = 2,    /* an option is at fault */
    WAVECC_CHECK_FAILED = 3, /* the emulator caught the shader doing wrong */
    WAVECC_OUT_OF_MEMORY = 4,
    WAVECC_INTERNAL_ERROR = 70, /* a bug in wavecc */
} wavecc_status;

/* A NUL follows the bytes, so text can be used as a C string. */
typedef struct wavecc_bytes {
    const char *data;
    size_t size;
} wavecc_bytes;

/* Targets */

enum { WAVECC_DEFAULT_WAVE_SIZE = 32 };

/* The name of each target, the default first. NULL past the last. */
WAVECC_API const char *wavecc_target_name(size_t index);

typedef struct wavecc_target {
    size_t size;
    const char *name;
    bool runs_kernels; /* if not, it can only be assembled for */
    bool has_wave64, has_image_float_add;
    uint32_t max_image_extent, max_image_layers; /* 0 if it has no images; the second bounds depth too */
    uint32_t max_workgroup_size, max_lds_bytes;
    uint32_t max_vgprs, max_sgprs;         /* of a wave */
    uint32_t vgprs_per_simd, vgpr_granule; /* in wave32; wave64 halves both */
    uint32_t max_waves_per_simd;
} wavecc_target;

/* Set `target->size` first. A NULL name is the default target. Returns false if there is no such target. */
WAVECC_API bool wavecc_target_describe(const char *name, wavecc_target *target);

/* The elements of a cooperative matrix. */
typedef enum wavecc_element {
    WAVECC_ELEMENT_FLOAT16,
    WAVECC_ELEMENT_FLOAT32,
    WAVECC_ELEMENT_BFLOAT16,
    WAVECC_ELEMENT_E4M3,
    WAVECC_ELEMENT_E5M2,
    WAVECC_ELEMENT_INT8,
    WAVECC_ELEMENT_UINT8,
    WAVECC_ELEMENT_INT32,
    WAVECC_ELEMENT_UINT32,
} wavecc_element;

/* A * B + C, where A is m x k and B is k x n. The scope is the subgroup, and the result has the type of C. */
typedef struct wavecc_matrix_product {
    size_t size;
    uint32_t m, n, k;
    wavecc_element a, b, c;
    bool saturates;
} wavecc_matrix_product;

/* Each of a target's products in turn. Set `product->size` first. Returns false past the last. */
WAVECC_API bool wavecc_target_matrix_product(const char *name, size_t index, wavecc_matrix_product *product);

/* Compiling */

typedef struct wavecc_source {
    const char *name; /* for diagnostics, and for finding the files that it includes */
    const char *text; /* NULL: read the file `name` */
    size_t size;
} wavecc_source;

/* Finds the file that `includer` asks for as "name", or as <name> if `angled`. Returns false if there is
 * none. What it puts in `found` is copied before its next call. */
typedef bool wavecc_include_callback(void *context, const char *name, const char *includer, bool angled,
                                     wavecc_source *found);

typedef struct wavecc_macro {
    const char *name;  /* "N" or "F(x)" */
    const char *value; /* NULL undefines it */
} wavecc_macro;

typedef struct wavecc_specialization {
    const char *name; /* NULL: the constant is chosen by `id`. An id that the shader lacks is ignored */
    uint32_t id;
    const char *value; /* such as "64", "0.5" or "true", read as the constant's type. NULL: use `bits` */
    uint64_t bits;
} wavecc_specialization;

typedef enum wavecc_goal {
    WAVECC_GOAL_OBJECT,
    WAVECC_GOAL_CHECK,      /* stop after checking the source; there is reflection, but no code */
    WAVECC_GOAL_PREPROCESS, /* stop after preprocessing */
} wavecc_goal;

typedef enum wavecc_language {
    WAVECC_LANGUAGE_DETECTED, /* known from the source's first bytes */
    WAVECC_LANGUAGE_GLSL,
    WAVECC_LANGUAGE_DAG, /* a DAG, as the hooks print one */
    WAVECC_LANGUAGE_MIR, /* machine IR, likewise */
    WAVECC_LANGUAGE_SPIRV,
} wavecc_language;

typedef struct wavecc_hooks wavecc_hooks;   /* see wavecc/hooks.h */
typedef struct wavecc_module wavecc_module; /* see wavecc/device.h */

enum {
    WAVECC_SANITIZE_RACE = 1 << 0,
    WAVECC_SANITIZE_BOUNDS = 1 << 1,
    WAVECC_SANITIZE_UNINIT = 1 << 2,
    WAVECC_SANITIZE_BARRIER = 1 << 3,
    WAVECC_SANITIZE_UNDEFINED = 1 << 4,
    WAVECC_SANITIZE_ALL = (1 << 5) - 1,
};

/* Promises about every dispatch, which Vulkan drivers take by default. Code that relies on one is faster. */
enum {
    WAVECC_ASSUME_IN_BOUNDS = 1 << 0, /* no access to a buffer is out of bounds */
    WAVECC_ASSUME_NO_ALIAS = 1 << 1,  /* a binding that the shader only reads is as good as `readonly` */
    WAVECC_ASSUME_ALL = (1 << 2) - 1,
};

typedef enum wavecc_environment { WAVECC_VULKAN, WAVECC_OPENGL } wavecc_environment;

/* What is added to the binding of each kind of resource, as by glslc's -fimage-binding-base and the like. */
typedef struct wavecc_binding_bases {
    uint32_t image, texture, sampler, uniform_buffer, storage_buffer;
} wavecc_binding_bases;

typedef struct wavecc_options {
    size_t size;
    wavecc_goal goal;

    const char *target; /* NULL: "gfx1200" */
    uint32_t wave_size; /* 32 or 64; 0: 32 */
    uint32_t max_vgprs; /* 0: as many as the target has */
    bool compact_images;

    const wavecc_macro *macros; /* applied in order */
    size_t macro_count;
    const wavecc_specialization *specializations; /* the last for a constant wins */
    size_t specialization_count;
    const char *const *include_folders;
    size_t include_folder_count;
    wavecc_include_callback *include; /* if set, no file is read and the folders are not searched */
    void *include_context;
    const char *standard; /* such as "450" or "310es"; overrides #version */

    bool unoptimized;
    bool source_lines; /* adds them to the object and the listing; never changes the code */
    bool hide_warnings, warnings_are_errors;
    bool verify;        /* checks the compiler's own work after each pass */
    bool clamp_indices; /* keeps every index inside its array */

    /* These make code that only the emulator can run. */
    bool debug_printf;   /* keeps the calls of debugPrintfEXT */
    unsigned sanitizers; /* WAVECC_SANITIZE_ bits, which each dispatch then runs; implies `unoptimized` */

    uint32_t code_object_version; /* 5 or 6; 0: the lowest that the target allows, which most runtimes load */
    wavecc_language language;
    const char *entry; /* which entry point of a SPIR-V module; NULL: its only compute shader */
    bool remarks;      /* records what wavecc_result_explanation needs */

    /* These refuse a file whose extension names another stage (x.frag) or language (x.hlsl), as for glslc. */
    bool stage_from_extension, language_from_extension;

    uint32_t local_size[3]; /* the workgroup size, in place of the shader's own; all zeros: the shader's */

    wavecc_environment environment; /* whose GLSL the source is */
    bool auto_bind_uniforms;        /* numbers the resources that have no binding, as glslc does */
    wavecc_binding_bases binding_bases;

    unsigned assumptions; /* WAVECC_ASSUME_ bits */

    const wavecc_hooks *hooks;
    const char *kernel_name; /* its symbol in the object; NULL: "main" */
    uint64_t reserved;       /* zero. It leaves no padding at the end for a later member to fall in */
} wavecc_options;

typedef struct wavecc_result wavecc_result;

/* `options` may be NULL. Whatever the status, `*result` must be freed. It is NULL only if memory ran out,
 * and every function below accepts that. */
WAVECC_API wavecc_status wavecc_compile(const wavecc_source *source, const wavecc_options *options,
                                        wavecc_result **result);
WAVECC_API void wavecc_result_free(wavecc_result *result);

/* Does only the part of wavecc_compile that can give WAVECC_BAD_USAGE, for a caller with many sources. */
WAVECC_API wavecc_status wavecc_check_options(const wavecc_options *options, wavecc_result **result);

/* What the call that made the result returned. */
WAVECC_API wavecc_status wavecc_result_status(const wavecc_result *result);

/* The products. `data` is NULL if the compile did not get that far, or if memory runs out. */
WAVECC_API wavecc_bytes wavecc_result_object(wavecc_result *result);
WAVECC_API wavecc_bytes wavecc_result_listing(wavecc_result *result);
WAVECC_API wavecc_bytes wavecc_result_reflection(wavecc_result *result);   /* JSON */
WAVECC_API wavecc_bytes wavecc_result_header(wavecc_result *result);       /* the same for C and C++ */
WAVECC_API wavecc_bytes wavecc_result_preprocessed(wavecc_result *result); /* WAVECC_GOAL_PREPROCESS only */

/* The source and each file that it included, once each. NULL past the last. */
WAVECC_API const char *wavecc_result_dependency(const wavecc_result *result, size_t index);

typedef enum wavecc_severity { WAVECC_NOTE, WAVECC_WARNING, WAVECC_ERROR } wavecc_severity;

typedef struct wavecc_diagnostic {
    wavecc_severity severity;
    const char *message;
    const char *file;      /* NULL if it has no place */
    uint32_t line, column; /* from 1 */
} wavecc_diagnostic;

/* NULL past the last. */
WAVECC_API const wavecc_diagnostic *wavecc_result_diagnostic(const wavecc_result *result, size_t index);

/* All diagnostics as the command line prints them. Never NULL. */
WAVECC_API const char *wavecc_result_log(wavecc_result *result, bool colour);

typedef struct wavecc_statistics {
    const char *target;
    uint32_t wave_size;
    uint32_t workgroup_size[3];
    uint32_t instructions;
    uint32_t work_instructions; /* without waits, delays, clauses, nops and other hints */
    uint32_t code_bytes;
    uint32_t vgprs, sgprs, vgpr_spills, sgpr_spills;
    uint32_t scratch_bytes; /* of each lane */
    uint32_t lds_bytes;     /* of each workgroup */
    uint32_t waves_per_simd;
    const char *occupancy_limiter; /* "none", "vgprs", "lds" or "workgroup" */
    bool has_default_sizes; /* the workgroup or an array is sized by a constant that was given no value */
} wavecc_statistics;

/* NULL if there is no code. */
WAVECC_API const wavecc_statistics *wavecc_result_statistics(const wavecc_result *result);

/* Running on the emulator */

/* What a shader gets at one binding, or at one element of an array there. The bytes are copied in before the
 * dispatch and, if the shader changed them, copied back after it. Bindings that overlap alias. */
typedef struct wavecc_binding {
    uint32_t set, binding, element;
    void *data; /* NULL for a sampler alone */
    size_t size;

    /* For an image or a texel buffer. Texels are unpadded: rows, then slices or layers, then mip levels. */
    const char *format;                            /* as Vulkan names it, such as "R8G8B8A8_UNORM" */
    uint32_t width, height, depth, layers, levels; /* 0 counts as 1 */

    /* For a sampler. The default takes the nearest texel, and clamps to the edge. */
    bool linear, repeats;
} wavecc_binding;

typedef struct wavecc_dispatch {
    size_t size;
    uint32_t groups[3]; /* 0 counts as 1 */
    const wavecc_binding *bindings;
    size_t binding_count;
    const void *push_constants;
    size_t push_constant_size; /* at least what the shader reads */

    unsigned sanitizers; /* WAVECC_SANITIZE_ bits, besides those that the object was compiled with */
    uint32_t threads;    /* 0: one for each core */
    uint64_t max_steps;  /* the instructions that one wave may execute; 0: what takes under a minute */
    uint32_t seed;       /* fixes the order of workgroups and waves; 0 is the rising one */
    uint32_t reserved;   /* zero */

    /* The compile that made the object, if the caller still has it. Where a `readonly` binding overlaps
     * memory that the shader writes, the source can then be judged, and not only the optimized code, which
     * may hide a stale load. See wavecc_module_load_result. */
    wavecc_result *result;
} wavecc_dispatch;

typedef struct wavecc_report wavecc_report;

/* Runs an object that wavecc compiled. Its reports name source lines if it has them.
 * Whatever the status, `*report` must be freed. It is NULL only if memory ran out, which the rest accept. */
WAVECC_API wavecc_status wavecc_run(wavecc_bytes object, const wavecc_dispatch *dispatch,
                                    wavecc_report **report);
WAVECC_API void wavecc_report_free(wavecc_report *report);

/* Never NULL: what went wrong, and what the shader gave to debugPrintfEXT. */
WAVECC_API const char *wavecc_report_log(const wavecc_report *report);
WAVECC_API const char *wavecc_report_printed(const wavecc_report *report);

#ifdef __cplusplus
}
#endif

#endif
