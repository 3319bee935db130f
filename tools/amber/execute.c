/* Executes a parsed script.
 *
 * A trial runs all of the script's commands once, on fresh buffers. Usually there is one, on the emulator.
 *
 * To find a faulty pass, earlier trials run on the DAG interpreter, each after one more pass than the last.
 * And since the sanitizers need a build without optimization, a trial under them is followed by one of the
 * optimized build, which is the code that ships. */
#include "tools/amber/execute.h"

#include "support/bits.h"
#include "support/map.h"
#include "wavecc/hooks.h"

enum { ON_EMULATOR = -1 };

typedef enum TrialBuild { BUILD_ONLY, BUILD_SANITIZED, BUILD_OPTIMIZED } TrialBuild;

typedef struct Trial {
    const AmberScript *script;
    const Sources *sources;
    const AmberSettings *settings;
    AmberOutcome *outcome;
    Arena *arena, *scratch;

    TrialBuild build;
    int stage;        /* how many DAG passes come before the interpreter, or ON_EMULATOR */
    const char *pass; /* the last of them, once a compile has got that far */
    wavecc_device *device;
    wavecc_memory **memory;  /* of each buffer */
    wavecc_module **modules; /* of each pipeline */
    IntegerMap shown;        /* the findings that the log has already */
    bool failed, stopped, has_findings;
    bool could_optimize; /* some pipeline would be optimized, were it not for the sanitizers */
} Trial;

PRINTF_LIKE(4, 5)
static void fail(Trial *trial, wavecc_status status, Location location, const char *format, ...)
{
    Place place = sources_place(trial->sources, location);
    Text *failures = &trial->outcome->failures;
    va_list arguments;

    text_format(failures, "%s:%u: ", place.file, place.line);
    if (trial->pass)
        text_format(failures, "on the interpreter, after DAG pass %d (%s): ", trial->stage, trial->pass);
    va_start(arguments, format);
    text_format_list(failures, format, arguments);
    va_end(arguments);
    if (trial->build == BUILD_OPTIMIZED || (trial->build == BUILD_SANITIZED && status == WAVECC_CHECK_FAILED))
        text_format(failures, " (in the %s build)",
                    trial->build == BUILD_SANITIZED ? "sanitized" : "optimized");
    text_append_character(failures, '\n');
    trial->outcome->status = MAX(trial->outcome->status, status);
    trial->failed = true;
    trial->stopped |= status != WAVECC_CHECK_FAILED;
}

static bool choose_options(Trial *trial, const AmberPipeline *pipeline, wavecc_options *options)
{
    VECTOR(wavecc_specialization) constants = {0};
    wavecc_target target = {.size = sizeof target};
    const char *problem;

    *options = trial->settings->compile;
    problem = trial->settings->host.apply_options(trial->arena, options, pipeline->options.items,
                                                  pipeline->options.count);
    if (problem) {
        fail(trial, WAVECC_BAD_INPUT, pipeline->location, "COMPILE_OPTIONS: %s", problem);
        return false;
    }
    for (size_t i = 0; i < options->specialization_count; i++)
        VECTOR_PUSH(trial->arena, &constants, options->specializations[i]);
    for (uint32_t i = 0; i < pipeline->specializations.count; i++)
        VECTOR_PUSH(trial->arena, &constants, pipeline->specializations.items[i]);
    options->specializations = constants.items;
    options->specialization_count = constants.count;
    options->clamp_indices |= pipeline->clamp_indices;
    options->entry = pipeline->entry ? pipeline->entry : options->entry ? options->entry : "main";
    if (pipeline->shader->is_spirv)
        options->language = WAVECC_LANGUAGE_SPIRV;
    if (pipeline->subgroup_size == AMBER_LARGEST_SUBGROUP)
        options->wave_size = wavecc_target_describe(options->target, &target) && target.has_wave64 ? 64 : 32;
    else if (pipeline->subgroup_size)
        options->wave_size = pipeline->subgroup_size;
    return true;
}

/* Empty lines in front make the compiler count lines as the script does. */
static wavecc_source source_of(Arena *scratch, const AmberShader *shader)
{
    Text text = {.arena = scratch};

    text_repeat(&text, '\n', shader->lines_before);
    text_append_bytes(&text, shader->text.bytes, shader->text.length);
    return (wavecc_source){shader->path, text_terminated(&text), text.length};
}

