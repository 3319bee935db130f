/* Random places to read and write: variables, their elements, and memory. Every index is in range. */
#include "tests/tools/random-programs/generator.h"

const AreaInfo areas[AREA_COUNT] = {
    [INPUT] = {"input", 8192, 0, U8},
    [OUTPUT] = {"output", 256, 128, U8},
    [FAR] = {"far", 512, 64, U8},
    [HALVES] = {"halves", 512, 16, F16},
    [FLOATS] = {"floats", 1024, 32, F32},
    [DOUBLES] = {"doubles", 2048, 64, F64},
    [COUNTERS] = {"counters", 128, 0, U32},
    [TABLE] = {"table", 256, 0, U32},
    [UNIFORM_RECORDS] = {"uniform_records", 16, 0, U8},
    [RECORDS] = {"records", 16, 0, U8},
    [MORE_RECORDS] = {"more_records", 16, 0, U8},
    [FAR_RECORDS] = {"far_records", 16, 0, U8},
    [PUSH] = {"push", PUSH_WORDS * sizeof(uint32_t) + 2 * sizeof(uint64_t), 0, U32},
};

static bool is_pure(const Generator *generator)
{
    return generator->context.function && generator->context.function->is_pure;
}

/* Recent variables are the likelier, which makes chains of dependence long. */
Variable *find_variable(Generator *generator, Kind kind, Access access)
{
    uint32_t count = generator->variables.count;
    uint32_t start = count && one_in(generator, 2) ? below(generator, count) : below(generator, 4);

    for (uint32_t step = 0; step < count; step++) {
        Variable *variable = &generator->variables.items[count - 1 - (start + step) % count];

        if ((kind == KIND_COUNT || variable->kind == kind) &&
            (access == READING ? variable->is_uniform || !generator->wants_uniform : !variable->is_constant))
            return variable;
    }
    return NULL;
}

static const Variable *find_counter(Generator *generator, unsigned length)
{
    for (uint32_t index = generator->variables.count; index-- > 0;) {
        const Variable *variable = &generator->variables.items[index];

        if (variable->limit && variable->limit <= length && !one_in(generator, 4))
            return variable;
    }
    return NULL;
}

/* A sum of terms, as addresses are in real shaders. Each takes its share of the range that is left. */
Piece *make_index(Generator *generator, unsigned length, unsigned depth)
{
    Text glsl = {.arena = generator->arena}, c = {.arena = generator->arena};
    Piece *index = piece_fixed(generator, NULL, NULL);
    const Variable *counter = find_counter(generator, length);
    unsigned slack = length - 1, borrowed = 0;

    if (counter) {
        unsigned stride = counter->limit == 1 || one_in(generator, 2)
                              ? 1
                              : 1 + below(generator, MIN(slack / (counter->limit - 1), 8));

        text_format(&glsl, "%s * %uu + ", counter->glsl, stride);
        text_format(&c, "%s * %uu + ", counter->c, stride);
        slack -= (counter->limit - 1) * stride;
    }
    if (slack >= group_size(generator) && !generator->wants_uniform && one_in(generator, 2)) {
        text_append(&glsl, "gl_LocalInvocationIndex + ");
        text_append(&c, "t + ");
        slack -= group_size(generator) - 1;
    }
    if (slack && depth && !(counter && one_in(generator, 2))) {
        bool is_masked = !one_in(generator, 4);
        unsigned top =
            is_masked ? (unsigned)low_mask(1 + below(generator, bit_length(slack + 1) - 1)) : slack;

        /* An index may wrap below zero and back, which an offset in an instruction cannot. */
        borrowed = one_in(generator, 10) ? 1 + below(generator, 8) : 0;

        const char *term = FORMAT("($0 %s %uu)%s + ", is_masked ? "&" : "%", top + !is_masked,
                                  borrowed ? FORMAT(" - %uu", borrowed) : "");

        text_append(&glsl, term);
        text_append(&c, term);
        piece_add(generator, index, make_expression(generator, scalar(U32), 0, depth - 1));
        slack -= top;
    }
    index->number = borrowed + below(generator, slack + 1);
    index->glsl = FORMAT("%s@Nu", text_terminated(&glsl));
    index->c = FORMAT("%s@Nu", text_terminated(&c));
    return index;
}

Piece *make_swizzle(Generator *generator, const Variable *vector, unsigned size)
{
    Piece *piece =
        piece_new(generator, ROLE_EXPRESSION, (Shape){vector->kind, size}, NULL, FORMAT("%s[@s]", vector->c));
    bool is_straight = one_in(generator, 2);
    char letters[5] = {0};

    for (unsigned index = 0; index < size; index++) {
        piece->swizzle[index] =
            (uint8_t)(is_straight ? index % vector->length : below(generator, vector->length));
        letters[index] = "xyzw"[piece->swizzle[index]];
    }
    piece->glsl = FORMAT("%s.%s", vector->glsl, letters);
    return piece;
}

Piece *make_variable_place(Generator *generator, Kind kind, Access access, unsigned depth)
{
    const Variable *variable = find_variable(generator, kind, access);

    if (!variable)
        return NULL;
    if (access == WRITING)
        generator->wants_uniform = variable->is_uniform && !one_in(generator, 10);
    if (!variable->length)
        return piece_new(generator, ROLE_FIXED, scalar(variable->kind), variable->glsl, variable->c);

    Piece *element = piece_new(generator, ROLE_FIXED, scalar(variable->kind),
                               FORMAT("%s[$0]", variable->glsl), FORMAT("%s[$0]", variable->c));

    return piece_add(generator, element, make_index(generator, variable->length, depth));
}

