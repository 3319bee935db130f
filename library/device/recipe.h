/* A recipe is all that went into a compile: the source, the options, and the files that were included. From
 * it the shader can be compiled again later, when the caller's strings and callback may be gone and the files
 * may have changed. */
#ifndef WAVECC_LIBRARY_DEVICE_RECIPE_H
#define WAVECC_LIBRARY_DEVICE_RECIPE_H

#include "support/diagnostics.h"
#include "wavecc.h"

typedef struct IncludedFile {
    IncludeRequest request;
    SourceText found;
} IncludedFile;

typedef struct Recipe {
    SourceText source;
    wavecc_options options; /* without hooks, include folders or callback */
    VECTOR(IncludedFile) includes;
} Recipe;

/* Copies the options. The source and the included files must already live as long as the arena. */
Recipe *recipe_new(Arena *arena, SourceText source, const wavecc_options *options);
void recipe_add_include(Arena *arena, Recipe *recipe, IncludeRequest request, SourceText found);

/* The copy shares nothing with the original. */
const Recipe *recipe_copy(Arena *arena, const Recipe *recipe);

/* Compiles the shader without optimization, and loads it. `*module` is NULL unless that succeeds. */
wavecc_status recipe_load_unoptimized(const Recipe *recipe, const char *name, wavecc_module **module);

#endif
