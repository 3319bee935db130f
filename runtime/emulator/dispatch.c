/* A dispatch: checks the launch as a driver would, and shares the workgroups out among threads. */
#include "runtime/checks/profile.h"
#include "runtime/emulator/wave.h"

#include <pthread.h>
#include <sched.h>

enum {
    MAX_THREADS = 256,
    MAX_GROUP_SCRATCH = 256 << 20,
    MAX_ARGUMENT_BYTES = 1 << 20,
    ARGUMENT_ALIGNMENT = 16
};
enum { MAX_GROUPS_IN_Y_AND_Z = 1 << 16, SCRATCH_ENABLED = 1, INITIALIZED_SGPRS_NEEDED = 16 };

/* A kernel that recurses or calls through a pointer cannot know its stack, and leaves that to the runtime. */
enum { USES_DYNAMIC_STACK = 1 << 11, DYNAMIC_STACK_BYTES = 16 << 10 };

/* Threads take this many groups at once at most, so that neighbours rarely write to one cache line. */
enum { LARGEST_BATCH = 32 };

#define OWN_ADDRESS(region) (UINT64_C(0x7ff000000000) + ((uint64_t)(region) << 32))

/* hsa_kernel_dispatch_packet_t */
typedef struct Packet {
    uint16_t header, dimensions, group_size[3], reserved0;
    uint32_t grid_size[3], scratch_bytes, lds_bytes;
    uint64_t kernel, arguments, reserved1, signal;
} Packet;

static uint64_t scratch_per_lane(const Kernel *kernel)
{
    if (!(kernel->resources2 & SCRATCH_ENABLED))
        return 0;
    return (uint64_t)kernel->scratch_bytes +
           (kernel->properties & USES_DYNAMIC_STACK ? DYNAMIC_STACK_BYTES : 0);
}

/* NULL if nothing is wrong. */
static const char *launch_fault(Arena *arena, const Dispatch *dispatch)
{
    const Target *target = dispatch->object->target;
    const Kernel *kernel = dispatch->kernel;
    uint64_t size = 1, lds_bytes = (uint64_t)kernel->lds_bytes + dispatch->dynamic_lds_bytes;

    for (unsigned axis = 0; axis < 3; axis++)
        size *= MIN(dispatch->group_size[axis], MAX_WORKGROUP_SIZE + 1);
    if (size < 1 || size > MAX_WORKGROUP_SIZE)
        return string_format(arena, "a workgroup must have 1 to %d invocations", MAX_WORKGROUP_SIZE);
    if (dispatch->groups[1] >= MAX_GROUPS_IN_Y_AND_Z || dispatch->groups[2] >= MAX_GROUPS_IN_Y_AND_Z)
        return "a dispatch has at most 65535 workgroups in y and in z";
    if (lds_bytes > target->max_lds_bytes)
        return string_format(arena, "%s has at most %u bytes of LDS for a workgroup", target->name,
                             target->max_lds_bytes);
    if (align_up(size, kernel->wave_size) * scratch_per_lane(kernel) > MAX_GROUP_SCRATCH)
        return "a workgroup's scratch passes the emulator's limit of 256 MiB";
    if (MAX(kernel->argument_bytes, dispatch->arguments.length) > MAX_ARGUMENT_BYTES)
        return "the kernel's arguments pass the emulator's limit of 1 MiB";

    uint32_t limit = target_vgpr_limit(target, (KernelShape){kernel->wave_size, (uint32_t)size, 0});

    if (kernel->vgpr_count > limit)
        return string_format(arena,
                             "the kernel takes %u VGPRs, but the waves of such a workgroup fit only with %u",
                             kernel->vgpr_count, limit);
    return NULL;
}

static void report_launch(Arena *arena, DispatchResult *result, ReportKind kind, const char *message)
{
    VECTOR_PUSH(arena, &result->reports, (Report){.kind = kind, .message = message});
}

