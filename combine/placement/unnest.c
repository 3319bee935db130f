/* Unnesting: a chain of cases that set different variables becomes a row of separate IFs.
 *
 *     if (c) u = x;               if (c) u = x;
 *     else if (d) v = y;    ->    if (!c && d) v = y;
 *     else w = z;                 if (!c && !d) w = z;
 *
 * In a chain, every case must pass on every variable, which takes moves in step with cases times variables.
 * In the row, each IF has only the results that its own case changes.
 *
 * A chain has one of two forms. Either each IF is all but the tests of the ELSE before it, or the IFs follow
 * one another in a BLOCK and each case leaves that, as in a long `switch`. What comes after the last IF is
 * the tail.
 *
 * Needs: divergence.  Keeps: the order of effects, and which lanes run each case. */
#include "combine/passes.h"

#include "dag/analysis/divergence.h"
#include "dag/rewrite.h"

enum {
    FEWEST_CASES = 4,
    MOVES_PER_CASE = 3, /* that the row's extra tests are worth */
    MOST_UNIFORM_MOVES =
        2048 /* a uniform chain runs one case and skips the rest, so it stays until it is huge */
};

/* The nodes between `start` and `stop`, whose exits from `target` give the chain's results. */
typedef struct ChainCase {
    const RegionInfo *branch; /* NULL for the tail */
    const RegionInfo *target;
    Ref start, stop;
    Ref passing; /* the EXIT by which the later cases' values leave `target`, if they must */
} ChainCase;

typedef struct CaseChain {
    const RegionInfo *root;
    VECTOR(ChainCase) cases;

    /* By result of the root. */
    Ref *sources; /* for the current case: a result of its target, or else the value itself */
    Ref *usual;   /* the value that most cases leave it with, if that is at hand before the root */
    Ref *values;  /* in the output, after the cases so far */

    const ChainCase *current;
    VECTOR(uint32_t) changed; /* the results that the current case changes */
    Region copy;              /* its IF in the output */
} CaseChain;

typedef struct Unnester {
    Rewrite rewrite;
    Divergence divergence; /* made on demand */
    bool *is_tried;        /* by region: it is part of a chain that has been judged */
    CaseChain **chains;    /* by region, the chain that it is the root of */
    CaseChain **leaving;   /* by region, the chain whose current case has it as its target */
} Unnester;

/* The first live node after `ref` that could not simply run for all lanes. */
static Ref skip_tests(const Rewrite *rewrite, Ref ref)
{
    const Dag *in = rewrite->in;

    for (ref++; !rewrite->uses[ref] || op_kind(dag_op(in, ref)) == KIND_RECEIVER ||
                op_is(dag_op(in, ref), IS_PURE) ||
                (dag_op(in, ref) == OP_LOAD && dag_op(in, dag_node(in, ref)->arg[0]) == OP_ARGUMENTS);)
        ref++;
    return ref;
}

/* Whether nothing is computed between `ref` and the EXIT. */
static bool leads_to(const Rewrite *rewrite, Ref ref, Ref exit)
{
    while (++ref < exit)
        if (rewrite->uses[ref] && !dag_is_global(rewrite->in, ref) && dag_op(rewrite->in, ref) != OP_RESULT)
            return false;
    return ref == exit;
}

static void find_nested_cases(const Rewrite *rewrite, CaseChain *chain)
{
    const Dag *in = rewrite->in;

    for (const RegionInfo *branch = chain->root;;) {
        Ref next = skip_tests(rewrite, branch->otherwise), last = branch->last_exit;
        bool goes_on = dag_op(in, next) == OP_IF && leads_to(rewrite, dag_region_of(in, next)->end, last) &&
                       dag_previous_exit(in, last) < branch->otherwise;

        VECTOR_PUSH(rewrite->scratch, &chain->cases,
                    (ChainCase){branch, branch, branch->open, branch->otherwise, goes_on ? last : NO_REF});
        if (!goes_on) {
            VECTOR_PUSH(rewrite->scratch, &chain->cases,
                        (ChainCase){NULL, branch, branch->otherwise, branch->end, NO_REF});
            return;
        }
        branch = dag_region_of(in, next);
    }
}

