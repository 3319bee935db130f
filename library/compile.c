/* wavecc_compile: checks the caller's options, turns them into those of each stage, runs the pipeline, and
 * reports how it ended as a status. */
#include "library/result.h"

#include "abi/bundle.h"
#include "abi/elf_file.h"
#include "abi/metadata.h"
#include "library/device/recipe.h"
#include "library/includes.h"
#include "library/passes.h"
#include "library/statistics.h"
#include "library/targets.h"
#include "support/growing.h"
#include "target-amdgpu/isa/descriptors.h"

/* The limits on tokens, nodes and live values each stop one kind of growth. This one stops all the others,
 * and since a compile touches what it allocates, it bounds their time too. It leaves room under 1 GiB for the
 * program around the compile. The largest shader of the corpus takes a thirtieth of it. */
enum { LIMIT_MEMORY_MIB = 900 };

typedef struct Compile {
    Pipeline pipeline;
    const wavecc_source *source;
    const wavecc_options *given;
    wavecc_options options;
    wavecc_hooks hooks;
    Dependencies dependencies;
} Compile;

const char *wavecc_version(void)
{
    return WAVECC_VERSION;
}

/* Options */

static const char *unknown_target(Arena *arena, const char *name)
{
    Text message = {.arena = arena};

    text_format(&message, "unknown target '%s'; the targets are", name);
    for (size_t i = 0; target_at(i); i++)
        if (target_has(target_at(i), FEATURE_KERNELS))
            text_format(&message, " %s", target_at(i)->name);
    return message.bytes;
}

static const Target *chosen_target(const wavecc_options *options)
{
    return options->target ? target_named(options->target) : target_at(0);
}

static const char *check_options(Arena *arena, const wavecc_options *options, const wavecc_hooks *hooks)
{
    const Target *target = chosen_target(options);
    const char *fault = NULL;

    if (!target || !target_has(target, FEATURE_KERNELS))
        return unknown_target(arena, options->target);
    if (options->wave_size != 0 && options->wave_size != 32 && options->wave_size != 64)
        return string_format(arena, "the wave size must be 32 or 64, not %u", options->wave_size);
    if (options->wave_size == 64 && !target_has(target, FEATURE_WAVE64))
        return string_format(arena, "%s has no wave64; its waves have 32 lanes", target->name);
    if (options->code_object_version && (options->code_object_version < OLDEST_COMPILED_CODE_OBJECT ||
                                         options->code_object_version > NEWEST_CODE_OBJECT))
        return string_format(arena, "the code object version must be 5 or 6, not %u",
                             options->code_object_version);
    if (options->code_object_version &&
        options->code_object_version < elf_default_code_object_version(target->elf_flags))
        return string_format(arena, "%s needs code object version %u", target->name,
                             elf_default_code_object_version(target->elf_flags));
    if (options->standard && !preprocessor_knows_standard(options->standard))
        return string_format(arena, "unknown standard '%s'; examples are 450, 460core and 310es",
                             options->standard);
    if ((unsigned)options->goal > WAVECC_GOAL_PREPROCESS || options->sanitizers > WAVECC_SANITIZE_ALL)
        return "unknown goal or sanitizer";
    if (options->assumptions > WAVECC_ASSUME_ALL)
        return "unknown assumption";
    if ((unsigned)options->language > WAVECC_LANGUAGE_SPIRV)
        return "unknown language";
    if ((unsigned)options->environment > WAVECC_OPENGL)
        return "unknown environment";
    if (!options->local_size[0] != !options->local_size[1] ||
        !options->local_size[0] != !options->local_size[2])
        return "the local size must be at least 1 along every axis";

    if (options->kernel_name)
        fault = metadata_name_fault(arena, options->kernel_name);
    if (!fault && hooks->dump && strcmp(hooks->dump, "all") != 0)
        fault = pipeline_check_names(arena, hooks->dump, false);
    if (!fault && hooks->stop_after && strchr(hooks->stop_after, ','))
        fault = "a compile can stop after only one pass";
    if (!fault)
        fault = pipeline_check_names(arena, hooks->stop_after, false);
    return fault ? fault : pipeline_check_names(arena, hooks->dag_passes, true);
}