/* Returns the result, which the caller frees. A failure is reported at `location`. */
static wavecc_result *compile_shader(Trial *trial, const AmberShader *shader, const wavecc_options *options,
                                     Location location)
{
    const AmberHost *host = &trial->settings->host;
    wavecc_source source = source_of(trial->scratch, shader);
    wavecc_result *result;
    wavecc_status status = wavecc_compile(&source, options, &result);
    const wavecc_diagnostic *first;
    size_t index = 0;

    for (size_t i = 0; wavecc_result_dependency(result, i); i++)
        host->note_dependency(host->context, wavecc_result_dependency(result, i));
    text_append(&trial->outcome->log, wavecc_result_trace(result));
    /* The sanitized build has given the warnings already. */
    if (status != WAVECC_OK || trial->build != BUILD_OPTIMIZED)
        text_append(&trial->outcome->log, wavecc_result_log(result, trial->settings->colour));
    while ((first = wavecc_result_diagnostic(result, index++)) && first->severity != WAVECC_ERROR)
        continue;
    if (status != WAVECC_OK)
        fail(trial, status == WAVECC_INTERNAL_ERROR ? status : WAVECC_BAD_INPUT, location,
             "shader %s does not compile: %s", shader->name, first ? first->message : "out of memory");
    return result;
}

/* Vulkan forbids asking for full subgroups that the workgroup cannot fill, but Amber runs it, and scripts of
 * Vulkan's own conformance suite rely on that. */
static void warn_of_partial_subgroups(Trial *trial, const AmberPipeline *pipeline, uint32_t wave_size)
{
    Place place = sources_place(trial->sources, pipeline->location);

    if (!trial->settings->compile.hide_warnings && trial->build != BUILD_OPTIMIZED)
        text_format(&trial->outcome->log,
                    "%s:%u:%u: warning: FULLY_POPULATED needs a local_size_x that is a multiple of %u\n",
                    place.file, place.line, place.column, wave_size);
}

static void compile_pipeline(Trial *trial, const AmberPipeline *pipeline)
{
    wavecc_module **module = &trial->modules[pipeline->index];
    wavecc_options options;

    if (!choose_options(trial, pipeline, &options))
        return;
    trial->could_optimize |= !options.unoptimized;

    wavecc_result *result = compile_shader(trial, pipeline->shader, &options, pipeline->location);

    if (wavecc_result_status(result) == WAVECC_OK &&
        unless_exhausted(trial->scratch, wavecc_module_load_result(result, pipeline->shader->name, module)) !=
            WAVECC_OK)
        fail(trial, WAVECC_INTERNAL_ERROR, pipeline->location, "the compiled shader does not load: %s",
             wavecc_module_error(*module));
    wavecc_result_free(result);

    const wavecc_interface *interface = wavecc_module_interface(*module);

    if (interface && pipeline->full_subgroups && interface->workgroup_size[0] % interface->wave_size)
        warn_of_partial_subgroups(trial, pipeline, interface->wave_size);
}

/* Vulkan lets a shader use half of a combined image sampler. */
static unsigned kinds_served(wavecc_resource_kind bound)
{
    return bound == WAVECC_COMBINED_IMAGE_SAMPLER ? SAMPLER_KINDS | 1U << WAVECC_SAMPLED_IMAGE : 1U << bound;
}

static wavecc_descriptor describe_binding(const Trial *trial, const AmberBinding *bound)
{
    wavecc_descriptor descriptor = {sizeof descriptor,       bound->set,
                                    bound->binding,          bound->element,
                                    .offset = bound->offset, .sampler = bound->sampler};
    const AmberBuffer *buffer = bound->buffer;

    if (!buffer)
        return descriptor;
    descriptor.memory = trial->memory[buffer->index];
    descriptor.linked = bound->linked ? trial->memory[bound->linked->index] : NULL;
    descriptor.range = bound->range == UINT64_MAX ? 0 : bound->range;
    descriptor.is_null = bound->range == 0;
    if (buffer->image.format) {
        wavecc_image *image = arena_copy(trial->scratch, &buffer->image, sizeof *image);

        image->first_level = bound->base_level;
        descriptor.image = image;
    }
    return descriptor;
}

/* Under Vulkan, a BIND replaces an earlier one of any kind. */
static bool is_replaced(const AmberPipeline *pipeline, const AmberBinding *bound)
{
    for (const AmberBinding *later = bound; later < pipeline->bindings.items + pipeline->bindings.count;
         later++)
        if (later->set == bound->set && later->binding == bound->binding && later->kind != bound->kind)
            return true;
    return false;
}

