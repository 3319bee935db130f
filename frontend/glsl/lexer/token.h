/* Tokens, and the table that gives each identifier of a compile one Name. */
#ifndef WAVECC_FRONTEND_GLSL_LEXER_TOKEN_H
#define WAVECC_FRONTEND_GLSL_LEXER_TOKEN_H

#include "support/map.h"
#include "support/source.h"

/* Equal identifiers share one Name, which points to the current meanings of the word. */
typedef struct Name {
    String text; /* terminated */

    struct Macro *macro;   /* the preprocessor's */
    struct Symbol *symbol; /* the innermost declaration in scope */

    /* What the language itself says of the word, worked out when it first reaches the parser. */
    const struct Keyword *keyword;
    const struct Builtin *builtin; /* looked for at its first call */
    bool is_classified, is_called;
    uint8_t missing_extension; /* the Extension that would make it a keyword, if that is off */

    bool is_suspect; /* an error may have kept it from being declared, so its uses are not reported */
} Name;

/* Start one with `(Names){.arena = arena}`. */
typedef struct Names {
    Arena *arena;
    StringMap map;
} Names;

/* The text must last as long as the table. */
Name *names_intern(Names *names, String text);

/* clang-format off */
/*    name             spelling */
#define PUNCTUATORS(X)           \
    X(LEFT_PAREN,      "(")      \
    X(RIGHT_PAREN,     ")")      \
    X(LEFT_BRACKET,    "[")      \
    X(RIGHT_BRACKET,   "]")      \
    X(LEFT_BRACE,      "{")      \
    X(RIGHT_BRACE,     "}")      \
    X(DOT,             ".")      \
    X(COMMA,           ",")      \
    X(COLON,           ":")      \
    X(SEMICOLON,       ";")      \
    X(QUESTION,        "?")      \
    X(BANG,            "!")      \
    X(TILDE,           "~")      \
    X(PLUS,            "+")      \
    X(MINUS,           "-")      \
    X(STAR,            "*")      \
    X(SLASH,           "/")      \
    X(PERCENT,         "%")      \
    X(AMPERSAND,       "&")      \
    X(BAR,             "|")      \
    X(CARET,           "^")      \
    X(SHIFT_LEFT,      "<<")     \
    X(SHIFT_RIGHT,     ">>")     \
    X(LESS,            "<")      \
    X(GREATER,         ">")      \
    X(LESS_EQUAL,      "<=")     \
    X(GREATER_EQUAL,   ">=")     \
    X(EQUAL,           "==")     \
    X(NOT_EQUAL,       "!=")     \
    X(AND,             "&&")     \
    X(OR,              "||")     \
    X(XOR,             "^^")     \
    X(INCREMENT,       "++")     \
    X(DECREMENT,       "--")     \
    X(ASSIGN,          "=")      \
    X(PLUS_ASSIGN,     "+=")     \
    X(MINUS_ASSIGN,    "-=")     \
    X(STAR_ASSIGN,     "*=")     \
    X(SLASH_ASSIGN,    "/=")     \
    X(PERCENT_ASSIGN,  "%=")     \
    X(AMPERSAND_ASSIGN, "&=")    \
    X(BAR_ASSIGN,      "|=")     \
    X(CARET_ASSIGN,    "^=")     \
    X(SHIFT_LEFT_ASSIGN, "<<=")  \
    X(SHIFT_RIGHT_ASSIGN, ">>=")
/* clang-format on */

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_IDENTIFIER, /* keywords too */
    TOKEN_NUMBER,     /* anything that starts as a number does; frontend/glsl/lexer/number.h reads it */
    TOKEN_STRING,     /* with its quotes */
    TOKEN_HASH,
    TOKEN_HASH_HASH,
    TOKEN_STRAY,        /* one byte that starts no token */
    TOKEN_OPEN_COMMENT, /* a comment that runs to the end of the file */
    TOKEN_PRAGMA,       /* from the preprocessor: the pragma's tokens follow, and then a TOKEN_NEWLINE */
#define X(name, spelling) TOKEN_##name,
    PUNCTUATORS(X)
#undef X
        TOKEN_KIND_COUNT
} TokenKind;

enum {
    TOKEN_AFTER_SPACE = 1, /* white space or a comment comes before it */
    TOKEN_NO_EXPAND = 2,   /* the preprocessor's mark on a macro's name inside its own expansion */
};

typedef struct Token {
    uint8_t kind; /* TokenKind */
    uint8_t flags;
    uint16_t length; /* of `bytes`; a number or string that is too long for it becomes TOKEN_STRAY */
    Location location;
    union {
        Name *name;        /* of a TOKEN_IDENTIFIER */
        const char *bytes; /* of any other, without line continuations */
    };
} Token;

static inline String token_text(Token token)
{
    return token.kind == TOKEN_IDENTIFIER ? token.name->text : (String){token.bytes, token.length};
}

#endif
