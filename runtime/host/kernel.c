/* Finds a kernel in a code object, and does a HIP runtime's part in giving it arguments. */
#include "runtime/host/kernel.h"

#include "support/bits.h"

static const char *list_kernels(Arena *arena, const CodeObject *object, const char *wanted)
{
    Text text = {.arena = arena};

    if (wanted)
        text_format(&text, "there is no kernel named '%s'; the object has", wanted);
    else
        text_append(&text, "a kernel must be named; the object has");
    for (uint32_t i = 0; i < object->kernel_count; i++)
        text_format(&text, "%s %s", i ? "," : "", object->kernels[i].name);
    return object->kernel_count ? text_terminated(&text) : "the object has no kernel";
}

const char *host_load(Arena *arena, String object, const char *name, HostKernel *loaded)
{
    const char *problem = NULL;

    *loaded = (HostKernel){.object = code_object_load(arena, object, &problem)};
    if (!loaded->object)
        return problem;
    loaded->kernel = code_object_kernel(loaded->object, name);
    if (!loaded->kernel)
        return list_kernels(arena, loaded->object, name);
    if (loaded->object->metadata.length == 0)
        return NULL;
    return metadata_read(arena, loaded->object->metadata, loaded->kernel->name, &loaded->metadata);
}

/* The rest (remainders, global offsets and the runtime's own pointers) are zero. */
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

void host_fill_hidden_arguments(const KernelMetadata *metadata, const Dispatch *dispatch, uint8_t *arguments)
{
    for (uint32_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *argument = &metadata->arguments.items[i];

        if (host_argument_is_hidden(argument)) {
            uint64_t value = hidden_value(argument->kind, dispatch);

            memcpy(arguments + argument->offset, &value, MIN(argument->size, sizeof value));
        }
    }
}
