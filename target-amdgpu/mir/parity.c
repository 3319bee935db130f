/* Union-find with a parity on each link. */
#include "target-amdgpu/mir/parity.h"

#include "support/bits.h"

Parities *parities_new(const MirFunction *function)
{
    Parities *parities = ARENA_NEW(function->scratch, Parities);

    parities->even_register = MAX(function->values.count, 1);
    parities->links = ARENA_ARRAY(function->scratch, uint32_t, parities->even_register + 1);
    parities->linked = ARENA_UNSET_ARRAY(function->scratch, Value, parities->even_register + 1);
    return parities;
}

void parities_clear(Parities *parities)
{
    while (parities->linked_count)
        parities->links[parities->linked[--parities->linked_count]] = 0;
}

/* Returns the Value's root times 2, plus its Parity against that. Each step skips a link, which keeps later
 * searches short. */
static uint32_t find_root(Parities *parities, Value value)
{
    uint32_t parity = PARITY_SAME;

    for (uint32_t link; (link = parities->links[value]);) {
        uint32_t next = parities->links[link / 2];

        if (next)
            parities->links[value] = link = next ^ (link % 2);
        parity ^= link % 2;
        value = link / 2;
    }
    return value * 2 + parity;
}

Parity parity_between(Parities *parities, Value a, Value b)
{
    if (a == NO_VALUE || b == NO_VALUE)
        return PARITY_UNKNOWN;

    uint32_t difference = find_root(parities, a) ^ find_root(parities, b);

    return difference < PARITY_UNKNOWN ? (Parity)difference : PARITY_UNKNOWN;
}

/* Ties the couples one by one on a copy of their roots. */
bool parity_can_oppose(Parities *parities, const Couple couples[MAX_COUPLES])
{
    uint32_t roots[2 * MAX_COUPLES];
    unsigned count = 0;

    for (unsigned i = 0; i < MAX_COUPLES; i++) {
        if (couples[i].a != NO_VALUE && couples[i].b != NO_VALUE) {
            roots[count++] = find_root(parities, couples[i].a);
            roots[count++] = find_root(parities, couples[i].b);
        }
    }
    for (unsigned i = 0; i < count; i += 2) {
        uint32_t a = roots[i], b = roots[i + 1];

        if (a == b)
            return false;
        for (unsigned j = i + 2; j < count; j++)
            if (roots[j] / 2 == a / 2)
                roots[j] = b ^ (roots[j] ^ a) ^ PARITY_OPPOSITE;
    }
    return true;
}

void parity_tie(Parities *parities, Value a, Value b, Parity parity)
{
    if (a == NO_VALUE || b == NO_VALUE)
        return;

    uint32_t root = find_root(parities, a), other = find_root(parities, b);

    if (root / 2 == other / 2)
        return;
    parities->links[root / 2] = other ^ (root % 2) ^ parity;
    parities->linked[parities->linked_count++] = root / 2;
}
