/* Each combine rule, where it fires and where it must not.
 *
 * A case is expressions with `;` between them, each of which is stored; `@` makes one the address of a load
 * instead. Equal parts are one node, so a part that is written twice has two users. The unknowns are x, y, z
 * and w of 32 bits, h and g of 16, and the truth values c and d. `.16` gives a type and `:8` an immediate. */
#include "tests/unit/dag/fixture.h"

#include "combine/passes.h"

#include <stdlib.h>

static const char unknowns[] = "xyzwhgcd";

typedef struct Case {
    const char *before;
    const char *after; /* NULL: unchanged */
} Case;

typedef struct Reader {
    Dag *dag;
    const char *cursor;
    Ref unknowns[sizeof unknowns];
} Reader;

static bool skip(Reader *reader, const char *text)
{
    bool found = strncmp(reader->cursor, text, strlen(text)) == 0;

    reader->cursor += found ? strlen(text) : 0;
    return found;
}

static long long read_number(Reader *reader)
{
    return strtoll(reader->cursor, (char **)&reader->cursor, 0);
}

static Ref read_expression(Reader *reader)
{
    const char *unknown = strchr(unknowns, *reader->cursor);
    size_t length = strcspn(reader->cursor, "(:.!,);");
    Node node = {.type = VALUE_B32};
    bool truth = skip(reader, "true");

    if (truth || skip(reader, "false"))
        return dag_truth(reader->dag, truth);
    if (unknown) {
        reader->cursor++;
        return reader->unknowns[unknown - unknowns];
    }
    if (*reader->cursor < 'A' && reader->cursor[length] == '.')
        return dag_float(reader->dag, VALUE_B32, strtod(reader->cursor, (char **)&reader->cursor));
    if (*reader->cursor < 'A')
        return dag_word(reader->dag, (uint32_t)read_number(reader));
    while (!string_is((String){reader->cursor, length}, op_table[node.op].name))
        cr_assert(++node.op < OP_COUNT, "no such operation: %s", reader->cursor);
    reader->cursor += length;
    if (skip(reader, "."))
        node.type = value_type_of_bits((unsigned)read_number(reader));
    if (skip(reader, ":"))
        node.immediate = (uint32_t)read_number(reader);
    node.flags = skip(reader, "!") ? FLOAT_PRECISE : 0;
    for (unsigned index = 0; (skip(reader, "(") || skip(reader, ", ")) && index < op_table[node.op].operands;
         index++)
        node.arg[index] = read_expression(reader);
    cr_assert(skip(reader, ")"), "expected ) at %s", reader->cursor);
    return dag_emit(reader->dag, node);
}

static Dag *read_case(Fixture *fixture, const char *text)
{
    Reader reader = {.dag = fixture_new_dag(fixture), .cursor = text};
    Dag *dag = reader.dag;

    for (uint32_t index = 0; unknowns[index]; index++) {
        Ref word = dag_emit(dag, (Node){.op = OP_DS_LOAD,
                                        .type = VALUE_B32,
                                        .flags = ACCESS_VOLATILE,
                                        .arg = {dag_word(dag, 0)},
                                        .immediate = 4 * index});

        reader.unknowns[index] = index < 4   ? word
                                 : index < 6 ? dag_extract(dag, VALUE_B16, word, 0)
                                             : dag_unary(dag, OP_INVERSE_BALLOT, word);
    }
    do {
        bool is_address = skip(&reader, "@");
        Ref value = read_expression(&reader);

        if (is_address)
            dag_emit(dag, (Node){.op = OP_DS_ATOMIC, .type = VALUE_B32, .arg = {value, dag_word(dag, 0)}});
        else
            dag_emit(dag, (Node){.op = OP_DS_STORE, .arg = {dag_word(dag, 0), value}});
    } while (skip(&reader, "; "));
    dag_finish(dag);
    return dag;
}

/* The operands of a commutative operation are sorted, since their order depends on how the DAG was built. */
static const char *spell(Arena *arena, const Dag *dag, Ref ref)
{
    const Node *node = dag_node(dag, ref);
    const char *operands[3] = {"", "", ""};

    if (node->op == OP_CONSTANT)
        return string_format(arena, "%#llx", (unsigned long long)node_constant(node));
    if (node->op == OP_DS_LOAD)
        return string_format(arena, "%c", unknowns[node->immediate / 4]);
    for (unsigned index = 0; index < op_table[node->op].operands && index < COUNT_OF(operands); index++)
        operands[index] = spell(arena, dag, node->arg[index]);

    bool swaps = op_is(node->op, IS_COMMUTATIVE) && strcmp(operands[0], operands[1]) < 0;

    return string_format(arena, "%s.%u:%u%s(%s %s %s)", op_table[node->op].name, value_bits(node->type),
                         node->immediate, node->flags ? "!" : "", operands[swaps], operands[!swaps],
                         operands[2]);
}

