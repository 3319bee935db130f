/* Kernel descriptors, from the directives of an .amdhsa_kernel block. The fields and their defaults are
 * those of "Kernel Descriptor" in LLVM's AMDGPUUsage. */
#include "target-amdgpu/object/descriptor.h"

#include "support/bits.h"
#include "target-amdgpu/isa/target.h"

#include <elf.h>

/* The words of a descriptor. */
enum {
    LDS = 0,
    SCRATCH = 1,
    KERNARG = 2,
    ENTRY = 4,
    RSRC3 = 11,
    RSRC1 = 12,
    RSRC2 = 13,
    PROPERTIES = 14,
    WORD_COUNT = DESCRIPTOR_BYTES / 4,
    NOWHERE = WORD_COUNT, /* checked, but not stored as it is */
};

enum { VGPR_BLOCK_BITS = 6 };

static const char prefix[] = ".amdhsa_";

/* clang-format off */
static const struct Directive {
    char name[36];
    uint8_t generations, word, shift, width, fallback;
    uint8_t user_sgprs; /* that each unit of its value asks for */
} directives[] = {
    /* name                              on                   word      shift width default SGPRs */
    {"group_segment_fixed_size",         SINCE_GFX11,         LDS,         0, 32, 0, 0},
    {"private_segment_fixed_size",       SINCE_GFX11,         SCRATCH,     0, 32, 0, 0},
    {"kernarg_size",                     SINCE_GFX11,         KERNARG,     0, 32, 0, 0},
    {"user_sgpr_count",                  ON_GFX11 | ON_GFX12, RSRC2,       1,  5, 0, 0},
    {"user_sgpr_count",                  ON_GFX1250,          RSRC2,       1,  6, 0, 0},
    {"user_sgpr_dispatch_ptr",           SINCE_GFX11,         PROPERTIES,  1,  1, 0, 2},
    {"user_sgpr_queue_ptr",              SINCE_GFX11,         PROPERTIES,  2,  1, 0, 2},
    {"user_sgpr_kernarg_segment_ptr",    SINCE_GFX11,         PROPERTIES,  3,  1, 0, 2},
    {"user_sgpr_dispatch_id",            SINCE_GFX11,         PROPERTIES,  4,  1, 0, 2},
    {"user_sgpr_kernarg_preload_length", ON_GFX1250,          PROPERTIES, 16,  7, 0, 1},
    {"user_sgpr_kernarg_preload_offset", ON_GFX1250,          PROPERTIES, 23,  9, 0, 0},
    {"user_sgpr_private_segment_size",   SINCE_GFX11,         PROPERTIES,  6,  1, 0, 1},
    {"wavefront_size32",                 SINCE_GFX11,         PROPERTIES, 10,  1, 1, 0},
    {"uses_dynamic_stack",               SINCE_GFX11,         PROPERTIES, 11,  1, 0, 0},
    {"enable_private_segment",           SINCE_GFX11,         RSRC2,       0,  1, 0, 0},
    {"system_sgpr_workgroup_id_x",       SINCE_GFX11,         RSRC2,       7,  1, 1, 0},
    {"system_sgpr_workgroup_id_y",       SINCE_GFX11,         RSRC2,       8,  1, 0, 0},
    {"system_sgpr_workgroup_id_z",       SINCE_GFX11,         RSRC2,       9,  1, 0, 0},
    {"system_sgpr_workgroup_info",       SINCE_GFX11,         RSRC2,      10,  1, 0, 0},
    {"system_vgpr_workitem_id",          SINCE_GFX11,         RSRC2,      11,  2, 0, 0},
    {"next_free_vgpr",                   SINCE_GFX11,         NOWHERE,     0, 11, 0, 0},
    {"next_free_sgpr",                   SINCE_GFX11,         NOWHERE,     0,  8, 0, 0},
    {"named_barrier_count",              ON_GFX1250,          RSRC3,      14,  3, 0, 0},
    {"reserve_vcc",                      SINCE_GFX11,         NOWHERE,     0,  1, 1, 0},
    {"reserve_xnack_mask",               SINCE_GFX11,         NOWHERE,     0,  1, 0, 0},
    {"float_round_mode_32",              SINCE_GFX11,         RSRC1,      12,  2, 0, 0},
    {"float_round_mode_16_64",           SINCE_GFX11,         RSRC1,      14,  2, 0, 0},
    {"float_denorm_mode_32",             SINCE_GFX11,         RSRC1,      16,  2, 0, 0},
    {"float_denorm_mode_16_64",          SINCE_GFX11,         RSRC1,      18,  2, 3, 0},
    {"dx10_clamp",                       ON_GFX11,            RSRC1,      21,  1, 1, 0},
    {"ieee_mode",                        ON_GFX11,            RSRC1,      23,  1, 1, 0},
    {"fp16_overflow",                    SINCE_GFX11,         RSRC1,      26,  1, 0, 0},
    {"workgroup_processor_mode",         ON_GFX11 | ON_GFX12, RSRC1,      29,  1, 1, 0},
    {"memory_ordered",                   SINCE_GFX11,         RSRC1,      30,  1, 1, 0},
    {"forward_progress",                 SINCE_GFX11,         RSRC1,      31,  1, 1, 0},
    {"shared_vgpr_count",                ON_GFX11,            RSRC3,       0,  4, 0, 0},
    {"inst_pref_size",                   ON_GFX11,            RSRC3,       4,  6, 0, 0},
    {"inst_pref_size",                   SINCE_GFX12,         RSRC3,       4,  8, 0, 0},
    {"round_robin_scheduling",           SINCE_GFX12,         RSRC1,      21,  1, 0, 0},
    {"exception_fp_ieee_invalid_op",     SINCE_GFX11,         RSRC2,      24,  1, 0, 0},
    {"exception_fp_denorm_src",          SINCE_GFX11,         RSRC2,      25,  1, 0, 0},
    {"exception_fp_ieee_div_zero",       SINCE_GFX11,         RSRC2,      26,  1, 0, 0},
    {"exception_fp_ieee_overflow",       SINCE_GFX11,         RSRC2,      27,  1, 0, 0},
    {"exception_fp_ieee_underflow",      SINCE_GFX11,         RSRC2,      28,  1, 0, 0},
    {"exception_fp_ieee_inexact",        SINCE_GFX11,         RSRC2,      29,  1, 0, 0},
    {"exception_int_div_zero",           SINCE_GFX11,         RSRC2,      30,  1, 0, 0},
};
/* clang-format on */

