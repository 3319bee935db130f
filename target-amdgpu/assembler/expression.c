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

static bool is_number(Amount amount)
{
    return !amount.section && amount.part == PART_WHOLE;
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

static Amount apply(Assembler *as, ExpressionKind kind, const char *place, Amount a, Amount b)
{
    Amount result = kind == EXPRESSION_ADD && is_number(a) ? b : a;
    bool is_offset = (kind == EXPRESSION_ADD && (is_number(a) || is_number(b))) ||
                     (kind == EXPRESSION_SUBTRACT && is_number(b));
    bool is_distance = kind == EXPRESSION_SUBTRACT && a.section && b.section && !a.minus && !b.minus &&
                       a.part == PART_WHOLE && b.part == PART_WHOLE;

    if (b.number == 0 &&
        (kind == EXPRESSION_DIVIDE || kind == EXPRESSION_REMAINDER || kind == EXPRESSION_ALIGN)) {
        as_fail(as, place, "division by zero");
        return a;
    }
    if (is_distance && a.section == b.section)
        result.section = NULL;
    else if (is_distance)
        result.minus = b.section;
    else if (!is_offset && !(is_number(a) && is_number(b)))
        as_fail(as, place, "an address can only be offset by a number, or subtracted from another");
    result.number = (int64_t)calculate(kind, (uint64_t)a.number, (uint64_t)b.number);
    result.from_labels = a.from_labels || b.from_labels;
    return result;
}

const Expression *as_expression_keep(Assembler *as, Expression expression)
{
    as_count_item(as);
    return arena_copy(as->arena, &expression, sizeof expression);
}

static Expression known_number(const char *place, int64_t number)
{
    return (Expression){EXPRESSION_KNOWN, place, .amount.number = number};
}

static Expression combine(Assembler *as, ExpressionKind kind, Expression left, Expression right)
{
    Expression result = {kind, .place = left.place};

    if (left.kind == EXPRESSION_KNOWN && right.kind == EXPRESSION_KNOWN) {
        left.amount = apply(as, kind, left.place, left.amount, right.amount);
        return left;
    }
    result.left = as_expression_keep(as, left);
    result.right = as_expression_keep(as, right);
    return result;
}

static Expression parse_binary(Assembler *as, unsigned lowest_precedence);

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

static Expression refer_to(Assembler *as, const char *place, AssemblerSymbol *symbol)
{
    Expression reference = {EXPRESSION_SYMBOL, place, .symbol = symbol};
    AddressPart part = parse_part(as);

    if (symbol->is_known) {
        reference.kind = EXPRESSION_KNOWN;
        reference.amount = symbol->amount;
    }
    if (part != PART_WHOLE)
        reference.amount.part = part;
    return reference;
}

static Expression parse_call(Assembler *as, Lexeme name)
{
    ExpressionKind kind = EXPRESSION_MAXIMUM;

    while (kind < EXPRESSION_KNOWN && !string_is(name.text, operators[kind].spelling))
        kind++;
    if (kind == EXPRESSION_KNOWN)
        as_fail(as, name.text.bytes, "unknown function '%.*s'", BRIEFLY(name.text));

    Expression result = parse_binary(as, 1);

    while (as_accept(as, ",")) {
        Expression argument = parse_binary(as, 1);

        result = combine(as, kind, result, argument);
    }
    as_expect(as, ")");
    result.place = name.text.bytes;
    return result;
}

static Expression parse_word(Assembler *as)
{
    Lexeme word = *as->next;
    String name = as_name(as);

    if (as_accept(as, "("))
        return parse_call(as, word);
    if (!string_is(word.text, "."))
        return refer_to(as, word.text.bytes, as_symbol_named(as, name));

    AssemblerSymbol *here = ARENA_NEW(as->arena, AssemblerSymbol);

    as_count_item(as);
    as_emit_label(as, here);
    return refer_to(as, word.text.bytes, here);
}

/* Also `1b` and `1f`: the nearest label 1, backward and forward. */
static Expression parse_number(Assembler *as)
{
    Lexeme lexeme = as_take(as), digits = {LEXEME_NUMBER, {lexeme.text.bytes, lexeme.text.length - 1}};
    char direction = lexeme.text.bytes[digits.text.length];
    uint64_t number = 0;

    if (lexeme_integer(lexeme, &number))
        return known_number(lexeme.text.bytes, (int64_t)number);
    if ((direction == 'b' || direction == 'f') && lexeme_integer(digits, &number)) {
        uint32_t instance = integer_map_find(&as->local_label_counts, number) + (direction == 'f');

        return refer_to(as, lexeme.text.bytes, local_label(as, number, instance));
    }
    as_fail(as, lexeme.text.bytes, "expected an integer of at most 64 bits");
    return known_number(lexeme.text.bytes, 0);
}

static Expression parse_character(Assembler *as)
{
    Lexeme lexeme = as_take(as);
    Text bytes = {.arena = as->arena};

    if (!lexeme_unquote(lexeme, &bytes) || bytes.length != 1)
        as_fail(as, lexeme.text.bytes, "expected one character between the quotes");
    return known_number(lexeme.text.bytes, (unsigned char)*text_terminated(&bytes));
}

static Expression parse_prefixed(Assembler *as)
{
    const char *place = as_place(as);
    Expression result = known_number(place, 0);

    if (as_accept(as, "(")) {
        result = parse_binary(as, 1);
        as_expect(as, ")");
    } else if (as_accept(as, "+")) {
        result = as_expression_parse_term(as);
    } else if (as_accept(as, "-")) {
        result = combine(as, EXPRESSION_SUBTRACT, result, as_expression_parse_term(as));
    } else if (as_accept(as, "~")) {
        result = combine(as, EXPRESSION_XOR, known_number(place, -1), as_expression_parse_term(as));
    } else if (as_accept(as, "!")) {
        result = combine(as, EXPRESSION_EQUAL, result, as_expression_parse_term(as));
        result = combine(as, EXPRESSION_AND, result, known_number(place, 1));
    } else {
        as_expected(as, "a number or a symbol");
    }
    result.place = place;
    return result;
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

Expression as_expression_parse_term(Assembler *as)
{
    Expression result = known_number(as_place(as), 0);

    if (!descend(as, result.place))
        return result;
    switch (as->next->kind) {
    case LEXEME_WORD:
    case LEXEME_STRING: result = parse_word(as); break;
    case LEXEME_NUMBER: result = parse_number(as); break;
    case LEXEME_CHARACTER: result = parse_character(as); break;
    default: result = parse_prefixed(as); break;
    }
    as->depth--;
    return result;
}

static Expression parse_binary(Assembler *as, unsigned lowest_precedence)
{
    Expression left = as_expression_parse_term(as);

    while (as->next->kind == LEXEME_SIGN && !as_sees(as, 0, ",")) {
        ExpressionKind kind = 0;

        while (operators[kind].precedence && !as_sees(as, 0, operators[kind].spelling))
            kind++;
        if (operators[kind].precedence < lowest_precedence || !descend(as, as_place(as)))
            break;
        as_take(as);
        left = combine(as, kind, left, parse_binary(as, operators[kind].precedence + 1U));
        as->depth--;
    }
    return left;
}

Expression as_expression_parse(Assembler *as)
{
    return parse_binary(as, 1);
}

bool as_expression_is_number(const Expression *expression, int64_t *number)
{
    *number = expression->amount.number;
    return expression->kind == EXPRESSION_KNOWN && is_number(expression->amount) &&
           !expression->amount.from_labels;
}

int64_t as_expression_parse_number(Assembler *as, int64_t lowest, int64_t highest)
{
    Expression expression = parse_binary(as, 1);
    int64_t number = expression.amount.number;

    if (expression.kind != EXPRESSION_KNOWN || !is_number(expression.amount))
        as_fail(as, expression.place, "expected a number that is known at this point");
    else if (number < lowest || number > highest)
        as_fail(as, expression.place, "expected a number from %" PRId64 " to %" PRId64, lowest, highest);
    return as->failed ? MAX(lowest, 0) : number;
}

static Amount evaluate(Assembler *as, const Expression *expression);

static Amount evaluate_symbol(Assembler *as, const Expression *reference)
{
    AssemblerSymbol *symbol = reference->symbol;

    if (symbol->is_being_evaluated) {
        as_fail(as, reference->place, "this symbol is defined by way of itself");
    } else if (!symbol->is_known && !symbol->definition) {
        as_fail(as, reference->place, "this symbol is not defined");
    } else if (!symbol->is_known) {
        symbol->is_being_evaluated = true;
        symbol->amount = evaluate(as, symbol->definition);
        symbol->is_being_evaluated = false;
        symbol->is_known = true;
    }

    Amount amount = symbol->amount;

    if (reference->amount.part != PART_WHOLE)
        amount.part = reference->amount.part;
    return amount;
}

static Amount evaluate(Assembler *as, const Expression *expression)
{
    Amount result = expression->amount;

    if (expression->kind == EXPRESSION_KNOWN || as->failed || !descend(as, expression->place))
        return result;
    if (expression->kind == EXPRESSION_SYMBOL) {
        result = evaluate_symbol(as, expression);
    } else {
        Amount left = evaluate(as, expression->left);

        result = apply(as, (ExpressionKind)expression->kind, expression->place, left,
                       evaluate(as, expression->right));
    }
    as->depth--;
    return result;
}

bool as_expression_evaluate(Assembler *as, const Expression *expression, Amount *amount)
{
    as->failed = false;
    *amount = evaluate(as, expression);
    return !as->failed;
}

bool as_expression_evaluate_number(Assembler *as, const Expression *expression, int64_t *number)
{
    Amount amount;

    if (as_expression_evaluate(as, expression, &amount) && !is_number(amount))
        as_fail(as, expression->place, "expected a number, not an address");
    *number = amount.number;
    return !as->failed;
}
