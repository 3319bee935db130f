/* Lowering: generic nodes become the ones that AMD GPUs have.
 *
 * Afterwards there is no division, no 8- or 16-bit integer arithmetic and little on 64 bits, and each memory
 * access names its instruction family. lower/actions.c says what becomes of each operation.
 *
 * Needs: divergence, known bits.  Keeps: the order of effects.  Cost: one forward sweep. */
#include "lower/passes.h"

#include "lower/actions.h"
#include "lower/memory/memory.h"

/* A B8 lives in a B32 from here on. The sweep never visits constants, so they are given theirs beforehand. */
static void widen_byte_constants(Lowering *lowering)
{
    for (Ref ref = FIRST_REF; ref < dag_end(lowering->in); ref++) {
        Node node = *dag_node(lowering->in, ref);

        if (node.type == VALUE_B8 && dag_is_global(lowering->in, ref)) {
            node.type = VALUE_B32;
            rewrite_define(&lowering->rewrite, ref, dag_emit(lowering->out, node));
        }
    }
}

bool lower_dag(Dag *out, const Dag *in, Arena *scratch)
{
    if (in->shader->lowered)
        return false;

    Lowering lowering = {.rewrite = rewrite_begin(out, in, scratch),
                         .out = out,
                         .in = in,
                         .shader = in->shader,
                         .actions = legalize_actions};
    Rewrite *rewrite = &lowering.rewrite;

    lowering.divergence = dag_divergence(in);
    lowering.known = (KnownBitsCache){.dag = out, .arena = scratch};
    lowering.known_of_input = (KnownBitsCache){.dag = in, .arena = scratch};
    lowering.writes = find_writes(&lowering);
    if (in->shader->assumes_no_alias)
        assume_unwritten_bindings(&lowering);
    lowering.has_vector_access = find_vector_accesses(&lowering);
    lay_out_storage(&lowering);
    load_arguments_early(&lowering);
    widen_byte_constants(&lowering);

    FOR_EACH_LIVE_NODE (rewrite, ref) {
        Node node = *dag_node(in, ref);

        lowering.current = ref;
        if (op_is(node.op, IS_CONTROL)) {
            rewrite_copy(rewrite, ref);
        } else {
            ValueType type = dag_operands(in, ref).count ? lowering_operand_type(&lowering, 0) : VALUE_VOID;

            if (op_table[node.op].operands != OPERAND_LIST)
                node = rewrite_operands(rewrite, ref);
            rewrite_define(rewrite, ref, legalize(&lowering, node, type));
        }
        if (node.op == OP_LOOP)
            known_bits_enter_loop(&lowering.known, rewrite, ref);
    }
    in->shader->lowered = true;
    return true;
}
