/* The scanner of assembly. A comment runs from `;` or two slashes, or from a `#` that starts a line, to the
 * end of the line; C's block comments work too. */
#include "target-amdgpu/assembler/lexer.h"

#include "support/bits.h"

#include <stdlib.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_word_character(char character)
{
    return is_digit(character) || ((character | ' ') >= 'a' && (character | ' ') <= 'z') ||
           character == '_' || character == '.' || character == '$';
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

/* CRLF thus ends a line and an empty one. */
static bool at_line_end(const LineScanner *scanner)
{
    return scanner->at == scanner->end || *scanner->at == '\n' || *scanner->at == '\r';
}

static bool looks_at(const LineScanner *scanner, const char *text)
{
    return string_starts_with((String){scanner->at, (size_t)(scanner->end - scanner->at)}, text);
}

static void skip_to_line_end(LineScanner *scanner)
{
    while (!at_line_end(scanner))
        scanner->at++;
}

/* Stops at a comment that does not end. */
static void skip_blanks(LineScanner *scanner)
{
    while (scanner->at < scanner->end) {
        if (is_blank(*scanner->at)) {
            scanner->at++;
        } else if (*scanner->at == ';' || looks_at(scanner, "//") ||
                   (*scanner->at == '#' && !scanner->line.count)) {
            skip_to_line_end(scanner);
        } else if (looks_at(scanner, "/*")) {
            const char *close = memmem(scanner->at + 2, (size_t)(scanner->end - scanner->at) - 2, "*/", 2);

            if (!close)
                return;
            scanner->at = close + 2;
        } else {
            return;
        }
    }
}

static LexemeKind scan_quoted(LineScanner *scanner)
{
    char quote = *scanner->at++;

    while (!at_line_end(scanner)) {
        char character = *scanner->at++;

        if (character == quote)
            return quote == '"' ? LEXEME_STRING : LEXEME_CHARACTER;
        if (character == '\\' && !at_line_end(scanner))
            scanner->at++;
    }
    return LEXEME_UNCLOSED;
}

/* `.25` is a number, and `.2byte` a directive. */
static bool starts_number(const char *at, const char *end)
{
    if (*at != '.')
        return is_digit(*at);
    return at + 1 < end && is_digit(at[1]) && (at + 2 == end || at[2] != 'b');
}

static LexemeKind scan_word(LineScanner *scanner)
{
    bool is_number = starts_number(scanner->at, scanner->end);
    char exponent = looks_at(scanner, "0x") || looks_at(scanner, "0X") ? 'p' : 'e';

    do
        scanner->at++;
    while (scanner->at < scanner->end &&
           (is_word_character(*scanner->at) || (is_number && (*scanner->at == '-' || *scanner->at == '+') &&
                                                (scanner->at[-1] | ' ') == exponent)));
    return is_number ? LEXEME_NUMBER : LEXEME_WORD;
}

static LexemeKind scan_lexeme(LineScanner *scanner)
{
    static const char pairs[][3] = {"::", "<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||"};

    if (at_line_end(scanner))
        return LEXEME_END;
    if (is_word_character(*scanner->at))
        return scan_word(scanner);
    if (*scanner->at == '"' || *scanner->at == '\'')
        return scan_quoted(scanner);
    if (looks_at(scanner, "/*")) {
        scanner->at = scanner->end;
        return LEXEME_UNCLOSED;
    }
    for (size_t i = 0; *scanner->at != ',' && i < COUNT_OF(pairs); i++)
        if (looks_at(scanner, pairs[i])) {
            scanner->at++;
            break;
        }
    scanner->at++;
    return LEXEME_SIGN;
}

bool scanner_next_line(Arena *arena, LineScanner *scanner)
{
    Lexeme lexeme = {LEXEME_WORD, {scanner->at, 0}};

    scanner->line.count = 0;
    if (scanner->at == scanner->end)
        return false;
    while (lexeme.kind != LEXEME_END) {
        const char *previous_end = scanner->at;

        skip_blanks(scanner);
        lexeme.text.bytes = scanner->at;
        lexeme.kind = scan_lexeme(scanner);
        lexeme.text.length = (size_t)(scanner->at - lexeme.text.bytes);
        if (lexeme.kind == LEXEME_END)
            lexeme.text.bytes = previous_end;
        if (lexeme.kind == LEXEME_END || scanner->line.count < MAX_LINE_LEXEMES)
            VECTOR_PUSH(arena, &scanner->line, lexeme);
    }
    if (scanner->at < scanner->end)
        scanner->at++;
    return true;
}

bool scanner_take_until(LineScanner *scanner, const char *word, String *text)
{
    const char *start = scanner->at;

    while (scanner->at < scanner->end) {
        *text = (String){start, (size_t)(scanner->at - start)};
        while (scanner->at < scanner->end && is_blank(*scanner->at))
            scanner->at++;
        if (looks_at(scanner, word))
            return true;
        skip_to_line_end(scanner);
        if (scanner->at < scanner->end)
            scanner->at++;
    }
    return false;
}

size_t lexeme_word_length(String text)
{
    size_t length = 0;

    while (length < text.length && is_word_character(text.bytes[length]))
        length++;
    return length;
}

/* 16 or more if it is no digit. */
static unsigned digit_value(char character)
{
    return is_digit(character) ? (unsigned)(character - '0') : (uint8_t)((character | ' ') - 'a') + 10U;
}

bool lexeme_integer(Lexeme lexeme, uint64_t *value)
{
    const char *at = lexeme.text.bytes, *end = at + lexeme.text.length;
    unsigned base = *at == '0' ? 8 : 10;

    /* C's suffixes mean nothing here, but come along with constants from headers. */
    while (end - at > 1 && ((end[-1] | ' ') == 'u' || (end[-1] | ' ') == 'l'))
        end--;
    if (end - at > 2 && *at == '0' && ((at[1] | ' ') == 'x' || (at[1] | ' ') == 'b')) {
        base = (at[1] | ' ') == 'x' ? 16 : 2;
        at += 2;
    }
    for (*value = 0; at < end; at++)
        if (digit_value(*at) >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit_value(*at), value))
            return false;
    return lexeme.kind == LEXEME_NUMBER;
}

