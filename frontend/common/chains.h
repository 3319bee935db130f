/* Long chains of cases: a `switch`, or an `if` with many `else if`s.
 *
 * Every case of a chain must pass on every variable that any of them sets, so the DAG of a chain grows with
 * its cases times those variables. A front end therefore cuts a long chain into segments that follow one
 * another:
 *
 *     goes_on = false;  if (a) A; else if (b) B; else goes_on = true;
 *     if (goes_on) { goes_on = false;  if (c) C; else if (d) D; else goes_on = true; }
 *     if (goes_on) { ... } */
#ifndef WAVECC_FRONTEND_COMMON_CHAINS_H
#define WAVECC_FRONTEND_COMMON_CHAINS_H

#include "frontend/common/emitter.h"

/* With this many, a cut adds little to the code, and a segment's square adds little to the time. */
enum { CASES_PER_SEGMENT = 128 };

/* Declares `goes_on`, before the regions of the first segment open. */
static inline Variable chain_begin(Emitter *emitter)
{
    Variable goes_on = variables_declare(emitter->variables, VALUE_BOOL);

    variables_write(emitter->variables, goes_on, dag_truth(emitter->dag, false));
    return goes_on;
}

/* For the place that control reaches if no case of the segment is taken. */
static inline void chain_go_on(Emitter *emitter, Variable goes_on)
{
    variables_write(emitter->variables, goes_on, dag_truth(emitter->dag, true));
}

/* Opens the IF around a segment other than the first. The caller closes it. */
static inline Region chain_open_guard(Emitter *emitter, Variable goes_on)
{
    Ref condition = variables_read(emitter->variables, goes_on);

    variables_write(emitter->variables, goes_on, dag_truth(emitter->dag, false));
    return variables_open_if(emitter->variables, condition, 0);
}

#endif
