/* What is worked out from the order of the table's rows, checked against their names. */
#include "target-amdgpu/isa/opcodes.h"

#include "support/bits.h"

#include <criterion/criterion.h>

/* Exchanges "less" and "greater" in the condition of a name like V_CMP_NLT_F32. */
static void mirror_name(const char *name, char *mirrored)
{
    char *condition = strchr(strcpy(mirrored, name) + strlen("V_CMP"), '_') + 1;

    condition += *condition == 'N';
    if ((condition[0] == 'L' || condition[0] == 'G') && (condition[1] == 'T' || condition[1] == 'E'))
        condition[0] = condition[0] == 'L' ? 'G' : 'L';
}

Test(opcodes, a_comparison_swaps_to_its_mirror)
{
    for (Opcode opcode = PSEUDO_LABEL + 1; opcode < OPCODE_COUNT; opcode++) {
        const char *name = opcode_name(opcode);
        char mirrored[MAX_MNEMONIC_SIZE];

        if (strncmp(name + 1, "_CMP", strlen("_CMP")) != 0 || strstr(name, "CMPK"))
            continue;
        mirror_name(name, mirrored);
        cr_assert_str_eq(opcode_name(opcode_swapped(opcode)), strstr(name, "CLASS") ? "NO_OPCODE" : mirrored);
    }
}

Test(opcodes, other_swaps)
{
    cr_assert_eq(opcode_swapped(V_ADD_F32), V_ADD_F32);
    cr_assert_eq(opcode_swapped(V_SUBREV_NC_U32), V_SUB_NC_U32);
    cr_assert_eq(opcode_swapped(V_LSHLREV_B32), NO_OPCODE);
    cr_assert_eq(opcode_swapped(S_SUB_CO_U32), NO_OPCODE);
}
