/* A finished kernel as assembly: a whole file, from which llvm-mc and ld.lld make the code of our own object.
 */
#include "target-amdgpu/object/parts.h"

#include "support/bits.h"
#include "target-amdgpu/isa/print.h"

enum { BYTES_PER_LINE = 16, LONGEST_COMMENT = 200 };

typedef struct Lister {
    Text *text;
    const FinishedKernel *kernel;
    IntegerMap labels; /* from an offset in the code to its label's number */
    uint32_t references_done;
    LineTracker lines;
    uint32_t files_declared;
    const char *line_shown;
    const char *constants; /* their symbol */
} Lister;

static uint32_t end_of(const FinishedKernel *kernel, uint32_t index)
{
    return index + 1 < kernel->instruction_count ? kernel->emitted[index + 1].offset
                                                 : (uint32_t)kernel->code.length;
}

static uint32_t branch_target(const FinishedKernel *kernel, uint32_t index)
{
    return end_of(kernel, index) +
           (int32_t)sizeof(uint32_t) * (int16_t)kernel->instructions[index]->immediate;
}

static void number_labels(Lister *lister)
{
    const FinishedKernel *kernel = lister->kernel;
    IntegerMap targets = {0};
    uint32_t count = 0;

    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        if (opcode_is(kernel->instructions[i]->opcode, ISA_BRANCHES))
            *integer_map_slot(lister->text->arena, &targets, branch_target(kernel, i)) = true;
    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        if (integer_map_find(&targets, kernel->emitted[i].offset))
            *integer_map_slot(lister->text->arena, &lister->labels, kernel->emitted[i].offset) = ++count;
}

String object_spell_symbol(Arena *arena, String name)
{
    Text quoted = {.arena = arena};
    bool is_plain = name.length && !(name.bytes[0] >= '0' && name.bytes[0] <= '9');

    const char *terminated = string_copy(arena, name);
    bool is_utf8 = document_utf8(arena, terminated) == terminated;

    text_append_character(&quoted, '"');
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.bytes[i];

        is_plain &= (byte >= '0' && byte <= '9') || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') ||
                    strchr("_.$", byte);
        if (byte == '"' || byte == '\\') /* llvm-mc reads no octal escape in a name */
            text_format(&quoted, "\\%c", byte);
        else if (byte & 0x80 ? !is_utf8 : byte < ' ' || byte > '~')
            text_format(&quoted, "\\%03o", (unsigned char)byte);
        else
            text_append_character(&quoted, byte);
    }
    text_append_character(&quoted, '"');
    return is_plain ? name : text_string(&quoted);
}

static void list_file(Text *text, uint32_t number, const char *name)
{
    text_format(text, "\t.file %u \"", number);
    for (; *name; name++) {
        if (*name < ' ' || *name > '~' || *name == '"' || *name == '\\')
            text_format(text, "\\%03o", (unsigned char)*name);
        else
            text_append_character(text, *name);
    }
    text_append(text, "\"\n");
}

/* No byte of the user's may end the comment, or reach a terminal as a control character. */
static void list_source_line(Text *text, Place place)
{
    size_t start = 0;

    while (start < place.text.length && (place.text.bytes[start] == ' ' || place.text.bytes[start] == '\t'))
        start++;
    text_format(text, "; %u: ", place.line);
    for (size_t at = start; at < MIN(place.text.length, start + LONGEST_COMMENT); at++) {
        unsigned char byte = (unsigned char)place.text.bytes[at];

        text_append_character(text, (char)(byte == '\t' ? ' ' : byte < ' ' || byte > '~' ? '?' : byte));
    }
    text_append_character(text, '\n');
}

static void list_location(Lister *lister)
{
    const ObjectFile *object = lister->lines.object;
    ObjectLine row = VECTOR_LAST(&object->lines);

    if (row.file == lister->files_declared)
        list_file(lister->text, ++lister->files_declared, object->files.items[row.file]);
    if (lister->lines.place.text.bytes != lister->line_shown)
        list_source_line(lister->text, lister->lines.place);
    lister->line_shown = lister->lines.place.text.bytes;
    text_format(lister->text, "\t.loc %u %u %u\n", row.file + 1, row.line, row.column);
}

