/* Which 16-bit values share a register, and which operations on them become one. */
#ifndef WAVECC_COMBINE_PAIRING_H
#define WAVECC_COMBINE_PAIRING_H

#include "dag/dag.h"

/* The place of a multiply-add in a sum whose products are made two at a time. */
typedef enum SumLink {
    LINK_NONE,
    LINK_ABSORBED, /* the first of two; the second, which adds to it, does the work of both */
    LINK_PARTIAL,  /* a second one, whose value becomes a word of two partial sums */
    LINK_LAST,     /* a second one, after which the partial sums are added */
    LINK_CARRIED,  /* a loop's parameter that becomes such a word */
} SumLink;

typedef struct Pairing {
    Ref *mate;     /* by node: the other half, or NO_REF */
    bool *is_high; /* by node */
    uint8_t *link; /* by node: a SumLink */
    bool any;
} Pairing;

/* A choice between halves needs no packed operation, if its mate has the same condition. */
static inline bool can_be_paired(const Node *node)
{
    return node->type == VALUE_B16 && (op_table[node->op].packed || node->op == OP_SELECT);
}

Pairing find_pairs(const Dag *dag, const uint32_t *uses, Arena *arena);

#endif
