/* The emulator's state: a launch is shared by workers, one to a thread; a worker runs one workgroup at a
 * time; and a workgroup is some waves. */
#ifndef WAVECC_RUNTIME_EMULATOR_WAVE_H
#define WAVECC_RUNTIME_EMULATOR_WAVE_H

#include "runtime/checks/hazards.h"
#include "runtime/checks/waits.h"
#include "runtime/emulator/access.h"
#include "runtime/emulator/findings.h"
#include "target-amdgpu/isa/encoding.h"

#include <stdatomic.h>

#define SHARED_APERTURE UINT64_C(0x1000000000000000)
#define PRIVATE_APERTURE UINT64_C(0x2000000000000000)

/* After the device's allocations come these. A kernel may write only the last, the variables of its object.
 */
enum { REGION_ARGUMENTS, REGION_PACKET, REGION_IMAGE, REGION_DATA, OWN_REGION_COUNT };

enum { MAX_WRITERS = 256 };

typedef struct Launch {
    const Dispatch *dispatch;
    const Target *target;
    const Device *device;
    Decoder decoder;
    Region *regions, *own_regions;
    uint32_t wave_size, wave_count, group_size, lds_bytes, scratch_bytes;
    uint64_t group_count, max_steps;
    unsigned sanitizers;

    _Atomic uint64_t next_group;
    _Atomic uint64_t last_group;           /* lowered by a fault, which makes later groups pointless */
    _Atomic uint64_t writers[MAX_WRITERS]; /* the place of each store that has a mark */
} Launch;

typedef struct Worker {
    Escape escape; /* large and cold, so it keeps neighbouring workers off one cache line */
    Launch *launch;
    Arena arena;
    bool is_caller; /* it runs on the thread that made the dispatch */
    Step **steps;   /* for each word of the code */
    Findings findings;
    Profile profile;

    uint64_t group; /* x varies fastest */
    Wave *waves;
    uint8_t *lds;
    Unpublished unpublished;
    struct Races *races; /* if that sanitizer is on */
    uint8_t *lds_unset;  /* likewise: a flag for each byte */
    struct Port *port;   /* once it is used */
} Worker;

typedef enum WaveState { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED } WaveState;

/* Fields of the MODE register. Those for doubles are also for halves. */
enum { MODE_ROUND_SINGLE = 0, MODE_ROUND_DOUBLE = 2, MODE_DENORMAL_SINGLE = 4, MODE_DENORMAL_DOUBLE = 6 };
enum { KEEP_INPUT_DENORMALS = 1, KEEP_OUTPUT_DENORMALS = 2, MODE_HALF_SATURATES = 1 << 23 };

struct Wave {
    Worker *worker;
    const Launch *launch;
    const Step *step; /* the one being executed */
    uint32_t index, size;
    uint32_t next; /* the program counter, as an address in the object */
    WaveState state;
    uint64_t step_count;
    LaneSet launched;

    uint32_t mode;
    uint8_t vgpr_msb;
    uint32_t scalars[REGISTER_V0]; /* SCC is among them */
    uint32_t *vectors;
    uint8_t *scratch; /* each lane's, one after another */

    struct {
        bool signalled; /* and the barrier has yet to complete */
        bool completed; /* and the wave has yet to wait for it */
        CodePlace place;
        LaneSet lanes;
    } barrier;

    struct {
        uint32_t line;
        LaneSet lanes;
    } excused; /* see findings_excuse */

    Hazards hazards;
    Waits waits;
    struct Unset *unset;   /* if that sanitizer is on */
    struct Timing *timing; /* if profiling */

    /* The registers that hold anything unset, and how many they are. */
    bool is_unset[REGISTER_COUNT];
    uint32_t unset_count;
};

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
    Operand mask = operand_register(first, wave->size / ROW_LANES);

    return wave_read(wave, &mask);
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

/* Splits a flat index, in which x varies fastest. */
static inline void split_index(uint64_t index, const uint32_t size[3], uint32_t id[3])
{
    id[0] = (uint32_t)(index % size[0]);
    id[1] = (uint32_t)(index / size[0] % size[1]);
    id[2] = (uint32_t)(index / size[0] / size[1]);
}

/* Gives a worker its waves and memory; and puts them in the state in which its workgroup starts. */
void entry_allocate(Worker *worker);
void entry_start_group(Worker *worker);

/* How many SGPRs the dispatcher initializes. */
unsigned entry_scalar_count(const Launch *launch);

/* Runs the worker's group to its end. */
void workgroup_run(Worker *worker);
void workgroup_signal(Wave *wave);

#endif
