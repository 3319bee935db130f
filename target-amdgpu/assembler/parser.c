/* Stepping through the lexemes of a line, and reporting what is wrong with them. */
#include "target-amdgpu/assembler/state.h"

void as_skip_line(Assembler *as)
{
    while (!as_at_end(as))
        as->next++;
}

String as_text_between(const Lexeme *first, const Lexeme *end)
{
    const char *start = first->text.bytes;

    return (String){start, first == end ? 0 : (size_t)(end[-1].text.bytes - start) + end[-1].text.length};
}

/* A place inside a macro takes memory to describe, so one that will not be shown is not looked up. */
void as_warn(Assembler *as, const char *place, const char *message)
{
    if (!as->diagnostics->hide_warnings && as->diagnostics->warning_count < LIMIT_WARNINGS)
        diagnose_warning(as->diagnostics, as_location(as, place), "%s", message);
}

void as_fail(Assembler *as, const char *place, const char *format, ...)
{
    va_list arguments;

    as_skip_line(as);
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

bool as_descend(Assembler *as, const char *place)
{
    if (as->depth < LIMIT_NESTING) {
        as->depth++;
        return true;
    }
    as_fail(as, place, "this is nested deeper than the limit of %d", LIMIT_NESTING);
    return false;
}

bool as_parse_one_of(Assembler *as, const Directive *directives, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (as_accept(as, directives[i].name)) {
            directives[i].parse(as, directives[i].argument);
            return true;
        }
    return false;
}