static void find_cases_in_block(const Rewrite *rewrite, CaseChain *chain)
{
    const Dag *in = rewrite->in;
    Ref last = chain->root->open;

    for (Ref next = skip_tests(rewrite, last); dag_op(in, next) == OP_IF; next = skip_tests(rewrite, last)) {
        const RegionInfo *branch = dag_region_of(in, next);

        if (branch->exit_count != 1 || branch->result_count ||
            !leads_to(rewrite, branch->otherwise, branch->last_exit))
            break;
        VECTOR_PUSH(rewrite->scratch, &chain->cases,
                    (ChainCase){branch, chain->root, next, branch->otherwise, NO_REF});
        last = branch->end;
    }
    VECTOR_PUSH(rewrite->scratch, &chain->cases,
                (ChainCase){NULL, chain->root, last, chain->root->end, NO_REF});
}

/* What a result of the root is if that exit of the case is taken. */
static Ref value_at(const Dag *dag, const CaseChain *chain, const ChainCase *own, Ref exit, uint32_t position)
{
    Ref source = chain->sources[position], first = region_result(own->target, 0);

    return source - first < own->target->result_count ? dag_operands(dag, exit).items[source - first]
                                                      : source;
}

/* The case's exits, last first: the one before `exit`, or the last of all if that is NO_REF. */
static Ref earlier_exit(const Dag *dag, const ChainCase *own, Ref exit)
{
    for (exit = exit ? dag_previous_exit(dag, exit) : own->target->last_exit; exit > own->stop;)
        exit = dag_previous_exit(dag, exit);
    return exit > own->start ? exit : NO_REF;
}

/* Updates `sources`, by following each result of the root into the IF of this case. It builds on what it
 * found for the case before, so the cases must be entered in order. */
static void enter_case(const Dag *dag, CaseChain *chain, const ChainCase *own)
{
    for (uint32_t position = 0; position < chain->root->result_count; position++) {
        if (own == chain->cases.items)
            chain->sources[position] = region_result(chain->root, position);
        else if (own[-1].passing)
            chain->sources[position] = value_at(dag, chain, own - 1, own[-1].passing, position);
    }
}

/* Finds the value that most cases give each result, by Boyer and Moore's majority vote. Only a value that
 * exists before the root can win, since the row of IFs starts from it. */
static void choose_usual_values(const Rewrite *rewrite, CaseChain *chain)
{
    const Dag *in = rewrite->in;
    uint32_t *leads = ARENA_ARRAY(rewrite->scratch, uint32_t, chain->root->result_count);

    for (const ChainCase *own = chain->cases.items; own < chain->cases.items + chain->cases.count; own++) {
        Ref exit = earlier_exit(in, own, NO_REF);

        enter_case(in, chain, own);
        for (uint32_t position = 0; exit && position < chain->root->result_count; position++) {
            Ref value = value_at(in, chain, own, exit, position);

            if (value > chain->root->open && !dag_is_global(in, value))
                continue;
            if (!leads[position])
                chain->usual[position] = value;
            leads[position] += value == chain->usual[position] ? 1 : -1;
        }
    }
}

static void find_changes(const Rewrite *rewrite, CaseChain *chain, const ChainCase *own)
{
    const Dag *in = rewrite->in;
    Ref last = earlier_exit(in, own, NO_REF);

    enter_case(in, chain, own);
    chain->changed.count = 0;
    for (uint32_t position = 0; position < chain->root->result_count; position++) {
        Ref exit = rewrite->uses[region_result(chain->root, position)] ? last : NO_REF;

        while (exit && value_at(in, chain, own, exit, position) == chain->usual[position])
            exit = earlier_exit(in, own, exit);
        if (exit)
            VECTOR_PUSH(rewrite->scratch, &chain->changed, position);
    }
}

