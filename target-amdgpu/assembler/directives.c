/* The directives: data, alignment, sections, symbols, source lines, kernels and their metadata. */
#include "target-amdgpu/assembler/state.h"

#include "abi/document.h"
#include "support/bits.h"
#include "target-amdgpu/object/descriptor.h"

#include <elf.h>

static const uint32_t nop_word = 0xbf800000; /* s_nop 0 */

enum { OLDEST_CODE_OBJECT = 4, NEWEST_CODE_OBJECT = 6 };

static void skip_line(Assembler *as, unsigned unused)
{
    (void)unused;
    while (!as_at_end(as))
        as_take(as);
}

static void parse_integers(Assembler *as, unsigned size)
{
    while (!as_at_end(as)) {
        as_emit_value(as, as_expression_parse(as), size);
        if (!as_at_end(as))
            as_expect(as, ",");
    }
}

static void parse_reals(Assembler *as, unsigned size)
{
    do {
        bool is_negative = as_accept(as, "-");
        double number = 0;
        uint64_t whole = 0;

        if (lexeme_integer(*as->next, &whole))
            number = (double)whole;
        else if (!lexeme_real(*as->next, &number))
            as_expected(as, "a number");
        as_take(as);
        number = is_negative ? -number : number;
        as_emit_repeated(as, size == sizeof number ? double_to_bits(number) : float_to_bits((float)number),
                         size, 1);
    } while (as_accept(as, ","));
}

static void parse_strings(Assembler *as, unsigned terminators)
{
    do {
        String string = as_string(as);

        as_emit_bytes(as, string.bytes, string.length + terminators);
    } while (as_accept(as, ","));
}

/* After a comma, if there is one; an empty place between commas counts as absent. */
static bool has_argument(Assembler *as)
{
    return as_accept(as, ",") && !as_sees(as, 0, ",");
}

static void parse_space(Assembler *as, unsigned unused)
{
    (void)unused;
    as_emit_waiting(as);

    int64_t count = as_expression_parse_number(as, 0, LIMIT_OBJECT_BYTES);
    int64_t value = has_argument(as) ? as_expression_parse_number(as, INT8_MIN, UINT8_MAX) : 0;

    as_emit_repeated(as, (uint64_t)value, 1, (uint64_t)count);
}

static void parse_fill(Assembler *as, unsigned unused)
{
    (void)unused;
    as_emit_waiting(as);

    int64_t count = as_expression_parse_number(as, 0, LIMIT_OBJECT_BYTES);
    int64_t size = has_argument(as) ? as_expression_parse_number(as, 0, sizeof(uint64_t)) : 1;
    int64_t value = has_argument(as) ? as_expression_parse_number(as, INT32_MIN, UINT32_MAX) : 0;

    as_emit_repeated(as, (uint32_t)value, (unsigned)size, (uint64_t)count);
}

/* Without a pattern, code is padded with s_nop and data with zeros. */
static void align_section(Assembler *as, uint32_t alignment, unsigned pattern_size)
{
    bool has_pattern = has_argument(as);
    int64_t pattern = has_pattern ? as_expression_parse_number(as, INT32_MIN, UINT32_MAX) : 0;
    int64_t most = has_argument(as) ? as_expression_parse_number(as, 0, UINT32_MAX) : 0;

    as_emit_waiting(as);

    uint64_t gap = align_up(as->section->bytes.length, alignment) - as->section->bytes.length;

    as->section->alignment = MAX(as->section->alignment, alignment);
    if (most && gap > (uint64_t)most)
        return;
    if (!has_pattern && as->section->kind == SECTION_CODE) {
        pattern = nop_word;
        pattern_size = sizeof(uint32_t);
    }
    as_emit_repeated(as, 0, 1, gap % pattern_size);
    as_emit_repeated(as, (uint64_t)pattern, pattern_size, gap / pattern_size);
}

static void parse_power_alignment(Assembler *as, unsigned pattern_size)
{
    align_section(as, 1U << as_expression_parse_number(as, 0, trailing_zeros(LIMIT_ALIGNMENT)), pattern_size);
}

static void parse_byte_alignment(Assembler *as, unsigned pattern_size)
{
    const char *place = as_place(as);
    int64_t alignment = as_expression_parse_number(as, 1, LIMIT_ALIGNMENT);

    if (is_power_of_two((uint64_t)alignment))
        align_section(as, (uint32_t)alignment, pattern_size);
    else
        as_fail(as, place, "expected a power of two");
}

static bool is_or_is_under(String name, const char *section)
{
    size_t length = strlen(section);

    return string_starts_with(name, section) && (name.length == length || name.bytes[length] == '.');
}

static SectionKind section_kind(String name, String flags)
{
    if (is_or_is_under(name, ".text") || memchr(flags.bytes, 'x', flags.length))
        return SECTION_CODE;
    if (is_or_is_under(name, ".data") || is_or_is_under(name, ".bss") ||
        memchr(flags.bytes, 'w', flags.length))
        return SECTION_WRITABLE;
    return is_or_is_under(name, ".rodata") || memchr(flags.bytes, 'a', flags.length) ? SECTION_CONSTANTS
                                                                                     : SECTION_DROPPED;
}

