/* The emulator's state. A grid is a dispatch in progress. Its workers, one to a thread, each hold some
 * resident workgroups, and a workgroup is some waves. */
#ifndef WAVECC_RUNTIME_EMULATOR_WAVE_H
#define WAVECC_RUNTIME_EMULATOR_WAVE_H

#include "runtime/emulator/findings.h"
#include "runtime/emulator/observer.h"

#define SHARED_APERTURE UINT64_C(0x1000000000000000)
#define PRIVATE_APERTURE UINT64_C(0x2000000000000000)

/* The memory that a dispatch brings along. A kernel may write only the last, the variables of its object. */
enum { OWN_ARGUMENTS, OWN_ARGUMENTS_FOR_RADV, OWN_PACKET, OWN_IMAGE, OWN_VARIABLES, OWN_COUNT };

struct Grid {
    const Dispatch *dispatch;
    const Target *target;
    const Device *device;
    DecodedKernel *code;
    Allocation own[OWN_COUNT];
    uint32_t wave_size, wave_count, group_size, lds_bytes, scratch_bytes;
    uint32_t resident_limit; /* how many of these workgroups a GPU holds at once */
    uint64_t group_count;
    ObserverSet observers; /* those that are on */
    bool may_stray;        /* a pointer may write outside the writable bindings; see Dispatch.bound */
};

/* The offsets of an allocation between which the dispatch may write. */
typedef struct WritableSpan {
    const Allocation *allocation;
    uint32_t start, end;
    bool has_inputs; /* the allocation also has bindings that are not writable, perhaps within the span */
} WritableSpan;

enum { CACHED_SPANS = 32 };

struct Worker {
    Escape escape; /* large and cold, so it keeps neighbouring workers off one cache line */
    const Grid *grid;
    struct Team *team;
    Arena arena;
    pthread_mutex_t *held_lock; /* to be released if the worker leaves through its escape */
    Findings findings;
    uint64_t work;                   /* of all its workgroups */
    uint64_t batch_next, batch_end;  /* the positions that it has taken and not yet started */
    VECTOR(Workgroup *) resident;    /* oldest first */
    VECTOR(Workgroup *) idle;        /* ended, and kept for their memory */
    const Workgroup *latest;         /* the one that ran last */
    struct ThreadFootprint *touched; /* while the dispatch may have to be undone */
    IntegerMap checked_passages;
    void *texture_memo;
    WritableSpan spans[CACHED_SPANS];
    void *observations[MAX_OBSERVERS];
};

struct Workgroup {
    Worker *worker;
    uint64_t position; /* in the order in which workgroups start */
    uint64_t index;    /* in the grid, where x varies fastest */
    uint64_t work;
    Wave *waves;
    uint8_t wave_order[MAX_WORKGROUP_SIZE / ROW_LANES];
    uint8_t *lds;
    struct Port *port; /* once it is used */
    ObserverSet watchers[ACCESS_CLASS_COUNT];
    void *observations[MAX_OBSERVERS];
};

typedef enum WaveState { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED } WaveState;

/* Fields of the MODE register. Those for doubles are also for halves. */
enum { MODE_ROUND_SINGLE = 0, MODE_ROUND_DOUBLE = 2, MODE_DENORMAL_SINGLE = 4, MODE_DENORMAL_DOUBLE = 6 };
enum { KEEP_INPUT_DENORMALS = 1, KEEP_OUTPUT_DENORMALS = 2, MODE_HALF_SATURATES = 1 << 23 };

enum { POLLED_ADDRESSES = 64 };

struct Wave {
    const Step *step; /* the one being executed */
    uint32_t *vectors;
    Workgroup *group;
    Worker *worker;
    const Grid *grid;
    uint32_t index, size;
    uint32_t next; /* the program counter, as an address in the object */
    WaveState state;
    uint64_t step_count;
    LaneSet launched;
    uint64_t step_limit;
    uint64_t key_of_options; /* what the dispatch adds to the key of each block */
    uint64_t pause_at;       /* it lets the next wave run when its workgroup has done this much work */

