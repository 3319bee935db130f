/* Arenas: memory that is handed out by bumping a pointer and given back all at once.
 *
 * Allocation never returns NULL: exhausted memory leaves through the arena's Escape. */
#ifndef WAVECC_SUPPORT_ARENA_H
#define WAVECC_SUPPORT_ARENA_H

#include "support/escape.h"

#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

/* Start one with `(Arena){.escape = escape}`. */
typedef struct Arena {
    Escape *escape;
    char *cursor, *limit;
    ArenaChunk *chunks; /* in use, newest first */
    ArenaChunk *spare;  /* rewound; kept because touching fresh pages costs more than a small compile */
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *cursor;
} ArenaMark;

/* Room for `count` items, aligned for any scalar type of up to 8 bytes. */
void *arena_allocate(Arena *arena, size_t count, size_t item_size);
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
