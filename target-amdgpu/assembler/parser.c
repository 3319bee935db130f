/* Stepping through the lexemes of a line, and reporting what is wrong with them. */
#include "target-amdgpu/assembler/state.h"

Location as_location(const Assembler *as, const char *place)
{
    return as->start + (Location)(place - as->source.bytes);
}

void as_fail(Assembler *as, const char *place, const char *format, ...)
{
    va_list arguments;

    while (!as_at_end(as))
        as->next++;
    if (as->failed)
        return;
    as->failed = true;
    va_start(arguments, format);
    diagnose_list(as->diagnostics, SEVERITY_ERROR, as_location(as, place), format, arguments);
    va_end(arguments);
}

void as_expected(Assembler *as, const char *what)
{
    if (as->next->kind == LEXEME_UNCLOSED)
        as_fail(as, as_place(as), "this %s does not end", *as_place(as) == '/' ? "comment" : "string");
    else
        as_fail(as, as_place(as), "expected %s", what);
}

Lexeme as_take(Assembler *as)
{
    return as_at_end(as) ? *as->next : *as->next++;
}

bool as_accept(Assembler *as, const char *text)
{
    if (!as_sees(as, 0, text))
        return false;
    as->next++;
    return true;
}

void as_expect(Assembler *as, const char *text)
{
    if (!as_accept(as, text) && !as->failed)
        as_expected(as, string_format(as->arena, "'%s'", text));
}

String as_string(Assembler *as)
{
    Text bytes = {.arena = as->arena};
    const char *place = as_place(as);

    if (as->next->kind != LEXEME_STRING)
        as_expected(as, "a string");
    else if (!lexeme_unquote(as_take(as), &bytes))
        as_fail(as, place, "this string has an unknown escape");
    return text_string(&bytes);
}

String as_name(Assembler *as)
{
    Lexeme lexeme = *as->next;

    if (lexeme.kind != LEXEME_WORD && (lexeme.kind != LEXEME_STRING || lexeme.text.length == 2)) {
        as_expected(as, "a name");
        return as->next->text;
    }
    as->next++;
    return lexeme.kind == LEXEME_WORD ? lexeme.text : (String){lexeme.text.bytes + 1, lexeme.text.length - 2};
}

void as_count_item(Assembler *as)
{
    if (++as->items > LIMIT_ASSEMBLER_ITEMS)
        diagnose_fatal(as->diagnostics, as_location(as, as_place(as)),
                       "more than the limit of %d symbols and terms", LIMIT_ASSEMBLER_ITEMS);
}

bool as_next_line(Assembler *as)
{
    if (!as_at_end(as))
        as_expected(as, "the end of the line");
    as->failed = false;
    if (!scanner_next_line(as->arena, &as->scanner)) {
        as->end = (Lexeme){LEXEME_END, {as->scanner.end, 0}};
        as->next = &as->end;
        return false;
    }
    as->next = as->scanner.line.items;
    if (as->scanner.line.count > MAX_LINE_LEXEMES)
        as_fail(as, as_place(as), "this line has more than the limit of %d tokens", MAX_LINE_LEXEMES);
    return true;
}