/* Amber has no word for atomic counters. `storage` serves them too, where the shader has no storage buffer.
 */
static unsigned kind_in_opengl(const wavecc_interface *interface, const AmberBinding *bound)
{
    const wavecc_resource *own =
        wavecc_interface_find(interface, bound->set, bound->binding, 1U << bound->kind);

    return bound->kind == WAVECC_STORAGE_BUFFER && (!own || own->kind != bound->kind)
               ? WAVECC_ATOMIC_COUNTER_BUFFER
               : bound->kind;
}

static bool bind_pipeline(Trial *trial, const AmberPipeline *pipeline, const wavecc_interface *interface,
                          wavecc_launch *launch)
{
    wavecc_descriptor *descriptors = ARENA_ARRAY(trial->scratch, wavecc_descriptor, pipeline->bindings.count);
    size_t count = 0;

    for (uint32_t i = 0; i < pipeline->bindings.count; i++) {
        const AmberBinding *bound = &pipeline->bindings.items[i];
        unsigned served = kinds_served(bound->kind);
        const wavecc_resource *resource =
            wavecc_interface_find(interface, bound->set, bound->binding, served);

        if (!interface->is_opengl && is_replaced(pipeline, bound))
            continue;
        if (!interface->is_opengl && resource && resource->used && !resource_is_among(resource, served)) {
            fail(trial, WAVECC_BAD_INPUT, bound->location,
                 "this is bound as a %s, but the shader's '%s' is a %s",
                 wavecc_resource_kind_name(bound->kind), resource->name,
                 wavecc_resource_kind_name(resource->kind));
            return false;
        }
        descriptors[count] = describe_binding(trial, bound);
        descriptors[count++].kinds = interface->is_opengl ? 1U << kind_in_opengl(interface, bound) : 0;
    }
    launch->descriptors = descriptors;
    launch->descriptor_count = count;
    if (pipeline->push_constants) {
        launch->push_constants = wavecc_memory_map(trial->memory[pipeline->push_constants->index]);
        launch->push_constant_size = amber_buffer_bytes(pipeline->push_constants);
    }
    if (launch->push_constant_size >= interface->push_bytes_read)
        return true;
    fail(trial, WAVECC_BAD_INPUT, pipeline->location,
         "the shader reads %u bytes of push constants, but the pipeline binds %zu AS push_constant",
         interface->push_bytes_read, launch->push_constant_size);
    return false;
}

static const char *script_path(const Trial *trial, const AmberCommand *run)
{
    return sources_place(trial->sources, run->location).file;
}

static bool is_accepted(const Trial *trial, const AmberCommand *run, const wavecc_finding *finding)
{
    const char *shader =
        string_format(trial->scratch, "%s:%s", script_path(trial, run), run->pipeline->shader->name);

    return trial->settings->suppressions &&
           suppressions_accept(trial->settings->suppressions, shader, finding->signature, finding->message);
}

/* The sanitized build is not the code that ships, so the hook gets its profile only if there is no other. */
static void note_profile(Trial *trial, const AmberCommand *run, const wavecc_profile *profile)
{
    const AmberSettings *settings = trial->settings;
    wavecc_options options;

    if (settings->prints_profiles)
        text_append(&trial->outcome->printed, profile->text);
    if (!settings->take_profile || (trial->build == BUILD_SANITIZED && trial->could_optimize) ||
        !choose_options(trial, run->pipeline, &options))
        return;

    wavecc_source source = source_of(trial->scratch, run->pipeline->shader);

    settings->take_profile(settings->profile_context,
                           string_format(trial->scratch, "%s: %s, pipeline %u", script_path(trial, run),
                                         run->pipeline->shader->name, run->pipeline->index + 1),
                           &source, &options, profile);
}

/* A sanitizer's finding is logged only the first time that a shader shows it. */
static void note_finding(Trial *trial, const AmberCommand *run, const wavecc_finding *finding)
{
    if (is_accepted(trial, run, finding))
        return;

    uint64_t key = hash_mix(finding->identity, hash_string(string_from(run->pipeline->shader->name)));
    uint32_t *times = integer_map_slot(trial->arena, &trial->shown, key);

    if (trial->stage == ON_EMULATOR && (!(*times)++ || !finding->from_sanitizer))
        text_append(&trial->outcome->log, finding->text);
    fail(trial, WAVECC_CHECK_FAILED, run->location, "dispatch: %s", finding->message);
    trial->has_findings = true;
}

