/* Fuzzes the SPIR-V front end: any bytes give a DAG that verifies or a diagnostic, never an internal error.
 *
 * Mutating bytes seldom keeps a module whole, so most mutations here change one word or one instruction. The
 * header's generator word chooses the options. */
#include "support/bits.h"
#include "tests/fuzz/compile.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);

enum { GENERATOR = 2, BOUND = 3, HEADER_WORDS = 5, MOST_WORDS = 1 << 13 };

typedef struct Words {
    uint32_t items[MOST_WORDS], count;
    uint32_t starts[MOST_WORDS], instruction_count; /* with the end last */
} Words;

static void find_instructions(Words *words)
{
    uint32_t at = HEADER_WORDS;

    for (words->instruction_count = 0; at < words->count; at += words->items[at] >> 16) {
        if (words->items[at] >> 16 == 0 || at + (words->items[at] >> 16) > words->count)
            break;
        words->starts[words->instruction_count++] = at;
    }
    words->starts[words->instruction_count] = at;
}

/* Puts `added` words in the place of `removed` ones, if there is room. */
static void splice(Words *words, uint32_t at, uint32_t removed, const uint32_t *source, uint32_t added,
                   size_t room)
{
    uint32_t copy[MOST_WORDS];

    if (words->count - removed + added > room)
        return;
    memcpy(copy, source, added * sizeof *copy);
    memmove(words->items + at + added, words->items + at + removed,
            (words->count - at - removed) * sizeof *copy);
    memcpy(words->items + at, copy, added * sizeof *copy);
    words->count += added - removed;
}

static void mutate_instruction(Words *words, size_t room, unsigned *seed)
{
    const uint32_t *own = &words->starts[(unsigned)rand_r(seed) % words->instruction_count];
    const uint32_t *other = &words->starts[(unsigned)rand_r(seed) % words->instruction_count];
    uint32_t length = own[1] - own[0], choice = (unsigned)rand_r(seed), *first = &words->items[own[0]];
    uint32_t position = length > 1 ? 1 + (unsigned)rand_r(seed) % (length - 1) : 0;

    switch ((unsigned)rand_r(seed) % 12) {
    case 0: splice(words, own[0], length, first, 0, room); break;
    case 1: splice(words, own[0], 0, &words->items[other[0]], other[1] - other[0], room); break;
    case 2: *first = length << 16 | (words->items[other[0]] & 0xffff); break;
    case 3: *first += choice % 9 - 4; break;
    case 4:
        *first += 1 << 16;
        splice(words, own[1], 0, &first[position], 1, room);
        break;
    case 5: first[position] ^= 1U << choice % 32; break;
    case 6: first[position] = choice % MAX(words->items[BOUND], 1); break;
    case 7: first[position] += choice % 9 - 4; break;
    case 8: words->items[GENERATOR] = choice; break;
    default:
        /* The same operand of the next instruction of this kind is likely to make sense here. */
        while (other + 1 < words->starts + words->instruction_count && words->items[other[0]] != *first)
            other++;
        first[position] = words->items[MIN(other[0] + position, words->count - 1)];
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    Words words;

    words.count = (uint32_t)MIN(size / sizeof(uint32_t), MOST_WORDS);
    memcpy(words.items, bytes, words.count * sizeof(uint32_t));
    find_instructions(&words);
    if (words.instruction_count == 0 || rand_r(&seed) % 16 == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    mutate_instruction(&words, MIN(most / sizeof(uint32_t), MOST_WORDS), &seed);
    memcpy(bytes, words.items, words.count * sizeof(uint32_t));
    return words.count * sizeof(uint32_t);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* The passes after the front end take most of the time, so only some inputs go through them. */
    static const wavecc_options choices[] = {
        {.goal = WAVECC_GOAL_CHECK},
        {.goal = WAVECC_GOAL_CHECK, .source_lines = true, .remarks = true},
        {.goal = WAVECC_GOAL_CHECK, .wave_size = 64, .sanitizers = WAVECC_SANITIZE_ALL, .debug_printf = true},
        {.goal = WAVECC_GOAL_CHECK, .target = "gfx1100", .compact_images = true, .clamp_indices = true},
        {.goal = WAVECC_GOAL_CHECK, .target = "gfx1250", .local_size = {4, 2, 1}},
        {.goal = WAVECC_GOAL_CHECK, .entry = "main"},
        {.source_lines = true},
    };
    size_t choice = size > GENERATOR * sizeof(uint32_t) ? bytes[GENERATOR * sizeof(uint32_t)] + size : 0;
    wavecc_source source = {"fuzzed.spv", size ? (const char *)bytes : "", size};
    wavecc_options options = choices[choice % COUNT_OF(choices)];

    options.size = sizeof options;
    options.language = WAVECC_LANGUAGE_SPIRV;
    options.verify = true;

    compile_or_be_refused(&source, &options);
    return 0;
}