/* Memory */

static bool can_use_shared(const Generator *generator, Shape shape, Access access)
{
    return generator->has_shared && shape.kind == generator->shared_kind && shape.size == 1 &&
           !generator->context.function && (access == READING || !generator->context.is_exchanging);
}

static Piece *make_shared_place(Generator *generator, Shape shape, unsigned depth, unsigned run)
{
    bool is_own = !generator->context.is_exchanging;
    Piece *place =
        piece_new(generator, ROLE_FIXED, shape,
                  is_own ? FORMAT("tile[gl_LocalInvocationIndex * %du + $0]", SHARED_SLICE) : "tile[$0]",
                  is_own ? FORMAT("tile[t * %d + $0]", SHARED_SLICE) : "tile[$0]");

    return piece_add(
        generator, place,
        make_index(generator, SHARED_SLICE * (is_own ? 1 : group_size(generator)) - (run - 1), depth));
}

static Piece *make_table_place(Generator *generator, Shape shape, unsigned depth, unsigned run)
{
    Piece *place =
        piece_new(generator, ROLE_FIXED, shape, shape.size == 4 ? "table[$0]" : "table[$0][@N]",
                  FORMAT("((u32 *)memory[%d])[($0) * 4 + %s]", TABLE, shape.size == 4 ? "@c" : "@N"));

    place->number = below(generator, 4);
    return piece_add(generator, place,
                     make_index(generator, areas[TABLE].head_bytes / 16 - (run - 1), depth));
}

/* An array of buffers whose elements are overlapping windows on INPUT. */
static Piece *make_window_place(Generator *generator, Shape shape, unsigned depth, unsigned run)
{
    Piece *place = piece_new(generator, ROLE_FIXED, shape, "windows[nonuniformEXT($1)].at[$0]",
                             FORMAT("((u32 *)(memory[%d] + %d * ($1)))[$0]", INPUT, WINDOW_STEP));

    piece_add(generator, place, make_index(generator, WINDOW_STEP - (run - 1), depth));
    return piece_add(generator, place, make_index(generator, WINDOWS, depth));
}

static Area choose_area(Generator *generator, Kind kind, Access access)
{
    if (kind_is_float(kind))
        return HALVES + (kind - F16);
    if ((generator->habits & HABIT_REFERENCES) && one_in(generator, 4))
        return FAR;
    return access == READING && !one_in(generator, 4) ? INPUT : OUTPUT;
}

/* Leaves room for a run of `run` elements from the one chosen; `run` is at most 2 for a vector, and 4 else.
 */
Piece *make_memory_place(Generator *generator, Shape shape, Access access, unsigned depth, unsigned run)
{
    if (can_use_shared(generator, shape, access) && !one_in(generator, 3))
        return make_shared_place(generator, shape, depth, run);
    if (access == READING && shape.kind == U32 && shape.size != 2 && one_in(generator, 6))
        return make_table_place(generator, shape, depth, run);
    if (access == READING && shape.kind == U32 && shape.size == 1 && (generator->habits & HABIT_WINDOWS) &&
        one_in(generator, 6))
        return make_window_place(generator, shape, depth, run);

    Area area = choose_area(generator, shape.kind, access);
    const AreaInfo *info = &areas[area];
    unsigned bytes = shape.size * kinds[shape.kind].bits / 8;
    unsigned head = info->head_bytes / bytes, slice = info->slice_bytes / bytes;
    bool is_own = access != READING ||
                  (slice && !generator->wants_uniform && !is_pure(generator) && one_in(generator, 2));
    const char *index = is_own ? FORMAT("%uu + ID * %uu + $0", head, slice) : "$0";
    const char *glsl = FORMAT(area == FAR ? "%s_@T(push.far).at[%s]" : "%s_@T[%s]", info->name, index);
    const char *c =
        FORMAT("((%s *)memory[%d])[(%s) * %u + @c]", kinds[shape.kind].c_stored, area, index, shape.size);
    Piece *place = piece_new(generator, ROLE_FIXED, shape, glsl, c);

    place->number = area;
    return piece_add(generator, place, make_index(generator, (is_own ? slice : head) - (run - 1), depth));
}

static bool holds_halves(const Piece *place)
{
    return place->shape.kind == F16 && place->number == HALVES;
}

Piece *make_load(Generator *generator, Piece *place)
{
    return piece_add(generator,
                     piece_new(generator, ROLE_EXPRESSION, place->shape, "$0",
                               holds_halves(place) ? "from_half($0)" : "$0"),
                     place);
}

/* All of a vector is computed, and where it goes, before any of it is stored. */
Piece *make_store(Generator *generator, Piece *place, Piece *value)
{
    const char *c =
        holds_halves(place)
            ? "{ u16 *to[] = {@[&$0,@]}, value[] = {@[to_half($1),@]}; @[*to[@c] = value[@c];@] }\n"
        : place->shape.size == 1
            ? "$0 = $1;\n"
            : FORMAT("{ %s *to[] = {@[&$0,@]}, value[] = {@[$1,@]}; @[*to[@c] = value[@c];@] }\n",
                     kinds[place->shape.kind].c_stored);

    return piece_add(
        generator,
        piece_add(generator, piece_new(generator, ROLE_STATEMENT, place->shape, "$0 = $1;\n", c), place),
        value);
}
