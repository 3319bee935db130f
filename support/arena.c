/* Arenas. Under AddressSanitizer, everything but the blocks handed out is poisoned, so that
 * overruns and uses after a rewind are caught as they would be with malloc. */
#include "support/arena.h"

#include "support/bits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if ARENAS_ARE_POISONED
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
enum { RED_ZONE = 0 };
#endif

enum { FIRST_CHUNK_SIZE = 96 << 10, LARGEST_CHUNK_STEP = 16 << 20 };

enum { PAGE_BYTES = 4096, HUGE_CHUNK_SIZE = 3 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

static size_t padded(size_t size)
{
    return align_up(size + RED_ZONE, ARENA_ALIGNMENT);
}

static void free_chunks(const Arena *arena, ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *next = chunk->next;

        if (arena->budget)
            arena->budget->bytes_left += chunk->size;
        free(chunk);
        chunk = next;
    }
}

static ArenaChunk *take_spare(Arena *arena, size_t size)
{
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;

        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    free_chunks(arena, arena->spare); /* outgrown */
    arena->spare = NULL;
    return NULL;
}

/* Faulting pages in one at a time takes a third of a large compile. This is only advice, so it may fail. */
static void ask_for_huge_pages(ArenaChunk *chunk)
{
    size_t skipped = align_up((uintptr_t)chunk->bytes, PAGE_BYTES) - (uintptr_t)chunk->bytes;
    size_t length = (chunk->size - skipped) & ~(size_t)(PAGE_BYTES - 1);

    if (chunk->size >= HUGE_CHUNK_SIZE)
        (void)madvise(chunk->bytes + skipped, length, MADV_HUGEPAGE);
}

static void charge(const Arena *arena, size_t size)
{
    ArenaBudget *budget = arena->budget;

    if (!budget)
        return;
    if (size > budget->bytes_left) {
        budget->was_exceeded = true;
        escape_leave(arena->escape, OUTCOME_OUT_OF_MEMORY);
    }
    budget->bytes_left -= size;
}

static void open_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = take_spare(arena, size);

    if (!chunk) {
        size_t step =
            arena->chunks ? MIN(2 * arena->chunks->size, (size_t)LARGEST_CHUNK_STEP) : FIRST_CHUNK_SIZE;

        size = MAX(size, step);
        charge(arena, size);
        chunk = malloc(sizeof *chunk + size);
        if (!chunk)
            escape_leave(arena->escape, OUTCOME_OUT_OF_MEMORY);
        chunk->size = size;
        ask_for_huge_pages(chunk);
        ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->cursor = chunk->bytes;
    arena->limit = chunk->bytes + chunk->size;
}

void *arena_allocate_slowly(Arena *arena, size_t count, size_t item_size)
{
    size_t size;

    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4)
        escape_leave(arena->escape, OUTCOME_OUT_OF_MEMORY);
    if (!arena->cursor || padded(size) > (size_t)(arena->limit - arena->cursor))
        open_chunk(arena, padded(size));

    /* An empty block takes no red zone from the budget. The end of the chunk is guarded just as well. */
    if (!size)
        return arena->limit;

    char *block = arena->cursor;

    arena->cursor += padded(size);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_allocate_zeroed(Arena *arena, size_t count, size_t item_size)
{
    void *block = arena_allocate(arena, count, item_size);

    return memset(block, 0, count * item_size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *block = arena_allocate(arena, size, 1);

    return size ? memcpy(block, bytes, size) : block;
}

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size)
{
    char *start = block;

    if (start && start + padded(old_size) == arena->cursor &&
        padded(new_size) <= (size_t)(arena->limit - start)) {
        arena->cursor = start + padded(new_size);
        ASAN_UNPOISON_MEMORY_REGION(start, new_size);
        return start;
    }

    void *moved = arena_allocate(arena, new_size, 1);

    return start ? memcpy(moved, start, old_size) : moved;
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->chunks, arena->cursor};
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->chunks != mark.chunk) {
        ArenaChunk *chunk = arena->chunks;

        arena->chunks = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
    arena->cursor = mark.cursor;
    arena->limit = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
    if (mark.chunk)
        ASAN_POISON_MEMORY_REGION(arena->cursor, (size_t)(arena->limit - arena->cursor));
}

void arena_reset(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
}

void arena_release(Arena *arena)
{
    free_chunks(arena, arena->chunks);
    free_chunks(arena, arena->spare);
    *arena = (Arena){.escape = arena->escape, .budget = arena->budget};
}
