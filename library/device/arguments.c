/* Builds a kernel's arguments, and refuses a launch that would make the kernel misread them. */
#include "library/device/arguments.h"

#include "library/device/image.h"
#include "support/growing.h"
#include "target-amdgpu/isa/descriptors.h"

#include <inttypes.h>

enum { BUFFER_ALIGNMENT = 4 };

typedef struct Binder {
    Arena *arena;
    Device *memory;
    const wavecc_module *module;
    DescriptorLayout layout;
    wavecc_descriptor *descriptors; /* in this version's form, and with each range filled in */
    size_t descriptor_count;
    VECTOR(uint64_t) no_return_images;
    VECTOR(BoundRange) bound;
    AddressRanges writable;                    /* all the bytes of the writable ones */
    bool writes_anywhere, has_read_only_views; /* as in the Dispatch */
} Binder;

static bool is_at(const wavecc_interface *interface, const wavecc_descriptor *descriptor,
                  const wavecc_resource *resource)
{
    return module_has_binding(interface, resource, descriptor->set, descriptor->binding) &&
           (!descriptor->kinds || descriptor->kinds >> resource->kind & 1);
}

/* One element of a resource. Each function returns NULL, or else what is wrong. */

static void put_buffer(uint8_t *argument, uint64_t address, uint64_t size)
{
    memcpy(argument, (uint64_t[]){address, size}, BUFFER_ARGUMENT_BYTES);
}

static uint64_t address_of(const wavecc_descriptor *descriptor)
{
    return descriptor->memory->allocation.address + descriptor->offset;
}

static bool may_be_written(const wavecc_interface *interface, const wavecc_descriptor *descriptor)
{
    for (size_t i = 0; i < interface->resource_count; i++) {
        const wavecc_resource *resource = interface->resources[i];

        if (is_at(interface, descriptor, resource) && resource->used && !resource->read_only)
            return true;
    }
    return false;
}

/* The address that the kernel is given. Where the dispatch may write the bytes of a read-only binding, the
 * emulator must know which loads go through that binding, so its address is that of a READ_ONLY_VIEW. */
static uint64_t bound_address(Binder *binder, const wavecc_descriptor *descriptor)
{
    uint64_t address = address_of(descriptor);
    bool may_change =
        binder->writes_anywhere || ranges_overlap(binder->writable.items, binder->writable.count,
                                                  (AddressRange){address, descriptor->range});

    if (!may_change || may_be_written(&binder->module->interface, descriptor))
        return address;
    binder->has_read_only_views = true;
    return address | READ_ONLY_VIEW;
}

static const char *take_view(const Resource *resource, const wavecc_descriptor *descriptor, ImageView *view)
{
    const char *problem = image_take(descriptor->image, view);

    if (problem || resource->image.varies || descriptor->keeps_type ||
        format_is_integer(&view->format) == (resource->image.texel_kind != DATA_FLOAT))
        return problem;
    return resource->image.texel_kind == DATA_FLOAT ? "it holds floats, but is bound to an integer format"
                                                    : "it holds integers, but is bound to a float format";
}

static const char *bind_texel_buffer(Binder *binder, const Resource *resource,
                                     const wavecc_descriptor *descriptor, uint8_t *argument)
{
    uint32_t words[TEXEL_BUFFER_DESCRIPTOR_WORDS] = {0};
    ImageView view;
    const char *problem = take_view(resource, descriptor, &view);

    if (!problem)
        problem = texel_buffer_encode(binder->layout, &view.format, bound_address(binder, descriptor),
                                      descriptor->range, words);
    memcpy(argument, words, sizeof words);
    return problem;
}

static const char *choose_type(const Binder *binder, const Resource *resource, bool keeps_type,
                               ImageView *view)
{
    const ImageShape *shape = &resource->image;
    bool is_own = shape->varies || keeps_type;
    const char *problem =
        image_set_type(binder->arena, view, is_own ? view->type : image_type_of_shape(shape));

    if (problem || view->type != IMAGE_TYPE_CUBE)
        return problem;
    if (view->layers - view->base_layer > CUBE_FACES && !shape->arrayed && !is_own)
        return "a cube needs six square layers";
    if (resource->kind == RESOURCE_STORAGE_IMAGE)
        view->type = IMAGE_TYPE_2D_ARRAY;
    return NULL;
}

static const char *link_image(Binder *binder, const Resource *resource, const wavecc_memory *linked,
                              ImageView *view)
{
    uint64_t needed = view_texel_count(view, 1) * WAVECC_LINKED_CELL_BYTES;

    if (resource->image.sampled_without_return)
        VECTOR_PUSH(binder->arena, &binder->no_return_images, view->address);
    if (!linked)
        return NULL;
    if (!resource->image.sampled_without_return)
        return "it is linked, so its samples would return nothing, but the shader uses their results";
    if (linked->allocation.size < needed)
        return string_format(binder->arena, "its linked memory needs %" PRIu64 " bytes", needed);
    view->linked_address = linked->allocation.address;
    return NULL;
}

