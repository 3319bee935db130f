/* What is known of which VGPRs must be even and which odd, relative to each other.
 *
 * Where the sources of a VOPD pair must differ in parity, each pair ties up to three couples of Values, and
 * the ties form long chains. A choice of register that suits only a Value's own pairs breaks a pair further
 * along. So the ties are collected first, in a union-find structure whose links say "same" or "opposite". */
#ifndef WAVECC_TARGET_AMDGPU_MIR_PARITY_H
#define WAVECC_TARGET_AMDGPU_MIR_PARITY_H

#include "target-amdgpu/mir/mir.h"

typedef enum Parity { PARITY_SAME, PARITY_OPPOSITE, PARITY_UNKNOWN } Parity;

typedef struct Parities {
    Value even_register; /* stands for any even register, so that a tie to it fixes a parity outright */
    uint32_t *links;     /* by Value: its parent times 2, plus its Parity against that; 0 at a root */
    Value *linked;       /* those that are no root */
    uint32_t linked_count;
} Parities;

/* In the scratch arena, with nothing known. */
Parities *parities_new(const MirFunction *function);

/* Forgets all ties, at a cost in step with their number. */
void parities_clear(Parities *parities);

/* PARITY_UNKNOWN if either is NO_VALUE. */
Parity parity_between(Parities *parities, Value a, Value b);

typedef struct Couple {
    Value a, b; /* ignored if either is NO_VALUE */
} Couple;

enum { MAX_COUPLES = 4 };

/* Whether the two Values of every couple can differ in parity, all at once. */
bool parity_can_oppose(Parities *parities, const Couple couples[MAX_COUPLES]);

/* Does nothing if the relation is known already, whichever way, or if either is NO_VALUE. */
void parity_tie(Parities *parities, Value a, Value b, Parity parity);

#endif
