/* Finding the files that a shader includes. As with glslc, "name" is looked for beside the file that asks and
 * then in the -I folders, and <name> only in those folders. */
#include "library/includes.h"

#include "support/files.h"

#include <errno.h>

static const char not_found[] = "file not found";

const char *source_read(Arena *arena, const char *path, SourceText *source)
{
    int error = file_read(arena, path, LIMIT_SOURCE_BYTES, &source->text);

    source->path = path;
    if (error == ENOENT || error == ENOTDIR)
        return not_found;
    if (error == EFBIG)
        return string_format(arena, "it is larger than the limit of %d MiB of source",
                             LIMIT_SOURCE_BYTES >> 20);
    return error ? file_error_text(arena, error) : NULL;
}

static const char *read_from_folder(Arena *arena, String folder, const char *name, SourceText *found)
{
    bool needs_slash = folder.length && folder.bytes[folder.length - 1] != '/';

    return source_read(
        arena, string_format(arena, "%.*s%s%s", STRING_ARGUMENTS(folder), needs_slash ? "/" : "", name),
        found);
}

static const char *ask_callback(const wavecc_options *options, Arena *arena, IncludeRequest request,
                                SourceText *found)
{
    wavecc_source source = {0};

    if (!options->include(options->include_context, request.name, request.includer, !request.is_relative,
                          &source) ||
        !source.text)
        return not_found;
    found->path = string_copy(arena, string_from(source.name ? source.name : request.name));
    found->text = (String){string_copy(arena, (String){source.text, source.size}), source.size};
    return NULL;
}

const char *include_find(const wavecc_options *options, Arena *arena, IncludeRequest request,
                         SourceText *found)
{
    const char *slash = strrchr(request.includer, '/'), *fault = not_found;
    String beside = {request.includer, slash ? (size_t)(slash + 1 - request.includer) : 0};

    if (options->include)
        return ask_callback(options, arena, request, found);
    if (request.name[0] == '/')
        return read_from_folder(arena, string_from(""), request.name, found);
    if (request.is_relative)
        fault = read_from_folder(arena, beside, request.name, found);
    for (size_t i = 0; i < options->include_folder_count && fault == not_found; i++)
        fault = read_from_folder(arena, string_from(options->include_folders[i]), request.name, found);
    return fault;
}
