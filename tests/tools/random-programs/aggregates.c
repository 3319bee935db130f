/* Random code on structs, arrays and matrices: parts of them, whole values, copies, and calls that pass them.
 */
#include "tests/tools/random-programs/forms.h"

#include <inttypes.h>

static Piece *around(Generator *generator, const char *glsl, const char *c, Piece *first)
{
    return piece_add(generator, piece_fixed(generator, glsl, c), first);
}

/* Parts */

static bool contains(const Form *whole, const Form *part)
{
    if (whole == part || (whole->build == FORM_VECTOR && part->build == FORM_VECTOR &&
                          whole->kind == part->kind && whole->length > part->length))
        return true;
    for (unsigned index = 0; index < MOST_MEMBERS && whole->parts[index]; index++)
        if (contains(whole->parts[index], part))
            return true;
    return false;
}

/* No component is repeated, so the result can be written to. */
static Piece *swizzle(Generator *generator, Piece *vector, unsigned length, unsigned size)
{
    char letters[] = "xyzw";
    unsigned order = 0;

    for (unsigned index = 0; index < size; index++) {
        unsigned other = index + below(generator, length - index);
        char letter = letters[other];

        letters[other] = letters[index];
        letters[index] = letter;
        order |= (letter == 'w' ? 3U : (unsigned)(letter - 'x')) << 2 * index;
    }
    return around(generator, FORMAT("$0.%.*s", (int)size, letters),
                  FORMAT("swizzle($0, %u, %u)", order, size), vector);
}

static Piece *select_part(Generator *generator, Piece *view, const Form *whole, const Form *wanted,
                          unsigned depth)
{
    if (whole->build == FORM_VECTOR && (whole == wanted ? one_in(generator, 4) : !one_in(generator, 2))) {
        unsigned size = wanted->leaves + below(generator, whole->length - wanted->leaves + 1);

        return select_part(generator, swizzle(generator, view, whole->length, size),
                           basic_form(generator, whole->kind, 1, size), wanted, depth);
    }
    if (whole == wanted)
        return view;
    if (whole->build == FORM_VECTOR && wanted->build == FORM_VECTOR)
        return swizzle(generator, view, whole->length, wanted->length);
    if (whole->build != FORM_STRUCT) {
        unsigned leaves = whole->parts[0]->leaves;

        view = around(generator, "$0[$1]", FORMAT("part($0, ($1) * %u, %u)", leaves, leaves), view);
        piece_add(generator, view, make_index(generator, whole->length, below(generator, depth + 1)));
        return select_part(generator, view, whole->parts[0], wanted, depth);
    }

    unsigned member = below(generator, whole->length), first = 0;

    while (!contains(whole->parts[member], wanted))
        member = (member + 1) % whole->length;
    for (unsigned index = 0; index < member; index++)
        first += whole->parts[index]->leaves;
    view = around(generator, FORMAT("$0.m%u", member),
                  FORMAT("part($0, %u, %u)", first, whole->parts[member]->leaves), view);
    return select_part(generator, view, whole->parts[member], wanted, depth);
}

/* Recent roots, which are locals and parameters, are the likelier. NULL if none holds the form. */
static const Root *find_root(Generator *generator, const Form *form, Access access)
{
    uint32_t count = generator->roots.count, start = below(generator, one_in(generator, 2) ? count : 3);

    for (uint32_t step = 0; step < count; step++) {
        const Root *root = &generator->roots.items[count - 1 - (start + step) % count];
        bool is_allowed = access == READING ? !root->is_writable || !generator->wants_uniform
                                            : root->is_writable && (access == WRITING || root->is_in_memory);

        if (is_allowed && (!form || contains(root->form, form)))
            return root;
    }
    return NULL;
}

static Piece *make_place(Generator *generator, const Form *form, Access access)
{
    const Root *root = find_root(generator, form, access);

    return root ? select_part(generator, piece_fixed(generator, root->glsl, root->c), root->form, form, 2)
                : NULL;
}

/* The form of some part of some root, or of all of it. */
static const Form *choose_form(Generator *generator, Access access)
{
    const Form *form = find_root(generator, NULL, access)->form;

    while (form->length && one_in(generator, 2))
        form = form_part(form, below(generator, form->length));
    return form;
}

/* Values */

