/* The end of assembly: sections get their places, and fixups, kernels and symbols are settled. */
#include "target-amdgpu/assembler/state.h"

#include "abi/elf_file.h"
#include "support/bits.h"
#include "target-amdgpu/object/descriptor.h"

enum { BRANCH_BYTES = 4 };

static bool is_loaded(const AssemblerSection *section)
{
    return section && section->kind <= SECTION_CONSTANTS;
}

static void place_sections(Assembler *as)
{
    uint64_t ends[OBJECT_SECTION_COUNT] = {0};

    for (uint32_t i = 0; i < as->sections.count; i++) {
        AssemblerSection *section = as->sections.items[i];

        if (!is_loaded(section))
            continue;
        section->start = (uint32_t)align_up(ends[section->kind], section->alignment);
        ends[section->kind] = section->start + section->bytes.length;
        if (ends[section->kind] > LIMIT_OBJECT_BYTES)
            diagnose_fatal(as->diagnostics, as->start, "the object is larger than the limit of %d MiB",
                           LIMIT_OBJECT_BYTES >> 20);
        as->object.alignment[section->kind] = MAX(as->object.alignment[section->kind], section->alignment);
    }
}

static void patch(const Fixup *fixup, int64_t number)
{
    memcpy(fixup->section->bytes.bytes + fixup->offset, &number, fixup->size);
}

static void settle_branch(Assembler *as, const Fixup *fixup, Amount target)
{
    const char *place = fixup->expression->place;
    int64_t distance = target.number;

    if (target.section) {
        if (target.section->kind != fixup->section->kind || target.minus || target.part != PART_WHOLE) {
            as_fail(as, place, "expected a label in the code");
            return;
        }
        distance = (int64_t)((uint64_t)distance + target.section->start - fixup->section->start -
                             fixup->offset - BRANCH_BYTES);
        if (distance % BRANCH_BYTES)
            as_fail(as, place, "this label is not at a multiple of %d bytes", BRANCH_BYTES);
        distance /= BRANCH_BYTES;
    }
    if (distance < INT16_MIN || distance > INT16_MAX)
        as_fail(as, place, "this label is out of a branch's reach, which is 128 KiB either way");
    patch(fixup, distance);
}

/* The object is position-independent, so an address can only be given by its distance from the place. */
static void settle_address(Assembler *as, const Fixup *fixup, Amount address)
{
    const char *place = fixup->expression->place;
    uint64_t target = (uint64_t)address.number + address.section->start;
    RelocationKind kind = fixup->size == sizeof(uint64_t) ? RELOCATE_64 : RELOCATE_LOW32;

    if (address.part == PART_RELATIVE_HIGH)
        kind = RELOCATE_HIGH32;
    if (address.minus)
        target += fixup->offset;
    if (!is_loaded(address.section))
        as_fail(as, place, "not supported: the address of something outside .text and .rodata");
    else if (address.minus ? address.minus != fixup->section
                           : address.part == PART_WHOLE && fixup->kind == FIXUP_DATA)
        as_fail(as, place, "not supported: an absolute address; subtract a label of this section from it");
    else if (fixup->size < sizeof(uint32_t))
        as_fail(as, place, "an address needs 32 or 64 bits");
    else if (target + UINT32_MAX > 2 * (uint64_t)UINT32_MAX)
        as_fail(as, place, "this address is more than 4 GiB from its section");
    else
        VECTOR_PUSH(as->arena, &as->object.relocations,
                    (Relocation){kind, (ObjectSection)fixup->section->kind,
                                 (ObjectSection)address.section->kind, fixup->section->start + fixup->offset,
                                 (int64_t)target});
}

static void settle_fixup(Assembler *as, const Fixup *fixup)
{
    Amount amount;

    if (!as_expression_evaluate(as, fixup->expression, &amount))
        return;
    if (fixup->kind == FIXUP_BRANCH) {
        settle_branch(as, fixup, amount);
    } else if (amount.section) {
        settle_address(as, fixup, amount);
    } else if (amount.part != PART_WHOLE) {
        as_fail(as, fixup->expression->place, "expected a label before the @");
    } else {
        as_check_data_range(as, fixup->expression->place, amount.number, fixup->size);
        patch(fixup, amount.number);
    }
}

