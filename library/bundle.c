/* Making a bundle: a code object grows for each target as kernels are added, and the products are written
 * when they are asked for. */
#include "wavecc/bundle.h"

#include "abi/bundle.h"
#include "abi/header/header.h"
#include "abi/reflection.h"
#include "library/result.h"
#include "support/bits.h"
#include "target-amdgpu/isa/target.h"
#include "target-amdgpu/object/linker.h"

#include <stdlib.h>

enum { BUNDLE_REFLECTION_VERSION = 1 };

typedef struct BundledKernel {
    const char *name;
    const Target *target;
    uint32_t wave_size;
    Document reflection;
} BundledKernel;

struct wavecc_bundle {
    Escape escape;
    Arena arena;
    const char *error;
    wavecc_status status; /* of the first addition that failed */
    const char *first_error;

    VECTOR(ObjectLinker *) objects;
    VECTOR(BundledKernel) kernels;
    StringMap taken; /* a target's name, a space, and a kernel's name */

    /* Of the call that is running. */
    const wavecc_result *added;
    String product;
};

wavecc_bundle *wavecc_bundle_create(void)
{
    wavecc_bundle *bundle = calloc(1, sizeof *bundle);

    if (bundle)
        bundle->arena.escape = &bundle->escape;
    return bundle;
}

void wavecc_bundle_free(wavecc_bundle *bundle)
{
    if (bundle)
        arena_release(&bundle->arena);
    free(bundle);
}

const char *wavecc_bundle_error(const wavecc_bundle *bundle)
{
    return bundle ? bundle->error : "out of memory";
}

bool wavecc_is_bundle(wavecc_bytes file)
{
    return bundle_is_one((String){file.data, file.size});
}

/* A job that refuses sets the error, and returns. */
static wavecc_status run_job(wavecc_bundle *bundle, void (*job)(void *bundle))
{
    bundle->error = bundle->first_error;
    bundle->product = (String){0};
    if (bundle->status != WAVECC_OK)
        return bundle->status;
    switch (escape_run(&bundle->escape, job, bundle)) {
    case OUTCOME_OUT_OF_MEMORY: bundle->error = wavecc_bundle_error(NULL); return WAVECC_OUT_OF_MEMORY;
    case OUTCOME_BUG: bundle->error = bundle->escape.message; return WAVECC_INTERNAL_ERROR;
    default: return bundle->error ? WAVECC_BAD_USAGE : WAVECC_OK;
    }
}

/* Adding */

static ObjectLinker *object_for(wavecc_bundle *bundle, const Target *target)
{
    for (uint32_t i = 0; i < bundle->objects.count; i++)
        if (bundle->objects.items[i]->target == target)
            return bundle->objects.items[i];

    ObjectLinker *object = linker_new(&bundle->arena, target);

    VECTOR_PUSH(&bundle->arena, &bundle->objects, object);
    return object;
}

static void add_kernel(void *context)
{
    wavecc_bundle *bundle = context;
    const wavecc_result *result = bundle->added;
    Arena *arena = &bundle->arena;

    if (!wavecc_result_statistics(result)) {
        bundle->error = "the result has no compiled kernel";
        return;
    }

    const Target *target = result->kernel->target;
    const char *name = string_copy(arena, string_from(result->object_options.name));
    void **slot = string_map_slot(arena, &bundle->taken,
                                  string_from(string_format(arena, "%s %s", target->name, name)));

    if (*slot) {
        bundle->error = string_format(arena, "two kernels for %s are named '%s'", target->name, name);
        return;
    }
    *slot = bundle;

    Document reflection =
        linker_add(object_for(bundle, target), result->kernel, result->interface, result->object_options);

    VECTOR_PUSH(arena, &bundle->kernels,
                (BundledKernel){name, target, result->kernel->wave_size, reflection});
}

wavecc_status wavecc_bundle_add(wavecc_bundle *bundle, const wavecc_result *result)
{
    if (!bundle)
        return WAVECC_OUT_OF_MEMORY;
    bundle->added = result;
    bundle->status = run_job(bundle, add_kernel);
    bundle->first_error = bundle->error;
    return bundle->status;
}

/* Products */

static void make_file(void *context)
{
    wavecc_bundle *bundle = context;
    BundledObject *objects = ARENA_ARRAY(&bundle->arena, BundledObject, bundle->objects.count);

    for (uint32_t i = 0; i < bundle->objects.count; i++)
        objects[i] =
            (BundledObject){bundle->objects.items[i]->target->name, linker_write(bundle->objects.items[i])};
    if (bundle->objects.count)
        bundle->product = bundle_write(&bundle->arena, objects, bundle->objects.count);
    else
        bundle->error = "the bundle has no kernel";
}

