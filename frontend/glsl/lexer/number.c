/* Numeric literals. */
#include "frontend/glsl/lexer/number.h"

#include "support/half.h"

#include <stdlib.h>

/* The suffix may be in upper or lower case. */
typedef struct Suffix {
    char letters[3];
    Scalar scalar;
} Suffix;

static const Suffix suffixes[] = {
    {"u", SCALAR_UINT},  {"f", SCALAR_FLOAT},   {"l", SCALAR_INT64},   {"ul", SCALAR_UINT64},
    {"s", SCALAR_INT16}, {"us", SCALAR_UINT16}, {"lf", SCALAR_DOUBLE}, {"hf", SCALAR_FLOAT16},
};

enum { NOT_A_DIGIT = 16, LARGEST_EXPONENT = 100000 };

static unsigned digit_value(String text, size_t at)
{
    unsigned character = at < text.length ? (unsigned char)text.bytes[at] : 0, letter = character | ' ';

    if (character >= '0' && character <= '9')
        return character - '0';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : NOT_A_DIGIT;
}

static bool has_one_of(String text, size_t at, char one, char other)
{
    return at < text.length && (text.bytes[at] == one || text.bytes[at] == other);
}

/* Changes `*scalar`, the type of a number without a suffix, to what the text from `at` on asks for. Returns
 * false if that is no suffix for this kind of number. */
static bool read_suffix(String text, size_t at, Scalar *scalar)
{
    size_t length = text.length - at;

    if (length == 0 || length > 2)
        return length == 0;

    int first = text.bytes[at] | ' ', second = length == 2 ? text.bytes[at + 1] | ' ' : '\0';

    for (const Suffix *suffix = suffixes; suffix < suffixes + COUNT_OF(suffixes); suffix++)
        if (suffix->letters[0] == first && suffix->letters[1] == second &&
            scalar_is_float(suffix->scalar) == scalar_is_float(*scalar)) {
            *scalar = suffix->scalar;
            return true;
        }
    return false;
}

static Number read_integer(String text, size_t at, unsigned base)
{
    size_t start = at;
    uint64_t value = 0;
    Scalar scalar = SCALAR_INT;
    const char *error = NULL;

    for (unsigned digit; (digit = digit_value(text, at)) < MAX(base, 10); at++) {
        if (digit >= base)
            error = "invalid digit in an octal number";
        if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit, &value))
            error = "integer is too large for its type";
    }
    if (!read_suffix(text, at, &scalar))
        error = "invalid suffix on an integer";
    else if (at == start)
        error = "hexadecimal number has no digits";
    else if (value > low_mask(scalar_bits(scalar)))
        error = "integer is too large for its type";
    return (Number){.scalar = scalar, .bits = value, .error = error};
}

/* strtod expects the locale's decimal point, so it is given a form that has none. */
static double decimal_value(Arena *arena, String mantissa, int exponent)
{
    static const double exact_powers[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    const char *point = memchr(mantissa.bytes, '.', mantissa.length);
    int before = point ? (int)(point - mantissa.bytes) : (int)mantissa.length;
    int after = point ? (int)mantissa.length - before - 1 : 0;

    if (exponent == 0 && mantissa.length < COUNT_OF(exact_powers)) {
        double digits = 0;

        for (size_t i = 0; i < mantissa.length; i++)
            if (mantissa.bytes[i] != '.')
                digits = digits * 10 + digit_value(mantissa, i);
        return digits / exact_powers[after];
    }
    return strtod(string_format(arena, "%.*s%.*se%d", before, mantissa.bytes, after, point ? point + 1 : "",
                                exponent - after),
                  NULL);
}

/* `at` is past the digits before the point. */
static Number read_float(Arena *arena, String text, size_t at)
{
    int exponent = 0;

    if (has_one_of(text, at, '.', '.'))
        for (at++; digit_value(text, at) < 10;)
            at++;
    String mantissa = {text.bytes, at};

    if (has_one_of(text, at, 'e', 'E')) {
        int sign = has_one_of(text, at + 1, '-', '-') ? -1 : 1;

        at += has_one_of(text, at + 1, '+', '-') ? 2 : 1;
        if (digit_value(text, at) >= 10)
            return (Number){.scalar = SCALAR_FLOAT, .error = "exponent has no digits"};
        for (; digit_value(text, at) < 10; at++)
            exponent = MIN(exponent * 10 + (int)digit_value(text, at), LARGEST_EXPONENT);
        exponent *= sign;
    }
    Number number = {.scalar = SCALAR_FLOAT};
    double value = decimal_value(arena, mantissa, exponent);

    if (!read_suffix(text, at, &number.scalar))
        number.error = "invalid suffix on a floating-point number";
    if (number.scalar == SCALAR_FLOAT16)
        number.bits = half_from_double(value, ROUND_NEAREST_EVEN);
    else
        number.bits = number.scalar == SCALAR_DOUBLE ? double_to_bits(value) : float_to_bits((float)value);
    number.real = value;
    return number;
}

Number number_read(Arena *arena, String text)
{
    size_t digits = 0;

    if (text.bytes[0] == '0' && has_one_of(text, 1, 'x', 'X'))
        return read_integer(text, 2, 16);
    while (digit_value(text, digits) < 10)
        digits++;
    if (has_one_of(text, digits, '.', '.') || has_one_of(text, digits, 'e', 'E'))
        return read_float(arena, text, digits);
    return read_integer(text, 0, text.bytes[0] == '0' ? 8 : 10);
}
