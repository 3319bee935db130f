/* Random statements that each invocation runs by itself. They read the same in GLSL and in C. */
#include "tests/tools/random-programs/generator.h"

enum { MOST_DEPTH = 5 };

static bool may_store(const Generator *generator)
{
    return !generator->context.function || !generator->context.function->is_pure;
}

/* Declarations */

/* Among collective statements, C needs a copy for each invocation. */
Variable new_variable(Generator *generator, Kind kind)
{
    const char *name = FORMAT("v%u", ++generator->names);

    return (Variable){name, generator->context.is_collective ? FORMAT("%s[t]", name) : name, .kind = kind};
}

static Piece *declare(Generator *generator, Variable variable, const char *glsl, const char *c_assignment)
{
    const char *length = variable.length ? FORMAT("[%u]", variable.length) : "";
    const char *c = generator->context.is_collective
                        ? FORMAT("@T %s[MOST]%s; EACH { %s }\n", variable.glsl, length, c_assignment)
                        : FORMAT("@T %s%s; %s\n", variable.glsl, length, c_assignment);

    VECTOR_PUSH(generator->arena, &generator->variables, variable);
    return statement(generator, (Shape){variable.kind, variable.is_vector ? variable.length : 1}, glsl, c);
}

/* Its elements start as a series: from a loop, or in a constant table. */
static Piece *declare_array(Generator *generator, Variable variable)
{
    static const unsigned lengths[] = {2, 3, 4, 4, 5, 8, 8, 12, 16, 40};
    Text elements = {.arena = generator->arena};
    Piece *seed = make_expression(generator, scalar(U32), 0, 1);
    const char *name = variable.glsl;
    const char *c_element =
        kind_is_float(variable.kind) ? "(i * 0x9e3779b1u + seed) >> 28" : "(@T)(i * 0x9e3779b1u + seed)";
    unsigned length = variable.length = lengths[below(generator, COUNT_OF(lengths))];

    variable.is_constant = one_in(generator, 4);
    for (unsigned index = 0; variable.is_constant && index < length; index++)
        text_format(&elements, kind_is_float(variable.kind) ? "%s@T(%uu >> 28)" : "%s@T(%uu)",
                    index ? ", " : "", index * 0x9e3779b1U);

    const char *glsl = variable.is_constant
                           ? FORMAT("const @T %s[%u] = {%s};\n", name, length, elements.bytes)
                           : FORMAT("@T %s[%u];\nfor (uint i = 0u, seed = $0; i < %uu; i++) %s[i] = @T((i * "
                                    "0x9e3779b1u + seed)%s);\n",
                                    name, length, length, name, kind_is_float(variable.kind) ? " >> 28" : "");
    const char *c = FORMAT("for (u32 i = 0, seed = %s; i < %u; i++) %s[i] = %s;",
                           variable.is_constant ? "0" : "$0", length, variable.c, c_element);

    return piece_add(generator, declare(generator, variable, glsl, c), seed);
}

Piece *make_declaration(Generator *generator)
{
    Variable variable = new_variable(generator, one_in(generator, 10) ? BOOL : random_kind(generator));
    unsigned form = variable.kind == BOOL ? 0 : below(generator, generator->habits & HABIT_VECTORS ? 10 : 7);
    Piece *declaration;

    generator->wants_uniform = variable.is_uniform =
        one_in(generator, generator->habits & HABIT_UNIFORM ? 2 : 5);
    if (form == 6) {
        declaration = declare_array(generator, variable);
    } else {
        variable.is_vector = form > 6;
        variable.length = variable.is_vector ? 2 + below(generator, 3) : 0;

        Piece *value = make_value(generator, (Shape){variable.kind, MAX(variable.length, 1)});

        declaration = declare(generator, variable, FORMAT("@T %s = $0;\n", variable.glsl),
                              FORMAT(variable.is_vector ? "@[%s[@c] = $0;@]" : "%s = $0;", variable.c));
        piece_add(generator, declaration, value);
    }
    generator->wants_uniform = false;
    return declaration;
}

/* Assignments */

static Piece *assign_vector(Generator *generator)
{
    const Variable *variable = find_variable(generator, KIND_COUNT, WRITING);

    if (!variable || !variable->is_vector)
        return NULL;

    Shape shape = {variable->kind, variable->length};
    Piece *piece = statement(generator, shape, FORMAT("%s = $0;\n", variable->glsl),
                             FORMAT("{ @T value[] = {@[$0,@]}; @[%s[@c] = value[@c];@] }\n", variable->c));

    return piece_add(generator, piece, make_value(generator, shape));
}