static void make_reflection(void *context)
{
    wavecc_bundle *bundle = context;
    Arena *arena = &bundle->arena;
    Document root = document_map(), kernels = document_array();
    Text text = {.arena = arena};

    for (uint32_t i = 0; i < bundle->kernels.count; i++) {
        const BundledKernel *kernel = &bundle->kernels.items[i];
        msgpack_object_map own = kernel->reflection.via.map;
        Document entry = document_map();

        document_put(arena, &entry, "name", document_string(kernel->name));
        document_put(arena, &entry, "target", document_string(kernel->target->name));
        document_put(arena, &entry, "wave_size", document_number(kernel->wave_size));
        for (uint32_t key = 0; key < own.size; key++)
            document_put(arena, &entry, document_text(&own.ptr[key].key).bytes, own.ptr[key].val);
        document_push(arena, &kernels, entry);
    }
    document_put(arena, &root, "version", document_number(BUNDLE_REFLECTION_VERSION));
    document_put(arena, &root, "kernels", kernels);
    document_to_json(&text, root);
    bundle->product = text_string(&text);
}

static HeaderKernel header_kernel(Arena *arena, const BundledKernel *kernel)
{
    Interface *interface = ARENA_NEW(arena, Interface);
    const char *fault = reflection_read(arena, &kernel->reflection, interface);

    if (fault)
        escape_bug(arena->escape, "the reflection of '%s': %s", kernel->name, fault);
    return (HeaderKernel){kernel->name, kernel->name, interface};
}

static String header_of(Arena *arena, const HeaderKernel *kernels, size_t count)
{
    Text text = {.arena = arena};

    header_write(&text, kernels, count);
    return text_string(&text);
}

/* The header calls a resource unused only if no target's kernel uses it. */
static void share_uses(const Interface *first, const Interface *second)
{
    for (uint32_t i = 0; i < MIN(first->resources.count, second->resources.count); i++) {
        Resource *a = &first->resources.items[first->argument_order[i]];
        Resource *b = &second->resources.items[second->argument_order[i]];

        a->used = b->used = a->used || b->used;
    }
}

/* A name is declared once, so its declarations must come out the same for every target. */
static void make_header(void *context)
{
    wavecc_bundle *bundle = context;
    Arena *arena = &bundle->arena;
    HeaderKernel *all = ARENA_ARRAY(arena, HeaderKernel, bundle->kernels.count);
    VECTOR(HeaderKernel) declared = {0};
    StringMap firsts = {0};

    for (uint32_t i = 0; i < bundle->kernels.count; i++) {
        BundledKernel *kernel = &bundle->kernels.items[i];
        void **slot = string_map_slot(arena, &firsts, string_from(kernel->name));
        const BundledKernel *first = *slot = *slot ? *slot : kernel;
        const HeaderKernel *earlier = &all[first - bundle->kernels.items];

        all[i] = header_kernel(arena, kernel);
        share_uses(earlier->interface, all[i].interface);
        if (first == kernel) {
            VECTOR_PUSH(arena, &declared, all[i]);
        } else if (!string_equal(header_of(arena, &all[i], 1), header_of(arena, earlier, 1))) {
            bundle->error =
                string_format(arena,
                              "one header cannot describe '%s', whose arguments or workgroup size "
                              "differ between %s and %s; give each variant a name of its own",
                              kernel->name, first->target->name, kernel->target->name);
            return;
        }
    }
    bundle->product = header_of(arena, declared.items, declared.count);
}

static wavecc_bytes product_of(wavecc_bundle *bundle, void (*make)(void *bundle))
{
    if (!bundle || run_job(bundle, make) != WAVECC_OK)
        return (wavecc_bytes){0};
    return (wavecc_bytes){bundle->product.bytes, bundle->product.length};
}

wavecc_bytes wavecc_bundle_file(wavecc_bundle *bundle)
{
    return product_of(bundle, make_file);
}

wavecc_bytes wavecc_bundle_reflection(wavecc_bundle *bundle)
{
    return product_of(bundle, make_reflection);
}

wavecc_bytes wavecc_bundle_header(wavecc_bundle *bundle)
{
    return product_of(bundle, make_header);
}
