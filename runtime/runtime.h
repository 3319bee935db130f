/* The runtime: runs one kernel of a code object on a strict emulator, and reports what it did wrong.
 *
 *     const CodeObject *object = code_object_load(arena, bytes, &error);
 *     Device device = {.arena = arena};
 *     Allocation *data = device_allocate(&device, "data", size);
 *     DispatchResult result = runtime_dispatch(arena, &device, &(Dispatch){...});
 *
 * It sees machine code and the instruction table only, so it judges the compiler independently. */
#ifndef WAVECC_RUNTIME_RUNTIME_H
#define WAVECC_RUNTIME_RUNTIME_H

#include "runtime/device/device.h"
#include "runtime/loader/code_object.h"
#include "support/map.h"
#include "support/ranges.h"

enum {
    SANITIZE_RACE = 1 << 0,
    SANITIZE_BOUNDS = 1 << 1,
    SANITIZE_UNINIT = 1 << 2,
    SANITIZE_BARRIER = 1 << 3,
    SANITIZE_UNDEFINED = 1 << 4,
    SANITIZE_ALL = (1 << 5) - 1,
};

/* Zero is a valid choice for each. */
typedef struct RunOptions {
    uint32_t threads;      /* at most; 0: one for each core. No result, report or count depends on it */
    uint32_t seed;         /* fixes the order of workgroups and waves; 0: rising order */
    uint64_t max_steps;    /* instructions that one wave may execute; 0: `max_work` applies */
    uint64_t max_work;     /* of one workgroup, in simple instructions; 0: what takes about 20 seconds */
    uint32_t perturb_seed; /* not 0: rcp, rsq, sqrt, exp, log, sin and cos err by as much as they may */
    bool setreg_bug;       /* gfx1250: s_setreg_imm32_b32 to MODE also loads the VGPR MSBs */
    unsigned sanitizers;   /* SANITIZE_ bits */
    uint32_t max_reports;  /* 0: 100 */
    bool profile;
    bool avoids_fast_paths; /* for the tests that compare them with the general ones */

    /* Called on the dispatching thread, after each batch of workgroups that it runs. */
    void (*progress)(void *context, uint64_t groups_done, uint64_t group_count);
    void *progress_context;
} RunOptions;

static inline uint32_t report_limit(const RunOptions *options)
{
    enum { DEFAULT_MAX_REPORTS = 100 };

    return options->max_reports ? options->max_reports : DEFAULT_MAX_REPORTS;
}

/* A kernel's instructions, decoded once for any number of dispatches, which may run at the same time. The
 * object must outlive it. NULL if memory is exhausted. */
typedef struct DecodedKernel DecodedKernel;
DecodedKernel *decoded_kernel_new(const CodeObject *object, const Kernel *kernel);
void decoded_kernel_free(DecodedKernel *code);

typedef struct BoundRange {
    uint64_t address, size;
    bool is_writable;
    const char *name; /* if set, reports use it, and count bytes from the start of the range */
} BoundRange;

/* With this bit, an address reaches the same memory as without, under the promise of `readonly`. The host
 * sets it in a read-only binding whose bytes the dispatch may write, so that the emulator can tell which
 * loads go through that binding. */
#define READ_ONLY_VIEW (UINT64_C(1) << 47)

typedef struct Dispatch {
    const CodeObject *object;
    const Kernel *kernel;
    uint32_t groups[3], group_size[3];
    String arguments; /* the kernel argument segment, hidden arguments included; zeros pad a short one */
    uint32_t dynamic_lds_bytes;
    const uint64_t *no_return_images; /* addresses of the images that the shader samples without a result */
    size_t no_return_image_count;
    RunOptions options;
    DecodedKernel *decoded;  /* of that kernel; if NULL, it is decoded for this dispatch alone */
    uint32_t first_group[3]; /* is added to the id of each workgroup */

    /* What the descriptors cover. In an allocation that has any, the kernel is expected to write only the
     * writable ones, so threads and checks keep no records of the other bytes. If a pointer proves that
     * wrong, the dispatch is undone (DispatchResult.has_strayed), and must be made again with
     * `writes_anywhere`. */
    const BoundRange *bound;
    size_t bound_count;
    bool writes_anywhere;

    bool has_read_only_views;
    bool trusts_readonly; /* loads through those views are not checked, since another build has passed */

    /* For a driver. These ranges rise and do not overlap; see wavecc_launch. */
    const AddressRange *unreadable, *unwritable;
    size_t unreadable_count, unwritable_count;
    bool lists_writes, is_trial;
} Dispatch;

