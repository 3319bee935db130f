/* Statements become regions: `break`, `continue` and `return` are all exits from one. */
#include "frontend/glsl/build/walker.h"

#include "frontend/common/chains.h"

/* An `if` with the `else if`s that follow it. */
typedef struct ElseIfs {
    const Statement *cut; /* the `if` that starts the next segment; NULL in the last */
    Variable goes_on;
} ElseIfs;

static void enter_mode(Walker *walker, const Statement *statement)
{
    walker->dag->float_flags =
        mode_apply(walker->program->float_mode, statement->mode) | (walker->is_precise ? FLOAT_PRECISE : 0);
}

static bool is_else_if(const Statement *otherwise)
{
    return otherwise && otherwise->kind == STATEMENT_IF && !otherwise->next;
}

static void build_if(Walker *walker, const Statement *statement, const ElseIfs *links);

static void build_else(Walker *walker, const Statement *otherwise, const ElseIfs *links)
{
    if (!is_else_if(otherwise)) {
        build_statements(walker, otherwise);
    } else if (otherwise == links->cut) {
        chain_go_on(walker->emitter, links->goes_on);
    } else if (walker->dag->reachable) {
        emitter_enter(walker->emitter, otherwise->location);
        enter_mode(walker, otherwise);
        build_if(walker, otherwise, links);
        emitter_leave(walker->emitter);
    }
}

static void build_if(Walker *walker, const Statement *statement, const ElseIfs *links)
{
    Ref condition = *build_full_expression(walker, statement->expression);

    if (dag_op(walker->dag, condition) == OP_CONSTANT) {
        if (dag_is_constant(walker->dag, condition, false))
            build_else(walker, statement->otherwise, links);
        else
            build_statements(walker, statement->body);
        return;
    }
    walker->dag->location = statement->location;
    variables_open_if(walker->variables, condition, statement->hints);
    build_statements(walker, statement->body);
    if (statement->otherwise) {
        walker->dag->location = statement->location;
        variables_else(walker->variables);
        build_else(walker, statement->otherwise, links);
    }
    walker->dag->location = statement->location;
    variables_close(walker->variables);
}

/* The `else if` that comes CASES_PER_SEGMENT after this one, or NULL. */
static const Statement *find_cut(Walker *walker, const Statement *statement)
{
    for (unsigned count = 0; count < CASES_PER_SEGMENT; count++) {
        statement = statement->otherwise;
        if (!is_else_if(statement))
            return NULL;
        emitter_spend(walker->emitter, 1);
    }
    return statement;
}

static OUT_OF_LINE void build_else_ifs(Walker *walker, const Statement *statement)
{
    ElseIfs links = {.cut = find_cut(walker, statement)};

    if (links.cut)
        links.goes_on = chain_begin(walker->emitter);
    build_if(walker, statement, &links);
    while (links.cut) {
        statement = links.cut;
        links.cut = find_cut(walker, statement);
        chain_open_guard(walker->emitter, links.goes_on);
        build_else(walker, statement, &links);
        variables_close(walker->variables);
    }
}

/* Notes the variables that these mentions write: globals, and locals numbered below `first_serial`. */
static void gather_writes(Walker *walker, Mentions mentions, uint32_t first_serial)
{
    emitter_spend(walker->emitter, mentions.end - mentions.first);
    for (uint32_t i = mentions.first; i < mentions.end; i++) {
        const Mention *mention = &walker->program->mentions.items[i];

        if (mention->kind == MENTION_CALL &&
            walker->function_stamps[mention->function->serial] != walker->stamp) {
            walker->function_stamps[mention->function->serial] = walker->stamp;
            VECTOR_PUSH(walker->arena, &walker->callees, mention->function);
        }
        if (mention->kind != MENTION_WRITE)
            continue;
        const Object *object = mention->object;
        Binding *binding = &walker->bindings[object->serial];

        if (binding->site.kind == SITE_VARIABLES && binding->stamp != walker->stamp &&
            (object->residence == RESIDENCE_GLOBAL || object->serial < first_serial)) {
            binding->stamp = walker->stamp;
            VECTOR_PUSH(walker->arena, &walker->runs,
                        (VariableRun){binding->site.components.first, object->type->components});
        }
    }
}