enum { DIRECTIVE_COUNT = COUNT_OF(directives), NO_DIRECTIVE = DIRECTIVE_COUNT };
_Static_assert(COUNT_OF(directives) < DESCRIPTOR_MAX_DIRECTIVES, "KernelDescriptor.given has a bit for each");

static bool exists(const KernelDescriptor *descriptor, unsigned index)
{
    return target_is_among(descriptor->target, directives[index].generations);
}

static unsigned find(const KernelDescriptor *descriptor, String name)
{
    unsigned index = 0;

    while (index < DIRECTIVE_COUNT &&
           !(name.length < sizeof directives->name && !directives[index].name[name.length] &&
             exists(descriptor, index) && string_is(name, directives[index].name)))
        index++;
    return index;
}

static unsigned named(const KernelDescriptor *descriptor, const char *name)
{
    return find(descriptor, string_from(name));
}

static bool is_given(const KernelDescriptor *descriptor, unsigned index)
{
    return descriptor->given >> index & 1;
}

static uint32_t value_of(const KernelDescriptor *descriptor, unsigned index)
{
    if (index == NO_DIRECTIVE)
        return 0;
    return is_given(descriptor, index) ? descriptor->values[index] : directives[index].fallback;
}

static void give(KernelDescriptor *descriptor, unsigned index, uint64_t value)
{
    if (index == NO_DIRECTIVE)
        return;
    descriptor->given |= UINT64_C(1) << index;
    descriptor->values[index] = (uint32_t)value;
}

const char *kernel_descriptor_set(KernelDescriptor *descriptor, String directive, uint64_t value)
{
    size_t skipped = strlen(prefix);
    unsigned index = NO_DIRECTIVE;

    if (string_starts_with(directive, prefix))
        index = find(descriptor, (String){directive.bytes + skipped, directive.length - skipped});
    if (index == NO_DIRECTIVE)
        return "this target has no such .amdhsa_ directive";
    if (is_given(descriptor, index))
        return "the directive is given twice";
    if (value > low_mask(directives[index].width))
        return "the value is out of range for this directive";
    give(descriptor, index, value);
    return NULL;
}

void kernel_descriptor_choose(KernelDescriptor *descriptor, const char *name, uint64_t value)
{
    unsigned index = named(descriptor, name);

    if (index != NO_DIRECTIVE)
        give(descriptor, index, MIN(value, low_mask(directives[index].width)));
}

static uint32_t vgpr_unit(const KernelDescriptor *descriptor)
{
    return descriptor->target->vgpr_unit /
           (value_of(descriptor, named(descriptor, "wavefront_size32")) ? 1 : 2);
}

