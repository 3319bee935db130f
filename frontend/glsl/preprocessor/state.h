/* What the parts of the preprocessor share. Tokens flow upward through three layers:
 *
 *     files.c    reads the innermost file, handing lines that start with # to directives.c
 *     expand.c   replaces macros, keeping each replacement on a stack until it has been read
 *     preprocessor.c  gives the result to the parser, and print.c to the user */
#ifndef WAVECC_FRONTEND_GLSL_PREPROCESSOR_STATE_H
#define WAVECC_FRONTEND_GLSL_PREPROCESSOR_STATE_H

#include "frontend/glsl/lexer/lexer.h"
#include "frontend/glsl/preprocessor/preprocessor.h"
#include "support/bits.h"

typedef VECTOR(Token) Tokens;

/* In a macro's body, a use of the parameter whose index is the token's length. */
enum { TOKEN_PARAMETER = TOKEN_KIND_COUNT };

typedef enum MacroKind { MACRO_OBJECT, MACRO_FUNCTION, MACRO_LINE, MACRO_FILE } MacroKind;

/* Never changed once defined, but for `is_active`, so an expansion survives an #undef in its arguments. */
typedef struct Macro {
    MacroKind kind;
    bool is_active; /* its replacement is being read, so its name does not expand */
    uint32_t parameter_count, body_count;
    Name **parameters;
    Token *body;
    String name;       /* in the arena of the diagnostics, whose notes show it */
    Location location; /* of the name; NO_LOCATION if it is predefined */
} Macro;

typedef struct OpenFile {
    Lexer lexer;
    const char *path;
    uint32_t string_number;      /* __FILE__ */
    uint32_t outer_conditionals; /* how many were open when it was included */
} OpenFile;

typedef struct Conditional {
    Location location;
    bool was_taken, has_else;
} Conditional;

/* Tokens that are read before the file goes on. */
typedef struct Frame {
    Tokens tokens;
    uint32_t next;
    Macro *macro;     /* whose replacement they are, or NULL */
    bool is_argument; /* they are borrowed, and reading stops at their end */
} Frame;

/* Where one argument of a macro lies, in the buffers of its use. */
typedef struct MacroArgument {
    uint32_t start, end;
    uint32_t expanded_start, expanded_end;
    bool is_expanded;
} MacroArgument;

typedef struct TokenPrinter TokenPrinter;

struct Preprocessor {
    Arena *arena;
    Names *names;
    Language *language;
    Diagnostics *diagnostics;
    const PreprocessorOptions *options;
    TokenPrinter *printer; /* NULL unless the result is text */
    Location version_location;

    OpenFile file;
    VECTOR(OpenFile) includers;
    VECTOR(Conditional) conditionals;
    StringMap known_paths;
    bool at_line_start; /* in a directive, that its line has ended */
    bool in_directive;

    VECTOR(Frame) frames;
    VECTOR(MacroArgument) arguments;
    VECTOR(Tokens) spare_buffers;
    Token unread;
    bool has_unread;
    uint8_t pending_flags; /* the space before a macro's name, owed to the next token */

    /* Progress toward the limits. */
    size_t output_bytes, input_bytes, input_tokens, expansion_work;
};

static inline bool token_is_word(Token token, const char *word)
{
    return token.kind == TOKEN_IDENTIFIER && string_is(token.name->text, word);
}

/* preprocessor.c */
void preprocessor_start(Preprocessor *preprocessor);

/* files.c */
void files_open(Preprocessor *preprocessor, SourceText source, Location included_at);
void files_include(Preprocessor *preprocessor, Location location);

/* A lexer for text that no file holds. `text` must last as long as the diagnostics. */
Lexer files_lexer(Preprocessor *preprocessor, SourceText source, Location included_at);

/* The next token outside directives and false conditionals. In a directive, as files_line_token. */
Token files_token(Preprocessor *preprocessor);

/* The next token of a directive; then TOKEN_NEWLINE again and again. */
Token files_line_token(Preprocessor *preprocessor);

/* directives.c */
void directive_run(Preprocessor *preprocessor, Location hash);

/* Reports any token that is left on the directive's line. */
void directive_finish(Preprocessor *preprocessor, const char *directive);

/* version.c */
void version_read(Preprocessor *preprocessor);

/* macros.c */
void macros_predefine(Preprocessor *preprocessor);
void macros_apply_option(Preprocessor *preprocessor, MacroOption option);
void macro_define(Preprocessor *preprocessor, Location location);
void macro_undefine(Preprocessor *preprocessor, Location location);
Macro *macro_for_extension(Preprocessor *preprocessor, Name *name);

/* There are too many extensions to define a macro for each, so those are made when first asked for. */
static inline Macro *macro_find(Preprocessor *preprocessor, Name *name)
{
    return name->macro || name->text.bytes[0] != 'G' ? name->macro : macro_for_extension(preprocessor, name);
}

/* expand.c */
Token expand_token(Preprocessor *preprocessor);
Token expand_nothing(Preprocessor *preprocessor); /* the next token, even if it names a macro */
Tokens expand_take_buffer(Preprocessor *preprocessor);
void expand_return_buffer(Preprocessor *preprocessor, Tokens buffer);
void expand_insert(Preprocessor *preprocessor, Tokens buffer, Location location); /* to be read next */

/* condition.c: reads an integer expression that starts with `*token`, and leaves there the token after it.
 * Returns false if it reported an error. */
bool condition_evaluate(Preprocessor *preprocessor, Token *token, int64_t *value);

/* print.c: passes a directive on to the text, if there is one. */
void print_directive(Preprocessor *preprocessor, Location location, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
