/* How often a loop runs.
 *
 * Rather than recognize forms of induction variable, this evaluates the loop's tests one iteration after
 * another, with the constructor's own folding. So any count that it finds is the one that unrolling will
 * reproduce. */
#include "combine/loops/trip_count.h"

#include "dag/evaluate.h"

enum { DEEPEST_EXPRESSION = 32, MOST_TESTS = 4, MOST_UNDECIDED_TRIPS = 4096 };

/* A short loop can take thousands of iterations to count. Once a pass has evaluated this many nodes, in about
 * a tenth of a second, it takes all further counts as unknown. */
enum { MOST_EVALUATIONS = 4 * LIMIT_NODES };

typedef struct TripValue {
    uint64_t bits;
    uint32_t iteration; /* in which it was worked out */
    bool is_known;
    bool may_become_known; /* as `i < 4 && x` does */
} TripValue;

/* The loop is left if the condition has this value. */
typedef struct ExitTest {
    Ref condition;
    bool leaves_if;
} ExitTest;

struct TripCounter {
    const Rewrite *rewrite;
    const RegionInfo *loop;
    TripValue *values;
    uint32_t iteration, first_iteration, evaluations;
    VECTOR(Ref) needed; /* the parameters that the tests depend on */
    VECTOR(TripValue) next;
};

TripCounter *trip_counter_new(const Rewrite *rewrite)
{
    TripCounter *counter = ARENA_NEW(rewrite->scratch, TripCounter);

    counter->rewrite = rewrite;
    counter->values = ARENA_ARRAY(rewrite->scratch, TripValue, dag_end(rewrite->in));
    return counter;
}

static TripValue outside_value(const TripCounter *counter, Ref ref)
{
    const Rewrite *rewrite = counter->rewrite;
    TripValue value = {0};

    value.is_known = match_constant(rewrite->in, ref, &value.bits) ||
                     match_constant(rewrite->out, rewrite->values[ref], &value.bits);
    return value;
}

static TripValue value_of(TripCounter *counter, Ref ref, unsigned depth);

/* A parameter can only be followed from its first value on. */
static TripValue first_value(TripCounter *counter, Ref parameter)
{
    const Dag *in = counter->rewrite->in;
    TripValue value = {0};

    if (counter->iteration == counter->first_iteration && dag_owner(in, parameter) == counter->loop)
        value = outside_value(
            counter, dag_operands(in, counter->loop->open).items[dag_node(in, parameter)->immediate]);
    if (value.is_known)
        VECTOR_PUSH(counter->rewrite->scratch, &counter->needed, parameter);
    return value;
}

/* `a && b` is an IF with an exit in each arm. */
static TripValue result_value(TripCounter *counter, Ref ref, unsigned depth)
{
    const Dag *in = counter->rewrite->in;
    const RegionInfo *branch = dag_owner(in, ref);
    Ref second = branch->last_exit, first = dag_previous_exit(in, second);

    if (!branch->otherwise || branch->exit_count != 2 || first > branch->otherwise ||
        second < branch->otherwise)
        return (TripValue){0};

    TripValue value = value_of(counter, dag_node(in, branch->open)->arg[0], depth + 1);

    if (value.is_known) {
        value = value_of(counter,
                         dag_operands(in, value.bits ? first : second).items[dag_node(in, ref)->immediate],
                         depth + 1);
        value.may_become_known = true;
    }
    return value;
}

static TripValue computed_value(TripCounter *counter, const Node *node, unsigned depth)
{
    const Dag *in = counter->rewrite->in;
    bool is_logic = node->type == VALUE_BOOL && op_is(node->op, IS_BITWISE);
    TripValue value = {.is_known = true};
    uint64_t operands[3] = {0};

    for (unsigned index = 0; index < op_table[node->op].operands; index++) {
        TripValue operand = value_of(counter, node->arg[index], depth + 1);

        if (is_logic && operand.is_known && node->op == (operand.bits ? OP_OR : OP_AND))
            return operand;
        operands[index] = operand.bits;
        value.is_known &= operand.is_known;
        value.may_become_known |= is_logic && (operand.is_known || operand.may_become_known);
    }
    value.is_known = value.is_known && dag_evaluate(node, dag_type(in, node->arg[0]), operands, &value.bits);
    return value;
}

