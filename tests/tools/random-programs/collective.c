/* Random statements in which invocations communicate: subgroup operations, barriers, and the control flow
 * around them. In C all invocations take each step together, as the prelude in write.c describes. */
#include "tests/tools/random-programs/generator.h"

enum { MOST_DEPTH = 3 };

static unsigned new_label(Generator *generator)
{
    return ++generator->names;
}

/* A statement that each invocation runs by itself. What it declares ends with it. */
static Piece *individually(Generator *generator)
{
    Context outer = generator->context;
    uint32_t variable_count = generator->variables.count;
    Piece *piece = piece_new(generator, ROLE_STATEMENT, scalar(U32), "$0", "EACH {\n$0next@N:;\n}\n");

    generator->context.is_collective = false;
    piece->number = generator->context.statement_label = new_label(generator);
    piece_add(generator, piece, make_statement(generator));
    generator->variables.count = variable_count;
    generator->context = outer;
    return piece;
}

/* Subgroup operations */

/* In C, `given` holds each invocation's operand and `own` its result. */
typedef struct Exchange {
    const char *glsl, *c;
    bool takes_floats, takes_integers, takes_truths;
} Exchange;

#define FOLD(cluster, lanes, step) \
    "int first = 1; PEERS(" cluster ") if (" lanes ") { own = first ? given[u] : " step "; first = 0; }"
#define SUM "(@T)((u64)own + given[u])"

static const Exchange exchanges[] = {
    {"subgroupAdd($0)", FOLD("wave", "1", SUM), false, true, false},
    {"subgroupMul($0)", FOLD("wave", "1", "(@T)((u64)own * given[u])"), false, true, false},
    {"subgroupMin($0)", FOLD("wave", "1", "@Kmin(own, given[u])"), true, true, false},
    {"subgroupMax($0)", FOLD("wave", "1", "@Kmax(own, given[u])"), true, true, false},
    {"subgroupAnd($0)", FOLD("wave", "1", "own & given[u]"), false, true, true},
    {"subgroupXor($0)", FOLD("wave", "1", "own ^ given[u]"), false, true, true},
    {"subgroupInclusiveAdd($0)", FOLD("wave", "u <= t", SUM), false, true, false},
    {"subgroupExclusiveAdd($0)", FOLD("wave", "u < t", SUM), false, true, false},
    {"subgroupInclusiveMax($0)", FOLD("wave", "u <= t", "@Kmax(own, given[u])"), true, true, false},
    {"subgroupExclusiveOr($0)", FOLD("wave", "u < t", "own | given[u]"), false, true, true},
    {"subgroupClusteredAdd($0, 1u << @N % 6)", FOLD("1u << @N % 6", "1", SUM), false, true, false},
    {"subgroupClusteredMin($0, 1u << @N % 6)", FOLD("1u << @N % 6", "1", "@Kmin(own, given[u])"), true, true,
     false},
    {"floor(subgroupAdd($0) * @T(1.0 / 64))", "PEERS(wave) own += given[u]; own = floor(own / 64);", true,
     false, false},
    {"floor(subgroupExclusiveAdd($0) * @T(1.0 / 64))",
     "PEERS(wave) own += u < t ? given[u] : 0; own = floor(own / 64);", true, false, false},
    {"subgroupBroadcastFirst($0)", FOLD("wave", "1", "own"), true, true, true},
    {"subgroupAny($0)", FOLD("wave", "1", "own || given[u]"), false, false, true},
    {"subgroupAll($0)", FOLD("wave", "1", "own && given[u]"), false, false, true},
    {"subgroupElect()", "own = 1; PEERS(wave) own &= u >= t;", false, false, true},
    {"@T(subgroupAllEqual($0))", "own = 1; PEERS(wave) own = own && given[u] == given[t];", true, true, true},
    {"@T(subgroupBallot(bool($0 & @T(1))).x)",
     "u32 mask = 0; PEERS(wave) if (u % wave < 32) mask |= (u32)(given[u] & 1) << u % wave; own = (@T)mask;",
     false, true, false},
    {"@T(subgroupBallotBitCount(subgroupBallot($0 > @T(9))))", "PEERS(wave) own += given[u] > 9;", false,
     true, false},
    {"@T(subgroupBallotExclusiveBitCount(subgroupBallot($0 > @T(9))))",
     "PEERS(wave) own += u < t && given[u] > 9;", false, true, false},
};