static Piece *assign(Generator *generator)
{
    static const char *const compounds[][2] = {{"$0 += $1;\n", "$0 = (@T)((u64)$0 + $1);\n"},
                                               {"$0 -= $1;\n", "$0 = (@T)((u64)$0 - $1);\n"},
                                               {"$0 ^= $1;\n", "$0 ^= $1;\n"}};
    Piece *place = make_variable_place(generator, KIND_COUNT, WRITING, below(generator, 3));

    if (!place)
        return NULL;

    Piece *value = make_value(generator, place->shape);
    Piece *piece = statement(generator, place->shape, "$0 = $1;\n", "$0 = $1;\n");

    generator->wants_uniform = false;
    if (place->shape.kind <= U64 && one_in(generator, 2)) {
        const char *const *compound = compounds[below(generator, COUNT_OF(compounds))];

        piece->glsl = compound[0];
        piece->c = compound[1];
    }
    return with_children(generator, piece, place, value);
}

/* Values that change places around a loop make cycles of copies. */
static Piece *swap(Generator *generator)
{
    const Variable *first = find_variable(generator, KIND_COUNT, WRITING);
    const Variable *second = first ? find_variable(generator, first->kind, WRITING) : NULL;

    if (!first || first->length || second->length)
        return NULL;
    return statement(
        generator, scalar(first->kind),
        FORMAT("{ @T was = %s; %s = %s; %s = was; }\n", first->glsl, first->glsl, second->glsl, second->glsl),
        FORMAT("{ @T was = %s; %s = %s; %s = was; }\n", first->c, first->c, second->c, second->c));
}

/* Arithmetic that rounds, and must do so exactly as written. */
static Piece *assign_precisely(Generator *generator)
{
    const Variable *variable = find_variable(generator, U32, WRITING);

    if (!variable || variable->length || !(generator->kind_set >> F32 & 1))
        return NULL;

    Piece *piece = statement(
        generator, scalar(U32),
        FORMAT("{ precise float sum = float($0) * float($1) + float($2); %s = floatBitsToUint(sum); }\n",
               variable->glsl),
        FORMAT("{ float product = (float)$0 * (float)$1; %s = bits_of(product + (float)$2); }\n",
               variable->c));

    piece_add(generator, piece, make_value(generator, scalar(I32)));
    piece_add(generator, piece, make_value(generator, scalar(U32)));
    return piece_add(generator, piece, make_value(generator, scalar(I32)));
}

/* A conversion that rounds by the mode of its block, next to arithmetic that must keep the default. */
static Piece *assign_rounded(Generator *generator)
{
    static const char *const modes[][2] = {{"rtz", "0"}, {"rtn", "0"}, {"rtp", "1"}};
    const char *const *mode = modes[below(generator, COUNT_OF(modes))];
    const Variable *variable = find_variable(generator, U32, WRITING);

    if (!variable || variable->length || !(generator->habits & HABIT_ROUNDING))
        return NULL;

    Piece *piece = statement(
        generator, scalar(U32),
        FORMAT(
            "{\nuint whole = $0;\n{\n#pragma wavecc round(%s)\n%s = floatBitsToUint(float(whole));\n}\n}\n",
            mode[0], variable->glsl),
        FORMAT("%s = bits_of(round_to_float($0, %s));\n", variable->c, mode[1]));

    return piece_add(generator, piece, make_value(generator, scalar(U32)));
}

/* A sum of products over a loop, as in a matrix product. Its terms are small enough for it to be exact. */
static Piece *accumulate(Generator *generator)
{
    enum { TERM_BITS = 2 };
    const Variable *result = find_variable(generator, F16 + below(generator, F64 - F16 + 1), WRITING);

    if (!result || result->length)
        return NULL;

    Variable counter = new_variable(generator, U32);
    const char *name = counter.glsl, *loop = FORMAT("for (uint %s = 0u; %s < @Nu; %s++)", name, name, name);
    Piece *piece = statement(
        generator, scalar(result->kind),
        FORMAT("{\n@T sum = @T(0);\n%s sum += $0 * $1;\n%s = fract(sum * @T(0.0625)) * @T(16);\n}\n", loop,
               result->glsl),
        FORMAT("{ @T sum = 0; %s sum += $0 * $1; %s = fraction(sum / 16) * 16; }\n", loop, result->c));
    unsigned bound = (kinds[result->kind].exact_bits - TERM_BITS) / 2;

    counter.is_constant = counter.is_uniform = true;
    piece->number = counter.limit = 1 + below(generator, 1 << TERM_BITS);
    VECTOR_PUSH(generator->arena, &generator->variables, counter);
    for (unsigned factor = 0; factor < 2; factor++)
        piece_add(generator, piece, make_expression(generator, piece->shape, bound, below(generator, 2)));
    generator->variables.count--;
    return piece;
}

