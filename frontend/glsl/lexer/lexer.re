/* The lexer, for re2c.
 *
 * The NUL after the text is the only end that the automata know, so they never test their position.
 * A line continuation may split any token. That is rare, and the patterns ignore it: a token that stops
 * at one is read again from a copy without them. Outside comments, where the backslash could mean nothing
 * else, blanks may follow it. */
#include "frontend/glsl/lexer/lexer.h"

#include "support/bits.h"

typedef const unsigned char *Cursor;

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    newline      = "\r\n" | [\r\n];
    blank        = [ \t\v\f];
    continuation = "\\" blank* newline;
    word         = [a-zA-Z0-9_];
    decimal      = ([0-9]+ ("." [0-9]*)? | "." [0-9]+) ([eE] [+-])? word*;
    string       = ["] ([^"\\\r\n\x00] | "\\" [^\r\n\x00] | continuation)* ["];
    line_comment = "/" continuation* "/";
    open_comment = "/" continuation* "*";
*/

Lexer lexer_begin(Names *names, String text, Location location)
{
    return (Lexer){names, text.bytes, text.bytes, text.bytes + text.length, location, NULL};
}

static bool is_end(const Lexer *lexer, Cursor cursor)
{
    return (const char *)cursor == lexer->end;
}

/* The length of the line continuation that starts here, or 0. */
static size_t continuation_length(Cursor cursor)
{
    if (cursor[0] != '\\')
        return 0;

    size_t at = 1 + strspn((const char *)cursor + 1, " \t\v\f");
    if (cursor[at] != '\r' && cursor[at] != '\n')
        return 0;
    return at + (cursor[at] == '\r' && cursor[at + 1] == '\n' ? 2 : 1);
}

static size_t comment_continuation_length(Cursor cursor)
{
    return cursor[0] == '\\' && (cursor[1] == '\r' || cursor[1] == '\n') ? continuation_length(cursor) : 0;
}

/* The backslash continues a `//` comment. That does no harm if the next line is blank, or a comment too. */
static void warn_of_hidden_code(const Lexer *lexer, Cursor backslash)
{
    const char *next = (const char *)backslash + continuation_length(backslash);

    next += strspn(next, " \t\v\f");
    if (lexer->diagnostics && !strchr("\r\n", *next) && strncmp(next, "//", 2) != 0)
        diagnose_warning(lexer->diagnostics,
                         lexer->location + (Location)((const char *)backslash - lexer->start),
                         "this comment ends in a backslash, so the next line is still part of the comment");
}

/* Returns where the comment's line ending is. */
static Cursor skip_line_comment(const Lexer *lexer, Cursor cursor)
{
    for (;;) {
        cursor += strcspn((const char *)cursor, "\\\r\n");
        if (*cursor == '\r' || *cursor == '\n' || is_end(lexer, cursor))
            return cursor;
        if (comment_continuation_length(cursor))
            warn_of_hidden_code(lexer, cursor);
        cursor += MAX(comment_continuation_length(cursor), 1);
    }
}

/* Returns the end of the comment, or NULL if it never closes. */
static Cursor skip_block_comment(const Lexer *lexer, Cursor cursor)
{
    while ((cursor = memchr(cursor, '*', (size_t)(lexer->end - (const char *)cursor)))) {
        cursor++;
        while (comment_continuation_length(cursor))
            cursor += comment_continuation_length(cursor);
        if (*cursor == '/')
            return cursor + 1;
    }
    return NULL;
}

typedef struct Space {
    Cursor end;
    unsigned flags; /* of the token that follows */
} Space;

/* Stops at a token, a line ending, the end, or a comment that never closes. */
static Space skip_any_space(const Lexer *lexer, Cursor cursor)
{
    for (unsigned flags = 0;;) {
        Cursor start = cursor, marker = cursor;

        /*!re2c
            continuation { continue; }
            blank+       { flags = TOKEN_AFTER_SPACE; continue; }
            line_comment { return (Space){skip_line_comment(lexer, cursor), TOKEN_AFTER_SPACE}; }
            open_comment {
                cursor = skip_block_comment(lexer, cursor);
                if (!cursor)
                    return (Space){start, flags};
                flags = TOKEN_AFTER_SPACE;
                continue;
            }
            * { return (Space){start, flags}; }
        */
    }
}

/* The same, with a quick way for the usual case: a few spaces or none, and then a token. */
static inline Space skip_space(const Lexer *lexer, Cursor start)
{
    static const bool may_start_space[UINT8_MAX + 1] = {
        ['\t'] = true, ['\v'] = true, ['\f'] = true, ['\\'] = true, ['/'] = true};
    Cursor cursor = start;

    while (*cursor == ' ')
        cursor++;
    if (may_start_space[*cursor])
        return skip_any_space(lexer, start);
    return (Space){cursor, cursor > start ? TOKEN_AFTER_SPACE : 0};
}

typedef struct Scan {
    Cursor end;
    TokenKind kind;
} Scan;

static Scan scan_token(Cursor cursor)
{
    Cursor marker = cursor;
    TokenKind kind;

    for (;;) {
        /*!re2c
            [a-zA-Z_] word* { kind = TOKEN_IDENTIFIER; break; }
            decimal         { kind = TOKEN_NUMBER; break; }
            string          { kind = TOKEN_STRING; break; }
            newline         { kind = TOKEN_NEWLINE; break; }
            open_comment    { kind = TOKEN_OPEN_COMMENT; break; }
            "#"   { kind = TOKEN_HASH; break; }
            "##"  { kind = TOKEN_HASH_HASH; break; }
            "("   { kind = TOKEN_LEFT_PAREN; break; }
            ")"   { kind = TOKEN_RIGHT_PAREN; break; }
            "["   { kind = TOKEN_LEFT_BRACKET; break; }
            "]"   { kind = TOKEN_RIGHT_BRACKET; break; }
            "{"   { kind = TOKEN_LEFT_BRACE; break; }
            "}"   { kind = TOKEN_RIGHT_BRACE; break; }
            "."   { kind = TOKEN_DOT; break; }
            ","   { kind = TOKEN_COMMA; break; }
            ":"   { kind = TOKEN_COLON; break; }
            ";"   { kind = TOKEN_SEMICOLON; break; }
            "?"   { kind = TOKEN_QUESTION; break; }
            "!"   { kind = TOKEN_BANG; break; }
            "~"   { kind = TOKEN_TILDE; break; }
            "+"   { kind = TOKEN_PLUS; break; }
            "-"   { kind = TOKEN_MINUS; break; }
            "*"   { kind = TOKEN_STAR; break; }
            "/"   { kind = TOKEN_SLASH; break; }
            "%"   { kind = TOKEN_PERCENT; break; }
            "&"   { kind = TOKEN_AMPERSAND; break; }
            "|"   { kind = TOKEN_BAR; break; }
            "^"   { kind = TOKEN_CARET; break; }
            "<<"  { kind = TOKEN_SHIFT_LEFT; break; }
            ">>"  { kind = TOKEN_SHIFT_RIGHT; break; }
            "<"   { kind = TOKEN_LESS; break; }
            ">"   { kind = TOKEN_GREATER; break; }
            "<="  { kind = TOKEN_LESS_EQUAL; break; }
            ">="  { kind = TOKEN_GREATER_EQUAL; break; }
            "=="  { kind = TOKEN_EQUAL; break; }
            "!="  { kind = TOKEN_NOT_EQUAL; break; }
            "&&"  { kind = TOKEN_AND; break; }
            "||"  { kind = TOKEN_OR; break; }
            "^^"  { kind = TOKEN_XOR; break; }
            "++"  { kind = TOKEN_INCREMENT; break; }
            "--"  { kind = TOKEN_DECREMENT; break; }
            "="   { kind = TOKEN_ASSIGN; break; }
            "+="  { kind = TOKEN_PLUS_ASSIGN; break; }
            "-="  { kind = TOKEN_MINUS_ASSIGN; break; }
            "*="  { kind = TOKEN_STAR_ASSIGN; break; }
            "/="  { kind = TOKEN_SLASH_ASSIGN; break; }
            "%="  { kind = TOKEN_PERCENT_ASSIGN; break; }
            "&="  { kind = TOKEN_AMPERSAND_ASSIGN; break; }
            "|="  { kind = TOKEN_BAR_ASSIGN; break; }
            "^="  { kind = TOKEN_CARET_ASSIGN; break; }
            "<<=" { kind = TOKEN_SHIFT_LEFT_ASSIGN; break; }
            ">>=" { kind = TOKEN_SHIFT_RIGHT_ASSIGN; break; }
            *     { kind = TOKEN_STRAY; break; }
        */
    }
    return (Scan){cursor, kind};
}

/* Copies up to `count` bytes that are not part of a continuation, if `copy` is given. Returns their end. */
static Cursor pass_joined(const Lexer *lexer, Cursor cursor, size_t count, char *copy)
{
    for (size_t i = 0; i < count; i++) {
        while (continuation_length(cursor))
            cursor += continuation_length(cursor);
        if (is_end(lexer, cursor))
            break;
        if (copy)
            copy[i] = (char)*cursor;
        cursor++;
    }
    return cursor;
}

/* The token is put together in one expression, so that it can be returned from registers. Writing it to memory
 * field by field, and reading it back whole, stalls the processor for as long as lexing takes. */
static inline Token make_token(const Lexer *lexer, TokenKind kind, unsigned flags, Cursor start, String text)
{
    Location location = lexer->location + (Location)((const char *)start - lexer->start);

    if (kind == TOKEN_IDENTIFIER)
        return (Token){TOKEN_IDENTIFIER, (uint8_t)flags, 0, location, .name = names_intern(lexer->names, text)};
    if (text.length > UINT16_MAX)
        return (Token){TOKEN_STRAY, (uint8_t)flags, 1, location, .bytes = text.bytes};
    return (Token){(uint8_t)kind, (uint8_t)flags, (uint16_t)text.length, location, .bytes = text.bytes};
}

/* Reads a token that line continuations may split. The copy doubles until the token ends inside it. */
static Token read_joined_token(Lexer *lexer, Cursor start, size_t known_length, unsigned flags)
{
    for (size_t room = 2 * known_length + 4;; room *= 2) {
        char *copy = ARENA_ARRAY(lexer->names->arena, char, room + 1);

        pass_joined(lexer, start, room, copy);

        Scan scan = scan_token((Cursor)copy);
        String text = {copy, (size_t)(scan.end - (Cursor)copy)};

        if (text.length + 2 < room) { /* the automaton looks at most that far ahead */
            lexer->cursor = (const char *)pass_joined(lexer, start, text.length, NULL);
            return make_token(lexer, scan.kind, flags, start, text);
        }
    }
}

Token lexer_next(Lexer *lexer)
{
    Space space = skip_space(lexer, (Cursor)lexer->cursor);
    Cursor start = space.end;
    Scan scan = is_end(lexer, start) ? (Scan){start, TOKEN_END} : scan_token(start);
    String text = {(const char *)start, (size_t)(scan.end - start)};

    if (scan.kind == TOKEN_OPEN_COMMENT)
        scan.end = (Cursor)lexer->end;
    else if (scan.kind == TOKEN_STRING || (continuation_length(scan.end) && scan.kind != TOKEN_NEWLINE))
        return read_joined_token(lexer, start, text.length, space.flags);
    lexer->cursor = (const char *)scan.end;
    return make_token(lexer, scan.kind, space.flags, start, text);
}

/* Returns false where it cannot go on: at the end, or at a comment that never closes. */
static bool skip_line(Lexer *lexer)
{
    Cursor cursor = (Cursor)lexer->cursor;

    for (;;) {
        Cursor start = cursor + strcspn((const char *)cursor, "\\\r\n/\""), marker = start;

        lexer->cursor = (const char *)start;
        if (is_end(lexer, start))
            return false;
        cursor = start;
        /*!re2c
            newline      { lexer->cursor = (const char *)cursor; return true; }
            line_comment { cursor = skip_line_comment(lexer, cursor); continue; }
            open_comment {
                cursor = skip_block_comment(lexer, cursor);
                if (!cursor)
                    return false;
                continue;
            }
            continuation | string | "\\\"" { continue; }
            * { continue; }
        */
    }
}

void lexer_skip_line(Lexer *lexer)
{
    skip_line(lexer);
}

/* From the start of a line to the start of the first one that may hold a directive, a comment, a string or a
 * continuation. */
static Cursor skip_plain_lines(Cursor cursor)
{
    Cursor end = cursor + strcspn((const char *)cursor, "#/\"\\");

    while (end > cursor && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return end;
}

void lexer_skip_to_directive(Lexer *lexer)
{
    do
        lexer->cursor = (const char *)skip_space(lexer, skip_plain_lines((Cursor)lexer->cursor)).end;
    while (*lexer->cursor != '#' && skip_line(lexer));
}
