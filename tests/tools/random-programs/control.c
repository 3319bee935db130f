/* Random control flow that each invocation follows by itself. */
#include "tests/tools/random-programs/generator.h"

enum { MOST_LOOP_DEPTH = 3 };

static Context inside_loop(Context context)
{
    context.loop_depth++;
    context.can_break = context.can_continue = true;
    context.break_label = context.continue_label = 0;
    return context;
}

Piece *make_body(Generator *generator, Context context)
{
    Context outer = generator->context;
    uint32_t first_variable = generator->variables.count;
    Piece *body = piece_fixed(generator, "$*", "{\n$*}\n");

    generator->context = context;
    generator->context.depth++;
    for (unsigned left = 1 + below(generator, one_in(generator, 3) ? 6 : 2); left; left--)
        piece_add(generator, body,
                  context.is_collective ? make_collective_statement(generator) : make_statement(generator));
    piece_add(generator, body, make_observations(generator, first_variable, 3));
    generator->variables.count = first_variable;
    generator->context = outer;
    return body;
}

Piece *make_branch(Generator *generator)
{
    static const char *const hints[] = {"", "", "", "", "", "", "[[flatten]] ", "[[branch]] "};
    bool has_else = one_in(generator, 2);
    const char *glsl = FORMAT("%sif ($0) {\n$1}%s\n", hints[below(generator, COUNT_OF(hints))],
                              has_else ? " else {\n$2}" : "");
    Piece *piece =
        piece_new(generator, ROLE_WRAPPER, scalar(U32), glsl, has_else ? "if ($0) $1 else $2" : "if ($0) $1");

    piece_add(generator, piece, make_condition(generator));
    for (unsigned arm = 0; arm < 1U + has_else; arm++)
        piece_add(generator, piece, make_body(generator, generator->context));
    return piece;
}

/* An index that is in range only under its guard, so no access that uses it may be moved out. */
Piece *make_guard(Generator *generator)
{
    static const char *const starts[] = {"$0 >> $1 % 32u", "($0 & 15u) - $1 % 5u",
                                         "$0 % 9u * ($1 % 3u * 99999u + 1u)"};
    Variable index = new_variable(generator, U32);
    const char *text = FORMAT("{\nuint %s = %s;\nif (%s < @Nu) {\n$2}\n}\n", index.glsl,
                              starts[below(generator, COUNT_OF(starts))], index.glsl);
    Piece *piece = statement(generator, scalar(U32), text, text);

    generator->wants_uniform = index.is_uniform = one_in(generator, 3);
    for (unsigned operand = 0; operand < 2; operand++)
        piece_add(generator, piece, make_expression(generator, scalar(U32), 0, below(generator, 2)));
    generator->wants_uniform = false;
    index.is_constant = true;
    piece->number = index.limit = 2U << below(generator, 3);
    VECTOR_PUSH(generator->arena, &generator->variables, index);
    piece_add(generator, piece, make_body(generator, generator->context));
    generator->variables.count--;
    return piece;
}

/* A variable that has no value on some paths, and is read only on the others. */
Piece *make_late_value(Generator *generator)
{
    static const char *const forms[] = {
        "{\n@T late;\nbool has = $0;\nif (has) late = $1;\n{\n$2}\nif (has) %s = late;\n}\n",
        "{\n@T late;\nbool has = false;\nfor (uint turn = 0u; turn < 3u; turn++) {\n"
        "if (has) %s = late;\nif ($0) { late = $1; has = true; }\n{\n$2}\n}\n}\n",
    };
    const Variable *found = find_variable(generator, KIND_COUNT, WRITING);
    Context context = generator->context;
    unsigned form = context.loop_depth < MOST_LOOP_DEPTH ? below(generator, COUNT_OF(forms)) : 0;

    if (!found || found->length)
        return NULL;

    Piece *piece = statement(generator, scalar(found->kind), FORMAT(forms[form], found->glsl),
                             FORMAT(forms[form], found->c));

    piece_add(generator, piece, make_condition(generator));
    generator->wants_uniform = one_in(generator, 2);
    piece_add(generator, piece, make_value(generator, piece->shape));
    generator->wants_uniform = false;
    return piece_add(generator, piece, make_body(generator, form ? inside_loop(context) : context));
}

