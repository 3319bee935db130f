/* Manifests: JSON lists of shaders, each with its macros, constants, targets and wave sizes.
 *
 * Settings come in layers: the command line, then the top of the manifest, then the shader. A layer adds to
 * the macros, constants and folders of those before it, and replaces their other settings. */
#include "tools/wavecc/stats/stats.h"

#include "support/bits.h"
#include "tools/wavecc/arguments.h"

#include <inttypes.h>

typedef struct Manifest {
    Invocation *invocation;
    const char *path;
    const char *where; /* the part being read, for messages */
    Document targets;  /* an array; unless it is empty, it replaces every layer's */
} Manifest;

typedef struct Layer {
    wavecc_options options;
    DocumentItems targets, wave_sizes; /* empty: as `options` has it */
} Layer;

static _Noreturn void refuse(const Manifest *manifest, const char *key, const char *complaint)
{
    command_fail(manifest->invocation, "%s: %s\"%s\" %s", manifest->path, manifest->where, key, complaint);
}

static const Document *require(const Manifest *manifest, const char *key, const Document *value,
                               msgpack_object_type type)
{
    static const char *const complaints[] = {
        [MSGPACK_OBJECT_BOOLEAN] = "must be true or false",
        [MSGPACK_OBJECT_POSITIVE_INTEGER] = "takes whole numbers",
        [MSGPACK_OBJECT_STR] = "takes strings",
    };

    if (value->type != type || (type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 > UINT16_MAX))
        refuse(manifest, key, complaints[type]);
    return value;
}

/* A single value is accepted in place of an array of one. */
static DocumentItems require_list(const Manifest *manifest, const char *key, const Document *value,
                                  msgpack_object_type type)
{
    DocumentItems items =
        value->type == MSGPACK_OBJECT_ARRAY ? value->via.array : (DocumentItems){1, (Document *)value};

    for (uint32_t i = 0; i < items.size; i++)
        require(manifest, key, &items.ptr[i], type);
    return items;
}

static const char *beside_manifest(const Manifest *manifest, const char *path)
{
    const char *slash = path[0] == '/' ? NULL : strrchr(manifest->path, '/');

    return string_format(manifest->invocation->arena, "%.*s%s", slash ? (int)(slash + 1 - manifest->path) : 0,
                         manifest->path, path);
}

/* A value as GLSL would spell it. A real keeps its point, so that 2.0 stays a float. */
static const char *spell_value(const Manifest *manifest, const char *key, const Document *value)
{
    Arena *arena = manifest->invocation->arena;
    Text real = {.arena = arena};

    switch (value->type) {
    case MSGPACK_OBJECT_STR: return document_text(value).bytes;
    case MSGPACK_OBJECT_BOOLEAN: return value->via.boolean ? "true" : "false";
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return string_format(arena, "%" PRId64, value->via.i64);
    case MSGPACK_OBJECT_FLOAT64: document_spell_real(&real, value->via.f64); return real.bytes;
    default: refuse(manifest, key, "takes strings, numbers, true and false");
    }
}

/* `#if` takes the word `true` for 0, and GLSL does not take 1 for a bool, but a comparison is true to both.
 * False undefines the macro, which `#ifdef` needs. */
static const char *spell_macro(const Manifest *manifest, const char *key, const Document *value)
{
    if (value->type == MSGPACK_OBJECT_BOOLEAN)
        return value->via.boolean ? "(1 == 1)" : NULL;
    return spell_value(manifest, key, value);
}

/* A copy of a layer's list, with room for `more`. */
static void *extended(const Manifest *manifest, const void *items, size_t count, size_t more,
                      size_t item_size)
{
    void *copy = arena_allocate_zeroed(manifest->invocation->arena, count + more, item_size);

    return count ? memcpy(copy, items, count * item_size) : copy;
}

/* An object, or an array of NAME and NAME=VALUE that says the same. */
static msgpack_object_map require_pairs(const Manifest *manifest, const char *key, const Document *pairs)
{
    if (pairs->type == MSGPACK_OBJECT_MAP)
        return pairs->via.map;

    Arena *arena = manifest->invocation->arena;
    DocumentItems items = require_list(manifest, key, pairs, MSGPACK_OBJECT_STR);
    Document map = document_map();

    for (uint32_t i = 0; i < items.size; i++) {
        char *value = string_copy(arena, document_text(&items.ptr[i]));
        const char *name = strsep(&value, "=");

        document_put(arena, &map, name, document_string(value ? value : ""));
    }
    return map.via.map;
}

static void add_macros(const Manifest *manifest, const char *key, const Document *value,
                       wavecc_options *options)
{
    msgpack_object_map map = require_pairs(manifest, key, value);
    wavecc_macro *macros =
        extended(manifest, options->macros, options->macro_count, map.size, sizeof *macros);

    for (uint32_t i = 0; i < map.size; i++)
        macros[options->macro_count++] =
            (wavecc_macro){document_text(&map.ptr[i].key).bytes, spell_macro(manifest, key, &map.ptr[i].val)};
    options->macros = macros;
}