static void run_module(Trial *trial, const AmberCommand *run, const wavecc_module *module)
{
    wavecc_launch launch = trial->settings->launch;
    wavecc_report *report;

    memcpy(launch.groups, run->groups, sizeof launch.groups);
    if (!bind_pipeline(trial, run->pipeline, wavecc_module_interface(module), &launch))
        return;

    wavecc_status status = wavecc_device_dispatch(trial->device, module, &launch, &report);

    if (wavecc_report_error(report))
        fail(trial, status == WAVECC_INTERNAL_ERROR ? status : WAVECC_BAD_INPUT, run->pipeline->location,
             "%s", wavecc_report_error(report));
    text_append(&trial->outcome->printed, wavecc_report_printed(report));
    if (wavecc_report_profile(report))
        note_profile(trial, run, wavecc_report_profile(report));
    for (size_t i = 0; wavecc_report_finding(report, i); i++)
        note_finding(trial, run, wavecc_report_finding(report, i));
    trial->stopped |= !wavecc_report_completed(report);
    wavecc_report_free(report);
}

typedef struct Interception {
    Trial *trial;
    const AmberCommand *run;
    int passes;
} Interception;

static void interpret_dag(void *context, const char *pass, const wavecc_module *module)
{
    Interception *interception = context;
    Trial *trial = interception->trial;

    if (interception->passes++ != trial->stage)
        return;
    trial->pass = string_format(trial->arena, "%s", pass);
    run_module(trial, interception->run, module);
}

/* A DAG lives only until the next pass, so each RUN compiles again. The emulator's trial reports any errors.
 */
static void run_on_interpreter(Trial *trial, const AmberCommand *run)
{
    wavecc_source source = source_of(trial->scratch, run->pipeline->shader);
    Interception interception = {trial, .run = run};
    const wavecc_hooks *given = trial->settings->compile.hooks;
    wavecc_hooks hooks = {.size = sizeof hooks,
                          .dag_passes = given ? given->dag_passes : NULL,
                          .after_dag_pass = interpret_dag,
                          .context = &interception};
    wavecc_options options;
    wavecc_result *result;

    if (!choose_options(trial, run->pipeline, &options))
        return;
    options.debug_printf = false;
    options.sanitizers = 0;
    options.hooks = &hooks;
    wavecc_compile(&source, &options, &result);
    wavecc_result_free(result);
    trial->stopped |= interception.passes <= trial->stage;
}

static void execute_command(Trial *trial, const AmberCommand *command)
{
    const wavecc_memory *memory = command->buffer ? trial->memory[command->buffer->index] : NULL;
    const wavecc_memory *other = command->other ? trial->memory[command->other->index] : NULL;
    Text failure = {.arena = trial->scratch};

    if (!memory && trial->stage == ON_EMULATOR) {
        run_module(trial, command, trial->modules[command->pipeline->index]);
    } else if (!memory) {
        run_on_interpreter(trial, command);
    } else if (other && command->action == AMBER_COPY) {
        memcpy(mapped_bytes(other), mapped_bytes(memory),
               MIN(wavecc_memory_size(memory), wavecc_memory_size(other)));
    } else if (other && command->action == AMBER_COPY_ADDRESS) {
        uint64_t address = wavecc_memory_address(memory);

        if (command->offset + sizeof address > wavecc_memory_size(other))
            fail(trial, WAVECC_BAD_INPUT, command->location, "the address goes past the end of %s",
                 command->other->name);
        else
            memcpy(mapped_bytes(other) + command->offset, &address, sizeof address);
    } else if (!amber_expect(command, mapped_bytes(memory), other ? mapped_bytes(other) : NULL, &failure)) {
        fail(trial, WAVECC_CHECK_FAILED, command->location, "%s", text_terminated(&failure));
    }
    arena_reset(trial->scratch);
}

/* A REPEAT ends with the first iteration in which something fails, so that failures do not repeat too. */
static void execute_commands(Trial *trial, const AmberCommand *commands, uint32_t count)
{
    for (const AmberCommand *command = commands; command < commands + count && !trial->stopped; command++) {
        size_t failures = trial->outcome->failures.length;

        if (command->action != AMBER_REPEAT)
            execute_command(trial, command);
        for (uint32_t iteration = 0; iteration < command->repeat_count && command->body_length &&
                                     !trial->stopped && trial->outcome->failures.length == failures;
             iteration++)
            execute_commands(trial, command + 1, command->body_length);
        command += command->body_length;
    }
}

