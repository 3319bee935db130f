/* Tokens, line continuations inside them, and the values of numbers. */
#include "frontend/glsl/lexer/lexer.h"
#include "frontend/glsl/lexer/number.h"
#include "support/bits.h"

#include <criterion/criterion.h>

static Escape escape;
static Arena arena = {.escape = &escape};
static Names names = {.arena = &arena};

static void release(void)
{
    arena_release(&arena);
}

TestSuite(lexer, .fini = release);

/* The tokens' texts with a bar after each. */
static const char *split(const char *source, bool skips_to_directive)
{
    Lexer lexer = lexer_begin(&names, string_from(source), 1);
    Text text = {.arena = &arena};

    if (skips_to_directive)
        lexer_skip_to_directive(&lexer);
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer))
        text_format(&text, "%.*s|", STRING_ARGUMENTS(token_text(token)));
    return text_terminated(&text);
}

Test(lexer, takes_the_longest_token)
{
    cr_assert_str_eq(split("a+++b<<=c^^d##e", false), "a|++|+|b|<<=|c|^^|d|##|e|");
    cr_assert_str_eq(split("0xE+1 1e+1 1.0.xx 1..x", false), "0xE|+|1|1e+1|1.0|.|xx|1.|.|x|");
}

Test(lexer, a_continuation_may_split_anything)
{
    cr_assert_str_eq(split("na\\\nme <\\\r\n<\\\n= 1e\\\n+\\\n5 \"a\\\nb\"", false), "name|<<=|1e+5|\"ab\"|");
    cr_assert_str_eq(split("a /\\\n* b *\\\n/ c // d \\\n e\nf", false), "a|c|\n|f|");
    cr_assert_str_eq(split("a\\\nbcdefghijklmnopqrstuvwxyz\\\n", false), "abcdefghijklmnopqrstuvwxyz|");
}

Test(lexer, skipping_sees_only_real_directives)
{
    cr_assert_str_eq(split("a # b\n/*\n#no */ c \\\n#no\n\"/*\"\n /**/ #yes", true), "#|yes|");
    cr_assert_str_eq(split("a\r\nb\rc # no\n\nd\r  #yes", true), "#|yes|");
    cr_assert_str_eq(split("a\nb", true), "");
    cr_assert_str_eq(split("a /* never closed\n#no", true), "/*|");
}

static uint64_t bits_of(const char *text, Scalar scalar)
{
    Number number = number_read(&arena, string_from(text));

    cr_assert_null(number.error, "%s", text);
    cr_assert_eq(number.scalar, scalar, "%s", text);
    return number.bits;
}

Test(lexer, numbers_have_the_values_that_c_gives_them)
{
    cr_assert_eq(bits_of("0777", SCALAR_INT), 0777);
    cr_assert_eq(bits_of("0XaBcDeFu", SCALAR_UINT), 0xabcdef);
    cr_assert_eq(bits_of("18446744073709551615UL", SCALAR_UINT64), UINT64_MAX);
    cr_assert_eq(bits_of("0.1", SCALAR_FLOAT), float_to_bits(0.1F));
    cr_assert_eq(bits_of("09.5", SCALAR_FLOAT), float_to_bits(9.5F));
    cr_assert_eq(bits_of("1e-45", SCALAR_FLOAT), 1);
    cr_assert_eq(bits_of("1e99999999999", SCALAR_FLOAT), 0x7f800000);
    cr_assert_eq(bits_of("1234.567891lf", SCALAR_DOUBLE), double_to_bits(1234.567891));
    cr_assert_eq(bits_of("3.14159265358979323846e-2LF", SCALAR_DOUBLE),
                 double_to_bits(3.14159265358979323846e-2));
    cr_assert_eq(bits_of("65504.0hf", SCALAR_FLOAT16), 0x7bff);
    cr_assert_not_null(number_read(&arena, string_from("18446744073709551616ul")).error);
}
