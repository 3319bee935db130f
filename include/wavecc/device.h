/* libwavecc's emulated device: its memory, dispatches that work on that memory in place, and what they find.
 *
 *     wavecc_device_create(NULL, &device);
 *     wavecc_memory_allocate(device, "data", 4096, &memory);
 *     fill(wavecc_memory_map(memory));
 *
 *     wavecc_descriptor data = {.size = sizeof data, .binding = 0, .memory = memory};
 *     wavecc_launch launch = {.size = sizeof launch, .groups = {16, 1, 1}};
 *     launch.descriptors = &data, launch.descriptor_count = 1;
 *     if (wavecc_device_dispatch(device, module, &launch, &report) != WAVECC_OK)
 *         fputs(wavecc_report_log(report), stderr);
 *
 * Any number of threads may allocate, free and dispatch on one device at once, and none waits for another's
 * dispatch. As on a GPU, it is for the caller to order the dispatches that share bytes. */
#ifndef WAVECC_DEVICE_H
#define WAVECC_DEVICE_H

#include "wavecc/module.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Devices. One runs modules of any target, since each module says what it was compiled for. */

typedef struct wavecc_device wavecc_device;

typedef struct wavecc_device_options {
    size_t size;
    uint32_t threads;  /* the most that one dispatch uses; 0: one for each core */
    uint32_t reserved; /* zero */
} wavecc_device_options;

/* `options` may be NULL. On failure `*device` is NULL. */
WAVECC_API wavecc_status wavecc_device_create(const wavecc_device_options *options, wavecc_device **device);

/* Frees the device's memory too. No other call on the device may be running. */
WAVECC_API void wavecc_device_free(wavecc_device *device);

/* Memory. A kernel can reach all of its device's, through a binding or by address, and nothing else. */

typedef struct wavecc_memory wavecc_memory;

/* Past these limits, an allocation or import gives WAVECC_BAD_USAGE. A dispatch also needs an allocation for
 * each array without a length that it binds. */
enum { WAVECC_MAX_ALLOCATIONS = 8000 };
#define WAVECC_MAX_ALLOCATION_BYTES UINT64_C(0xffffffff)

/* The memory starts as zeros. `name` is for findings, and may be NULL. On failure `*memory` is NULL.
 * The same calls in the same order give the same addresses in every run. */
WAVECC_API wavecc_status wavecc_memory_allocate(wavecc_device *device, const char *name, uint64_t size,
                                                wavecc_memory **memory);

/* Lends the caller's bytes to the device until the memory is freed. `bytes` must be a multiple of 8.
 * Kernels see them at `address`, or where the device chooses if that is 0. A given address must be a multiple
 * of 256, from 2^34 up to 2^47, and clear of the device's other memory. */
WAVECC_API wavecc_status wavecc_memory_import(wavecc_device *device, const char *name, void *bytes,
                                              uint64_t size, uint64_t address, wavecc_memory **memory);

/* No running dispatch may have it bound. Later ones report an access to its address. NULL is accepted. */
WAVECC_API void wavecc_memory_free(wavecc_memory *memory);

/* The very bytes that kernels work on, so there is nothing to flush or unmap. Those that the device allocated
 * start at a multiple of 64. */
WAVECC_API void *wavecc_memory_map(const wavecc_memory *memory);

/* What a buffer reference or a pointer argument must hold to reach the first byte. A multiple of 256. */
WAVECC_API uint64_t wavecc_memory_address(const wavecc_memory *memory);

WAVECC_API uint64_t wavecc_memory_size(const wavecc_memory *memory);
WAVECC_API const char *wavecc_memory_name(const wavecc_memory *memory);

/* Dispatches */

enum { WAVECC_LINKED_CELL_BYTES = 16 };

/* What a shader gets at one binding, or at one element of an array there.
 *
 *     a buffer                    memory
 *     a texel buffer              memory, and an image that has only a format
 *     an image                    memory and image
 *     a sampler                   sampler
 *     a combined image sampler    all three
 *
 * It serves each resource of the binding for which it has enough. In OpenGL those are unrelated, so if the
 * shader uses several of them, `kinds` must say which is meant. */
