/* `wavecc bundle`: many shaders, compiled for many targets, as one file. */
#include "tools/wavecc/command.h"

#include "support/bits.h"
#include "support/files.h"
#include "tools/wavecc/compile_options.h"
#include "tools/wavecc/jobs.h"
#include "tools/wavecc/products.h"
#include "tools/wavecc/stats/stats.h"
#include "wavecc/bundle.h"

enum {
    OPTION_MANIFEST,
    OPTION_OUTPUT,
    OPTION_TARGETS,
    OPTION_REFLECT,
    OPTION_RULE,
    OPTION_RULE_FILE,
    OPTION_RULE_TARGET,
    OPTION_RULE_FOR_CMAKE,
    OPTION_JOBS,
};

static const Option options[] = {
    [OPTION_MANIFEST] = {"--manifest", "FILE", "take the shaders, with their names and settings, from here"},
    [OPTION_OUTPUT] = {"-o", "FILE", "the bundle; - is standard output"},
    [OPTION_TARGETS] = {"-mcpu", "GPU,...", "the targets, in place of the manifest's"},
    [OPTION_REFLECT] = {"--reflect", "FILE", "describe every kernel, as JSON or in FILE.h; repeatable"},
    [OPTION_RULE] = {"-MD", NULL, "write a rule for make to the output's name plus .d"},
    [OPTION_RULE_FILE] = {"-MF", "FILE", "write the rule here"},
    [OPTION_RULE_TARGET] = {"-MT", "TARGET", "the rule's target, as it is to be written"},
    [OPTION_RULE_FOR_CMAKE] = {"--cmake-depfile", NULL,
                               "CMake reads the rule, so a path may hold = ; | or %"},
    [OPTION_JOBS] = {"-j", "N", "compile N shaders at once; the default is one for each core"},
};

typedef struct Bundling {
    Invocation *invocation;
    VECTOR(const char *) manifests, targets, reflections;
    const char *rule_file;
    bool writes_rule;
    unsigned threads;

    StatsEntries entries;
    wavecc_result **results;
    wavecc_bundle *bundle;
    MakeRule rule;
    StringMap dependencies;
    ExitStatus status;
} Bundling;

static void add_targets(Bundling *job, const char *list)
{
    Arena *arena = job->invocation->arena;

    for (char *rest = string_copy(arena, string_from(list)); rest;) {
        wavecc_options compile = job->invocation->compile;
        bool is_repeated = false;

        compile.target = strsep(&rest, ",");
        compile.target += strspn(compile.target, " ");

        const char *fault = compile_options_fault(arena, &compile);

        if (fault)
            command_misused(job->invocation, "%s", fault);
        for (uint32_t i = 0; i < job->targets.count; i++)
            is_repeated |= !strcmp(job->targets.items[i], compile.target);
        if (!is_repeated)
            VECTOR_PUSH(arena, &job->targets, compile.target);
    }
}

static void apply(Bundling *job, const Setting *setting)
{
    Arena *arena = job->invocation->arena;

    switch (setting->option) {
    case OPTION_MANIFEST: VECTOR_PUSH(arena, &job->manifests, setting->value); break;
    case OPTION_OUTPUT: job->rule.output = setting->value; break;
    case OPTION_TARGETS: add_targets(job, setting->value); break;
    case OPTION_REFLECT: VECTOR_PUSH(arena, &job->reflections, setting->value); break;
    case OPTION_RULE: job->writes_rule = true; break;
    case OPTION_RULE_FILE: job->rule_file = setting->value; break;
    case OPTION_RULE_TARGET: job->rule.target = setting->value; break;
    case OPTION_RULE_FOR_CMAKE: job->rule.is_for_cmake = true; break;
    default: job->threads = (unsigned)setting_number(job->invocation, setting, 0, UINT16_MAX); break;
    }
}

static void check_usage(const Bundling *job)
{
    const Invocation *invocation = job->invocation;

    manifest_check_operands(invocation, job->manifests.count);
    if (!job->rule.output)
        command_misused(invocation, "-o must name the bundle");
    if ((job->rule_file || job->rule.target) && !job->writes_rule)
        command_misused(invocation, "-MF and -MT need -MD");
    if (job->writes_rule && !strcmp(job->rule.output, "-") && !(job->rule_file && job->rule.target))
        command_misused(invocation, "with -o -, -MD needs -MF and -MT");
    for (uint32_t i = 0; i < invocation->files.count; i++)
        if (!strcmp(invocation->files.items[i], "-"))
            command_misused(invocation, "a kernel is named after its file, so it cannot be standard input");
}

/* Kernels */

static void depend_on(Bundling *job, const char *path)
{
    Arena *arena = job->invocation->arena;

    if (string_map_find(&job->dependencies, string_from(path)) || !strcmp(path, "-"))
        return;
    path = string_copy(arena, string_from(path));
    *string_map_slot(arena, &job->dependencies, string_from(path)) = job;
    VECTOR_PUSH(arena, &job->rule.dependencies, path);
}

