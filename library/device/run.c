/* wavecc_run: one dispatch on a device of its own, with the caller's memory copied in and out. */
#include "library/device/module.h"
#include "library/device/report.h"
#include "support/growing.h"

typedef struct HostSpan {
    uintptr_t start, end;
} HostSpan;

typedef struct ShortRun {
    wavecc_report *report; /* of a refusal before the dispatch */
    Arena arena;
    wavecc_bytes object;
    const wavecc_dispatch *given;

    wavecc_dispatch request;
    wavecc_device *device;
    wavecc_module *module;
    wavecc_descriptor *descriptors; /* one for each binding */
    HostSpan *spans;                /* likewise: the bytes that its memory has a copy of */
} ShortRun;

static void refuse_unless_ok(const ShortRun *run, wavecc_status status, const char *what, const char *fault)
{
    if (status == WAVECC_OUT_OF_MEMORY)
        escape_leave(run->arena.escape, OUTCOME_OUT_OF_MEMORY);
    if (status != WAVECC_OK)
        report_refuse_if(run->report, status, what, fault);
}

static bool is_written(const ShortRun *run, const wavecc_binding *binding)
{
    const wavecc_interface *interface = wavecc_module_interface(run->module);

    for (size_t i = 0; i < interface->resource_count; i++)
        if (module_has_binding(interface, interface->resources[i], binding->set, binding->binding) &&
            !interface->resources[i]->read_only)
            return true;
    return false;
}

/* The bytes that the binding's memory is to hold. Bindings that overlap, directly or through others, share
 * one memory if the shader may write any of them. Otherwise each has a copy, and need not be aligned with the
 * rest. */
static HostSpan span_of(const ShortRun *run, const wavecc_binding *binding)
{
    const wavecc_binding *first = run->request.bindings, *end = first + run->request.binding_count;
    const HostSpan own = {(uintptr_t)binding->data, (uintptr_t)binding->data + binding->size};
    HostSpan joined = own, before;
    bool must_share = false;

    do {
        before = joined;
        for (const wavecc_binding *other = first; other < end; other++) {
            uintptr_t start = (uintptr_t)other->data;

            if (other->data && start < joined.end && joined.start < start + other->size) {
                joined = (HostSpan){MIN(joined.start, start), MAX(joined.end, start + other->size)};
                must_share = must_share || is_written(run, other);
            }
        }
    } while (joined.start != before.start || joined.end != before.end);
    return must_share ? joined : own;
}

static void give_memory(ShortRun *run, size_t index)
{
    const wavecc_binding *binding = &run->request.bindings[index];
    wavecc_descriptor *descriptor = &run->descriptors[index];
    HostSpan span = run->spans[index] = binding->size ? span_of(run, binding) : (HostSpan){0};

    descriptor->offset = binding->size ? (uintptr_t)binding->data - span.start : 0;
    descriptor->range = binding->size;
    for (size_t i = 0; i < index && !descriptor->memory; i++)
        if (run->spans[i].start == span.start && run->spans[i].end == span.end)
            descriptor->memory = run->descriptors[i].memory;
    if (descriptor->memory)
        return;

    const char *name = string_format(&run->arena, "binding %u:%u", binding->set, binding->binding);
    wavecc_memory *memory;

    refuse_unless_ok(run, wavecc_memory_allocate(run->device, name, span.end - span.start, &memory), name,
                     "it is too large, or there are too many buffers");
    memcpy(wavecc_memory_map(memory), (const char *)binding->data - descriptor->offset,
           span.end - span.start);
    descriptor->memory = memory;
}

static const wavecc_image *image_for(ShortRun *run, const wavecc_binding *binding)
{
    wavecc_format format = {.size = sizeof format};
    wavecc_image image = {
        .size = sizeof image,
        .format = binding->format,
        .width = binding->width,
        .height = binding->height,
        .depth = binding->depth,
        .layers = binding->layers,
        .levels = binding->levels,
        .dimension = binding->depth > 1 ? WAVECC_DIMENSION_3D : WAVECC_DIMENSION_2D,
    };

    if (!binding->format)
        return NULL;
    if (!wavecc_format_describe(binding->format, &format) || !format.for_images)
        report_refuse_if(run->report, WAVECC_BAD_USAGE, "unknown format", binding->format);
    return arena_copy(&run->arena, &image, sizeof image);
}