static const char *bind_image(Binder *binder, const Resource *resource, const wavecc_descriptor *descriptor,
                              uint8_t *argument)
{
    uint32_t words[IMAGE_DESCRIPTOR_WORDS] = {0};
    ImageView view;
    const char *problem = take_view(resource, descriptor, &view);

    if (problem || (problem = choose_type(binder, resource, descriptor->keeps_type, &view)))
        return problem;
    view.address = bound_address(binder, descriptor);
    if ((problem = link_image(binder, resource, descriptor->linked, &view)))
        return problem;
    if (descriptor->offset % WAVECC_IMAGE_ALIGNMENT)
        return "its offset is not a multiple of 256";
    if (view_texel_count(&view, view.levels) > descriptor->range / view.format.bytes)
        return "the memory is smaller than the image";
    problem = view_encode(binder->layout, &view, words, resource->image_bytes / sizeof *words);
    memcpy(argument, words, resource->image_bytes);
    return problem;
}

static const char *bind_sampler(const Binder *binder, const wavecc_descriptor *descriptor, uint8_t *argument)
{
    uint32_t words[SAMPLER_DESCRIPTOR_WORDS] = {0};
    Sampler sampler;
    const char *problem =
        descriptor->sampler ? sampler_take(descriptor->sampler, &sampler) : "no sampler is bound";

    if (!problem)
        sampler_encode(binder->layout, &sampler, words);
    memcpy(argument, words, sizeof words);
    return problem;
}

static const char *bind_element(Binder *binder, const Resource *resource, const wavecc_descriptor *descriptor,
                                uint8_t *argument)
{
    const char *problem;

    if (descriptor->is_null) {
        memset(argument, 0, resource->element_bytes);
        return NULL;
    }
    if (resource->kind == RESOURCE_SAMPLER)
        return bind_sampler(binder, descriptor, argument);
    if (!descriptor->memory)
        return descriptor->sampler ? "only a sampler is bound" : "its descriptor has no memory";
    if (!allocation_holds(&descriptor->memory->allocation, address_of(descriptor), descriptor->range))
        return "its offset and range go past the end of the buffer";
    if (resource_is_buffer(resource)) {
        put_buffer(argument, bound_address(binder, descriptor), descriptor->range);
        return descriptor->offset % BUFFER_ALIGNMENT ? "its offset is not a multiple of 4" : NULL;
    }
    if (resource->image.dimension == DIMENSION_BUFFER)
        return bind_texel_buffer(binder, resource, descriptor, argument);
    problem = bind_image(binder, resource, descriptor, argument);
    if (problem || resource->kind != RESOURCE_COMBINED_SAMPLER)
        return problem;
    return bind_sampler(binder, descriptor, argument + resource->image_bytes);
}

/* Whole resources */

static bool can_serve(const wavecc_descriptor *descriptor, wavecc_resource_kind kind)
{
    bool needs_sampler = kind == WAVECC_SAMPLER || kind == WAVECC_COMBINED_IMAGE_SAMPLER;
    bool needs_memory = kind != WAVECC_SAMPLER;
    bool needs_image = needs_memory && kind != WAVECC_STORAGE_BUFFER && kind != WAVECC_UNIFORM_BUFFER &&
                       kind != WAVECC_ATOMIC_COUNTER_BUFFER;

    return descriptor->is_null ||
           ((descriptor->sampler || !needs_sampler) && (descriptor->memory || !needs_memory) &&
            (descriptor->image || !needs_image));
}

static uint64_t element_in(const wavecc_resource *resource, const wavecc_descriptor *descriptor)
{
    return (uint64_t)descriptor->element + (descriptor->binding - resource->binding);
}

/* Finds the one kind that a descriptor for OpenGL is meant for, where its caller has not said. One that has
 * an image is not meant for a plain buffer. */
static const char *choose_kind(const Binder *binder, wavecc_descriptor *descriptor)
{
    const wavecc_interface *interface = &binder->module->interface;
    const wavecc_resource *chosen = NULL;

    for (size_t i = 0; i < interface->resource_count; i++) {
        const wavecc_resource *resource = interface->resources[i];

        if (!resource->used || !is_at(interface, descriptor, resource) ||
            !can_serve(descriptor, resource->kind) || (descriptor->image && resource->block_count))
            continue;
        if (chosen && chosen->kind != resource->kind)
            return string_format(
                binder->arena, "'%s' and '%s' both have binding %u, so a descriptor there must say its kind",
                chosen->name, resource->name, descriptor->binding);
        chosen = resource;
    }
    descriptor->kinds = chosen ? 1U << chosen->kind : 0;
    return NULL;
}

