/* Assembly as tokens, a line at a time. */
#ifndef WAVECC_TARGET_AMDGPU_ASSEMBLER_LEXER_H
#define WAVECC_TARGET_AMDGPU_ASSEMBLER_LEXER_H

#include "support/source.h"

typedef enum LexemeKind {
    LEXEME_END,    /* of the line */
    LEXEME_WORD,   /* a name, a mnemonic or a directive */
    LEXEME_NUMBER, /* anything that starts with a digit, such as 0x1f, 2.5e-3, 1b and 2D */
    LEXEME_STRING, /* with its quotes */
    LEXEME_CHARACTER,
    LEXEME_SIGN,
    LEXEME_UNCLOSED, /* a comment or a string that does not end */
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    String text;
} Lexeme;

typedef struct LineScanner {
    const char *at, *end;
    VECTOR(Lexeme) line; /* ends with a LEXEME_END */
} LineScanner;

enum { MAX_LINE_LEXEMES = 1 << 20 };

/* Fills scanner->line, dropping lexemes past the limit. False at the end of the text. */
bool scanner_next_line(Arena *arena, LineScanner *scanner);

/* Returns the text from here to the line that starts with `word`, and moves to that line. False if none
 * does. */
bool scanner_take_until(LineScanner *scanner, const char *word, String *text);

/* How many bytes at the start of the text could be part of a word. */
size_t lexeme_word_length(String text);

/* Each is false if the text is no such number, or is too large. */
bool lexeme_integer(Lexeme lexeme, uint64_t *value);
bool lexeme_real(Lexeme lexeme, double *value);

/* Append the text, or the lexeme's bytes between its quotes, with escapes replaced. False for an unknown
 * escape. */
bool lexeme_unescape(String text, Text *bytes);
bool lexeme_unquote(Lexeme lexeme, Text *bytes);

#endif