static const wavecc_sampler *sampler_for(ShortRun *run, const wavecc_binding *binding)
{
    wavecc_address_mode mode = binding->repeats ? WAVECC_REPEAT : WAVECC_CLAMP_TO_EDGE;
    wavecc_filter filter = binding->linear ? WAVECC_LINEAR : WAVECC_NEAREST;
    wavecc_sampler sampler = {
        sizeof sampler, filter, filter, filter, {mode, mode, mode}, .max_lod = (float)binding->levels};

    return arena_copy(&run->arena, &sampler, sizeof sampler);
}

static wavecc_status load_module(ShortRun *run)
{
    if (!run->request.result)
        return wavecc_module_load(run->object, NULL, NULL, &run->module);

    wavecc_bytes compiled = wavecc_result_object(run->request.result);

    if (compiled.size != run->object.size ||
        (compiled.size && memcmp(compiled.data, run->object.data, compiled.size) != 0))
        report_refuse_if(run->report, WAVECC_BAD_USAGE, "wavecc_dispatch", "its result is not the object's");
    return wavecc_module_load_result(run->request.result, NULL, &run->module);
}

static void prepare(void *context)
{
    ShortRun *run = context;
    const wavecc_dispatch *request = &run->request;

    if (!growing_struct_copy(&run->request, sizeof run->request, run->given) || request->reserved)
        report_refuse_if(run->report, WAVECC_BAD_USAGE, "wavecc_dispatch", GROWING_STRUCT_FAULT("it"));

    wavecc_status status = load_module(run);
    wavecc_device_options options = {sizeof options, .threads = request->threads};

    refuse_unless_ok(run, status, "cannot load the object", wavecc_module_error(run->module));
    if (!wavecc_module_interface(run->module)->is_shader)
        report_refuse_if(run->report, WAVECC_BAD_INPUT, "cannot run the object", "wavecc did not compile it");
    if (wavecc_device_create(&options, &run->device) != WAVECC_OK)
        escape_leave(run->arena.escape, OUTCOME_OUT_OF_MEMORY);
    run->descriptors = ARENA_ARRAY(&run->arena, wavecc_descriptor, request->binding_count);
    run->spans = ARENA_ARRAY(&run->arena, HostSpan, request->binding_count);
    for (size_t i = 0; i < request->binding_count; i++) {
        const wavecc_binding *binding = &request->bindings[i];
        wavecc_descriptor *descriptor = &run->descriptors[i];

        *descriptor = (wavecc_descriptor){sizeof *descriptor, binding->set, binding->binding,
                                          .element = binding->element};
        if (binding->data)
            give_memory(run, i);
        descriptor->image = image_for(run, binding);
        descriptor->sampler = sampler_for(run, binding);
    }
}

/* Bytes that the shader left alone are not written, so a caller may bind memory that is constant. */
static void copy_back(const ShortRun *run)
{
    for (size_t i = 0; i < run->request.binding_count; i++) {
        const wavecc_binding *binding = &run->request.bindings[i];
        const wavecc_memory *memory = run->descriptors[i].memory;
        const char *bytes = memory ? (char *)wavecc_memory_map(memory) + run->descriptors[i].offset : NULL;

        if (bytes && memcmp(binding->data, bytes, binding->size) != 0)
            memcpy(binding->data, bytes, binding->size);
    }
}

static wavecc_status dispatch_prepared(const ShortRun *run, wavecc_report **report)
{
    const wavecc_dispatch *request = &run->request;
    wavecc_launch launch = {
        .size = sizeof launch,
        .groups = {MAX(request->groups[0], 1), MAX(request->groups[1], 1), MAX(request->groups[2], 1)},
        .descriptors = run->descriptors,
        .descriptor_count = request->binding_count,
        .push_constants = request->push_constants,
        .push_constant_size = request->push_constant_size,
        .sanitizers = request->sanitizers,
        .max_steps = request->max_steps,
        .seed = request->seed,
    };
    wavecc_status status = wavecc_device_dispatch(run->device, run->module, &launch, report);

    if (wavecc_report_completed(*report))
        copy_back(run);
    return status;
}

wavecc_status wavecc_run(wavecc_bytes object, const wavecc_dispatch *dispatch, wavecc_report **report)
{
    wavecc_report *early = *report = report_new();
    if (!early)
        return WAVECC_OUT_OF_MEMORY;

    ShortRun run = {early, {.escape = &early->escape}, object, .given = dispatch};
    wavecc_status status = report_finish(early, escape_run(&early->escape, prepare, &run));

    if (status == WAVECC_OK) {
        status = dispatch_prepared(&run, report);
        wavecc_report_free(early);
    }
    wavecc_device_free(run.device);
    wavecc_module_free(run.module);
    arena_release(&run.arena);
    return status;
}
