/* What the fuzzers of the compiler's inputs ask of it. */
#ifndef WAVECC_TESTS_FUZZ_COMPILE_H
#define WAVECC_TESTS_FUZZ_COMPILE_H

#include "wavecc.h"

#include <stdio.h>
#include <stdlib.h>

/* Aborts on an internal error, or on a refusal that has no message. */
static void compile_or_be_refused(const wavecc_source *source, const wavecc_options *options)
{
    wavecc_result *result;
    wavecc_status status = wavecc_compile(source, options, &result);
    const char *log = wavecc_result_log(result, false);

    if (status == WAVECC_INTERNAL_ERROR || (status != WAVECC_OK && !*log)) {
        (void)fputs(log, stderr);
        abort();
    }
    wavecc_result_listing(result);
    wavecc_result_reflection(result);
    wavecc_result_free(result);
}

#endif