static Piece *with_operand(Generator *generator, Piece *piece)
{
    generator->wants_uniform = one_in(generator, 6);
    piece_add(generator, piece, make_value(generator, piece->shape));
    generator->wants_uniform = false;
    return piece;
}

static Piece *combine(Generator *generator)
{
    const Variable *result = find_variable(generator, KIND_COUNT, WRITING);
    const Exchange *exchange = &exchanges[below(generator, COUNT_OF(exchanges))];

    if (!result || result->length ||
        !(result->kind == BOOL          ? exchange->takes_truths
          : kind_is_float(result->kind) ? exchange->takes_floats
                                        : exchange->takes_integers))
        return NULL;

    Piece *piece = piece_new(
        generator, ROLE_STATEMENT, scalar(result->kind), FORMAT("%s = %s;\n", result->glsl, exchange->glsl),
        FORMAT("{ @T given[MOST]; EACH given[t] = $0; EACH { @T own = 0; %s %s = own; } }\n", exchange->c,
               result->c));

    piece->number = below(generator, 32);
    return with_operand(generator, piece);
}

/* An inactive lane gives garbage, so the value is used only if the source is active. */
static Piece *shuffle(Generator *generator)
{
    static const char *const forms[][3] = {
        {"subgroupShuffle($0, from)", "$1 % gl_SubgroupSize", "$1 % wave"},
        {"subgroupShuffleXor($0, @Nu)", "gl_SubgroupInvocationID ^ @Nu", "t % wave ^ @N"},
        {"subgroupBroadcast($0, @Nu)", "@Nu", "@N"},
    };
    const Variable *result = find_variable(generator, KIND_COUNT, WRITING);
    const char *const *form = forms[below(generator, COUNT_OF(forms))];

    if (!result || result->length)
        return NULL;

    const char *glsl = FORMAT("{\nuint from = %s;\n@T got = %s;\nif "
                              "(subgroupBallotBitExtract(subgroupBallot(true), from)) %s = got;\n}\n",
                              form[1], form[0], result->glsl);
    const char *c =
        FORMAT("{ @T given[MOST]; u32 from[MOST]; EACH { given[t] = $0; from[t] = t - t %% wave + (%s); }"
               " EACH if (from[t] < size && !asleep[from[t]]) %s = given[from[t]]; }\n",
               form[2], result->c);
    Piece *piece =
        with_operand(generator, piece_new(generator, ROLE_STATEMENT, scalar(result->kind), glsl, c));

    piece->number = below(generator, 32);
    return piece_add(generator, piece, make_value(generator, scalar(U32)));
}

/* Where every lane is active, a shuffle can feed arithmetic directly, as in a hand-written reduction. */
static Piece *butterfly(Generator *generator)
{
    static const char *const steps[][2] = {{"max(own, other)", "@Kmax(own, other)"},
                                           {"min(other, own)", "@Kmin(own, other)"},
                                           {"other - own", "(u64)other - own"},
                                           {"own + other", "(u64)own + other"}};
    enum { STEPS_FOR_FLOATS = 2, LEAST_WAVE_SIZE = 32 };
    const Variable *result = find_variable(generator, random_kind(generator), WRITING);

    if (!result || result->length || !generator->context.is_converged || generator->may_return ||
        group_size(generator) % LEAST_WAVE_SIZE)
        return NULL;

    const char *const *step =
        steps[below(generator, kind_is_float(result->kind) ? STEPS_FOR_FLOATS : COUNT_OF(steps))];
    Piece *piece = statement(
        generator, scalar(result->kind),
        FORMAT("{ @T own = $0, other = subgroupShuffleXor(own, @Nu); %s = %s; }\n", result->glsl, step[0]),
        FORMAT("{ @T given[MOST]; EACH given[t] = $0; EACH { @T own = given[t], other = given[t ^ @N]; %s = "
               "%s; } }\n",
               result->c, step[1]));

    piece->number = one_in(generator, 2) ? 1U << below(generator, 5) : below(generator, LEAST_WAVE_SIZE);
    return with_operand(generator, piece);
}