static OUT_OF_LINE Region open_loop(Walker *walker, const Statement *statement)
{
    walker->stamp++;
    walker->runs.count = 0;
    gather_writes(walker, statement->breakable->mentions, statement->breakable->first_serial);
    while (walker->callees.count > 0)
        gather_writes(walker, VECTOR_POP(&walker->callees)->mentions, 0);
    return variables_open_loop(walker->variables, walker->runs.items, walker->runs.count, statement->hints);
}

static void build_loop_test(Walker *walker, const Statement *statement, Region loop)
{
    if (!statement->expression || !walker->dag->reachable)
        return;
    build_statements(walker, statement->breakable->prelude);
    enter_mode(walker, statement);

    Ref stops = dag_unary(walker->dag, OP_NOT, *build_full_expression(walker, statement->expression));

    variables_open_if(walker->variables, stops, 0);
    variables_exit(walker->variables, loop);
    variables_close(walker->variables);
}

static OUT_OF_LINE void build_loop(Walker *walker, const Statement *statement)
{
    const Breakable *details = statement->breakable;
    Region on_break = walker->targets.on_break, on_continue = walker->targets.on_continue;
    Region loop = open_loop(walker, statement);

    if (!details->tests_last)
        build_loop_test(walker, statement, loop);
    walker->targets.on_break = loop;
    if (details->has_continue)
        walker->targets.on_continue = variables_open_block(walker->variables);
    build_statements(walker, statement->body);
    if (details->has_continue)
        variables_close(walker->variables);
    enter_mode(walker, statement);
    if (details->step && walker->dag->reachable)
        build_effects(walker, details->step);
    if (details->tests_last)
        build_loop_test(walker, statement, loop);
    walker->dag->location = statement->location;
    variables_close(walker->variables);
    walker->targets.on_break = on_break;
    walker->targets.on_continue = on_continue;
}

static OUT_OF_LINE void build_return(Walker *walker, const Statement *statement)
{
    const Function *function = walker->targets.function;
    const Ref *values = statement->expression ? build_full_expression(walker, statement->expression) : NULL;
    Site *result = &walker->bindings[function->result->serial].site;

    walker->dag->location = statement->location;
    if (!function->returns_early) {
        *result = site_of_values(function->result->type,
                                 values ? values : emitter_zeros(walker->emitter, &type_void));
        return;
    }
    if (values)
        site_store(walker->emitter, result, values);
    variables_exit(walker->variables, walker->targets.on_return);
}

/* A variable that is declared directly in a switch already has its site. */
static void build_declaration(Walker *walker, const Object *object)
{
    if (!object->spans_cases)
        object_initialize(walker, object);
    else if (object->initializer)
        site_assign(walker, &walker->bindings[object->serial].site, object->initializer);
}

void build_statements(Walker *walker, const Statement *first)
{
    for (const Statement *statement = first;
         statement && statement->kind != STATEMENT_CASE && walker->dag->reachable;
         statement = statement->next) {
        emitter_enter(walker->emitter, statement->location);
        enter_mode(walker, statement);
        switch (statement->kind) {
        case STATEMENT_BLOCK: build_statements(walker, statement->body); break;
        case STATEMENT_DECLARE: build_declaration(walker, statement->object); break;
        case STATEMENT_EVALUATE: build_effects(walker, statement->expression); break;
        case STATEMENT_IF: build_else_ifs(walker, statement); break;
        case STATEMENT_LOOP: build_loop(walker, statement); break;
        case STATEMENT_SWITCH: build_switch(walker, statement); break;
        case STATEMENT_RETURN: build_return(walker, statement); break;
        case STATEMENT_CONTINUE: variables_exit(walker->variables, walker->targets.on_continue); break;
        default:
            if (walker->targets.on_break != WHOLE_SHADER)
                variables_exit(walker->variables, walker->targets.on_break);
        }
        emitter_leave(walker->emitter);
    }
}
