/* Accesses to memory, once their addresses are known. Every byte that a kernel touches is in one of these. */
#ifndef WAVECC_RUNTIME_EMULATOR_ACCESS_H
#define WAVECC_RUNTIME_EMULATOR_ACCESS_H

#include "runtime/emulator/lanes.h"
#include "runtime/emulator/shadow.h"
#include "runtime/emulator/step.h"

typedef enum MemorySpace { MEMORY_GLOBAL, MEMORY_LDS, MEMORY_SCRATCH } MemorySpace;

/* What an observer can ask to see. Global memory that the dispatch may write is its output, and the rest its
 * input. */
typedef enum AccessClass {
    ACCESS_OF_INPUT,      /* a load, vector or scalar */
    ACCESS_READS_OUTPUT,  /* a load that is not of the next class */
    ACCESS_READS_CACHED,  /* a scalar load of the output, or a load through a READ_ONLY_VIEW of it */
    ACCESS_WRITES_OUTPUT, /* a store or an atomic */
    ACCESS_OF_LDS,
    ACCESS_OF_SCRATCH,
    ACCESS_CLASS_COUNT,
} AccessClass;

/* Some lanes each access `size` bytes, at their offset from `bytes`. A scalar load has lane 0 alone. */
typedef struct MemoryAccess {
    MemorySpace space;
    AccessKind kind;
    AccessClass class;
    uint32_t size;
    unsigned result, data, other; /* first registers, or 0. `other` is the second operand of an atomic */
    bool is_consecutive; /* the lanes are neighbours, and each one's bytes follow those of the one before */
    LaneSet lanes;
    const Allocation *allocation; /* NULL outside MEMORY_GLOBAL */
    uint8_t *bytes;
    uint32_t lowest, highest;    /* of the lanes' offsets */
    uint32_t offsets[MAX_LANES]; /* from byte 64, so that they are aligned if the whole is */
} MemoryAccess;

/* Neighbouring bytes of an access that lie in one page. Runs may overlap, and come in the order of the lanes:
 *
 *     for (ByteRun run = access_runs(access); access_next_run(access, &run);) */
typedef struct ByteRun {
    uint32_t start, end;
    uint32_t whole_end; /* of the bytes that continue it on later pages */
    LaneSet rest;
} ByteRun;

static inline ByteRun access_runs(const MemoryAccess *access)
{
    if (access->is_consecutive)
        return (ByteRun){.end = access->lowest, .whole_end = access->highest + access->size};
    return (ByteRun){.rest = access->lanes};
}

static inline bool access_next_run(const MemoryAccess *access, ByteRun *run)
{
    run->start = run->end;
    if (run->end == run->whole_end) {
        if (!run->rest)
            return false;
        run->start = access->offsets[trailing_zeros(run->rest)];
        run->whole_end = run->start + access->size;
        run->rest &= run->rest - 1;
    }
    run->end = run->start + MIN(run->whole_end - run->start, PAGE_BYTES - run->start % PAGE_BYTES);
    return true;
}

static inline bool writes_through_pointer(Opcode opcode)
{
    return (opcode_family(opcode) == FAMILY_GLOBAL || opcode_family(opcode) == FAMILY_FLAT) &&
           opcode_accesses(opcode, MEMORY_STORE | MEMORY_ATOMIC);
}

/* For messages, such as "load". */
const char *access_kind_name(AccessKind kind);

typedef struct NamedByte {
    const char *name; /* "shared memory", or that of a bound range or an allocation */
    uint32_t offset;  /* in what is named */
} NamedByte;

/* How a message refers to the byte at one of the access's offsets. */
NamedByte access_name_byte(const Wave *wave, const MemoryAccess *access, uint32_t offset);

/* Whether the step's atomic ignores the old value. */
bool atomic_replaces(const Step *step);

#endif
