/* What the fuzzers of the two printed forms, the DAG and machine IR, share. Any text must give a result or a
 * diagnostic, never an internal error. */
#ifndef WAVECC_TESTS_FUZZ_PRINTED_H
#define WAVECC_TESTS_FUZZ_PRINTED_H

#include "tests/fuzz/compile.h"
#include "wavecc/hooks.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

typedef struct Span {
    size_t start, length;
} Span;

/* The stretch around a random byte that holds none of the `borders`. */
static Span random_span(const uint8_t *bytes, size_t size, const char *borders, unsigned *seed)
{
    size_t start = (size_t)rand_r(seed) % size, end = start;

    while (start > 0 && !strchr(borders, bytes[start - 1]))
        start--;
    while (end < size && !strchr(borders, bytes[end]))
        end++;
    return (Span){start, end - start};
}

/* Random bytes seldom get past the parser. So mostly a line, an operand or a word is dropped, or replaced by
 * another from the text that starts alike. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    static const char *const all_borders[] = {"\n", "\n ,", "\n ,", "\n ,:()[]{}!."};
    const char *borders = all_borders[rand_r(&seed) % 4];
    uint8_t copy[256];

    if (!size || rand_r(&seed) % 5 == 0)
        return LLVMFuzzerMutate(bytes, size, room);

    Span old = random_span(bytes, size, borders, &seed), other = old;

    for (unsigned tries = 0;
         tries < 32 && (other.start == old.start || bytes[other.start] != bytes[old.start]); tries++)
        other = random_span(bytes, size, borders, &seed);
    if (rand_r(&seed) % 8 == 0 || other.length > sizeof copy || size - old.length + other.length > room)
        other.length = 0;
    memcpy(copy, bytes + other.start, other.length);
    memmove(bytes + old.start + other.length, bytes + old.start + old.length, size - old.start - old.length);
    memcpy(bytes + old.start, copy, other.length);
    return size - old.length + other.length;
}

static void compile_printed(wavecc_language language, const char *last_pass, const uint8_t *bytes,
                            size_t size)
{
    wavecc_source source = {"fuzzed", size ? (const char *)bytes : "", size};
    wavecc_hooks hooks = {sizeof hooks, .stop_after = last_pass};
    wavecc_options options = {
        .size = sizeof options, .language = language, .remarks = size % 2, .hooks = &hooks};

    compile_or_be_refused(&source, &options);
}

#endif
