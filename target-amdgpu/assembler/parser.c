/* Stepping through the lexemes of a line, and reporting what is wrong with them. */
#include "target-amdgpu/assembler/state.h"

Location parser_location(const Assembler *as, const char *place)
{
    return as->start + (Location)(place - as->source.bytes);
}

void parser_fail(Assembler *as, const char *place, const char *format, ...)
{
    va_list arguments;

    while (!parser_at_end(as))
        as->next++;
    if (as->failed)
        return;
    as->failed = true;
    va_start(arguments, format);
    diagnose_list(as->diagnostics, SEVERITY_ERROR, parser_location(as, place), format, arguments);
    va_end(arguments);
}

void parser_expected(Assembler *as, const char *what)
{
    if (as->next->kind == LEXEME_UNCLOSED)
        parser_fail(as, parser_place(as), "this %s does not end",
                    *parser_place(as) == '/' ? "comment" : "string");
    else
        parser_fail(as, parser_place(as), "expected %s", what);
}

Lexeme parser_take(Assembler *as)
{
    return parser_at_end(as) ? *as->next : *as->next++;
}

bool parser_accept(Assembler *as, const char *text)
{
    if (!parser_sees(as, 0, text))
        return false;
    as->next++;
    return true;
}

void parser_expect(Assembler *as, const char *text)
{
    if (!parser_accept(as, text) && !as->failed)
        parser_expected(as, string_format(as->arena, "'%s'", text));
}

String parser_string(Assembler *as)
{
    Text bytes = {.arena = as->arena};
    const char *place = parser_place(as);

    if (as->next->kind != LEXEME_STRING)
        parser_expected(as, "a string");
    else if (!lexeme_unquote(parser_take(as), &bytes))
        parser_fail(as, place, "this string has an unknown escape");
    return text_string(&bytes);
}

String parser_name(Assembler *as)
{
    Lexeme lexeme = *as->next;

    if (lexeme.kind != LEXEME_WORD && (lexeme.kind != LEXEME_STRING || lexeme.text.length == 2)) {
        parser_expected(as, "a name");
        return as->next->text;
    }
    as->next++;
    return lexeme.kind == LEXEME_WORD ? lexeme.text : (String){lexeme.text.bytes + 1, lexeme.text.length - 2};
}

void parser_count_item(Assembler *as)
{
    if (++as->items > LIMIT_ASSEMBLER_ITEMS)
        diagnose_fatal(as->diagnostics, parser_location(as, parser_place(as)),
                       "more than the limit of %d symbols, terms and instructions to lower",
                       LIMIT_ASSEMBLER_ITEMS);
}

bool parser_next_line(Assembler *as)
{
    if (!parser_at_end(as))
        parser_expected(as, "the end of the line");
    as->failed = false;
    if (!scanner_next_line(as->arena, &as->scanner)) {
        as->end = (Lexeme){LEXEME_END, {as->scanner.end, 0}};
        as->next = &as->end;
        return false;
    }
    as->next = as->scanner.line.items;
    if (as->scanner.line.count > MAX_LINE_LEXEMES)
        parser_fail(as, parser_place(as), "this line has more than the limit of %d tokens", MAX_LINE_LEXEMES);
    return true;
}