typedef struct wavecc_descriptor {
    size_t size;
    uint32_t set, binding, element;
    bool is_null; /* an empty buffer, or an image that reads as zeros; the rest is then ignored */

    /* For an array whose unused elements may be of other types, as Vulkan allows. The image is not checked
     * against the shader's declaration, and is a finding only if it is accessed as another dimension than its
     * own. */
    bool keeps_type;

    const wavecc_memory *memory;
    uint64_t offset; /* a multiple of 4 for a buffer, and of WAVECC_IMAGE_ALIGNMENT for an image */
    uint64_t range;  /* in bytes; 0 reaches the end of the memory */
    const wavecc_image *image;
    const wavecc_sampler *sampler;

    /* For an image that is sampled without return: takes a cell for each texel of its first level. */
    const wavecc_memory *linked;

    uint64_t kinds;   /* if not 0, it serves only the kinds whose bit, 1 << kind, is set */
    const char *name; /* if set, findings use it in place of the memory's, and count bytes from `offset` */
} wavecc_descriptor;

/* Bytes at device addresses. */
typedef struct wavecc_range {
    uint64_t address, size;
} wavecc_range;

typedef struct wavecc_launch {
    size_t size;
    uint32_t groups[3]; /* if one is 0, the launch is checked but nothing runs */

    /* For a shader. Descriptors that it does not declare are ignored, and of two for one place the last wins.
     * Each resource that it uses needs one; the other elements of an array are then null. */
    const wavecc_descriptor *descriptors;
    size_t descriptor_count;
    const void *push_constants;
    size_t push_constant_size; /* at least what the shader reads */

    /* For any kernel, in place of those: its arguments as it reads them. Hidden arguments that lie past these
     * bytes get the values that HIP would give them. */
    const void *arguments;
    size_t argument_size;
    uint32_t workgroup_size[3]; /* zeros: the one that the kernel was compiled for */
    uint32_t dynamic_lds_bytes;

    unsigned sanitizers;   /* WAVECC_SANITIZE_ bits, besides those that the object was compiled with */
    uint32_t perturb_seed; /* not 0: approximate instructions, such as rcp and sin, err as far as they may */
    uint64_t max_steps;    /* the instructions that one wave may execute; 0: what takes under a minute */
    bool without_setreg_bug; /* gfx1250: a write to MODE leaves the VGPR MSBs alone */
    bool profile;

    /* Called now and then, on the dispatching thread. */
    void (*progress)(void *context, uint64_t groups_done, uint64_t group_count);
    void *progress_context;

    /* Fixes the order of workgroups and waves; 0 is the rising one. One seed gives one result, on any machine
     * and with any number of threads. */
    uint32_t seed;
    uint32_t first_group[3]; /* is added to the id of each workgroup, as by vkCmdDispatchBase */

    /* For a driver, which has commands before and after this one. */
    bool is_trial;     /* the dispatch gives its findings, and then leaves memory as it was */
    bool lists_writes; /* for wavecc_report_written */

    /* Bytes that earlier commands wrote, and that no barrier has yet let this one read, or write. Each list
     * rises and has no overlaps. Such an access is a finding of the kind "missing-barrier". An atomic both
     * reads and writes. Optimized code may load more than its source does, which is reported unless the
     * module is from wavecc_module_load_result. */
    const wavecc_range *unreadable, *unwritable;
    size_t unreadable_count, unwritable_count;

    size_t max_findings; /* the report has no more than this, besides one that stops the dispatch; 0 is 100 */
} wavecc_launch;

/* Runs to the end. Gives WAVECC_CHECK_FAILED if there are findings, and WAVECC_BAD_USAGE if the launch does
 * not fit the kernel. Whatever the status, `*report` must be freed; it may outlive the device and the module.
 */
WAVECC_API wavecc_status wavecc_device_dispatch(wavecc_device *device, const wavecc_module *module,
                                                const wavecc_launch *launch, wavecc_report **report);