typedef Piece *MakePart(Generator *generator, const Form *form, unsigned depth);

static Piece *construct(Generator *generator, const Form *form, MakePart *make_part, unsigned depth)
{
    Piece *parts = make_part(generator, form->parts[0], depth);

    for (unsigned index = 1; index < form->length; index++) {
        parts = around(generator, "$0, $1", "join($0, $1)", parts);
        piece_add(generator, parts, make_part(generator, form_part(form, index), depth));
    }
    return around(generator, FORMAT("%s($0)", form->name), "snapshot($0)", parts);
}

static Piece *make_literal(Generator *generator, const Form *form, unsigned depth)
{
    if (form->build != FORM_SCALAR)
        return construct(generator, form, make_literal, depth);

    Piece *literal = piece_new(generator, ROLE_FIXED, scalar(form->kind), "@T(@N)", "one((@T)@N)");

    literal->number = below(generator, form->kind == BOOL ? 2 : kind_is_float(form->kind) ? 16 : 1000);
    return literal;
}

static Piece *make_scalar(Generator *generator, const Form *form)
{
    if (kind_is_float(form->kind))
        return around(generator, FORMAT("%s($0 & 15u)", form->name), "one($0 & 15)",
                      make_expression(generator, scalar(U32), 0, 0));
    return around(generator, "$0", "one($0)", make_expression(generator, scalar(form->kind), 0, 0));
}

static Piece *combine(Generator *generator, const char *glsl, const char *c, const Form *left,
                      const Form *right, unsigned depth)
{
    Piece *piece = around(generator, glsl, c, make_aggregate(generator, left, depth));

    return piece_add(generator, piece, make_aggregate(generator, right, depth));
}

/* A float vector or matrix. No sum of products exceeds 4 * 15 * 15, which even a half holds exactly. */
static Piece *make_algebra(Generator *generator, const Form *form, unsigned depth)
{
    Kind kind = form->kind;
    unsigned columns = form->build == FORM_MATRIX ? form->length : 1, rows = form->leaves / columns;
    unsigned terms = 2 + below(generator, 3), choice = below(generator, columns > 1 ? 8 : 5);
    const Form *left = basic_form(generator, kind, terms, rows);
    const Form *right = basic_form(generator, kind, columns, terms);

    if (choice < 2)
        return combine(generator, "wrap($0 * $1)", FORMAT("multiplied($0, $1, %u)", terms), left, right,
                       depth);
    if (choice == 2)
        return combine(generator, "wrap($0 + $1)", "each($0, '+', $1)", form, form, depth);
    if (choice == 3)
        return combine(generator, "wrap($0 * $1)", "each($1, '*', $0)", basic_form(generator, kind, 1, 1),
                       form, depth);
    if (columns == 1)
        return combine(generator, "wrap($0 * $1)", FORMAT("multiplied($0, $1, %u)", terms), right,
                       basic_form(generator, kind, rows, terms), depth);
    if (choice == 4)
        return combine(generator, "wrap(matrixCompMult($0, $1))", "each($0, '*', $1)", form, form, depth);
    if (choice == 5)
        return combine(generator, "wrap(outerProduct($0, $1))", "multiplied($0, $1, 1)", form->parts[0],
                       basic_form(generator, kind, 1, columns), depth);
    if (choice == 6)
        return around(generator, "transpose($0)", FORMAT("transposed($0, %u)", columns),
                      make_aggregate(generator, basic_form(generator, kind, rows, columns), depth));

    unsigned other_rows = 2 + below(generator, 3);

    return around(generator, FORMAT("%s($0)", form->name),
                  FORMAT("resized($0, %u, %u, %u)", other_rows, columns, rows),
                  make_aggregate(generator, basic_form(generator, F32, terms, other_rows), depth));
}

