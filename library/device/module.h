/* What lies behind a wavecc_module: a loaded kernel, or a DAG for the interpreter. */
#ifndef WAVECC_LIBRARY_DEVICE_MODULE_H
#define WAVECC_LIBRARY_DEVICE_MODULE_H

#include "abi/interface.h"
#include "runtime/runtime.h"
#include "support/map.h"
#include "wavecc/module.h"

/* What is known of a source line beyond its place. */
typedef struct LineNote {
    const char *text;
    const char *anchor; /* see library/anchors.h; may be NULL */
} LineNote;

struct wavecc_module {
    Escape escape;
    Arena arena;
    const char *error; /* if it is set, nothing below is */

    const char *name;
    const Target *target;
    const Interface *shader; /* NULL if wavecc did not compile it */
    wavecc_interface interface;

    /* Either the first three, or the last. */
    const CodeObject *object;
    const Kernel *kernel;
    DecodedKernel *decoded;
    const struct Dag *dag;

    /* For the lines that have instructions, if it was loaded from the result of a compile. */
    VECTOR(LineNote) notes;
    IntegerMap note_numbers; /* by line_key, one more than the index */

    /* For module_unoptimized. The recipe is NULL unless the module was loaded from an optimizing compile. */
    const struct Recipe *recipe;
    _Atomic(wavecc_module *) unoptimized;
};

static inline uint64_t line_key(const char *file, uint32_t line)
{
    return (uint64_t)hash_string(string_from(file)) << 32 | line;
}

/* NULL if there is none. */
static inline LineNote *module_line_note(const wavecc_module *module, const char *file, uint32_t line)
{
    uint32_t number = file ? integer_map_find(&module->note_numbers, line_key(file, line)) : 0;

    return number ? &module->notes.items[number - 1] : NULL;
}

/* The module lives in `arena`, and is not to be freed. */
const wavecc_module *module_of_dag(Arena *arena, const struct Dag *dag, const Interface *shader,
                                   const Target *target, uint32_t wave_size);

/* A build of the same source that makes exactly the loads of the source, compiled when it is first wanted.
 * NULL if the module is one itself, has no source, or passes a limit without optimization. Exhausted memory
 * leaves through `escape`. */
const wavecc_module *module_unoptimized(const wavecc_module *module, Escape *escape);

/* Whether the binding is the resource's, or in OpenGL that of one of its elements. */
bool module_has_binding(const wavecc_interface *interface, const wavecc_resource *resource, uint32_t set,
                        uint32_t binding);

#endif
