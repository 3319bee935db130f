/* A switch becomes a chain of ifs.
 *
 * A section is the statements after some labels, and a run is the sections that fall into one another:
 *
 *     case 1: A; case 2: B; break; default: C;    ->    if (1 or 2) { if (1) A; B } else C
 *
 * Each statement is built once, and lanes that fall through meet those that enter later. */
#include "frontend/glsl/build/walker.h"

#include "frontend/common/chains.h"

/* With more runs than this, the ifs do not nest: each follows the last, and ends by leaving a block. */
enum { MOST_NESTED_RUNS = 32 };

typedef struct Section {
    const Statement *labels, *statements;
    bool has_default, ends_run;
    Ref entered; /* whether control comes to it, given that it comes to its run */
} Section;

typedef struct Switch {
    Walker *walker;
    Ref selector;
    Section *sections;
    uint32_t section_count, run_count, final_breaks;
    Variable goes_on; /* if there are more than CASES_PER_SEGMENT runs */
    bool is_guarded;  /* the current segment is not the first */
} Switch;

static const Statement *last_in(const Switch *plan, const Statement *statement)
{
    for (; statement && statement->next && statement->next->kind != STATEMENT_CASE;
         statement = statement->next)
        emitter_spend(plan->walker->emitter, 1);
    return statement;
}

static const Statement *read_section(Switch *plan, const Statement *statement)
{
    Section *section = &plan->sections[plan->section_count++];

    *section = (Section){.labels = statement};
    for (; statement && statement->kind == STATEMENT_CASE; statement = statement->next)
        section->has_default |= !statement->expression;
    section->statements = statement;

    const Statement *last = last_in(plan, statement), *next = last ? last->next : NULL;

    while (last && last->kind == STATEMENT_BLOCK)
        last = last_in(plan, last->body);
    section->ends_run = !next || (last && last->kind >= STATEMENT_BREAK);
    plan->run_count += section->ends_run;
    plan->final_breaks += last && last->kind == STATEMENT_BREAK;
    return next;
}

static OUT_OF_LINE void read_body(Switch *plan, const Statement *body)
{
    uint32_t labels = 0;

    for (const Statement *statement = body; statement; statement = statement->next) {
        emitter_spend(plan->walker->emitter, 1);
        labels += statement->kind == STATEMENT_CASE;
        if (statement->kind == STATEMENT_DECLARE)
            object_bind(plan->walker, statement->object, NULL);
    }
    plan->sections = emitter_allocate(plan->walker->emitter, labels, sizeof(Section));
    while (body)
        body = read_section(plan, body);
}

static Ref or_labels(const Switch *plan, Ref matches, const Section *section)
{
    Dag *dag = plan->walker->dag;

    for (const Statement *label = section->labels; label != section->statements; label = label->next) {
        dag->location = label->location;
        if (label->expression)
            matches =
                dag_binary(dag, OP_OR, matches, dag_with_constant(dag, OP_IEQ, plan->selector, label->label));
    }
    return matches;
}

/* From the default on, a section is entered by all that do not enter a later one. Returns the run's own
 * condition: true if it has the default. */
static OUT_OF_LINE Ref find_conditions(const Switch *plan, Section *first, Section *last)
{
    Dag *dag = plan->walker->dag;
    Ref earlier = dag_truth(dag, false), later = earlier;
    Section *section = first;

    for (; section <= last && !section->has_default; section++)
        section->entered = earlier = or_labels(plan, earlier, section);
    for (ptrdiff_t i = last - section; i >= 0; i--) {
        section[i].entered = dag_unary(dag, OP_NOT, later);
        later = or_labels(plan, later, &section[i]);
    }
    return last->entered;
}

static void build_run(Walker *walker, const Section *first, const Section *last)
{
    for (const Section *section = first; section < last; section++) {
        variables_open_if(walker->variables, section->entered, 0);
        build_statements(walker, section->statements);
        variables_close(walker->variables);
    }
    build_statements(walker, last->statements);
}

/* Each segment has a block of its own, for its cases to leave. */
static OUT_OF_LINE void start_next_segment(Switch *plan, const Statement *statement)
{
    Walker *walker = plan->walker;

    walker->dag->location = statement->location;
    chain_go_on(walker->emitter, plan->goes_on);
    variables_close(walker->variables);
    if (plan->is_guarded)
        variables_close(walker->variables);
    chain_open_guard(walker->emitter, plan->goes_on);
    plan->is_guarded = true;
    walker->targets.on_break = variables_open_block(walker->variables);
}

/* The run with the default goes last, where all the others have been ruled out. */
static void build_runs(Switch *plan, const Statement *statement)
{
    Walker *walker = plan->walker;
    Section *first = plan->sections, *default_first = NULL, *default_last = NULL;
    uint32_t open = 0, built = 0;

    for (Section *last = first; last < plan->sections + plan->section_count; last++) {
        if (last->has_default)
            default_first = first;
        if (!last->ends_run)
            continue;
        if (default_first == first) {
            default_last = last;
        } else {
            if (built > 0 && built % CASES_PER_SEGMENT == 0)
                start_next_segment(plan, statement);
            built++;
            variables_open_if(walker->variables, find_conditions(plan, first, last), statement->hints);
            build_run(walker, first, last);
            if (plan->run_count > MOST_NESTED_RUNS) {
                variables_exit(walker->variables, walker->targets.on_break);
                variables_close(walker->variables);
            } else {
                variables_else(walker->variables);
                open++;
            }
        }
        first = last + 1;
    }
    if (default_last) {
        find_conditions(plan, default_first, default_last);
        build_run(walker, default_first, default_last);
    }
    walker->dag->location = statement->location;
    while (open-- > 0)
        variables_close(walker->variables);
}

void build_switch(Walker *walker, const Statement *statement)
{
    Switch *plan = emitter_allocate(walker->emitter, 1, sizeof(Switch));
    Region on_break = walker->targets.on_break;

    *plan = (Switch){.walker = walker, .selector = *build_full_expression(walker, statement->expression)};
    if (!statement->body)
        return;
    read_body(plan, statement->body);

    bool needs_block =
        plan->run_count > MOST_NESTED_RUNS || plan->final_breaks < statement->breakable->break_count;

    walker->dag->location = statement->location;
    if (plan->run_count > CASES_PER_SEGMENT)
        plan->goes_on = chain_begin(walker->emitter);
    walker->targets.on_break = needs_block ? variables_open_block(walker->variables) : WHOLE_SHADER;
    emitter_enter(walker->emitter, statement->location); /* a switch takes the stack of two statements */
    build_runs(plan, statement);
    emitter_leave(walker->emitter);
    if (needs_block)
        variables_close(walker->variables);
    if (plan->is_guarded)
        variables_close(walker->variables);
    walker->targets.on_break = on_break;
}
