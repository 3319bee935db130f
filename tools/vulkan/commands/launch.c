/* Launches a recorded dispatch on the emulator, and passes on what that finds.
 *
 * With sanitizers, their build runs first as a trial, which leaves memory as it was. The optimized build then
 * runs as always, so the program judges the code that would ship. */
#include "tools/vulkan/commands/launch.h"

#include "tools/vulkan/commands/bindings.h"
#include "tools/vulkan/resources/pipeline.h"

#include <inttypes.h>

_Static_assert(sizeof(wavecc_range) == sizeof(AddressRange), "lists of them are copied as bytes");

/* The report and the inline blocks are freed however the launch ends. The rest is in the scratch arena. */
typedef struct Launcher {
    Execution *execution;
    Arena *arena;
    const RecordedDispatch *dispatch;
    const char *name; /* of the dispatch, in findings */
    wavecc_launch launch;
    BoundDescriptors bound;

    wavecc_report *report;
} Launcher;

/* Findings */

static bool is_missing_barrier(const wavecc_finding *finding)
{
    return strcmp(finding->kind, "missing-barrier") == 0;
}

static void pass_on(Launcher *launcher, const wavecc_finding *finding)
{
    Execution *execution = launcher->execution;
    VkPipeline pipeline = launcher->dispatch->pipeline;
    const uint32_t *groups = launcher->launch.groups;
    const char *identity =
        string_format(launcher->arena, "%s-%" PRIx64, pipeline->module_hash, finding->identity);
    Text text = {.arena = launcher->arena};

    if (!execution_is_new(execution, string_format(launcher->arena, "%s %s", pipeline->id, identity)))
        return;
    text_append(&text, finding->text);
    execution_describe_place(execution, &text,
                             string_format(launcher->arena, "%s, of %u x %u x %u workgroups", launcher->name,
                                           groups[0], groups[1], groups[2]));
    text_append(&text, text_terminated(&launcher->bound.names));

    /* Bytes that a shader may not write yet may not be read either, so a search for reads finds the writer in
     * both cases. */
    const Writer *writer = is_missing_barrier(finding) ? pending_find(&execution->pending, USE_SHADER_READ,
                                                                      &(AddressRange){finding->address, 1}, 1)
                                                       : NULL;

    if (writer)
        execution_describe_writer(execution, &text, writer, USE_SHADER_READ);
    driver_record(execution->device->gpu, (JournalRecord){RECORD_FINDING,
                                                          {
                                                              [FINDING_PIPELINE] = pipeline->id,
                                                              [FINDING_IDENTITY] = identity,
                                                              [FINDING_KIND] = finding->kind,
                                                              [FINDING_SIGNATURE] = finding->signature,
                                                              [FINDING_TEXT] = text_terminated(&text),
                                                          }});
}

static void report_misuse(Launcher *launcher, const char *message)
{
    pass_on(launcher, &(wavecc_finding){
                          .kind = "usage",
                          .message = message,
                          .signature = string_format(launcher->arena, "[usage] %s", message),
                          .identity = hash_string(string_from(message)),
                          .text = string_format(launcher->arena, "wavecc: error: %s [usage]\n", message)});
}

/* Launching */

static void run_build(Launcher *launcher, const wavecc_module *module)
{
    const wavecc_finding *finding = NULL;

    wavecc_report_free(launcher->report);
    if (wavecc_device_dispatch(launcher->execution->device->emulator, module, &launcher->launch,
                               &launcher->report) == WAVECC_OUT_OF_MEMORY)
        escape_leave(launcher->arena->escape, OUTCOME_OUT_OF_MEMORY);
    if (wavecc_report_error(launcher->report))
        report_misuse(launcher, wavecc_report_error(launcher->report));
    for (size_t i = 0; (finding = wavecc_report_finding(launcher->report, i)); i++)
        pass_on(launcher, finding);
}

static bool read_group_counts(Launcher *launcher)
{
    Span span = launcher->dispatch->indirect;
    Located counts = execution_locate(launcher->execution, "vkCmdDispatchIndirect", span);

    if (counts.bytes) {
        execution_check_access(launcher->execution, USE_INDIRECT_READ, "vkCmdDispatchIndirect", span,
                               &(AddressRange){counts.address, span.size}, 1);
        memcpy(launcher->launch.groups, counts.bytes, sizeof launcher->launch.groups);
    }
    return counts.bytes;
}

static void describe_launch(Launcher *launcher)
{
    const RecordedDispatch *dispatch = launcher->dispatch;
    const DriverSettings *settings = &launcher->execution->device->gpu->settings;
    Text name = {.arena = launcher->arena};

    text_format(&name, "dispatch %" PRIu64 " of pipeline '", ++launcher->execution->dispatch_count);
    text_append_printable(&name, string_from(pipeline_name(launcher->execution->device, dispatch->pipeline)));
    text_append_character(&name, '\'');
    launcher->name = text_terminated(&name);
    bindings_take(launcher->execution, dispatch, &launcher->bound);
    launcher->launch = (wavecc_launch){
        .size = sizeof launcher->launch,
        .descriptors = launcher->bound.descriptors.items,
        .descriptor_count = launcher->bound.descriptors.count,
        .push_constants = dispatch->push_constants,
        .push_constant_size = sizeof dispatch->push_constants,
        .seed = settings->seed,
        .perturb_seed = settings->perturb_seed,
        .max_steps = settings->max_steps,
        .max_findings = settings->max_findings,
        .without_setreg_bug = settings->without_setreg_bug,
    };
    memcpy(launcher->launch.groups, dispatch->groups, sizeof dispatch->groups);
    memcpy(launcher->launch.first_group, dispatch->first_group, sizeof dispatch->first_group);
}

