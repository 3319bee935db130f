/* Arenas, vectors, text, maps and bit sets. */
#include "support/bitset.h"
#include "support/map.h"
#include "support/vector.h"

#include <criterion/criterion.h>

static void allocate_too_much(void *arena)
{
    (void)arena_allocate(arena, SIZE_MAX / 2, 4);
}

static void report_bug(void *escape)
{
    escape_bug(escape, "fault %d", 7);
}

Test(containers, failures_unwind)
{
    Escape escape = {0};
    Arena arena = {.escape = &escape};

    cr_expect_eq(escape_run(&escape, allocate_too_much, &arena), OUTCOME_OUT_OF_MEMORY);
    cr_expect_eq(escape_run(&escape, report_bug, &escape), OUTCOME_BUG);
    cr_expect_str_eq(escape.message, "fault 7");
}

static void allocate_a_mebibyte(void *arena)
{
    (void)arena_allocate(arena, 1 << 20, 1);
}

Test(containers, arenas_share_a_budget)
{
    Escape escape = {0};
    ArenaBudget budget = {3 << 19, false};
    Arena first = {.escape = &escape, .budget = &budget}, second = first;

    cr_expect_eq(escape_run(&escape, allocate_a_mebibyte, &first), OUTCOME_FINISHED);
    cr_expect_not(budget.was_exceeded);
    cr_expect_eq(escape_run(&escape, allocate_a_mebibyte, &second), OUTCOME_OUT_OF_MEMORY);
    cr_expect(budget.was_exceeded);
    arena_release(&first);
    cr_expect_eq(escape_run(&escape, allocate_a_mebibyte, &second), OUTCOME_FINISHED);
    arena_release(&second);
    cr_expect_eq(budget.bytes_left, 3 << 19);
}

Test(containers, rewinding_reuses_memory)
{
    Arena arena = {0};
    char *kept = string_copy(&arena, string_from("kept"));
    ArenaMark mark = arena_mark(&arena);
    void *first = arena_allocate(&arena, 1, 8), *large = arena_allocate(&arena, 1 << 20, 1);

    arena_rewind(&arena, mark);
    cr_expect_eq(arena_allocate(&arena, 1, 8), first);
    cr_expect_eq(arena_allocate(&arena, 1 << 20, 1), large);
    cr_expect_str_eq(kept, "kept");
    arena_release(&arena);
}

Test(containers, growing_keeps_contents)
{
    Arena arena = {0};
    VECTOR(uint32_t) squares = {0};
    IntegerMap roots = {0};
    StringMap names = {0};
    Text text = {.arena = &arena};

    for (uint32_t number = 0; number < 1000; number++) {
        char *name = string_format(&arena, "a long name, number %u", number);

        VECTOR_PUSH(&arena, &squares, number * number);
        *integer_map_slot(&arena, &roots, (uint64_t)number * number << 32) = number + 1;
        *string_map_slot(&arena, &names, string_from(name)) = name;
        text_format(&text, "%03u,", number);
    }
    cr_expect_eq(squares.items[999], 998001);
    cr_expect_eq(integer_map_find(&roots, UINT64_C(144) << 32), 13);
    cr_expect_eq(integer_map_find(&roots, UINT64_C(145) << 32), 0);
    cr_expect_str_eq(string_map_find(&names, string_from("a long name, number 37")),
                     "a long name, number 37");
    cr_expect_null(string_map_find(&names, string_from("a long name, number 1000")));
    cr_expect(text.length == 4000 && strcmp(text.bytes + 3992, "998,999,") == 0);
    arena_release(&arena);
}

Test(containers, bit_sets_find_the_next_member)
{
    uint64_t set[3] = {0};

    bitset_add(set, 5);
    bitset_add(set, 130);
    cr_expect_eq(bitset_next(set, 150, 5), 5);
    cr_expect_eq(bitset_next(set, 150, 6), 130);
    bitset_remove(set, 130);
    cr_expect_eq(bitset_next(set, 150, 6), 150);
}
