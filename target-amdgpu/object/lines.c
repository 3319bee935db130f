/* The DWARF line table of an object: version 4, which needs no other section.
 *
 * The table is a program for a small state machine. We use only its plain opcodes, one row at a time. */
#include "target-amdgpu/object/lines.h"

#include "support/bits.h"

enum {
    DWARF_VERSION = 4,
    DW_LNS_EXTENDED = 0,
    DW_LNS_COPY = 1,
    DW_LNS_ADVANCE_PC = 2,
    DW_LNS_ADVANCE_LINE = 3,
    DW_LNS_SET_FILE = 4,
    DW_LNS_SET_COLUMN = 5,
    DW_LNE_END_SEQUENCE = 1,
    DW_LNE_SET_ADDRESS = 2,
};

static const struct {
    uint8_t minimum_instruction_length, maximum_operations, default_is_statement;
    int8_t line_base;
    uint8_t line_range, opcode_base, operand_counts[12];
} machine = {1, 1, 1, -5, 14, 13, {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}};

/* Signed LEB128. An unsigned reader takes it for the same number if it is not negative. */
static void put_number(Text *text, int64_t value)
{
    for (; value < -64 || value > 63; value = (value - (value & 0x7f)) / 128)
        text_append_character(text, (char)((value & 0x7f) | 0x80));
    text_append_character(text, (char)(value & 0x7f));
}

static void put_opcode(Text *text, char opcode, int64_t operand)
{
    text_append_character(text, opcode);
    put_number(text, operand);
}

static void put_extended(Text *text, char opcode, const void *operand, size_t size)
{
    put_opcode(text, DW_LNS_EXTENDED, (int64_t)size + 1);
    text_append_character(text, opcode);
    text_append_bytes(text, operand, size);
}

/* A length counts the bytes that follow it, so it is filled in once they are written. */
static size_t begin_length(Text *text)
{
    text_repeat(text, 0, sizeof(uint32_t));
    return text->length;
}

static void end_length(Text *text, size_t start)
{
    uint32_t length = (uint32_t)(text->length - start);

    memcpy(text->bytes + start - sizeof length, &length, sizeof length);
}

static void put_header(Text *text, const ObjectFile *object)
{
    uint16_t version = DWARF_VERSION;

    text_append_bytes(text, &version, sizeof version);
    size_t start = begin_length(text);
    text_append_bytes(text, &machine, sizeof machine);
    text_append_character(text, 0); /* ends the list of folders */
    for (uint32_t i = 0; i < object->files.count; i++) {
        /* An empty name would end the list. The zeros are its NUL, folder, time and size. */
        text_append(text, *object->files.items[i] ? object->files.items[i] : "?");
        text_repeat(text, 0, 4);
    }
    text_append_character(text, 0);
    end_length(text, start);
}

String lines_encode(Arena *arena, const ObjectFile *object, uint64_t text_address)
{
    Text text = {.arena = arena};
    size_t start = begin_length(&text);
    ObjectLine state = {.line = 1};

    put_header(&text, object);
    put_extended(&text, DW_LNE_SET_ADDRESS, &text_address, sizeof text_address);
    for (uint32_t i = 0; i < object->lines.count; i++) {
        ObjectLine row = object->lines.items[i];

        if (row.file != state.file)
            put_opcode(&text, DW_LNS_SET_FILE, (int64_t)row.file + 1);
        if (row.line != state.line)
            put_opcode(&text, DW_LNS_ADVANCE_LINE, (int64_t)row.line - state.line);
        if (row.column != state.column)
            put_opcode(&text, DW_LNS_SET_COLUMN, row.column);
        put_opcode(&text, DW_LNS_ADVANCE_PC, row.offset - state.offset);
        text_append_character(&text, DW_LNS_COPY);
        state = row;
    }
    put_opcode(&text, DW_LNS_ADVANCE_PC, (int64_t)object->contents[OBJECT_TEXT].length - state.offset);
    put_extended(&text, DW_LNE_END_SEQUENCE, "", 0);
    end_length(&text, start);
    return text_string(&text);
}
