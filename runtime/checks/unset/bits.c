/* Bitwise instructions on words that are partly unset. */
#include "runtime/checks/unset/bits.h"

#include "support/bits.h"

static Bits inverse(Bits a)
{
    return (Bits){~a.value, a.unset};
}

static Bits both(Bits a, Bits b)
{
    return (Bits){a.value & b.value, (a.unset | b.unset) & (a.value | a.unset) & (b.value | b.unset)};
}

static Bits either(Bits a, Bits b)
{
    return inverse(both(inverse(a), inverse(b)));
}

static Bits shifted_left(Bits a, Bits count)
{
    return (Bits){a.value << count.value % 32, count.unset ? UINT32_MAX : a.unset << count.value % 32};
}

static Bits shifted_right(Bits a, Bits count)
{
    return (Bits){a.value >> count.value % 32, count.unset ? UINT32_MAX : a.unset >> count.value % 32};
}

/* Selectors 0 to 7 take a byte of the two words, 8 to 11 the sign of one of their halves, and the rest give
 * constants. */
static uint32_t unset_bits_of_permutation(Bits high, Bits low, Bits selectors)
{
    enum { FIRST_SIGN = 8, FIRST_CONSTANT = 12 };
    uint64_t unset = (uint64_t)high.unset << 32 | low.unset;
    uint32_t result = 0;

    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = selectors.value >> shift & UINT8_MAX;

        if (selector < FIRST_SIGN)
            result |= (uint32_t)(unset >> 8 * selector & UINT8_MAX) << shift;
        else if (selector < FIRST_CONSTANT && unset >> (16 * (selector - FIRST_SIGN) + 15) & 1)
            result |= (uint32_t)UINT8_MAX << shift;
    }
    return selectors.unset ? UINT32_MAX : result;
}

/* A signed field repeats its top bit, and so that bit's shadow. */
static uint32_t unset_bits_of_signed_field(Bits a, Bits first, Bits count)
{
    if (first.unset || count.unset)
        return UINT32_MAX;

    uint64_t shifted = (uint64_t)sign_extend(a.unset, 32) >> first.value % 32;

    return count.value % 32 ? (uint32_t)sign_extend(shifted, count.value % 32) : 0;
}

uint32_t unset_bits_of_result(Opcode opcode, Bits a, Bits b, Bits c)
{
    switch (opcode) {
    case V_MOV_B32:
    case V_NOT_B32: return a.unset;
    case V_XOR_B32: return a.unset | b.unset;
    case V_AND_B32: return both(a, b).unset;
    case V_OR_B32: return either(a, b).unset;
    case V_OR3_B32: return either(either(a, b), c).unset;
    case V_AND_OR_B32: return either(both(a, b), c).unset;
    case V_BFI_B32: return either(both(a, b), both(inverse(a), c)).unset;
    case V_CNDMASK_B32: return c.unset ? UINT32_MAX : c.value ? b.unset : a.unset;
    case V_LSHL_OR_B32: return either(shifted_left(a, b), c).unset;
    case V_LSHLREV_B32: return shifted_left(b, a).unset;
    case V_LSHRREV_B32: return shifted_right(b, a).unset;
    case S_LSHL_B32: return shifted_left(a, b).unset;
    case S_LSHR_B32: return shifted_right(a, b).unset;
    case V_BFE_U32:
        return c.unset ? UINT32_MAX : shifted_right(a, b).unset & (uint32_t)low_mask(c.value % 32);
    case V_BFE_I32: return unset_bits_of_signed_field(a, b, c);
    case V_ASHRREV_I32:
        return a.unset ? UINT32_MAX : (uint32_t)((uint64_t)sign_extend(b.unset, 32) >> a.value % 32);
    case V_PERM_B32: return unset_bits_of_permutation(a, b, c);
    default: return UINT32_MAX;
    }
}