static Capabilities capabilities_of(const Target *target, const wavecc_options *options)
{
    return (Capabilities){
        .wave_size = options->wave_size ? options->wave_size : WAVECC_DEFAULT_WAVE_SIZE,
        .shared_limit = target->max_lds_bytes,
        .vector_registers =
            options->max_vgprs ? MIN(options->max_vgprs, target->max_vgprs) : target->max_vgprs,
        .buffer_offset_limit = (uint32_t)low_mask(target->buffer_offset_bits),
        .scalar_offset_limit = (uint32_t)low_mask(target->scalar_offset_bits - 1),
        .global_offset_limit = (uint32_t)low_mask(target->flat_offset_bits - 1),
        .scalar_subword_loads = target_has(target, FEATURE_SCALAR_SUBDWORD_LOADS),
        .wide_descriptors = target_has(target, FEATURE_WIDE_BUFFERS),
        .signed_scratch_offsets = target_has(target, FEATURE_SIGNED_SCRATCH),
        .descriptors = target_descriptor_layout(target),
        .image_float_atomics = opcode_exists(target, IMAGE_ATOMIC_ADD_FLT),
        .stores_repeat_red = target_has(target, FEATURE_STORES_REPEAT_RED),
        .matrix_unit = matrix_unit_of(target),
        .float8_conversions = opcode_exists(target, V_CVT_PK_FP8_F32),
        .bfloat16_rounding = opcode_exists(target, V_CVT_PK_BF16_F32),
        .float16_dots = opcode_exists(target, V_DOT2_F32_F16),
        .float8_dots = opcode_exists(target, V_DOT4_F32_FP8_FP8),
    };
}

static void make_shader(wavecc_result *result, const wavecc_options *options)
{
    result->target = chosen_target(options);
    result->object_options = (ObjectOptions){
        .name = options->kernel_name ? string_copy(&result->arena, string_from(options->kernel_name))
                                     : DEFAULT_KERNEL_NAME,
        .version = options->code_object_version ? options->code_object_version
                                                : elf_default_code_object_version(result->target->elf_flags),
        .sources = options->source_lines ? &result->sources : NULL,
    };
    result->diagnostics.hide_warnings = options->hide_warnings;
    result->diagnostics.warnings_are_errors = options->warnings_are_errors;
    result->shader = ARENA_NEW(&result->arena, Shader);
    *result->shader = (Shader){
        .arena = &result->arena,
        .diagnostics = &result->diagnostics,
        .remarks = options->remarks ? &result->remarks : NULL,
        .target = capabilities_of(result->target, options),
        .assumes_in_bounds = options->assumptions & WAVECC_ASSUME_IN_BOUNDS,
        .assumes_no_alias = options->assumptions & WAVECC_ASSUME_NO_ALIAS,
        .optimize = !options->unoptimized && !options->sanitizers,
        .sanitize = options->sanitizers != 0,
        .clamps_indices = options->clamp_indices,
        .checked_marks = (options->sanitizers & WAVECC_SANITIZE_BOUNDS ? MARKS_OF_INDICES : 0) |
                         (options->sanitizers & WAVECC_SANITIZE_UNINIT ? MARKS_OF_UNSET : 0) |
                         (options->sanitizers & WAVECC_SANITIZE_UNDEFINED ? MARKS_OF_DOMAINS : 0) |
                         (options->sanitizers ? MARKS_OF_ORDER : 0) |
                         (options->debug_printf ? MARKS_OF_PRINTS : 0),
        .constant_data = {.arena = &result->arena},
    };
}

/* glslc takes the stage and the language from a file's extension. A file that it would not read as a GLSL
 * compute shader is refused, and not misread as one. */
static void refuse_by_extension(wavecc_result *result, const char *path, const wavecc_options *options)
{
    static const char stages[] = "vert frag tesc tese geom mesh task rgen rint rahit rchit rmiss rcall";
    static const struct {
        const char *extension, *program, *options;
    } makers[] = {
        {"hlsl", "dxc", "-spirv -T cs_6_0 -E main -Fo"},
        {"slang", "slangc", "-target spirv -o"},
        {"spvasm", "spirv-as", "-o"},
    };
    const char *dot = strrchr(path, '.');

    for (size_t i = 0; i < COUNT_OF(makers) && options->language_from_extension && dot; i++)
        if (!strcmp(dot + 1, makers[i].extension))
            diagnose_fatal(&result->diagnostics, NO_LOCATION,
                           "%s: language not supported: %s; make SPIR-V of it with `%s %s %s shader.spv`, "
                           "and give that to wavecc",
                           path, dot + 1, makers[i].program, path, makers[i].options);
    if (options->stage_from_extension && dot && word_is_among(string_from(dot + 1), stages))
        diagnose_fatal(&result->diagnostics, NO_LOCATION,
                       "%s: shader stage not supported: %s; wavecc compiles compute shaders", path, dot + 1);
}

/* Files of these kinds are easily given to the compiler by mistake. */
static void refuse_other_formats(wavecc_result *result, SourceText source)
{
    const char *kind = string_starts_with(source.text, "\177ELF") ? "a code object"
                       : bundle_is_one(source.text)               ? "a bundle of code objects"
                       : spirv_is_module(source.text) ? "SPIR-V, but another language was asked for"
                       : string_starts_with(source.text, "; SPIR-V") ? "SPIR-V assembly, for spirv-as"
                       : string_starts_with(source.text, "#!amber")  ? "AmberScript, for `wavecc check`"
                                                                     : NULL;

    if (kind)
        diagnose_fatal(&result->diagnostics, NO_LOCATION,
                       "'%s' is %s; wavecc compiles GLSL source and SPIR-V modules", source.path, kind);
}