    /* The state of the PathCheck is in the node; or, if that is NULL, in the wave's own copy. */
    const PathNode *node;
    void *own_path;

    ObserverSet watchers; /* the observers that want to see every step for now */

    uint32_t mode;
    uint8_t vgpr_msb;
    uint32_t scalars[REGISTER_V0];    /* SCC is among them */
    uint32_t first_vector[MAX_LANES]; /* v0, as the wave starts */
    uint8_t *scratch;                 /* each lane's, one after another */

    struct {
        bool signalled; /* and the barrier has yet to complete */
        bool completed; /* and the wave has yet to wait for it */
    } barrier;

    /* See workgroup_note_read. */
    struct {
        bool has_read;
        uint32_t score;
        uint32_t recent[POLLED_ADDRESSES];
    } polling;

    void *observations[MAX_OBSERVERS];
};

/* A state of the PathCheck that all waves share. */
struct PathNode {
    _Atomic(const struct Passage *) passages;
    PathNode *same_hash;
    size_t size;
    uint64_t state[];
};

/* Only PathCheck.follow may change it. Other hooks find it as it was when the block started, or later. */
static inline void *wave_path(const Wave *wave)
{
    return wave->node ? (void *)wave->node->state : wave->own_path;
}

/* A scalar source, a constant, or zero for no operand. */
static inline uint64_t wave_read(const Wave *wave, const Operand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return operand->value;

    const uint32_t *words = &wave->scalars[operand->first];

    return operand->count > 1 ? (uint64_t)words[1] << 32 | words[0] : words[0];
}

static inline void wave_write(Wave *wave, const Operand *operand, uint64_t value)
{
    if (operand->kind != OPERAND_REGISTER)
        return;
    wave->scalars[operand->first] = (uint32_t)value;
    if (operand->count > 1)
        wave->scalars[operand->first + 1] = (uint32_t)(value >> 32);
}

/* EXEC or VCC, in the width of the wave. */
static inline LaneSet wave_mask(const Wave *wave, unsigned first)
{
    return wave->scalars[first] | (wave->size > ROW_LANES ? (LaneSet)wave->scalars[first + 1] << 32 : 0);
}

static inline LaneSet wave_exec(const Wave *wave)
{
    return wave_mask(wave, REGISTER_EXEC);
}

/* `number` counts from REGISTER_V0, and has been checked. */
static inline uint32_t *wave_row(const Wave *wave, unsigned number)
{
    return wave->vectors + (size_t)(number - REGISTER_V0) * wave->size;
}

static inline unsigned wave_mode_field(const Wave *wave, unsigned field)
{
    return wave->mode >> field & 3;
}

/* Rounding to nearest, with denormals, and with halves that overflow to infinity. */
static inline bool wave_has_usual_mode(const Wave *wave)
{
    return (wave->mode & (0xff | MODE_HALF_SATURATES)) == 0xf0;
}

/* Splits a flat index, in which x varies fastest. */
static inline void split_index(uint64_t index, const uint32_t size[3], uint32_t id[3])
{
    id[0] = (uint32_t)(index % size[0]);
    id[1] = (uint32_t)(index / size[0] % size[1]);
    id[2] = (uint32_t)(index / size[0] / size[1]);
}

/* The id that the shader sees in the workgroup with this index. */
static inline void grid_group_id(const Grid *grid, uint64_t index, uint32_t id[3])
{
    split_index(index, grid->dispatch->groups, id);
    for (unsigned axis = 0; axis < 3; axis++)
        id[axis] += grid->dispatch->first_group[axis];
}

/* Drops the messages that an earlier workgroup left unsent. */
void port_forget(struct Port *port);

static inline void worker_lock(Worker *worker, pthread_mutex_t *lock)
{
    pthread_mutex_lock(lock);
    worker->held_lock = lock;
}

static inline void worker_unlock(Worker *worker)
{
    pthread_mutex_unlock(worker->held_lock);
    worker->held_lock = NULL;
}

#endif
