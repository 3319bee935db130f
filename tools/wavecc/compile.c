/* `wavecc FILE...`: compiles shaders to objects, listings, preprocessed source or rules for make. */
#include "tools/wavecc/jobs.h"

#include "support/bits.h"
#include "tools/common/handles.h"
#include "tools/wavecc/products.h"

enum {
    OPTION_OUTPUT,
    OPTION_OBJECT,
    OPTION_LISTING,
    OPTION_PREPROCESS,
    OPTION_SYNTAX_ONLY,
    OPTION_FORMAT,
    OPTION_REFLECT,
    OPTION_RULE,
    OPTION_RULE_OF_OWN_FILES,
    OPTION_RULE_TOO,
    OPTION_RULE_FILE,
    OPTION_RULE_TARGET,
    OPTION_RULE_FOR_CMAKE,
    OPTION_JOBS,
    OPTION_STOP_AFTER,
};

static const Option options[] = {
    [OPTION_OUTPUT] = {"-o", "FILE", "the output; - is standard output. Default: FILE.hsaco, or FILE.s"},
    [OPTION_OBJECT] = {"-c", NULL, "write a code object (the default)"},
    [OPTION_LISTING] = {"-S", NULL, "write a listing"},
    [OPTION_PREPROCESS] = {"-E", NULL, "print the preprocessed source"},
    [OPTION_SYNTAX_ONLY] = {"-fsyntax-only", NULL, "only check the source"},
    [OPTION_FORMAT] = {"-mfmt", "FORMAT",
                       "the object as bin, or its 32-bit words as num or as a c initializer"},
    [OPTION_REFLECT] = {"--reflect", "FILE", "describe the arguments: as JSON, or in FILE.h for C and C++"},
    [OPTION_RULE] = {"-M", NULL, "print a rule for make that names the included files"},
    [OPTION_RULE_OF_OWN_FILES] = {"-MM", NULL, "the same as -M"},
    [OPTION_RULE_TOO] = {"-MD", NULL, "compile, and write that rule to the output's name plus .d"},
    [OPTION_RULE_FILE] = {"-MF", "FILE", "write the rule here"},
    [OPTION_RULE_TARGET] = {"-MT", "TARGET", "the rule's target, as it is to be written"},
    [OPTION_RULE_FOR_CMAKE] = {"--cmake-depfile", NULL,
                               "CMake reads the rule, so a path may hold = ; | or %"},
    [OPTION_JOBS] = {"-j", "N", "compile N files at once; 0 is one for each core"},
    [OPTION_STOP_AFTER] = {"--stop-after", "PASS", "print the shader as this pass leaves it, and stop"},
};

/* As with other compilers, the option that stops soonest wins. */
typedef enum BuildProduct {
    PRODUCT_OBJECT,
    PRODUCT_LISTING,
    PRODUCT_PASS,
    PRODUCT_NOTHING,
    PRODUCT_PREPROCESSED,
    PRODUCT_RULE
} BuildProduct;

typedef struct Build {
    Invocation *invocation;
    BuildProduct product;
    const char *output, *format, *rule_file, *rule_target;
    const char *reflections[2]; /* the JSON and the header */
    bool writes_rule, rule_is_for_cmake;
    unsigned threads;

    wavecc_source *sources;
    wavecc_result **results;
    ExitStatus status;
} Build;

static void apply(Build *build, const Setting *setting)
{
    BuildProduct product = PRODUCT_OBJECT;

    switch (setting->option) {
    case OPTION_OUTPUT: build->output = setting->value; break;
    case OPTION_LISTING: product = PRODUCT_LISTING; break;
    case OPTION_PREPROCESS: product = PRODUCT_PREPROCESSED; break;
    case OPTION_SYNTAX_ONLY: product = PRODUCT_NOTHING; break;
    case OPTION_FORMAT: build->format = setting->value; break;
    case OPTION_REFLECT: build->reflections[reflection_is_header(setting->value)] = setting->value; break;
    case OPTION_RULE:
    case OPTION_RULE_OF_OWN_FILES: product = PRODUCT_RULE; break;
    case OPTION_RULE_TOO: build->writes_rule = true; break;
    case OPTION_RULE_FILE: build->rule_file = setting->value; break;
    case OPTION_RULE_TARGET: build->rule_target = setting->value; break;
    case OPTION_RULE_FOR_CMAKE: build->rule_is_for_cmake = true; break;
    case OPTION_JOBS:
        build->threads = (unsigned)setting_number(build->invocation, setting, 0, UINT16_MAX);
        break;
    case OPTION_STOP_AFTER:
        build->invocation->hooks.stop_after = setting->value;
        product = PRODUCT_PASS;
        break;
    default: break;
    }
    build->product = MAX(build->product, product);
}

