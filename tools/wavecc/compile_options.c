/* The options that every command which compiles takes. Their spellings are glslc's and clang's. */
#include "tools/wavecc/compile_options.h"

#include "support/bits.h"

enum { MOST_VGPRS = 1024 };

/* clang-format off */
/*    name            spelling             value            help */
#define COMPILE_OPTIONS(X)                                                                                  \
    X(TARGET,         "-mcpu",             "GPU",           "gfx1200 (the default), gfx1201, gfx1100 to gfx1103, gfx1150 to gfx1153, gfx1250, gfx11-generic, gfx12-generic") \
    X(WAVE64,         "-mwavefrontsize64", NULL,            "waves of 64 lanes")                            \
    X(WAVE32,         "-mno-wavefrontsize64", NULL,         "waves of 32 lanes (the default)")              \
    X(OBJECT_VERSION, "-mcode-object-version", "5|6",       "the object's format; by default the lowest that the target allows") \
    X(DEFINE,         "-D",                "NAME[=VALUE]",  "define a macro; without a value it is empty")  \
    X(UNDEFINE,       "-U",                "NAME",          "undefine a macro")                             \
    X(INCLUDE,        "-I",                "DIR",           "look for included files here")                 \
    X(SPECIALIZE,     "--spec",            "ID=VALUE,...",  "set specialization constants, by id or name")  \
    X(LOCAL_SIZE,     "--local-size",      "X,Y,Z",         "the workgroup size, in place of the shader's own") \
    X(OPTIMIZE,       "-O",                NULL,            "optimize (the default)")                       \
    X(OPTIMIZE_SIZE,  "-Os",               NULL,            "the same as -O")                               \
    X(UNOPTIMIZED,    "-O0",               NULL,            "do not optimize")                              \
    X(LINES,          "-g",                NULL,            "add source lines; never changes the code")     \
    X(NO_WARNINGS,    "-w",                NULL,            "hide warnings")                                \
    X(STRICT,         "-Werror",           NULL,            "make warnings errors")                         \
    X(STANDARD,       "-std",              "VERSION",       "override #version, as in 450 or 310es")        \
    X(STAGE,          "-fshader-stage",    "STAGE",         "compute, whatever the file's extension says")  \
    X(ENVIRONMENT,    "--target-env",      "ENV",           "whose GLSL it is: vulkan (the default) or opengl") \
    X(AUTO_BIND,      "-fauto-bind-uniforms",   NULL,       "number the resources that have no binding")    \
    X(IMAGE_BASE,     "-fimage-binding-base",   "N",        "add N to the bindings of storage images")      \
    X(TEXTURE_BASE,   "-ftexture-binding-base", "N",        "add N to the bindings of textures and combined samplers") \
    X(SAMPLER_BASE,   "-fsampler-binding-base", "N",        "add N to the bindings of samplers")            \
    X(SSBO_BASE,      "-fssbo-binding-base",    "N",        "add N to the bindings of storage buffers")     \
    X(UBO_BASE,       "-fubo-binding-base",     "N",        "add N to the bindings of uniform blocks")      \
    X(CBUFFER_BASE,   "-fcbuffer-binding-base", "N",        "the same as -fubo-binding-base")               \
    X(UAV_BASE,       "-fuav-binding-base",     "N",        "accepted as by glslc; it is only for HLSL")    \
    X(SPIRV,          "--target-spv",      "VERSION",       "accepted as by glslc; has no effect")          \
    X(LANGUAGE,       "-x",                "LANGUAGE",      "glsl or spirv; or dag or mir, as --stop-after prints them") \
    X(ENTRY,          "--entry",           "NAME",          "which entry point, if a SPIR-V module has several") \
    X(KERNEL_NAME,    "--kernel-name",     "NAME",          "the kernel's symbol, in place of main")        \
    X(MAX_VGPRS,      "--max-vgprs",       "N",             "use at most N vector registers, and spill the rest") \
    X(COMPACT_IMAGES, "--compact-images",  NULL,            "take 128-bit image descriptors where the type allows") \
    X(ASSUME,         "--assume",          "in-bounds,no-alias", "promises about the buffers, for faster code") \
    X(VERIFY,         "--verify",          NULL,            "check the compiler's work after each pass")    \
    X(DUMP,           "--dump",            "PASS,...|all",  "print the shader after these passes")          \
    X(TIME_PASSES,    "--time-passes",     NULL,            "print the time that each pass takes")          \
    X(TRACE_RULES,    "--trace-rules",     NULL,            "name each combine rule as it fires")           \
    X(RULE_LIMIT,     "--rule-limit",      "N",             "let only the first N combine rules fire")      \
    X(DAG_PASSES,     "--dag-passes",      "PASS,...",      "run these DAG passes in place of the usual ones")

