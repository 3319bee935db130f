/* Symbols and expressions, with the operators and precedence of the GNU assembler, as LLVM has them.
 *
 * An expression is folded as it is parsed, with the values that its symbols have at that point. Only what
 * waits for a later definition remains as a tree. */
#include "target-amdgpu/assembler/state.h"

#include "support/bits.h"

#include <inttypes.h>

/*    name           spelling       precedence; 0 for a function */
/* clang-format off */
#define OPERATORS(X)                       \
    X(EITHER,        "||",            1)   \
    X(BOTH,          "&&",            2)   \
    X(EQUAL,         "==",            3)   \
    X(UNEQUAL,       "!=",            3)   \
    X(DIFFERENT,     "<>",            3)   \
    X(LESS,          "<",             3)   \
    X(AT_MOST,       "<=",            3)   \
    X(GREATER,       ">",             3)   \
    X(AT_LEAST,      ">=",            3)   \
    X(ADD,           "+",             4)   \
    X(SUBTRACT,      "-",             4)   \
    X(OR,            "|",             5)   \
    X(XOR,           "^",             5)   \
    X(AND,           "&",             5)   \
    X(MULTIPLY,      "*",             6)   \
    X(DIVIDE,        "/",             6)   \
    X(REMAINDER,     "%",             6)   \
    X(SHIFT_LEFT,    "<<",            6)   \
    X(SHIFT_RIGHT,   ">>",            6)   \
    X(MAXIMUM,       "max",           0)   \
    X(UNION,         "or",            0)   \
    X(ALIGN,         "alignto",       0)   \
    X(TOTAL_VGPRS,   "totalnumvgprs", 0)   \
    X(EXTRA_SGPRS,   "extrasgprs",    0)
/* clang-format on */

typedef enum ExpressionKind {
#define X(name, ...) EXPRESSION_##name,
    OPERATORS(X)
#undef X
        EXPRESSION_KNOWN,
    EXPRESSION_SYMBOL,
} ExpressionKind;

static const struct {
    char spelling[14];
    uint8_t precedence;
} operators[] = {
#define X(name, spelling, precedence) {spelling, precedence},
    OPERATORS(X)
#undef X
};

AssemblerSymbol *as_symbol_named(Assembler *as, String name)
{
    void **slot = string_map_slot(as->arena, &as->symbols_by_name, name);

    if (!*slot) {
        AssemblerSymbol *symbol = ARENA_NEW(as->arena, AssemblerSymbol);

        as_count_item(as);
        symbol->name = name;
        *slot = symbol;
        VECTOR_PUSH(as->arena, &as->symbols, symbol);
    }
    return *slot;
}

/* A label that is a number can be defined many times. Each time gets a name that no user can write. */
static AssemblerSymbol *local_label(Assembler *as, uint64_t number, uint32_t instance)
{
    return as_symbol_named(as, string_from(string_format(as->arena, ".L%" PRIu64 "\n%u", number, instance)));
}

AssemblerSymbol *as_symbol_for_local_label(Assembler *as, uint64_t number)
{
    return local_label(as, number, ++*integer_map_slot(as->arena, &as->local_label_counts, number));
}

void as_symbol_assign(Assembler *as, String name, Expression value)
{
    AssemblerSymbol *symbol = as_symbol_named(as, name);

    if (symbol->is_label) {
        as_fail(as, name.bytes, "'%.*s' is already a label", BRIEFLY(name));
        return;
    }
    /* Trees may point at the old symbol, and must keep the meaning that it had for them. */
    if (symbol->definition && symbol != as->next_free_vgpr && symbol != as->next_free_sgpr) {
        *string_map_slot(as->arena, &as->symbols_by_name, name) = NULL;
        symbol = as_symbol_named(as, name);
    }
    symbol->definition = as_expression_keep(as, value);
    symbol->is_known = value.kind == EXPRESSION_KNOWN;
    symbol->amount = value.amount;
}

static bool is_number(const Amount *amount)
{
    return !amount->section && amount->part == PART_WHOLE;
}

static int64_t compare(ExpressionKind kind, int64_t a, int64_t b)
{
    switch (kind) {
    case EXPRESSION_EQUAL: return a == b;
    case EXPRESSION_LESS: return a < b;
    case EXPRESSION_AT_MOST: return a <= b;
    case EXPRESSION_GREATER: return a > b;
    case EXPRESSION_AT_LEAST: return a >= b;
    default: return a != b;
    }
}

