/* Prototypes and definitions of functions, and the checks on the graph of their calls. */
#include "frontend/glsl/check/declarations.h"

/* Each call is compared with every overload, so their number is limited. */
enum { LIMIT_OVERLOADS = 1000 };

static uint32_t direction_of(const Qualifiers *qualifiers)
{
    if (qualifiers_have(qualifiers, QUALIFIER_INOUT) ||
        qualifiers_have(qualifiers, QUALIFIER_SPIRV_BY_REFERENCE))
        return PARAMETER_INOUT;
    if (qualifiers_have(qualifiers, QUALIFIER_OUT))
        return qualifiers_have(qualifiers, QUALIFIER_IN) ? PARAMETER_INOUT : PARAMETER_OUT;
    return PARAMETER_IN;
}

static Parameter check_parameter(Checker *checker, const Declarator *declarator)
{
    const Qualifiers *qualifiers = declarator->full.qualifiers;
    const Type *type = declarator->full.type;
    Parameter parameter = {type, direction_of(qualifiers)};

    qualifiers_allow(checker, qualifiers,
                     QUALIFIER_RANGE(CONST, INOUT) | QUALIFIER_BIT(SPIRV_BY_REFERENCE) |
                         QUALIFIER_BIT(SPIRV_LITERAL) | VALUE_QUALIFIERS | MEMORY_QUALIFIERS |
                         (checker->language->is_opengl ? qualifiers_if_image(type) : 0),
                     "a parameter");
    if (!check_complete(checker, declarator, false))
        parameter.type = &type_error;
    if (type->contents & CONTAINS_OPAQUE && parameter.flags != PARAMETER_IN && !allows_handles(checker, type))
        check_error(checker, declarator->location, "an image or a sampler cannot be an 'out' parameter");
    check_arithmetic_type(checker, type, declarator->location, "a parameter");
    check_opaque_precision(checker, declarator);
    return parameter;
}

/* The prototype f(void) has no parameters. */
static Declarators real_parameters(const Prototype *prototype)
{
    Declarators list = prototype->parameters;

    if (list.count == 1 && list.items[0].full.type == &type_void && !list.items[0].name)
        list.count = 0;
    return list;
}

static Signature check_signature(Checker *checker, const Prototype *prototype)
{
    const Declarator *head = &prototype->head;
    Declarators list = real_parameters(prototype);
    Parameter *parameters = ARENA_ARRAY(checker->arena, Parameter, list.count);
    Signature signature = {
        .result = head->full.type, .parameters = parameters, .parameter_count = list.count};

    qualifiers_allow(checker, head->full.qualifiers,
                     VALUE_QUALIFIERS | restrict_if_reference(head->full.type), "a function's result");
    if (signature.result->contents & CONTAINS_UNSIZED ||
        (signature.result->contents & CONTAINS_OPAQUE && !allows_handles(checker, signature.result))) {
        check_error(checker, head->location, "a function cannot return '%s'",
                    spell_type(checker, signature.result));
        signature.result = &type_error;
    }
    for (uint32_t i = 0; i < list.count; i++)
        parameters[i] = check_parameter(checker, &list.items[i]);
    if (string_is(head->name->text, "main") && (list.count || signature.result != &type_void))
        check_error(checker, head->location, "'main' must take no parameters and return 'void'");
    return signature;
}

