/* The uninit and undefined sanitizers. They follow values that have no meaning, and report one when it
 * reaches a store, an address or a branch. Here all such values are called unset.
 *
 * They come from unwritten LDS and scratch, and from the debug port. Copying one is harmless, so each
 * register has a shadow: a bit for each lane of each half of a VGPR, and for each bit of an SGPR, which may
 * be a lane mask. A result is unset if a source is, except where a selection, a known bit or a factor of zero
 * hides that source. Where bitwise instructions leave a lane partly unset, its bits are kept as well. */
#ifndef WAVECC_RUNTIME_CHECKS_UNSET_STATE_H
#define WAVECC_RUNTIME_CHECKS_UNSET_STATE_H

#include "abi/port.h"
#include "runtime/checks/observers.h"

typedef enum UnsetSource {
    SOURCE_VARIABLE,
    SOURCE_LDS,
    SOURCE_SCRATCH,
    SOURCE_UNDEFINED, /* plus an UndefinedResult */
    SOURCE_COUNT = SOURCE_UNDEFINED + UNDEFINED_RESULT_COUNT,
} UnsetSource;

typedef enum UnsetUse { USE_DATA, USE_ADDRESS, USE_BRANCH } UnsetUse;

typedef struct UnsetOrigin {
    const Step *step; /* that read it from memory, or that made it undefined; NULL if it is not known */
    UnsetSource source;
} UnsetOrigin;

/* Each byte of LDS and scratch has a flag: 0 if it is set, or else the number of its origin. The first
 * numbers are 1 + UnsetSource. The rest are the worker's, for undefined results. */
typedef struct UnsetOrigins {
    UnsetOrigin items[UINT8_MAX + 1];
    unsigned count;
} UnsetOrigins;

enum { FLAG_PADDING = 4 };

typedef struct Unset {
    Wave *wave;
    LaneSet shadows[REGISTER_COUNT][2]; /* a scalar register has its 32 bits in the first */
    UnsetOrigin origins[REGISTER_COUNT];
    LaneSet partial[REGISTER_COUNT]; /* the lanes of a VGPR that have only some bits unset */
    uint32_t *bits[REGISTER_COUNT];  /* which, for each of those; made when first needed */
    uint8_t *scratch;                /* its flags; those of LDS are the workgroup's observation */
    UnsetOrigin latest;              /* of the unset source that the current result is blamed on */
    uint64_t blame;                  /* how strongly; see read_shadow */
    uint32_t count;                  /* of the registers that hold anything unset */
    bool is_unset[REGISTER_COUNT];
} Unset;

static inline Unset *unset_of(const Wave *wave)
{
    return wave->observations[OBSERVER_UNSET];
}

/* Shadows */

/* Before the sources of another result are read. */
static inline void forget_blame(Unset *unset)
{
    unset->blame = 0;
}

/* Reads a shadow, and notes the source that a report would blame. Among several, one in an active lane is
 * preferred, then an unset value to an undefined one, and then the earliest undefined one, since a later one
 * may only be its consequence. */
static inline uint64_t read_shadow(Unset *unset, unsigned number, unsigned half)
{
    uint64_t shadow = unset->shadows[number][half];

    if (!shadow)
        return 0;

    UnsetOrigin origin = unset->origins[number];
    uint64_t is_active = number < REGISTER_V0 || shadow & wave_exec(unset->wave);
    uint32_t earliness = origin.source < SOURCE_UNDEFINED ? UINT32_MAX
                         : origin.step                    ? ~origin.step->place.address
                                                          : 0;

    if ((is_active << 32 | earliness) >= unset->blame) {
        unset->blame = is_active << 32 | earliness;
        unset->latest = origin;
    }
    return shadow;
}

static inline uint64_t scalar_shadow(Unset *unset, const Operand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return 0;
    return read_shadow(unset, operand->first, 0) |
           (operand->count > 1 ? read_shadow(unset, operand->first + 1, 0) << 32 : 0);
}

static inline void write_shadow(Unset *unset, unsigned number, unsigned half, uint64_t changed,
                                uint64_t shadow)
{
    LaneSet *halves = unset->shadows[number];

    unset->count -= (halves[0] | halves[1]) != 0;
    unset->partial[number] &= ~changed;
    halves[half] = (halves[half] & ~changed) | (shadow & changed);
    unset->count += unset->is_unset[number] = halves[0] | halves[1];
    observer_watch(&unset->wave->watchers, OBSERVER_UNSET, unset->count);
    if (shadow & changed)
        unset->origins[number] = unset->latest;
}

static inline void set_scalar(Unset *unset, const Operand *operand, uint64_t shadow)
{
    for (unsigned i = 0; operand->kind == OPERAND_REGISTER && i < operand->count; i++)
        write_shadow(unset, operand->first + i, 0, UINT32_MAX, shadow >> 32 * (i % 2));
}

static inline void set_vector(Unset *unset, unsigned number, LaneSet lanes, LaneSet shadow)
{
    write_shadow(unset, number, 0, lanes, shadow);
    write_shadow(unset, number, 1, lanes, shadow);
}

/* A 16-bit value often shares its register with a dead half, and whole-register instructions handle it. So
 * they look only at the low half, and a value that is set clears the shadow of the other half too. */
static inline void set_half(Unset *unset, unsigned number, unsigned half, LaneSet lanes, LaneSet shadow)
{
    write_shadow(unset, number, half, lanes, shadow);
    write_shadow(unset, number, !half, lanes & ~shadow, 0);
}

/* The unset bits of a lane of a VGPR. */
static inline uint32_t unset_bits_in_lane(Unset *unset, unsigned number, unsigned lane)
{
    if (has_lane(unset->partial[number], lane))
        return unset->bits[number][lane];
    return has_lane(unset->shadows[number][0], lane) ? UINT32_MAX : 0;
}

/* The shadow of a VGPR for an instruction that reads only `width` bits of it, from bit `first` on. */
static inline LaneSet read_field_shadow(Unset *unset, unsigned number, unsigned first, unsigned width)
{
    LaneSet shadow = read_shadow(unset, number, first / 16);

    FOR_EACH_LANE (lane, shadow & unset->partial[number])
        if (!(unset->bits[number][lane] >> first & low_mask(width)))
            shadow &= ~only_lane(lane);
    return shadow;
}

/* unset.c */

/* Blames Unset.latest. */
void unset_report(Wave *wave, LaneSet lanes, UnsetUse use);

/* After the register's shadow is written: these lanes have only these bits unset. */
void unset_keep_bits(Unset *unset, unsigned number, LaneSet lanes, const uint32_t *bits);

/* arithmetic.c */

void unset_follow_plan(Wave *wave, const Step *step);
void unset_follow_product(Wave *wave, const Step *step);
void unset_follow_one_lane(Wave *wave, const Instruction *instruction);
void unset_follow_move(Wave *wave, unsigned to, unsigned from, const uint8_t *sources, LaneSet written);
void unset_follow_scalar(Wave *wave, const Step *step);

/* memory.c */

void unset_follow_memory(Wave *wave, const Step *step);
void unset_follow_access(Wave *wave, const MemoryAccess *access);

#endif