/* Reports, from this or from wavecc_run. wavecc.h has their log and what the shader printed. */

/* Why nothing could be run, or NULL. This is set exactly if the status is neither WAVECC_OK nor
 * WAVECC_CHECK_FAILED. */
WAVECC_API const char *wavecc_report_error(const wavecc_report *report);

/* Whether every workgroup ran to its end. If a finding stopped the dispatch, memory holds partial results. */
WAVECC_API bool wavecc_report_completed(const wavecc_report *report);

/* The bytes that the dispatch wrote, if the launch asked for them: in rising order, and without overlaps. */
WAVECC_API const wavecc_range *wavecc_report_written(const wavecc_report *report, size_t *count);

/* An instruction, and who executed it. */
typedef struct wavecc_site {
    const char *file; /* NULL if the object has no source line for it */
    uint32_t line, column;
    const char *instruction; /* disassembled */
    uint32_t address;        /* as the disassembler shows it */

    bool has_wave; /* whether the next two are known */
    uint32_t group[3], wave;
    bool has_invocation; /* false if the whole wave is at fault */
    uint32_t invocation[3];
} wavecc_site;

typedef struct wavecc_finding {
    const char *kind; /* the tag that ends its first line in the log, such as "race", "bounds" or "access" */
    const char *message;
    bool from_sanitizer;
    uint64_t identity; /* equal for the same fault in any dispatch of one module */

    const wavecc_site *site;  /* the instruction at fault; NULL if there is none */
    const wavecc_site *other; /* the instruction that it conflicts with; NULL if there is none */
    const char *note;         /* about the other */

    const char *text; /* all of this, as the log has it */

    uint64_t address; /* of the byte at fault, if the kind is "missing-barrier" */

    /* One line that tells this fault from the module's others, on any target and with any input. For a module
     * from wavecc_module_load_result it survives an edit elsewhere in the source. NULL if the fault stops a
     * dispatch. */
    const char *signature;

    const char *advice; /* what is missing, or NULL. `text` also says where it would go */
} wavecc_finding;

/* Each distinct fault once, in the order of the workgroups. NULL past the last. */
WAVECC_API const wavecc_finding *wavecc_report_finding(const wavecc_report *report, size_t index);

/* What all executions of one instruction cost. The cycles are estimates, and the rest is counted. */
typedef struct wavecc_costs {
    uint32_t offset;  /* from the start of the kernel */
    const char *file; /* NULL if the object has no source line for it */
    uint32_t line;

    uint64_t executed;
    uint64_t cycles;       /* its share of the profile's */
    uint64_t stall_cycles; /* for which waves waited at it, hidden or not */
    uint64_t round_trips;
    uint64_t memory_accesses,
        cache_lines; /* the executions that reached vector memory, and the lines they touched */
    uint64_t lds_accesses, bank_conflicts;
} wavecc_costs;

/* Totals over all waves. The cycles are estimates. */
typedef struct wavecc_profile {
    uint64_t waves, instructions;
    uint64_t scalar_alu, vector_alu, scalar_memory, vector_memory, lds, branches;
    uint64_t bookkeeping; /* waits, delays, clauses and nops */
    uint64_t issue_cycles, alu_stall_cycles, memory_stall_cycles;
    const char *text; /* a table for a person to read */

    uint64_t matrix_products, matrix_cycles; /* parts of vector_alu and of issue_cycles */

    uint64_t cycles;         /* of all SIMDs together, after resident waves have hidden each other's stalls */
    uint32_t resident_waves; /* on each SIMD */
    uint64_t cache_lines, bank_conflicts;
    uint64_t round_trips, scalar_round_trips; /* to memory, that a wave waits for one after another */

    const wavecc_costs *const *costs; /* of each instruction that was executed, by rising offset */
    size_t cost_count;
} wavecc_profile;

/* NULL unless the launch asked for it, and was accepted. */
WAVECC_API const wavecc_profile *wavecc_report_profile(const wavecc_report *report);

#ifdef __cplusplus
}
#endif

#endif