/* The literal that reaches the constant data is the last operand of the instruction just listed. */
static void name_literal(const Lister *lister, ConstantReference reference)
{
    Text *text = lister->text;

    while (text->bytes[text->length - 1] != ',')
        text->length--;
    text_format(text, " %s@rel32@%s%+d", lister->constants, reference.high ? "hi" : "lo", reference.addend);
}

static void list_instruction(Lister *lister, uint32_t index)
{
    const FinishedKernel *kernel = lister->kernel;
    const ConstantReference *references = kernel->constant_references.items;
    Instruction instruction = *kernel->instructions[index];
    uint32_t label = integer_map_find(&lister->labels, kernel->emitted[index].offset);

    if (label)
        text_format(lister->text, ".L%u:\n", label);
    if (track_line(&lister->lines, &kernel->emitted[index]))
        list_location(lister);
    if (opcode_is(instruction.opcode, ISA_BRANCHES))
        instruction.label = integer_map_find(&lister->labels, branch_target(kernel, index));
    text_append_character(lister->text, '\t');
    instruction_print(lister->text, kernel->target, &instruction);
    if (lister->references_done < kernel->constant_references.count &&
        references[lister->references_done].offset < end_of(kernel, index))
        name_literal(lister, references[lister->references_done++]);
    text_append_character(lister->text, '\n');
}

const char **kernel_instruction_texts(Arena *arena, const FinishedKernel *kernel)
{
    const char **texts = ARENA_ARRAY(arena, const char *, kernel->instruction_count);
    Text text = {.arena = arena};
    Lister lister = {
        .text = &text, .kernel = kernel, .constants = constants_symbol(arena, DEFAULT_KERNEL_NAME)};

    number_labels(&lister);
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        text.length = 0;
        list_instruction(&lister, i);
        texts[i] = string_copy(arena, text_string(&text));
    }
    return texts;
}

static void list_code(Text *text, const FinishedKernel *kernel, const Sources *sources, const char *name,
                      const char *constants)
{
    ObjectFile lines = {0};
    Lister lister = {text, kernel, .lines = {.arena = text->arena, .sources = sources, .object = &lines},
                     .constants = constants};

    text_format(text,
                "\t.text\n"
                "\t.protected %s\n"
                "\t.globl %s\n"
                "\t.p2align %d\n"
                "\t.type %s,@function\n"
                "%s:\n",
                name, name, KERNEL_ALIGNMENT_LOG2, name, name);
    number_labels(&lister);
    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        list_instruction(&lister, i);
    text_format(text,
                ".Lend:\n"
                "\t.size %s, .Lend-%s\n"
                "\t.p2alignl %d, %#x\n"
                "\t.fill %d, 4, %#x\n",
                name, name, CACHE_LINE_LOG2, CODE_END_WORD, CODE_END_WORDS, CODE_END_WORD);
}

static void list_constants(Text *text, const char *symbol, String constants)
{
    text_format(text, "\t.type %s,@object\n%s:", symbol, symbol);
    for (size_t at = 0; at < constants.length; at++)
        text_format(text, "%s0x%02x", at % BYTES_PER_LINE ? ", " : "\n\t.byte ",
                    (unsigned char)constants.bytes[at]);
    text_format(text, "\n\t.size %s, %zu\n", symbol, constants.length);
}

void kernel_listing(Text *text, const FinishedKernel *kernel, const Interface *interface,
                    ObjectOptions options)
{
    KernelDescriptor descriptor = kernel_descriptor(kernel, interface);
    Arena *arena = text->arena;
    String name = object_spell_symbol(arena, string_from(options.name));
    String constants = object_spell_symbol(arena, string_from(constants_symbol(arena, options.name)));

    text_format(text, "\t.amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n", kernel->target->name);
    text_format(text, "\t.amdhsa_code_object_version %u\n", options.version);
    list_code(text, kernel, options.sources, name.bytes, constants.bytes);

    text_format(text, "\n\t.section .rodata,\"a\",@progbits\n\t.p2align %d\n", KERNEL_ALIGNMENT_LOG2);
    kernel_descriptor_print(text, &descriptor, name);
    if (kernel->constants.length)
        list_constants(text, constants.bytes, kernel->constants);

    text_append(text, "\n\t.amdgpu_metadata\n");
    document_to_yaml(text, kernel_metadata(arena, kernel, interface, options.name));
    text_append(text, "\t.end_amdgpu_metadata\n");
}