/* The divisor is not 0. A true comparison gives -1. */
static uint64_t calculate(ExpressionKind kind, uint64_t a, uint64_t b)
{
    switch (kind) {
    case EXPRESSION_EITHER: return a || b;
    case EXPRESSION_BOTH: return a && b;
    case EXPRESSION_ADD: return a + b;
    case EXPRESSION_SUBTRACT: return a - b;
    case EXPRESSION_OR:
    case EXPRESSION_UNION: return a | b;
    case EXPRESSION_XOR: return a ^ b;
    case EXPRESSION_AND: return a & b;
    case EXPRESSION_MULTIPLY: return a * b;
    case EXPRESSION_DIVIDE: return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    case EXPRESSION_REMAINDER: return b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
    case EXPRESSION_SHIFT_LEFT: return b < 64 ? a << b : 0;
    case EXPRESSION_SHIFT_RIGHT: return b < 64 ? a >> b : 0;
    case EXPRESSION_MAXIMUM:
    case EXPRESSION_TOTAL_VGPRS: return (uint64_t)MAX((int64_t)a, (int64_t)b);
    case EXPRESSION_ALIGN: return divide_up(a, b) * b;
    case EXPRESSION_EXTRA_SGPRS: return a ? 2 : 0; /* for VCC; the other arguments are for older targets */
    default: return (uint64_t)-compare(kind, (int64_t)a, (int64_t)b);
    }
}

/* Leaves the result in `a`. */
static void apply(Assembler *as, ExpressionKind kind, const char *place, Amount *a, const Amount *b)
{
    Amount result = kind == EXPRESSION_ADD && is_number(a) ? *b : *a;
    bool is_offset = (kind == EXPRESSION_ADD && (is_number(a) || is_number(b))) ||
                     (kind == EXPRESSION_SUBTRACT && is_number(b));
    bool is_distance = kind == EXPRESSION_SUBTRACT && a->section && b->section && !a->minus && !b->minus &&
                       a->part == PART_WHOLE && b->part == PART_WHOLE;

    if (b->number == 0 &&
        (kind == EXPRESSION_DIVIDE || kind == EXPRESSION_REMAINDER || kind == EXPRESSION_ALIGN)) {
        as_fail(as, place, "division by zero");
        return;
    }
    if (is_distance && a->section == b->section)
        result.section = NULL;
    else if (is_distance)
        result.minus = b->section;
    else if (!is_offset && !(is_number(a) && is_number(b)))
        as_fail(as, place, "an address can only be offset by a number, or subtracted from another");
    result.number = (int64_t)calculate(kind, (uint64_t)a->number, (uint64_t)b->number);
    result.from_labels = a->from_labels || b->from_labels;
    *a = result;
}

const Expression *as_expression_keep(Assembler *as, Expression expression)
{
    as_count_item(as);
    return arena_copy(as->arena, &expression, sizeof expression);
}

/* The parser below recurses as deep as the limit on nesting. It writes its results in place, and leaves all
 * that needs room to functions that are not inlined, so that its own frames stay small. */
#define LEAF __attribute__((noinline)) static

LEAF void set_number(Expression *result, const char *place, int64_t number)
{
    *result = (Expression){EXPRESSION_KNOWN, place, .amount.number = number};
}

/* Leaves the result in `left`. */
LEAF void combine(Assembler *as, ExpressionKind kind, Expression *left, const Expression *right)
{
    Expression result = {kind, .place = left->place};

    if (left->kind == EXPRESSION_KNOWN && right->kind == EXPRESSION_KNOWN) {
        apply(as, kind, left->place, &left->amount, &right->amount);
        return;
    }
    result.left = as_expression_keep(as, *left);
    result.right = as_expression_keep(as, *right);
    *left = result;
}

static AddressPart parse_part(Assembler *as)
{
    const char *place = as_place(as);

    if (!as_accept(as, "@"))
        return PART_WHOLE;
    if (as_accept(as, "rel64"))
        return PART_RELATIVE_64;
    if (as_accept(as, "rel32")) {
        if (!as_accept(as, "@") || as_accept(as, "lo"))
            return PART_RELATIVE_LOW;
        if (as_accept(as, "hi"))
            return PART_RELATIVE_HIGH;
    }
    as_fail(as, place, "not supported: this relocation; expected @rel32@lo, @rel32@hi or @rel64");
    return PART_WHOLE;
}

