/* wavecc_device_dispatch: checks a launch, and runs it on the emulator, or a DAG on the interpreter. */
#include "dag/interpreter/interpreter.h"
#include "library/device/arguments.h"
#include "library/device/trial.h"
#include "support/growing.h"

_Static_assert((int)WAVECC_SANITIZE_RACE == SANITIZE_RACE && (int)WAVECC_SANITIZE_BOUNDS == SANITIZE_BOUNDS &&
                   (int)WAVECC_SANITIZE_UNINIT == SANITIZE_UNINIT &&
                   (int)WAVECC_SANITIZE_UNDEFINED == SANITIZE_UNDEFINED &&
                   (int)WAVECC_SANITIZE_BARRIER == SANITIZE_BARRIER,
               "the public bits are handed to the runtime as they are");

typedef struct DispatchJob {
    wavecc_device *device;
    const wavecc_module *module;
    const wavecc_launch *given;
    wavecc_report *report;
    Arena arena; /* for all that need not outlast the call */
    MemoryLease lease;
} DispatchJob;

static void refuse_launch_if(const DispatchJob *job, const char *fault)
{
    report_refuse_if(job->report, WAVECC_BAD_USAGE, "cannot launch", fault);
}

static const char *choose_group_size(Arena *arena, const wavecc_interface *interface, const uint32_t given[3],
                                     uint32_t size[3])
{
    const uint32_t *required = interface->workgroup_size;
    bool is_given = given[0] || given[1] || given[2];

    memcpy(size, is_given ? given : required, sizeof interface->workgroup_size);
    if (!is_given && !required[0])
        return "the kernel has no fixed workgroup size, and the launch gives none";
    if (required[0] && memcmp(size, required, sizeof interface->workgroup_size) != 0)
        return string_format(arena, "the kernel was compiled for a workgroup of %u,%u,%u", required[0],
                             required[1], required[2]);
    if (interface->max_workgroup_size && (double)size[0] * size[1] * size[2] > interface->max_workgroup_size)
        return string_format(arena, "the kernel was compiled for at most %u invocations in a workgroup",
                             interface->max_workgroup_size);
    return NULL;
}

static Dispatch describe_dispatch(DispatchJob *job, const wavecc_launch *launch)
{
    Dispatch dispatch = {
        .object = job->module->object,
        .kernel = job->module->kernel,
        .decoded = job->module->decoded,
        .dynamic_lds_bytes = launch->dynamic_lds_bytes,
        .unreadable =
            arena_copy(&job->arena, launch->unreadable, launch->unreadable_count * sizeof(wavecc_range)),
        .unwritable =
            arena_copy(&job->arena, launch->unwritable, launch->unwritable_count * sizeof(wavecc_range)),
        .unreadable_count = launch->unreadable_count,
        .unwritable_count = launch->unwritable_count,
        .lists_writes = launch->lists_writes,
        .is_trial = launch->is_trial,
        .options = {.threads = job->device->options.threads,
                    .seed = launch->seed,
                    .max_steps = launch->max_steps,
                    .max_reports = (uint32_t)MIN(launch->max_findings, INT32_MAX),
                    .perturb_seed = launch->perturb_seed,
                    .setreg_bug = !launch->without_setreg_bug,
                    .sanitizers = launch->sanitizers | job->module->interface.sanitizers,
                    .profile = launch->profile,
                    .progress = launch->progress,
                    .progress_context = launch->progress_context},
    };

    memcpy(dispatch.groups, launch->groups, sizeof dispatch.groups);
    memcpy(dispatch.first_group, launch->first_group, sizeof dispatch.first_group);
    return dispatch;
}

static const char *interpreter_fault(const wavecc_interface *interface, const wavecc_launch *launch)
{
    if (launch->first_group[0] || launch->first_group[1] || launch->first_group[2])
        return "the DAG interpreter starts only at workgroup 0";
    for (size_t i = 0; i < interface->resource_count; i++)
        if (interface->resources[i]->used && interface->resources[i]->kind != WAVECC_STORAGE_BUFFER &&
            interface->resources[i]->kind != WAVECC_UNIFORM_BUFFER)
            return "the DAG interpreter has no images";
    return NULL;
}

static DispatchResult interpret(Arena *arena, const Device *memory, const Dag *dag, const Dispatch *dispatch)
{
    MemoryWindow *windows = ARENA_ARRAY(arena, MemoryWindow, memory->allocations.count);
    InterpreterLaunch launch = {
        .arguments = (const uint8_t *)dispatch->arguments.bytes,
        .windows = windows,
        .groups = {dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]},
        .step_limit = dispatch->options.max_steps ? dispatch->options.max_steps : INTERPRETER_DEFAULT_STEPS,
    };

    for (uint32_t i = 0; i < memory->allocations.count; i++) {
        const Allocation *allocation = memory->allocations.items[i];

        if (allocation)
            windows[launch.window_count++] =
                (MemoryWindow){allocation->address, allocation->size, allocation->bytes};
    }

    const char *fault = dag_interpret(dag, &launch, arena);
    DispatchResult result = {.completed = !fault};

    if (fault)
        VECTOR_PUSH(arena, &result.reports, (Report){.kind = REPORT_TRAP, .message = fault});
    return result;
}

static void run_dispatch(void *context)
{
    DispatchJob *job = context;
    const wavecc_module *module = job->module;
    wavecc_launch launch = {0};

    report_refuse_if(job->report, WAVECC_BAD_INPUT, "cannot load the object", wavecc_module_error(module));
    if (!job->given || !growing_struct_copy(&launch, sizeof launch, job->given))
        refuse_launch_if(job, GROWING_STRUCT_FAULT("wavecc_launch"));
    if (launch.sanitizers > WAVECC_SANITIZE_ALL)
        refuse_launch_if(job, "unknown sanitizer");
    if (module->dag &&
        (launch.is_trial || launch.lists_writes || launch.unreadable_count || launch.unwritable_count))
        refuse_launch_if(job, "the DAG interpreter does not follow writes");
    if (module->dag)
        refuse_launch_if(job, interpreter_fault(&module->interface, &launch));

    Dispatch dispatch = describe_dispatch(job, &launch);
    Device memory = lease_begin(job->device, &job->lease, &job->arena);

    refuse_launch_if(
        job, choose_group_size(&job->arena, &module->interface, launch.workgroup_size, dispatch.group_size));
    refuse_launch_if(job, arguments_build(job->device, &memory, module, &launch, &dispatch));
    if (module->dag) {
        DispatchResult result = interpret(&job->arena, &memory, module->dag, &dispatch);

        report_add_findings(job->report, &result, module, &dispatch.options, false);
        report_publish(job->report, &result, module, false);
    } else if (!emulate_dispatch(&memory, module, dispatch, job->report)) {
        /* A pointer has written where no binding does, so every read-only binding needs a view. */
        dispatch.writes_anywhere = true;
        refuse_launch_if(job, arguments_build(job->device, &memory, module, &launch, &dispatch));
        emulate_dispatch(&memory, module, dispatch, job->report);
    }
}

wavecc_status wavecc_device_dispatch(wavecc_device *device, const wavecc_module *module,
                                     const wavecc_launch *launch, wavecc_report **report)
{
    wavecc_report *fresh = *report = report_new();
    if (!fresh)
        return WAVECC_OUT_OF_MEMORY;

    DispatchJob job = {device, module, launch, fresh, .arena.escape = &fresh->escape};
    Outcome outcome = escape_run(&fresh->escape, run_dispatch, &job);

    lease_end(device, &job.lease);
    arena_release(&job.arena);
    return report_finish(fresh, outcome);
}
