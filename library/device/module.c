/* Loading a module, and publishing its interface. */
#include "library/device/module.h"

#include "abi/bundle.h"
#include "abi/metadata.h"
#include "abi/reflection.h"
#include "library/device/recipe.h"
#include "support/bits.h"
#include "support/map.h"
#include "target-amdgpu/isa/target.h"
#include "wavecc/bundle.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The interface */

static const wavecc_data_kind data_kinds[] = {
    [DATA_BOOL] = WAVECC_DATA_BOOL,           [DATA_SIGNED] = WAVECC_DATA_SIGNED,
    [DATA_UNSIGNED] = WAVECC_DATA_UNSIGNED,   [DATA_FLOAT] = WAVECC_DATA_FLOAT,
    [DATA_REFERENCE] = WAVECC_DATA_REFERENCE, [DATA_ARRAY] = WAVECC_DATA_ARRAY,
    [DATA_STRUCT] = WAVECC_DATA_STRUCT,       [DATA_BFLOAT] = WAVECC_DATA_BFLOAT,
    [DATA_E4M3] = WAVECC_DATA_E4M3,           [DATA_E5M2] = WAVECC_DATA_E5M2,
};

static const wavecc_resource_kind resource_kinds[RESOURCE_KIND_COUNT] = {
    [RESOURCE_STORAGE_BUFFER] = WAVECC_STORAGE_BUFFER,
    [RESOURCE_UNIFORM_BUFFER] = WAVECC_UNIFORM_BUFFER,
    [RESOURCE_STORAGE_IMAGE] = WAVECC_STORAGE_IMAGE,
    [RESOURCE_SAMPLED_IMAGE] = WAVECC_SAMPLED_IMAGE,
    [RESOURCE_SAMPLER] = WAVECC_SAMPLER,
    [RESOURCE_COMBINED_SAMPLER] = WAVECC_COMBINED_IMAGE_SAMPLER,
    [RESOURCE_STORAGE_TEXEL_BUFFER] = WAVECC_STORAGE_TEXEL_BUFFER,
    [RESOURCE_UNIFORM_TEXEL_BUFFER] = WAVECC_UNIFORM_TEXEL_BUFFER,
    [RESOURCE_ATOMIC_COUNTER_BUFFER] = WAVECC_ATOMIC_COUNTER_BUFFER,
};

static const wavecc_dimension dimensions[] = {
    [DIMENSION_1D] = WAVECC_DIMENSION_1D,         [DIMENSION_2D] = WAVECC_DIMENSION_2D,
    [DIMENSION_3D] = WAVECC_DIMENSION_3D,         [DIMENSION_CUBE] = WAVECC_DIMENSION_CUBE,
    [DIMENSION_BUFFER] = WAVECC_DIMENSION_BUFFER,
};

/* Structs that nest can reach one layout in exponentially many ways, so each is published once. */
typedef struct InterfacePublisher {
    Arena *arena;
    IntegerMap numbers; /* from a layout's address to its index in `layouts`, plus one */
    VECTOR(const wavecc_layout *) layouts;
} InterfacePublisher;

static const wavecc_layout *publish_layout(InterfacePublisher *publisher, const DataLayout *own)
{
    uint32_t number = integer_map_find(&publisher->numbers, (uintptr_t)own);
    if (number)
        return publisher->layouts.items[number - 1];

    uint32_t member_count = own->kind == DATA_STRUCT ? own->count : 0;
    wavecc_member *members = ARENA_ARRAY(publisher->arena, wavecc_member, member_count);
    wavecc_layout *layout = ARENA_NEW(publisher->arena, wavecc_layout);

    for (uint32_t i = 0; i < member_count; i++)
        members[i] = (wavecc_member){own->members[i].name, own->members[i].offset,
                                     publish_layout(publisher, own->members[i].layout),
                                     own->members[i].has_location ? (int32_t)own->members[i].location : -1,
                                     own->members[i].initializer};
    *layout = (wavecc_layout){
        .kind = data_kinds[own->kind],
        .size = own->size,
        .scalar_bytes = own->scalar_bytes,
        .rows = own->rows,
        .columns = own->columns,
        .row_major = own->row_major,
        .stride = own->stride,
        .count = own->count,
        .element = own->kind == DATA_ARRAY ? publish_layout(publisher, own->element) : NULL,
        .members = member_count ? members : NULL,
    };
    VECTOR_PUSH(publisher->arena, &publisher->layouts, layout);
    *integer_map_slot(publisher->arena, &publisher->numbers, (uintptr_t)own) = publisher->layouts.count;
    return layout;
}