static bool pays(Unnester *unnester, CaseChain *chain)
{
    const Rewrite *rewrite = &unnester->rewrite;
    uint32_t count = chain->root->result_count, live = 0;
    uint64_t saved = 0;

    chain->sources = ARENA_ARRAY(rewrite->scratch, Ref, count);
    chain->usual = ARENA_ARRAY(rewrite->scratch, Ref, count);
    chain->values = ARENA_ARRAY(rewrite->scratch, Ref, count);
    choose_usual_values(rewrite, chain);
    for (uint32_t position = 0; position < count; position++)
        live += rewrite->uses[region_result(chain->root, position)] != 0;
    for (uint32_t index = 0; index < chain->cases.count; index++) {
        find_changes(rewrite, chain, &chain->cases.items[index]);
        saved += live - chain->changed.count;
    }
    if (saved < (uint64_t)MOVES_PER_CASE * chain->cases.count ||
        2 * saved < (uint64_t)live * chain->cases.count)
        return false;
    if (!unnester->divergence.cause)
        unnester->divergence = dag_divergence(rewrite->in);
    return saved > MOST_UNIFORM_MOVES || is_divergent(&unnester->divergence, chain->cases.items[0].start);
}

static CaseChain *find_chain(Unnester *unnester, const RegionInfo *root)
{
    const Rewrite *rewrite = &unnester->rewrite;
    CaseChain *chain = ARENA_NEW(rewrite->scratch, CaseChain);

    chain->root = root;
    if (root->otherwise)
        find_nested_cases(rewrite, chain);
    else
        find_cases_in_block(rewrite, chain);
    for (uint32_t index = 0; index + 1 < chain->cases.count; index++)
        unnester->is_tried[dag_node(rewrite->in, chain->cases.items[index].start)->immediate] = true;
    return chain->cases.count >= FEWEST_CASES && pays(unnester, chain) ? chain : NULL;
}

/* Leaves the IF of the current case: as `exit` does, or with nothing changed if that is NO_REF. */
static void leave_case(Rewrite *rewrite, const CaseChain *chain, Ref exit)
{
    rewrite->list.count = 0;
    for (uint32_t index = 0; index < chain->changed.count; index++) {
        uint32_t position = chain->changed.items[index];

        VECTOR_PUSH(rewrite->scratch, &rewrite->list,
                    exit
                        ? rewrite_value(rewrite, value_at(rewrite->in, chain, chain->current, exit, position))
                        : chain->values[position]);
    }
    dag_exit(rewrite->out, chain->copy, (Refs){rewrite->list.items, rewrite->list.count});
}

static void copy_between(Unnester *unnester, Ref start, Ref stop);

static void copy_case(Unnester *unnester, CaseChain *chain, const ChainCase *own, Ref condition)
{
    Rewrite *rewrite = &unnester->rewrite;
    Region target = dag_node(rewrite->in, own->target->open)->immediate;

    find_changes(rewrite, chain, own);
    chain->copy =
        dag_open_if(rewrite->out, condition, own->branch ? dag_node(rewrite->in, own->start)->flags : 0);
    chain->current = own;
    unnester->leaving[target] = chain;
    copy_between(unnester, own->start, own->stop);
    dag_else(rewrite->out);
    leave_case(rewrite, chain, NO_REF);

    Refs results = dag_close(rewrite->out);

    for (uint32_t index = 0; index < results.count; index++)
        chain->values[chain->changed.items[index]] = results.items[index];
}

/* Whether both compare one value for equality, the second with a larger constant. A run of such tests exclude
 * one another, so none needs to ask whether an earlier case was taken. */
