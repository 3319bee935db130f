/* Calls: choosing the overload, and fitting the arguments to its parameters. */
#include "frontend/glsl/builtins/builtins.h"
#include "frontend/glsl/check/expressions.h"

enum { MOST_CANDIDATES_SHOWN = 8 };

static const char *describe_call(Checker *checker, const Name *name, const Type *const *types, uint32_t count)
{
    Text text = {.arena = checker->arena};

    text_format(&text, "%s(", name->text.bytes);
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", spell_type(checker, types[i]));
    text_append(&text, ")");
    return text.bytes;
}

static void report_no_overload(Checker *checker, const Name *name, const BuiltinQuery *query,
                               const Signatures *candidates, int why, Location location)
{
    const char *call = describe_call(checker, name, query->arguments, query->argument_count);

    for (uint32_t i = 0; i < candidates->count; i++)
        for (uint32_t k = 0; k < candidates->items[i].parameter_count; k++)
            if (candidates->items[i].parameters[k].type->kind == TYPE_ERROR)
                return;
    if (!name->symbol)
        blame_unsupported_extension(checker, location, string_from(call));
    if (why == OVERLOAD_AMBIGUOUS)
        check_error(checker, location, "the call '%s' fits several overloads equally well", call);
    else
        check_error(checker, location, "no overload fits the call '%s'", call);
    for (uint32_t i = 0; i < MIN(candidates->count, MOST_CANDIDATES_SHOWN); i++) {
        const Signature *candidate = &candidates->items[i];
        const Type **types = ARENA_ARRAY(checker->arena, const Type *, candidate->parameter_count);

        for (uint32_t k = 0; k < candidate->parameter_count; k++)
            types[k] = candidate->parameters[k].type;
        diagnose_note(checker->diagnostics, candidate->function ? candidate->function->location : location,
                      "there is '%s'", describe_call(checker, name, types, candidate->parameter_count));
    }
}

static bool is_exact(const Signature *signature, const BuiltinQuery *query)
{
    for (uint32_t i = 0; i < query->argument_count; i++)
        if (!type_equal(signature->parameters[i].type, query->arguments[i]))
            return false;
    return true;
}

/* A built-in wins over the shader's own functions only by fitting exactly. */
static const Signature *choose(Checker *checker, const Name *name, const BuiltinQuery *query,
                               Location location)
{
    Signatures *candidates = &checker->candidates;

    candidates->count = 0;
    for (const Function *own = name->symbol ? name->symbol->overloads : NULL; own; own = own->next_overload)
        VECTOR_PUSH(checker->arena, candidates, own->signature);
    charge_overloads(checker, location, candidates->count, query->argument_count);

    int best = overload_choose(checker->language, candidates, query->arguments, query->argument_count);

    if (name->builtin && (best < 0 || !is_exact(&candidates->items[best], query))) {
        builtin_candidates(name->builtin, query, candidates);
        int overall = overload_choose(checker->language, candidates, query->arguments, query->argument_count);

        if (best < 0 || (overall >= 0 && is_exact(&candidates->items[overall], query)))
            best = overall;
    }
    if (best < 0) {
        report_no_overload(checker, name, query, candidates, best, location);
        return NULL;
    }
    const Signature *chosen = &candidates->items[best];

    return chosen->function ? &chosen->function->signature
                            : arena_copy(checker->arena, chosen, sizeof *chosen);
}

static bool check_memory_argument(Checker *checker, const Expression *argument, bool is_written)
{
    const Expression *root = expression_root(argument);
    const Object *object = expression_object(root);

    if (root->kind == EXPRESSION_REFERENT) {
        root->type->record->is_written |= is_written;
    } else if (!object || (object->residence != RESIDENCE_BUFFER && object->residence != RESIDENCE_SHARED)) {
        check_error(checker, argument->location, "this argument must be in a buffer or in shared memory");
        return false;
    }
    if (object)
        mention_object(checker, root->object, argument->location, is_written);
    mention_member(checker, argument, is_written);
    return true;
}

/* An image's parameter may add memory qualifiers, but drop only `restrict`. */
static void check_image_argument(Checker *checker, const Expression *argument, const Object *parameter)
{
    if (image_qualifiers(argument) & ~parameter->memory & ~MEMORY_QUALIFIER_RESTRICT)
        check_error(checker, argument->location,
                    "the parameter lacks a memory qualifier that this image has");
}

static bool fit_argument(Checker *checker, const Signature *signature, uint32_t position,
                         Expression **argument)
{
    Parameter parameter = signature->parameters[position];

    if (parameter.flags & PARAMETER_MEMORY)
        return check_memory_argument(checker, *argument, !(parameter.flags & PARAMETER_UNWRITTEN));
    if (parameter.flags & PARAMETER_IN)
        excuse_writeonly(checker, *argument);
    if (parameter.flags & PARAMETER_IN && !check_readable(checker, *argument))
        return false;
    if (parameter.flags & PARAMETER_OUT)
        return check_writable(checker, *argument);
    if (signature->function && type_innermost(parameter.type)->kind == TYPE_OPAQUE)
        check_image_argument(checker, *argument, signature->function->parameters[position]);
    *argument = expression_convert(checker, *argument, parameter.type);
    return true;
}

