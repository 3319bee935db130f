/* The preprocessor's entry points. state.h gives a tour of its parts. */
#include "frontend/glsl/preprocessor/state.h"

enum { USUAL_NAME_COUNT = 512 };

void preprocessor_start(Preprocessor *preprocessor)
{
    const PreprocessorOptions *options = preprocessor->options;

    string_map_reserve(preprocessor->names->arena, &preprocessor->names->map, USUAL_NAME_COUNT);
    files_open(preprocessor, options->source, NO_LOCATION);
    version_read(preprocessor);
    macros_predefine(preprocessor);
    for (size_t index = 0; index < options->macro_count; index++)
        macros_apply_option(preprocessor, options->macros[index]);
}

Preprocessor *preprocessor_new(Arena *arena, Names *names, Language *language, Diagnostics *diagnostics,
                               const PreprocessorOptions *options)
{
    Preprocessor *preprocessor = ARENA_NEW(arena, Preprocessor);

    *preprocessor = (Preprocessor){
        .arena = arena, .names = names, .language = language, .diagnostics = diagnostics, .options = options};
    preprocessor_start(preprocessor);
    return preprocessor;
}

Location preprocessor_version_location(const Preprocessor *preprocessor)
{
    return preprocessor->version_location;
}

Token preprocessor_next(Preprocessor *preprocessor)
{
    Token token = expand_token(preprocessor);

    preprocessor->output_bytes += token_text(token).length + (token.flags & TOKEN_AFTER_SPACE);
    if (preprocessor->output_bytes > LIMIT_SOURCE_BYTES)
        diagnose_fatal(preprocessor->diagnostics, token.location,
                       "the source exceeds the limit of %d MiB after preprocessing",
                       LIMIT_SOURCE_BYTES >> 20);
    return token;
}