Piece *make_aggregate(Generator *generator, const Form *form, unsigned depth)
{
    unsigned choice = depth ? below(generator, 8) : 0;
    Piece *piece = NULL;

    if (choice == 1) {
        piece = combine(generator, "($2 ? $0 : $1)", "($2 ? $0 : $1)", form, form, depth - 1);
        piece_add(generator, piece, make_expression(generator, scalar(BOOL), 0, 0));
    } else if (choice == 2) {
        const Form *whole = random_form(generator, MOST_LEAVES);

        if (contains(whole, form))
            piece = select_part(generator, make_aggregate(generator, whole, depth), whole, form, 1);
    } else if (choice == 3) {
        piece = form->length ? construct(generator, form, make_aggregate, 0) : make_scalar(generator, form);
    } else if (choice > 3 && form->length && form_is_of_floats(form)) {
        piece = make_algebra(generator, form, depth - 1);
    }
    if (piece || (piece = make_place(generator, form, READING)))
        return piece;
    if (one_in(generator, 2))
        return make_literal(generator, form, 0);
    return form->length ? construct(generator, form, make_aggregate, 0) : make_scalar(generator, form);
}

static Piece *read_aggregates(Generator *generator, Shape shape)
{
    Piece *piece = piece_new(generator, ROLE_EXPRESSION, shape, "$0", "get($0, @c)");
    const Form *form = basic_form(generator, shape.kind, 1, shape.size);

    if (shape.kind == BOOL && one_in(generator, 2)) {
        bool is_equal = one_in(generator, 2);

        /* Two random values seldom agree, unless one is often the other. */
        form = choose_form(generator, READING);
        piece->glsl = is_equal ? "($0 == ($2 ? $0 : $1))" : "(($2 ? $1 : $0) != $0)";
        piece->c = is_equal ? "($2 || same($0, $1))" : "($2 && !same($0, $1))";
        piece_add(generator, piece, make_aggregate(generator, form, 0));
        piece_add(generator, piece, make_aggregate(generator, form, 1));
        return piece_add(generator, piece, make_expression(generator, scalar(BOOL), 0, 0));
    }
    if (shape.kind == U32 && shape.size == 1 && one_in(generator, 4)) {
        piece->glsl = "digest($0)";
        piece->c = "digest($0)";
        form = choose_form(generator, READING);
    } else if (!find_root(generator, form, READING)) {
        return NULL;
    }
    return piece_add(generator, piece, make_aggregate(generator, form, below(generator, 2)));
}

/* Aggregates have scalar expressions in them, so the nesting must be cut short. */
Piece *make_aggregate_reading(Generator *generator, Shape shape)
{
    if (!generator->roots.count || generator->aggregate_depth > below(generator, 2))
        return NULL;
    generator->aggregate_depth++;

    Piece *piece = read_aggregates(generator, shape);

    generator->aggregate_depth--;
    return piece;
}

/* Statements */

/* No function is recursive, so in C each invocation can have one fixed home for it. Gives its declaration. */
static const char *add_private_root(Generator *generator, const Form *form, bool is_writable)
{
    const char *name = FORMAT("a%u", ++generator->names);
    const char *cells = FORMAT("cells%" PRIu64 "_%s", generator->program.seed, name);

    VECTOR_PUSH(
        generator->arena, &generator->roots,
        (Root){form, name, FORMAT("cells(%s[t], %u)", cells, form->leaves), .is_writable = is_writable});
    return FORMAT("static i64 %s[MOST][%u];\n", cells, form->leaves);
}

static Piece *observe(Generator *generator, const Root *root, const char *c_prefix)
{
    return statement(generator, scalar(U32), FORMAT("hash = hash * 33u + digest(%s);\n", root->glsl),
                     FORMAT("%shash[t] = hash[t] * 33u + digest(%s);\n", c_prefix, root->c));
}

static Piece *copy(Generator *generator)
{
    const Form *form = choose_form(generator, WRITING);
    Piece *piece = statement(generator, scalar(U32), "$0 = $1;\n", "assign($0, $1);\n");

    piece_add(generator, piece, make_place(generator, form, WRITING));
    piece_add(generator, piece, make_aggregate(generator, form, below(generator, 3)));
    if (one_in(generator, 6)) {
        piece->glsl = "$2 = $0 = $1;\n";
        piece->c = "{ View last = $2; assign(last, assign($0, $1)); }\n";
        piece_add(generator, piece, make_place(generator, form, WRITING));
    }
    return piece;
}