static const wavecc_block *publish_blocks(InterfacePublisher *publisher, const InterfaceBlock *own,
                                          uint32_t count)
{
    wavecc_block *blocks = ARENA_ARRAY(publisher->arena, wavecc_block, count);

    for (uint32_t i = 0; i < count; i++)
        blocks[i] = (wavecc_block){own[i].name, own[i].instance ? own[i].instance : "",
                                   publish_layout(publisher, own[i].layout)};
    return count ? blocks : NULL;
}

static const wavecc_resource *publish_resource(InterfacePublisher *publisher, const Resource *own)
{
    wavecc_resource resource = {
        .kind = resource_kinds[own->kind],
        .name = own->name,
        .set = own->set,
        .binding = own->binding,
        .count = own->count,
        .used = own->used,
        .read_only = own->read_only,
        .argument_offset = own->argument_offset,
        .argument_size = own->element_bytes,
        .blocks = publish_blocks(publisher, own->blocks.items, own->blocks.count),
        .block_count = own->blocks.count,
        .dimension = dimensions[own->image.dimension],
        .arrayed = own->image.arrayed,
        .multisampled = own->image.multisampled,
        .shadow = own->image.shadow,
        .varies = own->image.varies,
        .sampled_without_return = own->image.sampled_without_return,
        .texel_kind = data_kinds[own->image.texel_kind],
        .format = own->image.format,
    };

    return arena_copy(publisher->arena, &resource, sizeof resource);
}

static void publish_constants(Arena *arena, const Interface *shader, wavecc_interface *interface)
{
    const wavecc_constant **constants = ARENA_ARRAY(arena, const wavecc_constant *, shader->constants.count);

    for (uint32_t i = 0; i < shader->constants.count; i++) {
        const SpecializationConstant *own = &shader->constants.items[i];
        wavecc_constant constant = {own->name, own->id, reflection_spell_constant(arena, own)};

        constants[i] = arena_copy(arena, &constant, sizeof constant);
    }
    interface->constants = constants;
    interface->constant_count = shader->constants.count;
}

static void publish_shader(Arena *arena, const Interface *shader, wavecc_interface *interface)
{
    InterfacePublisher publisher = {.arena = arena};
    const wavecc_resource **resources = ARENA_ARRAY(arena, const wavecc_resource *, shader->resources.count);

    for (uint32_t i = 0; i < shader->resources.count; i++)
        resources[i] = publish_resource(&publisher, &shader->resources.items[shader->argument_order[i]]);
    memcpy(interface->workgroup_size, shader->workgroup_size, sizeof interface->workgroup_size);
    interface->argument_bytes = shader->argument_bytes;
    interface->is_shader = true;
    interface->push_constants =
        publish_blocks(&publisher, &shader->push_constants, shader->push_constants.layout != NULL);
    interface->push_bytes_read = shader->is_opengl ? 0 : shader->push_bytes_read;
    interface->is_opengl = shader->is_opengl;
    interface->sanitizers = shader->sanitizers;
    interface->resources = resources;
    interface->resource_count = shader->resources.count;
    publish_constants(arena, shader, interface);
}