bool lexeme_real(Lexeme lexeme, double *value)
{
    char copy[128], *end = NULL;

    if (lexeme.kind != LEXEME_NUMBER || lexeme.text.length >= sizeof copy)
        return false;
    memcpy(copy, lexeme.text.bytes, lexeme.text.length);
    copy[lexeme.text.length] = '\0';
    if (!strpbrk(copy, strpbrk(copy, "xX") ? "pP" : ".eE"))
        return false;
    *value = strtod(copy, &end);
    return *end == '\0';
}

static const char *unescape(const char *at, const char *end, Text *bytes)
{
    static const char letters[] = "bfnrt\"'\\", meanings[] = "\b\f\n\r\t\"'\\";
    const char *letter = memchr(letters, *at, sizeof letters - 1);
    bool is_hex = (*at | ' ') == 'x';
    const char *digits = at + is_hex;
    unsigned base = is_hex ? 16 : 8, value = 0;

    if (letter) {
        text_append_character(bytes, meanings[letter - letters]);
        return at + 1;
    }
    for (at = digits; at < end && digit_value(*at) < base && (is_hex || at < digits + 3); at++)
        value = (value * base + digit_value(*at)) & UINT8_MAX;
    text_append_character(bytes, (char)value);
    return at == digits ? NULL : at;
}

bool lexeme_unescape(String text, Text *bytes)
{
    const char *at = text.bytes, *end = text.bytes + text.length;

    while (at && at < end) {
        if (*at == '\\')
            at = unescape(at + 1, end, bytes);
        else
            text_append_character(bytes, *at++);
    }
    return at != NULL;
}

bool lexeme_unquote(Lexeme lexeme, Text *bytes)
{
    return lexeme_unescape((String){lexeme.text.bytes + 1, lexeme.text.length - 2}, bytes);
}