/* The dispatch goes on after a missing wait, a hazard or a sanitizer's finding. The rest stop it. */
/*    kind             name in reports */
#define REPORT_KINDS(X)                     \
    X(LAUNCH, "launch")                     \
    X(INSTRUCTION, "instruction")           \
    X(WAIT, "wait")                         \
    X(HAZARD, "hazard")                     \
    X(REGISTER, "register")                 \
    X(ALIGNMENT, "alignment")               \
    X(SCALAR_CACHE, "scalar-cache")         \
    X(READ_ONLY, "readonly")                \
    X(ACCESS, "access")                     \
    X(TRAP, "trap")                         \
    X(DEADLOCK, "deadlock")                 \
    X(STEP_LIMIT, "step-limit")             \
    X(MISSING_BARRIER, "missing-barrier")   \
    X(RACE, "race")                         \
    X(RACE_EQUAL_VALUE, "race-equal-value") \
    X(RACE_PLAIN_LOAD, "race-plain-load")   \
    X(BOUNDS, "bounds")                     \
    X(UNINIT, "uninit")                     \
    X(UNDEFINED, "undefined")               \
    X(BARRIER, "barrier")

typedef enum ReportKind {
#define X(kind, name) REPORT_##kind,
    REPORT_KINDS(X)
#undef X
} ReportKind;

static inline bool report_stops_dispatch(ReportKind kind)
{
    return kind != REPORT_WAIT && kind != REPORT_HAZARD && kind < REPORT_MISSING_BARRIER;
}

enum { NO_INVOCATION = -1 };

/* An instruction, and who executed it. */
typedef struct ReportSite {
    const char *instruction; /* disassembled; NULL if there is no such site */
    uint32_t address;        /* as a disassembler shows it */
    SourceLine source;
    bool is_attributed; /* whether the rest is known */
    uint32_t group[3], wave;
    int32_t invocation[3]; /* the local id, or NO_INVOCATION if the fault is the whole wave's */
} ReportSite;

typedef struct Report {
    ReportKind kind;
    const char *message, *other_message;
    ReportSite site, other; /* the instruction at fault, and the one it conflicts with */
    const char *subject;    /* tells apart the faults of one line; may be NULL */
    const char *advice;     /* what is missing; may be NULL */
    SourceLine advice_line; /* where it would go */
    uint64_t identity;      /* equal for reports of the same fault, and never 0 */
    uint64_t address;       /* of the byte at fault, for a missing barrier */
} Report;

/* What the profile counts. The cycles are estimates, and the stalls are each wave's own, hidden or not. */
typedef enum Cost {
    COST_EXECUTED,
    COST_SCALAR_ALU, /* these seven are in the order of ExecutionUnit */
    COST_VECTOR_ALU,
    COST_SCALAR_MEMORY,
    COST_VECTOR_MEMORY,
    COST_LDS,
    COST_BRANCHES,
    COST_BOOKKEEPING,
    COST_MATRIX_PRODUCTS,
    COST_MEMORY_ACCESSES, /* the executions that reach vector memory */
    COST_CACHE_LINES,
    COST_LDS_ACCESSES,
    COST_BANK_CONFLICTS,
    COST_ROUND_TRIPS,
    COST_SCALAR_ROUND_TRIPS,
    COST_ISSUE_CYCLES,
    COST_MATRIX_CYCLES, /* a part of those */
    COST_CACHE_CYCLES,
    COST_CONFLICT_CYCLES,
    COST_ALU_STALLS,
    COST_MEMORY_STALLS,
    COST_COUNT,
} Cost;

typedef struct InstructionCosts {
    uint32_t address;
    uint64_t counts[COST_COUNT];
} InstructionCosts;

typedef struct Profile {
    uint64_t waves;
    uint32_t resident_waves; /* on a SIMD */
    uint64_t totals[COST_COUNT];
    double exposed_share; /* of the stalls, which no other wave hides */

    VECTOR(InstructionCosts) instructions; /* in no order */
    IntegerMap numbers;                    /* by address, one more than the index */
} Profile;

/* The estimate for these counts, which are the profile's totals or a part of them. */
uint64_t profile_cycles(const Profile *profile, const uint64_t counts[COST_COUNT]);

typedef struct DispatchResult {
    bool completed;         /* false if a fault stopped it; memory then holds partial results */
    bool has_strayed;       /* see Dispatch.bound. Memory is as it was, and the rest of this is empty */
    VECTOR(Report) reports; /* each distinct fault once, in the order of execution */
    String printed;         /* by debugPrintfEXT, in that order too */
    Profile profile;        /* if asked for */
    AddressRanges written;  /* if asked for; in no order, and they may overlap */
} DispatchResult;

/* The result lives in `arena`. Exhausted memory leaves through its Escape. */
DispatchResult runtime_dispatch(Arena *arena, Device *device, const Dispatch *dispatch);

/* Appends lines for a person to read. `object_name` stands in where a site has no source line. */
void report_render(Text *text, const Report *report, const char *object_name);

#endif