/* A module is known by its first word. A damaged one is still known by its extension. */
static void choose_language(Compile *compile, Arena *arena)
{
    wavecc_options *options = &compile->options;
    wavecc_result *result = compile->pipeline.result;
    SourceText source = compile->pipeline.preprocessor.source;
    const char *dot = strrchr(source.path, '.');

    if (options->language == WAVECC_LANGUAGE_DETECTED &&
        (spirv_is_module(source.text) || (options->language_from_extension && dot && !strcmp(dot, ".spv"))))
        options->language = WAVECC_LANGUAGE_SPIRV;
    if (options->language == WAVECC_LANGUAGE_SPIRV) {
        VECTOR_PUSH(arena, &compile->dependencies, source.path);
        if (options->goal == WAVECC_GOAL_PREPROCESS)
            diagnose_fatal(&result->diagnostics, NO_LOCATION,
                           "'%s' is SPIR-V, which has nothing to preprocess", source.path);
        return;
    }
    refuse_other_formats(result, source);
    refuse_by_extension(result, source.path, options);
    if (options->entry && strcmp(options->entry, "main") != 0)
        diagnose_fatal(&result->diagnostics, NO_LOCATION,
                       "%s: there is no entry point '%s'; that of a GLSL shader is 'main'", source.path,
                       options->entry);
}

static const char *find_include(void *context, Arena *arena, IncludeRequest request, SourceText *found)
{
    Compile *compile = context;
    wavecc_result *result = compile->pipeline.result;
    const char *fault = include_find(&compile->options, arena, request, found);

    if (!fault && result->recipe)
        recipe_add_include(&result->arena, result->recipe, request, *found);
    return fault;
}

static void set_up_preprocessor(Compile *compile, Arena *arena)
{
    const wavecc_options *options = &compile->options;
    MacroOption *macros = ARENA_ARRAY(arena, MacroOption, options->macro_count);

    for (size_t i = 0; i < options->macro_count; i++) {
        wavecc_macro macro = options->macros[i];
        Text text = {.arena = arena};

        text_append(&text, macro.name);
        if (macro.value) {
            text_append_character(&text, '=');
            text_append(&text, macro.value);
        }
        macros[i] = (MacroOption){text_terminated(&text), !macro.value};
    }
    compile->pipeline.preprocessor = (PreprocessorOptions){
        .source = result_take_source(compile->pipeline.result, compile->source),
        .macros = macros,
        .macro_count = options->macro_count,
        .standard = options->standard,
        .is_opengl = options->environment == WAVECC_OPENGL,
        .include = find_include,
        .include_context = compile,
        .dependencies = &compile->dependencies,
    };
}

static void set_up_frontend(Compile *compile, Arena *arena)
{
    const wavecc_options *options = &compile->options;
    Specialization *constants = ARENA_ARRAY(arena, Specialization, options->specialization_count);

    for (size_t i = 0; i < options->specialization_count; i++) {
        wavecc_specialization given = options->specializations[i];

        constants[i] = (Specialization){given.name ? given.name : string_format(arena, "%u", given.id),
                                        given.value, given.bits};
    }
    compile->pipeline.frontend = (FrontendOptions){
        .preprocessor = &compile->pipeline.preprocessor,
        .entry = options->entry,
        .shows_source = options->source_lines || options->remarks,
        .specializations = constants,
        .specialization_count = options->specialization_count,
        .local_size = options->local_size[0] ? options->local_size : NULL,
        .binds_automatically = options->auto_bind_uniforms,
        .binding_bases = {[BINDS_IMAGE] = options->binding_bases.image,
                          [BINDS_TEXTURE] = options->binding_bases.texture,
                          [BINDS_SAMPLER] = options->binding_bases.sampler,
                          [BINDS_UNIFORM_BUFFER] = options->binding_bases.uniform_buffer,
                          [BINDS_STORAGE_BUFFER] = options->binding_bases.storage_buffer},
    };
}

/* Running */

static void preprocess(Pipeline *pipeline)
{
    wavecc_result *result = pipeline->result;
    Text text = {.arena = &result->arena};

    if (preprocessor_print(&pipeline->scratch, &result->diagnostics, &pipeline->preprocessor, &text))
        result->preprocessed = text_string(&text);
}

static const char *usage_fault(Compile *compile, Arena *arena)
{
    if (!growing_struct_copy(&compile->options, sizeof compile->options, compile->given) ||
        compile->options.reserved)
        return "wavecc_options has no size, or sets an option of a later version";
    if (!growing_struct_copy(&compile->hooks, sizeof compile->hooks, compile->options.hooks))
        return "wavecc_hooks has no size, or sets a hook of a later version";
    return check_options(arena, &compile->options, &compile->hooks);
}

