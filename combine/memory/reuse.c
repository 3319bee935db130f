/* Reuse: a load takes the value that an earlier load or store of the same place had, if nothing that could
 * change it lies between. The constructor already shares loads of memory that nothing writes.
 *
 * Another lane's store needs no thought here: without a fence between, the shader could not rely on seeing
 * it.
 *
 * Needs: lowered addresses.  Keeps: all stores.  Cost: one forward sweep, over a bounded list of places. */
#include "combine/passes.h"

#include "dag/analysis/access.h"
#include "dag/rewrite.h"

enum { MOST_PLACES = 32 };

typedef struct Content {
    Access place;
    Ref value;  /* a narrow one is in the low bits */
    Ref source; /* the input's load or store */
    bool is_zero_extended;
} Content;

typedef struct Reuser {
    Rewrite rewrite;
    Content contents[MOST_PLACES];
    uint32_t count;
    bool has_reused; /* from then on, addresses may become equal */
} Reuser;

static bool is_candidate(const Dag *dag, const Node *node)
{
    return op_is_family_load((Op)node->op) && access_is_plain(node) && !node_is_shareable(dag, node) &&
           !op_is(node->op, IS_SIGNED);
}

static void remember(Reuser *reuser, Content content)
{
    if (reuser->count == MOST_PLACES)
        memmove(reuser->contents, reuser->contents + 1, --reuser->count * sizeof(Content));
    reuser->contents[reuser->count++] = content;
}

static void forget_overlapping(Reuser *reuser, const Access *place)
{
    uint32_t kept = 0;

    for (uint32_t index = 0; index < reuser->count; index++)
        if (!accesses_overlap(&reuser->contents[index].place, place))
            reuser->contents[kept++] = reuser->contents[index];
    reuser->count = kept;
}

static Ref recall(Reuser *reuser, const Access *place)
{
    Dag *dag = reuser->rewrite.out;

    for (uint32_t index = reuser->count; index-- > 0;) {
        const Content *content = &reuser->contents[index];
        Ref value = content->value;

        if (content->place.space != place->space || content->place.base != place->base ||
            content->place.root != place->root || content->place.constant != place->constant ||
            content->place.bytes != place->bytes)
            continue;

        /* Of two ways to sum one offset, the one that does not wrap may be out of bounds. */
        if (place->base && (content->place.immediate != place->immediate ||
                            ((content->place.flags ^ place->flags) & ACCESS_WRAPS)))
            continue;
        if (place->bytes >= 4 || content->is_zero_extended)
            return value;
        value = dag_convert(dag, OP_ANY_EXTEND, VALUE_B32, value);
        return dag_with_constant(dag, OP_AND, value, low_mask(8 * place->bytes));
    }
    return NO_REF;
}

static void visit_access(Reuser *reuser, Ref ref)
{
    Dag *dag = reuser->rewrite.out;
    Node node = rewrite_operands(&reuser->rewrite, ref);
    Access place = access_of(dag, &node);
    Ref value = op_is_family_load((Op)node.op) ? recall(reuser, &place) : NO_REF;

    reuser->has_reused |= value != NO_REF;
    if (op_is_family_store((Op)node.op)) {
        dag_emit(dag, node);
        forget_overlapping(reuser, &place);

        /* A store past the end of a buffer is dropped, and a load from there gives zero. */
        if (access_family((Op)node.op) != OP_BUFFER_STORE || dag->shader->assumes_in_bounds)
            remember(reuser, (Content){place, node.arg[access_offset_operand((Op)node.op) + 1], ref, false});
    } else if (!value) {
        value = dag_emit(dag, node);
        remember(reuser, (Content){place, value, ref, true});
    }
    rewrite_define(&reuser->rewrite, ref, value);
}

bool reuse_loads(Dag *out, const Dag *in, Arena *scratch)
{
    Ref first = FIRST_REF;

    while (first < dag_end(in) && !is_candidate(in, dag_node(in, first)))
        first++;
    if (first == dag_end(in))
        return false;

    Reuser reuser = {.rewrite = rewrite_begin(out, in, scratch)};

    FOR_EACH_LIVE_NODE (&reuser.rewrite, ref) {
        const Node *node = dag_node(in, ref);

        if (is_candidate(in, node) || (op_is_family_store((Op)node->op) && access_is_plain(node))) {
            visit_access(&reuser, ref);
            continue;
        }
        (reuser.has_reused ? rewrite_copy : rewrite_keep)(&reuser.rewrite, ref);
        if (node->op == OP_LOOP || node_has_effect(node) ||
            (op_is(node->op, IS_MEMORY_READ) && !access_is_plain(node)))
            reuser.count = 0;
        while ((node->op == OP_ELSE || node->op == OP_END) && reuser.count &&
               reuser.contents[reuser.count - 1].source > dag_region_of(in, ref)->open)
            reuser.count--;
    }
    return true;
}