static void set_up_and_execute(void *context)
{
    Trial *trial = context;
    const AmberScript *script = trial->script;

    /* The parser has kept the buffers within the device's limits. */
    unless_exhausted(trial->scratch, wavecc_device_create(&trial->settings->device, &trial->device));
    for (uint32_t i = 0; i < script->buffers.count; i++) {
        const AmberBuffer *buffer = script->buffers.items[i];

        unless_exhausted(trial->scratch,
                         wavecc_memory_allocate(trial->device, buffer->name, amber_buffer_bytes(buffer),
                                                &trial->memory[i]));
        amber_buffer_initialize(buffer, mapped_bytes(trial->memory[i]));
    }
    for (uint32_t i = 0; i < script->pipelines.count && trial->stage == ON_EMULATOR; i++) {
        compile_pipeline(trial, script->pipelines.items[i]);
        arena_reset(trial->scratch);
    }
    execute_commands(trial, script->commands.items, script->commands.count);
}

/* The handles are freed however the trial ends, since more scripts may follow. */
static void run_trial(Trial *trial)
{
    const AmberScript *script = trial->script;

    arena_reset(trial->arena);
    trial->memory = ARENA_ARRAY(trial->arena, wavecc_memory *, script->buffers.count);
    trial->modules = ARENA_ARRAY(trial->arena, wavecc_module *, script->pipelines.count);

    Outcome outcome = escape_run(trial->arena->escape, set_up_and_execute, trial);

    for (uint32_t i = 0; i < script->pipelines.count; i++)
        wavecc_module_free(trial->modules[i]);
    wavecc_device_free(trial->device);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(trial->arena->escape, outcome);
}

/* In the next three functions, `blank` is a trial that has not run, and each trial starts as a copy of it. */

/* Finds the faults that running the script would not show. Returns whether there are none. */
static bool check_script(const Trial *blank)
{
    const AmberScript *script = blank->script;
    wavecc_options options = blank->settings->compile;
    Trial trial = *blank;
    bool tests_something = false;

    options.goal = WAVECC_GOAL_CHECK;
    for (uint32_t i = 0; i < script->shaders.count; i++) {
        const AmberShader *shader = script->shaders.items[i];

        if (!shader->is_attached)
            wavecc_result_free(compile_shader(&trial, shader, &options, shader->location));
        arena_reset(trial.scratch);
    }
    for (uint32_t i = 0; i < script->commands.count; i++) {
        AmberAction action = script->commands.items[i].action;

        tests_something |= action != AMBER_REPEAT && action != AMBER_COPY && action != AMBER_COPY_ADDRESS;
    }
    if (!tests_something)
        fail(&trial, WAVECC_BAD_INPUT, script->location,
             "the script has no RUN and no EXPECT, so it checks nothing");
    return !trial.failed;
}

/* Returns whether the script passed after every pass. */
static bool try_each_pass(const Trial *blank)
{
    for (int stage = 0;; stage++) {
        Trial trial = *blank;

        trial.stage = stage;
        run_trial(&trial);
        if (trial.failed || !trial.pass)
            return !trial.failed;
    }
}

/* After a finding the optimized build is not run: what it did with a race or a stray index would tell nothing
 * more. It does run when suppressions are being written, since their list must be complete. */
static void try_each_build(const Trial *blank)
{
    AmberSettings plain = *blank->settings;
    Trial trial = *blank;

    trial.build = plain.compile.sanitizers && blank->script->pipelines.count ? BUILD_SANITIZED : BUILD_ONLY;
    run_trial(&trial);
    if (trial.has_findings && !(plain.suppressions && plain.suppressions->are_written))
        return;
    if (trial.build == BUILD_ONLY || trial.stopped || !trial.could_optimize)
        return;

    plain.compile.sanitizers = plain.launch.sanitizers = 0;
    trial = *blank;
    trial.settings = &plain;
    trial.build = BUILD_OPTIMIZED;
    trial.outcome->printed.length = 0; /* only this build's output and profile are shown */
    run_trial(&trial);
}

void amber_execute(const AmberScript *script, const Sources *sources, const AmberSettings *settings,
                   AmberOutcome *outcome)
{
    Arena arena = {.escape = sources->arena->escape}, scratch = arena;
    Trial blank = {script, sources, settings, outcome, &arena, &scratch, .stage = ON_EMULATOR};

    if (check_script(&blank) && (!settings->interpret || try_each_pass(&blank)))
        try_each_build(&blank);
    arena_release(&arena);
    arena_release(&scratch);
}