static void add_constants(const Manifest *manifest, const char *key, const Document *value,
                          wavecc_options *options)
{
    msgpack_object_map map = require_pairs(manifest, key, value);
    wavecc_specialization *constants = extended(manifest, options->specializations,
                                                options->specialization_count, map.size, sizeof *constants);

    for (uint32_t i = 0; i < map.size; i++)
        constants[options->specialization_count++] =
            (wavecc_specialization){.name = document_text(&map.ptr[i].key).bytes,
                                    .value = spell_value(manifest, key, &map.ptr[i].val)};
    options->specializations = constants;
}

static void add_folders(const Manifest *manifest, const char *key, const Document *value,
                        wavecc_options *options)
{
    DocumentItems items = require_list(manifest, key, value, MSGPACK_OBJECT_STR);
    const char **folders = extended(manifest, options->include_folders, options->include_folder_count,
                                    items.size, sizeof *folders);

    for (uint32_t i = 0; i < items.size; i++)
        folders[options->include_folder_count++] =
            beside_manifest(manifest, document_text(&items.ptr[i]).bytes);
    options->include_folders = folders;
}

/* An array of up to three sizes, or a string as the option takes. */
static void set_local_size(const Manifest *manifest, const char *key, const Document *value,
                           wavecc_options *options)
{
    Text sizes = {.arena = manifest->invocation->arena};
    DocumentItems items = require_list(manifest, key, value,
                                       value->type == MSGPACK_OBJECT_STR ? MSGPACK_OBJECT_STR
                                                                         : MSGPACK_OBJECT_POSITIVE_INTEGER);

    for (uint32_t i = 0; i < items.size; i++)
        text_format(&sizes, "%s%s", i ? "," : "", spell_value(manifest, key, &items.ptr[i]));
    if (arguments_apply(sizes.arena, options, (const char *[]){"--local-size", text_terminated(&sizes)}, 2))
        refuse(manifest, key, "takes one to three sizes, each at least 1");
}

/* Compile options as on the command line, except that a folder is relative to the manifest. */
static void add_options(const Manifest *manifest, const char *key, const Document *value, Layer *layer)
{
    Arena *arena = manifest->invocation->arena;
    DocumentItems items = require_list(manifest, key, value, MSGPACK_OBJECT_STR);
    const char **words = ARENA_ARRAY(arena, const char *, items.size), **folders, *fault;
    wavecc_options *options = &layer->options, before = *options;

    for (uint32_t i = 0; i < items.size; i++)
        words[i] = document_text(&items.ptr[i]).bytes;
    options->target = NULL;
    options->wave_size = 0;
    if ((fault = arguments_apply(arena, options, words, items.size)))
        refuse(manifest, key, string_format(arena, "is wrong: %s", fault));
    layer->targets.size = options->target ? 0 : layer->targets.size;
    layer->wave_sizes.size = options->wave_size ? 0 : layer->wave_sizes.size;
    options->target = options->target ? options->target : before.target;
    options->wave_size = options->wave_size ? options->wave_size : before.wave_size;
    folders = extended(manifest, options->include_folders, options->include_folder_count, 0, sizeof *folders);
    for (size_t i = before.include_folder_count; i < options->include_folder_count; i++)
        folders[i] = beside_manifest(manifest, folders[i]);
    options->include_folders = folders;
}

/* Returns false if the key is not a setting. */
static bool apply_setting(const Manifest *manifest, const char *key, const Document *value, Layer *layer)
{
    if (!strcmp(key, "defines"))
        add_macros(manifest, key, value, &layer->options);
    else if (!strcmp(key, "spec"))
        add_constants(manifest, key, value, &layer->options);
    else if (!strcmp(key, "include"))
        add_folders(manifest, key, value, &layer->options);
    else if (!strcmp(key, "local_size"))
        set_local_size(manifest, key, value, &layer->options);
    else if (!strcmp(key, "entry"))
        layer->options.entry = document_text(require(manifest, key, value, MSGPACK_OBJECT_STR)).bytes;
    else if (!strcmp(key, "options"))
        add_options(manifest, key, value, layer);
    else if (!strcmp(key, "targets") || !strcmp(key, "target"))
        layer->targets = require_list(manifest, key, value, MSGPACK_OBJECT_STR);
    else if (!strcmp(key, "wave_sizes") || !strcmp(key, "wave_size"))
        layer->wave_sizes = require_list(manifest, key, value, MSGPACK_OBJECT_POSITIVE_INTEGER);
    else if (!strcmp(key, "max_vgprs"))
        layer->options.max_vgprs =
            (uint32_t)require(manifest, key, value, MSGPACK_OBJECT_POSITIVE_INTEGER)->via.u64;
    else if (!strcmp(key, "compact_images"))
        layer->options.compact_images = require(manifest, key, value, MSGPACK_OBJECT_BOOLEAN)->via.boolean;
    else
        return false;
    return true;
}