/* A matrix that moves each column of what it multiplies to the next place, and so keeps floats in range. */
static Piece *make_rotation(Generator *generator, Kind kind, unsigned size)
{
    Text entries = {.arena = generator->arena};

    for (unsigned index = 0; index < size * size; index++)
        text_format(&entries, "%s%d", index ? ", " : "", (index + 1) % size == index / size);
    return piece_fixed(generator,
                       FORMAT("%s(%s)", basic_form(generator, kind, size, size)->name, entries.bytes),
                       FORMAT("cells((i64[]){%s}, %u)", entries.bytes, size * size));
}

static Piece *update_in_place(Generator *generator)
{
    const Form *form = choose_form(generator, WRITING);
    bool is_integer = form->build <= FORM_VECTOR && form->kind <= U64;
    Piece *piece = statement(generator, scalar(U32), "$0 ^= $1;\n", "assign($0, each($0, '^', $1));\n");

    if (!is_integer && !(form->length && form_is_of_floats(form)))
        return NULL;

    bool is_atomic = is_integer && !form->length && form->kind >= I32 && one_in(generator, 2) &&
                     find_root(generator, form, UPDATING);

    piece_add(generator, piece, make_place(generator, form, is_atomic ? UPDATING : WRITING));
    if (is_atomic)
        piece->glsl = "atomicXor($0, $1);\n";
    if (is_integer)
        return piece_add(generator, piece, make_aggregate(generator, form, 1));
    piece->glsl = "$0 *= $1;\n";
    piece->c = FORMAT("assign($0, multiplied($0, $1, %u));\n", form->length);
    return piece_add(generator, piece, make_rotation(generator, form->kind, form->length));
}

static Piece *with_local(Generator *generator)
{
    const Form *form =
        one_in(generator, 2) ? choose_form(generator, READING) : random_form(generator, MOST_LEAVES);
    Piece *value = make_aggregate(generator, form, below(generator, 3));
    const char *cells = add_private_root(generator, form, !one_in(generator, 4));
    Root root = VECTOR_LAST(&generator->roots);
    Piece *piece = statement(generator, scalar(U32), FORMAT("{\n%s %s = $0;\n$1$2}\n", form->name, root.glsl),
                             FORMAT("{\n%sassign(%s, $0);\n$1$2}\n", cells, root.c));

    piece_add(generator, piece, value);
    piece_add(generator, piece, make_body(generator, generator->context));
    generator->roots.count--;
    return piece_add(generator, piece, observe(generator, &root, ""));
}

/* Nothing keeps the arguments apart from each other, from the result's place, or from what the callee uses.
 */
static Piece *call_procedure(Generator *generator)
{
    if (!generator->procedures.count || !generator->calls_left)
        return NULL;

    const Procedure *callee = &generator->procedures.items[below(generator, generator->procedures.count)];
    const char *text = FORMAT("%s($0, $1, $2)", callee->name);
    Piece *call = piece_fixed(generator, text, text), *place = make_place(generator, callee->result, WRITING);

    for (unsigned index = 0; index < COUNT_OF(callee->parameters); index++) {
        const Form *form = callee->parameters[index];
        Piece *argument = callee->outputs >> index & 1 ? make_place(generator, form, WRITING)
                                                       : make_aggregate(generator, form, below(generator, 2));

        if (!argument)
            return NULL;
        piece_add(generator, call, argument);
    }
    generator->calls_left--;
    if (place)
        return with_children(
            generator, statement(generator, scalar(U32), "$0 = $1;\n", "{ View to = $0; assign(to, $1); }\n"),
            place, call);
    return piece_add(generator,
                     statement(generator, scalar(U32), "hash ^= digest($0);\n",
                               "{ u32 got = digest($0); hash[t] ^= got; }\n"),
                     call);
}

Piece *make_aggregate_statement(Generator *generator, bool may_nest)
{
    unsigned choice = below(generator, 8);

    if (choice < 2)
        return may_nest ? with_local(generator) : NULL;
    if (choice < 4)
        return call_procedure(generator);
    return choice == 4 ? update_in_place(generator) : copy(generator);
}

/* Declarations */