static void publish_metadata(Arena *arena, const KernelMetadata *metadata, wavecc_interface *interface)
{
    const wavecc_argument **arguments =
        ARENA_ARRAY(arena, const wavecc_argument *, metadata->arguments.count);

    for (uint32_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *own = &metadata->arguments.items[i];
        wavecc_argument argument = {
            .kind = own->kind,
            .name = own->name,
            .type_name = own->type_name,
            .offset = own->offset,
            .size = own->size,
            .pointee_alignment = own->pointee_alignment,
            .hidden = string_starts_with(string_from(own->kind), "hidden_"),
        };

        arguments[i] = arena_copy(arena, &argument, sizeof argument);
    }
    memcpy(interface->workgroup_size, metadata->workgroup_size, sizeof interface->workgroup_size);
    interface->max_workgroup_size = metadata->max_workgroup_size;
    interface->argument_bytes = metadata->argument_bytes;
    interface->arguments = arguments;
    interface->argument_count = metadata->arguments.count;
}

const wavecc_interface *wavecc_module_interface(const wavecc_module *module)
{
    return wavecc_module_error(module) ? NULL : &module->interface;
}

bool module_has_binding(const wavecc_interface *interface, const wavecc_resource *resource, uint32_t set,
                        uint32_t binding)
{
    return resource->set == set && binding >= resource->binding &&
           binding - resource->binding < (interface->is_opengl ? MAX(resource->count, 1) : 1);
}

const wavecc_resource *wavecc_interface_find(const wavecc_interface *interface, uint32_t set,
                                             uint32_t binding, unsigned preferred_kinds)
{
    const wavecc_resource *first = NULL;

    for (size_t i = 0; interface && i < interface->resource_count; i++) {
        const wavecc_resource *resource = interface->resources[i];

        if (!module_has_binding(interface, resource, set, binding))
            continue;
        if (preferred_kinds >> resource->kind & 1)
            return resource;
        first = first ? first : resource;
    }
    return first;
}

const char *wavecc_resource_kind_name(wavecc_resource_kind kind)
{
    static const char *const names[] = {
        [WAVECC_STORAGE_BUFFER] = "storage buffer",
        [WAVECC_UNIFORM_BUFFER] = "uniform buffer",
        [WAVECC_STORAGE_IMAGE] = "storage image",
        [WAVECC_SAMPLED_IMAGE] = "sampled image",
        [WAVECC_SAMPLER] = "sampler",
        [WAVECC_COMBINED_IMAGE_SAMPLER] = "combined image sampler",
        [WAVECC_STORAGE_TEXEL_BUFFER] = "storage texel buffer",
        [WAVECC_UNIFORM_TEXEL_BUFFER] = "uniform texel buffer",
        [WAVECC_ATOMIC_COUNTER_BUFFER] = "atomic counter buffer",
    };

    return (size_t)kind < COUNT_OF(names) ? names[kind] : "resource";
}

/* Loading */

typedef struct ModuleLoad {
    wavecc_module *module;
    String object;
    const char *name, *kernel;
    bool is_bundle;
    const char *target;
} ModuleLoad;

static const char *list_kernels(Arena *arena, const CodeObject *object, const char *wanted)
{
    Text text = {.arena = arena};

    if (wanted)
        text_format(&text, "there is no kernel named '%s'; the object has", wanted);
    else
        text_append(&text, "a kernel must be named; the object has");
    for (uint32_t i = 0; i < object->kernel_count; i++)
        text_format(&text, "%s %s", i ? "," : "", object->kernels[i].name);
    return text_terminated(&text);
}

