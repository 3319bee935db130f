/* Finished kernels as a code object.
 *
 * .text holds each kernel and its padding. .rodata holds each one's descriptor, then its constant data. */
#include "target-amdgpu/object/linker.h"

#include "support/bits.h"
#include "target-amdgpu/isa/target.h"
#include "target-amdgpu/object/parts.h"

ObjectLinker *linker_new(Arena *arena, const Target *target)
{
    ObjectLinker *linker = ARENA_NEW(arena, ObjectLinker);

    linker->target = target;
    linker->code.arena = linker->rodata.arena = arena;
    linker->object.machine_flags = target->elf_flags;
    linker->object.alignment[OBJECT_TEXT] = linker->object.alignment[OBJECT_RODATA] = KERNEL_ALIGNMENT;
    return linker;
}

static void pad_code(Text *code, size_t length)
{
    const uint32_t word = CODE_END_WORD;

    while (code->length < length)
        text_append_bytes(code, &word, sizeof word);
}

/* Returns the offset of the kernel's entry. */
static uint32_t add_code(ObjectLinker *linker, const FinishedKernel *kernel, String name)
{
    Text *code = &linker->code;

    pad_code(code, align_up(code->length, KERNEL_ALIGNMENT));

    uint32_t entry = (uint32_t)code->length;

    text_append_bytes(code, kernel->code.bytes, kernel->code.length);
    pad_code(code, align_up(code->length, 1 << CACHE_LINE_LOG2) + CODE_END_WORDS * sizeof(uint32_t));
    VECTOR_PUSH(code->arena, &linker->object.symbols,
                (ObjectSymbol){name, OBJECT_TEXT, entry, (uint32_t)kernel->code.length, STT_FUNC, true});
    return entry;
}

static void add_constants(ObjectLinker *linker, const FinishedKernel *kernel, const char *name,
                          uint32_t entry)
{
    Arena *arena = linker->rodata.arena;
    uint32_t start = (uint32_t)linker->rodata.length;

    if (!kernel->constants.length)
        return;
    text_append_bytes(&linker->rodata, kernel->constants.bytes, kernel->constants.length);
    VECTOR_PUSH(arena, &linker->object.symbols,
                (ObjectSymbol){string_from(constants_symbol(arena, name)), OBJECT_RODATA, start,
                               (uint32_t)kernel->constants.length, STT_OBJECT, false});
    for (uint32_t i = 0; i < kernel->constant_references.count; i++) {
        ConstantReference reference = kernel->constant_references.items[i];

        VECTOR_PUSH(arena, &linker->object.relocations,
                    (Relocation){reference.high ? RELOCATE_HIGH32 : RELOCATE_LOW32, OBJECT_TEXT,
                                 OBJECT_RODATA, entry + reference.offset, (int64_t)start + reference.addend});
    }
}

/* Line 0, which is no line, ends the last row of the kernel before. */
static void add_lines(ObjectLinker *linker, const FinishedKernel *kernel, const Sources *sources,
                      uint32_t entry)
{
    LineTracker tracker = {linker->code.arena, sources, linker->file_numbers, &linker->object,
                           .entry = entry};

    if (linker->object.lines.count)
        VECTOR_PUSH(tracker.arena, &linker->object.lines, (ObjectLine){.offset = entry});
    for (uint32_t i = 0; sources && i < kernel->instruction_count; i++)
        track_line(&tracker, &kernel->emitted[i]);
    linker->file_numbers = tracker.numbers;
}

/* The kernel's metadata still points into the interface afterwards. */
static void add_kernel(ObjectLinker *linker, const FinishedKernel *kernel, const Interface *interface,
                       ObjectOptions options)
{
    Arena *arena = linker->code.arena;
    KernelDescriptor descriptor = kernel_descriptor(kernel, interface);
    const char *name = string_copy(arena, string_from(options.name));
    uint32_t entry = add_code(linker, kernel, string_from(name));

    text_repeat(&linker->rodata, 0,
                align_up(linker->rodata.length, KERNEL_ALIGNMENT) - linker->rodata.length);

    const char *fault =
        kernel_descriptor_emit(&descriptor, string_from(name), entry, &linker->rodata, &linker->object);
    Document metadata = kernel_metadata(arena, kernel, interface, name);

    if (fault)
        escape_bug(arena->escape, "kernel descriptor: %s", fault);
    add_constants(linker, kernel, name, entry);
    add_lines(linker, kernel, options.sources, entry);
    VECTOR_PUSH(arena, &linker->metadata, metadata);
    linker->object.version = MAX(linker->object.version, options.version);
}

Document linker_add(ObjectLinker *linker, const FinishedKernel *kernel, const Interface *interface,
                    ObjectOptions options)
{
    add_kernel(linker, kernel, interface, options);

    Document *metadata = &VECTOR_LAST(&linker->metadata);

    document_adopt(linker->code.arena, metadata);
    return *metadata_reflection(metadata, options.name);
}

String linker_write(const ObjectLinker *linker)
{
    Arena *arena = linker->code.arena;
    ObjectFile object = linker->object;

    object.contents[OBJECT_TEXT] = text_string(&linker->code);
    object.contents[OBJECT_RODATA] = text_string(&linker->rodata);
    object.metadata =
        document_to_msgpack(arena, metadata_join(arena, linker->metadata.items, linker->metadata.count));
    return object_write(arena, &object);
}

String kernel_object(Arena *arena, const FinishedKernel *kernel, const Interface *interface,
                     ObjectOptions options)
{
    ObjectLinker *linker = linker_new(arena, kernel->target);

    add_kernel(linker, kernel, interface, options);
    return linker_write(linker);
}
