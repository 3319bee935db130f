/* Finding the files that a shader includes: on disk, or through the caller's callback. */
#ifndef WAVECC_LIBRARY_INCLUDES_H
#define WAVECC_LIBRARY_INCLUDES_H

#include "support/diagnostics.h"
#include "wavecc.h"

/* Returns why the file cannot be had, or NULL. */
const char *include_find(const wavecc_options *options, Arena *arena, IncludeRequest request,
                         SourceText *found);

/* Reads a whole source file. Returns why it cannot, or NULL. */
const char *source_read(Arena *arena, const char *path, SourceText *source);

#endif