enum {
#define X(name, ...) OPTION_##name,
    COMPILE_OPTIONS(X)
#undef X
};

const Option compile_options[] = {
#define X(name, ...) {__VA_ARGS__},
    COMPILE_OPTIONS(X)
#undef X
};
/* clang-format on */

const size_t compile_option_count = COUNT_OF(compile_options);

CompileSettings compile_options_begin(const Invocation *invocation)
{
    const wavecc_options *options = &invocation->compile;
    CompileSettings lists = {0};

    for (size_t i = 0; i < options->macro_count; i++)
        VECTOR_PUSH(invocation->arena, &lists.macros, options->macros[i]);
    for (size_t i = 0; i < options->specialization_count; i++)
        VECTOR_PUSH(invocation->arena, &lists.specializations, options->specializations[i]);
    for (size_t i = 0; i < options->include_folder_count; i++)
        VECTOR_PUSH(invocation->arena, &lists.include_folders, options->include_folders[i]);
    return lists;
}

static void define(Invocation *invocation, CompileSettings *lists, const Setting *setting)
{
    size_t length = strcspn(setting->value, "=");
    const char *name = string_copy(invocation->arena, (String){setting->value, length});
    const char *value = setting->value + length + (setting->value[length] == '=');

    if (!length)
        command_misused(invocation, "%s needs the name of a macro", setting->spelling);
    VECTOR_PUSH(invocation->arena, &lists->macros,
                (wavecc_macro){name, setting->option == OPTION_DEFINE ? value : NULL});
}

static void specialize(Invocation *invocation, CompileSettings *lists, const char *list)
{
    for (char *rest = string_copy(invocation->arena, string_from(list)); rest;) {
        char *value = strsep(&rest, ",");

        value += strspn(value, " ");

        const char *name = strsep(&value, "=");

        if (!*name || !value || !*value)
            command_misused(invocation, "--spec takes ID=VALUE or NAME=VALUE, with commas between; not '%s'",
                            list);
        VECTOR_PUSH(invocation->arena, &lists->specializations,
                    (wavecc_specialization){.name = name, .value = value});
    }
}

/* A size that is left out is 1. */
static void set_local_size(Invocation *invocation, Setting setting)
{
    char *rest = string_copy(invocation->arena, string_from(setting.value));

    for (unsigned axis = 0; axis < 3; axis++) {
        setting.value = rest ? strsep(&rest, ",") : "1";
        setting.value += strspn(setting.value, " ");
        invocation->compile.local_size[axis] = (uint32_t)setting_number(invocation, &setting, 1, UINT16_MAX);
    }
    if (rest)
        command_misused(invocation, "%s takes at most three sizes", setting.spelling);
}

static void require_one_of(Invocation *invocation, const Setting *setting, const char *what,
                           const char *accepted)
{
    if (!word_is_among(string_from(setting->value), accepted))
        command_misused(invocation, "%s not supported: %s; %s takes %s", what, setting->value,
                        setting->spelling, accepted);
}

static void assume(Invocation *invocation, Setting setting)
{
    for (char *rest = string_copy(invocation->arena, string_from(setting.value)); rest;) {
        setting.value = strsep(&rest, ",");
        setting.value += strspn(setting.value, " ");
        require_one_of(invocation, &setting, "assumption", "in-bounds no-alias");
        invocation->compile.assumptions |=
            !strcmp(setting.value, "in-bounds") ? WAVECC_ASSUME_IN_BOUNDS : WAVECC_ASSUME_NO_ALIAS;
    }
}

