/* Dense sets of small integers. A set is an array of words; its owner knows its size. */
#ifndef WAVECC_SUPPORT_BITSET_H
#define WAVECC_SUPPORT_BITSET_H

#include "support/arena.h"
#include "support/bits.h"

static inline size_t bitset_words(size_t size)
{
    return (size + 63) / 64;
}

static inline uint64_t *bitset_new(Arena *arena, size_t size)
{
    return ARENA_ARRAY(arena, uint64_t, bitset_words(size));
}

static inline bool bitset_has(const uint64_t *set, size_t member)
{
    return set[member / 64] >> (member % 64) & 1;
}

static inline void bitset_add(uint64_t *set, size_t member)
{
    set[member / 64] |= UINT64_C(1) << (member % 64);
}

static inline void bitset_remove(uint64_t *set, size_t member)
{
    set[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

/* The first member at or after `from`, or `size` if there is none. */
static inline size_t bitset_next(const uint64_t *set, size_t size, size_t from)
{
    for (; from < size; from = (from | 63) + 1) {
        uint64_t rest = set[from / 64] >> (from % 64);

        if (rest)
            return MIN(from + trailing_zeros(rest), size);
    }
    return size;
}

#endif