static bool is_next_label(const Dag *dag, Ref first, Ref second)
{
    const Node *a = dag_node(dag, first), *b = dag_node(dag, second);
    uint64_t lesser = 0, greater = 0;

    return a->op == OP_IEQ && b->op == OP_IEQ && a->arg[0] == b->arg[0] &&
           match_constant(dag, a->arg[1], &lesser) && match_constant(dag, b->arg[1], &greater) &&
           lesser < greater;
}

static void copy_chain(Unnester *unnester, CaseChain *chain)
{
    Rewrite *rewrite = &unnester->rewrite;
    Dag *out = rewrite->out;
    const RegionInfo *root = chain->root;
    Ref none_taken = dag_truth(out, true), previous = NO_REF, tests = root->open;
    bool are_exclusive = true;

    for (uint32_t position = 0; position < root->result_count; position++)
        if (rewrite->uses[region_result(root, position)])
            chain->values[position] =
                chain->usual[position]
                    ? rewrite_value(rewrite, chain->usual[position])
                    : dag_undefined(out, dag_type(rewrite->in, region_result(root, position)));
    for (const ChainCase *own = chain->cases.items; own->branch && out->reachable; own++) {
        copy_between(unnester, tests, own->start);
        rewrite_stand_at(rewrite, own->start);

        Ref condition = rewrite_value(rewrite, dag_node(rewrite->in, own->start)->arg[0]);

        are_exclusive &= !previous || is_next_label(out, previous, condition);
        previous = condition;
        copy_case(unnester, chain, own,
                  are_exclusive ? condition : dag_binary(out, OP_AND, none_taken, condition));
        none_taken = dag_binary(out, OP_AND, none_taken, dag_unary(out, OP_NOT, condition));
        tests = root->otherwise ? own->stop : own->branch->end;
    }
    if (out->reachable)
        copy_case(unnester, chain, &VECTOR_LAST(&chain->cases), none_taken);
    for (uint32_t position = 0; position < root->result_count; position++)
        rewrite_define(rewrite, region_result(root, position), chain->values[position]);
}

static void copy_between(Unnester *unnester, Ref start, Ref stop)
{
    Rewrite *rewrite = &unnester->rewrite;

    for (Ref ref = rewrite_next(rewrite, start); ref < stop; ref = rewrite_next(rewrite, ref)) {
        const Node *node = dag_node(rewrite->in, ref);

        if (op_kind(node->op) == KIND_OPENER && unnester->chains[node->immediate]) {
            copy_chain(unnester, unnester->chains[node->immediate]);
            ref = dag_region_of(rewrite->in, ref)->end;
        } else if (node->op == OP_EXIT && unnester->leaving[node->immediate]) {
            leave_case(rewrite, unnester->leaving[node->immediate], ref);
        } else {
            rewrite_copy(rewrite, ref);
        }
    }
}

static bool may_be_root(const Dag *dag, const RegionInfo *region)
{
    return region->result_count > MOVES_PER_CASE && dag_op(dag, region->open) != OP_LOOP;
}

bool unnest_cases(Dag *out, const Dag *in, Arena *scratch)
{
    Region first = 1;
    bool any = false;

    while (first < in->regions.count && !may_be_root(in, dag_region(in, first)))
        first++;
    if (first == in->regions.count)
        return false;

    Unnester unnester = {.rewrite = rewrite_begin(out, in, scratch),
                         .is_tried = ARENA_ARRAY(scratch, bool, in->regions.count),
                         .chains = ARENA_ARRAY(scratch, CaseChain *, in->regions.count),
                         .leaving = ARENA_ARRAY(scratch, CaseChain *, in->regions.count)};

    for (Region region = first; region < in->regions.count; region++) {
        const RegionInfo *root = dag_region(in, region);

        if (may_be_root(in, root) && unnester.rewrite.uses[root->open] && !unnester.is_tried[region])
            unnester.chains[region] = find_chain(&unnester, root);
        any |= unnester.chains[region] != NULL;
    }
    if (any)
        copy_between(&unnester, NO_REF, dag_end(in));
    return any;
}