static void parse_section(Assembler *as, unsigned is_named)
{
    String name = is_named ? as_name(as) : as->next[-1].text, flags = {"", 0};

    /* An unquoted name may hold signs, as .note.GNU-stack does. */
    while (is_named && !as_at_end(as) && !as_sees(as, 0, ",") && as_place(as) == name.bytes + name.length)
        name.length += as_take(as).text.length;
    if (is_named && as_accept(as, ",")) {
        if (as->next->kind == LEXEME_STRING)
            flags = as_string(as);
        skip_line(as, 0);
    }
    if (!as->failed)
        as_switch_section(as, name, section_kind(name, flags));
}

static void parse_binding(Assembler *as, unsigned is_global)
{
    do
        as_symbol_named(as, as_name(as))->is_global = is_global;
    while (as_accept(as, ","));
}

/* Linking makes a hidden symbol local, and the object leaves here linked. */
static void parse_visibility(Assembler *as, unsigned is_hidden)
{
    do
        as_symbol_named(as, as_name(as))->is_hidden = is_hidden;
    while (as_accept(as, ","));
}

static void parse_type(Assembler *as, unsigned unused)
{
    AssemblerSymbol *symbol = as_symbol_named(as, as_name(as));

    (void)unused;
    as_accept(as, ",");
    if (!as_accept(as, "@"))
        as_accept(as, "%");
    if (as_accept(as, "function"))
        symbol->type = STT_FUNC;
    else if (as_accept(as, "object"))
        symbol->type = STT_OBJECT;
    else if (!as_accept(as, "notype"))
        as_expected(as, "@function, @object or @notype");
}

static void parse_size(Assembler *as, unsigned unused)
{
    AssemblerSymbol *symbol = as_symbol_named(as, as_name(as));

    (void)unused;
    as_expect(as, ",");
    symbol->size = as_expression_keep(as, as_expression_parse(as));
}

static void parse_assignment(Assembler *as, unsigned unused)
{
    String name = as_name(as);

    (void)unused;
    as_expect(as, ",");

    Expression value = as_expression_parse(as);

    if (!as->failed)
        as_symbol_assign(as, name, value);
}

/* `.file "name"` says nothing that an object keeps; `.file 1 "folder" "name"` numbers a file for .loc. */
static void parse_file(Assembler *as, unsigned unused)
{
    if (as->next->kind != LEXEME_STRING) {
        int64_t number = as_expression_parse_number(as, 0, UINT32_MAX);
        String name = as_string(as);

        if (as->next->kind == LEXEME_STRING)
            name = as_string(as);
        as_count_item(as);
        VECTOR_PUSH(as->arena, &as->object.files, name.bytes);
        *integer_map_slot(as->arena, &as->file_indices, (uint64_t)number) = as->object.files.count;
    }
    skip_line(as, unused);
}

static void parse_location(Assembler *as, unsigned unused)
{
    const char *place = as_place(as);
    uint32_t file =
        integer_map_find(&as->file_indices, (uint64_t)as_expression_parse_number(as, 0, UINT32_MAX));
    uint32_t line = (uint32_t)as_expression_parse_number(as, 0, INT32_MAX);
    uint32_t column =
        as->next->kind == LEXEME_NUMBER ? (uint32_t)as_expression_parse_number(as, 0, INT32_MAX) : 0;

    if (file)
        as->line = (ObjectLine){0, file - 1, line, column};
    else
        as_fail(as, place, "no .file has this number");
    skip_line(as, unused);
}

const Target *as_target_in_triple(String triple)
{
    const Target *target = NULL;
    const char *features = memchr(triple.bytes, ':', triple.length);
    size_t end = features ? (size_t)(features - triple.bytes) : triple.length, start = end;

    while (start > 0 && triple.bytes[start - 1] != '-')
        start--;
    for (size_t i = 0; (target = target_at(i)); i++)
        if (string_is((String){triple.bytes + start, end - start}, target->name))
            break;
    return target;
}

static void parse_target(Assembler *as, unsigned unused)
{
    const char *place = as_place(as);

    (void)unused;
    if (as_target_in_triple(as_string(as)) != as->target)
        as_fail(as, place, "this is not the target that is being assembled for, %s", as->target->name);
}

static void parse_version(Assembler *as, unsigned unused)
{
    (void)unused;
    as_expression_parse_number(as, OLDEST_CODE_OBJECT, NEWEST_CODE_OBJECT);
}