/* In C the body is a function of its own, around which another copies the arguments in and out. */
Piece *make_procedure(Generator *generator)
{
    static const char *const directions[] = {"", "const ", "inout ", "out "};
    enum { IN, CONST_IN, INOUT, OUT };
    Procedure procedure = {
        .name = FORMAT("p%" PRIu64 "_%u", generator->program.seed, generator->procedures.count)};
    Text glsl = {.arena = generator->arena}, cells = glsl, before = glsl, after = glsl;
    Piece *start = piece_list(generator), *end = piece_list(generator);
    uint32_t first_root = generator->roots.count;

    procedure.result = choose_form(generator, WRITING);
    generator->context = (Context){.function = &(Function){.aggregate_result = procedure.result}};
    for (unsigned index = 0; index < COUNT_OF(procedure.parameters); index++) {
        unsigned direction = below(generator, COUNT_OF(directions));
        const Form *form = procedure.parameters[index] =
            index && one_in(generator, 2) ? procedure.parameters[0] : choose_form(generator, WRITING);
        Piece *first_value = direction == OUT ? make_aggregate(generator, form, 0) : NULL;

        text_append(&cells, add_private_root(generator, form, direction != CONST_IN));

        const Root *root = &VECTOR_LAST(&generator->roots);

        text_format(&glsl, "%s%s%s %s", index ? ", " : "", directions[direction], form->name, root->glsl);
        if (direction == OUT)
            piece_add(generator, start,
                      around(generator, FORMAT("%s = $0;\n", root->glsl),
                             FORMAT("assign(%s, $0);\n", root->c), first_value));
        else
            text_format(&before, "assign(%s, v%u); ", root->c, index);
        if (direction >= INOUT)
            text_format(&after, "assign(v%u, %s); ", index, root->c);
        procedure.outputs |= (unsigned)(direction >= INOUT) << index;
        piece_add(generator, end, observe(generator, root, ""));
    }

    Piece *piece = statement(
        generator, scalar(U32),
        FORMAT("%s %s(%s) {\n$0$1$2return $3;\n}\n", procedure.result->name, procedure.name, glsl.bytes),
        FORMAT("%sstatic View %s_body(void) {\n$0$1$2return $3;\n}\n"
               "static View %s(View v0, View v1, View v2) { %sView result = snapshot(%s_body()); %sreturn "
               "result; }\n",
               cells.bytes, procedure.name, procedure.name, text_terminated(&before), procedure.name,
               text_terminated(&after)));

    generator->calls_left = 1;
    with_children(generator, piece, start, make_body(generator, generator->context));
    with_children(generator, piece, end, make_aggregate(generator, procedure.result, 1));
    generator->roots.count = first_root;
    VECTOR_PUSH(generator->arena, &generator->procedures, procedure);
    return piece;
}

/* A constant, a global variable, or an invocation's element of a shared array. */
static void add_global(Generator *generator, Piece *declarations, Piece *first, Piece *last)
{
    enum { CONSTANT, SHARED, MOST_SHARED_LEAVES = 8 };
    unsigned choice = below(generator, 4);
    const Form *form = random_form(generator, choice == SHARED ? MOST_SHARED_LEAVES : MOST_LEAVES);
    const char *cells = add_private_root(generator, form, choice != CONSTANT), *setup = "";
    Root *root = &VECTOR_LAST(&generator->roots);
    const char *glsl = FORMAT("%s%s %s = $0;\n", choice == CONSTANT ? "const " : "", form->name, root->glsl);

    if (choice == SHARED) {
        glsl = FORMAT("shared %s %s[%u];\n", form->name, root->glsl, group_size(generator));
        root->glsl = FORMAT("%s[gl_LocalInvocationIndex]", root->glsl);
        root->is_in_memory = true;
        setup = FORMAT("%s = $0;\n", root->glsl);
    }

    Root added = *root;
    Piece *value = make_literal(generator, form, 0);

    piece_add(generator, declarations, around(generator, glsl, cells, value));
    piece_add(generator, first, around(generator, setup, FORMAT("EACH assign(%s, $0);\n", added.c), value));
    piece_add(generator, last, observe(generator, &added, "EACH "));
}

void make_aggregate_globals(Generator *generator, Piece *declarations, Piece *first, Piece *last)
{
    choose_forms(generator);
    for (Area area = UNIFORM_RECORDS; area <= FAR_RECORDS; area++)
        if (area == RECORDS || area == UNIFORM_RECORDS || one_in(generator, 2))
            piece_add(generator, declarations, make_block(generator, area));
    for (unsigned left = 1 + below(generator, 3); left; left--)
        add_global(generator, declarations, first, last);
}