static bool build_descriptor(Assembler *as, const KernelBlock *kernel, KernelDescriptor *descriptor)
{
    for (uint32_t i = 0; i < kernel->settings.count; i++) {
        const KernelSetting *setting = &kernel->settings.items[i];
        int64_t value = 0;

        if (!as_expression_evaluate_number(as, setting->value, &value))
            return false;

        const char *fault = kernel_descriptor_set(descriptor, setting->directive, (uint64_t)value);

        if (fault) {
            as_fail(as, setting->directive.bytes, "%s", fault);
            return false;
        }
    }
    /* By default it has the wave size of the code. This is refused if the block has set it. */
    (void)kernel_descriptor_set(descriptor, string_from(".amdhsa_wavefront_size32"),
                                as->options.wave_size == 32);
    return true;
}

/* Until now a name has kept its spelling, which is also its place in the source. The object gets the bytes
 * that its escapes stand for. As in llvm-mc, an unknown escape is no error. */
static String name_in_object(const Assembler *as, String name)
{
    Text bytes = {.arena = as->arena};

    return lexeme_unescape(name, &bytes) ? text_string(&bytes) : name;
}

/* The descriptor is made apart, and moved with its symbol and relocation to the room that was left for it. */
static void settle_kernel(Assembler *as, const KernelBlock *kernel)
{
    const AssemblerSymbol *entry = string_map_find(&as->symbols_by_name, kernel->name);
    KernelDescriptor descriptor = {.target = as->target};
    Text bytes = {.arena = as->arena};

    as->failed = false;
    if (!entry || !entry->is_label || entry->amount.section->kind != SECTION_CODE) {
        as_fail(as, kernel->name.bytes, "the code has no label '%.*s'", BRIEFLY(kernel->name));
        return;
    }
    if (!build_descriptor(as, kernel, &descriptor))
        return;

    uint32_t address = entry->amount.section->start + (uint32_t)entry->amount.number;
    const char *fault =
        kernel_descriptor_emit(&descriptor, name_in_object(as, kernel->name), address, &bytes, &as->object);

    if (fault) {
        as_fail(as, kernel->name.bytes, "%s", fault);
        return;
    }
    if (address % KERNEL_ALIGNMENT || as->object.alignment[OBJECT_TEXT] < KERNEL_ALIGNMENT)
        diagnose_warning(as->diagnostics, as_location(as, kernel->name.bytes),
                         "a kernel must start at a multiple of %d bytes: put .p2align 8 before its label",
                         KERNEL_ALIGNMENT);
    memcpy(kernel->section->bytes.bytes + kernel->offset, bytes.bytes, bytes.length);
    VECTOR_LAST(&as->object.symbols).offset += kernel->section->start + kernel->offset;
    VECTOR_LAST(&as->object.relocations).offset += kernel->section->start + kernel->offset;
}

static void settle_symbol(Assembler *as, const AssemblerSymbol *symbol)
{
    const AssemblerSection *section = symbol->amount.section;
    int64_t size = 0;

    if (!symbol->is_label || !is_loaded(section) || string_starts_with(symbol->name, ".L"))
        return;
    if (symbol->size && as_expression_evaluate_number(as, symbol->size, &size) &&
        (size < 0 || size > UINT32_MAX))
        as_fail(as, symbol->size->place, "this size is out of range");
    VECTOR_PUSH(as->arena, &as->object.symbols,
                (ObjectSymbol){name_in_object(as, symbol->name), (ObjectSection)section->kind,
                               section->start + (uint32_t)symbol->amount.number, (uint32_t)size, symbol->type,
                               symbol->is_global && !symbol->is_hidden});
}

static String join_sections(const Assembler *as, SectionKind kind)
{
    Text joined = {.arena = as->arena};

    for (uint32_t i = 0; i < as->sections.count; i++) {
        const AssemblerSection *section = as->sections.items[i];

        if (section->kind == kind) {
            text_repeat(&joined, '\0', section->start - joined.length);
            text_append_bytes(&joined, text_terminated(&section->bytes), section->bytes.length);
        }
    }
    return text_string(&joined);
}

void as_link_sections(Assembler *as)
{
    place_sections(as);
    for (uint32_t i = 0; i < as->fixups.count; i++)
        settle_fixup(as, &as->fixups.items[i]);
    for (uint32_t i = 0; i < as->symbols.count; i++)
        settle_symbol(as, as->symbols.items[i]);
    for (uint32_t i = 0; i < as->kernels.count; i++)
        settle_kernel(as, &as->kernels.items[i]);
    as->object.machine_flags = as->target->elf_flags;
    if (!as->object.version)
        as->object.version = elf_default_code_object_version(as->target->elf_flags);
    as->object.contents[OBJECT_TEXT] = join_sections(as, SECTION_CODE);
    as->object.contents[OBJECT_RODATA] = join_sections(as, SECTION_CONSTANTS);
}