/* As in glslc, a stage may come before the number. The base is then only for that stage. */
static void set_base(Invocation *invocation, Setting setting, const char *const **cursor, uint32_t *base)
{
    bool is_compute = word_is_among(string_from(setting.value), "comp compute");
    bool is_other = word_is_among(string_from(setting.value),
                                  "vert vertex frag fragment tesc tesscontrol tese tesseval geom geometry");

    if ((is_compute || is_other) && (*cursor)[1])
        setting.value = *++*cursor;

    uint32_t number = (uint32_t)setting_number(invocation, &setting, 0, INT32_MAX);

    *base = is_other ? *base : number;
}

void compile_option_apply(Invocation *invocation, CompileSettings *lists, const Setting *setting,
                          const char *const **cursor)
{
    wavecc_options *options = &invocation->compile;
    wavecc_hooks *hooks = &invocation->hooks;

    switch (setting->option) {
    case OPTION_TARGET: options->target = setting->value; break;
    case OPTION_WAVE64: options->wave_size = 64; break;
    case OPTION_WAVE32: options->wave_size = 32; break;
    case OPTION_OBJECT_VERSION:
        require_one_of(invocation, setting, "code object version", "5 6");
        options->code_object_version = (uint32_t)(setting->value[0] - '0');
        break;
    case OPTION_DEFINE:
    case OPTION_UNDEFINE: define(invocation, lists, setting); break;
    case OPTION_INCLUDE: VECTOR_PUSH(invocation->arena, &lists->include_folders, setting->value); break;
    case OPTION_SPECIALIZE: specialize(invocation, lists, setting->value); break;
    case OPTION_LOCAL_SIZE: set_local_size(invocation, *setting); break;
    case OPTION_OPTIMIZE:
    case OPTION_OPTIMIZE_SIZE: options->unoptimized = false; break;
    case OPTION_UNOPTIMIZED: options->unoptimized = true; break;
    case OPTION_LINES: options->source_lines = true; break;
    case OPTION_NO_WARNINGS: options->hide_warnings = true; break;
    case OPTION_STRICT: options->warnings_are_errors = true; break;
    case OPTION_STANDARD: options->standard = setting->value; break;
    case OPTION_STAGE:
        require_one_of(invocation, setting, "shader stage", "compute comp");
        invocation->stage_is_given = true;
        break;
    case OPTION_ENVIRONMENT:
        require_one_of(invocation, setting, "environment",
                       "vulkan vulkan1.0 vulkan1.1 vulkan1.2 vulkan1.3 vulkan1.4 opengl opengl4.5");
        options->environment = setting->value[0] == 'o' ? WAVECC_OPENGL : WAVECC_VULKAN;
        break;
    case OPTION_AUTO_BIND: options->auto_bind_uniforms = true; break;
    case OPTION_IMAGE_BASE: set_base(invocation, *setting, cursor, &options->binding_bases.image); break;
    case OPTION_TEXTURE_BASE: set_base(invocation, *setting, cursor, &options->binding_bases.texture); break;
    case OPTION_SAMPLER_BASE: set_base(invocation, *setting, cursor, &options->binding_bases.sampler); break;
    case OPTION_SSBO_BASE:
        set_base(invocation, *setting, cursor, &options->binding_bases.storage_buffer);
        break;
    case OPTION_UBO_BASE:
    case OPTION_CBUFFER_BASE:
        set_base(invocation, *setting, cursor, &options->binding_bases.uniform_buffer);
        break;
    case OPTION_UAV_BASE: set_base(invocation, *setting, cursor, &(uint32_t){0}); break;
    case OPTION_SPIRV:
        require_one_of(invocation, setting, "SPIR-V version",
                       "spv1.0 spv1.1 spv1.2 spv1.3 spv1.4 spv1.5 spv1.6");
        break;
    case OPTION_LANGUAGE:
        if (word_is_among(string_from(setting->value), "hlsl slang"))
            command_misused(
                invocation,
                "language not supported: %s; make SPIR-V of the source with `%s`, and give that to wavecc",
                setting->value, setting->value[0] == 'h' ? "dxc -spirv" : "slangc -target spirv");
        require_one_of(invocation, setting, "language", "glsl spirv dag mir");
        invocation->language_is_given = true;
        options->language = !strcmp(setting->value, "dag")     ? WAVECC_LANGUAGE_DAG
                            : !strcmp(setting->value, "mir")   ? WAVECC_LANGUAGE_MIR
                            : !strcmp(setting->value, "spirv") ? WAVECC_LANGUAGE_SPIRV
                                                               : WAVECC_LANGUAGE_GLSL;
        break;
    case OPTION_ENTRY: options->entry = setting->value; break;
    case OPTION_KERNEL_NAME: options->kernel_name = setting->value; break;
    case OPTION_MAX_VGPRS:
        options->max_vgprs = (uint32_t)setting_number(invocation, setting, 1, MOST_VGPRS);
        break;
    case OPTION_COMPACT_IMAGES: options->compact_images = true; break;
    case OPTION_ASSUME: assume(invocation, *setting); break;
    case OPTION_VERIFY: options->verify = true; break;
    case OPTION_DUMP:
        hooks->dump = hooks->dump ? string_format(invocation->arena, "%s,%s", hooks->dump, setting->value)
                                  : setting->value;
        break;
    case OPTION_TIME_PASSES: hooks->time_passes = true; break;
    case OPTION_TRACE_RULES: hooks->trace_rules = true; break;
    case OPTION_RULE_LIMIT:
        hooks->limits_rules = true;
        hooks->rule_limit = setting_number(invocation, setting, 0, UINT32_MAX);
        break;
    case OPTION_DAG_PASSES: hooks->dag_passes = setting->value; break;
    default: break;
    }
}

