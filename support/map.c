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

static uint64_t read_bytes(const char *bytes, size_t count)
{
    uint64_t word = 0;

    memcpy(&word, bytes, count);
    return word;
}

/* The last bytes are taken by reads of a fixed size, which may overlap. A loop over them would end at a
 * different count for each name, and cost a mispredicted branch. */
uint32_t hash_string(String string)
{
    const char *bytes = string.bytes;
    size_t length = string.length;
    uint64_t hash = length, last = 0;

    for (size_t at = 0; at + 8 < length; at += 8)
        hash = hash_mix(hash, read_bytes(bytes + at, 8));
    if (length >= 8)
        last = read_bytes(bytes + length - 8, 8);
    else if (length >= 4)
        last = read_bytes(bytes, 4) << 32 | read_bytes(bytes + length - 4, 4);
    else if (length > 0)
        last = read_bytes(bytes, 1) << 24 | read_bytes(bytes + length / 2, 1) << 16 |
               read_bytes(bytes + length - 1, 1) << 8;
    return (uint32_t)hash_mix(hash_mix(hash, last), 0) | UINT32_C(1) << 31;
}

static inline StringMapEntry *probe_string(const StringMap *map, String key, uint32_t hash)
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

void string_map_reserve(Arena *arena, StringMap *map, uint32_t count)
{
    StringMap old = *map;

    if (count <= old.capacity / 2)
        return;
    for (map->capacity = FIRST_CAPACITY; count > map->capacity / 2;)
        map->capacity *= 2;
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
        string_map_reserve(arena, map, map->count + 1);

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
