/* A dispatch: checks the launch as a driver would, and sets up its grid. */
#include "runtime/emulator/code.h"
#include "runtime/emulator/schedule.h"

enum { MAX_GROUP_SCRATCH = 256 << 20, MAX_ARGUMENT_BYTES = 1 << 20, ARGUMENT_ALIGNMENT = 16 };
enum { MAX_GROUPS_IN_Y_AND_Z = 1 << 16, SCRATCH_ENABLED = 1 };

/* A kernel that recurses or calls through a pointer cannot know its stack, and leaves that to the runtime. */
enum { USES_DYNAMIC_STACK = 1 << 11, DYNAMIC_STACK_BYTES = 16 << 10 };

/* The 96 compute units of the largest Radeon of these generations, the RX 7900 XTX. Scratch is limited too,
 * as a driver limits it. */
enum { SIMD_COUNT = 192, MAX_RESIDENT_SCRATCH = 1 << 30 };

/* Outside device memory. As under HIP, the arguments have an address of under 48 bits, which a kernel may put
 * into a buffer descriptor as it is. They also show in the 4 GiB that RADV's 32-bit pointers reach, so that
 * code from its compiler can find descriptors there. */
#define ARGUMENTS_ADDRESS (UINT64_C(2) << 32)
#define ARGUMENTS_FOR_RADV UINT64_C(0xffff800000000000)
#define PACKET_ADDRESS (UINT64_C(3) << 32)

/* hsa_kernel_dispatch_packet_t */
typedef struct HsaPacket {
    uint16_t header, dimensions, group_size[3], reserved0;
    uint32_t grid_size[3], scratch_bytes, lds_bytes;
    uint64_t kernel, arguments, reserved1, signal;
} HsaPacket;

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
    if ((uint64_t)dispatch->first_group[1] + dispatch->groups[1] >= MAX_GROUPS_IN_Y_AND_Z ||
        (uint64_t)dispatch->first_group[2] + dispatch->groups[2] >= MAX_GROUPS_IN_Y_AND_Z)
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

static Allocation own_arguments(Arena *arena, const Dispatch *dispatch)
{
    size_t size =
        align_up(MAX(dispatch->arguments.length, dispatch->kernel->argument_bytes), ARGUMENT_ALIGNMENT);
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, size);

    if (dispatch->arguments.length)
        memcpy(bytes, dispatch->arguments.bytes, dispatch->arguments.length);
    return (Allocation){"kernel arguments", ARGUMENTS_ADDRESS, size, bytes};
}

static Allocation own_packet(Arena *arena, const Grid *grid)
{
    const Dispatch *dispatch = grid->dispatch;
    HsaPacket *packet = ARENA_NEW(arena, HsaPacket);

    *packet = (HsaPacket){
        .dimensions = 3,
        .scratch_bytes = grid->scratch_bytes,
        .lds_bytes = grid->lds_bytes,
        .kernel = IMAGE_ADDRESS + dispatch->kernel->descriptor,
        .arguments = ARGUMENTS_ADDRESS,
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        packet->group_size[axis] = (uint16_t)dispatch->group_size[axis];
        packet->grid_size[axis] = dispatch->group_size[axis] * dispatch->groups[axis];
    }
    return (Allocation){"dispatch packet", PACKET_ADDRESS, sizeof *packet, (uint8_t *)packet};
}

/* It starts at an aligned address, since atomics are checked by their offset. */
static Allocation own_variables(Arena *arena, const CodeObject *object)
{
    size_t start = MIN(align_up(object->data_start, sizeof(uint64_t)), object->image.length);
    size_t size = object->image.length - start;

    return (Allocation){"variables", IMAGE_ADDRESS + start, size,
                        arena_copy(arena, object->image.bytes + start, size)};
}

static uint32_t resident_limit(const Grid *grid)
{
    KernelShape shape = {grid->wave_size, grid->group_size, grid->lds_bytes};
    uint64_t waves = target_occupancy(grid->target, shape, grid->dispatch->kernel->vgpr_count).waves;
    uint64_t scratch = (uint64_t)grid->scratch_bytes * grid->wave_size * grid->wave_count;
    uint64_t groups = MAX(waves * SIMDS_PER_GROUP / grid->wave_count, 1) * (SIMD_COUNT / SIMDS_PER_GROUP);

    return (uint32_t)MIN(groups, MAX_RESIDENT_SCRATCH / MAX(scratch, 1));
}

static void start_grid(Arena *arena, Grid *grid)
{
    const Dispatch *dispatch = grid->dispatch;
    const Kernel *kernel = dispatch->kernel;

    grid->target = dispatch->object->target;
    grid->wave_size = kernel->wave_size;
    grid->group_size = dispatch->group_size[0] * dispatch->group_size[1] * dispatch->group_size[2];
    grid->wave_count = (uint32_t)divide_up(grid->group_size, grid->wave_size);
    grid->lds_bytes = kernel->lds_bytes + dispatch->dynamic_lds_bytes;
    grid->scratch_bytes = (uint32_t)scratch_per_lane(kernel);
    grid->group_count = (uint64_t)dispatch->groups[0] * dispatch->groups[1] * dispatch->groups[2];
    grid->resident_limit = resident_limit(grid);
    grid->may_stray =
        dispatch->bound_count && !dispatch->writes_anywhere && code_writes_through_pointers(grid->code);
    grid->own[OWN_ARGUMENTS] = own_arguments(arena, dispatch);
    grid->own[OWN_ARGUMENTS_FOR_RADV] = grid->own[OWN_ARGUMENTS];
    grid->own[OWN_ARGUMENTS_FOR_RADV].address = ARGUMENTS_FOR_RADV;
    grid->own[OWN_PACKET] = own_packet(arena, grid);
    grid->own[OWN_VARIABLES] = own_variables(arena, dispatch->object);
    grid->own[OWN_IMAGE] =
        (Allocation){"code object", IMAGE_ADDRESS, grid->own[OWN_VARIABLES].address - IMAGE_ADDRESS,
                     (uint8_t *)dispatch->object->image.bytes};
    for (unsigned i = 0; i < MAX_OBSERVERS; i++)
        observer_watch(&grid->observers, i,
                       observers[i] && (!observers[i]->is_on || observers[i]->is_on(dispatch)));
}

typedef struct GridRun {
    Arena *arena;
    Grid grid;
    DispatchResult result;
} GridRun;

static void run_grid(void *context)
{
    GridRun *run = context;
    const char *fault = launch_fault(run->arena, run->grid.dispatch);

    if (fault) {
        VECTOR_PUSH(run->arena, &run->result.reports, (Report){.kind = REPORT_LAUNCH, .message = fault});
        return;
    }
    start_grid(run->arena, &run->grid);
    NOTIFY(run->grid.observers, launch, &run->grid, run->arena, &run->result);
    team_run(run->arena, &run->grid, &run->result);
}

DispatchResult runtime_dispatch(Arena *arena, Device *device, const Dispatch *dispatch)
{
    DecodedKernel *code =
        dispatch->decoded ? dispatch->decoded : decoded_kernel_new(dispatch->object, dispatch->kernel);
    GridRun run = {
        arena, {.dispatch = dispatch, .device = device, .code = code}, {.printed = string_from("")}};
    Outcome outcome = code ? escape_run(arena->escape, run_grid, &run) : OUTCOME_OUT_OF_MEMORY;

    if (!dispatch->decoded)
        decoded_kernel_free(code);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(arena->escape, outcome);
    return run.result;
}