static void load_module(void *context)
{
    const ModuleLoad *load = context;
    wavecc_module *module = load->module;
    Arena *arena = &module->arena;
    String bytes = load->object;

    if (load->is_bundle)
        module->error = bundle_choose(arena, bytes, load->target, target_at(0)->name, &bytes);

    const CodeObject *object = module->error ? NULL : code_object_load(arena, bytes, &module->error);
    const Kernel *kernel = object ? code_object_kernel(object, load->kernel) : NULL;
    KernelMetadata metadata = {0};

    if (object && !kernel)
        module->error = list_kernels(arena, object, load->kernel);
    if (kernel && object->metadata.length)
        module->error = metadata_read(arena, object->metadata, kernel->name, &metadata);
    if (!kernel || module->error)
        return;
    module->name = string_copy(arena, string_from(load->name ? load->name : "<object>"));
    module->target = object->target;
    module->shader = metadata.interface;
    module->object = object;
    module->kernel = kernel;
    if (!(module->decoded = decoded_kernel_new(object, kernel)))
        escape_leave(arena->escape, OUTCOME_OUT_OF_MEMORY);
    module->interface = (wavecc_interface){.target = object->target->name,
                                           .kernel = kernel->name,
                                           .wave_size = kernel->wave_size,
                                           .lds_bytes = kernel->lds_bytes,
                                           .scratch_bytes = kernel->scratch_bytes};
    publish_metadata(arena, &metadata, &module->interface);
    if (module->shader)
        publish_shader(arena, module->shader, &module->interface);
}

static wavecc_status run_load(ModuleLoad load, wavecc_module **module)
{
    wavecc_module *fresh = *module = load.module = calloc(1, sizeof *fresh);
    if (!fresh)
        return WAVECC_OUT_OF_MEMORY;

    fresh->arena.escape = &fresh->escape;
    switch (escape_run(&fresh->escape, load_module, &load)) {
    case OUTCOME_OUT_OF_MEMORY: fresh->error = wavecc_module_error(NULL); return WAVECC_OUT_OF_MEMORY;
    case OUTCOME_BUG: fresh->error = fresh->escape.message; return WAVECC_INTERNAL_ERROR;
    default: return fresh->error ? WAVECC_BAD_INPUT : WAVECC_OK;
    }
}

wavecc_status wavecc_module_load(wavecc_bytes object, const char *name, const char *kernel,
                                 wavecc_module **module)
{
    String bytes = {object.data, object.size};

    return run_load((ModuleLoad){NULL, bytes, name, kernel, bundle_is_one(bytes), NULL}, module);
}

wavecc_status wavecc_bundle_load(wavecc_bytes file, const char *name, const char *target, const char *kernel,
                                 wavecc_module **module)
{
    return run_load((ModuleLoad){NULL, {file.data, file.size}, name, kernel, true, target}, module);
}

const wavecc_module *module_of_dag(Arena *arena, const struct Dag *dag, const Interface *shader,
                                   const Target *target, uint32_t wave_size)
{
    wavecc_module *module = ARENA_NEW(arena, wavecc_module);

    *module = (wavecc_module){.name = "<dag>", .target = target, .shader = shader, .dag = dag};
    module->interface = (wavecc_interface){target->name, DEFAULT_KERNEL_NAME, .wave_size = wave_size};
    publish_shader(arena, shader, &module->interface);
    return module;
}

/* Threads that want it at the same time each compile it, and the first to finish keeps its copy. */
const wavecc_module *module_unoptimized(const wavecc_module *module, Escape *escape)
{
    _Atomic(wavecc_module *) *kept = &((wavecc_module *)module)->unoptimized;
    wavecc_module *first = atomic_load(kept), *own = NULL;

    if (first || !module->recipe)
        return first;

    wavecc_status status = recipe_load_unoptimized(module->recipe, module->name, &own);

    if (status == WAVECC_OUT_OF_MEMORY)
        escape_leave(escape, OUTCOME_OUT_OF_MEMORY);
    if (status == WAVECC_INTERNAL_ERROR)
        escape_bug(escape, "internal error while compiling '%s' without optimization", module->name);
    if (atomic_compare_exchange_strong(kept, &first, own))
        return own;
    wavecc_module_free(own);
    return first;
}

const char *wavecc_module_error(const wavecc_module *module)
{
    return module ? module->error : "out of memory";
}

void wavecc_module_free(wavecc_module *module)
{
    if (!module)
        return;
    wavecc_module_free(module->unoptimized);
    decoded_kernel_free(module->decoded);
    arena_release(&module->arena);
    free(module);
}