/* Completes a descriptor whose count of user SGPRs is left to its other directives. */
static const char *settle_user_sgprs(KernelDescriptor *descriptor)
{
    unsigned count = named(descriptor, "user_sgpr_count");
    uint32_t needed = 0;

    for (unsigned i = 0; i < DIRECTIVE_COUNT; i++)
        needed += directives[i].user_sgprs * value_of(descriptor, i);
    if (needed > low_mask(directives[count].width))
        return "too many user SGPRs are enabled";
    if (!is_given(descriptor, count))
        give(descriptor, count, needed);
    return value_of(descriptor, count) < needed
               ? ".amdhsa_user_sgpr_count is less than the user SGPRs enabled"
               : NULL;
}

static const char *encode(KernelDescriptor descriptor, uint32_t words[WORD_COUNT])
{
    unsigned vgprs = named(&descriptor, "next_free_vgpr"), sgprs = named(&descriptor, "next_free_sgpr");

    if (!target_has(descriptor.target, FEATURE_KERNELS))
        return "kernels are not supported for this target";
    if (!is_given(&descriptor, vgprs) || !is_given(&descriptor, sgprs))
        return "a kernel needs .amdhsa_next_free_vgpr and .amdhsa_next_free_sgpr";
    if (descriptor.values[vgprs] > descriptor.target->max_vgprs)
        return ".amdhsa_next_free_vgpr is more than the target has";
    if (descriptor.values[sgprs] > descriptor.target->max_sgprs)
        return ".amdhsa_next_free_sgpr is more than the target has";

    const char *fault = settle_user_sgprs(&descriptor);
    for (unsigned i = 0; i < DIRECTIVE_COUNT; i++)
        if (exists(&descriptor, i) && directives[i].word != NOWHERE)
            words[directives[i].word] |= value_of(&descriptor, i) << directives[i].shift;
    words[RSRC1] |= divide_up(MAX(descriptor.values[vgprs], 1), vgpr_unit(&descriptor)) - 1;
    return fault;
}

const char *kernel_descriptor_emit(const KernelDescriptor *descriptor, String kernel, uint32_t entry,
                                   Text *rodata, ObjectFile *object)
{
    uint32_t words[WORD_COUNT] = {0}, offset = (uint32_t)rodata->length, field = ENTRY * sizeof *words;
    const char *fault = encode(*descriptor, words);
    String name = string_from(string_format(rodata->arena, "%.*s.kd", STRING_ARGUMENTS(kernel)));

    if (fault)
        return fault;
    text_append_bytes(rodata, words, sizeof words);
    object->alignment[OBJECT_RODATA] = MAX(object->alignment[OBJECT_RODATA], (uint32_t)DESCRIPTOR_BYTES);
    VECTOR_PUSH(rodata->arena, &object->symbols,
                (ObjectSymbol){name, OBJECT_RODATA, offset, DESCRIPTOR_BYTES, STT_OBJECT, true});

    /* The field counts from the start of the descriptor, but a relocation from the field itself. */
    VECTOR_PUSH(
        rodata->arena, &object->relocations,
        (Relocation){RELOCATE_64, OBJECT_RODATA, OBJECT_TEXT, offset + field, (int64_t)entry + field});
    return NULL;
}

void kernel_descriptor_print(Text *text, const KernelDescriptor *descriptor, String kernel)
{
    text_format(text, "\t%skernel %.*s\n", prefix, STRING_ARGUMENTS(kernel));
    for (unsigned i = 0; i < DIRECTIVE_COUNT; i++)
        if (is_given(descriptor, i))
            text_format(text, "\t\t%s%s %u\n", prefix, directives[i].name, descriptor->values[i]);
    text_append(text, "\t.end_amdhsa_kernel\n");
}

KernelDescriptor kernel_descriptor_decode(const Target *target, const uint8_t *bytes)
{
    KernelDescriptor descriptor = {.target = target};
    uint32_t words[WORD_COUNT];

    memcpy(words, bytes, sizeof words);
    for (unsigned i = 0; i < DIRECTIVE_COUNT; i++)
        if (exists(&descriptor, i) && directives[i].word != NOWHERE)
            give(&descriptor, i,
                 words[directives[i].word] >> directives[i].shift & low_mask(directives[i].width));

    uint64_t vgprs = ((words[RSRC1] & low_mask(VGPR_BLOCK_BITS)) + 1) * vgpr_unit(&descriptor);
    kernel_descriptor_choose(&descriptor, "next_free_vgpr", vgprs);
    kernel_descriptor_choose(&descriptor, "next_free_sgpr", target->max_sgprs); /* every wave gets them all */
    return descriptor;
}