static const char *spell_effects(Arena *arena, const Dag *dag)
{
    Text text = {.arena = arena};

    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++)
        if (op_is(dag_op(dag, ref), IS_EFFECT))
            text_format(&text, "%s\n", spell(arena, dag, ref));
    return text_terminated(&text);
}

static void check(const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        Fixture fixture;

        fixture_begin(&fixture);
        fixture.shader.lowered = !strstr(test->before, "DIV") && !strstr(test->before, "MOD");

        Dag *out = fixture_new_dag(&fixture);

        combine_dag(out, read_case(&fixture, test->before), &fixture.arena);

        const char *found = spell_effects(&fixture.arena, out);
        const char *expected =
            spell_effects(&fixture.arena, read_case(&fixture, test->after ? test->after : test->before));

        if (strcmp(found, expected) != 0)
            cr_expect_fail("%s became\n%sand not\n%s", test->before, found, expected);
        fixture_end(&fixture);
    }
}

Test(rules, arithmetic)
{
    static const Case cases[] = {
        {"ISUB(x, 3)", "IADD(x, -3)"},
        {"ISUB(3, x)", NULL},
        {"IADD(IADD(x, 3), 4)", "IADD(x, 7)"},
        {"IADD(ISUB(3, x), 4)", "ISUB(7, x)"},
        {"IADD(IADD(x, 3), y)", "IADD(IADD(x, y), 3)"},
        {"ISUB(y, IADD(x, 3))", "IADD(ISUB(y, x), -3)"},
        {"IADD(IADD(x, 3), y); IADD(x, 3)", NULL},
        {"@IADD(IADD(x, 3), y); IADD(x, 3)", "@IADD(IADD(x, y), 3); IADD(x, 3)"},
        {"IADD(ISUB(x, y), y)", "x"},
        {"IADD(ISUB(x, y), x)", NULL},
        {"IADD(x, ISUB(0, y))", "ISUB(x, y)"},
        {"ISUB(IADD(x, y), y)", "x"},
        {"ISUB(x, ISUB(x, y))", "y"},
        {"ISUB(x, ISUB(y, x))", NULL},
        {"ISUB(x, AND(x, 7))", "AND(x, -8)"},
        {"ISUB(y, AND(x, 7))", NULL},
        {"IADD(IMUL(x, 12), IMUL(y, 12))", "IMUL(IADD(x, y), 12)"},
        {"IADD(IMUL(x, 12), IMUL(y, 12)); IMUL(x, 12)", NULL},
        {"IADD(DOT4(x, y, 0), z)", "DOT4(x, y, z)"},
        {"IADD(DOT4:4(x, y, 0), z)", NULL},
        {"IMUL(IADD(x, 3), 12)", "IADD(IMUL(x, 12), 36)"},
        {"IMUL(IADD(x, 3), y)", NULL},
        {"@SHL(ISUB(3, x), 2)", "@ISUB(12, SHL(x, 2))"},
        {"SHL(ISUB(3, x), 2)", NULL},
        {"SHL(IMUL(x, 3), 2)", "IMUL(x, 12)"},
        {"SHL(IMUL(x, 3), 2); IMUL(x, 3)", NULL},
        {"SHL(SHL(x, 20), 20)", "0"},
        {"IMUL(x, 8)", "SHL(x, 3)"},
        {"IMUL(x, -1)", "ISUB(0, x)"},
        {"IMUL(x, 9)", NULL},
        {"SHL(SRL(x, 4), 4)", "AND(x, -16)"},
        {"SHL(AND(x, 255), 24)", "SHL(x, 24)"},
        {"SHL(AND(x, 255), 23)", NULL},
        {"SHL(x, AND(y, 31))", "SHL(x, y)"},
        {"SHL(x, AND(y, 15))", NULL},
        {"UDIV(x, 8); UMOD(x, 8); SMOD(y, 8)", "SRL(x, 3); AND(x, 7); AND(y, 7)"},
        {"SDIV(SRL(x, 1), 8)", "SRL(x, 4)"},
        {"SDIV(x, 8)", NULL},
        {"ISUB(x, IMUL(UDIV(x, y), y))", "UMOD(x, y)"},
        {"ISUB(x, IMUL(UDIV(x, y), z))", NULL},
        {"IMUL(IMUL(LANE_ID(), GROUP_ID()), GROUP_ID:1())",
         "IMUL(LANE_ID(), IMUL(GROUP_ID(), GROUP_ID:1()))"},
        {"IADD(IADD(LANE_ID(), GROUP_ID()), GROUP_ID:1())", NULL},
        {"IADD(SHL(GROUP_ID(), 9), SHL(GROUP_ID:1(), 4))", "SHL(IADD(GROUP_ID:1(), SHL(GROUP_ID(), 5)), 4)"},
        {"IADD(IADD(SHL(GROUP_ID(), 9), LANE_ID()), SHL(GROUP_ID:1(), 9))",
         "IADD(LANE_ID(), SHL(IADD(GROUP_ID(), GROUP_ID:1()), 9))"},
        {"IADD(SHL(GROUP_ID(), 9), SHL(LANE_ID(), 4))", NULL},
        {"IADD(SHL(GROUP_ID(), 9), SHL(GROUP_ID:1(), 4)); SHL(GROUP_ID(), 9)", NULL},
        {"IMUL(LANE_ID(), GROUP_ID()); IADD(IMUL(IADD(LANE_ID(), 3), GROUP_ID()), x)",
         "IMUL(LANE_ID(), GROUP_ID()); IADD(IADD(IMUL(LANE_ID(), GROUP_ID()), x), IMUL(GROUP_ID(), 3))"},
        {"IADD(IMUL(IADD(LANE_ID(), 3), GROUP_ID()), x)", NULL},
        {"GROUP_ID(); IMUL(IADD(GROUP_ID(), 3), LANE_ID())", NULL},
        {"UMIN(AND(x, 7), 9); SMAX(AND(x, 7), 0); IABS(AND(x, 7))", "AND(x, 7); AND(x, 7); AND(x, 7)"},
        {"UMIN(AND(x, 7), 6); SMAX(x, 0)", NULL},
        {"IADD(SELECT(c, 1, 2), 10)", "SELECT(c, 11, 12)"},
        {"IADD(SELECT(c, 1, x), 10)", NULL},
    };

    check(cases, COUNT_OF(cases));
}

