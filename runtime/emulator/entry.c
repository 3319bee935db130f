/* The state in which a workgroup starts: what the kernel descriptor asks for, and garbage in all the rest. */
#include "runtime/emulator/action.h"
#include "runtime/emulator/host.h"
#include "runtime/emulator/schedule.h"

/* kernel_code_properties: the user SGPRs, in their order. */
enum {
    USER_SEGMENT_BUFFER,
    USER_PACKET,
    USER_QUEUE,
    USER_ARGUMENTS,
    USER_DISPATCH_ID,
    USER_SCRATCH_INIT,
    USER_SCRATCH_SIZE,
    USER_KIND_COUNT,
};
static const uint8_t user_sizes[USER_KIND_COUNT] = {4, 2, 2, 2, 2, 2, 1};

/* Bits of COMPUTE_PGM_RSRC1 and 2. */
enum { FLOAT_MODE_SHIFT = 12, HALF_SATURATES = 1 << 26 };
enum { USER_COUNT_SHIFT = 1, GROUP_ID_SHIFT = 7, GROUP_INFO = 1 << 10, THREAD_AXES_SHIFT = 11 };

enum { PRELOAD_LENGTH_BITS = 7, THREAD_ID_BITS = 10, WAVE_ID_SHIFT = 25 };
enum { TTMP_GROUP_YZ = REGISTER_TTMP0 + 7, TTMP_WAVE_ID, TTMP_GROUP_X };

/* The same for every group and thread count, so that a kernel which reads it still repeats. */
FOR_EACH_HOST(static, void, fill_with_garbage, (void *memory, size_t size), (memory, size))
{
    uint32_t *words = memory, next = 0xbad00bad, step = 0x9e3779b9;

    for (size_t done = 0; done < size;
         done += ROW_LANES * sizeof *words, words += ROW_LANES, next += ROW_LANES * step)
        FOR_EACH_ROW_LANE (lane)
            words[lane] = next + lane * step;
}

/* In whole rows of 32, which are filled at once. */
static void *allocate_words(Worker *worker, size_t size)
{
    return rows_allocate(&worker->arena, align_up(divide_up(size, sizeof(uint32_t)), ROW_LANES));
}

static size_t vector_bytes(const Grid *grid)
{
    return (size_t)grid->dispatch->kernel->vgpr_count * grid->wave_size * sizeof(uint32_t);
}

static size_t scratch_bytes(const Grid *grid)
{
    return (size_t)grid->scratch_bytes * grid->wave_size;
}

Workgroup *entry_allocate(Worker *worker)
{
    const Grid *grid = worker->grid;
    Workgroup *group = ARENA_NEW(&worker->arena, Workgroup);

    group->worker = worker;
    group->lds = allocate_words(worker, grid->lds_bytes);
    group->waves = ARENA_ARRAY(&worker->arena, Wave, grid->wave_count);
    FOR_EACH_LANE (number, grid->observers)
        FOR_EACH_LANE (class, observers[number]->classes)
            observer_watch(&group->watchers[class], number, true);
    for (uint32_t i = 0; i < grid->wave_count; i++) {
        Wave *wave = &group->waves[i];

        wave->group = group;
        wave->worker = worker;
        wave->grid = grid;
        wave->index = i;
        wave->size = grid->wave_size;
        wave->launched = low_mask(grid->group_size - i * wave->size) & low_mask(wave->size);
        wave->step_limit = grid->dispatch->options.max_steps ? grid->dispatch->options.max_steps : UINT64_MAX;
        wave->vectors =
            allocate_words(worker, vector_bytes(grid) + sizeof(uint32_t[SPARE_ROWS]) * wave->size);
        wave->scalars[SCALAR_ALL_ONES] = wave->scalars[SCALAR_ALL_ONES + 1] = UINT32_MAX;
        wave->scratch = allocate_words(worker, scratch_bytes(grid));
    }
    return group;
}

static unsigned user_scalar_count(const Grid *grid)
{
    unsigned bits = target_has(grid->target, FEATURE_VGPR_MSB) ? 6 : 5;

    return (unsigned)(grid->dispatch->kernel->resources2 >> USER_COUNT_SHIFT & low_mask(bits));
}

unsigned entry_scalar_count(const Grid *grid)
{
    uint32_t system = grid->dispatch->kernel->resources2 & (7 << GROUP_ID_SHIFT | GROUP_INFO);

    return user_scalar_count(grid) + count_ones(system);
}

static uint64_t user_value(const Grid *grid, unsigned kind)
{
    switch (kind) {
    case USER_PACKET: return grid->own[OWN_PACKET].address;
    case USER_ARGUMENTS: return grid->own[OWN_ARGUMENTS].address;
    case USER_SCRATCH_SIZE: return grid->scratch_bytes;
    default: return 0;
    }
}

