/* Keeping the inputs of a compile, and compiling them again. */
#include "library/device/recipe.h"

#include "wavecc/module.h"

static const char *copy_name(Arena *arena, const char *name)
{
    return name ? string_copy(arena, string_from(name)) : NULL;
}

static SourceText copy_source(Arena *arena, SourceText source)
{
    return (SourceText){copy_name(arena, source.path), {string_copy(arena, source.text), source.text.length}};
}

Recipe *recipe_new(Arena *arena, SourceText source, const wavecc_options *options)
{
    Recipe *recipe = arena_copy(arena, &(Recipe){source, .options = *options}, sizeof *recipe);
    wavecc_macro *macros = ARENA_ARRAY(arena, wavecc_macro, options->macro_count);
    wavecc_specialization *constants =
        ARENA_ARRAY(arena, wavecc_specialization, options->specialization_count);

    for (size_t i = 0; i < options->macro_count; i++)
        macros[i] = (wavecc_macro){copy_name(arena, options->macros[i].name),
                                   copy_name(arena, options->macros[i].value)};
    for (size_t i = 0; i < options->specialization_count; i++) {
        constants[i] = options->specializations[i];
        constants[i].name = copy_name(arena, constants[i].name);
        constants[i].value = copy_name(arena, constants[i].value);
    }
    recipe->options.macros = macros;
    recipe->options.specializations = constants;
    recipe->options.target = copy_name(arena, options->target);
    recipe->options.standard = copy_name(arena, options->standard);
    recipe->options.entry = copy_name(arena, options->entry);
    recipe->options.kernel_name = copy_name(arena, options->kernel_name);
    recipe->options.include_folders = NULL;
    recipe->options.include_folder_count = 0;
    recipe->options.include = NULL;
    recipe->options.include_context = NULL;
    recipe->options.hooks = NULL;
    return recipe;
}

void recipe_add_include(Arena *arena, Recipe *recipe, IncludeRequest request, SourceText found)
{
    request.name = copy_name(arena, request.name);
    request.includer = copy_name(arena, request.includer);
    VECTOR_PUSH(arena, &recipe->includes, (IncludedFile){request, found});
}

const Recipe *recipe_copy(Arena *arena, const Recipe *recipe)
{
    Recipe *copy = recipe_new(arena, copy_source(arena, recipe->source), &recipe->options);

    for (uint32_t i = 0; i < recipe->includes.count; i++)
        recipe_add_include(arena, copy, recipe->includes.items[i].request,
                           copy_source(arena, recipe->includes.items[i].found));
    return copy;
}

static wavecc_source public_source(SourceText source)
{
    return (wavecc_source){source.path, source.text.bytes, source.text.length};
}

static bool find_included_file(void *context, const char *name, const char *includer, bool angled,
                               wavecc_source *found)
{
    const Recipe *recipe = context;

    for (uint32_t i = 0; i < recipe->includes.count; i++) {
        const IncludedFile *file = &recipe->includes.items[i];

        if (file->request.is_relative != angled && !strcmp(file->request.name, name) &&
            !strcmp(file->request.includer, includer)) {
            *found = public_source(file->found);
            return true;
        }
    }
    return false;
}

wavecc_status recipe_load_unoptimized(const Recipe *recipe, const char *name, wavecc_module **module)
{
    wavecc_source source = public_source(recipe->source);
    wavecc_options options = recipe->options;
    wavecc_result *result;

    options.unoptimized = options.hide_warnings = true;
    options.warnings_are_errors = options.remarks = false;
    options.max_vgprs = 0;
    options.include = find_included_file;
    options.include_context = (void *)recipe;
    *module = NULL;

    wavecc_status status = wavecc_compile(&source, &options, &result);

    if (status == WAVECC_OK && (status = wavecc_module_load_result(result, name, module)) != WAVECC_OK) {
        wavecc_module_free(*module);
        *module = NULL;
    }
    wavecc_result_free(result);
    return status;
}
