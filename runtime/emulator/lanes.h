/* Sets of lanes, and rows that hold a word for each lane.
 *
 * Loops run over ROW_LANES lanes, a count that the C compiler knows, and wave64 takes two passes. */
#ifndef WAVECC_RUNTIME_EMULATOR_LANES_H
#define WAVECC_RUNTIME_EMULATOR_LANES_H

#include "support/bits.h"

enum { ROW_LANES = 32, MAX_LANES = 64 };

typedef uint64_t LaneSet;

#define FOR_EACH_LANE(lane, set)                                              \
    for (LaneSet lane##_rest = (set), lane;                                   \
         lane##_rest && (lane = (LaneSet)__builtin_ctzll(lane##_rest), true); \
         lane##_rest &= lane##_rest - 1)

/* All lanes of one pass, in straight-line code. */
#define FOR_EACH_ROW_LANE(lane) _Pragma("GCC unroll 8") for (unsigned lane = 0; lane < ROW_LANES; lane++)

static inline LaneSet only_lane(uint64_t lane)
{
    return UINT64_C(1) << lane;
}

static inline bool has_lane(LaneSet set, uint64_t lane)
{
    return set >> lane & 1;
}

/* 1 << lane. A table vectorizes where a shift by a varying amount does not. */
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lane_bits[ROW_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                              FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
#undef FOUR_BITS

/* The members of `lanes` whose word is from `low` to `high`. The row must be set in whole passes. */
static inline LaneSet lanes_between(LaneSet lanes, const uint32_t *row, uint32_t low, uint32_t high)
{
    LaneSet found = 0;

    for (unsigned first = 0; first < MAX_LANES && lanes >> first; first += ROW_LANES, row += ROW_LANES) {
        uint32_t bits = 0, span = 0;

        /* No word is greater than all of them ORed together, which usually settles it. */
        FOR_EACH_ROW_LANE (lane)
            span |= row[lane] - low;
        if (span <= high - low)
            bits = UINT32_MAX;
        else
            FOR_EACH_ROW_LANE (lane)
                bits |= lane_bits[lane] & -(uint32_t)(row[lane] - low <= high - low);
        found |= (LaneSet)bits << first;
    }
    return found & lanes;
}

#endif