/* A handle needs a table. Whether a parameter is a handle is known only as each call is inlined. */
static void note_possible_handle(Checker *checker, const Expression *image)
{
    const Object *object = expression_object(image);

    if (!checker->language->is_opengl || type_is_counter(image->type) ||
        (object && (object->images || (object->residence == RESIDENCE_UNIFORM &&
                                       !type_is_block(type_innermost(object->type))))))
        return;
    for (uint32_t i = 0; i < checker->handle_types.count; i++)
        if (type_equal(checker->handle_types.items[i], image->type))
            return;
    VECTOR_PUSH(checker->arena, &checker->handle_types, image->type);
}

static bool check_builtin(Checker *checker, Expression *call)
{
    BuiltinOperand operands[MOST_BUILTIN_PARAMETERS];
    BuiltinUse use = {checker->diagnostics, checker->language, call->location, call->signature, operands};
    bool is_on_image = call->argument_count > 0 && call->arguments[0]->type->kind == TYPE_OPAQUE;

    for (uint32_t i = 0; i < call->argument_count; i++) {
        const Expression *argument = call->arguments[i];
        const Object *object = expression_object(argument);
        uint32_t flags = call->signature->parameters[i].flags;

        operands[i] =
            (BuiltinOperand){.location = argument->location,
                             .qualifiers = is_on_image ? image_qualifiers(argument) : argument->memory,
                             .image_format = object ? object->format : NULL};
        if ((flags & PARAMETER_CONSTANT || is_on_image) && expression_is_constant(argument))
            operands[i].constant = expression_bits(checker, argument);
        if (flags & (PARAMETER_OUT | PARAMETER_MEMORY))
            call->traits |= TRAIT_VARIES | TRAIT_EFFECTS;
        if (!(flags & PARAMETER_MEMORY) &&
            !check_arithmetic_type(checker, argument->type, argument->location, "an argument"))
            return false;
    }
    if (is_on_image)
        note_possible_handle(checker, call->arguments[0]);
    if (!builtin_is_constant(call->signature))
        call->traits |= TRAIT_VARIES;
    if (call->traits & TRAIT_VARIES)
        call->traits |= TRAIT_GUARDED;
    return builtin_check(&use);
}

static Expression *check_print(Checker *checker, Expressions arguments, Location location)
{
    check_extension(checker, location, GL_EXT_debug_printf, "'debugPrintfEXT'");
    if (arguments.count == 0 || arguments.items[0]->kind != EXPRESSION_STRING)
        return expression_error(checker, location, "the first argument of debugPrintfEXT must be a string");
    for (uint32_t i = 1; i < arguments.count; i++) {
        const Expression *argument = arguments.items[i];

        if (check_readable(checker, argument) && argument->type->contents & CONTAINS_OPAQUE)
            check_error(checker, argument->location, "an image or a sampler cannot be printed");
        if (argument->type->contents & CONTAINS_COOPERATIVE)
            check_error(checker, argument->location, "a cooperative matrix cannot be printed as a whole");
    }
    Expression *print = expression_with_arguments(checker, EXPRESSION_PRINT, &type_void, location, arguments);

    print->traits |= TRAIT_EFFECTS | TRAIT_GUARDED;
    return print;
}

/* Returns false, having said why, if the name is no function. */
static bool find_callee(Checker *checker, Name *name, Location location)
{
    if (!name->is_called)
        name->builtin = builtin_find(name->text);
    name->is_called = true;
    if (name->symbol && name->symbol->kind != SYMBOL_FUNCTION)
        check_error(checker, location, "'%s' is not a function here", name->text.bytes);
    else if (!name->symbol && !name->builtin)
        report_undeclared(checker, name, location, "function");
    else
        return true;
    return false;
}

/* The call f(void) has no arguments. */
Expressions check_void_argument(Checker *checker, const Type *type, Location location)
{
    if (type != &type_void)
        check_error(checker, location, "expected an expression, not a type");
    return (Expressions){0};
}

Expression *check_call(Checker *checker, Name *name, Expressions arguments, Location location)
{
    if (!name->symbol && string_is(name->text, "debugPrintfEXT"))
        return check_print(checker, arguments, location);
    const Type **types = ARENA_UNSET_ARRAY(checker->arena, const Type *, arguments.count);
    BuiltinQuery query = {checker->arena, checker->language, types, arguments.count};
    bool is_sound = find_callee(checker, name, location);

    for (uint32_t i = 0; i < arguments.count; i++) {
        types[i] = arguments.items[i]->type;
        is_sound &= types[i]->kind != TYPE_ERROR;
    }
    const Signature *signature = is_sound ? choose(checker, name, &query, location) : NULL;

    for (uint32_t i = 0; signature && i < arguments.count; i++)
        is_sound &= fit_argument(checker, signature, i, &arguments.items[i]);
    if (!signature || !is_sound)
        return expression_invalid(checker, location);

    Expression *call =
        expression_with_arguments(checker, EXPRESSION_CALL, signature->result, location, arguments);
    Mention mention = {MENTION_CALL, location, {.function = signature->function}};

    call->signature = signature;
    if (!signature->function && !check_builtin(checker, call))
        return expression_invalid(checker, location);
    if (!signature->function && expression_is_constant(call))
        expression_with_value(checker, call, fold_call(checker->program, name->text.bytes, call));
    if (!signature->function)
        return call;
    if (signature->function->intrinsic && arguments.count > 0 && types[0]->kind == TYPE_OPAQUE)
        note_possible_handle(checker, arguments.items[0]);
    call->traits |= TRAIT_VARIES | TRAIT_EFFECTS | TRAIT_GUARDED;
    VECTOR_PUSH(checker->arena, &checker->program->mentions, mention);
    return call;
}
