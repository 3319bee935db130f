/* Packing: pairs of 16-bit operations become packed ones, and pairs of parameters and results become words.
 * The halves are extracted again for whoever wants one alone, which costs nothing.
 *
 * Needs: contraction to be done.  Keeps: the order of effects.  Cost: a sweep to pair, a sweep to copy. */
#include "combine/passes.h"

#include "combine/pairing.h"
#include "dag/rewrite.h"

typedef struct Packer {
    Rewrite rewrite;
    Pairing pairing;
    Ref *partial_sums; /* by input node that is LINK_PARTIAL or LINK_CARRIED, its word in the output */
} Packer;

static Ref word_of(Packer *packer, Ref low, Ref high)
{
    Ref low_value = rewrite_value(&packer->rewrite, low);

    return dag_pair(packer->rewrite.out, low_value, rewrite_value(&packer->rewrite, high));
}

/* A half as a word of two partial sums. */
static Ref sums_of(Packer *packer, Ref ref)
{
    Dag *out = packer->rewrite.out;

    if (packer->partial_sums[ref])
        return packer->partial_sums[ref];
    return dag_pair(out, rewrite_value(&packer->rewrite, ref), dag_constant(out, VALUE_B16, 0));
}

/* The addition is dropped later, unless something needs the whole sum. */
static void define_sums(Packer *packer, Ref ref, Ref sums)
{
    Dag *out = packer->rewrite.out;
    Ref low = dag_extract(out, VALUE_B16, sums, 0);

    if (packer->pairing.link[ref] != LINK_LAST)
        packer->partial_sums[ref] = sums;
    rewrite_define(&packer->rewrite, ref,
                   dag_binary(out, OP_FADD, low, dag_extract(out, VALUE_B16, sums, 16)));
}

/* Gives `low`, and its mate if it has one, their parts of the value. */
static void define_halves(Packer *packer, Ref low, Ref value)
{
    Rewrite *rewrite = &packer->rewrite;
    Ref high = packer->pairing.mate[low];

    rewrite_define(rewrite, low, high ? dag_extract(rewrite->out, VALUE_B16, value, 0) : value);
    if (high)
        rewrite_define(rewrite, high, dag_extract(rewrite->out, VALUE_B16, value, 16));
}

static void pack_operation(Packer *packer, Ref high)
{
    const Dag *in = packer->rewrite.in;
    Ref low = packer->pairing.mate[high];
    bool is_choice = dag_op(in, high) == OP_SELECT;
    Node node = {.op = is_choice ? OP_SELECT : op_table[dag_op(in, high)].packed};

    if (is_choice)
        node.arg[0] = rewrite_value(&packer->rewrite, dag_node(in, high)->arg[0]);
    for (unsigned index = is_choice; index < op_table[node.op].operands; index++)
        node.arg[index] = word_of(packer, dag_node(in, low)->arg[index], dag_node(in, high)->arg[index]);
    define_halves(packer, low, dag_emit(packer->rewrite.out, node));
}

/* Does two links of a sum at once. The first of a word's products goes to its lower half. */
static void pack_link(Packer *packer, Ref ref)
{
    Rewrite *rewrite = &packer->rewrite;
    const Node *second = dag_node(rewrite->in, ref), *first = dag_node(rewrite->in, second->arg[2]);
    Node node = {.op = op_table[first->op].packed};

    for (unsigned index = 0; index < 2; index++)
        node.arg[index] = word_of(packer, first->arg[index], second->arg[index]);
    if (first->op == OP_FMA)
        node.arg[2] = sums_of(packer, first->arg[2]);
    define_sums(packer, ref, dag_emit(rewrite->out, node));
}

static bool has_own_position(const Packer *packer, Ref receiver)
{
    return packer->rewrite.uses[receiver] && !packer->pairing.is_high[receiver];
}

/* The values of a LOOP or a jump, for the parameters or results from `first` on. */
static Refs pack_values(Packer *packer, Ref ref, Ref first)
{
    Rewrite *rewrite = &packer->rewrite;
    Refs values = dag_operands(rewrite->in, ref);

    rewrite->list.count = 0;
    for (uint32_t position = 0; position < values.count; position++) {
        Ref high = packer->pairing.mate[first + position];

        if (packer->pairing.link[first + position] == LINK_CARRIED)
            VECTOR_PUSH(rewrite->scratch, &rewrite->list, sums_of(packer, values.items[position]));
        else if (has_own_position(packer, first + position))
            VECTOR_PUSH(rewrite->scratch, &rewrite->list,
                        high ? word_of(packer, values.items[position], values.items[high - first])
                             : rewrite_value(rewrite, values.items[position]));
    }
    return (Refs){rewrite->list.items, rewrite->list.count};
}

static void unpack_values(Packer *packer, Ref receiver, Refs values)
{
    for (uint32_t position = 0; position < values.count; receiver++)
        if (packer->pairing.link[receiver] == LINK_CARRIED)
            define_sums(packer, receiver, values.items[position++]);
        else if (has_own_position(packer, receiver))
            define_halves(packer, receiver, values.items[position++]);
}

static void pack_node(Packer *packer, Ref ref)
{
    Rewrite *rewrite = &packer->rewrite;
    const Node *node = dag_node(rewrite->in, ref);

    switch (node->op) {
    case OP_LOOP: {
        Refs values = pack_values(packer, ref, ref + 1);

        rewrite->regions[node->immediate] =
            dag_open_loop(rewrite->out, rewrite->list.items, values.count, node->flags);
        unpack_values(packer, ref + 1, values);
        break;
    }
    case OP_CONTINUE:
        dag_continue(rewrite->out,
                     pack_values(packer, ref, region_parameter(dag_region_of(rewrite->in, ref), 0)));
        break;
    case OP_EXIT:
        dag_exit(rewrite->out, rewrite->regions[node->immediate],
                 pack_values(packer, ref, region_result(dag_region_of(rewrite->in, ref), 0)));
        break;
    case OP_END: unpack_values(packer, ref + 1, dag_close(rewrite->out)); break;
    default:
        if (packer->pairing.is_high[ref])
            pack_operation(packer, ref);
        else if (packer->pairing.link[ref] == LINK_PARTIAL || packer->pairing.link[ref] == LINK_LAST)
            pack_link(packer, ref);
        else if (!packer->pairing.mate[ref] && packer->pairing.link[ref] != LINK_ABSORBED)
            rewrite_keep(rewrite, ref);
    }
}

static bool has_half_arithmetic(const Dag *dag)
{
    for (Ref ref = FIRST_REF; ref < dag_end(dag); ref++)
        if (can_be_paired(dag_node(dag, ref)))
            return true;
    return false;
}

bool pack_halves(Dag *out, const Dag *in, Arena *scratch)
{
    if (!has_half_arithmetic(in))
        return false;

    Packer packer = {.rewrite = rewrite_begin(out, in, scratch)};

    packer.pairing = find_pairs(in, packer.rewrite.uses, scratch);
    if (!packer.pairing.any)
        return false;
    packer.partial_sums = ARENA_ARRAY(scratch, Ref, dag_end(in));
    FOR_EACH_LIVE_NODE (&packer.rewrite, ref)
        pack_node(&packer, ref);
    return true;
}