static void refer_to(Assembler *as, AssemblerSymbol *symbol, Expression *result)
{
    AddressPart part = parse_part(as);

    result->kind = symbol->is_known ? EXPRESSION_KNOWN : EXPRESSION_SYMBOL;
    result->symbol = symbol;
    if (symbol->is_known)
        result->amount = symbol->amount;
    if (part != PART_WHOLE)
        result->amount.part = part;
}

LEAF void parse_symbol(Assembler *as, Expression *result)
{
    if (!as_accept(as, ".")) {
        refer_to(as, as_symbol_named(as, as_name(as)), result);
        return;
    }

    AssemblerSymbol *here = ARENA_NEW(as->arena, AssemblerSymbol);

    as_count_item(as);
    as_emit_label(as, here);
    refer_to(as, here, result);
}

/* Also `1b` and `1f`: the nearest label 1, backward and forward. */
LEAF void parse_number(Assembler *as, Expression *result)
{
    Lexeme lexeme = as_take(as), digits = {LEXEME_NUMBER, {lexeme.text.bytes, lexeme.text.length - 1}};
    char direction = lexeme.text.bytes[digits.text.length];
    uint64_t number = 0;

    if (lexeme_integer(lexeme, &number))
        result->amount.number = (int64_t)number;
    else if ((direction == 'b' || direction == 'f') && lexeme_integer(digits, &number))
        refer_to(
            as,
            local_label(as, number, integer_map_find(&as->local_label_counts, number) + (direction == 'f')),
            result);
    else
        as_fail(as, lexeme.text.bytes, "expected an integer of at most 64 bits");
}

LEAF void parse_character(Assembler *as, Expression *result)
{
    Text bytes = {.arena = as->arena};

    if (!lexeme_unquote(as_take(as), &bytes) || bytes.length != 1)
        as_fail(as, result->place, "expected one character between the quotes");
    result->amount.number = (unsigned char)*text_terminated(&bytes);
}

/* Applies a unary operator by way of the binary ones. */
LEAF void apply_prefix(Assembler *as, char sign, Expression *operand)
{
    Expression number;

    set_number(&number, operand->place, sign == '!' ? 0 : -1);
    if (sign == '!') {
        combine(as, EXPRESSION_EQUAL, operand, &number);
        number.amount.number = -1;
    }
    if (sign != '+')
        combine(as, sign == '~' ? EXPRESSION_XOR : EXPRESSION_MULTIPLY, operand, &number);
}

/* The operator or function that the next lexeme spells, from `first` on; EXPRESSION_KNOWN if there is none.
 */
LEAF ExpressionKind next_operator(const Assembler *as, ExpressionKind first)
{
    while (first < EXPRESSION_KNOWN && !as_sees(as, 0, operators[first].spelling))
        first++;
    return first;
}

static bool descend(Assembler *as, const char *place)
{
    if (as->depth < LIMIT_NESTING) {
        as->depth++;
        return true;
    }
    as_fail(as, place, "this is nested deeper than the limit of %d", LIMIT_NESTING);
    return false;
}

static void parse_binary(Assembler *as, unsigned lowest_precedence, Expression *result);

static void parse_call(Assembler *as, Expression *result)
{
    ExpressionKind kind = next_operator(as, EXPRESSION_MAXIMUM);
    Expression argument;

    if (kind == EXPRESSION_KNOWN) {
        as_fail(as, result->place, "unknown function '%.*s'", BRIEFLY(as->next->text));
        return;
    }
    as->next += 2;
    parse_binary(as, 1, result);
    while (as_accept(as, ",")) {
        parse_binary(as, 1, &argument);
        combine(as, kind, result, &argument);
    }
    as_expect(as, ")");
}

