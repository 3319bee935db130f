/* Known bits and ranges of the values of up to 32 bits. Of wider ones, the bits describe the lowest word. */
#ifndef WAVECC_DAG_KNOWN_BITS_H
#define WAVECC_DAG_KNOWN_BITS_H

#include "dag/dag.h"

/* A narrow value is described as if zero-extended, but for `sign_bits`, which counts within its own width. */
typedef struct KnownBits {
    uint32_t zeros, ones;
    uint32_t maximum;   /* unsigned */
    uint32_t sign_bits; /* how many of the highest bits are equal: at least 1 */
} KnownBits;

/* An entry for each node. */
KnownBits *dag_analyze_known_bits(const Dag *dag, Arena *arena);

/* What follows for one node from the entries before it. Of a PARAMETER, nothing does. */
KnownBits known_bits_of(const Dag *dag, const KnownBits *earlier, Ref ref);

/* The largest power of two, up to 2^31, that surely divides the value. */
static inline uint32_t known_alignment(KnownBits known)
{
    return UINT32_C(1) << MIN(trailing_zeros(~known.zeros), 31U);
}

#endif
