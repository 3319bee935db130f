/* Strings and growing text buffers. */
#include "support/text.h"

#include "support/bits.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

bool word_find(String word, const char *choices, unsigned *position)
{
    for (*position = 0; *choices; ++*position) {
        size_t length = strcspn(choices, " ");

        if (string_equal(word, (String){choices, length}))
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

bool word_is_among(String word, const char *choices)
{
    unsigned position;

    return word_find(word, choices, &position);
}

char *string_copy(Arena *arena, String string)
{
    char *copy = arena_allocate(arena, string.length + 1, 1);

    if (string.length)
        memcpy(copy, string.bytes, string.length);
    copy[string.length] = '\0';
    return copy;
}

char *string_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;

    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

/* Makes room for `size` more bytes and the terminator. */
static void reserve(Text *text, size_t size)
{
    size_t needed = text->length + size + 1;

    if (needed > text->capacity) {
        size_t capacity = MAX(needed, 2 * text->capacity + FIRST_CAPACITY);

        text->bytes = arena_grow(text->arena, text->bytes, text->capacity, capacity);
        text->capacity = capacity;
    }
}

/* Returns where the caller must put `size` new bytes. */
static char *extend(Text *text, size_t size)
{
    reserve(text, size);
    text->length += size;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - size;
}

void text_append_bytes(Text *text, const void *bytes, size_t size)
{
    if (size)
        memcpy(extend(text, size), bytes, size);
}

void text_append(Text *text, const char *terminated)
{
    text_append_bytes(text, terminated, strlen(terminated));
}

void text_append_character(Text *text, char character)
{
    *extend(text, 1) = character;
}

void text_append_printable(Text *text, String string)
{
    for (size_t at = 0; at < string.length; at++) {
        unsigned char byte = (unsigned char)string.bytes[at];

        text_append_character(
            text, (char)((byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7f ? '?' : byte));
    }
}

void text_repeat(Text *text, char character, size_t count)
{
    memset(extend(text, count), character, count);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    va_list again;

    reserve(text, 0);
    va_copy(again, arguments);

    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->bytes + text->length, room, format, again);

    va_end(again);
    if (length < 0)
        escape_leave(text->arena->escape, OUTCOME_OUT_OF_MEMORY);
    if ((size_t)length >= room) {
        reserve(text, (size_t)length);
        (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    }
    text->length += (size_t)length;
}