Test(rules, bits)
{
    static const Case cases[] = {
        {"AND(AND(x, 0xf0f), 0xff0); OR(OR(x, 1), 4); XOR(x, -1)", "AND(x, 0xf00); OR(x, 5); NOT(x)"},
        {"AND(OR(x, 3), 6)", NULL},
        {"AND(SRL(x, 8), 15)", "UBFE(x, 8, 4)"},
        {"AND(SRL(x, 8), 14)", NULL},
        {"AND(SRL(x, 24), 255)", "SRL(x, 24)"},
        {"SRL(AND(x, 0xf00), 8)", "UBFE(x, 8, 4)"},
        {"SRL(UBFE(x, 8, 8), 4)", "UBFE(x, 12, 4)"},
        {"SRA(SHL(x, 24), 24); SBFE(y, 0, 16)", "SIGN_EXTEND_INREG:8(x); SIGN_EXTEND_INREG:16(y)"},
        {"SRA(SHL(x, 20), 24)", "SBFE(x, 4, 8)"},
        {"SRA(SHL(x, 24), 20)", NULL},
        {"SIGN_EXTEND_INREG:16(SIGN_EXTEND_INREG:8(x))", "SIGN_EXTEND_INREG:8(x)"},
        {"SIGN_EXTEND_INREG:8(AND(x, 127))", "AND(x, 127)"},
        {"AND(SIGN_EXTEND_INREG:8(x), 255)", "AND(x, 255)"},
        {"AND(SIGN_EXTEND_INREG:8(x), 511)", NULL},
        {"SRL(SHL(AND(x, 255), 8), 2)", "SHL(AND(x, 255), 6)"},
        {"SRL(SHL(x, 8), 2)", NULL},
        {"AND(OR(x, SHL(y, 8)), 255)", "AND(x, 255)"},
        {"AND(IADD(x, 64), 31)", "AND(x, 31)"},
        {"SRL(IADD(SHL(x, 2), 3), 5)", "UBFE(x, 3, 27)"},
        {"SRL(IADD(AND(x, 255), 64), 5)", "IADD(UBFE(x, 5, 3), 2)"},
        {"SRL(IADD(x, 64), 5)", NULL},
        {"@SHL(SRL(IADD(x, 8), 2), 4)", "@IADD(SHL(SRL(x, 2), 4), 32)"},
        {"@SHL(SRL(IADD(x, 8), 2), 1); @SHL(SRL(IADD(y, 9), 2), 4)", NULL},
        {"SRL(IADD(AND(x, 255), 3), 5)", NULL},
        {"SRL(x, AND(y, 31))", "SRL(x, y)"},
        {"SRL(x, IADD(AND(y, 15), 16))", "SRL(SRL(x, AND(y, 15)), 16)"},
        {"SRL(x, IADD(AND(y, 15), 17))", NULL},
        {"AND(SHL(SRL(x, 1), 4), 16); AND(SHL(SRL(y, 30), 4), 0xf0)",
         "AND(SHL(x, 3), 16); AND(SRL(y, 26), 0x30)"},
        {"AND(SHL(SRL(x, 1), 4), 0x118); SHL(SRL(x, 1), 4)", NULL},
        {"@SHL(AND(SHL(x, 1), 15), 1)", "@SHL(AND(x, 7), 2)"},
        {"AND(SHL(x, 1), 15)", NULL},
        {"AND(AND(x, 0x0f0f0f0f), 255); SRL(AND(y, 0x0f0f0f0f), 24)", "AND(x, 15); UBFE(y, 24, 4)"},
        {"AND(AND(x, 0x0f0f0f0f), 255); SRL(AND(x, 0x0f0f0f0f), 24)", NULL},
        {"@OR(SHL(x, 4), 3)", "@IADD(SHL(x, 4), 3)"},
        {"@OR(SHL(x, 1), 3)", NULL},
        {"EXTRACT.16(SRL(x, 16)); EXTRACT.16(AND(y, 0xffff))", "EXTRACT.16:16(x); EXTRACT.16(y)"},
        {"EXTRACT.16(SRL(x, 8))", NULL},
        {"ANY_EXTEND(EXTRACT.16:16(x))", "SRL(x, 16)"},
    };

    check(cases, COUNT_OF(cases));
}

