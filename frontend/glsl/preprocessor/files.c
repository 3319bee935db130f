/* The stack of open files: #include, and the reading of tokens line by line. */
#include "frontend/glsl/preprocessor/state.h"

enum {
    LIMIT_INCLUDE_DEPTH = 200,

    /* Files that include each other twice produce no tokens, yet take exponential time. So what is read has
     * a limit of its own, toward which even an empty file counts something. */
    LIMIT_INPUT_BYTES = 4 * LIMIT_SOURCE_BYTES,
    COST_OF_OPENING = 4096,

    /* Text that is dense in tokens costs far more for each byte. This many take about a second. */
    LIMIT_INPUT_TOKENS = 16 * 1000 * 1000,
};

Lexer files_lexer(Preprocessor *preprocessor, SourceText source, Location included_at)
{
    Diagnostics *diagnostics = preprocessor->diagnostics;

    preprocessor->input_bytes += source.text.length + COST_OF_OPENING;
    if (preprocessor->input_bytes > LIMIT_INPUT_BYTES)
        diagnose_fatal(
            diagnostics, included_at,
            "the files to read exceed the limit of %d MiB (for %d MiB of source after preprocessing)",
            LIMIT_INPUT_BYTES >> 20, LIMIT_SOURCE_BYTES >> 20);

    Location start = sources_add_file(diagnostics->sources, source.path, source.text, included_at);
    Lexer lexer = lexer_begin(preprocessor->names, source.text, start);

    lexer.diagnostics = diagnostics;
    return lexer;
}

static void note_dependency(Preprocessor *preprocessor, const char *path)
{
    Dependencies *dependencies = preprocessor->options->dependencies;

    if (!dependencies)
        return;

    void **known = string_map_slot(preprocessor->arena, &preprocessor->known_paths, string_from(path));

    if (!*known)
        VECTOR_PUSH(preprocessor->diagnostics->sources->arena, dependencies, path);
    *known = dependencies;
}

void files_open(Preprocessor *preprocessor, SourceText source, Location included_at)
{
    bool is_utf16 = source_is_utf16(source.text);

    source.text = is_utf16 ? string_from("") : source_without_mark(source.text);
    preprocessor->file = (OpenFile){.lexer = files_lexer(preprocessor, source, included_at),
                                    .path = source.path,
                                    .outer_conditionals = preprocessor->conditionals.count};
    preprocessor->at_line_start = true;
    note_dependency(preprocessor, source.path);
    if (is_utf16)
        diagnose_fatal(preprocessor->diagnostics, preprocessor->file.lexer.location,
                       "the file is UTF-16, which GLSL cannot be; save it as UTF-8");
}

/* Between angle brackets anything goes, so the name is not made of tokens. Empty if it is malformed. */
static String read_header_name(Preprocessor *preprocessor, Token opening)
{
    Lexer *lexer = &preprocessor->file.lexer;
    String name = {lexer->cursor, 0};

    if (opening.kind == TOKEN_STRING)
        return (String){opening.bytes + 1, opening.length - 2U};
    if (opening.kind != TOKEN_LESS)
        return name;
    name.length = strcspn(name.bytes, ">\r\n");
    if (name.bytes[name.length] != '>')
        return (String){0};
    lexer->cursor += name.length + 1;
    return name;
}

void files_include(Preprocessor *preprocessor, Location location)
{
    const PreprocessorOptions *options = preprocessor->options;
    Diagnostics *diagnostics = preprocessor->diagnostics;
    Token opening = files_line_token(preprocessor);
    String name = read_header_name(preprocessor, opening);

    if (!name.length)
        diagnose_fatal(diagnostics, opening.location, "#include expects \"FILE\" or <FILE>");
    directive_finish(preprocessor, "#include");
    if (preprocessor->includers.count == LIMIT_INCLUDE_DEPTH)
        diagnose_fatal(diagnostics, location, "#include is nested deeper than the limit of %d",
                       LIMIT_INCLUDE_DEPTH);

    IncludeRequest request = {string_copy(preprocessor->arena, name), preprocessor->file.path,
                              opening.kind == TOKEN_STRING};
    SourceText found = {0};
    const char *failure = options->include ? options->include(options->include_context,
                                                              diagnostics->sources->arena, request, &found)
                                           : "no way to include files was given";

    /* Going on without the file would only bury this error under its consequences. */
    if (failure)
        diagnose_fatal(diagnostics, opening.location, "cannot include '%s': %s", request.name, failure);
    VECTOR_PUSH(preprocessor->arena, &preprocessor->includers, preprocessor->file);
    files_open(preprocessor, found, location);
}

/* Returns false at the end of the main file. */
static bool close_file(Preprocessor *preprocessor)
{
    while (preprocessor->conditionals.count > preprocessor->file.outer_conditionals)
        diagnose_error(preprocessor->diagnostics, VECTOR_POP(&preprocessor->conditionals).location,
                       "this conditional has no #endif");
    if (!preprocessor->includers.count)
        return false;
    preprocessor->file = VECTOR_POP(&preprocessor->includers);
    preprocessor->at_line_start = true;
    return true;
}

static inline Token lex(Preprocessor *preprocessor)
{
    Token token = lexer_next(&preprocessor->file.lexer);

    if (++preprocessor->input_tokens > LIMIT_INPUT_TOKENS)
        diagnose_fatal(preprocessor->diagnostics, token.location,
                       "the files to read exceed the limit of %d million tokens",
                       LIMIT_INPUT_TOKENS / (1000 * 1000));
    if (token.kind == TOKEN_OPEN_COMMENT)
        diagnose_fatal(preprocessor->diagnostics, token.location, "this comment is never closed");
    return token;
}

Token files_line_token(Preprocessor *preprocessor)
{
    const Lexer *lexer = &preprocessor->file.lexer;
    Location location;

    if (preprocessor->at_line_start) {
        location = lexer->location + (Location)(lexer->cursor - lexer->start) - 1;
    } else {
        Token token = lex(preprocessor);

        if (token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END)
            return token;
        location = token.location;
        preprocessor->at_line_start = true;
    }
    return (Token){.kind = TOKEN_NEWLINE, .location = location, .bytes = ""};
}

Token files_token(Preprocessor *preprocessor)
{
    if (preprocessor->in_directive)
        return files_line_token(preprocessor);
    for (;;) {
        Token token = lex(preprocessor);

        if (token.kind == TOKEN_NEWLINE) {
            preprocessor->at_line_start = true;
        } else if (token.kind == TOKEN_END) {
            if (!close_file(preprocessor))
                return token;
        } else if (!preprocessor->at_line_start) {
            return token;
        } else if (token.kind != TOKEN_HASH) {
            preprocessor->at_line_start = false;
            token.flags |= TOKEN_AFTER_SPACE;
            return token;
        } else {
            directive_run(preprocessor, token.location);
            if (preprocessor->frames.count) /* a #pragma */
                return expand_nothing(preprocessor);
        }
    }
}
