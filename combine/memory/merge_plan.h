/* Which neighbouring loads and stores become one. */
#ifndef WAVECC_COMBINE_MERGE_PLAN_H
#define WAVECC_COMBINE_MERGE_PLAN_H

#include "dag/analysis/access.h"
#include "dag/analysis/known_bits.h"

typedef struct GroupMember {
    Ref ref;
    uint32_t constant, bytes;
    uint32_t position; /* of its first byte in the merged value */
} GroupMember;

/* One merged access. It stands where its first load, or its last store, stood. */
typedef struct Chunk {
    uint32_t first_member, member_count; /* by ascending address */
    uint32_t bytes;
    Ref site;
    bool must_wrap; /* all of its constant must be added to the root at 32 bits */

    /* An LDS pair is two pieces of equal size, anywhere near each other: the second starts at this member. */
    uint32_t second_piece;
    uint32_t pair_base; /* what its address register adds to the common root */
} Chunk;

typedef struct MergePlan {
    const Dag *dag;
    Arena *arena;
    KnownBitsCache known;
    VECTOR(GroupMember) members;
    VECTOR(Chunk) chunks;
    uint32_t *chunk_of; /* by node, counted from 1; OVERWRITTEN for a store that nothing can see */
    bool has_overwritten;
} MergePlan;

#define OVERWRITTEN UINT32_MAX

/* merge_groups.c: finds the accesses that may be brought together, and has each group divided. */
MergePlan plan_merges(const Dag *dag, const uint32_t *uses, Arena *arena);

/* merge_chunks.c: divides accesses that differ only in their constants into chunks that the hardware has. */
void divide_group(MergePlan *plan, GroupMember *members, uint32_t count);

#endif