/* Programs often push less than a shader declares, and leave the rest to branches that are not taken. So a
 * short push is a finding only under the sanitizer for unset values. */
static void check_push_constants(Launcher *launcher)
{
    uint32_t read = wavecc_module_interface(launcher->dispatch->pipeline->shipped)->push_bytes_read;
    uint32_t pushed = launcher->dispatch->pushed_bytes;

    if (pushed < read &&
        (!pushed || launcher->execution->device->gpu->settings.sanitizers & WAVECC_SANITIZE_UNINIT))
        report_misuse(launcher, string_format(launcher->arena,
                                              "the shader reads %u bytes of push constants, but %u were set",
                                              read, pushed));
}

static void list_hidden_bytes(Launcher *launcher)
{
    AddressRanges reads = pending_ranges(launcher->arena, &launcher->execution->pending, USE_SHADER_READ);
    AddressRanges writes = pending_ranges(launcher->arena, &launcher->execution->pending, USE_SHADER_WRITE);

    launcher->launch.unreadable = arena_copy(launcher->arena, reads.items, reads.count * sizeof *reads.items);
    launcher->launch.unreadable_count = reads.count;
    launcher->launch.unwritable =
        arena_copy(launcher->arena, writes.items, writes.count * sizeof *writes.items);
    launcher->launch.unwritable_count = writes.count;
}

/* Once this build has been checked for missing barriers, the shipped one would only repeat its findings. */
static void run_sanitized_build(Launcher *launcher)
{
    launcher->launch.is_trial = true;
    run_build(launcher, launcher->dispatch->pipeline->sanitized);
    launcher->launch.is_trial = false;
    if (wavecc_report_completed(launcher->report))
        launcher->launch.unreadable_count = launcher->launch.unwritable_count = 0;
}

static const char *spell_costs(Arena *arena, const wavecc_profile *profile)
{
    Text text = {.arena = arena};

    for (size_t i = 0; profile && i < profile->cost_count; i++) {
        const wavecc_costs *own = profile->costs[i];
        const uint64_t numbers[] = {
            own->offset,          own->executed,    own->cycles,       own->stall_cycles,   own->round_trips,
            own->memory_accesses, own->cache_lines, own->lds_accesses, own->bank_conflicts, own->line};

        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            text_format(&text, "%" PRIu64 " ", numbers[j]);
        text_append_printable(&text, string_from(own->file ? own->file : ""));
        text_append_character(&text, '\n');
    }
    return text_terminated(&text);
}

static void run_shipped_build(Launcher *launcher)
{
    Execution *execution = launcher->execution;
    VkPhysicalDevice gpu = execution->device->gpu;
    VkPipeline pipeline = launcher->dispatch->pipeline;
    size_t count = 0;

    launcher->launch.lists_writes = true;
    launcher->launch.profile = gpu->settings.profile;
    run_build(launcher, pipeline->shipped);

    const wavecc_range *written = wavecc_report_written(launcher->report, &count);
    const wavecc_profile *profile = wavecc_report_profile(launcher->report);
    const char *printed = wavecc_report_printed(launcher->report);

    execution_wrote(execution, USE_SHADER_WRITE, launcher->name,
                    arena_copy(launcher->arena, written, count * sizeof *written), count);
    if (*printed)
        driver_record(gpu, (JournalRecord){RECORD_PRINTED, {printed}});
    driver_record(
        gpu,
        (JournalRecord){RECORD_DISPATCH,
                        {pipeline->id,
                         profile ? string_format(launcher->arena, "%" PRIu64, profile->instructions) : NULL,
                         spell_costs(launcher->arena, profile)}});
}

static void launch(void *context)
{
    Launcher *launcher = context;
    const uint32_t *groups = launcher->launch.groups;

    describe_launch(launcher);
    if ((launcher->dispatch->is_indirect && !read_group_counts(launcher)) || !groups[0] || !groups[1] ||
        !groups[2])
        return;
    launcher->execution->ticks += (uint64_t)groups[0] * groups[1] * groups[2];
    check_push_constants(launcher);
    list_hidden_bytes(launcher);
    if (launcher->dispatch->pipeline->sanitized)
        run_sanitized_build(launcher);
    run_shipped_build(launcher);
}

void launch_dispatch(Execution *execution, const Command *command)
{
    Launcher launcher = {execution, &execution->scratch, .dispatch = (const RecordedDispatch *)command};
    Outcome outcome = escape_run(&execution->escape, launch, &launcher);

    wavecc_report_free(launcher.report);
    bindings_release(&launcher.bound);
    if (outcome != OUTCOME_FINISHED)
        escape_leave(&execution->escape, outcome);
}