static void set_user_scalars(Wave *wave)
{
    const Grid *grid = wave->grid;
    const Kernel *kernel = grid->dispatch->kernel;
    const Allocation *arguments = &grid->own[OWN_ARGUMENTS];
    unsigned next = 0, count = user_scalar_count(grid);

    for (unsigned kind = 0; kind < USER_KIND_COUNT; kind++)
        for (unsigned i = 0; kernel->properties >> kind & 1 && i < user_sizes[kind] && next < count; i++)
            wave->scalars[next++] = i < 2 ? (uint32_t)(user_value(grid, kind) >> 32 * i) : 0;

    size_t offset = 4 * (size_t)(kernel->preloaded_arguments >> PRELOAD_LENGTH_BITS);
    size_t end = offset + 4 * (kernel->preloaded_arguments & low_mask(PRELOAD_LENGTH_BITS));

    for (; offset < MIN(end, arguments->size) && next < count; offset += 4)
        memcpy(&wave->scalars[next++], arguments->bytes + offset, 4);
}

static void set_group_id(Wave *wave, const uint32_t id[3])
{
    unsigned enabled = wave->grid->dispatch->kernel->resources2 >> GROUP_ID_SHIFT & 7;
    unsigned next = user_scalar_count(wave->grid);
    bool wants_info = wave->grid->dispatch->kernel->resources2 & GROUP_INFO;
    uint32_t info = wave->grid->wave_count | wave->index << 6; /* the index is the ordered-append term */

    if (target_has(wave->grid->target, FEATURE_GROUP_IDS_IN_TTMP)) {
        wave->scalars[TTMP_GROUP_X] = id[0];
        wave->scalars[TTMP_WAVE_ID] = wave->index << WAVE_ID_SHIFT;
        if (enabled >> 1)
            wave->scalars[TTMP_GROUP_YZ] = id[1] | (enabled >> 2 ? id[2] << 16 : 0);
        if (wants_info)
            wave->scalars[next] = info;
        return;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        if (enabled >> axis & 1)
            wave->scalars[next++] = id[axis];

    /* Here it also holds the wave's index in a field of its own, and whether the wave is the first. */
    if (wants_info)
        wave->scalars[next] = info | wave->index << 20 | (uint32_t)!wave->index << 31;
}

/* They are the same in every workgroup. */
static void find_thread_ids(Wave *wave)
{
    const uint32_t *size = wave->grid->dispatch->group_size;
    unsigned axes = MIN((wave->grid->dispatch->kernel->resources2 >> THREAD_AXES_SHIFT & 3) + 1, 3);
    uint32_t id[3], enabled = (uint32_t)low_mask(axes * THREAD_ID_BITS);

    fill_with_garbage(wave->first_vector, wave->size * sizeof(uint32_t));
    split_index(wave->index * wave->size, size, id);
    FOR_EACH_LANE (lane, wave->launched) {
        wave->first_vector[lane] = (id[0] | id[1] << THREAD_ID_BITS | id[2] << 2 * THREAD_ID_BITS) & enabled;
        for (unsigned axis = 0; axis < 3 && ++id[axis] == size[axis]; axis++)
            id[axis] = 0;
    }
}

static void start_wave(Wave *wave, const uint32_t group_id[3])
{
    const Grid *grid = wave->grid;
    const Kernel *kernel = grid->dispatch->kernel;

    fill_with_garbage(wave->scalars, SCALAR_REGISTER_COUNT * sizeof *wave->scalars);
    fill_with_garbage(wave->vectors, vector_bytes(grid));
    fill_with_garbage(wave->scratch, scratch_bytes(grid));
    wave->scalars[REGISTER_NULL] = 0;
    wave->scalars[REGISTER_SCC] = 1;
    wave->scalars[REGISTER_EXEC] = (uint32_t)wave->launched;
    wave->scalars[REGISTER_EXEC_HI] = (uint32_t)(wave->launched >> 32);
    set_user_scalars(wave);
    set_group_id(wave, group_id);
    if (!wave->step)
        find_thread_ids(wave);
    memcpy(wave->vectors, wave->first_vector, wave->size * sizeof *wave->vectors);

    wave->next = kernel->entry;
    wave->state = WAVE_RUNNING;
    wave->step_count = 0;
    wave->mode = (kernel->resources1 >> FLOAT_MODE_SHIFT & 0xff) |
                 (kernel->resources1 & HALF_SATURATES ? MODE_HALF_SATURATES : 0);
    wave->vgpr_msb = 0;
    path_start(wave);
    if (wave->polling.has_read)
        memset(&wave->polling, 0, sizeof wave->polling);
    wave->barrier.signalled = wave->barrier.completed = false;
}

void entry_start_group(Workgroup *group)
{
    const Grid *grid = group->worker->grid;
    uint32_t id[3];

    grid_group_id(grid, group->index, id);
    group->work = 0;
    if (group->port)
        port_forget(group->port);
    fill_with_garbage(group->lds, grid->lds_bytes);
    for (uint32_t i = 0; i < grid->wave_count; i++)
        start_wave(&group->waves[i], id);
    NOTIFY(grid->observers, start_group, group);
}
