/* Errors that any part of the checker may report. */
#include "frontend/glsl/check/checker.h"

void report_too_deep(Checker *checker, Location location)
{
    diagnose_fatal(checker->diagnostics, location, "nesting is deeper than the limit of %d", LIMIT_NESTING);
}

/* Each call or declaration of a function is compared with all its overloads, so their product needs a limit.
 * Reaching it takes about a second. */
void charge_overloads(Checker *checker, Location location, uint64_t count, uint32_t argument_count)
{
    enum { LIMIT_MILLIONS = 50 };

    checker->overload_work += count * (1 + argument_count);
    if (checker->overload_work > (uint64_t)LIMIT_MILLIONS * 1000 * 1000)
        diagnose_fatal(checker->diagnostics, location,
                       "choosing among overloads passes the limit of %d million comparisons", LIMIT_MILLIONS);
}

bool check_extension(Checker *checker, Location location, Extension extension, const char *feature)
{
    return language_require(checker->language, checker->diagnostics, location, extension, feature);
}

const char *spell_type(Checker *checker, const Type *type)
{
    return type_name(checker->arena, type);
}

/* If the shader has enabled an extension that is not supported, an unknown word probably belongs to it. */
void blame_unsupported_extension(Checker *checker, Location location, String word)
{
    if (checker->language->missing.bytes)
        diagnose_fatal(checker->diagnostics, location, "extension not supported: %s ('%.*s' may need it)",
                       checker->language->missing.bytes, STRING_ARGUMENTS(word));
}

/* If an extension is why the word is not understood, reports that and returns true. */
bool blame_extension(Checker *checker, Location location, const Name *name)
{
    if (name->missing_extension)
        return !check_extension(checker, location, name->missing_extension,
                                string_format(checker->arena, "'%s'", name->text.bytes));
    blame_unsupported_extension(checker, location, name->text);
    return false;
}

/* Whether the images and samplers in the type may be values, as GL_ARB_bindless_texture lets them. The caller
 * is about to make them so. */
bool allows_handles(Checker *checker, const Type *type)
{
    bool allows = language_has(checker->language, GL_ARB_bindless_texture) && checker->language->is_opengl &&
                  !type_is_counter(type);

    checker->has_handles |= allows;
    return allows;
}