static void parse_term(Assembler *as, Expression *result)
{
    const char *place = as_place(as);
    LexemeKind kind = as->next->kind;

    set_number(result, place, 0);
    if (!descend(as, place))
        return;
    if (kind == LEXEME_WORD && as_sees(as, 1, "(")) {
        parse_call(as, result);
    } else if (kind == LEXEME_WORD || kind == LEXEME_STRING) {
        parse_symbol(as, result);
    } else if (kind == LEXEME_NUMBER) {
        parse_number(as, result);
    } else if (kind == LEXEME_CHARACTER) {
        parse_character(as, result);
    } else if (as_accept(as, "(")) {
        parse_binary(as, 1, result);
        as_expect(as, ")");
    } else if (as_accept(as, "+") || as_accept(as, "-") || as_accept(as, "~") || as_accept(as, "!")) {
        parse_term(as, result);
        apply_prefix(as, *place, result);
    } else {
        as_expected(as, "a number or a symbol");
    }
    result->place = place;
    as->depth--;
}

static void parse_binary(Assembler *as, unsigned lowest_precedence, Expression *result)
{
    Expression right;

    parse_term(as, result);
    while (as->next->kind == LEXEME_SIGN && *as_place(as) != ',') {
        ExpressionKind kind = next_operator(as, EXPRESSION_EITHER);

        if (kind == EXPRESSION_KNOWN || operators[kind].precedence < lowest_precedence ||
            !descend(as, as_place(as)))
            break;
        as->next++;
        parse_binary(as, operators[kind].precedence + 1U, &right);
        combine(as, kind, result, &right);
        as->depth--;
    }
}

Expression as_expression_parse(Assembler *as)
{
    Expression expression;

    parse_binary(as, 1, &expression);
    return expression;
}

Expression as_expression_parse_term(Assembler *as)
{
    Expression expression;

    parse_term(as, &expression);
    return expression;
}

bool as_expression_is_number(const Expression *expression, int64_t *number)
{
    *number = expression->amount.number;
    return expression->kind == EXPRESSION_KNOWN && is_number(&expression->amount) &&
           !expression->amount.from_labels;
}

int64_t as_expression_parse_number(Assembler *as, int64_t lowest, int64_t highest)
{
    Expression expression = as_expression_parse(as);
    int64_t number = expression.amount.number;

    if (expression.kind != EXPRESSION_KNOWN || !is_number(&expression.amount))
        as_fail(as, expression.place, "expected a number that is known at this point");
    else if (number < lowest || number > highest)
        as_fail(as, expression.place, "expected a number from %" PRId64 " to %" PRId64, lowest, highest);
    return as->failed ? MAX(lowest, 0) : number;
}

static void evaluate(Assembler *as, const Expression *expression, Amount *result);

static void evaluate_symbol(Assembler *as, const Expression *reference, Amount *result)
{
    AssemblerSymbol *symbol = reference->symbol;

    if (symbol->is_being_evaluated) {
        as_fail(as, reference->place, "this symbol is defined by way of itself");
    } else if (!symbol->is_known && !symbol->definition) {
        as_fail(as, reference->place, "this symbol is not defined");
    } else if (!symbol->is_known) {
        symbol->is_being_evaluated = true;
        evaluate(as, symbol->definition, &symbol->amount);
        symbol->is_being_evaluated = false;
        symbol->is_known = true;
    }
    *result = symbol->amount;
    if (reference->amount.part != PART_WHOLE)
        result->part = reference->amount.part;
}

static void evaluate(Assembler *as, const Expression *expression, Amount *result)
{
    Amount right;

    *result = expression->amount;
    if (expression->kind == EXPRESSION_KNOWN || as->failed || !descend(as, expression->place))
        return;
    if (expression->kind == EXPRESSION_SYMBOL) {
        evaluate_symbol(as, expression, result);
    } else {
        evaluate(as, expression->left, result);
        evaluate(as, expression->right, &right);
        apply(as, (ExpressionKind)expression->kind, expression->place, result, &right);
    }
    as->depth--;
}

bool as_expression_evaluate(Assembler *as, const Expression *expression, Amount *amount)
{
    as->failed = false;
    evaluate(as, expression, amount);
    return !as->failed;
}

bool as_expression_evaluate_number(Assembler *as, const Expression *expression, int64_t *number)
{
    Amount amount;

    if (as_expression_evaluate(as, expression, &amount) && !is_number(&amount))
        as_fail(as, expression->place, "expected a number, not an address");
    *number = amount.number;
    return !as->failed;
}
