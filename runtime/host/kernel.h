/* A kernel that is ready to be launched: its code object, its descriptor and its metadata. */
#ifndef WAVECC_RUNTIME_HOST_KERNEL_H
#define WAVECC_RUNTIME_HOST_KERNEL_H

#include "abi/metadata.h"
#include "runtime/runtime.h"

typedef struct HostKernel {
    const CodeObject *object;
    const Kernel *kernel;
    KernelMetadata metadata;
} HostKernel;

/* `name` may be NULL if the object has only one kernel. Returns NULL, or else what is wrong. */
const char *host_load(Arena *arena, String object, const char *name, HostKernel *loaded);

/* Whether the runtime, not the user, gives the argument its value. */
static inline bool host_argument_is_hidden(const KernelArgument *argument)
{
    return string_starts_with(string_from(argument->kind), "hidden_");
}

/* Gives the hidden arguments of another compiler's kernel the values that the dispatch's sizes imply. */
void host_fill_hidden_arguments(const KernelMetadata *metadata, const Dispatch *dispatch, uint8_t *arguments);

#endif