Test(rules, conditions)
{
    static const Case cases[] = {
        {"NOT(ULT(x, y)); NOT(FEQ(z, w))", "ULE(y, x); FNE(z, w)"},
        {"NOT(FLT(x, y))", NULL},
        {"AND(NOT(c), NOT(d)); OR(c, NOT(c)); XOR(c, true)", "NOT(OR(c, d)); true; NOT(c)"},
        {"AND(NOT(c), d)", NULL},
        {"OR(FLT(x, -2.0), FLT(2.0, x)); AND(FLE(-2.0, y), FLE(y, 2.0))",
         "FLT(2.0, FABS(x)); FLE(FABS(y), 2.0)"},
        {"OR(SELECT(c, 1, 0), SELECT(d, 1, 0))", "SELECT(OR(c, d), 1, 0)"},
        {"OR(SELECT(c, 1, 0), SELECT(d, 2, 0)); XOR(SELECT(c, 1, 0), SELECT(d, 1, 0))", NULL},
        {"OR(FLT(x, -2.0), FLT(3.0, x))", NULL},
        {"ULT(AND(x, 7), 8); IEQ(SHL(x, 1), 3); SLE(8, AND(x, 7))", "true; false; false"},
        {"ULT(AND(x, 7), 7); SLT(x, 0)", NULL},
        {"INE(SELECT(c, 1, 0), 0); SELECT(c, 1, 0)", "c; SELECT(c, 1, 0)"},
        {"INE(SELECT(c, x, 0), 0)", NULL},
        {"IEQ(IADD(x, 3), 5); INE(ISUB(y, z), 0)", "IEQ(x, 2); INE(y, z)"},
        {"IEQ(ISUB(y, z), 1)", NULL},
        {"ULT(IADD(AND(x, 63), 8), 40)", "ULT(AND(x, 63), 32)"},
        {"ULT(IADD(x, 8), 40)", NULL},
        {"SELECT(NOT(c), x, y)", "SELECT(c, y, x)"},
        {"SELECT(c, SELECT(c, x, y), z)", "SELECT(c, x, z)"},
        {"SELECT(c, SELECT(d, x, y), z)", NULL},
        {"SELECT(c, SELECT(d, x, y), y)", "SELECT(AND(c, d), x, y)"},
        {"SELECT(c, d, false); SELECT(c, true, d); SELECT(c, d, true)", "AND(c, d); OR(c, d); OR(NOT(c), d)"},
        {"SELECT(SLT(x, y), x, y); SELECT(ULE(x, y), y, x)", "SMIN(x, y); UMAX(x, y)"},
        {"SELECT(FLT(x, y), x, y); SELECT(SLT(x, y), x, z)", NULL},
        {"SELECT(c, ISUB(x, y), ISUB(z, y))", "ISUB(SELECT(c, x, z), y)"},
        {"SELECT(c, FADD(x, y), FADD(x, FNEG(y)))", "FADD(x, SELECT(c, y, FNEG(y)))"},
        {"SELECT(c, ISUB(x, y), ISUB(y, z)); SELECT(c, FADD(x, y), FADD(x, z))", NULL},
        {"SELECT(c, XOR(x, 5), XOR(x, 9)); SELECT(c, FMUL!(x, y), FMUL(x, z))", NULL},
    };

    check(cases, COUNT_OF(cases));
}

