/* Binding: turns what a host offers for a shader's resources into that shader's kernel arguments. */
#ifndef WAVECC_RUNTIME_HOST_BINDING_H
#define WAVECC_RUNTIME_HOST_BINDING_H

#include "abi/interface.h"
#include "runtime/runtime.h"
#include "runtime/texture/view.h"

/* Bytes of linked memory for each texel of the image's first level. */
enum { LINKED_CELL_BYTES = 16 };

/* What is offered for one resource, or for one element of an array of them. */
typedef struct Binding {
    uint32_t set, binding, element;
    Allocation *memory; /* NULL for a sampler alone */
    uint64_t offset, size;

    /* The memory's format and, for an image, its shape. The shader's declaration supplies the type, unless it
     * declares several on this binding. */
    const ImageView *image;
    const Sampler *sampler;
    Allocation *linked; /* takes the results of samples that return nothing */
} Binding;

typedef VECTOR(Binding) Bindings;

typedef struct Launch {
    Bindings bindings; /* those that the shader lacks are ignored */
    String push_constants;
    uint32_t groups[3];
} Launch;

/* Fills in the dispatch's sizes and arguments. Returns NULL, or else why the launch does not fit the shader.
 */
const char *host_bind(Arena *arena, Device *device, const Target *target, const Interface *interface,
                      const Launch *launch, Dispatch *dispatch);

/* NULL if the shader declares nothing there. Of several resources, the first of a preferred kind, if any is.
 */
const Resource *host_choose_resource(const Interface *interface, uint32_t set, uint32_t binding,
                                     ResourceKinds preferred);

/* Such as "storage buffer". */
const char *host_resource_kind_name(ResourceKind kind);

#endif
