/* What lies behind a wavecc_result. */
#ifndef WAVECC_LIBRARY_RESULT_H
#define WAVECC_LIBRARY_RESULT_H

#include "support/diagnostics.h"
#include "support/map.h"
#include "support/messages.h"
#include "support/remarks.h"
#include "target-amdgpu/object/kernel.h"
#include "wavecc/hooks.h"

struct wavecc_result {
    Escape escape;
    Arena arena, kernel_arenas[2]; /* everything below lives in these */
    wavecc_status status;
    const char *pass; /* the one that is running, for the report of a bug */

    const char *source_path;
    struct Recipe *recipe; /* NULL unless the compile optimizes a shader that could be compiled again */
    Sources sources;
    Diagnostics diagnostics;
    const wavecc_diagnostic *public_diagnostics;
    const char **dependencies;
    size_t dependency_count;
    const char **shapes;      /* the anchors of lines that have no text; see anchors.h */
    IntegerMap shape_numbers; /* by line_key, one more than the index */
    Remarks remarks;
    Text trace; /* dumps and timings */
    ObjectOptions object_options;

    /* Each is set if the compile got that far. */
    const Target *target;
    struct Shader *shader;
    String preprocessed, intermediate;
    const Interface *interface;
    const FinishedKernel *kernel;
    String object;
    wavecc_statistics statistics;

    /* Each is made when it is first asked for. The logs are plain and in colour. */
    String listing, reflection, header, logs[2];
    const struct wavecc_explanation *explanation;
};

/* NULL if memory runs out. */
wavecc_result *result_new(void);

/* Reads or copies the source into the result, since diagnostics quote it after the call has returned. */
SourceText result_take_source(wavecc_result *result, const wavecc_source *source);

/* Ends the job with an error that has no place. */
_Noreturn void result_refuse(wavecc_result *result, wavecc_status status, const char *message);

/* Publishes the diagnostics, and turns the way that the job ended into the result's status. */
wavecc_status result_finish(wavecc_result *result, Outcome outcome);

#endif