static void gather_entries(Bundling *job)
{
    Invocation *invocation = job->invocation;
    const char *const *targets = job->targets.items;

    for (uint32_t i = 0; i < job->manifests.count; i++) {
        manifest_read_for(invocation, job->manifests.items[i], targets, job->targets.count, &job->entries);
        depend_on(job, job->manifests.items[i]);
    }
    for (uint32_t i = 0; i < invocation->files.count; i++) {
        const char *path = invocation->files.items[i];
        wavecc_options compile = invocation->compile;

        for (uint32_t target = 0; target < MAX(job->targets.count, 1); target++) {
            compile.target = targets ? targets[target] : NULL;
            entries_add(invocation, &job->entries, string_copy(invocation->arena, file_stem(path)),
                        (wavecc_source){.name = path}, &compile);
        }
    }
    if (!job->entries.count)
        command_fail(invocation, "there is nothing to bundle: the manifest lists no shader");
}

/* The library would refuse a second kernel of one name too, but only after all of the compiling. */
static void name_kernels(Bundling *job)
{
    Arena *arena = job->invocation->arena;
    StringMap taken = {0};

    for (StatsEntry *entry = job->entries.items; entry < job->entries.items + job->entries.count; entry++) {
        const char *name = entry->options.kernel_name ? entry->options.kernel_name : entry->name;
        void **slot = string_map_slot(
            arena, &taken, string_from(string_format(arena, "%s %s", entry->statistics.target, name)));
        const StatsEntry *first = *slot;

        if (first)
            command_fail(
                job->invocation,
                "two kernels for %s are named '%s': %s in wave%u, and %s in wave%u; in a manifest, give "
                "each a name of its own and one wave size",
                entry->statistics.target, name, first->source.name, first->statistics.wave_size,
                entry->source.name, entry->statistics.wave_size);
        *slot = entry;
        entry->options.kernel_name = name;
        command_note_input(job->invocation, entry->source.name);
    }
}

static void compile_entry(void *context, size_t index)
{
    const Bundling *job = context;
    const StatsEntry *entry = &job->entries.items[index];

    wavecc_compile(&entry->source, &entry->options, &job->results[index]);
}

static void finish_entry(void *context, size_t index)
{
    Bundling *job = context;
    wavecc_result *result = job->results[index];
    ExitStatus status = command_report(job->invocation, result);

    if (status != STATUS_OK) {
        command_error(job->invocation, "%s failed to compile",
                      entry_title(job->invocation->arena, &job->entries.items[index]));
        job->status = MAX(job->status, status == STATUS_BUG ? STATUS_BUG : STATUS_BAD_INPUT);
    } else if (wavecc_bundle_add(job->bundle, result) == WAVECC_INTERNAL_ERROR) {
        escape_bug(job->invocation->arena->escape, "%s", wavecc_bundle_error(job->bundle));
    }
    for (size_t i = 0; wavecc_result_dependency(result, i); i++)
        depend_on(job, wavecc_result_dependency(result, i));
    wavecc_result_free(result);
}

/* Outputs */

static CommandOutput bundle_output(const Bundling *job, const char *path, wavecc_bytes product,
                                   OutputKind kind)
{
    if (!product.data)
        command_fail(job->invocation, "%s: %s", path, wavecc_bundle_error(job->bundle));
    return (CommandOutput){path, {product.data, product.size}, kind};
}

static ExitStatus write_outputs(const Bundling *job)
{
    Arena *arena = job->invocation->arena;
    VECTOR(CommandOutput) outputs = {0};

    if (job->writes_rule) {
        const char *path = job->rule_file ? job->rule_file : string_format(arena, "%s.d", job->rule.output);
        String rule = make_rule_spell(job->invocation, &job->rule);

        if (!rule.bytes)
            return STATUS_BAD_INPUT;
        VECTOR_PUSH(arena, &outputs, (CommandOutput){path, rule, OUTPUT_REPORT});
    }
    for (uint32_t i = 0; i < job->reflections.count; i++) {
        const char *path = job->reflections.items[i];

        VECTOR_PUSH(arena, &outputs,
                    reflection_is_header(path)
                        ? bundle_output(job, path, wavecc_bundle_header(job->bundle), OUTPUT_HEADER)
                        : bundle_output(job, path, wavecc_bundle_reflection(job->bundle), OUTPUT_REPORT));
    }
    VECTOR_PUSH(arena, &outputs,
                bundle_output(job, job->rule.output, wavecc_bundle_file(job->bundle), OUTPUT_CODE));
    return command_try_write(job->invocation, outputs.items, outputs.count);
}

static ExitStatus bundle_main(Invocation *invocation)
{
    Bundling job = {.invocation = invocation};

    for (uint32_t i = 0; i < invocation->settings.count; i++)
        apply(&job, &invocation->settings.items[i]);
    check_usage(&job);
    gather_entries(&job);
    name_kernels(&job);
    job.bundle = wavecc_bundle_create();
    job.results = ARENA_ARRAY(invocation->arena, wavecc_result *, job.entries.count);
    jobs_run(invocation, &(Jobs){job.entries.count, job.threads, &job, compile_entry, finish_entry});
    if (job.status == STATUS_OK)
        job.status = write_outputs(&job);
    wavecc_bundle_free(job.bundle);
    return job.status;
}

const Subcommand bundle_command = {
    .name = "bundle",
    .operands = "FILE... | --manifest FILE",
    .summary = "make one file with every kernel for every target, for hipModuleLoad",
    .example = "wavecc bundle --manifest shaders.json -o kernels.hipfb --reflect=kernels.h",
    .options = options,
    .option_count = COUNT_OF(options),
    .compiles = true,
    .main = bundle_main,
};
