/* Merging: neighbouring loads become one wide load whose parts are extracted, and stores one wide store.
 *
 * The front end accesses a scalar at a time, so this is also what makes a vec4 one access again, less the
 * components that nobody uses.
 *
 * It must come before flattening, which runs loads that the shader guarded against being out of bounds.
 *
 * Needs: lowered addresses, known bits.  Keeps: the order of accesses that may overlap. */
#include "combine/passes.h"

#include "combine/memory/merge_plan.h"
#include "dag/rewrite.h"

static const GroupMember *members_of(const MergePlan *plan, const Chunk *chunk)
{
    return plan->members.items + chunk->first_member;
}

/* The chunk's access, but for its value. The lowest member's offset may come later, so it is built anew. */
static Node address_chunk(Rewrite *rewrite, const MergePlan *plan, const Chunk *chunk)
{
    const GroupMember *members = members_of(plan, chunk);
    Node node = *dag_node(rewrite->in, members[0].ref);
    Access place = access_of(rewrite->in, &node);
    Op family = access_family((Op)node.op);

    /* A scalar load rounds each part of its address down by itself. Bytes can start a dword though neither
     * their offset nor their immediate is a multiple of 4, so the offset takes the immediate's odd bytes. */
    if (op_is_scalar_load(family))
        node.immediate -= node.immediate % 4;
    if (chunk->must_wrap)
        node.immediate = 0;
    node.flags &= ~(ACCESS_BEFORE | ACCESS_AFTER);

    uint32_t added = chunk->second_piece ? chunk->pair_base : place.constant - node.immediate;

    node.op = access_of_size(family, chunk->bytes);
    node.type = value_type_of_bits(MAX(8 * chunk->bytes, 32U));
    node.arg[0] = place.base ? rewrite_value(rewrite, place.base) : NO_REF;
    node.arg[access_offset_operand(family)] =
        place.root ? dag_with_constant(rewrite->out, OP_IADD, rewrite_value(rewrite, place.root), added)
                   : dag_word(rewrite->out, added);
    if (chunk->second_piece) {
        node.op = family == OP_DS_LOAD ? OP_DS_LOAD2 : OP_DS_STORE2;
        node.immediate = (place.constant - added) | (members[chunk->second_piece].constant - added) << 16;
    }
    return node;
}

static void define_part(Rewrite *rewrite, const GroupMember *member, Ref whole)
{
    Dag *dag = rewrite->out;
    const Node *load = dag_node(rewrite->in, member->ref);
    LoadExtension extension = load_extension((Op)load->op);
    Ref part = dag_extract(dag, (ValueType)load->type, whole, 8 * (member->position & ~3U));

    if (extension != LOAD_PLAIN)
        part = dag_ternary(dag, op_is(load->op, IS_SIGNED) ? OP_SBFE : OP_UBFE, part,
                           dag_word(dag, 8 * (member->position & 3)), dag_word(dag, 8 * member->bytes));
    rewrite_define(rewrite, member->ref, part);
}

static Ref stored_value(Rewrite *rewrite, const GroupMember *member)
{
    const Node *store = dag_node(rewrite->in, member->ref);

    return rewrite_value(rewrite, store->arg[access_offset_operand((Op)store->op) + 1]);
}

/* The word that the narrow members from `*next` on fill. */
static Ref gather_word(Rewrite *rewrite, const GroupMember **next)
{
    Dag *dag = rewrite->out;
    const GroupMember *first = *next;
    Ref word = dag_word(dag, 0);

    if (first[0].bytes == 2 && first[1].bytes == 2) {
        Ref low = dag_extract(dag, VALUE_B16, stored_value(rewrite, &first[0]), 0);

        *next += 2;
        return dag_pair(dag, low, dag_extract(dag, VALUE_B16, stored_value(rewrite, &first[1]), 0));
    }
    for (unsigned shift = 0; shift < 32; shift += 8 * (*next)++->bytes) {
        Ref part = dag_convert(dag, OP_ANY_EXTEND, VALUE_B32, stored_value(rewrite, *next));

        part = dag_with_constant(dag, OP_AND, part, low_mask(8 * (*next)->bytes));
        word = dag_binary(dag, OP_OR, word, dag_with_constant(dag, OP_SHL, part, shift));
    }
    return word;
}

static Ref gather_values(Rewrite *rewrite, const GroupMember *members, uint32_t count, uint32_t bytes)
{
    Ref words[4];
    uint32_t word_count = 0;

    for (const GroupMember *next = members; next < members + count;)
        words[word_count++] = next->bytes < 4 ? gather_word(rewrite, &next) : stored_value(rewrite, next++);
    return dag_concat(rewrite->out, value_type_of_bits(8 * bytes), (Refs){words, word_count});
}

static void store_chunk(Rewrite *rewrite, const MergePlan *plan, const Chunk *chunk)
{
    const GroupMember *members = members_of(plan, chunk);
    Node store = address_chunk(rewrite, plan, chunk);
    uint32_t split = chunk->second_piece;

    if (split) {
        store.arg[1] = gather_values(rewrite, members, split, chunk->bytes / 2);
        store.arg[2] = gather_values(rewrite, members + split, chunk->member_count - split, chunk->bytes / 2);
    } else {
        store.arg[access_offset_operand((Op)store.op) + 1] =
            gather_values(rewrite, members, chunk->member_count, chunk->bytes);
    }
    dag_emit(rewrite->out, store);
}

bool merge_accesses(Dag *out, const Dag *in, Arena *scratch)
{
    Rewrite rewrite = rewrite_begin(out, in, scratch);
    MergePlan plan = plan_merges(in, rewrite.uses, scratch);
    Ref *wholes = ARENA_ARRAY(scratch, Ref, plan.chunks.count);

    if (plan.chunks.count == 0 && !plan.has_overwritten)
        return false;
    FOR_EACH_LIVE_NODE (&rewrite, ref) {
        if (plan.chunk_of[ref] == OVERWRITTEN)
            continue;
        if (!plan.chunk_of[ref]) {
            rewrite_keep(&rewrite, ref);
            continue;
        }

        uint32_t index = plan.chunk_of[ref] - 1;
        const Chunk *chunk = &plan.chunks.items[index];
        const GroupMember *member = members_of(&plan, chunk);

        if (op_is_family_store(dag_op(in, ref))) {
            if (ref == chunk->site)
                store_chunk(&rewrite, &plan, chunk);
            continue;
        }
        if (ref == chunk->site)
            wholes[index] = dag_emit(out, address_chunk(&rewrite, &plan, chunk));
        while (member->ref != ref)
            member++;
        define_part(&rewrite, member, wholes[index]);
    }
    return true;
}
