/* The last pass over the DAG: an exact copy without the dead nodes, so that selection meets none. */
#include "combine/passes.h"

#include "dag/rewrite.h"

bool sweep_dag(Dag *out, const Dag *in, Arena *scratch)
{
    Rewrite rewrite = rewrite_begin(out, in, scratch);
    Ref first_dead = FIRST_REF;

    while (first_dead < dag_end(in) && rewrite.uses[first_dead])
        first_dead++;
    if (first_dead == dag_end(in))
        return false;
    rewrite.keep_loops = true;
    FOR_EACH_LIVE_NODE (&rewrite, ref)
        rewrite_keep(&rewrite, ref);
    return true;
}