/* Control flow */

static Piece *branch(Generator *generator)
{
    Context context = generator->context;
    unsigned otherwise = new_label(generator), end = new_label(generator);
    Piece *piece =
        piece_new(generator, ROLE_WRAPPER, scalar(U32), "if ($0) {\n$1} else {\n$2}\n",
                  FORMAT("EACH if (!$0) asleep[t] = %u;\n$1EACH asleep[t] = %u;\nwake(%u);\n$2wake(%u);\n",
                         otherwise, end, otherwise, end));

    context.is_converged = false;
    piece_add(generator, piece, make_condition(generator));
    piece_add(generator, piece, make_body(generator, context));
    return piece_add(generator, piece,
                     one_in(generator, 2) ? make_body(generator, context) : piece_list(generator));
}

/* A loop that every invocation takes equally often may hold barriers, and then no jump. */
static Piece *loop(Generator *generator)
{
    Context context = generator->context;
    Variable counter = new_variable(generator, U32);
    Piece *bound;

    context.is_converged = context.is_converged && one_in(generator, 2);
    context.can_break = context.can_continue = !context.is_converged;
    context.break_label = new_label(generator);
    context.continue_label = new_label(generator);
    context.loop_depth++;
    counter.is_constant = true;
    counter.is_uniform = context.is_converged;
    counter.limit = 4;
    if (one_in(generator, 3))
        bound = piece_fixed(generator, "3u", "3u");
    else if (context.is_converged)
        bound = piece_fixed(generator, "(push.word[3] + gl_WorkGroupID.x)",
                            FORMAT("(((u32 *)memory[%d])[3] + group)", PUSH));
    else
        bound = make_expression(generator, scalar(U32), 0, 1);

    const char *name = counter.glsl;
    const char *c =
        FORMAT("{ u32 %s[MOST] = {0};\nfor (;;) {\nEACH if (%s[t] > ($0 & 3u)) asleep[t] = %u;\nif "
               "(!wake(0)) break;\n"
               "$1wake(%u);\nEACH %s[t]++;\n}\nwake(%u); }\n",
               name, name, context.break_label, context.continue_label, name, context.break_label);
    Piece *piece =
        piece_new(generator, ROLE_STATEMENT, scalar(U32),
                  FORMAT("for (uint %s = 0u; %s <= ($0 & 3u); %s++) {\n$1}\n", name, name, name), c);

    piece_add(generator, piece, bound);
    VECTOR_PUSH(generator->arena, &generator->variables, counter);
    piece_add(generator, piece, make_body(generator, context));
    generator->variables.count--;
    return piece;
}

/* Outside these, an invocation keeps to its own slice of shared memory. */
static Piece *between_barriers(Generator *generator)
{
    Context context = generator->context;

    if (!generator->has_shared || !context.is_converged || context.is_exchanging || generator->may_return)
        return NULL;
    context.is_exchanging = true;

    Piece *piece =
        piece_new(generator, ROLE_STATEMENT, scalar(U32), "barrier();\n{\n$0}\nbarrier();\n", "$0");

    return piece_add(generator, piece, make_body(generator, context));
}

Piece *make_collective_statement(Generator *generator)
{
    bool uses_subgroups = generator->habits & HABIT_SUBGROUPS;
    bool may_nest = generator->statements_left && generator->context.depth < MOST_DEPTH;
    unsigned choice = below(generator, 20);
    Piece *piece = NULL;

    if (choice < 3)
        piece = make_declaration(generator);
    else if (choice < 6 && may_nest)
        piece = between_barriers(generator);
    else if (choice < 11 && uses_subgroups)
        piece = choice == 10 ? shuffle(generator) : choice == 9 ? butterfly(generator) : combine(generator);
    else if (choice == 11 && may_nest && (uses_subgroups || generator->has_shared))
        piece = loop(generator);
    else if (choice < 14 && may_nest && uses_subgroups)
        piece = branch(generator);
    if (!piece)
        return individually(generator);
    generator->statements_left -= generator->statements_left > 0;
    return piece;
}