/* Of the resources at its binding, a descriptor goes to all that it can serve. If there are none it goes to
 * the first, which then says what it lacks. */
static bool is_meant_for(const Binder *binder, const wavecc_descriptor *descriptor,
                         const wavecc_resource *resource)
{
    unsigned served = 0;

    if (!is_at(&binder->module->interface, descriptor, resource))
        return false;
    if (descriptor->kinds || can_serve(descriptor, resource->kind))
        return true;
    for (unsigned kind = 0; kind < RESOURCE_KIND_COUNT; kind++)
        served |= (unsigned)can_serve(descriptor, (wavecc_resource_kind)kind) << kind;
    return wavecc_interface_find(&binder->module->interface, resource->set, resource->binding, served) ==
           resource;
}

/* An element that is not bound stays zero, which is a null descriptor. */
static const char *bind_resource(Binder *binder, const Resource *resource, const wavecc_resource *published,
                                 uint8_t *argument)
{
    const wavecc_descriptor *first = binder->descriptors, *end = first + binder->descriptor_count;
    const char *problem = NULL;
    uint64_t count = 0;

    for (const wavecc_descriptor *descriptor = first; descriptor < end; descriptor++)
        if (is_meant_for(binder, descriptor, published))
            count = MAX(count, element_in(published, descriptor) + 1);
    if (count == 0)
        return resource->used ? "nothing is bound to it" : NULL;
    if (resource->count) {
        count = resource->count;
    } else {
        Allocation *table = device_allocate(binder->memory, resource->name, count * resource->element_bytes);

        if (!table)
            return "there is no room for its table";
        put_buffer(argument, table->address, table->size);
        argument = table->bytes;
    }
    for (const wavecc_descriptor *descriptor = first; descriptor < end && !problem; descriptor++)
        if (element_in(published, descriptor) < count && is_meant_for(binder, descriptor, published))
            problem = bind_element(binder, resource, descriptor,
                                   argument + (element_in(published, descriptor) * resource->element_bytes));
    return problem;
}

static void list_bound_ranges(Binder *binder)
{
    const wavecc_descriptor *first = binder->descriptors, *end = first + binder->descriptor_count;

    for (const wavecc_descriptor *descriptor = first; descriptor < end; descriptor++) {
        const Allocation *linked = descriptor->linked ? &descriptor->linked->allocation : NULL;

        if (descriptor->memory)
            VECTOR_PUSH(binder->arena, &binder->bound,
                        (BoundRange){address_of(descriptor), descriptor->range,
                                     may_be_written(&binder->module->interface, descriptor),
                                     descriptor->name});
        if (linked)
            VECTOR_PUSH(binder->arena, &binder->bound,
                        (BoundRange){linked->address, linked->size, .is_writable = true});
    }
    for (uint32_t i = 0; i < binder->bound.count; i++)
        if (binder->bound.items[i].is_writable)
            VECTOR_PUSH(binder->arena, &binder->writable,
                        (AddressRange){binder->bound.items[i].address, binder->bound.items[i].size});
    ranges_normalize(&binder->writable);
}

/* The caller's array has the stride of the caller's version, which each element repeats as its size. */
static const char *take_descriptors(Binder *binder, const wavecc_device *device, const wavecc_launch *launch)
{
    const char *given = (const char *)launch->descriptors;

    binder->descriptor_count = launch->descriptor_count;
    binder->descriptors = ARENA_ARRAY(binder->arena, wavecc_descriptor, launch->descriptor_count);
    for (size_t i = 0; i < launch->descriptor_count; i++) {
        wavecc_descriptor *descriptor = &binder->descriptors[i];

        if (!growing_struct_copy(descriptor, sizeof *descriptor, given))
            return GROWING_STRUCT_FAULT("a wavecc_descriptor");
        given += descriptor->size;
        if (descriptor->is_null)
            descriptor->memory = descriptor->linked = NULL;
        if ((descriptor->memory && descriptor->memory->device != device) ||
            (descriptor->linked && descriptor->linked->device != device))
            return "a descriptor has memory of another device";
        if (descriptor->memory && !descriptor->range)
            descriptor->range = descriptor->memory->allocation.size - descriptor->offset;

        const char *problem = binder->module->interface.is_opengl && !descriptor->kinds
                                  ? choose_kind(binder, descriptor)
                                  : NULL;

        if (problem)
            return problem;
    }
    return NULL;
}