Piece *make_loop(Generator *generator)
{
    /* # is the counter, which takes values below @N. */
    static const char *const forms[] = {
        "for (uint # = 0u; # < @Nu; #++) {\n$1}\n",
        "for (uint # = 0u; # < @Nu; #++) {\n$1}\n",
        "for (uint # = 1u; # <= @Nu - 1u; # += 2u) {\n$1}\n",
        "for (uint # = @Nu; #-- > 0u;) {\n$1}\n",
        "for (uint # = 0u; # < $0 % (@Nu + 1u); #++) {\n$1}\n",
        "for (int #s = @N - 1; #s >= 0; #s--) {\nuint # = #s & 255;\n$1}\n",
        "for (int #s = -3; #s != 2 * @N - 3; #s += 2) {\nuint # = (#s + 3) / 2;\n$1}\n",
        "for (uint # = @Nu - 1u; # > 0u; # >>= 1) {\n$1}\n",
        "for (uint # = $0 & 3u; # < @Nu; #++) {\n$1}\n",
        "for (uint # = 0u; # < @Nu && ($0 & 7u) != #; #++) {\n$1}\n",
        "{\nuint # = 0u;\ndo {\n$1} while (++# < $0 % (@Nu + 1u));\n}\n",
        "{\nuint # = ~0u;\nwhile (true) {\nif (++# >= $0 % (@Nu + 1u)) break;\n$1}\n}\n",
    };
    static const char *const hints[] = {"", "", "[[unroll]] ", "[[dont_unroll]] "};
    Context context = generator->context;
    Variable counter = new_variable(generator, U32);
    const char *form = forms[below(generator, COUNT_OF(forms))],
               *hint = hints[below(generator, COUNT_OF(hints))];
    Text text = {.arena = generator->arena};

    if (context.loop_depth == MOST_LOOP_DEPTH)
        return NULL;
    for (const char *at = form; *at; at++)
        text_append_bytes(&text, *at == '#' ? counter.glsl : at, *at == '#' ? strlen(counter.glsl) : 1);

    Piece *piece =
        statement(generator, scalar(U32), FORMAT("%s%s", form[0] == 'f' ? hint : "", text.bytes), text.bytes);

    generator->wants_uniform = counter.is_uniform = one_in(generator, 2);
    piece_add(generator, piece, make_expression(generator, scalar(U32), 0, below(generator, 2)));
    generator->wants_uniform = false;
    counter.is_constant = true;
    piece->number = counter.limit = 1 + below(generator, context.loop_depth || context.function ? 4 : 9);
    VECTOR_PUSH(generator->arena, &generator->variables, counter);
    piece_add(generator, piece, make_body(generator, inside_loop(context)));
    generator->variables.count--;
    return piece;
}

Piece *make_switch(Generator *generator)
{
    enum { CASES = 8 };
    Context context = generator->context;
    Piece *piece =
        statement(generator, scalar(U32), "switch ($0 & 7u) {\n$1}\n", "switch ($0 & 7u) {\n$1}\n");
    Piece *cases = piece_list(generator);
    unsigned arms = 1 + below(generator, 4), default_arm = below(generator, arms + 1),
             label = below(generator, CASES);

    generator->wants_uniform = one_in(generator, 3);
    with_children(generator, piece, make_expression(generator, scalar(U32), 0, 1), cases);
    generator->wants_uniform = false;
    context.can_break = true;
    context.break_label = 0;
    for (unsigned arm = 0; arm < arms; arm++, label += 6) { /* two labels an arm, in steps of 3 */
        const char *second = one_in(generator, 3) ? FORMAT("case %uu:\n", (label + 3) % CASES) : "";
        const char *text = FORMAT("%s%s {\n$0}\n%s", second,
                                  arm == default_arm ? "default:" : FORMAT("case %uu:", label % CASES),
                                  arm + 1 < arms && one_in(generator, 3) ? "" : "break;\n");

        piece_add(generator, cases,
                  piece_add(generator, statement(generator, scalar(U32), text, text),
                            make_body(generator, context)));
    }
    return piece;
}

/* In C, to leave a collective loop or main is to go to sleep. */
static const char *jump_in_c(Generator *generator, unsigned label, const char *ordinary)
{
    return label ? FORMAT("{ asleep[t] = %u; goto next%u; }", label, generator->context.statement_label)
                 : ordinary;
}

Piece *make_jump(Generator *generator)
{
    const Context *context = &generator->context;
    const Function *function = context->function;
    unsigned choice = below(generator, 5);
    const char *glsl, *c;

    if (choice < 2 && context->can_break) {
        glsl = "break;";
        c = jump_in_c(generator, context->break_label, glsl);
    } else if (choice < 4 && context->can_continue) {
        glsl = "continue;";
        c = jump_in_c(generator, context->continue_label, glsl);
    } else if (function) {
        glsl = c = "return $1;";
    } else if (generator->may_return && choice == 4) {
        glsl = "{ output_uint[RESULT] = hash; return; }";
        c = FORMAT("{ RESULT = hash[t]; asleep[t] = DONE; goto next%u; }", context->statement_label);
    } else {
        return NULL;
    }

    bool is_bare = context->depth > 1 && one_in(generator, 5);
    Piece *piece = statement(generator, scalar(U32), FORMAT(is_bare ? "%s\n" : "if ($0) %s\n", glsl),
                             FORMAT(is_bare ? "%s\n" : "if ($0) %s\n", c));

    piece_add(generator, piece, make_condition(generator));
    if (function && function->aggregate_result)
        return piece_add(generator, piece, make_aggregate(generator, function->aggregate_result, 1));
    return function ? piece_add(generator, piece, make_value(generator, function->result)) : piece;
}