static Piece *call(Generator *generator)
{
    if (!generator->functions.count || !generator->calls_left || !may_store(generator))
        return NULL;

    const Function *function = &generator->functions.items[below(generator, generator->functions.count)];
    const Variable *inout =
        find_variable(generator, function->parameters[function->parameter_count - 1], WRITING);
    const Variable *result = find_variable(generator, function->result.kind, WRITING);

    if (function->is_pure || !inout || inout->length)
        return NULL;

    bool keeps_result = result && !result->length;
    Piece *piece =
        statement(generator, function->result, keeps_result ? FORMAT("%s = $0;\n", result->glsl) : "$0;\n",
                  keeps_result ? FORMAT("%s = $0;\n", result->c) : "$0;\n");

    return piece_add(generator, piece, make_call(generator, function, inout));
}

/* Memory */

static Shape random_stored_shape(Generator *generator)
{
    Kind kind =
        generator->has_shared && one_in(generator, 3) ? generator->shared_kind : random_kind(generator);

    return (Shape){kind, one_in(generator, 4) ? 2U << below(generator, 2) : 1};
}

/* The same place, some elements further on. Its index is its first child. */
static Piece *displace(Generator *generator, const Piece *place, unsigned distance)
{
    Piece *moved = arena_copy(generator->arena, place, sizeof *place);
    Piece *index =
        piece_add(generator, piece_fixed(generator, "$0 + @Nu", "$0 + @Nu"), place->children.items[0]);

    index->number = distance;
    moved->children.items =
        arena_copy(generator->arena, place->children.items, place->children.count * sizeof(Piece *));
    moved->children.items[0] = index;
    return moved;
}

/* One store, or several to neighbouring places in some order. */
static Piece *store(Generator *generator)
{
    if (!may_store(generator))
        return NULL;

    Shape shape = random_stored_shape(generator);
    unsigned run = one_in(generator, 3) ? (shape.size > 1 ? 2 : 2 + below(generator, 3)) : 1,
             first = below(generator, run);
    Piece *place = make_memory_place(generator, shape, WRITING, below(generator, 3), run),
          *list = piece_list(generator);

    for (unsigned step = 0; step < run; step++)
        piece_add(generator, list,
                  make_store(generator, run > 1 ? displace(generator, place, (first + step) % run) : place,
                             make_value(generator, shape)));
    return list;
}

/* Loads from neighbouring places, each into some variable. */
static Piece *load_run(Generator *generator)
{
    Kind kind = random_stored_shape(generator).kind;
    unsigned run = 2 + below(generator, 3), first = below(generator, run);
    Piece *list = piece_list(generator);

    generator->wants_uniform = one_in(generator, 3);

    Piece *source = make_memory_place(generator, scalar(kind), READING, below(generator, 3), run);

    for (unsigned step = 0; step < run; step++) {
        Piece *target = make_variable_place(generator, kind, WRITING, 0);
        Piece *load = make_load(generator, displace(generator, source, (first + step) % run));
        bool accumulates = kind <= U64;

        if (target)
            piece_add(
                generator, list,
                with_children(generator,
                              statement(generator, scalar(kind), accumulates ? "$0 ^= $1;\n" : "$0 = $1;\n",
                                        accumulates ? "$0 ^= $1;\n" : "$0 = $1;\n"),
                              target, load));
    }
    generator->wants_uniform = false;
    return list;
}

static const char *const atomics[][2] = {
    {"Add", "(@T)((u64)*to + value)"},
    {"And", "*to & value"},
    {"Or", "*to | value"},
    {"Xor", "*to ^ value"},
    {"Min", "@Kmin(*to, value)"},
    {"Max", "@Kmax(*to, value)"},
    {"Exchange", "value"},
};

