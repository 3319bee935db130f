/* A SPIR-V name or a kernel's name may be any text, and even GLSL allows words that C or C++ keeps. */
#include "abi/header/identifiers.h"

#include "support/bits.h"
#include "support/map.h"

#include <ctype.h>
#include <strings.h>

static const char keywords[] =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return "
    "co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if "
    "inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public register reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename typeof "
    "typeof_unqual union unsigned using virtual void volatile while xor xor_eq";

/* The macros without parameters that compilers and the usual headers of the C library define. */
static const char macros[] =
    "BUFSIZ CHAR_BIT DBL_EPSILON EDOM EOF ERANGE EXIT_FAILURE EXIT_SUCCESS FLT_EPSILON HUGE_VAL I INFINITY "
    "M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 NAN "
    "NDEBUG NULL SEEK_CUR SEEK_END SEEK_SET complex errno i386 imaginary linux noreturn stderr "
    "stdin stdout unix";

/* The types and limits of <stdint.h> and its like end in these, and so does a macro of our own. */
static const char *const endings[] = {"_t", "_MIN", "_MAX", "_WIDTH", "_KERNEL_NAME"};

static bool is_taken_by_language(const char *name)
{
    String word = string_from(name);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (word.length > strlen(endings[i]) && !strcmp(name + word.length - strlen(endings[i]), endings[i]))
            return true;
    return word_is_among(word, keywords) || word_is_among(word, macros);
}

/* Two underscores in a row, or one before a capital, would make a name that belongs to the compiler. */
static const char *safe_spelling(Arena *arena, const char *name, IdentifierUse use)
{
    Text text = {.arena = arena};

    if (use == AS_MEMBER && name[0] == '_' && islower((unsigned char)name[1]))
        text_append_character(&text, '_');
    for (const char *at = name; *at; at++) {
        if (isalnum((unsigned char)*at))
            text_append_character(&text, *at);
        else if (text.length && text.bytes[text.length - 1] != '_')
            text_append_character(&text, '_');
    }
    if (use == AS_PREFIX && text.length && text.bytes[text.length - 1] == '_')
        text.bytes[--text.length] = '\0';

    const char *kind = use == AS_PREFIX ? "kernel" : "member";

    if (!text.length)
        return kind;
    if (isdigit((unsigned char)text.bytes[0]) || !strncasecmp(text.bytes, "wavecc_", strlen("wavecc_")))
        return string_format(arena, "%s_%s", kind, text.bytes);
    if (use == AS_MEMBER && is_taken_by_language(text.bytes))
        text_append_character(&text, '_');
    return text.bytes;
}

const char *identifier_in_upper_case(Arena *arena, const char *identifier)
{
    char *upper = string_copy(arena, string_from(identifier));

    for (char *letter = upper; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return upper;
}

/* Returns false if it was taken already. */
static bool claim(Arena *arena, StringMap *taken, const char *identifier, IdentifierUse use)
{
    const char *key = use == AS_PREFIX ? identifier_in_upper_case(arena, identifier) : identifier;
    void **slot = string_map_slot(arena, taken, string_from(key));
    bool was_free = !*slot;

    *slot = taken;
    return was_free;
}

void identifiers_choose(Arena *arena, const char **names, size_t count, IdentifierUse use)
{
    const char **spellings = ARENA_ARRAY(arena, const char *, count);
    StringMap taken = {0};
    IntegerMap last_numbers = {0}; /* by a spelling's hash, so that many equal names take linear time */

    for (size_t i = 0; i < count; i++) {
        spellings[i] = safe_spelling(arena, names[i], use);
        if (!strcmp(spellings[i], names[i]) && claim(arena, &taken, names[i], use))
            spellings[i] = NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!spellings[i])
            continue;

        String spelling = string_from(spellings[i]);
        uint32_t *number = integer_map_slot(arena, &last_numbers, hash_string(spelling));
        const char *joint = spelling.bytes[spelling.length - 1] == '_' ? "" : "_";

        for (names[i] = spelling.bytes; !claim(arena, &taken, names[i], use);)
            names[i] = string_format(arena, "%s%s%u", spelling.bytes, joint, ++*number + 1);
    }
}
