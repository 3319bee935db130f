/* Accesses to memory, once their addresses are known. Every byte that a kernel touches goes through here. */
#ifndef WAVECC_RUNTIME_EMULATOR_ACCESS_H
#define WAVECC_RUNTIME_EMULATOR_ACCESS_H

#include "runtime/emulator/lanes.h"
#include "runtime/emulator/step.h"

/* What is recorded about an allocation's bytes is made a page at a time, when first needed. */
enum { PAGE_SHIFT = 14, PAGE_BYTES = 1 << PAGE_SHIFT };

typedef struct Region {
    Allocation memory;
    /* Pages with the mark of the store that wrote each whole dword, and each other byte. NULL if read-only.
     */
    _Atomic(uint8_t *) *written_words, *written_bytes;
    struct RacePage *race_pages;
} Region;

void region_start(Arena *arena, Region *region, const Allocation *allocation);

/* The region that holds the byte at `address`, or NULL. */
Region *region_at(const Wave *wave, uint64_t address);

_Noreturn void region_miss(Wave *wave, int lane, uint64_t address, uint32_t size, AccessKind kind);

typedef enum Space { SPACE_GLOBAL, SPACE_LDS, SPACE_SCRATCH } Space;

/* Some lanes each access `size` bytes, at their offset from `bytes`. */
typedef struct MemoryAccess {
    Space space;
    AccessKind kind;
    uint32_t size;
    unsigned result, data, other; /* first registers, or 0. `other` is the second operand of an atomic */
    LaneSet lanes;
    Region *region; /* of SPACE_GLOBAL */
    uint8_t *bytes;
    uint32_t offsets[MAX_LANES];
} MemoryAccess;

/* Each takes an access that has all but its space, region and bytes, checks that it lies within the space,
 * and makes it. In global memory the offsets count from `base`. They may change the offsets. */
void access_global(Wave *wave, MemoryAccess *access, uint64_t base);
void access_lds(Wave *wave, MemoryAccess *access);
void access_scratch(Wave *wave, MemoryAccess *access);

void access_shift_offsets(const Wave *wave, MemoryAccess *access, uint32_t amount);

/* An access that a descriptor forbids: a load gives zero, and a store is dropped. */
void access_nothing(Wave *wave, const MemoryAccess *access);

/* For messages: "load", and "shared memory" or the allocation's name. */
const char *access_kind_name(AccessKind kind);
const char *access_target_name(const MemoryAccess *access);

/* The mark that a store at this place leaves on what it writes; and back, if it has one of its own. */
uint8_t access_writer_mark(const Wave *wave, CodePlace place);
bool access_writer_place(const Wave *wave, uint8_t mark, CodePlace *place);

/* The mark of the store that wrote a byte of a writable region in this dispatch, or 0. */
uint8_t region_writer(const Region *region, uint32_t offset);

/* The handlers that find the addresses. */
void scalar_load_execute(Wave *wave, const Step *step);
void buffer_execute(Wave *wave, const Step *step);

/* The access that an instruction makes with all active lanes, but for its addresses. */
void memory_begin(const Wave *wave, const Step *step, MemoryAccess *access);
void memory_set_offsets(const Wave *wave, uint32_t *restrict offsets, const uint32_t *row, uint32_t addend);

/* The fields of a buffer descriptor that both kinds of load use. */
typedef struct BufferRange {
    uint64_t base, records;
    uint32_t stride;
} BufferRange;

BufferRange buffer_range(const Wave *wave, const Operand *descriptor);

/* Reports it, if the bounds sanitizer is on. */
void buffer_out_of_bounds(Wave *wave, unsigned lane, BufferRange range, uint64_t offset, uint32_t size,
                          AccessKind kind);

/* Whether the atomic is known; if so, notes its operation in the step. */
bool atomic_prepare(Step *step);
bool atomic_replaces(const Step *step);

/* Whether the address is the debug port's; if so, makes the access. */
bool port_access(Wave *wave, const MemoryAccess *access, uint64_t address);

#endif
