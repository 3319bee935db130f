/* Hash maps with open addressing and linear probing, never more than half full. */
#include "support/map.h"

enum { FIRST_CAPACITY = 16 };

typedef struct StringMapEntry {
    const char *bytes;
    uint32_t length;
    uint32_t hash; /* 0 marks a free entry */
    void *value;
} StringMapEntry;

typedef struct IntegerMapEntry {
    uint64_t key;
    uint32_t value;
    bool used;
} IntegerMapEntry;

uint32_t hash_string(String string)
{
    uint64_t hash = string.length, word = 0;
    size_t at = 0;

    for (; at + sizeof word <= string.length; at += sizeof word) {
        memcpy(&word, string.bytes + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; at < string.length; at++)
        word = word << 8 | (unsigned char)string.bytes[at];
    return (uint32_t)hash_mix(hash_mix(hash, word), 0) | UINT32_C(1) << 31;
}

static StringMapEntry *probe_string(const StringMap *map, String key, uint32_t hash)
{
    for (uint32_t index = hash;; index++) {
        StringMapEntry *entry = &map->entries[index & (map->capacity - 1)];

        if (!entry->hash || (entry->hash == hash && string_equal((String){entry->bytes, entry->length}, key)))
            return entry;
    }
}

void *string_map_find(const StringMap *map, String key)
{
    return map->count ? probe_string(map, key, hash_string(key))->value : NULL;
}

static void grow_string_map(Arena *arena, StringMap *map)
{
    StringMap old = *map;

    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = ARENA_ARRAY(arena, StringMapEntry, map->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        StringMapEntry entry = old.entries[index];

        if (entry.hash)
            *probe_string(map, (String){entry.bytes, entry.length}, entry.hash) = entry;
    }
}

void **string_map_slot(Arena *arena, StringMap *map, String key)
{
    if (2 * map->count >= map->capacity)
        grow_string_map(arena, map);

    uint32_t hash = hash_string(key);
    StringMapEntry *entry = probe_string(map, key, hash);

    if (!entry->hash) {
        *entry = (StringMapEntry){key.bytes, (uint32_t)key.length, hash, NULL};
        map->count++;
    }
    return &entry->value;
}

static IntegerMapEntry *probe_integer(const IntegerMap *map, uint64_t key)
{
    for (uint64_t index = hash_mix(hash_mix(0, key), 0);; index++) {
        IntegerMapEntry *entry = &map->entries[index & (map->capacity - 1)];

        if (!entry->used || entry->key == key)
            return entry;
    }
}

uint32_t integer_map_find(const IntegerMap *map, uint64_t key)
{
    return map->count ? probe_integer(map, key)->value : 0;
}

static void grow_integer_map(Arena *arena, IntegerMap *map)
{
    IntegerMap old = *map;

    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = ARENA_ARRAY(arena, IntegerMapEntry, map->capacity);
    for (uint32_t index = 0; index < old.capacity; index++)
        if (old.entries[index].used)
            *probe_integer(map, old.entries[index].key) = old.entries[index];
}

uint32_t *integer_map_slot(Arena *arena, IntegerMap *map, uint64_t key)
{
    if (2 * map->count >= map->capacity)
        grow_integer_map(arena, map);

    IntegerMapEntry *entry = probe_integer(map, key);

    if (!entry->used) {
        *entry = (IntegerMapEntry){key, 0, true};
        map->count++;
    }
    return &entry->value;
}
