/* Code motion: what a loop does not change goes before it, and what only a branch needs goes into it.
 * All else keeps the order that the author wrote.
 *
 * Needs: divergence, use counts.  Keeps: the order of effects. */
#include "combine/passes.h"

#include "combine/placement/placement.h"
#include "dag/rewrite.h"

static void copy_chain(Rewrite *rewrite, const Ref *next, Ref site)
{
    for (Ref ref = next[site]; ref; ref = next[ref]) {
        rewrite_stand_at(rewrite, ref);
        rewrite_copy(rewrite, ref);
    }
    rewrite_stand_at(rewrite, site);
}

bool place_nodes(Dag *out, const Dag *in, Arena *scratch)
{
    if (in->regions.count == 1)
        return false;

    Rewrite rewrite = rewrite_begin(out, in, scratch);
    NodeSites placement = {.dag = in, .arena = scratch, .uses = rewrite.uses, .arm = find_arms(in, scratch)};

    placement.site = ARENA_ARRAY(scratch, Ref, dag_end(in));
    if (dag_has_loop(in)) {
        placement.divergence = dag_divergence(in);
        choose_hoists(&placement);
    }
    choose_sinks(&placement);

    const Ref *next = chain_by_site(in, placement.site, scratch);

    if (!next)
        return false;
    FOR_EACH_LIVE_NODE (&rewrite, ref) {
        if (placement.site[ref])
            continue;
        if (dag_op(in, ref) == OP_LOOP)
            copy_chain(&rewrite, next, ref);
        rewrite_copy(&rewrite, ref);
        if (dag_op(in, ref) == OP_IF || op_kind(dag_op(in, ref)) == KIND_CLOSER)
            copy_chain(&rewrite, next, ref);
    }
    return true;
}