static Allocation own_arguments(Arena *arena, const Dispatch *dispatch)
{
    size_t size =
        align_up(MAX(dispatch->arguments.length, dispatch->kernel->argument_bytes), ARGUMENT_ALIGNMENT);
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, size);

    if (dispatch->arguments.length)
        memcpy(bytes, dispatch->arguments.bytes, dispatch->arguments.length);
    return (Allocation){"kernel arguments", OWN_ADDRESS(REGION_ARGUMENTS), size, bytes, true};
}

static Allocation own_packet(Arena *arena, const Launch *launch)
{
    const Dispatch *dispatch = launch->dispatch;
    Packet *packet = ARENA_NEW(arena, Packet);

    *packet = (Packet){
        .dimensions = 3,
        .scratch_bytes = launch->scratch_bytes,
        .lds_bytes = launch->lds_bytes,
        .kernel = IMAGE_ADDRESS + dispatch->kernel->descriptor,
        .arguments = OWN_ADDRESS(REGION_ARGUMENTS),
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        packet->group_size[axis] = (uint16_t)dispatch->group_size[axis];
        packet->grid_size[axis] = dispatch->group_size[axis] * dispatch->groups[axis];
    }
    return (Allocation){"dispatch packet", OWN_ADDRESS(REGION_PACKET), sizeof *packet, (uint8_t *)packet,
                        true};
}

/* It starts at an aligned address, since atomics are checked by their offset. */
static Allocation own_data(Arena *arena, const CodeObject *object)
{
    size_t start = MIN(align_up(object->data_start, sizeof(uint64_t)), object->image.length);
    size_t size = object->image.length - start;

    return (Allocation){"variables", IMAGE_ADDRESS + start, size,
                        arena_copy(arena, object->image.bytes + start, size), false};
}

static void add_regions(Arena *arena, Launch *launch)
{
    Allocation data = own_data(arena, launch->dispatch->object);
    uint32_t count = launch->device->allocations.count;

    launch->regions = ARENA_ARRAY(arena, Region, count + OWN_REGION_COUNT);
    for (uint32_t i = 0; i < count; i++)
        region_start(arena, &launch->regions[i], launch->device->allocations.items[i]);
    launch->own_regions = launch->regions + count;
    launch->own_regions[REGION_ARGUMENTS].memory = own_arguments(arena, launch->dispatch);
    launch->own_regions[REGION_PACKET].memory = own_packet(arena, launch);
    launch->own_regions[REGION_IMAGE].memory =
        (Allocation){"code object", IMAGE_ADDRESS, data.address - IMAGE_ADDRESS,
                     (uint8_t *)launch->dispatch->object->image.bytes, true};
    region_start(arena, &launch->own_regions[REGION_DATA], &data);
}

static Launch *new_launch(Arena *arena, const Device *device, const Dispatch *dispatch)
{
    const Kernel *kernel = dispatch->kernel;
    Launch *launch = ARENA_NEW(arena, Launch);

    launch->dispatch = dispatch;
    launch->target = dispatch->object->target;
    launch->device = device;
    launch->wave_size = kernel->wave_size;
    launch->group_size = dispatch->group_size[0] * dispatch->group_size[1] * dispatch->group_size[2];
    launch->wave_count = (uint32_t)divide_up(launch->group_size, launch->wave_size);
    launch->lds_bytes = kernel->lds_bytes + dispatch->dynamic_lds_bytes;
    launch->scratch_bytes = (uint32_t)scratch_per_lane(kernel);
    launch->group_count = (uint64_t)dispatch->groups[0] * dispatch->groups[1] * dispatch->groups[2];
    launch->max_steps = dispatch->options.max_steps;
    if (!launch->max_steps)
        launch->max_steps = DEFAULT_GROUP_STEPS / launch->wave_count;
    launch->sanitizers = dispatch->options.sanitizers;
    atomic_init(&launch->last_group, UINT64_MAX);
    decoder_start(&launch->decoder, launch->target, launch->wave_size);
    add_regions(arena, launch);
    return launch;
}

