/* Sharing across branches: a value that two arms both compute is computed once, before the first.
 *
 * The constructor shares a node only with one that is in scope. Unrolled code with a bounds check on each
 * copy repeats its address arithmetic in sibling arms, where neither is. The shared value holds a register
 * from one arm to the other, so they must be close.
 *
 * Needs: nothing.  Keeps: the order of effects.  Cost: two forward sweeps. */
#include "combine/passes.h"

#include "combine/placement/arms.h"
#include "dag/rewrite.h"
#include "support/map.h"

enum { FARTHEST = 160 }; /* in nodes, between one use of a value and the next */

typedef struct Sharer {
    const Dag *dag;
    Ref *arm;
    Ref *number; /* by node, the first that is equal to it and near enough */
    Ref *latest; /* by such a first node, the last that is equal */
    Ref *site;   /* likewise, the opener that it must go before */
    Ref *table;  /* of the latest first nodes, with open addressing; it is never more than half full */
    uint32_t table_mask;
} Sharer;

static Node numbered(const Sharer *sharer, Ref ref)
{
    Node node = *dag_node(sharer->dag, ref);

    for (unsigned index = 0; index < op_table[node.op].operands; index++)
        node.arg[index] = sharer->number[node.arg[index]];
    node.location = NO_LOCATION;
    return node;
}

/* A truth value is best computed beside its user, and a part of a value costs nothing. */
static bool is_worth_sharing(const Node *node)
{
    return op_is(node->op, IS_PURE) && node->type != VALUE_BOOL && op_table[node->op].operands > 0 &&
           op_table[node->op].operands != OPERAND_LIST;
}

/* Moves `first` out of each arm that ends before `ref`, but never out of a loop. */
static bool bring_into_scope(Sharer *sharer, Ref first, Ref ref)
{
    Ref position = sharer->site[first] ? sharer->site[first] : first;

    while (arm_end(sharer->dag, sharer->arm[position]) < ref) {
        if (dag_op(sharer->dag, sharer->arm[position]) == OP_LOOP)
            return false;
        position = region_of_arm(sharer->dag, sharer->arm[position])->open;
    }
    sharer->site[first] = position == first ? NO_REF : position;
    return true;
}

static void number_node(Sharer *sharer, Ref ref)
{
    Node node = numbered(sharer, ref);
    uint64_t hash =
        hash_mix(hash_mix(node.op + ((uint64_t)node.immediate << 8), node_constant(&node)), node.arg[2]);
    Ref *slot = &sharer->table[hash & sharer->table_mask];

    for (; *slot; slot = &sharer->table[++hash & sharer->table_mask]) {
        Node other = numbered(sharer, *slot);

        if (memcmp(&node, &other, sizeof node) == 0)
            break;
    }

    Ref first = *slot;

    if (first && ref - sharer->latest[first] <= FARTHEST && bring_into_scope(sharer, first, ref))
        sharer->number[ref] = first;
    else
        *slot = ref;
    sharer->latest[sharer->number[ref]] = ref;
}

/* Copies a node that moves up. An operand of it may be a duplicate that lies after the new place, so each is
 * replaced by the first node that equals it. */
static void copy_numbered(Rewrite *rewrite, const Sharer *sharer, Ref ref)
{
    Node node = numbered(sharer, ref);

    rewrite_stand_at(rewrite, ref);
    for (unsigned index = 0; index < op_table[node.op].operands; index++)
        node.arg[index] = rewrite_value(rewrite, node.arg[index]);
    rewrite_define(rewrite, ref, dag_emit(rewrite->out, node));
}

bool share_across_branches(Dag *out, const Dag *in, Arena *scratch)
{
    if (in->regions.count < 2)
        return false;

    Rewrite rewrite = rewrite_begin(out, in, scratch);
    Sharer sharer = {.dag = in, .arm = find_arms(in, scratch)};

    sharer.number = ARENA_ARRAY(scratch, Ref, dag_end(in));
    sharer.latest = ARENA_ARRAY(scratch, Ref, dag_end(in));
    sharer.site = ARENA_ARRAY(scratch, Ref, dag_end(in));
    sharer.table_mask = (uint32_t)low_mask(bit_length(dag_end(in)) + 1);
    sharer.table = ARENA_ARRAY(scratch, Ref, sharer.table_mask + 1);
    for (Ref ref = FIRST_REF; ref < dag_end(in); ref++) {
        sharer.number[ref] = ref;
        if (rewrite.uses[ref] && is_worth_sharing(dag_node(in, ref)))
            number_node(&sharer, ref);
    }

    const Ref *next = chain_by_site(in, sharer.site, scratch);

    if (!next)
        return false;

    FOR_EACH_LIVE_NODE (&rewrite, ref) {
        for (Ref moved = dag_opens_region(in, ref) ? next[ref] : NO_REF; moved; moved = next[moved])
            copy_numbered(&rewrite, &sharer, moved);
        rewrite_stand_at(&rewrite, ref);
        if (sharer.number[ref] != ref)
            rewrite_define(&rewrite, ref, rewrite.values[sharer.number[ref]]);
        else if (!sharer.site[ref])
            rewrite_keep(&rewrite, ref);
    }
    return true;
}
