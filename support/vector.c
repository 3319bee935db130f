/* Growable arrays in an arena. Doubling keeps the abandoned copies smaller than the live one. */
#include "support/vector.h"

#include "support/bits.h"

enum { FIRST_CAPACITY = 4 };

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t total, size_t item_size)
{
    size_t doubled = *capacity ? 2 * (size_t)*capacity : FIRST_CAPACITY, wanted = MAX(total, doubled);

    if (wanted > UINT32_MAX)
        escape_leave(arena->escape, OUTCOME_OUT_OF_MEMORY);
    items = arena_grow(arena, items, *capacity * item_size, wanted * item_size);
    *capacity = (uint32_t)wanted;
    return items;
}