static void check_usage(const Build *build)
{
    const Invocation *invocation = build->invocation;
    const char *format = build->format;
    bool reflects = build->reflections[0] || build->reflections[1];

    if (!invocation->files.count)
        command_misused(invocation, "no input files");
    if (invocation->files.count > 1 && (build->output || reflects || build->rule_file || build->rule_target))
        command_misused(invocation, "-o, --reflect, -MF and -MT take one input file, and there are %u",
                        invocation->files.count);
    if ((build->rule_file || build->rule_target) && !build->writes_rule && build->product != PRODUCT_RULE)
        command_misused(invocation, "-MF and -MT need -M or -MD");
    if (reflects && build->product >= PRODUCT_PREPROCESSED)
        command_misused(invocation, "--reflect cannot go with -E or -M");
    if (format && strcmp(format, "bin") != 0 && strcmp(format, "num") != 0 && strcmp(format, "c") != 0)
        command_misused(invocation, "-mfmt takes bin, num or c, not '%s'", format);
    if (format && build->product != PRODUCT_OBJECT && build->product != PRODUCT_NOTHING &&
        build->product != PRODUCT_RULE)
        command_misused(invocation, "-mfmt applies only to a code object");
}

/* Spelling the products */

/* An object's size is a multiple of eight, so no byte is left over. */
static String spell_words(Arena *arena, String object, bool braces)
{
    enum { WORDS_PER_LINE = 8 };
    Text text = {.arena = arena};

    text_append(&text, braces ? "{" : "");
    for (size_t i = 0; i < object.length / sizeof(uint32_t); i++) {
        uint32_t word;

        memcpy(&word, object.bytes + i * sizeof word, sizeof word);
        text_format(&text, "%s0x%08x", i == 0 ? "" : i % WORDS_PER_LINE ? "," : ",\n", word);
    }
    text_append(&text, braces ? "}\n" : "\n");
    return text_string(&text);
}

/* Its bytes are NULL if a name cannot be written. */
static String spell_rule(const Build *build, size_t index, const char *output)
{
    MakeRule rule = {output, build->rule_target, .is_for_cmake = build->rule_is_for_cmake};
    const char *path;

    /* Standard input is no file to depend on. */
    for (size_t i = build->sources[index].text ? 1 : 0;
         (path = wavecc_result_dependency(build->results[index], i)); i++)
        VECTOR_PUSH(build->invocation->arena, &rule.dependencies, path);
    return make_rule_spell(build->invocation, &rule);
}

static String spell_product(const Build *build, wavecc_result *result)
{
    if (build->product == PRODUCT_LISTING)
        return product_string(build->invocation->arena, wavecc_result_listing(result));
    if (build->product == PRODUCT_PASS)
        return product_string(build->invocation->arena, wavecc_result_intermediate(result));
    if (build->product != PRODUCT_OBJECT)
        return product_string(build->invocation->arena, wavecc_result_preprocessed(result));

    String object = product_string(build->invocation->arena, wavecc_result_object(result));
    if (!build->format || !strcmp(build->format, "bin"))
        return object;
    return spell_words(build->invocation->arena, object, !strcmp(build->format, "c"));
}

/* Writing */

static const char *default_name(const Build *build, size_t index)
{
    const char *input = build->sources[index].text ? "a" : build->sources[index].name;

    return string_format(build->invocation->arena, "%s.%s", input,
                         build->product == PRODUCT_LISTING ? "s" : "hsaco");
}

enum { MAX_OUTPUT_FILES = 4 }; /* the rule, the reflections and the product */