static const char *bind_shader(Binder *binder, const wavecc_launch *launch, Dispatch *dispatch)
{
    const Interface *shader = binder->module->shader;
    uint8_t *arguments =
        ARENA_ARRAY(binder->arena, uint8_t,
                    MAX(shader->argument_bytes, (size_t)shader->group_count_offset + GROUP_COUNT_BYTES));

    if (launch->push_constant_size < binder->module->interface.push_bytes_read)
        return string_format(binder->arena, "the shader reads %u bytes of push constants, but is given %zu",
                             shader->push_bytes_read, launch->push_constant_size);
    for (uint32_t i = 0; shader->push_constants.layout && i < shader->push_constants.layout->count; i++) {
        const DataMember *member = &shader->push_constants.layout->members[i];

        if (member->initializer)
            memcpy(arguments + member->offset, member->initializer, member->layout->size);
    }
    if (launch->push_constant_size)
        memcpy(arguments, launch->push_constants,
               MIN(launch->push_constant_size, interface_push_bytes(shader)));
    list_bound_ranges(binder);
    for (uint32_t i = 0; i < shader->resources.count; i++) {
        const Resource *resource = &shader->resources.items[shader->argument_order[i]];
        const wavecc_resource *published = binder->module->interface.resources[i];
        const char *problem =
            bind_resource(binder, resource, published, arguments + resource->argument_offset);

        if (problem)
            return string_format(binder->arena, "%s '%s' (set %u, binding %u): %s",
                                 wavecc_resource_kind_name(published->kind), resource->name, resource->set,
                                 resource->binding, problem);
    }
    memcpy(arguments + shader->group_count_offset, launch->groups, GROUP_COUNT_BYTES);
    dispatch->bound = binder->bound.items;
    dispatch->bound_count = binder->bound.count;
    dispatch->has_read_only_views = binder->has_read_only_views;
    dispatch->arguments = (String){(const char *)arguments, shader->argument_bytes};
    dispatch->no_return_images = binder->no_return_images.items;
    dispatch->no_return_image_count = binder->no_return_images.count;
    return NULL;
}

/* Raw arguments */

/* The other hidden arguments (remainders, global offsets and the runtime's own pointers) are zero. */
static uint64_t hidden_value(const char *kind, const Dispatch *dispatch)
{
    String name = string_from(kind);
    unsigned axis = (unsigned)(kind[name.length - 1] - 'x'), dimensions = 1;

    if (axis < 3 && string_starts_with(name, "hidden_block_count_"))
        return dispatch->groups[axis];
    if (axis < 3 && string_starts_with(name, "hidden_group_size_"))
        return dispatch->group_size[axis];
    if (string_is(name, "hidden_dynamic_lds_size"))
        return dispatch->dynamic_lds_bytes;
    for (axis = 1; axis < 3; axis++)
        if (dispatch->groups[axis] > 1 || dispatch->group_size[axis] > 1)
            dimensions = axis + 1;
    return string_is(name, "hidden_grid_dims") ? dimensions : 0;
}

static const char *take_raw_arguments(Arena *arena, const wavecc_interface *interface,
                                      const wavecc_launch *launch, Dispatch *dispatch)
{
    size_t size = MAX(launch->argument_size, interface->argument_bytes);
    char *bytes = ARENA_ARRAY(arena, char, size);

    if (launch->descriptor_count || launch->push_constant_size)
        return interface->is_shader ? "raw arguments cannot go with descriptors or push constants"
                                    : "wavecc did not compile the kernel, so it takes only raw arguments";
    if (launch->argument_size)
        memcpy(bytes, launch->arguments, launch->argument_size);
    for (size_t i = 0; i < interface->argument_count; i++) {
        const wavecc_argument *argument = interface->arguments[i];

        if (argument->offset + argument->size <= launch->argument_size)
            continue;
        if (!argument->hidden)
            return string_format(arena, "the launch has %zu bytes of arguments, but argument %zu ends at %u",
                                 launch->argument_size, i, argument->offset + argument->size);

        uint64_t value = hidden_value(argument->kind, dispatch);

        memcpy(bytes + argument->offset, &value, MIN(argument->size, sizeof value));
    }
    dispatch->arguments = (String){bytes, size};
    return NULL;
}

const char *arguments_build(const wavecc_device *device, Device *memory, const wavecc_module *module,
                            const wavecc_launch *launch, Dispatch *dispatch)
{
    if ((launch->descriptor_count && !launch->descriptors) || (launch->argument_size && !launch->arguments) ||
        (launch->push_constant_size && !launch->push_constants))
        return "the launch has a count or size whose pointer is NULL";
    if (launch->arguments || !module->shader)
        return take_raw_arguments(memory->arena, &module->interface, launch, dispatch);

    Binder binder = {memory->arena, memory, module, .layout = target_descriptor_layout(module->target),
                     .writes_anywhere = dispatch->writes_anywhere};
    const char *problem = take_descriptors(&binder, device, launch);

    return problem ? problem : bind_shader(&binder, launch, dispatch);
}
