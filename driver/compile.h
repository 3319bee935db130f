/* A compile as the inside of wavecc sees it: what lies behind a wavecc_result, and the ways of watching the
 * passes that the public header does not offer. */
#ifndef WAVECC_DRIVER_COMPILE_H
#define WAVECC_DRIVER_COMPILE_H

#include "support/diagnostics.h"
#include "support/remarks.h"
#include "wavecc.h"

typedef struct Dag Dag;
typedef struct FinishedKernel FinishedKernel;
typedef struct Interface Interface;
typedef struct Target Target;

/* Zero watches nothing. */
typedef struct Probes {
    const char *dump;       /* names of passes, with commas between, or "all" */
    const char *stop_after; /* the name of a pass; the form that it leaves is dumped */
    const char *only;       /* names of the DAG passes to run; NULL: all of them */
    bool source_is_dag;     /* the source is a printed DAG */
    bool time_passes;
    bool remarks;

    /* Called after the front end and after each DAG pass. The DAG is gone once it returns. */
    void (*after_dag_pass)(void *context, const char *pass, const Dag *dag, const Interface *interface);
    void *context;
} Probes;

/* Everything here lives in `arena`. */
struct wavecc_result {
    Escape escape;
    Arena arena;
    wavecc_status status;

    Sources sources;
    Diagnostics diagnostics;
    const wavecc_diagnostic *public_diagnostics;
    VECTOR(const char *) dependencies;
    Remarks remarks;
    Text trace; /* dumps and timings */

    /* Each is set if the compile got that far. */
    const Target *target;
    String preprocessed;
    const Interface *interface;
    const FinishedKernel *kernel;
    String object;
    wavecc_statistics statistics;
    bool source_lines;
};

/* wavecc_compile, watched. */
wavecc_status compile_with_probes(const wavecc_source *source, const wavecc_options *options,
                                  const Probes *probes, wavecc_result **result);

#endif
