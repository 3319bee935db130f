/* Arenas: memory that is handed out by bumping a pointer and given back all at once.
 *
 * Allocation never returns NULL: exhausted memory leaves through the arena's Escape. */
#ifndef WAVECC_SUPPORT_ARENA_H
#define WAVECC_SUPPORT_ARENA_H

#include "support/escape.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENAS_ARE_POISONED 1
#elif defined(__has_feature)
#define ARENAS_ARE_POISONED __has_feature(address_sanitizer)
#else
#define ARENAS_ARE_POISONED 0
#endif

enum { ARENA_ALIGNMENT = 8 };

typedef struct ArenaChunk ArenaChunk;

/* A cap on the memory that several arenas hold together. Going over it counts as exhausted memory. */
typedef struct ArenaBudget {
    size_t bytes_left;
    bool was_exceeded;
} ArenaBudget;

/* Start one with `(Arena){.escape = escape}`. */
typedef struct Arena {
    Escape *escape;
    char *cursor, *limit;
    ArenaChunk *chunks;  /* in use, newest first */
    ArenaChunk *spare;   /* rewound; kept because touching fresh pages costs more than a small compile */
    ArenaBudget *budget; /* or NULL */
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *cursor;
} ArenaMark;

/* The general case of arena_allocate, which may open a chunk. */
void *arena_allocate_slowly(Arena *arena, size_t count, size_t item_size);

/* Room for `count` items, aligned for any scalar type of up to 8 bytes. */
static inline void *arena_allocate(Arena *arena, size_t count, size_t item_size)
{
    char *block = arena->cursor;
    size_t size;

    if (ARENAS_ARE_POISONED || __builtin_mul_overflow(count, item_size, &size) ||
        size >= (uintptr_t)arena->limit - (uintptr_t)block)
        return arena_allocate_slowly(arena, count, item_size);
    arena->cursor += (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    return block;
}

void *arena_allocate_zeroed(Arena *arena, size_t count, size_t item_size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);

/* Enlarges `block`, in place if it is the arena's latest. */
void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate_zeroed(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate_zeroed(arena, count, sizeof(Type)))
#define ARENA_UNSET_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* Rewinding takes back all that was allocated since the mark; resetting takes back everything. */
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_reset(Arena *arena);

/* Returns the memory to the system. The arena can be used again. */
void arena_release(Arena *arena);

#endif
