/* Growable arrays in an arena.
 *
 *     typedef VECTOR(Token) Tokens;
 *     Tokens tokens = {0};
 *     VECTOR_PUSH(arena, &tokens, token);
 *
 * The macros evaluate the vector more than once. Growing may move the items. */
#ifndef WAVECC_SUPPORT_VECTOR_H
#define WAVECC_SUPPORT_VECTOR_H

#include "support/arena.h"

#define VECTOR(Type)              \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* Makes room for `total` items in all. */
#define VECTOR_RESERVE(arena, vector, total)                                                        \
    ((size_t)(total) <= (vector)->capacity                                                          \
         ? (void)0                                                                                  \
         : (void)((vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity, total, \
                                                sizeof *(vector)->items)))

/* The item must not itself change the vector. */
#define VECTOR_PUSH(arena, vector, ...)                          \
    (VECTOR_RESERVE(arena, vector, (size_t)(vector)->count + 1), \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t total, size_t item_size);

#endif