static void take_options(void *context)
{
    Compile *compile = context;
    wavecc_result *result = compile->pipeline.result;
    const char *fault = usage_fault(compile, &result->arena);

    if (fault)
        result_refuse(result, WAVECC_BAD_USAGE, fault);
}

/* Faulting in fresh pages can take a third of a small compile. glibc's malloc keeps freed memory for reuse
 * only up to twice the size of the largest block that has been freed. Allocating and freeing one large block,
 * without touching it, raises that limit. */
static void keep_heap_warm(Arena *empty)
{
#ifdef __SANITIZE_ADDRESS__
    enum {
        LARGE_BLOCK_BYTES = 0
    }; /* AddressSanitizer has its own malloc, and would touch the block's shadow */
#else
    enum { LARGE_BLOCK_BYTES = 8 << 20 };
#endif

    arena_allocate(empty, LARGE_BLOCK_BYTES, 1);
    arena_release(empty);
}

static void run_compile(void *context)
{
    Compile *compile = context;
    Pipeline *pipeline = &compile->pipeline;
    wavecc_result *result = pipeline->result;

    take_options(compile);
    keep_heap_warm(&pipeline->scratch);
    make_shader(result, &compile->options);
    set_up_preprocessor(compile, &result->arena);
    choose_language(compile, &result->arena);
    set_up_frontend(compile, &result->arena);
    if (result->shader->optimize && compile->options.language != WAVECC_LANGUAGE_MIR)
        result->recipe = recipe_new(&result->arena, pipeline->preprocessor.source, &compile->options);
    if (compile->options.goal == WAVECC_GOAL_PREPROCESS)
        preprocess(pipeline);
    else
        pipeline_run(pipeline);
}

static void report_bug(void *context)
{
    const Compile *compile = context;
    wavecc_result *result = compile->pipeline.result;

    diagnose_error(&result->diagnostics, NO_LOCATION, "internal error in pass '%s' while compiling '%s': %s",
                   result->pass, compile->pipeline.preprocessor.source.path, result->escape.message);
    diagnose_note(&result->diagnostics, NO_LOCATION, "%s", BUG_REPORT_REQUEST);
}

static void report_too_large(void *context)
{
    const Compile *compile = context;

    diagnose_error(&compile->pipeline.result->diagnostics, NO_LOCATION,
                   "the shader is too large: compiling it passes the limit of %d MiB of memory",
                   LIMIT_MEMORY_MIB);
}

/* The finished kernel stays where it was built, for a listing that may be asked for later. The budget ends
 * with the job. */
static void release_arenas(Pipeline *pipeline)
{
    pipeline->result->arena.budget = NULL;
    for (size_t i = 0; i < COUNT_OF(pipeline->arenas); i++) {
        pipeline->arenas[i].budget = NULL;
        if (pipeline->result->kernel)
            pipeline->result->kernel_arenas[i] = pipeline->arenas[i];
        else
            arena_release(&pipeline->arenas[i]);
    }
    arena_release(&pipeline->scratch);
}

static wavecc_status run_job(void (*job)(void *compile), const wavecc_source *source,
                             const wavecc_options *options, wavecc_result **result)
{
    wavecc_result *fresh = *result = result_new();
    if (!fresh)
        return WAVECC_OUT_OF_MEMORY;

    ArenaBudget budget = {(size_t)LIMIT_MEMORY_MIB << 20, false};
    const Arena empty = {.escape = &fresh->escape, .budget = &budget};
    Compile compile = {.source = source, .given = options};
    compile.pipeline =
        (Pipeline){fresh, &compile.options, &compile.hooks, .arenas = {empty, empty}, .scratch = empty};
    fresh->arena.budget = &budget;
    fresh->pass = "preprocess";

    Outcome outcome = escape_run(&fresh->escape, job, &compile);
    release_arenas(&compile.pipeline);
    fresh->dependencies = compile.dependencies.items;
    fresh->dependency_count = compile.dependencies.count;
    if (budget.was_exceeded)
        outcome = escape_run(&fresh->escape, report_too_large, &compile);
    if (outcome == OUTCOME_BUG)
        escape_run(&fresh->escape, report_bug, &compile);
    if (fresh->kernel)
        fresh->statistics = statistics_gather(fresh->kernel, fresh->interface);
    return result_finish(fresh, outcome);
}

wavecc_status wavecc_compile(const wavecc_source *source, const wavecc_options *options,
                             wavecc_result **result)
{
    return run_job(run_compile, source, options, result);
}

wavecc_status wavecc_check_options(const wavecc_options *options, wavecc_result **result)
{
    return run_job(take_options, NULL, options, result);
}