static bool same_parameter_types(const Signature *a, const Signature *b)
{
    if (a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (!type_equal(a->parameters[i].type, b->parameters[i].type))
            return false;
    return true;
}

static void check_agreement(Checker *checker, const Function *function, const Signature *signature,
                            Location location)
{
    const char *difference = type_equal(function->signature.result, signature->result) ? NULL : "result";

    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (function->signature.parameters[i].flags != signature->parameters[i].flags)
            difference = "direction for a parameter";
    if (difference) {
        check_error(checker, location, "'%s' was declared with another %s", function->name->text.bytes,
                    difference);
        diagnose_note(checker->diagnostics, function->location, "it was declared here");
    }
}

/* A function belongs to the file's scope even if its prototype is in a block. */
static Symbol *function_symbol(Checker *checker, Name *name, Location location)
{
    for (Symbol *symbol = name->symbol; symbol; symbol = symbol->hidden)
        if (symbol->kind == SYMBOL_FUNCTION)
            return symbol;
    return scope_declare_in(checker, checker->global_scope, SYMBOL_FUNCTION, name, location);
}

Function *check_prototype(Checker *checker, const Prototype *prototype)
{
    const Declarator *head = &prototype->head;
    Signature signature = check_signature(checker, prototype);
    Symbol *symbol = function_symbol(checker, head->name, head->location);
    uint32_t overloads = 0;

    for (Function *function = symbol->overloads; function; function = function->next_overload, overloads++) {
        charge_overloads(checker, head->location, 1, signature.parameter_count);
        if (same_parameter_types(&function->signature, &signature)) {
            check_agreement(checker, function, &signature, head->location);
            return function;
        }
    }
    if (overloads == LIMIT_OVERLOADS)
        diagnose_fatal(checker->diagnostics, head->location, "'%s' has more than the limit of %d overloads",
                       head->name->text.bytes, LIMIT_OVERLOADS);

    Function *function = ARENA_NEW(checker->arena, Function);

    *function = (Function){.name = head->name,
                           .location = head->location,
                           .serial = checker->program->functions.count,
                           .signature = signature,
                           .next_overload = symbol->overloads};
    function->signature.function = function;
    function->parameters = ARENA_ARRAY(checker->arena, Object *, signature.parameter_count);
    for (uint32_t i = 0; i < signature.parameter_count; i++)
        function->parameters[i] = object_new(checker, &prototype->parameters.items[i], RESIDENCE_LOCAL);
    VECTOR_PUSH(checker->arena, &checker->program->functions, function);
    return symbol->overloads = function;
}

Scope *function_open(Checker *checker, const Prototype *prototype)
{
    Function *function = check_prototype(checker, prototype);
    Declarator result = prototype->head;
    Scope *scope = scope_open(checker);

    if (function->is_defined) {
        check_error(checker, result.location, "'%s' is already defined", function->name->text.bytes);
        diagnose_note(checker->diagnostics, function->location, "it was defined here");
    }
    function->is_defined = true;
    function->location = result.location;
    function->mentions.first = checker->program->mentions.count;
    result.full.type = function->signature.result;
    function->result = object_new(checker, &result, RESIDENCE_LOCAL);
    for (uint32_t i = 0; i < function->signature.parameter_count; i++) {
        Object *parameter = object_new(checker, &prototype->parameters.items[i], RESIDENCE_LOCAL);

        parameter->type = function->signature.parameters[i].type;
        object_declare(checker, function->parameters[i] = parameter);
    }
    if (string_is(function->name->text, "main"))
        checker->program->main = function;
    checker->function = function;
    checker->return_count = 0;
    return scope;
}

void function_close(Checker *checker, Scope *scope, Statements body)
{
    Function *function = checker->function;
    const Type *result = function->signature.result;

    function->body = body.first;
    function->returns_early = checker->return_count > (body.last && body.last->kind == STATEMENT_RETURN);
    function->mentions.end = checker->program->mentions.count;
    if (checker->return_count == 0 && result->kind > TYPE_VOID && !checker->diagnostics->error_count)
        check_error(checker, function->location, "'%s' never returns a value", function->name->text.bytes);
    scope_close(checker, scope);
}

typedef enum Visit { UNVISITED, CALLING, DONE } Visit;

typedef struct CallFrame {
    const Function *function;
    uint32_t next; /* of its mentions */
} CallFrame;

/* A depth-first search with its own stack, since chains of calls can be long. */
static void check_calls_from(Checker *checker, const Function *root, uint8_t *visits, CallFrame *stack)
{
    uint32_t depth = 0;

    stack[depth++] = (CallFrame){root, root->mentions.first};
    visits[root->serial] = CALLING;
    while (depth > 0) {
        CallFrame *frame = &stack[depth - 1];

        if (frame->next >= frame->function->mentions.end) {
            visits[stack[--depth].function->serial] = DONE;
            continue;
        }
        const Mention *mention = &checker->program->mentions.items[frame->next++];

        if (mention->kind != MENTION_CALL)
            continue;
        const Function *callee = mention->function;

        if (visits[callee->serial] == CALLING) {
            check_error(checker, mention->location,
                        "this call to '%s' is recursive, which GLSL does not allow",
                        callee->name->text.bytes);
        } else if (visits[callee->serial] == UNVISITED) {
            if (!callee->is_defined && root == checker->program->main)
                check_error(checker, mention->location, "'%s' is called but never defined",
                            callee->name->text.bytes);
            visits[callee->serial] = CALLING;
            stack[depth++] = (CallFrame){callee, callee->mentions.first};
        }
    }
}

void functions_finish(Checker *checker)
{
    const Program *program = checker->program;
    uint8_t *visits = ARENA_ARRAY(checker->arena, uint8_t, program->functions.count);
    CallFrame *stack = ARENA_UNSET_ARRAY(checker->arena, CallFrame, program->functions.count);

    if (program->main)
        check_calls_from(checker, program->main, visits, stack);
    else
        check_error(checker, checker->token.location, "the shader has no 'void main()'");
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (visits[i] == UNVISITED)
            check_calls_from(checker, program->functions.items[i], visits, stack);
}
