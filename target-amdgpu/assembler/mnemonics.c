/* From a mnemonic to an opcode and a form, or to the reason why there is none. */
#include "target-amdgpu/assembler/draft.h"

#include "support/bits.h"
#include "target-amdgpu/isa/dual.h"
#include "target-amdgpu/isa/print.h"

#include <ctype.h>

enum { LONGEST_MNEMONIC = MAX_MNEMONIC_SIZE + 8, MOST_SLIPS = 2 };

/* The map's values point into this table, which is all that they need to tell opcodes apart. */
static void add_mnemonic(Assembler *as, StringMap *map, String text, Opcode opcode)
{
    *string_map_slot(as->arena, map, text) = (void *)opcode_info(opcode);
}

static Opcode find_in(const StringMap *map, String text)
{
    const OpcodeInfo *info = string_map_find(map, text);

    return info ? (Opcode)(info - opcode_table) : NO_OPCODE;
}

static String lower_case(String text, char *buffer)
{
    for (size_t i = 0; i < text.length; i++)
        buffer[i] = (char)tolower((unsigned char)text.bytes[i]);
    return (String){buffer, text.length};
}

void as_index_mnemonics(Assembler *as)
{
    const Spelling *spelling = NULL;
    const Target *target = NULL;

    for (Opcode opcode = PSEUDO_LABEL + 1; opcode < OPCODE_COUNT; opcode++) {
        String name = string_from(opcode_name(opcode));

        add_mnemonic(as, &as->mnemonics, lower_case(name, ARENA_UNSET_ARRAY(as->arena, char, name.length)),
                     opcode);
        for (size_t i = 0; opcode_is_valu(opcode) && (target = target_at(i)); i++)
            if (dual_halves(target, opcode, FORM_SHORTEST) || dual_halves(target, opcode, FORM_LONG)) {
                Text text = {.arena = as->arena};

                dual_opcode_print(&text, target, opcode);
                add_mnemonic(as, &as->dual_mnemonics, text_string(&text), opcode);
            }
    }
    for (size_t i = 0; (spelling = syntax_spelling(i)); i++)
        add_mnemonic(as, &as->mnemonics, string_from(spelling->text), spelling->opcode);
}

static bool drop_suffix(String *text, const char *suffix)
{
    size_t length = strlen(suffix);

    if (text->length <= length || memcmp(text->bytes + text->length - length, suffix, length) != 0)
        return false;
    text->length -= length;
    return true;
}

/* How many letters must be changed, added or dropped to turn one into the other. */
static unsigned count_slips(String written, const char *name)
{
    unsigned row[LONGEST_MNEMONIC + 1];

    for (unsigned i = 0; i <= written.length; i++)
        row[i] = i;
    for (; *name; name++) {
        unsigned diagonal = row[0]++;

        for (size_t i = 1; i <= written.length; i++) {
            unsigned changed = diagonal + (written.bytes[i - 1] != tolower((unsigned char)*name));

            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[written.length];
}

static void refuse_unknown(Assembler *as, String written, String name)
{
    Text suggestion = {.arena = as->arena};
    unsigned fewest = MOST_SLIPS + 1;

    if (string_starts_with(name, "v_wmma_scale") || string_starts_with(name, "v_wmma_ld_scale") ||
        string_is(name, "v_wmma_f32_16x16x128_f8f6f4") || string_starts_with(name, "tensor_")) {
        as_fail(as, written.bytes, "not supported: %.*s", BRIEFLY(written));
        return;
    }
    for (Opcode opcode = PSEUDO_LABEL + 1; opcode < OPCODE_COUNT; opcode++) {
        unsigned slips = opcode_exists(as->target, opcode) ? count_slips(name, opcode_name(opcode)) : fewest;

        if (slips < fewest) {
            fewest = slips;
            suggestion.length = 0;
            text_append(&suggestion, "; did you mean ");
            opcode_print(&suggestion, as->target, opcode);
            text_append_character(&suggestion, '?');
        }
    }
    as_fail(as, written.bytes, "unknown instruction '%.*s'%s", BRIEFLY(written),
            text_terminated(&suggestion));
}

static bool is_on(const Target *target, Opcode opcode, bool is_half)
{
    if (is_half)
        return dual_halves(target, opcode, FORM_SHORTEST) || dual_halves(target, opcode, FORM_LONG);
    return opcode_exists(target, opcode);
}

static void refuse_absent(Assembler *as, String written, Opcode opcode, bool is_half)
{
    Text owners = {.arena = as->arena};
    const Target *target = NULL;

    for (size_t i = 0; (target = target_at(i)); i++)
        if (is_on(target, opcode, is_half))
            text_format(&owners, "%s%s", owners.length ? ", " : "", target->name);
    if (!owners.length)
        as_fail(as, written.bytes, "this operation exists only as half of a pair");
    else if (opcode_family(opcode) != FAMILY_IMAGE && !target_has(as->target, FEATURE_KERNELS))
        as_fail(as, written.bytes, "only image instructions are assembled for %s; %.*s is on %s",
                as->target->name, BRIEFLY(written), owners.bytes);
    else if (opcode_family(opcode) == FAMILY_IMAGE && !target_has(as->target, FEATURE_IMAGES))
        as_fail(as, written.bytes, "%s has no image instructions; %.*s is on %s", as->target->name,
                BRIEFLY(written), owners.bytes);
    else
        as_fail(as, written.bytes, "%s has no %.*s; it is on %s", as->target->name, BRIEFLY(written),
                owners.bytes);
}

Opcode as_parse_mnemonic(Assembler *as, Draft *draft, bool *is_half)
{
    char buffer[LONGEST_MNEMONIC];
    String written = as_take(as).text;
    String name = lower_case((String){written.bytes, MIN(written.length, sizeof buffer)}, buffer);
    Opcode opcode = find_in(&as->dual_mnemonics, name);

    *is_half = opcode != NO_OPCODE;
    if (!*is_half && string_starts_with(name, "v_")) {
        draft->has_dpp_suffix = drop_suffix(&name, "_dpp");
        if (drop_suffix(&name, "_e64"))
            draft->instruction.form = FORM_LONG;
        else if (drop_suffix(&name, "_e32"))
            draft->instruction.form = FORM_SHORT;
    }
    if (!*is_half)
        opcode = find_in(&as->mnemonics, name);
    if (opcode == NO_OPCODE)
        refuse_unknown(as, written, name);
    else if (!is_on(as->target, opcode, *is_half))
        refuse_absent(as, written, opcode, *is_half);
    return as->failed ? NO_OPCODE : opcode;
}