static unsigned thread_count(const Launch *launch)
{
    unsigned count = launch->dispatch->options.threads;
    cpu_set_t cores;

    /* Which races are met depends on the order of the groups, so that order must be fixed. */
    if (launch->sanitizers & SANITIZE_RACE)
        return 1;
    if (!count)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
    return (unsigned)MAX(MIN(MIN(count, MAX_THREADS), launch->group_count), 1);
}

static void run_groups(void *context)
{
    Worker *worker = context;
    Launch *launch = worker->launch;
    const RunOptions *options = &launch->dispatch->options;
    uint64_t batch = MIN(launch->group_count / MAX_THREADS + 1, LARGEST_BATCH);

    entry_allocate(worker);
    for (uint64_t first; (first = atomic_fetch_add(&launch->next_group, batch)) < launch->group_count;)
        for (worker->group = first; worker->group < MIN(first + batch, launch->group_count);
             worker->group++) {
            workgroup_run(worker);
            if (worker->is_caller && options->progress)
                options->progress(options->progress_context, worker->group + 1, launch->group_count);
        }
}

static void *run_worker(void *context)
{
    Worker *worker = context;

    worker->escape.outcome = escape_run(&worker->escape, run_groups, worker);
    if (worker->escape.outcome == OUTCOME_OUT_OF_MEMORY)
        atomic_store(&worker->launch->last_group, 0);
    return NULL;
}

typedef struct Job {
    Arena *arena;
    Worker *workers;
    unsigned worker_count;
    DispatchResult *result;
} Job;

/* If the system refuses a thread, the others do its share. */
static void run_workers(const Job *job)
{
    pthread_t threads[MAX_THREADS];
    unsigned started = 1;

    while (started < job->worker_count &&
           !pthread_create(&threads[started], NULL, run_worker, &job->workers[started]))
        started++;
    run_worker(job->workers);
    while (--started)
        pthread_join(threads[started], NULL);
}

static void collect(void *context)
{
    const Job *job = context;

    job->result->completed = true;
    for (unsigned i = 0; i < job->worker_count; i++) {
        const Escape *escape = &job->workers[i].escape;

        if (escape->outcome == OUTCOME_OUT_OF_MEMORY)
            escape_leave(job->arena->escape, OUTCOME_OUT_OF_MEMORY);
        job->result->completed &= escape->outcome == OUTCOME_FINISHED;
        profile_add(&job->result->profile, &job->workers[i].profile);
    }
    findings_merge(job->arena, job->workers, job->worker_count, job->result);
}

DispatchResult runtime_dispatch(Arena *arena, Device *device, const Dispatch *dispatch)
{
    DispatchResult result = {.printed = string_from("")};
    const char *fault = launch_fault(arena, dispatch);

    if (fault) {
        report_launch(arena, &result, REPORT_LAUNCH, fault);
        return result;
    }

    Launch *launch = new_launch(arena, device, dispatch);
    Job job = {.arena = arena, .worker_count = thread_count(launch), .result = &result};

    if (target_has_hazard(launch->target, HAZARD_USER_SGPR_INIT) && launch->wave_size == 32 &&
        entry_scalar_count(launch) < INITIALIZED_SGPRS_NEEDED)
        report_launch(arena, &result, REPORT_HAZARD,
                      "UserSGPRInit16: in wave32 the descriptor must enable 16 user and system SGPRs");
    job.workers = ARENA_ARRAY(arena, Worker, job.worker_count);
    for (unsigned i = 0; i < job.worker_count; i++) {
        job.workers[i].launch = launch;
        job.workers[i].is_caller = i == 0;
        job.workers[i].arena.escape = &job.workers[i].escape;
    }
    run_workers(&job);

    /* The workers' arenas must be released even if the caller's runs out. */
    Outcome outcome = escape_run(arena->escape, collect, &job);

    for (unsigned i = 0; i < job.worker_count; i++)
        arena_release(&job.workers[i].arena);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(arena->escape, outcome);
    return result;
}