/* All invocations update a counter, always by the same operation, so their order does not matter. */
static Piece *count(Generator *generator)
{
    enum { COUNTERS_EACH = 4 };
    unsigned row = below(generator, COUNT_OF(atomics) - 1);

    if (!may_store(generator))
        return NULL;

    Piece *piece =
        statement(generator, scalar(U32), FORMAT("atomic%s(counters_uint[@Nu + $0], $1);\n", atomics[row][0]),
                  FORMAT("{ u32 *to = (u32 *)memory[%d] + (@N + $0), value = $1; *to = %s; }\n", COUNTERS,
                         atomics[row][1]));

    piece->number = row * COUNTERS_EACH;
    piece_add(generator, piece, make_index(generator, COUNTERS_EACH, below(generator, 2)));
    generator->wants_uniform = one_in(generator, 3);
    piece_add(generator, piece, make_value(generator, scalar(U32)));
    generator->wants_uniform = false;
    return piece;
}

/* An atomic on the invocation's own memory, whose result can therefore be used. */
static Piece *update(Generator *generator)
{
    const char *const *atomic = atomics[below(generator, COUNT_OF(atomics))];
    const Variable *result = find_variable(generator, I32 + below(generator, 4), WRITING);

    if (!result || result->length || !may_store(generator))
        return NULL;

    Shape shape = scalar(result->kind);
    Piece *piece =
        statement(generator, shape, FORMAT("%s = atomic%s($0, $1);\n", result->glsl, atomic[0]),
                  FORMAT("{ @T *to = &$0, value = $1; %s = *to; *to = %s; }\n", result->c, atomic[1]));

    piece_add(generator, piece, make_memory_place(generator, shape, UPDATING, below(generator, 2), 1));
    return piece_add(generator, piece, make_value(generator, shape));
}

/* Makes variables count toward the output, each unless it is skipped. */
Piece *make_observations(Generator *generator, uint32_t first_variable, unsigned odds_of_skipping)
{
    Piece *list = piece_list(generator);

    for (uint32_t index = first_variable; index < generator->variables.count && may_store(generator);
         index++) {
        const Variable *variable = &generator->variables.items[index];
        bool is_wide = variable->kind == I64 || variable->kind == U64;

        for (unsigned element = 0; element < MAX(MIN(variable->length, 4), 1); element++) {
            const char *suffix = variable->length ? FORMAT("[%u]", variable->length - 1 - element) : "";
            const char *glsl = FORMAT("%s%s", variable->glsl, suffix),
                       *c = FORMAT("%s%s", variable->c, suffix);
            const char *c_update = FORMAT("hash[t] = hash[t] * 33u + (u32)(i64)%s%s;", c,
                                          is_wide ? FORMAT(" + (u32)(%s >> 32)", c) : "");

            if (one_in(generator, odds_of_skipping))
                continue;
            piece_add(generator, list,
                      statement(generator, scalar(U32),
                                is_wide
                                    ? FORMAT("hash = hash * 33u + uint(%s) + uint(%s >> 32);\n", glsl, glsl)
                                    : FORMAT("hash = hash * 33u + uint(int(%s));\n", glsl),
                                FORMAT(generator->context.is_collective ? "EACH %s\n" : "%s\n", c_update)));
        }
    }
    return list;
}

Piece *make_statement(Generator *generator)
{
    static const struct {
        Piece *(*make)(Generator *generator); /* NULL if it does not fit here */
        unsigned weight;
        bool nests;
    } makers[] = {
        {assign, 16, false},
        {make_declaration, 5, false},
        {assign_vector, 10, false},
        {swap, 2, false},
        {assign_precisely, 1, false},
        {call, 6, false},
        {assign_rounded, 3, false},
        {accumulate, 3, false},
        {store, 7, false},
        {load_run, 3, false},
        {count, 1, false},
        {update, 1, false},
        {make_jump, 7, false},
        {make_branch, 9, true},
        {make_loop, 6, true},
        {make_switch, 2, true},
        {make_guard, 3, true},
        {make_late_value, 2, true},
    };
    enum { MOST_WEIGHT = 48, FIRST_HABIT = 8 };

    generator->statements_left -= generator->statements_left > 0;
    for (;;) {
        unsigned row = below(generator, COUNT_OF(makers));
        unsigned favour = generator->habits >> (FIRST_HABIT + row) & 1 ? 3 : 1;
        bool may_nest = generator->statements_left && generator->context.depth < MOST_DEPTH;
        Piece *piece = NULL;

        if (generator->roots.count && may_store(generator) && one_in(generator, 4))
            piece = make_aggregate_statement(generator, may_nest);
        else if (below(generator, MOST_WEIGHT) < makers[row].weight * favour &&
                 (may_nest || !makers[row].nests))
            piece = makers[row].make(generator);
        if (piece)
            return piece;
    }
}
