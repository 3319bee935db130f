/* Strings that are slices of other memory, and buffers that grow as text or bytes are appended. */
#ifndef WAVECC_SUPPORT_TEXT_H
#define WAVECC_SUPPORT_TEXT_H

#include "support/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

/* Not terminated. Print one with `"%.*s", STRING_ARGUMENTS(string)`. */
typedef struct String {
    const char *bytes;
    size_t length;
} String;

#define STRING_ARGUMENTS(string) (int)(string).length, (string).bytes

static inline String string_from(const char *terminated)
{
    return (String){terminated, strlen(terminated)};
}

static inline bool string_equal(String a, String b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool string_is(String string, const char *terminated)
{
    return string_equal(string, string_from(terminated));
}

static inline bool string_starts_with(String string, const char *prefix)
{
    size_t length = strlen(prefix);

    return string.length >= length && string_equal((String){string.bytes, length}, (String){prefix, length});
}

/* `choices` are words with a space between them. */
bool word_find(String word, const char *choices, unsigned *position);
bool word_is_among(String word, const char *choices);

/* Both return a terminated string in the arena. */
char *string_copy(Arena *arena, String string);
char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Start one with `(Text){.arena = arena}`. It may hold any bytes; a NUL follows them once there are some. */
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const void *bytes, size_t size);
void text_append(Text *text, const char *terminated);
void text_append_character(Text *text, char character);
void text_append_printable(Text *text, String string); /* for the user's text: control characters become ? */
void text_repeat(Text *text, char character, size_t count);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static inline const char *text_terminated(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

static inline String text_string(const Text *text)
{
    return (String){text_terminated(text), text->length};
}

#endif