static TripValue value_of(TripCounter *counter, Ref ref, unsigned depth)
{
    const Node *node = dag_node(counter->rewrite->in, ref);
    unsigned count = op_table[node->op].operands;
    TripValue value = {0};

    if (ref < counter->loop->open || node->op == OP_CONSTANT)
        return outside_value(counter, ref);
    if (counter->values[ref].iteration == counter->iteration)
        return counter->values[ref];
    counter->evaluations++;
    if (node->op == OP_PARAMETER)
        value = first_value(counter, ref);
    else if (node->op == OP_RESULT && depth < DEEPEST_EXPRESSION)
        value = result_value(counter, ref, depth);
    else if (op_is(node->op, IS_PURE) && count > 0 && count != OPERAND_LIST && depth < DEEPEST_EXPRESSION)
        value = computed_value(counter, node, depth);
    value.iteration = counter->iteration;
    return counter->values[ref] = value;
}

/* Whether the arm that ends at `end` ends in an exit from the loop, and none before it stays inside. */
static bool arm_leaves(const Dag *dag, const RegionInfo *loop, const RegionInfo *branch, Ref start, Ref end)
{
    Ref last = end - 1;

    while (dag_is_global(dag, last) || dag_op(dag, last) == OP_NOTHING)
        last--;
    for (Ref exit = branch->last_exit; exit; exit = dag_previous_exit(dag, exit))
        if (exit > start && exit < end)
            return false;
    return dag_op(dag, last) == OP_EXIT && dag_region_of(dag, last)->open <= loop->open;
}

/* Every iteration passes the IFs that stand directly in the body. */
static unsigned find_tests(TripCounter *counter, ExitTest tests[MOST_TESTS])
{
    const Dag *in = counter->rewrite->in;
    const RegionInfo *loop = counter->loop;
    unsigned count = 0;

    for (Ref ref = loop->open + 1; ref < loop->end && count < MOST_TESTS; ref++) {
        if (!dag_opens_region(in, ref))
            continue;

        const RegionInfo *branch = dag_region_of(in, ref);
        ExitTest test = {dag_node(in, ref)->arg[0], false};

        if (dag_op(in, ref) == OP_IF) {
            test.leaves_if = arm_leaves(in, loop, branch, ref, branch->otherwise);

            TripValue value = test.leaves_if || arm_leaves(in, loop, branch, branch->otherwise, branch->end)
                                  ? value_of(counter, test.condition, 0)
                                  : (TripValue){0};

            if (value.is_known || value.may_become_known)
                tests[count++] = test;
        }
        ref = branch->end;
    }
    return count;
}

/* False if no counter moves: the tests then never end the loop. */
static bool advance(TripCounter *counter)
{
    const Dag *in = counter->rewrite->in;
    Refs next = dag_operands(in, counter->loop->repeat);
    bool moves = false;

    counter->next.count = 0;
    for (uint32_t index = 0; index < counter->needed.count; index++) {
        TripValue value =
            value_of(counter, next.items[dag_node(in, counter->needed.items[index])->immediate], 0);

        VECTOR_PUSH(counter->rewrite->scratch, &counter->next, value);
    }
    counter->iteration++;
    for (uint32_t index = 0; index < counter->needed.count; index++) {
        TripValue value = counter->next.items[index],
                  *parameter = &counter->values[counter->needed.items[index]];

        moves |= value.bits != parameter->bits || value.is_known != parameter->is_known;
        *parameter = (TripValue){value.bits, counter->iteration, value.is_known, false};
    }
    return moves;
}

uint32_t count_trips(TripCounter *counter, const RegionInfo *loop, uint32_t limit)
{
    ExitTest tests[MOST_TESTS];

    counter->loop = loop;
    counter->first_iteration = ++counter->iteration;
    counter->needed.count = 0;

    unsigned count = find_tests(counter, tests);

    for (uint32_t trips = 0; counter->evaluations < MOST_EVALUATIONS; trips++) {
        bool any_known = false, any_hope = false;

        for (unsigned index = 0; index < count; index++) {
            TripValue condition = value_of(counter, tests[index].condition, 0);

            if (condition.is_known && condition.bits == tests[index].leaves_if)
                return trips;
            any_known |= condition.is_known;
            any_hope |= condition.may_become_known && trips <= MOST_UNDECIDED_TRIPS;
        }
        if (trips > limit || !(any_known || any_hope) || !counter->needed.count)
            return trips > limit && any_known ? limit + 1 : TRIPS_UNKNOWN;
        if (!advance(counter))
            break;
    }
    return TRIPS_UNKNOWN;
}