/* `own_keys` are the two that this kind of map has besides the settings. */
static Layer read_layer(const Manifest *manifest, const Document *map, Layer layer,
                        const char *const own_keys[2])
{
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const char *key = document_text(&map->via.map.ptr[i].key).bytes;

        if (strcmp(key, own_keys[0]) != 0 && strcmp(key, own_keys[1]) != 0 &&
            !apply_setting(manifest, key, &map->via.map.ptr[i].val, &layer))
            refuse(manifest, key,
                   string_format(manifest->invocation->arena,
                                 "is not a key here; the keys are %s, %s, defines, spec, include, targets, "
                                 "wave_sizes, entry, local_size, max_vgprs, compact_images and options",
                                 own_keys[0], own_keys[1]));
    }
    return layer;
}

static const char *required_string(const Manifest *manifest, const Document *map, const char *key)
{
    const Document *value = document_find(map, key);

    if (!value)
        refuse(manifest, key, "is missing");
    return document_text(require(manifest, key, value, MSGPACK_OBJECT_STR)).bytes;
}

/* If both wave sizes are asked for, wave64 is skipped on a target that lacks it. */
static bool is_left_out(const Layer *layer)
{
    wavecc_target target = {.size = sizeof target};

    return layer->wave_sizes.size > 1 && layer->options.wave_size == 64 &&
           wavecc_target_describe(layer->options.target, &target) && !target.has_wave64;
}

static void read_shader(const Manifest *manifest, const Document *map, const Layer *outer,
                        StatsEntries *entries)
{
    const char *path_key = document_find(map, "file") ? "file" : "path";
    const char *path = required_string(manifest, map, path_key), *name = path;
    Layer layer = read_layer(manifest, map, *outer, (const char *const[]){path_key, "name"});

    if (document_find(map, "name"))
        name = required_string(manifest, map, "name");
    else if (path[0] == '/')
        name = path_relative_to(manifest->invocation->arena, path, manifest->path);

    if (manifest->targets.via.array.size)
        layer.targets = manifest->targets.via.array;
    for (uint32_t target = 0; target < MAX(layer.targets.size, 1); target++) {
        for (uint32_t wave = 0; wave < MAX(layer.wave_sizes.size, 1); wave++) {
            if (layer.targets.size)
                layer.options.target = document_text(&layer.targets.ptr[target]).bytes;
            if (layer.wave_sizes.size)
                layer.options.wave_size = (uint32_t)layer.wave_sizes.ptr[wave].via.u64;
            if (!is_left_out(&layer))
                entries_add(manifest->invocation, entries, name,
                            (wavecc_source){.name = beside_manifest(manifest, path)}, &layer.options);
        }
    }
}

void manifest_check_operands(const Invocation *invocation, size_t manifest_count)
{
    if (!manifest_count && !invocation->files.count)
        command_misused(invocation, "no input files and no --manifest");
    for (uint32_t i = 0; i < invocation->files.count; i++) {
        const char *path = invocation->files.items[i], *dot = strrchr(path, '.');

        if (dot && !strcmp(dot, ".json") && !invocation->language_is_given)
            command_misused(invocation, "'%s' is no shader; if it is a manifest, write --manifest %s", path,
                            path);
    }
}

void manifest_read(Invocation *invocation, const char *path, StatsEntries *entries)
{
    manifest_read_for(invocation, path, NULL, 0, entries);
}

void manifest_read_for(Invocation *invocation, const char *path, const char *const *targets, size_t count,
                       StatsEntries *entries)
{
    Manifest manifest = {invocation, path, "", document_array()};
    Document root = stats_file_read(invocation, path, STATS_MANIFEST);
    DocumentItems shaders = document_items(document_find(&root, "shaders"));
    Layer top = read_layer(&manifest, &root, (Layer){.options = invocation->compile},
                           (const char *const[]){"version", "shaders"});

    for (size_t i = 0; i < count; i++)
        document_push(invocation->arena, &manifest.targets, document_string(targets[i]));
    for (uint32_t i = 0; i < shaders.size; i++) {
        Document shader = shaders.ptr[i];

        if (shader.type == MSGPACK_OBJECT_STR) {
            shader = document_map();
            document_put(invocation->arena, &shader, "path", shaders.ptr[i]);
        }
        manifest.where = string_format(invocation->arena, "shader %u: ", i + 1);
        read_shader(&manifest, &shader, &top, entries);
    }
    entries_sorted(invocation, entries, path);
}
