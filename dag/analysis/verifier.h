/* Checks the invariants that dag/ops.def states. */
#ifndef WAVECC_DAG_VERIFIER_H
#define WAVECC_DAG_VERIFIER_H

#include "dag/dag.h"

/* NULL if the DAG is sound; otherwise the first fault, in `scratch`. */
const char *dag_verify(const Dag *dag, Arena *scratch);

/* The same for one node, which need not be in the DAG yet. The fault is a phrase about it. */
const char *dag_verify_node(const Dag *dag, const Node *node, Refs operands);

#endif
