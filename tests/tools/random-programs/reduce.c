/* The reducer: it drops statements and simplifies expressions for as long as a failure stays the same.
 * A change that breaks the program, such as dropping a declaration that is still used, fails differently. */
#include "tests/tools/random-programs/trial.h"

#include <ctype.h>

typedef struct Reducer {
    Arena *arena;
    Trial trial;
    const Verdict *original;
    bool has_shrunk;
} Reducer;

/* Messages are compared by their first words, less the numbers, which move as the program shrinks. */
static bool say_the_same(const char *a, const char *b)
{
    enum { COMPARED_LETTERS = 48 };

    for (unsigned count = 0; count < COMPARED_LETTERS; count++, a++, b++) {
        while (*a && *a != '\n' && !isalpha((unsigned char)*a))
            a++;
        while (*b && *b != '\n' && !isalpha((unsigned char)*b))
            b++;
        if (*a != *b || !isalpha((unsigned char)*a))
            return *a == *b;
    }
    return true;
}

static bool try_replacing(Reducer *reducer, Piece *piece, const Piece *replacement)
{
    piece->replacement = replacement;

    Verdict verdict = trial_run(reducer->arena, &reducer->trial);
    bool is_same =
        verdict.finding == reducer->original->finding &&
        (verdict.finding == FOUND_DIFFERENCE || say_the_same(verdict.message, reducer->original->message));

    piece->replacement = is_same ? replacement : NULL;
    reducer->has_shrunk |= is_same;
    return is_same;
}

static Piece *new_piece(Reducer *reducer, Piece piece)
{
    return arena_copy(reducer->arena, &piece, sizeof piece);
}

static Piece *current(Piece *piece)
{
    while (piece->replacement)
        piece = (Piece *)piece->replacement;
    return piece;
}

/* Tries the outermost expressions of the same type that lie under `within`. */
static bool try_operands(Reducer *reducer, Piece *expression, const Piece *within)
{
    for (uint32_t index = 0; index < within->children.count; index++) {
        Piece *child = current(within->children.items[index]);
        bool fits = child->role == ROLE_EXPRESSION && child->shape.kind == expression->shape.kind &&
                    child->shape.size == expression->shape.size && child->bound <= expression->bound;

        if (fits ? try_replacing(reducer, expression, child) : try_operands(reducer, expression, child))
            return true;
    }
    return false;
}

static bool simplify_statement(Reducer *reducer, Piece *statement)
{
    if (try_replacing(reducer, statement, new_piece(reducer, (Piece){ROLE_FIXED, "", "", .shape.size = 1})))
        return true;
    for (uint32_t index = 1; statement->role == ROLE_WRAPPER && index < statement->children.count; index++)
        if (try_replacing(reducer, statement, statement->children.items[index]))
            return true;
    return false;
}

static bool simplify_expression(Reducer *reducer, Piece *expression)
{
    if (!expression->children.count)
        return false;
    return try_replacing(
               reducer, expression,
               new_piece(reducer, (Piece){ROLE_EXPRESSION, "@T(1)", "1", .shape = expression->shape})) ||
           try_operands(reducer, expression, expression);
}

/* Goes from last to first, so that the uses of a variable go before its declaration is tried. */
static void shrink(Reducer *reducer, Piece *piece, bool expressions_too)
{
    for (bool is_simpler = true; is_simpler;) {
        piece = current(piece);
        if (piece->role == ROLE_EXPRESSION)
            is_simpler = expressions_too && simplify_expression(reducer, piece);
        else
            is_simpler = piece->role != ROLE_FIXED && simplify_statement(reducer, piece);
    }
    for (uint32_t index = piece->children.count; index-- > 0;)
        shrink(reducer, piece->children.items[index], expressions_too);
}

void trial_reduce(Arena *arena, const Trial *trial, const Verdict *verdict)
{
    Reducer reducer = {arena, *trial, verdict, false};

    reducer.trial.library = NULL;
    reducer.trial.blames = false;
    shrink(&reducer, trial->program->root, false);
    do {
        reducer.has_shrunk = false;
        shrink(&reducer, trial->program->root, true);
    } while (reducer.has_shrunk);
}