static size_t plan_outputs(const Build *build, size_t index, CommandOutput *outputs)
{
    const char *usual = default_name(build, index), *path = build->output;
    size_t count = 0;

    if (build->product == PRODUCT_RULE) {
        String rule = spell_rule(build, index, build->rule_file && build->output ? build->output : usual);

        outputs[count++] = (CommandOutput){build->rule_file ? build->rule_file
                                           : path           ? path
                                                            : "-",
                                           rule, OUTPUT_REPORT};
        return count;
    }
    if (build->writes_rule) {
        const char *target = path && strcmp(path, "-") != 0 ? path : usual;
        const char *rule_path =
            build->rule_file ? build->rule_file : string_format(build->invocation->arena, "%s.d", target);

        outputs[count++] = (CommandOutput){rule_path, spell_rule(build, index, target), OUTPUT_REPORT};
    }
    for (size_t i = 0; i < COUNT_OF(build->reflections); i++)
        if (build->reflections[i])
            outputs[count++] =
                reflection_output(build->invocation->arena, build->reflections[i], build->results[index]);
    if (!path)
        path = build->product > PRODUCT_LISTING ? "-" : usual;
    if (build->product != PRODUCT_NOTHING)
        outputs[count++] =
            (CommandOutput){path, spell_product(build, build->results[index]),
                            build->product == PRODUCT_PREPROCESSED ? OUTPUT_SOURCE : OUTPUT_CODE};
    return count;
}

static ExitStatus write_outputs(const Build *build, size_t index)
{
    ArenaMark mark = arena_mark(build->invocation->arena);
    CommandOutput outputs[MAX_OUTPUT_FILES];
    size_t count = plan_outputs(build, index, outputs);
    bool lacks_rule = count && !outputs[0].contents.bytes;
    ExitStatus status = lacks_rule ? STATUS_BAD_INPUT : command_try_write(build->invocation, outputs, count);

    arena_rewind(build->invocation->arena, mark);
    return status;
}

static void compile_file(void *context, size_t index)
{
    const Build *build = context;
    const Invocation *invocation = build->invocation;

    wavecc_compile(&build->sources[index], &invocation->compile, &build->results[index]);
    if (build->product == PRODUCT_LISTING)
        wavecc_result_listing(build->results[index]); /* made now, so that it is made in parallel */
}

static void finish_file(void *context, size_t index)
{
    Build *build = context;
    ExitStatus status = command_report(build->invocation, build->results[index]);

    if (status == STATUS_OK)
        status = write_outputs(build, index);
    build->status = MAX(build->status, status);
    wavecc_result_free(build->results[index]);
}

static ExitStatus compile_main(Invocation *invocation)
{
    Build build = {.invocation = invocation, .threads = 1};
    uint32_t count = invocation->files.count;

    for (uint32_t i = 0; i < invocation->settings.count; i++)
        apply(&build, &invocation->settings.items[i]);
    check_usage(&build);
    /* A pass has to run to be dumped, even if its product is not wanted. */
    if (build.product > PRODUCT_NOTHING || (build.product == PRODUCT_NOTHING && !invocation->hooks.dump)) {
        invocation->compile.goal =
            build.product == PRODUCT_NOTHING ? WAVECC_GOAL_CHECK : WAVECC_GOAL_PREPROCESS;
        invocation->compile.hide_warnings |= build.product == PRODUCT_RULE;
    }

    build.sources = ARENA_ARRAY(invocation->arena, wavecc_source, count);
    build.results = ARENA_ARRAY(invocation->arena, wavecc_result *, count);
    for (uint32_t i = 0; i < count; i++)
        build.sources[i] = command_source(invocation, invocation->files.items[i]);
    jobs_run(invocation, &(Jobs){count, build.threads, &build, compile_file, finish_file});
    return build.status;
}

const Subcommand compile_command = {
    .name = "",
    .operands = "FILE...",
    .summary = "compile GLSL and SPIR-V compute shaders to AMD GPU code objects",
    .example = "wavecc -S -mcpu=gfx1100 -DTILE=16 shader.comp -o -",
    .options = options,
    .option_count = COUNT_OF(options),
    .compiles = true,
    .main = compile_main,
};
