/* The rows of the pass table that take a DAG to a DAG, in order. Each function is a DagPass. */
#ifndef WAVECC_DRIVER_DAG_PASSES_H
#define WAVECC_DRIVER_DAG_PASSES_H

#include "combine/passes.h"
#include "lower/passes.h"

/* clang-format off */
/*    name        function               only when optimizing */
#define DAG_PASSES(X)                           \
    X("unroll",   unroll_loops,          true)  \
    X("promote",  promote_arrays,        true)  \
    X("simplify", combine_dag,           true)  \
    X("lower",    lower_dag,             false) \
    X("reuse",    reuse_loads,           true)  \
    X("merge",    merge_accesses,        true)  \
    X("flatten",  flatten_branches,      true)  \
    X("combine",  combine_dag,           true)  \
    X("pack",     pack_halves,           true)  \
    X("share",    share_across_branches, true)  \
    X("place",    place_nodes,           true)  \
    X("sweep",    sweep_dag,             false)
/* clang-format on */

#endif