Test(rules, floats)
{
    static const Case cases[] = {
        {"FMUL(x, 1.0); FMUL(x, -1.0); FMUL(FNEG(y), FNEG(z))", "x; FNEG(x); FMUL(y, z)"},
        {"FMUL(x, 0.0); FMA(x, 0.0, y)", "0.0; y"},
        {"FMUL!(x, 0.0)", NULL},
        {"FADD(x, 0.0); FMA(y, z, 0.0)", "x; FMUL(y, z)"},
        {"FADD!(x, 0.0)", NULL},
        {"FMUL(FMUL(x, 2.0), 3.0)", "FMUL(x, 6.0)"},
        {"FMUL(FMUL!(x, 2.0), 3.0); FMUL(FMUL(y, 1.0e30), 1.0e30)", NULL},
        {"FADD(FMUL(x, y), z); FADD(w, FNEG(FMUL(x, y)))", "FMA(x, y, z); FMA(FNEG(x), y, w)"},
        {"FADD!(FMUL(x, y), z); FADD(FMUL!(x, z), w)", NULL},
        {"FADD(FMUL(x, y), z); FMUL(x, y)", NULL},
        {"FADD(FMA(x, y, FMUL(y, z)), w)", "FMA(x, y, FMA(y, z, w))"},
        {"FADD(FMA!(x, y, FMUL(y, z)), w)", NULL},
        {"FMIN(FMAX(x, 0.0), 1.0)", "SATURATE(x)"},
        {"FMIN(FMAX(x, 0.0), 2.0)", NULL},
        {"FABS(FNEG(x))", "FABS(x)"},
        {"FNEG(FABS(x))", NULL},
        {"RCP(SQRT(x))", "RSQ(x)"},
        {"RCP!(SQRT(x))", NULL},
        {"RCP(EXP2(x)); LOG2(RCP(y))", "EXP2(FNEG(x)); FNEG(LOG2(y))"},
        {"RCP!(EXP2(x)); LOG2(RCP(y)); RCP(y)", NULL},
        {"FMUL(FMUL(LANE_ID(), GROUP_ID()), GROUP_ID:1())", NULL},
        {"FLOOR(CEIL(x)); TRUNC(SIGNED_TO_FLOAT(y))", "CEIL(x); SIGNED_TO_FLOAT(y)"},
        {"FLOOR(FRACT(x))", NULL},
        {"FLOAT_TO_FLOAT.16(SELECT(c, FNEG(FLOAT_TO_FLOAT(h)), FLOAT_TO_FLOAT(g)))", "SELECT(c, FNEG(h), g)"},
        {"FLOAT_TO_FLOAT.16(FMUL(FLOAT_TO_FLOAT(h), 0.1))", NULL},
        {"FLOAT_TO_FLOAT.16(FLOAT_TO_FLOAT(h))", "h"},
        {"FLOAT_TO_FLOAT(FLOAT_TO_FLOAT.16(x))", NULL},
        {"FLOAT_TO_FLOAT.16(FMUL(FLOAT_TO_FLOAT(h), FLOAT_TO_FLOAT(g)))", "FMUL(h, g)"},
        {"FLOAT_TO_FLOAT.16(FMUL(FLOAT_TO_FLOAT(h), x))", NULL},
        {"SIGNED_TO_FLOAT(AND(x, 255))", "UNSIGNED_TO_FLOAT(AND(x, 255))"},
        {"SIGNED_TO_FLOAT(x)", NULL},
        {"FLOAT_TO_SIGNED(TRUNC(x))", "FLOAT_TO_SIGNED(x)"},
        {"FLOAT_TO_SIGNED(FLOOR(x))", NULL},
        {"FMUL(x, SELECT(c, -1.0, 1.0))", "SELECT(c, FNEG(x), x)"},
        {"FMUL(x, SELECT(c, -2.0, 2.0))", NULL},
    };

    check(cases, COUNT_OF(cases));
}