/* A harmless option concerns HLSL or other stages, or asks for what wavecc does anyway: unused bindings keep
 * their arguments, and min and max prefer a number to a NaN. */
void compile_option_ignore(const Invocation *invocation, const char *argument)
{
    static const char harmless[] =
        "-c -fauto-map-locations -fentry-point -fhlsl-16bit-types -fhlsl-functionality1"
        " -fhlsl_functionality1 -fhlsl-iomap -finvert-y -fmax-id-bound -fnan-clamp -fpreserve-bindings";
    static const char lacking[] = "-fauto-combined-image-sampler -fhlsl-offsets -flimit -flimit-file "
                                  "-fresource-set-binding --show-limits";
    String name = {argument, strcspn(argument, "=")};

    if (word_is_among(name, lacking))
        command_misused(invocation, "glslc option not supported: %.*s", STRING_ARGUMENTS(name));
    if (!word_is_among(name, harmless))
        command_misused(invocation, "unknown option '%s'", argument);
}

const char *compile_options_fault(Arena *arena, const wavecc_options *options)
{
    wavecc_result *result;
    const wavecc_diagnostic *error = wavecc_check_options(options, &result) == WAVECC_BAD_USAGE
                                         ? wavecc_result_diagnostic(result, 0)
                                         : NULL;
    const char *fault = error ? string_copy(arena, string_from(error->message)) : NULL;

    wavecc_result_free(result);
    return fault;
}

void compile_options_finish(Invocation *invocation, const CompileSettings *lists)
{
    wavecc_options *options = &invocation->compile;

    options->stage_from_extension = !invocation->stage_is_given;
    options->language_from_extension = !invocation->language_is_given;
    options->size = sizeof *options;
    invocation->hooks.size = sizeof invocation->hooks;
    options->hooks = &invocation->hooks;
    options->macros = lists->macros.items;
    options->macro_count = lists->macros.count;
    options->specializations = lists->specializations.items;
    options->specialization_count = lists->specializations.count;
    options->include_folders = lists->include_folders.items;
    options->include_folder_count = lists->include_folders.count;

    const char *fault = compile_options_fault(invocation->arena, options);
    if (fault)
        command_misused(invocation, "%s", fault);
}