/* Its values may depend on symbols that come later, so for now the descriptor only gets its room. */
static void parse_kernel(Assembler *as, unsigned unused)
{
    KernelBlock kernel = {as_name(as), .section = as->section};

    (void)unused;
    as_emit_waiting(as);
    kernel.offset = (uint32_t)as->section->bytes.length;
    if (as->section->kind != SECTION_CONSTANTS)
        as_fail(as, kernel.name.bytes, "a kernel's descriptor belongs in .rodata");
    else if (kernel.offset % DESCRIPTOR_BYTES)
        as_fail(as, kernel.name.bytes,
                "a descriptor must start at a multiple of 64 bytes: put .p2align 6 before it");
    as->section->alignment = MAX(as->section->alignment, (uint32_t)DESCRIPTOR_BYTES);
    as_emit_repeated(as, 0, 1, DESCRIPTOR_BYTES);
    while (as_next_line(as) && !as_accept(as, ".end_amdhsa_kernel")) {
        if (as_at_end(as))
            continue;
        if (!string_starts_with(as->next->text, ".amdhsa_"))
            as_expected(as, "an .amdhsa_ directive or .end_amdhsa_kernel");

        KernelSetting setting = {as_take(as).text, NULL};

        setting.value = as_expression_keep(as, as_expression_parse(as));
        VECTOR_PUSH(as->arena, &kernel.settings, setting);
    }
    if (!as->scanner.line.count)
        as_fail(as, kernel.name.bytes, "this kernel has no .end_amdhsa_kernel");
    VECTOR_PUSH(as->arena, &as->kernels, kernel);
}

static void parse_metadata(Assembler *as, unsigned unused)
{
    const char *place = as->next[-1].text.bytes;
    String yaml = {0};
    Document document;
    size_t offset = 0;

    (void)unused;
    if (!scanner_take_until(&as->scanner, ".end_amdgpu_metadata", &yaml)) {
        as_fail(as, place, "this block has no .end_amdgpu_metadata");
        return;
    }

    const char *fault = document_from_yaml(as->arena, yaml, &document, &offset);

    if (fault)
        as_fail(as, yaml.bytes + MIN(offset, yaml.length), "%s", fault);
    else if (as->object.metadata.length)
        as_fail(as, place, "an object has only one block of metadata");
    else if (!document_find(&document, "amdhsa.version") || !document_find(&document, "amdhsa.kernels"))
        as_fail(as, place, "the metadata needs amdhsa.version and amdhsa.kernels");
    else
        as->object.metadata = document_to_msgpack(as->arena, document);
    as_next_line(as);
    as_expect(as, ".end_amdgpu_metadata");
}

/* clang-format off */
static const struct {
    char name[28];
    unsigned argument;
    void (*parse)(Assembler *as, unsigned argument);
} directives[] = {
    {".byte",     1, parse_integers},
    {".short",    2, parse_integers}, {".2byte", 2, parse_integers}, {".value", 2, parse_integers},
    {".long",     4, parse_integers}, {".4byte", 4, parse_integers}, {".int",   4, parse_integers},
    {".quad",     8, parse_integers}, {".8byte", 8, parse_integers},
    {".float",    4, parse_reals},    {".single", 4, parse_reals},   {".double", 8, parse_reals},
    {".ascii",    0, parse_strings},  {".asciz", 1, parse_strings},  {".string", 1, parse_strings},
    {".zero",     0, parse_space},    {".space", 0, parse_space},    {".skip",   0, parse_space},
    {".fill",     0, parse_fill},
    {".p2align",  1, parse_power_alignment}, {".p2alignw", 2, parse_power_alignment}, {".p2alignl", 4, parse_power_alignment},
    {".balign",   1, parse_byte_alignment},  {".balignw",  2, parse_byte_alignment},  {".balignl",  4, parse_byte_alignment},
    {".align",    1, parse_byte_alignment},
    {".section",  true,  parse_section},
    {".text",     false, parse_section}, {".rodata", false, parse_section},
    {".data",     false, parse_section}, {".bss",    false, parse_section},
    {".globl",    true,  parse_binding}, {".global", true,  parse_binding},
    {".weak",     true,  parse_binding}, {".local",  false, parse_binding},
    {".hidden",   true,  parse_visibility}, {".internal", true, parse_visibility},
    {".protected", false, parse_visibility},
    {".type",     0, parse_type},
    {".size",     0, parse_size},
    {".set",      0, parse_assignment},  {".equ", 0, parse_assignment},
    {".file",     0, parse_file},
    {".loc",      0, parse_location},
    {".amdgcn_target",              0, parse_target},
    {".amdhsa_code_object_version", 0, parse_version},
    {".amdhsa_kernel",              0, parse_kernel},
    {".amdgpu_metadata",            0, parse_metadata},
    {".ident",    0, skip_line}, {".addrsig", 0, skip_line}, {".addrsig_sym", 0, skip_line},
};
/* clang-format on */

void as_parse_directive(Assembler *as)
{
    String name = as_take(as).text;

    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (string_is(name, directives[i].name)) {
            directives[i].parse(as, directives[i].argument);
            return;
        }
    if (as->section->kind == SECTION_DROPPED || string_starts_with(name, ".cfi_"))
        skip_line(as, 0);
    else if (string_starts_with(name, ".amdhsa_"))
        as_fail(as, name.bytes, "this directive belongs between .amdhsa_kernel and .end_amdhsa_kernel");
    else
        as_fail(as, name.bytes, "directive not supported: %.*s", BRIEFLY(name));
}
