/* The verifier against broken DAGs, the printer against the parser, and what divergence finds. */
#include "tests/unit/dag/fixture.h"

#include "dag/analysis/divergence.h"
#include "dag/analysis/verifier.h"

/* t3 is uniform in the loop, and divergent as t7 after it. */
static const char loop_text[] = "workgroup 64 1 1\n"
                                "t1 = LOCAL_ID\n"
                                "r1 = LOOP 0\n"
                                "  t3 = PARAMETER.i32\n"
                                "  t4 = IADD t3, 1\n"
                                "  t5 = ULT t1, t4\n"
                                "  r2 = IF t5\n"
                                "    EXIT r1, t3\n"
                                "  ELSE\n"
                                "    EXIT r2\n"
                                "  END\n"
                                "  CONTINUE t4\n"
                                "END\n"
                                "t7 = RESULT.i32\n"
                                "t8 = BUFFER.ptr128 0\n"
                                "t9 = FMUL t7, 1.5 rtz\n"
                                "STORE t8, t7, t9 offset:16 volatile\n";

static Node *find(const Dag *dag, Op op)
{
    Ref ref = FIRST_REF;

    while (dag_op(dag, ref) != op)
        ref++;
    return &dag->nodes.items[ref];
}

static Ref ref_of(const Dag *dag, Op op)
{
    return (Ref)(find(dag, op) - dag->nodes.items);
}

static void expect_fault(Fixture *fixture, const Dag *dag, const char *words)
{
    const char *fault = dag_verify(dag, &fixture->arena);

    cr_expect(fault && strstr(fault, words), "expected '%s', got '%s'", words, fault ? fault : "nothing");
}

Test(structure, verifier_catches_faults)
{
    Fixture fixture;

    fixture_begin(&fixture);

    Dag *dag = fixture_parse(&fixture, loop_text);

    cr_assert_null(dag_verify(dag, &fixture.arena));
    find(dag, OP_STORE)->arg[1] = ref_of(dag, OP_IADD);
    expect_fault(&fixture, dag, "not in scope");

    dag = fixture_parse(&fixture, loop_text);
    find(dag, OP_IF)->arg[0] = ref_of(dag, OP_IADD);
    expect_fault(&fixture, dag, "needs a BOOL");

    dag = fixture_parse(&fixture, loop_text);
    find(dag, OP_EXIT)->arg[1] = 0;
    expect_fault(&fixture, dag, "wrong number of values");

    dag = fixture_parse(&fixture, loop_text);
    find(dag, OP_PARAMETER)->type = VALUE_B64;
    expect_fault(&fixture, dag, "value of the wrong type");

    dag = fixture_parse(&fixture, loop_text);
    *find(dag, OP_CONTINUE) = (Node){.op = OP_NOTHING};
    expect_fault(&fixture, dag, "has no end");
    fixture_end(&fixture);
}

Test(structure, printed_text_parses_to_the_same)
{
    Fixture first, second;

    fixture_begin(&first);
    fixture_begin(&second);
    second.shader.interface.resources.count = 0;
    first.shader.interface.resources.items[0].name = "resource";

    const char *printed = fixture_print(&first, fixture_parse(&first, loop_text));

    cr_assert(strstr(printed, " offset:16 volatile\n") && strstr(printed, " rtz\n"));
    cr_assert_str_eq(fixture_print(&second, fixture_parse(&second, printed)), printed);
    fixture_end(&first);
    fixture_end(&second);
}

Test(structure, a_value_leaves_a_divergent_loop_divergent)
{
    Fixture fixture;

    fixture_begin(&fixture);

    const Dag *dag = fixture_parse(&fixture, loop_text);
    Divergence divergence = dag_divergence(dag);

    cr_expect_not(is_divergent(&divergence, ref_of(dag, OP_PARAMETER)));
    cr_expect(is_divergent(&divergence, ref_of(dag, OP_RESULT)));

    find(dag, OP_LOCAL_ID)->op = OP_GROUP_ID;
    *dag->kept = (KeptAnalyses){0};
    divergence = dag_divergence(dag);
    cr_expect_not(is_divergent(&divergence, ref_of(dag, OP_RESULT)));
    fixture_end(&fixture);
}
