/* The table of names. */
#include "frontend/glsl/lexer/token.h"

Name *names_intern(Names *names, String text)
{
    void **slot = string_map_slot(names->arena, &names->map, text);

    if (!*slot) {
        Name *name = ARENA_UNSET_ARRAY(names->arena, Name, 1);

        *name = (Name){.text = {string_copy(names->arena, text), text.length}};
        *slot = name;
    }
    return *slot;
}
