/* Hash maps in an arena, keyed by strings or by integers. Zero is an empty map.
 *
 * There is no removal and no iteration, so no output can depend on hash order. */
#ifndef WAVECC_SUPPORT_MAP_H
#define WAVECC_SUPPORT_MAP_H

#include "support/text.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint32_t hash_string(String string);

typedef struct StringMap {
    struct StringMapEntry *entries;
    uint32_t count, capacity;
} StringMap;

/* Saves growing, when the number of keys can be guessed. */
void string_map_reserve(Arena *arena, StringMap *map, uint32_t count);

/* NULL if the key is absent. */
void *string_map_find(const StringMap *map, String key);

/* Where the key's value is kept, NULL at first; valid until the next call. The key's bytes are not copied. */
void **string_map_slot(Arena *arena, StringMap *map, String key);

typedef struct IntegerMap {
    struct IntegerMapEntry *entries;
    uint32_t count, capacity;
} IntegerMap;

/* 0 if the key is absent. */
uint32_t integer_map_find(const IntegerMap *map, uint64_t key);

/* Where the key's value is kept, 0 at first; valid until the next call. */
uint32_t *integer_map_slot(Arena *arena, IntegerMap *map, uint64_t key);

#endif
